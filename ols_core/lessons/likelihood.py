"""A line that pivots among its rows, and how likely each slope is under Gaussian or Laplace noise."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit
from ols_core.likelihood import absolute_profile, gaussian_log_likelihood, laplace_log_likelihood, ml_sigma
from ols_core.robust import least_absolute
from ols_core.sampling import noise_level


@dataclass(frozen=True, eq=False)
class Pivot:
    """Lines are (height at the mean x, slope), and each slope takes its likeliest height.

    Gaussian noise uses every row, through their sums. Laplace noise, with the same variance, uses the
    sampled rows `x` (less `centre`) and `y`.

    >>> from ols_core import fit
    >>> table = fit([1, 2, 3, 4, 5], [3, 5, 7, 9, 16])
    >>> pivot = Pivot.of(table, table)
    >>> round(pivot.slope, 9), round(pivot.absolute_slope, 9)
    (3.0, 2.0)
    """

    rows: int
    centre: float
    spread: float
    height: float
    slope: float
    least_loss: float
    sigma: float
    x: Floats
    y: Floats
    absolute_slope: float

    @classmethod
    def of(cls, fit: Fit, sample: Fit) -> "Pivot":
        """From the straight-line fits of the whole table and of a sample of it."""
        column = fit.design[:, 1]
        centre = float(column.mean())
        x = sample.design[:, 1] - centre
        return cls(
            rows=fit.n,
            centre=centre,
            spread=float(column.std()),
            height=float(fit.y.mean()),
            slope=float(fit.coefficients[1]),
            least_loss=fit.rss / fit.n,
            sigma=noise_level(fit) if fit.exact else ml_sigma(fit),
            x=frozen(x),
            y=sample.y,
            absolute_slope=float(least_absolute(x, sample.y)[1]),
        )

    @property
    def reach(self) -> float:
        """A change of slope that visibly spoils the fit, and passes the least absolute slope."""
        visible = max(0.9, 4 / np.sqrt(self.rows)) * self.sigma / self.spread
        return float(max(visible, 1.4 * abs(self.absolute_slope - self.slope)))

    def witnesses(self, x: Floats, y: Floats, *, count: int = 4) -> Indices:
        """A few rows, spread along x and on their bells' flanks, whose own product peaks near `slope`.

        Rows picked blindly often favour another slope, and so seem to contradict the whole table.
        """
        levers, residuals = x - self.centre, (y - self.height - self.slope * (x - self.centre)) / self.sigma
        low, high = x.min() + 0.05 * np.ptp(x), min(x.min() + 0.88 * np.ptp(x), np.quantile(x, 0.99))
        places = np.linspace(low, high, count)[:, None]
        costs = 2 * count * np.abs(x - places) / np.ptp(x) + 0.6 * (np.abs(residuals) - 1.15) ** 2
        sets = np.array(list(product(*np.argsort(costs, axis=1)[:, :7])))
        imbalance = np.abs((levers * residuals)[sets].sum(axis=1)) / self.spread
        crowding = (np.diff(np.sort(x[sets]), axis=1) < 0.1 * np.ptp(x)).sum(axis=1)
        totals = costs[np.arange(count), sets].sum(axis=1) + 2 * imbalance + 2 * crowding
        return np.unique(sets[totals.argmin()])

    def band(self, sigmas: float) -> Floats:
        """The heights this many σ above and below the two ends of the least-squares line."""
        ends = self.height + self.slope * np.array([self.x.min(), self.x.max()])
        return np.append(ends - sigmas * self.sigma, ends + sigmas * self.sigma)

    def line(self, slope: float, *, laplace: float = 0.0) -> Floats:
        """The line of this slope, the share `laplace` of the way from the Gaussian height to Laplace's."""
        median = float(absolute_profile(self.x, self.y, slope)[0]) if laplace else self.height
        return np.array([self.height + laplace * (median - self.height), slope])

    def log_likelihood(self, slopes: ArrayLike, *, sigma: ArrayLike) -> Floats:
        loss = self.least_loss + (self.spread * (np.asarray(slopes) - self.slope)) ** 2
        return gaussian_log_likelihood(loss, sigma=sigma, rows=self.rows)

    def laplace_log_likelihood(self, slopes: ArrayLike) -> Floats:
        loss = absolute_profile(self.x, self.y, slopes)[1]
        return laplace_log_likelihood(loss, scale=self.sigma / np.sqrt(2), rows=self.rows)
