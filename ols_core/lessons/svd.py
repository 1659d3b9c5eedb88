"""What stages the pictures of the SVD: a sheet to lay down, a worked division, and a shrinking σ₂."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.problem import Problem
from ols_core.singular import Svd2D


def is_nearly_round(svd: Svd2D) -> bool:
    """Whether the singular values are so alike that the ellipse looks like a circle."""
    return svd.condition_number < 1.05


def left_vectors_at(svd: Svd2D, x: Floats) -> Floats:
    """The entries of u₁ and u₂ at these values of the predictor."""
    return svd.left_vectors(np.column_stack([np.ones(len(x)), x]))


def running_products(svd: Svd2D, x: Floats, places: Floats) -> Floats:
    """The terms of u₁ᵀu₂, summed over all of the predictor x up to each place. The last takes any rest."""
    ordered = np.sort(x)
    totals = np.cumsum(left_vectors_at(svd, ordered).prod(axis=0))
    last_rows = np.searchsorted(ordered, places[:-1], side="right") - 1
    return np.asarray(totals[np.append(last_rows, -1)])


def figures_that_divide(top: float, bottom: float) -> int:
    """How many figures of two numbers it takes to get the first three of their quotient.

    >>> figures_that_divide(6.0, 3.0), figures_that_divide(10.04, 1.006)
    (3, 4)
    """

    def checks(figures: int) -> bool:
        shown = float(f"{top:.{figures}g}") / float(f"{bottom:.{figures}g}")
        return f"{shown:.3g}" == f"{top / bottom:.3g}"

    return next(filter(checks, range(3, 18)))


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

    x bunches up at its mean, and each row slides along the fitted line. `share` is how much of the spread of
    x is left. The factor of `whole` must be triangular, so that its second row is that spread.

    >>> design = ShrinkingDesign(Problem.of([[1, 0], [1, 1], [1, 2]], [1, 3, 2]))
    >>> Svd2D.of(design.bowl(0.0), rows=3).condition_number
    inf
    """

    whole: Problem

    def bowl(self, share: float) -> Problem:
        factor = self.whole.factor * [[1], [share]]
        return Problem(frozen(factor), self.whole.optimum, self.whole.minimum)

    def share_for(self, times: float) -> float:
        """The share at which σ₂ is this many times smaller, from det(FᵀF − σ₂²I) = 0."""
        bowl = self.whole
        strong, weak = np.sum(bowl.factor**2, axis=1)
        target = bowl.curvatures[-1] / 2 / times**2
        return math.sqrt(target * (strong - target) / (np.linalg.det(bowl.factor) ** 2 - target * weak))


@dataclass(frozen=True, eq=False)
class SolutionLine:
    """With σ₂ = 0, the line of coefficients that fit equally well, and the points to visit on it."""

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
        return max(
            math.hypot(*self.shortest), math.hypot(*self.svd.bowl.optimum) / 4, self.svd.bowl.minimum**0.5 / 4
        )

    def at(self, place: float) -> Floats:
        """A point of the line: 0 is the shortest, and 1 is at least as far out as the original answer."""
        along = self.svd.directions[1]
        offset = float((self.svd.bowl.optimum - self.shortest) @ along)
        reach = math.copysign(max(abs(offset), self._size), offset)
        return np.asarray(self.shortest + place * reach * along)
