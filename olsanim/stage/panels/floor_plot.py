"""The rows on a floor that can tilt, so that curves can stand over them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, clip_line, unit
from olsanim.stage.labels import beside, settle, thinned
from olsanim.stage.marks import DOT, GROUND, LINE, Group, Mark
from olsanim.stage.panel import Dash, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.shapes import Fills, Shape, Strokes, Words
from olsanim.stage.signals import Live, Signal, lerp, read
from olsanim.stage.text import words
from olsanim.stage.theme import Colour
from olsanim.stage.ticks import Axis, ticks
from olsanim.stage.view3d import View3D


class FloorPlot(View3D):
    """y against x, on a floor that can tilt. Lines are (height at `centre`, slope); the floor is 2 deep.

    There is room for bells out to the `heights`: two below the line at its ends, then two above.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, centre: float, heights: Floats) -> None:
        super().__init__(parent, box, self._outline, azimuth=0, elevation=90)
        self.rows, self.centre = rows, centre
        self.x_axis, self.y_axis = x_axis(rows), y_axis(rows, *heights, pad=0.03)
        self._low = np.array([self.x_axis.low, self.y_axis.low])
        self._high = np.array([self.x_axis.high, self.y_axis.high])
        ends = [rows.x.min(), rows.x.max()]
        self._skyline = self.on_floor(ends * 2, heights, 0.8)
        self.axes = Mark(self, lambda _: self._axes(), z=GROUND).shown()
        self.presence: Signal[Callable[[], ArrayLike]] = Signal(lambda: 1.0)
        self.points = self.dots(
            self.on_floor(rows.x[:, 0], rows.y),
            radius=lambda: 0.9 * dot_radius(rows.n) * np.asarray(self.presence()()),
            opacity=1.0 if rows.n <= 150 else 0.6,
            z=DOT if rows.n <= 150 else LINE - 5,
        )

    def inner_box(self) -> Box:
        turned = self._turned()
        return self.box().trim(
            left=96 - 66 * turned,
            top=50 - 40 * self._tilted(),
            right=14 + 30 * turned,
            bottom=80 - 30 * self._tilted(),
        )

    def _tilted(self) -> float:
        return min(1.0, (90 - self.elevation()) / 60)

    def _turned(self) -> float:
        """From 0 to 1 as the floor turns clockwise, which brings its right edge to the front."""
        return float(np.clip(-self.azimuth() / 30, 0, 1))

    def to_world(self, points: Floats) -> Floats:
        box = self.box()
        # From above the floor fills the box. Tilted, it is nearly square, which leaves the bells large.
        size = np.array([lerp(2 * (box.width - 110) / (box.height - 130), 1.9, self._tilted()), 2])
        middle = np.append((self._low + self._high) / 2, 0)
        rise = min(2.4, max(1.0, 1.6 * box.height / box.width))
        return np.asarray((points - middle) * np.append(size / (self._high - self._low), rise))

    def on_floor(self, x: ArrayLike, y: ArrayLike, height: ArrayLike = 0.0) -> Floats:
        return np.stack(np.broadcast_arrays(x, y, height), axis=-1, dtype=float)

    def _corners(self) -> Floats:
        (left, near), (right, far) = self._low, self._high
        return self.on_floor([left, right, right, left], [near, near, far, far])

    def _outline(self) -> Floats:
        return self.to_world(np.vstack([self._corners(), self._skyline]))

    def obstacles(self) -> list[Box]:
        return [shape.ink for shape in self.axes.shapes() if isinstance(shape, Words)]

    def lines(
        self,
        coefficients: Points,
        colour: Live[Colour] = "fit",
        *,
        width: float = 5.0,
        opacity: float = 1.0,
        dash: Dash = "solid",
    ) -> Mark:
        """One line or a stack of them, cut off at the edges of the floor."""

        def pieces() -> Floats:
            xs, betas = np.array([self._low[0], self._high[0]]), np.atleast_2d(array(coefficients))
            ends = self.on_floor(xs, betas[:, :1] + betas[:, 1:] * (xs - self.centre))[..., :2]
            kept = np.reshape(
                [piece for line in ends for piece in clip_line(line, self._low, self._high)], (-1, 2, 2)
            )
            return self.on_floor(kept[..., 0], kept[..., 1])

        return self.path(pieces, colour, width=width, opacity=opacity, dash=dash, z=LINE + (width > 3))

    def named_line(
        self, text: str, line: Points, colour: Colour, offset: float, dash: Dash = "solid"
    ) -> list[Mark]:
        """A line with its name near the right end, above it by the share `offset` of the floor."""
        x = lerp(self._low[0], self._high[0], 0.84)

        def at() -> Floats:
            height, slope = array(line)
            return self.on_floor(x, height + slope * (x - self.centre) + offset * (self._high - self._low)[1])

        def toward() -> tuple[float, float]:
            side = np.sign(offset)
            return -side * np.sign(array(line)[1]), -side

        return [
            self.lines(line, colour, width=5, dash=dash),
            self.label(text, at, colour, toward=toward, gap=8),
        ]

    def _axes(self) -> list[Shape]:
        corners = self.to_screen(self._corners())
        near_left, near_right, far_right, far_left = corners
        shapes: list[Shape] = [Fills([corners], self.theme.rgba("floor"))]
        texts: list[Words] = []
        for axis, start, end, opposite, opacity in (
            (self.x_axis, near_left, near_right, far_left, 1.0),
            (self.y_axis, near_left, far_left, near_right, 1 - 2 * self._turned()),
            (self.y_axis, near_right, far_right, near_left, 2 * self._turned() - 1),
        ):
            if opacity >= 0:
                shapes += self._edge(axis, start, end, opposite - start, opacity, texts)
        return [*shapes, *texts]

    def _edge(
        self, axis: Axis, start: Floats, end: Floats, across: Floats, opacity: float, texts: list[Words]
    ) -> list[Shape]:
        """An edge's line, ticks and grid. Its labels and its name join `texts`, and keep clear of them."""
        theme, box, out = self.theme, self.box(), unit(end - start)[::-1] * (1, -1)
        out = -out if out @ across > 0 else out
        found = ticks(axis.scale, axis.low, axis.high, 5)
        shares = (np.array(found.positions) - axis.low) / (axis.high - axis.low)
        places = start + shares[:, None] * (end - start)
        labels = [
            beside(words(t, theme, tuple(p)), tuple(out), 12)
            for t, p in zip(found.labels, places, strict=True)
        ]
        labels = thinned(labels, box.trim(left=-24, right=-24), [text.ink.inset(-6) for text in texts])
        reach = 18 + max((float(abs(out) @ (t.box.width, t.box.height)) for t in labels), default=0)
        name = words(
            read(axis.label) + found.suffix,
            theme,
            tuple((start + end) / 2),
            size=30,
            room=(0.6 - 0.3 * self._tilted()) * box.width,
        )
        name = beside(name, tuple(out), reach)
        if axis is self.y_axis and self._tilted() < 0.5:
            # Over the top of the edge, where a long name has room.
            name = replace(name, x=max(box.left, end[0] - 80), y=end[1] - 50)
        placed = settle(name, box, [text.ink for text in texts + labels])
        texts += [replace(text, opacity=opacity) for text in labels]
        if placed:
            moving = abs(2 * self._tilted() - 1) if axis is self.y_axis else 1.0
            texts.append(replace(placed, opacity=opacity * moving))
        grid = (
            [Strokes(np.stack([places, places + across], axis=1), theme.rgba("grid"), 1.5)]
            if len(places)
            else []
        )
        marks = [np.array([start, end]), *np.stack([places, places + 7 * out], axis=1)]
        return [*grid, Strokes(marks, theme.rgba("muted", opacity), 1.6)]
