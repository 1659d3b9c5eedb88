"""Three fits under attack from one added point, with Huber's reweighting and RANSAC's trials."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import ols_core
from ols_core import robust
from ols_core.arrays import Floats
from ols_core.contest import Contest
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import number
from olsanim.stage.panel import LEFT, RIGHT, Dash, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Switch, Tween, read
from olsanim.stage.theme import Role
from olsanim.stage.ticks import span

# On screen: the room for the lines' names, and for the arrow of a point that is out of view.
_NAMES, _ARROW = 150.0, 62.0


class Method(NamedTuple):
    name: str
    colour: Role
    dash: Dash = "solid"

    def __str__(self) -> str:
        return tint(self.colour, self.name)


METHODS = {
    "squared": Method("squares", "fit"),
    "absolute": Method("absolute", "rival", "dashed"),
    "huber": Method("Huber", "column"),
}
RANSAC = Method("RANSAC", "optimum")


class ContestPlot(Plot):
    """The rows and, while it is `added`, the `point`. Each row's dot has an area of its weight in `sizes`."""

    def __init__(self, parent: Group, box: Box, rows: Dataset) -> None:
        super().__init__(parent, box, x_axis(rows), y_axis(rows))
        self.rows, self.clean = np.column_stack([rows.x, rows.y]), Contest.of(rows.x, rows.y)
        self.point, self.added = Signal(self.clean.harmless_point()), Signal(False)
        self._mean, self._first_x = self.rows.mean(axis=0), self.point()[0]
        self.table = Derived(lambda: np.vstack([self.rows, self.point()]))
        self.contest = Derived(lambda: Contest.of(*self.table().T) if self.added() else self.clean)
        self.sizes: Switch[Floats] = Switch(np.ones(rows.n + 1))
        self.lit: Switch[Floats] = Switch(np.ones(rows.n + 1))
        radius = 1.1 * dot_radius(rows.n)
        self.points = self.dots(
            self.rows,
            radius=lambda: radius * np.sqrt(self.sizes()[:-1]),
            opacity=lambda: 0.25 + 0.75 * self.lit()[:-1],
        )
        self._pin = Derived(self._pinned)
        self.handle = self._handle()
        self.lines = {key: self.named_line(self.line_of(key), method) for key, method in METHODS.items()}

    def line_of(self, key: str) -> Callable[[], Floats]:
        return lambda: self.contest().lines[key]

    def view(self, box: Box, *also: Floats, headroom: float = 0.0) -> Tween:
        """Move to a box, and show the rows and some other points, with room for the names."""
        x, y = np.vstack([self.rows, *also]).T
        (left, right), (low, high) = span(x, 0.05), span(y, 0.1)
        right += (right - left) * _NAMES / (box.width - _NAMES - 80)
        return self.box.to(box) & self.zoom((left, right), (low, high + headroom * (high - low)), evenly=True)

    def way_out(self) -> Floats:
        """About where a line from the mean to the point, when that is off to the right, leaves the rows."""
        step = self.point() - self._mean
        return np.asarray(self._mean + step * (self.rows[:, 0].max() - self._mean[0]) / step[0] * (1, 1.2))

    def _per_pixel(self) -> Floats:
        return np.asarray(self.window().size / (self.frame().width, self.frame().height))

    def _inner(self) -> tuple[Floats, Floats]:
        """The corners of the part of the window that lines and the point stay in."""
        window, pixel = self.window(), self._per_pixel()
        return window.low + pixel * (0, 20), window.high - pixel * (_NAMES, 20)

    def _pinned(self) -> tuple[Floats, Floats]:
        """Where the point is drawn and, if it lies out of view, an arrow towards it in pixels."""
        (low, high), pixel = self._inner(), self._per_pixel()
        # The arrow is upright while only y has moved, and otherwise comes from the mean.
        centre = np.maximum(self._mean, (2 * self._first_x - self.point()[0], -np.inf))
        step = (self.point() - centre) / pixel
        if not (length := float(np.hypot(*step))):
            return self.point(), np.zeros(2)
        edges = (np.where(step > 0, high, low) - centre) / pixel
        across, up = np.divide(edges * length, step, out=np.full(2, np.inf), where=step != 0)
        arrow = float(np.clip(length - min(across, up), 0, _ARROW))
        return centre + step / length * pixel * min(length, across, up - arrow), step / length * arrow

    def point_drawn(self) -> Floats:
        return self._pin()[0]

    def _handle(self) -> list[Mark]:
        at = self.point_drawn

        def words() -> str:
            (x, y), (across, up) = self.point(), self._pin()[1]
            if np.hypot(across, up) < _ARROW / 2:
                return ""
            if self.x_axis.scale == "date" and across:
                return "far off"
            return f"{math('x')} = {number(x, 4)}" if across else f"{math('y')} = {number(y, 4)}"

        def side() -> tuple[float, float]:
            across, up = self._pin()[1]
            return (1, np.copysign(1, up)) if across else LEFT

        def tip() -> Floats:
            return np.asarray(at() + self._pin()[1] * self._per_pixel())

        return [
            self.dots(
                at, "residual", radius=lambda: max(3, 12 * self.sizes()[-1] ** 0.5), glow=True, z=FRONT + 1
            ),
            self.arrow(at, tip, "residual", width=4),
            self.label(words, at, "residual", toward=side, gap=26),
        ]

    def obstacles(self) -> list[Box]:
        if not self.handle[0].opacity():
            return []
        at, arrow = self._pin()
        return [Box.around(self.to_screen([at, at + arrow * self._per_pixel()]), 14)]

    def ends(self, lines: Points) -> Floats:
        """The ends of a line, or a stack of lines, short of the room for names."""
        beta, x = array(lines), np.array([self.window().x_low, self._inner()[1][0]])
        return np.stack(np.broadcast_arrays(x, beta[..., :1] + beta[..., 1:] * x), axis=-1)

    def named_line(self, line: Points, method: Method) -> list[Mark]:
        """A line, and its name where it ends or leaves the plot."""

        def end() -> Floats:
            (start, stop), (low, high) = self.ends(line), self._inner()
            y = np.clip(stop[1], low[1], high[1])
            share = np.clip((y - start[1]) / (stop[1] - start[1]), 0, 1) if stop[1] != start[1] else 1
            return np.array([start[0] + share * (stop[0] - start[0]), y])

        z = DOT + (2 if method.dash == "dashed" else 1)
        return [
            self.path(lambda: self.ends(line), method.colour, width=4.5, dash=method.dash, z=z),
            self.label(method.name, end, method.colour, toward=RIGHT),
        ]

    def band(self, line: Points, half: Live[float], colour: Role) -> Mark:
        """Everything within a vertical distance of a line."""

        def corners() -> Floats:
            ends, up = self.ends(line), np.array([0, read(half)])
            return np.vstack([ends + up, ends[::-1] - up])

        return self.area(corners, colour, opacity=0.2)

    def misses(self) -> dict[str, float]:
        """The point's residual from each line, in robust standard deviations."""
        contest = self.contest()
        return {key: contest.residuals(line)[-1] / contest.spread for key, line in contest.lines.items()}

    def miss(self) -> Mark:
        """The point's residual from Huber's line."""
        return self.segments(self.point, lambda: self._foot("huber"), width=3)

    def _foot(self, key: str) -> Floats:
        x = self.point()[0]
        return np.array([x, self.contest().lines[key] @ (1, x)])

    def pulls(self) -> list[Mark]:
        """Side by side, an arrow for the point's pull on each line."""

        def arrow(key: str, pixels: float) -> Mark:
            def foot() -> Floats:
                return np.asarray(self._foot(key) + self._per_pixel() * (pixels, 0))

            def tip() -> Floats:
                pull = robust.pulls(self.misses()[key], threshold=robust.HUBER_TUNING)[key]
                return np.asarray(foot() + np.array([0, pull * self.contest().spread]))

            return self.arrow(foot, tip, METHODS[key].colour)

        return [arrow(key, pixels) for key, pixels in zip(METHODS, (0, -30, 30), strict=True)]


