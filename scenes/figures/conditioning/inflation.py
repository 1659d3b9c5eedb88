"""The variance inflation factor against the correlation of two predictors."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.lessons.conditioning import SERIOUS_INFLATION, inflation_at
from olsanim.stage.kit import LEFT, Axis, Box, Gap, Group, Plot, Radius, TextSize, Width

_LEAST_HEIGHT = 3 * SERIOUS_INFLATION


def _on_curve(angles: ArrayLike) -> Floats:
    return np.stack([np.cos(angles), inflation_at(angles)], axis=-1)


class InflationPlot(Plot):
    """The curve, up to past columns that are `own_angle` apart, with a point at `angle`."""

    def __init__(self, parent: Group, box: Box, angle: Callable[[], float], own_angle: float) -> None:
        text = parent.script.text
        top = max(_LEAST_HEIGHT, 1.2 * float(inflation_at(own_angle)))
        across = Axis(text("labels.correlation_axis"), 0, 1.02)
        super().__init__(parent, box, across, Axis(text("labels.inflation_axis"), -0.03 * top, top))
        angles = np.geomspace(np.pi / 2, np.arcsin(top**-0.5), 120)
        self.curve = self.path(_on_curve(angles), "column", width=Width.THICK)
        self.point = self.dots(lambda: _on_curve(angle()), "fit", radius=Radius.LARGE, glow=True)
        side = LEFT if own_angle < 0.3 else (-0.5, -1)
        self.name = self.label(
            text("labels.our_pair"),
            _on_curve(own_angle),
            "fit",
            toward=side,
            gap=Gap.WIDER,
            size=TextSize.BODY,
        )
        self.threshold = [
            self.line((SERIOUS_INFLATION, 0), "residual", width=Width.THIN, dash="dashed"),
            self.label(text("labels.serious"), (0.15, SERIOUS_INFLATION), "residual", size=TextSize.LABEL),
        ]
