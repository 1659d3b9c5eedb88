"""Matrices and equations made of cells, which slide from one arrangement to the next."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from olsanim.stage.geometry import Box
from olsanim.stage.marks import SURFACE, TEXT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Live, Signal, Tween, lerp, read
from olsanim.stage.text import words
from olsanim.stage.theme import Colour, Gap, TextSize, Theme, Width

# Lengths in units of the font size.
_ROW_HEIGHT = 1.3
_NAME_HEIGHT = 1.5
_LINE_MARGIN = 0.25
_COLUMN_GAP = 0.8
_TERM_GAP = 0.32
_BRACKET_ROOM = 0.45
_BRACKET_SERIF = 0.24


@dataclass(frozen=True, eq=False)
class Cell:
    """A number or symbol. It is as wide as the widest of `like`, and arrives from `source`'s place."""

    text: Live[str]
    colour: Live[Colour] = "ink"
    like: Sequence[str] = ()
    source: "Cell | None" = None

    def width(self, theme: Theme) -> float:
        widest = max(words(text, theme, (0, 0)).box.width for text in self.like or [read(self.text)])
        return widest / theme.scaled(TextSize.SMALL)

    def copied(self) -> "Cell":
        """A copy that slides out of this cell."""
        return replace(self, source=self)


SPACE = Cell("0")  # takes up room, and is never drawn


def symbol(source: str) -> Cell:
    return Cell(math(source))


def as_factor(text: str) -> str:
    """A number, in brackets if it has a minus sign."""
    return f"({text})" if "−" in text else text


def as_column(cells: Iterable[Cell]) -> list[list[Cell]]:
    return [[cell] for cell in cells]


@dataclass(frozen=True, eq=False)
class Matrix:
    """Rows of cells, with a name over them. Brackets of one `key` move together with their cells."""

    rows: Sequence[Sequence[Cell]]
    key: str = ""  # without one there are no brackets
    name: Cell | None = None
    is_fraction: bool = False

    def column_widths(self, theme: Theme) -> list[float]:
        return [max(cell.width(theme) for cell in column) for column in zip(*self.rows, strict=True)]

    def cells_width(self, theme: Theme) -> float:
        widths = self.column_widths(theme)
        return sum(widths) + _COLUMN_GAP * (len(widths) - 1)

    def bracketed_width(self, theme: Theme) -> float:
        return self.cells_width(theme) + (2 * _BRACKET_ROOM if self.key else 0)

    def width(self, theme: Theme) -> float:
        return max(self.bracketed_width(theme), self.name.width(theme) if self.name else 0)

    @property
    def height(self) -> float:
        return _ROW_HEIGHT * len(self.rows)

    @property
    def reach_up(self) -> float:
        """From its middle, with its name."""
        return self.height / 2 + (_NAME_HEIGHT if self.name else 0)

    @property
    def reach_down(self) -> float:
        return self.height / 2


class Place(NamedTuple):
    """A centre, a font size as it is drawn, and the extent of a cell or of a pair of brackets."""

    x: float
    y: float
    size: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        return Box(-self.width / 2, -self.height / 2, self.width / 2, self.height / 2).moved(self.x, self.y)


class _Rules(NamedTuple):
    """A pair of brackets, or the bar of a fraction."""

    key: str
    is_fraction: bool
    denominator: Cell | None  # tells one fraction from another


Piece = Cell | _Rules
Arrangement = dict[Piece, Place]
Line = Sequence[Cell | Matrix]


def box_around(arrangement: Arrangement, cells: Iterable[Cell]) -> Box:
    return Box.union(arrangement[cell].box for cell in cells)


class _MeasuredLine(NamedTuple):
    """A line's terms and its extent, in units of the font size."""

    terms: list[Matrix]
    width: float
    reach_up: float
    reach_down: float

    @classmethod
    def of(cls, line: Line, theme: Theme) -> "_MeasuredLine":
        terms = [term if isinstance(term, Matrix) else Matrix([[term]]) for term in line]
        return cls(
            terms,
            width=sum(term.width(theme) for term in terms) + _TERM_GAP * (len(terms) - 1),
            reach_up=_LINE_MARGIN + max(term.reach_up for term in terms),
            reach_down=_LINE_MARGIN + max(term.reach_down for term in terms),
        )


def _extent(lines: Sequence[_MeasuredLine]) -> tuple[float, float]:
    return max(line.width for line in lines), sum(line.reach_up + line.reach_down for line in lines)


class _Change(NamedTuple):
    """A move from one arrangement to another, `amount` of the way through."""

    old: Arrangement
    new: Arrangement
    amount: float = 1.0
    swerve: float = 0.0
    swerving: Sequence[Cell] = ()


