"""Penalised fits: two slopes' bowl of RSS with a penalty bowl under it, and the map below them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.lessons import ridge as penalty_plane
from ols_core.penalised import Centred, ridge, shrinkage, singular_parts
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import DOT, GROUND, SURFACE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN, Points, array
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.paraboloid import Paraboloid
from olsanim.stage.plot import Plot, Window
from olsanim.stage.shapes import Shape, Strokes
from olsanim.stage.signals import Derived, Live, Signal, Switch, Tween, lerp
from olsanim.stage.theme import Colour
from olsanim.stage.ticks import Axis

_TOP = 1.75  # the height of the sum's rim, where the floor is 2 deep
_HOVER = 0.7  # the height of the loss bowl's bottom, in depths of that bowl
_DIRECTIONS: dict[str, Colour] = {"across": "surface", "along": "ink"}


class PenaltyView(BowlView):
    """The loss over two slopes, plus the share `added` of the ridge penalty, whose own bowl is `dish`.

    Both have one vertical scale, so the sum's height is the loss bowl's plus the dish's at every point.
    The picture is made to suit the penalty `usual`, and reaches out to slopes of length `reach`.
    `bottom` moves the map, as another draw of the noise would.
    """

    def __init__(
        self, parent: Group, box: Box, data: Centred, names: Sequence[str], usual: float, reach: float
    ) -> None:
        self.data, self.loss, self.reach, self.usual = data, data.bowl(), reach, usual
        self.penalty, self.added = Signal(0.0), Signal(0.0)
        weakest = data.singular_values[-1] ** 2
        self.depth = depth = float(np.clip(usual / 1.5, weakest, 3.5 * weakest)) * reach**2 / data.rows
        self._tallest = _HOVER + 1 + (data.bowl(penalty=usual).minimum - self.loss.minimum) / depth
        self.bottom: Switch[Floats] = Switch(self.loss.optimum)

        def summed() -> Problem:
            if self.added():
                return data.bowl(penalty=self.penalty() * self.added())
            return replace(self.loss, optimum=self.bottom())

        across, up = (f"slope {math(f'β_{j}')} of {name}" for j, name in enumerate(names, start=1))
        super().__init__(parent, box, summed, depth, (across, up))
        self.loss_axis.set(0.0)
        self.reframe(self._steady_outline).finish()
        self.dish = self.mark(lambda _: self._dish(), SURFACE - 1)
        self.path(self._zero_lines, "muted", width=1.5, opacity=0.55, z=GROUND + 3).shown()

    def frame_round(self, *points: ArrayLike, pad: float = 0.08) -> Tween:
        """Zoom the map to hold these points, with one scale for both slopes and contours to suit."""
        held = np.vstack([np.reshape(part, (-1, 2)) for part in points])
        window = Window.around(held, pad)
        rim = max(
            2 * float(np.quantile(self.loss.excess(held), 0.99)),
            self.loss.curvatures[1] * window.size.max() ** 2 / 4,
        )
        widest = max(0.7 * float(self.loss.excess(np.zeros(2))), 4 * self.depth)
        return self.look_at(lambda: self.one_scale(window)) & self.cut_at(min(rim, widest))

    def frame_bowls(self) -> Tween:
        """Zoom to the loss bowl and the dish."""
        window = Window.around(
            np.vstack([self.loss.contours(self.depth)[0], penalty_plane.ball(self.reach)]), 0.02
        )
        return self.look_at(lambda: self.one_scale(window)) & self.cut_at(self.depth)

    def broadside(self) -> Tween:
        """Look across the way that the minimum moves, as far as the ticked edges allow."""
        move = unit(ridge(self.data, penalty=self.usual) - self.loss.optimum)
        angles = np.radians([24, 8, 62])
        seen = np.abs(move[0] * np.cos(angles) - move[1] * np.sin(angles))
        return self.turn(np.degrees(angles[np.minimum(seen, 0.6).argmax()]), 19)

    def name(self, words: Live[str], point: Points, colour: Colour, side: int) -> list[Mark]:
        """A label on a leader, beside the valley: on its far `side` from zero (1), or its near side (-1)."""
        outward = side * self.outward()[0]
        start = Derived(lambda: self.on_floor(array(point)))
        end = Derived(lambda: start() + self.on_floor(0.17 * self.window().size.min() * outward))
        return [
            self.segments(start, end, colour, width=1.8, opacity=0.8, z=DOT),
            self.label(words, end, colour, toward=outward * (1, -1), gap=6, size=36),
        ]

    def bowl_names(self) -> list[Mark]:
        """Labels on the rims of the dish and the bowl, on the sides where they are apart."""
        sign = self.side()
        side = sign * self.basis()[0, :2]

        def on_rim() -> Floats:
            rim = self.problem().contours(self.rim())[0]
            return self.on_surface(rim[np.argmax(rim @ side)])

        edge = -self.reach * side
        return [
            self.label("penalty", lambda: self.on_dish(edge), "column", toward=(-sign, -0.6), size=36),
            self.label(
                lambda: "RSS + penalty" if self.added() > 0.1 else "RSS",
                on_rim,
                "surface",
                toward=(0.25 * sign, -1),
                gap=30,
                size=36,
            ),
        ]

    def side(self) -> float:
        """1 if the loss bowl is seen to the right of zero, and -1 if to the left."""
        return float(np.copysign(1, self.loss.optimum @ self.basis()[0, :2]))

    def outward(self) -> Floats:
        """The singular directions, each pointing away from zero."""
        directions = self.data.directions
        return np.asarray(directions * np.where(directions @ self.loss.optimum < 0, -1, 1)[:, None])

    def _rise(self, loss: ArrayLike) -> Floats:
        return np.asarray(np.asarray(loss) / self.depth * _TOP / self._tallest)

    def height(self, share: ArrayLike) -> Floats:
        lifted = self.problem().minimum - self.loss.minimum
        return self._rise(_HOVER * self.depth + np.asarray(share) * self.rim() + lifted)

    def on_loss(self, points: Floats) -> Floats:
        """Points lifted to the loss alone."""
        return np.column_stack([points, self._rise(_HOVER * self.depth + self.loss.excess(points))])

    def on_dish(self, points: Floats) -> Floats:
        """Points lifted to the penalty alone, which is divided by n as the loss is."""
        lifted = self.on_floor(points)
        lifted[..., 2] = self._rise(self.penalty() * np.sum(points**2, axis=-1) / self.data.rows)
        return lifted

    def _steady_outline(self) -> Floats:
        """Room for the sum from the start, so that the camera rests while the bowl rises."""
        window = self.window()
        rim = np.clip(self.data.bowl(penalty=self.usual).contours(self.depth, 25)[0], window.low, window.high)
        top = self.on_floor(rim) + np.array([0, 0, _TOP])
        return self.to_world(np.vstack([self.on_floor(self.corners()), top]))

    def _zero_lines(self) -> Floats:
        x_low, x_high, y_low, y_high = self.window()
        return self.clipped([(x_low, 0), (x_high, 0), (np.nan, np.nan), (0, y_low), (0, y_high)])

    def _dish(self) -> list[Shape]:
        edge = self.reach * np.eye(2)
        bottom, flat = self.to_screen(np.zeros(3)), self.to_screen(self.on_floor(edge))
        rise = flat[0, 1] - self.to_screen(self.on_dish(edge))[0, 1]
        seen = Paraboloid.seen(bottom, flat - bottom, max(float(rise), 0.5))
        circles = np.linspace(0.2, 1, 5)[:, None, None] * penalty_plane.ball(self.reach)[::3]
        rings = self.to_screen(self.on_dish(circles))
        return [
            *seen.shapes(self.theme, "column", 0.8),
            Strokes(rings[:-1], self.theme.rgba("column", 0.35), 1.5),
            Strokes(rings[-1:], self.theme.rgba("column"), 2.6),
        ]

    def rider(self, point: Points, sunk: Callable[[], float]) -> Sequence[Mark]:
        """A marker on the surface, which can be `sunk` to the dish."""

        def raised() -> float:
            at = array(point)
            return float(lerp(1.0, self.on_dish(at)[2] / self.on_surface(at)[2], sunk()))

        return self.marker(point, raised=raised)

    def _region(self, outline: Callable[[], Floats], colour: Colour) -> list[Mark]:
        points = Derived(outline)
        return [self.area(points, colour, opacity=0.16), self.path(points, colour, width=4)]

    def budget(self, radius: Callable[[], float], power: Callable[[], float]) -> list[Mark]:
        """The slopes that pay one penalty. It lies on the dish, whose height does not show from above."""
        return self._region(lambda: self.on_dish(penalty_plane.ball(radius(), power=power())), "column")

    def level(self, point: Points) -> list[Mark]:
        """The contour through a point."""
        return self._region(
            lambda: self.on_floor(self.loss.contours(self.loss.excess(array(point)), 241)), "residual"
        )

    def parts(self, penalty: Callable[[], float]) -> list[Mark]:
        """Ridge's slopes as arrows across and along the valley, over dotted lines for least squares."""

        def corners(at: float) -> Floats:
            parts = singular_parts(self.data, penalty=at)
            return self.on_floor(np.cumsum([np.zeros(2), *parts], axis=0))

        whole, now = corners(0), Derived(lambda: corners(penalty()))

        def part(j: int, name: str, colour: Colour) -> list[Mark]:
            def words() -> str:
                return f"{name}: {shrinkage(self.data, penalty=penalty())[j]:.0%} kept"

            outside = self.outward()[1 - j] * (1, -1) * (1 if j else -1)
            return [
                self.arrow(lambda: now()[j], lambda: now()[j + 1], colour, z=DOT),
                self.label(words, lambda: now()[j : j + 2].mean(axis=0), colour, toward=outside, size=36),
            ]

        arrows = [mark for j, named in enumerate(_DIRECTIONS.items()) for mark in part(j, *named)]
        return [self.path(whole, "optimum", width=3.5, dash="dotted"), *arrows]


