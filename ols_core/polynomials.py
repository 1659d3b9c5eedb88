"""Polynomial fits in Legendre's basis, so that what looks like overfitting is never rounding.

The penalty λ Σ k⁴βₖ² on the Legendre coefficients is added to the RSS. It spares the constant and falls
hardest on the wiggles: it is plain ridge on the columns Pₖ / k².
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import Legendre, legvander
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_degree
from ols_core.arrays import Floats, Indices, frozen
from ols_core.penalised import Centred, ridge
from ols_core.sampling import one_predictor

# Past this condition number of the basis, fewer than half of the digits of a fit are sure.
_WORST_CONDITION = 1e8
# Nearer than this to a leverage of 1, e / (1 − h) is spoilt by rounding.
_LEAST_FREEDOM = 1e-8
_BLOCK_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Polynomial:
    """The fits of one degree to one table, for any penalty. An array of penalties gives a row for each.

    >>> Polynomial.of([0, 1, 2, 3], [0, 1, 4, 9], degree=2).curve([5]).round(9)
    array([25.])
    """

    degree: int
    span: tuple[float, float]
    data: Centred

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, degree: int) -> "Polynomial":
        degree = as_degree(degree)
        along = one_predictor(x)
        span = (float(along.min()), float(along.max()))
        return cls(degree, span, Centred.of(_basis(x, span, degree), y, standardise=False))

    def curve(self, at: ArrayLike, *, penalty: ArrayLike = 0.0) -> Floats:
        """The fit's height at each x in `at`, inside the data's range or outside it."""
        return self.data.y_mean + ridge(self.data, penalty=penalty) @ self._columns(at).T

    def training_error(self, *, penalty: ArrayLike = 0.0) -> Floats:
        """The mean squared error on the rows it was fitted to."""
        return self.data.loss(ridge(self.data, penalty=penalty))

    def error_on(self, x: ArrayLike, y: ArrayLike, *, penalty: ArrayLike = 0.0) -> Floats:
        """The mean squared error on other rows."""
        other = Centred.of(_basis(x, self.span, self.degree), y, standardise=False)
        return self.data.loss_on(other, ridge(self.data, penalty=penalty))

    def _columns(self, at: ArrayLike) -> Floats:
        return _basis(at, self.span, self.degree) - self.data.x_mean


@dataclass(frozen=True, eq=False)
class NestedFits:
    """The fits of every degree to all of a table's rows, from one QR factorisation of the basis.

    A curve is given by its `weights` on polynomials that are orthonormal over the rows, and is measured from
    `level`. The fit of a degree keeps the first of the least-squares weights, and sets the rest to zero.

    >>> fits = NestedFits.of([0, 1, 2, 3, 4], [0, 1, 4, 9, 16], max_degree=9)
    >>> fits.highest_degree, (fits.level + fits.basis([5]) @ fits.weights(2)).round(9)
    (3, array([25.]))
    """

    x: Floats
    y: Floats
    span: tuple[float, float]
    level: float
    q: Floats
    r: Floats
    target: Floats
    leftover: float

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, max_degree: int) -> "NestedFits":
        """It stops short of a degree that could not be fitted with any one row left out."""
        along = one_predictor(x)
        heights = np.asarray(y, dtype=float)
        _, counts = np.unique(along, return_counts=True)
        degree = min(as_degree(max_degree), len(counts) - 1 - int(counts.min() == 1))
        span = (float(along.min()), float(along.max()))
        q, r = _factorised(along, span, degree)
        while np.linalg.cond(r) > _WORST_CONDITION:
            q = q[:, :-1]
            r = r[:-1, :-1]
        level = float(np.median(heights))
        target = (heights - level) @ q
        leftover = float(np.sum((heights - level - q @ target) ** 2))
        return cls(frozen(along), frozen(heights), span, level, q, frozen(r), frozen(target), leftover)

    @property
    def highest_degree(self) -> int:
        return len(self.target) - 1

    def basis(self, at: ArrayLike) -> Floats:
        """The orthonormal polynomials at any x: (len(at), highest_degree + 1)."""
        columns = _with_constant(at, self.span, self.highest_degree)
        return np.asarray(np.linalg.solve(self.r.T, columns.T).T, dtype=float)

    def kept(self, degree: float) -> Floats:
        """The share of each weight that a degree keeps. A degree of 2.5 keeps half of the cubic's."""
        return np.clip(degree + 1 - np.arange(len(self.target)), 0.0, 1.0)

    def weights(self, degree: float) -> Floats:
        return self.target * self.kept(degree)

    def training_error(self, weights: Floats) -> float:
        """The mean squared error of any curve."""
        return float(self.leftover + np.sum((self.target - weights) ** 2)) / len(self.y)

    def legendre_coefficients(self, weights: Floats) -> Floats:
        """From the constant up."""
        coefficients = np.linalg.solve(self.r, weights) / np.maximum(np.arange(len(weights)), 1) ** 2
        coefficients[0] += self.level
        return np.asarray(coefficients)

    def power_coefficients(self, weights: Floats, *, degree: int, ends: tuple[float, float]) -> Floats:
        """Of 1, v, v², …, where v is a linear function of x that runs between `ends` over the rows."""
        series = Legendre(self.legendre_coefficients(weights)[: degree + 1], domain=ends)
        coefficients = series.convert(kind=np.polynomial.Polynomial).coef
        return np.pad(coefficients, (0, degree + 1 - len(coefficients))).astype(float)

    def left_out_residuals(self, degree: int) -> Floats:
        """Each row's error when it is predicted by the fit to all the others: e / (1 − h)."""
        q = self.q[:, : degree + 1]
        freedom = 1 - np.einsum("ij,ij->i", q, q)
        residuals = (self.y - self.level - q @ self.target[: degree + 1]) / np.maximum(
            freedom, _LEAST_FREEDOM
        )
        for row in np.flatnonzero(freedom < _LEAST_FREEDOM):
            others = Polynomial.of(np.delete(self.x, row), np.delete(self.y, row), degree=degree)
            residuals[row] = self.y[row] - others.curve(self.x[row])[0]
        return np.asarray(residuals)

    @cached_property
    def cross_validation_errors(self) -> Floats:
        """The leave-one-out mean squared error of each degree."""
        degrees = range(self.highest_degree + 1)
        return frozen(np.array([np.mean(self.left_out_residuals(degree) ** 2) for degree in degrees]))

    def penalised_weights(self, penalty: float) -> Floats:
        """Of the highest degree."""
        directions, shares = self._shrinkage(penalty)
        return np.asarray(directions @ (shares * (self.target @ directions)))

    def penalised_cross_validation_errors(self, penalties: Floats) -> Floats:
        """Leave-one-out errors of the highest degree. They are infinite where rounding would spoil them."""
        directions, _ = self._shrinkage(0.0)
        squares = self.q @ directions
        squares **= 2
        errors = np.full(len(penalties), np.inf)
        for index, penalty in enumerate(penalties):
            _, shares = self._shrinkage(penalty)
            freedom = 1 - squares @ shares
            if freedom.min() > _LEAST_FREEDOM:
                residuals = self.y - self.level - self.q @ self.penalised_weights(penalty)
                errors[index] = np.mean((residuals / freedom) ** 2)
        return errors

    def _shrinkage(self, penalty: float) -> tuple[Floats, Floats]:
        """Directions of the weights, the constant first, and the share that ridge keeps of each."""
        u, singular, _ = np.linalg.svd(self.r[1:, 1:])
        directions = np.eye(len(self.r))
        directions[1:, 1:] = u
        return directions, np.append(1, singular**2 / (singular**2 + penalty))


