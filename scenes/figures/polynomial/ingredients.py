"""What a polynomial is made of: the columns of X, and how much of each it takes."""

import numpy as np

from ols_core import polynomials
from ols_core.arrays import Floats
from ols_core.polynomials import Polynomial
from olsanim.stage.geometry import Box
from olsanim.stage.marks import GROUND, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import fixed, steady
from olsanim.stage.panel import DOWN, Board, Points, array
from olsanim.stage.signals import Live, Signal, lerp, read
from olsanim.stage.ticks import span

NAMES = ("bold(1)", "u", "u^2")
_CENTRED = (0, 0)


class Columns(Board):
    """A few rows of X = [1 u u²]. For each column: its `numbers`, its `graph`, and its `coefficient`.

    As a column's `plotted` goes to 1, its entries drop from the matrix onto its graph.
    """

    def __init__(self, parent: Group, box: Box, parabola: Polynomial, x: Floats, beta: Points) -> None:
        super().__init__(parent, box)
        distinct = np.unique(x)
        chosen = np.unique(np.abs(distinct[:, None] - np.linspace(*span(x, 0), 5)).argmin(axis=0))
        self._entries = parabola.powers(distinct[chosen])
        self._curves = parabola.powers(np.linspace(*span(x, 0), 41))
        self._rows = np.linspace(0.15, 0.45, len(chosen))
        sizes = np.abs(parabola.power_coefficients())
        self._like = np.maximum(sizes, 0.03 * sizes.max())
        self.plotted = [Signal(0.0) for _ in NAMES]
        self.numbers = [self._numbers(column) for column in range(len(NAMES))]
        self.graphs = [self._graph(column) for column in range(len(NAMES))]
        self.coefficients = [self._coefficient(column, beta) for column in range(len(NAMES))]
        self.width = Signal(2.0)

        def brackets() -> Floats:
            right = self._middle(self.width() - 0.5)
            sides = ((0.165, 0.14), (right - 0.025, right))
            return np.array([[(tip, 0.1), (side, 0.1), (side, 0.5), (tip, 0.5)] for tip, side in sides])

        self.path(brackets, "muted", width=2.5).shown()
        self.label(math("X"), (0.06, 0.3), toward=_CENTRED, size=42).shown()

    @staticmethod
    def _middle(column: float) -> float:
        return 0.14 + 0.85 * (column + 0.5) / len(NAMES)

    def _numbers(self, column: int) -> list[Mark]:
        middle = self._middle(column)
        cells = [
            self.label(fixed(entry, 2 if column else 0), (middle, row), "column", toward=_CENTRED, size=34)
            for entry, row in zip(self._entries[:, column], self._rows, strict=True)
        ]
        return [self.label(math(NAMES[column]), (middle, 0.05), "column", toward=_CENTRED, size=42), *cells]

    def _graph(self, column: int) -> list[Mark]:
        def placed(along: Floats, heights: Floats) -> Floats:
            return np.column_stack([self._middle(column) + 0.11 * along, 0.68 - 0.11 * heights])

        start = np.column_stack(np.broadcast_arrays(self._middle(column), self._rows))
        end = placed(self._entries[:, 1], self._entries[:, column])
        card = placed(1.17 * np.array([-1, 1, 1, -1]), 1.25 * np.array([-1, -1, 1, 1]))
        plotted = self.plotted[column]
        return [
            self.area(card, "floor", opacity=1.0, z=GROUND),
            self.path(placed(np.array([-1.17, 1.17]), np.zeros(2)), "muted", width=1.5),
            self.path(
                placed(self._curves[:, 1], self._curves[:, column]), "column", opacity=lambda: plotted() ** 4
            ),
            self.dots(
                lambda: lerp(start, end, plotted()), "column", radius=lambda: 7 * min(1, 4 * plotted())
            ),
        ]

    def _coefficient(self, column: int, beta: Points) -> list[Mark]:
        middle = self._middle(column)
        return [
            self.label(math(f"× β_{column}"), (middle, 0.87), "fit", toward=_CENTRED, size=36),
            self.label(
                lambda: steady(array(beta)[column], self._like[column]),
                (middle, 0.95),
                "fit",
                toward=_CENTRED,
                size=36,
            ),
        ]


class ShapeBars(Board):
    """Legendre's shapes, one under another, each beside a bar for the size of its coefficient."""

    def __init__(self, parent: Group, box: Box, fit: Polynomial, penalty: Live[float], sweep: Floats) -> None:
        super().__init__(parent, box)
        middles, half = 0.12 + 0.86 * (np.arange(fit.degree) + 0.5) / fit.degree, 0.36 / max(fit.degree, 4)
        longest = np.abs(fit.shape_coefficients(penalty=np.append(sweep, 0))).max() or 1.0

        def bars() -> Floats:
            lengths = np.outer(np.abs(fit.shape_coefficients(penalty=read(penalty))) / longest, (0, 1, 1, 0))
            down = middles[:, None] + 0.7 * half * np.array([-1, -1, 1, 1])
            return np.stack([0.5 + 0.48 * lengths, down], axis=-1)

        shapes = polynomials.shapes(fit.degree)
        across, down = np.linspace(0.1, 0.44, shapes.shape[1]), middles[:, None] - half * shapes
        self.shapes = [
            self.path(np.stack(np.broadcast_arrays(across, down), axis=-1), "column", width=3),
            self.label("shape", (0.27, 0), "column", toward=DOWN, gap=0, size=34),
        ]
        self.bars = [
            self.area(bars, "fit", opacity=0.9),
            self.segments((0.5, 0.12), (0.5, 0.98), "muted", width=1.5),
            self.label("size of amount", (0.74, 0), "fit", toward=DOWN, gap=0, size=34),
        ]
