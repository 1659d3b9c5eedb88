"""Two looks at a dragged point's leverage: the line's rise magnified, and leverage against x."""

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.influence.tug import TugPlot

from ols_core import steering
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, GROUND, Group, Mark, show
from olsanim.stage.markup import math
from olsanim.stage.numerals import percent
from olsanim.stage.panel import DOWN, Overlay, Panel
from olsanim.stage.panels.lines import emptiest
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween
from olsanim.stage.ticks import Axis

_LENS, _RISE = (380.0, 250.0), 64.0  # the size of the lens, and of the rise as seen through it


def _corners(box: Box) -> Floats:
    return np.array([box.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))])


class Lens(Panel):
    """The line's rise under the point, magnified clear of the plot's `clutter`, and named in `words`.

    A rise that is plain to see is named where it is.
    """

    def __init__(self, stage: Group, plot: TugPlot, words: str, clutter: Floats) -> None:
        was, now = (foot() for foot in plot.feet)
        feet = plot.to_screen([was, now])
        self.power = max(2, round(_RISE / np.ptp(feet[:, 1])))
        self._plot, self._focus = plot, feet.mean(axis=0)
        self._open = emptiest(plot, min(_LENS[0], plot.frame().width / 3), _LENS[1], among=clutter)
        half = np.array([self._open.width, self._open.height]) / (2 * self.power)
        self._source = Box.around(self._focus + np.array([-half, half]))
        super().__init__(stage, self._source)
        plot.insets.append(self)

        sky, z = Overlay(self, plot.box()).shown(), FRONT + 2
        rim = Derived(lambda: _corners(self.box()))
        ends = [[steering.on_line(line, x) for x in plot.x_range()] for line in (plot.base, plot.fit())]
        rising = plot.beta()[1] > 0
        for mark in (
            sky.path(_corners(self._source), "ink", width=2, z=z),
            sky.segments(self._focus, lambda: self.box().centre, "muted", width=1.6, z=FRONT - 1),
            sky.area(rim, "floor", opacity=1, z=z),
            self.dots(np.column_stack([plot.rows.x, plot.rows.y]), opacity=0.5, z=z),
            self.path(ends[0], "optimum", width=3.5, dash="dotted", z=z),
            self.path(ends[1], "fit", width=5, z=z),
            self.segments(now, plot.point, width=3.5, z=z),
            self.segments(was, now, "column", width=9, z=z),
            sky.path(rim, "muted", width=2, z=z),
        ):
            mark.shown()
        self.in_place = plot.label(words, was, "column", toward=(1 if rising else -1, 1), size=38)
        corner = self._open.inset(12).at(not rising, 0)
        self.names = [
            self.label(words, was, "column", toward=(1 if rising else -1, 1), gap=8, size=38),
            sky.label(
                f"zoom × {self.power}", corner, "muted", toward=(1 if rising else -1, 1), gap=0, size=28
            ),
        ]

    def to_screen(self, points: ArrayLike) -> Floats:
        box = self.box()
        return np.asarray(
            (self._plot.to_screen(points) - self._focus) * box.width / self._source.width + box.centre
        )

    def open(self) -> list[Tween]:
        if self.power < 4:
            return [show(self.in_place).during(0, 0.4)]
        return [
            show(self).during(0, 0.15),
            self.box.to(self._open).during(0.1, 0.8),
            show(self.names).during(0.8, 1),
        ]


class LeverageStrip(Plot):
    """The point's leverage against its x, in line with the plot below. The point leaves the curve behind."""

    def __init__(self, stage: Group, box: Box, plot: TugPlot, far: float) -> None:
        low, high = plot.x_range()
        top = 1.15 * float(steering.added_leverage(plot.base, [low, high]).max())
        super().__init__(stage, box, Axis("", low, high, "none"), Axis(f"leverage {math('h')}", 0, top))
        self.box.set(box.trim(left=plot.frame().left - self.frame().left))
        mean = float(plot.mean[0])

        def curve(start: float, end: float) -> Floats:
            x = np.linspace(start, end, 60)
            return np.column_stack([x, steering.added_leverage(plot.base, x)])

        self._unrolled = Signal(0.0)

        def traced() -> Floats:
            reached = np.sort([mean, plot.point()[0]])
            return curve(*(reached + self._unrolled() * ((low, high) - reached)))

        here = Derived(lambda: np.array([plot.point()[0], plot.leverage()]))
        self.curve = self.path(traced, "column").shown()
        self.marker = self.dots(here, "column", radius=9, glow=True).shown()
        self.share = self.label(lambda: percent(plot.leverage()), here, "column", toward=DOWN, size=38)
        sky = Overlay(self, Box.union([box, plot.box()])).shown()

        def rule() -> Floats:
            x = self.to_screen((mean, 0))[0]
            return np.array([(x, self.frame().top), (x, plot.frame().bottom)])

        self.guides: list[Mark] = [
            sky.path(rule, "muted", width=2, dash="dashed", z=GROUND + 1),
            self.label(f"mean of {math('x')}", (mean, 0.7 * top), "muted", toward=(np.sign(far - mean), 0)),
            sky.segments(
                lambda: self.to_screen(here()), lambda: plot.to_screen(plot.point()), "column", dash="dotted"
            ),
        ]

    def unroll(self) -> Tween:
        """The rest of the curve, from edge to edge."""
        return self._unrolled.to(1.0)
