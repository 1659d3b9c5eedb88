"""What the three moves of an SVD carry: a circle of changes on the way out, and y on the way back."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.singular import Moves, compass
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, GROUND, LINE, SURFACE, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, RIGHT, UP, Points, array
from olsanim.stage.panels.paper import Paper
from olsanim.stage.plot import Window
from olsanim.stage.signals import Derived, Live, Signal, Tween
from olsanim.stage.theme import Colour

CIRCLE = compass(np.linspace(0, 2 * np.pi, 145))
_ORIGIN, _STEPS = np.zeros(2), np.eye(2)
_PENNANT = np.array([(0.42, 0), (0.74, 0), (0.58, 0.42)])  # on v₁, flying towards v₂


def _chords() -> Floats:
    """Graph paper cut to the unit circle."""
    across = np.arange(-3, 4) / 4
    half = np.sqrt(1 - across**2)
    upright = np.stack([np.column_stack([across, -half]), np.column_stack([across, half])], axis=1)
    return np.concatenate([upright, upright[..., ::-1]])


class MovesView(Paper):
    """Coefficients given to `at` go as far through the moves as `turned`, `stretched` and `laid` say."""

    def __init__(self, parent: Group, box: Box, svd: Moves, names: tuple[str, str]) -> None:
        super().__init__(parent, box, Window.around(CIRCLE, 0.17), names)
        self.svd, self.turned, self.stretched = svd, Signal(0.0), Signal(0.0)
        self.rim = self.path(lambda: self.at(CIRCLE), "fit", width=4.5, z=LINE + 1)
        self.disc = self._disc()
        self.arrows = [self.pointer(tip, "ink") for tip in svd.directions]
        self.pennant = self.area(lambda: self.at(_PENNANT @ svd.directions), "ink", opacity=0.8, z=DOT)
        self.figure = [self.rim, *self.disc, *self.arrows, self.pennant]
        self.names, self.stretched_names, self.laid_names = (
            [self.tag(math(pattern.format(k=k)), tip, "ink") for k, tip in enumerate(svd.directions, 1)]
            for pattern in ("v_{k}", "σ_{k}", "σ_{k} u_{k}")
        )
        self.ground_name = self.label("column space", self._near_edge, "column", toward=DOWN, gap=40)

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

    def orbit(self, round_by: float, elevation: float) -> Tween:
        """Turn so that y points away from the camera, and rises clear of the plane."""
        return self.turn(np.copysign(round_by, self.svd.y[0]), elevation)

    def swing(self, point: Floats) -> Floats:
        """The arc that a point travels as the turn is undone."""
        return np.array([self.svd.carry(point, turned=share, stretched=0) for share in np.linspace(1, 0, 61)])

    def _near_edge(self) -> Floats:
        window = self.window()
        return self.on_plane(window.low + window.size * (0.5, -0.07))

    def _disc(self) -> list[Mark]:
        chords, dark = _chords(), self.theme.is_dark
        return [
            self.area(
                lambda: self.shadow(self.at(CIRCLE)),
                "background" if dark else "ink",
                opacity=lambda: self.ground.opacity() * self.airborne() * (0.75 if dark else 0.2),
                z=GROUND - 1,
            ),
            self.area(lambda: self.at(CIRCLE), "fit", opacity=0.14),
            self.path(lambda: self.at(chords), "fit", width=1.4, opacity=0.36, z=SURFACE + 1),
        ]

    def pointer(self, point: Points, colour: Colour = "fit", *, start: Points = _ORIGIN) -> Mark:
        return self.arrow(lambda: self.at(start), lambda: self.at(point), colour, width=4.5)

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

    def ghost(self) -> Mark:
        """The circle as it was before the stretch."""
        return self.path(lambda: self.on_paper(CIRCLE), "fit", width=2, opacity=0.8, dash="dotted")

    def probe(self, angle: Callable[[], float], swept: Callable[[], float]) -> list[Mark]:
        """One change on the circle, and lobes that reach as far as the changes swept so far move the fit."""

        def lobes() -> Floats:
            tried = compass(self.svd.angle + np.linspace(0, 2 * np.pi * swept(), 181))
            reach = self.svd.movement(tried) / self.svd.values[0]
            return self.at(np.vstack([_ORIGIN, reach[:, None] * tried]))

        return [
            self.area(lobes, "residual", opacity=0.26),
            self.path(lambda: lobes()[1:], "residual", width=2.5),
            self.segments(self.at_origin, lambda: self.at(compass(angle())), "fit", width=3, z=DOT),
            self.marker(lambda: compass(angle())),
        ]

    def lobes_name(self, name: str) -> list[Mark]:
        first, second = self.svd.directions
        inside, outside = -0.7 * first, -0.95 * first + np.copysign(0.7, second[0]) * second
        return [
            self.segments(lambda: self.at(inside), lambda: self.at(outside), "residual", width=2),
            self.label(name, lambda: self.at(outside), "residual", away_from=lambda: self.at(inside), gap=8),
        ]

    def columns(self, names: Sequence[str]) -> tuple[list[Mark], list[Mark]]:
        """X's columns in the plane, and the unit steps on the paper that will land on them."""
        ends = self.on_plane(self.svd.carry(_STEPS))
        lying = [self.arrow(np.zeros(3), ends, "column", width=6, z=GROUND - 1)]
        for name, end in zip(names, ends, strict=True):
            lying.append(self.label(name, end, "column", toward=UP if end[1] > 0 else DOWN, gap=30, size=38))
        return lying, [self.arrow(self.at_origin, lambda: self.at(_STEPS), "column", width=6, z=FRONT - 1)]

    def step_names(self) -> list[Mark]:
        return [self.tag(math(f"β_{j}"), step, "column") for j, step in enumerate(_STEPS)]

    def upright(self, name: str) -> list[Mark]:
        """One axis for all the dimensions that the plane leaves out. It is as tall as `peak`."""
        return [
            self.segments(np.zeros(3), self.peak, "muted", width=2.5, dash="dashed", z=DOT),
            self.label(name, self.peak, "muted", toward=RIGHT),
        ]

    def response(self) -> list[Mark]:
        """y as an arrow from the origin, its shadow straight below, and its name."""
        y = self.svd.y
        return [
            self.arrow(np.zeros(3), y, "data", width=6, z=FRONT + 1),
            self.segments(np.zeros(3), y * (1, 1, 0), "data", width=4, opacity=0.22, z=SURFACE),
            self.label(math("y"), y, "data", toward=UP, size=44),
        ]

    def residual(self, foot: Points) -> list[Mark]:
        """From y down to a point under it, with a curtain back to the origin, and the right angle."""
        y, floor = self.svd.y, self.svd.y * (1, 1, 0)
        return [
            self.segments(y, foot, "residual", width=5, z=FRONT),
            self.area(lambda: np.array([np.zeros(3), y, array(foot)]), "data", opacity=0.13, z=DOT),
            self.right_angle(floor, y, np.zeros(3), size=26),
            self.label(math("e"), (y + floor) / 2, "residual", toward=(np.copysign(1, y[0]), 0), size=44),
        ]

    def readings(self) -> tuple[list[Mark], list[Mark], list[Mark]]:
        """Lines from the fit to both axes, and its readings there: by name, and as bare live numbers."""
        here = Derived(lambda: self.carried(self.svd.bowl.optimum))
        feet = Derived(lambda: self.on_paper(np.diag(here())))
        lines = [
            self.segments(self.at_origin, feet, "ink", width=2.2, opacity=0.75),
            self.segments(lambda: self.on_paper(here()), feet, "fit", width=2.6, dash="dashed"),
        ]

        sides = DOWN, (-np.copysign(1, self.svd.y[0]), -0.7)

        def reading(k: int, name: str = "") -> Mark:
            def text() -> str:
                return name + tint("fit", number(here()[k] if self.svd.y[k] else 0))

            return self.label(text, lambda: feet()[k], toward=sides[k], gap=(32, 18)[k], size=38)

        named = [reading(k, math(f"u_{k + 1}^⊤ data(y)") + " = ") for k in (0, 1)]
        return lines, named, [reading(0), reading(1)]
