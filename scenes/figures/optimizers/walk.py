"""An optimiser's run on the map, step by step."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap

from ols_core import Run
from ols_core.arrays import Floats
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    UP,
    Colour,
    Derived,
    Gap,
    Mark,
    Radius,
    Signal,
    TextSize,
    Tween,
    Width,
    ease,
)
from olsanim.stage.panels.progress import so_far
from olsanim.stage.signals import Live, read

_DOTTED_STEPS = 40


class StepClock(Signal[float]):
    """Time, in steps. In each of the first `slow_steps`, the move waits until its reasons have been drawn."""

    def __init__(self, slow_steps: int = 0) -> None:
        super().__init__(0.0)
        self.slow_steps = slow_steps

    def phase(self, start: float, end: float) -> float:
        """How far a motion has come that takes this part of each slow step. After those it is complete."""
        if self() >= self.slow_steps:
            return 1.0
        return float(ease((self() % 1 - start) / (end - start)))

    def step(self) -> float:
        """The step to show."""
        if self() >= self.slow_steps:
            return self()
        return int(self()) + self.phase(0.62, 0.95)

    def finish_step(self, step: int) -> Tween:
        """It stops just short, so that this step's reasons stay in view."""
        return self.to(step - 0.001).steadily()


class Walk:
    """A run's `trail` up to a step, and a dot at its `head`."""

    def __init__(
        self,
        view: ValleyMap,
        run: Live[Run],
        step: Callable[[], float],
        colour: Live[Colour],
        *,
        width: float = Width.MEDIUM,
    ) -> None:
        self._view = view
        self._run = run
        self.step = step
        self.colour = colour
        walked = Derived(lambda: view.coordinates(so_far(read(run).path, step())))
        self.line = view.path(lambda: view.clipped(walked()), colour, width=width)
        landings = view.dots(
            lambda: view.on_floor(walked()[:-1][:_DOTTED_STEPS]), colour, radius=Radius.SMALL
        )
        self.trail = [self.line, landings]
        self.head = view.dots(
            lambda: view.on_floor(walked()[-1]),
            colour,
            radius=Radius.LARGE,
            glow=True,
            opacity=lambda: view.holds(walked()[-1]),
            z=FRONT + 2,
        )
        self.marks = [*self.trail, self.head]

    def coefficients(self) -> Floats:
        return read(self._run).at(self.step())

    def name(self, name: str, *, above: bool = False) -> list[Mark]:
        """A label at the end of a thread from the head, or from the step before if that is farther out."""
        view = self._view
        outward = 1 if above else -1

        def near_end() -> Floats:
            last_two = view.place([read(self._run).at(self.step() - 1), self.coefficients()])
            return np.asarray(last_two[np.argmax(outward * last_two[:, 1])])

        def far_end() -> Floats:
            return np.asarray(near_end() + np.array([0, outward * 0.22 * view.window().size[1], 0]))

        toward = UP if above else DOWN
        return [
            view.segments(near_end, far_end, self.colour, width=Width.HAIRLINE),
            view.label(name, far_end, self.colour, toward=toward, gap=Gap.TIGHT, size=TextSize.LABEL),
        ]
