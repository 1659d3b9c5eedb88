"""Lit solids for a 3D view: round arrows, a glass sphere, a ruled slab of floor, and shadows on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cairo
import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Mask
from ols_core.formulas import rotation, unit_circle, unit_vectors
from olsanim.stage.geometry import Box, clip_line, runs, unit
from olsanim.stage.marks import FRONT, SURFACE, Mark
from olsanim.stage.panel import Points, array
from olsanim.stage.shapes import Context, Fills, Shape, Strokes
from olsanim.stage.signals import Live, lerp, read
from olsanim.stage.theme import RGBA, Colour, Mix, Role, Theme, Width
from olsanim.stage.view3d import View3D


def on_floor(points: ArrayLike) -> Floats:
    """Points (a, b) of a plane as the points (a, b, 0) of space."""
    where = np.asarray(points, dtype=float)
    return np.concatenate([where, np.zeros((*where.shape[:-1], 1))], axis=-1)


def under(points: ArrayLike) -> Floats:
    """The points of the floor straight below these."""
    return np.asarray(np.multiply(points, (1.0, 1.0, 0.0)))


_CIRCLE = unit_circle(65)
_HALF_CIRCLE = unit_vectors(np.linspace(0, math.pi, 17))
FLOOR_CIRCLE = on_floor(_CIRCLE)
_LATITUDES = np.radians([-60, -30, 0, 30, 60])
_PARALLELS = np.array([FLOOR_CIRCLE * math.cos(up) + (0, 0, math.sin(up)) for up in _LATITUDES])
_TOWARDS_LAMP = np.array([-0.5, -0.86])  # on screen
# Places across a rod, from its lit edge, and the light there.
_ROD_LIGHT = ((0, 0.1), (0.28, 0.42), (0.55, 0.0), (1, -0.42))
_SHADOW_BLURS = np.linspace(3, 13, 5)

Stops = Sequence[tuple[float, RGBA]]


@dataclass(frozen=True, eq=False)
class Gradient:
    """A polygon whose colour changes from one point (x, y) to another, or one circle (x, y, r) to another."""

    outline: Floats
    start: Sequence[float] | Floats
    end: Sequence[float] | Floats
    stops: Stops
    squash: float = 1.0  # of the circles' height

    def bounds(self) -> Box:
        return Box.around(self.outline)

    def paint(self, context: Context, alpha: float) -> None:
        kind = cairo.LinearGradient if len(self.start) == 2 else cairo.RadialGradient
        pattern = kind(*self.start, *self.end)
        for place, (red, green, blue, opacity) in self.stops:
            pattern.add_color_stop_rgba(place, red, green, blue, opacity * alpha)
        pattern.set_matrix(cairo.Matrix(yy=1 / self.squash, y0=self.end[1] * (1 - 1 / self.squash)))
        context.set_source(pattern)
        for x, y in self.outline.tolist():
            context.line_to(x, y)
        context.fill()


def _lit(theme: Theme, colour: Colour, light: float, opacity: float = 1.0) -> RGBA:
    """A colour towards white for positive `light`, and towards black for negative."""
    extreme = 1.0 if light > 0 else 0.0
    red, green, blue = (lerp(part, extreme, abs(light)) for part in theme.rgb(colour))
    return red, green, blue, opacity


def _shade(theme: Theme, opacity: float) -> RGBA:
    if theme.is_dark:
        return _lit(theme, "column", -0.93, opacity)
    return _lit(theme, "column", -0.5, opacity / 2)


def perpendicular(vector: Floats) -> Floats:
    """A vector of a plane, turned through a right angle."""
    return np.array([vector[1], -vector[0]])


def _inside(frame: Box, start: Floats, end: Floats) -> list[Floats]:
    """The part of a line of the screen that lies in a frame, as a list of one segment or none."""
    return clip_line(np.array([start, end]), np.array(frame.at(0, 0)), np.array(frame.at(1, 1)))


def solid_arrow(
    view: View3D,
    start: Points,
    end: Points,
    colour: Live[Colour],
    *,
    width: float = Width.HEAVY,
    z: float = FRONT,
) -> Mark:
    """A rod with a cone whose point lies exactly on `end`."""

    def build(mark: Mark) -> list[Shape]:
        step = (array(end) - array(start)) * mark.drawn()
        tail, tip = view.to_screen([array(start), array(start) + step])
        length = float(np.hypot(*(tip - tail)))
        visible = _inside(view.frame(), tail, tip)
        if length < 1 or not visible:
            return []
        first_seen, last_seen = visible[0]

        along = (tip - tail) / length
        lit_side = perpendicular(along)
        lit_side *= math.copysign(1, lit_side @ _TOWARDS_LAMP)
        towards_viewer = float(unit(step) @ view.basis()[2])
        foreshortening = max(math.sqrt(max(1 - towards_viewer**2, 0)), 1e-3)
        head_length = min(4.5 * width, 0.6 * length / foreshortening)
        stops = [(place, _lit(view.theme, read(colour), light)) for place, light in _ROD_LIGHT]

        def rod(last: Floats) -> Gradient:
            aside = lit_side * min(width, head_length / 3) / 2
            outline = np.array([first_seen + aside, last + aside, last - aside, first_seen - aside])
            return Gradient(outline, first_seen + aside, first_seen - aside, stops)

        if not view.frame().contains(Box.around(tip)):
            return [rod(last_seen)]
        base = tip - along * head_length * foreshortening
        radii = 0.36 * head_length * np.array([lit_side, along * abs(towards_viewer)])
        back_of_rim = base - _HALF_CIRCLE @ radii
        cone = Gradient(np.vstack([back_of_rim, tip]), back_of_rim[-1], back_of_rim[0], stops)
        cap = Fills([base + _CIRCLE[::2] @ radii], _lit(view.theme, read(colour), -0.45))
        if towards_viewer > 0:
            return [rod(base), cap, cone]
        return [cone, cap, rod(base)]

    return view.mark(build, z)


class Sphere(NamedTuple):
    """A glass ball, and its shadow on the floor."""

    glass: Mark
    shadow: Mark


def _glass_stops(theme: Theme, colour: Role) -> Stops:
    """From the gleam of a sphere to its rim."""
    stops = []
    for place in np.linspace(0, 1, 21).tolist():
        light = 0.9 * math.exp(-((place / 0.27) ** 2)) - 0.4 * place + 0.4 * place**8
        opacity = 0.32 + 0.32 * math.exp(-((place / 0.2) ** 2)) + 0.22 * place**4
        stops.append((place, _lit(theme, colour, light, opacity)))
    return stops


def sphere(view: View3D, centre: Points, radius: Live[float], colour: Role) -> Sphere:
    """A glass ball that dims what is behind it."""
    theme = view.theme
    glass_stops = _glass_stops(theme, colour)
    shadow_stops = [(at, _shade(theme, 0.7 * (1 - at**2) ** 1.5)) for at in np.linspace(0, 1, 9).tolist()]

    def parallels() -> list[Shape]:
        rings = view.to_screen(array(centre) + read(radius) * _PARALLELS)
        in_front = (_PARALLELS @ view.basis()[2])[:, 1:] > 0
        shapes: list[Shape] = []
        for seen, opacity in ((in_front, 0.42), (~in_front, 0.12)):
            arcs = [arc for ring, keep in zip(rings, seen, strict=True) for arc in runs(ring, keep)]
            if arcs:
                shapes.append(Strokes(arcs, theme.rgba(colour, opacity), Width.HAIRLINE))
        return shapes

    def build_glass(_: Mark) -> list[Shape]:
        middle = view.to_screen(array(centre))
        right_edge = view.to_screen(array(centre) + read(radius) * view.basis()[0])
        size = float(np.linalg.norm(right_edge - middle))
        if size < 1:
            return []
        outline = middle + size * _CIRCLE
        gleam = middle + 0.55 * size * _TOWARDS_LAMP
        return [
            Gradient(outline, (*gleam, 0), (*middle, size), glass_stops),
            *parallels(),
            Strokes([outline], theme.rgba(colour, 0.8), Width.HAIRLINE),
        ]

    def build_shadow(_: Mark) -> list[Shape]:
        outline = view.to_screen(under(array(centre)) + read(radius) * FLOOR_CIRCLE)
        box = Box.around(outline)
        if box.height < 1:
            return []
        squash = box.height / box.width
        return [Gradient(outline, (*box.centre, 0), (*box.centre, box.width / 2), shadow_stops, squash)]

    def hides(points: Floats) -> Mask:
        across, up, near = view.basis() @ (points - array(centre)).T
        return np.asarray((np.hypot(across, up) < read(radius)) & (near < 0))

    glass = view.mark(build_glass, FRONT - 2)
    view.add_surface(glass, hides, 0.6)
    return Sphere(glass, view.mark(build_shadow, SURFACE + 1))


def shadow(view: View3D, start: Points, end: Points) -> Mark:
    """What a light straight overhead casts on the floor from a rod. It is softer where the rod is higher."""

    def build(mark: Mark) -> list[Shape]:
        tail, tip = view.to_screen(under([array(start), array(end)]))
        shapes: list[Shape] = []
        for first, last in _inside(view.frame(), tail, tip):
            along = unit(last - first)
            side = perpendicular(along)
            round_end = _HALF_CIRCLE[::2] @ np.array([side, along])
            sharp = _SHADOW_BLURS.min() * side
            outlines = [
                np.vstack([first + sharp, last + blur * round_end, first - sharp]) for blur in _SHADOW_BLURS
            ]
            shapes.append(Fills(outlines, _shade(view.theme, 0.15 * mark.drawn())))
        return shapes

    return view.mark(build, SURFACE + 1)


def _floor_axes(angle: float) -> Floats:
    return on_floor(rotation(angle).T)


class Patch(NamedTuple):
    """A rectangle of floor, between two corners that are measured along axes turned by `angle` radians."""

    low: Floats
    high: Floats
    angle: float

    @classmethod
    def around(cls, points: Floats, angle: float, pad: float) -> "Patch":
        turned = points @ _floor_axes(angle).T
        margin = pad * np.ptp(turned, axis=0).max()
        return cls(turned.min(axis=0) - margin, turned.max(axis=0) + margin, angle)

    @property
    def sides(self) -> Floats:
        """The unit vectors along its two sides."""
        return _floor_axes(self.angle)

    @property
    def length(self) -> float:
        """Of its longer side."""
        return float((self.high - self.low).max())

    def at(self, shares: ArrayLike) -> Floats:
        """The points that are these shares of the way along its two sides."""
        return np.asarray((self.low + np.asarray(shares) * (self.high - self.low)) @ self.sides)

    @property
    def outline(self) -> Floats:
        return self.at([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])

    def shrunk(self, share: float) -> "Patch":
        """Towards the origin, which a column space always holds."""
        anchor = np.clip(0, self.low, self.high)
        return Patch(lerp(anchor, self.low, share), lerp(anchor, self.high, share), self.angle)


def slab(view: View3D, patch: Callable[[], Patch], cell: Points, *, z: float = SURFACE) -> Mark:
    """A lit slab of floor that dims what is under it, ruled along the two vectors `cell`."""
    theme = view.theme
    far_tone, near_tone = (0.1, 0.38) if theme.is_dark else (0.06, 0.24)
    stops = [
        (0, theme.rgba(Mix("background", "column", far_tone), 0.94)),
        (1, theme.rgba(Mix("background", "column", near_tone), 0.94)),
    ]

    def edges_in_sight(part: Patch) -> Floats:
        top = view.to_screen(part.outline)
        bottom = view.to_screen(part.outline - (0, 0, 0.012 * part.length))
        edges = np.stack([top[:-1], top[1:], bottom[1:], bottom[:-1]], axis=1)
        first, second = part.sides
        normals = np.array([-second, first, second, -first])
        return np.asarray(edges[normals @ view.basis()[2] > 0])

    def build(mark: Mark) -> list[Shape]:
        if not mark.drawn():
            return []
        part = patch().shrunk(mark.drawn())
        outline = view.to_screen(part.outline)
        # The light belongs to the frame, so a GIF need not store the shading again as the slab moves.
        shapes: list[Shape] = [Gradient(outline, view.box().at(0, 0), view.box().at(0, 1.001), stops)]
        edges = edges_in_sight(part)
        if len(edges):
            shapes.append(Fills(edges, theme.rgba(Mix("background", "column", 0.5))))
        first, second = array(cell) @ part.sides.T
        for lines, strength in [*_rulings(part, first, second), *_rulings(part, second, first)]:
            colour = theme.rgba("column", 0.26 * strength)
            shapes.append(Strokes(view.to_screen(lines @ part.sides), colour, Width.HAIRLINE))
        return [*shapes, Strokes([outline], theme.rgba("column", 0.8), Width.THIN)]

    def hides(points: Floats) -> Mask:
        towards_viewer = view.basis()[2]
        if abs(towards_viewer[2]) < 1e-6:
            return np.zeros(len(points), dtype=bool)
        part = patch().shrunk(mark.drawn())
        depth = -points[:, 2] / towards_viewer[2]
        crossings = (points + depth[:, None] * towards_viewer) @ part.sides.T
        covered = ((crossings > part.low) & (crossings < part.high)).all(axis=1)
        return np.asarray(covered & (depth > 1e-6 * part.length))

    mark = view.mark(build, z)
    view.add_surface(mark, hides, 0.4)
    return mark


def _rulings(patch: Patch, along: Floats, across: Floats) -> list[tuple[Floats, float]]:
    """Parallel lines of a lattice, in a patch's own coordinates, with their strength.

    The cells halve as the patch shrinks, and the new lines fade in.
    """
    direction = unit(along)
    normal = perpendicular(direction)
    spacing = abs(across @ normal)
    if not spacing > 0:
        return []
    doublings = math.log2(patch.length / spacing / 4.5)
    spacing *= 2.0 ** math.floor(doublings)

    reach = patch.outline @ patch.sides.T @ normal
    steps = np.arange(math.ceil(reach.min() / spacing), math.floor(reach.max() / spacing) + 1)
    through = steps[:, None] * spacing * normal
    walls = np.array([patch.low, patch.high])
    crossings = (walls[:, None] - through) / np.where(np.abs(direction) > 1e-12, direction, 1e-12)
    enters = crossings.min(axis=0).max(axis=1)
    leaves = crossings.max(axis=0).min(axis=1)
    lines = through[:, None] + np.column_stack([enters, leaves])[..., None] * direction

    crosses_patch = enters < leaves
    is_major = steps % 2 == 0
    families = [(lines[crosses_patch & is_major], 1.0), (lines[crosses_patch & ~is_major], 1 - doublings % 1)]
    return [(family, strength) for family, strength in families if len(family)]
