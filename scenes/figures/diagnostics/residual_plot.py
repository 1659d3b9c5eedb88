"""A table's residual plot, with its faults marked."""

import numpy as np

from ols_core import residuals
from ols_core.arrays import Floats
from ols_core.lessons.diagnostics import pattern_outline
from ols_core.residuals import Diagnosis, Pattern
from olsanim.data import Dataset
from olsanim.stage.kit import DOT, Axis, Box, Group, Mark, Plot, Radius, Width, short_name
from olsanim.stage.panel import Panel, Points
from olsanim.stage.panels.data import dot_radius


def residual_limit(values: Floats) -> float:
    """How far an axis centred on zero must go to hold these values."""
    return 1.3 * float(np.abs(values).max()) or 1.0


def horizontal_axis(table: Dataset) -> Axis:
    name = "fitted value" if residuals.has_trend(table.fit) else short_name(table.x_names[0])
    return Axis.around(name, residuals.horizontal(table.fit))


def trace(panel: Panel, outline: Points, pattern: Pattern) -> Mark:
    if pattern == "runs":
        return panel.path(outline, "ink", width=Width.THIN, opacity=0.8)
    return panel.path(outline, "ink", width=Width.MEDIUM, opacity=0.8, dash="dashed", z=DOT + 1)


class ResidualPlot(Plot):
    """A table's residuals, with `findings` that mark what is wrong. Runs are drawn in row order."""

    def __init__(self, parent: Group, box: Box, table: Dataset, diagnosis: Diagnosis) -> None:
        fit = table.fit
        if diagnosis.pattern == "runs":
            along = np.arange(float(fit.n))
            across = Axis.around("row order", along, "whole")
        else:
            along = residuals.horizontal(fit)
            across = horizontal_axis(table)
        limit = residual_limit(fit.residuals)
        super().__init__(parent, box, across, Axis("residual", -limit, limit))
        self.places = np.column_stack([along, fit.residuals])
        radius = dot_radius(fit.n)
        self.line((0, 0)).shown()
        self.dots(self.places, "residual", radius=radius).shown()
        self.rings = self.dots(self.places[diagnosis.flagged], "ink", radius=radius + Radius.LARGE, ring=True)
        self.findings = [self.rings]
        if diagnosis.pattern:
            outline = pattern_outline(fit, diagnosis.pattern, without=diagnosis.flagged)
            self.findings.append(trace(self, outline, diagnosis.pattern))
