"""The confidence band and the prediction band of the table on show."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.gauss_markov.redraws import RedrawPlot, band_edges, outline

import ols_core
from ols_core.arrays import Floats
from olsanim.stage.kit import SURFACE, Derived, Role, Signal, Tween, Width, lerp, span

_POINTS = 41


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


class Bands:
    """The `confidence` band for the true line, inside the `prediction` band for a new point."""

    def __init__(self, plot: RedrawPlot, level: float) -> None:
        self._plot = plot
        self._level = level
        self._fit = Derived(lambda: ols_core.fit(plot.x, plot.y()))
        self.confidence = Band(plot, self._confidence_intervals, "optimum", opacity=0.35, z=SURFACE)
        self.prediction = Band(plot, self._prediction_intervals, "data", opacity=0.13, z=SURFACE - 1)

        self.confidence.marks += plot.name_with_leader(
            "confidence_band", lambda: self.confidence.edges()[0], "optimum", above=False
        )
        self.prediction.marks += plot.name_with_leader(
            "prediction_band", lambda: self.prediction.edges()[1], "data", above=True
        )
        self.marks = [*self.confidence.marks, *self.prediction.marks]

    def _confidence_intervals(self, x: Floats) -> Floats:
        return self._fit().confidence_intervals(x, level=self._level)

    def _prediction_intervals(self, x: Floats) -> Floats:
        return self._fit().prediction_intervals(x, level=self._level)

    def make_room(self) -> Tween:
        window = self._plot.window()
        ends = self._prediction_intervals(self._plot.x_range())
        return self._plot.zoom(y=span(np.append(ends, [window.y_low, window.y_high]), 0))
