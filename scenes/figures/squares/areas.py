"""Scores for a line: its residuals in two piles, and their total area as a parabola."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.squares import Lines, corners, piled
from olsanim.stage.geometry import Box
from olsanim.stage.layout import Layout
from olsanim.stage.marks import DOT, FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number, steady
from olsanim.stage.panel import DOWN, Overlay
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.panels.residual_squares import closed, under_way, uprights
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Tween, lerp, read
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis

_LABEL_ROOM = 46.0


def places(layout: Layout) -> tuple[list[Box], list[Box]]:
    """Boxes for the plot and for what stands beside it, first narrow and then wider.

    The plot keeps its height, and so its scale.
    """
    body = layout.body
    if layout.is_wide:
        return body.columns(0.64, 0.36), body.columns(0.58, 0.42)
    boxes = body.rows(0.52, 0.48) if layout.is_tall else body.columns(0.52, 0.48, gap=36)
    return boxes, boxes


def largest_side(box: Box) -> float:
    return min(box.width, box.height - 2 * _LABEL_ROOM)


def one_residual(plot: DataPlot, residuals: Floats) -> list[Mark]:
    """A long residual with few other points near it, drawn from the line, and the names of its parts."""
    points = np.column_stack([plot.rows.x, plot.rows.y])
    feet = points - np.outer(residuals, (0, 1))
    tips, bases = plot.to_screen(points), plot.to_screen(feet)
    apart = np.minimum(
        *(np.linalg.norm(spot[:, None] - tips, axis=-1) for spot in (tips, (tips + bases) / 2))
    )
    np.fill_diagonal(apart, np.inf)
    row = int(np.argmax(np.abs(residuals) * (1 + np.minimum(apart.min(axis=1), 60))))
    point, foot, down = points[row], feet[row], -np.sign(residuals[row])
    rising = np.sign(feet[points[:, 0].argmax(), 1] - feet[points[:, 0].argmin(), 1])
    words = f"{math('e')} = {number(residuals[row])}"
    # The residual's value goes beyond the point, or beside it at the edge of the plot.
    is_roomy = plot.frame().top < tips[row, 1] + 110 * down < plot.frame().bottom
    side = (0, down) if is_roomy else (np.sign(plot.frame().centre[0] - tips[row, 0]), -0.3 * down)
    return [
        plot.arrow(foot, point, "residual", z=DOT - 1),
        plot.dots(foot, "fit", radius=9, z=FRONT),
        plot.label(
            f"predicted {math('hat(y)')}", foot, "fit", toward=(-down * rising, -down), gap=16, size=36
        ),
        plot.label(f"observed {math('y')}", point, "data", toward=(0, down), size=36),
        plot.label(words, point, "residual", toward=side, gap=56 if is_roomy else 20, size=38),
    ]


def mean_guides(plot: DataPlot, mean: Floats) -> list[Mark]:
    """Lines from the two axes that meet at the mean point, and their names."""
    ends = Derived(lambda: np.array([(mean[0], plot.window().y_low), (plot.window().x_low, mean[1])]))
    return [
        plot.segments(ends, mean, "ink", dash="dotted"),
        plot.label(f"mean {math('x')}", lambda: ends()[0], toward=(1, -1), gap=8),
        plot.label(f"mean {math('y')}", lambda: ends()[1], toward=(1, -1), gap=8),
    ]


class Doubling(Overlay):
    """A miss, and one twice as long. Their squares are `grown`, and the larger `tiled` with the smaller."""

    def __init__(self, stage: Group, box: Box) -> None:
        super().__init__(stage, box)
        self.grown, self.tiled = Signal(0.0), Signal(0.0)
        side = min(box.width / 3.7, (box.height - 3 * _LABEL_ROOM) / 2)
        small = box.centre + side * np.array([-1.7, 1])
        large = small + side * np.array([1.4, 0])
        for length, corner in ((1, small), (2, large)):
            self._miss(corner, length, length * side)

        def copies() -> Floats:
            slots = large + side * (np.array(list(np.ndindex(2, 2))) + 0.5)[::-1] * (1, -1)
            start, flown = small + side * np.array([0.5, -0.5]), under_way(self.tiled(), np.linspace(0, 1, 4))
            centres = (start + (slots - start) * flown[:, None])[flown > 0]
            return corners(np.column_stack([centres, np.full((len(centres), 2), side)]))

        self.copies = self.area(copies, "residual", opacity=0.3).shown()
        self.path(lambda: closed(copies()), "residual", width=2).shown()

    def _miss(self, corner: Floats, length: int, side: float) -> None:
        name, area = (("a miss", "its square"), ("doubled", "4 times the area"))[length - 1]
        square = Derived(
            lambda: corner + side * np.array([[0, 0], [1, 0], [1, -1], [0, -1]]) * (self.grown(), 1)
        )
        self.area(square, "residual", opacity=0.2).shown()
        self.path(lambda: closed(square()[None]), "residual", width=2).shown()
        self.segments(corner, corner - (0, side), width=7).shown()
        self.label(name, lambda: square()[:2].mean(axis=0), toward=DOWN, size=36).shown()
        self.label(
            lambda: area if (self.grown, self.tiled)[length - 1]() == 1 else "",
            corner + side * np.array([0.5, -1]), "residual", size=38,
        ).shown()  # fmt: skip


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
        bars = Derived(
            lambda: plot.to_screen(np.stack([points, points - np.outer(residuals(), (0, 1))], axis=1))[order]
        )

        def pile(sign: int, colour: Colour) -> None:
            """The blocks of one sign, and in the same shade the residuals that they came from."""
            members = Derived(lambda: sign * residuals()[order] > 0)
            self.area(lambda: self.blocks()[members()], colour, opacity=0.9, z=FRONT).shown()
            Mark(self, lambda _: self.strokes(bars()[members()], colour, 3.5), clip=plot.frame).shown()

        pile(1, "residual")
        pile(-1, Mix("residual", "background", 0.45))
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


class Parabola(Plot):
    """The total area as one part of a line's move changes and the other stays as it is."""

    def __init__(
        self,
        stage: Group,
        box: Box,
        lines: Lines,
        move: Signal[Floats],
        part: int,
        reach: float,
        top: float,
        start_name: str,
    ) -> None:
        self._move, self._part, self._reach = move, part, reach
        self._traced = Signal(reach)
        own = np.eye(2)[part]

        def points(amounts: Floats, others: Live[Floats] = move) -> Floats:
            moves = read(others) * (1 - own) + amounts[:, None] * own
            return np.column_stack([lines.height_and_slope(moves)[:, part], lines.total(moves)])

        x = Axis.around(
            (f"height at mean {math('x')}", "slope")[part], points(np.array([-reach, reach]))[:, 0], pad=0.08
        )
        super().__init__(stage, box, x, Axis("total area", 0, 1.1 * top))
        self.curve = self.path(lambda: points(np.linspace(reach, self._traced(), 49)), "residual").shown()
        self._points = points
        start = points(move()[[part]])[0]
        self.start = [
            self.dots(start, "muted", radius=7).shown(),
            self.label(start_name, start, "muted", toward=(-np.sign(move()[part]), -0.6), gap=12).shown(),
        ]
        self.lowest = self.dots(lambda: points(np.zeros(1)), "ink", radius=15, ring=True)
        self.marker = self.dots(lambda: points(move()[[part]]), "fit", radius=9, glow=True).shown()

    def family(self, moves: Floats) -> list[Mark]:
        """The same curve for other moves, and the upright on which all their lowest points lie."""
        curves = np.array([self._points(np.linspace(-self._reach, self._reach, 49), move) for move in moves])
        foot, top = (curves[0, 24, 0], 0), (curves[0, 24, 0], self.window().y_high)
        return [
            self.path(curves, "residual", width=2, opacity=0.5),
            self.segments(foot, top, "ink", dash="dotted"),
            self.label(f"mean {math('y')}", foot, toward=(1, -1), gap=8),
        ]

    def go_to(self, share: float) -> Tween:
        """Move the line to between −1, the left end of the curve, and 1."""
        target = self._move().copy()
        target[self._part] = share * self._reach
        return self._move.to(target)

    def trace(self) -> Tween:
        """From the right end to the left, leaving the curve behind."""
        return self.go_to(-1) & self._traced.to(-self._reach)
