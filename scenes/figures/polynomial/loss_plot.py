"""Training and held-out loss against the degree."""

from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.polynomial import DegreeComparison
from olsanim.stage.kit import (
    DOWN,
    GROUND,
    UP,
    Axis,
    Box,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Role,
    Signal,
    Width,
)
from olsanim.stage.panels.progress import so_far


class LossCurve(NamedTuple):
    """One loss at every degree, with a `marker` on the current one."""

    line: Mark
    marker: Mark
    name: Mark


class LossByDegree(Plot):
    """Both losses by degree. The training curve grows with `degree`, and stays as far as `reached`."""

    def __init__(self, parent: Group, box: Box, comparison: DegreeComparison, degree: Signal[float]) -> None:
        self._curves = comparison.curves
        self._highest_degree = comparison.highest_degree
        self._losses = np.array([self._curves.training, self._curves.held_out])
        x = Axis("degree", -0.5, self._highest_degree + 0.5, "whole")
        super().__init__(parent, box, x, _loss_axis(self._losses, comparison.variance))
        self.reached = Signal(0.0)

        degrees = np.arange(self._highest_degree + 1)
        training = np.column_stack([degrees, self._curves.training])
        held_out = np.column_stack([degrees, self._curves.held_out])
        held_out_ends_higher = bool(self._curves.held_out[-1] >= self._curves.training[-1])
        self.training = LossCurve(
            self.path(lambda: so_far(training, max(self.reached(), degree())), "residual"),
            self.dots(lambda: training[round(degree())], "residual"),
            self._name("training", "residual", above=not held_out_ends_higher),
        )
        self.held_out = LossCurve(
            self.path(held_out, "rival", dash="dashed"),
            self.dots(lambda: held_out[round(degree())], "rival", radius=Radius.HUGE, ring=True),
            self._name("held back", "rival", above=held_out_ends_higher),
        )

    def _name(self, name: str, colour: Role, *, above: bool) -> Mark:
        """Above the last third of both curves, or below it."""
        last_third = self._losses[:, 2 * (self._highest_degree + 1) // 3 :]
        height = last_third.max() if above else last_third.min()
        place = (self._highest_degree, min(height, self.y_axis.high))
        return self.label(name, place, colour, toward=UP if above else DOWN, gap=Gap.WIDE)

    def standard_error_band(self) -> Mark:
        """From the least held-out loss to one standard error above it."""
        left, right = self.x_range()
        low = self._curves.held_out.min()
        high = self._curves.one_standard_error_limit
        return self.area([(left, low), (right, low), (right, high), (left, high)], "rival", z=GROUND)

    def pointer(self, degree: int) -> list[Mark]:
        top = (degree, self.y_axis.high)
        return [
            self.segments((degree, self.y_axis.low), top, "ink", width=Width.THIN, dash="dotted"),
            self.label(f"degree {degree}", top, toward=(1, 1)),
        ]


def _loss_axis(losses: Floats, variance: float) -> Axis:
    """On a log scale, unless some fit is exact. Enormous losses run off the top."""
    highest = min(float(losses.max()), 30 * variance)
    if losses.min() > 1e-9 * variance:
        return Axis.around("loss (log scale)", [losses.min(), highest], "log", pad=0.2)
    return Axis.around("loss", [0, max(highest, 1e-3 * variance)], pad=0.2)
