"""Pictures of residuals: cards for a line-up and for warning signs, and a plot of what a table shows."""

import numpy as np

from ols_core import Fit, quantiles, residuals
from ols_core.arrays import Floats
from ols_core.quantiles import Tails
from ols_core.residuals import Diagnosis, Pattern
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, LINE, Group, Mark
from olsanim.stage.panel import DOWN, UP, Board, Panel, Points, array
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, lerp
from olsanim.stage.ticks import Axis, span

_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]


def reach(values: Floats) -> float:
    """How far an axis centred on zero must go to hold these values."""
    return 1.3 * float(np.abs(values).max()) or 1.0


def across_axis(fit: Fit, x_name: str) -> Axis:
    return Axis.around("fitted value" if residuals.has_trend(fit) else x_name, residuals.across(fit))


def _trace(panel: Panel, lines: Points, pattern: Pattern) -> Mark:
    if pattern == "runs":
        return panel.path(lines, "ink", width=2, opacity=0.8)
    return panel.path(lines, "ink", width=3.5, opacity=0.8, dash="dashed", z=DOT + 1)


class FindingsPlot(Plot):
    """A table's residuals, with `findings` that mark what is wrong. Runs are drawn in row order."""

    def __init__(self, parent: Group, box: Box, fit: Fit, across: Axis, found: Diagnosis) -> None:
        along, height = residuals.across(fit), reach(fit.residuals)
        if found.pattern == "runs":
            along = np.arange(float(fit.n))
            across = Axis.around("row order", along, "whole")
        super().__init__(parent, box, across, Axis("residual", -height, height))
        self.spots, radius = np.column_stack([along, fit.residuals]), dot_radius(fit.n)
        self.line((0, 0)).shown()
        self.dots(self.spots, "residual", radius=radius).shown()
        self.findings = [self.dots(self.spots[found.singled_out], "ink", radius=radius + 10, ring=True)]
        if found.pattern:
            lines = residuals.outline(fit, found.pattern, without=found.singled_out)
            self.findings.append(_trace(self, lines, found.pattern))


class Tile(Board):
    """A named card of points, `height` above and below its middle. Its dots shrink as it does."""

    def __init__(self, parent: Group, box: Box, name: str, spots: Points, height: float) -> None:
        super().__init__(parent, box)
        self._spots, self._height = spots, height
        radius = dot_radius(len(array(spots)))
        self.area(_CORNERS, "floor", opacity=1.0, z=GROUND).shown()
        self.label(name, (0.5, 0), toward=DOWN, gap=8, size=36).shown()
        self.points = self.dots(
            lambda: self.placed(array(spots)),
            "residual",
            radius=lambda: radius * min(1.2, 0.4 + self.box().height / 1000),
        )
        self.border = self.path(_CORNERS, "data", width=5, z=DOT + 1)

    def placed(self, points: Floats) -> Floats:
        low, high = span(array(self._spots)[:, 0], 0.07)
        return np.asarray((points - (low, self._height)) / (high - low, -2 * self._height))


class ResidualTile(Tile):
    """Residuals about a zero line."""

    def __init__(self, parent: Group, box: Box, name: str, spots: Points, height: float) -> None:
        super().__init__(parent, box, name, spots, height)
        self.segments((0, 0.5), (1, 0.5), "fit", width=2.5).shown()


class Specimen(ResidualTile):
    """Simulated residuals, healthy until `amount` gives them a pattern. `in_order` puts them in row order."""

    def __init__(self, parent: Group, box: Box, pattern: Pattern, name: str) -> None:
        self.amount, self.in_order = Signal(0.0), Signal(0.0)
        fit = Derived(lambda: residuals.specimen(pattern, self.amount()))
        rows = np.arange(fit().n)

        def spots() -> Floats:
            fitted = fit().fitted
            places = np.interp(rows, rows[[0, -1]], span(fitted, 0))
            return np.column_stack(
                [rows if self.in_order() == 1 else lerp(fitted, places, self.in_order()), fit().residuals]
            )

        super().__init__(parent, box, name, Derived(spots), 4.0)
        self.across = self.label(
            lambda: "row order →" if self.in_order() > 0.5 else "fitted value →", (0.5, 1), "muted", toward=UP
        ).shown()
        self.outline = _trace(self, lambda: self.placed(residuals.outline(fit(), pattern)), pattern)


class TailsTile(Tile):
    """The Q-Q plot of Gaussian noise, until `amount` gives it other tails. Its density is in a corner."""

    def __init__(self, parent: Group, box: Box, tails: Tails, name: str) -> None:
        self.amount = Signal(0.0)
        super().__init__(parent, box, name, Derived(lambda: quantiles.ideal_qq(tails, self.amount())), 4.6)
        diagonal = self.placed(np.array([(-2.5, -2.5), (2.5, 2.5)]))
        self.path(diagonal, "ink", width=2.5, dash="dotted", z=LINE).shown()

        def density() -> Floats:
            values, heights = quantiles.ideal_density(tails, self.amount()).T
            return np.column_stack([0.76 + 0.05 * np.clip(values, -4, 4), 0.94 - 0.28 * heights])

        shape = Derived(density)
        self.area(shape, "residual").shown()
        self.path(shape, "residual", width=2.5).shown()
        self.points.shown()
