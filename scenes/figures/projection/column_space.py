"""The space in which a whole column is one arrow, with the plane of 1 and x as its floor."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.projection.inset import CloseUpInset
from olsanim.scenes.figures.projection.viewpoints import bearing, side_view, upright_view
from scipy.spatial.transform import Rotation

from ols_core.arrays import Floats
from ols_core.projection import Triad
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, GROUND, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.solids import FLOOR_CIRCLE, Patch, shadow, slab, solid_arrow, sphere
from olsanim.stage.signals import Derived, Signal, Switch, Tween, geometric, lerp
from olsanim.stage.theme import Role
from olsanim.stage.view3d import View3D

ORIGIN, UPWARDS = np.zeros(3), np.array([0.0, 0.0, 1.0])
SYMBOLS = ("bold(1)", "x")


class ColumnSpace(View3D):
    """Draws `triad` at one scale, and the predictions `tip` of the coefficients `beta`.

    It opens standing on the rows' own `axes`; `level` turns it, rigidly, until the plane is the floor.
    y and the predictions start from `tail`. `nearness` is the share of their length that is in view.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        triad: Callable[[], Triad],
        beta: Points,
        axes: Floats,
        names: list[str],
    ) -> None:
        self.triad, self.axes, opening = triad, axes, triad()
        self.tip, self.tail = Derived(lambda: triad().at(array(beta))), Switch[Floats](ORIGIN)
        self.level, self.nearness, self.radius = Signal(0.0), Signal(1.0), Signal(0.0)
        self.floor = Switch(self._whole_floor)
        self._name_size = 42.0 if box.width > 800 else 34.0

        # The columns have units of their own. One that is far from y's size is resized, and named “along”.
        sizes = np.linalg.norm(opening.columns, axis=1) / opening.length
        self.multiples = np.array([_round_near(0.62 / size) for size in sizes])
        shares = (self.multiples * sizes)[:, None]
        self.columns = Derived(lambda: unit(triad().columns) * shares * triad().length)
        self._whole = Signal((sizes > 0.16) & (sizes < 0.8) | (self.multiples == 1))
        self.column_tips = Derived(lambda: np.where(self._whole()[:, None], triad().columns, self.columns()))
        arrows = np.vstack([self.columns(), opening.y])
        reach = 1.18 * (arrows @ axes.T).max(axis=0)
        self._reach = np.maximum(reach, 0.8 * reach.max())

        azimuth, elevation = self.home = side_view(opening)
        super().__init__(parent, box, self.among_axes, azimuth=azimuth, elevation=elevation, margin=20)
        orbit = self.basis
        upright = upright_view(axes, arrows, orbit())
        tilt = Rotation.from_matrix(orbit().T @ upright).as_rotvec()
        self.basis = Derived(lambda: orbit() @ Rotation.from_rotvec(tilt * (1 - self.level())).as_matrix())
        self._up = int(np.abs(axes @ upright[1]).argmax())

        self._add_figure()
        self._add_names(names)
        self._inset = CloseUpInset(self, self._whole_figure, self.nearness)

    def _add_figure(self) -> None:
        y = Derived(lambda: self.triad().y)
        self.slab = slab(self, self.floor, self.columns)
        self.row_axes = self.arrow(ORIGIN, self.axis_ends, "muted", width=3, z=LINE)
        _, one, _, other = outline = self._ground_outline()
        shares = np.linspace(0, 1, 7)[1:, None]
        starts = np.vstack([shares * one, shares * other])
        ends = starts + np.repeat([other, one], len(shares), axis=0)
        self.ground = [
            self.area(outline, "floor", opacity=1, z=GROUND),
            self.segments(starts, ends, "grid", width=1.5, z=GROUND),
        ]
        self.y = self._vector(y, "data", FRONT)
        self.y_shadow = shadow(self, lambda: self.cut(y()), y)
        self.prediction = self._vector(self.tip, "fit", FRONT - 3)
        self.gap = solid_arrow(self, self.tip, y, "residual")
        self.column_arrows = [
            solid_arrow(self, ORIGIN, self._column(k), "column", z=FRONT - 4) for k in (0, 1)
        ]
        self.rails = self.segments(ORIGIN, self.columns, "column", width=2, opacity=0.7, dash="dashed")
        self.ball = sphere(self, y, self.radius, "data")
        self._at_origin = [self.row_axes, self.rails, *self.column_arrows]

    def _add_names(self, rows: list[str]) -> None:
        y = Derived(lambda: self.triad().y)
        self.axis_names = [self._axis_name(index, name) for index, name in enumerate(rows)]
        self._at_origin += self.axis_names
        self.y_name = self.name(math("y"), y, "data", (0.3, -1))
        self.tip_name = self.name(math("X β"), self.tip, "fit", lambda: (1, 1.2 * self.level() - 0.4))
        self.foot_name = self.name(math("hat(y)"), self.tip, "fit", (0.3, 1), gap=24)
        self.gap_name = self.name_side(math("e"), self.tip, y, self.tail, "residual")
        self.column_names = self._name_columns()
        self.plane_name = self.label(
            "column space", lambda: self.floor().at((0.5, 0)), "column", toward=(-0.4, 1), gap=26
        )

    def _axis_name(self, index: int, name: str) -> Mark:
        end = Derived(lambda: self.axis_ends()[index])

        def side() -> Floats:
            onwards = unit(self.to_screen(end()) - self.to_screen(ORIGIN))
            return np.asarray(onwards + 2 * self.level() * unit(self._clear_side(end())))

        return self.label(name, end, "muted", toward=side, size=32)

    def _whole_figure(self) -> Floats:
        return np.vstack([self.columns(), self.tip(), self.triad().y])

    def _column(self, index: int) -> Callable[[], Floats]:
        return lambda: self.column_tips()[index]

    def _vector(self, end: Callable[[], Floats], colour: Role, z: float) -> Mark:
        """An arrow from `tail` which, in close-up, trails off in dots."""
        start = Derived(lambda: self.cut(end()))
        arrow = solid_arrow(self, start, end, colour, z=z)
        beyond = Derived(lambda: lerp(start(), self.tail(), 0.3 * self.nearness()))
        seen = Derived(lambda: arrow.opacity() * (self.nearness() < 1))
        self.segments(start, beyond, colour, width=5, dash="dotted", opacity=seen).shown()
        return arrow

    def cut(self, end: Floats) -> Floats:
        """Where a vector's drawing starts: at its tail or, in close-up, over the edge of the floor."""
        return np.asarray(lerp(end, self.tail(), self.nearness()))

    def axis_ends(self) -> Floats:
        return np.asarray(self.axes * (self._reach * (1 - 0.5 * self.level()))[:, None])

    def _ground_outline(self) -> Floats:
        one, other = np.delete(self.axis_ends(), self._up, axis=0)
        return np.array([ORIGIN, one, one + other, other])

    def grounded(self, point: Floats, colour: Role) -> list[Mark]:
        """An arrow's shadow on the ground between the rows' axes, and the plumb line to it."""
        under = point - (point @ self.axes[self._up]) * self.axes[self._up]
        return [
            self.segments(ORIGIN, under, colour, width=5, opacity=0.22, z=GROUND),
            self.segments(point, under, colour, width=2, opacity=0.6, dash="dotted"),
        ]

    def square_corner(self, towards: Points, size: float = 30) -> Mark:
        """The right angle at the foot, between the residual and the way to a point of the floor."""
        return self.right_angle(lambda: self.triad().foot, lambda: self.triad().y, towards, size=size)

    def obstacles(self) -> list[Box]:
        return self._inset.covered()

    def name(self, markup: str, at: Points, colour: Role, toward: Points, gap: float = 16) -> Mark:
        return self.label(markup, at, colour, toward=toward, gap=gap, size=self._name_size)

    def name_side(self, markup: str, start: Points, end: Points, other: Points, colour: Role) -> Mark:
        """A name beside the middle of a line, on the side away from another point."""

        def outwards() -> Floats:
            near, far, avoided = self.to_screen([array(start), array(end), array(other)])
            across = (far - near)[::-1] * (1, -1)
            return np.asarray(across * np.copysign(1, across @ (near - avoided)))

        return self.name(markup, lambda: (array(start) + array(end)) / 2, colour, outwards)

    def _name_columns(self) -> list[Mark]:
        def name(index: int) -> Mark:
            end, markup = self._column(index), "along " * (not self._whole()[index]) + math(SYMBOLS[index])
            return self.name(markup, end, "column", lambda: self._clear_side(end()))

        marks = [name(0), name(1)]
        self._at_origin += marks
        return marks

    def resize_columns(self) -> None:
        """From now on both columns keep pace with y, whatever their lengths, and `column_names` says so."""
        self._whole.set(np.zeros(2, dtype=bool))
        self.column_names = self._name_columns()

    def _room(self, screen: Floats) -> Floats:
        """How far points of the screen are from the nearest arrow."""
        y = self.triad().y
        starts = self.to_screen([*[ORIGIN] * 4, lerp(y, self.tip(), self.gap.opacity())])
        steps = self.to_screen([*self.columns(), y, self.tip(), y]) - starts
        offsets = screen[..., None, :] - starts
        shares = np.clip((offsets * steps).sum(axis=-1) / np.maximum((steps**2).sum(axis=-1), 1e-9), 0, 1)
        return np.asarray(np.linalg.norm(offsets - shares[..., None] * steps, axis=-1).min(axis=-1))

    def _clear_side(self, point: Floats) -> Floats:
        """The way from a point to the most room for a name. It is a soft maximum, so that the name glides."""
        ways = FLOOR_CIRCLE[:-1:4, :2]
        middles = self.to_screen(point) + ways * (60, 38)
        room = self._room(middles[:, None] + [(-34, 0), (0, 0), (34, 0)]).min(axis=1)
        room += 0.2 * np.linalg.norm(middles - self.to_screen(self.columns().mean(axis=0)), axis=1)
        return np.asarray(np.exp((room - room.max()) / 5) @ ways)

    def _whole_floor(self) -> Patch:
        triad = self.triad()
        figure = lerp(triad.foot, np.vstack([ORIGIN, 1.25 * self.columns()]), self.nearness())
        under_ball = triad.foot + triad.height * FLOOR_CIRCLE[::4]
        return Patch.around(np.vstack([figure, under_ball]), -np.radians(bearing(triad.foot)), 0.09)

    def centred_floor(self) -> Patch:
        """A strip of floor under the triangle that starts at `tail`."""
        triad, tail = self.triad(), self.tail()
        ends = Patch.around(np.array([tail, triad.foot]), np.radians(self._heading(tail)), 0)
        total, explained, height = np.sqrt(triad.sums_of_squares(tail))
        margin = np.array([0.13 * total + 0.65 * max(0, height - 0.6 * explained), 0.33 * total])
        return Patch(ends.low - margin, ends.high + margin, ends.angle)

    def _heading(self, corner: Floats) -> float:
        side = self.triad().foot - corner
        return -bearing(side) % 180 if side[0] else 90.0

    def face(self, corner: Floats) -> Tween:
        """Turn to a little off square with the triangle that starts at a corner."""
        return self.turn(10 - self._heading(corner), 18)

    def keep_up(self, later: Triad) -> Tween:
        """While the triad changes into a later one, turn with ŷ, so that the floor seems to stay still."""
        (azimuth, elevation), before = side_view(later), bearing(self.triad().foot)

        def following(start: float, end: float, amount: float) -> float:
            return float(bearing(self.triad().foot) + lerp(start - before, end - bearing(later.foot), amount))

        return self.azimuth.to(azimuth, following) & self.elevation.to(elevation)

    def edge_on(self) -> Tween:
        return self.turn(bearing(self.triad().foot), 0)

    def among_axes(self) -> Floats:
        return np.vstack([self._ground_outline(), 1.12 * self.axis_ends(), self.triad().y, self.columns()])

    def among_columns(self, beta: Floats) -> Floats:
        """The axes, the columns and the predictions of some coefficients, with room for their names."""
        ends = np.vstack([ORIGIN, self.columns(), self.axis_ends(), self.triad().at(beta)])
        return np.asarray(lerp(ends.mean(axis=0), ends, 1.25))

    def on_floor(self) -> Floats:
        floor = self.floor()
        headroom = 0.1 * (floor.high - floor.low).max() * self.basis()[1]
        return np.vstack([floor.outline, self.triad().y + headroom])

    def with_axes(self) -> Floats:
        return np.vstack([self.on_floor(), lerp(self.triad().foot, 1.12 * self.axis_ends(), self.nearness())])

    def with_ball(self) -> Floats:
        triad = self.triad()
        ball = triad.y + triad.height * FLOOR_CIRCLE[::16] @ self.basis()
        return np.vstack([self.on_floor(), ball, triad.foot - 0.22 * triad.height * UPWARDS])

    def close_in(self) -> Tween:
        """Zoom on the tips, if y is too near the plane for the gap to be seen."""
        sine = self.triad().height / self.triad().length
        return self._zoom(2.3 * sine) if 0 < sine < min(0.3, 210 / self.box().width) else Tween([])

    def zoom_out(self) -> Tween:
        return self._zoom(1.0)

    def _zoom(self, nearness: float) -> Tween:
        tween = self.nearness.to(nearness, geometric)
        for mark in self._at_origin:
            tween &= mark.drawn.to(float(nearness == 1))
        return tween


def _round_near(value: float) -> float:
    """One, if that will do, and otherwise the value to one significant figure."""
    return 1.0 if 0.8 < value < 1.4 else float(f"{value:.0e}")
