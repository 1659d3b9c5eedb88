"""The rows, with lines that are given by their level at the mean x and their slope."""

from typing import NamedTuple

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import SlopeProfile
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    LINE,
    RIGHT,
    Box,
    Colour,
    Derived,
    Group,
    Mark,
    Plot,
    Switch,
    TextSize,
    Width,
)
from olsanim.stage.panel import Dash, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.signals import Live

_MOST_ROWS_OVER_LINES = 300


class NamedLine(NamedTuple):
    line: Mark
    name: Mark


class LinePlot(Plot):
    """A plot of the rows, each as large as its `presence`, with room for bells round the line."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, profile: SlopeProfile) -> None:
        across = x_axis(rows, rows.x.max() + 0.1 * np.ptp(rows.x))
        up = y_axis(rows, *profile.band(3), pad=0.03)
        super().__init__(parent, box, across, up)
        self.x = rows.x[:, 0]
        self.y = rows.y
        self.profile = profile
        self.presence: Switch[Floats] = Switch(np.ones(rows.n))
        z = DOT if rows.n <= _MOST_ROWS_OVER_LINES else LINE - 5
        self.points = self.dots(np.column_stack([self.x, self.y]), radius=self._radii, z=z)

    def _radii(self) -> Floats:
        rows_present = max(1, round(self.presence().sum()))
        return dot_radius(rows_present) * self.presence()

    def points_on(self, lines: Points, x: Floats) -> Floats:
        """The points of a line, or of a stack of lines, at each x."""
        return np.stack(np.broadcast_arrays(x, self.profile.predict(array(lines), x)), axis=-1)

    def residuals(self, line: Points) -> Floats:
        return self.y - self.profile.predict(array(line), self.x)

    def lines(
        self, lines: Points, colour: Live[Colour], *, width: float = Width.THICK, dash: Dash = "solid"
    ) -> Mark:
        return self.path(lambda: self.points_on(lines, self.x_range()), colour, width=width, dash=dash)

    def named_line(
        self, name: str, line: Floats, colour: Colour, *, above: bool, dash: Dash = "solid"
    ) -> NamedLine:
        """A line with its name above or below it, as far to the right as the line is well in view."""
        places = self.points_on(line, np.interp(np.linspace(0.05, 0.8, 16), (0, 1), self.x_range()))
        shares_up = (places[:, 1] - self.y_axis.low) / (self.y_axis.high - self.y_axis.low)
        last_in_view = np.flatnonzero(np.abs(shares_up - 0.5) < 0.4).max(initial=0)
        down = -1 if above else 1
        toward = (down * np.sign(line[1]), down)
        return NamedLine(
            self.lines(line, colour, dash=dash),
            self.label(name, places[last_in_view], colour, toward=toward, size=TextSize.LABEL),
        )

    def level(self, line: Points) -> list[Mark]:
        """A named stem up to a line at the mean x."""
        foot = np.array([self.profile.x_mean, self.y_axis.low])
        top = Derived(lambda: np.array([self.profile.x_mean, array(line)[0]]))
        return [
            self.segments(foot, top, "ink", dash="dashed"),
            self.label("level", lambda: (foot + top()) / 2, toward=RIGHT, size=TextSize.LABEL),
        ]
