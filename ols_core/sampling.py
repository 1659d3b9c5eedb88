"""Sampling experiments on a straight line: declare a truth, redraw the noise many times, and refit.

A linear estimator is an array of weights, (2, n): its intercept and slope are `weights @ y`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr, stdtrit

from ols_core._numerics.inputs import as_predictors
from ols_core.arrays import Floats, Mask, frozen
from ols_core.fitting import Fit


def one_predictor(x: ArrayLike) -> Floats:
    """x as a single column that a line or a curve can be fitted along."""
    columns = as_predictors(x)
    if columns.shape[1] != 1 or not np.ptp(columns):
        raise ValueError("x must be a single column, with at least two different values")
    return columns[:, 0]


def noise_level(fit: Fit) -> float:
    """A standard deviation to simulate with: the fit's own or, if it is exact, a tenth of y's spread."""
    if fit.residual_sd > 0:
        return fit.residual_sd
    return float(np.std(fit.y - fit.y[0]) or abs(fit.y[0]) or 1) / 10


def noise(rows: int, *, draws: int, correlation: float = 0.0, seed: int = 0) -> Floats:
    """Gaussian noise of variance 1, (draws, rows), in which rows k apart have correlation ρᵏ.

    One seed gives every ρ the same shocks, so the noise changes smoothly with it.

    >>> noise(5, draws=3, correlation=0.9).shape
    (3, 5)
    """
    if not -1 < correlation < 1:
        raise ValueError(f"the correlation must lie between -1 and 1, not {correlation}")
    shocks = np.random.default_rng(seed).standard_normal((draws, rows))
    shocks[:, 1:] *= np.sqrt(1 - correlation**2)
    return _echo(shocks, correlation)


def fanned(x: ArrayLike, *, sigma: float, ratio: float) -> Floats:
    """Standard deviations that grow `ratio`-fold across x, with the same mean variance as `sigma`.

    >>> fanned([0, 1], sigma=5, ratio=7).round(9)
    array([1., 7.])
    """
    if not 0 < ratio < np.inf:
        raise ValueError(f"the ratio must be a positive number, not {ratio}")
    along = one_predictor(x)
    shape = 1 + (ratio - 1) * (along - along.min()) / np.ptp(along)
    return np.asarray(sigma * shape / np.sqrt(np.mean(shape**2)))


def line_weights(x: ArrayLike, *, sd: ArrayLike = 1.0, penalty: float = 0.0) -> Floats:
    """The estimator that minimises Σ (rᵢ / sdᵢ)² + λ slope²: least squares, weighted or ridge.

    >>> line_weights([-1, 0, 1]).round(3)
    array([[ 0.333,  0.333,  0.333],
           [-0.5  ,  0.   ,  0.5  ]])
    """
    along = one_predictor(x)
    if not (np.all(np.asarray(sd) > 0) and penalty >= 0):
        raise ValueError("standard deviations must be above zero, and the penalty zero or more")
    precision = np.ones_like(along) / np.asarray(sd, dtype=float) ** 2
    share = precision / precision.sum()
    # Centring in two stages loses nothing on timestamps.
    shifted = along - np.median(along)
    centred = shifted - share @ shifted
    slope = precision * centred / (precision @ centred**2 + penalty)
    return np.array([share - (share @ along) * slope, slope])


def end_point_weights(x: ArrayLike) -> Floats:
    """The estimator that joins the first row with the least x to the first with the greatest.

    >>> end_point_weights([1, 2, 5])[1]
    array([-0.25,  0.  ,  0.25])
    """
    along = one_predictor(x)
    ends = [along.argmin(), along.argmax()]
    weights = np.zeros((2, len(along)))
    weights[:, ends] = line_weights(along[ends])
    return weights


@dataclass(frozen=True, eq=False)
class Rivalry:
    """An unbiased slope's weights, as least squares' weights plus a perpendicular part.

    To be unbiased, the extra part must sum to zero against 1 and x, of which `ours` is a combination.
    `aside` is as long as `ours`, and the rival is `ours + reach × aside`.

    >>> x = [0, 1, 2, 3]
    >>> rivalry = Rivalry.of(x, end_point_weights(x))
    >>> round(rivalry.reach, 3), round(rivalry.widening(rivalry.reach), 3)
    (0.333, 1.054)
    """

    x: Floats
    ours: Floats
    aside: Floats
    reach: float

    @classmethod
    def of(cls, x: ArrayLike, rival: Floats) -> "Rivalry":
        along, ours = one_predictor(x), line_weights(x)[1]
        extra, length = rival[1] - ours, np.linalg.norm(ours)
        reach = float(np.linalg.norm(extra) / length)
        if reach < 1e-6:
            # The rival is least squares itself, so any perpendicular direction will do.
            extra, reach = _off_line(noise(len(along), draws=1), ours)[0], 0.0
        return cls(frozen(along), frozen(ours), frozen(extra * length / np.linalg.norm(extra)), reach)

    def weights(self, reach: float) -> Floats:
        """The estimator with that much of the perpendicular part in its slope, through the mean point."""
        slope = self.ours + reach * self.aside
        return np.array([1 / len(self.x) - self.x.mean() * slope, slope])

    @staticmethod
    def widening(reach: float) -> float:
        """How many times as long its weights are as ours, and so how many times as wide its spread."""
        return float(np.hypot(1, reach))


def best_penalty(*, slope: float, sigma: float) -> float:
    """λ = σ² / slope², at which ridge's slope has its least mean squared error. It needs the truth."""
    return (sigma / slope) ** 2


