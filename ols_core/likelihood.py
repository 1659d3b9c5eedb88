"""Least squares as probability: the likelihood of a line, and a Gaussian belief about its coefficients."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ols_core._numerics.inputs import as_system
from ols_core.arrays import Floats, Indices, Mask, frozen
from ols_core.fitting import Fit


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


def noise_shape(residuals: ArrayLike, *, sigma: float, laplace: float = 0.0) -> tuple[Floats, Floats]:
    """The density of noise of standard deviation σ, and its negative logarithm above the least.

    The noise is Gaussian, or for the share `laplace` of the rows it is Laplace's.

    >>> np.round(noise_shape([0, 1], sigma=1), 4).tolist()
    [[0.3989, 0.242], [0.0, 0.5]]
    """
    sizes = np.abs(np.append(0.0, residuals))
    logs = np.array(
        [
            gaussian_log_likelihood(sizes**2, sigma=sigma),
            laplace_log_likelihood(sizes, scale=sigma / np.sqrt(2)),
        ]
    )
    with np.errstate(divide="ignore"):
        mixed = np.logaddexp(*(logs + np.log([[1 - laplace], [laplace]])))
    return np.exp(mixed[1:]), np.asarray(mixed[0] - mixed[1:])


def towards_negative_log(surprise: Floats, *, edge: float, amount: float, lowest: float = 0.0) -> Floats:
    """A curve e⁻ˢ on its way to s / edge. By half-way its logarithm is taken, and then it turns over.

    Past the edge the logarithm falls no further than `lowest`.

    >>> [towards_negative_log(np.array([0, 1]), edge=4, amount=a).round(2).tolist() for a in (0, 0.5, 1)]
    [[1.0, 0.37], [1.0, 0.75], [0.0, 0.25]]
    """
    power, turned = max((1 - 2 * amount) / max(edge, 1) ** amount, 1e-12), max(2 * amount - 1, 0)
    # A power of the curve, rescaled, tends to its logarithm as the power tends to zero.
    fallen = np.expm1(-power * surprise) / np.expm1(-power * edge) * (1 - power * np.exp(-edge))
    return np.asarray((1 - turned) * np.maximum(1 - fallen, lowest) + turned * surprise / edge)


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

    def given(self, design: ArrayLike, y: ArrayLike, *, sigma: float) -> "Belief":
        """The belief after one more row of the design, or many."""
        p = len(self.target)
        trust = 1 / _positive(sigma, "the noise's standard deviation")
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

    def ellipses(self, radii: ArrayLike) -> Floats:
        """The contours of a two-coefficient belief, `radii` standard deviations out: (radii, points, 2)."""
        angle = np.linspace(0, 2 * np.pi, 121)
        # Solving, unlike an eigensystem, is indifferent to the coefficients' units.
        unit = self._solve(np.array([np.cos(angle), np.sin(angle)])).T
        return np.asarray(self.mean + np.reshape(radii, (-1, 1, 1)) * unit)

    def draws(self, count: int, *, seed: int = 0) -> Floats:
        """Coefficients drawn from the belief, (count, p): a fan of lines."""
        noise = np.random.default_rng(seed).standard_normal((count, len(self.target)))
        return self._solve((self.target + noise).T).T

    def _solve(self, right: Floats) -> Floats:
        if not np.diag(self.factor).all():
            raise ValueError("a flat prior has no centre or spread: add a row, or give it a finite sd")
        # scipy's triangular solver wakes BLAS's threads, which costs far more than so small a solve.
        return np.asarray(np.linalg.solve(self.factor, right), dtype=float)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows in their order of arrival, as the triangular factor of [X, y] after each of `counts` rows.

    The first fifty arrive singly and the rest in growing batches, so there are few factors for any n.

    >>> evidence = Evidence.of([[1], [1], [1]], [3, 6, 0])
    >>> evidence.update(Belief.prior([1]), rows=2, sigma=1).mean.round(9)
    array([3.])
    """

    counts: Floats
    triangles: tuple[Floats, ...]

    @classmethod
    def of(cls, design: ArrayLike, y: ArrayLike) -> "Evidence":
        both = np.column_stack(as_system(design, y))
        singly = min(len(both), 50)
        counts = np.union1d(np.arange(singly + 1), np.geomspace(singly, len(both), 60).round().astype(int))
        triangles = [np.zeros((1, both.shape[1]))]
        for start, stop in pairwise(counts):
            triangles.append(np.asarray(np.linalg.qr(np.vstack([triangles[-1], both[start:stop]]), mode="r")))
        return cls(frozen(counts.astype(float)), tuple(map(frozen, triangles)))

    def update(self, prior: Belief, *, rows: float, sigma: float) -> Belief:
        """The belief after this many rows. Between two counts, the next batch has part of its weight."""
        place = float(np.interp(rows, self.counts, np.arange(len(self.counts))))
        before = min(int(place), len(self.counts) - 2)
        part = place - before
        seen = np.vstack(
            [np.sqrt(1 - part) * self.triangles[before], np.sqrt(part) * self.triangles[before + 1]]
        )
        return prior.given(seen[:, :-1], seen[:, -1], sigma=sigma)


