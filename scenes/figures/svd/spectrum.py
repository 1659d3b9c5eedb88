"""All the singular values of a design with several predictors."""

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.kit import Axis, Box, Group, Plot, Radius, Width


class Spectrum(Plot):
    """Singular values, largest first, on a logarithmic axis."""

    def __init__(self, parent: Group, box: Box, values: Floats) -> None:
        text = parent.script.text
        across = Axis(text("labels.value_number"), 0.5, len(values) + 0.5, "whole")
        up = Axis(text("labels.value_axis"), values[-1] / 4, values[0] * 4, "log")
        super().__init__(parent, box, across, up)
        points = np.column_stack([np.arange(1, len(values) + 1), values])
        self.values = [
            self.path(points, "column", width=Width.THIN),
            self.dots(points, "column", radius=Radius.LARGE),
        ]
