"""What rounding does to three solvers: their digits one by one, their digits as curves, and their lines."""

from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from ols_core.arrays import Floats
from ols_core.conditioning import Trial, digits_left
from ols_core.figures import FIGURES
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, TEXT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import count, number, power_of_ten
from olsanim.stage.panel import RIGHT, Dash
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Live, read
from olsanim.stage.text import SMALL, words
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis

SOLVERS: tuple[tuple[str, Role], ...] = ("normal equations", "residual"), ("QR", "column"), ("SVD", "ink")


def figures(value: float, place: int) -> str:
    """The first 16 figures of a number from the decimal place 10^place down, or "" if they cannot hold it."""
    if not abs(value) < 10.0 ** (place + 1):
        return ""
    return f"{int(abs(Decimal(value)).scaleb(FIGURES - 1 - place)):0{FIGURES}}"


class DigitStrips(Mark):
    """A row of 16 cells for the exact second coefficient and for each solver's. Cells worth keeping are lit.

    With `cosine`, the first row is instead the columns' cosine in XᵀX, whose leading nines tell nothing.
    """

    def __init__(
        self, parent: Group, box: Box, trial: Callable[[], Trial], name: str, *, cosine: bool
    ) -> None:
        super().__init__(parent, lambda _: self._build(), z=TEXT)
        self._box, self._trial, self._name, self._cosine = box, trial, name, cosine

    def _build(self) -> list[Shape]:
        trial, (first, *boxes) = self._trial(), self._box.rows(1, 1, 1, 1, gap=0)
        exact = float(trial.reference.coefficients[1])
        place = int(np.floor(np.log10(abs(exact) or 1)))
        if self._cosine:
            blank = FIGURES - len(figures(trial.cosine, 0)[1:].lstrip("9")) if trial.cosine < 1 else FIGURES
            name = f"cosine in {math('X^⊤ X')}"
            shapes = self._strip(first, name, "data", trial.cosine, 0, range(blank, FIGURES))
        else:
            name = f"exact {self._name}" + f" (×{power_of_ten(place)})" * bool(place)
            shapes = self._strip(first, name, "optimum", exact, place, range(FIGURES), scored=False)
        for box, (name, colour), found, digits in zip(boxes, SOLVERS, trial.found, trial.digits, strict=True):
            shapes += self._strip(box, name, colour, float(found[1]), place, range(int(digits)))
        return shapes

    def _strip(
        self, box: Box, name: str, colour: Role, value: float, place: int, lit: range, *, scored: bool = True
    ) -> list[Shape]:
        theme, pitch = self.theme, box.width / (FIGURES + 1.3)
        size = float(np.clip(min(1.3 * pitch, 0.46 * box.height), SMALL, 44))
        middle = box.centre[1] + 17
        top, bottom, left = middle - 0.62 * size, middle + 0.62 * size, box.left + 0.8 * pitch
        shapes: list[Shape] = [words(name, theme, (left, top - 3), anchor=(0, 1), colour=colour)]
        if scored:
            shapes.append(words(count(len(lit), "digit"), theme, (box.right, top - 3), anchor=(1, 1)))
        if not (text := figures(value, place)):
            written = number(value / 10.0**place) if np.isfinite(value) else "no answer"
            return [*shapes, words(written, theme, (left, middle), anchor=(0, 0.5), size=size)]
        xs = left + pitch * (np.arange(FIGURES) + 0.5 + 0.5 * (np.arange(FIGURES) > 0))
        cell = np.array([(-1, top), (1, top), (1, bottom), (-1, bottom)]) * (pitch / 2 - 1.5, 1)
        cells, is_lit = cell + np.outer(xs, (1, 0))[:, None], np.isin(np.arange(FIGURES), lit)
        for chosen, rgba in ((is_lit, theme.rgba(colour, 0.26)), (~is_lit, theme.rgba("floor"))):
            shapes += [Fills(cells[chosen], rgba)] if chosen.any() else []
        marks = [*zip(text, xs.tolist(), is_lit.tolist(), strict=True), (".", left + 1.25 * pitch, True)]
        for letter, x, bright in marks + [("−", box.left + 0.3 * pitch, True)] * (value < 0):
            shapes.append(words(letter, theme, (x, middle), size=size, colour="ink" if bright else "muted"))
        return shapes


