"""What a polynomial is made of: the columns of X, and how much of each it takes."""

from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.polynomial import legendre_curves
from ols_core.polynomials import Polynomial
from olsanim.stage.kit import (
    DOWN,
    GROUND,
    Board,
    Box,
    Gap,
    Group,
    Mark,
    Radius,
    Role,
    Signal,
    TextSize,
    Width,
    lerp,
    math,
    span,
    steady,
)
from olsanim.stage.numerals import fixed
from olsanim.stage.signals import Live

_COLUMN_NAMES = ("bold(1)", "u", "u^2")
_SHOWN_ROWS = 5
_MATRIX_LEFT = 0.14
_MATRIX_TOP = 0.1
_MATRIX_BOTTOM = 0.5
_BRACKET_TIP = 0.025


class DesignColumn(NamedTuple):
    """One column of X. As `plotted` goes to 1, its `entries` drop from the matrix onto its `graph`."""

    entries: list[Mark]
    graph: list[Mark]
    coefficient: list[Mark]
    plotted: Signal[float]


class DesignMatrix(Board):
    """A few rows of X = [1 u u²], with each column's graph and coefficient under it.

    The brackets enclose `enclosed` columns.
    """

    def __init__(
        self, parent: Group, box: Box, parabola: Polynomial, x: Floats, beta: Signal[Floats]
    ) -> None:
        super().__init__(parent, box)
        self._beta = beta
        distinct = np.unique(x)
        evenly_spaced = np.linspace(*span(x, 0), _SHOWN_ROWS)
        nearest = np.unique(np.abs(distinct[:, None] - evenly_spaced).argmin(axis=0))
        self._entries = parabola.powers(distinct[nearest])
        self._curves = parabola.powers(np.linspace(*span(x, 0), 41))
        self._row_heights = np.linspace(_MATRIX_TOP + 0.05, _MATRIX_BOTTOM - 0.05, len(nearest))
        sizes = np.abs(parabola.power_coefficients())
        self._typical_sizes = np.maximum(sizes, 0.03 * sizes.max())

        self.ones = self._column(power=0)
        self.linear = self._column(power=1)
        self.square = self._column(power=2)
        self.coefficients = [*self.ones.coefficient, *self.linear.coefficient, *self.square.coefficient]
        self.enclosed = Signal(2.0)
        self.path(self._brackets, "muted", width=Width.THIN).shown()
        self._write(math("X"), (0.06, 0.3), "ink", TextSize.BODY).shown()

    def _write(self, text: Live[str], at: tuple[float, float], colour: Role, size: float) -> Mark:
        return self.label(text, at, colour, toward=(0, 0), size=size)

    def _brackets(self) -> Floats:
        def bracket(side: float, tip: float) -> list[tuple[float, float]]:
            return [(tip, _MATRIX_TOP), (side, _MATRIX_TOP), (side, _MATRIX_BOTTOM), (tip, _MATRIX_BOTTOM)]

        right = _across(self.enclosed())
        return np.array(
            [bracket(_MATRIX_LEFT, _MATRIX_LEFT + _BRACKET_TIP), bracket(right, right - _BRACKET_TIP)]
        )

    def _column(self, *, power: int) -> DesignColumn:
        middle = _across(power + 0.5)
        decimals = 2 if power else 0
        entries = [
            self._write(fixed(entry, decimals), (middle, height), "column", TextSize.SMALL)
            for entry, height in zip(self._entries[:, power], self._row_heights, strict=True)
        ]
        name = self._write(math(_COLUMN_NAMES[power]), (middle, 0.05), "column", TextSize.BODY)

        def value() -> str:
            return steady(self._beta()[power], self._typical_sizes[power])

        coefficient = [
            self._write(math(f"× β_{power}"), (middle, 0.87), "fit", TextSize.LABEL),
            self._write(value, (middle, 0.95), "fit", TextSize.LABEL),
        ]
        plotted = Signal(0.0)
        return DesignColumn([name, *entries], self._graph(power, middle, plotted), coefficient, plotted)

    def _graph(self, power: int, middle: float, plotted: Signal[float]) -> list[Mark]:
        def placed(u: Floats, heights: Floats) -> Floats:
            return np.column_stack([middle + 0.11 * u, 0.68 - 0.11 * heights])

        in_matrix = np.column_stack(np.broadcast_arrays(middle, self._row_heights))
        on_graph = placed(self._entries[:, 1], self._entries[:, power])
        card = placed(1.17 * np.array([-1, 1, 1, -1]), 1.25 * np.array([-1, -1, 1, 1]))
        zero_line = placed(np.array([-1.17, 1.17]), np.zeros(2))
        curve = placed(self._curves[:, 1], self._curves[:, power])
        return [
            self.area(card, "floor", opacity=1.0, z=GROUND),
            self.path(zero_line, "muted", width=Width.HAIRLINE),
            self.path(curve, "column", opacity=lambda: plotted() ** 4),
            self.dots(
                lambda: lerp(in_matrix, on_graph, plotted()),
                "column",
                radius=lambda: Radius.MEDIUM * min(1, 4 * plotted()),
            ),
        ]


def _across(columns: float) -> float:
    """The place on the board that lies so many columns into the matrix."""
    return _MATRIX_LEFT + 0.85 * columns / len(_COLUMN_NAMES)


class LegendreBars(Board):
    """Legendre's polynomials, one under another, each beside a bar for the size of its coefficient.

    The scale of the bars holds for all the `penalties`.
    """

    def __init__(
        self, parent: Group, box: Box, fit: Polynomial, penalty: Signal[float], penalties: Floats
    ) -> None:
        super().__init__(parent, box)
        top = (self.theme.scaled(TextSize.LABEL) + Gap.WIDE) / box.height
        bottom = 0.98
        middles = top + (bottom - top) * (np.arange(fit.degree) + 0.5) / fit.degree
        half_height = 0.36 / max(fit.degree, 4)
        longest = np.abs(fit.legendre_coefficients(penalty=np.append(penalties, 0))).max() or 1.0

        def bars() -> Floats:
            lengths = np.abs(fit.legendre_coefficients(penalty=penalty())) / longest
            across = 0.5 + 0.48 * np.outer(lengths, (0, 1, 1, 0))
            down = middles[:, None] + 0.7 * half_height * np.array([-1, -1, 1, 1])
            return np.stack([across, down], axis=-1)

        curves = legendre_curves(fit.degree)
        across = np.linspace(0.1, 0.44, curves.shape[1])
        down = middles[:, None] - half_height * curves
        self.shapes = [
            self.path(np.stack(np.broadcast_arrays(across, down), axis=-1), "column", width=Width.THIN),
            self.label("shape", (0.27, 0), "column", toward=DOWN, gap=0, size=TextSize.LABEL),
        ]
        self.bars = [
            self.area(bars, "fit", opacity=0.9),
            self.segments((0.5, top), (0.5, bottom), "muted", width=Width.HAIRLINE),
            self.label("size of amount", (0.74, 0), "fit", toward=DOWN, gap=0, size=TextSize.LABEL),
        ]
