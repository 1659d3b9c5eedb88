"""Upright bars that grow into squares, and pour into one square of the same area."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.squares import Mosaic, corners, reshaped
from olsanim.stage.geometry import Box
from olsanim.stage.marks import LINE, SURFACE, Group, Mark
from olsanim.stage.numerals import percent
from olsanim.stage.panel import DOWN, UP, Dash, Overlay, Points, array
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Derived, Live, Signal, Tween, read
from olsanim.stage.theme import Colour, TextSize

_FLIGHT = 0.24  # the share of a pour for which each piece is in the air


def closed(polygons: Floats) -> Floats:
    return np.concatenate([polygons, polygons[:, :1]], axis=1)


def under_way(progress: float, turns: Floats) -> Floats:
    """How far each piece has come, eased, given when its turn is between 0 and 1."""
    share = np.clip((progress - turns * (1 - _FLIGHT)) / _FLIGHT, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def uprights(plot: Plot, tips: Floats, lengths: Floats) -> Floats:
    """Bars that rise by `lengths` to their `tips`, on screen, as rectangles of no width."""
    ends, feet = plot.to_screen(tips), plot.to_screen(tips - np.outer(lengths, (0, 1)))
    return np.column_stack([(ends + feet) / 2, np.abs(ends - feet)])


class ResidualSquares(Overlay):
    """A square on each of the `uprights`, and the one square that they fill. All share the plot's y scale.

    `grown` opens the squares one after another, and `poured` moves them across, each keeping its area.
    The one square can then be `magnified`.
    """

    def __init__(
        self,
        plot: Plot,
        stage: Group,
        body: Box,
        tips: Points,
        lengths: Callable[[], Floats],
        colour: Colour = "residual",
    ) -> None:
        super().__init__(stage, body)
        self._plot, self._tips, self._lengths, self._colour = plot, tips, lengths, colour
        self._mosaic = Mosaic.of(lengths() ** 2)
        self._turns = (self._mosaic.ranks / (len(lengths()) - 1)) ** 0.6
        self.grown, self.poured, self.corner = Signal(0.0), Signal(0.0), Signal(np.zeros(2))
        self.squares, self.pieces = Derived(self._squares), Derived(self._pieces)
        self.total = Derived(lambda: float(np.sum(lengths() ** 2)))

        self.melted, self.magnified = Signal(0.0), Signal(1.0)
        self._leans = np.where(array(tips)[:, 0] < plot.x_range().mean(), 1, -1)

        self.traces = Mark(self, lambda _: self._left_behind(), z=SURFACE, clip=plot.frame).shown()
        self.filling = self.area(self.pieces, colour, opacity=lambda: 0.2 + 0.3 * min(1, 3 * self.poured()))
        self.seams = self.path(
            lambda: closed(self.pieces()),
            colour,
            width=1.4,
            opacity=lambda: 1 - 0.65 * self.melted(),
            z=SURFACE,
        )
        self.contents = [self.filling.shown(), self.seams.shown()]
        self.rim = self.outline(self.total, colour)

    def side(self, total: Live[float]) -> float:
        """The side, on screen, of a square of this area."""
        scale = self.magnified() * self._plot.frame().height / self._plot.window().size[1]
        return float(np.sqrt(read(total)) * scale)

    def square(self, total: Live[float]) -> Floats:
        """Its corners, anticlockwise from the bottom left."""
        return np.asarray(self.corner() + self.side(total) * np.array([[0, 0], [1, 0], [1, -1], [0, -1]]))

    def outline(self, total: Live[float], colour: Colour, *, dash: Dash = "solid") -> Mark:
        return self.path(
            lambda: closed(self.square(total)[None]),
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

    def shrunk(self, total: Live[float], words: str) -> list[Mark]:
        """A solid square in the corner of this one, named at its top right."""
        return [
            self.area(lambda: self.square(total), self._colour, opacity=0.7),
            self.outline(total, "ink"),
            self.label(words, lambda: self.square(total)[2], toward=(1, -1), gap=6, size=40),
        ]

    def between(self, outer: Live[float], inner: Live[float], colour: Colour, opacity: float) -> Mark:
        """The part of one square that a smaller one leaves uncovered."""
        return self.area(
            lambda: np.vstack([self.square(outer)[1:], self.square(inner)[:0:-1]]), colour, opacity=opacity
        )

    def removed(self, total: float) -> list[Mark]:
        """The part of a larger square that this one leaves empty, and its share."""

        def share() -> str:
            is_roomy = (
                self.side(total) - self.side(self.total) > 60 and self.side(total) > 6.5 * TextSize.SMALL
            )
            return f"{percent(max(0, 1 - self.total() / total), 3)} removed" if is_roomy else ""

        def middle() -> Floats:
            outer, inner = self.square(total), self.square(self.total)
            return np.array([outer[:, 0].mean(), (outer[2, 1] + inner[2, 1]) / 2])

        return [
            self.between(total, self.total, "ink", 0.12),
            self.label(share, middle, toward=(0, 0), size=min(52, self.side(total) / 6.5)),
        ]

    def move_to(self, box: Box, total: float) -> Tween:
        """Stand, at the plot's scale, where a square of this area is in the middle of `box`."""
        side = self.side(total) / self.magnified()
        return self.corner.to(box.centre + side * np.array([-0.5, 0.5])) & self.magnified.to(1.0)

    def fill(self, box: Box, total: Live[float]) -> Tween:
        """Magnify until a square of this area just fits in the middle of `box`."""
        side = min(box.width, box.height)
        corner = self.corner.to(box.centre + side * np.array([-0.5, 0.5]))
        return corner & self.magnified.to(self.magnified() * side / self.side(total))

    def _squares(self) -> Floats:
        """Each opens towards the middle of the plot, where there is room."""
        x, y, _, height = uprights(self._plot, array(self._tips), self._lengths()).T
        width = height * under_way(self.grown(), self._turns)
        return np.column_stack([x + self._leans * width / 2, y, width, height])

    def _left_behind(self) -> list[Shape]:
        squares, rgba = corners(self.squares()), self.theme.rgba
        return [
            Fills(squares, rgba(self._colour, 0.05)),
            Strokes(closed(squares), rgba(self._colour, 0.5), 1.3),
        ]

    def _pieces(self) -> Floats:
        squares, side = self.squares(), self.side(self.total)
        tiles = self._mosaic.tiles(self._lengths() ** 2) * side * (1, -1, 1, 1) + (*self.corner(), 0, 0)
        flown = under_way(self.poured(), self._turns)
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
