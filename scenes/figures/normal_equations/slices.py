"""The sum of squares against one coefficient, with a tangent that is level at the minimum."""

import numpy as np
from olsanim.scenes.figures.normal_equations.loads import STYLES

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import Load, SpringModel
from olsanim.stage.kit import FRONT, LINE, Axis, Box, Group, Plot, Radius, Signal, Width

_TANGENT_REACH = 0.2  # to each side, as a share of the curve's width


class Slice(Plot):
    """The other coefficient stays at its best value. The dot's `place` runs from −1 to 1 along the curve."""

    def __init__(self, parent: Group, box: Box, model: SpringModel, load: Load) -> None:
        self._model = model
        self._load = load
        self.place = Signal(-0.7)
        curve = np.array([self._point(place) for place in np.linspace(-1, 1, 41)])
        (left, top), (right, _) = curve[[0, -1]]
        self._reach = _TANGENT_REACH * (right - left)
        bottom = model.least_rss - 0.15 * (top - model.least_rss)
        text = parent.script.text
        x = Axis(text(STYLES[load].coefficient), left, right)
        super().__init__(parent, box, x, Axis(text("labels.rss"), bottom, top))
        self.path(curve, "residual", width=Width.THICK).shown()
        self.path(self.tangent_ends, "ink", z=LINE + 1).shown()
        self.dots(lambda: self._point(self.place()), "fit", radius=Radius.LARGE, glow=True, z=FRONT).shown()

    def _point(self, place: float) -> Floats:
        line = self._model.varied(self._load, place)
        return np.array([self._model.rescaling.to_original(line)[self._load], self._model.rss(line)])

    def tangent_ends(self) -> Floats:
        derivative = self._model.derivatives(self._model.varied(self._load, self.place()))[self._load]
        return np.asarray(self._point(self.place()) + np.outer((-self._reach, self._reach), (1, derivative)))
