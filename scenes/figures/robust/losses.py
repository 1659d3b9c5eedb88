"""Each fit's loss, pull and weight against the residual."""

from functools import partial

import numpy as np
from olsanim.scenes.figures.robust.methods import LOSS_METHODS, method_name

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.stage.kit import (
    DOWN,
    LINE,
    UP,
    Axis,
    Box,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Signal,
    TextSize,
    Tween,
    Width,
    hide,
    lerp,
    show,
)
from olsanim.stage.panels.lines import Named
from olsanim.stage.signals import Live, read

# Residuals here are in robust standard deviations.
_EDGE = 4.8
_DELTA = robust.HUBER_TUNING
# Residuals to draw curves through, with the corners and both sides of the absolute loss's jump.
_RESIDUALS = np.sort([*np.linspace(-_EDGE, _EDGE, 96), -_DELTA, _DELTA, -1e-9, 1e-9])


class LossChart(Plot):
    """The three losses, which turn into pulls and then weights. Each has a marker at one `residual`."""

    def __init__(self, parent: Group, box: Box) -> None:
        text = parent.script.text
        self.residual = Signal(2.0)
        self._as_pulls = Signal(0.0)
        self._shows_weights = Signal(False)
        across = Axis(text("labels.residual_axis"), -_EDGE, _EDGE)
        super().__init__(parent, box, across, Axis(lambda: text(self._quantity()), -0.3, 9))
        self.thresholds = [
            *self._threshold(-_DELTA, text("labels.lower")),
            *self._threshold(_DELTA, text("labels.upper")),
        ]
        self.curves = {
            key: self.path(
                partial(self._on_curve, key, _RESIDUALS),
                method.colour,
                dash=method.dash,
                width=method.width,
                z=LINE + 1 / method.width,
            )
            for key, method in LOSS_METHODS.items()
        }
        self.markers = {
            key: self.dots(partial(self.marked, key), method.colour, radius=Radius.LARGE, glow=True)
            for key, method in LOSS_METHODS.items()
        }
        self.loss_names = {
            "squared": self._name("squared", at=-3.7, toward=(1, -1)),
            "absolute": self._name("absolute", at=-3.4, toward=(-1, 1)),
            "huber": self._name("huber", at=-4.6, toward=(1, -1)),
        }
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
            return "labels.weight_axis"
        return "labels.pull_axis" if self._as_pulls() > 0.5 else "labels.loss_axis"

    def _threshold(self, x: float, name: str) -> Named:
        def top() -> tuple[float, float]:
            return x, self.window().y_high

        return Named(
            self.segments(lambda: (x, self.window().y_low), top, "muted", dash="dotted", z=LINE - 1),
            self.label(name, top, toward=(np.sign(x), 1), gap=Gap.NORMAL, size=TextSize.LABEL),
        )

    def _name(self, key: str, *, at: float, toward: tuple[float, float]) -> Mark:
        place = partial(self._on_curve, key, at)
        name = method_name(self.script, key)
        return self.label(name, place, LOSS_METHODS[key].colour, toward=toward, size=TextSize.LABEL)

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

    def marked(self, key: str) -> Floats:
        return self._on_curve(key, self.residual())

    def doubling(self, key: str) -> list[Mark]:
        """A marker, with guides to both axes from it and from a residual of 2."""

        def guides(residual: Live[float]) -> Mark:
            def corners() -> Floats:
                x, y = self._on_curve(key, read(residual))
                return np.array([(x, 0), (x, y), (-_EDGE, y)])

            return self.path(corners, LOSS_METHODS[key].colour, width=Width.THIN, dash="dotted")

        return [guides(2.0), guides(self.residual), self.markers[key]]

    def double(self) -> Tween:
        self.residual.set(2.0)
        return self.residual.to(4.0).during(0.2, 0.7)

    def tangents(self) -> list[Mark]:
        """The slope of each loss at its marker."""

        def ends(key: str) -> Floats:
            slope = float(robust.psi(self.residual(), threshold=_DELTA)[key])
            return np.asarray(self.marked(key) + np.outer([-0.8, 0.8], [1, slope]))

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
        hide(self.pull_names, self.curves["absolute"], self.markers["absolute"]).finish()
        show(self._weight_names, self.markers["huber"]).finish()
