"""Cook's distance as an area: the squared shifts of the fitted values, measured by the yardstick p s²."""

import numpy as np
from olsanim.scenes.figures.influence.added_point_plot import AddedPointPlot
from olsanim.scenes.figures.influence.formulas import ratio_operands

from ols_core.arrays import Floats
from olsanim.stage.kit import DOT, Box, Gap, Group, TextSize, Width, number
from olsanim.stage.panels.data import MOST_RESIDUALS
from olsanim.stage.panels.residual_squares import Bars, ResidualSquares

_FINEST_GRID = 8.0


class ShiftSquares(ResidualSquares):
    """How far leaving out C moves each fitted value: `bars`, whose squares pour into one.

    A `grid` divides the one square into yardsticks. In a long table only `count` rows have a bar.
    """

    def __init__(self, parent: Group, box: Box, plot: AddedPointPlot) -> None:
        point = plot.examples.c
        self._unit = point.refit.cooks_unit
        every = -(-len(plot.row_points) // MOST_RESIDUALS)
        x = np.append(plot.row_points[::every, 0], point.place[0])
        feet = point.refit.at(x)
        tips = point.line.at(x)
        shifts = Bars(tips, (tips - feet)[:, 1], point.squared_shift)
        super().__init__(parent, box, plot, lambda: shifts, colour="surface")

        text = self.script.text
        self.count = len(x)
        self.bars = plot.segments(feet, tips, "surface", width=Width.MEDIUM, z=DOT + 0.5)
        self.bar_name = plot.label(
            text("labels.shift"),
            (feet[-1] + tips[-1]) / 2,
            "surface",
            toward=(plot.outwards, 0),
            gap=Gap.TIGHT,
        )
        self.grid = self.path(self._grid, "ink", width=Width.THIN, opacity=0.8)
        self.yardstick_rim = self.outline(self._unit, "ink")
        name = text("labels.yardstick", area=number(self._unit))
        self.yardstick = [
            self.yardstick_rim,
            self.area(lambda: self.square(self._unit), "ink", opacity=0.25),
            self.label(name, self.corner, toward=(1, 1), gap=Gap.TIGHT, size=TextSize.LABEL),
        ]
        total, _ = ratio_operands(point)
        self.total_name = self.name(text("labels.total", total=total), self.total, "surface")

    def larger_area(self) -> float:
        """Of the total and the yardstick."""
        return max(self.total(), self._unit)

    def _grid(self) -> Floats:
        side = self.side(self.total)
        step = self.side(self._unit)
        cuts = np.arange(step, side, step) if step > _FINEST_GRID else np.empty(0)
        upright = [[(cut, 0), (cut, -side)] for cut in cuts]
        level = [[(0, -cut), (side, -cut)] for cut in cuts]
        return np.asarray(self.corner() + np.array([*upright, *level]).reshape(-1, 2, 2))
