"""What rounding does to three solvers: their digits one by one, their digits as curves, and their lines."""

from collections.abc import Callable, Sequence

import numpy as np

from ols_core.arrays import Floats
from ols_core.conditioning import Trial, digits_left
from ols_core.figures import FIGURES, written
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, clip_line
from olsanim.stage.marks import DOT, FRONT, TEXT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import count, number, power_of_ten
from olsanim.stage.panel import LEFT, RIGHT, Dash
from olsanim.stage.panels.data import DataPlot, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Derived, Live, read
from olsanim.stage.text import SMALL, words
from olsanim.stage.theme import Role, Theme
from olsanim.stage.ticks import Axis

NAMES = "normal equations", "QR", "SVD"
COLOURS: tuple[Role, ...] = "rival", "fit", "ink"
_NAME_ROOM = 190.0


def _strip(
    theme: Theme, box: Box, titles: tuple[str, str], colour: Role, value: float, place: int, lit: range
) -> list[Shape]:
    """A number's 16 figures in cells, under a title at each end."""
    pitch = box.width / (FIGURES + 1.3)
    size = float(np.clip(min(1.3 * pitch, 0.46 * box.height), SMALL, 72))
    middle, heading = box.centre[1] + 17, max(SMALL, 0.6 * size)
    top, bottom, left = middle - 0.62 * size, middle + 0.62 * size, box.left + 0.8 * pitch
    shapes: list[Shape] = [
        words(titles[0], theme, (left, top - 3), anchor=(0, 1), size=heading, colour=colour)
    ]
    if titles[1]:
        shapes.append(words(titles[1], theme, (box.right, top - 3), anchor=(1, 1), size=heading))
    if not (text := written(value, place)):
        instead = number(value / 10.0**place) if np.isfinite(value) else "no answer"
        return [*shapes, words(instead, theme, (left, middle), anchor=(0, 0.5), size=size)]
    xs = left + pitch * (np.arange(FIGURES) + 0.5 + 0.5 * (np.arange(FIGURES) > 0))
    cell = np.array([(-1, top), (1, top), (1, bottom), (-1, bottom)]) * (pitch / 2 - 1.5, 1)
    cells, is_lit = cell + np.outer(xs, (1, 0))[:, None], np.isin(np.arange(FIGURES), lit)
    for chosen, rgba in ((is_lit, theme.rgba(colour, 0.26)), (~is_lit, theme.rgba("floor"))):
        shapes += [Fills(cells[chosen], rgba)] if chosen.any() else []
    marks = [*zip(text, xs.tolist(), is_lit.tolist(), strict=True), (".", left + 1.25 * pitch, True)]
    for letter, x, bright in marks + [("−", box.left + 0.3 * pitch, True)] * (value < 0):
        shapes.append(words(letter, theme, (x, middle), size=size, colour="ink" if bright else "muted"))
    return shapes


def cosine_strip(parent: Group, box: Box, trial: Callable[[], Trial]) -> Mark:
    """The columns' cosine as XᵀX holds it. The figures after the leading nines are lit."""

    def build(mark: Mark) -> list[Shape]:
        cosine = trial().cosine
        useful = len(written(cosine, 0)[1:].lstrip("9")) if cosine < 1 else 0
        titles = f"cosine in {math('X^⊤ X')}", f"{count(useful, 'digit')} left"
        return _strip(mark.theme, box, titles, "column", cosine, 0, range(FIGURES - useful, FIGURES))

    return Mark(parent, build, z=TEXT)


def answer_strips(
    parent: Group, box: Box, trial: Callable[[], Trial], coefficient: str, names: Live[Sequence[str]] = NAMES
) -> Mark:
    """The best second coefficient, and under it each solver's, with the correct figures lit."""

    def build(mark: Mark) -> list[Shape]:
        now, (first, *boxes) = trial(), box.rows(1, 1, 1, 1, gap=0)
        title = f"best {coefficient}" + f" (×{power_of_ten(now.place)})" * bool(now.place)
        shapes = _strip(mark.theme, first, (title, ""), "optimum", now.exact, now.place, range(FIGURES))
        for index, (name, right) in enumerate(zip(read(names), now.figures, strict=True)):
            titles, found = (name, count(right, "digit")), float(now.found[index, 1])
            shapes += _strip(mark.theme, boxes[index], titles, COLOURS[index], found, now.place, range(right))
        return shapes

    return Mark(parent, build, z=TEXT)


