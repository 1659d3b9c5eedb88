"""How optimisers turn the gradient's pushes into moves: momentum sums them, and Adam evens them out."""

from collections.abc import Callable, Sequence

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, RIGHT, UP, Board
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live
from olsanim.stage.theme import Colour
from olsanim.stage.ticks import Axis

_MOST_BARS = 4


def _bars(left: Floats, right: Floats, low: Floats, high: Floats) -> Floats:
    corners = np.broadcast_arrays(left, low, right, low, right, high, left, high)
    return np.stack(corners, axis=-1).reshape(-1, 4, 2)


class PushPlots(Group):
    """Each step's push as a bar and its move as a line: one plot along the valley, and one across it.

    Pushes and moves have a row for each step, and those two columns.
    """

    def __init__(self, parent: Group, boxes: Sequence[Box], pushes: Floats, moves: Floats) -> None:
        super().__init__(parent)
        steps, reach = Axis("step", 0.3, len(pushes) + 0.7, "whole"), np.vstack([pushes, moves, (0, 0)]).T
        self.plots = [
            Plot(self, box, steps, Axis.around(name, values, pad=0.15)).shown()
            for box, name, values in zip(boxes, ("along the valley", "across the valley"), reach, strict=True)
        ]

    def trace(self, pushes: Floats, moves: Floats, step: Callable[[], float], colour: Colour) -> list[Mark]:
        """The bars of both plots with their name, and then the lines with theirs."""
        steps = np.arange(1.0, len(pushes) + 1)
        grown = Derived(lambda: np.clip(step() - steps + 1, 0, 1))

        def bars(plot: Plot, heights: Floats) -> Mark:
            return plot.area(
                lambda: _bars(steps - 0.3, steps + 0.3, 0 * steps, grown() * heights), "residual", opacity=0.9
            )

        def line(plot: Plot, heights: Floats) -> Mark:
            points = np.column_stack([steps, heights])
            return plot.path(lambda: so_far(points, max(step() - 1, 0)), colour, width=4.5)

        def name(words: str, index: int, heights: Floats, role: Colour, side: tuple[float, float]) -> Mark:
            at = index + 1, heights[index]
            return self.plots[0].label(lambda: words * (step() > index), at, role, toward=side, gap=10)

        return [
            *map(bars, self.plots, pushes.T),
            name("push", 2 * len(steps) // 3, pushes[:, 0], "residual", UP),
            *map(line, self.plots, moves.T),
            name("move", len(steps) // 3, moves[:, 0], colour, DOWN),
        ]


class MoveBars(Board):
    """How far a step moves each of the first few coefficients. A `full` move fills the width."""

    def __init__(
        self, parent: Group, box: Box, move: Callable[[], Floats], full: float, colour: Live[Colour]
    ) -> None:
        super().__init__(parent, box)
        total = len(move())
        count = min(total, _MOST_BARS if box.height > 520 else 2)
        names = ["intercept", *(["slope"] if total == 2 else (f"slope {j}" for j in range(1, count)))]
        sizes, unit = Derived(lambda: np.abs(move()[:count])), 0.74 / full
        pitch = min(1 / count, 200 / box.height)
        middles, half = 0.5 + pitch * (np.arange(count) - count / 2 + 0.68), 0.17 * pitch

        def name(row: int) -> None:
            self.label(f"move in {names[row]}", (0, middles[row] - half), toward=(1, -1), size=38).shown()
            self.label(
                lambda: number(sizes()[row], 2), lambda: (unit * sizes()[row], middles[row]), colour,
                toward=RIGHT, size=38,
            ).shown()  # fmt: skip

        self.area(
            lambda: _bars(0 * middles, unit * sizes(), middles - half, middles + half), colour, opacity=1
        ).shown()
        for row in range(count):
            name(row)
