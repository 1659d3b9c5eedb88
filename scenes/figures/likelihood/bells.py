"""The noise's density, and the rows with a few such bells lying across their line."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import Pivot
from ols_core.likelihood import noise_shape, towards_negative_log
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.panel import Dash, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Switch, lerp
from olsanim.stage.theme import Colour, Mix

# Closer together at the start, for the point of Laplace's density.
_HALF = np.linspace(0, 1, 31) ** 1.4


class Bell:
    """The noise's density: Gaussian, or the share `laplace` of the way to Laplace's.

    As `logged` goes from 0 to 1, its logarithm is taken and then turned over.
    """

    def __init__(self, sigma: float) -> None:
        self.usual, self.sigma = sigma, Signal(sigma)
        self.laplace, self.logged = Signal(0.0), Signal(0.0)

    def colour(self) -> Colour:
        return Mix("fit", "rival", self.laplace())

    def width(self) -> float:
        return (3 - 0.9 * self.logged()) * self.sigma()

    def height(self, residuals: Floats) -> Floats:
        """The density, or its negative logarithm above the least, at scales that stay near 0.6."""
        landmarks = np.append([0, self.width()], residuals)
        density, surprise = noise_shape(landmarks, sigma=self.sigma(), laplace=self.laplace())
        shape = towards_negative_log(np.minimum(surprise[2:], 50), edge=surprise[1], amount=self.logged())
        scale = lerp(1.5 * self.usual * density[0], 0.32 * surprise[1], self.logged())
        return np.asarray(shape * scale).reshape(residuals.shape)


class LinePlot(Plot):
    """The rows, each as large as its `presence`, with room for bells. Lines are (level at mean x, slope)."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, pivot: Pivot) -> None:
        across = x_axis(rows, rows.x.max() + 0.1 * np.ptp(rows.x))
        super().__init__(parent, box, across, y_axis(rows, *pivot.band(3), pad=0.03))
        self.rows, self.pivot = rows, pivot
        self.presence: Switch[Floats] = Switch(np.ones(rows.n))
        self.points = self.dots(
            np.column_stack([rows.x, rows.y]),
            radius=lambda: dot_radius(max(1, round(self.presence().sum()))) * self.presence(),
            z=DOT if rows.n <= 300 else LINE - 5,
        )

    def at(self, lines: Points, x: Floats) -> Floats:
        """The points of a line, or of a stack of lines, at each x."""
        beta = array(lines)
        return np.stack(np.broadcast_arrays(x, beta[..., :1] + beta[..., 1:] * (x - self.pivot.centre)), -1)

    def lines(self, lines: Points, colour: Live[Colour], *, width: float = 5.0, dash: Dash = "solid") -> Mark:
        return self.path(lambda: self.at(lines, self.x_range()), colour, width=width, dash=dash)

    def named_line(self, name: str, line: Floats, colour: Colour, side: float, dash: Dash) -> list[Mark]:
        """A line with its name on the right, above it (`side` 1) or below (-1), where it is still in view."""
        points = self.at(line, np.interp(np.linspace(0.05, 0.8, 16), (0, 1), self.x_range()))
        inside = np.abs((points[:, 1] - self.y_axis.low) / (self.y_axis.high - self.y_axis.low) - 0.5) < 0.4
        place, toward = points[np.flatnonzero(inside).max(initial=0)], (-side * np.sign(line[1]), -side)
        return [self.lines(line, colour, dash=dash), self.label(name, place, colour, toward=toward, size=36)]

    def level(self, line: Points) -> list[Mark]:
        """A stem up to a line at the mean x."""
        top = Derived(lambda: np.array([self.pivot.centre, array(line)[0]]))
        foot = np.array([self.pivot.centre, self.y_axis.low])
        return [
            self.segments(foot, top, "ink", dash="dashed"),
            self.label("level", lambda: (foot + top()) / 2, toward=(1, 0), size=36),
        ]


class Bells:
    """The `bell` on its side across the `line`, at a few rows, and each row's stem out to it.

    `first` raises one bell, and `rest` the others.
    """

    def __init__(self, plot: LinePlot, line: Callable[[], Floats], bell: Bell) -> None:
        chosen = plot.pivot.witnesses(plot.rows.x[:, 0], plot.rows.y)
        x, y = plot.rows.x[chosen, 0], plot.rows.y[chosen]
        length = 0.23 * max(np.ptp(x), np.ptp(plot.rows.x) / 2)
        centres, feet = Derived(lambda: plot.at(line, x)), np.column_stack([x, y])
        self._residuals = residuals = Derived(lambda: y - centres()[:, 1])
        self._first, self.first, self.rest = int(np.abs(residuals()).argmax()), Signal(0.0), Signal(0.0)
        risen = Derived(lambda: np.where(np.arange(len(x)) == self._first, self.first(), self.rest()))

        def out(offsets: Floats) -> Floats:
            """The points of each row's curve at these offsets from the line."""
            lengths = length * risen()[:, None] * bell.height(offsets)
            return np.asarray(centres()[:, None] + np.stack([lengths, offsets], axis=-1))

        def curves() -> Floats:
            own, width = residuals()[:, None], bell.width()
            offsets = np.hstack([np.minimum(own, -width) * _HALF[::-1], np.maximum(own, width) * _HALF])
            return np.asarray(out(offsets)[risen() > 0])

        def bases() -> Floats:
            ends = outlines()[:, [-1, 0]].copy()
            ends[..., 0] = x[risen() > 0, None]
            return ends

        outlines, tips = Derived(curves), Derived(lambda: out(residuals()[:, None])[:, 0])
        self.stems = plot.path(
            lambda: np.stack([feet, tips()], axis=1)[risen() > 0], "residual", width=6, z=FRONT
        )
        self.outlines = plot.path(outlines, bell.colour, width=3, z=DOT + 2)
        self.marks = [
            plot.area(lambda: np.hstack([outlines(), bases()]), bell.colour, opacity=0.16, z=DOT + 1),
            plot.path(bases, "muted", width=1.5),
            self.outlines,
            self.stems,
            plot.dots(feet, radius=lambda: 10 * risen(), z=FRONT - 1),
        ]

    def first_residual(self) -> float:
        return float(self._residuals()[self._first])
