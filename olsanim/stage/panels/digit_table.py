"""A table of rival answers, figure by figure."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Context, Decimal
from math import inf
from typing import NamedTuple, Self

import numpy as np

from ols_core.figures import FIGURES
from ols_core.roads import Answers
from olsanim.stage.geometry import Box
from olsanim.stage.marks import TEXT, Group, Mark
from olsanim.stage.markup import tint
from olsanim.stage.numerals import number, power_of_ten
from olsanim.stage.shapes import Shape, Strokes, Words
from olsanim.stage.signals import Derived, Signal, lerp
from olsanim.stage.text import SMALL, words
from olsanim.stage.theme import Colour, Mix, Role


class Entry(NamedTuple):
    name: str
    colour: Role
    value: float
    digits: int = FIGURES
    cost: str = ""


class DigitTable(Group):
    """Each method's value, figure by figure. `figures` of them are written, as far as there is room.

    As `judged` goes to 1 a bar runs under the correct figures, and the rest go grey. The marks are `names`
    and `values`, one for each entry, and `scores`. The last entry is the best answer.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        answers: Answers,
        names: Sequence[str],
        colours: Sequence[Role],
        title: str,
    ) -> None:
        super().__init__(parent)
        costs = [f"{float(f'{operations:.2g}'):,.0f}" for operations in answers.operations]
        entries = [*map(Entry, names, colours, answers.found[:, 1], answers.digits, costs)]
        entries.append(Entry("best", "optimum", answers.exact))
        place = answers.place
        self.box, self.entries = Signal(box), entries
        self.figures, self.judged, self.rows = Signal(4.0), Signal(0.0), Signal(len(entries) - 1.0)
        self.lit = Signal(0.0)  # how many of the names have taken their colours
        self._place = 0 if -2 <= place <= 3 else place
        self._lead = place - self._place
        self._title = f"{title} (×{power_of_ten(place)})" if self._place else title
        self._name_width = max(words(entry.name, self.theme, (0, 0)).box.width for entry in entries) + 20
        self._size = Derived(self._font_size)
        self._count = Derived(self._figures_shown)
        Mark(self, lambda _: self._heading(), z=TEXT).shown()
        self.names = [self._name(row) for row in range(len(entries))]
        self.values = [self._value(row) for row in range(len(entries))]
        self.scores = Mark(self, lambda _: self._scores(), z=TEXT)

    def complete(self) -> Self:
        """Fill in every row and figure at once."""
        self.figures.set(float(FIGURES))
        for signal in (self.rows, self.lit):
            signal.set(float(len(self.entries)))
        for mark in (*self.names, *self.values, self.scores):
            mark.shown()
        return self

    def _font_size(self) -> float:
        box = self.box()
        return float(np.clip(min(0.66 * box.height / (self.rows() + 1), box.width / 31), SMALL, 40))

    def _figures_shown(self) -> int:
        room = (self.box().right - self._left()) / (0.47 * self._size()) - 3 + min(self._lead, 0)
        return int(max(4, min(self.figures(), room, FIGURES)))

    def _left(self) -> float:
        return self.box().left + self._name_width * self._size() / SMALL

    def _middle(self, row: float) -> float:
        return self.box().at(0, (row + 1.5) / (self.rows() + 1))[1]

    def _write(self, text: str, across: float, row: int, colour: Colour, side: float = 0) -> Words:
        size, room = self._size() if row >= 0 else SMALL, inf if side else self.box().right - across + 20
        return words(
            text,
            self.theme,
            (across, self._middle(row)),
            anchor=(side, 0.5),
            size=size,
            colour=colour,
            room=room,
        )

    def written(self, row: int, figures: int) -> str:
        """An entry's value, cut off after so many figures so that none changes as more appear."""
        value = Decimal(self.entries[row].value).scaleb(-self._place, Context(100))
        if not abs(value) < 10.0 ** (self._lead + 2):
            return number(float(value))
        cut = value.quantize(Decimal(10) ** (self._lead + 1 - FIGURES), ROUND_DOWN)
        text = f"{cut:zf}".replace("-", "−")
        return text[: len(text) - FIGURES + figures].rstrip(".")

    def _heading(self) -> list[Shape]:
        box, under = self.box(), self._middle(-0.5)
        rule = Strokes([np.array([[box.left, under], [box.right, under]])], self.theme.rgba("grid"), 2)
        title = self._write(self._title, self._left(), -1, "muted")
        return [rule, self._write("method", box.left, -1, "muted"), title]

    def _name(self, row: int) -> Mark:
        entry = self.entries[row]

        def build(_: Mark) -> list[Shape]:
            colour = Mix("muted", entry.colour, min(1.0, max(0.0, self.lit() - row)))
            return [self._write(entry.name, self.box().left, row, colour)]

        name = Mark(self, build, z=TEXT)
        return name.shown() if entry.cost else name

    def _value(self, row: int) -> Mark:
        entry = self.entries[row]

        def build(_: Mark) -> list[Shape]:
            text, judged = self.written(row, self._count()) + "…" * (self._count() < FIGURES), self.judged()
            right = self.written(row, min(self._count(), entry.digits)) if entry.digits else ""
            if not judged or not entry.cost:
                return [self._write(text, self._left(), row, entry.colour)]
            marked = tint(entry.colour, right) + text[len(right) :] if right else text
            whole = self._write(marked, self._left(), row, Mix(entry.colour, "muted", judged))
            left, bottom = whole.box.left, whole.box.bottom
            end = lerp(
                left, whole.box.right - (FIGURES - entry.digits) * 0.465 * whole.size, judged * bool(right)
            )
            bar = np.array([[left, bottom + 6], [max(end, left + 1), bottom + 6]])
            return [Strokes([bar], self.theme.rgba(entry.colour), 5), whole]

        return Mark(self, build, z=TEXT)

    def _scores(self) -> list[Shape]:
        right = self.box().right
        middle = (self._left() + right) / 2 + 1.9 * self._size()
        shapes: list[Shape] = [self._write("correct digits", middle, -1, "muted", 0.5)]
        shapes.append(self._write("≈ operations", right, -1, "muted", 1))
        for row, entry in enumerate(self.entries[:-1]):
            shapes.append(self._write(str(entry.digits), middle, row, entry.colour, 0.5))
            shapes.append(self._write(entry.cost, right, row, "ink", 1))
        return shapes
