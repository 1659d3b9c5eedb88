"""Each row's pull, drawn on the line that it pulls."""

import numpy as np
from olsanim.scenes.figures.robust.fits_plot import FitsPlot

from ols_core.arrays import Floats
from ols_core.lessons.robust import RobustFits
from olsanim.stage.kit import Derived, Signal, Width, lerp
from olsanim.stage.panels.data import MOST_RESIDUALS
from olsanim.stage.panels.lines import points_on


class Pulls:
    """Bars from the least-squares line to the `rows`, and an arrow to the added `point`.

    Once `capped` is 1, they stand on Huber's line, and none reaches past its `band` of δ.
    """

    def __init__(self, plot: FitsPlot, fits: RobustFits, point: Floats) -> None:
        points = np.vstack([plot.row_points[:: -(-len(plot.row_points) // MOST_RESIDUALS)], point])

        def feet_and_tips(key: str) -> Floats:
            feet = points_on(fits.lines[key], points[:, 0])
            return np.stack([feet, feet + np.outer(fits.pulls(points, key), (0, 1))], axis=1)

        whole = feet_and_tips("squared")
        cut_off = feet_and_tips("huber")
        self.capped = Signal(0.0)
        bars = Derived(lambda: lerp(whole, cut_off, self.capped()))
        self.band = plot.band(fits.lines["huber"], fits.thresholds[-1], "fit")
        self.rows = plot.path(lambda: bars()[:-1], "residual", width=Width.MEDIUM)
        self.point = plot.arrow(lambda: bars()[-1, 0], lambda: bars()[-1, 1], "residual", width=Width.THICK)
