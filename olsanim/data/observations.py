"""What a reader hands to `Dataset`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ols_core.arrays import Floats, Indices
from olsanim.data.terms import Term
from olsanim.wording import row_list


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Rows that are not used, by their numbers in the file, and why.

    `is_missing` marks observations that lack a value, and `marks` quotes how their file says so.
    """

    rows: Indices
    reason: str
    is_missing: bool = False
    marks: str = ""

    def __str__(self) -> str:
        if not self.is_missing:
            return f"left out {row_list(self.rows)} ({self.reason})"
        return f"{self.reason} in {row_list(self.rows)}" + (f", marked {self.marks}" if self.marks else "")


@dataclass(frozen=True, eq=False)
class Observations:
    """`terms` describes each column of `x`, and last `y`."""

    x: Floats
    y: Floats
    terms: list[Term]
    x_is_date: list[bool]
    row_numbers: Indices
    counts_header: bool
    labels: NDArray[np.object_] | None
    left_out: list[LeftOut]
    remarks: list[str]
