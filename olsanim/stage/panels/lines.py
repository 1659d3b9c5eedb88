"""Comparing straight lines on a plot, and finding room among lines and rows. A line is (intercept, slope)."""

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, Mark
from olsanim.stage.panel import DOWN, LEFT, RIGHT, UP, Points, array
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Live, read
from olsanim.stage.theme import Colour, Gap, Radius

# Half the width and height of a typical name, on screen.
_NAME = np.array([60.0, 20.0])


def _room(plot: Plot, centres: Floats, dots: Floats) -> Floats:
    """How clear of the dots and the frame a name would be at each centre on screen. Past 1, it is clear."""
    frame = plot.frame()
    to_dots = (np.abs(centres[:, None] - plot.to_screen(dots)) / _NAME).max(axis=-1).min(axis=1)
    to_edges = (np.minimum(centres - frame[:2], frame[2:] - centres) / _NAME).min(axis=1)
    return np.asarray(np.minimum(to_dots, to_edges))


def ringed(plot: Plot, words: str, point: Floats, *, among: Floats, upright: bool = True) -> list[Mark]:
    """A ring round a dot, named on the side that is clearest of the other dots."""
    sides = np.array([RIGHT, LEFT, UP, DOWN][: 4 if upright else 2])
    room = _room(plot, plot.to_screen(point) + sides * (_NAME + 22), among)
    return [
        plot.dots(point, "residual", radius=Radius.HUGE, ring=True, z=FRONT),
        plot.label(words, point, "residual", toward=sides[np.minimum(room, 2).argmax()], gap=Gap.WIDE),
    ]


def clearest(plot: Plot, line: Floats, *, away_from: Floats, among: Floats) -> float:
    """How far along the plot a `line_label` is clearest of some dots."""
    shares = np.linspace(0.15, 0.9, 31)
    x = np.interp(shares, (0, 1), plot.x_range())
    y, other = np.array([line, away_from]) @ np.array([np.ones(len(x)), x])
    step = np.outer(np.copysign(1, y - other), 1.4 * _NAME * (np.sign(line[1]), 1))
    return float(shares[_room(plot, plot.to_screen(np.column_stack([x, y])) - step, among).argmax()])


def along_lines(plot: Plot, lines: Floats) -> Floats:
    """Points all along some lines, for other things to keep clear of."""
    left, right = plot.x_range()
    x = np.linspace(left, right, 40)
    return np.vstack([np.column_stack([x, intercept + slope * x]) for intercept, slope in lines])


def emptiest(plot: Plot, width: float, height: float, *, among: Floats) -> Box:
    """The box of this size, inside the plot, that is clearest of some points."""
    frame = plot.frame()
    half = np.minimum((width, height), (frame.width, frame.height)) / 2
    low, high = frame[:2] + half, frame[2:] - half
    centres = low + (high - low) * np.array(list(np.ndindex(25, 13))) / (24, 12)
    gaps = (np.abs(centres[:, None] - plot.to_screen(among)) - half).max(axis=-1)
    # Among boxes with room to spare, the one nearest the middle wins.
    crowding = (np.maximum(50 - gaps, 0) ** 2).sum(axis=1) + 0.01 * np.hypot(*(centres - frame.centre).T)
    return Box.around(centres[crowding.argmin()] + np.array([-half, half]))


def line_label(
    plot: Plot, words: Live[str], line: Points, colour: Colour, *, along: Live[float], away_from: Points
) -> Mark:
    """A line's name, a share of the way `along` the plot, on the side that faces away from another line."""

    def at(share: float) -> Floats:
        x = np.interp(share, (0, 1), plot.x_range())
        return np.array([x, array(line) @ (1, x)])

    def normal() -> Floats:
        across, down = unit(plot.to_screen(at(1)) - plot.to_screen(at(0)))
        x, y = at(read(along))
        return np.asarray(
            np.array([np.clip(8 * down, -1, 1), -across]) * np.copysign(1, y - array(away_from) @ (1, x))
        )

    return plot.label(words, lambda: at(read(along)), colour, toward=normal, gap=10)


def wedge(
    plot: Plot,
    one: Points,
    other: Points,
) -> Mark:
    """The shaded gap between two lines."""

    def corners() -> Floats:
        xs = plot.x_range()[[0, 1, 1, 0]]
        lines = np.repeat([array(one), array(other)], 2, axis=0)
        return np.column_stack([xs, lines[:, 0] + lines[:, 1] * xs])

    return plot.area(corners, "fit", opacity=0.1)
