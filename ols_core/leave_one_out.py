"""How much each row steers a fit, in closed form."""

from dataclasses import dataclass

import numpy as np

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit


@dataclass(frozen=True, eq=False)
class Influence:
    leverage: Floats
    standardized_residuals: Floats
    studentized_residuals: Floats
    cooks_distance: Floats
    dffits: Floats
    dfbetas: Floats
    leave_one_out_coefficients: Floats

    def most_influential(self, count: int = 5) -> Indices:
        """The rows with the largest Cook's distance, largest first."""
        order = np.argsort(-self.cooks_distance, kind="stable")[:count]
        return order[~np.isnan(self.cooks_distance[order])]


def influence(fit: Fit) -> Influence:
    """Leverage, studentised residuals, Cook's distance and the leave-one-out fits."""
    root = np.ones(fit.n) if fit.weights is None else np.sqrt(fit.weights)
    q, r = np.linalg.qr(fit.design[:, fit.independent] * root[:, None])
    inverse = np.linalg.inv(r)
    h = np.minimum(np.sum(q**2, axis=1), 1)
    room = np.where(1 - h > 1e-13, 1 - h, np.nan)
    e = root * fit.residuals
    with np.errstate(all="ignore"):
        internal = e / fit.residual_sd / np.sqrt(room)
        sd = np.sqrt((fit.rss - e**2 / room) / (fit.degrees_of_freedom - 1))
        external = e / sd / np.sqrt(room)
        change = np.full(fit.design.shape, np.nan)
        change[:, fit.independent] = (q @ inverse.T) * (e / room)[:, None]
        dfbetas = change / sd[:, None] / (fit.standard_errors / fit.residual_sd)
    found = (
        h,
        internal,
        external,
        internal**2 * h / room / fit.rank,
        external * np.sqrt(h / room),
        dfbetas,
        fit.coefficients - change,
    )
    return Influence(*map(frozen, found))
