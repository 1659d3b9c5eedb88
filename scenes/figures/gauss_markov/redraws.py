"""One simulated table after another, round a true line."""

from collections.abc import Callable

import numpy as np

import ols_core
from ols_core.arrays import Floats
from ols_core.sampling import Simulation
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    GROUND,
    LINE,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Role,
    Signal,
    TextSize,
    Tween,
    Width,
    lerp,
    span,
)
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis

_WARM_UP_TABLES = 9  # shown before the first estimate is collected
_MOST_PAST_LINES = 40
_PAD = 0.04


class RedrawPlot(Plot):
    """A plot of draw number `table` of a simulation.

    Table 0 is the user's own, the next few are the last draws, and then they run from the first.
    A fraction blends two tables' noise. As `weighted` goes to 1, the noisier rows' dots shrink.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, simulation: Callable[[], Simulation]) -> None:
        super().__init__(parent, box, x_axis(rows), y_axis(rows, *_extremes(simulation()), pad=_PAD))
        self._simulation = simulation
        self._own_errors = rows.y - simulation().mean
        self.x = rows.x[:, 0]
        self._by_x = np.argsort(self.x, kind="stable")
        self._slope_sign = float(np.copysign(1, simulation().truth[1]))
        self.table = Signal(0.0)
        self.weighted = Signal(0.0)
        self.y = Derived(self._blended_y)
        self._rows = Derived(lambda: np.column_stack([self.x, self.y()]))

        opacity = 1.0 if rows.n <= 100 else 0.7
        self.points = self.dots(self._rows, radius=self._radii, opacity=opacity)
        self.truth = self.line(
            lambda: simulation().truth, "ink", width=Width.MEDIUM, dash="dashed", z=DOT + 2
        )
        self.errors = self.segments(self._on_truth, self._rows, opacity=0.8 * opacity**2)
        self.rug = self.segments(lambda: self._above_the_axis(0), lambda: self._above_the_axis(0.035), "data")
        self.noise_band = self.area(lambda: outline(self._noise_edges()), "ink", opacity=0.1, z=GROUND)
        self.neighbours = self.path(
            lambda: self._rows()[self._by_x], "residual", width=Width.HAIRLINE, opacity=0.9 * opacity
        )
        self.truth_name = self.name_with_leader(
            "true_line", lambda: self._noise_edges().mean(axis=0), "ink", above=True
        )
        self.noise_band_name = self.name_with_leader(
            "noise_band", lambda: self._noise_edges()[0], "ink", above=False
        )

    def _y_of(self, table: int) -> Floats:
        simulation = self._simulation()
        if table == 0:
            return simulation.mean + self._own_errors
        draw = (table - 1 - _WARM_UP_TABLES) % len(simulation.errors)
        return np.asarray(simulation.mean + simulation.errors[draw])

    def _blended_y(self) -> Floats:
        table, part = divmod(self.table(), 1)
        return np.asarray(lerp(self._y_of(int(table)), self._y_of(int(table) + 1), part))

    def _radii(self) -> Floats:
        sd = self._simulation().sd
        growth = np.clip(np.sqrt(np.quantile(sd, 0.25) / sd), 0.5, 1.6)
        return np.asarray(dot_radius(len(sd)) * growth ** self.weighted())

    def _on_truth(self) -> Floats:
        return np.column_stack([self.x, self._simulation().mean])

    def _above_the_axis(self, share: float) -> Floats:
        height = lerp(self.window().y_low, self.window().y_high, share)
        return np.column_stack([self.x, np.full(len(self.x), height)])

    def _noise_edges(self) -> Floats:
        simulation = self._simulation()
        ends = self._by_x[[0, -1]]
        x = np.linspace(self.x.min(), self.x.max(), 21)
        mean = np.interp(x, self.x[ends], simulation.mean[ends])
        sd = np.interp(x, self.x[ends], simulation.sd[ends])
        return band_edges(x, mean - 2 * sd, mean + 2 * sd)

    def name_with_leader(
        self, key: str, curve: Callable[[], Floats], colour: Role, *, above: bool
    ) -> list[Mark]:
        """A name for a curve, in the corner that the rows leave empty, with a thin line to the curve."""
        along = 0.25 if above == (self._slope_sign > 0) else 0.75
        point = Derived(lambda: curve()[int(along * len(curve()))])

        def place() -> Floats:
            window = self.window()
            return np.array([point()[0], lerp(window.y_low, window.y_high, 0.88 if above else 0.12)])

        name = self.script.text(f"labels.{key}")
        toward = (0, -1 if above else 1)
        return [
            self.segments(point, place, colour, width=Width.HAIRLINE, opacity=0.7),
            self.label(name, place, colour, toward=toward, gap=Gap.TIGHT, size=TextSize.LABEL),
        ]

    def redraw(self, times: int = 1) -> Tween:
        """Move on by so many tables, resting a moment on each."""
        return self.table.through(*(self.table() + step for step in range(1, times + 1)))

    def redraw_to_typical(self) -> Tween:
        """Move on by a few tables, and stop at the one whose noise is nearest to its true size."""
        sigma = self._simulation().sd.mean()

        def distance_from_typical(times: int) -> float:
            y = self._y_of(int(self.table()) + times)
            return float(abs(ols_core.fit(self.x, y).residual_sd - sigma))

        return self.redraw(min(range(3, 9), key=distance_from_typical))

    def close_in(self) -> Tween:
        """Hold just the table's own rows."""
        return self.zoom(y=span([self._y_of(0), self._simulation().mean], 0.1))

    def prediction(self, x: Callable[[], float]) -> list[Mark]:
        """A dot on the table's line, above a value of x."""
        point = Derived(lambda: np.array([x(), self._simulation().truth @ (1, x())]))
        return [
            self.segments(lambda: (x(), self.window().y_low), point, "optimum", dash="dashed"),
            self.dots(point, "optimum", radius=Radius.LARGE, z=DOT + 3),
        ]

    def make_room(self, simulation: Simulation) -> Tween:
        return self.zoom(y=span(_extremes(simulation), _PAD))

    def estimate(self, weights: Points, colour: Role) -> Mark:
        """The line that an estimator draws through the table on show."""
        return self.line(lambda: array(weights) @ self.y(), colour, z=DOT + 1)

    def past_lines(self, weights: Floats, colour: Role, count: Callable[[], float]) -> Mark:
        """Its lines through the first few tables."""
        lines = self._simulation().estimates(weights)[:_MOST_PAST_LINES]
        return self.line(lambda: lines[: int(count())], colour, width=Width.HAIRLINE, opacity=0.3, z=LINE - 1)

    def rows_used(self, weights: Floats, colour: Role) -> Mark:
        """Rings round the only rows that an estimator uses."""
        _, slope_weights = weights
        is_used = slope_weights != 0
        return self.dots(lambda: self._rows()[is_used], colour, radius=Radius.HUGE, ring=True, z=DOT + 3)


def band_edges(x: Floats, low: Floats, high: Floats) -> Floats:
    """A band's lower and upper edges, (2, points, 2)."""
    return np.array([np.column_stack([x, low]), np.column_stack([x, high])])


def outline(edges: Floats) -> Floats:
    """Along a band's lower edge, and back along its upper one."""
    lower, upper = edges
    return np.vstack([lower, upper[::-1]])


def _extremes(simulation: Simulation) -> Floats:
    """Heights that the simulated rows will seldom pass."""
    return np.concatenate([simulation.mean - 3.1 * simulation.sd, simulation.mean + 3.1 * simulation.sd])
