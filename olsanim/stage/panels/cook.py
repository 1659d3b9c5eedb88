"""Two views of Cook's distance: as a length among lines, and as contours over leverage and residual."""

from collections.abc import Callable

import numpy as np

from ols_core import Fit, Influence, steering
from ols_core.arrays import Floats, Indices
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, GROUND, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.panels.lines import ringed
from olsanim.stage.panels.tug import PIVOT
from olsanim.stage.plot import Plot, Range, Window
from olsanim.stage.signals import Derived, Signal, Tween, geometric
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis

D = math("D")


class LinePlane(Plot):
    """Lines as points: their height at x = `at` across, and their slope up, among the loss contours.

    The view holds the contour on which √D is `reach`. Once `at` is the mean of x and `rounded` is 1, the
    contours are circles, and a length on screen is √D.
    """

    def __init__(
        self, parent: Group, box: Box, ruler: steering.Ruler, at: Signal[float], reach: float
    ) -> None:
        self.ruler, self.at = ruler, at
        self._oval = np.ptp(ruler.contours([1.0], at=at())[0], axis=0) / 2
        self.reach, self.rounded = Signal(reach), Signal(0.0)
        low, high = ruler.readings([[0, -1.2 * reach], [0, 1.2 * reach]], at=0)[:, 1]
        across = Axis(lambda: f"height at {PIVOT}" if at() else f"intercept: height at {PIVOT}", 0, 1)
        super().__init__(parent, box, across, Axis("slope", low, high))
        self.window = Derived(self._window)
        self.centre = Derived(lambda: ruler.readings([0, 0], at=at()))
        self.best = self.dots(self.centre, "fit", radius=8, z=FRONT + 2).shown()

    def _window(self) -> Window:
        frame, ruler = self.frame(), self.ruler
        sides = np.array([frame.width, frame.height])
        circle = ruler.units * sides / sides.min()
        half = 1.2 * self.reach() * self._oval * (circle / self._oval) ** self.rounded()
        (left, bottom), (right, top) = self.centre() - half, self.centre() + half
        return Window(left, right, bottom, top)

    def reach_out(self, reach: float) -> Tween:
        """Zoom, by a steady factor."""
        return self.reach.to(reach, geometric)

    def where(self, lines: Points) -> Floats:
        return self.ruler.readings(self.ruler.offsets(array(lines)), at=self.at())

    def contours(self, radii: Floats) -> list[Mark]:
        rings = Derived(lambda: self.ruler.contours(radii, at=self.at()))
        return [
            self.area(rings, "surface", opacity=0.06, z=GROUND + 1),
            self.path(rings, "surface", width=2, opacity=0.75, z=GROUND + 2),
        ]

    def contour_labels(self, radii: Floats, away_from: Floats) -> list[Mark]:
        """Each circle's D, just inside it, on the side opposite a line."""
        side = -np.copysign(1, self.ruler.offsets(away_from)[1])
        spots = self.ruler.readings(np.outer(radii, (0, side)), at=self.ruler.mean[0])
        return [
            self.label(f"{D} = {number(radius**2)}", spot, "surface", toward=(0, side), gap=9, size=28)
            for radius, spot in zip(radii, spots, strict=True)
        ]

    def cloud(self, lines: Floats, done: Signal[float]) -> list[Mark]:
        """The first `done` of some lines as dots, and a ring round the latest."""
        so_far = Derived(lambda: self.where(lines[: int(done()) + 1]))
        return [self.dots(so_far, radius=6), self.dots(lambda: so_far()[-1], "ink", radius=13, ring=True)]

    def jump(self, line: Points, name: str) -> list[Mark]:
        """An arrow from the fit to another line, its dot, and its name."""
        end = Derived(lambda: self.where(line))
        return [
            self.arrow(self.centre, end, "residual"),
            self.dots(end, "optimum", radius=9, z=DOT + 1),
            self.label(name, end, "optimum", away_from=self.centre, gap=16),
        ]

    def compass(self, line: Floats, turns: Signal[float]) -> list[Mark]:
        """The circle through a line as far as it has been swept, and the arm that sweeps it."""
        arc = Derived(lambda: self.where(self.ruler.turned(line, np.linspace(0, turns(), 97))))
        return [
            self.path(arc, "ink", width=3),
            self.segments(self.centre, lambda: arc()[-1], "ink", width=3),
            self.dots(lambda: arc()[-1], "ink", radius=8, z=DOT),
        ]

    def length_label(self, line: Floats) -> Mark:
        """The length of the jump to a line, on the side of the arrow that has more room."""
        offset = self.ruler.offsets(line)
        side = offset[::-1] * np.copysign(1, -offset[0] * offset[1])
        words = f"{math('sqrt(D)')} = {number(np.hypot(*offset))}"
        return self.label(words, (self.centre() + self.where(line)) / 2, "residual", toward=side, size=38)


