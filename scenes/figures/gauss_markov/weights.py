"""The proof of the Gauss–Markov theorem: a slope's weights row by row, their products, and as arrows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from ols_core.lessons.gauss_markov import EstimatorComparison
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    DOWN,
    GROUND,
    LEFT,
    RIGHT,
    UP,
    Axis,
    Box,
    Colour,
    Derived,
    Gap,
    Group,
    Mark,
    Mix,
    Overlay,
    Plot,
    Role,
    Signal,
    TextSize,
    Width,
    lerp,
    math,
    span,
    tint,
)
from olsanim.stage.panel import Panel, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis
from olsanim.stage.signals import Live

_PILE_WIDTH = 14.0


def _stems(plot: Plot, x: Floats, heights: Points, colour: Live[Colour]) -> list[Mark]:
    tips = Derived(lambda: np.column_stack([x, array(heights)]))
    return [
        plot.segments(lambda: tips() * (1, 0), tips, colour),
        plot.dots(tips, colour, radius=0.75 * dot_radius(len(x))),
    ]


class WeightsPlot(Plot):
    """Our weights `w` and a rival's on one scale, which starts zoomed in on ours.

    Ours are taken from theirs as `subtracted` goes to 1, which leaves the difference `d`.
    """

    def __init__(
        self, parent: Group, box: Box, rows: Dataset, comparison: EstimatorComparison, *, distance: float
    ) -> None:
        self.x = comparison.x
        self.w = comparison.least_squares
        self.d = distance * comparison.direction
        up = Axis.around("weight", [self.w, self.d, self.w + self.d], pad=0.1)
        super().__init__(parent, box, x_axis(rows), up)
        self.subtracted = Signal(0.0)
        self.our_stems = _stems(self, self.x, self.w, "fit")
        self.our_name = self._legend(f"ours, {math('w')}", "fit", line=0)
        self.their_stems = _stems(self, self.x, self._their_weights, self._their_colour)
        self.their_name = self._legend(self._their_name, self._their_colour, line=1)
        self.zoom(y=span([self.w, -self.w], 0.15)).finish()

    def _their_weights(self) -> Floats:
        return self.d + (1 - self.subtracted()) * self.w

    def _their_colour(self) -> Colour:
        return Mix("rival", "column", self.subtracted())

    def _their_name(self) -> str:
        return f"the difference, {math('d')}" if self.subtracted() > 0.5 else "the rival’s"

    def _legend(self, name: Live[str], colour: Live[Colour], *, line: int) -> Mark:
        place = Derived(lambda: self.window().low + self.window().size * (0.1, 0.95 - 0.12 * line))
        return self.label(name, place, colour, toward=RIGHT, gap=Gap.TIGHT, size=TextSize.LABEL)


class ProductsFigure(Group):
    """Values on a line, above their products with the difference in weights.

    As `piled` goes to 1 the positive products pile up and the negative ones down, equally far.
    As `is_ours` does, the line becomes our weights.
    """

    def __init__(self, parent: Group, box: Box, weights: WeightsPlot) -> None:
        super().__init__(parent)
        self.piled = Signal(0.0)
        self.is_ours = Signal(0.0)
        x = weights.x
        our_line = weights.w / np.abs(weights.w).max()
        any_line = 0.6 - 0.4 * our_line
        heights = Derived(lambda: lerp(any_line, our_line, self.is_ours()))
        self._products = Derived(lambda: weights.d * heights())
        _, self._pile_x = span(x, 0.14)
        _, right_edge = span(x, 0.2)

        top, bottom = box.rows(0.32, 0.68, gap=0)
        across = Axis.around("", [x.min(), right_edge], "none")
        upper = Plot(self, top, across, Axis(self._line_title, -1.2, 1.2, "none")).shown()
        self.line = _stems(upper, x, heights, lambda: Mix("data", "fit", self.is_ours()))
        tallest = 0.68 * max(np.abs(weights.d * line).sum() for line in (any_line, our_line))
        lower = Plot(self, bottom, across, Axis(self._products_title, -tallest, tallest, "none")).shown()
        for plot in (upper, lower):
            plot.line((0, 0), "muted", width=Width.HAIRLINE, z=GROUND).shown()

        self._feet = np.column_stack([x, np.zeros_like(x)])
        self.bars = lower.segments(
            self._feet, lambda: np.column_stack([x, self._products()]), "column", width=Width.MEDIUM
        )
        self.piles = lower.path(
            self._pile_pieces, "column", width=lambda: lerp(Width.MEDIUM, _PILE_WIDTH, self.piled())
        )
        self.totals = [
            lower.label("plus", lambda: (self._pile_x, self._pile_height()), toward=UP),
            lower.label("minus", lambda: (self._pile_x, -self._pile_height()), toward=DOWN),
        ]

    def _line_title(self) -> str:
        if self.is_ours() > 0.5:
            return tint("fit", f"our weights, {math('w')}, enlarged")
        return tint("data", f"{math('y')} values on a line")

    def _products_title(self) -> str:
        product = "column(d) × fit(w)" if self.is_ours() > 0.5 else "column(d) × data(y)"
        return f"{tint('column', 'products')} {math(product)}"

    def _pile_height(self) -> float:
        return float(np.abs(self._products()).sum() / 2)

    def _pile_pieces(self) -> Floats:
        products = self._products()
        upwards = np.cumsum(np.maximum(products, 0))
        downwards = np.cumsum(np.minimum(products, 0))
        starts = np.where(products > 0, upwards, downwards) - products
        on_the_pile = np.column_stack([np.full_like(starts, self._pile_x), starts])
        feet = lerp(self._feet, on_the_pile, self.piled())
        return np.stack([feet, feet + np.outer(products, (0, 1))], axis=1)


class WeightArrows(Panel):
    """The plane of our weights and the difference, at one scale, in units of our weights' length."""

    _LEFT_EDGE = -0.6
    _ORIGIN = (0.0, 0.0)
    _OUR_TIP = (0.0, 1.0)

    def __init__(self, parent: Group, box: Box, distance: Callable[[], float], *, farthest: float) -> None:
        super().__init__(parent, box)
        self._distance = distance
        self._right_edge = max(farthest, 1.0)
        self.ours = self.arrow(self._ORIGIN, self._OUR_TIP, "fit", z=DOT + 12)
        self.our_name = self.label(math("w"), (0, 0.45), "fit", toward=LEFT, size=TextSize.BODY)
        self.difference = self.arrow(self._OUR_TIP, self._their_tip, "column")
        self.corner = self.right_angle(self._OUR_TIP, self._ORIGIN, self._their_tip)
        self.theirs = self.arrow(self._ORIGIN, self._their_tip, "rival")
        self.difference_name = self.label(
            math("d"), lambda: (distance() / 2, 1), "column", size=TextSize.BODY
        )
        self.their_name = self.label(
            f"rival, {math('w + d')}",
            lambda: (0.75 * distance(), 0.55),
            "rival",
            toward=(1, 1),
            size=TextSize.LABEL,
        )
        quarter_circle = unit_vectors(np.linspace(0, np.pi / 2, 41))
        self.circle = self.path(quarter_circle, "fit", width=Width.THIN, dash="dotted", z=GROUND)

    def _their_tip(self) -> tuple[float, float]:
        return self._distance(), 1.0

    def to_screen(self, points: ArrayLike) -> Floats:
        label_room = self.theme.scaled(TextSize.BODY) + Gap.WIDER
        box = self.box().trim(top=label_room, right=Gap.WIDER, bottom=label_room)
        scale = min(box.width / (self._right_edge - self._LEFT_EDGE), box.height)
        middle = np.array([(self._LEFT_EDGE + self._right_edge) / 2, 0.5])
        return np.asarray(box.centre + (np.asarray(points, dtype=float) - middle) * (scale, -scale))

    def under_our_arrow(self, words: str) -> Mark:
        return self.label(words, self._ORIGIN, "fit", toward=(0.5, 1), size=TextSize.LABEL)

    def flying_stems(self, weights: WeightsPlot, flown: Callable[[], float]) -> list[Mark]:
        """Stems that fly to make up each arrow, each taking its share of the squared length."""
        overlay = Overlay(self, self.box()).shown()

        def flight(heights: Floats, tail: ArrayLike, tip: ArrayLike, colour: Role) -> Mark:
            tops = np.column_stack([weights.x, heights])[np.argsort(weights.x)]
            stems = weights.to_screen(np.stack([tops * (1, 0), tops], axis=1))
            squares_so_far = np.cumsum(np.append(0, tops[:, 1] ** 2))[:, None]
            joints = self.to_screen(tail + np.subtract(tip, tail) * squares_so_far / squares_so_far[-1])
            pieces = np.stack([joints[:-1], joints[1:]], axis=1)
            return overlay.path(lambda: lerp(stems, pieces, flown()), colour, width=Width.THIN)

        return [
            flight(weights.w, self._ORIGIN, self._OUR_TIP, "fit"),
            flight(weights.d, self._OUR_TIP, self._their_tip(), "column"),
        ]
