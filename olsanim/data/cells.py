"""Cells as the file has them, in Arrow columns, so that a million rows need no Python loop."""

import datetime
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.cell_types import MISSING_NUMBER, Kind, kind

# An Arrow array of strings, chunked or not. pyarrow ships no types.
Strings: TypeAlias = Any
Row = list[str]

SAMPLE_SIZE = 100
_PADDING = " \t\r\n\x00\x1a\xa0\u2009\u202f\u3000\ufeff"


def as_mask(booleans: Any) -> Mask:
    return np.asarray(booleans.fill_null(False), dtype=bool)


def matches(text: Strings, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(text, pattern))


def trimmed(text: Strings) -> Strings:
    return pc.utf8_trim(text, _PADDING)


def without_missing(text: Strings) -> Strings:
    """The cells, with null for the usual marks of a missing number."""
    return pc.if_else(pc.is_in(text, pa.array(MISSING_NUMBER)), None, text)


def in_parallel(convert: Callable[[Strings], Floats], text: Strings) -> Floats:
    """A column converted a chunk at a time. Arrow works outside the GIL, so threads use every core."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return np.concatenate([np.empty(0), *pool.map(convert, getattr(text, "chunks", [text]))])


def encode(text: Strings) -> tuple[list[str], Indices]:
    """The distinct strings, and where each cell stands among them."""
    distinct = pc.unique(text)
    return distinct.to_pylist(), np.asarray(pc.index_in(text, distinct), dtype=np.intp)


def _is_number(cell: object) -> bool:
    return isinstance(cell, float | Real) and not isinstance(cell, bool)


def cell_text(cell: object) -> str:
    """A cell of a workbook or a frame, as a text file would have it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return "" if cell is None else str(cell).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Column:
    """`stored` has the cells that a file or frame holds as numbers, and NaN elsewhere.

    Their `text` is empty, so that no reading of decimal marks can touch them. The other fields are what a
    statistics package records: a longer name, the names of some of the numbers, and the order of a factor.
    """

    text: Strings
    stored: Floats | None = None
    title: str = ""
    value_labels: dict[float, str] = field(default_factory=dict)
    levels: tuple[str, ...] = ()

    @classmethod
    def of_objects(cls, cells: Sequence[Any]) -> Self:
        numeric = [_is_number(cell) for cell in cells]
        pairs = list(zip(cells, numeric, strict=True))
        text = pa.array(["" if number else cell_text(cell) for cell, number in pairs], pa.string())
        stored = [cell if number else math.nan for cell, number in pairs]
        return cls(text, np.array(stored, dtype=float) if any(numeric) else None)

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Self:
        return cls(pa.repeat("", len(numbers)), numbers)

    def take(self, rows: Indices) -> "Column":
        if len(rows) <= SAMPLE_SIZE:
            # Arrow's own take would first join all the chunks.
            text = pa.array([self.text[row].as_py() for row in rows.tolist()], pa.string())
        else:
            text = self.text.take(rows)
        return replace(self, text=text, stored=None if self.stored is None else self.stored[rows])

    @property
    def shown(self) -> Strings:
        """Every cell as text."""
        if self.stored is None:
            return self.text
        return pc.if_else(np.isnan(self.stored), self.text, pa.array(self.stored).cast(pa.string()))

    @cached_property
    def spread(self) -> "Column":
        """A few cells from all along the column."""
        length = len(self.text)
        return self.take(np.linspace(0, length - 1, min(length, SAMPLE_SIZE)).astype(np.intp))

    @cached_property
    def sample(self) -> list[str]:
        """A few of the cells that hold something: enough to tell what sort of column this is."""
        cells = [cell for cell in self.spread.shown.to_pylist() if not kind(cell).is_absent]
        if len(cells) < 3 and len(self.text) > SAMPLE_SIZE:
            cells = pc.unique(self.shown)[:SAMPLE_SIZE].to_pylist()
        return [cell.strip() for cell in cells if not kind(cell).is_absent]

    @cached_property
    def kind(self) -> Kind:
        """BLANK, NUMBER, DATE or WORD, by the kind of most of its distinct cells."""
        if self.levels:
            return Kind.WORD
        kinds = [kind(cell) for cell in set(self.sample)]
        numbers, dates = kinds.count(Kind.NUMBER) + kinds.count(Kind.MEASURE), kinds.count(Kind.DATE)
        if not kinds:
            return Kind.BLANK
        # In a short table, footnotes can outnumber the values above them.
        opens_with_values = (
            len(self.text) < SAMPLE_SIZE and sum(kind(cell).is_value for cell in self.sample[:4]) > 2
        )
        if (kinds.count(Kind.WORD) > numbers + dates and not opens_with_values) or self._holds_classes(kinds):
            return Kind.WORD
        return Kind.DATE if dates >= numbers else Kind.NUMBER

    def _holds_classes(self, kinds: list[Kind]) -> bool:
        """Whether the cells are a few repeated codes with differing letters, such as 1st, 2nd and 3rd."""
        endings = {cell.lstrip("0123456789.,-+ ") for cell in self.sample}
        return (
            Kind.NUMBER not in kinds
            and Kind.MEASURE in kinds
            and 1 < len(endings) <= len(kinds) <= len(self.sample) / 2
        )


@dataclass(frozen=True)
class Cells:
    """The rows under a header. `ragged` has, by row number, the fields of each row of an unusual length."""

    columns: list[Column]
    numbers: Indices
    ragged: dict[int, Row] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Indices) -> "Cells":
        return Cells([column.take(rows) for column in self.columns], self.numbers[rows], self.ragged)

    def without(self, rows: Indices) -> "Cells":
        return self.take(np.delete(np.arange(len(self)), rows)) if len(rows) else self

    def rows(self, rows: Indices) -> list[Row]:
        columns = [column.take(rows).shown.to_pylist() for column in self.columns]
        return [list(row) for row in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Values:
    """A column as numbers, with NaN for none. `unreadable` marks the cells that have digits but no value."""

    numbers: Floats
    unreadable: Mask
    remarks: tuple[str, ...] = ()
    is_date: bool = False
