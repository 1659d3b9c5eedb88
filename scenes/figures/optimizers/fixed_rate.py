"""Gradient descent at a fixed rate: the two parts of its error, and the factor by which each shrinks."""

from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap
from olsanim.scenes.figures.optimizers.walk import Walk

from ols_core import Problem, gradient_descent
from ols_core.arrays import Floats
from ols_core.digits import significant
from ols_core.optimizers import shrink_factors
from olsanim.stage.kit import DOWN, Derived, Gap, Readout, Role, Signal, TextSize, Width


class ErrorPart(NamedTuple):
    """The error in one of a problem's `directions`."""

    name_key: str
    factor_key: str
    colour: Role
    direction: int

    def factor(self, problem: Problem, rate: float) -> float:
        return float(shrink_factors(problem, rate=rate)[self.direction])


ALONG = ErrorPart("labels.along", "labels.factor_along", "ink", -1)
ACROSS = ErrorPart("labels.across", "labels.factor_across", "surface", 0)


class FixedRateDescent:
    """A short run that follows the signal `rate`, with its error as two arrows on the levelled map."""

    def __init__(self, view: ValleyMap, problem: Problem, start: Floats) -> None:
        self._problem = problem
        self._script = view.script
        self.rate = Signal(significant(0.15 * problem.rate_limit, 1))
        self.step = Signal(0.0)
        # Few enough that some of the error along the valley is left to see.
        self.steps = int(np.clip(problem.condition_number / 4, 2, 24))
        run = Derived(lambda: gradient_descent(problem, rate=self.rate(), start=start, steps=self.steps))
        self.walk = Walk(view, run, self.step, "fit")

        tip = Derived(lambda: view.place(self.walk.coefficients))
        corner = Derived(lambda: tip() * (1, 0, 0))
        self.arrows = [
            view.arrow(np.zeros(3), corner, ALONG.colour, width=Width.HEAVY),
            view.arrow(corner, tip, ACROSS.colour, width=Width.HEAVY),
        ]
        self.arrow_names = [
            view.label(
                view.script.text(ALONG.name_key),
                lambda: 0.3 * corner(),
                ALONG.colour,
                toward=DOWN,
                size=TextSize.LABEL,
            ),
            view.label(
                view.script.text(ACROSS.name_key),
                tip,
                ACROSS.colour,
                toward=(1, -1),
                gap=Gap.WIDE,
                size=TextSize.LABEL,
            ),
        ]
        self.marks = [*self.walk.marks, *self.arrows, *self.arrow_names]

    def factor_readout(self, part: ErrorPart) -> Readout:
        """It has enough digits to tell the slowest factor from 1."""
        digits = int(np.clip(np.log10(self._problem.condition_number) + 1, 3, 6))
        return Readout(
            self._script.text(part.factor_key),
            lambda: part.factor(self._problem, self.rate()),
            part.colour,
            0.1,
            digits,
        )
