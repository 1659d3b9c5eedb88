"""Worked examples whose arithmetic checks as it is shown."""

from collections.abc import Callable, Iterable

from olsanim.stage.numerals import number

_MOST_FIGURES = 8


def operands(
    formula: Callable[..., float], values: Iterable[float], written: Callable[[float], str]
) -> list[str]:
    """Some values, in enough figures that a formula of them as shown gives its result as `written`."""
    exact = list(values)
    for digits in range(3, _MOST_FIGURES + 1):
        shown = [float(f"{value:.{digits}g}") for value in exact]
        # A share that was rounded to 1 could leave nothing to divide by.
        keeps_apart = all(value == 1 or rounded != 1 for value, rounded in zip(exact, shown, strict=True))
        if keeps_apart and written(formula(*shown)) == written(formula(*exact)):
            break
    return [number(value, digits) for value in exact]
