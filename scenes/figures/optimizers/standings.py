"""Charts that compare optimisers: shrink factors, and the loss against steps or work."""

from collections.abc import Sequence

import numpy as np
from olsanim.scenes.figures.optimizers.lanes import Method, result_of
from olsanim.scenes.figures.optimizers.valley_map import PARTS

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.lessons.optimizers import Entrant, ranking
from ols_core.optimizers import BatchRun, shrink_factors
from ols_core.tuning import FINISH, best_rate
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, read
from olsanim.stage.theme import Colour, TextSize
from olsanim.stage.ticks import Axis

EXCESS = "loss above the least"
_NAME_ROW = 38.0
_MOST_POINTS = 199


class FactorPlot(Plot):
    """How much of each part of the error one step leaves, at every rate. `best` marks where they meet."""

    def __init__(self, parent: Group, box: Box, problem: Problem, rate: Signal[float]) -> None:
        most = 1.12 * problem.rate_limit
        super().__init__(parent, box, Axis(f"rate {math('η')}", 0, most), Axis("size of the factor", 0, 1.3))

        def point(part: int, at: Live[float]) -> Floats:
            return np.array([read(at), abs(shrink_factors(problem, rate=read(at))[part])])

        def curve(part: int, name: str, share: float) -> None:
            bend = min(most, 1 / problem.curvatures[part])
            words = f"{name}: curvature {number(problem.curvatures[part])}" if box.width > 520 else name
            self.path([point(part, at) for at in (0, bend, most)], PARTS[name]).shown()
            self.dots(lambda: point(part, rate), PARTS[name], radius=10).shown()
            self.label(words, point(part, share * most), PARTS[name], toward=(1, -1)).shown()

        self.segments(lambda: (rate(), 0), lambda: (rate(), 1.3), "fit", width=2.5, dash="dotted").shown()
        curve(-1, "along", 0.0)
        curve(0, "across", 0.09)
        self.label("overshoots", point(0, 0.56 * most), PARTS["across"], toward=(1, 1)).shown()
        crossing = point(0, best_rate(problem))
        self.best = [
            self.dots(crossing, "fit", radius=19, ring=True),
            self.label("best rate", crossing, "fit", toward=(-1, -1), gap=20),
        ]


class RacePlot(Plot):
    """Each entrant's loss above the least until it finishes, for the first `passes` of work."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        problem: Problem,
        field: Sequence[Entrant],
        methods: Sequence[Method],
        passes: Signal[float],
    ) -> None:
        first = float(problem.excess(field[0].run.path[0]))
        self._problem, self._passes, self._line = problem, passes, FINISH * first
        names = _NAME_ROW * len(field) + 24
        top = 8 * first
        self._row = (top / self._line) ** (_NAME_ROW / (box.height - 128 - names))
        x = Axis("passes over the data", 0, 1.3 * max(entrant.passes for entrant in field), "steps")
        super().__init__(
            parent, box, x, Axis(EXCESS, self._line / self._row ** (names / _NAME_ROW), top, "log")
        )
        self.path([(0, self._line), (x.high, self._line)], "optimum", width=3, dash="dotted").shown()
        self.label("finish", (0, self._line), "optimum", toward=(1, -1), gap=6, size=TextSize.SMALL).shown()
        for place, index in enumerate(ranking(field)):
            self._curve(field[index], methods[index], place)

    def _curve(self, entrant: Entrant, method: Method, place: int) -> None:
        """Its name hangs under the line, each lower than the last, so that none collide."""
        run, last = entrant.run, entrant.last_step
        excess = self._problem.excess(run.path[: last + 1])
        # A long run is thinned, but keeps the last rise above the line, which decides when it finishes.
        thinned = np.geomspace(1, last + 1, _MOST_POINTS).round().astype(int) - 1
        steps = np.union1d(thinned, np.flatnonzero(excess > self._line)[-1:])
        heights = np.maximum(excess[steps], self.y_axis.low)
        if entrant.finish:
            heights[-1] = self._line  # an exact finish is off any log scale
        logs = np.log10([run.passes[steps] + 1, heights]).T

        def points() -> Floats:
            reached = float(np.interp(entrant.step_after(self._passes()), steps, np.arange(len(steps))))
            return np.asarray(10 ** so_far(logs, reached) - (1, 0))

        def presence() -> float:
            return float(self._passes() >= entrant.passes)

        line, end = Derived(points), (entrant.passes, heights[-1])
        hook = (entrant.passes, self._line / self._row ** (place + 0.3))
        colour, name = method.colour, f"{method.name}: {result_of(entrant)}"
        self.path(line, colour, width=1.8 if isinstance(run, BatchRun) else 4.5, dash=method.dash).shown()
        self.dots(lambda: line()[-1], colour, radius=9, ring=not entrant.finish, z=FRONT).shown()
        self.segments(end, hook, colour, width=1.5, opacity=lambda: 0.7 * presence()).shown()
        self.label(lambda: name * int(presence()), hook, colour, toward=(-1, 1), gap=2, size=32).shown()


class NoisePlot(Plot):
    """A noisy run's loss above the least, step by step."""

    def __init__(self, parent: Group, box: Box, excess: Floats, step: Signal[float], colour: Colour) -> None:
        self._excess = excess = np.maximum(excess, 1e-9 * excess[0])
        x = Axis("step", 0, 1.03 * len(excess), "whole")
        super().__init__(
            parent, box, x, Axis.around(EXCESS, [excess.max(), np.quantile(excess, 0.02)], "log", 0.1)
        )
        stride = max(1, len(excess) // 300)
        points = np.column_stack([np.arange(len(excess)), excess])[::stride]
        self.path(lambda: points[: int(step() / stride) + 1], colour, width=1.6, opacity=0.85).shown()
        self.dots(lambda: (int(step()), excess[int(step())]), "ink", radius=8).shown()

    def average(self, steps: tuple[int, int], height: float) -> list[Mark]:
        """A bar over the steps that were averaged, with their mean loss."""
        first, last = steps
        peak = last, self._excess[max(0, 2 * first - last) : last + 1].max()
        return [
            self.path([(first, height), (last, height), peak], "ink", width=1.5, z=FRONT),
            self.path([(first, height), (last, height)], "ink", width=5, z=FRONT),
            self.label(f"average {number(height, 2)}", peak, gap=10),
        ]
