"""The 3D panel: one matrix product, seen without perspective so that lengths and angles stay honest."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Mask
from olsanim.stage.geometry import Box
from olsanim.stage.marks import SURFACE, Group, Mark, Node
from olsanim.stage.panel import Panel, Points, array
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Derived, Signal, Switch, Tween, geometric, steady_zoom
from olsanim.stage.theme import Colour, Width


class _Framing(NamedTuple):
    """The point of the picture plane at the middle of the box, and the length of one screen unit."""

    centre: Floats
    size: float

    def zoomed(self, end: "_Framing", amount: float) -> "_Framing":
        left = steady_zoom(self.size, end.size, amount)
        return _Framing(
            end.centre + left * (self.centre - end.centre), geometric(self.size, end.size, amount)
        )


class View3D(Panel):
    """An orbiting view with z upwards. It zooms so that the points of its `subject` fill the box.

    Angles are in degrees. At azimuth 0, x runs to the right and y away; a positive azimuth turns the
    figure anticlockwise as seen from above. Elevation 90 looks straight down.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        subject: Points,
        *,
        azimuth: float = 25.0,
        elevation: float = 22.0,
        margin: float = 56.0,
    ) -> None:
        super().__init__(parent, box)
        self.azimuth, self.elevation = Signal(float(azimuth)), Signal(float(elevation))
        self.margin = margin
        self.basis = Derived(self._basis)
        self.camera = Derived(self._camera)
        self._framing = Switch(lambda: self._frame_of(subject))
        self._surfaces: list[tuple[Node, Callable[[Floats], Mask], float]] = []

    def turn(self, azimuth: float | None = None, elevation: float | None = None) -> Tween:
        """Move the camera. An angle that is left out stays as it is."""
        tween = Tween([])
        for signal, angle in ((self.azimuth, azimuth), (self.elevation, elevation)):
            if angle is not None:
                tween &= signal.to(float(angle))
        return tween

    def reframe(self, subject: Points) -> Tween:
        """Zoom and pan until other points fill the box."""
        return self._framing.to(lambda: self._frame_of(subject), _Framing.zoomed)

    def _basis(self) -> Floats:
        """Rows: the directions to the right, up the screen, and towards the viewer."""
        spin, tilt = math.radians(self.azimuth()), math.radians(self.elevation())
        right, away = (math.cos(spin), -math.sin(spin), 0), np.array([math.sin(spin), math.cos(spin), 0])
        up = away * math.sin(tilt) + (0, 0, math.cos(tilt))
        return np.array([right, up, -away * math.cos(tilt) + (0, 0, math.sin(tilt))])

    def inner_box(self) -> Box:
        """The part of the box that the subject fills; the rest is left for labels."""
        return self.box().inset(self.margin)

    def _flatten(self) -> Floats:
        return np.asarray(self.basis()[:2].T * (1, -1))

    def _frame_of(self, subject: Points) -> _Framing:
        seen, inner = array(subject).reshape(-1, 3) @ self._flatten(), self.inner_box()
        low, high = seen.min(axis=0), seen.max(axis=0)
        return _Framing((low + high) / 2, float(np.max((high - low) / (inner.width, inner.height))) or 1.0)

    def _camera(self) -> tuple[Floats, Floats]:
        """The 3 × 2 matrix and the offset that take world points to the screen."""
        centre, size = self._framing()
        return self._flatten() / size, np.array(self.inner_box().centre) - centre / size

    def to_world(self, points: Floats) -> Floats:
        """Panel coordinates as the space that the camera sees. Here they are the same."""
        return points

    def to_screen(self, points: ArrayLike) -> Floats:
        matrix, offset = self.camera()
        return np.asarray(self.to_world(np.asarray(points, dtype=float)) @ matrix + offset)

    def add_surface(self, surface: Node, hides: Callable[[Floats], Mask], dimmed: float = 0.35) -> None:
        """Dim all marks wherever `hides` says that `surface` is in front of them."""
        self._surfaces.append((surface, hides, dimmed))

    def occlusion(self, points: Floats) -> Floats | None:
        occlusion = None
        for surface, hides, dimmed in self._surfaces:
            if (opacity := surface.opacity()) > 0:
                left = np.where(hides(points), 1 - opacity * (1 - dimmed), 1.0)
                occlusion = left if occlusion is None else np.minimum(occlusion, left)
        return occlusion

    def plane(
        self, corner: Points, first: Points, second: Points, colour: Colour = "column", *, cells: int = 8
    ) -> Mark:
        """A ruled parallelogram with the edge vectors `first` and `second`. It dims what is behind it."""

        def build(mark: Mark) -> list[Shape]:
            edges, drawn = np.array([array(first), array(second)]), mark.drawn()

            def place(shares: ArrayLike) -> Floats:
                return self.to_screen(array(corner) + (0.5 + (np.asarray(shares) - 0.5) * drawn) @ edges)

            outline = place([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
            rules = np.array([[(share, 0), (share, 1)] for share in np.arange(1, cells) / cells])
            shapes: list[Shape] = [Fills([outline], self.theme.rgba(colour, 0.16))]
            if cells > 1:
                grid = place(np.concatenate([rules, rules[..., ::-1]]))
                shapes.append(Strokes(grid, self.theme.rgba(colour, 0.25), Width.HAIRLINE))
            return [*shapes, Strokes([outline], self.theme.rgba(colour, 0.55), Width.HAIRLINE)]

        def hides(points: Floats) -> Mask:
            edges = np.array([array(first), array(second)])
            size = np.abs(edges).max() or 1.0
            frame = np.vstack([edges / size, -self.basis()[2]])
            if abs(np.linalg.det(frame)) < 1e-9:
                return np.zeros(len(points), dtype=bool)
            along, across, behind = ((points - array(corner)) / size @ np.linalg.inv(frame)).T
            return np.asarray((behind > 1e-6) & (np.abs(along - 0.5) < 0.5) & (np.abs(across - 0.5) < 0.5))

        mark = self.mark(build, SURFACE)
        self.add_surface(mark, hides)
        return mark
