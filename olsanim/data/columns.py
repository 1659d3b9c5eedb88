"""Which name belongs to which column, and which columns the user means."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import pyarrow.compute as pc

from olsanim.data.cell_types import Kind, kind
from olsanim.data.cells import Cells, Column, Row, trimmed
from olsanim.data.expressions import (
    Expression,
    ExpressionError,
    Factor,
    Name,
    names_in,
    parse_term,
    with_names,
)
from olsanim.data.header import COMMENT_MARK, Header
from olsanim.data.messages import fold, quoted, quoted_list, tidy
from olsanim.data.table import ExtraField, Table
from olsanim.errors import UserError
from olsanim.wording import suggestion

_NAMES_OF_ROWS = re.compile(r"(?:.*[ _.])?(?:name|id|label|code|key|country|state|city|site|station|sample)")
_USUAL_X = ("x", "predictor", "independent", "input")
_USUAL_Y = ("y", "response", "dependent", "outcome", "output", "target")

Parts = tuple[Expression | Factor, ...]


class UnknownColumn(UserError):
    """A name that no column has."""


@dataclass(frozen=True)
class NamedColumn:
    """`name` is unique in its table. `aliases` has, by their folded forms, its other spellings."""

    name: str
    aliases: dict[str, str]
    column: Column
    index: int
    is_unnamed: bool


@dataclass(frozen=True)
class Choice:
    """The terms that were asked for, and by name the columns that they are made from."""

    x: list[Parts]
    y: Parts
    columns: dict[str, NamedColumn]
    label: NamedColumn | None


def name_columns(names: Row, neighbours: list[Row], columns: list[Column]) -> list[NamedColumn]:
    """Name each column by the header, or else by the rows next to it, or else by its position."""
    named, seen = [], Counter[str]()
    groups = [""] * len(neighbours)
    for j, column in enumerate(columns):
        own, *near = (tidy(row[j]) if j < len(row) else "" for row in (names, *neighbours))
        # A merged cell has its text in the first of its columns only.
        groups = [cell or group for cell, group in zip(near, groups, strict=True)]
        spellings = [*near, *(f"{group} {own}" for group in groups), *(f"{own} {cell}" for cell in near)]
        aliases = {fold(spelling): tidy(spelling) for spelling in spellings}
        plain = [own, column.title]
        if j == 0:
            plain.append(COMMENT_MARK.sub("", own, count=1))
            own = re.sub(r"^# (?!of )", "", own)
        name = own or next(filter(None, near), "")
        seen[name] += 1
        shown = f"column {j + 1}" if not name else name if seen[name] == 1 else f"{name} ({seen[name]})"
        aliases |= dict.fromkeys(map(fold, plain), shown)
        aliases.pop("", None)
        named.append(NamedColumn(shown, aliases, column, j, name in ("", "Unnamed: 0")))
    return named


def unnamed_field(
    header: Header, cells: Cells, table: Table, *, separator: str | None, is_r_style: bool
) -> ExtraField | None:
    """Which end of the rows has no name, when they are longer than the header."""
    named = len(header.names)
    extra = [column for column in cells.columns[named:] if column.kind is not Kind.BLANK]
    if not named or not extra:
        return None
    if table.extra_field:
        return table.extra_field
    first = cells.columns[0]
    is_short = any(len(row) == named for row in header.rows)
    # Unquoted, 1,234 and 2,5 each fall into two fields of bare digits.
    is_split = separator == "," and all(cell.isdigit() for cell in extra[-1].sample)
    is_split = is_split and not any("." in cell for row in header.rows for cell in row)
    repeats = _repeats(first, cells)
    if is_r_style and len(extra) == 1 and not repeats:
        return "first"
    if not (is_short or is_split):
        if repeats:
            return "last"
        if (
            len(extra) == 1
            and first.kind is Kind.WORD
            and not _NAMES_OF_ROWS.fullmatch(fold(header.names[0]))
        ):
            return "first"
    cause = "a comma in a number may need quotes, or " if separator == "," else ""
    raise UserError(
        f"The header has {named} names, but the rows have {header.width} fields: {cause}a column has no "
        "name. Pass --extra-field first if each row starts with its name, or --extra-field last."
    )


def _repeats(first: Column, cells: Cells) -> bool:
    """Whether the first field repeats, so that it is no row name. Empty rows and comments do not count."""
    text = trimmed(first.text)
    is_data = pc.and_not(pc.not_equal(trimmed(cells.columns[-1].text), ""), pc.starts_with(text, "#"))
    text = text.filter(is_data)
    return bool(pc.count_distinct(text).as_py() < len(text))


def choose(columns: list[NamedColumn], table: Table) -> Choice:
    """The terms that were asked for. One that was not is the only column of numbers left."""
    used: dict[str, NamedColumn] = {}

    def use(column: NamedColumn) -> str:
        """The one name that a column goes by."""
        column = next((other for other in used.values() if other.index == column.index), column)
        # A function that called itself would keep the whole table in memory until the next collection.
        while used.setdefault(column.name, column) is not column:
            column = replace(column, name=f"{column.name} ({column.index + 1})")
        return column.name

    x = [_term(typed, columns, use) for typed in table.predictors]
    y = None if table.y is None else _term(table.y, columns, use)
    label = None if table.label is None else _find(table.label, columns, numeric=False)
    if label is None and table.label not in (None, "none"):
        raise _unknown(table.label or "", columns)
    if not x or y is None:
        taken = {column.index for column in (*used.values(), label) if column}
        spare = [column for column in _numeric(columns) if column.index not in taken]
        if len(spare) != (not x) + (y is None):
            raise UserError(f"Choose the columns with -x and -y. {_inventory(columns)}")
        spare.sort(key=_place_in_model)
        x = x or [(Name(use(spare[0])),)]
        y = y or (Name(use(spare[-1])),)
    return Choice(x, y, used, label)


def _place_in_model(column: NamedColumn) -> tuple[bool, int]:
    """A key that puts x before y: a date, or else by what they are called."""
    name = re.sub(r"[\d_ ]*(?:[(\[].*|variable)?$", "", fold(column.name), count=1)
    return column.column.kind is not Kind.DATE, (name in _USUAL_Y) - (name in _USUAL_X)


def _term(typed: str, columns: list[NamedColumn], use: Callable[[NamedColumn], str]) -> Parts:
    """A column whose name matches always wins. Only other text is read as a formula."""
    if column := _find(typed, columns, numeric=True):
        return (Name(use(column)),)
    try:
        parts = parse_term(tidy(typed), (column.name for column in columns))
    except ExpressionError as error:
        raise _unknown(typed, columns, f" As a formula, {error.cause}.") from None
    if not all(map(names_in, parts)):
        raise _unknown(typed, columns)

    def resolve(name: str) -> str:
        if column := _find(name, columns, numeric=True, by_position=False):
            return use(column)
        # If no part of it is a column, the whole was meant as a name.
        known = (other for part in parts for other in names_in(part) if _matches(other, columns))
        raise _unknown(name if any(known) or "(" in typed else typed, columns)

    return tuple(
        replace(part, name=resolve(part.name)) if isinstance(part, Factor) else with_names(part, resolve)
        for part in parts
    )


def _unknown(typed: str, columns: list[NamedColumn], detail: str = "") -> UnknownColumn:
    nearest = suggestion(tidy(typed), (column.name for column in columns))
    return UnknownColumn(f"There is no column {quoted(typed)}.{nearest}{detail}\n{_inventory(columns)}")


def _numeric(columns: list[NamedColumn]) -> list[NamedColumn]:
    """The columns of numbers or dates, less the nameless first one in which R and pandas count the rows."""
    numeric = [column for column in columns if column.column.kind.is_value]
    has_index = len(numeric) > 2 and numeric[0].is_unnamed and not numeric[1].is_unnamed
    return numeric[has_index:]


def _inventory(columns: list[NamedColumn]) -> str:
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
        + "; ".join(f"{what} in {quoted_list(names)}" for what, names in groups.items() if names)
        + "."
    )


def _matches(typed: str, columns: list[NamedColumn]) -> list[NamedColumn]:
    """By name, then in any letter case, then by another spelling."""
    exact, wanted, words = tidy(typed), fold(typed), _words(typed)
    return (
        [column for column in columns if column.name == exact]
        or [column for column in columns if fold(column.name) == wanted]
        or [replace(column, name=column.aliases[wanted]) for column in columns if wanted in column.aliases]
        or [column for column in columns if _words(column.name) == words]
    )


def _find(
    typed: str, columns: list[NamedColumn], *, numeric: bool, by_position: bool = True
) -> NamedColumn | None:
    wanted = fold(typed)
    found = _matches(typed, columns)
    if by_position and not found:
        found = [column for column in columns if wanted == str(column.index + 1)]
    if not found:
        return None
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
            f"{len(found)} columns are called {quoted(typed)}. Choose one by its position instead: "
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
