"""A table's coefficient space, made drawable, with the words that say how."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.loss_geometry import LossSlice
from ols_core.rescaling import Rescaling
from olsanim.data import Dataset
from olsanim.stage.markup import math, short_name
from olsanim.stage.numerals import number, signed
from olsanim.stage.readouts import Readout


@dataclass(frozen=True, eq=False)
class CoefficientSpace:
    """A table's loss over coefficients that can be drawn.

    `problem` is that of the predictors after `rescaling`, and `plane` is the part of it to draw.
    """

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

    def readouts(self, point: Callable[[], Floats]) -> list[Readout]:
        """Live numbers for a point of the plane."""
        names = ("flattest", "steepest") if self.plane.is_slice else ("intercept", "slope")
        sizes = np.abs([point(), self.plane.bowl.optimum]).max(axis=0)
        return [
            Readout(names[0], lambda: point()[0], "fit", sizes[0]),
            Readout(names[1], lambda: point()[1], "fit", sizes[1]),
        ]

    @property
    def note(self) -> str:
        """The footnote about the rescaling and the slice. It is empty if there is neither."""
        coefficients = len(self.problem.optimum)
        if self.plane.is_slice and self.rescaling.changes_nothing:
            return f"A plane through {coefficients} coefficients."
        if self.plane.is_slice:
            return f"A plane through {coefficients} coefficients, with the predictors rescaled."
        if self.rescaling.changes_nothing:
            return ""
        return f"The coefficients are those of {rescaled_name(self.data, self.rescaling, 15)}."


def rescaled_name(data: Dataset, rescaling: Rescaling, digits: int = 4) -> str:
    """The first predictor after a rescaling, such as (speed − 10) / 5."""
    name = short_name(data.x_names[0], 20)
    if data.x_is_date[0]:
        name = f"{name} in days"
    shift = rescaling.shift[0]
    scale = rescaling.scale[0]
    if shift:
        name = f"{name} {signed(-shift, digits)}"
    if scale == 1:
        return name
    divisor = number(scale, min(digits, 4))
    return f"({name}) / {divisor}" if shift else f"{name} / {divisor}"