class CutPlot(Plot):
    """The view's bowls, cut through both lowest points. The penalty can be `lifted` onto the RSS."""

    def __init__(self, parent: Group, box: Box, view: PenaltyView) -> None:
        summed = view.data.bowl(penalty=view.usual)
        width = max(view.depth, 3 * float(summed.excess(view.loss.optimum)))
        cut = penalty_plane.chord(summed, view.loss.optimum, width, 601)
        across = view.side() * np.linspace(-1, 1, len(cut))
        rss, penalty = view.on_loss(cut)[:, 2], view.on_dish(cut)[:, 2]
        height = Axis("height", 0, 1.05 * (rss + penalty).max(), "none")
        super().__init__(parent, box, Axis("along the dashed cut", -1, 1, "none"), height)
        self.lifted = Signal(0.0)
        self.trace = view.path(lambda: view.clipped(cut[[0, -1]]), "ink", width=3, dash="dashed")

        def curve(heights: Floats) -> Floats:
            return np.column_stack([across, heights])

        total, base = (
            Derived(lambda: curve(rss + view.added() * penalty)),
            Derived(lambda: self.lifted() * rss),
        )
        posts = slice(20, None, 40)
        self.segments(
            lambda: curve(base())[posts],
            lambda: curve(base() + penalty)[posts],
            "column",
            width=7,
            opacity=0.75,
        ).shown()
        self.path(curve(penalty), "column").shown()
        self.path(curve(rss), "residual").shown()
        self.dots(curve(rss)[rss.argmin()], "optimum", radius=9).shown()
        self.label("RSS", curve(rss)[rss.argmin()], "residual", toward=DOWN, gap=22, size=36).shown()
        self.label("penalty", curve(penalty)[90], "column", gap=26, size=36).shown()
        lowest = Derived(lambda: int(total()[:, 1].argmin()))
        self.total = [
            self.path(total, "surface", width=5),
            self.dots(lambda: total()[lowest()], "fit", radius=11, glow=True),
            self.label("sum", curve(rss + penalty)[300], "surface", gap=34, size=36),
        ]
