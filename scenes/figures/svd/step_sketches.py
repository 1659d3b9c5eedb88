"""The three steps of an SVD at a glance: four sketches of the circle, with an arrow for each factor."""

from itertools import pairwise

import numpy as np
from olsanim.scenes.figures.svd.svd_view import CIRCLE, ORIGIN, QUARTER

from ols_core.arrays import Floats
from ols_core.singular import Svd2D
from olsanim.stage.kit import (
    RIGHT,
    UP,
    Box,
    Gap,
    Group,
    Mark,
    Overlay,
    TextSize,
    Tween,
    Width,
    in_turn,
    show,
)

_SHEET = np.array([(-1.1, -0.65), (1.1, -0.65), (1.1, 0.65), (-1.1, 0.65)])
_ONTO_THE_FLOOR = np.array([[0.82, 0.16], [-0.2, 0.6]])
_Y_DOWN = (1, -1)


class StepSketches(Overlay):
    """The steps of X, or with `is_undoing` those of X⁺. Only the ellipse's shape is to scale.

    In a wide box they run from right to left, as the formula is read, and otherwise downwards.
    """

    def __init__(self, parent: Group, box: Box, svd: Svd2D, *, is_undoing: bool = False) -> None:
        super().__init__(parent, box)
        self._svd = svd
        self._is_row = box.width > 1.6 * box.height
        if self._is_row:
            cells = box.columns(1, 1, 1, 1, gap=0.08 * box.width)[::-1]
        else:
            cells = box.rows(1, 1, 1, 1, gap=0.08 * box.height)
        radius = min(0.28 * cells[0].width, 0.48 * cells[0].height)
        reach = min(0.47 * cells[0].width, 1.5 * cells[0].height, radius * svd.condition_number)
        stretch = svd.directions.T * svd.values / svd.values[0]
        stages = [radius * np.eye(2), radius * svd.directions.T, reach * stretch]
        first, second, third, last = cells[::-1] if is_undoing else cells
        sketches = [
            self._sketch(cell, stage) for cell, stage in zip((first, second, third), stages, strict=True)
        ]
        floor = self._floor(last, reach, radius)
        sketches.append([floor, *self._sketch(last, stages[-1] @ _ONTO_THE_FLOOR)])
        self.sketches = sketches[::-1] if is_undoing else sketches
        factors = ("project", "divide", "rotate_back") if is_undoing else ("rotate", "stretch", "place")
        self._links = [self._link(*ends, key) for ends, key in zip(pairwise(cells), factors, strict=True)]

    def assemble(self) -> Tween:
        """The sketches arrive in the order of the steps."""
        first, *later = self.sketches
        return in_turn(show(self, first), *map(show, self._links, later))

    def _sketch(self, cell: Box, matrix: Floats) -> list[Mark]:
        def placed(points: Floats) -> Floats:
            return np.asarray(cell.centre + points @ matrix * _Y_DOWN)

        directions = self._svd.directions
        return [
            self.path(placed(CIRCLE)),
            self.area(placed(CIRCLE), "fit", opacity=0.14),
            self.area(placed(QUARTER @ directions), "fit", opacity=0.26),
            self.arrow(placed(ORIGIN), placed(directions), "ink", width=Width.MEDIUM),
        ]

    def _floor(self, cell: Box, reach: float, radius: float) -> Mark:
        corners = (
            _SHEET
            * (reach, max(radius, 1.7 * reach / self._svd.condition_number))
            @ _ONTO_THE_FLOOR
            * _Y_DOWN
        )
        return self.area(cell.centre + corners, "column", opacity=0.3)

    def _link(self, start: Box, end: Box, key: str) -> list[Mark]:
        if self._is_row:
            _, level = start.centre
            ends = np.array([(start.left - Gap.NORMAL, level), (end.right + Gap.NORMAL, level)])
        else:
            middle, _ = start.centre
            ends = np.array([(middle, start.bottom + Gap.TIGHT), (middle, end.top - Gap.TIGHT)])
        name = self.script.text(f"terms.{key}")
        side = UP if self._is_row else RIGHT
        return [
            self.arrow(ends[0], ends[1], "muted"),
            self.label(name, ends.mean(axis=0), toward=side, gap=Gap.WIDE, size=TextSize.BODY),
        ]
