"""The singular value decomposition as three moves of a plane of coefficients: turn, stretch, lay down."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.double_double import EPSILON
from ols_core.arrays import Floats, frozen
from ols_core.loss_geometry import LossSlice
from ols_core.problem import Problem


def compass(angle: ArrayLike) -> Floats:
    """Unit vectors at these angles, in radians anticlockwise from the first axis."""
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def round_near(value: float) -> float:
    """The number 1, 2 or 5 times a power of ten that is nearest in ratio.

    >>> round_near(0.037), round_near(800)
    (0.05, 1000.0)
    """
    choices = (float(f"{digit}e{math.floor(math.log10(value))}") for digit in (1, 2, 5, 10))
    return min(choices, key=lambda choice: abs(math.log(choice / value)))


@dataclass(frozen=True, eq=False)
class Svd2D:
    """X = UΣVᵀ for a bowl of two coefficients. `directions` is Vᵀ, and is never a reflection.

    Predictions have the coordinates u₁, u₂ and the direction of the residual, so their lengths are true.

    >>> moves = Svd2D.of(Problem.of([[3, 0], [0, 4], [0, 0]], [3, 8, 1]), rows=3)
    >>> moves.values.round(9), round(math.degrees(moves.angle)), moves.y.round(9)
    (array([4., 3.]), 90, array([ 8., -3.,  1.]))
    """

    bowl: Problem
    rows: int
    directions: Floats
    values: Floats

    @classmethod
    def of(cls, bowl: Problem, *, rows: int, like: "Svd2D | None" = None) -> "Svd2D":
        """v₁'s larger part is positive, or it agrees with `like`. Rounding error counts as zero."""
        _, values, (first, _) = np.linalg.svd(bowl.factor * math.sqrt(rows))
        if first @ (bowl if like is None else like).directions[0] < 0:
            first = -first
        values = np.where(values > 2 * EPSILON * values[0], values, 0.0)
        return cls(bowl, rows, frozen(np.array([first, (-first[1], first[0])])), frozen(values))

    @property
    def angle(self) -> float:
        """Of v₁, in radians. Vᵀ turns the plane back by this much."""
        return math.atan2(self.directions[0, 1], self.directions[0, 0])

    def carry(self, points: ArrayLike, *, turned: float = 1.0, stretched: float = 1.0) -> Floats:
        """ΣVᵀβ, or part of the way there: a share of the angle, and a power of the singular values."""
        cos, sin = math.cos(turned * self.angle), math.sin(turned * self.angle)
        return np.asarray(np.asarray(points) @ np.array([[cos, -sin], [sin, cos]]) * self.values**stretched)

    def movement(self, changes: ArrayLike) -> Floats:
        """‖Xδ‖: how far changes of the coefficients move the predictions."""
        return np.asarray(np.linalg.norm(self.carry(changes), axis=-1))

    @property
    def y(self) -> Floats:
        """u₁ᵀy, u₂ᵀy, and the length of the residual. Rounding error counts as zero."""
        y = np.append(self.carry(self.bowl.optimum), math.sqrt(self.rows * self.bowl.minimum))
        return np.where(np.abs(y) > 64 * EPSILON * np.linalg.norm(y), y, 0.0)

    def solve(self, readings: ArrayLike) -> Floats:
        """VΣ⁺ times readings along u₁ and u₂. Σ⁺ skips a singular value that is zero."""
        return np.asarray(np.asarray(readings) / np.where(self.values, self.values, np.inf) @ self.directions)

    @property
    def shortest(self) -> Floats:
        """X⁺y."""
        return self.solve(self.y[:2])

    def refits(self, noise: ArrayLike) -> Floats:
        """The answers after noise is added to y. Its last axis holds two perpendicular parts in the plane."""
        changes = np.linalg.solve(self.bowl.factor * math.sqrt(self.rows), np.transpose(noise)).T
        return np.asarray(self.bowl.optimum + changes)

    def around_answer(self, offsets: Floats) -> Floats:
        """The coefficients whose predictions lie at these offsets from ŷ: circles become loss contours."""
        return np.asarray(self.bowl.optimum + self.solve(offsets))

    def patterns(self, design: Floats) -> Floats:
        """u₁ and u₂ as rows, with an entry for each row of the design: Xvₖ / σₖ."""
        return np.asarray(self.directions @ design.T / self.values[:, None])


