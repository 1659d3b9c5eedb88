"""The projection in writing: the dot products, the derivation, and the hat matrix in numbers."""

from collections.abc import Callable, Sequence

import numpy as np
from olsanim.scenes.figures.projection.column_space import ColumnSpace
from olsanim.scenes.figures.projection.three_rows import LETTERS

from ols_core.arrays import Floats
from ols_core.lessons.projection import GrowingTable
from olsanim.stage.kit import (
    Board,
    Box,
    Derived,
    Gap,
    Group,
    Role,
    Text,
    TextSize,
    Tween,
    in_turn,
    math,
    number,
    show,
    steady,
)
from olsanim.stage.numerals import fixed
from olsanim.stage.panels.key_formula import KeyFormula, Term
from olsanim.stage.panels.matrices import Cell, Matrix, MatrixDisplay, as_column, symbol
from olsanim.stage.signals import Live


class DotProducts(Board):
    """The three rows' x, e and x × e for the line `beta`, over the `sums` 1·e and x·e."""

    def __init__(self, parent: Group, box: Box, table: GrowingTable, beta: Callable[[], Floats]) -> None:
        super().__init__(parent, box)
        text = self.script.text
        vectors = table.vectors()
        residuals = Derived(lambda: table.opening_residuals(beta()))
        products = Derived(lambda: table.opening_x * residuals())
        totals = Derived(lambda: vectors.residual_dot_products(beta()))
        typical = vectors.residual_length * np.array([1, np.abs(table.opening_x).max()])

        def cell(values: Callable[[], Floats], index: int, like: float, digits: int = 4) -> Live[str]:
            return lambda: steady(values()[index], like, digits)

        header, *rows, footer = box.rows(1, 1, 1, 1, 1, gap=0)
        names = [text("labels.row"), math("column(x)"), math("residual(e)"), text("labels.product")]
        self._rows = [self._row(header, names, "ink")]
        for index, row in enumerate(rows):
            x = number(table.opening_x[index], 4)
            cells = [LETTERS[index], x, cell(residuals, index, typical[0]), cell(products, index, typical[1])]
            self._rows.append(self._row(row, cells, "ink"))
        # With a figure fewer, the sums agree with the rounded entries.
        cells = [text("labels.sum"), "", cell(totals, 0, typical[0], 3), cell(totals, 1, typical[1], 3)]
        self.sums = self._row(footer, cells, "residual")
        self.segments([(0, 0.2), (0, 0.8)], [(1, 0.2), (1, 0.8)], "muted").shown()

    def _row(self, box: Box, cells: Sequence[Live[str]], colour: Role) -> Group:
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
        self._lines = {
            key: Text(self, self._formula(above), row, size=TextSize.LARGE)
            for key, above, row in zip(keys, [keys[0], *keys], rows, strict=False)
        }

    def _formula(self, key: str) -> str:
        return self.script.text(f"formulas.{key}")

    def write(self, key: str) -> Tween:
        return show(self._lines[key]).during(0, 0.15) & self.rewrite(key, key).during(0.2, 0.55)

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
    """ŷ ≈ H y in the numbers of the three rows."""

    def __init__(self, parent: Group, box: Box, table: GrowingTable) -> None:
        super().__init__(parent)
        hat = table.hat_matrix
        fitted = hat @ table.opening_y
        self._places = self.lay_out(
            box,
            [
                Matrix(as_column(Cell(number(value), "fit") for value in fitted), "fitted"),
                symbol("≈"),
                Matrix([[Cell(fixed(weight, 3)) for weight in row] for row in hat], "hat"),
                Matrix(as_column(Cell(number(value, 4), "data") for value in table.opening_y), "y"),
            ],
            size=TextSize.LARGE,
        )

    def write(self) -> Tween:
        return show(self).during(0, 0.05) & self.become(self._places).during(0, 0.3)
