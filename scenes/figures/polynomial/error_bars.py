"""The expected squared error of each degree, as a stack of its three parts."""

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.polynomial import Simulation
from olsanim.stage.kit import Axis, Box, Gap, Group, Mark, Plot, Role, Signal, TextSize, Tween, number

_HALF_WIDTH = 0.36
_HEADROOM = 1.2


class ErrorStacks(Plot):
    """A bar for each degree from `lowest` up: the noise, then the variance, then the squared bias."""

    def __init__(self, parent: Group, box: Box, simulation: Simulation, lowest: int) -> None:
        text = parent.script.text
        self._simulation = simulation
        self.degrees = range(lowest, simulation.fits.highest_degree + 1)
        parts = np.array([simulation.error_parts(degree) for degree in self.degrees])
        self._levels = np.cumsum(np.pad(parts, ((0, 0), (1, 0))), axis=1)
        x = Axis(text("labels.degree"), lowest - 0.6, self.degrees[-1] + 0.6, "whole")
        y = Axis(text("labels.expected_error"), 0, _HEADROOM * self._levels.max())
        super().__init__(parent, box, x, y)
        self._stacked = Signal(0.0)
        colours: tuple[Role, ...] = ("muted", "fit", "residual")
        self.layers = [self._layer(part, colour) for part, colour in enumerate(colours)]

    def _layer(self, part: int, colour: Role) -> Mark:
        across = np.array(self.degrees)[:, None] + _HALF_WIDTH * np.array([-1, 1, 1, -1])

        def corners() -> Floats:
            bottom, top = self._levels[:, part : part + 2].T
            reached = bottom + np.clip(self._stacked() - part, 0, 1) * (top - bottom)
            return np.stack([across, np.column_stack([bottom, bottom, reached, reached])], axis=-1)

        return self.area(corners, colour, opacity=0.85).shown()

    def stack(self, parts: int) -> Tween:
        return self._stacked.to(float(parts))

    def total(self, degree: int) -> Mark:
        error = self._simulation.expected_error(degree)
        return self.label(number(error), (degree, error), gap=Gap.TIGHT, size=TextSize.LABEL)
