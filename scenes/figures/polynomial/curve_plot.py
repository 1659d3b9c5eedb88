"""A curve through the training rows and the held-out rows."""

import numpy as np

from ols_core.arrays import Floats, Indices
from ols_core.polynomials import Split
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    DOWN,
    LINE,
    Box,
    Gap,
    Group,
    Mark,
    Plot,
    Role,
    Signal,
    Switch,
    TextSize,
    Width,
    math,
    span,
)
from olsanim.stage.panels.data import MOST_RESIDUALS, dot_radius, x_axis, y_axis
from olsanim.stage.signals import Live

_GRID_POINTS = 400
_ARROWS = slice(8, None, 32)  # the points of the grid that have one


class CurvePlot(Plot):
    """A table's rows and a model's curve. The held-out rows leave the plot as `lifted` goes to 1.

    `heights` holds the model's value at each x in `everywhere`: the rows, and then a fine `grid`.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, split: Split, opacity: Live[float]) -> None:
        super().__init__(parent, box, x_axis(rows, pad=0.03), y_axis(rows, pad=0.16))
        self._rows = np.column_stack([rows.x, rows.y])
        self._is_crowded = rows.n > MOST_RESIDUALS
        self.grid = np.linspace(*span(rows.x, 0), _GRID_POINTS)
        self.everywhere = np.append(rows.x, self.grid)
        self.heights: Switch[Floats] = Switch(np.zeros_like(self.everywhere))
        self.lifted = Signal(0.0)

        radius = dot_radius(rows.n)
        dot_opacity = 0.55 if self._is_crowded else 1.0
        z = LINE - 1 if self._is_crowded else DOT
        held_out = self._rows[split.held_out]
        rise = np.array([0, 0.25 * self.window().size[1]])
        self.training_dots = self.dots(self._rows[split.train], radius=radius, opacity=dot_opacity, z=z)
        self.held_out_dots = self.dots(held_out, radius=radius, opacity=dot_opacity, z=z)
        self.held_out_rings = self.dots(
            lambda: held_out + self.lifted() * rise,
            "rival",
            radius=radius + Width.THIN,
            ring=True,
            opacity=lambda: dot_opacity * (1 - self.lifted()),
            z=z,
        )
        self.training_residuals = self._residuals(split.train, "residual")
        self.held_out_residuals = self._residuals(split.held_out, "rival")
        self.curve = self.path(self._curve_points, width=Width.THICK, opacity=opacity, z=DOT + 1)

    def _on_grid(self, heights: Floats) -> Floats:
        return np.column_stack([self.grid, heights[len(self._rows) :]])

    def _curve_points(self) -> Floats:
        return self._on_grid(self.heights())

    def _residuals(self, rows: Indices, colour: Role) -> Mark:
        """None are drawn in a crowd, where they would merge into blocks."""
        drawn = rows[:0] if self._is_crowded else rows
        return self.segments(
            self._rows[drawn],
            lambda: np.column_stack([self.everywhere[drawn], self.heights()[drawn]]),
            colour,
        )

    def end_labels(self) -> list[Mark]:
        """Where the rescaled x is −1 and 1."""

        def label(u: int, x: float) -> Mark:
            return self.label(
                math(f"u = {u}"),
                (x, self.y_axis.high),
                "column",
                toward=(-u, 1),
                gap=Gap.TIGHT,
                size=TextSize.LABEL,
            )

        return [label(-1, self.grid.min()), label(1, self.grid.max())]

    def added_term(self, name: str, heights_before: Floats) -> list[Mark]:
        """What a term adds to the model, as arrows from the curve without it."""
        before = self._on_grid(heights_before)
        return [
            self.path(before, "muted", width=Width.THIN, dash="dashed"),
            self.area(lambda: np.vstack([before, self._curve_points()[::-1]]), "column", opacity=0.18),
            self.arrow(
                before[_ARROWS], lambda: self._curve_points()[_ARROWS], "column", width=Width.THIN, z=LINE
            ),
            self.label(name, (self.grid.mean(), self.y_axis.high), "column", toward=DOWN, size=TextSize.BODY),
        ]
