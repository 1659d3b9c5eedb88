"""Rows that sum up other rows: totals, subtotals, means and the like.

A row that is called a total, and is the total, is left out. With only one of the two it may be asked about.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.account import RowAccount
from olsanim.data.cell_types import Kind
from olsanim.data.cells import Cells, matches
from olsanim.data.messages import fold, quoted, row_list

# These patterns are read both by `re` and by Arrow, which takes \b to be ASCII.
_TOTAL_WORD = (
    r"(?:sub-? ?|sous-|grand)?total(?:s|es?|t|i)?|totaal|totaux|sum|summe|suma|somme|soma|\w*gesamt\w*"
    r"|zwischensumme|zusammen|razem|ogółem|celkem|toplam|итого|всего|[合总小總総][计計]|합계"
)
_MEAN_WORD = r"means?|averages?|avg|mittel(?:wert)?|durchschnitt|moyenne|promedio|gemiddelde|平均值?"
_AMONG_WORDS = r"^(?:.{{0,40}}[\s(:_*-])?(?:{})(?:[\s):.,_*-].{{0,40}})?$"
_TOTAL = _AMONG_WORDS.format(_TOTAL_WORD)
_MEAN = _AMONG_WORDS.format(_MEAN_WORD) + r"|^\s*m[eé]dia[\s:]*$"
_ALL = r"^\s*(?:all|overall|combined|both)(?:[\s:].{0,30})?$"
_OTHER_STATISTICS: dict[str, list[Callable[[Floats], Any]]] = {
    r"median": [np.median],
    r"s\.?d|std|st(?:d|andard)?\.? ?dev(?:iation)?": [np.std, partial(np.std, ddof=1)],
    r"var|variance": [np.var, partial(np.var, ddof=1)],
    r"sem?|standard error": [lambda values: np.std(values, ddof=1) / len(values) ** 0.5],
    r"min|minimum": [np.min],
    r"max|maximum": [np.max],
    r"count|n": [len],
}
_SUMMARY = f"{_TOTAL}|{_MEAN}|{_ALL}"
_LABEL = rf"(?i){_SUMMARY}|^\s*(?:{'|'.join(_OTHER_STATISTICS)})[\s:.]*$"
_NEVER_A_NAME = r"(?:grand|sub)[- ]?total"

_LABEL_COLUMNS = 6
_ENDS = 500  # a long table is searched throughout only if it has a label this near an end
_DEEPEST_NESTING = 60  # how many subtotals a total may span
# A match counts as evidence when chance would give it less often than once in so many times.
_UNLIKELY = 100
_VERY_UNLIKELY = 1000


@np.errstate(all="ignore")
def account_for_totals(cells: Cells, columns: list[Floats], account: RowAccount) -> None:
    """`columns` are those of `cells` that hold numbers, with NaN for none."""
    labels = _labels(cells)
    if len(cells) > 2 * _ENDS and not labels and not any(map(_rows_that_halve, columns)):
        return  # the usual long table, which is not worth a copy
    numbers = np.array(columns)
    labels = {row: label for row, label in labels.items() if np.isfinite(numbers[:, row]).any()}
    totals = _called_and_are(numbers, labels)
    account.leave_out(cells.numbers[totals], "totals or summaries")

    others = {row: labels[row] for row in sorted(labels.keys() - totals.tolist())}
    for row in _called_and_may_be(numbers, others, {labels[row] for row in totals.tolist()}, totals):
        namesakes = [other for other, label in others.items() if label == others[row]]
        name = quoted(others[row])
        question = f"{name} may mark a summary, though the other rows do not bear it out"
        # Too many rows to list can be given by their name.
        options = f"--skip-rows {name} to leave them out, or --keep-rows {name}" if namesakes[20:] else ""
        account.doubt(cells.numbers[namesakes], question, options)
    lookalikes = [row for row, label in others.items() if re.fullmatch(_TOTAL_WORD, label)]
    if len(used := account.undecided(cells.numbers[lookalikes])):
        account.remarks.append(f"what is called a total in {row_list(used)} is not one, so it is used")

    unnamed = _are_but_are_not_called(cells, numbers, totals)
    account.doubt(cells.numbers[unnamed], "the numbers are the sums of other rows, so they may be totals")


def _labels(cells: Cells) -> dict[int, str]:
    """By index, the rows that have the name of a statistic in one of the first columns."""
    labels: dict[int, str] = {}
    for column in cells.columns[:_LABEL_COLUMNS]:
        if matches(column.text[:_ENDS], _LABEL).any() or matches(column.text[-_ENDS:], _LABEL).any():
            rows = np.flatnonzero(matches(column.text, _LABEL))
            texts = column.take(rows).text.to_pylist()
            folded = {text: fold(text).strip(" :.*") for text in set(texts)}
            # N, SD and SE are also an answer, a state and a region, unless they are rare or follow a summary.
            counts = Counter(texts)
            summaries = {text for text in counts if re.search(_SUMMARY, folded[text])}
            for row, text in zip(rows.tolist(), texts, strict=True):
                if text in summaries:
                    labels[row] = folded[text]
                elif counts[text] == 1 or labels.get(row - 1, folded[text]) != folded[text]:
                    labels.setdefault(row, folded[text])
    return dict(sorted(labels.items()))


def _says(pattern: str, labels: list[str]) -> Mask:
    found = {label for label in set(labels) if re.search(pattern, label)}
    return np.array([label in found for label in labels], dtype=bool)


def _called_and_are(numbers: Floats, labels: dict[int, str]) -> Indices:
    rows = np.array(list(labels), dtype=np.intp)
    names = list(labels.values())
    if not len(rows):
        return rows
    is_borne_out = np.zeros(len(rows), dtype=bool)
    # At first every row with a label is set apart. Then those that proved to be data count in the sums.
    for apart in (np.ones_like(is_borne_out), is_borne_out):
        evidence = _Evidence(numbers, rows, rows[apart])
        is_borne_out |= _says(f"{_TOTAL}|{_ALL}", names) & evidence.of_a_sum()
        # A total may hold means, but one small whole number is too often a mean by chance.
        is_borne_out |= _says(_SUMMARY, names) & evidence.of_a_mean(np.where(_says(_MEAN, names), 1, 2))
        for pattern, statistics in _OTHER_STATISTICS.items():
            if (is_called := _says(f"^(?:{pattern})$", names)).any():
                for statistic in statistics:
                    is_borne_out |= is_called & evidence.of(statistic)

    # A category, such as the grade Average, matches now and then by chance. A summary mostly does.
    balance = Counter[str]()
    for name, holds in zip(names, is_borne_out, strict=True):
        balance[name] += 1 if holds else -1
    is_borne_out &= np.array([balance[name] >= 0 for name in names])
    # So may a person called Max, unless he stands beside another summary.
    is_weak = _says("^(?:min|max|n|se|var)$", names) & ~np.isin(rows, [*(rows - 1), *(rows + 1)])
    return rows[is_borne_out & ~is_weak]


def _called_and_may_be(
    numbers: Floats, labels: dict[int, str], proven: set[str], totals: Indices
) -> list[int]:
    """One row for each label that the numbers neither bear out nor show to be a mere name."""
    if not labels:
        return []
    rows = np.array(list(labels), dtype=np.intp)
    names = list(labels.values())
    valued = np.setdiff1d(np.flatnonzero(np.isfinite(numbers).any(axis=0)), totals, assume_unique=True)
    counts = Counter(names)
    is_lone = np.array([counts[name] == 1 for name in names])
    is_last = is_lone & (rows == valued[-1])

    # A total of more rows than the table shows is larger than their sum. It stands at an end.
    most = np.where(is_last | (rows == valued[0]), np.inf, 1.1)
    doubtful = _says(_TOTAL, names) & _Evidence(numbers, rows, np.union1d(rows, totals)).of_a_share(0.9, most)
    doubtful |= is_last & np.array([bool(re.fullmatch(_MEAN_WORD, name)) for name in names])
    # What follows a summary is likely another, if its name is a statistic's wherever it occurs.
    follows = np.isin(rows - 1, totals)
    elsewhere = {name for name, does in zip(names, follows, strict=True) if not does}
    is_statistic = np.array([not re.search(_SUMMARY, name) and name not in elsewhere for name in names])
    doubtful |= follows & (is_statistic | is_last)
    # If North Total is one, so should South Total be.
    ends_in_total = rf" (?:{_TOTAL_WORD})$"
    if _says(ends_in_total, list(proven)).any():
        doubtful |= _says(ends_in_total, names)
    doubtful |= np.array([name in proven for name in names]) | _says(_NEVER_A_NAME, names)
    return list({labels[row]: row for row in rows[doubtful].tolist()}.values())


def _rows_that_halve(column: Floats) -> list[int]:
    """Of the extremes and the last row, those that are about half the sum, and so the sum of the rest."""
    whole = column.sum()
    if not np.isfinite(whole):
        column = np.where(np.isfinite(column), column, 0)
        whole = column.sum()
    rows = (int(column.argmax()), int(column.argmin()), len(column) - 1)
    return [row for row in rows if abs(whole - 2 * column[row]) < 0.01 * abs(column[row])]


def _are_but_are_not_called(cells: Cells, numbers: Floats, totals: Indices) -> Indices:
    """The largest row of a column, if it sums the rest; and rows with no name, if they sum their groups."""
    data = numbers.copy()
    data[:, totals] = np.nan
    candidates = {row for column in data for row in _rows_that_halve(column)}
    found = [row for row in candidates if _Evidence(numbers, np.array([row]), totals).of_a_whole()]
    for column in cells.columns[:_LABEL_COLUMNS] if len(cells) <= 2 * _ENDS else []:
        blank = np.setdiff1d(np.flatnonzero(matches(column.text, r"^\s*$")), totals)
        if column.kind is Kind.WORD and 0 < len(blank) < len(cells) / 2:
            is_sum = _Evidence(numbers, blank, np.union1d(blank, totals)).of_a_sum(least_odds=_UNLIKELY)
            found += list(blank[is_sum]) if is_sum.mean() > 0.5 else []
    return np.unique(np.array(found, dtype=np.intp))


class _Evidence:
    """How well some rows agree with the others. The rows `apart` are no data, and divide it into groups."""

    def __init__(self, numbers: Floats, rows: Indices, apart: Indices) -> None:
        self._numbers = numbers
        self._rows = rows
        self._apart = apart
        self._own = numbers[:, rows]
        self._last_place = _last_place(self._own)
        # A subtotal may repeat the year of its group, or go on counting the rows.
        step = self._own - numbers[:, rows - 1]
        self._is_heading = np.isin(step, (0, 1)) & (
            step == numbers[:, rows - 1] - numbers[:, np.maximum(rows - 2, 0)]
        )

    def of_a_sum(self, least_odds: float = 0) -> Mask:
        """Whether each is a sum: in all its columns, or too exactly for chance in some, as beside rates."""
        found = np.zeros(len(self._rows), dtype=bool)
        for sums, counts in self._groups:
            agrees, odds = self._against_sums(sums, counts)
            found |= self._throughout(agrees) & (odds >= least_odds)
            found |= odds >= np.where(2 * agrees.sum(axis=0) >= len(agrees), _UNLIKELY, _VERY_UNLIKELY)
        return found

    def of_a_whole(self) -> bool:
        """Whether the one row is the sum of all the others, too exactly for chance."""
        data = self._data
        data[:, self._rows] = np.nan
        sums = np.add.reduce(data, axis=1, where=np.isfinite(data), keepdims=True)
        counts = (np.abs(data) > 1e-6 * np.abs(self._own)).sum(axis=1, keepdims=True)
        agrees, odds = self._against_sums(np.where(counts > 2, sums, np.nan), counts)
        # In 1, 2, 4, ..., 512 the last is nearly the sum. So a column alone has to be exact.
        is_exact = np.isclose(sums, self._own, rtol=1e-12)[agrees].all()
        return bool(odds[0] >= _UNLIKELY and (agrees.sum() > 1 or is_exact))

    def of_a_mean(self, least_columns: Indices) -> Mask:
        found = np.zeros(len(self._rows), dtype=bool)
        for sums, counts in self._groups[:5]:
            agrees = self._rounds_to(sums / np.where(counts > 1, counts, np.nan))
            found |= self._throughout(agrees) & ((agrees & ~self._is_heading).sum(axis=0) >= least_columns)
        return found

    def of(self, statistic: Callable[[Floats], Any]) -> Mask:
        columns = (column[np.isfinite(column)] for column in self._data)
        values = [[statistic(column) if len(column) > 1 else np.nan] for column in columns]
        return self._throughout(self._rounds_to(np.array(values)))

    def of_a_share(self, least: float, most: Floats) -> Mask:
        """Whether most of each row's numbers are between these multiples of a sum."""
        found = np.zeros(len(self._rows), dtype=bool)
        for sums, counts in self._groups[:5]:
            shares = self._own / np.where((counts > 1) & (sums != 0), sums, np.nan)
            within = (least <= shares) & (shares <= most)
            found |= 2 * within.sum(axis=0) > (np.isfinite(self._own) & ~self._is_heading).sum(axis=0)
        return found

    @property
    def _data(self) -> Floats:
        data = self._numbers.copy()
        data[:, self._apart] = np.nan
        return data

    @cached_property
    def _groups(self) -> list[tuple[Floats, Indices]]:
        """For each stretch of rows that a row might sum up, the sums and counts. The likeliest come first."""
        data = self._data
        present = np.isfinite(data)
        sums = np.pad(np.cumsum(np.where(present, data, 0), axis=1), ((0, 0), (1, 0)))
        counts = np.pad(np.cumsum(present, axis=1), ((0, 0), (1, 0)))
        edges = np.concatenate([[0], self._apart, [data.shape[1]]])
        rows = self._rows

        def above(running: NDArray[Any], depth: int) -> Any:
            start = edges[np.maximum(np.searchsorted(self._apart, rows) + 1 - depth, 0)]
            return running[:, rows] - running[:, start]

        def below(running: NDArray[Any], depth: int) -> Any:
            end = edges[np.minimum(np.searchsorted(self._apart, rows, "right") + depth, len(edges) - 1)]
            return running[:, end] - running[:, rows + 1]

        whole = len(edges)
        groups = [(above(sums, whole) + below(sums, whole), above(counts, whole) + below(counts, whole))]
        for depth in (whole, *range(1, min(whole, _DEEPEST_NESTING))):
            groups += [(side(sums, depth), side(counts, depth)) for side in (above, below)]
        return groups

    def _against_sums(self, sums: Floats, counts: Indices) -> tuple[Mask, Floats]:
        """Which numbers are the sums, but for the rounding of each addend; and the odds against chance."""
        size = np.abs(self._own)
        gaps = np.abs(self._own - sums)
        agrees = (counts > 0) & (gaps <= np.minimum(self._last_place * (counts + 1) / 2, 0.01 * size))
        odds = np.where(agrees & (counts > 1), size / np.maximum(self._steps, 2 * gaps), 1)
        return agrees, np.fmax(odds, 1).prod(axis=0)

    @cached_property
    def _steps(self) -> Floats:
        """The step of which each column's numbers are multiples, such as 0.1, 1 or 50."""
        samples = np.nan_to_num(self._numbers[:, : 2 * _ENDS], posinf=0, neginf=0)
        places = _last_place(samples).min(axis=1, keepdims=True)
        whole = np.round(np.clip(samples / places, -1e18, 1e18)).astype(np.int64)
        return np.asarray(places * np.gcd.reduce(whole, axis=1, keepdims=True))

    def _rounds_to(self, values: Floats) -> Mask:
        # A mean that is written as a whole number is no evidence unless it is also close.
        allowed = np.minimum(
            self._last_place * 1.001, np.where(self._last_place < 1, np.inf, 0.02 * abs(self._own))
        )
        return np.asarray(np.abs(self._own - values) <= allowed)

    def _throughout(self, agrees: Mask) -> Mask:
        is_excused = np.isnan(self._own) | self._is_heading
        return np.asarray((agrees | is_excused).all(axis=0) & (agrees & (self._own != 0)).any(axis=0))


def _last_place(numbers: Floats) -> Floats:
    """The value of each number's last decimal place: 1 for 48, and 0.01 for 5.44."""
    places = np.full(numbers.shape, 1e-7)
    for decimals in range(6, -1, -1):
        places[np.round(numbers, decimals) == numbers] = 10.0**-decimals
    return places
