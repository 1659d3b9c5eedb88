"""What stages the pictures of the SVD: units that suit them, a sheet to lay down, and a shrinking σ₂."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.loss_geometry import LossSlice
from ols_core.problem import Problem
from ols_core.singular import Svd2D, round_near


def is_nearly_round(svd: Svd2D) -> bool:
    """Whether the singular values are so alike that the ellipse looks like a circle."""
    return svd.condition_number < 1.05


def left_vectors_at(svd: Svd2D, plane: LossSlice, x: Floats) -> Floats:
    """The entries of u₁ and u₂ at rows of predictors, where `svd` is that of the bowl over `plane`."""
    design = np.column_stack([np.ones(len(x)), x])
    return svd.left_vectors(plane.project(design))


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
        along_ones, *explained = problem.factor @ problem.optimum
        mean = float(along_ones / problem.factor[0, 0])
        spread = math.hypot(*explained, math.sqrt(problem.minimum))
        shift = 0.0
        if abs(mean) >= 2.5 * spread:
            shift = round(mean - math.copysign(spread, mean), -math.floor(math.log10(spread)))
        visible_step = 0.7 * spread / math.sqrt(problem.curvatures[0] / 2)
        scale = 1.0 if 0.6 < visible_step < 3 else round_near(visible_step)
        return cls(shift, scale)

    @property
    def changes_nothing(self) -> bool:
        return self.shift == 0 and self.scale == 1

    def apply(self, y: Floats) -> Floats:
        return (y - self.shift) / self.scale

    def problem(self, original: Problem) -> Problem:
        """The loss of the same rows, with y in these units."""
        optimum = original.optimum.copy()
        optimum[0] -= self.shift
        return Problem(original.factor, frozen(optimum / self.scale), original.minimum / self.scale**2)


def lay_down(points: ArrayLike, *, share: float, back: float, front: float, lift: float) -> Floats:
    """A rigid motion from an upright sheet to the floor z = 0, where its point (a, b) is (a, b, 0).

    The sheet runs from b = `front` to b = `back`. It starts `lift` above its back edge, and slides down
    like a ladder.

    >>> lay_down([2.0, 1.0], share=0, back=3, front=-1, lift=1)
    array([2., 3., 3.])
    """
    where = np.asarray(points, dtype=float)
    tilt = share * math.pi / 2
    placed = np.empty((*where.shape[:-1], 3))
    placed[..., 0] = where[..., 0]
    placed[..., 1] = back + (where[..., 1] - back) * math.sin(tilt)
    # Unlike the cosine, this sine is exactly zero once the sheet has landed.
    placed[..., 2] = (where[..., 1] - front) * math.sin(math.pi / 2 - tilt) + lift * (1 - share**3)
    return placed


@dataclass(frozen=True, eq=False)
class ShrinkingDesign:
    """Designs with an ever smaller σ₂, but the same answer and the same residuals.

    With one predictor, x bunches up at its mean and each row slides along the fitted line. With several,
    the weakest singular value alone shrinks. `share` is how much of that spread is left.

    >>> design = ShrinkingDesign(LossSlice.of(Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2])))
    >>> design.mixing(0.0).round(9) + 0  # every x becomes the mean, 1
    array([[1., 1.],
           [0., 0.]])
    """

    plane: LossSlice

    @property
    def _weak_row(self) -> int:
        # The second row of a triangular factor is the spread of x; a slice has its flattest direction first.
        return 0 if self.plane.is_slice else 1

    def bowl(self, share: float) -> Problem:
        whole = self.plane.bowl
        factor = whole.factor.copy()
        factor[self._weak_row] *= share
        return Problem(frozen(factor), whole.optimum, whole.minimum)

    def mixing(self, share: float) -> Floats:
        """M, such that the shrunken design predicts from a point β of the plane what X does from Mβ."""
        return np.asarray(np.linalg.solve(self.plane.bowl.factor, self.bowl(share).factor))

    def bunched(self, x: Floats, share: float) -> Floats:
        """Values of a lone predictor, drawn in towards its mean over the whole table."""
        factor = self.plane.problem.factor
        mean = factor[0, 1] / factor[0, 0]
        return np.asarray(mean + share * (x - mean))

    def share_for(self, times: float) -> float:
        """The share at which σ₂ is this many times smaller, from det(FᵀF − σ₂²I) = 0."""
        bowl = self.plane.bowl
        weak = float(np.sum(bowl.factor[self._weak_row] ** 2))
        strong = float(np.sum(bowl.factor[1 - self._weak_row] ** 2))
        target = bowl.curvatures[-1] / 2 / times**2
        return math.sqrt(target * (strong - target) / (np.linalg.det(bowl.factor) ** 2 - target * weak))


@dataclass(frozen=True, eq=False)
class SolutionLine:
    """With σ₂ = 0, the line of coefficients that fit equally well, and the points to visit on and off it."""

    svd: Svd2D

    @property
    def shortest(self) -> Floats:
        return self.svd.minimum_norm_solution

    @property
    def outwards(self) -> Floats:
        """The unit vector across the line, away from the origin."""
        across = self.svd.directions[0]
        return np.asarray(np.copysign(1, across @ self.shortest) * across)

    @property
    def _size(self) -> float:
        return max(math.hypot(*self.shortest), 0.5)

    def at(self, place: float) -> Floats:
        """A point of the line: 0 is the shortest, and 1 is at least as far out as the original answer."""
        along = self.svd.directions[1]
        offset = float((self.svd.bowl.optimum - self.shortest) @ along)
        reach = math.copysign(max(abs(offset), self._size), offset)
        return np.asarray(self.shortest + place * reach * along)

    @property
    def worse_fit(self) -> Floats:
        """A point a little off the line, on the origin's side."""
        return np.asarray(self.shortest - 0.3 * self._size * self.outwards)
