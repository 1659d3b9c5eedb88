"""The user's table, and the same numbers as y = Xβ + e."""

from collections.abc import Callable
from functools import partial

import numpy as np
from olsanim.scenes.figures.normal_equations.listing import (
    BETA,
    ListedColumns,
    X,
    Y,
    first_and_last,
    with_gaps,
)

from ols_core.arrays import Floats
from ols_core.formulas import predict
from ols_core.lessons.normal_equations import ExampleLines, ExampleRows
from olsanim.data import Dataset
from olsanim.stage.kit import Box, Group, Role, TextSize, Tween, math, short_name, steady
from olsanim.stage.panels.matrices import (
    SPACE,
    Cell,
    Line,
    Matrix,
    MatrixDisplay,
    as_column,
    box_around,
    symbol,
)


class TableDisplay(MatrixDisplay):
    """The table, which can be shown as any of four lines: from `as_table` to `with_residuals`.

    `line` gives the intercept and slope on show. Their cells have room for each of the `lines`.
    """

    def __init__(
        self,
        parent: Group,
        table: Dataset,
        line: Callable[[], Floats],
        *,
        rows: ExampleRows,
        lines: ExampleLines,
    ) -> None:
        super().__init__(parent)
        self._table = table
        self._line = line
        self._lines = lines
        listed = sorted({*first_and_last(table.n), *rows})
        self._listed = with_gaps(listed)
        columns = ListedColumns.of(table.x[:, 0], table.y, listed)
        self._ones = columns.ones.cells(self._listed)
        self._xs = columns.x.cells(self._listed)
        self._ys = columns.y.cells(self._listed)

        # Both coefficients are as precise as the residuals need, so that the rows add up as shown.
        spread = float(table.y.std())
        intercept = self._live_cell(lambda beta: beta[0], spread, "fit")
        slope = self._live_cell(lambda beta: beta[1], spread / np.abs(table.x).max() / 4, "fit")
        self._residuals = [
            Cell(math("⋮"), "residual")
            if row is None
            else self._live_cell(partial(self._residual, row), spread, "residual")
            for row in self._listed
        ]

        y = Matrix(as_column(self._ys), "y", Cell(Y))
        x_alone = Matrix(as_column(self._xs), "X", Cell(X))
        design = Matrix(list(zip(self._ones, self._xs, strict=True)), "X", x_alone.name)
        slope_alone = Matrix([[slope]], "β", Cell(BETA))
        beta = Matrix([[intercept], [slope]], "β", slope_alone.name)
        residuals = Matrix(as_column(self._residuals), "e", symbol("residual(e)"))
        roughly = symbol("≈")
        self.as_table: Line = [
            Matrix(as_column(self._ys), name=Cell(short_name(table.y_name, 18))),
            SPACE,
            SPACE,
            Matrix(as_column(self._xs), name=Cell(short_name(table.x_names[0], 18))),
        ]
        self.with_slope: Line = [y, roughly, x_alone, slope_alone]
        self.with_intercept: Line = [y, roughly, design, beta]
        self.with_residuals: Line = [y, symbol("="), design, beta, symbol("+"), residuals]

    def _live_cell(self, value: Callable[[Floats], float], like: float, colour: Role) -> Cell:
        possible = [steady(value(line), like) for line in self._lines]
        return Cell(lambda: steady(value(self._line()), like), colour, [*possible, steady(-like, like)])

    def _residual(self, row: int, line: Floats) -> float:
        return float(self._table.y[row] - predict(line, self._table.x[row]).item())

    def arrange(self, line: Line, box: Box) -> Tween:
        return self.become(self.lay_out(box, line))

    def has_room(self, box: Box) -> bool:
        """Whether y = Xβ + e can be read in this box."""
        return self.size_for(box, self.with_residuals) >= TextSize.SMALL

    def ones_box(self, box: Box) -> Box:
        """Where the column of ones lies in y ≈ Xβ."""
        return box_around(self.lay_out(box, self.with_intercept), self._ones)

    def row_boxes(self, row: int, box: Box) -> list[Box]:
        """Where one row's equation lies in y = Xβ + e. The boxes pass β by."""
        arrangement = self.lay_out(box, self.with_residuals)
        at = self._listed.index(row)
        groups = [[self._ys[at]], [self._ones[at], self._xs[at]], [self._residuals[at]]]
        return [box_around(arrangement, cells) for cells in groups]
