"""The projection in writing: the design matrix, the dot products, the derivation and the hat matrix."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from olsanim.scenes.figures.projection.column_space import ColumnSpace
from olsanim.scenes.figures.projection.three_rows import LETTERS, RESIDUAL_NAMES

from ols_core.arrays import Floats
from ols_core.lessons.projection import GrowingTable
from olsanim.stage.kit import (
    Board,
    Box,
    Gap,
    Group,
    Mark,
    Role,
    Text,
    TextSize,
    Tween,
    fade,
    hide,
    in_turn,
    math,
    number,
    show,
    steady,
    tint,
)
from olsanim.stage.numerals import fixed
from olsanim.stage.panels.key_formula import KeyFormula, Term
from olsanim.stage.panels.matrices import (
    Cell,
    Line,
    Matrix,
    MatrixDisplay,
    as_column,
    as_factor,
    band,
    box_around,
    symbol,
)

_ROOMY_SIZE = 70.0  # of a derivation, where its longest line fits
_EARLIER = 0.5  # the opacity of the lines that lead to the latest


def _columns_of_x(table: GrowingTable) -> list[list[Cell]]:
    return [
        [Cell(number(value, 4), "column") for value in column] for column in (np.ones(3), table.opening_x)
    ]


def design_product(parent: Group, box: Box, table: GrowingTable) -> Mark:
    """X β, with the three rows' numbers in X."""
    text = parent.script.text
    design = Matrix(list(zip(*_columns_of_x(table), strict=True)), "X", symbol("column(X)"))
    cells = (Cell(text(f"labels.{key}"), "fit") for key in ("first_coefficient", "second_coefficient"))
    beta = Matrix(as_column(cells), "beta", Cell(text("labels.coefficients"), "fit"))
    return _written(parent, box, [design, beta])


def transposed_product(parent: Group, box: Box, table: GrowingTable) -> Mark:
    """Xᵀ e = 0, with the three rows' numbers in Xᵀ."""
    transposed = Matrix(_columns_of_x(table), "transposed")
    residuals = Matrix(as_column(Cell(name, "residual") for name in RESIDUAL_NAMES), "e")
    zeros = Matrix([[Cell("0")], [Cell("0")]], "zeros")
    return _written(parent, box, [transposed, residuals, symbol("="), zeros])


def _written(parent: Group, box: Box, line: Line) -> Mark:
    display = MatrixDisplay(parent)
    display.become(display.lay_out(box, line)).finish()
    return display


class DotProducts(Board):
    """The three rows' x, e and their product at the best line, over the `sums` 1·e and x·e."""

    def __init__(self, parent: Group, box: Box, table: GrowingTable) -> None:
        super().__init__(parent, box)
        text = self.script.text
        vectors = table.vectors()
        residuals = table.opening_residuals(vectors.coefficients)
        entries = np.column_stack([residuals, table.opening_x * residuals])
        typical = vectors.residual_length * np.array([1, np.abs(table.opening_x).max()])

        def written(values: Floats, digits: int) -> list[str]:
            return [steady(value, like, digits) for value, like in zip(values, typical, strict=True)]

        header, *rows, footer = box.rows(1, 1, 1, 1, 1, gap=0)
        names = [text("labels.row"), math("column(x_i)"), math("residual(e_i)"), text("labels.product")]
        self._rows = [self._row(header, names, "ink")]
        for index, row in enumerate(rows):
            x = number(table.opening_x[index], 4)
            cells = [LETTERS[index], x, *written(entries[index], 4)]
            self._rows.append(self._row(row, cells, "ink"))
        # With a figure fewer, the sums agree with the rounded entries.
        cells = [text("labels.sum"), "", *written(vectors.residual_dot_products(vectors.coefficients), 3)]
        self.sums = self._row(footer, cells, "residual")
        self.segments([(0, 0.2), (0, 0.8)], [(1, 0.2), (1, 0.8)], "muted").shown()

    def _row(self, box: Box, cells: Sequence[str], colour: Role) -> Group:
        row = Group(self)
        for cell, place in zip(cells, box.columns(0.55, 1, 1.1, 1.1, gap=4), strict=True):
            Text(row, cell, place, anchor=(1, 0.5), colour=colour).shown()
        return row

    def fill_in(self) -> Tween:
        return show(self).during(0, 0.1) & in_turn(*(show(row).during(0, 0.4) for row in self._rows))


