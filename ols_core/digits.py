"""How many digits of an answer are right."""

import numpy as np
from numpy.typing import ArrayLike

# A float64 holds 53 bits, which is just under 16 decimal digits.
ALL_DIGITS = 53 * float(np.log10(2))


def correct_digits(found: ArrayLike, exact: ArrayLike) -> float:
    """−log₁₀ of the worst relative error, from 0 to 15.95. Against an exact zero the error is absolute.

    An answer that is not finite has no correct digits.

    >>> round(correct_digits([1.001, 2.0], [1.0, 2.0]), 6)
    3.0
    """
    found, exact = np.asarray(found, dtype=float), np.asarray(exact, dtype=float)
    if found.shape != exact.shape:
        raise ValueError(f"the answer has shape {found.shape}, but the exact one has shape {exact.shape}")
    with np.errstate(all="ignore"):
        error = np.max(np.abs(found - exact) / np.where(exact == 0, 1, np.abs(exact)))
        return min(float(-np.log10(error)), ALL_DIGITS) if error < 1 else 0.0


def slope_digits(found: float, exact: float, *, typical: float) -> float:
    """`correct_digits` of a slope. One that is zero but for rounding is measured against a typical size.

    >>> round(slope_digits(2.002, 2.0, typical=50), 6), round(slope_digits(0.05, 1e-17, typical=50), 6)
    (3.0, 3.0)
    """
    if abs(exact) > 1e-12 * typical:
        return correct_digits(found, exact)
    return correct_digits((found - exact) / typical, 0)


def significant(value: float, figures: int) -> float:
    """A value rounded to this many significant figures.

    >>> significant(0.01749, 2), significant(1749, 2)
    (0.017, 1700.0)
    """
    return float(f"{value:.{figures}g}")
