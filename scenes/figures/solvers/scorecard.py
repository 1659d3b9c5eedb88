"""The solvers side by side: a bar for each one's correct digits, and another for its work."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from olsanim.scenes.figures.solvers.styles import STYLES

from ols_core.lessons.solvers import Solver, SolverResults
from olsanim.stage.kit import RIGHT, Box, Gap, Group, Mark, Overlay, Role, Signal, TextSize
from olsanim.stage.text import words

_WIDTH_IN_EMS = 28  # the width that the card needs, in multiples of its text size
_SHORTEST_BAR = 3.0


class BarColumn(NamedTuple):
    """A heading over a bar for each solver. The bars reach their lengths as `grown` goes to 1."""

    marks: list[Mark]
    grown: Signal[float]


class Scorecard(Overlay):
    """A table with a row for each solver, and the two columns of bars `accuracy` and `work`."""

    def __init__(self, parent: Group, box: Box, results: SolverResults) -> None:
        super().__init__(parent, box)
        is_roomy = box.width > _WIDTH_IN_EMS * self.theme.scaled(TextSize.BODY)
        self._size = TextSize.BODY if is_roomy else TextSize.SMALL
        rows = 1 + len(Solver)
        self._pitch = min(box.height / rows, 3 * self.theme.scaled(TextSize.BODY))
        self._heading_y = box.centre[1] - self._pitch * (rows - 1) / 2
        self._row_y = {solver: self._heading_y + self._pitch * row for row, solver in enumerate(Solver, 1)}
        for solver, style in STYLES.items():
            self._write(style.name, (box.left, self._row_y[solver]), style.colour).shown()

        names_width = self._widest(style.name for style in STYLES.values())
        left, right = box.trim(left=names_width + Gap.WIDER).columns(1, 1)
        digits = {solver: results[solver].digits for solver in Solver}
        operations = {solver: float(f"{results[solver].operations:.2g}") for solver in Solver}
        self.accuracy = self._column("correct digits", digits, left)
        self.work = self._column("arithmetic operations", operations, right)

    def _widest(self, texts: Iterable[str]) -> float:
        return max(words(text, self.theme, (0, 0), size=self._size).box.width for text in texts)

    def _write(self, text: str, at: tuple[float, float], colour: Role) -> Mark:
        return self.label(text, at, colour, toward=RIGHT, gap=0, size=self._size)

    def _column(self, heading: str, values: Mapping[Solver, float], box: Box) -> BarColumn:
        grown = Signal(0.0)
        figures = {solver: f"{value:,.0f}" for solver, value in values.items()}
        longest_bar = box.width - self._widest(figures.values()) - Gap.WIDE
        scale = longest_bar / max(*values.values(), 1)

        def bar(solver: Solver) -> list[Mark]:
            middle = self._row_y[solver]
            top = middle - self._pitch / 4
            bottom = middle + self._pitch / 4

            def end() -> float:
                return box.left + max(grown() * scale * values[solver], _SHORTEST_BAR)

            def corners() -> list[tuple[float, float]]:
                return [(box.left, top), (end(), top), (end(), bottom), (box.left, bottom)]

            return [
                self.area(corners, STYLES[solver].colour, opacity=1),
                self.label(figures[solver], lambda: (end(), middle), toward=RIGHT, size=self._size),
            ]

        marks = [self._write(heading, (box.left, self._heading_y), "muted")]
        for solver in Solver:
            marks += bar(solver)
        return BarColumn(marks, grown)
