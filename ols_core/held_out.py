"""Cross-validation of ridge and the lasso: each part of the rows is predicted from all the other parts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_system
from ols_core.arrays import Floats, Indices, frozen
from ols_core.formulas import predict
from ols_core.penalised import Centred, ridge, shrinkage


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
    return Folds.of(x, y, parts=parts, seed=seed).validate(penalties, method=method)


@dataclass(frozen=True, eq=False)
class Folds:
    """A table split for cross-validation, where row i is held out in `part[i]`.

    Each part has a `training` table, which is standardised without its rows, and a `held_out` one.
    """

    x: Floats
    y: Floats
    part: Indices
    training: tuple[Centred, ...]
    held_out: tuple[Centred, ...]

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, parts: int = 5, seed: int = 0) -> "Folds":
        """Shuffle the rows into parts of nearly equal size."""
        columns, response = as_system(x, y)
        parts = min(parts, len(response))
        if parts < 2:
            raise ValueError("cross-validation needs at least two folds and two rows")
        part = np.random.default_rng(seed).permutation(len(response)) % parts
        masks = part == np.arange(parts)[:, None]
        training = tuple(Centred.of(columns[~mask], response[~mask]) for mask in masks)
        held_out = tuple(Centred.of(columns[mask], response[mask]) for mask in masks)
        return cls(frozen(columns), frozen(response), frozen(part), training, held_out)

    def __len__(self) -> int:
        return len(self.training)

    def loss(self, penalty: ArrayLike, *, method: Callable[..., Floats] = ridge) -> Floats:
        """The mean squared error of all the rows, each while it is held out."""
        sums = [
            held_out.rows * training.loss_on(held_out, method(training, penalty=penalty))
            for training, held_out in zip(self.training, self.held_out, strict=True)
        ]
        return np.asarray(np.sum(sums, axis=0) / len(self.y))

    def validate(self, penalties: ArrayLike, *, method: Callable[..., Floats] = ridge) -> Validation:
        """Try each penalty, and choose the one with the least held-out loss."""
        losses = self.loss(penalties, method=method)
        best = np.ravel(np.asarray(penalties))[losses.argmin()]
        return Validation(frozen(losses), float(best))

    def residuals(self, rows: Indices, *, penalty: float) -> Floats:
        """The residuals of some rows from ridge without each part: (parts, rows)."""
        fits = [training.coefficients(ridge(training, penalty=penalty)) for training in self.training]
        return np.asarray(self.y[rows] - predict(fits, self.x[rows]))


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    """Ridge's cross-validation with one row in each fold, which needs no shuffle and no refits.

    The columns are standardised once, on all the rows.

    >>> LeaveOneOut.of([0, 1, 2], [0, 0, 3]).residuals(0).round(9)
    array([ 3. , -1.5,  3. ])
    """

    data: Centred
    left_vectors: Floats
    centred_y: Floats

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> "LeaveOneOut":
        columns, response = as_system(x, y)
        data = Centred.of(columns, response)
        standardised = data.standardised(columns)
        left_vectors = (standardised - standardised.mean(axis=0)) @ data.directions.T / data.singular_values
        centred_y = response - data.y_mean
        return cls(data, frozen(left_vectors), frozen(centred_y - centred_y.mean()))

    def residuals(self, penalty: float) -> Floats:
        """eᵢ / (1 − hᵢ). It is NaN for a row of leverage 1, which the other rows cannot predict."""
        kept = shrinkage(self.data, penalty=penalty)
        residuals = self.centred_y - self.left_vectors @ (kept * self.data.target)
        room = 1 - 1 / self.data.rows - self.left_vectors**2 @ kept
        return np.asarray(residuals / np.where(room > 1e-12, room, np.nan))

    def loss(self, penalty: float) -> float:
        """The mean squared error of all the rows, each while it is held out."""
        return float(np.mean(self.residuals(penalty) ** 2))
