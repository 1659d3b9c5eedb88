"""What a column of the model stands for, so that axes and equations can name it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from olsanim.data.expressions import (
    FUNCTIONS,
    LOG_BASES,
    Call,
    Expression,
    Name,
    names_in,
    printed,
    typed,
    with_names,
)


@dataclass(frozen=True)
class Indicator:
    """1 in the rows where a column has this value, and 0 in the others."""

    column: str
    value: str
    baseline: str | None = None  # the value that has no indicator, if there is one


@dataclass(frozen=True)
class Term:
    """The product of its parts. `titles` has the longer names that a file gives its columns.

    >>> term = Term((Call("log10", Name("income")), Indicator("type", "prof")))
    >>> term.name, term.printed()
    ('log10(income) × (type = prof)', 'log₁₀(income) × I(type = prof)')
    """

    parts: tuple[Expression | Indicator, ...]
    titles: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        """What tables and JSON call it."""
        is_product = len(self.parts) > 1
        level = "({} = {})" if is_product else "{} = {}"
        return " × ".join(
            level.format(part.column, part.value)
            if isinstance(part, Indicator)
            else typed(part, is_factor=is_product)
            for part in self.parts
        )

    def printed(self, name: Callable[[str], str] = str, *, is_factor: bool = False) -> str:
        """As an equation has it, with each name passed through `name`. A factor follows a coefficient."""
        return " × ".join(
            f"I({name(part.column)} = {name(part.value)})"
            if isinstance(part, Indicator)
            else printed(part, name, is_factor=is_factor or len(self.parts) > 1)
            for part in self.parts
        )

    def titled(self) -> "Term":
        """With the longer names in place of the columns' own."""
        return self.renamed(dict(self.titles))

    def renamed(self, names: Mapping[str, str]) -> "Term":
        def rename(name: str) -> str:
            return names.get(name, name)

        parts = tuple(
            replace(part, column=rename(part.column))
            if isinstance(part, Indicator)
            else with_names(part, rename)
            for part in self.parts
        )
        return Term(parts, tuple(pair for pair in self.titles if pair[0] not in names))

    @property
    def columns(self) -> list[str]:
        """The columns of the table that it is made from."""
        found = ([part.column] if isinstance(part, Indicator) else names_in(part) for part in self.parts)
        return list(dict.fromkeys(name for names in found for name in names))

    @property
    def needs_times_sign(self) -> bool:
        """Whether a coefficient needs a × before it, as in 3 × speed, but not in 3 x or 3 log(speed)."""
        skeleton = self.printed(
            lambda name: "x" if re.fullmatch("[A-Za-z]", name) else "word", is_factor=True
        )
        return not skeleton.startswith(("x", "(", "√", "I(", *FUNCTIONS))

    @property
    def is_column(self) -> bool:
        return len(self.parts) == 1 and isinstance(self.parts[0], Name)

    @property
    def logarithm(self) -> "tuple[float, Term] | None":
        """If it is a logarithm: the base, and what it is the logarithm of."""
        match self.parts:
            case (Call(function, argument),) if function in LOG_BASES:
                return LOG_BASES[function], replace(self, parts=(argument,))
        return None
