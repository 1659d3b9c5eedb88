"""The lesson's loss surface. The camera can go inside it, and it changes shape as x is standardised."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from olsanim.scenes.figures.gd.compass import Compass

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.formulas import rotation, unit_vectors
from ols_core.lessons.gd import NARROW, elongation
from ols_core.loss_geometry import LossSlice
from ols_core.rescaling import Rescaling
from olsanim.stage.geometry import unit
from olsanim.stage.kit import (
    SURFACE,
    UP,
    Box,
    Colour,
    Derived,
    Gap,
    Group,
    Mark,
    Signal,
    TextSize,
    Tween,
    Width,
    Window,
    draw,
    hide,
    lerp,
    show,
)
from olsanim.stage.panels.added_points import pulse
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.paraboloid import Paraboloid
from olsanim.stage.panels.progress import so_far

_HIGHEST_HOVER = 0.4  # past this the bowl would be a saucer, so the loss axis is broken instead
_INSIDE_ELEVATION = 50.0
# How much of the way up to the near rim the bowl's depth may reach on screen, leaving its bottom in view.
_INSIDE_DEPTH = 0.86
_ASPECT_LIMITS = (1.65, 2.45)  # of the bowl's width to its height on screen
_FARNESS = 0.3  # how far round towards the back of the bowl the walk lies, as a sine
_VALLEY_THICKNESS = 0.7  # as a share of the picture's height
_MERIDIANS = 12


class RescalableBowl(BowlView):
    """Its methods take whole coefficients of `problem`, whatever `centred` and `scaled` have done since.

    `standard` is the rescaling that those two apply, and `names` names the axes for their values.
    """

    map_reach = 1.45
    walk_width = Width.MEDIUM + 1

    def __init__(
        self,
        parent: Group,
        box: Box,
        problem: Problem,
        *,
        start: Floats,
        standard: Rescaling,
        names: Callable[[float, float], tuple[str, str]],
        short_names: tuple[str, str],
    ) -> None:
        self.centred = Signal(0.0)
        self.scaled = Signal(0.0)
        self.change = Derived(lambda: standard.partly(self.centred(), self.scaled()))
        self.first_slice = LossSlice.of(problem)
        self.slice = Derived(lambda: LossSlice.of(self.change().reshape(problem), like=self.first_slice))
        self._start = start
        self._is_narrow = elongation(problem) > NARROW
        self._inside = Signal(0.0)
        self.axis_names = Derived(lambda: names(self.centred(), self.scaled()))
        rim = float(problem.excess(start)) / 0.88
        live_names = (lambda: self.axis_names()[0], lambda: self.axis_names()[1])
        super().__init__(parent, box, lambda: self.slice().bowl, rim, live_names)
        self.hover.set(min(self.true_hover(), _HIGHEST_HOVER))
        self._floor_marks = [self.ground, self.axes, self.contours]
        self._compass = Compass(self, short_names, on_the_right=self.start_side > 0)
        self._meridians = self.path(
            self._meridian_points, "surface", width=Width.HAIRLINE, opacity=0.28, z=SURFACE + 1
        )

    def place(self, beta: Floats) -> Floats:
        """Coefficients as points of the floor."""
        return self.slice().project(self.change().from_original(beta))

    def near_the_start(self, across: float, up: float) -> Floats:
        """The start, moved downhill along each axis. A move of 1 is the half-width of the bowl."""
        bowl = self.first_slice.bowl
        start = self.first_slice.project(self._start)
        half_widths = np.sqrt(2 * self.rim() / np.diag(bowl.hessian))
        moved = start - np.copysign(half_widths, bowl.gradient(start)) * (across, up)
        window = Window.around(bowl.contours(self.rim()), pad=0)
        return np.asarray(
            self._start + (np.clip(moved, window.low, window.high) - start) @ self.first_slice.axes
        )

    def route(
        self, path: Floats, step: Callable[[], float], colour: Colour = "fit", *, lifted: bool = False
    ) -> Sequence[Mark]:
        return self.trail(lambda: self.place(so_far(path, step())), colour, lifted=lifted)

    def name(self, markup: str, beta: Floats, colour: Colour, away_from: Floats) -> Mark:
        """A label beside a point of the surface, on the side where a path from `away_from` does not come."""

        def side() -> Floats:
            here, there = self.to_screen(self.on_surface(self.place(np.array([beta, away_from]))))
            return np.asarray(unit(here - there) * (1, 0) + 0.35 * np.array(UP))

        def point() -> Floats:
            return self.on_surface(self.place(beta))

        return self.label(markup, point, colour, toward=side, gap=Gap.WIDER, size=TextSize.LABEL)

    def line_across(self, beta: Floats) -> Mark:
        """A dashed line through a point, in the steepest direction."""

        def ends() -> Floats:
            here = self.place(beta)
            reach = self.window().size.sum() + np.linalg.norm(here - self.window().low)
            return self.clipped(here + np.outer((-reach, reach), self.problem().directions[0]))

        return self.path(ends, "ink", width=Width.THIN, dash="dashed", opacity=0.8)

    def path_names(self, start: Floats, corner: Floats) -> list[Mark]:
        """The wall and the floor, each named beside its part of a walk that turns at `corner`."""
        optimum = self.first_slice.problem.optimum
        wall, floor, bottom = self.place(np.array([(start + corner) / 2, (corner + optimum) / 2, optimum]))

        def named(key: str, point: Floats) -> Mark:
            def side() -> Floats:
                here, there = self.to_screen(self.on_surface([point, bottom]))
                return np.asarray(np.sign(here - there) * (1, 0))

            text = self.script.text(key)
            return self.label(
                text, lambda: self.on_surface(point), toward=side, gap=2 * Gap.WIDER, size=TextSize.LABEL
            )

        return [named("labels.valley_side", wall), named("labels.valley_floor", floor)]

    def valley_names(self) -> list[Mark]:
        """The floor and one wall of the valley, named on the half that the walk does not use."""
        bowl = self.first_slice.bowl
        steep, flat = math.sqrt(self.rim()) * bowl.half_axes
        flat = flat if flat @ (self.first_slice.project(self._start) - bowl.optimum) < 0 else -flat
        names = {
            "labels.flat_floor": (bowl.optimum + 0.6 * flat, unit(steep)),
            "labels.steep_wall": (bowl.optimum + 0.15 * flat - 0.75 * steep, -0.7 * unit(steep)),
        }
        marks = []
        for key, (point, side) in names.items():
            # Each name stands clear of the valley, on a leader.
            beside = point + 2.6 * np.linalg.norm(steep) * side
            ends = self.on_floor(np.array([beside, point]))
            marks.append(self.arrow(ends[0], ends[1], "ink", width=Width.THIN))
            marks.append(self.label(self.script.text(key), ends[0], away_from=ends[1], size=TextSize.LABEL))
        return marks

    def pulse(self, beta: Floats, colour: Colour = "optimum") -> Tween:
        return pulse(self, lambda: self.on_surface(self.place(beta)), colour)

    def trace_contour(self, beta: Floats) -> Tween:
        """The contour through a point is drawn boldly on the map, and then fades."""
        ring = self.problem().contours(self.problem().excess(self.place(beta)), 361)[0]
        contour = self.path(lambda: self.clipped(ring), "surface", width=Width.THICK)
        return draw(contour).during(0, 0.6) & hide(contour).during(0.9, 1)

    # The views

    def to_map(self) -> Tween:
        """Rise until the bowl is a contour map."""
        marks = hide(self.surface, self._meridians, self._compass).during(0.2, 0.6) & show(
            self._floor_marks
        ).during(0.55, 1)
        camera = self.from_above() & self._inside.to(0.0) & self.reframe(self._outline)
        return marks & camera.during(0, 0.9)

    def map_of(self, *points: Floats) -> Tween:
        """Zoom, with both axes at one scale, to these coefficients; or else to the whole bowl."""
        if not points:
            return self.look_at(lambda: self.one_scale(self.whole()))
        seen = Window.around(self.place(np.vstack(points)), pad=0.14)
        return self.look_at(lambda: self.one_scale(seen))

    def go_inside(self) -> Tween:
        """Leave the floor behind, and look down into the bowl with the start on its far wall."""
        marks = hide(self._floor_marks).during(0.1, 0.45) & show(self.surface).during(0.1, 0.45)
        camera = self.turn(self.inside_azimuth, _INSIDE_ELEVATION) & self._inside.to(1.0)
        return (
            marks
            & camera
            & self.reframe(self._bowl_alone)
            & show(self._meridians, self._compass).during(0.6, 1)
        )

    @cached_property
    def inside_azimuth(self) -> float:
        """The direction from which the whole walk runs down the screen."""
        bowl = self.first_slice.bowl
        start = (self.first_slice.project(self._start) - bowl.optimum) @ np.linalg.inv(bowl.half_axes)
        # A run first drops to the valley's floor, which leaves only the second of these coordinates.
        landmarks = unit(np.array([start, start * (0, 1)]))

        def merit(azimuth: float) -> float:
            seen = self._seen_from(azimuth)
            start_farness, bend_farness = -(landmarks @ seen.turn)[:, 1]
            misplaced = abs(bend_farness - _FARNESS) + max(0, _FARNESS - start_farness)
            return -float(misplaced + abs(azimuth - 30) / 2000)

        return max(map(float, range(-150, 210, 5)), key=merit)

    def _seen_from(self, azimuth: float) -> Paraboloid:
        """The rim on a square floor, seen from straight above after a turn."""
        bowl = self.first_slice.bowl
        half_axes = bowl.half_axes / np.linalg.norm(bowl.half_axes, axis=0)
        return Paraboloid.seen(np.zeros(2), half_axes @ rotation(math.radians(azimuth)).T * (1, -1), 1.0)

    @cached_property
    def _inside_height(self) -> float:
        depth = 0.91 * self._seen_from(self.inside_azimuth).depth  # the rim fills 91% of the floor
        return _INSIDE_DEPTH * depth * math.tan(math.radians(_INSIDE_ELEVATION)) / (1 - self.hover())

    def _aspect(self) -> float:
        return float(lerp(super()._aspect(), 1.0, self._inside()))

    def rim_height(self) -> float:
        inside = self._inside()
        return (
            float(lerp(super().rim_height(), self._inside_height, inside)) if inside else super().rim_height()
        )

    def inner_box(self) -> Box:
        """Inside the bowl there are no axes to leave room for."""
        return Box(*lerp(np.array(super().inner_box()), self.box().inset(Gap.WIDE), self._inside()).tolist())

    def _flatten(self) -> Floats:
        """Inside, the picture is sheared and stretched to fill its box. No common scale is lost."""
        flatten = super()._flatten()
        if not (inside := self._inside()):
            return flatten
        seen = self._bowl_alone() @ flatten
        rim = seen[-1, :-1] - seen[-1, :-1].mean(axis=0)
        levelling = np.array([[1, -(rim[:, 0] @ rim[:, 1]) / (rim[:, 0] @ rim[:, 0])], [0, 1]])
        width, height = np.ptp(seen.reshape(-1, 2) @ levelling, axis=0)
        box = self.inner_box()
        room = width / float(np.clip(box.width / box.height, *_ASPECT_LIMITS))
        # Level, any ellipse passes for a circle seen from the side. A valley must lie aslant to look long.
        thickness = _VALLEY_THICKNESS if self._is_narrow else 1.0
        slant = -self.start_side * math.sqrt(1 - thickness**2) * room / width
        shaping = np.array([[1, slant], [0, thickness * room / height]])
        return np.asarray(flatten @ lerp(np.eye(2), levelling @ shaping, inside))

    @cached_property
    def start_side(self) -> float:
        """1 if the walk begins on the right of the inside view, and −1 if on the left."""
        bowl = self.first_slice.bowl
        start = (self.first_slice.project(self._start) - bowl.optimum) @ np.linalg.inv(bowl.half_axes)
        return math.copysign(1, (start * (0, 1) @ self._seen_from(self.inside_azimuth).turn)[0])

    def _bowl_alone(self) -> Floats:
        rings = self.problem().contours(self.rim() * np.linspace(0, 1, 6), 49)
        return self.to_world(self.on_surface(rings))

    def _meridian_points(self) -> Floats:
        problem = self.problem()
        spokes = unit_vectors(np.arange(_MERIDIANS) * math.tau / _MERIDIANS) @ problem.half_axes
        radii = math.sqrt(self.rim()) * np.linspace(1 / 7, 1, 25)
        return self.on_surface(problem.optimum + radii[None, :, None] * spokes[:, None, :])
