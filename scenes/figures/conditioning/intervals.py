"""The confidence intervals of two coefficients, beside those that uncorrelated predictors would give."""

import numpy as np

from ols_core.lessons.conditioning import PairIntervals
from olsanim.stage.kit import DOT, DOWN, UP, Axis, Box, Gap, Group, Plot, Radius, TextSize, Width

_PLACES = np.array([1.0, 2.0])
_OFFSET = 0.14


class IntervalPlot(Plot):
    """An upright interval for each coefficient, and to its right the `uncorrelated` one."""

    def __init__(self, parent: Group, box: Box, intervals: PairIntervals, names: tuple[str, str]) -> None:
        text = parent.script.text
        across = Axis("", 0.4, 2.6, "none")
        up = Axis.around(text("labels.interval_axis"), np.append(intervals.actual, 0), pad=0.2)
        super().__init__(parent, box, across, up)
        self.line((0, 0), "ink", width=Width.THIN, dash="dashed").shown()
        actual = np.stack(np.broadcast_arrays(_PLACES[:, None], intervals.actual), axis=-1)
        narrow = np.stack(np.broadcast_arrays(_PLACES[:, None] + _OFFSET, intervals.uncorrelated), axis=-1)
        self.bars = self.path(actual, "fit", width=Width.HEAVY)
        self.actual = [self.bars, self.dots(actual.mean(axis=1), "fit", radius=Radius.LARGE)]
        for name, (bottom, top) in zip(names, actual, strict=True):
            is_up = top[1] + bottom[1] > 0
            end, side = (top, UP) if is_up else (bottom, DOWN)
            self.actual.append(self.label(name, end, "fit", toward=side, size=TextSize.BODY))
        self.uncorrelated = [
            self.path(narrow, "ink", width=Width.HEAVY, z=DOT),
            self.label(
                text("labels.uncorrelated"),
                narrow[0].mean(axis=0),
                toward=(1, -0.5),
                gap=Gap.WIDE,
                size=TextSize.LABEL,
            ),
        ]