@dataclass(frozen=True, eq=False)
class SlopeEvidence:
    """What the first `rows` say with a free intercept: a bell of width `sd` round their `line`'s slope."""

    rows: int
    line: Floats
    sd: float

    @classmethod
    def scant(cls, evidence: Evidence, *, sigma: float) -> "SlopeEvidence":
        """Stop where the slope is nearest 3.5 widths from zero, so that a prior there still has a say."""
        flat, counts = Belief.prior([np.inf, np.inf]), evidence.counts[3:]
        beliefs = {int(rows): evidence.update(flat, rows=rows, sigma=sigma) for rows in counts}
        sharpest = beliefs[max(beliefs)].factor[1, 1]
        sloped = [rows for rows, belief in beliefs.items() if belief.factor[1, 1] > 1e-6 * sharpest]
        rows = min(sloped, key=lambda rows: abs(abs(beliefs[rows].target[1]) - 3.5))
        return cls(rows, frozen(beliefs[rows].mean), float(1 / beliefs[rows].factor[1, 1]))

    @property
    def slope(self) -> float:
        return float(self.line[1])

    def surprises(self, slopes: Floats, *, tau: float) -> Floats:
        """−log of a prior on the slope, β²/2τ², and of the likelihood, RSS/2σ², each above its least."""
        return np.array([slopes / tau, (slopes - self.slope) / self.sd]) ** 2 / 2

    def ridge_slope(self, tau: float) -> float:
        """Where the sum of the two `surprises` is least, and so is RSS + λβ² with λ = σ²/τ²."""
        return self.slope / (1 + (self.sd / tau) ** 2)


def arrival_order(first: Mask, *, seed: int = 0) -> Indices:
    """The rows shuffled, with those marked `first` ahead of the rest.

    >>> int(arrival_order(np.array([False, False, True]))[0])
    2
    """
    shuffled = np.random.default_rng(seed).permutation(len(first))
    return np.concatenate([shuffled[first[shuffled]], shuffled[~first[shuffled]]])


def absolute_profile(x: Floats, y: Floats, slopes: ArrayLike) -> tuple[Floats, Floats]:
    """For each slope, the intercept with the least mean absolute residual, and that mean.

    >>> absolute_profile(np.array([0, 1, 2]), np.array([1, 3, 8]), [2])
    (array([1.]), array([1.]))
    """
    heights = y - np.asarray(slopes, dtype=float)[..., None] * x
    intercepts = np.median(heights, axis=-1)
    return np.asarray(intercepts), np.asarray(np.abs(heights - intercepts[..., None]).mean(axis=-1))


def _positive(value: ArrayLike, name: str) -> Floats:
    numbers = np.asarray(value, dtype=float)
    if not np.all(numbers > 0):
        raise ValueError(f"{name} must be above zero, not {value!r}")
    return numbers
