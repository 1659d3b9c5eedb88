"""The angle between the two columns, which closes as the predictor is shifted."""

import math

import numpy as np

from ols_core.arrays import Floats
from ols_core.digits import significant
from ols_core.formulas import unit_vectors
from ols_core.lessons.solvers import SHIFT, Factorisations
from olsanim.stage.kit import (
    DOWN,
    UP,
    Box,
    Gap,
    Group,
    Signal,
    TextSize,
    Tween,
    View3D,
    Width,
    Window,
    number,
)
from olsanim.stage.panels.bowl import BowlView

_ORIGIN = np.zeros(3)


class ColumnAngle(View3D):
    """Both columns are drawn at length 1."""

    def __init__(self, parent: Group, box: Box, factors: Factorisations) -> None:
        self._factors = factors
        self._progress = Signal(0.0)
        in_view = np.array([_ORIGIN, (1, 0, 0), self._tip(), self._ones()])
        margin = 1.6 * parent.theme.scaled(TextSize.BODY)
        super().__init__(parent, box, lambda: in_view, azimuth=0, elevation=90, margin=margin)
        text = self.script.text

        def name() -> str:
            return text("labels.shifted_column", shift=round(significant(self._shift(), 2)))

        self.arrow(_ORIGIN, self._ones, "column", width=Width.HEAVY).shown()
        self.arrow(_ORIGIN, self._tip, "column", width=Width.HEAVY).shown()
        self.label(
            text("labels.ones"), self._ones, "column", toward=DOWN, gap=Gap.WIDE, size=TextSize.BODY
        ).shown()
        self.label(name, self._tip, "column", toward=UP, gap=Gap.WIDE, size=TextSize.BODY).shown()

    def _shift(self) -> float:
        """It lingers on small shifts, where the angle can still be seen to change."""
        return float((SHIFT + 1) ** (self._progress() ** 2) - 1)

    def _tip(self) -> Floats:
        return np.append(unit_vectors(self._factors.angle(self._shift()) / 2), 0)

    def _ones(self) -> Floats:
        return np.asarray(self._tip() * (1, -1, 1))

    def degrees(self) -> str:
        return f"{number(math.degrees(self._factors.angle(self._shift())), 2)}°"

    def condition_number(self) -> str:
        return number(significant(self._factors.condition_number(self._shift()), 2))

    def contour_map(self, parent: Group, box: Box) -> BowlView:
        """The loss for these two columns, whose contours lengthen as the angle closes."""
        names = (self.script.text("labels.difference"), self.script.text("labels.sum"))
        bowl = BowlView(parent, box, lambda: self._factors.unit_column_bowl(self._shift()), 0.5, names)
        bowl.window.set(bowl.one_scale(Window(-2.0, 2.0, -1.5, 1.5)))
        bowl.contours.shown()
        return bowl

    def close(self) -> Tween:
        return self._progress.to(1.0)
