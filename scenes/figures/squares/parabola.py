"""The total area, plotted against a line's height or its slope."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.squares.line_plot import LinePlot

from ols_core.arrays import Floats
from olsanim.stage.kit import Axis, Box, Gap, Group, Mark, Plot, Radius, Signal, Tween, Width, math
from olsanim.stage.panels.lines import Named

_CURVE_POINTS = 49


class Sweep(NamedTuple):
    """A way to move a line: one `part` of its offset goes as far as `reach` to either side of the best."""

    axis_name: str
    part: int
    reach: float

    def applied(self, offset: Floats, amounts: ArrayLike) -> Floats:
        """An offset with its part set to an amount, or a stack of offsets for several amounts."""
        return np.where(np.arange(2) == self.part, np.asarray(amounts)[..., None], offset)


SLIDE = Sweep(f"height at mean {math('x')}", part=0, reach=0.55)
TILT = Sweep("slope", part=1, reach=0.7)


class Parabola(Plot):
    """The total area of a plot's squares, as its line makes a sweep."""

    def __init__(self, parent: Group, box: Box, plot: LinePlot, sweep: Sweep, *, highest: float) -> None:
        self._lines = plot.lines
        self._offset = plot.offset
        self._sweep = sweep
        self._traced_to = Signal(sweep.reach)
        ends, _ = self._arc(self._offset(), -sweep.reach).T
        across = Axis.around(sweep.axis_name, ends, pad=0.08)
        super().__init__(parent, box, across, Axis("total area", 0, 1.1 * highest))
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

    def mark_start(self, name: str) -> Named:
        """A dot that stays where the line is now."""
        start = self._points(self._offset())
        inwards = -np.sign(self._offset()[self._sweep.part])
        return Named(
            self.dots(start, "muted", z=self.marker.z - 1).shown(),
            self.label(name, start, "muted", toward=(inwards, -0.6)).shown(),
        )

    def family(self, offsets: Floats) -> list[Mark]:
        """The same curve through other offsets, and the upright on which all their lowest points lie."""
        curves = np.array([self._arc(offset, -self._sweep.reach) for offset in offsets])
        x, _ = self._vertex()
        return [
            self.path(curves, "residual", width=Width.THIN, opacity=0.5),
            self.segments((x, 0), (x, self.window().y_high), "ink", dash="dotted"),
            self.label(f"mean {math('y')}", (x, 0), toward=(1, -1), gap=Gap.TIGHT),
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
