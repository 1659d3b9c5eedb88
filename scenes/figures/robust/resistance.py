"""Three fits under attack from one added point."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ols_core import robust
from ols_core.arrays import Floats
from ols_core.lessons.robust import Contest
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import DOT, FRONT, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import steady
from olsanim.stage.panel import LEFT, RIGHT, Dash, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Switch, Tween, read
from olsanim.stage.theme import Colour, Role
from olsanim.stage.ticks import span

# On screen: the width and the line spacing of the column of names, and the length of a pointing arrow.
_NAMES, _SPACING, _ARROW = 175.0, 44.0, 72.0
_RADIUS = 15.0


class Method(NamedTuple):
    name: str
    colour: Role
    dash: Dash = "solid"
    width: float = 4.5
    opacity: float = 1.0

    def __str__(self) -> str:
        return tint(self.colour, self.name)


# The absolute and Huber lines often coincide, so one is a thin dash on the other's broad stroke.
METHODS = {
    "squared": Method("squares", "fit"),
    "absolute": Method("absolute", "rival", "dashed", width=3.5),
    "huber": Method("Huber", "column", width=10, opacity=0.5),
}
RANSAC = Method("RANSAC", "ink")


class ContestPlot(Plot):
    """The rows and, while it is `added`, the `point`. Each row's dot has an area of its weight in `sizes`."""

    def __init__(self, parent: Group, box: Box, rows: Dataset) -> None:
        super().__init__(parent, box, x_axis(rows), y_axis(rows))
        self.rows, self.clean = np.column_stack([rows.x, rows.y]), Contest.of(rows.x, rows.y)
        self.point, self.added = Signal(self.clean.harmless_point()), Signal(False)
        self.table = Derived(lambda: np.vstack([self.rows, self.point()]))
        self.contest = Derived(lambda: Contest.of(*self.table().T) if self.added() else self.clean)
        self.sizes: Switch[Floats] = Switch(np.ones(rows.n + 1))
        self.lit: Switch[Floats] = Switch(np.ones(rows.n + 1))
        radius = 1.1 * dot_radius(rows.n)
        self.points = self.dots(
            self.rows,
            radius=lambda: radius * np.sqrt(self.sizes()[:-1]),
            opacity=lambda: (0.25 + 0.75 * self.lit()[:-1]) * (self.rows[:, 0] <= self._inner()[1][0]),
        )
        self._named: dict[Mark, Callable[[], Floats]] = {}
        self._column = Derived(self._stack_names)
        self.lines = {key: self.named_line(self.line_of(key), method) for key, method in METHODS.items()}
        self.handle = self._handle()

    def line_of(self, key: str) -> Callable[[], Floats]:
        return lambda: self.contest().lines[key]

    def view(self, box: Box, *also: Floats, below: float = 0.0, above: float = 0.0) -> Tween:
        """Move to a box, and show the rows and some other points, with shares of that height to spare."""
        return self._frame_points(box, np.vstack([self.rows, *also]), below, above)

    def close_up(self, box: Box, *stops: Floats) -> Tween:
        """Move to a box, and show only the point's stops and the lines beside them."""
        across = stops[0][0] + np.ptp(self.rows[:, 0]) * np.array([-0.12, 0.12])
        beside = [(x, line @ (1, x)) for line in self.contest().lines.values() for x in across]
        return self._frame_points(box, np.vstack([*stops, beside]), 0.15, 0)

    def _frame_points(self, box: Box, points: Floats, below: float, above: float) -> Tween:
        (left, right), (low, high) = span(points[:, 0], 0.05), span(points[:, 1], 0.1)
        right += (right - left) * _NAMES / (box.width - _NAMES - 80)
        up = low - below * (high - low), high + above * (high - low)
        return self.box.to(box) & self.zoom((left, right), up, evenly=True)

    def _per_pixel(self) -> Floats:
        return np.asarray(self.window().size / (self.frame().width, self.frame().height))

    def _inner(self) -> tuple[Floats, Floats]:
        """The corners of the part of the window that lines and the point stay in."""
        window, pixel = self.window(), self._per_pixel()
        return window.low + pixel * (0, 26), window.high - pixel * (_NAMES, 12)

    def _handle(self) -> list[Mark]:
        """A dot in a ring of full weight. Out of view, it leaves a stand-in with an arrow and its place."""
        edge = Derived(lambda: np.clip(self.point(), *self._inner()))
        beyond = Derived(lambda: (self.point() - edge()) / self._per_pixel())
        gone = Derived(lambda: min(1.0, float(np.hypot(*beyond())) / 60))
        step = Derived(lambda: _ARROW * gone() * unit(beyond()) * self._per_pixel())
        here = Derived(lambda: edge() - step())

        def words() -> str:
            x, y = (
                steady(at, size, 2) for at, size in zip(self.point(), np.ptp(self.rows, axis=0), strict=True)
            )
            cramped = self.to_screen(here())[0] - self.frame().left < 340
            place = "far off" if cramped or self.x_axis.scale == "date" else f"far off, at ({x}, {y})"
            return place if gone() == 1 else ""

        return [
            self.dots(
                here, "residual", radius=lambda: max(2.0, _RADIUS * self.sizes()[-1] ** 0.5), z=FRONT + 1
            ),
            self.dots(here, "residual", radius=_RADIUS, ring=True, z=FRONT + 1),
            self.arrow(lambda: edge() - 0.7 * step(), edge, "residual", width=3, opacity=gone),
            self.label(words, here, "residual", toward=LEFT, gap=26),
        ]

    def ends(self, lines: Points) -> Floats:
        """The ends of a line, or a stack of lines, short of the room for names."""
        beta, x = array(lines), np.array([self.window().x_low, self._inner()[1][0]])
        return np.stack(np.broadcast_arrays(x, beta[..., :1] + beta[..., 1:] * x), axis=-1)

    def named_line(self, line: Points, method: Method) -> list[Mark]:
        z = DOT + 1 + 1 / method.width
        stroke = self.path(
            lambda: self.ends(line),
            method.colour,
            width=method.width,
            opacity=method.opacity,
            dash=method.dash,
            z=z,
        )
        return [stroke, *self.name(method.name, line, method.colour)]

    def name(self, words: str, line: Points, colour: Colour) -> list[Mark]:
        """A name in the column on the right, with a leader from where its line ends or leaves the plot."""

        def end() -> Floats:
            (start, stop), window = self.ends(line), self.window()
            y = np.clip(stop[1], window.y_low, window.y_high)
            share = np.clip((y - start[1]) / (stop[1] - start[1]), 0, 1) if stop[1] != start[1] else 1
            return np.array([start[0] + share * (stop[0] - start[0]), y])

        def place() -> Floats:
            return np.array(
                [self._inner()[1][0] + 34 * self._per_pixel()[0], self._column().get(label, end()[1])]
            )

        label = self.label(words, place, colour, toward=RIGHT, gap=6)
        self._named[label] = end
        return [label, self.segments(end, place, colour, width=2.4, dash="dotted")]

    def _stack_names(self) -> dict[Mark, float]:
        """Heights for the names on show: in the order of their lines, and clear of each other."""
        wanted = {label: end()[1] for label, end in self._named.items() if label.opacity()}
        labels, window = sorted(wanted, key=wanted.__getitem__), self.window()
        step = _SPACING * self._per_pixel()[1]
        rungs = step * np.arange(len(labels))
        feet = np.array([wanted[label] for label in labels]) - rungs
        rising = (np.maximum.accumulate(feet) + np.minimum.accumulate(feet[::-1])[::-1]) / 2
        inside = np.clip(rising, window.y_low + step / 2, window.y_high - step * (len(labels) - 0.5))
        return dict(zip(labels, inside + rungs, strict=True))

    def band(self, line: Points, half: Live[float], colour: Role) -> Mark:
        """Everything within a vertical distance of a line."""

        def corners() -> Floats:
            ends, up = self.ends(line), np.array([0, read(half)])
            return np.vstack([ends + up, ends[::-1] - up])

        return self.area(corners, colour, opacity=0.17)

    def residuals(self) -> list[Mark]:
        """The rows' residuals from least squares, with the longest named."""
        feet = np.column_stack([self.rows[:, 0], self.clean.squares.fitted])
        longest = np.abs(self.clean.squares.residuals).argmax()
        middle = (self.rows[longest] + feet[longest]) / 2
        name = self.label(f"residual {math('e')}", middle, "residual", toward=RIGHT, size=36)
        return [self.segments(self.rows, feet), name]

    def misses(self) -> dict[str, float]:
        """The point's residual from each line, in robust standard deviations."""
        contest = self.contest()
        return {key: contest.residuals(line)[-1] / contest.spread for key, line in contest.lines.items()}

    def miss(self) -> list[Mark]:
        """The point's residual from Huber's line."""
        name = self.label(
            math("e"), lambda: (self.point() + self._foot("huber")) / 2, "residual", toward=LEFT, size=40
        )
        return [self.segments(self.point, lambda: self._foot("huber"), width=3.5), name]

    def _foot(self, key: str) -> Floats:
        x = self.point()[0]
        return np.array([x, self.contest().lines[key] @ (1, x)])

    def _pull(self, key: str) -> float:
        return float(robust.pulls(self.misses()[key], threshold=robust.HUBER_TUNING)[key])

    def pulls(self) -> list[Mark]:
        """Side by side, an arrow for the point's pull on each line."""

        def arrow(key: str, pixels: float) -> Mark:
            foot = Derived(lambda: self._foot(key) + self._per_pixel() * (pixels, 0))
            tip = Derived(lambda: foot() + np.array([0, self._pull(key) * self.contest().spread]))
            return self.arrow(foot, tip, METHODS[key].colour, width=6.5)

        return [arrow(key, pixels) for key, pixels in zip(METHODS, (0, -26, 26), strict=True)]

    def lever(self) -> list[Mark]:
        """A pivot at the rows' mean, the point's distance from it, and its pull as a share of Huber's cap."""
        mean, pixel = self.rows.mean(axis=0), self._per_pixel
        foot = Derived(lambda: np.clip(self._foot("huber"), *self._inner()) - pixel() * (36, 0))
        tip = Derived(lambda: foot() + pixel() * (0, 90 * self._pull("huber") / robust.HUBER_TUNING))
        arm = Derived(lambda: self._arm(self.point()[0] - mean[0], 74))
        return [
            self.area(lambda: mean + pixel() * [(0, 0), (-12, -22), (12, -22)], "ink", opacity=1, z=FRONT),
            self.segments(lambda: [mean, self.point()], arm, "muted", dash="dotted"),
            *self._bar("its lever", arm, "residual"),
            self.arrow(foot, tip, "column", width=6.5),
            self.label("pull", lambda: (foot() + 3 * tip()) / 4, "column", toward=LEFT, gap=20, size=36),
        ]

    def other_levers(self) -> list[Mark]:
        return self._bar(
            "all the other levers, end to end", lambda: self._arm(self.clean.total_lever, 12), "data"
        )

    def _arm(self, length: float, pixels: float) -> Floats:
        """A length laid off from the rows' mean, so many pixels above the foot of the plot."""
        start = np.array([self.rows[:, 0].mean(), self.window().y_low + pixels * self._per_pixel()[1]])
        return np.array([start, start + np.array([length, 0])])

    def _bar(self, name: str, ends: Callable[[], Floats], colour: Role) -> list[Mark]:
        return [
            self.path(ends, colour, width=9),
            self.label(name, lambda: ends()[0], colour, toward=(1, -1), size=34),
        ]
