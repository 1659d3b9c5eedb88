"""Points and a line, which can be subtracted from them to leave the residuals."""

import numpy as np

import ols_core
from ols_core import residuals
from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import steady
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import MOST_RESIDUALS, dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.theme import Mix
from olsanim.stage.ticks import Axis


class Flattening(Plot):
    """`points`, a `model` and the `gaps` between them. As `flat` goes to 1, the line is sheared away."""

    def __init__(self, parent: Group, box: Box, x: Axis, y: Axis, spots: Points, line: Points) -> None:
        super().__init__(parent, box, x, y)
        self.flat = Signal(0.0)
        heights = Derived(lambda: array(line)[0] + array(line)[1] * array(spots)[:, 0])
        self.spots = Derived(lambda: array(spots) - np.outer(heights(), (0, self.flat())))
        self.feet = Derived(lambda: np.column_stack([array(spots)[:, 0], (1 - self.flat()) * heights()]))
        rows = len(heights())
        longest = np.argsort(np.abs(self.spots() - self.feet())[:, 1])[-20:]
        some = np.union1d(longest, np.arange(0, rows, max(1, rows // MOST_RESIDUALS)))
        self.radius = dot_radius(rows)
        self.points = self.dots(self.spots, lambda: Mix("data", "residual", self.flat()), radius=self.radius)
        self.model = self.line(lambda: (1 - self.flat()) * array(line), z=DOT + 1)
        self.gaps = self.segments(
            lambda: self.spots()[some], lambda: self.feet()[some], width=self.radius / 4, opacity=0.7
        )

    def flatten(self, reach: float) -> Tween:
        """Subtract the line, and show residuals of up to `reach`."""
        return self.flat.to(1.0) & self.zoom(y=(-reach, reach), evenly=True)


class QuartetPlot(Flattening):
    """Anscombe's first table, turning into another as `change` goes to 1 and refitted on the way.

    The line is flat at the mean when `tilt` is 0, and the best line when it is 1.
    """

    def __init__(self, parent: Group, box: Box, number: int) -> None:
        tables = Dataset.builtin("anscombe1"), Dataset.builtin(f"anscombe{number}")
        start, end = (np.column_stack([table.x, table.y]) for table in tables)
        self.change, self.tilt = Signal(0.0), Signal(1.0)
        spots = Derived(lambda: lerp(start, end, self.change()))
        self.fit = fit = Derived(lambda: ols_core.fit(*spots().T))
        line = Derived(lambda: lerp(np.array([fit().y.mean(), 0]), fit().coefficients, self.tilt()))
        super().__init__(parent, box, Axis("", 2, 20), Axis("", 2, 14), spots, line)
        self._removed = Derived(lambda: residuals.share_removed(fit(), line()))
        self.score = self.label(
            lambda: f"{math('R^2')} = {steady(self._removed(), 1)}",
            lambda: (self.window().x_high, self.window().y_low),
            toward=(-1, -1),
            size=40,
        )

    def name(self, words: str) -> Mark:
        return self.label(words, lambda: (self.window().x_low, self.window().y_high), toward=(1, 1), size=34)

    def ringed(self) -> Mark:
        """A ring round the point that lies farthest to the right."""
        return self.dots(lambda: self.spots()[self.spots()[:, 0].argmax()], "ink", radius=22, ring=True)

    def total(self) -> list[Mark]:
        """A bar for the squares' total area, in an outline of what it was at the mean."""

        def bar(share: float) -> Floats:
            corners = np.array([(0, 0), (share, 0), (share, 1), (0, 1), (0, 0)])
            return np.asarray(self.window().low + self.window().size * ((0.02, 0.84) + corners * (0.3, 0.06)))

        return [
            self.area(lambda: bar(1 - self._removed()), "residual", opacity=0.6),
            self.path(lambda: bar(1), "residual", width=2),
            self.label("total area", lambda: bar(1)[3], "residual", toward=(1, -1), gap=6, size=34),
        ]

    def mean(self) -> list[Mark]:
        height = float(self.fit().y.mean())
        return [
            self.line((height, 0), "muted", width=2.5, dash="dashed"),
            self.label(f"the mean, {math('macron(y)')}", (3, height), "muted", toward=(1, -1), size=34),
        ]

    def squares(self, grown: Signal[float]) -> list[Mark]:
        """A square on each gap, with both sides on the scale of y."""

        def corners() -> Floats:
            window, frame, spots, feet = self.window(), self.frame(), self.spots(), self.feet()
            aspect = window.size[0] / frame.width * frame.height / window.size[1]
            side = np.outer(feet[:, 1] - spots[:, 1], (aspect * grown(), 0))
            return np.stack([spots, feet, feet + side, spots + side, spots], axis=1)

        return [self.area(corners, "residual"), self.path(corners, "residual", width=1.5, opacity=0.7)]
