"""y on its way back through the moves of an SVD: its residual, and its two readings."""

import numpy as np
from olsanim.scenes.figures.svd.moves import CIRCLE, MovesView

from ols_core.arrays import Floats
from olsanim.stage.marks import DOT, FRONT, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import number
from olsanim.stage.panel import UP
from olsanim.stage.panels.solids import shadow, solid_arrow

_ORIGIN = np.zeros(3)


class Readings:
    """`response` is y, `gap` its residual, and `guides` run from the fit to both axes.

    The readings there come with their names, in `named`, or as bare live `numbers`.
    """

    def __init__(self, view: MovesView) -> None:
        self._view, y, floor = view, view.svd.y, view.svd.y * (1, 1, 0)
        self.response = [
            solid_arrow(view, _ORIGIN, y, "data", z=FRONT + 1),
            shadow(view, _ORIGIN, y),
            view.label(math("y"), y, "data", toward=UP, size=44),
        ]
        self.gap = [
            solid_arrow(view, floor, y, "residual"),
            view.area(np.array([_ORIGIN, y, floor]), "data", opacity=0.13, z=DOT),
            view.right_angle(floor, y, _ORIGIN, size=26),
            view.label(math("e"), (y + floor) / 2, "residual", toward=(np.copysign(1, y[0]), 0), size=44),
        ] * bool(y[2])
        best = view.svd.bowl.optimum
        self.fit_name = view.label(
            math("hat(y)"), floor, "fit", toward=(np.copysign(1, y[0]), 0.5), gap=24, size=44
        )
        self._feet = (view.svd.directions @ best)[:, None] * view.svd.directions
        self.guides = view.segments(
            lambda: view.at(best), lambda: view.at(self._feet), "fit", width=3, dash="dashed"
        )
        self.named = [self._reading(k, math(f"u_{k + 1}^⊤ data(y)") + " = ") for k in (0, 1)]
        self.numbers = [self._reading(k) for k in (0, 1)]

    @property
    def extent(self) -> Floats:
        """Coefficients to keep in view, so that each axis has room for its name past the reading."""
        return np.vstack([self._view.svd.bowl.optimum, 1.24 * self._feet, -0.36 * self._feet, CIRCLE])

    def _reading(self, k: int, name: str = "") -> Mark:
        view = self._view

        def text() -> str:
            reading = view.carried(self._feet[k]) @ view.heading(k)
            return name + tint("fit", number(float(reading) if view.svd.y[k] else 0))

        def behind() -> Floats:
            return view.at(self._feet[k] + np.copysign(1, view.svd.y[1 - k]) * view.svd.directions[1 - k])

        return view.label(text, lambda: view.at(self._feet[k]), away_from=behind, gap=16, size=40)