@dataclass(frozen=True, eq=False)
class Split:
    """The rows to fit, and the rows held out to test the fit."""

    train: Indices
    held_out: Indices


@dataclass(frozen=True, eq=False)
class ErrorCurves:
    """The fit of each degree from 0 up, with its mean squared error on the two parts of a split."""

    fits: tuple[Polynomial, ...]
    training: Floats
    held_out: Floats
    rows_held_out: int

    @property
    def one_standard_error_limit(self) -> float:
        """One standard error above the least held-out error.

        The very least is often luck. A mean of m squared Gaussian errors varies by √(2/m).
        """
        rounding = 1e-20 * self.training[0]
        return float(self.held_out.min() * (1 + np.sqrt(2 / self.rows_held_out)) + rounding)

    @property
    def best_degree(self) -> int:
        """The lowest degree whose held-out error is within one standard error of the least."""
        return int(np.argmax(self.held_out <= self.one_standard_error_limit))


def split(x: ArrayLike, *, held_out_share: float = 0.3, seed: int = 0) -> Split:
    """Hold out random rows, but never the two ends, so that the test involves no extrapolation.

    >>> split([5, 1, 3])
    Split(train=array([0, 1]), held_out=array([2]))
    """
    order = np.argsort(np.ravel(x), kind="stable")
    if len(order) < 3 or not 0 < held_out_share < 1:
        raise ValueError("holding rows out needs at least three of them, and a share between 0 and 1")
    count = max(1, round(held_out_share * len(order)))
    held_out = np.sort(np.random.default_rng(seed).permutation(order[1:-1])[:count])
    return Split(frozen(np.delete(np.arange(len(order)), held_out)), frozen(held_out))


