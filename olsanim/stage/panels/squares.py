"""Scores for a line: its residuals in two piles, and their total area as a parabola."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats, Mask
from ols_core.squares import Lines, corners, piled
from olsanim.stage.geometry import Box
from olsanim.stage.layout import Layout
from olsanim.stage.marks import FRONT, Group
from olsanim.stage.numerals import steady
from olsanim.stage.panel import DOWN, Overlay
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.panels.pour import closed, under_way, uprights
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis

_LABEL_ROOM = 46.0


class Places(NamedTuple):
    """The panels' boxes at one stage of the story."""

    plot: Box
    total: Box
    curves: tuple[Box, ...] = ()


def places(layout: Layout) -> tuple[Places, Places, Places]:
    """For the pour, the parabolas and the largest square. The plot keeps its height, and so its scale."""
    body = layout.body
    if layout.is_tall:
        plot, below = body.rows(0.52, 0.48)
        total, curves = below.columns(0.56, 0.44, gap=36)
        return Places(plot, below), Places(plot, total, tuple(curves.rows(1, 1))), Places(plot, below)
    if layout.is_wide:
        plot, total, curves = body.columns(0.39, 0.32, 0.29, gap=40)
        first, last = body.columns(0.64, 0.36), body.columns(0.58, 0.42)
        return (
            Places(first[0], first[1]),
            Places(plot, total, tuple(curves.rows(1, 1))),
            Places(last[0], last[1]),
        )
    plot, side = body.columns(0.52, 0.48, gap=36)
    curve, total = side.rows(0.41, 0.59, gap=0)
    return Places(plot, side), Places(plot, total, (curve, curve)), Places(plot, side)


def largest_side(box: Box) -> float:
    return min(box.width, box.height - 2 * _LABEL_ROOM)


class Piles(Overlay):
    """The residuals end to end: those above the line in one pile, and those below it in another."""

    def __init__(
        self,
        plot: DataPlot,
        stage: Group,
        body: Box,
        box: Box,
        residuals: Callable[[], Floats],
        tallest: float,
    ) -> None:
        super().__init__(stage, body)
        self.gathered = Signal(0.0)
        order, points = np.argsort(plot.rows.x[:, 0]), np.column_stack([plot.rows.x, plot.rows.y])
        room = box.trim(top=_LABEL_ROOM + 10, bottom=_LABEL_ROOM + 32)
        scale, width = room.height / tallest, min(170.0, 0.3 * room.width)
        above, below = (room.centre[0] + side * 0.72 * width for side in (-1, 1))

        def blocks() -> Floats:
            e = residuals()[order]
            middles = room.bottom - scale * (piled(e) - np.abs(e) / 2)
            ends = np.column_stack(
                [np.where(e > 0, above, below), middles, np.full(len(e), width), scale * np.abs(e)]
            )
            starts, flown = (
                uprights(plot, points, residuals())[order],
                under_way(self.gathered(), np.linspace(0, 1, len(e))),
            )
            moved = lerp(np.add(starts, (0, 0, 2.5, 0)), ends, flown[:, None] ** np.array([1, 1, 6, 1]))
            return corners(moved)

        self.blocks = Derived(blocks)
        landed = Derived(lambda: float(np.clip(8 * self.gathered() - 7, 0, 1)))
        self._pile(lambda: residuals()[order] > 0, "residual")
        self._pile(lambda: residuals()[order] < 0, Mix("residual", "background", 0.45))
        self.path(
            lambda: closed(self.blocks()), "background", width=1.2, opacity=self.gathered, z=FRONT
        ).shown()
        ends = np.array([above - 0.8 * width, below + 0.8 * width])
        self.path([(x, room.bottom) for x in ends], "muted", width=1.6, z=FRONT).shown()

        def height(sign: int) -> float:
            return float(np.maximum(sign * residuals(), 0).sum())

        def name(sign: int, x: float, words: str) -> None:
            self.label(words, (x, room.bottom), toward=DOWN).shown()
            self.label(
                lambda: steady(sign * height(sign), tallest) if landed() else "",
                lambda: (x, room.bottom - scale * height(sign)), "residual", gap=8, size=38,
            ).shown()  # fmt: skip

        name(1, above, "above")
        name(-1, below, "below")
        level = Derived(lambda: [(x, room.bottom - scale * height(1)) for x in ends])
        self.path(level, "ink", width=2, opacity=landed, dash="dashed", z=FRONT).shown()

    def _pile(self, members: Callable[[], Mask], colour: Colour) -> None:
        self.area(lambda: self.blocks()[members()], colour, opacity=0.9, z=FRONT).shown()


class Parabola(Plot):
    """The total area as one part of a line's move changes and the other stays as it is."""

    def __init__(
        self, stage: Group, box: Box, lines: Lines, move: Signal[Floats], part: int, reach: float, top: float
    ) -> None:
        self._move, self._part, self._reach = move, part, reach
        self._traced = Signal(reach)
        own = np.eye(2)[part]

        def points(amounts: Floats) -> Floats:
            moves = move() * (1 - own) + amounts[:, None] * own
            return np.column_stack([lines.height_and_slope(moves)[:, part], lines.total(moves)])

        x = Axis.around(
            ("height at the mean", "slope")[part], points(np.array([-reach, reach]))[:, 0], pad=0.08
        )
        super().__init__(stage, box, x, Axis("total area", 0, 1.1 * top))
        self.curve = self.path(lambda: points(np.linspace(reach, self._traced(), 49)), "residual").shown()
        self.lowest = self.dots(lambda: points(np.zeros(1)), "optimum", radius=15, ring=True)
        self.marker = self.dots(lambda: points(move()[[part]]), "fit", radius=9, glow=True).shown()

    def go_to(self, share: float) -> Tween:
        """Move the line to between −1, the left end of the curve, and 1."""
        target = self._move().copy()
        target[self._part] = share * self._reach
        return self._move.to(target)

    def trace(self) -> Tween:
        """From the right end to the left, leaving the curve behind."""
        return self.go_to(-1) & self._traced.to(-self._reach)
