"""The lines near the best one, their residuals in piles, and a sample that stands for a long table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit
from ols_core.steering import mean_point


@dataclass(frozen=True, eq=False)
class NearbyLines:
    """Every line, as an offset (slide, tilt) from the best one: ŷ = best + sd(y)·(slide + tilt·z).

    z is x standardised, so a tilt pivots the line at the mean of x.

    >>> from ols_core import fit
    >>> lines = NearbyLines.of(fit([0, 1, 2], [1, 3, 2]))
    >>> lines.sum_of_squares([(0, 0), lines.flat]).round(9)
    array([1.5, 2. ])
    """

    fit: Fit
    mean: Floats
    x_sd: float
    y_sd: float

    @classmethod
    def of(cls, fit: Fit) -> "NearbyLines":
        """`fit` is a straight line through one predictor."""
        return cls(fit, frozen(mean_point(fit)), float(fit.x.std()), float(fit.y.std()))

    @property
    def flat(self) -> Floats:
        """The offset of the level line at the mean of y."""
        _, slope = self.fit.coefficients
        return np.array([0, -slope * self.x_sd / self.y_sd])

    @property
    def least_loss(self) -> float:
        """The best line's mean squared residual."""
        return self.fit.rss / self.fit.n

    def height_and_slope(self, offset: ArrayLike) -> Floats:
        """The line's height at the mean of x, and its slope."""
        _, mean_y = self.mean
        _, slope = self.fit.coefficients
        change = np.asarray(offset) * self.y_sd / (1, self.x_sd)
        return np.asarray(np.array([mean_y, slope]) + change)

    def residuals(self, offset: ArrayLike) -> Floats:
        slide, tilt = np.asarray(offset) * self.y_sd
        mean_x, _ = self.mean
        z = (self.fit.x[:, 0] - mean_x) / self.x_sd
        return np.asarray(self.fit.residuals - slide - tilt * z)

    def fitted(self, offset: ArrayLike) -> Floats:
        return np.asarray(self.fit.y - self.residuals(offset))

    def sum_of_residuals(self, offset: ArrayLike) -> float:
        """Σeᵢ = −n·sd(y)·slide, whatever the tilt."""
        slide, _ = np.asarray(offset)
        return float(-self.fit.n * self.y_sd * slide)

    def sum_of_squares(self, offset: ArrayLike) -> Floats:
        """Σeᵢ² = RSS + TSS·(slide² + tilt²), for one offset or a stack of them."""
        excess = self.fit.n * np.sum(np.square(self.y_sd * np.asarray(offset)), axis=-1)
        return np.asarray(self.fit.rss + excess)


def piled(residuals: Floats) -> Floats:
    """How high each residual's top comes when the positive ones make one pile and the negative ones another.

    >>> piled(np.array([1.0, -3.0, 2.0]))
    array([1., 3., 3.])
    """
    above = np.cumsum(np.maximum(residuals, 0))
    below = np.cumsum(np.maximum(-residuals, 0))
    return np.where(residuals > 0, above, below)


def pile_total(residuals: Floats, *, sign: int) -> float:
    """The sum of the residuals that have this sign.

    >>> pile_total(np.array([1.0, -3.0, -2.0]), sign=-1)
    -5.0
    """
    return float(residuals[sign * residuals > 0].sum())


def typical_rows(x: Floats, y: Floats, size: int, *, tries: int = 2000) -> Indices:
    """Of many seeded samples, the one whose means, spreads and correlation are nearest the whole table's.

    >>> x = np.arange(1000.0)
    >>> bool(abs(x[typical_rows(x, x % 7, 30)].mean() - x.mean()) < 20)
    True
    """
    samples = _stratified_samples(x, size, tries)
    # One sample holds the extremes, so that there is always one in which both columns vary.
    extremes = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
    samples[0] = list(dict.fromkeys([*extremes, *samples[0]]))[:size]

    standard_x = (x - x.mean()) / x.std()
    standard_y = (y - y.mean()) / y.std()
    residuals = standard_y - np.mean(standard_x * standard_y) * standard_x
    z = standard_x[samples]
    noise = residuals[samples] / (residuals.std() + 1e-9)
    # Each of these moments is zero in the whole table.
    moments = np.mean([z, noise, z * noise, (z**2 - 1) / 2, (noise**2 - 1) / 2], axis=2)
    varies = (np.ptp(z, axis=1) > 0) & (np.ptp(standard_y[samples], axis=1) > 0)
    mismatch = np.where(varies, np.sum(moments**2, axis=0), np.inf)
    return np.sort(samples[mismatch.argmin()])


def _stratified_samples(x: Floats, size: int, count: int) -> Indices:
    """Samples that each take one row from every run of neighbours in x."""
    edges = np.linspace(0, len(x), size + 1).astype(np.intp)
    ranks = np.random.default_rng(0).integers(edges[:-1], edges[1:], (count, size))
    return np.argsort(x)[ranks]
