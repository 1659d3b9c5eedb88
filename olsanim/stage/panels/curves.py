"""The panels of a polynomial fit: the columns of its design, and its two errors."""

import numpy as np

from ols_core.arrays import Floats
from ols_core.polynomials import column_shapes
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN, UP, Board, Points, array
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, read
from olsanim.stage.theme import Colour
from olsanim.stage.ticks import Axis


class ColumnShapes(Board):
    """X with its rows in order of x: each column drawn as the curve of its entries, from top to bottom."""

    def __init__(self, parent: Group, box: Box, degree: Live[float], most: int) -> None:
        super().__init__(parent, box)
        self.orthogonal = Signal(0.0)
        self._degree = degree
        shapes = Derived(lambda: column_shapes(most, orthogonal=self.orthogonal()))

        def outlines() -> Floats:
            present = np.clip(read(degree) + 1 - np.arange(most + 1), 0, 1)
            entries = np.pad(shapes() * present[:, None], ((0, 0), (1, 1)))[present > 0]
            downwards = np.pad(np.linspace(*self._rows(), shapes().shape[1]), 1, mode="edge")
            across = (
                np.array([[self._centre(index)] for index in range(len(entries))])
                + 0.44 * self._width() * entries
            )
            return np.stack(np.broadcast_arrays(across, downwards), axis=-1)

        def brackets() -> Floats:
            (top, bottom), edges = np.add(self._rows(), (-0.03, 0.03)), ((0.035, 0.01), (0.965, 0.99))
            return np.array([[(tip, top), (side, top), (side, bottom), (tip, bottom)] for tip, side in edges])

        self.outlines = Derived(outlines)
        self.area(self.outlines, "column", opacity=0.3).shown()
        self.path(lambda: self.outlines()[:, 1:-1], "column", width=2.6).shown()
        self.path(lambda: self.outlines()[:, [0, -1]], "muted", width=1.2, opacity=0.7).shown()
        self.path(brackets, "muted", width=2.5).shown()
        self.label(f"the columns of {math('X')}", (0.5, 0), "muted", toward=DOWN, gap=0, size=30).shown()
        self._name(lambda: 0)
        self._name(lambda: round(read(degree)))
        self._name(lambda: 1 if round(read(degree)) == 2 else None)

    def _rows(self) -> tuple[float, float]:
        height = self.box().height
        return 62 / height, 1 - 70 / height

    def _width(self) -> float:
        return 0.9 / (read(self._degree) + 1)

    def _centre(self, index: int) -> float:
        return 0.05 + (index + min(1.0, read(self._degree) + 1 - index) / 2) * self._width()

    def _name(self, column: Live[int | None]) -> None:
        def name() -> str:
            if (index := read(column)) is None:
                return ""
            return math(
                f"P_({index})" if self.orthogonal() > 0.5 else ("1", "x", f"x^({index})")[min(index, 2)]
            )

        self.label(
            name, lambda: (self._centre(read(column) or 0), 1), "column", toward=UP, gap=8, size=38
        ).shown()


class ErrorPlot(Plot):
    """Training and held-back error against the degree or the penalty."""

    def __init__(self, parent: Group, box: Box, x: Axis, errors: Floats, variance: float) -> None:
        highest = min(float(errors.max()), 30 * variance)
        if errors.min() > 1e-9 * variance:
            y = Axis.around("mean squared error", [errors.min(), highest], "log", pad=0.2)
        else:
            y = Axis.around("mean squared error", [0, max(highest, 1e-3 * variance)], pad=0.14)
        super().__init__(parent, box, x, y)

    def curve(self, points: Points, now: Points, name: str, colour: Colour, end: int = -1) -> list[Mark]:
        """An error curve, a dot where the model stands on it, and its name at one `end`."""
        side = (1.0 if end == 0 else -0.3, 1.0 if colour == "fit" else -1.0)
        ceiling = (np.inf, self.y_axis.high)
        return [
            self.path(points, colour, width=3.5),
            self.dots(now, colour, radius=9, glow=True),
            self.label(name, lambda: np.minimum(array(points)[end], ceiling), colour, toward=side, gap=22),
        ]
