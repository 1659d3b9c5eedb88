"""Gradient descent, and the record that every iterative solver returns."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.double_double import EPSILON
from ols_core._numerics.inputs import as_start
from ols_core.arrays import Floats, frozen
from ols_core.formulas import point_along
from ols_core.problem import Problem

Outcome = Literal["converged", "diverged", "stalled", "out of steps"]

# A run stops, long before it overflows, once its squared gradient has grown this many times.
BLOW_UP = 1e12


@dataclass(frozen=True, eq=False)
class Run:
    """Every iterate of a solver, the start included, with its loss."""

    path: Floats
    loss: Floats
    outcome: Outcome

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def coefficients(self) -> Floats:
        return np.asarray(self.path[-1])

    @property
    def converged(self) -> bool:
        return self.outcome == "converged"

    @property
    def diverged(self) -> bool:
        return self.outcome == "diverged"

    def at(self, step: float) -> Floats:
        """The point part-way along the straight step between two iterates; the last one after the end."""
        return point_along(self.path, step)


def gradient_descent(
    problem: Problem,
    *,
    rate: float,
    start: ArrayLike | None = None,
    steps: int = 1000,
    tolerance: float = 1e-10,
) -> Run:
    """β ← β − η∇L(β), from `start` (the origin by default).

    It has converged when the gradient and the distance to the optimum have both shrunk to `tolerance` times
    their first length. The gradient alone would mislead: it is tiny all along the floor of a narrow valley.

    >>> problem = Problem.of([[1, -1], [1, 1]], [1, 3])
    >>> run = gradient_descent(problem, rate=problem.rate_limit / 2)
    >>> run.steps, run.coefficients.round(9), run.outcome
    (1, array([2., 1.]), 'converged')
    """
    if not (np.isfinite(rate) and rate > 0):
        raise ValueError(f"the learning rate must be a positive number, not {rate}")
    beta = as_start(start, coefficients=len(problem.optimum))
    gradient = problem.gradient(beta)
    first = gradient @ gradient
    # Rounding stops the steps this far short, so a start beside the optimum is asked for no more than that.
    rounding = min(tolerance, 4 * EPSILON * problem.condition_number) * problem.optimum
    near = max(tolerance * math.dist(beta, problem.optimum), math.hypot(*rounding))
    flat = max(tolerance**2 * float(first), float(np.sum((rounding @ problem.hessian) ** 2)))

    def arrived() -> bool:
        return bool(gradient @ gradient <= flat and math.dist(beta, problem.optimum) <= near)

    path = [beta]
    with np.errstate(over="ignore", invalid="ignore"):
        while len(path) <= steps and not arrived() and gradient @ gradient < BLOW_UP * first:
            beta = beta - rate * gradient
            gradient = problem.gradient(beta)
            path.append(beta)
        loss = problem.loss(path)
        outcome: Outcome = "converged" if arrived() else "out of steps"
    if outcome != "converged" and rate > problem.rate_limit and not loss[-1] <= loss[0]:
        outcome = "diverged"
    return Run(frozen(np.array(path)), frozen(loss), outcome)
