"""From terms to the columns of the model, with categories coded as R's lm codes them."""

from collections.abc import Iterator
from functools import reduce
from itertools import product
from math import prod

import numpy as np

from ols_core.arrays import Floats, Indices
from olsanim.data.columns import Choice, Parts
from olsanim.data.expressions import (
    LOG_BASES,
    Call,
    Expression,
    Factor,
    Name,
    evaluate,
    names_in,
    typed,
    walk,
)
from olsanim.data.limits import check_predictors
from olsanim.data.messages import fold, quoted, quoted_list, row_ranges, tidy
from olsanim.data.terms import Indicator, Term
from olsanim.data.variables import Variables
from olsanim.errors import UserError
from olsanim.wording import row_list


class Design:
    """The model's columns in the rows at the indices `rows`, whose numbers in the file are `row_numbers`."""

    def __init__(
        self, choice: Choice, variables: Variables, rows: Indices | slice, row_numbers: Indices
    ) -> None:
        self._choice = choice
        self._row_numbers = row_numbers
        self._numbers = {name: found.values.numbers[rows] for name, found in variables.numbers.items()}
        self._levels = {
            name: found.levels(np.arange(len(found.text))[rows])
            for name, found in variables.categories.items()
        }
        # A column of text is a factor without being called one.
        is_text = {name for name, found in variables.categories.items() if found.is_text}
        self._x = [
            tuple(
                Factor(part.name) if isinstance(part, Name) and part.name in is_text else part
                for part in parts
            )
            for parts in choice.x
        ]

    def columns(self) -> dict[Term, Floats]:
        """The predictors, and last the response."""
        columns: dict[Term, Floats] = {}
        names = set()
        for parts in (*self._x, self._choice.y):
            codings = [list(self._coding(part, parts)) for part in parts]
            check_predictors(len(columns) + prod(map(len, codings)) - 1, len(self._row_numbers))
            # As in R, the first part of an interaction varies fastest.
            for combination in product(*reversed(codings)):
                term = self._term(tuple(part for part, _ in reversed(combination)))
                if term.name in names:
                    raise UserError(
                        f"{quoted(term.name)} is chosen twice. Give each -x and -y a term of its own."
                    )
                names.add(term.name)
                with np.errstate(all="ignore"):
                    columns[term] = reduce(np.multiply, (values for _, values in combination))
                if len(parts) > 1 and not np.isfinite(columns[term]).all():
                    raise UserError(f"{quoted(term.name)} is too large. Give its columns in other units.")
        return columns

    def _term(self, parts: tuple[Expression | Indicator, ...]) -> Term:
        titles = {name: tidy(self._choice.columns[name].column.title) for name in Term(parts).columns}
        return Term(parts, tuple((name, title) for name, title in titles.items() if title))

    def _coding(
        self, part: Expression | Factor, term: Parts
    ) -> Iterator[tuple[Expression | Indicator, Floats]]:
        if not isinstance(part, Factor):
            yield part, self._evaluated(part)
            return
        levels, codes = self._levels[part.name]
        # A lone value still gets its column, so that the fit can name it as constant.
        baseline = self._baseline(part.name) if len(levels) > 1 and self._has_margin(part, term) else None
        for code, level in enumerate(levels):
            if level != baseline:
                yield Indicator(part.name, level, baseline), (codes == code).astype(float)

    def _has_margin(self, part: Factor, term: Parts) -> bool:
        """Whether the term without this factor is already in the model, so that one level is redundant.

        It is for income:type beside income. Alone, income:type needs a slope for every type.
        """

        def keys(parts: Parts) -> set[Expression | Factor]:
            return {Factor(each.name) if isinstance(each, Factor) else each for each in parts}

        margin = keys(term) - keys((part,))
        ordered = sorted(self._x, key=len)
        return not margin or any(margin <= keys(other) for other in ordered[: ordered.index(term)])

    def _baseline(self, name: str) -> str:
        levels, _ = self._levels[name]
        factors = (
            part for parts in self._x for part in parts if isinstance(part, Factor) and part.name == name
        )
        asked = {part.baseline for part in factors if part.baseline is not None}
        if len(asked) > 1:
            raise UserError(
                f"{quoted(name)} is given the baselines {quoted_list(sorted(asked))}. Choose one."
            )
        if not asked:
            return levels[0]
        wanted = asked.pop()
        found = [level for level in levels if level == wanted] or [
            level for level in levels if fold(level) == fold(wanted)
        ]
        if not found:
            raise UserError(
                f"No row in use has {quoted(wanted)} in {quoted(name)}, so it cannot be the baseline. Choose "
                f"one of {quoted_list(levels)}."
            )
        return found[0]

    def _evaluated(self, expression: Expression) -> Floats:
        if isinstance(expression, Name):
            return self._numbers[expression.name]
        # From the inside out, since 1 / log(0) would hide its fault.
        for part in walk(expression):
            values = evaluate(part, self._numbers)
            if not np.isfinite(values).all():
                raise self._undefined(
                    part, self._row_numbers[~np.isfinite(values)] if names_in(part) else None
                )
        return values

    def _undefined(self, part: Expression, rows: Indices | None) -> UserError:
        problem = f"{quoted(typed(part))} is undefined or too large"
        if rows is None:
            return UserError(f"{problem}. Change the formula.")
        if isinstance(part, Call) and part.function in (*LOG_BASES, "sqrt"):
            fault = "negative" if part.function == "sqrt" else "zero or less"
            problem = f"{quoted(typed(part))} is undefined: {quoted(typed(part.argument))} is {fault}"
        return UserError(
            f"{problem} in {row_list(rows)}. Change the formula, or pass --skip-rows {row_ranges(rows)}."
        )
