"""From the standardised coefficients back to the slope and the intercept."""

from olsanim.data import Dataset
from olsanim.stage.kit import number
from olsanim.stage.script import Script
from olsanim.stage.worked import operands

# Beyond these, a number needs a power of ten, and a sum of several no longer fits the formula's line.
_WRITABLE = (1e-3, 1e5)


def conversion_formulas(script: Script, data: Dataset) -> tuple[str, str]:
    """How to undo the scaling, and then the centring: in this table's numbers where they are short."""
    intercept, slope = data.fit.coefficients[:2]
    mean = float(data.x[:, 0].mean())
    deviation = float(data.x[:, 0].std())
    height = float(data.y.mean())
    low, high = _WRITABLE
    are_short = all(low < abs(value) < high for value in (intercept, slope, mean, deviation, height))
    if len(data.x_names) > 1 or not are_short or abs(intercept) < low * abs(height):
        return script.text("formulas.undo_scaling"), script.text("formulas.undo_centring")

    rise, run = operands(lambda rise, run: rise / run, (slope * deviation, deviation), number)
    first, *factors = operands(lambda a, b, c: a - b * c, (height, slope, mean), number)
    times, by = (f"({factor})" if factor.startswith("−") else factor for factor in factors)
    return (
        script.text("formulas.worked_slope", rise=rise, deviation=run, slope=slope),
        script.text("formulas.worked_intercept", height=first, slope=times, mean=by, intercept=intercept),
    )
