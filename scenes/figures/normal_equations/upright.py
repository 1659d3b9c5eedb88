"""The residuals as one arrow, which stands upright on the plane of the columns when the line is best."""

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import Balance
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import Group
from olsanim.stage.markup import math
from olsanim.stage.panel import UP
from olsanim.stage.signals import Derived, Signal
from olsanim.stage.view3d import View3D

_ORIGIN, _CORNER, _EDGES = np.zeros(3), np.array([-0.75, -0.55, 0]), np.diag([2.2, 1.8, 0])[:2]


class Upright(View3D):
    """Its angles are true. `leaning` is a line whose arrow is well off the upright."""

    def __init__(self, stage: Group, box: Box, balance: Balance, line: Signal[Floats]) -> None:
        floor = _CORNER + np.array(list(np.ndindex(2, 2))) @ _EDGES
        super().__init__(stage, box, np.vstack([floor, (0, 0, 1.1)]), azimuth=-32, elevation=28, margin=30)
        # An exact fit has no residuals to set the scale by.
        size = max(np.sqrt(balance.minimum), 0.02 * balance.y_spread)
        self.leaning = balance.moved(*np.array([-0.9, -0.7]) * size / balance.y_spread)
        self.tip = Derived(lambda: balance.residual_arrow(line()) / size)
        self.columns = 1.2 * unit(balance.column_arrows)

        self.plane(_CORNER, *_EDGES).shown()
        for name, column in zip(("bold(1)", "x"), self.columns, strict=True):
            self.arrow(_ORIGIN, column, "column").shown()
            self.label(math(name), column, "column", away_from=_ORIGIN, size=46).shown()
        self.segments(self.tip, lambda: self.tip() * (1, 1, 0), "muted", dash="dotted").shown()
        self.arrow(_ORIGIN, self.tip, "residual", width=7).shown()
        self.label(math("e"), self.tip, "residual", toward=UP, gap=8, size=46).shown()
        self.right_angles = [
            self.right_angle(_ORIGIN, column, self.tip, size=size)
            for column, size in zip(self.columns, (36, 58), strict=True)
        ]
