"""Charts for robust fits: each loss, pull and weight against the residual, and RANSAC's votes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN, RIGHT, UP
from olsanim.stage.panels.resistance import METHODS, RANSAC, Trials
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.ticks import Axis

REACH = 4.0
_DELTA = robust.HUBER_TUNING
# Residuals to draw curves through, with the corners and both sides of the absolute loss's jump.
_RESIDUALS = np.sort([*np.linspace(-1.2 * REACH, 1.2 * REACH, 96), -_DELTA, _DELTA, -1e-9, 1e-9])


def _residual_axis() -> Axis:
    return Axis(f"residual {math('e')}, in robust SDs", -1.2 * REACH, 1.2 * REACH)


def _thresholds(plot: Plot) -> None:
    def lines() -> Floats:
        return np.array([[[x, y] for y in plot.window()[2:]] for x in (-_DELTA, _DELTA)])

    def top(end: int) -> Floats:
        return np.asarray(lines()[end, 1])

    plot.path(lines, "muted", width=1.5, dash="dotted", z=LINE - 1).shown()
    for end, name in enumerate(("-δ", "δ")):
        plot.label(math(name), partial(top, end), "ink", toward=(1, 1), gap=8).shown()


class LossChart(Plot):
    """The three losses, which can turn into their pulls. A rider on each is at the residual in `misses`."""

    def __init__(self, parent: Group, box: Box, misses: Callable[[], dict[str, float]]) -> None:
        self._slopes, self._misses = Signal(0.0), Derived(misses)
        up = Axis(lambda: "pull" if self._slopes() > 0.5 else "loss of one row", -0.3, 9)
        super().__init__(parent, box, _residual_axis(), up)
        _thresholds(self)
        self.curves = [
            self.path(partial(self._at, key, _RESIDUALS), method.colour, dash=method.dash)
            for key, method in METHODS.items()
        ]
        self.riders = [self._rider(key) for key in METHODS]
        self.names = self._names(robust.losses, (-3.7, RIGHT), (-2.7, (-1, 1)), (-4.6, (0.4, -1)))
        self.pull_names = self._names(robust.pulls, (-3.6, (1, 1)), (-3.4, UP), (-3.9, DOWN))

    def _names(
        self, of: Callable[..., dict[str, Floats]], *places: tuple[float, tuple[float, float]]
    ) -> list[Mark]:
        return [
            self.label(
                method.name, (x, float(of(x, threshold=_DELTA)[key])), method.colour, toward=side, size=30
            )
            for (key, method), (x, side) in zip(METHODS.items(), places, strict=True)
        ]

    def differentiate(self) -> Tween:
        return self._slopes.to(1.0) & self.zoom(y=(-1.2 * REACH, 1.2 * REACH))

    def _at(self, key: str, residuals: Floats | float) -> Floats:
        loss, pull = (of(residuals, threshold=_DELTA)[key] for of in (robust.losses, robust.pulls))
        return np.stack([residuals, lerp(loss, pull, self._slopes())], axis=-1)

    def _rider(self, key: str) -> Mark:
        return self.dots(lambda: self._at(key, self._misses()[key]), METHODS[key].colour, radius=9, glow=True)

    def tangents(self) -> list[Mark]:
        """The slope of each loss at its rider."""

        def tangent(key: str) -> Mark:
            def ends() -> Floats:
                miss = self._misses()[key]
                step = np.array([1, robust.pulls(miss, threshold=_DELTA)[key]])
                return self._at(key, miss) + np.outer([-0.8, 0.8], step)

            return self.path(ends, "ink", width=2.5, z=DOT - 1)

        return [tangent(key) for key in METHODS]


def weight_chart(parent: Group, box: Box, spots: Callable[[], Floats]) -> Plot:
    """Huber's weight against the residual. The last of the `spots` stays at the edge if it lies beyond."""
    chart = Plot(parent, box, _residual_axis(), Axis(f"weight {math('w')}", 0, 1.14))
    _thresholds(chart)
    weights = robust.huber_weights(_RESIDUALS, threshold=_DELTA)
    chart.path(np.column_stack([_RESIDUALS, weights]), "column").shown()
    chart.dots(lambda: spots()[:-1], radius=lambda: 8 * np.sqrt(spots()[:-1, 1]), opacity=0.85).shown()
    last = Derived(lambda: np.minimum(spots()[-1], (REACH, 1)))
    chart.dots(last, "residual", radius=8, glow=True, z=FRONT + 1).shown()
    chart.arrow(last, lambda: np.minimum(spots()[-1], (1.2 * REACH, 1)), "residual", width=4).shown()
    return chart


def vote_chart(parent: Group, box: Box, trials: Trials) -> Plot:
    """A bar for each trial so far, with the leader marked."""
    votes, leader = trials.found.votes, trials.leader
    rows = trials.found.inliers.shape[1]
    across, up = (
        Axis("trial", 0.3, len(votes) + 0.7, "whole"),
        Axis("rows in the band", 0, 1.15 * rows, "whole"),
    )
    chart = Plot(parent, box, across, up)
    corners = np.array([[-0.38, 0], [0.38, 0], [0.38, 1], [-0.38, 1]])

    def bars() -> Floats:
        heights = votes * np.clip(trials.tried() - np.arange(len(votes)), 0, 1)
        return np.stack(
            [corners[:, 0] + 1 + np.arange(len(votes))[:, None], np.outer(heights, corners[:, 1])], -1
        )

    chart.area(bars, "muted", opacity=0.5).shown()
    chart.area(lambda: bars()[leader()], RANSAC.colour, opacity=1).shown()
    best = Derived(lambda: f"best: {votes[leader()]}" if trials.tried() >= 1 else "")
    chart.label(best, lambda: (leader() + 1, votes[leader()]), RANSAC.colour).shown()
    return chart
