"""Rows by leverage and residual, among the contours of Cook's distance."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.influence.cook import D

from ols_core import Fit, Influence, steering
from ols_core.arrays import Floats, Indices
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import LEFT, Overlay
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.panels.lines import ringed
from olsanim.stage.panels.residual_squares import under_way
from olsanim.stage.plot import Plot, Range
from olsanim.stage.signals import Derived, Signal, Tween
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis


def spots(found: Influence, rows: Indices | int) -> Floats:
    """Rows as (leverage, standardised residual). That is NaN at leverage 1, and 0 in an exact fit."""
    leverage, residual = found.leverage[rows], np.nan_to_num(found.standardized_residuals[rows])
    return np.stack([leverage, np.where(leverage == 1, np.nan, residual)], axis=-1)


def _ranges(points: Floats) -> tuple[Range, Range]:
    leverage, residual = np.nanmax(np.abs(points), axis=0)
    return (0, min(1.25 * leverage, 1.04)), (-max(3, 1.25 * residual), max(3, 1.25 * residual))


class InfluenceMap(Plot):
    """Standardised residual against leverage, for a fit of the shape of `like`, with all of `seen` in view.

    `worry` is the contour D = 1, if well beyond the `rule` at 4/n. Both are named on one `side` of zero.
    """

    def __init__(self, parent: Group, box: Box, seen: Floats, like: Fit, side: float) -> None:
        x, y = _ranges(seen)
        super().__init__(
            parent, box, Axis(f"leverage {math('h')}", *x), Axis(f"standardised residual {math('r')}", *y)
        )
        self.n, self.terms, self.side = Signal(float(like.n)), like.rank, side
        self.rule = self._contour(None)
        self.worry = self._contour(1) if like.n > 6 else []

    def look_at(self, seen: Floats) -> Tween:
        return self.zoom(*_ranges(seen))

    def scatter(self, points: Callable[[], Floats]) -> Mark:
        return self.dots(points, radius=lambda: 0.85 * dot_radius(len(points())), opacity=0.85)

    def arrivals(self, sky: Overlay, starts: Floats, ends: Floats, flown: Signal[float]) -> list[Mark]:
        """Dots that fly in from `starts`, on screen, one after another. The last is the odd one."""
        turns, targets = np.linspace(0, 1, len(ends)), self.to_screen(ends)
        now = Derived(lambda: starts + (targets - starts) * under_way(flown(), turns)[:, None])
        return [
            sky.dots(lambda: now()[:-1], radius=0.85 * dot_radius(len(ends) - 1), opacity=0.85),
            sky.dots(lambda: now()[-1], "residual", radius=10, glow=True, z=FRONT),
        ]

    def curves(self) -> list[Floats]:
        """Both branches of every contour."""
        return [self._curve(level) * (1, side) for level in (4 / self.n(), 1) for side in (1, -1)]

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
            """Beyond the contour, unless it only just comes into view or the next one is close."""
            if not distance and self.n() < 25:
                return (-0.5, self.side)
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
            self.area(beyond, "surface", opacity=0.14 if distance else 0.04),
            self.label(words, spot, colour, toward=side, gap=8, size=32),
        ]

    def name(self, words: str, point: Floats) -> list[Mark]:
        """A ring round a point, named to one side, since the contours run across."""
        return ringed(self, words, point, among=point[None], upright=False)

    def trail(self, stops: Floats, copies: Signal[float]) -> list[Mark]:
        """The spot of one copy, of two and so on, as far as there are `copies`. Some of them are counted."""
        passed = Derived(lambda: stops[: max(1, int(copies()))])

        def count(total: int) -> Mark:
            words = Derived(lambda: f"× {total}" if copies() >= total else "")
            return self.label(words, stops[total - 1], "residual", toward=(-0.3, self.side), gap=16, size=34)

        return [
            self.path(passed, "residual", width=2),
            self.dots(passed, "residual", radius=5),
            *map(count, sorted({1, 2, min(4, len(stops)), len(stops)})),
        ]

    def edge(self, words: str) -> list[Mark]:
        """The upright at leverage 1, where a row has no standardised residual to give it a height."""
        low, high = self.window()[2:]
        return [
            self.segments((1, low), (1, high), width=5),
            self.label(words, (1, 0.85 * high), "residual", toward=LEFT),
        ]
