"""The residual sum of squares, plotted against a line's height or its slope."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.squares.line_plot import LinePlot

from ols_core.arrays import Floats
from olsanim.stage.kit import (
    DOWN,
    Axis,
    Box,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Signal,
    TextSize,
    Tween,
    Width,
    number,
)

_CURVE_POINTS = 49


class Sweep(NamedTuple):
    """A way to move a line: one `part` of its offset goes as far as `reach` to either side of the best."""

    axis_key: str
    part: int
    reach: float

    def applied(self, offset: Floats, amounts: ArrayLike) -> Floats:
        """An offset with its part set to an amount, or a stack of offsets for several amounts."""
        return np.where(np.arange(2) == self.part, np.asarray(amounts)[..., None], offset)


SLIDE = Sweep("labels.height_at_mean", part=0, reach=0.55)
TILT = Sweep("labels.slope", part=1, reach=0.7)


class Parabola(Plot):
    """The total area of a plot's squares, as its line makes a sweep."""

    def __init__(self, parent: Group, box: Box, plot: LinePlot, sweep: Sweep, *, highest: float) -> None:
        self._lines = plot.lines
        self._offset = plot.offset
        self._sweep = sweep
        self._traced_to = Signal(sweep.reach)
        ends, _ = self._arc(self._offset(), -sweep.reach).T
        across = Axis.around(parent.script.text(sweep.axis_key), ends, pad=0.08)
        super().__init__(parent, box, across, Axis(parent.script.text("labels.rss"), 0, 1.1 * highest))
        self.curve = self.path(lambda: self._arc(self._offset(), self._traced_to()), "residual").shown()
        self.lowest = self.dots(self._vertex, "ink", radius=Radius.HUGE, ring=True)
        self.marker = self.dots(lambda: self._points(self._offset()), "fit", glow=True).shown()

    def _points(self, offsets: Floats) -> Floats:
        across = self._lines.height_and_slope(offsets)[..., self._sweep.part]
        return np.stack([across, self._lines.sum_of_squares(offsets)], axis=-1)

    def _arc(self, offset: Floats, end: float) -> Floats:
        """The parabola through an offset, from its right end to the amount `end`."""
        amounts = np.linspace(self._sweep.reach, end, _CURVE_POINTS)
        return self._points(self._sweep.applied(offset, amounts))

    def _vertex(self) -> Floats:
        return self._points(self._sweep.applied(self._offset(), 0))

    def mean_guide(self) -> list[Mark]:
        """The upright on which the lowest point lies."""
        x, _ = self._vertex()
        name = self.script.text("labels.mean_y")
        return [
            self.segments((x, 0), (x, self.window().y_high), "ink", dash="dotted"),
            self.label(name, (x, 0), toward=(1, -1), gap=Gap.TIGHT, size=TextSize.LABEL),
        ]

    def left_behind(self, offset: Floats) -> list[Mark]:
        """A faint copy of the parabola through an offset, with its lowest point."""
        return [
            self.path(self._arc(offset, -self._sweep.reach), "residual", width=Width.THIN, opacity=0.5),
            self.dots(self._points(self._sweep.applied(offset, 0)), "ink"),
        ]

    def best_guide(self) -> list[Mark]:
        """From the lowest point down to its value on the axis."""
        x, y = self._points(np.zeros(2))
        return [
            self.segments((x, y), (x, 0), "optimum", dash="dotted"),
            self.label(number(x), (x, 0), "optimum", toward=(1, -1), gap=Gap.TIGHT, size=TextSize.BODY),
        ]

    def level_tangent(self) -> list[Mark]:
        vertex = self._vertex()
        reach = np.array([0.3 * self.window().size[0], 0])
        name = self.script.text("labels.level_tangent")
        return [
            self.segments(vertex - reach, vertex + reach, "ink"),
            self.label(name, vertex, toward=DOWN, gap=Gap.WIDE, size=TextSize.LABEL),
        ]

    def to_right_end(self) -> Tween:
        return self._move_line(self._sweep.reach)

    def trace(self) -> Tween:
        """From the right end to the left, leaving the curve behind."""
        return self._move_line(-self._sweep.reach) & self._traced_to.to(-self._sweep.reach)

    def to_lowest(self) -> Tween:
        return self._move_line(0)

    def _move_line(self, amount: float) -> Tween:
        return self._offset.to(self._sweep.applied(self._offset(), amount))
