"""The proof of the Gauss–Markov theorem: a slope's weights row by row, their products, and as arrows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.sampling import Rivalry
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, GROUND, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.panel import LEFT, UP, Overlay, Panel, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Tween, lerp
from olsanim.stage.theme import Colour, Mix, Role
from olsanim.stage.ticks import Axis, span

# Lines to try, as a height and a tilt in units of our largest weight. The last is our weights' own.
_TRIALS = np.array([(0.7, 0.0), (0.2, -0.7), (-0.45, 0.4), (0.0, 1.0)])


class Stems(Plot):
    """A weight for each row."""

    def __init__(
        self, parent: Group, box: Box, rows: Dataset, y: Axis, weights: Points, colour: Live[Colour]
    ) -> None:
        super().__init__(parent, box, x_axis(rows), y)
        self.tips = Derived(lambda: np.column_stack([rows.x, array(weights)]))
        self.stems = [
            self.segments(lambda: self.tips() * (1, 0), self.tips, colour, width=2.5),
            self.dots(self.tips, colour, radius=0.75 * dot_radius(rows.n)),
        ]


class Weights(Group):
    """Our weights above a rival's, from which ours are taken as `subtracted` goes to 1.

    The extra part that is left is multiplied by a `trial` line, and summed row by row in `totals`.
    """

    def __init__(
        self, parent: Group, box: Box, aside: Box, rows: Dataset, rivalry: Rivalry, reach: float
    ) -> None:
        super().__init__(parent)
        self.subtracted, self._trial = Signal(0.0), Signal(_TRIALS[0])
        (top, bottom), ours, theirs = box.rows(1, 1, gap=0), rivalry.ours, rivalry.weights(reach)[1]
        y = Axis.around(tint("fit", f"our weights, {math('w')}"), [ours, -ours], pad=0.08)
        self.ours = Stems(self, top, rows, y, ours, "fit").shown()
        names = tint("rival", "the rival’s weights"), tint("column", f"its extra, {math('d')}")
        y = Axis.around(lambda: names[self.subtracted() > 0.5], [theirs, theirs - ours], pad=0.08)
        self.theirs = Stems(
            self,
            bottom,
            rows,
            y,
            lambda: theirs - self.subtracted() * ours,
            lambda: Mix("rival", "column", self.subtracted()),
        ).shown()

        lines, order = (
            np.array([np.full(rows.n, np.abs(ours).max()), ours]),
            np.argsort(rivalry.x, kind="stable"),
        )
        line = Derived(lambda: np.column_stack([rivalry.x, self._trial() @ lines])[order[[0, -1]]])
        self.trial = [
            self.ours.path(line, "ink", width=4, dash="dashed", z=FRONT),
            self.ours.label(
                "a line",
                lambda: lerp(line()[0], line()[1], 0.7),
                toward=lambda: (-self._trial()[1], -1),
                gap=20,
                size=34,
            ),
        ]
        farthest = [rivalry.running_total(trial @ lines) for trial in _TRIALS]
        y = Axis.around(
            tint("ink", f"running total of {math('column(d)')} × line"), farthest, "none", pad=0.12
        )
        self.totals = Plot(self, aside, x_axis(rows, span(rivalry.x, 0.14)[1]), y)
        heights = Derived(lambda: rivalry.running_total(self._trial() @ lines))
        steps = Derived(
            lambda: np.column_stack([np.repeat(rivalry.x[order], 2), np.repeat(heights(), 2)[1:-1]])
        )
        self.totals.line((0, 0), "muted", width=2, dash="dashed").shown()
        self.staircase = self.totals.path(steps, "column")
        self.total = [
            self.totals.dots(lambda: steps()[-1], "ink", radius=9, glow=True),
            self.totals.label("0", lambda: steps()[-1], toward=(1, -1), gap=14, size=48),
        ]

    def try_lines(self) -> Tween:
        return self._trial.through(*_TRIALS[1:-1])

    def try_ours(self) -> Tween:
        return self._trial.to(_TRIALS[-1])


class WeightArrows(Panel):
    """The plane of our weights and the extra part, at one scale, in units of our weights' length."""

    _LEFT = -0.6

    def __init__(self, parent: Group, box: Box, reach: Callable[[], float]) -> None:
        super().__init__(parent, box)
        self._right, self._reach = max(reach(), 1.0), reach
        origin, foot = (0, 0), (0, 1)

        def tip() -> tuple[float, float]:
            return reach(), 1.0

        arc = np.linspace(0, np.pi / 2, 41)
        self.ours = [
            self.arrow(origin, foot, "fit", width=6, z=DOT + 12),
            self.label(math("w"), (0, 0.45), "fit", toward=LEFT, size=44),
        ]
        self.extra = [
            self.arrow(foot, tip, "column", width=5),
            self.right_angle(foot, origin, tip),
            self.label(math("d"), lambda: (reach() / 2, 1), "column", toward=UP, gap=12, size=44),
        ]
        self.theirs = [
            self.arrow(origin, tip, "rival", width=6),
            self.label(
                f"rival, {math('w + d')}", lambda: (0.6 * reach(), 0.6), "rival", toward=(1, 1), size=38
            ),
        ]
        self.circle = self.path(
            np.column_stack([np.cos(arc), np.sin(arc)]), "fit", width=2.5, dash="dotted", z=GROUND
        )

    def to_screen(self, points: ArrayLike) -> Floats:
        box = self.box().trim(top=70, right=30, bottom=40)
        scale = min(box.width / (self._right - self._LEFT), box.height)
        middle = np.array([(self._LEFT + self._right) / 2, 0.5])
        return np.asarray(box.centre + (np.asarray(points, dtype=float) - middle) * (scale, -scale))

    def gather(self, weights: Weights, moved: Callable[[], float]) -> list[Mark]:
        """Stems that fly to make up each arrow, each taking its share of the squared length."""
        flying = Overlay(self, self.box()).shown()

        def flight(plot: Stems, start: ArrayLike, end: ArrayLike, colour: Role) -> Mark:
            tips = plot.tips()[np.argsort(plot.tips()[:, 0])]
            stems = plot.to_screen(np.stack([tips * (1, 0), tips], axis=1))
            shares = np.cumsum(np.append(0, tips[:, 1] ** 2))[:, None]
            joints = self.to_screen(start + np.subtract(end, start) * shares / shares[-1])
            pieces = np.stack([joints[:-1], joints[1:]], axis=1)
            return flying.path(lambda: lerp(stems, pieces, moved()), colour, width=3)

        return [
            flight(weights.ours, (0, 0), (0, 1), "fit"),
            flight(weights.theirs, (0, 1), (self._reach(), 1), "column"),
        ]
