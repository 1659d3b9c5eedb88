"""The rounds by which Huber's line is found."""

from functools import partial

import numpy as np
from olsanim.scenes.figures.robust.fits_plot import FitsPlot
from olsanim.scenes.figures.robust.methods import HUBER

import ols_core
from ols_core.arrays import Floats
from ols_core.formulas import predict
from ols_core.lessons.robust import RobustFits
from olsanim.stage.kit import Derived, Signal, math


class Rounds:
    """Huber's reweighting on a plot, with so many rounds `weighed` and so many `fitted`.

    The line is always a weighted fit, and its band is the threshold δ to either side.
    """

    def __init__(self, plot: FitsPlot, fits: RobustFits) -> None:
        self._fits = fits
        self.irls = fits.irls
        self.weighed = Signal(0.0)
        self.fitted = Signal(0.0)
        self._coefficients = Derived(self._weighted_fit)
        self.line = plot.named_line(self._coefficients, HUBER)
        self.marks = [
            *self.line,
            plot.band(self._coefficients, self._threshold, HUBER.colour),
            *plot.name_in_column(math("+δ"), partial(self._edge, 1), "ink"),
            *plot.name_in_column(math("-δ"), partial(self._edge, -1), "ink"),
        ]

    def weights(self) -> Floats:
        return self.irls.weights_at(self.weighed())

    def first_band_top(self, x: float) -> Floats:
        """The upper edge of the band at x, before any round."""
        return np.append(x, predict(self._fits.lines["squared"], x) + self.irls.threshold_at(0))

    def _weighted_fit(self) -> Floats:
        weights = self.irls.weights_at(self.fitted())
        return ols_core.fit(self._fits.x, self._fits.y, weights=weights).coefficients

    def _threshold(self) -> float:
        """Never quite zero, so that the names of the band's edges keep their order."""
        return max(self.irls.threshold_at(self.fitted()), self._fits.scale / 1000)

    def _edge(self, side: int) -> Floats:
        return np.asarray(self._coefficients() + np.array([side * self._threshold(), 0]))
