"""Ridge, RSS + λ‖b‖², and the lasso, RSS + λ‖b‖₁, where b holds the slopes: the intercept goes free.

Slopes are on the columns as `Centred` scales them, and `Centred.coefficients` restores the data's units.
An array of penalties gives a path, with one row of slopes for each. `held_out.cross_validate` chooses one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_column, as_predictors
from ols_core.arrays import Floats, frozen
from ols_core.problem import Problem
from ols_core.rescaling import Rescaling


@dataclass(frozen=True, eq=False)
class Centred:
    """A table reduced, once, by the SVD of its centred columns Z = UΣVᵀ.

    RSS(b) = leftover + ‖target − factor b‖², where target = Uᵀy and factor = ΣVᵀ. Directions in which Z has
    no spread are left out.

    >>> data = Centred.of([1, 2, 3, 4, 5], [101, 103, 102, 105, 104], standardise=False)
    >>> data.coefficients(ridge(data, penalty=10)).round(9)
    array([101.8,   0.4])
    """

    rows: int
    x_mean: Floats
    x_scale: Floats
    y_mean: float
    singular_values: Floats
    directions: Floats
    factor: Floats
    target: Floats
    leftover: float

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, *, standardise: bool = True) -> "Centred":
        """x is (n,) or (n, p). Standardising gives each column a mean square of 1."""
        given = as_predictors(x)
        both = np.column_stack([given, as_column(y, "y", rows=len(given))])
        # Taking the median off first is exact for ties and for timestamps.
        middle = np.median(both, axis=0)
        shift = np.mean(both - middle, axis=0)
        centred = both - middle - shift
        mean = middle + shift
        spread = centred[:, :-1].std(axis=0)
        scale = np.where(standardise & (spread > 0), spread, 1.0)
        columns = centred[:, :-1] / scale
        response = centred[:, -1]

        u, singular, vt = np.linalg.svd(columns, full_matrices=False)
        kept = singular > np.finfo(float).eps * max(both.shape) * singular.max(initial=0)
        u = u[:, kept]
        target = response @ u
        return cls(
            rows=len(both),
            x_mean=frozen(mean[:-1]),
            x_scale=frozen(scale),
            y_mean=float(mean[-1]),
            singular_values=frozen(singular[kept]),
            directions=frozen(vt[kept]),
            factor=frozen(u.T @ columns),
            target=frozen(target),
            leftover=float(np.sum((response - u @ target) ** 2)),
        )

    def standardised(self, x: ArrayLike) -> Floats:
        """Rows of predictors, as the slopes see them."""
        return np.asarray((as_predictors(x) - self.x_mean) / self.x_scale)

    def coefficients(self, slopes: ArrayLike) -> Floats:
        """The intercept and the slopes in the data's own units."""
        beta = np.insert(np.asarray(slopes, dtype=float), 0, self.y_mean, axis=-1)
        return Rescaling(self.x_mean, self.x_scale).to_original(beta)

    def loss(self, slopes: ArrayLike) -> Floats:
        """The mean squared error on the table's own rows."""
        misfit = self.target - np.asarray(slopes) @ self.factor.T
        return np.asarray((self.leftover + np.sum(misfit**2, axis=-1)) / self.rows)

    def rss(self, slopes: ArrayLike) -> float:
        return self.rows * float(self.loss(slopes))

    def ridge_cost(self, slopes: ArrayLike, *, penalty: float) -> Floats:
        """λ‖b‖² / n: what ridge adds to `loss`."""
        return np.asarray(penalty * np.sum(np.square(slopes), axis=-1) / self.rows)

    def loss_on(self, other: "Centred", slopes: ArrayLike) -> Floats:
        """The mean squared error on another table's rows: the spread of the errors, plus their mean²."""
        raw = np.asarray(slopes) / self.x_scale
        mean_error = other.y_mean - self.y_mean - raw @ (other.x_mean - self.x_mean)
        return np.asarray(other.loss(raw * other.x_scale) + mean_error**2)

    def bowl(self, *, penalty: float = 0.0) -> Problem:
        """(RSS + λ‖b‖²) / n over the slopes, for drawing its contours."""
        slopes = ridge(self, penalty=penalty)
        if not penalty and len(self.singular_values) < len(slopes):
            raise ValueError("the columns are dependent, so the loss has no single minimum: add a penalty")
        stacked = np.vstack([self.factor, np.sqrt(penalty) * np.eye(len(slopes))])
        factor = np.linalg.qr(stacked, mode="r") / np.sqrt(self.rows)
        minimum = self.loss(slopes) + self.ridge_cost(slopes, penalty=penalty)
        return Problem(frozen(factor), frozen(slopes), float(minimum))


