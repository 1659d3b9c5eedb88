"""RANSAC's trials, and their votes."""

import numpy as np
from olsanim.scenes.figures.robust.fits_plot import FitsPlot
from olsanim.scenes.figures.robust.methods import RANSAC

from ols_core import robust
from ols_core.arrays import Floats
from olsanim.stage.kit import DOT, FRONT, Axis, Box, Group, Plot, Radius, Signal, Switch, Width
from olsanim.stage.panels.mosaic import corners

_BAR_WIDTH = 0.76


class Trials:
    """RANSAC's `current` trial on a plot: its `pair` of rows, its `line`, and the `band` that votes."""

    def __init__(self, plot: FitsPlot, result: robust.RansacResult) -> None:
        self.result = result
        self.current = Signal(0.0)
        self.counted = Signal(0.0)  # how many trials have had their votes counted
        self._in_band: Switch[int] = Switch(self._trial)
        self.pair = plot.dots(
            lambda: plot.all_points()[result.samples[self._trial()]],
            "ink",
            radius=Radius.HUGE,
            ring=True,
            z=FRONT + 2,
        )
        self.line = plot.path(
            lambda: plot.ends(result.lines[self._trial()]), "ink", width=Width.THIN, z=DOT + 1
        )
        self.band = plot.band(lambda: result.lines[self._in_band()], result.threshold, RANSAC.colour)

    def _trial(self) -> int:
        return int(self.current())

    def leader(self) -> int:
        """The best of the trials that have been counted."""
        return int(self.result.leaders[max(0, int(self.counted()) - 1)])

    def keep_leader(self) -> None:
        """From now on, the band stays with the leader."""
        self._in_band.set(self.leader)

    def voters(self) -> Floats:
        """1 for each row in the band, and 0 for the others."""
        return np.asarray(self.result.inliers[self._in_band()], dtype=float)


class VoteChart(Plot):
    """A bar for each trial so far, with the leader marked."""

    def __init__(self, parent: Group, box: Box, trials: Trials) -> None:
        self._trials = trials
        self._votes = trials.result.votes
        across = Axis("trial", 0.3, len(self._votes) + 0.7, "whole")
        up = Axis("rows in the band", 0, 1.15 * len(trials.result.consensus), "whole")
        super().__init__(parent, box, across, up)
        self.area(self._bars, "muted", opacity=0.4).shown()
        self.area(lambda: self._bars()[trials.leader()], RANSAC.colour, opacity=1).shown()
        self.label(
            lambda: f"most: {self._most()}" if trials.counted() >= 1 else "",
            lambda: (trials.leader() + 1, self._most()),
            RANSAC.colour,
        ).shown()

    def _most(self) -> int:
        return int(self._votes[self._trials.leader()])

    def _bars(self) -> Floats:
        earlier = np.arange(len(self._votes))
        heights = self._votes * np.clip(self._trials.counted() - earlier, 0, 1)
        return corners(
            np.column_stack([earlier + 1, heights / 2, np.full(len(heights), _BAR_WIDTH), heights])
        )
