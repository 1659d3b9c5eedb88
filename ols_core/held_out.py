"""Cross-validation of ridge: each part of the rows is predicted from all the other parts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.inputs import as_system
from ols_core.penalised import Centred, ridge


@dataclass(frozen=True, eq=False)
class Folds:
    """Row i is held out in `part[i]`. Each of `fitted` is standardised without its `held` rows.

    >>> folds = Folds.of([1, 2, 3, 4, 5], [3, 5, 7, 9, 11])
    >>> int(folds.loss([0, 1, 10]).argmin())
    0
    """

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

    def loss(self, penalty: ArrayLike) -> Floats:
        """The mean squared error of all the rows, each while it is held out."""
        sums = [
            held.rows * fitted.loss_on(held, ridge(fitted, penalty=penalty))
            for fitted, held in zip(self.fitted, self.held, strict=True)
        ]
        return np.asarray(np.sum(sums, axis=0) / len(self.y))

    def residuals(self, rows: Indices, *, penalty: float) -> Floats:
        """The residuals of some rows from the fit without each part: (parts, rows)."""
        betas = np.array([fitted.coefficients(ridge(fitted, penalty=penalty)) for fitted in self.fitted])
        return np.asarray(self.y[rows] - betas[:, :1] - betas[:, 1:] @ self.x[rows].T)
