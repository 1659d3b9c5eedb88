"""A table's coefficient space, made drawable, with the words that say how."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.loss_geometry import LossSlice
from ols_core.rescaling import Rescaling
from olsanim.data import Dataset
from olsanim.stage.markup import math, short_name, tint
from olsanim.stage.numerals import number, signed
from olsanim.stage.readouts import Readout


@dataclass(frozen=True, eq=False)
class CoefficientSpace:
    """`problem` is that of the predictors after `rescaling`, and `plane` is the part of it to draw."""

    data: Dataset
    rescaling: Rescaling
    problem: Problem
    plane: LossSlice

    @classmethod
    def of(cls, data: Dataset) -> "CoefficientSpace":
        rescaling = Rescaling.drawable(data.x)
        problem = data.fit.problem if rescaling.changes_nothing else rescaling.problem(data.x, data.y)
        return cls(data, rescaling, problem, LossSlice.of(problem))

    @property
    def axis_names(self) -> tuple[str, str]:
        if self.plane.is_slice:
            return "flattest direction", "steepest direction"
        return f"intercept {math('β_0')}", f"slope {math('β_1')}"

    @property
    def model(self) -> str:
        """The formula that the drawn coefficients belong to."""
        if self.plane.is_slice:
            return math("fit(hat(y)) = column(X) fit(β)")
        line = "fit(hat(y)) = fit(β_0) + fit(β_1)"
        if self.rescaling.changes_nothing:
            return math(f"{line} thin data(x)")
        x = tint("data", rescaled_name(self.data, self.rescaling, 15))
        return f"{math(line)} × {f'({x})' if self.rescaling.scale[0] == 1 else x}"

    def readouts(self, point: Callable[[], Floats]) -> list[Readout]:
        """Live numbers for a point of the plane."""
        across, up = ("flattest", "steepest") if self.plane.is_slice else ("intercept", "slope")
        sizes = np.abs([point(), self.plane.bowl.optimum]).max(axis=0)
        return [
            Readout(across, lambda: point()[0], "fit", sizes[0]),
            Readout(up, lambda: point()[1], "fit", sizes[1]),
        ]

    @property
    def note(self) -> str:
        """The small print that owns up to the rescaling and the slice."""
        if self.plane.is_slice:
            rescaled = "" if self.rescaling.changes_nothing else ", with the predictors rescaled"
            return f"A plane through {len(self.problem.optimum)} coefficients{rescaled}."
        if self.rescaling.changes_nothing:
            return ""
        name = rescaled_name(self.data, self.rescaling, 15)
        return f"To fit the picture, the coefficients are those of {name}."


def rescaled_name(data: Dataset, rescaling: Rescaling, digits: int = 4) -> str:
    """The first predictor after a rescaling, such as (speed − 10) / 5."""
    name, shift, scale = short_name(data.x_names[0], 20), rescaling.shift[0], rescaling.scale[0]
    name = f"{name} in days" if data.x_is_date[0] else name
    shifted = f"{name} {signed(-shift, digits)}" if shift else name
    if scale == 1:
        return shifted
    return f"{f'({shifted})' if shift else shifted} / {number(scale, min(digits, 4))}"
