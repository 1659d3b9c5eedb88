"""One degree's fits to many simulated tables."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.polynomials import Simulation
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, GROUND, LINE, Group, Mark
from olsanim.stage.markup import tint
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, UP
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Tween
from olsanim.stage.ticks import Axis, span

BEYOND = 0.15  # how far outside the data the curves go, as a share of its range


class Bundle(Plot):
    """The first `count` tables' fits, with the points of the latest until the last has been fitted."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        like: Plot,
        simulation: Simulation,
        degree: int,
        count: Callable[[], float],
    ) -> None:
        y = Axis(tint("ink", f"degree {degree}"), like.y_axis.low, like.y_axis.high)
        super().__init__(parent, box, like.x_axis, y)
        self.degree, self._simulation, self._average = degree, simulation, simulation.average(degree)
        x, tables = simulation.x, simulation.tables
        grid = np.linspace(*span(x, BEYOND), 241 if degree > 1 else 2)
        lines = np.stack(np.broadcast_arrays(grid, simulation.refits(grid, degree=degree)), axis=-1)
        self._inside, latest = (
            np.linspace(*span(x, 0), 101),
            Derived(lambda: max(0, int(np.ceil(count())) - 1)),
        )

        def fresh() -> float:
            return min(1.0, 4 * count(), len(tables) - count())

        self.path(lambda: lines[: int(count())], width=1.6, opacity=0.3).shown()
        self.latest = self.path(lambda: lines[latest()], width=4, opacity=fresh).shown()
        self.points = self.dots(
            lambda: np.column_stack([x, tables[latest()]]),
            radius=0.75 * dot_radius(len(x)),
            opacity=fresh,
            z=LINE - 1,
        ).shown()
        wide = np.linspace(*span(x, BEYOND), 121)
        self.path(self._on_truth(wide), "optimum", width=4.5, dash="dashed", z=DOT).shown()

    def _on_truth(self, x: Floats) -> Floats:
        return np.column_stack([x, self._simulation.truth.curve(x)])

    def _spread(self, at: float) -> float:
        return float(self._average.spread(at, sigma=self._simulation.sigma)[0])

    def spread(self, at: float) -> str:
        """To two figures, even in the thousands."""
        return number(float(f"{self._spread(at):.2g}"), 2)

    def name_truth(self) -> Mark:
        spot, onward = self.to_screen(self._on_truth(self._inside[[70, 71]]))
        across, down = onward - spot
        return self.label(
            "the truth", self._on_truth(self._inside[70:71])[0], "optimum", toward=(-down, across), gap=22
        )

    def average(self) -> Mark:
        """The mean of endless refits."""
        points = np.column_stack([self._inside, self._average.curve(self._inside)])
        return self.path(points, "fit", width=9, z=DOT - 1)

    def bias(self) -> list[Mark]:
        """The gap between the average fit and the truth, named where it is widest away from the ends."""
        truth = self._on_truth(self._inside)
        average = np.column_stack([self._inside, self._average.curve(self._inside)])
        widest = 15 + np.abs(truth - average)[15:-15, 1].argmax()
        upper = max(truth[widest], average[widest], key=lambda spot: spot[1])
        return [
            self.area(np.vstack([truth, average[::-1]]), "residual", opacity=0.25),
            self.arrow(truth[widest], average[widest], "residual", width=4),
            self.label("bias", upper, "residual", toward=UP, gap=34, size=38),
        ]

    def gauge(self, at: Callable[[], float]) -> list[Mark]:
        """A bar of two spreads on each side of the average fit, with arrows where it runs off the scale."""

        def ends() -> Floats:
            heights = self._average.curve(at()) + 2 * self._spread(at()) * np.array([-1, 1])
            return np.column_stack([np.full(2, at()), heights])

        def tips() -> Floats:
            return np.asarray(np.clip(ends(), self.window().low, self.window().high))

        def tails() -> Floats:
            return np.asarray(np.where((tips() != ends()).any(axis=1)[:, None], tips().mean(axis=0), tips()))

        def top() -> tuple[float, float]:
            return self._inside[50], self.window().y_high

        return [
            self.path(tips, "ink", width=7, z=FRONT),
            self.arrow(tails, tips, "ink", width=7, z=FRONT),
            self.label(lambda: f"spread {self.spread(at())}", top, "ink", toward=DOWN, gap=4, size=36),
        ]

    def data_range(self) -> list[Mark]:
        (left, right), (bottom, top) = self._inside[[0, -1]], span(self.window()[2:], 2)
        return [
            self.area(
                [(left, bottom), (right, bottom), (right, top), (left, top)], "data", opacity=0.1, z=GROUND
            ),
            self.label("the data", lambda: (self._inside[50], self.window().y_low), "data", toward=UP),
        ]

    def step_back(self) -> Tween:
        return self.zoom(span(self._inside, BEYOND), span(self.window()[2:], 0.6))