def off_plane(x: Floats, changes: Floats) -> Floats:
    """The parts of changes to y, one a row, that no fit on an intercept and `x` can follow.

    >>> off_plane(np.array([[0.0], [1.0], [2.0]]), np.array([[0.0, 3.0, 0.0]])).round(9)
    array([[-1.,  2., -1.]])
    """
    basis = np.linalg.qr(np.column_stack([np.ones(len(x)), x - x.mean(axis=0)]))[0]
    return np.asarray(changes - changes @ basis @ basis.T)


@dataclass(frozen=True)
class ResponseUnits:
    """(y − shift) / scale: the same fit, in units that suit a picture."""

    shift: float
    scale: float

    @classmethod
    def drawable(cls, problem: Problem) -> "ResponseUnits":
        """Round numbers, used only if y's mean would press it flat against the column plane, or if a change
        of length 1 in β would be far too large or too small to see. The factor must be triangular.

        >>> ResponseUnits.drawable(Problem.of([[1, 0], [1, 1], [1, 2]], [7100, 7300, 7200]))
        ResponseUnits(shift=7120.0, scale=50.0)
        """
        parts = problem.factor @ problem.optimum
        mean, spread = float(parts[0] / problem.factor[0, 0]), math.hypot(*parts[1:], problem.minimum**0.5)
        shift = round(mean - math.copysign(spread, mean), -math.floor(math.log10(spread)))
        step = 0.7 * spread / math.sqrt(problem.curvatures[0] / 2)
        return cls(0.0 if abs(mean) < 2.5 * spread else shift, 1.0 if 0.6 < step < 3 else round_near(step))

    def apply(self, y: Floats) -> Floats:
        return (y - self.shift) / self.scale

    def reshape(self, problem: Problem) -> Problem:
        optimum = (problem.optimum - self.shift * np.eye(len(problem.optimum))[0]) / self.scale
        return Problem(problem.factor, frozen(optimum), problem.minimum / self.scale**2)


def lay_down(points: ArrayLike, *, share: float, back: float, front: float, lift: float) -> Floats:
    """A rigid motion from an upright sheet to the floor z = 0, where its point (a, b) is (a, b, 0).

    The sheet runs from b = `front` to b = `back`. It starts `lift` above its back edge, and slides down
    like a ladder.

    >>> lay_down([2.0, 1.0], share=0, back=3, front=-1, lift=1)
    array([2., 3., 3.])
    """
    where, tip = np.asarray(points, dtype=float), share * math.pi / 2
    placed = np.empty((*where.shape[:-1], 3))
    placed[..., 0] = where[..., 0]
    placed[..., 1] = back + (where[..., 1] - back) * math.sin(tip)
    placed[..., 2] = (where[..., 1] - front) * math.sin(math.pi / 2 - tip) + lift * (1 - share**3)
    return placed


@dataclass(frozen=True, eq=False)
class Weakening:
    """Designs with an ever smaller σ₂, but the same answer and the same residuals.

    With one predictor, x bunches up at its mean and each row slides along the fitted line. With several,
    the weakest singular value alone shrinks. `share` is how much of that spread is left.

    >>> weakening = Weakening(LossSlice.of(Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2])))
    >>> weakening.mixing(0.0).round(9) + 0  # every x becomes the mean, 1
    array([[1., 1.],
           [0., 0.]])
    """

    plane: LossSlice

    @property
    def _weak_row(self) -> int:
        # The second row of a triangular factor is the spread of x; a slice has its flattest direction first.
        return 0 if self.plane.is_slice else 1

    def bowl(self, share: float) -> Problem:
        whole, factor = self.plane.bowl, self.plane.bowl.factor.copy()
        factor[self._weak_row] *= share
        return Problem(frozen(factor), whole.optimum, whole.minimum)

    def mixing(self, share: float) -> Floats:
        """M, such that the weakened design predicts from a point β of the plane what X does from Mβ."""
        return np.asarray(np.linalg.solve(self.plane.bowl.factor, self.bowl(share).factor))

    def share_for(self, times: float) -> float:
        """The share at which σ₂ is this many times smaller, from det(FᵀF − σ₂²I) = 0."""
        bowl = self.plane.bowl
        weak, strong = (float(np.sum(bowl.factor[row] ** 2)) for row in (self._weak_row, 1 - self._weak_row))
        target = bowl.curvatures[-1] / 2 / times**2
        return math.sqrt(target * (strong - target) / (np.linalg.det(bowl.factor) ** 2 - target * weak))
