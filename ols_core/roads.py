"""Five solvers on one fit: their measured answers, and the geometry of each on a straight line's bowl."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ols_core.arrays import Floats, frozen
from ols_core.descent import Run, gradient_descent
from ols_core.digits import correct_digits
from ols_core.direct import solve_normal_equations, solve_qr, solve_svd
from ols_core.fitting import Fit
from ols_core.problem import Problem
from ols_core.simplex import SimplexRun, nelder_mead


@dataclass(frozen=True, eq=False)
class Answers:
    """The rows of `found` are from the normal equations, QR, the SVD, gradient descent and Nelder–Mead.

    `digits` counts the correct digits of each first slope. The `exact` one leads with 10 to the `place`.
    """

    found: Floats
    digits: Floats
    exact: float
    place: int
    rate: float
    descent: Run
    simplex: SimplexRun


def five_answers(fit: Fit, *, start: Floats, rate: float, steps: int, tolerance: float) -> Answers:
    """Solve a fit five ways, and measure each first slope against the fit's own.

    A slope of zero has no digits to match, so errors are then measured against sd(y) / sd(x).

    >>> from ols_core import fit
    >>> found = five_answers(fit([0, 1, 2], [1, 3, 2]), start=np.ones(2), rate=0.2, steps=99, tolerance=1e-4)
    >>> found.found[:, 1].round(3), (found.digits > 12).tolist()
    (array([0.5, 0.5, 0.5, 0.5, 0.5]), [True, True, True, False, False])
    """
    design, y, exact = fit.design, fit.y, float(fit.coefficients[1])
    direct = solve_normal_equations(design, y), solve_qr(design, y), solve_svd(design, y).coefficients
    descent = gradient_descent(fit.problem, rate=rate, start=start, steps=steps)
    simplex = nelder_mead(fit.problem, start=start, steps=steps, tolerance=tolerance)
    found = np.array([*direct, descent.coefficients, simplex.coefficients])
    natural = float(y.std() / design[:, 1].std())
    is_flat = abs(exact) < 1e-12 * natural
    place = math.floor(math.log10(natural if is_flat else abs(exact)))
    pairs = [((slope - exact) / 10.0**place, 0) if is_flat else (slope, exact) for slope in found[:, 1]]
    digits = np.array([correct_digits(*pair) for pair in pairs])
    return Answers(frozen(found), frozen(digits), exact, place, rate, descent, simplex)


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
    """X = QR and R = UΣVᵀ for two columns, with U and V as the angles that they turn through.

    Over the coordinates Rβ the bowl is round, and its bottom is Qᵀy.

    >>> factors = Factors.of(Problem.of([[1, 0], [1, 2]], [1, 3]), rows=2)
    >>> np.allclose(factors.squared_up(1, 1), factors.unwound(0)), np.allclose(factors.unwound(3), np.eye(2))
    (True, True)
    """

    triangle: Floats
    singular_values: Floats
    u_angle: float
    v_angle: float

    @classmethod
    def of(cls, problem: Problem, *, rows: int) -> "Factors":
        triangle = np.linalg.qr(problem.factor).R * math.sqrt(rows)
        triangle *= np.sign(triangle.diagonal())[:, None]
        v = problem.directions[0] * math.copysign(1, problem.directions[0, 0])
        u_angle, v_angle = (math.atan2(up, across) for across, up in (triangle @ v, v))
        return cls(frozen(triangle), frozen(np.sqrt(problem.curvatures * rows / 2)), u_angle, v_angle)

    def squared_up(self, sheared: float, scaled: float) -> Floats:
        """From I to R: a shear makes the columns perpendicular, and a stretch gives each length 1."""
        lengths = self.triangle.diagonal()
        shear = np.array([[1, sheared * self.triangle[0, 1] / lengths[0]], [0, 1]])
        return np.asarray(lengths[:, None] ** scaled * shear)

    def unwound(self, stage: float) -> Floats:
        """From R back to I: turned by Uᵀ at stage 1, divided by Σ at 2, and turned by V at 3."""
        u_left, sigma_left, v_left = np.clip(np.arange(1, 4) - stage, 0, 1)
        stretch = np.diag(self.singular_values**sigma_left)
        return np.asarray(_turn(u_left * self.u_angle) @ stretch @ _turn(-v_left * self.v_angle))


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


def parting_zoom(gaps: Floats, *, most: int) -> int:
    """The power of ten that best shows the widest gap too small to see. Gaps are shares of half a picture.

    >>> parting_zoom(np.array([0.5, 2e-5, 1e-9]), most=12)
    4
    """
    unseen = float(gaps[gaps < 0.08].max(initial=0))
    return max(0, min(most, math.floor(math.log10(0.8 / unseen)))) if unseen else 0