class DigitChart(Plot):
    """Measured digits against the condition number, for the first `reached` of the trials."""

    def __init__(
        self, parent: Group, box: Box, conditions: Floats, trials: Sequence[Trial], reached: Live[float]
    ) -> None:
        across = Axis(f"condition number {math('κ')} of {math('X')}", 1, 3 * conditions[-1], "log")
        super().__init__(parent, box, across, Axis("correct digits", -0.7, 17, "whole"))
        self._conditions, self._digits = conditions, np.array([trial.digits for trial in trials])
        self._reached, self._trials = reached, trials
        self.curves = [self._curve(index) for index in reversed(range(len(NAMES)))]
        self.rules = [mark for power in (1, 2) for mark in self._rule(power)]

    def _curve(self, index: int) -> Mark:
        points, colour = np.column_stack([self._conditions, self._digits[:, index]]), COLOURS[index]

        def so_far() -> Floats:
            return points[: int(read(self._reached)) + 1]

        self.path(so_far, colour, width=2, opacity=0.45).shown()
        return self.dots(so_far, colour, radius=8 if index == 2 else 5.5, ring=index == 2).shown()

    def _rule(self, power: int) -> list[Mark]:
        ends, colour = np.array([1, 10 ** (16 / power)]), COLOURS[2 - power]
        words, spot = (
            ("QR and SVD\nlose log₁₀ κ digits", 1e6)
            if power == 1
            else ("normal equations\nlose 2 log₁₀ κ digits", 1e5)
        )
        at = spot, float(digits_left(spot, power=power)) + (2.7 if power == 1 else -0.8)
        line = np.column_stack([ends, digits_left(ends, power=power)])
        side = (1, -1) if power == 1 else (-1, 1)
        return [self.path(line, colour, width=2.5, dash="dashed"), self.label(words, at, colour, toward=side)]

    def gain(self, index: int) -> list[Mark]:
        """An arrow from the normal equations up to QR, at one trial."""
        low, high = ((self._conditions[index], digits) for digits in self._digits[index, :2])
        saved = count(self._trials[index].figures[1] - self._trials[index].figures[0], "digit")
        middle = low[0], (low[1] + high[1]) / 2
        return [self.arrow(low, high, "ink"), self.label(saved, middle, "ink", toward=RIGHT, size=36)]


def cutoff_gauge(parent: Group, box: Box, condition: Live[float], trial: Trial) -> Plot:
    """A bar as long as the condition number that the SVD sees, against its cutoff."""
    name, cutoff = f"{math('κ')} for the SVD", trial.cutoff
    most = 30 * max(cutoff, trial.reference.condition_number)
    plot = Plot(parent, box, Axis(name, 1, most, "log"), Axis("", 0, 1, "none"))
    plot.segments((1, 0.3), lambda: (read(condition), 0.3), COLOURS[2], width=16).shown()
    plot.segments((cutoff, 0), (cutoff, 1), "residual", width=4, z=FRONT).shown()
    plot.label("cutoff", (cutoff, 0.8), "residual", toward=LEFT).shown()
    return plot


class SolvedPlot(DataPlot):
    """The rows, where they were before any shift, with each solver's line, named at its right end."""

    def __init__(
        self, parent: Group, box: Box, rows: Dataset, trial: Callable[[], Trial], names: Live[Sequence[str]]
    ) -> None:
        self._trial, self._ends = trial, np.array([rows.x.min(), rows.x.max()])
        beyond = self._ends[1] + np.ptp(self._ends) * _NAME_ROOM / (box.width - _NAME_ROOM - 90)
        x, y = x_axis(rows, beyond, pad=0.04), y_axis(rows, *rows.fit.predict(self._ends), pad=0.3)
        super().__init__(parent, box, rows, rows.fit.coefficients, x=x, y=y)
        styles: tuple[tuple[float, Dash], ...] = (11, "solid"), (5, "solid"), (3, "dashed")
        self.lines = [self._line(index, width, dash) for index, (width, dash) in enumerate(styles)]
        self.names = [self._name(index, names) for index in range(len(styles))]

    def _seen(self, index: int) -> Floats:
        """The ends of what is in view of a line, or none."""
        (left, right), window = np.column_stack([self._ends, self._trial().heights()[index]]), self.window()
        pieces = clip_line(left + np.outer((-0.03, 1.03), right - left), window.low, window.high)
        return pieces[0] if pieces else np.empty((0, 2))

    def _line(self, index: int, width: float, dash: Dash) -> Mark:
        return self.path(lambda: self._seen(index), COLOURS[index], width=width, dash=dash, z=DOT + 1 + index)

    def _name(self, index: int, names: Live[Sequence[str]]) -> Mark:
        seen = Derived(lambda: self._seen(index))
        return self.label(
            lambda: read(names)[index] if len(seen()) else "", lambda: seen()[-1] if len(seen()) else (0, 0),
            COLOURS[index], toward=(1, 0.7 * (index - 1)), gap=24,
        )  # fmt: skip