class DigitChart(Plot):
    """Measured digits against the condition number, for the first `reached` of the trials."""

    def __init__(
        self, parent: Group, box: Box, conditions: Floats, trials: Sequence[Trial], reached: Live[float]
    ) -> None:
        across = Axis(f"condition number {math('κ')} of {math('X')}", 1, 3 * conditions[-1], "log")
        super().__init__(parent, box, across, Axis("correct digits", -0.7, 17, "whole"))
        self._conditions, self._digits = conditions, np.array([trial.digits for trial in trials])
        self._reached = reached
        self.curves = [self._curve(index) for index in reversed(range(len(SOLVERS)))]
        self.rules = [mark for power in (1, 2) for mark in self._rule(power)]

    def _curve(self, index: int) -> Mark:
        points, colour = np.column_stack([self._conditions, self._digits[:, index]]), SOLVERS[index][1]

        def so_far() -> Floats:
            return points[: int(read(self._reached)) + 1]

        self.path(so_far, colour, width=2, opacity=0.45).shown()
        return self.dots(so_far, colour, radius=8 if index == 2 else 5.5, ring=index == 2).shown()

    def _rule(self, power: int) -> list[Mark]:
        ends, colour = np.array([1, 10 ** (16 / power)]), SOLVERS[2 - power][1]
        words, spot = (
            ("QR and SVD\nlose log κ digits", 1e6)
            if power == 1
            else ("normal equations\nlose 2 log κ digits", 1e5)
        )
        at = spot, float(digits_left(spot, power=power)) + (2.7 if power == 1 else -0.8)
        line = np.column_stack([ends, digits_left(ends, power=power)])
        side = (1, -1) if power == 1 else (-1, 1)
        return [self.path(line, colour, width=2.5, dash="dashed"), self.label(words, at, colour, toward=side)]

    def gain(self, index: int) -> list[Mark]:
        """An arrow from the normal equations up to QR, at one trial."""
        low, high = ((self._conditions[index], digits) for digits in self._digits[index, :2])
        saved = count(int(high[1]) - int(low[1]), "digit")
        middle = low[0], (low[1] + high[1]) / 2
        return [self.arrow(low, high, "optimum"), self.label(saved, middle, "optimum", toward=RIGHT, size=36)]


class SolvedPlot(DataPlot):
    """The rows, where they were before any shift, with each solver's line."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, trial: Callable[[], Trial]) -> None:
        super().__init__(parent, box, rows, rows.fit.coefficients, y=y_axis(rows, pad=0.3))
        self._trial, self._ends = trial, np.array([rows.x.min(), rows.x.max()])
        styles: tuple[tuple[float, Dash, float], ...] = (
            (11, "solid", 0.7),
            (5, "solid", 0.9),
            (3, "dashed", 0.1),
        )
        self.lines = [self._line(index, width, dash) for index, (width, dash, _) in enumerate(styles)]
        self.names = [self._name(index, along) for index, (*_, along) in enumerate(styles)]

    def _at(self, index: int, shares: Sequence[float]) -> Floats:
        low, high = np.column_stack([self._ends, self._trial().heights()[index]])
        return np.asarray(low + np.outer(shares, high - low))

    def _line(self, index: int, width: float, dash: Dash) -> Mark:
        def ends() -> Floats:
            points = self._at(index, (-0.06, 1.06))
            return points if np.isfinite(points).all() else np.empty((0, 2))

        return self.path(ends, SOLVERS[index][1], width=width, dash=dash, z=min(DOT + 1 + index, FRONT))

    def _name(self, index: int, along: float) -> Mark:
        """As near to a share of the way `along` the line as is still in view."""
        name, colour = SOLVERS[index]
        shares = sorted(np.linspace(0.1, 0.9, 9).tolist(), key=lambda share: abs(share - along))
        rising = np.copysign(1, self.rows.fit.coefficients[1])

        def spot() -> Floats:
            points, window = np.nan_to_num(self._at(index, shares)), self.window()
            inside = (points[:, 1] > window.y_low) & (points[:, 1] < window.y_high)
            return np.asarray(points[inside.argmax()])

        def text() -> str:
            return name if np.isfinite(self._trial().found[index]).all() else ""

        def side() -> tuple[float, float]:
            """Away from the middle line, or on a side of its own while the lines are together."""
            share = np.interp(spot()[0], self._ends, (0, 1))
            gap = spot()[1] - np.nanmedian([self._at(other, [share])[0, 1] for other in range(len(SOLVERS))])
            down = -np.sign(gap) if abs(gap) > 0.01 * np.ptp(self.rows.y) else (-1.0, 1.0, -1.0)[index]
            return 0.8 * rising * down, down

        return self.label(text, spot, colour, toward=side, gap=18, size=34)
