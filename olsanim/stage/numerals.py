"""Numbers as they are written on screen."""

import math

from olsanim.stage.markup import raised

UNDEFINED = "undefined"


def number(value: float, digits: int = 3) -> str:
    """To `digits` figures, or to the unit if that is finer, with no trailing zeros: 2.4, 12,345, 1.2×10⁻⁹."""
    if not math.isfinite(value):
        return UNDEFINED
    rounded = float(f"{value:.{digits}g}")
    if rounded and not 1e-4 <= abs(rounded) < max(1e6, 10.0**digits):
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{_trim(mantissa).replace('-', '−')}×{power_of_ten(int(exponent))}"
    return _trim(fixed(value, _decimals(rounded, digits)))


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with up to six figures if it takes that many to show that they differ."""
    for digits in range(3, 7):
        if number(first, digits) != number(second, digits):
            return number(first, digits), number(second, digits)
    return number(first), number(second)


def steady(value: float, like: float, digits: int = 3) -> str:
    """With the decimals that suit a number the size of `like`, so that changing digits stay in place."""
    if not math.isfinite(value):
        return UNDEFINED
    if abs(value) < 1e6 and (like == 0 or 1e-3 <= abs(like) < 1e6):
        return fixed(value, _decimals(like, digits))
    if abs(value) < abs(like) * 1e-9:
        return "0"
    mantissa, exponent = f"{value:.{min(digits, 3) - 1}e}".split("e")
    return f"{mantissa.replace('-', '−')}×{power_of_ten(int(exponent))}"


def fixed(value: float, decimals: int) -> str:
    # Four-digit numbers take no comma, since many are years.
    grouping = "," if abs(value) >= 1e4 else ""
    return f"{value:z{grouping}.{decimals}f}".replace("-", "−")


def percent(share: float, digits: int = 2) -> str:
    """A share as a percentage that is never rounded to all or nothing unless it is so."""
    while digits < 6 and abs(share - 1) > 1e-9 and number(100 * share, digits) == "100":
        digits += 1
    return f"{number(100 * share, digits)}%"


def signed(value: float, digits: int = 3) -> str:
    """A later term of a sum: "+ 2.44" or "− 2.44"."""
    return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"


def power_of_ten(exponent: int) -> str:
    return f"10{raised(str(exponent))}"


def _decimals(size: float, digits: int) -> int:
    return max(0, digits - 1 - (math.floor(math.log10(abs(size))) if size else 0))


def _trim(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text
