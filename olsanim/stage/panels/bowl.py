"""The loss surface over a plane of two coefficients: a contour map from above, a bowl from the side."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ols_core import Problem
from ols_core.arrays import Floats, Mask
from olsanim.stage.geometry import Box, clip_line
from olsanim.stage.marks import FRONT, GROUND, LINE, SURFACE, Group, Mark
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.bowl_axes import bowl_axes
from olsanim.stage.panels.paraboloid import Paraboloid
from olsanim.stage.plot import Window
from olsanim.stage.shapes import Fills, Shape, Strokes, Words
from olsanim.stage.signals import Derived, Live, Signal, Switch, Tween, read
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.view3d import View3D

SIDE_VIEW = 28.0, 30.0
_RINGS = 7
_HOVER = 0.16  # the share of the figure's height that lies between the floor and the bowl


class BowlView(View3D):
    """Starts as an empty map; show its `contours`, `surface` and `optimum`. Keep its azimuth in 0° to 70°.

    Give its marks points from `on_floor` or `on_surface`. The bowl is cut off where the loss is `rim`
    above the least. `surface` can be drawn, and then fills from the bottom.
    """

    def __init__(
        self, parent: Group, box: Box, problem: Live[Problem], rim: float, names: tuple[Live[str], Live[str]]
    ) -> None:
        super().__init__(parent, box, self._outline, azimuth=0, elevation=90)
        self.problem, self.names = Derived(lambda: read(problem)), names
        self.rim, self._first_rim = Signal(rim), rim
        self.loss_axis = Signal(1.0)
        self.window = Switch(self.whole)
        self._world = Derived(self._world_scale)
        self._seen = Derived(self._paraboloid)
        self._frame = Derived(self._clip_box)

        Mark(self, lambda _: self._floor(), z=GROUND).shown()
        self.contours = Mark(self, lambda _: self._contours(), z=GROUND + 1)
        self.axes = Mark(self, lambda _: bowl_axes(self), z=GROUND + 2).shown()
        self.surface = self.mark(lambda _: self._surface(), SURFACE)
        self.add_surface(self.surface, self._hides, dimmed=0.62)
        self.optimum = self.dots(lambda: self.on_surface(self.problem().optimum), "optimum", radius=9)

    def whole(self) -> Window:
        """The window that just holds the rim."""
        return Window.around(self.problem().contours(self.rim()), pad=0.05)

    def one_scale(self, window: Window) -> Window:
        """A window widened until both coefficients have one scale, so that angles are true."""
        return window.widened(self._aspect())

    def look_at(self, window: Live[Window]) -> Tween:
        return self.window.to(window, Window.zoomed)

    def from_above(self) -> Tween:
        return self.turn(0, 90)

    def from_the_side(self) -> Tween:
        return self.turn(*SIDE_VIEW)

    def cut_at(self, rim: float) -> Tween:
        return self.rim.to(rim, lambda start, end, amount: start * (end / start) ** amount)

    def flatness(self) -> float:
        """1 from above, falling to 0 as the view tilts."""
        return min(1.0, max(0.0, (self.elevation() - 55) / 35))

    def height(self, share: ArrayLike) -> Floats:
        """The height of the surface where the loss is `share` of the way from the least to the rim."""
        aspect = self._aspect()
        tallest = max(1.25, 2.2 * (0.87 * aspect + 0.5) / aspect - 0.85 * (0.5 * aspect + 0.87))
        return np.asarray(tallest * (_HOVER + (1 - _HOVER) * np.asarray(share)))

    def on_floor(self, points: ArrayLike) -> Floats:
        return self.on_surface(points, 0.0)

    def on_surface(self, points: ArrayLike, raised: ArrayLike = 1.0) -> Floats:
        """Points of the plane lifted to their loss, or the share `raised` of the way there."""
        where = np.asarray(points, dtype=float)
        lifted = np.zeros((*where.shape[:-1], 3))
        lifted[..., :2] = where
        if np.any(raised):
            lifted[..., 2] = self.height(self.problem().excess(where) / self.rim()) * raised
        return lifted

    def corners(self) -> Floats:
        """Of the floor, anticlockwise from the nearest."""
        x_low, x_high, y_low, y_high = self.window()
        return np.array([[x_low, y_low], [x_high, y_low], [x_high, y_high], [x_low, y_high]])

    def inner_box(self) -> Box:
        return self.box().trim(left=92, top=50, right=14, bottom=80)

    def frame(self) -> Box:
        return self._frame()

    def _clip_box(self) -> Box:
        box, inner = self.box(), self.inner_box()
        return inner if self.flatness() == 1 else box

    def obstacles(self) -> list[Box]:
        return [shape.ink for shape in self.axes.shapes() if isinstance(shape, Words)]

    def _aspect(self) -> float:
        inner = self.inner_box()
        return inner.width / inner.height

    def _world_scale(self) -> tuple[Floats, Floats]:
        window = self.window()
        centre = (window.low + window.high) / 2
        return np.append(centre, 0), np.append(2 * np.array([self._aspect(), 1]) / window.size, 1)

    def to_world(self, points: Floats) -> Floats:
        centre, scale = self._world()
        return np.asarray((points - centre) * scale)

    def _outline(self) -> Floats:
        """What the camera keeps in view: the floor, the loss axis and the rim."""
        window, corners = self.window(), self.corners()
        rim = np.clip(self.problem().contours(self.rim(), 49)[0], window.low, window.high)
        tops = self.on_floor(np.vstack([corners[3], rim])) + np.array([0, 0, self.height(1.0)])
        return self.to_world(np.vstack([self.on_floor(corners), tops]))

    def _floor(self) -> list[Shape]:
        return [Fills([self.to_screen(self.on_floor(self.corners()))], self.theme.rgba("floor"))]

    def _levels(self, reach: float) -> list[tuple[Floats, float]]:
        """Evenly spaced contours out to `reach` times the rim's size. In a zoom, every other one fades."""
        doublings = math.log2(self.rim() / self._first_rim) / 2
        halved = doublings - math.floor(doublings)
        sizes = np.arange(1, reach * _RINGS * 2**halved + 0.01) / (_RINGS * 2**halved)
        return [(self.rim() * sizes[1::2] ** 2, 1.0), (self.rim() * sizes[::2] ** 2, 1 - halved)]

    def _contours(self) -> list[Shape]:
        problem, window, flatness = self.problem(), self.window(), self.flatness()
        reach = min(3.0, math.sqrt(problem.excess(self.corners()).max() / self.rim())) if flatness else 1.0
        # A narrow ellipse needs more points to stay smooth round its ends.
        points = 129 if flatness else 97
        shapes: list[Shape] = []
        for levels, presence in self._levels(reach):
            rings = problem.contours(levels, points)
            if flatness and len(rings):
                bands = self.to_screen(self.on_floor(np.clip(rings, window.low, window.high)))
                shapes.append(Fills(bands, self.theme.rgba("surface", 0.022 * flatness * presence)))
            inner = levels <= self.rim() * 1.001
            for chosen, opacity in ((rings[inner], 0.3 + 0.2 * flatness), (rings[~inner], 0.3 * flatness)):
                pieces = [piece for ring in chosen for piece in clip_line(ring, window.low, window.high)]
                if pieces and opacity:
                    lines = [self.to_screen(self.on_floor(piece)) for piece in pieces]
                    shapes.append(Strokes(lines, self.theme.rgba("surface", opacity * presence), 1.6))
        return shapes

    def _paraboloid(self) -> tuple[Paraboloid, Floats]:
        """The bowl on screen, and the matrix that gives offsets from its bottom as multiples of its half-axes."""
        problem, (matrix, _), (_, scale) = self.problem(), self.camera(), self._world()
        half_axes = math.sqrt(self.rim()) * problem.half_axes
        bottom = self.to_screen(self.on_surface(problem.optimum))
        rise = float(-matrix[2, 1] * (self.height(1.0) - self.height(0.0)))
        seen = Paraboloid.seen(
            bottom, (half_axes * scale[:2]) @ matrix[:2], rise, math.sqrt(self.surface.drawn())
        )
        return seen, np.linalg.inv(half_axes)

    def _hides(self, points: Floats) -> Mask:
        seen, to_axes = self._seen()
        return seen.hides(self.to_screen(points), (points[:, :2] - self.problem().optimum) @ to_axes)

    def _surface(self) -> list[Shape]:
        seen, problem = self._seen()[0], self.problem()
        if seen.reach < 0.01:
            return []
        shapes = seen.shapes(self.theme)
        top = self.rim() * seen.reach**2
        for levels, presence in self._levels(1.0):
            rings = self.on_surface(problem.contours(levels[levels < top * 0.999], 81))
            if len(rings):
                for veil, pieces in self.split_by_veil(rings).items():
                    opacity = presence * (0.5 if veil == 1 else 0.13)
                    shapes.append(Strokes(pieces, self.theme.rgba("surface", opacity), 1.5))
        if (wall := seen.outside()) is not None:
            shapes.append(Strokes([wall], self.theme.rgba("surface", 0.45), 1.5))
        rim = self.to_screen(self.on_surface(problem.contours(top, 161)))
        return [*shapes, Strokes(rim, self.theme.rgba(Mix("surface", "ink", 0.25)), 2.6)]

    def trail(self, points: Points, colour: Live[Colour] = "fit", *, lifted: bool = False) -> Sequence[Mark]:
        """A solver's steps so far, on the floor or on the surface: the path, and a dot on each early iterate."""
        place: Callable[[ArrayLike], Floats] = self.on_surface if lifted else self.on_floor

        def within_view() -> Floats:
            path = array(points)
            if lifted:
                return np.where((self.problem().excess(path) <= 1.3 * self.rim())[:, None], path, np.nan)
            if self.flatness() == 1:
                return path
            window, gap = self.window(), np.full((1, 2), np.nan)
            pieces = clip_line(path, window.low, window.high)
            return np.vstack([gap, *(part for piece in pieces for part in (piece, gap))])[1:]

        seen = Derived(lambda: place(within_view()))
        strength = (lambda: 1.0) if lifted else (lambda: 0.45 + 0.55 * self.flatness())
        z = FRONT if lifted else LINE
        return (
            self.path(seen, colour, width=2.8 if lifted else 2.4, opacity=strength, z=z),
            self.dots(
                lambda: seen()[:-1][:40],
                colour,
                radius=4.2,
                opacity=lambda: float(lifted) or self.flatness(),
                z=z,
            ),
        )

    def marker(
        self, point: Points, colour: Live[Colour] = "fit", *, raised: Live[float] = 1.0
    ) -> Sequence[Mark]:
        """The current coefficients: a glowing dot on the surface, with a plumb line to its shadow."""

        def opacity() -> float:
            return float(np.all((array(point) >= self.window().low) & (array(point) <= self.window().high)))

        def top() -> Floats:
            return self.on_surface(array(point), read(raised))

        def foot() -> Floats:
            return self.on_floor(array(point))

        return (
            self.segments(foot, top, colour, width=2, dash="dotted", opacity=opacity),
            self.dots(foot, colour, radius=5.5, opacity=lambda: 0.7 * opacity()),
            self.dots(top, colour, radius=11, glow=True, opacity=opacity, z=FRONT + 2),
        )

    def stems(self, points: Points, colour: Live[Colour] = "surface") -> Sequence[Mark]:
        """Points on the surface, each on a stem from the floor."""

        def tops() -> Floats:
            return self.on_surface(array(points))

        return (
            self.segments(lambda: self.on_floor(array(points)), tops, colour, width=2),
            self.dots(tops, colour, radius=7),
        )
