"""The slopes that an estimator finds in many simulated tables: as clouds, and as a stack of intervals."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.sampling import Experiment, bell, line_weights
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark, hide, show
from olsanim.stage.panel import Points, array
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Tween, lerp
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis

MOST_STACKED = 100
_GOLDEN = 0.6180339887
_DEVIATIONS = np.linspace(-3.6, 3.6, 73)
_TOP = 0.9


class SlopePlot(Plot):
    """Each draw is a dot at its slope, scattered upwards to fill the estimator's exact bell.

    As `shared` goes to 1, least squares makes room for a rival below it. As `stacked` does, its first draws
    line up one above another, and `opened` of them show their intervals.
    """

    def __init__(self, parent: Group, box: Box, experiment: Callable[[], Experiment], level: float) -> None:
        self.experiment, self._ours = experiment, line_weights(experiment().x)
        low, high = self._range(experiment(), 4.0)
        super().__init__(parent, box, Axis("estimated slope", low, high), Axis("", 0, 1, "none"))
        self.shared, self.stacked, self.opened = Signal(0.0), Signal(0.0), Signal(0.0)
        self.rows = min(MOST_STACKED, len(experiment().errors))
        self.level = level
        self._rival_marks: list[Mark] = []
        self._heights = _TOP * (np.arange(self.rows) + 0.8) / self.rows
        self._narrowest = Signal[Callable[[], float]](lambda: self.spread(self._ours))
        self.found = Derived(lambda: experiment().intervals(level=level))

        top = Derived(lambda: np.array([experiment().truth[1], 0.93]))
        self.truth = self.segments(
            lambda: top() * (1, 0), top, "optimum", width=3.5, dash="dashed", z=FRONT
        ).shown()
        self.label("true slope", top, "optimum", gap=4).shown()
        self.ours = Cloud(self, "least squares", self._ours, "fit", upper=True)
        self.hits, self.misses = self._intervals(missed=False), self._intervals(missed=True)

    def _range(self, experiment: Experiment, spreads: float) -> tuple[float, float]:
        half = spreads * experiment.spread(self._ours)[1]
        return experiment.truth[1] - half, experiment.truth[1] + half

    def look(self, experiment: Experiment, spreads: float) -> Tween:
        """Show so many of least squares' standard deviations on each side of an experiment's truth."""
        return self.zoom(self._range(experiment, spreads))

    def stack(self, experiment: Experiment) -> list[Tween]:
        """Line least squares' slopes up, with room for an experiment's intervals."""
        found, truth = experiment.intervals(level=self.level), experiment.truth[1]
        farthest = np.maximum(found.high - truth, truth - found.low)[: self.rows]
        room = self.look(experiment, 1.15 * np.quantile(farthest, 0.95) / experiment.spread(self._ours)[1])
        leaving = hide(self.ours.outline, self.ours.name, self._rival_marks).during(0, 0.4)
        return [leaving, room, self.stacked.to(1.0), self.shared.to(0.0), show(self.ours.dots)]

    def unstack(self, experiment: Experiment) -> list[Tween]:
        """Return to least squares' cloud."""
        leaving, arriving = hide(self.hits, self.misses), show(self, self.ours.marks)
        return [
            leaving.during(0, 0.2),
            self.stacked.to(0.0),
            self.look(experiment, 4.0),
            arriving.during(0.6, 1),
        ]

    def spread(self, weights: Points) -> float:
        return float(self.experiment().spread(array(weights))[1])

    def needle(self, slope: Callable[[], float]) -> list[Mark]:
        """Where the table on show has its slope."""
        top = Derived(lambda: np.array([slope(), 0.72]))
        line = self.segments(lambda: top() * (1, 0), top, "fit", width=4, z=FRONT)
        side = Derived(lambda: (np.copysign(1, slope() - self.experiment().truth[1]), 0))
        return [line, self.label("this table", top, "fit", toward=side)]

    def rival(self, name: str, weights: Points, *, narrowest: float = np.inf) -> "Cloud":
        """Another estimator's cloud. Leaving room for the `narrowest` bell to come keeps ours still."""
        cloud = Cloud(self, name, weights, "rival", upper=False)
        self._narrowest.set(lambda: min(self.ours.spread(), cloud.spread(), narrowest))
        self._rival_marks = cloud.marks
        return cloud

    def peak(self, spread: float) -> float:
        """The height of a bell. Both have one area, and the narrower fills its lane."""
        narrowest = lerp(self.ours.spread(), self._narrowest()(), self.shared())
        return float(lerp(0.84, 0.42, self.shared()) * narrowest / spread)

    def lined_up(self, heights: Floats) -> Floats:
        """Least squares' dots on their way into the stack."""
        return np.append(lerp(heights[: self.rows], self._heights, self.stacked()), heights[self.rows :])

    @property
    def miss_count(self) -> int:
        """Of the intervals that are open."""
        return int(self.found().missed[: round(self.opened())].sum())

    def _intervals(self, *, missed: bool) -> Mark:
        def lines() -> Floats:
            found, rows = self.found(), slice(self.rows)
            ends = np.column_stack([found.low, found.high])[rows]
            shares = np.clip(self.opened() - np.arange(self.rows), 0, 1)[:, None]
            middles = ends.mean(axis=1, keepdims=True)
            across = middles + (ends - middles) * shares
            points = np.stack(np.broadcast_arrays(across, self._heights[:, None]), axis=-1)
            return np.asarray(points[(found.missed[rows] == missed) & (shares[:, 0] > 0)])

        if missed:
            return self.path(lines, "residual", width=4, z=DOT + 1)
        return self.path(lines, "fit", width=2, opacity=0.55, z=LINE)


