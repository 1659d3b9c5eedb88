"""The one rule for rows.

A row is left out, and reported, only on conclusive evidence. Where there is real doubt, the reader stops and
names the option for each reading. Any other row is used. --keep-rows and --skip-rows overrule all of it.
"""

import re

import numpy as np
import pyarrow.compute as pc

from ols_core.arrays import Indices, Mask
from olsanim.data.cell_types import Kind
from olsanim.data.cells import Cells, as_mask, trimmed
from olsanim.data.messages import quoted, row_ranges
from olsanim.data.observations import LeftOut
from olsanim.data.table import RowChoice, Table, row_names, row_spans
from olsanim.errors import UserError
from olsanim.wording import row_list


class RowAccount:
    """What has become of each row of a table. Rows go by their numbers in the file."""

    def __init__(self, cells: Cells, table: Table) -> None:
        self.left_out: list[LeftOut] = []
        self.remarks: list[str] = []
        self._doubts: list[tuple[Indices, str, str]] = []
        self._kept = _named_rows(cells, table.keep_rows, "--keep-rows")
        skipped = _named_rows(cells, table.skip_rows, "--skip-rows")
        if len(both := np.flatnonzero(self._kept & skipped)):
            raise UserError(f"Both --keep-rows and --skip-rows have {row_list(both)}. Choose one.")
        self._out = np.zeros_like(skipped)
        self.leave_out(np.flatnonzero(skipped), "skipped as asked")

    def in_use(self, rows: Indices) -> Mask:
        return ~self._out[rows] if self.left_out else np.ones(len(rows), dtype=bool)

    def undecided(self, rows: Indices) -> Indices:
        """Those of the rows that are still in use, and that the user has not asked to keep."""
        return rows[~(self._out[rows] | self._kept[rows])]

    def leave_out(self, rows: Indices, reason: str) -> None:
        """For conclusive evidence that rows are not observations."""
        self._record(LeftOut(self.undecided(rows), reason))

    def drop(self, rows: Indices, reason: str, marks: str) -> None:
        """For observations that lack a value, which no option can supply."""
        self._record(LeftOut(rows[~self._out[rows]], reason, is_missing=True, marks=marks))

    def doubt(self, rows: Indices, question: str, options: str = "") -> None:
        """For real doubt. `settle` asks, unless the rows are by then out for some other reason."""
        self._doubts.append((rows, question, options))

    def settle(self) -> None:
        for doubtful, question, options in self._doubts:
            if len(rows := self.undecided(doubtful)):
                them = "it" if len(rows) == 1 else "them"
                ranges = row_ranges(rows)
                options = options or f"--skip-rows {ranges} to leave {them} out, or --keep-rows {ranges}"
                raise UserError(f"{row_list(rows).capitalize()}: {question}. Pass {options} to use {them}.")

    def _record(self, entry: LeftOut) -> None:
        if len(entry.rows):
            self._out[entry.rows] = True
            self.left_out.append(entry)


def _named_rows(cells: Cells, choices: RowChoice, option: str) -> Mask:
    """By row number, the rows that an option gives by their numbers or by a name in them."""
    last = int(cells.numbers[-1])
    chosen = np.zeros(last + 1, dtype=bool)
    for first, final in row_spans(choices):
        if max(first, final or 0) > last:
            raise UserError(f"{option} has row {final or first}, but the last row is {last}. Count from 1.")
        chosen[first : (final or last) + 1] = True
    for names in row_names(choices):
        # A name may itself hold a comma, as in "Korea, South".
        for name in [names] if _rows_called(cells, names).any() else re.split(r"\s*,\s*", names):
            if not (called := _rows_called(cells, name)).any():
                raise UserError(
                    f"{option} has {quoted(name)}, but no row has that name. Give names, or numbers such "
                    "as 7,9 or 12-14."
                )
            chosen[cells.numbers[called]] = True
    return chosen


def _rows_called(cells: Cells, name: str) -> Mask:
    called = np.zeros(len(cells), dtype=bool)
    for column in cells.columns:
        if column is cells.columns[0] or column.kind in (Kind.WORD, Kind.DATE):
            called |= as_mask(pc.equal(pc.utf8_lower(trimmed(column.text)), name.lower()))
    return called
