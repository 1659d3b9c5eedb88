"""The user's table, and the same numbers as y = Xβ + e."""

from collections.abc import Callable
from functools import partial

import numpy as np
from olsanim.scenes.figures.normal_equations.listing import (
    ListedColumn,
    ListedColumns,
    X,
    Y,
    first_and_last,
    with_gaps,
    written,
)

from ols_core.arrays import Floats
from ols_core.formulas import predict
from ols_core.lessons.normal_equations import ExampleLines, ExampleRows
from olsanim.data import Dataset
from olsanim.stage.kit import Box, Group, Role, TextSize, Tween, math, short_name, show, steady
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

_MOST_COLUMNS = 4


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
        listed: list[int],
    ) -> None:
        super().__init__(parent)
        self._table = table
        self._line = line
        self._lines = lines
        listed = sorted({*listed, *rows})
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
        slope_alone = Matrix([[slope]], "coefficients", Cell(self.script.text("labels.coefficients"), "fit"))
        beta = Matrix([[intercept], [slope]], "coefficients", slope_alone.name)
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

    def design_box(self, box: Box) -> Box:
        """Where X lies in y ≈ Xβ."""
        return box_around(self.lay_out(box, self.with_intercept), [*self._ones, *self._xs])

    def ones_box(self, box: Box) -> Box:
        """Where the column of ones lies in y ≈ Xβ."""
        return box_around(self.lay_out(box, self.with_intercept), self._ones)

    def row_boxes(self, row: int, box: Box) -> list[Box]:
        """Where one row's equation lies in y = Xβ + e. The boxes pass β by."""
        arrangement = self.lay_out(box, self.with_residuals)
        at = self._listed.index(row)
        groups = [[self._ys[at]], [self._ones[at], self._xs[at]], [self._residuals[at]]]
        return [box_around(arrangement, cells) for cells in groups]


class FullDesign(MatrixDisplay):
    """The design matrix with every predictor, as far as there is room, and then its coefficients."""

    def __init__(self, parent: Group, box: Box, data: Dataset) -> None:
        super().__init__(parent)
        self._box = box
        for shown in range(min(len(data.x_names), _MOST_COLUMNS), 0, -1):
            self._line = self._matrices(data, shown)
            if self.size_for(box, self._line) >= TextSize.SMALL:
                break

    def _matrices(self, data: Dataset, shown: int) -> Line:
        rows = first_and_last(data.n, 3)
        listed = with_gaps(rows)
        columns = [np.ones(data.n), *data.x.T[:shown]]
        cells = [ListedColumn.of(column, rows, "column").cells(listed) for column in columns]
        estimates = [Cell(written(value, 4), "optimum") for value in data.fit.coefficients[: shown + 1]]
        if shown < len(data.x_names):
            cells.append([Cell(math("⋯"), "column") for _ in listed])
            estimates.append(Cell(math("⋮"), "optimum"))
        name = Cell(self.script.text("labels.estimates"), "optimum")
        design = Matrix(list(zip(*cells, strict=True)), "X", Cell(X))
        return [design, SPACE, Matrix(as_column(estimates), "estimates", name)]

    def show_design(self) -> Tween:
        design, *_ = self._line
        return show(self) & self.become(self.lay_out(self._box, [design]))

    def show_coefficients(self) -> Tween:
        return self.become(self.lay_out(self._box, self._line))
