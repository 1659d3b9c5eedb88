"""The noise's density, standing on the line above each row."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats, Indices
from ols_core.likelihood import noise_shape, towards_negative_log
from olsanim.data import Dataset
from olsanim.stage.marks import DOT, FRONT
from olsanim.stage.panels.floor_plot import FloorPlot
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.theme import Colour, Mix

_MOST_STEMS = 60
_BELLS = 4
# Odd in number and closer together in the middle, for the point of Laplace's density.
_ACROSS = np.sinh(np.linspace(-1.2, 1.2, 45)) / np.sinh(1.2)
_TAIL = np.linspace(0, 1, 7)[1:] ** 1.5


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
        return (3 - 0.6 * self.logged()) * self.sigma()

    def height(self, residuals: Floats) -> Floats:
        """The density, or its negative logarithm above the least, at scales that suit the floor."""
        landmarks = np.append([0, self.width()], residuals)
        density, surprise = noise_shape(landmarks, sigma=self.sigma(), laplace=self.laplace())
        shape = towards_negative_log(np.minimum(surprise[2:], 50), edge=surprise[1], amount=self.logged())
        return np.asarray(shape * lerp(1.5 * self.usual * density[0], 0.23 * surprise[1], self.logged()))


def _choose(rows: Dataset, sigma: float) -> tuple[Floats, Floats, Indices]:
    """The x and y of the rows that get a bell, and which of those are filled."""
    x, along = rows.x[:, 0], rows.x.min() + np.ptp(rows.x) * np.linspace(0.06, 0.94, _BELLS)[:, None]
    # Near even steps along x, prefer rows on the bells' flanks, whose stems show before and after a log.
    off_flank = np.minimum(np.abs(np.abs(rows.fit.residuals) / sigma - 1.2), 2)
    filled = (_BELLS * np.abs(x - along) / np.ptp(x) + 0.3 * off_flank).argmin(axis=1)
    kept = np.union1d(filled, np.linspace(0, rows.n - 1, _MOST_STEMS).round().astype(np.intp))
    return x[kept], rows.y[kept], np.flatnonzero(np.isin(kept, filled))


class Bells:
    """The `bell` across the `line`, and each row's stem up to it.

    A few rows, spread along x, have the filled bells of `marks`, and the others only the faint stems of
    the `crowd`. `first` raises one bell, and `rest` the others.
    """

    def __init__(self, floor: FloorPlot, line: Callable[[], Floats], bell: Bell) -> None:
        height, width, colour = bell.height, bell.width, bell.colour
        self.floor, self._line, self._height = floor, line, height
        self.x, self.y, self._filled = _choose(floor.rows, width() / 3)
        misses = np.abs(self._residuals()[self._filled]) / width()
        # A row on its bell's flank and far from the pivot, whose stem changes as the line tilts.
        levers = np.abs(self.x[self._filled] - floor.centre) / np.ptp(self.x)
        self._first = self._filled[(np.abs(misses - 0.33) - 1.5 * levers).argmin()]
        self.first, self.rest = Signal(0.0), Signal(0.0)
        self._risen = Derived(self._rise)
        self._curves = Derived(lambda: self._across(width()))
        self._tops = Derived(
            lambda: floor.on_floor(self.x, self.y, self._risen() * height(self._residuals()))
        )
        feet, others = floor.on_floor(self.x, self.y), np.setdiff1d(np.arange(len(self.x)), self._filled)

        body = slice(len(_TAIL), -len(_TAIL))

        def up(chosen: Indices) -> Floats:
            return self._curves()[np.extract(self._risen()[chosen] > 0, chosen)]

        self.stems = floor.segments(feet[self._filled], lambda: self._tops()[self._filled], width=4, z=FRONT)
        self.outlines = floor.path(lambda: up(self._filled), colour, width=2.9, z=DOT + 2)
        self.marks = [
            floor.area(lambda: up(self._filled)[:, body], colour, opacity=0.2, z=DOT + 1),
            self.outlines,
            self.stems,
            floor.dots(
                lambda: self._tops()[self._filled],
                "residual",
                radius=lambda: 7 * self._risen()[self._filled],
                z=FRONT,
            ),
            floor.dots(
                feet[self._filled], "ink", radius=lambda: 10 * self._risen()[self._filled], ring=True, z=FRONT
            ),
        ]
        self.crowd = floor.segments(
            feet[others], lambda: self._tops()[others], width=1.8, opacity=0.5, z=DOT + 1
        )

    def _centres(self) -> Floats:
        height, slope = self._line()
        return np.asarray(height + slope * (self.x - self.floor.centre))

    def _residuals(self) -> Floats:
        return np.asarray(self.y - self._centres())

    def _rise(self) -> Floats:
        """How far each bell has risen, in a wave from left to right."""
        delays = (self.x - self.x.min()) / np.ptp(self.x)
        risen = np.clip(2 * self.rest() - delays, 0, 1)
        risen[self._first] = self.first()
        return np.asarray(risen**2 * (3 - 2 * risen))

    def _across(self, width: float) -> Floats:
        """Each row's curve, with tails that run on to the row if it lies further out."""
        own = self._residuals()[:, None]
        below, above = np.minimum(own + width, 0) * _TAIL[::-1], np.maximum(own - width, 0) * _TAIL
        residuals = np.hstack([below - width, np.tile(width * _ACROSS, (len(own), 1)), above + width])
        heights = self._risen()[:, None] * self._height(residuals.ravel()).reshape(residuals.shape)
        return self.floor.on_floor(self.x[:, None], self._centres()[:, None] + residuals, heights)

    def first_residual(self) -> float:
        return float(self._residuals()[self._first])

    def from_the_side(self) -> Tween:
        """Turn so that the line runs across the screen, and the bells are seen nearly face on."""
        return self.floor.turn(-44 if self.floor.rows.fit.coefficients[1] >= 0 else 44, 27)
