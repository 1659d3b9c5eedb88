"""A table of rival answers, figure by figure."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, Self

import numpy as np

from olsanim.stage.geometry import Box
from olsanim.stage.marks import TEXT, Group, Mark
from olsanim.stage.markup import tint
from olsanim.stage.numerals import number, power_of_ten
from olsanim.stage.shapes import Shape, Strokes, Words
from olsanim.stage.signals import Derived, Signal, lerp
from olsanim.stage.text import SMALL, words
from olsanim.stage.theme import Colour, Mix, Role

FIGURES = 16


class Entry(NamedTuple):
    name: str
    colour: Role
    value: float
    digits: float = FIGURES
    cost: str = ""


class DigitTable(Group):
    """Each method's value, figure by figure. `figures` of them are written, as far as there is room.

    As `judged` goes to 1 a bar runs under the correct figures, and the rest go grey. The marks are `names`
    and `values`, one for each entry, and `scores`. The last entry is the reference, and has no cost.
    """

    def __init__(self, parent: Group, box: Box, entries: Sequence[Entry], title: str, place: int) -> None:
        super().__init__(parent)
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
        self._cost_width = max(words(entry.cost or " ", self.theme, (0, 0)).box.width for entry in entries)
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
        size = self._size() if row >= 0 else SMALL
        return words(
            text, self.theme, (across, self._middle(row)), anchor=(side, 0.5), size=size, colour=colour
        )

    def written(self, row: int, figures: int) -> str:
        """An entry's value, cut off after so many figures so that none changes as more appear."""
        value = Decimal(self.entries[row].value).scaleb(-self._place)
        if not abs(value) < 10.0 ** (self._lead + 2):
            return number(float(value))
        text = f"{value:z.{FIGURES - 1 - self._lead}f}".replace("-", "−")
        return text[: len(text) - FIGURES + figures].rstrip(".")

    def _heading(self) -> list[Shape]:
        box, under = self.box(), self._middle(-0.5)
        rule = Strokes([np.array([[box.left, under], [box.right, under]])], self.theme.rgba("grid"), 2)
        title = self._write(self._title, self._left(), -1, "muted")
        return [rule, self._write("method", box.left, -1, "muted"), title, *self._cost("cost", -1)]

    def _cost(self, text: str, row: int) -> list[Shape]:
        """Costs show wherever the longest values would leave room for them."""
        if not text or self.box().width < self._name_width + self._cost_width + 240:
            return []
        return [self._write(text, self.box().right, row, "muted", 1)]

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
            right = self.written(row, min(self._count(), int(entry.digits))) if entry.digits >= 1 else ""
            if not judged or not entry.cost:
                return [self._write(text, self._left(), row, entry.colour), *self._cost(entry.cost, row)]
            marked = tint(entry.colour, right) + text[len(right) :] if right else text
            whole = self._write(marked, self._left(), row, Mix(entry.colour, "muted", judged))
            left, bottom = whole.box.left, whole.box.bottom
            end = lerp(
                left, whole.box.right - (FIGURES - entry.digits) * 0.465 * whole.size, judged * bool(right)
            )
            bar = np.array([[left, bottom + 6], [max(end, left + 1), bottom + 6]])
            return [Strokes([bar], self.theme.rgba(entry.colour), 5), whole, *self._cost(entry.cost, row)]

        return Mark(self, build, z=TEXT)

    def _scores(self) -> list[Shape]:
        right = self.box().right
        middle = (self._left() + right) / 2 + 1.9 * self._size()
        shapes: list[Shape] = [self._write("correct digits", middle, -1, "muted", 0.5)]
        for row, entry in enumerate(self.entries[:-1]):
            shapes.append(self._write(f"{int(10 * entry.digits) / 10}", middle, row, entry.colour, 0.5))
        return shapes
