"""The loss contours: circles among the predictions, ellipses among the coefficients, and at last lines."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.singular import Moves, compass
from olsanim.stage.geometry import Box, clip_line
from olsanim.stage.marks import FRONT, LINE, SURFACE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN, UP, Points, array
from olsanim.stage.panels.moves import CIRCLE, MovesView
from olsanim.stage.panels.solids import Patch, slab, solid_arrow
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Signal
from olsanim.stage.view3d import View3D

_BOLD = 3  # which ring is picked out


def _traced(angle: float) -> Floats:
    return np.linspace(0, min(angle, 2 * np.pi), 121)


class LevelRings:
    """The contours of `svd`, whose σ₂ may shrink to zero. Among predictions they are `gap` apart."""

    def __init__(self, view: MovesView, svd: Callable[[], Moves]) -> None:
        self._view, self._svd = view, svd
        self.gap = Signal(float(max(0.03 * view.svd.values[0], 1.4 * view.svd.y[2])) / _BOLD)
        self.contours = view.mark(self._contours, SURFACE)

    def ring(self, index: ArrayLike = _BOLD, longest: float = np.inf) -> Floats:
        """The coefficients whose predictions are this many gaps from the fit."""
        return self._svd().around_answer(self.gap() * np.multiply.outer(index, CIRCLE), longest=longest)

    def on_ring(self, angle: ArrayLike) -> Floats:
        return self._svd().around_answer(_BOLD * self.gap() * compass(angle))

    def _contours(self, mark: Mark) -> list[Shape]:
        view, shapes = self._view, list[Shape]()
        window, indices = view.window(), np.arange(2 * _BOLD, 0, -1)
        longest = max(1 / view.svd.values[1], 6 * window.size.sum() / self.gap())
        for index, line in zip(indices, self.ring(indices * mark.drawn(), longest), strict=True):
            if index <= _BOLD:
                shapes.append(Fills([view.to_screen(view.on_paper(line))], view.theme.rgba("deep", 0.45)))
            if pieces := [view.to_screen(view.on_paper(p)) for p in clip_line(line, window.low, window.high)]:
                strength = 0.55 if index < _BOLD else 0.07 * (8 - index)
                shapes.append(Strokes(pieces, view.theme.rgba("surface", strength), 1.6))
        return shapes

    def trace(self, angle: Callable[[], float]) -> Mark:
        """The bold contour, as far round as this angle."""
        view = self._view
        return view.path(lambda: view.at(self.on_ring(_traced(angle()))), "surface", width=4.5)

    def half_axis(self, k: int) -> list[Mark]:
        """Of the bold contour, along the first or second singular direction."""
        view, centre = self._view, self._view.svd.bowl.optimum
        short, long = (self.on_ring(angle) - centre for angle in (0, np.pi / 2))
        tip, spot, inside = centre + short, centre + short, centre
        if k:
            tip, spot, inside = centre + long, centre + 0.6 * long - 0.8 * short, centre + 0.6 * long
        name = f"{math(f'r slash σ_{k + 1}')} along {math(f'v_{k + 1}')}"
        return [view.pointer(tip, "ink", start=centre), view.tag(name, spot, "ink", away_from=inside)]

    def weak_direction(self) -> list[Mark]:
        """The line through the answer along v₂."""
        view = self._view

        def along(shares: ArrayLike, aside: float = 0.0) -> Floats:
            size, (strong, weak) = view.window().size.min(), self._svd().directions
            return np.asarray(
                view.svd.bowl.optimum + size * (np.multiply.outer(shares, weak) + aside * strong)
            )

        name = f"along {math('v_2')}"
        return [
            view.path(lambda: view.at(along((-4, 4))), "ink", width=2, opacity=0.6, dash="dashed"),
            view.tag(name, lambda: along(0.45, 0.05), "ink", away_from=lambda: along(0.45)),
        ]

    def solutions(self, reach: float, name: str) -> list[Mark]:
        """With σ₂ = 0: the line of answers, named `reach` along it from the shortest."""
        view, centre, along = self._view, self._svd().shortest, self._svd().directions[1]
        far, spot = 4 * view.window().size.sum(), centre + reach * along
        line = view.path(lambda: view.at(centre + np.outer((-far, far), along)), "optimum", width=4)
        return [line, view.tag(name, spot, "optimum", away_from=spot - self._outwards(), gap=12)]

    def _outwards(self) -> Floats:
        """Across the line of answers, away from the origin."""
        across = self._svd().directions[0]
        return np.asarray(np.copysign(1, across @ self._svd().shortest) * across)

    def length(self, point: Points) -> list[Mark]:
        """The arrow to a point, and the circle of coefficients that are just as long."""

        def circle() -> Floats:
            return self._view.at(np.linalg.norm(array(point)) * CIRCLE)

        return [
            self._view.pointer(point),
            self._view.path(circle, "fit", width=2, opacity=0.7, dash="dashed"),
        ]

    def foot(self, name: str) -> list[Mark]:
        """The right angle at the shortest answer, and its name."""
        view, foot = self._view, self._svd().shortest
        along = foot + view.window().size[0] * self._svd().directions[1]
        corner = view.right_angle(view.at(foot), view.at_origin(), view.at(along), size=32)
        return [corner, view.tag(name, foot, "fit", away_from=foot - self._outwards(), gap=26)]


class Cone(View3D):
    """y above the column plane, and the circle of predictions that belongs to the bold contour.

    `point` is in coefficients, and `angle` is how much of the circle has been traced.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        svd: Moves,
        rings: LevelRings,
        point: Points,
        angle: Callable[[], float],
    ) -> None:
        self._radius = radius = _BOLD * rings.gap()
        patch, y = Patch(np.full(2, -1.15 * radius), np.full(2, 1.15 * radius), 0.0), svd.y * (0, 0, 1)
        super().__init__(parent, box, np.vstack([patch.outline, y]), azimuth=-24, elevation=24, margin=10)

        def lying(points: Floats) -> Floats:
            return np.asarray(points @ np.eye(2, 3))

        def here() -> Floats:
            return lying(svd.carry(array(point) - svd.bowl.optimum))

        def rim() -> Floats:
            return lying(radius * compass(_traced(angle())))

        def faces() -> Floats:
            return np.stack(np.broadcast_arrays(y, rim()[:-1], rim()[1:]), axis=1)

        for mark in (
            slab(self, lambda: patch, np.eye(2, 3)),
            self.area(faces, "residual", opacity=0.14, z=LINE),
            self.path(rim, "surface", width=4.5),
            self.segments(y, np.zeros(3), "ink", width=2, dash="dotted"),
            self.dots(np.zeros(3), "optimum", radius=8, z=FRONT + 1),
            solid_arrow(self, here, y, "residual", width=7),
            self.dots(here, "fit", radius=10, glow=True, z=FRONT + 2),
            self.dots(y, "data", radius=11, z=FRONT + 1),
            self.label(math("y"), y, "data", toward=UP, gap=20, size=44),
            self.label("predictions", patch.at((1, 0)), "column", toward=DOWN, gap=20),
        ):
            mark.shown()

    def radius(self, k: int) -> list[Mark]:
        tip = self._radius * np.eye(3)[k]
        name = self.label(math("r"), 0.6 * tip, toward=((-0.3, 1), (1, 0.6))[k], size=42)
        return [solid_arrow(self, np.zeros(3), tip, "ink", width=6), name]
