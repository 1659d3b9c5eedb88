"""Polynomial fits in Legendre's basis, so that what looks like overfitting is never rounding.

The penalty λ Σ k⁴βₖ² on the Legendre coefficients is added to the RSS. It spares the constant and falls
hardest on the wiggles: it is plain ridge on the columns Pₖ / k².
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import leg2poly, legvander, poly2leg
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_degree
from ols_core.arrays import Floats, Indices, frozen
from ols_core.penalised import Centred, ridge
from ols_core.sampling import one_predictor

# Past this condition number of the basis, fewer than half of the digits of a fit are sure.
_WORST_CONDITION = 1e8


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

    def power_coefficients(self) -> Floats:
        """The unpenalised fit's coefficients for the columns that `powers` gives."""
        legendre = self.legendre_coefficients()
        constant = self.curve(self.span[1])[0] - legendre.sum()
        coefficients = leg2poly(np.append(constant, legendre))
        return np.pad(coefficients, (0, self.degree + 1 - len(coefficients)))

    def power_loss(self, coefficients: Floats) -> float:
        """The training error of any coefficients for the columns that `powers` gives."""
        legendre = poly2leg(coefficients)
        legendre = np.pad(legendre, (0, self.degree + 1 - len(legendre)))
        slopes = legendre[1:] * np.arange(1, self.degree + 1) ** 2
        offset = legendre[0] + slopes @ self.data.x_mean - self.data.y_mean
        return float(self.data.loss(slopes) + offset**2)

    def powers(self, at: ArrayLike) -> Floats:
        """The columns 1, u, u², …, where u is x rescaled so that the data runs from −1 to 1."""
        return np.vander(_rescaled(at, self.span), self.degree + 1, increasing=True)

    def legendre_coefficients(self, *, penalty: ArrayLike = 0.0) -> Floats:
        """β₁ … of the Legendre polynomials, which are what the penalty charges for."""
        return np.asarray(ridge(self.data, penalty=penalty) / np.arange(1, self.degree + 1) ** 2)

    def spread(self, at: ArrayLike, *, sigma: float) -> Floats:
        """The standard deviation of the fit's height, over tables with noise of size `sigma`."""
        weights = self._columns(at) @ self.data.directions.T / self.data.singular_values
        return np.asarray(sigma * np.sqrt(1 / self.data.rows + np.sum(weights**2, axis=1)))

    def _columns(self, at: ArrayLike) -> Floats:
        return _basis(at, self.span, self.degree) - self.data.x_mean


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


def _basis(x: ArrayLike, span: tuple[float, float], degree: int) -> Floats:
    """Pₖ / k² for k = 1 … degree, with the span mapped to [−1, 1]."""
    return np.asarray(legvander(_rescaled(x, span), degree)[:, 1:] / np.arange(1, degree + 1) ** 2)
