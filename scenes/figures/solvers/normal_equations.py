"""A normal equation, as a line on the map of the bowl."""

import numpy as np
from olsanim.scenes.figures.solvers.warped_bowl import WarpedBowl

from ols_core.arrays import Floats
from ols_core.lessons.solvers import normal_equation_direction
from olsanim.stage.geometry import unit
from olsanim.stage.kit import Gap, TextSize, Width


class NormalEquationLine:
    """The line on which ∂L/∂β is zero for the coefficient called `name`."""

    def __init__(self, bowl: WarpedBowl, coefficient: int, name: str) -> None:
        self._bowl = bowl
        self._coefficient = coefficient
        self._to_rim = bowl.rim() ** 0.5 * normal_equation_direction(bowl.original, coefficient)
        optimum = bowl.original.optimum

        self.line = bowl.line_through_optimum(
            self._to_rim, "column", width=Width.THICK, dash="dashed" if coefficient else "solid"
        )
        self.name = bowl.label(
            bowl.script.text("labels.zero_derivative", name=name),
            bowl.on_floor(optimum + 0.8 * self._to_rim),
            "ink",
            toward=self._away_from_other_line(),
            gap=Gap.WIDER,
            size=TextSize.LABEL,
        )
        self.marks = [self.line, self.name]

    def _away_from_other_line(self) -> Floats:
        """The screen direction, square to this line, that faces away from the other normal equation's."""
        problem = self._bowl.original
        map_size = self._bowl.whole().size
        other = self._bowl.rim() ** 0.5 * normal_equation_direction(problem, 1 - self._coefficient)
        nearer_end = np.sign(self._to_rim @ problem.hessian @ other) * other
        away = (self._to_rim - nearer_end) / map_size * (1, -1)
        sideways = unit(self._to_rim / map_size)[::-1]
        return np.asarray(np.copysign(1, sideways @ away) * sideways)
