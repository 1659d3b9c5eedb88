"""Matrices and equations made of cells, which slide from one arrangement to the next."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from olsanim.stage.geometry import Box
from olsanim.stage.marks import TEXT, Group, Mark
from olsanim.stage.shapes import Shape, Strokes
from olsanim.stage.signals import Live, Signal, Tween, lerp, read
from olsanim.stage.text import words
from olsanim.stage.theme import Colour, TextSize, Theme

# Lengths in units of the font size.
_ROW, _COLUMN_GAP, _TERM_GAP, _BRACKET, _NAME = 1.3, 0.8, 0.32, 0.45, 1.5


@dataclass(frozen=True, eq=False)
class Cell:
    """A number or symbol. It is as wide as the widest of `like`, and arrives from `source`'s place."""

    text: Live[str]
    colour: Live[Colour] = "ink"
    like: Sequence[str] = ()
    source: "Cell | None" = None

    def width(self, theme: Theme) -> float:
        return (
            max(words(text, theme, (0, 0)).box.width for text in self.like or [read(self.text)])
            / TextSize.SMALL
        )


SPACE = Cell("0")  # takes up room, and is never drawn


@dataclass(frozen=True, eq=False)
class Matrix:
    """Rows of cells, with a name over or under them. Brackets of one `key` move together with their cells."""

    rows: Sequence[Sequence[Cell]]
    key: str = ""  # without one there are no brackets
    name: Cell | None = None
    name_below: bool = False
    above: "Matrix | None" = None  # a matrix whose columns these line up with
    fraction: bool = False

    def widths(self, theme: Theme) -> list[float]:
        rows = [*self.rows, *(self.above.rows if self.above else ())]
        return [max(cell.width(theme) for cell in column) for column in zip(*rows, strict=True)]

    def width(self, theme: Theme) -> float:
        inside = (
            sum(self.widths(theme)) + _COLUMN_GAP * (len(self.rows[0]) - 1) + 2 * _BRACKET * bool(self.key)
        )
        return max(inside, self.name.width(theme) if self.name else 0)

    @property
    def height(self) -> float:
        return _ROW * len(self.rows)


class Place(NamedTuple):
    """A centre, a font size, and the extent of a cell or of a pair of brackets."""

    x: float
    y: float
    size: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        return Box(-self.width / 2, -self.height / 2, self.width / 2, self.height / 2).moved(self.x, self.y)


class _Rules(NamedTuple):
    key: Hashable
    fraction: bool


Arrangement = dict[Cell | _Rules, Place]
Line = Sequence[Cell | Matrix]


class _Change(NamedTuple):
    old: Arrangement
    new: Arrangement
    amount: float = 1.0
    swerve: float = 0.0
    only: Sequence[Cell] = ()