def round_radii(reach: float) -> Floats:
    """Two or three evenly spaced round numbers up to `reach`."""
    steps = np.array([1, 2, 3, 5, 10]) * 10 ** np.floor(np.log10(reach / 4))
    step = steps[np.argmax(reach / steps < 4)]
    return np.asarray(step * np.arange(1, int(reach / step) + 1))


def spots(found: Influence, rows: Indices | int) -> Floats:
    """Rows as (leverage, standardised residual). A residual that must be zero is drawn at zero."""
    return np.stack([found.leverage[rows], np.nan_to_num(found.standardized_residuals[rows])], axis=-1)


def _ranges(points: Floats) -> tuple[Range, Range]:
    leverage, residual = np.abs(points).max(axis=0)
    return (0, min(1.25 * leverage, 1.04)), (-max(3, 1.25 * residual), max(3, 1.25 * residual))


class InfluenceMap(Plot):
    """Standardised residual against leverage, for a fit of the shape of `like`, with all of `seen` in view.

    `levels` are two contours of Cook's distance and `rule` is the one at 4/n, named on one `side` of zero.
    """

    def __init__(self, parent: Group, box: Box, seen: Floats, like: Fit, side: float) -> None:
        x, y = _ranges(seen)
        super().__init__(
            parent, box, Axis(f"leverage {math('h')}", *x), Axis(f"standardised residual {math('r')}", *y)
        )
        self.n, self.terms, self.side = Signal(float(like.n)), like.rank, side
        self._levels = [level for level in (1, 4) if level > 6 / like.n]
        self.rule = self._contour(None)
        self.levels = [mark for level in self._levels for mark in self._contour(level)]

    def look_at(self, seen: Floats) -> Tween:
        return self.zoom(*_ranges(seen))

    def scatter(self, points: Callable[[], Floats]) -> Mark:
        return self.dots(points, radius=lambda: 0.85 * dot_radius(len(points())), opacity=0.85)

    def curves(self) -> list[Floats]:
        """Both branches of every contour."""
        return [self._curve(level) * (1, side) for level in (4 / self.n(), *self._levels) for side in (1, -1)]

    def _curve(self, distance: float) -> Floats:
        """The upper branch of a contour, from where it enters at the top to the right edge."""
        window, terms = self.window(), self.terms
        last = min(window.x_high, 1.0)
        first = min(distance * terms / (distance * terms + window.y_high**2), last)
        leverage = np.geomspace(first, last, 60)
        return np.column_stack([leverage, steering.contour(leverage, distance=distance, terms=terms)])

    def _contour(self, distance: float | None) -> list[Mark]:
        """Both branches of a contour, shaded beyond, and its name. None stands for 4/n."""
        curve = Derived(lambda: self._curve(distance or 4 / self.n()))
        mirror = np.array([[[1, 1]], [[1, -1]]])
        name = f"{D} = {number(distance) if distance else '4/' + math('n')}"

        def beyond() -> Floats:
            return np.asarray(np.vstack([curve(), [curve()[-1, 0], max(curve()[:, 1])]]) * mirror)

        def spot() -> Floats:
            across, up = (curve() / self.window().high).T
            return np.asarray(curve()[((up < 0.45 * across) | (across > 0.78)).argmax()] * (1, self.side))

        def words() -> str:
            return name if curve()[-1, 1] < 0.97 * self.window().y_high else ""

        def side() -> tuple[float, float]:
            """Beyond the contour, unless it only just comes into view."""
            return (0.5, -self.side) if abs(spot()[1]) < 0.8 * self.window().y_high else (-1, self.side)

        colour: Role = "surface" if distance else "ink"
        return [
            self.path(
                lambda: curve() * mirror,
                colour,
                width=2.2,
                dash="solid" if distance else "dashed",
                z=LINE - 2,
            ),
            self.area(beyond, "residual", opacity=0.07),
            self.label(words, spot, colour, toward=side, gap=5, size=28),
        ]

    def trail_end(self, words: str, point: Floats) -> Mark:
        """Words for a point that has come in from the edge, on its side towards zero."""
        return self.label(words, point, "residual", toward=(0, np.copysign(1, point[1])), gap=20)

    def name(self, words: str, point: Floats) -> list[Mark]:
        """A ring round a point, named to one side, since the contours run across."""
        return ringed(self, words, point, among=point[None], upright=False)
