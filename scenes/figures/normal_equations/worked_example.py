"""The normal equations worked by hand, in the numbers of the user's table.

Each of three stages holds its own steps, and takes over cells from the stage before it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.normal_equations.listing import (
    BETA,
    ListedColumns,
    X,
    Y,
    first_and_last,
    with_gaps,
    written,
)
from olsanim.scenes.figures.normal_equations.loads import STYLES

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import Load
from ols_core.line_sums import LineSums
from olsanim.stage.kit import Box, Gap, Group, Signal, Text, TextSize, Tween, math, steady, tint
from olsanim.stage.panels.matrices import (
    SPACE,
    Cell,
    Line,
    Matrix,
    MatrixDisplay,
    as_column,
    band,
    box_around,
    symbol,
)

GRAM = math("column(X^⊤ X)")
MOMENTS = math("column(X^⊤) data(y)")
SUMS = (("n", "∑ x", "∑ y"), ("∑ x", "∑ x^2", "∑ x y"))  # XᵀX, with Xᵀy as a third column
_NO_BREAK = "\u00a0"


class Equation(NamedTuple):
    """The sums in one normal equation: a row of XᵀX, and an entry of Xᵀy."""

    intercept_factor: Cell
    slope_factor: Cell
    moment: Cell


def _gram(equations: Sequence[Equation], name: Cell) -> Matrix:
    return Matrix([[row.intercept_factor, row.slope_factor] for row in equations], "gram", name)


def _moments(equations: Sequence[Equation], name: Cell) -> Matrix:
    return Matrix(as_column(row.moment for row in equations), "moments", name)


def _as_factor(text: str) -> str:
    """A number, in brackets if it has a minus sign."""
    return f"({text})" if "−" in text else text


class _Condition:
    """The `statement` that a load is zero, and the three `terms` that this comes to."""

    def __init__(self, load: Load) -> None:
        style = STYLES[load]
        y = symbol("data(y)")
        intercept = symbol("fit(β_0)")
        slope = symbol("fit(β_1)")
        residual = [y, symbol("-"), intercept, symbol("-"), slope, symbol("column(x)")]
        self.statement = [
            Cell(f"no {style.name}:", style.colour),
            symbol(rf"∑ {style.factor} \("),
            *residual,
            symbol(r"\) = 0"),
        ]

        first, second, third = SUMS[load]
        intercept_factor = symbol("column(n)" if first == "n" else f"column(({first}))")
        slope_factor = symbol(f"column(({second}))")
        moment = Cell(math(third), "data", source=y)
        self.intercept = intercept.copied()
        self.slope = slope.copied()
        self.equals = symbol("=")
        self.terms = [
            [intercept_factor, self.intercept],
            [symbol("+"), slope_factor, self.slope],
            [self.equals, moment],
        ]
        self.expanded = [cell for term in self.terms for cell in term]
        self.equation = Equation(
            Cell(math(first), "column", source=intercept_factor),
            Cell(math(second), "column", source=slope_factor),
            Cell(math(third), "data", source=moment),
        )


class Stacking:
    """The two conditions are expanded term by term, and stacked into one matrix equation."""

    def __init__(self, display: MatrixDisplay, box: Box) -> None:
        self._display = display
        self._box = box
        self._force = _Condition(Load.FORCE)
        self._torque = _Condition(Load.TORQUE)
        self.equations = [self._force.equation, self._torque.equation]
        self._unknowns = Matrix([[self._force.intercept], [self._torque.slope]], "β", Cell(BETA))
        self._gram_name = Cell(GRAM)
        self.moments_name = Cell(MOMENTS)

    def system(self, equations: Sequence[Equation]) -> Line:
        """XᵀXβ = Xᵀy."""
        gram = _gram(equations, self._gram_name)
        return [gram, self._unknowns, self._torque.equals, _moments(equations, self.moments_name)]

    def expand(self, terms: int) -> Tween:
        """Show the conditions, with so many of their three terms written below them."""
        force = self._force
        torque = self._torque
        places = self._display.lay_out(
            self._box, force.statement, force.expanded, [SPACE], torque.statement, torque.expanded
        )
        waiting = {cell for condition in (force, torque) for term in condition.terms[terms:] for cell in term}
        return self._display.become({piece: place for piece, place in places.items() if piece not in waiting})

    def stack(self) -> Tween:
        stacked = self._display.lay_out(self._box, self.system(self.equations))
        return self._display.become(stacked, swerve=1.5, swerving=[self._force.intercept])


class Multiplication:
    """Xᵀ to the left and X and y above, so that each sum lies where its row and its column meet.

    The marks of the `pointer` are bands along that row and column, and the sum written in the free corner.
    """

    def __init__(
        self, parent: Group, display: MatrixDisplay, box: Box, stacking: Stacking, *, x: Floats, y: Floats
    ) -> None:
        self._display = display
        self.sums = LineSums.of(x, y)
        # The determinant is a difference, so the sums show the digits that it cancels as well.
        self.digits = 5 + self.sums.digits_cancelled
        self._columns = ListedColumns.of(x, y, first_and_last(len(x)))
        self._added = {entry: Signal(0.0) for entry in np.ndindex(2, 3)}
        self.equations = [
            Equation(*(self._sum_cell(row, column, named) for column, named in enumerate(equation)))
            for row, equation in enumerate(stacking.equations)
        ]

        # As many rows are listed as can be read.
        for first in (4, 3, 2, 1):
            self._listed = with_gaps(first_and_last(len(x), first))
            across = [column.cells(self._listed, "⋯") for column in (self._columns.ones, self._columns.x)]
            down = [column.cells(self._listed) for column in self._columns]
            lines = self._lines(across, down)
            if display.size_for(box, *lines) >= TextSize.LABEL:
                break
        self._arrangement = display.lay_out(box, *lines, flush_right=True)

        self._row_boxes = [
            box_around(self._arrangement, [*cells, *equation])
            for cells, equation in zip(across, self.equations, strict=True)
        ]
        self._column_boxes = [
            box_around(self._arrangement, [*cells, total])
            for cells, total in zip(down, self.equations[-1], strict=True)
        ]
        top_row = self._row_boxes[0]
        left_column = self._column_boxes[0]
        self._row_band = Signal(top_row)
        self._column_band = Signal(left_column)
        corner = Box(top_row.left, left_column.top, left_column.left - Gap.WIDE, top_row.top)
        corner = corner.moved(-Gap.WIDE, -Gap.WIDE)
        size = TextSize.LARGE if display.size_for(box, *lines) > TextSize.BODY else TextSize.BODY
        self._written_out = Text(parent, self._sum_text(0, 0), corner, size=size)
        self.pointer = [
            band(parent, self._row_band, "fit"),
            band(parent, self._column_band, "fit"),
            self._written_out,
        ]

    def total(self, row: int, column: int) -> str:
        return written(self.sums.totals[row, column], self.digits)

    def _sum_cell(self, row: int, column: int, named: Cell) -> Cell:
        """A cell that shows the sum's name, then its running total, and then its value."""
        name = math(SUMS[row][column])
        total = self.total(row, column)

        def text() -> str:
            share = self._added[row, column]()
            if share == 0:
                return name
            if share == 1:
                return total
            return steady(self.sums.part_way(share)[row, column], self.sums.totals[row, column]) + "…"

        return Cell(text, named.colour, like=(total, name), source=named)

    def _lines(self, across: list[list[Cell]], down: list[list[Cell]]) -> list[Line]:
        ones, xs, ys = down
        gram = replace(_gram(self.equations, Cell(GRAM)), name_below=True)
        moments = replace(_moments(self.equations, Cell(MOMENTS)), name_below=True)
        design = Matrix(list(zip(ones, xs, strict=True)), "X", Cell(X), aligned_with=gram)
        y = Matrix(as_column(ys), "y", Cell(Y), aligned_with=moments)
        transposed = Matrix(across, "transposed", symbol("column(X^⊤)"), name_below=True)
        return [
            [design, y],
            [transposed, replace(gram, aligned_with=design), replace(moments, aligned_with=y)],
        ]

    def _sum_text(self, row: int, column: int) -> str:
        left = self._columns[row]
        right = self._columns[column]

        def product(index: int | None) -> str:
            if index is None:
                return math("⋯")
            factors = (_as_factor(tint(listed.colour, listed.texts[index])) for listed in (left, right))
            return f"{_NO_BREAK}×{_NO_BREAK}".join(factors)

        indices = self._listed if len(self._listed) < 4 else [0, 1, None]
        products = f" +{_NO_BREAK}".join(map(product, indices))
        return f"{tint(right.colour, math(SUMS[row][column]))} =\n{products}"

    def arrange(self) -> Tween:
        return self._display.become(self._arrangement)

    def add_up(self, row: int, column: int) -> Tween:
        """Point at one entry, and add it up."""
        point = self._row_band.to(self._row_boxes[row]) & self._column_band.to(self._column_boxes[column])
        point &= self._written_out.become(self._sum_text(row, column))
        return point.during(0, 0.35) & self._added[row, column].to(1.0).during(0.3, 0.9).steadily()


