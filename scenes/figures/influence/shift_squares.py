"""Cook's distance as an area: the squared shifts of the predictions, counted in noise squares."""

import numpy as np
from olsanim.scenes.figures.influence.added_point_plot import AddedPointPlot
from olsanim.scenes.figures.influence.labels import D, distance_text

from ols_core import steering
from ols_core.arrays import Floats
from olsanim.stage.kit import DOT, Box, Derived, Gap, Group, Switch, TextSize, Width, hide, math, show
from olsanim.stage.panels.residual_squares import Bars, ResidualSquares

_FINEST_GRID = 8.0


class ShiftSquares(ResidualSquares):
    """How far an `other_line` moves each prediction of the fit with C: `bars`, whose squares pour into one.

    The other line begins as the fit without C. A `grid` divides the one square into noise squares.
    """

    def __init__(self, parent: Group, box: Box, plot: AddedPointPlot) -> None:
        self._fit = plot.examples.c.refit
        self._unit = steering.cooks_unit(self._fit)
        self.other_line: Switch[Floats] = Switch(plot.base.coefficients)
        shifts = Derived(self._shifts)
        super().__init__(parent, box, plot, shifts, colour="surface")

        self.bars = plot.segments(lambda: shifts().feet, lambda: shifts().tips, "surface", z=DOT + 0.5)
        middles = (shifts().feet + shifts().tips) / 2
        self.bar_name = plot.label(
            "shift", middles[plot.index], "surface", toward=(plot.outwards, 0), gap=Gap.TIGHT
        )
        self.grid = self.path(self._grid, "ink", width=Width.THIN, opacity=0.8)
        self.noise_rim = self.outline(self._unit, "ink")
        noise_name = f"noise square, {math('p thin s^2')}"
        self.noise_square = [
            self.noise_rim,
            self.area(lambda: self.square(self._unit), "ink", opacity=0.25),
            self.label(noise_name, self.corner, toward=(1, 1), gap=Gap.TIGHT, size=TextSize.LABEL),
        ]
        self.score = self.name(f"{D} = {distance_text(self.cooks_distance())}", self.larger_area, "surface")

    def _shifts(self) -> Bars:
        fit = self._fit
        lengths = steering.shifts(fit, self.other_line())
        tips = np.column_stack([fit.x, fit.fitted + lengths])
        return Bars(tips, lengths, steering.squared_shift(fit, self.other_line()))

    def cooks_distance(self) -> float:
        return steering.distance_from(self._fit, self.other_line())

    def larger_area(self) -> float:
        """Of the total and the noise square."""
        return max(self.total(), self._unit)

    def empty(self) -> None:
        """Put the squares back on their bars at once."""
        self.poured.set(0.0)
        hide(self.rim, self.grid, self.noise_square, self.score).finish()
        show(self.traces, self.seams).finish()

    def _grid(self) -> Floats:
        side = self.side(self.total)
        step = self.side(self._unit)
        cuts = np.arange(step, side, step) if step > _FINEST_GRID else np.empty(0)
        upright = [[(cut, 0), (cut, -side)] for cut in cuts]
        level = [[(0, -cut), (side, -cut)] for cut in cuts]
        return np.asarray(self.corner() + np.array([*upright, *level]).reshape(-1, 2, 2))
