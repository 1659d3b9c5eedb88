"""What rounding does: to a cosine's digits, to three solvers' digits, and to two solvers' lines."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.conditioning import Trial, digits_left
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, clip_line
from olsanim.stage.marks import DOT, TEXT, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.panels.data import DataPlot, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Derived, Signal
from olsanim.stage.text import words
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis
from olsanim.wording import counted

NAMES = "normal equations", "QR", "SVD"
COLOURS: tuple[Role, ...] = "rival", "fit", "ink"
DECIMALS = 16
_NAME_ROOM = 170.0


def cosine_strip(parent: Group, box: Box, angle: Callable[[], float]) -> Mark:
    """An angle's cosine, a decimal to a cell. Those after the leading nines are lit."""
    pitch = box.width / (DECIMALS + 1.5)
    size, middle = min(1.1 * pitch, 0.4 * box.height), box.centre[1] + 24
    top, bottom = middle - 0.62 * size, middle + 0.62 * size
    xs = box.left + pitch * (np.arange(DECIMALS) + 2)
    cell = np.array([(-1, top), (1, top), (1, bottom), (-1, bottom)]) * (pitch / 2 - 2, 1)
    cells = cell + np.outer(xs, (1, 0))[:, None]

    def build(mark: Mark) -> list[Shape]:
        theme, (whole, decimals) = mark.theme, f"{np.cos(angle()):.{DECIMALS}f}".split(".")
        useful = len(decimals.lstrip("9")) if whole == "0" else 0
        is_lit, left = (
            np.arange(DECIMALS) >= DECIMALS - useful,
            f"{counted(useful, 'digit')} left for the angle",
        )
        shapes: list[Shape] = [Fills(cells, theme.rgba("floor"))]
        shapes += [Fills(cells[is_lit], theme.rgba("column", 0.26))] if useful else []
        for figure, x, lit in zip(decimals, xs.tolist(), is_lit, strict=True):
            shapes.append(words(figure, theme, (x, middle), size=size, colour="ink" if lit else "muted"))
        return [
            *shapes,
            words(f"{whole}.", theme, (box.left + 0.7 * pitch, middle), size=size),
            words(math("cos θ"), theme, (box.left, top - 10), anchor=(0, 1), size=44, colour="column"),
            words(left, theme, (box.right, top - 10), anchor=(1, 1), size=44, colour="ink"),
        ]

    return Mark(parent, build, z=TEXT)


class DigitChart(Plot):
    """Measured digits against the condition number. `digits` has a column for each solver.

    `reached` has the share of the dots shown, and `rules` the dashed rule of thumb with its name: first for
    the normal equations, and then for QR and the SVD together.
    """

    def __init__(self, parent: Group, box: Box, conditions: Floats, digits: Floats) -> None:
        across = Axis(f"condition number {math('κ')} of {math('X')}", 0.8, 2 * conditions[-1], "log")
        super().__init__(parent, box, across, Axis("correct digits in the coefficients", -0.7, 17, "whole"))
        self.reached = Signal(0.0), Signal(0.0)
        self.curves = [self._dots(np.column_stack([conditions, each]), k) for k, each in enumerate(digits.T)]
        factorised = f"{tint('fit', 'QR (dots)')} and SVD (rings)"
        self.rules = (
            self._rule(2, tint("rival", NAMES[0]), (1e5, 5.3), (-1, 1)),
            self._rule(1, factorised, (1e5, 13.3), (1, -1)),
        )

    def _dots(self, points: Floats, solver: int) -> Mark:
        reached, is_ring = self.reached[min(solver, 1)], NAMES[solver] == "SVD"
        return self.dots(
            lambda: points[: round(reached() * len(points))], COLOURS[solver],
            radius=12 if is_ring else 7.5, ring=is_ring,
        ).shown()  # fmt: skip

    def _rule(self, power: int, name: str, at: tuple[float, float], side: tuple[int, int]) -> list[Mark]:
        ends = np.array([1, 10 ** (16 / power)])
        line = np.column_stack([ends, digits_left(ends, power=power)])
        rule = self.path(line, COLOURS[2 - power], width=3, dash="dashed")
        return [rule, self.label(name, at, toward=side, size=40)]


class SolvedPlot(DataPlot):
    """The rows, where they were before any shift, with the two lines of a trial and their names."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, trial: Callable[[], Trial]) -> None:
        self._trial, self._ends = trial, np.array([rows.x.min(), rows.x.max()])
        beyond = self._ends[1] + np.ptp(self._ends) * _NAME_ROOM / (box.width - _NAME_ROOM - 90)
        x, y = x_axis(rows, beyond, pad=0.04), y_axis(rows, *rows.fit.predict(self._ends), pad=0.3)
        super().__init__(parent, box, rows, rows.fit.coefficients, x=x, y=y)
        self.lines, self.names = zip(self._line(0, 11), self._line(1, 4), strict=True)

    def _line(self, solver: int, width: float) -> tuple[Mark, Mark]:
        """A line, and at the right end of what is seen of it a name, on the side away from the other line."""

        def in_view() -> Floats:
            left, right = np.column_stack([self._ends, self._trial().heights()[solver]])
            window = self.window()
            pieces = clip_line(left + np.outer((-0.03, 1.03), right - left), window.low, window.high)
            return pieces[0] if pieces else np.empty((0, 2))

        def side() -> tuple[float, float]:
            normal, by_qr = self._trial().heights()[:, 1]
            is_above = (normal < by_qr - 0.02 * self.window().size[1]) == bool(solver)
            return 1.0, -0.8 if is_above else 0.8

        seen, colour, name = Derived(in_view), COLOURS[solver], NAMES[solver].replace(" ", "\n")
        label = self.label(
            lambda: name if len(seen()) else "", lambda: seen()[-1] if len(seen()) else (0, 0),
            colour, toward=side, gap=12, size=36,
        )  # fmt: skip
        return self.path(seen, colour, width=width, z=DOT + 1 + solver), label