def t_multiple(rows: int, level: float) -> float:
    """How many standard errors a line's confidence interval reaches on each side.

    >>> round(t_multiple(50, 0.95), 2)
    2.01
    """
    return float(stdtrit(rows - 2, (1 + level) / 2))


def is_chance(misses: int, intervals: int, level: float) -> bool:
    """Whether so many misses lie in the middle 99% of what honest intervals give.

    >>> is_chance(7, 100, 0.95), is_chance(14, 100, 0.95)
    (True, False)
    """
    at_most, at_least = bdtr(misses, intervals, 1 - level), bdtr(intervals - misses, intervals, level)
    return bool(min(at_most, at_least) > 0.005)


def bell(deviations: Floats) -> Floats:
    """The Gaussian density at so many standard deviations from its centre, as a share of its peak."""
    return np.asarray(np.exp(-(deviations**2) / 2))


@dataclass(frozen=True, eq=False)
class Intervals:
    """The textbook confidence interval for the slope in each draw, and whether it misses the truth."""

    low: Floats
    high: Floats
    standard_errors: Floats
    missed: Mask


@dataclass(frozen=True, eq=False)
class Experiment:
    """Many tables with the same x and the same true line. `errors` is (draws, n).

    >>> x = np.arange(10)
    >>> experiment = Experiment.of(x, truth=[1, 2], sd=1)
    >>> [round(float(experiment.spread(w)[1]), 3) for w in (line_weights(x), end_point_weights(x))]
    [0.11, 0.157]
    """

    x: Floats
    truth: Floats
    sd: Floats
    correlation: float
    errors: Floats

    @classmethod
    def of(
        cls,
        x: ArrayLike,
        *,
        truth: ArrayLike,
        sd: ArrayLike,
        correlation: float = 0.0,
        draws: int = 200,
        seed: int = 0,
    ) -> "Experiment":
        """`sd` is one number or one a row, and `correlation` is between neighbours in x."""
        along = one_predictor(x)
        sizes = np.ones_like(along) * np.asarray(sd, dtype=float)
        if not np.all(sizes > 0):
            raise ValueError("the noise's standard deviation must be above zero")
        place = np.argsort(np.argsort(along, kind="stable"))
        errors = sizes * noise(len(along), draws=draws, correlation=correlation, seed=seed)[:, place]
        return cls(
            frozen(along), frozen(np.array(truth, dtype=float)), frozen(sizes), correlation, frozen(errors)
        )

    @property
    def mean(self) -> Floats:
        """The true line's height at each row."""
        return np.asarray(self.truth[0] + self.truth[1] * self.x)

    def centre(self, weights: Floats) -> Floats:
        """The exact mean intercept and slope of an estimator that, like all here, follows a shift in y."""
        middle = np.median(self.x)
        height = self.truth[0] + self.truth[1] * middle
        return np.asarray(weights @ (self.truth[1] * (self.x - middle)) + [height, 0])

    def estimates(self, weights: Floats) -> Floats:
        """The estimator's intercept and slope in each draw, (draws, 2)."""
        return self.centre(weights) + self.errors @ weights.T

    def spread(self, weights: Floats) -> Floats:
        """The exact standard deviations of its intercept and slope: √(wᵀΣw), or σ‖w‖ for plain noise."""
        scaled = (weights * self.sd)[:, np.argsort(self.x, kind="stable")]
        return np.asarray(np.sqrt(np.sum(scaled * (2 * _echo(scaled, self.correlation) - scaled), axis=1)))

    def typical_error(self, weights: Floats) -> Floats:
        """The exact root mean squared error of its intercept and slope: √(bias² + variance)."""
        return np.asarray(np.hypot(self.centre(weights) - self.truth, self.spread(weights)))

    def intervals(self, *, level: float = 0.95) -> Intervals:
        """Least squares' slope ± t × its reported standard error, which assumes plain noise."""
        spare = len(self.x) - 2
        if spare < 1 or not 0 < level < 1:
            raise ValueError("an interval needs at least three rows, and a level between 0 and 1")
        weights = line_weights(self.x)[1]
        slips = self.errors @ weights
        residuals = _off_line(self.errors, weights)
        standard_errors = np.sqrt(np.sum(residuals**2, axis=1) / spare) * np.linalg.norm(weights)
        slopes, half = self.truth[1] + slips, t_multiple(len(self.x), level) * standard_errors
        missed = np.abs(slips) > half
        return Intervals(
            frozen(slopes - half), frozen(slopes + half), frozen(standard_errors), frozen(missed)
        )


def _off_line(values: Floats, centred_x: Floats) -> Floats:
    """Each row of values, less its least-squares line. `centred_x` may have any scale."""
    tilt = np.outer(values @ centred_x, centred_x / (centred_x @ centred_x))
    return np.asarray(values - values.mean(axis=1, keepdims=True) - tilt)


def _echo(values: Floats, fade: float) -> Floats:
    """eᵢ = vᵢ + fade × eᵢ₋₁ along each row, by doubling the reach of the sum in each round."""
    echoed = values.copy()
    reach = 1
    while reach < values.shape[1] and fade**reach:
        echoed[:, reach:] += fade**reach * echoed[:, :-reach]
        reach *= 2
    return echoed
