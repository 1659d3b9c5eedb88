"""One simulated table after another, round a true line."""

from collections.abc import Callable

import numpy as np

import ols_core
from ols_core.arrays import Floats
from ols_core.sampling import Experiment
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, LINE, SURFACE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Tween, lerp, read
from olsanim.stage.theme import Role
from olsanim.stage.ticks import span

_WARM_UP = 3
_MOST_GHOSTS = 40


class RedrawPlot(Plot):
    """Shows draw number `table` of an experiment.

    Table 0 is the user's own, the next three are the last draws, and then they run from the first.
    A fraction blends two tables' noise. As `trusted` goes to 1, the quieter rows' dots grow.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, experiment: Callable[[], Experiment]) -> None:
        self.experiment, self.x, self.table = experiment, rows.x[:, 0], Signal(0.0)
        self._own, self._order = rows.y - experiment().mean, np.argsort(self.x, kind="stable")
        super().__init__(parent, box, x_axis(rows), y_axis(rows, *_reach(experiment()), pad=0.04))
        self.y = Derived(self._y)
        self.spots = Derived(lambda: np.column_stack([self.x, self.y()]))
        truth, thin = Derived(lambda: experiment().truth), 1.0 if rows.n <= 100 else 0.7
        self.trusted = Signal(0.0)
        self.points = self.dots(self.spots, radius=self._radii, opacity=thin)
        self.truth = self.line(truth, "optimum", width=4.5, dash="dashed", z=DOT + 2)
        self.noise = self.segments(self._on_truth, self.spots, "residual", width=2, opacity=0.8 * thin**2)
        self.rug = self.segments(
            lambda: self._at_height(0), lambda: self._at_height(0.035), "data", width=2.5
        )
        self.tube = self.area(self._tube, "optimum", opacity=0.12, z=GROUND)
        self.runs = self.path(lambda: self.spots()[self._order], "residual", width=1.8, opacity=0.9 * thin)
        self.rising = float(np.copysign(1, truth()[1]))
        self.truth_name = self._name_edge("the truth", self._tube, 0.5, "optimum", above=True)
        self.tube_name = self._name_edge(f"± 2{math('σ')}", self._tube, 0.7, "optimum", above=False)

    def _y(self) -> Floats:
        whole = int(self.table())
        return np.asarray(lerp(self._drawn(whole), self._drawn(whole + 1), self.table() - whole))

    def _drawn(self, table: int) -> Floats:
        now = self.experiment()
        return np.asarray(
            now.mean + (now.errors[(table - 1 - _WARM_UP) % len(now.errors)] if table else self._own)
        )

    def _radii(self) -> Floats:
        sd = self.experiment().sd
        return np.asarray(dot_radius(len(sd)) * np.clip(np.median(sd) / sd, 0.65, 2.2) ** self.trusted())

    def _on_truth(self) -> Floats:
        return np.column_stack([self.x, self.experiment().mean])

    def _at_height(self, share: float) -> Floats:
        return np.column_stack([self.x, np.full(len(self.x), lerp(*self.window()[2:], share))])

    def _tube(self) -> Floats:
        ends, now = self._order[[0, -1]], self.experiment()
        x = np.linspace(self.x.min(), self.x.max(), 21)
        middle, half = (np.interp(x, self.x[ends], values[ends]) for values in (now.mean, 2 * now.sd))
        return _ribbon(x, np.column_stack([middle - half, middle + half]))

    def _name_edge(self, words: str, ribbon: Points, along: float, colour: Role, *, above: bool) -> Mark:
        def spot() -> Floats:
            bottom, top = array(ribbon).reshape(2, -1, 2)
            return np.asarray((top[::-1] if above else bottom)[int(along * len(top))])

        side = -1 if above else 1
        return self.label(words, spot, colour, toward=(side * self.rising, side), gap=10, size=34)

    def redraw(self, times: int = 1) -> Tween:
        """Move on by so many tables, resting a moment on each."""
        return self.table.through(*(self.table() + np.arange(1.0, times + 1)).tolist())

    def redraw_to_typical(self) -> Tween:
        """Move on by a few tables, and stop at the one whose noise is nearest to its true size."""
        later, sigma = range(3, 9), self.experiment().sd.mean()
        sizes = [ols_core.fit(self.x, self._drawn(int(self.table()) + times)).residual_sd for times in later]
        return self.redraw(later[int(np.abs(np.array(sizes) - sigma).argmin())])

    def make_room(self, experiment: Experiment) -> Tween:
        return self.zoom(y=span(_reach(experiment), 0.04))

    def make_room_for_bands(self, level: float) -> Tween:
        ends = ols_core.fit(self.x, self.y()).prediction_intervals(self.x_range(), level=level)
        return self.zoom(y=span(np.append(ends, self.window()[2:]), 0))

    def estimate(self, weights: Points, colour: Live[Role]) -> Mark:
        """The line that an estimator draws through the table on show."""
        return self.line(lambda: array(weights) @ self.y(), colour, z=DOT + 1)

    def ghosts(self, weights: Floats, colour: Role, count: Live[float]) -> Mark:
        """Its lines through the first few tables."""
        lines = self.experiment().estimates(weights)[:_MOST_GHOSTS]
        return self.line(lambda: lines[: int(read(count))], colour, width=1.6, opacity=0.3, z=LINE - 1)

    def ringed(self, weights: Floats, colour: Role) -> Mark:
        """Rings round the only rows that an estimator uses."""
        return self.dots(lambda: self.spots()[weights[1] != 0], colour, radius=17, ring=True, z=DOT + 3)

    def bands(self, level: float, opened: Live[float]) -> list[list[Mark]]:
        """The bands for the true line and for a new point, which open in turn as `opened` goes to 2."""
        fit, xs = (
            Derived(lambda: ols_core.fit(self.x, self.y())),
            np.linspace(self.window().x_low, self.window().x_high, 41),
        )

        def band(index: int, colour: Role, opacity: float) -> tuple[Derived[Floats], list[Mark]]:
            def outline() -> Floats:
                ends = (fit().confidence_intervals, fit().prediction_intervals)[index](xs, level=level)
                middle = ends.mean(axis=1, keepdims=True)
                return _ribbon(xs, lerp(middle, ends, min(1.0, max(0.0, read(opened) - index))))

            edge = Derived(outline)
            return edge, [
                self.area(edge, colour, opacity=opacity, z=SURFACE - index),
                self.path(lambda: edge().reshape(2, -1, 2), colour, width=1.8, opacity=0.8, z=SURFACE),
            ]

        (inner, mean), (outer, new) = band(0, "fit", 0.35), band(1, "data", 0.13)
        # The inner band is named from outside the outer one.
        foot = Derived(lambda: np.minimum(inner()[26], outer()[26]) - (0, 0.04 * self.window().size[1]))
        mean.append(self.segments(lambda: inner()[26], foot, "fit", width=1.8))
        mean.append(self.label("for the truth", foot, "fit", toward=(self.rising, 1), gap=4, size=34))
        return [mean, [*new, self._name_edge("for a new point", outer, 0.45, "data", above=True)]]


def _reach(experiment: Experiment) -> Floats:
    return np.concatenate([experiment.mean - 3.1 * experiment.sd, experiment.mean + 3.1 * experiment.sd])


def _ribbon(x: Floats, ends: Floats) -> Floats:
    """The outline between low and high values: along the bottom, and back along the top."""
    return np.vstack([np.column_stack([x, ends[:, 0]]), np.column_stack([x, ends[:, 1]])[::-1]])
