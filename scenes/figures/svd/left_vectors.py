"""The columns of U as what they are: patterns of moves, with a bar for each row."""

import numpy as np
from olsanim.scenes.figures.svd.shrinking_plot import ShrinkingPlot

from ols_core.arrays import Floats
from ols_core.lessons.svd import left_vectors_at
from ols_core.loss_geometry import LossSlice
from ols_core.singular import Svd2D
from olsanim.stage.kit import Axis, Box, Group, Overlay, Plot, Signal, Width, lerp, math


class LeftVectorPlot(Plot):
    """u₁ or u₂ (`index` 0 or 1), for the rows that have bars in `source`, and over that plot's own axis."""

    def __init__(
        self, parent: Group, box: Box, source: ShrinkingPlot, vectors: Floats, *, index: int
    ) -> None:
        u, v, sigma = (math(f"{letter}_{index + 1}") for letter in "uvσ")
        axis = Axis.around(f"{u} = bars of {v} / {sigma}", np.append(vectors, 0))
        super().__init__(parent, box, source.x_axis, axis)
        across = source.bar_positions()
        feet = np.column_stack([across, np.zeros_like(across)])
        self.bar_ends = np.stack([feet, np.column_stack([across, vectors[index]])], axis=1)
        self.line((0, 0), "muted", width=Width.HAIRLINE).shown()
        self.bars = self.path(self.bar_ends, "column", width=Width.THIN)


class LeftVectors:
    """A plot for each column of U. As `flown` goes to 1, the bars of v₁ fly from `source` to the first."""

    def __init__(
        self, parent: Group, box: Box, source: ShrinkingPlot, *, svd: Svd2D, plane: LossSlice
    ) -> None:
        vectors = left_vectors_at(svd, plane, source.rows.x[source.rows_with_bars])
        first_box, second_box = box.split(1, 1)
        self.first = LeftVectorPlot(parent, first_box, source, vectors, index=0)
        self.second = LeftVectorPlot(parent, second_box, source, vectors, index=1)

        self.flown = Signal(0.0)
        start = source.to_screen(source.bar_ends(svd.bowl.optimum + svd.directions[0]))
        end = self.first.to_screen(self.first.bar_ends)
        overlay = Overlay(parent, box).shown()
        self.flying_bars = overlay.path(lambda: lerp(start, end, self.flown()), "column", width=Width.THIN)
        self.parts = [self.first, self.second, self.flying_bars]
