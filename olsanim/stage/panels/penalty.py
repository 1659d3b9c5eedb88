"""Penalised fits: two slopes' loss bowl with a penalty bowl under it, and curves against the penalty."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ols_core import penalty_plane
from ols_core.arrays import Floats
from ols_core.penalised import Centred, ridge
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, GROUND, LINE, SURFACE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import LEFT, Points, array
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.paraboloid import Paraboloid
from olsanim.stage.plot import Plot, Window
from olsanim.stage.shapes import Shape, Strokes
from olsanim.stage.signals import Derived, Live, Signal, Tween, geometric
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis, span

_TOP = 1.75  # the height of the sum's rim, where the floor is 2 deep
_HOVER = 0.7  # the height of the loss bowl's bottom, in depths of that bowl


class PenaltyView(BowlView):
    """The loss over two slopes, plus the share `added` of the ridge penalty, whose own bowl is `dish`.

    Both have one vertical scale, so the sum's height is the loss bowl's plus the dish's at every point.
    The picture is made to suit the penalty `usual`, and reaches out to slopes of length `reach`.
    """

    def __init__(
        self, parent: Group, box: Box, data: Centred, names: Sequence[str], usual: float, reach: float
    ) -> None:
        self.data, self.loss, self.reach, self.usual = data, data.bowl(), reach, usual
        self.penalty, self.added = Signal(0.0), Signal(0.0)
        weakest = data.singular_values[-1] ** 2
        self.depth = depth = float(np.clip(usual / 1.5, weakest, 3.5 * weakest)) * reach**2 / data.rows
        self._tallest = _HOVER + 1 + (data.bowl(penalty=usual).minimum - self.loss.minimum) / depth
        summed = Derived(
            lambda: data.bowl(penalty=self.penalty() * self.added()) if self.added() else self.loss
        )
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

    def name(self, words: Live[str], point: Points, colour: Colour, side: int) -> Mark:
        """A label beside the trough: on its far `side` from zero (1), or on its near side (-1)."""
        outward = self._outward()[0] * (side, -side) + (0.4 * side, 0)
        return self.label(words, lambda: self.on_floor(array(point)), colour, toward=outward, gap=36)

    def bowl_names(self) -> list[Mark]:
        """Labels on the rims of the dish and the bowl, on the sides where they are apart."""
        sign = self._side()
        side = sign * self.basis()[0, :2]

        def on_rim() -> Floats:
            rim = self.problem().contours(self.rim())[0]
            return self.on_surface(rim[np.argmax(rim @ side)])

        edge = -self.reach * side
        return [
            self.label("penalty", lambda: self.on_dish(edge), "column", toward=(-sign, -0.6), size=36),
            self.label(
                lambda: "loss + penalty" if self.added() else "loss",
                on_rim,
                "surface",
                toward=(0.25 * sign, -1),
                gap=30,
                size=36,
            ),
        ]

    def _side(self) -> float:
        """1 if the loss bowl is seen to the right of zero, and -1 if to the left."""
        return float(np.copysign(1, self.loss.optimum @ self.basis()[0, :2]))

    def _outward(self) -> Floats:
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

    def posts(self, lifted: Callable[[], float]) -> list[Mark]:
        """A row of the dish's heights, which stand on the floor until they are `lifted` onto the loss."""
        summed = self.data.bowl(penalty=self.usual)
        row = penalty_plane.chord(summed, self.loss.optimum, self.depth, 11)
        row = row[(self.loss.excess(row) <= self.depth) & (np.linalg.norm(row, axis=1) <= self.reach)]

        def ends() -> Floats:
            base = self.on_loss(row) * (0, 0, lifted())
            return np.stack([self.on_floor(row) + base, self.on_dish(row) + base], axis=1)

        def build(_: Mark) -> list[Shape]:
            # Never dimmed by the surface, since they are what raises it.
            lines = self.to_screen(ends())
            return [Strokes(lines, self.theme.rgba(Mix("column", "ink", 0.3)), 5)] if len(row) else []

        tips = self.dots(lambda: ends()[:, 1], Mix("column", "ink", 0.3), radius=5.5, z=FRONT)
        return [self.mark(build, FRONT), tips]

    def ghost(self) -> list[Mark]:
        """The loss bowl's section under the posts, and its lowest point, which stay as the sum rises."""
        section = penalty_plane.chord(self.loss, ridge(self.data, penalty=self.usual), self.depth, 61)
        line, bottom = self.on_loss(section), self.on_loss(self.loss.optimum[None])
        return [
            self.path(line, "surface", width=3.5, z=FRONT),
            self.dots(bottom, "optimum", radius=9, z=FRONT + 1),
            self.label(
                lambda: "loss" if self.added() > 0.6 else "",
                line[16],
                "surface",
                toward=(self._side(), 1),
                size=36,
            ),
        ]

    def region(self, outline: Points, colour: Colour, z: float = LINE) -> list[Mark]:
        """A filled and outlined shape on the map."""
        flat = Derived(lambda: self.on_floor(array(outline)))
        return [self.area(flat, colour, opacity=0.14), self.path(flat, colour, width=3.5, z=z)]

    def level(self, point: Points, grown: Callable[[], float]) -> list[Mark]:
        """The loss contour through a point, or the share `grown` of its size."""
        return self.region(
            lambda: self.loss.contours(grown() ** 2 * self.loss.excess(array(point)), 241), "residual"
        )

    def directions(self) -> list[Mark]:
        """The singular directions, as named arrows from the least-squares answer."""
        start = self.loss.optimum
        tips = self.on_floor(start + 0.3 * self.reach * self._outward())
        names = [
            self.label(math(f"σ_{j}"), tip, away_from=self.on_floor(start), size=36)
            for j, tip in enumerate(tips, start=1)
        ]
        return [self.arrow(self.on_floor(start), tips, "ink", width=3, z=LINE + 2), *names]


