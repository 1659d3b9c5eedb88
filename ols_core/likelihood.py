"""Least squares as probability: the likelihood of a line, and a Gaussian belief about its coefficients."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from ols_core.arrays import Floats, frozen
from ols_core.fitting import Fit
from ols_core.inputs import as_system
from ols_core.problem import Problem


def gaussian_log_likelihood(mean_square: ArrayLike, *, sigma: ArrayLike, rows: int = 1) -> Floats:
    """−n (log(σ√2π) + mean r² / 2σ²). Pass `problem.loss(β)` for a table, or r² for one row.

    >>> gaussian_log_likelihood([0, 1], sigma=1, rows=10).round(4)
    array([ -9.1894, -14.1894])
    """
    width = _positive(sigma, "the noise's standard deviation")
    return np.asarray(-rows * (np.log(width * np.sqrt(2 * np.pi)) + np.asarray(mean_square) / (2 * width**2)))


def laplace_log_likelihood(mean_absolute: ArrayLike, *, scale: ArrayLike, rows: int = 1) -> Floats:
    """−n (log 2b + mean |r| / b). The likeliest b is the mean |r| itself.

    >>> laplace_log_likelihood(2, scale=0.5, rows=10)
    array(-40.)
    """
    width = _positive(scale, "the noise's scale")
    return np.asarray(-rows * (np.log(2 * width) + np.asarray(mean_absolute) / width))


def gaussian_density(residuals: ArrayLike, *, sigma: float) -> Floats:
    """exp(−r² / 2σ²) / σ√2π.

    >>> gaussian_density([0, 1], sigma=1).round(4)
    array([0.3989, 0.242 ])
    """
    return np.exp(gaussian_log_likelihood(np.asarray(residuals, dtype=float) ** 2, sigma=sigma))


def laplace_density(residuals: ArrayLike, *, scale: float) -> Floats:
    """exp(−|r| / b) / 2b.

    >>> laplace_density([0, -1], scale=1).round(4)
    array([0.5   , 0.1839])
    """
    return np.exp(laplace_log_likelihood(np.abs(residuals), scale=scale))


def ml_sigma(fit: Fit) -> float:
    """√(RSS / n), the likeliest σ. It is zero for an exact fit, whose likelihood has no maximum."""
    return float(np.sqrt(fit.rss / fit.n))


def ellipse_mass(radius: float) -> float:
    """1 − exp(−radius² / 2): the share of a two-dimensional Gaussian within `radius` standard deviations.

    >>> round(ellipse_mass(1), 2)
    0.39
    """
    return float(-np.expm1(-(radius**2) / 2))


@dataclass(frozen=True, eq=False)
class Belief:
    """A Gaussian over the coefficients, with density ∝ exp(−‖factor β − target‖² / 2).

    With a flat prior on the intercept and a prior sd τ on the slopes, its peak is ridge with λ = σ² / τ².

    >>> design = [[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]]
    >>> prior = Belief.prior([np.inf, 0.1**0.5])
    >>> prior.given(design, [101, 103, 102, 105, 104], sigma=1).mean.round(9)
    array([101.8,   0.4])
    """

    factor: Floats
    target: Floats

    @classmethod
    def prior(cls, sd: ArrayLike, *, mean: ArrayLike = 0.0) -> "Belief":
        """Independent coefficients, each with its own standard deviation. `np.inf` is a flat prior."""
        sharpness = 1 / _positive(sd, "a prior's standard deviation")
        return cls(frozen(np.diag(sharpness)), frozen(sharpness * np.asarray(mean, dtype=float)))

    def given(self, design: ArrayLike, y: ArrayLike, *, sigma: float, weight: float = 1.0) -> "Belief":
        """The belief after one more row of the design, or many. A weight from 0 to 1 fades them in."""
        if not weight >= 0:
            raise ValueError(f"the weight must be zero or more, not {weight}")
        p = len(self.target)
        trust = np.sqrt(weight) / _positive(sigma, "the noise's standard deviation")
        seen = trust * np.column_stack(as_system(np.atleast_2d(design), np.atleast_1d(y)))
        stacked = np.vstack([seen, np.column_stack([self.factor, self.target])])
        # Heavy rows go first, or rounding would swamp the light ones.
        order = np.argsort(-np.abs(stacked[:, :p]).max(axis=1))
        triangle = np.asarray(np.linalg.qr(stacked[order], mode="r"))[:p]
        # A positive diagonal makes the factor unique, so that `draws` move smoothly as rows arrive.
        triangle = triangle * np.where(np.diag(triangle) < 0, -1, 1)[:, None]
        return Belief(frozen(triangle[:, :p]), frozen(triangle[:, p]))

    @property
    def mean(self) -> Floats:
        """The centre, which is also the peak."""
        return self._solve(self.target)

    @property
    def covariance(self) -> Floats:
        inverse = self._solve(np.eye(len(self.target)))
        return inverse @ inverse.T

    def ellipses(self, radii: ArrayLike) -> Floats:
        """The contours of a two-coefficient belief, `radii` standard deviations out: (radii, points, 2)."""
        return Problem(self.factor, self.mean, 0.0).contours(np.square(radii))

    def draws(self, count: int, *, seed: int = 0) -> Floats:
        """Coefficients drawn from the belief, (count, p): a fan of lines."""
        noise = np.random.default_rng(seed).standard_normal((count, len(self.target)))
        return self._solve((self.target + noise).T).T

    def _solve(self, right: Floats) -> Floats:
        if not np.diag(self.factor).all():
            raise ValueError("a flat prior has no centre or spread: add a row, or give it a finite sd")
        return np.asarray(solve_triangular(self.factor, right))


def _positive(value: ArrayLike, name: str) -> Floats:
    numbers = np.asarray(value, dtype=float)
    if not np.all(numbers > 0):
        raise ValueError(f"{name} must be above zero, not {value!r}")
    return numbers
