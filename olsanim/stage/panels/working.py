"""The normal equations worked by hand, on a sheet, in the numbers of the user's table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ols_core.arrays import Floats
from ols_core.balance import Balance, Sums
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import number, steady
from olsanim.stage.panels.sheet import SPACE, Cell, Line, Matrix
from olsanim.stage.panels.springs import PULLS
from olsanim.stage.panels.table_sheet import BETA, COLOURS, TableSheet, X, Y, symbol, with_gaps, written
from olsanim.stage.signals import Signal, Tween, read
from olsanim.stage.text import Text
from olsanim.stage.theme import Role

GRAM, MOMENTS = math("column(X^⊤ X)"), math("column(X^⊤) data(y)")
SUMS = [[math(source) for source in row] for row in (("n", "∑ x", "∑ y"), ("∑ x", "∑ x^2", "∑ x y"))]


class Working(TableSheet):
    """The table's sheet, carried on to its sums, their inverse and the answer."""

    def __init__(self, stage: Group, table: Dataset, line: Callable[[], Floats]) -> None:
        super().__init__(stage, table, line)
        self.sums = Sums.of(self._x, self._y)
        # The determinant is a difference, so the sums show the digits that it cancels as well.
        self._digits = min(5 + self.sums.digits_cancelled, 9)

    def stacking(self, box: Box) -> list[Tween]:
        """Four steps: the two conditions, their sums taken apart, y moved across, and one matrix equation."""
        conditions, expanded, moved = list[Line](), list[Line](), list[Line]()
        self._entries = [[Cell(*entry) for entry in zip(sums, COLOURS, strict=True)] for sums in SUMS]
        betas = [[symbol(f"fit(β_{index})") for index in (0, 1)] for _ in range(2)]
        for row, (name, colour) in enumerate(PULLS):
            (ones, xs, ys), (first, second) = self._entries[row], betas[row]
            label, equals = Cell(f"{name}:", colour), symbol("=") if row else self._equals
            less, less_again, zero, times, times_again = map(symbol, "--0⋅⋅")
            opening, x = symbol(f"∑ {'column(x)' * row} \\( data(y)"), symbol("column(x)")
            conditions.append(
                [label, opening, less, first, less_again, x, second, symbol("\\)"), equals, zero]
            )
            terms = [ones, times, first], [xs, times_again, second]
            expanded.append([label, ys, less, *terms[0], less_again, *terms[1], equals, zero])
            moved.append([label, *terms[0], symbol("+"), *terms[1], equals, ys])
        self._unknowns = Matrix([[betas[0][0]], [betas[1][1]]], "β", self._names[BETA])
        self._gram_name, self._moments_name = Cell(GRAM), Cell(MOMENTS)
        steps = [[upper, [SPACE], lower] for upper, lower in (conditions, expanded, moved)]
        size = min(84, *(self.size_for(box, *lines) for lines in steps))
        places = [self.lay_out(box, *lines, size=size) for lines in (*steps, [self._system(self._entries)])]
        return [
            self.become(places[0]),
            self.become(places[1]),
            self.become(places[2], swerve=1.5, only=[row[2] for row in self._entries]),
            self.become(places[3], swerve=1.5, only=[betas[0][0]]),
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
            self._multiplied = with_gaps(sorted({*range(min(most, self._table.n)), self._table.n - 1}))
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

    def inverting(self, box: Box) -> list[Tween]:
        """Five steps: the system, the inverse asked for, its determinant, its entries and the answer."""
        (a, b, _), (c, d, _) = self.entries
        system = self._system(self.entries)
        gram, _, equals, moments = system
        hats = [[symbol(f"optimum(hat(β)_{index})")] for index in (0, 1)]
        unknowns = Matrix(hats, "best", symbol("optimum(hat(β))"))
        asked: Line = [unknowns, equals, gram, Matrix([[symbol("-1")], [SPACE], [SPACE]]), moments]
        # These fade out and in again, which leaves the diagonal room to swap.
        b_negated, c_negated = (Cell(written(self.sums.adjugate[0, 1], self._digits), "column") for _ in "bc")
        determinant = Cell(written(self.sums.determinant))
        scale = Matrix([[Cell("1")], [replace(determinant, source=determinant)]], fraction=True)
        worked: Line = [unknowns, equals, scale, Matrix([[d, b_negated], [c_negated, a]], "gram"), moments]
        a2, d2, b2, c2 = (
            Cell(f"({text})" if "−" in (text := read(cell.text)) else text, "column") for cell in (a, d, b, c)
        )
        comes_to = "=" if self.sums.are_short_and_whole else "≈"
        aside: Line = [a2, symbol("×"), d2, symbol("-"), b2, symbol("×"), c2, symbol(comes_to), determinant]
        below: list[Line] = [[SPACE], aside, [Cell("determinant", "muted")]]
        self.answers = [Cell(text, "optimum") for text in self._coefficients(self.sums.solution)]
        answer: Line = [symbol("="), Matrix([[cell] for cell in self.answers], "answer")]
        solved: list[Line] = [[*worked, *answer], *below]
        if self.size_for(box, *solved) < 40:
            solved = [worked, answer, *below]
        lay_out = partial(self.lay_out, box, size=76)
        return [
            self.become(lay_out(system)),
            self.become(lay_out(asked)),
            self.become(lay_out(asked, *below)),
            self.become(lay_out(worked, *below), swerve=0.6, only=(a, d)),
            self.become(lay_out(*solved)),
        ]

    def _coefficients(self, line: Floats) -> list[str]:
        """Any that is nothing but rounding error is written as 0."""
        matters = np.abs(line) * (1, self._x.std()) > 1e-7 * self._y.std()
        return [written(value, 4) for value in line * matters]

    def as_comparison(self, box: Box, rivals: Sequence[tuple[str, Role, Floats]], balance: Balance) -> Tween:
        """The answer in a table, beside other lines, with the height that the map showed if it differs."""
        at_hinge = [f"height at {number(balance.hinge, 12)}"] if balance.hinge else []
        columns = [[SPACE, *(Cell(word, "muted") for word in ("intercept", "slope", *at_hinge, "loss"))]]
        for name, colour, line in rivals:
            sources = self.answers if len(columns) == 1 else [None, None]
            numbers = [
                Cell(text, colour, source=source)
                for text, source in zip(self._coefficients(line), sources, strict=True)
            ]
            hinged = balance.rescaling.from_original(line)
            numbers += [Cell(self._coefficients(hinged)[0], colour) for _ in at_hinge]
            lost = balance.loss(hinged) * (balance.loss(hinged) > 1e-14 * self._y.var())
            columns.append([Cell(name, colour), *numbers, Cell(written(lost, 4), colour)])
        return self.become(self.lay_out(box, [Matrix(list(zip(*columns, strict=True)))]))
