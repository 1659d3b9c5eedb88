"""The lines of a file that are not rows of its table: blanks, comments, notes and further tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.account import RowAccount
from olsanim.data.cell_types import Kind, kind
from olsanim.data.cells import Cells, Row, as_mask, matches, trimmed
from olsanim.data.header import COMMENT
from olsanim.data.messages import fold, quoted

_PROSE = re.compile(r"[^\W\d]:|^\W*(?:notes?|sources?)\b|^[*†]|(?:[^\W\d]+\W+){2}[^\W\d]{2}", re.IGNORECASE)
_CALLED_A_NOTE = re.compile(r"\W*(?:notes?|sources?|quelle|fuente)\s*:", re.IGNORECASE)
_FOOTER_ROWS = 200
_YEARS = np.arange(1900, 2101)


def blanks_and_marked(cells: Cells) -> tuple[Indices, Indices]:
    """The rows with nothing in them but rules, and the rows that start with a comment mark."""
    first = cells.columns[0]
    # Every row has to be looked at, so the cheap test comes first: spaces, #, % and -- all sort before -.5.
    rows = np.flatnonzero(as_mask(pc.or_(pc.less(first.text, "-."), pc.starts_with(first.text, "//"))))
    blanks = rows
    for column in cells.columns:
        blanks = blanks[matches(trimmed(column.take(blanks).shown), r"^(?:[-+:]{3,})?$")]
    return blanks, rows[matches(first.take(rows).text, r"^\s*(?:#|% |//)")]


def comments(cells: Cells, marked: Indices, in_quotes: set[str], account: RowAccount) -> Indices:
    """Those of the marked rows that are comments. A mark may also start a name, such as #1 or #metoo."""
    first = cells.columns[0]
    texts = first.take(marked).text.to_pylist()
    are_all_marked = 2 * sum(not COMMENT.match(text) for text in texts) > len(cells)
    certain, doubtful = [], {}
    for row, text in zip(marked.tolist(), texts, strict=True):
        if kind(text) is Kind.MISSING or text in in_quotes or (are_all_marked and not COMMENT.match(text)):
            continue
        could_be_data = first.kind is Kind.WORD and int(cells.numbers[row]) not in cells.ragged
        if not could_be_data or re.match(r"\s*(?:#+|//)(?! of )(?:\s|$)", text):
            certain.append(row)
        elif not re.match(r"#\d", text):
            doubtful[row] = text
    if doubtful:
        question = f"{quoted(next(iter(doubtful.values())))} may be a name or may start a comment"
        account.doubt(cells.numbers[list(doubtful)], question)
    return np.array(certain, dtype=np.intp)


