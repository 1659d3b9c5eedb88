"""Why a miss twice as long costs four times as much."""

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.kit import DOWN, Box, Derived, Gap, Group, Overlay, Signal, TextSize, Width
from olsanim.stage.panels.mosaic import corners
from olsanim.stage.panels.residual_squares import UNIT_SQUARE, closed, staggered

# The centres of the large square's quarters, from its bottom left corner, in sides of the small square.
_QUARTERS = np.array([(1.5, -1.5), (1.5, -0.5), (0.5, -1.5), (0.5, -0.5)])


class Doubling(Overlay):
    """A miss, and one twice as long. Their squares are `grown`, and the larger `tiled` with the smaller."""

    def __init__(self, parent: Group, box: Box) -> None:
        super().__init__(parent, box)
        self.grown = Signal(0.0)
        self.tiled = Signal(0.0)
        line = self.theme.scaled(TextSize.LABEL) + Gap.NORMAL
        self._side = min(box.width / 3.7, (box.height - 3 * line) / 2)
        self._small = box.centre + self._side * np.array([-1.7, 1])
        self._large = self._small + self._side * np.array([1.4, 0])

        self._add_miss("a miss", self._small, self._side)
        self._name_area("its square", self._small, self._side, once=self.grown)
        self._add_miss("doubled", self._large, 2 * self._side)
        self._name_area("4 times the area", self._large, 2 * self._side, once=self.tiled)
        self.area(self._copies, "residual", opacity=0.3).shown()
        self.path(lambda: closed(self._copies()), "residual", width=Width.THIN).shown()

    def _copies(self) -> Floats:
        """Those copies of the small square that have set out for the large one."""
        start = self._small + self._side * np.array([0.5, -0.5])
        ends = self._large + self._side * _QUARTERS
        flown = staggered(self.tiled(), np.linspace(0, 1, len(ends)))
        centres = (start + (ends - start) * flown[:, None])[flown > 0]
        return corners(np.hstack([centres, np.full_like(centres, self._side)]))

    def _add_miss(self, name: str, foot: Floats, length: float) -> None:
        square = Derived(lambda: foot + length * UNIT_SQUARE * (self.grown(), 1))
        self.area(square, "residual", opacity=0.2).shown()
        self.path(lambda: closed(square()[None]), "residual", width=Width.THIN).shown()
        self.segments(foot, foot - (0, length), width=Width.HEAVY).shown()
        self.label(name, lambda: Box.around(square()).at(0.5, 1), toward=DOWN, size=TextSize.LABEL).shown()

    def _name_area(self, name: str, foot: Floats, length: float, *, once: Signal[float]) -> None:
        top = foot + length * np.array([0.5, -1])
        self.label(lambda: name if once() == 1 else "", top, "residual", size=TextSize.LABEL).shown()
