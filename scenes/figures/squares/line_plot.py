"""The rows and a line that can be slid and tilted, with the guides that explain it."""

from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.squares import NearbyLines
from ols_core.rescaling import Rescaling
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    FRONT,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Mix,
    Radius,
    Role,
    Signal,
    TextSize,
    lerp,
    math,
    number,
)
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.residual_squares import Bars

_CLEAR_OF_NEIGHBOURS = 60.0  # on screen; any more room round a residual is no better


class ExampleResidual(NamedTuple):
    """One residual as an arrow from the line, with its parts named."""

    arrow: Mark
    foot: Mark
    predicted: Mark
    observed: Mark
    value: Mark

    @property
    def annotations(self) -> list[Mark]:
        return [self.foot, self.predicted, self.observed, self.value]


class MeanGuides(NamedTuple):
    """Lines from the two axes that meet at the mean point, and their names."""

    lines: Mark
    x_name: Mark
    y_name: Mark


class LinePlot(DataPlot):
    """A plot whose line lies at an `offset` from the best one, and turns green as `is_best` goes to 1.

    The line begins at `start`. The y axis also has room for the line at `extreme`.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset, *, start: Floats, extreme: Floats) -> None:
        self.lines = NearbyLines.of(rows.fit)
        self.offset = Signal(start)
        self.is_best = Signal(0.0)
        self.height_and_slope = Derived(lambda: self.lines.height_and_slope(self.offset()))
        self.row_points = np.column_stack([rows.x, rows.y])
        self.bars = Derived(self._residual_bars)
        mean_x, _ = self.lines.mean
        super().__init__(
            parent,
            box,
            rows,
            self.height_and_slope,
            rescaling=Rescaling(shift=np.array([mean_x]), scale=np.ones(1)),
            colour=lambda: Mix("fit", "optimum", self.is_best()),
            y=y_axis(rows, *self.lines.fitted(start), *self.lines.fitted(extreme), pad=0.12),
        )

    def _residual_bars(self) -> Bars:
        offset = self.offset()
        return Bars(self.row_points, self.lines.residuals(offset), float(self.lines.sum_of_squares(offset)))

    @property
    def has_ties(self) -> bool:
        return len(np.unique(self.row_points, axis=0)) < self.rows.n

    def other_line(self, offset: Points, colour: Role) -> Mark:
        return self.prediction(lambda: self.lines.height_and_slope(array(offset)), colour)

    def name_line(self, name: str, offset: Points, colour: Role, *, at_left: bool) -> Mark:
        x = lerp(self.rows.x.min(), self.rows.x.max(), 0.04 if at_left else 0.92)

        def place() -> Floats:
            y = self.predict(self.lines.height_and_slope(array(offset)), np.array([[x]]))
            return np.append(x, y)

        return self.label(name, place, colour, gap=Gap.WIDE, size=TextSize.BODY)

    def height_marker(self) -> Mark:
        """A dot where the line crosses the mean of x."""

        def place() -> tuple[float, float]:
            mean_x, _ = self.lines.mean
            height, _ = self.height_and_slope()
            return mean_x, height

        return self.dots(place, "fit", glow=True, z=FRONT + 1)

    def mean_guides(self) -> MeanGuides:
        mean_x, mean_y = self.lines.mean
        on_x_axis = Derived(lambda: (mean_x, self.window().y_low))
        on_y_axis = Derived(lambda: (self.window().x_low, mean_y))
        return MeanGuides(
            self.segments(lambda: [on_x_axis(), on_y_axis()], self.lines.mean, "ink", dash="dotted"),
            self.label(f"mean {math('x')}", on_x_axis, toward=(1, -1), gap=Gap.TIGHT),
            self.label(f"mean {math('y')}", on_y_axis, toward=(1, -1), gap=Gap.TIGHT),
        )

    def example_residual(self) -> ExampleResidual:
        """Of the line as it now stands."""
        bars = self.bars()
        row = self._clearest_row(bars)
        point = bars.tips[row]
        foot = bars.feet[row]
        residual = bars.lengths[row]
        outwards = -np.sign(residual)  # on screen, where y grows downwards
        _, slope = self.height_and_slope()
        across_the_line = (-outwards * np.sign(slope), -outwards)
        size = TextSize.LABEL
        return ExampleResidual(
            self.arrow(foot, point, "residual", z=DOT - 1),
            self.dots(foot, "fit", radius=Radius.MEDIUM, z=FRONT),
            self.label(f"predicted {math('hat(y)')}", foot, "fit", toward=across_the_line, size=size),
            self.label(f"observed {math('y')}", point, "data", toward=(0, outwards), size=size),
            self._residual_value(point, residual, outwards),
        )

    def _clearest_row(self, bars: Bars) -> int:
        """The row of a long residual with few other points near its tip or its middle."""
        tips = self.to_screen(bars.tips)
        middles = (tips + self.to_screen(bars.feet)) / 2
        from_tips = np.linalg.norm(tips[:, None] - tips, axis=-1)
        from_middles = np.linalg.norm(middles[:, None] - tips, axis=-1)
        distances = np.minimum(from_tips, from_middles)
        np.fill_diagonal(distances, np.inf)
        room = np.minimum(distances.min(axis=1), _CLEAR_OF_NEIGHBOURS)
        return int(np.argmax(np.abs(bars.lengths) * (1 + room)))

    def _residual_value(self, point: Floats, residual: float, outwards: float) -> Mark:
        """Beyond the point's own name, or beside the point at the edge of the plot."""
        frame = self.frame()
        x, y = self.to_screen(point)
        line = self.theme.scaled(TextSize.LABEL) + Gap.TIGHT
        if frame.top < y + outwards * (2 * line + Gap.WIDE) < frame.bottom:
            side = (0.0, outwards)
            gap = Gap.NORMAL + line
        else:
            middle, _ = frame.centre
            side = (np.sign(middle - x), -0.3 * outwards)
            gap = Gap.WIDE
        words = f"{math('e')} = {number(residual)}"
        return self.label(words, point, "residual", toward=side, gap=gap, size=TextSize.LABEL)
