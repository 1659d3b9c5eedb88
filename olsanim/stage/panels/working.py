"""The normal equations worked by hand, on a sheet, in the numbers of the user's table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ols_core.arrays import Floats
from ols_core.balance import Sums, telling_trio
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import SURFACE, Group, Mark
from olsanim.stage.markup import math, short_name, tint
from olsanim.stage.numerals import number, steady
from olsanim.stage.panels.sheet import SPACE, Cell, Line, Matrix, Sheet
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Live, Signal, Tween, read
from olsanim.stage.text import SMALL, Text
from olsanim.stage.theme import Colour, Role

X, Y, BETA = math("column(X)"), math("data(y)"), math("fit(β)")
GRAM, MOMENTS = math("column(X^⊤ X)"), math("column(X^⊤) data(y)")
SUMS = [[math(source) for source in row] for row in (("n", "∑ x", "∑ y"), ("∑ x", "∑ x^2", "∑ x y"))]
_COLOURS: tuple[Role, ...] = ("column", "column", "data")


def written(value: float, digits: int = 5) -> str:
    """A number for working by hand: whole numbers keep all their digits, where those are few enough."""
    if 10**digits <= abs(value) < 1e9:
        return number(value, len(f"{abs(value):.0f}"))
    return number(value, digits if 1e-3 <= abs(value) < 1e9 else 3)


def _column(values: Floats) -> list[str]:
    """With the same decimals throughout: the fewest that lose nothing, or else four figures."""
    largest = float(np.abs(values).max())
    if not 1e-2 <= largest < 1e5:
        return [written(value, 4) for value in values]
    whole = int(np.floor(np.log10(largest))) + 1
    enough = (d for d in range(whole, 6) if np.allclose(values, values.round(d - whole), rtol=1e-12, atol=0))
    digits = next(enough, 4)
    return [steady(value, largest, digits) for value in values]


def _with_gaps(rows: Sequence[int]) -> list[int | None]:
    """Row indices in order, with None wherever some are left out."""
    listed: list[int | None] = []
    for before, row in zip([-1, *rows], rows, strict=False):
        listed += [None, row] if row > before + 1 else [row]
    return listed


def _sign(source: str) -> Cell:
    return Cell(math(source))


class Working(Sheet):
    """Each method that returns a tween is one step. `line` gives the intercept and slope on show."""

    def __init__(self, stage: Group, table: Dataset, line: Callable[[], Floats]) -> None:
        super().__init__(stage)
        self._stage, self._table, self._line = stage, table, line
        self._x, self._y = table.x[:, 0], table.y
        given = sorted({*range(min(4, table.n)), table.n - 1})
        self.trio = telling_trio(self._x, self._y, given)
        rows = sorted({*given, *self.trio})
        self.listed = _with_gaps(rows)
        columns = ["1"] * len(rows), _column(self._x[rows]), _column(self._y[rows])
        self._texts = [dict(zip(rows, column, strict=True)) for column in columns]
        self.ones, self.xs, self.ys = (self._cells(column, self.listed) for column in range(3))
        self.sums = Sums.of(self._x, self._y)
        self._names = {name: Cell(name) for name in (X, Y, BETA)}
        self._equals = _sign("=")

    def _cells(self, column: int, listed: Sequence[int | None], dots: str = "⋮") -> list[Cell]:
        texts = self._texts[column]
        return [Cell(math(dots) if row is None else texts[row], _COLOURS[column]) for row in listed]

    def band(self, box: Live[Box], colour: Live[Colour]) -> Mark:
        """A highlight behind some cells."""

        def build(_: Mark) -> list[Shape]:
            left, top, right, bottom = read(box).trim(left=-9, right=-9, top=2, bottom=2)
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            return [Fills([corners], self.theme.rgba(read(colour), 0.17))]

        return Mark(self._stage, build, z=SURFACE)

    def as_table(self, box: Box) -> Tween:
        names = self._table.y_name, self._table.x_names[0]
        y, x = (
            Matrix([[cell] for cell in cells], name=Cell(short_name(name, 18)))
            for cells, name in zip((self.ys, self.xs), names, strict=True)
        )
        return self.become(self.lay_out(box, [y, SPACE, SPACE, x]))

    def expect(self, lines: Floats) -> None:
        """Make the cells of β and of the residuals wide enough for each of these lines."""

        def live(value: Callable[[Floats], float], like: float, colour: Role) -> Cell:
            widest = [steady(value(line), like) for line in lines] + [steady(-like, like)]
            return Cell(lambda: steady(value(self._line()), like), colour, widest)

        def miss(row: int, line: Floats) -> float:
            return float(self._y[row] - line[0] - line[1] * self._x[row])

        sizes, spread = np.abs(lines).max(axis=0), float(self._y.std())
        self.betas = [
            live(lambda line: line[0], sizes[0], "fit"),
            live(lambda line: line[1], sizes[1], "fit"),
        ]
        self.misses = [
            Cell(math("⋮"), "residual") if row is None else live(partial(miss, row), spread, "residual")
            for row in self.listed
        ]
        self._roughly = _sign("≈")

    def as_model(self, box: Box, *, ones: bool, residuals: bool = False) -> Tween:
        """y ≈ Xβ, or y = Xβ + e."""
        return self.become(self.lay_out(box, self._model(ones, residuals)))

    def has_room(self, box: Box) -> bool:
        """Whether y = Xβ + e can be read in this box."""
        return self.size_for(box, self._model(ones=True, residuals=True)) >= SMALL

    def _model(self, ones: bool, residuals: bool) -> Line:
        columns = [self.ones, self.xs] if ones else [self.xs]
        line: list[Cell | Matrix] = [
            Matrix([[cell] for cell in self.ys], "y", self._names[Y]),
            self._equals if residuals else self._roughly,
            Matrix(list(zip(*columns, strict=True)), "X", self._names[X]),
            Matrix([[cell] for cell in self.betas[-len(columns) :]], "β", self._names[BETA]),
        ]
        if residuals:
            line += [_sign("+"), Matrix([[cell] for cell in self.misses], "e", _sign("residual(e)"))]
        return line

    def light_row(self, row: int, colour: Live[Colour]) -> list[Mark]:
        """Bands behind one row's equation, which pass β by."""
        at = self.listed.index(row)
        groups = [self.ys[at]], [self.ones[at], self.xs[at]], [self.misses[at]]
        return [self.band(self.around(cells), colour) for cells in groups]

    def stacking(self, box: Box) -> list[Tween]:
        """Three steps: the two conditions, their sums taken apart, and the same as one matrix equation."""
        conditions, expanded, self._entries = list[Line](), list[Line](), list[list[Cell]]()
        betas = [[_sign(f"fit(β_{index})") for index in (0, 1)] for _ in range(2)]
        equals = self._equals, _sign("=")
        for name, weight, sums, (first, second), sign in zip(
            ("force", "torque"), ("", "column(x)"), SUMS, betas, equals, strict=True
        ):
            total, x, y, label = (
                _sign(f"∑ {weight}"),
                _sign("column(x)"),
                _sign("data(y)"),
                Cell(f"{name}:", "muted"),
            )
            inside = [_sign("\\("), y, _sign("-"), first, _sign("-"), second, x, _sign("\\)")]
            conditions.append([label, total, *inside, sign, _sign("0")])
            cells = [
                Cell(text, colour, source=source)
                for text, colour, source in zip(sums, _COLOURS, (total, x, y), strict=True)
            ]
            expanded.append(
                [label, cells[0], _sign("⋅"), first, _sign("+"), cells[1], _sign("⋅"), second, sign, cells[2]]
            )
            self._entries.append(cells)
        self._unknowns = Matrix([[betas[0][0]], [betas[1][1]]], "β", self._names[BETA])
        self._gram_name, self._moments_name = Cell(GRAM), Cell(MOMENTS)
        steps = [[upper, [SPACE], lower] for upper, lower in (conditions, expanded)] + [
            [self._system(self._entries)]
        ]
        return [self.become(self.lay_out(box, *lines, size=88), swerve=0.7) for lines in steps]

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
            symbol, filled, total = (
                self._entries[row][column],
                self.filled[row][column],
                self.sums.totals[row, column],
            )

            def text() -> str:
                if 0 < filled() < 1:
                    return steady(self.sums.part_way(filled())[row, column], total, 3)
                return written(total) if filled() else SUMS[row][column]

            return Cell(text, symbol.colour, (written(total), SUMS[row][column]), symbol)

        self.entries = [[entry(row, column) for column in range(3)] for row in range(2)]
        for most in (4, 3, 2, 1):
            self._multiplied = _with_gaps(sorted({*range(min(most, self._table.n)), self._table.n - 1}))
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
        transposed = Matrix(self._rows, "transposed", _sign("column(X^⊤)"), name_below=True)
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
            factors = (tint(_COLOURS[part], self._texts[part][index]) for part in (row, column))
            return "\u00a0×\u00a0".join(f"({factor})" if "−" in factor else factor for factor in factors)

        terms = self._multiplied if len(self._multiplied) < 4 else [0, 1, None]
        return f"{tint(_COLOURS[column], SUMS[row][column])} =\n" + " +\u00a0".join(map(product, terms))

    def multiply(self, row: int, column: int) -> list[Tween]:
        """Point at one entry, and add it up."""
        point = self._bands[0].to(self._stops[0][row]) & self._bands[1].to(self._stops[1][column])
        point &= self._written_out.become(self._sum(row, column))
        return [point.during(0, 0.35), self.filled[row][column].to(1.0).during(0.3, 0.9).steadily()]

    def inverting(self, box: Box) -> list[Tween]:
        """Five steps: the system, the inverse asked for, its determinant, its entries and the answer."""
        (a, b, _), (c, d, _) = self.entries
        system = self._system(self.entries)
        gram, unknowns, equals, moments = system
        asked: Line = [unknowns, equals, gram, Matrix([[_sign("-1")], [SPACE], [SPACE]]), moments]
        b_negated, c_negated = (
            Cell(written(self.sums.adjugate[0, 1]), "rival", source=cell) for cell in (b, c)
        )
        determinant = Cell(written(self.sums.determinant), "surface")
        scale = Matrix([[Cell("1")], [replace(determinant, source=determinant)]], fraction=True)
        worked: Line = [unknowns, equals, scale, Matrix([[d, b_negated], [c_negated, a]], "gram"), moments]
        a2, d2, b2, c2 = (
            Cell(f"({text})" if "−" in (text := read(cell.text)) else text, "column", source=cell)
            for cell in (a, d, b, c)
        )
        aside: Line = [a2, _sign("×"), d2, _sign("-"), b2, _sign("×"), c2, _sign("="), determinant]
        title: Line = [Matrix([[SPACE], [Cell("determinant", "surface")]])]
        self.answers = [Cell(text, "optimum") for text in self._coefficients(self.sums.solution)]
        answer: Line = [_sign("="), Matrix([[cell] for cell in self.answers], "answer")]
        solved: list[Line] = [[*worked, *answer], title, aside]
        if self.size_for(box, *solved) < 40:
            solved = [worked, answer, title, aside]
        lay_out = partial(self.lay_out, box, size=76)
        return [
            self.become(lay_out(system)),
            self.become(lay_out(asked), swerve=1.9),
            self.become(lay_out(asked, title, aside)),
            self.become(lay_out(worked, title, aside), swerve=0.6, only=(a, d)),
            self.become(lay_out(*solved)),
        ]

    def _coefficients(self, line: Floats) -> list[str]:
        """Any that is nothing but rounding error is written as 0."""
        matters = np.abs(line) * (1, self._x.std()) > 1e-7 * self._y.std()
        return [written(value, 4) for value in line * matters]

    def as_comparison(
        self, box: Box, rivals: Sequence[tuple[str, Role, Floats]], loss: Callable[[Floats], float]
    ) -> Tween:
        """The answer in a table, beside other lines."""
        columns = [[SPACE, *(Cell(word, "muted") for word in ("intercept", "slope", "loss"))]]
        for name, colour, line in rivals:
            sources = self.answers if len(columns) == 1 else [None, None]
            numbers = [
                Cell(text, colour, source=source)
                for text, source in zip(self._coefficients(line), sources, strict=True)
            ]
            lost = loss(line) if loss(line) > 1e-14 * self._y.var() else 0.0
            columns.append([Cell(name, colour), *numbers, Cell(written(lost, 4), colour)])
        return self.become(self.lay_out(box, [Matrix(list(zip(*columns, strict=True)))]))