class Cloud:
    """One estimator's `dots`, of which `count` have landed, and its `outline`: the bell, centre and name."""

    def __init__(
        self, plot: SlopePlot, name: Live[str], weights: Points, colour: Role, *, upper: bool
    ) -> None:
        self.count = Signal(0.0)
        self.spread = Derived(lambda: plot.spread(weights))
        self.centre = Derived(lambda: float(plot.experiment().centre(array(weights))[1]))
        self.error = Derived(lambda: float(plot.experiment().typical_error(array(weights))[1]))
        self.slopes = Derived(lambda: plot.experiment().estimates(array(weights))[:, 1])
        draws = np.arange(len(self.slopes()))
        scatter = 0.04 + 0.92 * ((0.5 + np.argsort(np.argsort(self.slopes())) * _GOLDEN) % 1)

        def lane(slopes: Floats, shares: Floats | float) -> Floats:
            heights = shares * plot.peak(self.spread()) * bell((slopes - self.centre()) / self.spread())
            return np.asarray(0.02 + 0.46 * upper * plot.shared() + heights)

        def spots() -> Floats:
            landed = np.clip(
                (self.count() - draws)
                / (1 + 0.3 * np.maximum(draws - 2, 0) * (1 - (draws + 1) / len(draws))),
                0,
                1,
            )
            heights = lane(self.slopes(), scatter) + 0.12 * (1 - landed) ** 2
            return np.column_stack([self.slopes(), plot.lined_up(heights) if upper else heights])

        def radii() -> Floats:
            size = float(np.clip(plot.frame().width / 11 / len(draws) ** 0.5, 3, 9))
            full = np.clip(3 * (self.count() - draws), 0, 1) * size
            return np.asarray(lerp(full, np.minimum(full, 3.2) * (draws < plot.rows), upper * plot.stacked()))

        def curve() -> Floats:
            slopes = self.centre() + self.spread() * _DEVIATIONS
            return np.column_stack([slopes, lane(slopes, 1.0)])

        def corner() -> tuple[float, float]:
            return plot.x_range()[0], lerp(0.86, 0.36 + 0.5 * upper, plot.shared())

        shape = Derived(curve)
        self.dots = plot.dots(spots, colour, radius=radii, opacity=0.9)
        self.name = plot.label(name, corner, colour, toward=(1, 0), gap=4, size=34)
        self.outline = [plot.area(shape, colour, opacity=0.13), plot.path(shape, colour, width=2.8)]
        centres = Derived(lambda: np.full(2, self.centre()))
        self.outline.append(
            plot.path(lambda: np.column_stack([centres(), lane(centres(), np.arange(2.0))]), colour, width=3)
        )
        self.marks = [self.dots, self.name, *self.outline]
        self._plot, self._lane = plot, lane

    def arrive(self) -> Tween:
        """Appear whole, below least squares' cloud."""
        self.count.set(float(len(self.slopes())))
        return self._plot.shared.to(1.0) & show(self.marks)

    def _measure(self, name: str, ends: Callable[[], Floats], named_end: int, side: Points) -> list[Mark]:
        start, end = Derived(lambda: ends()[0]), Derived(lambda: ends()[1])
        return [
            self._plot.arrow(start, end, "ink", width=4, z=FRONT + 1),
            self._plot.label(name, (start, end)[named_end], toward=side, gap=20, size=34),
        ]

    def spread_arrow(self) -> list[Mark]:
        """From the centre to the bell, one standard deviation away."""

        def ends() -> Floats:
            slopes = self.centre() + self.spread() * np.arange(2.0)
            return np.column_stack([slopes, self._lane(slopes[[1, 1]], 1.0)])

        return self._measure("spread", ends, 1, (1, -0.4))

    def bias_arrow(self) -> list[Mark]:
        """From the truth to the centre, at the bell's peak."""
        slopes = Derived(lambda: np.array([self._plot.experiment().truth[1], self.centre()]))
        return self._measure(
            "bias",
            lambda: np.column_stack([slopes(), self._lane(slopes()[[1, 1]], 1.0)]),
            0,
            lambda: (np.sign(slopes()[0]), 0),
        )
