"""The loss contours on paper that goes through an SVD's moves: circles, ellipses, and at last lines."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.singular import Moves, compass
from olsanim.stage.geometry import clip_line
from olsanim.stage.marks import FRONT, LINE, SURFACE, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import UP, Points, array
from olsanim.stage.panels.moves import CIRCLE, MovesView
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Signal

_BOLD = 3  # which ring is picked out


class LevelRings:
    """The contours of `svd`, whose σ₂ may shrink to zero. Among predictions they are `gap` apart."""

    def __init__(self, view: MovesView, svd: Callable[[], Moves]) -> None:
        self._view, self._svd = view, svd
        self.gap = Signal(0.2 * float(view.svd.values[0]))
        self.contours = view.mark(self._contours, SURFACE)

    def ring(self, index: ArrayLike = _BOLD, longest: float = np.inf) -> Floats:
        """The coefficients whose predictions are this many gaps from the fit."""
        return self._svd().around_answer(self.gap() * np.multiply.outer(index, CIRCLE), longest=longest)

    def on_ring(self, angle: float) -> Floats:
        return self._svd().around_answer(_BOLD * self.gap() * compass(angle))

    def _contours(self, mark: Mark) -> list[Shape]:
        view, shapes = self._view, list[Shape]()
        window, flatness = view.window(), view.flatness()
        indices = np.arange(2 * _BOLD if flatness else _BOLD, 0, -1)
        longest = max(1 / view.svd.values[1], 6 * window.size.sum() / self.gap())
        for index, line in zip(
            indices, view.carried(self.ring(indices * mark.drawn(), longest)), strict=True
        ):
            if index <= _BOLD:
                shapes.append(Fills([view.to_screen(view.on_paper(line))], view.theme.rgba("deep", 0.45)))
            if pieces := [view.to_screen(view.on_paper(p)) for p in clip_line(line, window.low, window.high)]:
                strength = (
                    0.95 if index == _BOLD else 0.55 if index < _BOLD else 0.07 * (8 - index) * flatness
                )
                shapes.append(
                    Strokes(pieces, view.theme.rgba("surface", strength), 1.6 + 1.2 * (index == _BOLD))
                )
        return shapes

    def cone(self, point: Points) -> list[Mark]:
        """y, and residuals of one length: to a point of the bold circle, and faintly to the rest of it."""
        view, y = self._view, self._view.svd.y
        rim = view.on_plane(view.svd.carry(self.ring()[::4]))
        faces = np.stack(np.broadcast_arrays(y, rim[:-1], rim[1:]), axis=1)
        return [
            view.area(faces, "residual", opacity=0.1, z=LINE),
            view.segments(y, rim[:-1:3], "residual", width=1.4, opacity=0.35),
            view.segments(y, y * (1, 1, 0), "ink", width=2, dash="dotted"),
            view.segments(y, lambda: view.at(point), "residual", width=5, z=FRONT),
            view.dots(y, "data", radius=11, z=FRONT + 1),
            view.label(math("y"), y, "data", toward=UP, gap=20, size=44),
        ]

    def half_axes(self) -> list[Mark]:
        """Of the bold contour."""
        view, centre = self._view, self._view.svd.bowl.optimum
        short, long = (self.on_ring(angle) - centre for angle in (0, np.pi / 2))
        marks = [view.pointer(centre + axis, "ink", start=centre) for axis in (short, long)]
        for k, spot in enumerate((centre + short, centre + 0.8 * long + 0.6 * short), 1):
            marks.append(view.tag(math(f"v_{k} slash σ_{k}"), spot, "ink", away_from=spot - short))
        return marks

    def weak_direction(self) -> list[Mark]:
        """An arrow along v₂, beside the answer."""
        view = self._view

        def ends() -> Floats:
            size, (strong, weak) = view.window().size.min(), self._svd().directions
            return np.asarray(view.svd.bowl.optimum + size * (0.22 * strong + np.outer((-0.2, 0.2), weak)))

        return [
            view.pointer(lambda: ends()[1], "ink", start=lambda: ends()[0]),
            view.tag(math("v_2"), lambda: ends()[1], "ink", away_from=lambda: ends()[0]),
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
