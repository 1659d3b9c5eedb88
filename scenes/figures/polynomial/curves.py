"""A curve through training rows and held-back rows, and its loss on each."""

import numpy as np

from ols_core.arrays import Floats, Indices
from ols_core.polynomials import ErrorCurves, Split
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN
from olsanim.stage.panels.data import MOST_RESIDUALS, dot_radius, x_axis, y_axis
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Live, Signal, Switch, read
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis, span


class CurvePlot(Plot):
    """`heights` holds a model's value at each x in `everywhere`: the rows, and then a fine grid.

    The held-back rows leave the plot as `lifted` goes to 1.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, split: Split, opacity: Live[float]) -> None:
        super().__init__(parent, box, x_axis(rows, pad=0.03), y_axis(rows, pad=0.16))
        self._spots, self.grid = np.column_stack([rows.x, rows.y]), slice(rows.n, None)
        self.everywhere = np.append(rows.x, np.linspace(*span(rows.x, 0), 400))
        self.heights: Switch[Floats] = Switch(np.zeros_like(self.everywhere))
        self.lifted = Signal(0.0)
        radius, crowded = dot_radius(rows.n), rows.n > MOST_RESIDUALS
        z, thin = (LINE - 1, 0.55) if crowded else (DOT, 1.0)
        held = self._spots[split.held]
        rise = np.array([0, 0.25 * self.window().size[1]])
        self.points = self.dots(self._spots[split.train], radius=radius, opacity=thin, z=z)
        self.unmarked = self.dots(held, radius=radius, opacity=thin, z=z)
        self.held = self.dots(
            lambda: held + self.lifted() * rise,
            "rival",
            radius=radius + 2,
            ring=True,
            opacity=lambda: thin * (1 - self.lifted()),
            z=z,
        )
        self.gaps, self.held_gaps = self._gaps(split.train, "residual"), self._gaps(split.held, "rival")
        self.curve = self.path(lambda: self._at(self.grid), width=5, opacity=opacity, z=DOT + 1)

    def _at(self, which: slice | Indices) -> Floats:
        return np.column_stack([self.everywhere[which], self.heights()[which]])

    def _gaps(self, rows: Indices, colour: Role) -> Mark:
        # In a crowd they would merge into blocks.
        some = rows[:0] if len(self._spots) > MOST_RESIDUALS else rows
        return self.segments(self._spots[some], lambda: self._at(some), colour)

    def name_ends(self) -> list[Mark]:
        """Where the rescaled x is −1 and 1."""
        ends = zip(self.everywhere[self.grid][[0, -1]], (-1, 1), strict=True)
        return [
            self.label(math(f"u = {u}"), (x, self.y_axis.high), "column", toward=(-u, 1), gap=6, size=34)
            for x, u in ends
        ]

    def added_to(self, before: Floats, name: str) -> list[Mark]:
        """What has been added to the heights `before`, as arrows up to the curve."""
        below = np.column_stack([self.everywhere, before])[self.grid]
        some = slice(8, None, 32)
        return [
            self.path(below, "muted", width=2.5, dash="dashed"),
            self.area(lambda: np.vstack([below, self._at(self.grid)[::-1]]), "column", opacity=0.18),
            self.arrow(below[some], lambda: self._at(self.grid)[some], "column", width=3, z=LINE),
            self.label(name, (below[200, 0], self.y_axis.high), "column", toward=DOWN, size=44),
        ]


class LossCurves(Plot):
    """Training and held-back loss against the degree."""

    def __init__(self, parent: Group, box: Box, curves: ErrorCurves, variance: float) -> None:
        self._losses = losses = np.array([curves.training, curves.held])
        highest = min(float(losses.max()), 30 * variance)
        if losses.min() > 1e-9 * variance:
            y = Axis.around("loss (log scale)", [losses.min(), highest], "log", pad=0.2)
        else:
            y = Axis.around("loss", [0, max(highest, 1e-3 * variance)], pad=0.2)
        super().__init__(parent, box, Axis("degree", -0.5, len(curves.fits) - 0.5, "whole"), y)

    def curve(self, degree: Live[int], reached: Live[float], *, held: bool) -> list[Mark]:
        """One loss up to the degree `reached`, a marker at `degree`, and its name."""
        own, other = self._losses[::-1] if held else self._losses
        colour: Role = "rival" if held else "residual"
        points = np.column_stack([np.arange(len(own)), own])
        # The curve that ends higher is named above both, and the other below both.
        is_upper = own[-1] >= other[-1] if held else own[-1] > other[-1]
        last = self._losses[:, 2 * len(own) // 3 :]
        spot = len(own) - 1, min(last.max() if is_upper else last.min(), self.y_axis.high)
        return [
            self.path(
                lambda: so_far(points, read(reached)), colour, width=3.5, dash="dashed" if held else "solid"
            ),
            self.dots(lambda: points[read(degree)], colour, radius=14 if held else 8, ring=held),
            self.label(
                "held back" if held else "training", spot, colour, toward=(0, -1 if is_upper else 1), gap=18
            ),
        ]

    def band(self, low: float, high: float) -> Mark:
        left, right = self.x_range()
        return self.area([(left, low), (right, low), (right, high), (left, high)], "rival", z=GROUND)

    def pointer(self, at: float, name: str) -> list[Mark]:
        top = (at, self.y_axis.high)
        return [
            self.segments((at, self.y_axis.low), top, "ink", width=2, dash="dotted"),
            self.label(name, top, toward=(1, 1), gap=10),
        ]
