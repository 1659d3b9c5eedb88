"""How momentum sums the gradient's pushes into moves: as arrows on the map, and in plots against the step."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.optimizers.bars import rectangles
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap
from olsanim.scenes.figures.optimizers.walk import StepClock, Walk

from ols_core.arrays import Floats
from ols_core.optimizers import MomentumRun
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    UP,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Role,
    TextSize,
    Width,
    Window,
    lerp,
    math,
)
from olsanim.stage.panels.progress import so_far

PLOTTED_STEPS = 20


class _Leg(NamedTuple):
    """One of a step's two arrows, and the `phase` of the step in which it grows."""

    name: str
    colour: Role
    phase: tuple[float, float]
    is_named_on_right: bool


class MomentumWalk(Walk):
    """A walk whose slow steps can each be drawn as two arrows: the carry, and then the push."""

    def __init__(self, view: ValleyMap, run: MomentumRun, colour: Role, *, slow_steps: int) -> None:
        self.run = run
        self.clock = StepClock(slow_steps)
        super().__init__(view, run, self.clock.step, colour)
        drawn = min(slow_steps, run.steps)
        self._starts = run.path[:drawn]
        self._carry_ends = self._starts + run.carried[:drawn]
        self._ends = run.path[1 : drawn + 1]
        self._current = Derived(lambda: min(int(self.clock()), drawn - 1))

    def close_up(self) -> Window:
        return self._view.close_up(self._starts, self._carry_ends, self._ends, pad=0.14)

    def arrows(self) -> list[Mark]:
        """The carry's name goes on its left, and the push's on its right."""
        carry = _Leg(f"carry {math('μ v')}", "ink", (0.0, 0.3), is_named_on_right=False)
        push = _Leg(f"push {math('-η ∇L')}", "residual", (0.3, 0.6), is_named_on_right=True)
        return [
            *self._leg_arrows(carry, self._starts, self._carry_ends),
            *self._leg_arrows(push, self._carry_ends, self._ends),
        ]

    def look_ahead_ring(self) -> Mark:
        """A ring where Nesterov's method reads the gradient."""
        return self._view.dots(
            lambda: self._view.place(self._carry_ends[self._current()]),
            "residual",
            radius=lambda: Radius.HUGE * self.clock.phase(0.15, 0.3),
            ring=True,
        )

    def _leg_arrows(self, leg: _Leg, tails: Floats, tips: Floats) -> list[Mark]:
        """One leg of the current step as it grows, with its name, and faintly those of the earlier steps."""
        view = self._view
        current = self._current
        tail = Derived(lambda: view.place(tails[current()]))
        tip = Derived(lambda: view.place(tips[current()]))
        grown = Derived(lambda: self.clock.phase(*leg.phase))

        def name() -> str:
            has_length = (tails[current()] != tips[current()]).any()
            return leg.name if has_length and grown() > 0.5 else ""

        def side() -> tuple[float, float]:
            across, down = view.to_screen(tip()) - view.to_screen(tail())
            return (down, -across) if (down > 0) == leg.is_named_on_right else (-down, across)

        return [
            view.arrow(
                lambda: view.place(tails[: current()]),
                lambda: view.place(tips[: current()]),
                leg.colour,
                width=Width.MEDIUM,
                opacity=0.5,
            ),
            view.arrow(
                tail, lambda: lerp(tail(), tip(), grown()), leg.colour, width=Width.HEAVY, z=FRONT + 3
            ),
            view.label(
                name, lambda: (tail() + tip()) / 2, leg.colour, toward=side, gap=Gap.WIDE, size=TextSize.LABEL
            ),
        ]


class PushTrace(NamedTuple):
    """One run's marks in the plots of pushes."""

    push_bars: list[Mark]
    move_lines: list[Mark]
    names: list[Mark]


class PushPlots(Group):
    """Each step's push as a bar and its move as a line: one plot along the valley, and one across it.

    The axes are made to hold those of `run`.
    """

    def __init__(self, parent: Group, boxes: list[Box], view: ValleyMap, run: MomentumRun) -> None:
        super().__init__(parent)
        self._view = view
        pushes, moves = self._pushes_and_moves(run)
        steps = Axis("step", 0.3, len(pushes) + 0.7, "whole")
        along, across = np.vstack([pushes, moves, (0, 0)]).T
        along_box, across_box = boxes
        self._along = Plot(self, along_box, steps, Axis.around("along the valley", along, pad=0.15)).shown()
        self._across = Plot(
            self, across_box, steps, Axis.around("across the valley", across, pad=0.15)
        ).shown()

    def _pushes_and_moves(self, run: MomentumRun) -> tuple[Floats, Floats]:
        pushes = run.pushed[:PLOTTED_STEPS]
        moves = pushes + run.carried[:PLOTTED_STEPS]
        return self._view.along_and_across(pushes), self._view.along_and_across(moves)

    def trace(self, walk: MomentumWalk) -> PushTrace:
        """A walk's pushes and moves, as far as it has come."""
        pushes, moves = self._pushes_and_moves(walk.run)
        pushes_along, pushes_across = pushes.T
        moves_along, moves_across = moves.T
        steps = np.arange(1.0, len(pushes) + 1)
        grown = Derived(lambda: np.clip(walk.step() - steps + 1, 0, 1))

        def bars(plot: Plot, heights: Floats) -> Mark:
            return plot.area(
                lambda: rectangles(steps - 0.3, steps + 0.3, 0, grown() * heights), "residual", opacity=0.9
            )

        def line(plot: Plot, heights: Floats) -> Mark:
            points = np.column_stack([steps, heights])
            return plot.path(lambda: so_far(points, max(walk.step() - 1, 0)), walk.colour)

        def once_reached(index: int, name: str) -> Callable[[], str]:
            return lambda: name if walk.step() > index else ""

        early = len(steps) // 3
        late = 2 * len(steps) // 3
        push_place = (steps[late], pushes_along[late])
        move_place = (steps[early], moves_along[early])
        return PushTrace(
            push_bars=[bars(self._along, pushes_along), bars(self._across, pushes_across)],
            move_lines=[line(self._along, moves_along), line(self._across, moves_across)],
            names=[
                self._along.label(once_reached(late, "push"), push_place, "residual", toward=UP),
                self._along.label(once_reached(early, "move"), move_place, walk.colour, toward=DOWN),
            ],
        )
