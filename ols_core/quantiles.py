"""Whether residuals are normal: the points of a Q-Q plot, its envelope, and a test."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats
from scipy.special import betaincinv, ndtri

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit

_MOST_FOR_SHAPIRO_WILK = 5000  # its p-value is not accurate for more


class Normality(NamedTuple):
    test: Literal["shapiro_wilk", "jarque_bera"]
    p_value: float


@dataclass(frozen=True, eq=False)
class QQ:
    """Point k is row `order[k]`: its residual against a normal quantile, with an envelope round the line."""

    order: Indices
    ranks: Indices  # among all the rows, from 0
    theoretical: Floats
    observed: Floats
    low: Floats
    high: Floats


def qq(fit: Fit, *, level: float = 0.95, rows: Indices | None = None) -> QQ:
    """The Q-Q points of all the rows, or of some at their ranks among all.

    The envelope holds each point singly in `level` of normal samples with the residuals' standard deviation.

    >>> from ols_core import fit
    >>> qq(fit([1, 2, 3, 4, 5], [1, 3, 2, 6, 4])).theoretical.round(2)
    array([-1.28, -0.52,  0.  ,  0.52,  1.28])
    """
    if not 0 < level < 1:
        raise ValueError(f"an envelope needs a level between 0 and 1, not {level}")
    order = np.argsort(fit.residuals, kind="stable")
    ranks = np.arange(fit.n) if rows is None else np.flatnonzero(np.isin(order, rows))
    # The k-th smallest of n uniform numbers has a beta distribution.
    shares = np.array([[(1 - level) / 2], [(1 + level) / 2]])
    low, high = fit.residual_sd * ndtri(betaincinv(ranks + 1, fit.n - ranks, shares))
    return QQ(
        order=frozen(order[ranks]),
        ranks=frozen(ranks),
        theoretical=frozen(normal_quantiles(fit.n)[ranks]),
        observed=frozen(fit.residuals[order[ranks]]),
        low=frozen(low),
        high=frozen(high),
    )


def normality(residuals: Floats) -> Normality:
    """Shapiro and Wilk's test or, for more than 5,000 residuals, Jarque and Bera's."""
    if len(residuals) <= _MOST_FOR_SHAPIRO_WILK:
        return Normality("shapiro_wilk", float(stats.shapiro(residuals).pvalue))
    return Normality("jarque_bera", float(stats.jarque_bera(residuals).pvalue))


def normal_quantiles(slices: int) -> Floats:
    """The middles, by area, of so many equal slices of the standard normal curve."""
    return np.asarray(ndtri((np.arange(slices) + 0.5) / slices))