def shrinkage(data: Centred, *, penalty: ArrayLike) -> Floats:
    """σᵢ² / (σᵢ² + λ): the share of the least-squares fit that ridge keeps along each of `data.directions`.

    >>> shrinkage(Centred.of([1, 2, 3, 4], [1, 3, 2, 5]), penalty=12).round(9)
    array([0.25])
    """
    return np.asarray(data.singular_values**2 / (data.singular_values**2 + _checked(penalty)[..., None]))


def ridge(data: Centred, *, penalty: ArrayLike) -> Floats:
    """b = V diag(σᵢ / (σᵢ² + λ)) Uᵀy.

    >>> ridge(Centred.of([-1, 1], [0, 4]), penalty=[0, 2]).round(9).tolist()
    [[2.0], [1.0]]
    """
    return _ridge_of(data, data.target, penalty)


def resampled_ridge(
    data: Centred, *, penalty: float, sigma: float, draws: int = 200, seed: int = 0
) -> Floats:
    """Ridge slopes, (draws, p), for tables simulated as the least-squares fit plus noise of size `sigma`.

    Uᵀ turns Gaussian noise into Gaussian noise, so no rows are drawn. One seed gives every λ the same tables.
    """
    noise = sigma * np.random.default_rng(seed).standard_normal((draws, len(data.target)))
    return _ridge_of(data, data.target + noise, penalty)


def singular_parts(data: Centred, *, penalty: float) -> Floats:
    """The ridge slopes as a sum of vectors, one along each of `data.directions`.

    >>> singular_parts(Centred.of([-1, 1], [0, 4]), penalty=2).round(9)
    array([[1.]])
    """
    return np.asarray((data.directions @ ridge(data, penalty=penalty))[:, None] * data.directions)


class SlopeErrors(NamedTuple):
    """How far refitted slopes lie from the true ones, where total² = bias² + spread²."""

    bias: Floats  # the distance from the truth to the refits' mean
    spread: Floats  # their root-mean-square distance from that mean
    total: Floats  # their root-mean-square distance from the truth


def slope_errors(data: Centred, *, penalty: ArrayLike, sigma: float) -> SlopeErrors:
    """The exact errors of `resampled_ridge`, whose truth is the least-squares fit.

    >>> errors = slope_errors(Centred.of([-1, 1], [0, 3]), penalty=[0, 2], sigma=8**0.5)
    >>> errors.bias.round(9), errors.spread.round(9), errors.total.round(9)
    (array([0.  , 0.75]), array([2., 1.]), array([2.  , 1.25]))
    """
    kept = shrinkage(data, penalty=penalty)
    bias = np.linalg.norm((1 - kept) * data.target / data.singular_values, axis=-1)
    spread = np.linalg.norm(kept * sigma / data.singular_values, axis=-1)
    return SlopeErrors(bias, spread, np.hypot(bias, spread))


