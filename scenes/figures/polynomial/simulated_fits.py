"""Fits of a few degrees to many simulated tables."""

import math
from collections.abc import Sequence

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.polynomial import Simulation
from ols_core.polynomials import Polynomial
from olsanim.stage.kit import (
    DOT,
    DOWN,
    FRONT,
    GROUND,
    LINE,
    UP,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Signal,
    TextSize,
    Tween,
    Width,
    number,
    span,
    tint,
)
from olsanim.stage.panels.data import dot_radius

_BEYOND = 0.15  # how far outside the data the curves go, as a share of its range


class SimulatedFits(Group):
    """A plot for each degree, on the axes of `like`, of its fits to the first `tables` of a simulation."""

    def __init__(
        self, parent: Group, box: Box, like: Plot, simulation: Simulation, degrees: Sequence[int]
    ) -> None:
        super().__init__(parent)
        self.simulation = simulation
        self.x_axis = like.x_axis
        self.y_axis = like.y_axis
        self.tables = Signal(0.0)
        boxes = box.split(*np.ones(len(degrees)))
        self.of_degree = {
            degree: RefitPlot(self, part, degree).shown() for degree, part in zip(degrees, boxes, strict=True)
        }


class RefitPlot(Plot):
    """One degree's fits so far, with the `points` of the `latest` table until the last has been fitted."""

    def __init__(self, parent: SimulatedFits, box: Box, degree: int) -> None:
        y = Axis(tint("ink", f"degree {degree}"), parent.y_axis.low, parent.y_axis.high)
        super().__init__(parent, box, parent.x_axis, y)
        simulation = parent.simulation
        self._simulation = simulation
        self._average = simulation.average(degree)
        self._within_data = np.linspace(*span(simulation.x, 0), 101)
        self._middle = float(self._within_data.mean())

        fitted = parent.tables
        grid = np.linspace(*span(simulation.x, _BEYOND), 241 if degree > 1 else 2)
        fits = np.stack(np.broadcast_arrays(grid, simulation.refits(grid, degree=degree)), axis=-1)
        latest = Derived(lambda: max(0, math.ceil(fitted()) - 1))

        def latest_opacity() -> float:
            return min(1.0, 4 * fitted(), len(fits) - fitted())

        self.path(lambda: fits[: int(fitted())], width=Width.HAIRLINE, opacity=0.3).shown()
        self.latest = self.path(lambda: fits[latest()], opacity=latest_opacity).shown()
        self.points = self.dots(
            lambda: np.column_stack([simulation.x, simulation.tables[latest()]]),
            radius=0.75 * dot_radius(len(simulation.x)),
            opacity=latest_opacity,
            z=LINE - 1,
        ).shown()
        truth = _points(simulation.truth, np.linspace(*span(simulation.x, _BEYOND), 121))
        self.path(truth, "optimum", dash="dashed", z=DOT).shown()

    def _spread(self, x: float) -> float:
        return self._average.spread(x, sigma=self._simulation.sigma).item()

    def spread_text(self, x: float) -> str:
        """To two figures, even in the thousands."""
        return number(float(f"{self._spread(x):.2g}"), 2)

    def truth_label(self) -> Mark:
        """It stands square to the curve, underneath it."""
        here, onward = _points(self._simulation.truth, np.quantile(self._within_data, [0.7, 0.71]))
        across, down = self.to_screen(onward) - self.to_screen(here)
        return self.label("the truth", here, "optimum", toward=(-down, across), gap=Gap.WIDE)

    def average_fit(self) -> Mark:
        """The mean of endless refits."""
        return self.path(_points(self._average, self._within_data), "fit", width=Width.HEAVY, z=DOT - 1)

    def bias(self) -> list[Mark]:
        """The gap between the average fit and the truth, named where it is widest away from the ends."""
        truth = _points(self._simulation.truth, self._within_data)
        average = _points(self._average, self._within_data)
        margin = 15
        widest = margin + np.abs(truth - average)[margin:-margin, 1].argmax()
        upper = np.maximum(truth[widest], average[widest])
        return [
            self.area(np.vstack([truth, average[::-1]]), "residual", opacity=0.25),
            self.arrow(truth[widest], average[widest], "residual", width=Width.MEDIUM),
            self.label("bias", upper, "residual", toward=UP, gap=Gap.WIDER, size=TextSize.LABEL),
        ]

    def spread_bar(self, x: Signal[float]) -> list[Mark]:
        """A bar of two spreads on each side of the average fit, with arrows where it runs off the scale."""

        def ends() -> Floats:
            heights = self._average.curve(x()) + 2 * self._spread(x()) * np.array([-1, 1])
            return np.column_stack([np.full(2, x()), heights])

        def ends_in_view() -> Floats:
            return np.asarray(np.clip(ends(), self.window().low, self.window().high))

        def arrow_tails() -> Floats:
            """An end that is in view gets an arrow of no length."""
            tips = ends_in_view()
            is_cut = (tips != ends()).any(axis=1, keepdims=True)
            return np.asarray(np.where(is_cut, tips.mean(axis=0), tips))

        return [
            self.path(ends_in_view, "ink", width=Width.HEAVY, z=FRONT),
            self.arrow(arrow_tails, ends_in_view, "ink", width=Width.HEAVY, z=FRONT),
            self.label(
                lambda: f"spread {self.spread_text(x())}",
                lambda: (self._middle, self.window().y_high),
                toward=DOWN,
                gap=Gap.TIGHT,
                size=TextSize.LABEL,
            ),
        ]

    def data_range(self) -> list[Mark]:
        left, right = span(self._within_data, 0)
        bottom, top = self._padded_y_range(2)
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        return [
            self.area(corners, "data", opacity=0.1, z=GROUND),
            self.label("the data", lambda: (self._middle, self.window().y_low), "data", toward=UP),
        ]

    def zoom_out(self) -> Tween:
        return self.zoom(span(self._within_data, _BEYOND), self._padded_y_range(0.6))

    def _padded_y_range(self, pad: float) -> tuple[float, float]:
        return span([self.y_axis.low, self.y_axis.high], pad)


def _points(polynomial: Polynomial, x: Floats) -> Floats:
    return np.column_stack([x, polynomial.curve(x)])
