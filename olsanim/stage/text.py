"""Text on stage: placing it, fitting it to a box, and changing one text into another."""

import math
from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from olsanim.stage.geometry import Box
from olsanim.stage.marks import TEXT, Group, Mark
from olsanim.stage.markup import clause_breaks, elide
from olsanim.stage.shapes import Shape, TextShape
from olsanim.stage.signals import Live, Signal, Tween, lerp, read
from olsanim.stage.theme import Colour, Theme
from olsanim.stage.typeset import EM, Glyph, Typeset, typeset

# Font sizes in design units. Nothing is set smaller than SMALL.
SMALL, LABEL, BODY = 28.0, 32.0, 38.0
Anchor = tuple[float, float]


def words(
    markup: str,
    theme: Theme,
    at: tuple[float, float],
    *,
    anchor: Anchor = (0.5, 0.5),
    size: float = SMALL,
    colour: Colour = "muted",
    room: float = math.inf,
) -> TextShape:
    """One line, whose `anchor` (in fractions of its box) lies `at` a point of the screen.

    If it is wider than `room` it shrinks as far as SMALL, and then loses letters.
    """
    line, size = _fit_line(markup, theme.font, size, room if math.isinf(room) else math.floor(room))
    return _anchored(line, size, theme, at, anchor, colour)


def paragraph(
    markup: str, theme: Theme, box: Box, *, anchor: Anchor, size: float, colour: Colour
) -> TextShape:
    """Lines of even length that fit a box, at the largest size up to `size` that allows it."""
    align = {0.0: "left", 1.0: "right"}.get(anchor[0], "center")
    lines, size = _fit_lines(markup, theme.font, size, math.floor(box.width), math.ceil(box.height), align)
    return _anchored(lines, size, theme, box.at(*anchor), anchor, colour)


def _anchored(
    text: Typeset, size: float, theme: Theme, at: tuple[float, float], anchor: Anchor, colour: Colour
) -> TextShape:
    scale = size / EM
    left, top = at[0] - anchor[0] * text.width * scale, at[1] - anchor[1] * text.height * scale
    return TextShape(text, left, top, size, colour, theme)


@lru_cache(maxsize=4096)
def _fit_line(markup: str, font: str, size: float, room: float) -> tuple[Typeset, float]:
    line = typeset(markup, font)
    while line.width * SMALL / EM > room:
        shorter = elide(markup, room * EM / SMALL / line.width)
        if shorter == markup:
            break
        markup, line = shorter, typeset(shorter, font)
    return line, max(SMALL, min(size, room * EM / max(line.width, 1)))


@lru_cache(maxsize=1024)
def _fit_lines(
    markup: str, font: str, size: float, width: float, height: float, align: str
) -> tuple[Typeset, float]:
    natural = typeset(markup, font, None, align)
    while True:
        room = width * EM / size
        lines = natural if natural.width <= room else typeset(markup, font, room, align)
        # A tall formula reaches out of its line box, which is what gets centred.
        overshoot = max(0, -lines.ink.top - 8, lines.ink.bottom - lines.height - 8)
        fits = (lines.height + 2 * overshoot) * size / EM <= height and lines.ink.width <= room + 1
        if fits or size <= SMALL:
            break
        size = max(SMALL, size - 2)
    if not fits and (shorter := elide(markup, 0.85)) != markup:
        return _fit_lines(shorter, font, size, width, height, align)
    if lines is not natural:
        by_clause = [typeset(broken, font, room, align) for broken in clause_breaks(markup)]
        by_clause = [tried for tried in by_clause if tried.height <= lines.height + 1]
        if by_clause:
            return min(by_clause, key=lambda tried: tried.ink.width), size
        even = natural.width / math.ceil(natural.width / room)
        for narrower in (even * 1.06, even * 1.15, even * 1.3):
            tried = typeset(markup, font, min(narrower, room), align)
            if tried.height <= lines.height and tried.ink.width <= narrower:
                return tried, size
    return lines, size


class _Change(NamedTuple):
    new: Live[str]
    old: Live[str] = ""
    amount: float = 1.0
    morph: bool = False


class Text(Mark):
    """Words or a formula, fitted to a box."""

    def __init__(
        self,
        parent: Group,
        markup: Live[str],
        box: Live[Box],
        *,
        anchor: Anchor = (0.5, 0.5),
        size: float = BODY,
        colour: Live[Colour] = "ink",
    ) -> None:
        super().__init__(parent, lambda _: self._build(), z=TEXT)
        self._change = Signal(_Change(markup))
        self._set: Callable[[str], TextShape] = lambda text: paragraph(
            text, self.theme, read(box), anchor=anchor, size=size, colour=read(colour)
        )

    @property
    def markup(self) -> str:
        return read(self._change().new)

    def become(self, markup: Live[str]) -> Tween:
        """Fade out, and fade in as something else."""
        return self._change.to(_Change(markup), lambda old, _, amount: _Change(markup, old.new, amount))

    def morph(self, markup: Live[str]) -> Tween:
        """Transform term by term: what both texts share slides into place, and the rest fades."""
        return self._change.to(_Change(markup), lambda old, _, amount: _Change(markup, old.new, amount, True))

    def _build(self) -> list[Shape]:
        change = self._change()
        old, new = read(change.old), read(change.new)
        if not old or old == new:
            return [replace(self._set(new), opacity=1.0 if old else change.amount)] if new else []
        if change.morph and new:
            return _morph(self._set(old), self._set(new), change.amount)
        markup = old if change.amount < 0.5 else new
        return [replace(self._set(markup), opacity=abs(2 * change.amount - 1))] if markup else []


@lru_cache(maxsize=64)
def _pairs(old: Typeset, new: Typeset) -> dict[int, int]:
    """For each glyph of `new` that `old` has too, where it is in `old`."""
    before, after = ([glyph.outline for glyph in text.glyphs] for text in (old, new))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return {block.b + step: block.a + step for block in blocks for step in range(block.size)}


def _morph(old: TextShape, new: TextShape, amount: float) -> list[Shape]:
    pairs = _pairs(old.typeset, new.typeset)
    travel = min(1.0, max(0.0, (amount - 0.15) / 0.7))
    x, y, size = lerp(old.x, new.x, travel), lerp(old.y, new.y, travel), lerp(old.size, new.size, travel)
    kept, arriving = [], []
    for index, glyph in enumerate(new.typeset.glyphs):
        if index in pairs:
            origin = old.typeset.glyphs[pairs[index]]
            place = lerp(origin.x, glyph.x, travel), lerp(origin.y, glyph.y, travel)
            kept.append(Glyph(glyph.outline, *place, (origin if amount < 0.5 else glyph).role))
        else:
            arriving.append(glyph)
    leaving = [glyph for index, glyph in enumerate(old.typeset.glyphs) if index not in pairs.values()]

    def part(source: TextShape, glyphs: list[Glyph], opacity: float) -> TextShape:
        return replace(source, typeset=replace(source.typeset, glyphs=tuple(glyphs)), opacity=opacity)

    parts = [
        part(old, leaving, 1 - amount / 0.35),
        replace(part(new, kept, 1.0), x=x, y=y, size=size),
        part(new, arriving, (amount - 0.65) / 0.35),
    ]
    return [shape for shape in parts if shape.opacity > 0 and shape.typeset.glyphs]
