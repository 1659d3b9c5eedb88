"""The rows of a file that are not observations: blanks, comments, notes, totals and further tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.cells import Cells, Row, Strings, as_mask, matches, trimmed
from olsanim.data.header import COMMENT
from olsanim.data.spelling import Kind, kind
from olsanim.data.wording import fold

_TOTAL = re.compile(
    r"(?:grand |overall )?(?:totals?|totale|totaal|totalt|total g[eé]n[eé]ral|total geral|sum|summe|suma"
    r"|gesamt|gesamtergebnis|gesamtsumme|insgesamt|razem|celkem|итого|всего|合计|总计|合計|總計|総計|합계)"
)
_ROUNDED = 0.01
_EXACT = 1e-12
Statistic = Callable[[Floats], Any]
# These labels may as well be names, so the row's numbers have to bear them out.
_STATISTICS: tuple[tuple[str, Statistic, float], ...] = (
    (r"(?:totals?|sum|somme|all|overall)\b.*|.* total", np.sum, _ROUNDED),
    (r"(?:all|overall|mean|average|avg)\b.*|.* (?:mean|average)", np.mean, _ROUNDED),
    (r"mittel|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|平均", np.mean, _ROUNDED),
    (r"median", np.median, _ROUNDED),
    (r"sd|std|std\.? ?dev|stdev|standard deviation", partial(np.std, ddof=1), 10 * _ROUNDED),
    (r"var|variance", partial(np.var, ddof=1), _ROUNDED),
    (r"min|minimum", np.min, _EXACT),
    (r"max|maximum", np.max, _EXACT),
    (r"count|n", len, _EXACT),
)
_PROSE = re.compile(r"[^\W\d]:|^\W*(?:notes?|sources?)\b|^[*†]|(?:[^\W\d]+\W+){2}[^\W\d]{2}", re.IGNORECASE)
_FOOTER_ROWS = 200
_SUMMARY_ROWS = 10


def blanks_and_comments(cells: Cells) -> tuple[Indices, Indices]:
    """The rows with nothing in them but rules, and the rows that a comment mark switches off."""
    first = cells.columns[0]
    # Every row has to be looked at, so the cheap test comes first: spaces, #, % and -- all sort before -.5.
    rows = np.flatnonzero(as_mask(pc.or_(pc.less(first.text, "-."), pc.starts_with(first.text, "//"))))

    blanks = rows
    for column in cells.columns:
        blanks = blanks[matches(trimmed(column.take(blanks).shown), r"^(?:[-+:]{3,})?$")]
    marked = rows[matches(first.take(rows).text, r"^\s*(?:#|% |//)")]
    text = first.take(marked).text.to_pylist()
    # Without a space after it, # may start a name, a rank or a spreadsheet's error.
    names = {cell for cell in text if not COMMENT.match(cell)}
    if 2 * sum(cell in names for cell in text) <= len(cells):
        names = {cell for cell in names if first.kind is Kind.WORD and re.match(r"#\d", cell)}
    is_data = [cell in names or kind(cell) is Kind.MISSING for cell in text]
    return blanks, marked[~np.array(is_data, dtype=bool)]


@dataclass(frozen=True)
class Body:
    """A table's rows, beside the numbers that were read from its chosen columns."""

    cells: Cells
    header: Row
    values: dict[int, Floats]  # by column

    @cached_property
    def _present(self) -> list[Mask]:
        return [np.isfinite(numbers) for numbers in self.values.values()]

    @cached_property
    def _valued(self) -> Mask:
        return np.asarray(np.logical_or.reduce(self._present))

    @cached_property
    def _complete(self) -> Indices:
        return np.flatnonzero(np.logical_and.reduce(self._present))

    def _chosen(self, row: Row) -> list[Kind]:
        return [kind(row[j]) for j in self.values]

    def _follows_gap(self, index: int, since: int) -> bool:
        """Whether an empty row lies between two rows."""
        return bool(self.cells.numbers[index] - self.cells.numbers[since] > index - since)

    def _is_ragged(self, index: int) -> bool:
        return int(self.cells.numbers[index]) in self.cells.ragged

    @cached_property
    def _unvalued(self) -> dict[int, Row]:
        rows = np.flatnonzero(~self._valued)
        return dict(zip(rows.tolist(), self.cells.rows(rows), strict=True))

    @cached_property
    def repeated_headers(self) -> list[int]:
        """Where files were joined end to end, or a report started a new page."""
        j = max(self.values)
        if j >= len(self.header):
            return []
        if kind(self.header[j]) is Kind.NUMBER:
            same = np.flatnonzero(as_mask(pc.equal(self.cells.columns[j].shown, self.header[j])))
            rows = dict(zip(same.tolist(), self.cells.rows(same), strict=True))
        else:
            rows = self._unvalued
        names = [fold(name) for name in self.header]
        return [
            i
            for i, row in rows.items()
            if fold(row[j]) == names[j] and list(map(fold, row[: len(names)])) == names
        ]

    def next_table(self) -> int | None:
        """The index at which another table starts, with its own title or header."""
        if not len(self._complete):
            return None
        repeated = set(self.repeated_headers)
        for index, row in self._unvalued.items():
            names = [cell for cell in row if cell.strip()]
            if not self._complete[0] < index < self._complete[-1] or set(self._chosen(row)) - {
                Kind.WORD,
                Kind.MEASURE,
            }:
                continue
            last = int(self._complete[np.searchsorted(self._complete, index) - 1])
            has_title = index - 1 in self._unvalued and sum(map(bool, self._unvalued[index - 1])) == 1
            is_apart = has_title or (index not in repeated and self._follows_gap(index, last))
            if is_apart and len(set(names)) == len(names) > 1:
                return index - has_title
        return None

    def notes(self) -> list[int]:
        """Units under the header, headings between the rows, and footnotes."""
        first, last = (self._complete[0], self._complete[-1]) if len(self._complete) else (1, len(self.cells))
        found = []
        for index, row in self._unvalued.items():
            kinds = self._chosen(row)
            filled = [cell for cell in row if cell.strip()]
            has_words = not all(cell.is_absent for cell in kinds)
            if index < first:
                is_note = has_words or (
                    row[0].strip() in ("", "-") and not any(kind(cell).is_value for cell in row)
                )
            else:
                is_heading = len(filled) == 1 and bool(has_words or _PROSE.search(filled[0][:200]))
                is_note = is_heading or (self._is_ragged(index) and Kind.MISSING not in kinds)
            if is_note:
                found.append(index)
        tail = np.arange(max(last + 1, len(self.cells) - _FOOTER_ROWS), len(self.cells))
        return found + [
            i
            for i, row in zip(tail.tolist(), self.cells.rows(tail), strict=True)
            if self._is_footnote(i, row, int(last))
        ]

    def _is_footnote(self, index: int, row: Row, last: int) -> bool:
        kinds = self._chosen(row)
        is_apart = self._follows_gap(index, last) or self._is_ragged(index)
        is_prose = Kind.MISSING not in kinds and any(_PROSE.search(cell[:200]) for cell in row)
        if not self._valued[index]:
            return Kind.WORD in kinds or is_apart or is_prose
        starts_with_word = kind(row[0]) is Kind.WORD
        return Kind.WORD in kinds and is_apart + is_prose + starts_with_word > 1

    def summaries(self) -> list[int]:
        """Totals, means and the like: under the data, above it, or after each group."""
        valued = np.flatnonzero(self._valued)
        if len(valued) < 3:
            return []
        ends = valued[-min(_SUMMARY_ROWS, len(valued) - 2) :]
        labelled: list[tuple[int, str]] = []
        for index, row in zip(ends[::-1].tolist(), self.cells.rows(ends[::-1]), strict=True):
            if not (label := _summary_label(row)):
                break
            labelled.append((index, label))
        data = valued[: len(valued) - len(labelled)]
        last = int(self._complete[self._complete <= data[-1]].max(initial=0)) if labelled else 0
        found = [
            index
            for index, label in labelled
            if (
                _TOTAL.fullmatch(label)
                or self._follows_gap(index, last)
                or self._bears_out(label, index, data)
            )
            and not self._is_category(index, label)
        ]
        if found:
            return [index for index, _ in labelled if index >= min(found)] + self._subtotals(found[-1])

        top, bottom = self.cells.rows(valued[[0, -1]])
        if (label := _summary_label(top)) and self._bears_out(label, int(valued[0]), valued[1:]):
            return [int(valued[0])]
        # With no label at all, only an exact sum in every column will do.
        is_bare = len(valued) > 5 and all(kind(cell) is not Kind.WORD for cell in bottom)
        return (
            [int(valued[-1])]
            if is_bare and self._equals(np.sum, _EXACT, int(valued[-1]), valued[:-1])
            else []
        )

    def _labels(self, index: int) -> Strings:
        """In lower case, the column in which a summary row has its label."""
        (row,) = self.cells.rows(np.array([index]))
        j = next(j for j, cell in enumerate(row) if kind(cell) is Kind.WORD)
        return pc.utf8_lower(pc.utf8_trim(self.cells.columns[j].text, " :.*"))

    def _is_category(self, index: int, label: str) -> bool:
        """Whether the label is one of a column's categories, as in male, female, total for each year."""
        return bool(as_mask(pc.equal(self._labels(index), label)).sum() > 1)

    def _subtotals(self, total: int) -> list[int]:
        rows = np.flatnonzero(matches(self._labels(total), r"^(?:sub-? ?total\b.*|.* total|zwischensumme)$"))
        return [int(row) for row in rows]

    def _bears_out(self, label: str, index: int, data: Indices) -> bool:
        label = "total" if _TOTAL.fullmatch(label) else label
        return any(
            re.fullmatch(pattern, label) and self._equals(statistic, tolerance, index, data)
            for pattern, statistic, tolerance in _STATISTICS
        )

    def _equals(self, statistic: Statistic, tolerance: float, index: int, data: Indices) -> bool:
        """Whether each of the row's numbers is that statistic of the data above or below it."""
        for numbers, present in zip(self.values.values(), self._present, strict=True):
            if present[index]:
                # `data` is every row with a value between its ends, so a slice of them needs no copy.
                among = slice(data[0], data[-1] + 1)
                own, rest = numbers[index], numbers[among]
                rest = rest if present[among].all() else rest[present[among]]
                with np.errstate(all="ignore"):
                    if len(rest) < 2 or not abs(statistic(rest) - own) < tolerance * abs(own):
                        return False
        return True


def _summary_label(row: Row) -> str | None:
    label = next((fold(cell).strip(" :.*") for cell in row if kind(cell) is Kind.WORD), "")
    patterns = (_TOTAL.pattern, *(pattern for pattern, *_ in _STATISTICS))
    return label if any(re.fullmatch(pattern, label) for pattern in patterns) else None
