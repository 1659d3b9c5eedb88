"""The proof of the Gauss–Markov theorem: a slope's weights row by row, and as arrows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.sampling import Rivalry
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, Group
from olsanim.stage.markup import math
from olsanim.stage.panel import LEFT, UP, Panel
from olsanim.stage.panels.data import dot_radius, x_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Tween
from olsanim.stage.ticks import Axis, span


class WeightPlot(Plot):
    """The weight that each row's y has in the slope: ours, and a rival's that is `reach` aside."""

    def __init__(
        self, parent: Group, box: Box, rows: Dataset, rivalry: Rivalry, reach: Callable[[], float]
    ) -> None:
        self.rivalry = rivalry
        super().__init__(parent, box, x_axis(rows), Axis("weight of each row", *self._range(0)))
        ours, radius = np.column_stack([rivalry.x, rivalry.ours]), 0.75 * dot_radius(rows.n)

        def theirs() -> Floats:
            return np.column_stack([rivalry.x, rivalry.weights(reach())[1]])

        self.ours = [
            self.segments(ours * (1, 0), ours, "fit"),
            self.dots(ours, "fit", radius=radius, z=DOT + 1),
        ]
        self.extra = self.segments(ours, theirs, "column", width=2.5)
        self.theirs = self.dots(theirs, "rival", radius=1.2 * radius)

    def _range(self, reach: float) -> tuple[float, float]:
        return span([self.rivalry.ours, self.rivalry.weights(reach)[1]], 0.1)

    def make_room(self, reach: float) -> Tween:
        return self.zoom(y=self._range(reach))


class WeightArrows(Panel):
    """The plane of our weights and the extra part, at one scale, in units of our weights' length."""

    def __init__(self, parent: Group, box: Box, reach: Callable[[], float], most: float) -> None:
        super().__init__(parent, box)
        self._low, self._high = min(-0.3 * most, -0.5), max(most, 1.0)
        origin, foot = (0, 0), (0, 1)

        def tip() -> tuple[float, float]:
            return reach(), 1.0

        arc = np.linspace(0, np.pi, 61)
        self.ours = [
            self.arrow(origin, foot, "fit", width=6, z=DOT + 12),
            self.label(math("w"), (0, 0.45), "fit", toward=LEFT, size=40),
        ]
        self.unbiased = [
            self.segments((self._low - 9, 1), (self._high + 9, 1), "muted", dash="dashed", z=GROUND),
            self.label("unbiased", (min(self._low, -1.0), 1), "muted", toward=(1, -1), gap=8, size=30),
        ]
        self.extra = [
            self.arrow(foot, tip, "column", width=5),
            self.right_angle(foot, origin, tip),
            self.label(f"extra {math('d')}", lambda: (reach() / 2, 1), "column", toward=UP, gap=12, size=34),
        ]
        self.theirs = [
            self.arrow(origin, tip, "rival", width=6),
            self.label(
                f"rival {math('w + d')}", lambda: (0.6 * reach(), 0.6), "rival", toward=(1, 1), size=34
            ),
        ]
        self.circle = self.path(np.column_stack([np.cos(arc), np.sin(arc)]), "fit", width=2.5, dash="dotted")

    def to_screen(self, points: ArrayLike) -> Floats:
        box = self.box().trim(left=40, top=62, right=30, bottom=20)
        low = min(self._low, -1.0)
        scale = min(box.width / (self._high - low), box.height)
        middle = np.array([(low + self._high) / 2, 0.5])
        return np.asarray(box.centre + (np.asarray(points, dtype=float) - middle) * (scale, -scale))
