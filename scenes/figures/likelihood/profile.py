"""How likely each slope is."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.likelihood.bells import NoiseDensity
from olsanim.scenes.figures.likelihood.negative_log import area_under, axis_title

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import SlopeProfile, towards_negative_log
from olsanim.stage.kit import (
    FRONT,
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
    Width,
    lerp,
    math,
)

SLOPE_AXIS = f"slope {math('β_1')}"
# A large table's peak is a spike, so the points of a curve crowd round it.
_NEAR_A_PEAK = np.sinh(np.linspace(-5, 5, 121)) / np.sinh(5)


class ProfilePlot(Plot):
    """The likelihood of each slope as a share of its peak or, once logged, its negative logarithm.

    Until `is_traced`, the curve ends at the current slope.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        profile: SlopeProfile,
        slope: Callable[[], float],
        density: NoiseDensity,
    ) -> None:
        self._profile = profile
        self._slope = slope
        self._density = density
        self._slopes = _slopes_to_draw(profile)
        across = Axis.around(SLOPE_AXIS, self._slopes, pad=0.03)
        super().__init__(parent, box, across, Axis(self._title, -0.04, 1.24, "none"))
        self._laplace_log_likelihood = profile.laplace_log_likelihood(self._slopes)
        self._heights = Derived(self._curve_heights)
        self.is_traced = Signal(False)

        self.area(
            lambda: area_under(self._curve()), "residual", opacity=lambda: 0.18 * (1 - density.logged())
        ).shown()
        self.path(self._curve, "residual").shown()
        self.dots(self._current_point, density.colour, radius=Radius.LARGE, glow=True, z=FRONT).shown()
        self.least_squares = self._marker("least squares", (profile.slope, 1.08), "optimum", side=0)
        outwards = np.copysign(1, profile.absolute_slope - profile.slope)
        self.least_absolute = self._marker("absolute", (profile.absolute_slope, 0.86), "rival", side=outwards)

    def _title(self) -> str:
        return axis_title(self._density.logged(), "likelihood", "log likelihood", "−log likelihood")

    def _curve_heights(self) -> Floats:
        gaussian = self._profile.log_likelihood(self._slopes, sigma=self._density.sigma())
        laplace = self._laplace_log_likelihood
        blend = lerp(gaussian - gaussian.max(), laplace - laplace.max(), self._density.laplace())
        negative_log = blend.max() - blend
        return towards_negative_log(negative_log, edge=negative_log.max() or 1, amount=self._density.logged())

    def _current_point(self) -> Floats:
        return np.array([self._slope(), np.interp(self._slope(), self._slopes, self._heights())])

    def _curve(self) -> Floats:
        points = np.column_stack([self._slopes, self._heights()])
        if self.is_traced():
            return points
        return np.vstack([points[self._slopes < self._slope()], self._current_point()])

    def _marker(self, name: str, top: tuple[float, float], colour: Colour, *, side: float) -> list[Mark]:
        slope, _ = top
        return [
            self.path([(slope, 0), top], colour, width=Width.THIN, dash="dotted"),
            self.label(name, top, colour, toward=(side, -1), gap=Gap.TIGHT),
        ]


def _slopes_to_draw(profile: SlopeProfile) -> Floats:
    low = profile.slope - profile.half_range
    high = profile.slope + profile.half_range
    offsets = profile.half_range * _NEAR_A_PEAK / 2
    near_peaks = np.append(profile.slope + offsets, profile.absolute_slope + offsets[::2])
    return np.union1d(np.linspace(low, high, 161), np.clip(near_peaks, low, high))
