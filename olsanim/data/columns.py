"""Which name belongs to which column, and which columns the user means."""

import re
from collections import Counter
from dataclasses import dataclass

import pyarrow.compute as pc

from olsanim.data.cells import Cells, Column, Row, trimmed
from olsanim.data.header import COMMENT_MARK, Layout
from olsanim.data.spelling import Kind, kind
from olsanim.data.table import ExtraField, Table
from olsanim.data.wording import fold, listing, quote, suggestion, tidy
from olsanim.errors import UserError

_NAMES_OF_ROWS = re.compile(r"(?:.*[ _.])?(?:name|id|label|code|key|country|state|city|site|station|sample)")


@dataclass(frozen=True)
class Named:
    """A column. `name` is unique in its table; `aliases` are the other spellings that it answers to."""

    name: str
    aliases: frozenset[str]
    column: Column
    index: int
    is_unnamed: bool


@dataclass(frozen=True)
class Choice:
    x: list[Named]
    y: Named
    label: Named | None


def name_columns(names: Row, neighbours: list[Row], columns: list[Column]) -> list[Named]:
    """Name each column by the header, or else by the rows next to it, or else by its position."""
    named, seen = [], Counter[str]()
    groups = [""] * len(neighbours)
    for j, column in enumerate(columns):
        own, *near = (tidy(row[j]) if j < len(row) else "" for row in (names, *neighbours))
        # A merged cell has its text in the first of its columns only.
        groups = [cell or group for cell, group in zip(near, groups, strict=True)]
        aliases = [own, *near, *(f"{group} {own}" for group in groups), *(f"{own} {cell}" for cell in near)]
        if j == 0:
            aliases.append(COMMENT_MARK.sub("", own, count=1))
            own = re.sub(r"^# (?!of )", "", own)
        name = own or next(filter(None, near), "")
        seen[name] += 1
        shown = f"column {j + 1}" if not name else name if seen[name] == 1 else f"{name} ({seen[name]})"
        named.append(
            Named(shown, frozenset(map(fold, aliases)) - {""}, column, j, name in ("", "Unnamed: 0"))
        )
    return named


def unnamed_field(
    layout: Layout, cells: Cells, table: Table, *, separator: str | None, is_r_style: bool
) -> ExtraField | None:
    """Which end of the rows has no name, when they are longer than the header."""
    named = len(layout.names)
    extra = [column for column in cells.columns[named:] if column.kind is not Kind.BLANK]
    if not named or not extra:
        return None
    if table.extra_field:
        return table.extra_field
    first = cells.columns[0]
    is_short = any(len(row) == named for row in layout.rows)
    # Unquoted, 1,234 and 2,5 each fall into two fields of bare digits.
    is_split = separator == "," and all(cell.isdigit() for cell in extra[-1].sample)
    is_split = is_split and not any("." in cell for row in layout.rows for cell in row)
    repeats = _repeats(first, cells)
    if is_r_style and len(extra) == 1 and not repeats:
        return "first"
    if not (is_short or is_split):
        if repeats:
            return "last"
        if (
            len(extra) == 1
            and first.kind is Kind.WORD
            and not _NAMES_OF_ROWS.fullmatch(fold(layout.names[0]))
        ):
            return "first"
    cause = "a comma in a number may need quotes, or " if separator == "," else ""
    raise UserError(
        f"The header has {named} names, but the rows have {layout.width} fields: {cause}a column has no "
        "name. Pass --extra-field first if each row starts with its name, or --extra-field last."
    )


def _repeats(first: Column, cells: Cells) -> bool:
    """Whether the first field repeats, so that it is no row name. Empty rows and comments do not count."""
    text = trimmed(first.text)
    is_data = pc.and_not(pc.not_equal(trimmed(cells.columns[-1].text), ""), pc.starts_with(text, "#"))
    text = text.filter(is_data)
    return bool(pc.count_distinct(text).as_py() < len(text))


def choose(columns: list[Named], table: Table) -> Choice:
    """The columns that were asked for. One that was not is the only column of numbers left."""
    x = [_find(name, columns, numeric=True) for name in table.predictors]
    y = None if table.y is None else _find(table.y, columns, numeric=True)
    label = None if table.label is None else _find(table.label, columns, numeric=False)
    if not x or y is None:
        taken = {column.index for column in (*x, y, label) if column}
        spare = [column for column in _numeric(columns) if column.index not in taken]
        if len(spare) != (not x) + (y is None):
            raise UserError(f"Choose the columns with -x and -y. {_inventory(columns)}")
        spare.sort(key=lambda column: column.column.kind is not Kind.DATE)
        x, y = x or spare[:1], y or spare[-1]
    for column, count in Counter(column.name for column in (*x, y)).items():
        if count > 1:
            raise UserError(f"{quote(column)} is chosen twice. Give each of -x and -y a column of its own.")
    return Choice(x, y, label)


def _numeric(columns: list[Named]) -> list[Named]:
    """The columns of numbers or dates, less the nameless first one in which R and pandas count the rows."""
    numeric = [column for column in columns if column.column.kind.is_value]
    has_index = len(numeric) > 2 and numeric[0].is_unnamed and not numeric[1].is_unnamed
    return numeric[has_index:]


def _inventory(columns: list[Named]) -> str:
    groups = {
        "numbers": [column.name for column in columns if column.column.kind is Kind.NUMBER],
        "dates": [column.name for column in columns if column.column.kind is Kind.DATE],
        "text": [column.name for column in columns if column.column.kind is Kind.WORD],
        "nothing": [
            column.name for column in columns if column.column.kind is Kind.BLANK and not column.is_unnamed
        ],
    }
    return (
        "The table has "
        + "; ".join(f"{what} in {listing(names)}" for what, names in groups.items() if names)
        + "."
    )


def _find(typed: str, columns: list[Named], *, numeric: bool) -> Named:
    """By name, then in any letter case, then by another spelling, and last by position."""
    wanted = fold(typed)
    tiers = (
        [column for column in columns if column.name == tidy(typed)],
        [column for column in columns if fold(column.name) == wanted],
        [column for column in columns if wanted in column.aliases],
        [column for column in columns if _words(column.name) == _words(typed)],
        [column for column in columns if wanted == str(column.index + 1)],
    )
    found = next(filter(None, tiers), None)
    if not found:
        names = [column.name for column in columns]
        raise UserError(
            f"There is no column {quote(typed)}.{suggestion(typed, names)}\n{_inventory(columns)}"
        )
    if found[0].name == tidy(typed) or len(found) == 1:
        found += [
            column
            for column in columns
            if re.fullmatch(rf"{re.escape(found[0].name)} \(\d+\)", column.name) and wanted in column.aliases
        ]
    if numeric:
        found = [column for column in found if column.column.kind.is_value] or found
    if len(found) > 1 and not all(_are_copies(found[0].column, other.column) for other in found[1:]):
        positions = " or ".join(str(column.index + 1) for column in found[:6])
        raise UserError(
            f"{len(found)} columns are called {quote(typed)}. Choose one by its position instead: "
            f"{positions}."
        )
    return found[0]


def _are_copies(one: Column, other: Column) -> bool:
    """Whether two columns have the same values, as when a wide table repeats its first. Notes may differ."""
    differs = pc.not_equal(trimmed(one.shown), trimmed(other.shown))
    cells = (cell.as_py() for column in (one, other) for cell in pc.unique(column.shown.filter(differs)))
    return all(kind(cell) is not one.kind for cell in cells)


def _words(name: str) -> list[str]:
    """What body_mass, body.mass and Body Mass have in common."""
    return re.split(r"[-_. ]", fold(name).strip("'"))
