"""Mini-batch descent: each batch's own bowl, the cloud of iterates, and the noisy loss."""

import numpy as np
from olsanim.scenes.figures.optimizers.styles import EXCESS_LOSS
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap
from olsanim.scenes.figures.optimizers.walk import StepClock, Walk

from ols_core.arrays import Floats, Indices
from ols_core.lessons.optimizers import NoisyRun, OptimizerComparison, batch_bowl
from olsanim.stage.kit import (
    FRONT,
    LEFT,
    LINE,
    Axis,
    Box,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    TextSize,
    Width,
    Window,
    number,
)

_MOST_CLOUD_DOTS = 150
_MOST_CURVE_POINTS = 300


class BatchWalk(Walk):
    """A noisy walk. Its latest iterates can be shown as a `cloud`, in place of its trail.

    When the rate begins to decay, the cloud as it then was stays behind, named by `fixed_rate_label`.
    """

    def __init__(self, view: ValleyMap, noisy: NoisyRun, *, slow_steps: int) -> None:
        self.run = noisy.run
        self.clock = StepClock(slow_steps)
        self._hold = noisy.hold
        super().__init__(view, self.run, self.clock.step, "fit")

        at_fixed_rate = self._iterates_before(noisy.hold)
        self.cloud = [
            view.dots(
                at_fixed_rate,
                "muted",
                radius=Radius.TINY,
                opacity=lambda: 0.6 if self.clock() > noisy.hold else 0.0,
                z=LINE,
            ),
            view.dots(
                lambda: self._iterates_before(int(self.clock())),
                self.colour,
                radius=Radius.TINY,
                opacity=0.75,
            ),
        ]
        lower_left = np.quantile(at_fixed_rate, 0.05, axis=0)
        self.fixed_rate_label = view.label(
            "at the fixed rate", lower_left, "muted", toward=LEFT, gap=Gap.WIDE
        )
        self.marks += [*self.cloud, self.fixed_rate_label]

    def _iterates_before(self, step: int) -> Floats:
        """On the levelled map. They are thinned at a fixed stride, so that the cloud does not flicker."""
        steps = self._hold // 3
        stride = max(1, steps // _MOST_CLOUD_DOTS)
        first = max(0, step - steps) // stride * stride
        return self._view.on_floor(self._view.error_parts(self.run.path[first : step + 1 : stride]))

    def _step_under_way(self) -> int:
        return min(int(self.clock()), self.run.steps - 1)

    def batch(self) -> Indices:
        """The rows that the current step reads."""
        return np.asarray(self.run.batches[self._step_under_way()])

    def rate(self) -> float:
        return float(self.run.rates[self._step_under_way()])

    def cloud_window(self) -> Window:
        return self._view.centred_window(self.run.path[2 * self._hold // 3 :])

    def batch_contours(self, comparison: OptimizerComparison) -> list[Mark]:
        """The bowl of each slow step's batch in turn, as the contour through the iterate and two inside."""
        view = self._view
        axes = view.loss_slice.axes

        def contours(rows: Indices, iterate: Floats) -> Floats:
            bowl = batch_bowl(comparison.design[rows], comparison.y[rows], through=iterate, axes=axes)
            levels = bowl.excess(np.zeros(2)) * np.array([1, 4 / 9, 1 / 9])
            return iterate + bowl.contours(levels, 161) @ axes

        bowls = list(map(contours, self.run.batches[: self.clock.slow_steps], self.run.path))
        return [
            view.path(
                lambda: view.place(bowls[min(int(self.clock()), len(bowls) - 1)]),
                "residual",
                opacity=lambda: self.clock.phase(0, 0.25),
            ),
            view.label(
                "this batch’s bowl",
                lambda: view.on_floor(view.window().low),
                "residual",
                toward=(1, -1),
                size=TextSize.LABEL,
            ),
        ]


class NoisePlot(Plot):
    """A noisy walk's loss above the least, step by step."""

    def __init__(self, parent: Group, box: Box, excess: Floats, walk: BatchWalk) -> None:
        excess = np.maximum(excess, 1e-9 * excess[0])
        self._excess = excess
        x = Axis("step", 0, 1.03 * len(excess), "whole")
        y = Axis.around(EXCESS_LOSS, [excess.max(), np.quantile(excess, 0.02)], "log", 0.1)
        super().__init__(parent, box, x, y)

        stride = max(1, len(excess) // _MOST_CURVE_POINTS)
        points = np.column_stack([np.arange(len(excess)), excess])

        def curve() -> Floats:
            return points[: int(walk.clock()) + 1 : stride]

        self.path(curve, walk.colour, width=Width.HAIRLINE, opacity=0.85).shown()
        self.dots(lambda: points[int(walk.clock())], "ink").shown()

    def average(self, mean: float, *, last: int, steps: int) -> list[Mark]:
        """A bar over the `steps` up to the `last`, at their mean loss, named clear of the curve."""
        bar = [(last - steps, mean), (last, mean)]
        above_curve = (last, self._excess[max(0, last - 2 * steps) : last + 1].max())
        return [
            self.segments((last, mean), above_curve, "ink", width=Width.HAIRLINE, z=FRONT),
            self.path(bar, "ink", width=Width.THICK, z=FRONT),
            self.label(f"average {number(mean, 2)}", above_curve),
        ]
