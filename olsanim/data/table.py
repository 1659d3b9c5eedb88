"""Which table to read, and how."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from olsanim.errors import UserError

Decimal = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy", "ymd"]
ExtraField = Literal["first", "last"]
# Rows by number or by name: 7, "7,9", "12-14", "40-" for all from there on, "Ohio", or several of those.
RowChoice = int | str | tuple[int | str, ...]

_SPAN = r"(?:rows? )?([0-9]{1,12})(?: ?([-–]) ?([0-9]{0,12}))?"
_SPANS = re.compile(rf"{_SPAN}(?:[, ]+{_SPAN})*,?")


class ReadOptions(TypedDict, total=False):
    """The keywords of `Dataset.read` beyond x and y: the fields of `Table` that have the same names."""

    sheet: str | None
    label: str | None
    separator: str | None
    encoding: str | None
    header: int | None
    decimal: Decimal | None
    date_order: DateOrder | None
    extra_field: ExtraField | None
    missing: tuple[str, ...]
    keep_rows: RowChoice
    skip_rows: RowChoice


@dataclass(frozen=True)
class Table:
    """DATA and the options that go with it. Whatever is None is worked out from the file.

    `source` is a file, "-" for standard input, or the name of a built-in table.
    """

    source: str | None = None
    x: str | tuple[str, ...] = ()
    y: str | None = None
    sheet: str | None = None
    label: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header: int | None = None
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    extra_field: ExtraField | None = None
    missing: tuple[str, ...] = ()
    keep_rows: RowChoice = ()
    skip_rows: RowChoice = ()

    def __post_init__(self) -> None:
        for option, allowed in (("decimal", Decimal), ("date_order", DateOrder), ("extra_field", ExtraField)):
            if getattr(self, option) not in (None, *get_args(allowed)):
                raise UserError(
                    f"{option} must be {' or '.join(get_args(allowed))}, not {getattr(self, option)!r}."
                )
        if self.header is not None and self.header < 0:
            raise UserError(f"header must be a row number, or 0 for none, not {self.header}.")
        # Python callers may well pass a list, a lone mark, or a name that is a number.
        for key in ("x", "missing", "keep_rows", "skip_rows"):
            vars(self)[key] = name_tuple(getattr(self, key))
        for key in ("y", "label", "sheet"):
            if getattr(self, key) is not None:
                vars(self)[key] = str(getattr(self, key))
        for first, last in row_spans(self.keep_rows) + row_spans(self.skip_rows):
            if first < 1 or (last is not None and last < first):
                raise UserError("Rows count from 1, and a range of them runs upwards, as in 12-14.")

    @property
    def guesses_missing(self) -> bool:
        """False under --missing=none, when no number is taken for a code, and NA may be a category."""
        return "none" not in self.missing

    @property
    def predictors(self) -> tuple[str, ...]:
        return name_tuple(self.x)

    @property
    def names(self) -> tuple[str, ...]:
        """The names given for x and y."""
        return self.predictors if self.y is None else (*self.predictors, self.y)


def name_tuple(names: str | float | Iterable[object]) -> tuple[str, ...]:
    """One name or several, as a tuple."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return (str(names),)
    return tuple(map(str, names))


def row_spans(choice: RowChoice) -> list[tuple[int, int | None]]:
    """The first and last row of each range that is given by number. An open range ends in None."""
    numbered = ",".join(text for text in name_tuple(choice) if _SPANS.fullmatch(text.strip()))
    return [
        (int(first), int(last) if last else None if dash else int(first))
        for first, dash, last in re.findall(_SPAN, numbered)
    ]


def row_names(choice: RowChoice) -> list[str]:
    return [name for text in name_tuple(choice) if (name := text.strip()) and not _SPANS.fullmatch(name)]
