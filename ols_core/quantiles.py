"""The Q-Q plot: sorted residuals against a Gaussian's quantiles, in an envelope from simulation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from ols_core.arrays import Floats, Indices, Mask, frozen
from ols_core.fitting import Fit
from ols_core.residuals import null_residuals

Tails = Literal["skewed", "heavy"]


@dataclass(frozen=True, eq=False)
class QQ:
    """Point k is row `order[k]`: its residual over the residual sd, against a Gaussian quantile.

    `simulated` holds the same heights for each Gaussian sample that the envelope was made from.
    """

    order: Indices
    theoretical: Floats
    observed: Floats
    low: Floats
    high: Floats
    simulated: Floats

    @property
    def outside(self) -> Mask:
        return (self.observed < self.low) | (self.observed > self.high)

    @property
    def distances_outside(self) -> Floats:
        """How far each point lies beyond the envelope. Inside, it is negative."""
        return np.maximum(self.low - self.observed, self.observed - self.high)

    def tails(self, *, level: float = 0.95) -> Tails | None:
        """An S if both ends reach far, or else a bow if one does: farther than in `level` of the samples."""
        rows = np.vstack([self.observed, self.simulated])
        lower, middle, upper = np.quantile(rows, [0.25, 0.5, 0.75], axis=1)
        tenth = max(1, len(self.order) // 10)
        ends = np.array([rows[:, :tenth].mean(axis=1), rows[:, -tenth:].mean(axis=1)])
        lengths = np.abs(ends - middle) / (upper - lower + 1e-6)
        strengths: dict[Tails, Floats] = {"heavy": lengths.min(axis=0), "skewed": np.ptp(lengths, axis=0)}
        for name, strength in strengths.items():
            if strength[0] > np.quantile(strength[1:], level) + 1e-3:
                return name
        return None


def qq(fit: Fit, *, level: float = 0.95, draws: int = 1000, seed: int = 0) -> QQ:
    """Sorted residuals, and an envelope that holds every point in `level` of the simulated samples.

    An envelope made point by point would be left somewhere by most clean samples. An exact fit has zeros.

    >>> from ols_core import fit
    >>> qq(fit([1, 2, 3, 4, 5], [1, 3, 2, 6, 4])).theoretical.round(2)
    array([-1.28, -0.52,  0.  ,  0.52,  1.28])
    """
    if not (0 < level < 1 and draws > 1):
        raise ValueError("an envelope needs a level between 0 and 1, and at least two draws")
    unit = fit.residual_sd if fit.rss else 1.0
    simulated = np.sort(null_residuals(fit, draws, np.random.default_rng(seed)), axis=1) / unit
    centre = simulated.mean(axis=0)
    # The design can pin a residual, as it does with three rows. Rounding must not then count as a miss.
    spread = simulated.std(axis=0) + (1e-6 if fit.rss else 0)
    deviations = np.abs(simulated - centre) / np.where(spread, spread, 1)
    half = (np.quantile(deviations.max(axis=1), level) + 1e-3) * spread
    order = np.argsort(fit.residuals, kind="stable")
    return QQ(
        order=frozen(order),
        theoretical=frozen(gaussian_quantiles(fit.n)),
        observed=frozen(fit.residuals[order] / unit),
        low=frozen(centre - half),
        high=frozen(centre + half),
        simulated=frozen(simulated),
    )


def gaussian_quantiles(slices: int) -> Floats:
    """The middles, by area, of so many equal slices of the standard bell."""
    return np.asarray(ndtri((np.arange(slices) + 0.5) / slices))
