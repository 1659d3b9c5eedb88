"""A solver's progress: its loss against its steps, and time that runs logarithmically."""

import numpy as np
from numpy.typing import ArrayLike

from ols_core import Run
from ols_core.arrays import Floats, Indices
from ols_core.formulas import point_along
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Live, Signal, Tween, geometric, read
from olsanim.stage.theme import Colour, Gap, Width
from olsanim.stage.ticks import Axis

# Later iterates lie closer together than a pixel, so ever fewer of them are drawn.
_DRAWN_STEPS: Indices = np.unique(np.append(np.arange(200), np.geomspace(200, 1e7, 400).astype(np.intp)))


def so_far(values: ArrayLike, step: float) -> Floats:
    """The rows of a path up to a step, ending part-way along the straight line to the next."""
    path = np.asarray(values, dtype=float)
    step = min(step, len(path) - 1)
    tip = point_along(path, step)
    return np.concatenate([path[_DRAWN_STEPS[: np.searchsorted(_DRAWN_STEPS, step)]], [tip]])


def run_to(step: Signal[float], target: float) -> Tween:
    """Advance a step counter ever faster, so that the first steps can be seen and the last still arrive."""

    def logarithmic(start: float, end: float, amount: float) -> float:
        return geometric(start + 3, end + 3, amount) - 3

    tween = step.to(float(target), logarithmic)
    tween.rate_func = lambda time: 1 - (1 - time) ** 1.3
    return tween


class LossPlot(Plot):
    """Loss against steps, with the least loss dotted."""

    def __init__(self, parent: Group, box: Box, steps: int, losses: ArrayLike, least: float) -> None:
        x = Axis(parent.script.text("labels.step"), 0, 1.04 * max(steps, 3), "whole")
        y = Axis(parent.script.text("labels.loss"), 0, 1.08 * float(np.max(losses)))
        super().__init__(parent, box, x, y)
        self.line((least, 0), "optimum", width=Width.THIN, dash="dotted").shown()
        self.label(
            self.script.text("labels.minimum"), (0, least), "optimum", toward=(1, -1), gap=Gap.TIGHT
        ).shown()

    def curve(self, run: Run, step: Live[float], colour: Live[Colour] = "fit") -> tuple[Mark, Mark]:
        points = np.column_stack([np.arange(run.steps + 1), run.loss])
        return (
            self.path(lambda: so_far(points, read(step)), colour, width=Width.MEDIUM),
            self.dots(lambda: so_far(points, read(step))[-1], colour),
        )
