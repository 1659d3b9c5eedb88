"""The coefficients round the answer: loss contours, the spread of refits, and at last a line of answers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.svd.moves import CIRCLE, MovesView

from ols_core.arrays import Floats
from ols_core.singular import Svd2D, compass
from olsanim.stage.marks import SURFACE, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Points, array


class LevelRings:
    """Marks for `svd`, whose σ₂ may shrink to zero. The bold contour is `radius` from ŷ among predictions."""

    def __init__(self, view: MovesView, svd: Callable[[], Svd2D], radius: float) -> None:
        self._view, self._svd, self._radius = view, svd, radius
        self.ring = view.svd.around_answer(radius * CIRCLE)
        inner = [view.svd.around_answer(share * radius * CIRCLE) for share in (1 / 3, 2 / 3)]
        self.inner = [
            *(self._band(ring) for ring in (self.ring, *inner)),
            view.path(lambda: view.at(np.array(inner)), "surface", width=1.6, opacity=0.55, z=SURFACE + 1),
        ]

    def _band(self, ring: Floats) -> Mark:
        return self._view.area(lambda: self._view.at(ring), "deep", opacity=0.45)

    def on_ring(self, angle: ArrayLike) -> Floats:
        return self._view.svd.around_answer(self._radius * compass(angle))

    def trace(self, angle: Callable[[], float]) -> Mark:
        """The bold contour, as far round as this angle."""
        view = self._view
        return view.path(lambda: view.at(self.on_ring(np.linspace(0, angle(), 121))), "surface", width=4.5)

    def _from_answer(self, parts: ArrayLike) -> Floats:
        """Points given by their parts along v₁ and v₂."""
        return np.asarray(self._view.svd.bowl.optimum + np.asarray(parts) @ self._svd().directions)

    def direction(self, k: int) -> list[Mark]:
        """The line through the answer along v₁ or v₂, and its name."""
        view, along = self._view, np.eye(2)[k]

        def spot(aside: float = 0.0) -> Floats:
            reach = 0.4 / np.max(np.abs(self._svd().directions[k]) / view.window().size)
            return self._from_answer(reach * (along + aside * along[::-1]))

        def ends() -> Floats:
            return view.at(self._from_answer(view.window().size.sum() * np.array([-along, along])))

        name = f"along {math(f'v_{k + 1}')}"
        return [
            view.path(ends, "ink", width=2, opacity=0.6, dash="dashed"),
            view.tag(name, spot, "ink", away_from=lambda: spot(-1), gap=22 + 22 * k),
        ]

    def bracket(self, refits: Floats, name: str) -> list[Mark]:
        """A record of how far refits now reach along v₂, drawn beside them."""
        view, size = self._view, self._view.window().size.min()
        across, along = self._svd().directions @ (refits - view.svd.bowl.optimum).T
        back, tip = across.min() - 0.1 * size, across.min() - 0.07 * size
        low, high = along.min(), along.max()
        outline = self._from_answer([(tip, low), (back, low), (back, high), (tip, high)])
        return [
            view.path(lambda: view.at(outline), "muted", width=3),
            view.tag(name, outline[1:3].mean(axis=0), "muted", away_from=outline.mean(axis=0), gap=14),
        ]

    def solutions(self, spot: Floats) -> list[Mark]:
        """With σ₂ = 0: the line of answers, named at a point of it."""
        view, far = self._view, 4 * self._view.window().size.sum()
        ends = self._from_answer([(0, -far), (0, far)])
        name = f"along {math('v_2')}:\nequally good"
        return [
            view.path(lambda: view.at(ends), "optimum", width=4),
            view.tag(name, spot, "optimum", away_from=spot - self._outwards(), gap=40),
        ]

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

    def foot(self) -> list[Mark]:
        """The right angle at the shortest answer, and the names of that answer and of the way to it."""
        view, foot, along = self._view, self._svd().shortest, self._svd().directions[1]
        beyond = foot + view.window().size[0] * along
        return [
            view.right_angle(view.at(foot), view.at_origin(), view.at(beyond), size=32),
            view.tag(math("X^+ y"), foot, "fit", away_from=foot - self._outwards(), gap=26),
            view.tag(f"along {math('v_1')}", foot / 2, "fit", away_from=foot / 2 + along),
        ]
