"""An optimiser's run on the map, step by step."""

from collections.abc import Callable

from olsanim.scenes.figures.optimizers.valley_map import ValleyMap

from ols_core import Run
from ols_core.arrays import Floats
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    Derived,
    Gap,
    Mark,
    Radius,
    Role,
    Signal,
    TextSize,
    Tween,
    Width,
    ease,
)
from olsanim.stage.panels.progress import so_far
from olsanim.stage.signals import Live, read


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

    def through_slow_steps(self) -> Tween:
        """It stops just short, so that the last one's reasons stay in view."""
        return self.to(self.slow_steps - 0.001).steadily()


class Walk:
    """A run's `trail` up to a step, and a dot at its `head`."""

    def __init__(self, view: ValleyMap, run: Live[Run], step: Callable[[], float], colour: Role) -> None:
        self._view = view
        self._run = run
        self.step = step
        self.colour = colour
        walked = Derived(lambda: view.coordinates(so_far(read(run).path, step())))
        self.line, landings = view.trail(walked, colour)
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

    def name_above(self, name: str) -> Mark:
        """A label on the head."""
        view = self._view
        return view.label(
            name, lambda: view.place(self.coefficients), self.colour, gap=Gap.WIDER, size=TextSize.LABEL
        )

    def name_below(self, name: str) -> list[Mark]:
        """A label on a thread that hangs from the head, or from the step before if that is lower."""
        view = self._view

        def top() -> Floats:
            last_two = view.place([read(self._run).at(self.step() - 1), self.coefficients()])
            return _by_height(last_two)[0]

        def bottom() -> Floats:
            return top() - (0, 0.15 * view.window().size[1], 0)

        return [
            view.segments(top, bottom, self.colour, width=Width.HAIRLINE),
            view.label(name, bottom, self.colour, toward=DOWN, gap=Gap.TIGHT, size=TextSize.LABEL),
        ]

    def name_at_peak(self, name: str) -> Mark:
        """A label on the highest of the run's early turns."""

        def peak() -> Floats:
            run = read(self._run)
            early = self._view.place(run.path[min(2, run.steps - 1) : 16])
            return _by_height(early)[-1]

        return self._view.label(name, peak, self.colour, toward=(1, -1), size=TextSize.LABEL)


def _by_height(points: Floats) -> list[Floats]:
    return sorted(points, key=lambda point: point[1])
