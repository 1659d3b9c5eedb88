"""The loss contours, and the tracks of coefficients along which the force or the torque is zero."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.normal_equations.springs import PULLS

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import Balance
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, LINE, Group, Mark, show
from olsanim.stage.markup import math
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween
from olsanim.stage.ticks import Axis

SWEEP = 0.5  # the share of a track that the dot travels
_RADII = np.linspace(0.19, 1.14, 6)  # of the contours, in standard deviations of y


class BalanceMap(Plot):
    """The loss contours over intercept and slope, with the tracks of no force and of no torque."""

    def __init__(self, stage: Group, box: Box, balance: Callable[[], Balance], line: Signal[Floats]) -> None:
        start = self._start = balance()
        self._line = line
        self.steepest = start.y_spread / start.spread
        half = 1.2 * self.steepest * np.array([np.hypot(start.mean, start.spread), 1])
        low, high = start.optimum - half, start.optimum + half
        names = f"intercept {math('β_0')}", f"slope {math('β_1')}"
        super().__init__(stage, box, Axis(names[0], low[0], high[0]), Axis(names[1], low[1], high[1]))

        levels = (start.y_spread * _RADII) ** 2
        rings = Derived(lambda: balance().contours(levels, reach=1.5 * self.steepest))
        self.contours = [
            self.area(rings, "surface", opacity=0.06),
            self.path(rings, "surface", width=1.6, opacity=0.6),
        ]
        self._traced = [Signal(np.full(2, SWEEP)) for _ in PULLS]
        self.zeros = [self._zero(part, balance) for part in (0, 1)]
        self.marker = self.dots(line, "fit", radius=11, glow=True, z=FRONT).shown()
        self.answer = Signal("lowest loss")
        self.crossing = [
            self.dots(start.optimum, "optimum", radius=21, ring=True, z=FRONT),
            self.label(
                self.answer, start.optimum, "optimum", toward=(np.sign(start.mean), -1), gap=34, size=36
            ),
        ]

    def _extent(self, part: int) -> float:
        """The change of slope at which a track leaves the window: up for force, down for torque."""
        arm = np.abs(self._start.without(part, 1.0) - self._start.optimum)
        return float((1 - 2 * part) * np.min(self.window().size / arm) / 2)

    def _zero(self, part: int, balance: Callable[[], Balance]) -> list[Mark]:
        (name, colour), extent = PULLS[part], self._extent(part)
        ends = Derived(lambda: balance().without(part, extent * self._traced[part]()))
        at = Derived(lambda: balance().without(part, (0.72, 0.62)[part] * extent))

        def words() -> str:
            """Once the tracks are one, so are their names."""
            return f"no {name}" if balance().spread else ("no force, and no torque", "")[part]

        return [
            self.path(ends, colour, width=(6, 4)[part], dash="dashed" if part else "solid", z=LINE + 1),
            self.label(words, at, colour, toward=(np.sign(self._start.mean), -1), gap=16, size=36),
        ]

    def on_ring(self, turns: float) -> Floats:
        """A line on the third contour, so many turns round from where the track of no force meets it."""
        angle = 2 * np.pi * turns
        return self._start.moved(_RADII[2] * np.sin(angle), _RADII[2] * np.cos(angle))

    def circle(self) -> Tween:
        """From `on_ring(0)`, once round."""
        return self._line.to(self.on_ring(0), lambda _start, _end, turns: self.on_ring(turns))

    def along(self, part: int, share: float) -> Tween:
        """Move the line along a track, which runs from −1 to 1 across the window."""
        return self._line.to(self._start.without(part, share * self._extent(part)))

    def trace(self, part: int) -> list[Tween]:
        """From where `along(part, SWEEP)` ends, leave a trail, which then runs on to the edges."""
        trail = self._traced[part]
        sweep = self.along(part, -SWEEP) & trail.to(np.array([SWEEP, -SWEEP]))
        return [
            show(self.zeros[part]).during(0, 0.15),
            sweep.during(0, 0.78),
            trail.to(np.array([2, -2])).during(0.78, 1),
        ]
