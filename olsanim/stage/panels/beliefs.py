"""How likely each slope is, and Gaussian beliefs about a line."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.likelihood import Belief, towards_negative_log
from ols_core.pivoting import Pivot
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.plot import Plot, Window
from olsanim.stage.signals import Derived, Live, Signal, Tween, lerp
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis

Dial = Callable[[], float]
SLOPE = f"slope {math('β_1')}"
_STAGES = "likelihood", "log likelihood", "−log likelihood"


class ProfilePlot(Plot):
    """The likelihood of each slope as a share of its peak or, once `logged`, its negative logarithm."""

    def __init__(
        self, parent: Group, box: Box, pivot: Pivot, slope: Dial, sigma: Dial, laplace: Dial, logged: Dial
    ) -> None:
        low, high = pivot.slope - pivot.reach, pivot.slope + pivot.reach
        y = Axis(lambda: _STAGES[round(2 * logged())], -0.04, 1.24, "none")
        super().__init__(parent, box, Axis.around(SLOPE, [low, high], pad=0.03), y)
        # A large table's peak is a spike, so the points crowd round it.
        near = pivot.reach * np.sinh(np.linspace(-5, 5, 121)) / np.sinh(5) / 2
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

        def mark(place: float, name: str, colour: Colour, height: float, side: float) -> list[Mark]:
            top = (place, height)
            return [
                self.path([(place, 0), top], colour, width=3, dash="dotted"),
                self.label(name, top, colour, toward=(side, -1), gap=6),
            ]

        shown, self.traced = Derived(heights), Signal(False)
        self.area(under, "residual", opacity=lambda: 0.18 * (1 - logged())).shown()
        self.curve = self.path(so_far, "residual", width=4).shown()
        self.dot = self.dots(
            lambda: at(slope()), lambda: Mix("fit", "rival", laplace()), radius=10, glow=True, z=FRONT
        ).shown()
        self.best = mark(pivot.slope, "least squares", "optimum", 1.08, 0)
        self.rival = mark(
            pivot.absolute_slope,
            "least absolute",
            "rival",
            0.86,
            np.copysign(1, pivot.absolute_slope - pivot.slope),
        )


class BeliefPlot(Plot):
    """A prior and its posterior over a line's height and slope, at one and two standard deviations.

    `away` is the sign of the least-squares slope, which decides where the names stand.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        height: str,
        prior: Callable[[], Belief],
        posterior: Callable[[], Belief],
        rows: Dial,
        away: float,
    ) -> None:
        window = Window.around(prior().ellipses(2.6), pad=0)
        super().__init__(parent, box, Axis(height, *window[:2]), Axis(SLOPE, *window[2:]))
        self._away = away
        self.colour = lambda: Mix("column", "fit", min(rows(), 1.0))
        self.prior, self.posterior = self.rings(prior, "column"), self.rings(posterior, self.colour)
        for mark in (*self.prior, *self.posterior):
            mark.shown()
        self.peak = self.dots(lambda: posterior().mean, self.colour, radius=5.5, z=FRONT).shown()
        self.name("prior", prior, "column", (0, -away)).shown()
        self.name(lambda: "posterior" if rows() > 0.5 else "", posterior, "fit", (0, -away)).shown()

    def wake(self, belief: Belief) -> Mark:
        """The outline that a belief leaves behind."""
        return self.path(belief.ellipses(2), "fit", width=1.6, opacity=0.5)

    def rings(self, belief: Callable[[], Belief], colour: Live[Colour]) -> list[Mark]:
        ellipses = Derived(lambda: belief().ellipses([1, 2]))
        return [self.area(ellipses, colour, opacity=0.13), self.path(ellipses, colour, width=2.5)]

    def name(
        self, text: Live[str], belief: Callable[[], Belief], colour: Colour, side: tuple[float, float]
    ) -> Mark:
        """A label outside a belief's outer ellipse, on the `side` (across, up) of its peak."""

        def edge() -> Floats:
            peak = belief().mean
            across, up = peak + side * np.abs(belief().ellipses(2)[0] - peak).max(axis=0)
            return np.array([np.clip(across, *self.window()[:2]), up])

        return self.label(text, edge, colour, toward=(side[0], -side[1]), gap=14)

    def reference(self, likelihood: Belief) -> list[Mark]:
        """What the rows say alone, round the least-squares answer."""
        name = self.name("likelihood", lambda: likelihood, "optimum", (0, self._away))
        return [
            *self.rings(lambda: likelihood, "optimum"),
            self.dots(likelihood.mean, "optimum", radius=5),
            name,
        ]

    def frame_down_to_zero(self, belief: Belief) -> Tween:
        """Zoom to a belief, and to the slopes between it and zero."""
        near = belief.mean + (belief.ellipses(4)[0] - belief.mean) * (2.5, 1)
        window = Window.around([near, near - (0, belief.mean[1])], pad=0.12)
        return self.zoom((window.x_low, window.x_high), (window.y_low, window.y_high))
