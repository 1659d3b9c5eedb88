"""Comparing straight lines on a plot, and finding room among lines and rows. A line is (intercept, slope)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.formulas import predict
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, Mark
from olsanim.stage.panel import DOWN, LEFT, RIGHT, UP, Points, array
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Live, read
from olsanim.stage.text import words as typeset_words
from olsanim.stage.theme import Colour, Gap, Radius, TextSize

_ROOM_TO_SPARE = 50.0


class Named(NamedTuple):
    """A mark and its label."""

    mark: Mark
    name: Mark


def points_on(line: ArrayLike, x: ArrayLike) -> Floats:
    """The points of a line at these x, with shape (points, 2)."""
    return np.column_stack([x, predict(line, x)])


def _half_a_name(plot: Plot, name: str) -> Floats:
    """Half the width and height on screen of a name, or of a typical one if it is empty."""
    width, height = plot.theme.scaled(TextSize.SMALL) * np.array([3.8, 1.25])
    if name:
        width = typeset_words(name, plot.theme, (0, 0)).box.width
    return np.array([width / 2, height / 2])


def _room(plot: Plot, centres: Floats, half: Floats, dots: Floats) -> Floats:
    """How clear of the dots and the frame a name would be at each centre on screen. Past 1, it is clear."""
    frame = plot.frame()
    to_dots = np.abs(centres[:, None] - plot.to_screen(dots)) / half
    to_edges = np.minimum(centres - frame.at(0, 0), frame.at(1, 1) - centres) / half
    return np.asarray(np.minimum(to_dots.max(axis=-1).min(axis=1), to_edges.min(axis=1)))


def ringed(
    plot: Plot, words: str, point: Floats, *, among: Floats, upright: bool = True, colour: Colour = "residual"
) -> Named:
    """A ring round a dot, named on the side that is clearest of the other dots."""
    sides = np.array([RIGHT, LEFT, UP, DOWN] if upright else [RIGHT, LEFT])
    half = _half_a_name(plot, words)
    centres = plot.to_screen(point) + sides * (half + Gap.WIDE)
    # A name above or below the dot slides sideways to stay in the plot.
    frame = plot.frame()
    margin = half[0] + Gap.WIDE
    centres[2:, 0] = np.clip(centres[2:, 0], frame.left + margin, frame.right - margin)
    room = _room(plot, centres, half, among)
    side = sides[np.minimum(room, 2).argmax()]
    return Named(
        plot.dots(point, colour, radius=Radius.HUGE, ring=True, z=FRONT),
        plot.label(words, point, colour, toward=side, gap=Gap.WIDE),
    )


def clearest(
    plot: Plot,
    line: Floats,
    *,
    away_from: Floats,
    among: Floats,
    name: str = "",
    between: ArrayLike = (0.15, 0.9),
) -> float:
    """How far along the plot a `line_label` is clearest of some dots, `between` two shares of the way."""
    _, slope = line
    first, last = np.asarray(between)
    shares = np.linspace(first, last, 31)
    x = np.interp(shares, (0, 1), plot.x_range())
    sides = np.copysign(1, predict(line, x) - predict(away_from, x))
    half = _half_a_name(plot, name)
    offsets = np.outer(sides, 1.4 * half * (np.sign(slope), 1))
    centres = plot.to_screen(points_on(line, x)) - offsets
    return float(shares[_room(plot, centres, half, among).argmax()])


def along_lines(plot: Plot, lines: Floats) -> Floats:
    """Points all along some lines, for other things to keep clear of."""
    left, right = plot.x_range()
    x = np.linspace(left, right, 40)
    return np.vstack([points_on(line, x) for line in lines])


def emptiest(plot: Plot, width: float, height: float, *, among: Floats) -> Box:
    """The box of this size, inside the plot, that is clearest of some points."""
    frame = plot.frame()
    half = np.minimum((width, height), (frame.width, frame.height)) / 2
    first = frame.at(0, 0) + half
    last = frame.at(1, 1) - half
    grid = np.array(list(np.ndindex(25, 13))) / (24, 12)
    centres = first + (last - first) * grid
    gaps = (np.abs(centres[:, None] - plot.to_screen(among)) - half).max(axis=-1)
    crowding = (np.maximum(_ROOM_TO_SPARE - gaps, 0) ** 2).sum(axis=1)
    # Among boxes with room to spare, the one nearest the middle wins.
    off_centre = np.hypot(*(centres - frame.centre).T)
    best = (crowding + 0.01 * off_centre).argmin()
    return Box.around(centres[best] + np.array([-half, half]))


def line_label(
    plot: Plot, words: Live[str], line: Points, colour: Colour, *, along: Live[float], away_from: Points
) -> Mark:
    """A line's name, a share of the way `along` the plot, on the side that faces away from another line."""

    def place() -> Floats:
        x = np.interp(read(along), (0, 1), plot.x_range())
        return points_on(array(line), x).ravel()

    def normal() -> Floats:
        left, right = plot.to_screen(points_on(array(line), plot.x_range()))
        across, down = unit(right - left)
        upwards = np.array([np.clip(8 * down, -1, 1), -across])
        x, y = place()
        return np.asarray(upwards * np.copysign(1, y - predict(array(away_from), x)))

    return plot.label(words, place, colour, toward=normal, gap=Gap.NORMAL)


def wedge(plot: Plot, one: Points, other: Points) -> Mark:
    """The shaded gap between two lines."""

    def corners() -> Floats:
        """Cut to the window, since a corner that lay far outside it would be moved when drawn."""
        window = plot.window()
        lines = (array(one), array(other))
        edges = (window.y_low, window.y_high)
        exits = [(y - intercept) / slope for intercept, slope in lines if slope for y in edges]
        left, right = plot.x_range()
        x = np.unique(np.clip([left, right, *exits], left, right))
        outline = np.vstack([points_on(array(one), x), points_on(array(other), x[::-1])])
        return np.asarray(np.clip(outline, (left, window.y_low), (right, window.y_high)))

    return plot.area(corners, "fit", opacity=0.1)
