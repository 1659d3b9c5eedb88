"""How likely each residual and each slope is."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.likelihood.bells import Bell

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import Pivot
from ols_core.likelihood import noise_shape, towards_negative_log
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, lerp
from olsanim.stage.theme import Colour
from olsanim.stage.ticks import Axis

SLOPE = f"slope {math('β_1')}"
_STAGES = "likelihood", "log likelihood", "−log likelihood"
# A large table's peak is a spike, so the points of a curve crowd round it.
_NEAR = np.sinh(np.linspace(-5, 5, 121)) / np.sinh(5)


class ProfilePlot(Plot):
    """The likelihood of each slope as a share of its peak or, once `logged`, its negative logarithm."""

    def __init__(self, parent: Group, box: Box, pivot: Pivot, slope: Callable[[], float], bell: Bell) -> None:
        sigma, laplace, logged = bell.sigma, bell.laplace, bell.logged
        low, high = pivot.slope - pivot.reach, pivot.slope + pivot.reach
        y = Axis(lambda: _STAGES[round(2 * logged())], -0.04, 1.24, "none")
        super().__init__(parent, box, Axis.around(SLOPE, [low, high], pad=0.03), y)
        near = pivot.reach * _NEAR / 2
        peaks = np.append(pivot.slope + near, pivot.absolute_slope + near[::2])
        slopes = np.union1d(np.linspace(low, high, 161), np.clip(peaks, low, high))
        absolute = pivot.laplace_log_likelihood(slopes)

        def heights() -> Floats:
            gaussian = pivot.log_likelihood(slopes, sigma=sigma())
            blend = lerp(gaussian - gaussian.max(), absolute - absolute.max(), laplace())
            below = blend.max() - blend
            return towards_negative_log(below, edge=below.max() or 1, amount=logged())

        def so_far() -> Floats:
            """While the curve is being drawn, it ends at the current slope."""
            points = np.column_stack([slopes, shown()])
            return points if self.traced() else np.vstack([points[slopes < slope()], at(slope())])

        def at(place: float) -> Floats:
            return np.array([place, np.interp(place, slopes, shown())])

        def under() -> Floats:
            points = so_far()
            return np.vstack([points, points[[-1, 0]] * (1, 0)])

        shown, self.traced = Derived(heights), Signal(False)
        self.area(under, "residual", opacity=lambda: 0.18 * (1 - logged())).shown()
        self.curve = self.path(so_far, "residual", width=4).shown()
        self.dots(lambda: at(slope()), bell.colour, radius=10, glow=True, z=FRONT).shown()
        self.best = _landmark(self, (pivot.slope, 1.08), "least squares", "optimum", 0)
        side = np.copysign(1, pivot.absolute_slope - pivot.slope)
        self.rival = _landmark(self, (pivot.absolute_slope, 0.86), "absolute", "rival", side)


class BellPlot(Plot):
    """One `bell` face on, with a row's stem at its `residual`, and a `crowd` of stems for the `others`.

    `gaussian` is the bell that it began as.
    """

    def __init__(
        self, parent: Group, box: Box, bell: Bell, residual: Callable[[], float], others: Floats
    ) -> None:
        sigma, p = bell.usual, math("p(e)")
        up = Axis(
            lambda: (f"density {p}", f"log {p}", f"−log {p}")[round(2 * bell.logged())], 0, 1.12, "none"
        )
        super().__init__(parent, box, Axis(f"residual {math('e')}", -4 * sigma, 4 * sigma), up)
        across = sigma * np.linspace(-4, 4, 161)

        def at(residuals: ArrayLike, laplace: float) -> Floats:
            density, surprise = noise_shape(np.append(0, residuals), sigma=sigma, laplace=laplace)
            tallest = noise_shape([0], sigma=sigma, laplace=bell.laplace())[0][0]
            below = surprise[1:] + np.log(tallest / density[0])
            return np.column_stack([residuals, towards_negative_log(below, edge=8, amount=bell.logged())])

        curve, top = Derived(lambda: at(across, bell.laplace())), Derived(lambda: at([residual()], 0)[0])
        self.curve = self.path(curve, bell.colour).shown()
        self.area(curve, bell.colour, opacity=lambda: 0.2 * max(0.0, 1 - 2 * bell.logged())).shown()
        side = -np.copysign(1, residual())
        flank = at([side * sigma], 0)[0]
        self.width = [
            self.segments((0, 0), at([0], 0), "muted", dash="dotted"),
            self.arrow(flank * (0, 1), flank, "ink", width=3.5),
            self.label(math("σ"), flank * (0.5, 1), toward=DOWN, size=40),
        ]
        self.stem = [
            self.segments(lambda: top() * (1, 0), top, width=4),
            self.dots(top, "residual", radius=8),
            self.label(p, top, "residual", toward=lambda: (np.sign(residual()), -0.5), size=40),
        ]
        tops = at(others, 0)
        self.crowd = [
            self.segments(tops * (1, 0), tops, opacity=0.6, width=2),
            self.dots(tops, "residual", radius=5),
        ]
        self.gaussian = [
            self.path(lambda: at(across, 0), "fit", width=3, dash="dashed"),
            self.label(
                "Gaussian",
                lambda: at([lerp(1.3, 3.6, bell.logged() ** 3) * sigma], 0)[0],
                "fit",
                toward=lambda: (1 - 2 * bell.logged() ** 3, -0.6),
            ),
        ]


def _landmark(plot: Plot, top: tuple[float, float], name: str, colour: Colour, side: float) -> list[Mark]:
    return [
        plot.path([(top[0], 0), top], colour, width=3, dash="dotted"),
        plot.label(name, top, colour, toward=(side, -1), gap=6),
    ]
