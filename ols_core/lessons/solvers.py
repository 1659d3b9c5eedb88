"""Five solvers on one fit: their measured results, and the geometry of each on a straight line's bowl."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats, frozen
from ols_core.descent import Run, gradient_descent
from ols_core.digits import slope_digits
from ols_core.direct import solve_normal_equations, solve_qr, solve_svd
from ols_core.fitting import Fit
from ols_core.loss_geometry import start_point
from ols_core.problem import Problem
from ols_core.simplex import SimplexRun, nelder_mead
from ols_core.singular import Svd2D


class Solver(Enum):
    NORMAL_EQUATIONS = auto()
    QR = auto()
    SVD = auto()
    GRADIENT_DESCENT = auto()
    NELDER_MEAD = auto()


DIRECT = (Solver.NORMAL_EQUATIONS, Solver.QR, Solver.SVD)
ITERATIVE = (Solver.GRADIENT_DESCENT, Solver.NELDER_MEAD)


class Solution(NamedTuple):
    """One solver's coefficients, the correct digits of their first slope, and what they cost.

    `operations` is the textbook count of additions and multiplications, for working on every row.
    """

    coefficients: Floats
    digits: int
    operations: int


@dataclass(frozen=True, eq=False)
class SolverResults:
    """Every solver's solution of one fit, with the runs of the two iterative ones."""

    solutions: Mapping[Solver, Solution]
    rate: float
    descent: Run
    simplex: SimplexRun

    def __getitem__(self, solver: Solver) -> Solution:
        return self.solutions[solver]

    def relative_cost(self, solver: Solver) -> float:
        """A solver's operations, as a multiple of those of the normal equations."""
        return self[solver].operations / self[Solver.NORMAL_EQUATIONS].operations


def compare_solvers(
    fit: Fit,
    *,
    steps: int,
    start: Floats | None = None,
    rate: float | None = None,
    tolerance: float | None = None,
) -> SolverResults:
    """Solve a fit five ways, and measure each first slope against the fit's own.

    A slope of zero has no digits to match, so they are then counted from the size of sd(y) / sd(x).
    By default the searches start well up the bowl, gradient descent has about 0.6 of its limiting rate, and
    Nelder–Mead stops within 0.00001 of sd(y).

    >>> from ols_core import fit
    >>> results = compare_solvers(fit([0, 1, 2], [1, 3, 2]), steps=99)
    >>> [results[solver].digits > 12 for solver in Solver]
    [True, True, True, False, False]
    """
    problem = fit.problem
    y_spread = float(fit.y.std())
    if start is None:
        start = start_point(problem, 2 * y_spread**2, along=0.6)
    rate = rate or float(f"{0.6 * problem.rate_limit:.1g}")
    descent = gradient_descent(problem, rate=rate, start=start, steps=steps)
    simplex = nelder_mead(problem, start=start, steps=steps, tolerance=tolerance or 1e-5 * y_spread)

    exact_slope = float(fit.coefficients[1])
    typical_slope = y_spread / float(fit.design[:, 1].std())

    def measured(coefficients: Floats, operations: int) -> Solution:
        digits = slope_digits(coefficients[1], exact_slope, typical=typical_slope)
        return Solution(coefficients, round(digits), operations)

    n, p = fit.design.shape
    normal_operations = n * p * (p + 3) + p**3 // 3
    qr_operations = 2 * n * p**2 + 4 * n * p
    solutions = {
        Solver.NORMAL_EQUATIONS: measured(solve_normal_equations(fit.design, fit.y), normal_operations),
        Solver.QR: measured(solve_qr(fit.design, fit.y), qr_operations),
        Solver.SVD: measured(solve_svd(fit.design, fit.y).coefficients, qr_operations + 11 * p**3),
        Solver.GRADIENT_DESCENT: measured(descent.coefficients, descent.steps * 4 * n * p),
        Solver.NELDER_MEAD: measured(simplex.coefficients, simplex.evaluations * 2 * n * (p + 1)),
    }
    return SolverResults(solutions, rate, descent, simplex)


