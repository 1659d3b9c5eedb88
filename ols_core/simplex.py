"""The Nelder–Mead simplex search, which needs no gradient."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_start
from ols_core.arrays import Floats, Indices, frozen
from ols_core.descent import Outcome, Run
from ols_core.problem import Problem

SimplexMove = Literal["reflection", "expansion", "contraction"]


@dataclass(frozen=True, eq=False)
class SimplexRun(Run):
    """A run whose path is the best vertex of each simplex.

    `simplices` has shape (steps + 1, p + 1, p), best vertex first. `evaluations_so_far` counts the
    evaluations of the loss up to each simplex.
    """

    simplices: Floats
    evaluations_so_far: Indices

    @property
    def evaluations(self) -> int:
        return int(self.evaluations_so_far[-1])


def nelder_mead(
    problem: Problem,
    *,
    start: ArrayLike | None = None,
    steps: int = 1000,
    tolerance: float = 1e-4,
) -> SimplexRun:
    """Reflect the worst vertex through the others, then expand, contract or shrink, as scipy does it.

    scipy stops once the vertices, and their losses, are all within `tolerance` of the best. That can happen
    well above the bottom of a narrow valley, and then the outcome is "stalled".

    >>> run = nelder_mead(Problem.of([[1, -1], [1, 1]], [1, 3]))
    >>> run.coefficients.round(3), run.outcome, run.simplices.shape[1:]
    (array([2., 1.]), 'converged', (3, 2))
    """
    from scipy.optimize import minimize  # Slow to import, and only needed here.

    beta = as_start(start, coefficients=len(problem.optimum))

    def loss_at(point: Floats, /) -> float:
        return float(problem.loss(point))

    def advance(simplex: Floats | None) -> tuple[Floats, int, bool]:
        # scipy shows only its last simplex. The method remembers nothing else, so taking one iteration at
        # a time follows the very same path. Setting up the simplex counts as the first iteration.
        options: Any = {
            "initial_simplex": simplex,
            "maxiter": 1 if simplex is None else 2,
            "xatol": tolerance,
            "fatol": tolerance,
        }
        result = minimize(loss_at, beta, method="Nelder-Mead", options=options)
        return result["final_simplex"][0], result.nfev, result.success

    simplex, vertices, stopped = advance(None)
    simplices = [simplex]
    evaluations = [vertices]
    while True:
        simplex, used, stopped = advance(simplex)
        if stopped or len(simplices) > steps:
            break
        simplices.append(simplex)
        evaluations.append(evaluations[-1] + used - vertices)

    path = np.array(simplices)[:, 0]
    loss = problem.loss(path)
    outcome: Outcome = "out of steps"
    if stopped:
        near_enough = max(1e-4 * problem.minimum, 1e-8 * float(problem.loss(np.zeros_like(beta))))
        outcome = "converged" if problem.excess(path[-1]) <= near_enough else "stalled"
    return SimplexRun(
        frozen(path), frozen(loss), outcome, frozen(np.array(simplices)), frozen(np.array(evaluations))
    )


def simplex_move(before: Floats, after: Floats) -> SimplexMove:
    """The kind of step that leads from one simplex to the next. A shrink counts as a contraction.

    A reflection keeps the volume, an expansion doubles it, and a contraction at least halves it.

    >>> simplex_move(np.array([[0, 0], [2, 0], [1, 1]]), np.array([[1, -2], [0, 0], [2, 0]]))
    'expansion'
    """
    old, new = (abs(np.linalg.det(vertices[1:] - vertices[0])) for vertices in (before, after))
    if new > 1.5 * old:
        return "expansion"
    if new > 0.75 * old:
        return "reflection"
    return "contraction"
