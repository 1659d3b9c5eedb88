"""What no lesson can use, although it can be fitted."""

import math
from typing import TYPE_CHECKING

from olsanim.data.wording import counted, listing, quote
from olsanim.errors import UserError

if TYPE_CHECKING:
    from olsanim.data.dataset import Dataset

MAX_LESSON_PREDICTORS = 30
# Lessons square slopes, which are ratios of such magnitudes, and float64 ends near 1e308 and 1e-308.
LARGEST = 1e70
SMALLEST = 1e-70


def require_teachable(data: "Dataset") -> None:
    predictors = len(data.x_names)
    if predictors > MAX_LESSON_PREDICTORS:
        raise UserError(
            f"A lesson takes up to {MAX_LESSON_PREDICTORS} predictors, and this makes {predictors}. Choose "
            "fewer with -x."
        )
    if data.n < predictors + 2:
        needs = "A lesson" if predictors == 1 else f"A lesson on {predictors} predictors"
        raise UserError(
            f"{needs} needs at least {predictors + 2} rows, and this table has "
            f"{counted(data.n, 'usable row')}. Add rows."
        )
    for option, name, column in (
        *(("-x", *pair) for pair in zip(data.x_names, data.x.T, strict=True)),
        ("-y", data.y_name, data.y),
    ):
        low, high = float(column.min()), float(column.max())
        if low == high:
            lacks = "no slope to find" if option == "-x" else "nothing to explain"
            raise UserError(
                f"{quote(name)} is constant ({low:g} in every row), so there is {lacks}. Choose another "
                f"{option}."
            )
        if max(-low, high) > LARGEST or high - low < SMALLEST:
            raise UserError(
                f"{quote(name)} runs from {low:g} to {high:g}, too "
                f"{'small' if high - low < SMALLEST else 'large'} to square safely. Give it in other units."
            )
    if math.isnan(data.fit.r_squared):
        raise UserError(
            f"{quote(data.y_name)} varies only by rounding, so there is nothing to explain. Choose "
            "another -y."
        )
    if data.fit.dependent:
        raise UserError(
            f"{listing(data.fit.dependent)} can be worked out from the other predictors and the intercept, "
            "so the fit is not unique. Leave it out of -x."
        )
