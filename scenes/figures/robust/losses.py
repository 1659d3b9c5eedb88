"""Each fit's cost, pull and weight against the residual."""

from functools import partial

import numpy as np
from olsanim.scenes.figures.robust.fits_plot import FitsPlot
from olsanim.scenes.figures.robust.methods import LOSS_METHODS

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.stage.kit import (
    DOWN,
    LINE,
    RIGHT,
    UP,
    Axis,
    Box,
    Gap,
    Group,
    Mark,
    Plot,
    Signal,
    Tween,
    Width,
    hide,
    lerp,
    math,
    show,
)

# Residuals here are in robust standard deviations.
HIGHEST_RESIDUAL = 3.6  # that the point is given
_EDGE = 4.8
_DELTA = robust.HUBER_TUNING
# Residuals to draw curves through, with the corners and both sides of the absolute loss's jump.
_RESIDUALS = np.sort([*np.linspace(-_EDGE, _EDGE, 96), -_DELTA, _DELTA, -1e-9, 1e-9])


class LossChart(Plot):
    """The three costs, which turn into pulls and then weights. A marker on each follows a plot's point."""

    def __init__(self, parent: Group, box: Box, plot: FitsPlot) -> None:
        self._plot = plot
        self._as_pulls = Signal(0.0)
        self._shows_weights = Signal(False)
        across = Axis(f"residual {math('e')}, in robust SDs", -_EDGE, _EDGE)
        super().__init__(parent, box, across, Axis(self._quantity, -0.3, 9))
        self._add_threshold(-_DELTA, "-δ")
        self._add_threshold(_DELTA, "δ")
        self.curves = {
            key: self.path(partial(self._on_curve, key, _RESIDUALS), method.colour, dash=method.dash)
            for key, method in LOSS_METHODS.items()
        }
        self.markers = {
            key: self.dots(partial(self._marked, key), method.colour, glow=True)
            for key, method in LOSS_METHODS.items()
        }
        self.cost_names = [
            self._name("squared", at=-3.7, toward=RIGHT),
            self._name("absolute", at=-2.7, toward=(-1, 1)),
            self._name("huber", at=-4.6, toward=(0.4, -1)),
        ]
        self.pull_names = [
            self._name("squared", at=-3.6, toward=(1, 1)),
            self._name("absolute", at=-3.4, toward=UP),
            self._name("huber", at=-3.9, toward=DOWN),
        ]
        self._weight_names = [
            self._name("squared", at=-3.6, toward=UP),
            self._name("huber", at=-3.4, toward=(1, 1)),
        ]

    def _quantity(self) -> str:
        if self._shows_weights():
            return "weight"
        return "pull" if self._as_pulls() > 0.5 else "cost of one row"

    def _add_threshold(self, x: float, name: str) -> None:
        def top() -> tuple[float, float]:
            return x, self.window().y_high

        self.segments(
            lambda: (x, self.window().y_low), top, "muted", width=Width.HAIRLINE, dash="dotted", z=LINE - 1
        ).shown()
        self.label(math(name), top, toward=(1, 1), gap=Gap.TIGHT).shown()

    def _name(self, key: str, *, at: float, toward: tuple[float, float]) -> Mark:
        method = LOSS_METHODS[key]
        return self.label(method.name, partial(self._on_curve, key, at), method.colour, toward=toward)

    def _heights(self, key: str, residuals: Floats | float) -> Floats:
        if not self._shows_weights():
            costs = robust.losses(residuals, threshold=_DELTA)[key]
            pulls = robust.psi(residuals, threshold=_DELTA)[key]
            return np.asarray(lerp(costs, pulls, self._as_pulls()))
        if key == "huber":
            return robust.huber_weights(residuals, threshold=_DELTA)
        return np.ones(np.shape(residuals))

    def _on_curve(self, key: str, residuals: Floats | float) -> Floats:
        return np.stack([residuals, self._heights(key, residuals)], axis=-1)

    def _residual(self, key: str) -> float:
        return self._plot.fits().scaled_residual(key, self._plot.point())

    def _marked(self, key: str) -> Floats:
        return self._on_curve(key, self._residual(key))

    def huber_weight(self) -> float:
        """Of the plot's point."""
        return float(robust.huber_weights(self._residual("huber"), threshold=_DELTA))

    def tangents(self) -> list[Mark]:
        """The slope of each cost at its marker."""

        def ends(key: str) -> Floats:
            slope = self._plot.fits().pull(key, self._plot.point())
            return np.asarray(self._marked(key) + np.outer([-0.8, 0.8], [1, slope]))

        return [
            self.path(partial(ends, key), method.colour, width=1.5 * Width.HEAVY, opacity=0.4, z=LINE - 1)
            for key, method in LOSS_METHODS.items()
        ]

    def to_pulls(self) -> Tween:
        return self._as_pulls.to(1.0) & self.zoom(y=(-_EDGE, _EDGE))

    def jump_to_weights(self) -> None:
        """At once, since a blend of pulls and weights is neither. Only Huber's curve keeps its marker."""
        self._shows_weights.set(True)
        self.zoom(y=(-0.06, 1.2)).finish()
        hide(
            self.pull_names, self.curves["absolute"], self.markers["absolute"], self.markers["squared"]
        ).finish()
        show(self._weight_names).finish()
