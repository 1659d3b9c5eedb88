"""A table's dimensions as a row of tiles, shared between the column space and the residuals."""

import numpy as np

from ols_core.arrays import Indices
from olsanim.stage.kit import Board, Box, Group, Mark, Role, Text, TextSize, Tween, in_turn, math, show

_MOST_TILES = 60
_GAP_TILES = 5  # the room for the dots that stand for further tiles


class DimensionTiles(Board):
    """One tile for each row, or for as many as can be told apart."""

    def __init__(self, parent: Group, box: Box, *, rows: int, columns: int) -> None:
        super().__init__(parent, box)
        self._slots = min(rows, columns + _MOST_TILES)
        slots = np.arange(self._slots)
        left_over = slots[columns:]
        names, _ = box.rows(1, 1, gap=0)
        column_name, residual_name = names.columns(1, 1, gap=0)
        text = self.script.text
        self.column_tiles = self._tiles(slots[:columns], "column")
        self._column_name = Text(
            self,
            text("labels.column_dimensions", count=columns),
            column_name,
            anchor=(0, 0.5),
            size=TextSize.LABEL,
            colour="column",
        )
        self._residual_words: list[Mark] = [
            Text(
                self,
                text("labels.residual_dimensions", count=rows - columns),
                residual_name,
                anchor=(1, 0.5),
                size=TextSize.LABEL,
                colour="residual",
            )
        ]
        if rows > self._slots:
            left_over = np.delete(left_over, np.s_[-_GAP_TILES - 1 : -1])
            middle = (1 - (1 + _GAP_TILES / 2) / self._slots, 0.75)
            self._residual_words.append(self.label(math("⋯"), middle, "residual", gap=0))
        self.residual_tiles = self._tiles(left_over, "residual")

    def _tiles(self, slots: Indices, colour: Role) -> Mark:
        outline = np.array([(0.12, 0.55), (0.88, 0.55), (0.88, 0.95), (0.12, 0.95)])
        corners = (outline + np.multiply.outer(slots, (1, 0))[:, None]) / (self._slots, 1)
        return self.area(corners, colour, opacity=0.85)

    def share_out(self) -> Tween:
        columns = show(self, self.column_tiles, self._column_name)
        return in_turn(columns.during(0, 0.4), show(self.residual_tiles, self._residual_words).during(0, 0.4))
