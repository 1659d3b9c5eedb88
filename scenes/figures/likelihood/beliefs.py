"""Gaussian beliefs about a line, and about its slope alone."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.likelihood.profiles import SLOPE

from ols_core.arrays import Floats
from ols_core.likelihood import Belief, SlopeEvidence, towards_negative_log
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.panel import DOWN, UP
from olsanim.stage.plot import Plot, Window
from olsanim.stage.signals import Derived, Live, Tween
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis

Dial = Callable[[], float]
_STAGES = "scaled to their peaks", "logarithm", "minus the logarithm"


class BeliefPlot(Plot):
    """A prior and its posterior over a line's level and slope, at one and two standard deviations.

    `away` is the sign of the least-squares slope, which decides where the names stand.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        level: str,
        prior: Callable[[], Belief],
        posterior: Callable[[], Belief],
        rows: Dial,
        away: float,
    ) -> None:
        window = Window.around(prior().ellipses(2.6), pad=0)
        super().__init__(parent, box, Axis(level, *window[:2]), Axis(SLOPE, *window[2:]))
        self.colour = lambda: Mix("column", "fit", min(rows(), 1.0))
        self.beliefs = [
            *self._belief("prior", prior, "column", away),
            *self._belief(lambda: "posterior" if rows() > 0.5 else "", posterior, self.colour, -away),
        ]

    def strip(self, lever: float, y: float, reach: float) -> list[Mark]:
        """The lines that pass within `reach` of a row, which lies `lever` from the mean x."""
        slopes = np.array([self.y_axis.low, self.y_axis.high])
        middle, wide = np.column_stack([y - lever * slopes, slopes]), np.array([reach, 0])
        return [
            self.area(
                np.vstack([middle - share * wide, middle[::-1] + share * wide]), "residual", opacity=0.22
            )
            for share in (1, 0.5)
        ]

    def close_in(self, belief: Belief) -> Tween:
        window = Window.around(belief.ellipses(6), pad=0)
        return self.zoom(window[:2], window[2:])

    def _belief(
        self, name: Live[str], belief: Callable[[], Belief], colour: Live[Colour], side: float
    ) -> list[Mark]:
        """Two ellipses, with a name below them (`side` 1) or above (-1)."""
        ellipses = Derived(lambda: belief().ellipses([1, 2]))

        def edge() -> Floats:
            return np.asarray(ellipses()[1, np.argmin(side * ellipses()[1, :, 1])])

        return [
            self.area(ellipses, colour, opacity=0.13),
            self.path(ellipses, colour, width=2.5),
            self.label(name, edge, colour, toward=(0, side)),
        ]


class ProductPlot(Plot):
    """Over the slope: a prior of spread `tau`, the likelihood, and their product, each scaled to its peak.

    Once `logged` they are parabolas at one scale, of which the first two add up to the third.
    """

    def __init__(self, parent: Group, box: Box, rows: SlopeEvidence, tau: Dial, logged: Dial) -> None:
        margin = max(0.7 * abs(rows.slope), 3.5 * rows.sd)
        low, high = min(0, rows.slope) - margin, max(0, rows.slope) + margin
        up = Axis(lambda: _STAGES[round(2 * logged())], -0.15, 1.22, "none")
        super().__init__(parent, box, Axis(SLOPE, low, high), up)
        self.path([(low, 0), (high, 0)], "muted", width=1.5).shown()
        self._peaks = Derived(lambda: np.array([0, rows.slope, rows.ridge_slope(tau())]))
        near = np.linspace(-5, 5, 41) * rows.sd

        def curves() -> Floats:
            slopes = np.union1d(
                np.linspace(low, high, 121), np.clip(self._peaks()[:, None] + near, low, high)
            )
            prior, likelihood = rows.surprises(slopes, tau=tau())
            lift = (prior + likelihood).min()
            edge = max(2.2 * lift, 3)
            surprises = np.array([prior, likelihood, prior + likelihood - lift])
            heights = towards_negative_log(surprises, edge=edge, amount=logged(), lowest=-np.inf)
            heights[2] += max(0, 2 * logged() - 1) * lift / edge
            return np.stack(np.broadcast_arrays(slopes, heights), axis=-1)

        self._points, self._logged = Derived(curves), logged
        self.curves = [
            self._curve(0, "prior", "penalty", "column"),
            self._curve(1, "likelihood", "squares", "residual"),
            self._curve(2, "posterior", "sum", "fit"),
        ]
        self.peak = self.dots(lambda: self._turning_point(2), "fit", radius=10, glow=True, z=FRONT).shown()
        self.segments(
            lambda: self._turning_point(2), lambda: (self._peaks()[2], up.low), "fit", dash="dotted"
        ).shown()

    def _turning_point(self, which: int) -> Floats:
        slope = self._peaks()[which]
        return np.array([slope, np.interp(slope, *self._points()[which].T)])

    def _curve(self, which: int, name: str, logged_name: str, colour: Colour) -> Mark:
        def under() -> Floats:
            points = self._points()[which]
            return np.vstack([points, points[[-1, 0]] * (1, 0)])

        turned = Derived(lambda: self._logged() > 0.75)
        self.area(under, colour, opacity=lambda: 0.18 * max(0.0, 1 - 2 * self._logged())).shown()
        self.label(
            lambda: logged_name if turned() else name,
            # The posterior's name stands higher, since it sets out from under the likelihood's.
            lambda: self._turning_point(which) + np.array([0, 0.09 * (which == 2) * (1 - self._logged())]),
            colour,
            toward=lambda: DOWN if turned() and which < 2 else UP,
            gap=26 if which == 2 else 12,
            size=34,
        ).shown()
        return self.path(lambda: self._points()[which], colour).shown()
