"""Rival solvers side by side: a bar for each one's correct digits, and another for its work."""

from collections.abc import Sequence

import numpy as np

from ols_core.lessons.solvers import Answers
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.panel import RIGHT, Board
from olsanim.stage.signals import Signal
from olsanim.stage.theme import Role


class Scorecard(Board):
    """Show `accuracy` and `work`, and grow their bars with the two signals in `grown`."""

    def __init__(
        self, parent: Group, box: Box, answers: Answers, names: Sequence[str], colours: Sequence[Role]
    ) -> None:
        super().__init__(parent, box)
        pitch = min(1 / (len(names) + 1), 130 / box.height)
        self._heading, *self._middles = 0.5 + pitch * (np.arange(len(names) + 1) - len(names) / 2)
        self._size, self._colours = min(44.0, box.width / 29, 0.7 * pitch * box.height), colours
        self._thickness = 0.5 * pitch
        for name, middle, colour in zip(names, self._middles, colours, strict=True):
            self._write(name, 0, middle, colour).shown()
        self.grown = Signal(0.0), Signal(0.0)
        operations = [float(f"{each:.2g}") for each in answers.operations]
        self.accuracy = self._bars("correct digits", answers.digits, (0.26, 0.53), self.grown[0])
        self.work = self._bars("arithmetic operations", operations, (0.62, 0.85), self.grown[1])

    def _write(self, text: str, across: float, down: float, colour: Role) -> Mark:
        return self.label(text, (across, down), colour, toward=RIGHT, gap=0, size=self._size)

    def _bars(
        self, title: str, values: Sequence[float], ends: tuple[float, float], grown: Signal[float]
    ) -> list[Mark]:
        left, unit = ends[0], (ends[1] - ends[0]) / max(*values, 1)

        def bar(value: float, middle: float, colour: Role) -> list[Mark]:
            def right() -> float:
                return left + max(grown() * unit * value, 0.002)

            top, bottom = middle - self._thickness / 2, middle + self._thickness / 2
            return [
                self.area(
                    lambda: [(left, top), (right(), top), (right(), bottom), (left, bottom)],
                    colour,
                    opacity=1,
                ),
                self.label(f"{value:,.0f}", lambda: (right(), middle), toward=RIGHT, size=self._size),
            ]

        rows = map(bar, values, self._middles, self._colours)
        return [self._write(title, left, self._heading, "muted"), *(mark for row in rows for mark in row)]
