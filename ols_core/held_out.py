"""Cross-validation of ridge and the lasso: each part of the rows is predicted from all the other parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_system
from ols_core.arrays import Floats, Indices, frozen
from ols_core.penalised import Centred, ridge


class Validation(NamedTuple):
    """The held-out loss at each penalty, and the penalty at which it is least."""

    losses: Floats
    best: float


def cross_validate(
    x: ArrayLike,
    y: ArrayLike,
    *,
    penalties: ArrayLike,
    method: Callable[..., Floats] = ridge,
    parts: int = 5,
    seed: int = 0,
) -> Validation:
    """Choose a penalty for `method`, which is `penalised.ridge` or `penalised.lasso`.

    >>> from ols_core.penalised import lasso
    >>> cross_validate([1, 2, 3, 4, 5], [3, 5, 7, 9, 11], penalties=[0, 1, 10], method=lasso).best
    0.0
    """
    losses = Folds.of(x, y, parts=parts, seed=seed).loss(penalties, method=method)
    return Validation(frozen(losses), float(np.ravel(np.asarray(penalties))[losses.argmin()]))


@dataclass(frozen=True, eq=False)
class Folds:
    """Row i is held out in `part[i]`. Each of `fitted` is standardised without its `held` rows."""

    x: Floats
    y: Floats
    part: Indices
    fitted: tuple[Centred, ...]
    held: tuple[Centred, ...]

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, parts: int = 5, seed: int = 0) -> "Folds":
        """Shuffle the rows into parts of nearly equal size."""
        columns, heights = as_system(x, y)
        parts = min(parts, len(heights))
        if parts < 2:
            raise ValueError("cross-validation needs at least two folds and two rows")
        part = np.random.default_rng(seed).permutation(len(heights)) % parts
        outs = part == np.arange(parts)[:, None]
        fitted, held = (
            tuple(Centred.of(columns[at], heights[at]) for at in masks) for masks in (~outs, outs)
        )
        return cls(frozen(columns), frozen(heights), frozen(part), fitted, held)

    def loss(self, penalty: ArrayLike, *, method: Callable[..., Floats] = ridge) -> Floats:
        """The mean squared error of all the rows, each while it is held out."""
        sums = [
            held.rows * fitted.loss_on(held, method(fitted, penalty=penalty))
            for fitted, held in zip(self.fitted, self.held, strict=True)
        ]
        return np.asarray(np.sum(sums, axis=0) / len(self.y))

    def residuals(self, rows: Indices, *, penalty: float) -> Floats:
        """The residuals of some rows from ridge without each part: (parts, rows)."""
        betas = np.array([fitted.coefficients(ridge(fitted, penalty=penalty)) for fitted in self.fitted])
        return np.asarray(self.y[rows] - betas[:, :1] - betas[:, 1:] @ self.x[rows].T)