class Rounds:
    """Huber's reweighting on a plot, at any `done` number of rounds. The line is always a weighted fit."""

    def __init__(self, plot: ContestPlot) -> None:
        self.contest, self.done = plot.contest(), Signal(0.0)
        self.run, (x, y) = self.contest.reweighting, plot.table().T
        now = Derived(lambda: self.run.during(self.done()))
        self.weights = Derived(lambda: now()[0])
        self.threshold = Derived(lambda: max(now()[1], self.contest.spread / 1000))
        self.line = Derived(lambda: ols_core.fit(x, y, weights=self.weights()).coefficients)
        self.marks = [
            *plot.named_line(self.line, METHODS["huber"]),
            plot.band(self.line, self.threshold, "column"),
        ]
        self.marks += [self._edge(plot, sign) for sign in "+-"]

    def _edge(self, plot: ContestPlot, sign: str) -> Mark:
        def end() -> Floats:
            return np.asarray(plot.ends(self.line)[1] + (0, float(f"{sign}1") * self.threshold()))

        return plot.label(math(f"{sign}δ"), end, "ink", toward=RIGHT)

    def spots(self) -> Floats:
        """Each row's residual in robust standard deviations, and its weight."""
        scaled = self.contest.residuals(self.line()) * robust.HUBER_TUNING / self.threshold()
        return np.column_stack([scaled, self.weights()])


class Trials:
    """RANSAC's trial number `now` on a plot: its `pair` of rows, its `line`, and the `band` that votes."""

    def __init__(self, plot: ContestPlot, found: robust.Consensus) -> None:
        self.found, self.now, self.tried = found, Signal(0.0), Signal(0.0)
        self._banded: Switch[int] = Switch(self._trial)
        rows = Derived(lambda: np.vstack([plot.rows, plot.point_drawn()])[found.samples[self._trial()]])
        self.pair = plot.dots(rows, "ink", radius=16, ring=True, z=FRONT + 2)
        self.line = plot.path(lambda: plot.ends(found.lines[self._trial()]), "ink", width=3, z=DOT + 1)
        self.band = plot.band(lambda: found.lines[self._banded()], found.threshold, RANSAC.colour)
        self.past = plot.path(
            lambda: plot.ends(found.lines[: int(self.tried())]), "muted", width=1.5, opacity=0.3, z=LINE
        )

    def _trial(self) -> int:
        return int(self.now())

    def leader(self) -> int:
        """The best of the trials that have been `tried`."""
        return int(self.found.leaders[max(0, int(self.tried()) - 1)])

    def keep_leader(self) -> None:
        """From now on, the band stays with the leader."""
        self._banded.set(self.leader)

    def voters(self) -> Floats:
        return np.asarray(self.found.inliers[self._banded()], dtype=float)
