"""A race in lanes: each optimiser runs down its own copy of the valley."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.lessons.optimizers import Entrant
from ols_core.optimizers import BatchRun
from ols_core.tuning import Inertia
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, GROUND, TEXT, Group, Mark
from olsanim.stage.markup import math, tint
from olsanim.stage.numerals import number
from olsanim.stage.panel import Board, Dash, Panel
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Window
from olsanim.stage.shapes import Shape
from olsanim.stage.signals import Derived, Signal
from olsanim.stage.text import words
from olsanim.stage.theme import Mix, Role, TextSize
from olsanim.wording import counted

_HEADING = 38.0
_RINGS = 5


class Method(NamedTuple):
    name: str
    colour: Role
    dash: Dash = "solid"

    def __str__(self) -> str:
        return tint(self.colour, self.name)


def passes_of(entrant: Entrant) -> str:
    passes = number(entrant.passes, max(2, len(f"{entrant.passes:.0f}")))
    return f"{passes} pass{'es' * (passes != '1')}"


def result_of(entrant: Entrant) -> str:
    return passes_of(entrant) if entrant.finish else f"stopped at {passes_of(entrant).split()[0]}"


def settings_of(entrant: Entrant) -> str:
    settings, run = entrant.settings, entrant.run
    if settings is None:
        return f"{counted(entrant.last_step, 'step')}, and 1 pass to start"
    rate = f"{math('η')} {number(settings.rate)}"
    if isinstance(run, BatchRun):
        return f"{rate} → {number(run.rates[entrant.last_step - 1], 2)}"
    has_momentum = isinstance(settings, Inertia) and settings.momentum
    return f"{rate}, {math('μ')} {number(settings[1], 2)}" if has_momentum else rate


class Lane(Panel):
    """A strip of a levelled valley, under a heading. `strip` is where it lies on the screen."""

    def __init__(self, parent: Group, strip: Box, valley: Problem, window: Window) -> None:
        super().__init__(parent, strip)
        self._window = window
        shares = np.arange(_RINGS, 0, -1) / _RINGS
        rings = valley.contours(valley.excess((window.x_low, 0)) * shares**2, 65)
        corners = window.low + window.size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        self.area(corners, "floor", opacity=1, z=GROUND).shown()
        for ring, share in zip(np.clip(rings, window.low, window.high), shares, strict=True):
            self.area(ring, Mix("floor", "deep", 1.2 - share), opacity=1).shown()
        self.path(rings, "surface", width=1.4, opacity=0.3).shown()
        self.dots((0, 0), "optimum", radius=15, ring=True).shown()

    def to_screen(self, points: ArrayLike) -> Floats:
        strip, shares = self.frame(), (np.asarray(points) - self._window.low) / self._window.size
        return np.asarray((strip.left, strip.bottom) + shares * (strip.width, -strip.height))

    def run(self, entrant: Entrant, method: Method, path: Floats, passes: Signal[float]) -> None:
        walked = Derived(lambda: so_far(path, entrant.step_after(passes())))
        self.path(walked, method.colour, width=2.6, dash=method.dash).shown()
        self.dots(lambda: walked()[-1], method.colour, radius=10, z=FRONT).shown()
        is_over = Derived(lambda: passes() >= entrant.passes)

        def write(text: str, across: float, side: float, colour: Role, size: float = 32) -> Shape:
            at = across, self.frame().top - 3
            return words(text, self.theme, at, anchor=(side, 1), size=size, colour=colour)

        def heading() -> list[Shape]:
            left = self.frame().left
            settings = write(settings_of(entrant), left + 310, 0, "muted", TextSize.SMALL)
            return [write(method.name, left, 0, method.colour), settings]

        def verdict() -> list[Shape]:
            return [
                write(result_of(entrant), self.frame().right, 1, method.colour if entrant.finish else "muted")
            ]

        Mark(self, lambda _: heading(), z=TEXT).shown()
        Mark(self, lambda _: verdict() if is_over() else [], z=TEXT).shown()


class Lanes(Board):
    """A lane of a levelled map for each entrant, all at one scale, after `passes` of work."""

    def __init__(
        self, parent: Group, box: Box, view: ValleyMap, field: Mapping[Method, Entrant], passes: Signal[float]
    ) -> None:
        super().__init__(parent, box)
        window = view.holding(*(entrant.run.path[:100] for entrant in field.values()), pad=0.04)
        for row, (method, entrant) in zip(box.rows(*[1] * len(field), gap=8), field.items(), strict=True):
            lane = Lane(self, row.trim(top=_HEADING), view.problem(), window).shown()
            lane.run(entrant, method, view.at(entrant.run.path), passes)
