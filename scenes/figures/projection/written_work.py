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
    """Formulas of the script, one under another. Each slides out of the one above it."""

    def __init__(self, parent: Group, box: Box, keys: Sequence[str], heights: Sequence[float]) -> None:
        super().__init__(parent)
        self.shown()
        self._steps: dict[str, tuple[Text, Box]] = {}
        rows = box.rows(*heights, gap=0)
        for index, key in enumerate(keys):
            above = max(index - 1, 0)
            line = Text(self, self._formula(keys[above]), rows[above], size=TextSize.LARGE)
            self._steps[key] = (line, rows[index])

    def _formula(self, key: str) -> str:
        return self.script.text(f"formulas.{key}")

    def write(self, key: str) -> Tween:
        line, row = self._steps[key]
        slide = line.move_to(row, anchor=(0.5, 0.5), size=TextSize.LARGE)
        return slide.during(0, 0.2) & show(line).during(0.19, 0.3) & self.rewrite(key, key).during(0.35, 0.8)

    def rewrite(self, key: str, new_key: str) -> Tween:
        line, _ = self._steps[key]
        return line.morph(self._formula(new_key))


def hat_formula(parent: Group, box: Box, space: ColumnSpace) -> KeyFormula:
    """ŷ = H y, whose vectors fly in from the figure."""
    text = parent.script.text
    vectors = space.vectors()
    fitted, y = space.to_screen([vectors.fitted, vectors.y])
    terms = [
        Term(math("hat(y)"), text("labels.fitted_values"), "fit", lambda: fitted),
        Term(math("=")),
        Term(math("H"), text("labels.hat_matrix")),
        Term(math("y"), text("labels.observed_values"), "data", lambda: y),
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
