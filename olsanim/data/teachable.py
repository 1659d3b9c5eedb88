"""What no lesson can use, although it can be fitted."""

import math
from collections.abc import Sequence

from ols_core import Fit
from ols_core.arrays import Floats
from olsanim.data.messages import quoted, quoted_list
from olsanim.errors import UserError
from olsanim.wording import counted

MAX_LESSON_PREDICTORS = 30
# Lessons square slopes, which are ratios of such magnitudes, and float64 ends near 1e308 and 1e-308.
LARGEST = 1e70
SMALLEST = 1e-70


def require_drawable(x: Floats, y: Floats, x_names: Sequence[str], y_name: str) -> None:
    predictors = len(x_names)
    if predictors > MAX_LESSON_PREDICTORS:
        raise UserError(
            f"A lesson takes up to {MAX_LESSON_PREDICTORS} predictors, and this makes {predictors}. Choose "
            "fewer with -x."
        )
    if len(y) < predictors + 2:
        needs = "A lesson" if predictors == 1 else f"A lesson on {predictors} predictors"
        raise UserError(
            f"{needs} needs at least {predictors + 2} rows, and this table has "
            f"{counted(len(y), 'usable row')}. Add rows."
        )
    for option, name, column in (
        *(("-x", *pair) for pair in zip(x_names, x.T, strict=True)),
        ("-y", y_name, y),
    ):
        low, high = float(column.min()), float(column.max())
        if low == high:
            lacks = "no slope to find" if option == "-x" else "nothing to explain"
            raise UserError(
                f"{quoted(name)} is constant ({low:g} in every row), so there is {lacks}. Choose another "
                f"{option}."
            )
        if max(-low, high) > LARGEST or high - low < SMALLEST:
            raise UserError(
                f"{quoted(name)} runs from {low:g} to {high:g}, too "
                f"{'small' if high - low < SMALLEST else 'large'} to square safely. Give it in other units."
            )


def require_unique_fit(fit: Fit, y_name: str) -> None:
    if math.isnan(fit.r_squared):
        raise UserError(
            f"{quoted(y_name)} varies only by rounding, so there is nothing to explain. Choose another -y."
        )
    if fit.dependent:
        raise UserError(
            f"{quoted_list(fit.dependent)} can be worked out from the other predictors and the intercept, "
            "so the fit is not unique. Leave it out of -x."
        )
