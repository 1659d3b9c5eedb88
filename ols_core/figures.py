"""Answers written out figure by figure, and how many of the figures two of them share."""

import math
from fractions import Fraction

FIGURES = 16
_LONG_CARRY = 3


def leading_place(value: float, *, typical: float) -> int:
    """The power of ten of a value's first figure. One that is zero but for rounding takes `typical`'s.

    >>> leading_place(-24.4, typical=1), leading_place(1e-17, typical=0.5)
    (1, -1)
    """
    return math.floor(math.log10(abs(value) if abs(value) > 1e-12 * typical else typical))


def _cut(value: float, place: int, figures: int) -> int:
    return int(Fraction(value) * Fraction(10) ** (figures - 1 - place))


def written(value: float, place: int) -> str:
    """The first 16 figures from the place 10^place down, cut and not rounded, or "" if they cannot hold it.

    >>> written(2 / 3, -1), written(-0.5, 0), written(31.0, 0)
    ('6666666666666666', '0500000000000000', '')
    """
    if not math.isfinite(value):
        return ""
    text = f"{abs(_cut(value, place, FIGURES)):0{FIGURES}}"
    return text if len(text) == FIGURES else ""


def shared_figures(found: float, exact: float, place: int) -> int:
    """How many figures, as `written`, agree before the first that does not.

    A long carry, as in 1.9999 against 2.0000, hides real agreement. Then the size of the error decides.

    >>> shared_figures(2.44411, 2.44414, 0), shared_figures(1.99999, 2.0, 0), shared_figures(-2.0, 2.0, 0)
    (5, 4, 0)
    """
    if not math.isfinite(found):
        return 0
    same = sum(_cut(found, place, k) == _cut(exact, place, k) for k in range(1, FIGURES + 1))
    error = abs(_cut(found, place, FIGURES) - _cut(exact, place, FIGURES))
    close = FIGURES - 1 - len(str(error))
    return close if close >= same + _LONG_CARRY else same