@dataclass(frozen=True)
class RowClassifier:
    """A table's rows, beside the numbers in its chosen columns. What it finds lacks some of those numbers."""

    cells: Cells
    header: Row
    values: dict[int, Floats]  # by column

    @cached_property
    def _present(self) -> list[Mask]:
        return [np.isfinite(numbers) for numbers in self.values.values()]

    @cached_property
    def is_complete(self) -> Mask:
        return np.asarray(np.logical_and.reduce(self._present))

    @cached_property
    def _span(self) -> tuple[int, int]:
        """The first and the last row that have all the numbers."""
        complete = self.is_complete
        return int(complete.argmax()), len(complete) - 1 - int(complete[::-1].argmax())

    @cached_property
    def _unvalued(self) -> dict[int, Row]:
        rows = np.flatnonzero(~np.logical_or.reduce(self._present))
        return dict(zip(rows.tolist(), self.cells.rows(rows), strict=True))

    def _chosen(self, row: Row) -> set[Kind]:
        return {kind(row[j]) for j in self.values}

    def _follows_gap(self, index: int) -> bool:
        """Whether an empty line comes before a row, in a file that is not double-spaced."""
        steps = np.diff(self.cells.numbers[max(index - 3, 0) : index + 1])
        return bool(len(steps) and steps[-1] > (steps[:-1].min() if len(steps) > 1 else 1))

    @cached_property
    def repeated_headers(self) -> list[int]:
        """Where files were joined end to end, or a report started a new page."""
        j = max(self.values)
        if j >= len(self.header):
            return []
        rows = self._unvalued
        if kind(self.header[j]) is Kind.NUMBER:
            same = np.flatnonzero(as_mask(pc.equal(self.cells.columns[j].shown, self.header[j])))
            rows = dict(zip(same.tolist(), self.cells.rows(same), strict=True))
        names = [fold(name) for name in self.header]
        return [
            i
            for i, row in rows.items()
            if fold(row[j]) == names[j] and list(map(fold, row[: len(names)])) == names
        ]

    def further_tables(self) -> Iterator[tuple[int, bool]]:
        """Each index at which another table seems to start, and whether that is certain.

        It is when a row of new names follows an empty line, and has a title, an old name or more fields.
        """
        first, last = self._span
        repeated = set(self.repeated_headers)
        for index, row in self._unvalued.items():
            names = [fold(cell) for cell in row if cell.strip()]
            is_header = len(set(names)) == len(names) > 1 and not any(
                kind(cell).is_bare_value for cell in row
            )
            if not (first < index < last and is_header and Kind.MISSING not in self._chosen(row)):
                continue
            above = self._unvalued.get(index - 1, [])
            has_title = sum(bool(cell.strip()) for cell in above) == 1
            start = index - has_title
            is_akin = bool(set(names) & set(map(fold, self.header)))
            if index in repeated:
                if has_title:
                    yield start, False
            elif has_title or is_akin or self._follows_gap(start):
                is_wider = len(self.cells.ragged.get(int(self.cells.numbers[index]), ())) > len(row)
                yield start, self._follows_gap(start) and (has_title or is_akin or is_wider)

        if self.header and kind(self.header[0]) is Kind.WORD:
            # The names of a wide table are years, so only its corner marks it.
            corners = np.flatnonzero(as_mask(pc.equal(self.cells.columns[0].text, self.header[0])))
            for index in corners[self.is_complete[corners]].tolist():
                if index not in repeated and self._follows_gap(index):
                    yield index, False

    def opens_with_years(self) -> bool:
        """Whether the first row has no name, and years over columns that hold other things."""
        first = self.cells.columns[0]
        if first.kind is not Kind.WORD or first.text[0].as_py().strip():
            return False
        return all(
            column[0] in _YEARS and not np.isin(column[1:3], _YEARS).all() for column in self.values.values()
        )

    def notes(self) -> list[int]:
        """Units under the header, headings between the rows, and footnotes."""
        first, last = self._span
        tail = np.arange(max(last, len(self.cells) - _FOOTER_ROWS), len(self.cells))
        found = []
        for index, row in (
            self._unvalued | dict(zip(tail.tolist(), self.cells.rows(tail), strict=True))
        ).items():
            kinds = self._chosen(row)
            filled = [cell[:200] for cell in row if cell.strip()]
            has_words = not all(cell.is_absent for cell in kinds)
            is_prose = Kind.MISSING not in kinds and any(map(_PROSE.search, filled))
            is_ragged = Kind.MISSING not in kinds and int(self.cells.numbers[index]) in self.cells.ragged
            if index not in self._unvalued:
                # Its number is the year of "Source: the census, 2020".
                is_note = bool(_CALLED_A_NOTE.match(row[0])) or (
                    index > last and Kind.WORD in kinds and is_prose
                )
            elif index < first:
                is_note = has_words or (
                    row[0].strip() in ("", "-") and not any(kind(c).is_value for c in row)
                )
            elif index < last:
                is_note = is_ragged or (len(filled) == 1 and (has_words or is_prose))
            else:
                is_note = is_ragged or is_prose or Kind.WORD in kinds or self._follows_gap(index)
            if is_note:
                found.append(index)
        return sorted(found)
