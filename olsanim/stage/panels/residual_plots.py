"""Small pictures of residuals, without axes: for a line-up, and for a shelf of warning signs."""

import numpy as np

from ols_core import Fit, residuals
from ols_core.arrays import Floats
from ols_core.residuals import Pattern, Tails
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, LINE, Group, Mark
from olsanim.stage.panel import DOWN, UP, Board, Points, array
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.signals import Derived, Live, Signal, lerp, read
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis, span

_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]


def reach(values: Floats) -> float:
    """How far an axis centred on zero must go to hold these values."""
    return 1.15 * float(np.abs(values).max()) or 1.0


def across_axis(fit: Fit, x_name: str) -> Axis:
    return Axis.around("fitted value" if residuals.has_trend(fit) else x_name, residuals.across(fit))


class Tile(Board):
    """A named card of points, `height` above and below its middle. Its dots shrink as it does."""

    def __init__(
        self, parent: Group, box: Box, name: Live[str], spots: Points, height: float, colour: Role = "ink"
    ) -> None:
        super().__init__(parent, box)
        self._spots, self._height = spots, height
        radius = dot_radius(len(array(spots)))
        self.area(_CORNERS, "floor", opacity=1.0, z=GROUND).shown()
        self.label(name, (0.5, 0), colour, toward=DOWN, gap=8, size=36).shown()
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

    def __init__(
        self, parent: Group, box: Box, name: Live[str], spots: Points, height: float, colour: Role = "ink"
    ) -> None:
        super().__init__(parent, box, name, spots, height, colour)
        self.segments((0, 0.5), (1, 0.5), "fit", width=2.5).shown()

    def trace(self, fit: Live[Fit], pattern: Pattern) -> Mark:
        """A line that picks a pattern out."""

        def lines() -> Floats:
            whole = residuals.outline(read(fit), pattern)
            # A fan stops short of the names at the top and the foot.
            return self.placed(whole[:, whole[0, :, 1] < 0.75 * self._height] if pattern == "fan" else whole)

        return self.path(
            lines,
            "ink",
            width=2 if pattern == "runs" else 3.5,
            opacity=0.8,
            dash="solid" if pattern == "runs" else "dashed",
            z=LINE if pattern == "runs" else DOT + 1,
        )

    def name_across(self, words: Live[str]) -> Mark:
        return self.label(lambda: f"{read(words)} →", (0.5, 1), "muted", toward=UP, size=30)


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

        super().__init__(parent, box, lambda: name if self.amount() > 0.3 else "healthy", Derived(spots), 4.0)
        self.across = self.name_across(
            lambda: "row order" if self.in_order() > 0.5 else "fitted value"
        ).shown()
        self.outline = self.trace(fit, pattern)


class TailsTile(Tile):
    """The Q-Q plot of Gaussian noise, until `amount` gives it other tails."""

    def __init__(self, parent: Group, box: Box, tails: Tails, name: str) -> None:
        self.amount = Signal(0.0)
        super().__init__(parent, box, name, Derived(lambda: residuals.ideal_qq(tails, self.amount())), 4.6)
        diagonal = self.placed(np.array([(-2.5, -2.5), (2.5, 2.5)]))
        self.path(diagonal, "ink", width=2.5, dash="dotted", z=LINE).shown()
        self.points.shown()
