"""Lit solids for a 3D view: round arrows, a glass sphere, a ruled slab of floor, and shadows on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cairo
import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Mask
from olsanim.stage.geometry import Box, clip_line, runs, unit
from olsanim.stage.marks import FRONT, SURFACE, Mark
from olsanim.stage.panel import Points, array
from olsanim.stage.shapes import Context, Fills, Shape, Strokes
from olsanim.stage.signals import Live, lerp, read
from olsanim.stage.theme import RGBA, Colour, Mix, Role, Theme
from olsanim.stage.view3d import View3D

_ANGLES = np.linspace(0, 2 * np.pi, 65)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES])
_PARALLELS = np.array(
    [CIRCLE * math.cos(up) + (0, 0, math.sin(up)) for up in np.radians([-60, -30, 0, 30, 60])]
)
# From the gleam to the rim of a sphere: the place, the light there, and the opacity.
_GLASS = [
    (
        at,
        0.9 * math.exp(-((at / 0.27) ** 2)) - 0.4 * at + 0.4 * at**8,
        0.32 + 0.32 * math.exp(-((at / 0.2) ** 2)) + 0.22 * at**4,
    )
    for at in np.linspace(0, 1, 21).tolist()
]
_LIGHT = np.array([-0.5, -0.86])  # on screen, towards the lamp


@dataclass(frozen=True, eq=False)
class Gradient:
    """A polygon whose colour changes from one point (x, y) to another, or one circle (x, y, r) to another."""

    outline: Floats
    start: Sequence[float] | Floats
    end: Sequence[float] | Floats
    stops: Sequence[tuple[float, RGBA]]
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
    red, green, blue = (part + abs(light) * ((light > 0) - part) for part in theme.rgb(colour))
    return red, green, blue, opacity


def _shade(theme: Theme, opacity: float) -> RGBA:
    return (
        _lit(theme, "column", -0.93, opacity) if theme.is_dark else _lit(theme, "column", -0.5, opacity / 2)
    )


def solid_arrow(
    view: View3D, start: Points, end: Points, colour: Live[Colour], *, width: float = 9.0, z: float = FRONT
) -> Mark:
    """A rod with a cone whose point lies exactly on `end`."""

    def build(mark: Mark) -> list[Shape]:
        tail, step = array(start), (array(end) - array(start)) * mark.drawn()
        near, tip = view.to_screen([tail, tail + step])
        frame, length = view.frame(), float(np.hypot(*(tip - near)))
        inside = clip_line(np.array([near, tip]), np.array(frame[:2]), np.array(frame[2:]))
        if length < 1 or not inside:
            return []
        along, facing = (tip - near) / length, float(unit(step) @ view.basis()[2])
        side = np.array([-along[1], along[0]])
        side *= math.copysign(1, side @ _LIGHT)
        foreshortened = max(math.sqrt(max(1 - facing**2, 0)), 1e-3)
        head = min(4.2 * width, 0.6 * length / foreshortened)
        base, radius, rod = tip - along * head * foreshortened, 0.36 * head, min(width, head / 3) / 2
        rim = base + radius * (CIRCLE[::2, :1] * side + CIRCLE[::2, 1:2] * along * abs(facing))
        tones = ((0, 0.1), (0.28, 0.42), (0.55, 0.0), (1, -0.42))
        stops = [(place, _lit(view.theme, read(colour), light)) for place, light in tones]
        first, last = inside[0][0], base if frame.contains(Box.around(tip)) else inside[0][-1]
        shaft = np.array([first + rod * side, last + rod * side, last - rod * side, first - rod * side])
        shapes: list[Shape] = [Gradient(shaft, shaft[0], shaft[3], stops)]
        if last is base:
            cone = Gradient(np.vstack([rim[16:], tip]), rim[0], rim[16], stops)
            cap = Fills([rim], _lit(view.theme, read(colour), -0.45))
            shapes = [*shapes, cap, cone] if facing > 0 else [cone, cap, *shapes]
        return shapes

    return view.mark(build, z)


def sphere(view: View3D, centre: Points, radius: Live[float], colour: Role) -> list[Mark]:
    """A glass ball that dims what is behind it, and its shadow on the floor."""
    theme = view.theme

    def ball(_: Mark) -> list[Shape]:
        middle, basis = view.to_screen(array(centre)), view.basis()
        size = float(np.linalg.norm(view.to_screen(array(centre) + read(radius) * basis[0]) - middle))
        if size < 1:
            return []
        outline, gleam = middle + size * CIRCLE[:, :2], middle + 0.55 * size * _LIGHT
        stops = [(place, _lit(theme, colour, light, opacity)) for place, light, opacity in _GLASS]
        shapes: list[Shape] = [Gradient(outline, (*gleam, 0), (*middle, size), stops)]
        rings = view.to_screen(array(centre) + read(radius) * _PARALLELS)
        in_front = (_PARALLELS @ basis[2])[:, 1:] > 0
        for seen, opacity in ((in_front, 0.42), (~in_front, 0.12)):
            arcs = [arc for ring, keep in zip(rings, seen, strict=True) for arc in runs(ring, keep)]
            shapes += [Strokes(arcs, theme.rgba(colour, opacity), 1.4)] if arcs else []
        return [*shapes, Strokes([outline], theme.rgba(colour, 0.8), 1.8)]

    def shadow(_: Mark) -> list[Shape]:
        under = view.to_screen(array(centre) * (1, 1, 0) + read(radius) * CIRCLE)
        box = Box.around(under)
        stops = [(at, _shade(theme, 0.7 * (1 - at**2) ** 1.5)) for at in np.linspace(0, 1, 9).tolist()]
        if box.height < 1:
            return []
        return [
            Gradient(under, (*box.centre, 0), (*box.centre, box.width / 2), stops, box.height / box.width)
        ]

    def hides(points: Floats) -> Mask:
        across, up, near = view.basis() @ (points - array(centre)).T
        return np.asarray((np.hypot(across, up) < read(radius)) & (near < 0))

    glass = view.mark(ball, FRONT - 2)
    view.add_surface(glass, hides, 0.6)
    return [glass, view.mark(shadow, SURFACE + 1)]


def shadow(view: View3D, start: Points, end: Points) -> Mark:
    """What a light straight overhead casts on the floor from a rod. It is softer where the rod is higher."""

    def build(mark: Mark) -> list[Shape]:
        near, far = view.to_screen(np.array([array(start), array(end)]) * (1, 1, 0))
        frame = view.frame()
        shapes: list[Shape] = []
        for first, last in clip_line(np.array([near, far]), np.array(frame[:2]), np.array(frame[2:])):
            along = unit(last - first)
            side, blurs = along[::-1] * (1, -1), np.linspace(3, 13, 5)
            ends = [last + blur * (CIRCLE[:33:4, :1] * side + CIRCLE[:33:4, 1:2] * along) for blur in blurs]
            outlines = [np.vstack([first + 3 * side, end, first - 3 * side]) for end in ends]
            shapes.append(Fills(outlines, _shade(view.theme, 0.15 * mark.drawn())))
        return shapes

    return view.mark(build, SURFACE + 1)


class Patch(NamedTuple):
    """A rectangle of floor, between two corners that are measured along axes turned by `angle` radians."""

    low: Floats
    high: Floats
    angle: float

    @classmethod
    def around(cls, points: Floats, angle: float, pad: float) -> "Patch":
        turned = points @ cls(points, points, angle).sides.T
        margin = pad * np.ptp(turned, axis=0).max()
        return cls(turned.min(axis=0) - margin, turned.max(axis=0) + margin, angle)

    @property
    def sides(self) -> Floats:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin, 0], [-sin, cos, 0]])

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
    colour: Role = "column"

    def build(mark: Mark) -> list[Shape]:
        if not mark.drawn():
            return []
        part = patch().shrunk(mark.drawn())
        outline = view.to_screen(part.outline)
        # The light belongs to the frame, so a GIF need not store the shading again as the slab moves.
        box, (far, near) = view.box(), (0.1, 0.38) if theme.is_dark else (0.06, 0.24)
        stops = [
            (at, theme.rgba(Mix("background", colour, tone), 0.94)) for at, tone in ((0, far), (1, near))
        ]
        below = view.to_screen(part.outline - (0, 0, 0.012 * (part.high - part.low).max()))
        edges = np.stack([outline[:-1], outline[1:], below[1:], below[:-1]], axis=1)
        facing = (
            np.array([-part.sides[1], part.sides[0], part.sides[1], -part.sides[0]]) @ view.basis()[2] > 0
        )
        shapes: list[Shape] = [Gradient(outline, box.at(0, 0), box.at(0, 1.001), stops)]
        if facing.any():
            shapes.append(Fills(edges[facing], theme.rgba(Mix("background", colour, 0.5))))
        for lines, strength in _rulings(part.low, part.high, array(cell) @ part.sides.T):
            shapes.append(
                Strokes(view.to_screen(lines @ part.sides), theme.rgba(colour, 0.26 * strength), 1.4)
            )
        return [*shapes, Strokes([outline], theme.rgba(colour, 0.8), 2.0)]

    def hides(points: Floats) -> Mask:
        towards, part = view.basis()[2], patch().shrunk(mark.drawn())
        if abs(towards[2]) < 1e-6:
            return np.zeros(len(points), dtype=bool)
        depth = -points[:, 2] / towards[2]
        met = (points + depth[:, None] * towards) @ part.sides.T
        covered = ((met > part.low) & (met < part.high)).all(axis=1)
        return np.asarray(covered & (depth > 1e-6 * (part.high - part.low).max()))

    mark = view.mark(build, z)
    view.add_surface(mark, hides, 0.4)
    return mark


def _rulings(low: Floats, high: Floats, cell: Floats) -> list[tuple[Floats, float]]:
    """A lattice cut to a rectangle. Its cells halve as the rectangle shrinks, the new lines fading in."""
    found = []
    for along, across in (unit(cell[0]), cell[1]), (unit(cell[1]), cell[0]):
        normal = along[::-1] * (1, -1)
        spacing, reach = (
            abs(across @ normal),
            np.array([low, high, (low[0], high[1]), (high[0], low[1])]) @ normal,
        )
        if not spacing > 0:
            continue
        level = math.log2((high - low).max() / spacing / 4.5)
        spacing *= 2.0 ** math.floor(level)
        steps = np.arange(math.ceil(reach.min() / spacing), math.floor(reach.max() / spacing) + 1)
        through = steps[:, None] * spacing * normal
        crossings = (np.array([low, high])[:, None] - through) / np.where(np.abs(along) > 1e-12, along, 1e-12)
        ends = np.column_stack([crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)])
        lines, real = through[:, None] + ends[..., None] * along, ends[:, 0] < ends[:, 1]
        found += [(lines[real & (steps % 2 == 0)], 1.0), (lines[real & (steps % 2 == 1)], 1 - level % 1)]
    return [(lines, strength) for lines, strength in found if len(lines)]
