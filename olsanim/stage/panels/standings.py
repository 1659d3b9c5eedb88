"""Charts that compare optimisers: shrink factors, loss against work, and a table of results."""

from collections.abc import Callable, Sequence

import numpy as np

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.optimizers import shrink_factors
from ols_core.race import Entrant
from ols_core.tuning import FINISH, Inertia, best_rate
from olsanim.stage.geometry import Box
from olsanim.stage.marks import TEXT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, RIGHT, UP
from olsanim.stage.panels.progress import so_far
from olsanim.stage.panels.valley_map import PARTS
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Shape, Strokes
from olsanim.stage.signals import Derived, Live, Signal, read
from olsanim.stage.text import SMALL, words
from olsanim.stage.theme import Colour, Role
from olsanim.stage.ticks import Axis

EXCESS = "loss above the least"


class FactorPlot(Plot):
    """How much of each part of the error one step leaves, at every rate. `best` marks where the two meet."""

    def __init__(self, parent: Group, box: Box, problem: Problem, rate: Signal[float]) -> None:
        most = 1.12 * problem.rate_limit
        super().__init__(
            parent, box, Axis(f"rate {math('η')}", 0, most), Axis("share left after a step", 0, 1.3)
        )

        def point(part: int, at: Live[float]) -> Floats:
            return np.array([read(at), abs(shrink_factors(problem, rate=read(at))[part])])

        def curve(part: int, name: str, share: float, side: tuple[float, float]) -> None:
            bend = min(most, 1 / problem.curvatures[part])
            self.path([point(part, at) for at in (0, bend, most)], PARTS[name]).shown()
            self.dots(lambda: point(part, rate), PARTS[name], radius=10).shown()
            self.label(name, point(part, share * most), PARTS[name], toward=side).shown()

        self.segments(lambda: (rate(), 0), lambda: (rate(), 1.3), "fit", width=2.5, dash="dotted").shown()
        curve(-1, "along", 0.2, UP)
        curve(0, "across", 0.72, (1, 1))
        crossing = point(0, best_rate(problem))
        self.best = [
            self.dots(crossing, "optimum", radius=19, ring=True),
            self.label("best rate", crossing, "optimum", toward=(-1, -1), gap=20),
        ]