class Derivation(Group):
    """Formulas of the script, one under another. Each starts as a copy of the one above it."""

    def __init__(self, parent: Group, box: Box, keys: Sequence[str], heights: Sequence[float]) -> None:
        super().__init__(parent)
        self.shown()
        rows = box.rows(*heights, gap=Gap.NORMAL)
        size = _ROOMY_SIZE if box.width > 10.5 * self.theme.scaled(_ROOMY_SIZE) else TextSize.LARGE
        self._above = dict(zip(keys[1:], keys, strict=False))
        self._lines = {
            key: Text(self, self._formula(above), row, size=size)
            for key, above, row in zip(keys, [keys[0], *keys], rows, strict=False)
        }

    def _formula(self, key: str) -> str:
        return self.script.text(f"formulas.{key}")

    def write(self, key: str) -> Tween:
        writing = show(self._lines[key]).during(0, 0.15) & self.rewrite(key, key).during(0.2, 0.55)
        if key in self._above:
            writing &= fade(_EARLIER, self._lines[self._above[key]]).during(0.5, 0.7)
        return writing

    def rewrite(self, key: str, new_key: str) -> Tween:
        return self._lines[key].morph(self._formula(new_key))


def hat_formula(parent: Group, box: Box, space: ColumnSpace) -> KeyFormula:
    """ŷ = H y, whose left side flies in from the figure."""
    text = parent.script.text
    fitted = space.to_screen(space.vectors().fitted)
    terms = [
        Term(math("hat(y)"), text("labels.fitted_values"), "fit", lambda: fitted),
        Term(math("=")),
        Term(math("H"), text("labels.hat_matrix")),
        Term(math("y"), text("labels.observed_values"), "data"),
    ]
    return KeyFormula(parent, box, terms)


class HatExample(MatrixDisplay):
    """ŷ ≈ H y in numbers, with marks on its `first_row`, `mirrored` entries and `diagonal`."""

    def __init__(self, parent: Group, box: Box, table: GrowingTable) -> None:
        super().__init__(parent)
        hat = table.hat_matrix
        values = hat @ table.opening_y
        fitted = [Cell(steady(value, np.abs(values).max()), "fit") for value in values]
        weights = [[Cell(fixed(weight, 3)) for weight in row] for row in hat]
        observed = [Cell(number(value, 4), "data") for value in table.opening_y]
        line: Line = [
            Matrix(as_column(fitted), "fitted", symbol("fit(hat(y))")),
            symbol("≈"),
            Matrix(weights, "hat", symbol("H")),
            Matrix(as_column(observed), "y", symbol("data(y)")),
        ]
        above, below = box.rows(0.78, 0.22, gap=0)
        self._places = self.lay_out(above, line)

        def bands(*groups: Sequence[Cell]) -> list[Mark]:
            return [band(parent, box_around(self._places, cells), "fit") for cells in groups]

        def working(markup: str) -> Mark:
            return Text(parent, markup, below, size=TextSize.LARGE)

        products = " + ".join(
            f"{as_factor(str(weight.text))} × {as_factor(tint('data', str(y.text)))}"
            for weight, y in zip(weights[0], observed, strict=True)
        )
        first_value = tint("fit", str(fitted[0].text))
        self.first_row = [*bands(fitted[:1], weights[0], observed), working(f"{first_value} ≈ {products}")]
        a, b, c = (weights[row][row] for row in range(3))
        trace = self.script.text("formulas.trace", a=a.text, b=b.text, c=c.text)
        self.diagonal = [*bands([a], [b], [c]), working(trace)]
        self.mirrored = [bands([weights[i][j]], [weights[j][i]]) for i, j in combinations(range(3), 2)]

    def compare_across_the_diagonal(self) -> Tween:
        return in_turn(*(in_turn(show(pair), hide(pair).during(0.6, 1)) for pair in self.mirrored))

    def write(self) -> Tween:
        return show(self).during(0, 0.05) & self.become(self._places).during(0, 0.3)
