"""A few rows of the user's table, written out for working by hand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import far_start
from olsanim.data import Dataset
from olsanim.stage.kit import Role, math, number, steady
from olsanim.stage.markup import plain
from olsanim.stage.panels.matrices import Cell

X = math("column(X)")
Y = math("data(y)")
_DAYS_IN_THE_CALENDAR = 7e5  # either side of 1970


def working_origin(data: Dataset) -> float:
    """Where the first predictor is counted from: zero, unless it is a date or far from zero."""
    x = data.x[:, 0]
    if data.x_is_date[0] and abs(x).max() < _DAYS_IN_THE_CALENDAR:
        return float(np.floor(x.min()))
    return far_start(x)


def for_working_by_hand(rows: Dataset, origin: float, name: str) -> Dataset:
    """The first predictor of some rows. If it is counted from an `origin`, it takes a new `name`."""
    rows = rows.first_predictor()
    if not origin:
        return rows
    return replace(rows, x=rows.x - origin, x_names=(plain(name),), x_is_date=(False,))


def written(value: float, digits: int = 5) -> str:
    """A number for working by hand: whole numbers keep all their digits, where those are few enough."""
    if 10**digits <= abs(value) < 1e9:
        return number(value, len(f"{abs(value):.0f}"))
    return number(value, digits if 1e-3 <= abs(value) < 1e9 else min(digits, 4))


def _written_alike(values: Floats) -> list[str]:
    """With the same decimals throughout: the fewest that lose nothing, or else four figures."""
    largest = float(np.abs(values).max())
    differ_widely = (np.abs(values[values != 0]) < largest / 300).any()
    if differ_widely or not 1e-2 <= largest < 1e5:
        return [written(value, 4) for value in values]
    whole_digits = int(np.floor(np.log10(largest))) + 1

    def loses_nothing(digits: int) -> bool:
        return np.allclose(values, values.round(digits - whole_digits), rtol=1e-12, atol=0)

    digits = next(filter(loses_nothing, range(whole_digits, 6)), 4)
    return [steady(value, largest, digits) for value in values]


def first_and_last(n: int, first: int = 4) -> list[int]:
    """The indices of the first few of n rows, and of the last."""
    return sorted({*range(min(first, n)), n - 1})


def with_gaps(rows: Sequence[int]) -> list[int | None]:
    """Row indices in order, with None wherever some are left out."""
    listed: list[int | None] = []
    for before, row in zip([-1, *rows], rows, strict=False):
        if row > before + 1:
            listed.append(None)
        listed.append(row)
    return listed


class ListedColumn(NamedTuple):
    """The written entries of a column, by row."""

    texts: dict[int, str]
    colour: Role

    @classmethod
    def of(cls, values: Floats, rows: list[int], colour: Role) -> "ListedColumn":
        return cls(dict(zip(rows, _written_alike(values[rows]), strict=True)), colour)

    def cells(self, rows: Sequence[int | None], dots: str = "⋮") -> list[Cell]:
        return [Cell(math(dots) if row is None else self.texts[row], self.colour) for row in rows]


class ListedColumns(NamedTuple):
    """The columns of [X, y]."""

    ones: ListedColumn
    x: ListedColumn
    y: ListedColumn

    @classmethod
    def of(cls, x: Floats, y: Floats, rows: list[int]) -> "ListedColumns":
        ones = ListedColumn(dict.fromkeys(rows, "1"), "column")
        return cls(ones, ListedColumn.of(x, rows, "column"), ListedColumn.of(y, rows, "data"))
