"""Residuals that leave their plot: as lengths into two piles, and as squares into one square."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats, Mask
from ols_core.squares import Lines, Mosaic, corners, piled, reshaped
from olsanim.stage.geometry import Box
from olsanim.stage.layout import Layout
from olsanim.stage.marks import FRONT, LINE, SURFACE, Group, Mark
from olsanim.stage.numerals import percent, steady
from olsanim.stage.panel import DOWN, UP, Dash, Overlay
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Derived, Live, Signal, Tween, lerp, read
from olsanim.stage.text import SMALL
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis

_LABEL_ROOM = 46.0
_FLIGHT = 0.24  # the share of a pour for which each piece is in the air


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


def _closed(polygons: Floats) -> Floats:
    return np.concatenate([polygons, polygons[:, :1]], axis=1)


def _under_way(progress: float, turns: Floats) -> Floats:
    """How far each piece has come, eased, given when its turn is between 0 and 1."""
    share = np.clip((progress - turns * (1 - _FLIGHT)) / _FLIGHT, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _uprights(plot: DataPlot, residuals: Floats) -> Floats:
    """The residuals on screen, as rectangles of no width."""
    x, y = plot.rows.x[:, 0], plot.rows.y
    points, feet = (
        plot.to_screen(np.column_stack([x, y])),
        plot.to_screen(np.column_stack([x, y - residuals])),
    )
    return np.column_stack([(points + feet) / 2, np.abs(points - feet)])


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
        order = np.argsort(plot.rows.x[:, 0])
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
                _uprights(plot, residuals())[order],
                _under_way(self.gathered(), np.linspace(0, 1, len(e))),
            )
            moved = lerp(np.add(starts, (0, 0, 2.5, 0)), ends, flown[:, None] ** np.array([1, 1, 6, 1]))
            return corners(moved)

        self.blocks = Derived(blocks)
        landed = Derived(lambda: float(np.clip(8 * self.gathered() - 7, 0, 1)))
        self._pile(lambda: residuals()[order] > 0, "residual")
        self._pile(lambda: residuals()[order] < 0, Mix("residual", "background", 0.45))
        self.path(
            lambda: _closed(self.blocks()), "background", width=1.2, opacity=self.gathered, z=FRONT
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


class Pour(Overlay):
    """A square on each residual, and the one square that they fill. All share the plot's y scale.

    `grown` opens the squares one after another, and `poured` moves them across, each keeping its area.
    """

    def __init__(self, plot: DataPlot, stage: Group, body: Box, residuals: Callable[[], Floats]) -> None:
        super().__init__(stage, body)
        self._plot, self._residuals = plot, residuals
        self._mosaic = Mosaic.of(residuals() ** 2)
        self._turns = (self._mosaic.ranks / (plot.rows.n - 1)) ** 0.6
        self.grown, self.poured, self.corner = Signal(0.0), Signal(0.0), Signal(np.zeros(2))
        self.squares, self.pieces = Derived(self._squares), Derived(self._pieces)
        self.total = Derived(lambda: float(np.sum(residuals() ** 2)))

        self.melted = Signal(0.0)
        self._leans = np.where(plot.rows.x[:, 0] < plot.x_range().mean(), 1, -1)

        plot.mark(lambda _: self._left_behind(), SURFACE).shown()
        self.filling = self.area(
            self.pieces, "residual", opacity=lambda: 0.2 + 0.3 * min(1, 3 * self.poured())
        )
        seams = self.path(
            lambda: _closed(self.pieces()),
            "residual",
            width=1.4,
            opacity=lambda: 1 - 0.65 * self.melted(),
            z=SURFACE,
        )
        self.filling.shown()
        seams.shown()
        self.rim = self.outline(self.total, "residual")

    def side(self, total: Live[float]) -> float:
        """The side, on screen, of a square of this area."""
        return float(np.sqrt(read(total)) * self._plot.frame().height / self._plot.window().size[1])

    def square(self, total: Live[float]) -> Floats:
        """Its corners, anticlockwise from the bottom left."""
        return np.asarray(self.corner() + self.side(total) * np.array([[0, 0], [1, 0], [1, -1], [0, -1]]))

    def outline(self, total: Live[float], colour: Colour, *, dash: Dash = "solid") -> Mark:
        return self.path(
            lambda: _closed(self.square(total)[None]),
            colour,
            width=3.5 if dash == "solid" else 2.2,
            dash=dash,
            z=LINE + 1,
        )

    def name(self, words: Live[str], total: Live[float], colour: Colour, *, below: bool = False) -> Mark:
        """A label over the middle of a square's top, or under its base."""
        edge = slice(0, 2) if below else slice(2, 4)
        return self.label(
            words,
            lambda: self.square(total)[edge].mean(axis=0),
            colour,
            toward=DOWN if below else UP,
            gap=9,
            size=36,
        )

    def removed(self, total: float) -> list[Mark]:
        """The part of a larger square that this one leaves empty, and its share."""

        def region() -> Floats:
            return np.vstack([self.square(total)[1:], self.square(self.total)[:0:-1]])

        def share() -> str:
            is_roomy = self.side(total) - self.side(self.total) > 60 and self.side(total) > 6.5 * SMALL
            return f"{percent(max(0, 1 - self.total() / total))} removed" if is_roomy else ""

        def middle() -> Floats:
            outer, inner = self.square(total), self.square(self.total)
            return np.array([outer[:, 0].mean(), (outer[2, 1] + inner[2, 1]) / 2])

        return [
            self.area(region, "optimum", opacity=0.16),
            self.label(share, middle, "optimum", toward=(0, 0), size=min(52, self.side(total) / 6.5)),
        ]

    def move_to(self, box: Box, total: float) -> Tween:
        """Stand where a square of this area is in the middle of `box`."""
        return self.corner.to(box.centre + self.side(total) * np.array([-0.5, 0.5]))

    def _squares(self) -> Floats:
        """Each opens towards the middle of the plot, where there is room."""
        x, y, _, height = _uprights(self._plot, self._residuals()).T
        width = height * _under_way(self.grown(), self._turns)
        return np.column_stack([x + self._leans * width / 2, y, width, height])

    def _left_behind(self) -> list[Shape]:
        squares, rgba = corners(self.squares()), self.theme.rgba
        return [Fills(squares, rgba("residual", 0.08)), Strokes(_closed(squares), rgba("residual", 0.6), 1.3)]

    def _pieces(self) -> Floats:
        squares, side = self.squares(), self.side(self.total)
        tiles = self._mosaic.tiles(self._residuals() ** 2) * side * (1, -1, 1, 1) + (*self.corner(), 0, 0)
        flown = _under_way(self.poured(), self._turns)
        aloft, body = np.sin(np.pi * flown), self.box()
        sizes = reshaped(squares[:, 2:], tiles[:, 2:], flown**3)
        centres = squares[:, :2] + (tiles[:, :2] - squares[:, :2]) * flown[:, None]
        centres[:, 0] = np.clip(centres[:, 0], body.left + sizes[:, 0] / 2, body.right - sizes[:, 0] / 2)
        # Pieces arc and tumble only as far as their room allows.
        reach = np.hypot(*sizes.T)[:, None] / 2
        room = np.maximum(np.hstack([centres - reach - body[:2], body[2:] - centres - reach]), 0)
        centres[:, 1] -= aloft * np.minimum(0.8 * room[:, 1], 220)
        tumble = 0.5 * aloft * np.minimum(room.min(axis=1) / 60, 1)
        return corners(np.hstack([centres, sizes]), tumble)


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
