"""Which table to read, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

Decimal = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy", "ymd"]
ExtraField = Literal["first", "last"]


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

    @property
    def predictors(self) -> tuple[str, ...]:
        return as_names(self.x)


def as_names(names: str | Sequence[str]) -> tuple[str, ...]:
    """One name or several, as a tuple."""
    return (names,) if isinstance(names, str) else tuple(names)
