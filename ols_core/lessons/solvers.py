"""Five solvers on one fit: their measured answers, and the geometry of each on a straight line's bowl."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ols_core.arrays import Floats, frozen
from ols_core.descent import Run, gradient_descent
from ols_core.digits import slope_digits
from ols_core.direct import solve_normal_equations, solve_qr, solve_svd
from ols_core.fitting import Fit
from ols_core.problem import Problem
from ols_core.simplex import SimplexRun, nelder_mead


@dataclass(frozen=True, eq=False)
class Answers:
    """The rows of `found` are from the normal equations, QR, the SVD, gradient descent and Nelder–Mead.

    `digits` counts the correct digits of each first slope.
    `operations` are the textbook counts of additions and multiplications, for working on every row.
    """

    found: Floats
    digits: tuple[int, ...]
    operations: tuple[int, ...]
    rate: float
    descent: Run
    simplex: SimplexRun


def five_answers(fit: Fit, *, start: Floats, rate: float, steps: int, tolerance: float) -> Answers:
    """Solve a fit five ways, and measure each first slope against the fit's own.

    A slope of zero has no digits to match, so they are then counted from the size of sd(y) / sd(x).

    >>> from ols_core import fit
    >>> found = five_answers(fit([0, 1, 2], [1, 3, 2]), start=np.ones(2), rate=0.2, steps=99, tolerance=1e-4)
    >>> found.found[:, 1].round(3), [digits > 12 for digits in found.digits]
    (array([0.5, 0.5, 0.5, 0.5, 0.5]), [True, True, True, False, False])
    """
    design, y, exact = fit.design, fit.y, float(fit.coefficients[1])
    direct = solve_normal_equations(design, y), solve_qr(design, y), solve_svd(design, y).coefficients
    descent = gradient_descent(fit.problem, rate=rate, start=start, steps=steps)
    simplex = nelder_mead(fit.problem, start=start, steps=steps, tolerance=tolerance)
    found = np.array([*direct, descent.coefficients, simplex.coefficients])
    typical = float(y.std() / design[:, 1].std())
    digits = tuple(round(slope_digits(slope, exact, typical=typical)) for slope in found[:, 1])
    n, p = design.shape
    by_qr = 2 * n * p**2 + 4 * n * p
    costs = n * p * (p + 3) + p**3 // 3, by_qr, by_qr + 11 * p**3
    searches = descent.steps * 4 * n * p, simplex.evaluations * 2 * n * (p + 1)
    return Answers(frozen(found), digits, costs + searches, rate, descent, simplex)


def level_line(problem: Problem, coefficient: int) -> Floats:
    """The step from the optimum along the line where ∂L/∂β is zero for one coefficient, to one unit of loss.

    >>> problem = Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2])
    >>> abs(problem.gradient(problem.optimum + level_line(problem, 0))).round(3)
    array([0.   , 1.633])
    """
    along = problem.hessian[coefficient, ::-1] * (1, -1)
    return np.asarray(along / np.linalg.norm(problem.factor @ along))


def mapped(problem: Problem, matrix: Floats) -> Problem:
    """The same bowl over the coordinates Mβ."""
    factor = np.linalg.solve(matrix.T, problem.factor.T).T
    return Problem(frozen(np.asarray(factor, dtype=float)), frozen(matrix @ problem.optimum), problem.minimum)


@dataclass(frozen=True, eq=False)
class Factors:
    """X = QR and X = UΣVᵀ for two columns, with V as the angle that it turns through.

    Over the coordinates Rβ the bowl is round, with its bottom at Qᵀy. Over ΣVᵀβ it is too, at Uᵀy.

    >>> factors = Factors.of(Problem.of([[1, 0], [1, 2]], [1, 3]), rows=2)
    >>> np.allclose(factors.columns(factors.squared_up(1, 1)), np.eye(2))
    True
    """

    triangle: Floats
    singular_values: Floats
    v_angle: float

    @classmethod
    def of(cls, problem: Problem, *, rows: int) -> "Factors":
        triangle = np.linalg.qr(problem.factor).R * math.sqrt(rows)
        triangle *= np.sign(triangle.diagonal())[:, None]
        v = problem.directions[0] * math.copysign(1, problem.directions[0, 0])
        return cls(frozen(triangle), frozen(np.sqrt(problem.curvatures * rows / 2)), math.atan2(v[1], v[0]))

    def squared_up(self, sheared: float, scaled: float) -> Floats:
        """From I to R: a shear makes the columns perpendicular, and a stretch gives each length 1."""
        lengths = self.triangle.diagonal()
        shear = np.array([[1, sheared * self.triangle[0, 1] / lengths[0]], [0, 1]])
        return np.asarray(lengths[:, None] ** scaled * shear)

    def opened_out(self, turned: float, stretched: float) -> Floats:
        """From I to ΣVᵀ: a turn lays the bowl's axes along the coordinates, and a stretch evens them."""
        return np.asarray(self.singular_values[:, None] ** stretched * _turn(-turned * self.v_angle))

    def columns(self, matrix: Floats) -> Floats:
        """The columns of XM⁻¹, whose coefficients are Mβ, as rows of their parts along those of Q."""
        return np.asarray(np.linalg.solve(matrix.T, self.triangle.T), dtype=float)


def levelling(problem: Problem, share: float) -> Floats:
    """This share of the turn that lays the valley of a two-coefficient bowl along the first axis."""
    across, up = problem.directions[-1]
    return _turn(-share * math.atan2(up, across))


def _turn(angle: float) -> Floats:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def tumbling(simplices: Floats) -> Floats:
    """The same simplices, reordered so that a corner which stays put keeps its place in the list.

    >>> tumbling(np.array([[[0], [1]], [[-1], [0]]]))[1].ravel()
    array([ 0, -1])
    """
    ordered = simplices.copy()
    for before, now in pairwise(ordered):
        waiting = now.tolist()
        stayed = [
            waiting.pop(waiting.index(corner)) if corner in waiting else None for corner in before.tolist()
        ]
        now[:] = [corner or waiting.pop() for corner in stayed]
    return frozen(ordered)


def simplex_move(before: Floats, after: Floats) -> str:
    """What became of the worst corner, which is the last, in one step of Nelder–Mead.

    >>> simplex_move(np.array([[0, 0], [2, 0], [1, 1]]), np.array([[1, -2], [0, 0], [2, 0]]))
    'stretch'
    """
    old, new = (abs(np.linalg.det(corners[1:] - corners[0])) for corners in (before, after))
    return "stretch" if new > 1.5 * old else "flip" if new > 0.75 * old else "pull in"


def parting_zoom(gaps: Floats, *, most: int) -> int:
    """The power of ten that best shows the widest gap too small to see. Gaps are shares of half a picture.

    >>> parting_zoom(np.array([0.5, 2e-5, 1e-9]), most=12)
    4
    """
    unseen = float(gaps[gaps < 0.08].max(initial=0))
    return max(0, min(most, math.floor(math.log10(0.8 / unseen)))) if unseen else 0
