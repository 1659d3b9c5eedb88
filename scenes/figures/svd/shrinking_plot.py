"""The rows of a design whose small singular value can shrink, and whose y can take noise."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.formulas import point_along
from ols_core.lessons.svd import ShrinkingDesign
from olsanim.data import Dataset
from olsanim.stage.kit import DOT, LINE, Box, Colour, Derived, Gap, Group, Mark, Role, Switch, Width
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import DataPlot, y_axis

_MOST_BARS = 60


class ShrinkingPlot(DataPlot):
    """The data as `design` leaves it at each `share`, with the model at a `point` of the drawn plane.

    Noise moves the rows' own fit to `rows_fit`, and adds `residual_noise` to their residuals.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        rows: Dataset,
        design: ShrinkingDesign,
        *,
        point: Points,
        share: Callable[[], float],
        colour: Callable[[], Role],
    ) -> None:
        self._design = design
        self._share = share
        self._point = point
        self._mixing = Derived(lambda: design.mixing(share()))
        self._optimum = design.plane.bowl.optimum
        self.rows_fit = Switch(self._optimum)
        self.residual_noise = Switch(np.zeros(rows.n))
        axis = y_axis(rows, pad=0.22)
        super().__init__(parent, box, rows, lambda: self._coefficients(point), colour=colour, y=axis)

        evenly = np.linspace(0, len(self._distinct) - 1, _MOST_BARS).astype(int)
        self.rows_with_bars = np.unique(self._distinct[evenly])
        self.bars = self.path(lambda: self.bar_ends(point), "column", width=Width.THIN)
        # With several predictors there is no line for the bars to start from.
        self.best_line = [self.best(self._coefficients(self._optimum))] if self.has_line else []
        self.best_line_name = [self._best_line_name()] if self.has_line else []

    def _coefficients(self, points: Points) -> Floats:
        return self._design.plane.lift(array(points))

    def _predicted(self, point: Points, x: Floats) -> Floats:
        """What the shrunken rows predict."""
        return self.predict(self._coefficients(self._mixing() @ array(point)), x)

    def _fitted(self, x: Floats) -> Floats:
        """What the best fit predicts for the rows as they were."""
        return self.predict(self._coefficients(self._optimum), x)

    def positions(self, coefficients: Points, colour: Colour, *, ring: bool = False) -> Mark:
        x = self.rows.x[self._distinct]
        residuals = self.rows.y[self._distinct] - self._fitted(x)

        def where() -> Floats:
            if self.has_line:
                across = self._design.bunched(x[:, 0], self._share())
            else:
                across = self._predicted(self._point, x)
            heights = self._predicted(self.rows_fit, x) + residuals + self.residual_noise()[self._distinct]
            return np.column_stack([across, heights])

        opacity = 0.7 if self._crowded else 1.0
        z = LINE - 1 if self._crowded else DOT
        return self.dots(where, colour, radius=self._radii, ring=ring, opacity=opacity, z=z)

    def bar_ends(self, point: Points) -> Floats:
        """From the best fit's prediction to that of a point of the plane, for each of `rows_with_bars`."""
        x = self.rows.x[self.rows_with_bars]
        y = self.rows.y[self.rows_with_bars]

        def place(predictions: Floats) -> Floats:
            return np.column_stack([x[:, 0], predictions] if self.has_line else [predictions, y])

        return np.stack([place(self._fitted(x)), place(self._predicted(point, x))], axis=1)

    def bar_positions(self) -> Floats:
        """Where the bars start, along the x axis."""
        return self.horizontal(self._coefficients(self._optimum), self.rows.x[self.rows_with_bars])

    def _best_line_name(self) -> Mark:
        _, slope = self._coefficients(self._optimum)
        x = self.x_range() @ (0.26, 0.74)
        spot = np.append(x, self._fitted(np.array([x])))
        return self.label("best fit", spot, "optimum", toward=(np.copysign(1, slope), 1), gap=Gap.WIDE)

    def add_noise(self, refits: Floats, residual_noise: Floats, draw: Callable[[], float]) -> None:
        """Take the rows through draws of noise, counted from 1. After the last they are as they were."""
        fits = np.vstack([self._optimum, refits, self._optimum])
        noise = np.pad(residual_noise, ((1, 1), (0, 0)))
        self.rows_fit.set(lambda: point_along(fits, draw()))
        self.residual_noise.set(lambda: point_along(noise, draw()))

    def faint_lines(self, points: Points) -> list[Mark]:
        """A line for each point of the plane. With several predictors there are no lines to draw."""
        if not self.has_line:
            return []
        return [self.line(lambda: self._coefficients(points), width=Width.HAIRLINE, opacity=0.3, z=LINE)]
