"""The normal equations worked by hand, on a sheet, in the numbers of the user's table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from olsanim.scenes.figures.normal_equations.sheet import SPACE, Cell, Line, Matrix
from olsanim.scenes.figures.normal_equations.springs import PULLS
from olsanim.scenes.figures.normal_equations.table_sheet import (
    BETA,
    COLOURS,
    ListedSheet,
    X,
    Y,
    symbol,
    with_gaps,
    written,
)

from ols_core.arrays import Floats
from ols_core.line_sums import LineSums
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import steady
from olsanim.stage.signals import Signal, Tween, read
from olsanim.stage.text import Text

GRAM, MOMENTS = math("column(X^⊤ X)"), math("column(X^⊤) data(y)")
_SUMS = ("n", "∑ x", "∑ y"), ("∑ x", "∑ x^2", "∑ x y")
SUMS = [[math(source) for source in row] for row in _SUMS]


class Working(ListedSheet):
    """From the two conditions to their sums, the inverse and the answer."""

    def __init__(self, stage: Group, x: Floats, y: Floats) -> None:
        super().__init__(stage, x, y)
        self.sums = LineSums.of(x, y)
        # The determinant is a difference, so the sums show the digits that it cancels as well.
        self._digits = 5 + self.sums.digits_cancelled

    def stacking(self, box: Box) -> list[Tween]:
        """Five steps: the two conditions, their three terms worked out below, and one matrix equation."""
        (force, force_terms), (torque, torque_terms) = self._condition(0), self._condition(1)
        worked = [[*chain(*terms)] for terms in (force_terms, torque_terms)]
        places = self.lay_out(box, force, worked[0], [SPACE], torque, worked[1])
        waiting = [{*chain(*force_terms[done:], *torque_terms[done:])} for done in range(4)]
        steps = [{cell: at for cell, at in places.items() if cell not in later} for later in waiting]

        self._entries = [
            [
                Cell(text, colour, source=cell)
                for text, colour, cell in zip(sums, COLOURS, (ones, xs, ys), strict=True)
            ]
            for sums, (ones, _, _, xs, _, _, ys) in zip(SUMS, worked, strict=True)
        ]
        first, second, self._equals = worked[0][1], worked[1][4], worked[1][5]
        self._unknowns = Matrix([[first], [second]], "β", self._names[BETA])
        self._gram_name, self._moments_name = Cell(GRAM), Cell(MOMENTS)
        stacked = self.lay_out(box, self._system(self._entries), size=80)
        return [*map(self.become, steps), self.become(stacked, swerve=1.5, only=[first])]

    def _condition(self, row: int) -> tuple[Line, list[list[Cell]]]:
        """That the force or the torque is zero, and the terms that this comes to."""
        name, colour = PULLS[row]
        y, x, first, second = map(symbol, ("data(y)", "column(x)", "fit(β_0)", "fit(β_1)"))
        miss = [y, symbol("-"), first, symbol("-"), second, x]
        total = [symbol(rf"∑ {'column(x)' * row} \("), *miss, symbol(r"\) = 0")]
        ones, xs = (symbol(f"column({total if total == 'n' else f'({total})'})") for total in _SUMS[row][:2])
        return [Cell(f"no {name}:", colour), *total], [
            [ones, replace(first, source=first)],
            [symbol("+"), xs, replace(second, source=second)],
            [symbol("="), Cell(SUMS[row][2], "data", source=y)],
        ]

    def _system(self, entries: Sequence[Sequence[Cell]]) -> Line:
        gram = Matrix([row[:2] for row in entries], "gram", self._gram_name)
        return [
            gram,
            self._unknowns,
            self._equals,
            Matrix([row[2:] for row in entries], "moments", self._moments_name),
        ]

    def as_product(self, box: Box) -> Tween:
        """Xᵀ to the left and X and y above, so that each entry lies where its row and column meet."""
        self.filled = [[Signal(0.0) for _ in row] for row in SUMS]

        def entry(row: int, column: int) -> Cell:
            named, filled, total = (
                self._entries[row][column],
                self.filled[row][column],
                self.sums.totals[row, column],
            )

            whole = written(total, self._digits)

            def text() -> str:
                if 0 < filled() < 1:
                    return steady(self.sums.part_way(filled())[row, column], total, 3) + "…"
                return whole if filled() else SUMS[row][column]

            return Cell(text, named.colour, (whole, SUMS[row][column]), named)

        self.entries = [[entry(row, column) for column in range(3)] for row in range(2)]
        for most in (4, 3, 2, 1):
            self._multiplied = with_gaps(sorted({*range(min(most, len(self._x))), len(self._x) - 1}))
            self._rows = [self._cells(column, self._multiplied, "⋯") for column in range(2)]
            self._columns = [self._cells(column, self._multiplied) for column in range(3)]
            lines = self._product_lines()
            if self.size_for(box, *lines) >= 38:
                break
        return self.become(self.lay_out(box, *lines, flush_right=True))

    def _product_lines(self) -> tuple[Line, Line]:
        gram = Matrix([row[:2] for row in self.entries], "gram", Cell(GRAM), name_below=True)
        moments = Matrix([row[2:] for row in self.entries], "moments", Cell(MOMENTS), name_below=True)
        x = Matrix(list(zip(*self._columns[:2], strict=True)), "X", Cell(X), above=gram)
        y = Matrix([[cell] for cell in self._columns[2]], "y", Cell(Y), above=moments)
        transposed = Matrix(self._rows, "transposed", symbol("column(X^⊤)"), name_below=True)
        return [x, y], [transposed, replace(gram, above=x), replace(moments, above=y)]

    def pointer(self) -> list[Mark]:
        """Bands along the row and column being multiplied, and their sum written in the free corner."""
        rows = [
            self.around([*cells, *entries]) for cells, entries in zip(self._rows, self.entries, strict=True)
        ]
        columns = [self.around([*cells, self.entries[1][at]]) for at, cells in enumerate(self._columns)]
        self._bands = Signal(rows[0]), Signal(columns[0])
        self._stops = rows, columns
        corner = Box(rows[0].left - 20, columns[0].top - 30, columns[0].left - 50, rows[0].top - 30)
        self._written_out = Text(self._stage, self._sum(0, 0), corner, size=50)
        return [*(self.band(box, "fit") for box in self._bands), self._written_out]

    def _sum(self, row: int, column: int) -> str:
        def product(index: int | None) -> str:
            if index is None:
                return math("⋯")
            factors = (tint(COLOURS[part], self._texts[part][index]) for part in (row, column))
            return "\u00a0×\u00a0".join(f"({factor})" if "−" in factor else factor for factor in factors)

        terms = self._multiplied if len(self._multiplied) < 4 else [0, 1, None]
        return f"{tint(COLOURS[column], SUMS[row][column])} =\n" + " +\u00a0".join(map(product, terms))

    def multiply(self, row: int, column: int) -> list[Tween]:
        """Point at one entry, and add it up."""
        point = self._bands[0].to(self._stops[0][row]) & self._bands[1].to(self._stops[1][column])
        point &= self._written_out.become(self._sum(row, column))
        return [point.during(0, 0.35), self.filled[row][column].to(1.0).during(0.3, 0.9).steadily()]

    def _inverse_lines(self) -> tuple[Line, list[Line], Line, Line]:
        """The system, its determinant, the inverse times the right-hand side, and the answer."""
        (a, b, _), (c, d, _) = self.entries
        system = self._system(self.entries)
        negated = written(self.sums.adjugate[0, 1], self._digits)
        b_negated, c_negated = (Cell(negated, "column", source=cell) for cell in (b, c))
        determinant = Cell(written(self.sums.determinant))
        scale = Matrix([[Cell("1")], [replace(determinant)]], fraction=True)
        inverse = Matrix([[d, b_negated], [c_negated, a]], "gram")
        a2, d2, b2 = (f"({text})" if "−" in (text := read(cell.text)) else text for cell in (a, d, b))
        gram = self.sums.gram
        is_exact = (gram == gram.round()).all() and np.diag(gram).prod() < 1e9
        comes_to = "=" if is_exact else "≈"
        products = Cell(f"{a2} × {d2} − {b2}²", "column")
        aside: list[Line] = [[SPACE], [Cell("determinant:"), products, symbol(comes_to), determinant]]
        answers = [[Cell(text, "optimum")] for text in self.coefficients(self.sums.solution)]
        best = symbol("optimum(hat(β))")
        return (
            system,
            aside,
            [best, symbol("="), scale, inverse, system[-1]],
            [symbol("="), Matrix(answers, "answer")],
        )

    def has_room_to_invert(self, box: Box) -> bool:
        _, aside, worked, answer = self._inverse_lines()
        return self.size_for(box, worked, answer, *aside) >= 38

    def inverting(self, box: Box) -> list[Tween]:
        """Four steps: the system, its determinant, its inverse and the answer."""
        system, aside, worked, answer = self._inverse_lines()
        lay_out = partial(self.lay_out, box, size=min(68, self.size_for(box, worked, answer, *aside)))
        return [
            self.become(lay_out(system)),
            self.become(lay_out(system, *aside)),
            self.become(lay_out(worked, *aside), swerve=0.9, only=(self.entries[0][0], self.entries[1][1])),
            self.become(lay_out(worked, answer, *aside)),
        ]

    def coefficients(self, line: Floats) -> list[str]:
        """Any that is nothing but rounding error is written as 0."""
        matters = np.abs(line) * (1, self._x.std()) > 1e-7 * self._y.std()
        return [written(value, 4) for value in line * matters]
