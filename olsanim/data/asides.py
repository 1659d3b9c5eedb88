"""The rows of a file that are not observations: blanks, comments, notes, totals and further tables."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.cells import Cells, Row, Strings, as_mask, matches, trimmed
from olsanim.data.spelling import Kind, kind
from olsanim.data.wording import fold

_TOTAL = re.compile(
    r"(?:grand |overall )?(?:totals?|totale|totaal|totalt|total g[eé]n[eé]ral|total geral|sum|summe|suma|somme|gesamt"
    r"|gesamtergebnis|gesamtsumme|insgesamt|razem|celkem|итого|всего|合计|总计|合計|總計|総計|計|합계)"
)
_STATISTIC = re.compile(
    r"(?:totals?|sum|all|overall|mean|average|avg|median|min|minimum|max|maximum|sd|std|stdev|standard deviation"
    r"|count|n|mittel|mittelwert|durchschnitt|moyenne|media|média|promedio|平均)\b.*|.* (?:total|mean|average)"
)
_SUMMARIES: tuple[Callable[[Floats], float], ...] = (
    np.sum,
    np.mean,
    np.median,
    np.min,
    np.max,
    np.std,
    len,
    lambda values: np.std(values, ddof=1),
)
_PROSE = re.compile(r"[^\W\d]:|^\W*(?:notes?|sources?)\b|^[*†]|(?:[^\W\d]+\W+){2}[^\W\d]{2}", re.IGNORECASE)
_FOOTER_ROWS = 200
_SUMMARY_ROWS = 10


def blank_rows(cells: Cells) -> Indices:
    """The rows with nothing in them, or only the rules and fences of a Markdown table."""
    first = cells.columns[0]
    # Every row has to be looked at, so the cheap test comes first: does its first cell sort like a number?
    is_other = as_mask(pc.or_(pc.less(first.text, "-."), pc.greater_equal(first.text, ":")))
    rows = np.flatnonzero(is_other)
    for column in cells.columns:
        rows = rows[matches(trimmed(column.take(rows).shown), r"^(?::?[-=_+]{3,}:?|```\w*)?$")]
    return rows


def comment_rows(cells: Cells) -> Indices:
    """The rows that start with #, unless that is how the first column names most of them."""
    first = cells.columns[0]
    rows = np.flatnonzero(as_mask(pc.starts_with(first.text, "#")))
    text = first.take(rows).text.to_pylist()
    is_label = np.array([not re.match(r"#+(?:\s|$)", cell) for cell in text], dtype=bool)
    is_error = np.array(
        [kind(cell) is Kind.MISSING or not cell.strip("#") and len(cell) > 3 for cell in text], dtype=bool
    )
    return rows[~(is_error | (is_label & (2 * is_label.sum() > len(cells))))]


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
                is_note = has_words or (not row[0].strip() and not any(kind(cell).is_value for cell in row))
            else:
                is_note = (has_words and len(filled) == 1) or (
                    self._is_ragged(index) and Kind.MISSING not in kinds
                )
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
        found = [
            index
            for index, label in labelled
            if (_TOTAL.fullmatch(label) and not self._is_category(index, label))
            or self._sums_up(index, data, _SUMMARIES)
        ]
        if found:
            return [index for index, _ in labelled if index >= min(found)] + self._subtotals(found[-1])

        top, bottom = self.cells.rows(valued[[0, -1]])
        if _summary_label(top) and self._sums_up(int(valued[0]), valued[1:], (np.sum, np.mean)):
            return [int(valued[0])]
        # With no label at all, only an exact sum in every column will do.
        is_bare = len(valued) > 5 and all(kind(cell) is not Kind.WORD for cell in bottom)
        return (
            [int(valued[-1])]
            if is_bare and self._sums_up(int(valued[-1]), valued[:-1], (np.sum,), 1e-12)
            else []
        )

    def _labels(self, index: int) -> Strings:
        """In lower case, the column in which a summary row has its label."""
        (row,) = self.cells.rows(np.array([index]))
        j = next(j for j, cell in enumerate(row) if kind(cell) is Kind.WORD)
        return pc.utf8_lower(trimmed(self.cells.columns[j].text))

    def _is_category(self, index: int, label: str) -> bool:
        """Whether the label is one of a column's categories, as in male, female, total for each year."""
        return bool(as_mask(pc.equal(self._labels(index), label)).sum() > 1)

    def _subtotals(self, total: int) -> list[int]:
        rows = np.flatnonzero(matches(self._labels(total), r"^(?:sub-? ?total\b.*|.* total|zwischensumme)$"))
        return [int(row) for row in rows]

    def _sums_up(
        self,
        index: int,
        data: Indices,
        summaries: tuple[Callable[[Floats], float], ...],
        tolerance: float = 0.01,
    ) -> bool:
        """Whether one summary of the data gives each of the row's numbers."""
        pairs = [
            (numbers[index], numbers[data][present[data]])
            for numbers, present in zip(self.values.values(), self._present, strict=True)
            if present[index]
        ]
        with np.errstate(all="ignore"):
            return all(len(rest) > 1 for _, rest in pairs) and any(
                all(abs(summary(rest) - own) <= tolerance * abs(own) for own, rest in pairs)
                for summary in summaries
            )


def _summary_label(row: Row) -> str | None:
    label = next((fold(cell).strip(" :.*") for cell in row if kind(cell) is Kind.WORD), "")
    return label if _TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label) else None
