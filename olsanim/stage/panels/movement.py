"""How far a step of length 1 moves the predictions, against the step's direction."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.singular import Moves, compass
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import UP
from olsanim.stage.plot import Plot
from olsanim.stage.ticks import Axis

SIZE = math("norm(Δ hat(y))")


class MovementPlot(Plot):
    """The curve is drawn as far as `angle`, in radians, has gone. `extremes` mark v₁ and v₂."""

    def __init__(self, parent: Group, box: Box, svd: Moves, angle: Callable[[], float]) -> None:
        size = Axis(f"size of the move, {SIZE}", 0, 1.25 * float(svd.values[0]))
        super().__init__(parent, box, Axis("direction, in degrees", 0, 360), size)
        self._svd = svd
        self.path(lambda: self._at(np.linspace(0, min(angle(), 2 * np.pi), 181)), "column", width=4).shown()
        self.dots(lambda: self._at(angle() % (2 * np.pi)), "fit", radius=9, glow=True).shown()
        self.extremes = [self._extreme(k) for k in (0, 1)]

    def _at(self, angles: ArrayLike) -> Floats:
        return np.stack([np.degrees(angles), self._svd.movement(compass(angles))], axis=-1)

    def _extreme(self, k: int) -> list[Mark]:
        point = self._at((self._svd.angle + k * np.pi / 2) % (2 * np.pi))
        name = self.label(math(f"v_{k + 1}"), point, toward=(UP, (1, 0))[k], gap=18, size=38)
        return [self.dots(point, "ink", radius=7), name]
