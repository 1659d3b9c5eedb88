"""How each of the four fits answers each kind of outlier."""

import numpy as np
from olsanim.scenes.figures.robust.methods import ALL_METHODS

from ols_core.lessons.robust import Verdict, Verdicts
from olsanim.stage.kit import RIGHT, Board, Box, Group, Mark, Role, TextSize, Width, math

_CELLS: dict[Verdict, tuple[str, Role]] = {
    "resists": ("resists", "ink"),
    "shifts": ("shifts", "muted"),
    "follows": ("follows", "residual"),
}
# In the font's own size.
_WIDTH = 14.0
_ROW_HEIGHT = 2.3


class VerdictTable(Board):
    """A row for each fit, with a `y_column` and an `x_column` of verdicts that begin hidden."""

    def __init__(self, parent: Group, box: Box, verdicts: Verdicts) -> None:
        super().__init__(parent, box)
        is_roomy = box.width > _WIDTH * self.theme.scaled(TextSize.BODY)
        self._size = TextSize.BODY if is_roomy else TextSize.SMALL
        spacing = min(0.19, _ROW_HEIGHT * self.theme.scaled(TextSize.BODY) / box.height)
        self._heading, *rows = 0.5 + spacing * (np.arange(len(ALL_METHODS) + 1) - len(ALL_METHODS) / 2)
        self._rows = dict(zip(ALL_METHODS, rows, strict=True))

        rules = [[(0, y - spacing / 2), (1, y - spacing / 2)] for y in rows]
        self.path(rules, "grid", width=Width.THIN).shown()
        for key, method in ALL_METHODS.items():
            place = (0, self._rows[key])
            self.label(method.name, place, method.colour, toward=RIGHT, gap=0, size=self._size).shown()
        self.y_column = self._column(f"wild {math('y')}", verdicts.y_outlier, x=0.5)
        self.x_column = self._column(f"wild {math('x')}", verdicts.x_outlier, x=0.83)

    def _column(self, heading: str, verdicts: dict[str, Verdict], *, x: float) -> list[Mark]:
        self._cell(heading, "ink", (x, self._heading)).shown()
        return [self._cell(*_CELLS[verdicts[key]], (x, y)) for key, y in self._rows.items()]

    def _cell(self, words: str, colour: Role, place: tuple[float, float]) -> Mark:
        return self.label(words, place, colour, toward=(0, 0), size=self._size)
