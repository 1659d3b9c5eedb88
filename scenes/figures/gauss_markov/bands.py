"""The confidence band and the prediction band of the table on show."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.gauss_markov.redraws import RedrawPlot, band_edges, outline

import ols_core
from ols_core.arrays import Floats
from olsanim.stage.kit import SURFACE, Derived, Gap, Role, Signal, TextSize, Tween, Width, lerp, span

_POINTS = 41
_NAMED_POINT = 26


class Band:
    """An interval at each x, which widens from the fitted line as `opened` goes to 1."""

    def __init__(
        self,
        plot: RedrawPlot,
        intervals: Callable[[Floats], Floats],
        colour: Role,
        *,
        opacity: float,
        z: float,
    ) -> None:
        self._x = np.linspace(plot.x_axis.low, plot.x_axis.high, _POINTS)
        self._intervals = intervals
        self.opened = Signal(0.0)
        self.edges = Derived(self._edges)
        self.marks = [
            plot.area(lambda: outline(self.edges()), colour, opacity=opacity, z=z),
            plot.path(self.edges, colour, width=Width.HAIRLINE, opacity=0.8, z=SURFACE),
        ]

    def _edges(self) -> Floats:
        intervals = self._intervals(self._x)
        middles = intervals.mean(axis=1, keepdims=True)
        low, high = lerp(middles, intervals, self.opened()).T
        return band_edges(self._x, low, high)

    def named_point(self) -> Floats:
        lower, _ = self.edges()
        return np.asarray(lower[_NAMED_POINT])


class Bands:
    """The `confidence` band for the true line, inside the `prediction` band for a new point."""

    def __init__(self, plot: RedrawPlot, level: float) -> None:
        self._plot = plot
        self._level = level
        self._fit = Derived(lambda: ols_core.fit(plot.x, plot.y()))
        self.confidence = Band(plot, self._confidence_intervals, "fit", opacity=0.35, z=SURFACE)
        self.prediction = Band(plot, self._prediction_intervals, "data", opacity=0.13, z=SURFACE - 1)

        below = Derived(self._below_both)
        toward = (plot.slope_sign, 1)
        self.confidence.marks += [
            plot.segments(self.confidence.named_point, below, "fit", width=Width.HAIRLINE),
            plot.label("for the truth", below, "fit", toward=toward, gap=Gap.TIGHT, size=TextSize.LABEL),
        ]
        self.prediction.marks.append(
            plot.name_band("for a new point", self.prediction.edges, "data", along=0.45, above=True)
        )
        self.marks = [*self.confidence.marks, *self.prediction.marks]

    def _confidence_intervals(self, x: Floats) -> Floats:
        return self._fit().confidence_intervals(x, level=self._level)

    def _prediction_intervals(self, x: Floats) -> Floats:
        return self._fit().prediction_intervals(x, level=self._level)

    def _below_both(self) -> Floats:
        """The inner band is named from outside the outer one."""
        lowest = np.minimum(self.confidence.named_point(), self.prediction.named_point())
        return np.asarray(lowest - self._plot.window().size * (0, 0.04))

    def make_room(self) -> Tween:
        window = self._plot.window()
        ends = self._prediction_intervals(self._plot.x_range())
        return self._plot.zoom(y=span(np.append(ends, [window.y_low, window.y_high]), 0))
