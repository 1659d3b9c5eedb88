"""The proof of the Gauss–Markov theorem: a slope's weights row by row, their products, and as arrows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.sampling import Rivalry
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.panel import LEFT, UP, Overlay, Panel, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, lerp
from olsanim.stage.theme import Colour, Mix, Role
from olsanim.stage.ticks import Axis, span

# A line to try, as a height and a tilt in units of our largest weight, and then our weights' own.
_ANY_LINE, _OUR_LINE = np.array([0.6, -0.4]), np.array([0.0, 1.0])


def _stems(plot: Plot, x: Floats, heights: Points, colour: Live[Colour]) -> list[Mark]:
    tips = Derived(lambda: np.column_stack([x, array(heights)]))
    return [
        plot.segments(lambda: tips() * (1, 0), tips, colour, width=3),
        plot.dots(tips, colour, radius=0.75 * dot_radius(len(x))),
    ]


class Weights(Plot):
    """Our weights and a rival's on one scale, which starts zoomed in on ours.

    Ours are taken from theirs as `subtracted` goes to 1.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, rivalry: Rivalry, reach: float) -> None:
        self.x, self.w, self.d = rivalry.x, rivalry.ours, reach * rivalry.aside
        y = Axis.around("weight", [self.w, self.d, self.w + self.d], pad=0.1)
        super().__init__(parent, box, x_axis(rows), y)
        self.subtracted = Signal(0.0)
        theirs = Derived(lambda: self.d + (1 - self.subtracted()) * self.w)
        colour = Derived(lambda: Mix("rival", "column", self.subtracted()))
        names = "the rival’s", f"the difference, {math('d')}"
        self.ours = [*_stems(self, self.x, self.w, "fit"), self._key(f"ours, {math('w')}", "fit", 0.95)]
        self.theirs = [
            *_stems(self, self.x, theirs, colour),
            self._key(lambda: names[self.subtracted() > 0.5], colour, 0.83),
        ]
        self.zoom(y=span([self.w, -self.w], 0.15)).finish()

    def _key(self, name: Live[str], colour: Live[Colour], height: float) -> Mark:
        spot = Derived(lambda: self.window().low + self.window().size * (0.1, height))
        return self.label(name, spot, colour, toward=(1, 0), gap=0, size=38)


class Products(Group):
    """Values on a line, above their products with the difference in weights.

    As `piled` goes to 1 the positive products pile up and the negative ones down, equally far.
    As `is_ours` does, the line becomes our weights.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, weights: Weights) -> None:
        super().__init__(parent)
        self.piled, self.is_ours = Signal(0.0), Signal(0.0)
        x, (top, bottom) = weights.x, box.rows(0.32, 0.68, gap=0)
        columns = np.array([np.ones(rows.n), weights.w / np.abs(weights.w).max()])
        heights = Derived(lambda: lerp(_ANY_LINE, _OUR_LINE, self.is_ours()) @ columns)
        products = Derived(lambda: weights.d * heights())
        pile, edge = span(x, 0.14)[1], span(x, 0.2)[1]
        across = Axis.around("", [x.min(), edge], "none")

        names = (
            tint("data", f"{math('y')} values on a line"),
            tint("fit", f"our weights, {math('w')}, enlarged"),
        )
        upper = Plot(self, top, across, Axis(lambda: names[self.is_ours() > 0.5], -1.2, 1.2, "none")).shown()
        self.line = _stems(upper, x, heights, lambda: Mix("data", "fit", self.is_ours()))

        tallest = 0.68 * max(np.abs(weights.d * (line @ columns)).sum() for line in (_ANY_LINE, _OUR_LINE))
        titles = [
            tint("column", "products ") + math(f"column(d) × {other}") for other in ("data(y)", "fit(w)")
        ]
        y = Axis(lambda: titles[self.is_ours() > 0.5], -tallest, tallest, "none")
        lower = Plot(self, bottom, across, y).shown()
        for plot in (upper, lower):
            plot.line((0, 0), "muted", width=1.5, z=GROUND).shown()

        def pieces() -> Floats:
            each = products()
            ends = np.where(each > 0, np.cumsum(np.maximum(each, 0)), np.cumsum(np.minimum(each, 0)))
            feet = lerp(
                np.column_stack([x, 0 * x]), np.column_stack([0 * x + pile, ends - each]), self.piled()
            )
            return np.stack([feet, feet + np.outer(each, (0, 1))], axis=1)

        self.bars = lower.segments(
            np.column_stack([x, 0 * x]), lambda: np.column_stack([x, products()]), "column", width=4
        )
        self.piles = lower.path(pieces, "column", width=lambda: 4 + 10 * self.piled())

        def total(name: str, side: int) -> Mark:
            return lower.label(name, lambda: (pile, side * np.abs(products()).sum() / 2), toward=(0, -side))

        self.totals = [total("plus", 1), total("minus", -1)]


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
        ]
        self.theirs = self.arrow(origin, tip, "rival", width=6)
        self.extra_name = self.label(
            math("d"), lambda: (reach() / 2, 1), "column", toward=UP, gap=12, size=44
        )
        self.their_name = self.label(
            f"rival, {math('w + d')}", lambda: (0.75 * reach(), 0.55), "rival", toward=(1, 1), size=38
        )
        self.circle = self.path(
            np.column_stack([np.cos(arc), np.sin(arc)]), "fit", width=2.5, dash="dotted", z=GROUND
        )

    def worked(self, words: str) -> Mark:
        """Words under our arrow."""
        return self.label(words, (0, 0), "fit", toward=(0.5, 1), gap=18, size=36)

    def to_screen(self, points: ArrayLike) -> Floats:
        box = self.box().trim(top=70, right=30, bottom=90)
        scale = min(box.width / (self._right - self._LEFT), box.height)
        middle = np.array([(self._LEFT + self._right) / 2, 0.5])
        return np.asarray(box.centre + (np.asarray(points, dtype=float) - middle) * (scale, -scale))

    def gather(self, weights: Weights, moved: Callable[[], float]) -> list[Mark]:
        """Stems that fly to make up each arrow, each taking its share of the squared length."""
        flying = Overlay(self, self.box()).shown()

        def flight(heights: Floats, start: ArrayLike, end: ArrayLike, colour: Role) -> Mark:
            tips = np.column_stack([weights.x, heights])[np.argsort(weights.x)]
            stems = weights.to_screen(np.stack([tips * (1, 0), tips], axis=1))
            shares = np.cumsum(np.append(0, tips[:, 1] ** 2))[:, None]
            joints = self.to_screen(start + np.subtract(end, start) * shares / shares[-1])
            pieces = np.stack([joints[:-1], joints[1:]], axis=1)
            return flying.path(lambda: lerp(stems, pieces, moved()), colour, width=3)

        return [
            flight(weights.w, (0, 0), (0, 1), "fit"),
            flight(weights.d, (0, 1), (self._reach(), 1), "column"),
        ]
