"""The residuals end to end: those above the line in one pile, and those below it in another."""

import numpy as np
from olsanim.scenes.figures.squares.line_plot import LinePlot

from ols_core.arrays import Floats, Mask
from ols_core.lessons.squares import pile_total, piled
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    Box,
    Colour,
    Derived,
    Gap,
    Group,
    Mark,
    Mix,
    Overlay,
    Signal,
    TextSize,
    Width,
    steady,
)
from olsanim.stage.panels.mosaic import corners
from olsanim.stage.panels.residual_squares import closed, staggered

ABOVE = 1
BELOW = -1
_WIDEST_PILE = 170.0


class Piles(Overlay):
    """A plot's residuals, which are `gathered` into two piles. One of height `tallest` fills `beside`."""

    def __init__(self, parent: Group, box: Box, plot: LinePlot, *, beside: Box, tallest: float) -> None:
        super().__init__(parent, box)
        self.tallest = tallest
        self._plot = plot
        self._order = np.argsort(plot.rows.x[:, 0])
        line = self.theme.scaled(TextSize.LABEL)
        self._room = beside.trim(top=line + Gap.WIDE, bottom=line + Gap.WIDER)
        self._scale = self._room.height / tallest
        self._width = min(_WIDEST_PILE, 0.3 * self._room.width)
        self.gathered = Signal(0.0)
        self.blocks = Derived(self._blocks)

        self._add_pile(ABOVE, "above", "residual")
        self._add_pile(BELOW, "below", Mix("residual", "background", 0.45))
        self.path(
            lambda: closed(self.blocks()), "background", width=Width.HAIRLINE, opacity=self.gathered, z=FRONT
        ).shown()
        self.path(self._level(self._room.bottom), "muted", width=Width.HAIRLINE, z=FRONT).shown()
        self.path(
            lambda: self._level(self._top(ABOVE)),
            "ink",
            width=Width.THIN,
            opacity=self._landed,
            dash="dashed",
            z=FRONT,
        ).shown()

    def _residuals(self) -> Floats:
        """From left to right."""
        return self._plot.bars().lengths[self._order]

    def _landed(self) -> float:
        """From 0 to 1 while the last blocks arrive."""
        return float(np.clip(8 * self.gathered() - 7, 0, 1))

    def _middle(self, sign: int) -> float:
        middle, _ = self._room.centre
        return middle - sign * 0.72 * self._width

    def _total(self, sign: int) -> float:
        return pile_total(self._residuals(), sign=sign)

    def _top(self, sign: int) -> float:
        return self._room.bottom - self._scale * abs(self._total(sign))

    def _level(self, y: float) -> list[tuple[float, float]]:
        """A line across both piles."""
        overhang = 0.8 * self._width
        return [(self._middle(ABOVE) - overhang, y), (self._middle(BELOW) + overhang, y)]

    def _blocks(self) -> Floats:
        residuals = self._residuals()
        heights = self._scale * np.abs(residuals)
        x = np.where(residuals > 0, self._middle(ABOVE), self._middle(BELOW))
        y = self._room.bottom - self._scale * piled(residuals) + heights / 2
        in_piles = np.column_stack([x, y, np.full(len(x), self._width), heights])
        bars = self._plot.bars().on_screen(self._plot)[self._order]
        in_plot = np.add(bars, (0, 0, Width.THIN, 0))
        flown = staggered(self.gathered(), np.linspace(0, 1, len(x)))
        # A block stays thin until it is nearly there.
        progress = np.column_stack([flown, flown, flown**6, flown])
        return corners(in_plot + (in_piles - in_plot) * progress)

    def _add_pile(self, sign: int, name: str, colour: Colour) -> None:
        """The blocks of one sign, and in the same shade the residuals that they came from."""

        def members() -> Mask:
            return sign * self._residuals() > 0

        def sources() -> Floats:
            bars = self._plot.bars()
            ends = np.stack([bars.tips, bars.feet], axis=1)[self._order]
            return self._plot.to_screen(ends[members()])

        self.area(lambda: self.blocks()[members()], colour, opacity=0.9, z=FRONT).shown()
        Mark(self, lambda _: self.strokes(sources(), colour, Width.MEDIUM), clip=self._plot.frame).shown()
        self.label(name, (self._middle(sign), self._room.bottom), toward=DOWN).shown()
        self.label(
            lambda: steady(self._total(sign), self.tallest) if self._landed() else "",
            lambda: (self._middle(sign), self._top(sign)),
            "residual",
            gap=Gap.TIGHT,
            size=TextSize.LABEL,
        ).shown()
