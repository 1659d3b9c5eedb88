"""Which table to read, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from olsanim.errors import UserError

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

    def __post_init__(self) -> None:
        for option, allowed in (("decimal", Decimal), ("date_order", DateOrder), ("extra_field", ExtraField)):
            if getattr(self, option) not in (None, *get_args(allowed)):
                raise UserError(
                    f"{option} must be {' or '.join(get_args(allowed))}, not {getattr(self, option)!r}."
                )
        if self.header is not None and self.header < 0:
            raise UserError(f"header must be a row number, or 0 for none, not {self.header}.")
        # Python callers may well pass a list, a lone mark, or a name that is a number.
        vars(self).update(x=as_names(self.x), missing=as_names(self.missing))
        vars(self).update(
            {key: str(vars(self)[key]) for key in ("y", "label", "sheet") if vars(self)[key] is not None}
        )

    @property
    def predictors(self) -> tuple[str, ...]:
        return as_names(self.x)

    @property
    def names(self) -> tuple[str, ...]:
        """The names given for x and y."""
        return self.predictors if self.y is None else (*self.predictors, self.y)


def as_names(names: str | Sequence[str]) -> tuple[str, ...]:
    """One name or several, as a tuple."""
    return (str(names),) if isinstance(names, str | int | float) else tuple(map(str, names))
