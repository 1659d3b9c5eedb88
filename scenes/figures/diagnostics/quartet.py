"""Anscombe's four tables, which share a line and an R²."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_transition import ResidualTransition

import ols_core
from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.kit import Axis, Box, Derived, Group, Signal, TextSize, Tween, lerp, percent

_LARGEST_RESIDUAL = 4.5


class Quartet(Group):
    """A plot for each table. The `first` belongs in `corner`, but starts large."""

    def __init__(self, parent: Group, box: Box) -> None:
        super().__init__(parent)
        self.corner, top_right, bottom_left, bottom_right = box.grid(2, 2, gap=12)
        self.first = AnscombePlot(self, box, "anscombe1", name="noisy_line").shown()
        curve = AnscombePlot(self, top_right, "anscombe2", name="curved")
        outlier = AnscombePlot(self, bottom_left, "anscombe3", name="one_outlier")
        self.far_row = AnscombePlot(self, bottom_right, "anscombe4", name="one_far_row")
        self.others = [curve, outlier, self.far_row]
        self.plots = [self.first, *self.others]

    def subtract(self) -> list[Tween]:
        return [plot.subtract(-_LARGEST_RESIDUAL, _LARGEST_RESIDUAL) for plot in self.plots]


class AnscombePlot(ResidualTransition):
    """Anscombe's first table, turning into another as `change` goes to 1 and refitted on the way."""

    def __init__(self, parent: Group, box: Box, table: str, *, name: str) -> None:
        text = parent.script.text
        self.change = Signal(0.0)
        start = _rows_of("anscombe1")
        end = _rows_of(table)
        rows = Derived(lambda: lerp(start, end, self.change()))
        line = Derived(lambda: ols_core.fit(*rows().T).coefficients)
        across = Axis(text("labels.x"), 2, 20)
        super().__init__(parent, box, across, Axis(text("labels.y"), 2, 14), rows=rows, line=line)
        self.share = percent(Dataset.builtin(table).fit.r_squared)
        self.score = self.label(
            text("labels.r_squared", share=self.share),
            lambda: (self.window().x_high, self.window().y_low),
            toward=(-1, -1),
            size=TextSize.LABEL,
        )
        self.name = self.label(
            text(f"labels.{name}"),
            lambda: (self.window().x_high, self.window().y_low),
            toward=(-1, -1),
            size=TextSize.LABEL,
        )


def _rows_of(name: str) -> Floats:
    table = Dataset.builtin(name)
    return np.column_stack([table.x, table.y])