def normal_equation_direction(problem: Problem, coefficient: int) -> Floats:
    """The step from the optimum along the line where ∂L/∂β is zero for one coefficient, to one unit of loss.

    >>> problem = Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2])
    >>> abs(problem.gradient(problem.optimum + normal_equation_direction(problem, 0))).round(3)
    array([0.   , 1.633])
    """
    along = problem.hessian[coefficient, ::-1] * (1, -1)
    return np.asarray(along / np.linalg.norm(problem.factor @ along))


@dataclass(frozen=True, eq=False)
class Factorisations:
    """X = QR and X = UΣVᵀ for two columns, as changes of coordinates that can be made part-way.

    Over the coordinates Rβ the bowl is round, with its bottom at Qᵀy. Over ΣVᵀβ it is too, at Uᵀy.

    >>> factors = Factorisations.of(Problem.of([[1, 0], [1, 2]], [1, 3]), rows=2)
    >>> np.allclose(factors.columns(factors.qr_map(sheared=1, scaled=1)), np.eye(2))
    True
    """

    r: Floats
    svd: Svd2D

    @classmethod
    def of(cls, problem: Problem, *, rows: int) -> "Factorisations":
        r = np.linalg.qr(problem.factor).R * math.sqrt(rows)
        r *= np.sign(r.diagonal())[:, None]
        return cls(frozen(r), Svd2D.of(problem, rows=rows))

    @property
    def projected_y(self) -> Floats:
        """Qᵀy."""
        return np.asarray(self.r @ self.svd.bowl.optimum)

    @property
    def row_directions(self) -> Floats:
        """The directions in which each row of Rβ = Qᵀy goes on holding, the last row first."""
        return np.asarray(np.linalg.inv(self.r).T, dtype=float)

    def qr_map(self, *, sheared: float, scaled: float) -> Floats:
        """From I to R: a shear makes the columns perpendicular, and a stretch gives each length 1."""
        lengths = self.r.diagonal()
        shear = np.array([[1, sheared * self.r[0, 1] / lengths[0]], [0, 1]])
        return np.asarray(lengths[:, None] ** scaled * shear)

    def svd_map(self, *, turned: float, stretched: float) -> Floats:
        """From I to ΣVᵀ: a rotation lays the bowl's axes along the coordinates, and a stretch evens them."""
        return self.svd.carry(np.eye(2), turned=turned, stretched=stretched).T

    def columns(self, matrix: Floats) -> Floats:
        """The columns of XM⁻¹, whose coefficients are Mβ, as rows of their parts along those of Q."""
        return np.asarray(np.linalg.solve(matrix.T, self.r.T), dtype=float)


def align_vertices(simplices: Floats) -> Floats:
    """The same simplices, reordered so that a vertex which stays put keeps its place in the list.

    >>> align_vertices(np.array([[[0], [1]], [[-1], [0]]]))[1].ravel()
    array([ 0, -1])
    """
    aligned = simplices.copy()
    for before, after in pairwise(aligned):
        unplaced = after.tolist()
        kept = {}
        for place, vertex in enumerate(before.tolist()):
            if vertex in unplaced:
                unplaced.remove(vertex)
                kept[place] = vertex
        after[:] = [kept[place] if place in kept else unplaced.pop() for place in range(len(after))]
    return frozen(aligned)


def separating_zoom(gaps: Floats, *, most: int) -> int:
    """The power of ten that best shows the widest gap too small to see. Gaps are shares of half a picture.

    >>> separating_zoom(np.array([0.5, 2e-5, 1e-9]), most=12)
    4
    """
    widest_unseen = float(gaps[gaps < 0.08].max(initial=0))
    if not widest_unseen:
        return 0
    return max(0, min(most, math.floor(math.log10(0.8 / widest_unseen))))
