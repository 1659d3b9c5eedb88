"""A fit's residuals, beside those that a true model with Gaussian noise would leave on the same x.

The work grows with rows × simulations, so fit a sample of a large table.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ols_core.arrays import Floats, Indices, Mask, frozen
from ols_core.fitting import Fit


@dataclass(frozen=True, eq=False)
class QQ:
    """Point k is row `order[k]`: its residual over the residual sd, against a Gaussian quantile."""

    order: Indices
    theoretical: Floats
    observed: Floats
    low: Floats
    high: Floats

    @property
    def outside(self) -> Mask:
        return (self.observed < self.low) | (self.observed > self.high)


@dataclass(frozen=True, eq=False)
class LineUp:
    """Residuals for each panel, (panels, n), to plot against the fitted values. One of them is `real`."""

    residuals: Floats
    real: int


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
    simulated = np.sort(_simulated(fit, draws, np.random.default_rng(seed)), axis=1) / unit
    centre = simulated.mean(axis=0)
    # The design can pin a residual, as it does with three rows. Rounding must not then count as a miss.
    spread = simulated.std(axis=0) + (1e-6 if fit.rss else 0)
    strays = np.abs(simulated - centre) / np.where(spread, spread, 1)
    half = (np.quantile(strays.max(axis=1), level) + 1e-3) * spread
    order = np.argsort(fit.residuals, kind="stable")
    theoretical = ndtri((np.arange(fit.n) + 0.5) / fit.n)
    return QQ(
        frozen(order), *map(frozen, (theoretical, fit.residuals[order] / unit, centre - half, centre + half))
    )


def line_up(fit: Fit, *, panels: int = 9, seed: int = 0) -> LineUp:
    """The real residuals, hidden at random among simulated ones with the same sum of squares.

    >>> from ols_core import fit
    >>> line_up(fit([1, 2, 3, 4, 5], [1, 3, 2, 6, 4]), panels=4).residuals.shape
    (4, 5)
    """
    if panels < 2:
        raise ValueError(f"a line-up needs at least two panels, not {panels}")
    rng = np.random.default_rng(seed)
    residuals = _simulated(fit, panels, rng)
    real = int(rng.integers(panels))
    residuals[real] = fit.residuals
    return LineUp(frozen(residuals), real)


def _simulated(fit: Fit, draws: int, rng: np.random.Generator) -> Floats:
    """(I − H)z for Gaussian z, scaled to the real residuals' length."""
    if fit.weights is not None:
        raise ValueError("these plots compare residuals of equal variance: pass an unweighted fit")
    if not fit.rss:
        return np.zeros((draws, fit.n))
    basis = np.linalg.qr(fit.design[:, fit.independent])[0]
    noise = rng.standard_normal((draws, fit.n))
    residuals = noise - noise @ basis @ basis.T
    return np.asarray(residuals * np.sqrt(fit.rss) / np.linalg.norm(residuals, axis=1, keepdims=True))