class Inversion:
    """The system, its determinant, the inverse times Xᵀy, and the `answer`.

    It takes the box `preferred` if it can be read there, and otherwise `largest`.
    """

    def __init__(
        self,
        display: MatrixDisplay,
        stacking: Stacking,
        multiplication: Multiplication,
        answer: Sequence[str],
        *,
        preferred: Box,
        largest: Box,
    ) -> None:
        self._display = display
        sums = multiplication.sums
        (a, b, _), (c, d, _) = multiplication.equations
        self._diagonal = [a, d]
        self._system = stacking.system(multiplication.equations)

        determinant = Cell(written(sums.determinant))
        n, sum_x, sum_squares = (_as_factor(multiplication.total(*at)) for at in ((0, 0), (0, 1), (1, 1)))
        products = Cell(f"{n} × {sum_squares} − {sum_x}²", "column")
        is_exact = (sums.gram == sums.gram.round()).all() and np.diag(sums.gram).prod() < 1e9
        comes_to = symbol("=" if is_exact else "≈")
        self._determinant: list[Line] = [[SPACE], [Cell("determinant:"), products, comes_to, determinant]]

        negated = written(sums.adjugate[0, 1], multiplication.digits)
        minus_b = Cell(negated, "column", source=b)
        minus_c = Cell(negated, "column", source=c)
        self._inverse: Line = [
            symbol("optimum(hat(β))"),
            symbol("="),
            Matrix([[Cell("1")], [replace(determinant)]], is_fraction=True),
            Matrix([[d, minus_b], [minus_c, a]], "gram"),
            _moments(multiplication.equations, stacking.moments_name),
        ]
        self._answer: Line = [
            symbol("="),
            Matrix(as_column(Cell(text, "optimum") for text in answer), "answer"),
        ]

        everything = [self._inverse, self._answer, *self._determinant]
        self.box = preferred if display.size_for(preferred, *everything) >= TextSize.LABEL else largest
        size = min(TextSize.DISPLAY, display.size_for(self.box, *everything))
        self._lay_out = partial(display.lay_out, self.box, size=size)

    def show_system(self) -> Tween:
        return self._display.become(self._lay_out(self._system))

    def show_determinant(self) -> Tween:
        return self._display.become(self._lay_out(self._system, *self._determinant))

    def invert(self) -> Tween:
        inverted = self._lay_out(self._inverse, *self._determinant)
        return self._display.become(inverted, swerve=0.9, swerving=self._diagonal)

    def show_answer(self) -> Tween:
        return self._display.become(self._lay_out(self._inverse, self._answer, *self._determinant))
