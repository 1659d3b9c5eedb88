"""The Q-Q plot: sorted residuals against a Gaussian's quantiles, in an envelope from simulation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from ols_core.arrays import Floats, Indices, Mask, frozen
from ols_core.fitting import Fit
from ols_core.residuals import chance_residuals, standardised
from ols_core.sampling import normal_kernel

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

    def tails(self, *, level: float = 0.95) -> Tails | None:
        """An S if both ends reach far, or else a bow if one does: farther than in `level` of the samples."""
        rows = np.vstack([self.observed, self.simulated])
        lower, middle, upper = np.quantile(rows, [0.25, 0.5, 0.75], axis=1)
        tenth = max(1, len(self.order) // 10)
        ends = np.array([rows[:, :tenth].mean(axis=1), rows[:, -tenth:].mean(axis=1)])
        reach = np.abs(ends - middle) / (upper - lower + 1e-6)
        strengths: dict[Tails, Floats] = {"heavy": reach.min(axis=0), "skewed": np.ptp(reach, axis=0)}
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
    simulated = np.sort(chance_residuals(fit, draws, np.random.default_rng(seed)), axis=1) / unit
    centre = simulated.mean(axis=0)
    # The design can pin a residual, as it does with three rows. Rounding must not then count as a miss.
    spread = simulated.std(axis=0) + (1e-6 if fit.rss else 0)
    strays = np.abs(simulated - centre) / np.where(spread, spread, 1)
    half = (np.quantile(strays.max(axis=1), level) + 1e-3) * spread
    order = np.argsort(fit.residuals, kind="stable")
    heights = fit.residuals[order] / unit, centre - half, centre + half, simulated
    return QQ(frozen(order), frozen(gaussian_quantiles(fit.n)), *map(frozen, heights))


def gaussian_quantiles(slices: int) -> Floats:
    """The middles, by area, of so many equal slices of the standard bell."""
    return np.asarray(ndtri((np.arange(slices) + 0.5) / slices))


def slice_edges(slices: int) -> Floats:
    """The cuts between those slices.

    >>> slice_edges(4).round(2)
    array([-0.67,  0.  ,  0.67])
    """
    return np.asarray(ndtri(np.arange(1, slices) / slices))


def ideal_qq(tails: Tails, amount: float, *, rows: int = 41) -> Floats:
    """The Q-Q points, (rows, 2), of noise that is Gaussian at `amount` 0 and plainly has such tails at 1."""
    z = gaussian_quantiles(rows)
    bent = np.exp(0.8 * z) if tails == "skewed" else z * np.exp(0.3 * z**2)
    return np.column_stack([z, standardised(z + amount * (bent - z))])


def ideal_density(tails: Tails, amount: float) -> Floats:
    """That noise's values against their density, (points, 2), as a share of its peak."""
    z, values = ideal_qq(tails, amount, rows=301).T
    density = normal_kernel(z) / np.gradient(values, z)
    return np.column_stack([values, density / density.max()])
