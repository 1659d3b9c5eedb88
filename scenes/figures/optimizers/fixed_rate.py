"""Gradient descent at a fixed rate: the two parts of its error, and the factor by which each shrinks."""

from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap
from olsanim.scenes.figures.optimizers.walk import Walk

from ols_core import Problem, gradient_descent
from ols_core.arrays import Floats
from ols_core.optimizers import shrink_factors
from ols_core.tuning import best_rate
from olsanim.stage.kit import (
    DOWN,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Plot,
    Radius,
    Readout,
    Role,
    Signal,
    TextSize,
    math,
    number,
)

_HIGHEST_FACTOR = 1.3


class ErrorPart(NamedTuple):
    """The error in one of a problem's `directions`."""

    name: str
    colour: Role
    direction: int

    def factor(self, problem: Problem, rate: float) -> float:
        return float(shrink_factors(problem, rate=rate)[self.direction])


ALONG = ErrorPart("along", "ink", -1)
ACROSS = ErrorPart("across", "surface", 0)


class FixedRateDescent:
    """A short run that follows the signal `rate`, with its error as two arrows on the levelled map."""

    def __init__(self, view: ValleyMap, problem: Problem, start: Floats) -> None:
        self._problem = problem
        self.rate = Signal(0.15 * problem.rate_limit)
        self.step = Signal(0.0)
        # Few enough that some of the error along the valley is left to see.
        self.steps = int(np.clip(problem.condition_number / 4, 2, 24))
        run = Derived(lambda: gradient_descent(problem, rate=self.rate(), start=start, steps=self.steps))
        self.walk = Walk(view, run, self.step, "fit")

        tip = Derived(lambda: view.place(self.walk.coefficients))
        corner = Derived(lambda: tip() * (1, 0, 0))
        self.arrows = [view.arrow(np.zeros(3), corner, ALONG.colour), view.arrow(corner, tip, ACROSS.colour)]
        self.arrow_names = [
            view.label(ALONG.name, lambda: 0.3 * corner(), ALONG.colour, toward=DOWN, size=TextSize.LABEL),
            view.label(ACROSS.name, tip, ACROSS.colour, toward=(1, -1), gap=Gap.WIDE, size=TextSize.LABEL),
        ]
        self.marks = [*self.walk.marks, *self.arrows, *self.arrow_names]

    def factor_readout(self, part: ErrorPart) -> Readout:
        """It has enough digits to tell the slowest factor from 1."""
        digits = int(np.clip(np.log10(self._problem.condition_number) + 1, 3, 6))
        return Readout(
            f"{part.name} ×", lambda: part.factor(self._problem, self.rate()), part.colour, 0.1, digits
        )


class FactorPlot(Plot):
    """How much of each part of the error one step leaves, at every rate. `best` marks where they meet."""

    def __init__(self, parent: Group, box: Box, problem: Problem, rate: Signal[float]) -> None:
        self._problem = problem
        self._rate = rate
        highest_rate = 1.12 * problem.rate_limit
        x = Axis(f"rate {math('η')}", 0, highest_rate)
        super().__init__(parent, box, x, Axis("size of the factor", 0, _HIGHEST_FACTOR))

        self.segments(lambda: (rate(), 0), lambda: (rate(), _HIGHEST_FACTOR), "fit", dash="dotted").shown()
        self._draw_curve(ALONG, named_at=0.0)
        self._draw_curve(ACROSS, named_at=0.09 * highest_rate)
        self.label(
            "overshoots", self._point(ACROSS, 0.56 * highest_rate), ACROSS.colour, toward=(1, 1)
        ).shown()
        crossing = self._point(ACROSS, best_rate(problem))
        self.best = [
            self.dots(crossing, "fit", radius=Radius.HUGE, ring=True),
            self.label("best rate", crossing, "fit", toward=(-1, -1), gap=Gap.WIDE),
        ]

    def _point(self, part: ErrorPart, rate: float) -> tuple[float, float]:
        return rate, abs(part.factor(self._problem, rate))

    def _draw_curve(self, part: ErrorPart, *, named_at: float) -> None:
        curvature = self._problem.curvatures[part.direction]
        highest_rate = self.x_axis.high
        corner_rates = (0, min(highest_rate, 1 / curvature), highest_rate)
        is_roomy = self.box().width > 16 * self.theme.scaled(TextSize.SMALL)
        name = f"{part.name}: curvature {number(curvature)}" if is_roomy else part.name
        self.path([self._point(part, rate) for rate in corner_rates], part.colour).shown()
        self.dots(lambda: self._point(part, self._rate()), part.colour, radius=Radius.LARGE).shown()
        self.label(name, self._point(part, named_at), part.colour, toward=(1, -1)).shown()
