"""The chosen columns, each read as numbers, dates or categories."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ols_core.arrays import Indices, Mask
from olsanim.data.cell_types import MISSING_NUMBER, MISSING_TEXT, Kind
from olsanim.data.cells import Column, Strings, Values, as_mask, encode, matches, trimmed
from olsanim.data.columns import Choice, NamedColumn
from olsanim.data.date_normalisation import with_usual_dates
from olsanim.data.dates import dates_among_numbers, read_dates
from olsanim.data.expressions import Factor, Name, names_in
from olsanim.data.limits import MAX_LEVELS
from olsanim.data.messages import fold, quoted, tidy
from olsanim.data.numeric import NumberReader
from olsanim.data.table import Table
from olsanim.errors import UserError


@dataclass(frozen=True)
class Numbers:
    source: NamedColumn
    values: Values

    @property
    def absent(self) -> Mask:
        return ~np.isfinite(self.values.numbers)


@dataclass(frozen=True)
class Categories:
    """`order` has the values that come first, where the file gives them an order."""

    source: NamedColumn
    text: Strings
    absent: Mask
    order: tuple[str, ...]
    is_asked_for: bool
    is_text: bool  # whether it would be categories without factor()

    def levels(self, rows: Indices) -> tuple[list[str], Indices]:
        """The values in these rows, in order, and where each row's stands among them."""
        text = self.text.take(rows)
        self._require_few(text)
        written, which = encode(text)
        spellings = [tidy(spelling) for spelling in written]
        if not self.is_asked_for:
            self._require_one_spelling(spellings)
        if all(re.fullmatch(r"-?[0-9]+(?:\.[0-9]*)?", spelling) for spelling in spellings) and not self.order:
            spellings = [f"{float(spelling):.15g}" for spelling in spellings]
            levels = sorted(set(spellings), key=float)
        else:
            rank = {tidy(level): position for position, level in enumerate(self.order)}
            levels = sorted(
                set(spellings), key=lambda level: (rank.get(level, len(rank)), level.casefold(), level)
            )
        return levels, np.array([levels.index(spelling) for spelling in spellings])[which]

    def _require_one_spelling(self, spellings: list[str]) -> None:
        seen: dict[str, str] = {}
        for spelling in spellings:
            key = fold(spelling).rstrip(".")
            is_genotype = len(key) == 1 or key[::2] == key[1::2]  # AA, Aa and aa do differ
            if seen.setdefault(key, spelling) != spelling and not is_genotype:
                name = self.source.name
                raise UserError(
                    f"{quoted(name)} has both {quoted(seen[key])} and {quoted(spelling)}. Spell them alike "
                    f"if they are one group, or pass -x {quoted(f'factor({name})')} if they are two."
                )

    def _require_few(self, text: Strings) -> None:
        count = pc.count_distinct(text).as_py()
        # Many distinct values with digits in them are more likely numbers or dates that could not be read.
        is_unread = not self.is_asked_for and matches(text[:MAX_LEVELS], "[0-9]").all()
        if count > min(MAX_LEVELS, max(2, len(text) // 2 if is_unread else len(text) - 1)):
            remedy = (
                "If they are numbers or dates, write them as 1234.5 or 2020-01-31."
                if is_unread
                else f"Choose a column of numbers, dates or up to {MAX_LEVELS} groups for -x."
            )
            raise UserError(
                f"{quoted(self.source.name)} is text with {count:,} different values, such as "
                f"{quoted(text[0].as_py())}: too many to compare as groups. {remedy}"
            )


@dataclass(frozen=True)
class Variables:
    """By name. A column is among both if one term takes it as numbers and another as categories."""

    numbers: dict[str, Numbers]
    categories: dict[str, Categories]
    in_order: list[Numbers | Categories]


def read_variables(choice: Choice, table: Table, reader: NumberReader, *, is_file: bool) -> Variables:
    found = Variables({}, {}, [])
    for is_response, parts in (*((False, parts) for parts in choice.x), (True, choice.y)):
        for part in parts:
            for name in names_in(part):
                source = choice.columns[name]
                column = _respelt(without_marks(source.column, table.missing))
                if not is_response and (
                    isinstance(part, Factor) or (isinstance(part, Name) and _has_groups(column))
                ):
                    found.categories[name] = _categories(source, column, table, isinstance(part, Factor))
                    found.in_order.append(found.categories[name])
                    continue
                column = _with_truth_as_numbers(column)
                _require_numbers(name, column, is_bare_response=is_response and part == Name(name))
                if column.kind is Kind.DATE:
                    values = read_dates(column, name, table.date_order)
                else:
                    values = reader.read(column, name)
                    if is_file and not is_response and part == Name(name) and column.kind is Kind.NUMBER:
                        values = dates_among_numbers(column, name, values)
                found.numbers.setdefault(name, Numbers(source, values))
                found.in_order.append(found.numbers[name])
    if any(isinstance(part, Factor) for part in choice.y):
        raise UserError("factor() makes categories, which can be only x. Choose another -y.")
    return found


def without_marks(column: Column, marks: tuple[str, ...]) -> Column:
    """The column with the cells emptied that are spelt as one of the user's marks, or labelled so."""
    if not marks:
        return column
    marks = tuple(mark.strip() for mark in marks if mark != "none")
    marked = as_mask(pc.is_in(trimmed(column.shown), pa.array(marks, pa.string())))
    stored = column.stored
    if stored is not None:
        marked |= np.isin(stored, [code for code, label in column.value_labels.items() if label in marks])
        stored = np.where(marked, np.nan, stored)
    return replace(column, text=pc.if_else(marked, "", column.text), stored=stored)


def _respelt(column: Column) -> Column:
    """With rarer dates as usual ones, and a score of "8 / 10" as 8 if all are out of the same number."""
    if column.levels:
        return column
    maxima = {score[1] if (score := re.fullmatch(r"[\d.,]+( / \d+)", cell)) else "" for cell in column.sample}
    if len(maxima) == 1 and "" not in maxima:
        return replace(column, text=pc.replace_substring_regex(column.text, rf"{maxima.pop()}\s*$", ""))
    return with_usual_dates(column)


def _has_groups(column: Column) -> bool:
    """Whether it is text, or numbers of which every one has a label."""
    if column.stored is not None and column.value_labels:
        return bool(np.isin(column.stored[~np.isnan(column.stored)], list(column.value_labels)).all())
    return column.kind is Kind.WORD


def _categories(source: NamedColumn, column: Column, table: Table, is_asked_for: bool) -> Categories:
    text = trimmed(column.shown)
    order = column.levels
    if column.stored is not None and column.value_labels:
        codes, which = np.unique(column.stored, return_inverse=True)
        order = tuple(
            "" if np.isnan(code) else column.value_labels.get(code, f"{code:.15g}") for code in codes
        )
        text = pa.array(order, pa.string()).take(which)
    marks = MISSING_TEXT if column.kind is Kind.WORD else MISSING_NUMBER
    # A file that lists its categories has its own way to say "none".
    missing = marks if table.guesses_missing and not order else ("",)
    return Categories(
        source,
        text,
        as_mask(pc.is_in(text, pa.array(missing))),
        order,
        is_asked_for or bool(order),
        _has_groups(column),
    )


def _with_truth_as_numbers(column: Column) -> Column:
    if not column.sample or {cell.lower() for cell in column.sample} - {"true", "false"}:
        return column
    text = pc.utf8_lower(column.text)
    return Column(pc.replace_substring(pc.replace_substring(text, "true", "1"), "false", "0"), column.stored)


def _require_numbers(name: str, column: Column, *, is_bare_response: bool) -> None:
    if column.kind is Kind.WORD or (is_bare_response and column.kind is Kind.DATE):
        what = "dates, which can be only x" if column.kind is Kind.DATE else "text, not numbers"
        example = f" (such as {quoted(column.sample[0])})" if column.sample else ""
        remedy = (
            "Choose another -y."
            if is_bare_response
            else f"For a slope in each of its groups, pass -x A -x {quoted(name)} -x {quoted('A:' + name)}."
        )
        raise UserError(f"{quoted(name)} holds {what}{example}. {remedy}")
