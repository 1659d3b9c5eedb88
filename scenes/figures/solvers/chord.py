"""A straight segment between two points of the bowl, which shows that the loss is convex."""

import math

import numpy as np

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from olsanim.stage.kit import FRONT, Derived, Radius, Signal, Tween, Width
from olsanim.stage.panels.bowl import BowlView

_HEIGHTS = np.array([[0.9], [-0.7]])  # of its ends, as shares of the way out to the rim


class Chord:
    """The segment, its ends, and the bowl's own curve beneath it."""

    def __init__(self, bowl: BowlView) -> None:
        self._bowl = bowl
        self._angle = Signal(-math.pi / 2)
        ends = Derived(self._ends)

        def curve() -> Floats:
            first, last = ends()
            return bowl.on_surface(np.linspace(first, last, 41))

        self.marks = [
            bowl.path(curve, "surface", width=Width.THICK, z=FRONT),
            bowl.path(lambda: bowl.on_surface(ends()), "ink", width=Width.HEAVY, z=FRONT),
            bowl.dots(lambda: bowl.on_surface(ends()), "ink", radius=Radius.LARGE, z=FRONT),
        ]

    def _ends(self) -> Floats:
        problem = self._bowl.problem()
        to_the_rim = unit_vectors(self._angle()) @ problem.half_axes * self._bowl.rim() ** 0.5
        return np.asarray(problem.optimum + _HEIGHTS * to_the_rim)

    def swing(self) -> Tween:
        return self._angle.to(math.pi / 2)
