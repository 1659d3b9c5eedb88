"""A column of U as what it is: a pattern of moves, with a bar for each row."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.svd.bunching import BunchingPlot

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Overlay
from olsanim.stage.plot import Plot
from olsanim.stage.signals import lerp
from olsanim.stage.ticks import Axis


class PatternPlot(Plot):
    """The k-th of `patterns`, for the rows that have bars in `source`, and over that plot's own axis."""

    def __init__(self, parent: Group, box: Box, source: BunchingPlot, patterns: Floats, k: int) -> None:
        heights, across = patterns[:, source.barred], source.bars()[:, 0, 0]
        name = f"{math(f'u_{k + 1}')} = bars of {math(f'v_{k + 1}')} / {math(f'σ_{k + 1}')}"
        super().__init__(parent, box, source.x_axis, Axis.around(name, np.append(heights, 0)))
        self._source = source
        self._ends = np.stack([np.column_stack([across, end]) for end in (0 * across, heights[k])], axis=1)
        self.line((0, 0), "muted", width=1.6).shown()
        self.bars = self.path(self._ends, "column", width=3)

    def flight(self, overlay: Overlay, flown: Callable[[], float]) -> Mark:
        """The source's bars, as they are now, on their way here."""
        start = self._source.to_screen(self._source.bars())
        return overlay.path(lambda: lerp(start, self.to_screen(self._ends), flown()), "column", width=3)
