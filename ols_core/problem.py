"""The loss surface of a least-squares problem, held in p × p numbers however many rows there are."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from ols_core._numerics.double_double import EPSILON
from ols_core._numerics.inputs import as_system
from ols_core.arrays import Floats, frozen
from ols_core.formulas import rotation, unit_circle


@dataclass(frozen=True, eq=False)
class Problem:
    """The mean squared error as a bowl: L(β) = minimum + ‖F(β − optimum)‖², where FᵀF = XᵀX / n.

    >>> problem = Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2])
    >>> problem.optimum.round(9), round(problem.minimum, 9)
    (array([1.5, 0.5]), 0.5)
    """

    factor: Floats
    optimum: Floats
    minimum: float

    @classmethod
    def of(cls, design: ArrayLike, y: ArrayLike) -> "Problem":
        """The bowl of a design of full column rank, from the triangular QR factor of [X, y]."""
        both = np.column_stack(as_system(design, y))
        rows, p = len(both), both.shape[1] - 1
        triangle = np.linalg.qr(both, mode="r") / np.sqrt(rows)
        factor = triangle[:p, :p]
        rounding = p * np.sqrt(rows) * EPSILON * np.abs(factor).max(axis=0)
        if rows < p or (np.abs(np.diag(factor)) <= rounding).any():
            raise ValueError("the columns of the design are dependent, so the loss has no single minimum")
        optimum = solve_triangular(factor, triangle[:p, p])
        return cls(frozen(factor), frozen(optimum), float(np.sum(triangle[p:, p] ** 2)))

    def excess(self, beta: ArrayLike) -> Floats:
        """L(β) − L(optimum), free of cancellation. The last axis of `beta` holds the coefficients."""
        return np.asarray(np.sum(((np.asarray(beta) - self.optimum) @ self.factor.T) ** 2, axis=-1))

    def loss(self, beta: ArrayLike) -> Floats:
        """L(β) = ‖y − Xβ‖² / n."""
        return self.minimum + self.excess(beta)

    def gradient(self, beta: ArrayLike) -> Floats:
        """∇L(β) = −2Xᵀ(y − Xβ) / n = H(β − optimum)."""
        return np.asarray((np.asarray(beta) - self.optimum) @ self.hessian)

    @cached_property
    def hessian(self) -> Floats:
        """H = 2XᵀX / n."""
        return frozen(2 * self.factor.T @ self.factor)

    @cached_property
    def _eigensystem(self) -> tuple[Floats, Floats]:
        # The SVD of the factor keeps the small eigenvalues that forming H would round away.
        _, singular, rows = np.linalg.svd(self.factor)
        largest = np.abs(rows).argmax(axis=1)
        signs = np.sign(rows[np.arange(len(rows)), largest])
        return frozen(2 * singular**2), frozen(rows * signs[:, None])

    @property
    def curvatures(self) -> Floats:
        """The eigenvalues of H, steepest first."""
        return self._eigensystem[0]

    @property
    def directions(self) -> Floats:
        """The unit eigenvectors of H as rows, steepest first."""
        return self._eigensystem[1]

    @property
    def half_axes(self) -> Floats:
        """The half-axes, as rows and shortest first, of the level set one unit of loss above the least."""
        return np.asarray(self.directions * np.sqrt(2 / self.curvatures)[:, None])

    @property
    def rate_limit(self) -> float:
        """2 / λmax: gradient descent converges from every start at any smaller rate."""
        return float(2 / self.curvatures[0])

    @property
    def condition_number(self) -> float:
        """λmax / λmin of H, which is the square of the condition number of X."""
        return float(self.curvatures[0] / self.curvatures[-1])

    def in_coordinates(self, matrix: Floats) -> "Problem":
        """The same bowl over the coordinates Mβ."""
        factor = np.asarray(np.linalg.solve(matrix.T, self.factor.T).T, dtype=float)
        return Problem(frozen(factor), frozen(matrix @ self.optimum), self.minimum)

    def aligning_rotation(self, share: float = 1.0) -> Floats:
        """This share of the rotation that lays the valley of a two-coefficient bowl along the first axis."""
        across, up = self.directions[-1]
        return rotation(-share * math.atan2(up, across))

    def contours(self, excess: ArrayLike, points: int = 129) -> Floats:
        """The closed level ellipses of a two-coefficient bowl, with shape (levels, points, 2).

        >>> problem = Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2])
        >>> bool(np.allclose(problem.excess(problem.contours([4.0])), 4.0))
        True
        """
        unit = unit_circle(points) @ self.half_axes
        return np.asarray(self.optimum + np.sqrt(np.atleast_1d(excess))[:, None, None] * unit)
