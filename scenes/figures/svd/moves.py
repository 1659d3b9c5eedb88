"""A circle of changes to the coefficients, carried through the three moves of an SVD."""

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.svd.paper import Paper

from ols_core.arrays import Floats
from ols_core.singular import Svd2D, compass
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, GROUND, LINE, SURFACE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import steady
from olsanim.stage.panel import DOWN, UP, Points, array
from olsanim.stage.panels.solids import solid_arrow
from olsanim.stage.plot import Window
from olsanim.stage.signals import Live, Signal, Tween
from olsanim.stage.theme import Colour, Mix

CIRCLE = compass(np.linspace(0, 2 * np.pi, 145))
_ORIGIN = np.zeros(2)
_QUARTER = np.vstack([_ORIGIN, CIRCLE[:37]])  # from v₁ round to v₂, which shows that nothing is mirrored


def _chords() -> Floats:
    """Graph paper cut to the unit circle."""
    across = np.arange(-2, 3) / 3
    half = np.sqrt(1 - across**2)
    upright = np.stack([np.column_stack([across, -half]), np.column_stack([across, half])], axis=1)
    return np.concatenate([upright, upright[..., ::-1]])


class MovesView(Paper):
    """Coefficients given to `at` go as far through the moves as `turned`, `stretched` and `laid` say."""

    def __init__(self, parent: Group, box: Box, svd: Svd2D, names: tuple[str, str]) -> None:
        super().__init__(parent, box, Window.around(CIRCLE, 0.17), names)
        self.svd, self.turned, self.stretched = svd, Signal(0.0), Signal(0.0)
        self.greyed = Signal(0.0)
        self.rim = self.path(lambda: self.at(CIRCLE), self._tone, width=4.5, z=LINE + 1)
        self.disc = self._disc()
        self.arrows = [self.pointer(tip, "ink") for tip in svd.directions]
        self.quarter = self.area(lambda: self.at(_QUARTER @ svd.directions), self._tone, opacity=0.26)
        self.figure = [self.rim, *self.disc, self.quarter]
        self.v_names = [self.tag(math(f"v_{k}"), tip, "ink") for k, tip in enumerate(svd.directions, 1)]
        self.turned_names = [
            self.tag(math(f"V^⊤ v_{k + 1}"), 0.55 * tip, "ink", away_from=0.55 * tip + svd.directions[1 - k])
            for k, tip in enumerate(svd.directions)
        ]
        self.lengths = [self._length(0, (0.6, -0.8), DOWN), self._length(1, (0, 1), UP)]
        self.axes = [self._axis(k) for k in (0, 1)]
        self.along_u, self.along_v = ([self._axis_name(letter, k) for k in (0, 1)] for letter in "uv")
        self.ground_name = self.label("column space", self._near_corner, "column", toward=(1, -0.4), gap=10)

    def _tone(self) -> Colour:
        return Mix("fit", "muted", self.greyed())

    def carried(self, points: ArrayLike) -> Floats:
        return self.svd.carry(points, turned=self.turned(), stretched=self.stretched())

    def at(self, points: Points) -> Floats:
        return self.on_paper(self.carried(array(points)))

    def at_origin(self) -> Floats:
        return self.on_paper(_ORIGIN)

    def follow(self, points: ArrayLike, pad: float = 0.1, *, lag: float = 1.0) -> Tween:
        """Keep these coefficients on the paper. With a `lag` above 1, the zoom follows them in late."""

        def window() -> Window:
            late = self.svd.carry(points, turned=self.turned(), stretched=1 - (1 - self.stretched()) ** lag)
            return Window.around([self.carried(points), late], pad)

        return self.cover(window)

    def look_across(self) -> Tween:
        """Turn so that y heads a little away from the camera, and rises clear of the plane."""
        along, across, _ = self.svd.y
        azimuth = np.copysign(1, along) * (18 - np.degrees(np.arctan2(across, abs(along))))
        return self.turn(np.clip(azimuth, -12, 12), 7) & self.peak.to(self.svd.y * (1, 1, 1.3))

    def _near_corner(self) -> Floats:
        window = self.window()
        return self.on_plane(window.low + window.size * (0.05, 0.14))

    def _length(self, k: int, rim: tuple[float, float], side: tuple[float, float]) -> Mark:
        value, spot = self.svd.values[k], rim @ self.svd.directions
        name = f"{math(f'σ_{k + 1}')} = {steady(value, value)}"
        return self.label(name, lambda: self.at(spot), toward=side, gap=18, size=40)

    def heading(self, k: int) -> Floats:
        """The direction on the paper to which v₁ or v₂ has been turned."""
        return self.svd.carry(self.svd.directions[k], turned=self.turned(), stretched=0)

    def _edge(self, heading: Floats) -> Floats:
        """Where a ray from the origin all but leaves the paper."""
        window, slanted = self.window(), np.abs(heading) > 1e-9
        walls = np.where(heading > 0, window.high, window.low)
        return np.asarray(0.98 * heading * np.min(walls[slanted] / heading[slanted]))

    def _axis(self, k: int) -> Mark:
        def end(sign: int) -> Floats:
            return self.on_paper(self._edge(sign * self.heading(k)))

        return solid_arrow(self, lambda: end(-1), lambda: end(1), "ink", width=4.5, z=LINE)

    def _axis_name(self, letter: str, k: int) -> Mark:
        """On the side where y lies, which leaves the other side for y's reading."""

        def spot(aside: float = 0.0) -> Floats:
            tip = 0.91 * self._edge(self.heading(k))
            return self.on_paper(tip + np.copysign(aside, self.svd.y[1 - k]) * self.heading(1 - k))

        name = f"along {math(f'{letter}_{k + 1}')}"
        return self.label(name, spot, away_from=lambda: 2 * spot() - spot(1), gap=20, size=36)

    def _disc(self) -> list[Mark]:
        chords, dark = _chords(), self.theme.is_dark
        return [
            self.area(
                lambda: self.shadow(self.at(CIRCLE)),
                "background" if dark else "ink",
                opacity=lambda: self.ground.opacity() * self.airborne() * (0.75 if dark else 0.2),
                z=GROUND - 1,
            ),
            self.area(lambda: self.at(CIRCLE), self._tone, opacity=0.14),
            self.path(lambda: self.at(chords), self._tone, width=1.4, opacity=0.36, z=SURFACE + 1),
        ]

    def pointer(self, point: Points, colour: Colour = "fit") -> Mark:
        return solid_arrow(self, self.at_origin, lambda: self.at(point), colour, width=7)

    def marker(self, point: Points, colour: Live[Colour] = "fit") -> Mark:
        return self.dots(lambda: self.at(point), colour, radius=10, glow=True, z=FRONT + 2)

    def tag(
        self, markup: str, point: Points, colour: Colour, *, away_from: Points = _ORIGIN, gap: float = 20
    ) -> Mark:
        """A label that travels with a point of the coefficients."""
        return self.label(
            markup, lambda: self.at(point), colour, away_from=lambda: self.at(away_from), gap=gap, size=40
        )

    def target(self, point: Floats) -> Mark:
        """A ring that stays on the paper, whatever the moves do."""
        return self.dots(lambda: self.on_paper(point), "optimum", radius=22, ring=True, z=FRONT + 2)