class PenaltyPlot(Plot):
    """Named curves of `values`, a function of the penalty, with a cursor at the current `penalty`.

    Two names stand above their curves, at the shares `named_at` of the way along. More stand in a margin.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        title: str | Axis,
        grid: Floats,
        values: Callable[[Floats], Floats],
        penalty: Callable[[], float],
        names: Sequence[str] = (),
        *,
        colours: Sequence[Colour] = ("fit", Mix("fit", "ink", 0.75)),
        named_at: Sequence[float] = (0.02, 0.02),
    ) -> None:
        heights = values(grid).reshape(len(grid), -1).T
        low, high = span(np.append(heights, 0), pad=0.06)
        y = (
            Axis(title, low, high + 0.2 * (high - low) * (len(heights) == 2))
            if isinstance(title, str)
            else title
        )
        crowded = len(heights) > 2
        left = geometric(grid[0], grid[-1], -0.4 * crowded)
        super().__init__(parent, box, Axis(f"penalty {math('λ')}", left, grid[-1], "log"), y)
        self.path([(grid[0], 0), (grid[-1], 0)], "muted", width=1.5, z=GROUND + 1).shown()
        now = Derived(lambda: float(np.clip(penalty(), grid[0], grid[-1])))
        self.path(lambda: [(now(), y.low), (now(), y.high)], "column", width=2.5, dash="dashed").shown()
        self.curves, named = list[Mark](), list[float]()
        for row in np.argsort(-np.abs(heights[:, 0]), kind="stable"):
            curve, colour = np.column_stack([grid, heights[row]]), colours[0 if crowded else row]
            if crowded and any(abs(curve[0, 1] - other) < 0.07 * (y.high - y.low) for other in named):
                colour = "muted"
            elif crowded:
                named.append(curve[0, 1])
                self.label(names[row], curve[0], colour, toward=LEFT, size=30).shown()
            elif names:
                at = curve[int(named_at[row] * (len(grid) - 1))]
                toward = (np.sign(0.75 - named_at[row]), -1)
                self.label(names[row], at, colour, toward=toward, gap=8, size=30).shown()
            self.curves.append(self.path(curve, colour, width=3.5, z=LINE - 1).shown())
        self.tips = self.dots(
            lambda: np.column_stack([np.full(len(heights), now()), np.ravel(values(np.array(now())))]),
            "ink",
            radius=6.5,
        ).shown()