def lasso(data: Centred, *, penalty: ArrayLike) -> Floats:
    """Coordinate descent: set each slope in turn to its best value, which may be exactly zero.

    >>> lasso(Centred.of([-1, 1], [0, 4]), penalty=[0, 4, 9]).round(9).tolist()
    [[2.0], [1.0], [0.0]]
    """
    penalties = _checked(penalty)
    gram = data.factor.T @ data.factor
    moments = data.target @ data.factor
    path = np.zeros((*penalties.shape, len(moments)))
    slopes = np.zeros(len(moments))
    for index, value in np.ndenumerate(penalties):
        slopes = _coordinate_descent(gram, moments, value / 2, slopes)
        path[index] = slopes
    return path


def ridge_penalties(data: Centred, *, count: int = 60) -> Floats:
    """Rising penalties, from keeping 99% of the weakest direction to keeping 1% of the strongest."""
    squares = data.singular_values**2 if len(data.singular_values) else np.ones(1)
    return np.geomspace(squares[-1] / 99, squares[0] * 99, count)


def lasso_limit(data: Centred) -> float:
    """2 max|Zᵀy|, the penalty at which the last slope reaches zero; or 1, if they are all zero already."""
    return float(2 * np.abs(data.target @ data.factor).max() or 1.0)


def first_zero(data: Centred) -> float:
    """The least lasso penalty at which a slope is zero. Until then, b = b̂ − λ (ZᵀZ)⁻¹ sign(b̂) / 2.

    >>> round(first_zero(Centred.of([-1, 1], [0, 4])), 9)
    8.0
    """
    start = ridge(data, penalty=0)
    if not start.all():
        return 0.0
    drift = (data.directions @ np.sign(start) / data.singular_values**2) @ data.directions / 2
    return float(1 / np.max(drift / start))


def _checked(penalty: ArrayLike) -> Floats:
    penalties = np.array(penalty, dtype=float)
    if not np.all(np.isfinite(penalties) & (penalties >= 0)):
        raise ValueError("a penalty must be a finite number, zero or more")
    return penalties


def _ridge_of(data: Centred, target: Floats, penalty: ArrayLike) -> Floats:
    return np.asarray((shrinkage(data, penalty=penalty) * target / data.singular_values) @ data.directions)


def _coordinate_descent(gram: Floats, moments: Floats, threshold: float, start: Floats) -> Floats:
    slopes = start.copy()
    for _ in range(1000):
        for j in np.flatnonzero(np.diag(gram)):
            moment = moments[j] - gram[j] @ slopes + gram[j, j] * slopes[j]
            soft_thresholded = moment - np.clip(moment, -threshold, threshold)
            slopes[j] = soft_thresholded / gram[j, j]
        _active_set_step(gram, moments, threshold, slopes)
        # The optimality conditions: zᵀe is λ/2 with the slope's sign, or within ±λ/2 where the slope is zero.
        scores = moments - gram @ slopes
        violations = np.where(
            slopes, np.abs(scores - threshold * np.sign(slopes)), np.abs(scores) - threshold
        )
        if np.all(violations <= 1e-13 * (np.abs(moments) + np.abs(gram) @ np.abs(slopes))):
            return slopes
    raise ValueError("the lasso does not settle on these columns: leave out a nearly dependent one")


def _active_set_step(gram: Floats, moments: Floats, threshold: float, slopes: Floats) -> None:
    """Head straight for the best slopes with the present signs, dropping any that reach zero on the way.

    One slope at a time, collinear columns would take millions of sweeps to go down their valley.
    """
    while slopes.any():
        active = np.flatnonzero(slopes)
        block = gram[np.ix_(active, active)]
        downhill = (moments - gram @ slopes - threshold * np.sign(slopes))[active]
        # The slight damping keeps dependent columns solvable, and does not move the minimum.
        step = np.linalg.solve(block + 1e-14 * np.diag(np.diag(block)), downhill)
        overshoot = -step / slopes[active]
        slopes[active] += step / max(overshoot.max(), 1)
        if overshoot.max() < 1:
            return
        slopes[active[overshoot.argmax()]] = 0
