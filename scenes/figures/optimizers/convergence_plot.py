"""Every optimiser's loss against its work."""

from collections.abc import Mapping

import numpy as np
from olsanim.scenes.figures.optimizers.styles import EXCESS_LOSS, STYLES, OptimizerStyle, result_text

from ols_core.arrays import Floats, Indices
from ols_core.lessons.optimizers import Optimizer, OptimizerComparison, TunedRun, ranking
from ols_core.optimizers import BatchRun
from ols_core.tuning import FINISH
from olsanim.stage.kit import FRONT, Axis, Box, Derived, Gap, Group, Plot, Signal, TextSize, Width
from olsanim.stage.panels.progress import so_far

_MOST_POINTS = 199


class ConvergencePlot(Plot):
    """Each run's loss above the least until it finishes, for the first `passes` of work.

    The names hang under the finishing line, each lower than the last, so that none collide.
    """

    def __init__(
        self, parent: Group, box: Box, comparison: OptimizerComparison, runs: Mapping[Optimizer, TunedRun]
    ) -> None:
        self._problem = comparison.problem
        self._finish = FINISH * comparison.excess
        self.passes = Signal(0.0)
        x = Axis("passes over the data", 0, 1.3 * max(tuned.passes for tuned in runs.values()), "steps")
        super().__init__(parent, box, x, Axis(EXCESS_LOSS, self._finish, 8 * comparison.excess, "log"))
        row_ratio = self._make_room_for_names(len(runs))

        finishing_line = [(0, self._finish), (x.high, self._finish)]
        self.path(finishing_line, "optimum", width=Width.THIN, dash="dotted").shown()
        self.label("finish", (0, self._finish), "optimum", toward=(1, -1), gap=Gap.TIGHT).shown()
        for rank, optimizer in enumerate(ranking(runs)):
            self._draw_run(runs[optimizer], STYLES[optimizer], self._finish / row_ratio ** (rank + 0.3))

    def _make_room_for_names(self, names: int) -> float:
        """Extend the log axis downwards, and return the ratio of losses that one row of text spans."""
        row_height = self.theme.scaled(TextSize.SMALL) + Gap.TIGHT
        rows = names + 0.6
        top = self.y_axis.high
        row_ratio = float((top / self._finish) ** (row_height / (self.frame().height - rows * row_height)))
        self.y_axis = Axis(EXCESS_LOSS, self._finish / row_ratio**rows, top, "log")
        self.zoom().finish()
        return row_ratio

    def _plotted_steps(self, excess: Floats) -> Indices:
        """A long run is thinned, but keeps its last rise above the line, which decides when it finishes."""
        thinned = np.geomspace(1, len(excess), _MOST_POINTS).round().astype(int) - 1
        return np.union1d(thinned, np.flatnonzero(excess > self._finish)[-1:])

    def _draw_run(self, tuned: TunedRun, style: OptimizerStyle, name_height: float) -> None:
        excess = self._problem.excess(tuned.run.path[: tuned.last_step + 1])
        steps = self._plotted_steps(excess)
        heights = np.maximum(excess[steps], self.y_axis.low)
        if tuned.finish:
            heights[-1] = self._finish  # An exact finish is off any log scale.
        # Between two points the curve is straight on the axes' own scales.
        logs = np.log10([tuned.run.passes[steps] + 1, heights]).T

        def points_so_far() -> Floats:
            reached = float(np.interp(tuned.step_after(self.passes()), steps, np.arange(len(steps))))
            return np.asarray(10 ** so_far(logs, reached) - (1, 0))

        def has_ended() -> bool:
            return self.passes() >= tuned.passes

        def name() -> str:
            return f"{style.name}: {result_text(tuned)}" if has_ended() else ""

        curve = Derived(points_so_far)
        width = Width.HAIRLINE if isinstance(tuned.run, BatchRun) else Width.MEDIUM
        self.path(curve, style.colour, width=width, dash=style.dash).shown()
        self.dots(lambda: curve()[-1], style.colour, ring=not tuned.finish, z=FRONT).shown()

        end = (tuned.passes, heights[-1])
        name_place = (tuned.passes, name_height)
        self.segments(
            end, name_place, style.colour, width=Width.HAIRLINE, opacity=lambda: 0.7 if has_ended() else 0.0
        ).shown()
        self.label(name, name_place, style.colour, toward=(-1, 1), gap=Gap.TIGHT).shown()
