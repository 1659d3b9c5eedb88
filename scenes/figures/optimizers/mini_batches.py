"""Mini-batch descent: each batch's own bowl, and the cloud of iterates."""

import numpy as np
from olsanim.scenes.figures.optimizers.valley_map import ValleyMap
from olsanim.scenes.figures.optimizers.walk import StepClock, Walk

from ols_core.arrays import Floats, Indices
from ols_core.lessons.optimizers import NoisyRun, OptimizerComparison, batch_bowl
from olsanim.stage.kit import (
    LINE,
    Mark,
    Radius,
    Width,
    Window,
)

_MOST_CLOUD_DOTS = 150


class BatchWalk(Walk):
    """A noisy walk. Its latest iterates can be shown as a `cloud`, in place of its trail.

    When the rate begins to decay, the cloud as it then was stays behind, in grey.
    """

    def __init__(self, view: ValleyMap, noisy: NoisyRun, *, slow_steps: int) -> None:
        self.run = noisy.run
        self.clock = StepClock(slow_steps)
        self._averaged = noisy.averaged
        self._hold = noisy.hold
        super().__init__(view, self.run, self.clock.step, "rival", width=Width.THIN)

        at_fixed_rate = self._iterates_before(noisy.hold)
        self.cloud = [
            view.dots(
                at_fixed_rate,
                "muted",
                radius=Radius.SMALL,
                opacity=lambda: 0.6 if self.clock() > noisy.hold else 0.0,
                z=LINE,
            ),
            view.dots(
                lambda: self._iterates_before(int(self.clock())),
                self.colour,
                radius=Radius.SMALL,
                opacity=0.75,
            ),
        ]
        self.marks += self.cloud

    def _iterates_before(self, step: int) -> Floats:
        """On the levelled map. They are thinned at a fixed stride, so that the cloud does not flicker."""
        steps = self._averaged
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
        return self._view.centred_window(self.run.path[self._hold - self._averaged :])

    def batch_contours(self, comparison: OptimizerComparison) -> Mark:
        """The bowl of each slow step's batch in turn, as the contour through the iterate and two inside."""
        view = self._view
        axes = view.loss_slice.axes

        def contours(rows: Indices, iterate: Floats) -> Floats:
            bowl = batch_bowl(comparison.design[rows], comparison.y[rows], through=iterate, axes=axes)
            levels = bowl.excess(np.zeros(2)) * np.array([1, 4 / 9, 1 / 9])
            return iterate + bowl.contours(levels, 161) @ axes

        bowls = list(map(contours, self.run.batches[: self.clock.slow_steps], self.run.path))
        return view.path(lambda: view.place(bowls[min(int(self.clock()), len(bowls) - 1)]), "residual")