class MatrixDisplay(Mark):
    """Lines of matrices and symbols. `lay_out` arranges some, and `become` moves to that arrangement."""

    def __init__(self, parent: Group) -> None:
        super().__init__(parent, lambda _: self._build(), z=TEXT)
        self._change = Signal(_Change({}, {}))
        # A matrix cannot wrap, so where room is short it gives up some of the text scale.
        self._unscaled = replace(self.theme, text_scale=1.0)

    def size_for(self, box: Box, *lines: Line) -> float:
        """The largest size, as drawn, at which these lines fit."""
        width, height = _extent([_MeasuredLine.of(line, self.theme) for line in lines])
        return min(box.width / width, box.height / height)

    def least_height(self, line: Line) -> float:
        """The room that a line needs at the smallest text size."""
        _, height = _extent([_MeasuredLine.of(line, self.theme)])
        return height * TextSize.SMALL

    def lay_out(self, box: Box, *lines: Line, size: float = TextSize.DISPLAY) -> Arrangement:
        """Centre the lines in a box, at `size` or as near to it as fits."""
        size = max(TextSize.SMALL, min(self.theme.scaled(size), self.size_for(box, *lines)))
        measured = [_MeasuredLine.of(line, self.theme) for line in lines]
        _, height = _extent(measured)
        centre_x, centre_y = box.centre
        places: Arrangement = {}
        top = centre_y - size * height / 2
        for line in measured:
            left = centre_x - size * line.width / 2
            middle = top + size * line.reach_up
            for term in line.terms:
                term_width = size * term.width(self.theme)
                places |= self._place(term, left + term_width / 2, middle, size)
                left += term_width + size * _TERM_GAP
            top = middle + size * line.reach_down
        return places

    def _place(self, term: Matrix, x: float, y: float, size: float) -> Arrangement:
        height = size * term.height
        row_height = size * _ROW_HEIGHT
        widths = [size * width for width in term.column_widths(self.theme)]
        first_left = x - size * term.cells_width(self.theme) / 2
        places: Arrangement = {}
        for index, row in enumerate(term.rows):
            left = first_left
            middle = y - height / 2 + row_height * (index + 0.5)
            for cell, width in zip(row, widths, strict=True):
                places[cell] = Place(left + width / 2, middle, size, width, row_height)
                left += width + size * _COLUMN_GAP
        if term.key or term.is_fraction:
            width = size * term.bracketed_width(self.theme)
            denominator = term.rows[-1][0] if term.is_fraction else None
            places[_Rules(term.key, term.is_fraction, denominator)] = Place(x, y, size, width, height)
        if term.name:
            offset = (height + size * _NAME_HEIGHT) / 2
            places[term.name] = Place(x, y - offset, size, 0, 0)
        return places

    def become(self, new: Arrangement, *, swerve: float = 0.0, swerving: Sequence[Cell] = ()) -> Tween:
        """What both arrangements share slides into place, and the rest fades.

        To pass others, the cells `swerving` keep to their left by up to `swerve` font sizes.
        """
        return self._change.to(
            _Change(new, new), lambda was, _, amount: _Change(was.new, new, amount, swerve, swerving)
        )

    def _build(self) -> list[Shape]:
        change = self._change()
        return [
            self._shape(piece, place, opacity)
            for piece, place, opacity in (*_leaving(change), *_staying_or_arriving(change))
            if opacity > 0 and piece is not SPACE
        ]

    def _shape(self, piece: Piece, place: Place, opacity: float) -> Shape:
        if isinstance(piece, Cell):
            text = words(
                read(piece.text),
                self._unscaled,
                (place.x, place.y),
                size=place.size,
                colour=read(piece.colour),
            )
            return replace(text, opacity=opacity)
        left, top, right, bottom = place.box.inset(Width.THIN)
        serif = _BRACKET_SERIF * place.size
        if piece.is_fraction:
            lines = [[(left, place.y), (right, place.y)]]
        else:
            lines = [
                [(left + serif, top), (left, top), (left, bottom), (left + serif, bottom)],
                [(right - serif, top), (right, top), (right, bottom), (right - serif, bottom)],
            ]
        return Strokes(np.array(lines), self.theme.rgba("ink", 0.85 * opacity), Width.THIN)


def _leaving(change: _Change) -> Iterator[tuple[Piece, Place, float]]:
    """The pieces that fade out, each with its place and opacity. One that is replaced follows its heir."""
    heirs: dict[Piece | None, Place] = {
        piece.source: place
        for piece, place in change.new.items()
        if isinstance(piece, Cell) and piece not in change.old
    }
    for piece, place in change.old.items():
        if piece in change.new:
            continue
        if piece in heirs:
            yield piece, lerp(place, heirs[piece], change.amount), 1 - 3 * change.amount
        else:
            yield piece, place, 1 - 4 * change.amount


def _staying_or_arriving(change: _Change) -> Iterator[tuple[Piece, Place, float]]:
    old = change.old
    amount = change.amount
    # Cells dim a little on the way, so that those which cross can still be told apart.
    dimmed = 1 - 0.5 * amount * (1 - amount)
    for piece, place in change.new.items():
        swerve = change.swerve if piece in change.swerving else 0
        if piece in old:
            yield piece, _between(old[piece], place, amount, swerve), dimmed
        elif isinstance(piece, Cell) and piece.source in old:
            yield piece, _between(old[piece.source], place, amount, swerve), min(1, 6 * amount) * dimmed
        elif not old:
            yield piece, place, amount
        elif isinstance(piece, Cell):
            yield piece, place, (amount - 0.7) / 0.3
        else:
            # Brackets come last, once their cells have passed through.
            yield piece, place, (amount - 0.9) / 0.1


def _between(start: Place, end: Place, amount: float, swerve: float) -> Place:
    place: Place = lerp(start, end, amount)
    across = end.x - start.x
    down = end.y - start.y
    aside = swerve * place.size * float(np.sin(np.pi * amount) / max(np.hypot(across, down), 3 * place.size))
    return place._replace(x=place.x + aside * down, y=place.y - aside * across)


def band(parent: Group, box: Live[Box], colour: Live[Colour]) -> Mark:
    """A highlight behind some cells."""

    def build(mark: Mark) -> list[Shape]:
        sides = -1.5 * Gap.TIGHT
        left, top, right, bottom = read(box).trim(left=sides, right=sides, top=Width.THIN, bottom=Width.THIN)
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        return [Fills([corners], mark.theme.rgba(read(colour), 0.17))]

    return Mark(parent, build, z=SURFACE)