class RacePlot(Plot):
    """The loss above the least, from `excess` down to the finishing line, against steps or passes."""

    def __init__(self, parent: Group, box: Box, problem: Problem, excess: float, x: Axis) -> None:
        self._problem, self._line = problem, FINISH * excess
        below = 10 ** (340 / (box.height - 178))  # room under the line for a name
        super().__init__(parent, box, x, Axis(EXCESS, self._line / below, 6 * excess, "log"))
        self.path([(x.low, self._line), (x.high, self._line)], "optimum", width=3, dash="dotted").shown()
        self.label("finish", (x.low, self._line), "optimum", toward=(1, -1), gap=6, size=SMALL).shown()

    def curve(
        self, entrant: Entrant, step: Live[float], colour: Colour, name: str, *, by_work: bool = False
    ) -> list[Mark]:
        """A curve that ends on the finishing line, the dot at its head, and its name."""
        run, kept = entrant.run, slice(entrant.last_step + 1)
        spent = (run.passes if by_work else np.arange(run.steps + 1))[kept]
        # The start has no place on a logarithmic axis, so it stands at the left edge.
        heights = np.maximum(self._problem.excess(run.path[kept]), self._line)
        logs = np.log10([np.maximum(spent, self.x_axis.low), heights]).T

        def points() -> Floats:
            done = so_far(logs, read(step))
            done[-1, 0] = np.log10(max(np.interp(read(step), np.arange(len(spent)), spent), self.x_axis.low))
            done[-1, 1] = np.interp(done[-1, 0], *logs.T)
            return np.asarray(10**done)

        def side() -> tuple[float, float]:
            is_home = bool(entrant.finish) and read(step) >= entrant.last_step
            return (DOWN if is_home else RIGHT) if by_work else (-1, -1 if is_home else 0.4)

        line = Derived(points)
        return [
            self.path(line, colour, width=2.9),
            self.dots(lambda: line()[-1], colour, radius=8),
            self.label(name, lambda: line()[-1], colour, toward=side, size=30),
        ]

    def backdrop(self, entrant: Entrant, colour: Colour, name: str) -> None:
        """A whole run, named part of the way down, to compare others with."""
        self.curve(entrant, entrant.last_step, colour, "")[0].shown()
        step = max(1, entrant.last_step // 5)
        at = step, max(float(self._problem.excess(entrant.run.path[step])), self._line)
        self.label(name, at, colour, toward=(1, -1), size=30, gap=4).shown()


class NoisePlot(Plot):
    """A noisy run's loss above the least, step by step."""

    def __init__(self, parent: Group, box: Box, excess: Floats, step: Signal[float], colour: Colour) -> None:
        excess = np.maximum(excess, 1e-9 * excess[0])
        x = Axis("step", 0, 1.03 * len(excess), "whole")
        super().__init__(
            parent, box, x, Axis.around(EXCESS, [excess.max(), np.quantile(excess, 0.02)], "log", 0.1)
        )
        stride = max(1, len(excess) // 300)
        points = np.column_stack([np.arange(len(excess)), excess])[::stride]
        self.path(lambda: points[: int(step() / stride) + 1], colour, width=2).shown()
        self.dots(lambda: points[int(step() / stride)], colour, radius=7).shown()

    def level(self, height: float, name: str) -> list[Mark]:
        right = self.x_axis.high
        line = self.path([(0, height), (right, height)], "ink", width=2.5, dash="dashed")
        return [line, self.label(name, (right, height), toward=(-1, -1), gap=8)]


def step_after(entrant: Entrant, passes: Signal[float]) -> Derived[float]:
    """How far an entrant has come when so much work has been done. It stops at the finish."""
    spent = entrant.run.passes[: entrant.last_step + 1]
    return Derived(lambda: float(np.interp(passes(), spent, np.arange(len(spent)))))


def settings_of(entrant: Entrant) -> str:
    if entrant.settings is None:
        return "none"
    rate = f"{math('η')} {number(entrant.settings.rate, 3)}"
    if not isinstance(entrant.settings, Inertia):
        return (
            f"{rate} → {number(entrant.settings.rate / (1 + entrant.settings.decay * entrant.last_step), 2)}"
        )
    return (
        f"{rate}, {math('μ')} {number(entrant.settings.momentum, 2)}" if entrant.settings.momentum else rate
    )


def standings(
    parent: Group,
    box: Box,
    field: Sequence[Entrant],
    bibs: str,
    names: Sequence[str],
    colours: Sequence[Role],
    passes: Callable[[], float],
) -> Group:
    """Each entrant's letter, name and settings, and its passes once it has finished or been stopped."""
    table, theme = Group(parent), parent.theme
    size = float(np.clip(min(box.width / 24, 0.78 * box.height / (len(field) + 1)), SMALL, 34))
    second = (
        box.left + 1.3 * size + max(words(name, theme, (0, 0), size=size).box.width for name in names) + size
    )

    def cell(text: str, across: float, row: int, colour: Colour = "muted") -> Shape:
        at, side = (across, box.at(0, (row + 1.5) / (len(field) + 1))[1]), float(across == box.right)
        return words(text, theme, at, anchor=(side, 0.5), size=size, colour=colour)

    def result(row: int) -> None:
        entrant = field[row]
        text = f"{'' if entrant.finish else 'stopped at '}{number(entrant.passes, 4)}"
        shapes = [cell(text, box.right, row, colours[row] if entrant.finish else "muted")]
        Mark(table, lambda _: shapes if passes() >= entrant.passes * (1 - 1e-9) else [], z=TEXT).shown()

    under = box.at(0, 1 / (len(field) + 1))[1]
    fixed: list[Shape] = [Strokes([np.array([[box.left, under], [box.right, under]])], theme.rgba("grid"), 2)]
    fixed += [cell("method", box.left, -1), cell("settings", second, -1), cell("passes", box.right, -1)]
    for row, entrant in enumerate(field):
        fixed += [
            cell(names[row], box.left + 1.3 * size, row, colours[row]),
            cell(settings_of(entrant), second, row),
        ]
        fixed.append(cell(bibs[row], box.left, row, colours[row]))
        result(row)
    Mark(table, lambda _: fixed, z=TEXT).shown()
    return table
