"""A prior on the slope, times the likelihood."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.likelihood.negative_log import area_under, axis_title, fading_out
from olsanim.scenes.figures.likelihood.profile import SLOPE_AXIS

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import SlopeLikelihood, towards_negative_log
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    LINE,
    UP,
    Axis,
    Box,
    Colour,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Signal,
    TextSize,
    Width,
)


class _Curves(NamedTuple):
    prior: Floats
    likelihood: Floats
    posterior: Floats


class ProductPlot(Plot):
    """Over the slope: a prior of spread `tau`, the likelihood, and their product, each scaled to its peak.

    Once `logged` they are parabolas at one scale, of which the first two add up to the third.
    """

    def __init__(
        self, parent: Group, box: Box, likelihood: SlopeLikelihood, tau: Callable[[], float]
    ) -> None:
        self._likelihood = likelihood
        self._tau = tau
        self.logged = Signal(0.0)
        margin = max(0.7 * abs(likelihood.slope), 3.5 * likelihood.sd)
        across = Axis(SLOPE_AXIS, min(0, likelihood.slope) - margin, max(0, likelihood.slope) + margin)
        # A short panel needs a larger share of its height for the names above the peaks.
        headroom = 5.5 * parent.theme.scaled(TextSize.LABEL) / box.height
        up = Axis(self._title, -0.15, 1 + headroom, "none")
        super().__init__(parent, box, across, up)
        self.line((0, 0), "muted", width=Width.HAIRLINE, z=LINE).shown()

        curves = Derived(self._curves)
        self.prior = self._curve(lambda: curves().prior, "column")
        self.likelihood = self._curve(lambda: curves().likelihood, "residual")
        self.posterior = self._curve(lambda: curves().posterior, "fit")

        peak = Derived(lambda: _point_at(likelihood.ridge_slope(tau()), curves().posterior))
        self._name_factor("prior", "penalty", lambda: _point_at(0, curves().prior), "column")
        self._name_factor(
            "likelihood", "squares", lambda: _point_at(likelihood.slope, curves().likelihood), "residual"
        )
        self._name_product(peak)
        self.peak = self.dots(peak, "fit", radius=Radius.LARGE, glow=True, z=FRONT).shown()
        self.segments(peak, lambda: (peak()[0], up.low), "fit", dash="dotted").shown()

    def _title(self) -> str:
        return axis_title(self.logged(), "scaled to their peaks", "logarithm", "minus the logarithm")

    def _is_turned_over(self) -> bool:
        return self.logged() > 0.75

    def _slopes(self) -> Floats:
        """Evenly spaced, with more round each peak."""
        likelihood = self._likelihood
        low, high = self.x_axis.low, self.x_axis.high
        peaks = np.array([0, likelihood.slope, likelihood.ridge_slope(self._tau())])
        near_peaks = peaks[:, None] + np.linspace(-5, 5, 41) * likelihood.sd
        return np.union1d(np.linspace(low, high, 121), np.clip(near_peaks, low, high))

    def _curves(self) -> _Curves:
        slopes = self._slopes()
        prior, likelihood = self._likelihood.negative_logs(slopes, tau=self._tau())
        least_sum = (prior + likelihood).min()
        edge = max(2.2 * least_sum, 3)

        def points(negative_log: Floats, lift: float = 0.0) -> Floats:
            heights = towards_negative_log(negative_log, edge=edge, amount=self.logged(), lowest=-np.inf)
            return np.column_stack([slopes, heights + lift])

        # The product is scaled to its peak, but the sum is not measured from its least.
        lift = max(0, 2 * self.logged() - 1) * least_sum / edge
        return _Curves(points(prior), points(likelihood), points(prior + likelihood - least_sum, lift))

    def _curve(self, points: Callable[[], Floats], colour: Colour) -> Mark:
        self.area(
            lambda: area_under(points()), colour, opacity=lambda: 0.18 * fading_out(self.logged())
        ).shown()
        return self.path(points, colour).shown()

    def _name_factor(self, name: str, logged_name: str, peak: Callable[[], Floats], colour: Colour) -> None:
        self.label(
            lambda: logged_name if self._is_turned_over() else name,
            peak,
            colour,
            toward=lambda: DOWN if self._is_turned_over() else UP,
            size=TextSize.LABEL,
        ).shown()

    def _name_product(self, peak: Callable[[], Floats]) -> None:
        """This name stands higher, since it sets out from under the likelihood's."""
        self.label(
            lambda: "sum" if self._is_turned_over() else "posterior",
            lambda: peak() + np.array([0, 0.09 * (1 - self.logged())]),
            "fit",
            gap=Gap.WIDE,
            size=TextSize.LABEL,
        ).shown()


def _point_at(slope: float, curve: Floats) -> Floats:
    return np.array([slope, np.interp(slope, *curve.T)])