class Sheet(Mark):
    """`lay_out` arranges lines of terms, and `become` moves to that arrangement."""

    def __init__(self, parent: Group) -> None:
        super().__init__(parent, lambda _: self._build(), z=TEXT)
        self._change = Signal(_Change({}, {}))

    def size_for(self, box: Box, *lines: Line) -> float:
        """The largest font size at which these lines fit."""
        terms = [_matrices(line) for line in lines]
        return min(box.width / max(map(self._width, terms)), box.height / sum(sum(_room(t)) for t in terms))

    def lay_out(self, box: Box, *lines: Line, size: float = 68, flush_right: bool = False) -> Arrangement:
        size = max(TextSize.SMALL, min(size, self.size_for(box, *lines)))
        terms, places = [_matrices(line) for line in lines], Arrangement()
        widest, top = (
            max(map(self._width, terms)),
            box.centre[1] - size * sum(sum(_room(t)) for t in terms) / 2,
        )
        for line in terms:
            over, under = _room(line)
            left = box.centre[0] + size * (
                (widest if flush_right else self._width(line)) / 2 - self._width(line)
            )
            for term in line:
                width = size * term.width(self.theme)
                places |= self._place(term, left + width / 2, top + size * over, size)
                left += width + size * _TERM_GAP
            top += size * (over + under)
        return places

    def _width(self, line: Sequence[Matrix]) -> float:
        return sum(term.width(self.theme) + _TERM_GAP for term in line) - _TERM_GAP

    def _place(self, term: Matrix, x: float, y: float, size: float) -> Arrangement:
        widths = size * np.array(term.widths(self.theme))
        edges = np.cumsum(widths + size * _COLUMN_GAP) - size * _COLUMN_GAP
        xs, height = x - edges[-1] / 2 + edges - widths / 2, size * term.height
        places: Arrangement = {
            cell: Place(across, y - height / 2 + size * _ROW * (index + 0.5), size, width, size * _ROW)
            for index, row in enumerate(term.rows)
            for cell, across, width in zip(row, xs.tolist(), widths.tolist(), strict=True)
        }
        if term.key or term.fraction:
            width = float(edges[-1]) + 2 * size * _BRACKET * bool(term.key)
            places[_Rules(term.key, term.fraction)] = Place(x, y, size, width, height)
        if term.name:
            offset = (height + size * _NAME) / 2
            places[term.name] = Place(x, y + (offset if term.name_below else -offset), size, 0, 0)
        return places

    def become(self, new: Arrangement, *, swerve: float = 0.0, only: Sequence[Cell] = ()) -> Tween:
        """What both arrangements share slides into place, and the rest fades.

        To pass each other, terms (or `only` some) keep to their left by up to `swerve` font sizes.
        """
        return self._change.to(
            _Change(new, new), lambda was, _, amount: _Change(was.new, new, amount, swerve, only)
        )

    def around(self, cells: Iterable[Cell]) -> Box:
        """The box of some cells, in the latest arrangement."""
        return Box.union(self._change().new[cell].box for cell in cells)

    def _build(self) -> list[Shape]:
        old, new, amount, swerve, only = self._change()
        leaving, arriving = 1 - amount / 0.25, (amount - 0.7) / 0.3
        heirs: dict[object, Place] = {
            piece.source: place
            for piece, place in new.items()
            if isinstance(piece, Cell) and piece not in old
        }
        shown = [
            (piece, _between(place, heirs[piece], amount, 0 if only else swerve), 1 - 3 * amount)
            if piece in heirs
            else (piece, place, leaving)
            for piece, place in old.items()
            if piece not in new
        ]
        for piece, place in new.items():
            source = piece.source if isinstance(piece, Cell) else None
            start = old.get(piece) or (old.get(source) if source else None)
            if start is None:
                # Brackets come last, once their cells have passed through.
                late = arriving if isinstance(piece, Cell) else (amount - 0.9) / 0.1
                shown.append((piece, place, late if old else amount))
            else:
                aside = swerve if piece in only or not only else 0
                # Cells dim a little on the way, so that those which cross can still be told apart.
                dip = 0.5 * amount * (1 - amount)
                opacity = 1 if piece in old else min(1, 6 * amount)
                shown.append((piece, _between(start, place, amount, aside), opacity * (1 - dip)))
        return [
            self._shape(piece, place, opacity)
            for piece, place, opacity in shown
            if opacity > 0 and piece is not SPACE
        ]

    def _shape(self, piece: Cell | _Rules, place: Place, opacity: float) -> Shape:
        if isinstance(piece, Cell):
            text = words(read(piece.text), self.theme, place[:2], size=place.size, colour=read(piece.colour))
            return replace(text, opacity=opacity)
        (left, top, right, bottom), serif = place.box.inset(2), 0.24 * place.size
        lines = [
            [(x + lip, top), (x, top), (x, bottom), (x + lip, bottom)]
            for x, lip in ((left, serif), (right, -serif))
        ]
        rules = np.array([[(left, place.y), (right, place.y)]] if piece.fraction else lines)
        return Strokes(rules, self.theme.rgba("ink", 0.85 * opacity), 2.4)


def _between(start: Place, end: Place, amount: float, swerve: float) -> Place:
    place: Place = lerp(start, end, amount)
    across, down = end.x - start.x, end.y - start.y
    aside = swerve * place.size * float(np.sin(np.pi * amount) / max(np.hypot(across, down), 3 * place.size))
    return place._replace(x=place.x + aside * down, y=place.y - aside * across)


def _matrices(line: Line) -> list[Matrix]:
    return [term if isinstance(term, Matrix) else Matrix([[term]]) for term in line]


def _room(line: Sequence[Matrix]) -> tuple[float, float]:
    """How far a line reaches over and under its middle."""
    over, under = (
        0.25
        + max(term.height / 2 + _NAME * (term.name is not None and term.name_below == below) for term in line)
        for below in (False, True)
    )
    return over, under
