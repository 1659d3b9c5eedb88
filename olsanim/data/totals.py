"""Rows that sum up other rows: totals, subtotals, means and the like.

A row that is called a total, and is the total, is left out. With only one of the two it may be asked about.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.account import RowAccount
from olsanim.data.cell_types import Kind
from olsanim.data.cells import Cells, matches
from olsanim.data.evidence import UNLIKELY, Evidence
from olsanim.data.messages import fold, quoted
from olsanim.wording import row_list

# These patterns are read both by `re` and by Arrow, which takes \b to be ASCII.
_TOTAL_WORD = (
    r"(?:sub-? ?|sous-|grand)?total(?:s|es?|t|i)?|totaal|totaux|sum|summe|suma|somme|soma|\w*gesamt\w*"
    r"|zwischensumme|zusammen|razem|ogółem|celkem|toplam|итого|всего|[合总小總総][计計]|합계"
)
_MEAN_WORD = r"means?|averages?|avg|mittel(?:wert)?|durchschnitt|moyenne|promedio|gemiddelde|平均值?"
_AMONG_WORDS = r"^(?:.{{0,40}}[\s(:_*-])?(?:{})(?:[\s):.,_*-].{{0,40}})?$"
_TOTAL = _AMONG_WORDS.format(_TOTAL_WORD)
_MEAN = _AMONG_WORDS.format(_MEAN_WORD) + r"|^\s*m[eé]dia[\s:]*$"
_ALL = r"^\s*(?:all|overall|combined|both|world)(?:[\s:].{0,30})?$"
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
        evidence = Evidence(numbers, rows, rows[apart])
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
    is_borne_out &= np.array([balance[name] for name in names]) + _says(_TOTAL, names) > 0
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
    evidence = Evidence(numbers, rows, np.union1d(rows, totals))
    doubtful = _says(_TOTAL, names) & evidence.of_a_share(0.9, most)
    doubtful |= is_last & np.array([bool(re.fullmatch(_MEAN_WORD, name)) for name in names])
    # A weighted mean is near the plain one. It closes the table, or is named as in OECD average.
    is_qualified = _says(rf"(?<!above)(?<!below) (?:{_MEAN_WORD})$", names) & is_lone
    is_closing = is_last & _says(f"{_MEAN}|^(?:{_TOTAL_WORD}|all|overall)$", names)
    doubtful |= (is_qualified | is_closing) & evidence.of_a_weighted_mean()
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
    """The largest row of a column, if it sums the rest; and rows that sum their groups."""
    subtotals = _close_groups(numbers, totals) if len(cells) <= 2 * _ENDS else totals[:0]
    totals = np.union1d(totals, subtotals)
    data = numbers.copy()
    data[:, totals] = np.nan
    candidates = {row for column in data for row in _rows_that_halve(column)}
    found = [row for row in candidates if Evidence(numbers, np.array([row]), totals).of_a_whole()]
    for column in cells.columns[:_LABEL_COLUMNS] if len(cells) <= 2 * _ENDS else []:
        blank = np.setdiff1d(np.flatnonzero(matches(column.text, r"^\s*$")), totals)
        if column.kind is Kind.WORD and 0 < len(blank) < len(cells) / 2:
            is_sum = Evidence(numbers, blank, np.union1d(blank, totals)).of_a_sum(least_odds=UNLIKELY)
            found += list(blank[is_sum]) if is_sum.mean() > 0.5 else []
    return np.union1d(np.array(found, dtype=np.intp), subtotals)


def _close_groups(numbers: Floats, totals: Indices) -> Indices:
    """The subtotals, if the whole table falls into groups that each end, or each start, with their sum."""
    rows = np.setdiff1d(np.flatnonzero(np.isfinite(numbers).any(axis=0)), totals)
    # A grand total may stand at either end.
    for order in (rows, rows[::-1], rows[1:], rows[-2::-1]):
        found: list[int] = []
        rest = order
        while len(rest) > 2:
            own = np.nan_to_num(numbers[:, rest])
            above = own.cumsum(axis=1) - own
            is_sum = ((np.abs(own - above) < 0.002 * np.abs(own)).sum(axis=0) > 1)[2:]
            if not is_sum.any():
                break
            end = int(is_sum.argmax()) + 2
            found.append(int(rest[end]))
            rest = rest[end + 1 :]
        if len(found) > 1 and len(rest) < 3:
            subtotals = np.sort(found)
            evidence = Evidence(numbers, subtotals, np.union1d(subtotals, totals))
            if evidence.of_a_sum(least_odds=UNLIKELY).all():
                return subtotals
    return rows[:0]
