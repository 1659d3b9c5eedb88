"""Rounding the numbers of a sentence for the ear."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import count

FIGURES = 3

_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?!\.?\d)")


def rounded_for_the_ear(sentence: str) -> str:
    """Decimals keep three figures, or as many more as the sentence needs to stay true.

    A whole number may be a count, a year or a row's number, so nothing is rounded past the unit.
    """
    values = [_value(number) for number in _NUMBER.findall(sentence)]

    def shortened(number: re.Match[str]) -> str:
        if "." not in number[0]:
            return number[0]
        value = _value(number[0])
        figures = next(figures for figures in count(FIGURES) if _is_enough(figures, value, values))
        grouping = "," if "," in number[0] else ""
        digits = f"{_rounded(value, figures):{grouping}f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits

    return _NUMBER.sub(shortened, sentence)


def _is_enough(figures: int, value: Decimal, others: Sequence[Decimal]) -> bool:
    """Numbers that differ must sound different, and 0.9996 or 99.96% must not sound whole."""
    rounded = _rounded(value, figures)
    return all(
        other == value or _rounded(other, figures) != rounded for other in (*others, Decimal(1), Decimal(100))
    )


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", ""))


def _rounded(value: Decimal, figures: int) -> Decimal:
    return Context(prec=max(figures, value.adjusted() + 1), rounding=ROUND_HALF_UP).plus(value)
