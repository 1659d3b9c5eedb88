"""The user's table on a sheet, and the same numbers as y = Xβ + e."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from olsanim.scenes.figures.normal_equations.sheet import SPACE, Cell, Line, Matrix, Sheet

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import telling_trio
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import SURFACE, Group, Mark
from olsanim.stage.markup import math, short_name
from olsanim.stage.numerals import number, signed, steady
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Live, Tween, read
from olsanim.stage.theme import Colour, Role, TextSize

X, Y, BETA = math("column(X)"), math("data(y)"), math("fit(β)")
COLOURS: tuple[Role, ...] = ("column", "column", "data")


def workable(rows: Dataset, like: Dataset) -> Dataset:
    """The first predictor, for working by hand. Dates, and x far from 0, count from `like`'s start."""
    rows, x = rows.first_predictor(), like.x[:, 0]
    if like.x_is_date[0] and abs(x).max() < 7e5:
        origin = float(np.floor(x.min()))
        name = f"days since {np.datetime64(int(origin), 'D')}"
    elif abs(x.mean()) > 1000 * x.std():
        origin = float(np.round(x.min(), -int(np.floor(np.log10(x.std())))))
        name = f"{like.x_names[0][:20]} {signed(-origin, 15)}"
    else:
        return rows
    return replace(rows, x=rows.x - origin, x_names=(name,), x_is_date=(False,))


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


def with_gaps(rows: Sequence[int]) -> list[int | None]:
    """Row indices in order, with None wherever some are left out."""
    listed: list[int | None] = []
    for before, row in zip([-1, *rows], rows, strict=False):
        listed += [None, row] if row > before + 1 else [row]
    return listed


def _first_and_last(n: int) -> list[int]:
    return sorted({*range(min(4, n)), n - 1})


def symbol(source: str) -> Cell:
    return Cell(math(source))


class ListedSheet(Sheet):
    """A sheet that can list a few rows of the ones, x and y. Each method that returns a tween is one step."""

    def __init__(self, stage: Group, x: Floats, y: Floats, also: Sequence[int] = ()) -> None:
        super().__init__(stage)
        self._stage, self._x, self._y = stage, x, y
        self._listed_rows = rows = sorted({*_first_and_last(len(x)), *also})
        columns = ["1"] * len(rows), _column(x[rows]), _column(y[rows])
        self._texts = [dict(zip(rows, column, strict=True)) for column in columns]
        self._names = {name: Cell(name) for name in (X, Y, BETA)}
        self._equals = symbol("=")

    def _cells(self, column: int, listed: Sequence[int | None], dots: str = "⋮") -> list[Cell]:
        texts = self._texts[column]
        return [Cell(math(dots) if row is None else texts[row], COLOURS[column]) for row in listed]

    def band(self, box: Live[Box], colour: Live[Colour]) -> Mark:
        """A highlight behind some cells."""

        def build(_: Mark) -> list[Shape]:
            left, top, right, bottom = read(box).trim(left=-9, right=-9, top=2, bottom=2)
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            return [Fills([corners], self.theme.rgba(read(colour), 0.17))]

        return Mark(self._stage, build, z=SURFACE)


class TableSheet(ListedSheet):
    """The table, and its model. `line` gives the intercept and slope on show."""

    def __init__(self, stage: Group, table: Dataset, line: Callable[[], Floats]) -> None:
        self._table, self._line = table, line
        self.trio = telling_trio(table.x[:, 0], table.y, _first_and_last(table.n))
        super().__init__(stage, table.x[:, 0], table.y, self.trio)
        self.listed = with_gaps(self._listed_rows)
        self.ones, self.xs, self.ys = (self._cells(column, self.listed) for column in range(3))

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

        # Both coefficients are as precise as the residuals need, so that the rows add up as shown.
        spread = float(self._y.std())
        self.betas = [
            live(lambda line: line[0], spread, "fit"),
            live(lambda line: line[1], spread / np.abs(self._x).max() / 4, "fit"),
        ]
        self.misses = [
            Cell(math("⋮"), "residual") if row is None else live(partial(miss, row), spread, "residual")
            for row in self.listed
        ]
        self._roughly = symbol("≈")

    def as_model(self, box: Box, *, ones: bool, residuals: bool = False) -> Tween:
        """y ≈ Xβ, or y = Xβ + e."""
        return self.become(self.lay_out(box, self._model(ones, residuals)))

    def has_room(self, box: Box) -> bool:
        """Whether y = Xβ + e can be read in this box."""
        return self.size_for(box, self._model(ones=True, residuals=True)) >= TextSize.SMALL

    def _model(self, ones: bool, residuals: bool) -> Line:
        columns = [self.ones, self.xs] if ones else [self.xs]
        line: list[Cell | Matrix] = [
            Matrix([[cell] for cell in self.ys], "y", self._names[Y]),
            self._equals if residuals else self._roughly,
            Matrix(list(zip(*columns, strict=True)), "X", self._names[X]),
            Matrix([[cell] for cell in self.betas[-len(columns) :]], "β", self._names[BETA]),
        ]
        if residuals:
            line += [symbol("+"), Matrix([[cell] for cell in self.misses], "e", symbol("residual(e)"))]
        return line

    def light_row(self, row: int, colour: Live[Colour]) -> list[Mark]:
        """Bands behind one row's equation, which pass β by."""
        at = self.listed.index(row)
        groups = [self.ys[at]], [self.ones[at], self.xs[at]], [self.misses[at]]
        return [self.band(self.around(cells), colour) for cells in groups]
