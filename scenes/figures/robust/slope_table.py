"""Each method's slope, with and without each kind of outlier."""

from collections.abc import Collection, Mapping

from olsanim.scenes.figures.robust.methods import METHODS, method_name

from ols_core.arrays import Floats
from olsanim.stage.kit import Box, Colour, Gap, Group, Overlay, Text, TextSize, Width, percent, steady

_COLUMNS = 4
_ROW_HEIGHT = 2.2  # in the font's own size


class SlopeTable(Overlay):
    """A row for each method. Its columns begin hidden."""

    def __init__(self, parent: Group, box: Box, typical_slope: float) -> None:
        super().__init__(parent, box)
        self._typical_slope = typical_slope
        height = (len(METHODS) + 1) * _ROW_HEIGHT * self.theme.scaled(TextSize.LARGE)
        spare = max(0.0, box.height - height) / 2
        rows = box.trim(top=spare, bottom=spare).rows(*(len(METHODS) + 1) * [1.0], gap=0)
        self._headings, *cells = (row.columns(1.2, *_COLUMNS * [1.0], gap=Gap.NORMAL) for row in rows)
        self._cells = dict(zip(METHODS, cells, strict=True))
        self.path([[row.at(0, 1), row.at(1, 1)] for row in rows[:-1]], "grid", width=Width.THIN).shown()
        Text(self, self.script.text("labels.slopes"), self._headings[0], anchor=(0, 0.5)).shown()
        for key, (name, *_) in self._cells.items():
            words = method_name(self.script, key)
            Text(self, words, name, anchor=(0, 0.5), size=TextSize.LARGE, colour=METHODS[key].colour).shown()

    def column(
        self, place: int, heading: str, lines: Mapping[str, Floats], followers: Collection[str] = ()
    ) -> Group:
        """The slopes of some lines, from `place` 1. Those that followed the outliers are shaded."""
        group = Group(self)
        Text(group, heading, self._headings[place]).shown()
        marks = Overlay(group, self.box()).shown()
        for key, (_, slope) in lines.items():
            cell = self._cells[key][place]
            colour: Colour = "residual" if key in followers else "ink"
            Text(group, steady(slope, self._typical_slope), cell, size=TextSize.LARGE, colour=colour).shown()
            if key in followers:
                inside = cell.inset(Gap.NORMAL)
                corners = [inside.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
                marks.area(corners, "residual", opacity=0.14).shown()
        return group

    def efficiencies(self, shares: Mapping[str, float]) -> Group:
        """The last column, ruled off from the slopes."""
        text = self.script.text
        group = Group(self)
        heading = self._headings[-1]
        Text(group, text("labels.efficiency"), heading).shown()
        for key, (*_, cell) in self._cells.items():
            words = percent(shares[key]) if key in shares else text("labels.varies")
            Text(group, words, cell, size=TextSize.LARGE, colour=METHODS[key].colour).shown()
        column = Box.union([heading, *(cells[-1] for cells in self._cells.values())])
        rule = [column.at(0, 0), column.at(0, 1)]
        Overlay(group, self.box()).shown().path(rule, "muted", width=Width.THIN).shown()
        return group