def error_curves(x: ArrayLike, y: ArrayLike, rows: Split, *, max_degree: int = 15) -> ErrorCurves:
    """Fit each degree up to `max_degree`, stopping sooner if the training x values cannot fix one.

    >>> x = np.arange(10)
    >>> curves = error_curves(x, x**2, split(x))
    >>> len(curves.fits) - 1, curves.best_degree
    (6, 2)
    """
    along = np.ravel(x)
    heights = np.asarray(y)
    fits = [Polynomial.of(along[rows.train], heights[rows.train], degree=0)]
    for degree in range(1, max_degree + 1):
        candidate = Polynomial.of(along[rows.train], heights[rows.train], degree=degree)
        singular = candidate.data.singular_values
        if len(singular) < degree or singular[0] > _WORST_CONDITION * singular[-1]:
            break
        fits.append(candidate)
    training = np.array([each.training_error() for each in fits])
    held_out = np.array([each.error_on(along[rows.held_out], heights[rows.held_out]) for each in fits])
    return ErrorCurves(tuple(fits), frozen(training), frozen(held_out), len(rows.held_out))


def _rescaled(x: ArrayLike, span: tuple[float, float]) -> Floats:
    low, high = span
    return np.asarray(2 * (np.ravel(x) - low) / (high - low) - 1, dtype=float)


def _factorised(x: Floats, span: tuple[float, float], degree: int) -> tuple[Floats, Floats]:
    """QR of the basis, a block of rows at a time, since numpy's needs room for several copies."""
    count = max(1, len(x) // _BLOCK_ROWS)
    q = np.empty((len(x), degree + 1))
    blocks = np.array_split(q, count)
    triangles = []
    for block, part in zip(blocks, np.array_split(x, count), strict=True):
        block[:], triangle = np.linalg.qr(_with_constant(part, span, degree))
        triangles.append(triangle)
    rotations, r = np.linalg.qr(np.vstack(triangles))
    for block, rotation in zip(blocks, np.split(rotations, count), strict=True):
        block[:] = block @ rotation
    return q, np.asarray(r, dtype=float)


def _with_constant(x: ArrayLike, span: tuple[float, float], degree: int) -> Floats:
    return np.asarray(legvander(_rescaled(x, span), degree) / np.maximum(np.arange(degree + 1), 1) ** 2)


def _basis(x: ArrayLike, span: tuple[float, float], degree: int) -> Floats:
    """Pₖ / k² for k = 1 … degree, with the span mapped to [−1, 1]."""
    return _with_constant(x, span, degree)[:, 1:]
