"""Each fit's cost, pull and weight against the residual, and the rounds of Huber's reweighting."""

from collections.abc import Callable
from functools import partial

import numpy as np
from olsanim.scenes.figures.robust.resistance import METHODS, ContestPlot

import ols_core
from ols_core import robust
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN, RIGHT, UP
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.ticks import Axis

REACH = 4.0
_DELTA = robust.HUBER_TUNING
# Residuals to draw curves through, with the corners and both sides of the absolute loss's jump.
_RESIDUALS = np.sort([*np.linspace(-1.2 * REACH, 1.2 * REACH, 96), -_DELTA, _DELTA, -1e-9, 1e-9])


class LossChart(Plot):
    """The three costs, which turn into pulls and then weights. A rider on each is at its one of `misses`."""

    def __init__(self, parent: Group, box: Box, misses: Callable[[], dict[str, float]]) -> None:
        self._stage, self._misses = Signal(0.0), Derived(misses)
        across = Axis(f"residual {math('e')}, in robust SDs", -1.2 * REACH, 1.2 * REACH)
        up = Axis(lambda: ("cost of one row", "pull", "weight")[round(self._stage())], -0.3, 9)
        super().__init__(parent, box, across, up)
        for x, name in ((-_DELTA, "-δ"), (_DELTA, "δ")):
            self._threshold(x, name)
        self.curves = {
            key: self.path(partial(self._at, key, _RESIDUALS), method.colour, dash=method.dash)
            for key, method in METHODS.items()
        }
        self.riders = [self._rider(key) for key in METHODS]
        self.names = self._names(squared=(-3.7, RIGHT), absolute=(-2.7, (-1, 1)), huber=(-4.6, (0.4, -1)))
        self.pull_names = self._names(squared=(-3.6, (1, 1)), absolute=(-3.4, UP), huber=(-3.9, DOWN))
        self.weight_names = self._names(squared=(-3.6, UP), huber=(-3.4, (1, 1)))

    def _threshold(self, x: float, name: str) -> None:
        ends = Derived(lambda: [(x, y) for y in self.window()[2:]])
        self.path(ends, "muted", width=1.5, dash="dotted", z=LINE - 1).shown()
        self.label(math(name), lambda: ends()[1], toward=(1, 1), gap=8).shown()

    def _names(self, **places: tuple[float, tuple[float, float]]) -> list[Mark]:
        return [
            self.label(
                METHODS[key].name, partial(self._at, key, x), METHODS[key].colour, toward=side, size=30
            )
            for key, (x, side) in places.items()
        ]

    def to_pulls(self) -> Tween:
        return self._stage.to(1.0) & self.zoom(y=(-1.2 * REACH, 1.2 * REACH))

    def jump_to_weights(self) -> None:
        """At once, since a blend of pulls and weights is neither."""
        (self._stage.to(2.0) & self.zoom(y=(-0.06, 1.2))).finish()

    def _at(self, key: str, residuals: Floats | float) -> Floats:
        cost, pull = (of(residuals, threshold=_DELTA)[key] for of in (robust.losses, robust.pulls))
        weight = robust.huber_weights(residuals, threshold=_DELTA) if key == "huber" else np.ones_like(cost)
        return np.stack(
            [residuals, lerp(cost, pull, self._stage()) if self._stage() <= 1 else weight], axis=-1
        )

    def huber_weight(self) -> float:
        return float(robust.huber_weights(self._misses()["huber"], threshold=_DELTA))

    def _rider(self, key: str) -> Mark:
        return self.dots(lambda: self._at(key, self._misses()[key]), METHODS[key].colour, radius=9, glow=True)

    def tangents(self) -> list[Mark]:
        """The slope of each cost at its rider."""

        def tangent(key: str) -> Mark:
            def ends() -> Floats:
                miss = self._misses()[key]
                step = np.array([1, robust.pulls(miss, threshold=_DELTA)[key]])
                return self._at(key, miss) + np.outer([-0.8, 0.8], step)

            return self.path(ends, METHODS[key].colour, width=13, opacity=0.4, z=LINE - 1)

        return [tangent(key) for key in METHODS]


class Rounds:
    """Huber's reweighting of a plot's rows and a point, with so many rounds `weighed` and so many `fitted`.

    The line is always a weighted fit.
    """

    def __init__(self, plot: ContestPlot, point: Floats) -> None:
        contest, self.weighed, self.fitted = plot.clean.with_point(point), Signal(0.0), Signal(0.0)
        self.run, (x, y) = contest.reweighting, np.vstack([plot.rows, point]).T
        self.band_top = np.array([point[0], self.run.path[0] @ (1, point[0]) + self.run.thresholds[0]])
        used = Derived(lambda: self.run.during(self.fitted()))
        self.weights = Derived(lambda: self.run.during(self.weighed())[0])
        self.threshold = Derived(lambda: max(used()[1], contest.spread / 1000))
        self.line = Derived(lambda: ols_core.fit(x, y, weights=used()[0]).coefficients)
        self.marks = [
            *plot.named_line(self.line, METHODS["huber"]),
            plot.band(self.line, self.threshold, "column"),
            *plot.name(math("+δ"), lambda: self._edge(1), "ink"),
            *plot.name(math("-δ"), lambda: self._edge(-1), "ink"),
        ]

    def _edge(self, side: int) -> Floats:
        return np.asarray(self.line() + np.array([side * self.threshold(), 0]))
