"""Least squares as probability: the likelihood of a line, and the Gaussian posterior of its coefficients."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_system
from ols_core.arrays import Floats, frozen
from ols_core.fitting import Fit
from ols_core.formulas import unit_circle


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


def ml_sigma(fit: Fit) -> float:
    """√(RSS / n), the likeliest σ. It is zero for an exact fit, whose likelihood has no maximum."""
    return float(np.sqrt(fit.rss / fit.n))


def ellipse_mass(radius: float) -> float:
    """1 − exp(−radius² / 2): the share of a two-dimensional Gaussian within `radius` standard deviations.

    >>> round(ellipse_mass(1), 2)
    0.39
    """
    return float(-np.expm1(-(radius**2) / 2))


def ellipse_radius(mass: ArrayLike) -> Floats:
    """The inverse of `ellipse_mass`.

    >>> ellipse_radius([0.5, 0.95]).round(3)
    array([1.177, 2.448])
    """
    return np.asarray(np.sqrt(-2 * np.log1p(-np.asarray(mass))))


@dataclass(frozen=True, eq=False)
class GaussianPosterior:
    """A Gaussian over the coefficients, with density ∝ exp(−‖factor β − target‖² / 2).

    Before any rows it is the prior.
    With a flat prior on the intercept and a prior sd τ on the slopes, its peak is ridge with λ = σ² / τ².

    >>> design = [[1, 1], [1, 2], [1, 3], [1, 4], [1, 5]]
    >>> prior = GaussianPosterior.prior([np.inf, 0.1**0.5])
    >>> prior.given(design, [101, 103, 102, 105, 104], sigma=1).mean.round(9)
    array([101.8,   0.4])
    """

    factor: Floats
    target: Floats

    @classmethod
    def prior(cls, sd: ArrayLike, *, mean: ArrayLike = 0.0) -> "GaussianPosterior":
        """Independent coefficients, each with its own standard deviation. `np.inf` is a flat prior."""
        root_precision = 1 / _positive(sd, "a prior's standard deviation")
        return cls(frozen(np.diag(root_precision)), frozen(root_precision * np.asarray(mean, dtype=float)))

    def given(self, design: ArrayLike, y: ArrayLike, *, sigma: float) -> "GaussianPosterior":
        """The posterior after one more row of the design, or many."""
        p = len(self.target)
        weight = 1 / _positive(sigma, "the noise's standard deviation")
        rows = weight * np.column_stack(as_system(np.atleast_2d(design), np.atleast_1d(y)))
        stacked = np.vstack([rows, np.column_stack([self.factor, self.target])])
        # Heavy rows go first, or rounding would swamp the light ones.
        order = np.argsort(-np.abs(stacked[:, :p]).max(axis=1))
        triangle = np.asarray(np.linalg.qr(stacked[order], mode="r"))[:p]
        # A positive diagonal makes the factor unique, so that `draws` move smoothly as rows arrive.
        triangle = triangle * np.where(np.diag(triangle) < 0, -1, 1)[:, None]
        return GaussianPosterior(frozen(triangle[:, :p]), frozen(triangle[:, p]))

    @property
    def mean(self) -> Floats:
        """The centre, which is also the peak."""
        return self._solve(self.target)

    @property
    def sd(self) -> Floats:
        """The standard deviation of each coefficient."""
        return np.asarray(np.linalg.norm(self._solve(np.eye(len(self.target))), axis=1))

    def credible_interval(self, coefficient: int, *, mass: float = 0.95) -> tuple[float, float]:
        """The central interval that holds this share of one coefficient's probability."""
        marginal = NormalDist(self.mean[coefficient], self.sd[coefficient])
        return marginal.inv_cdf((1 - mass) / 2), marginal.inv_cdf((1 + mass) / 2)

    def ellipses(self, radii: ArrayLike) -> Floats:
        """The contours for two coefficients, `radii` standard deviations out: (radii, points, 2)."""
        # Solving, unlike an eigensystem, is indifferent to the coefficients' units.
        unit = self._solve(unit_circle(121).T).T
        return np.asarray(self.mean + np.reshape(radii, (-1, 1, 1)) * unit)

    def draws(self, count: int, *, seed: int = 0) -> Floats:
        """Coefficients drawn from the posterior, (count, p): a fan of lines."""
        noise = np.random.default_rng(seed).standard_normal((count, len(self.target)))
        return self._solve((self.target + noise).T).T

    def _solve(self, right: Floats) -> Floats:
        if not np.diag(self.factor).all():
            raise ValueError("a flat prior has no centre or spread: add a row, or give it a finite sd")
        # scipy's triangular solver wakes BLAS's threads, which costs far more than so small a solve.
        return np.asarray(np.linalg.solve(self.factor, right), dtype=float)


def _positive(value: ArrayLike, name: str) -> Floats:
    numbers = np.asarray(value, dtype=float)
    if not np.all(numbers > 0):
        raise ValueError(f"{name} must be above zero, not {value!r}")
    return numbers
