"""Points and a line, which can be subtracted from them to leave the residuals."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_plot import horizontal_axis

from ols_core import residuals
from ols_core.formulas import predict
from olsanim.data import Dataset
from olsanim.stage.kit import DOT, Axis, Box, Derived, Group, Mix, Plot, Signal, Tween, Width
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import MOST_RESIDUALS, dot_radius, x_axis, y_axis
from olsanim.stage.signals import read

_LONGEST_GAPS = 20


class ResidualTransition(Plot):
    """A scatter plot that becomes a residual plot: as `subtracted` goes to 1, the line is sheared away.

    Its marks are the `points`, the `model` and the `gaps` between them.
    """

    def __init__(self, parent: Group, box: Box, x: Axis, y: Axis, *, rows: Points, line: Points) -> None:
        super().__init__(parent, box, x, y)
        self.subtracted = Signal(0.0)
        along = Derived(lambda: array(rows)[:, 0])
        fitted = Derived(lambda: predict(array(line), along()))
        self.places = Derived(lambda: array(rows) - np.outer(fitted(), (0, self.subtracted())))
        self.feet = Derived(lambda: np.column_stack([along(), (1 - self.subtracted()) * fitted()]))

        count = len(along())
        longest = np.argsort(np.abs(array(rows)[:, 1] - fitted()))[-_LONGEST_GAPS:]
        with_gaps = np.union1d(longest, np.arange(0, count, max(1, count // MOST_RESIDUALS)))
        self.radius = dot_radius(count)
        self.points = self.dots(
            self.places, lambda: Mix("data", "residual", self.subtracted()), radius=self.radius
        )
        self.model = self.line(lambda: (1 - self.subtracted()) * array(line), z=DOT + 1)
        self.gaps = self.segments(
            lambda: self.places()[with_gaps],
            lambda: self.feet()[with_gaps],
            width=Width.THIN if count <= 60 else Width.HAIRLINE,
            opacity=0.7,
        )

    def subtract(self, limit: float) -> Tween:
        """Subtract the line, and show residuals of up to `limit`."""
        return self.subtracted.to(1.0) & self.zoom(y=(-limit, limit), evenly=True)


def against_x(parent: Group, box: Box, table: Dataset) -> ResidualTransition:
    """A table as it is usually plotted. With several predictors, that is against the fitted values."""
    if len(table.x_names) > 1:
        return against_fitted(parent, box, table)
    up = y_axis(table, *table.fit.fitted)
    rows = np.column_stack([table.x, table.y])
    return ResidualTransition(parent, box, x_axis(table), up, rows=rows, line=table.fit.coefficients)


def against_fitted(parent: Group, box: Box, table: Dataset) -> ResidualTransition:
    """y against the fitted values. Its axis is renamed as the line is subtracted."""
    fit = table.fit
    y = y_axis(table, *fit.fitted)
    up = Axis(lambda: "residual" if plot.subtracted() > 0.5 else read(y.label), y.low, y.high)
    rows = np.column_stack([residuals.horizontal(fit), fit.y])
    line = (0, 1) if residuals.has_trend(fit) else (fit.fitted[0], 0)
    plot: ResidualTransition = ResidualTransition(
        parent, box, horizontal_axis(table), up, rows=rows, line=line
    )
    return plot
