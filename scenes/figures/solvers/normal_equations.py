"""A normal equation, as a line on the map of the bowl."""

import numpy as np
from olsanim.scenes.figures.solvers.warped_bowl import BOTH_WAYS, WarpedBowl

from ols_core.arrays import Floats
from ols_core.lessons.solvers import normal_equation_direction
from olsanim.stage.geometry import unit
from olsanim.stage.kit import FRONT, Colour, Gap, TextSize, Width, math

# Where the line crosses contours, as shares of the way from the optimum to the rim.
_CROSSINGS = np.array([-7, -5, -3, 3, 5, 7]) / 7
_HALF_TANGENT = 22.0  # on the screen


class NormalEquationLine:
    """The line on which ∂L/∂β is zero for one coefficient, with tangents to the contours that it crosses.

    It meets the rim at the coefficients `start` and `end`.
    """

    def __init__(self, bowl: WarpedBowl, coefficient: int, colour: Colour) -> None:
        self._bowl = bowl
        self._coefficient = coefficient
        self._to_rim = bowl.rim() ** 0.5 * normal_equation_direction(bowl.original, coefficient)
        optimum = bowl.original.optimum
        self.start = optimum - self._to_rim
        self.end = optimum + self._to_rim

        self.line = bowl.line_through_optimum(self._to_rim, colour, dash="dashed" if coefficient else "solid")
        self.tangents = bowl.path(self._tangents, "ink", width=Width.MEDIUM, z=FRONT)
        self.name = bowl.label(
            math(f"∂L slash ∂β_{coefficient} = 0"),
            bowl.on_floor(optimum + 0.42 * self._to_rim),
            colour,
            toward=self._away_from_other_line(),
            gap=Gap.WIDER,
            size=TextSize.LABEL,
        )
        self.marks = [self.line, self.tangents, self.name]

    def _tangents(self) -> Floats:
        bowl = self._bowl
        crossings = bowl.original.optimum + _CROSSINGS[:, None, None] * self._to_rim
        box = bowl.inner_box()
        lengths = _HALF_TANGENT * bowl.window().size / (box.width, box.height)
        return bowl.on_floor(crossings + BOTH_WAYS * lengths * np.eye(2)[self._coefficient])

    def _away_from_other_line(self) -> Floats:
        """The screen direction, square to this line, that faces away from the other normal equation's."""
        problem = self._bowl.original
        map_size = self._bowl.whole().size
        other = self._bowl.rim() ** 0.5 * normal_equation_direction(problem, 1 - self._coefficient)
        nearer_end = np.sign(self._to_rim @ problem.hessian @ other) * other
        away = (self._to_rim - nearer_end) / map_size * (1, -1)
        sideways = unit(self._to_rim / map_size)[::-1]
        return np.asarray(np.copysign(1, sideways @ away) * sideways)
