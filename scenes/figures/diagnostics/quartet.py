"""Anscombe's four tables, which share a line and an R²."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_transition import ResidualTransition

import ols_core
from ols_core.arrays import Floats
from ols_core.lessons.diagnostics import share_removed
from olsanim.data import Dataset
from olsanim.stage.kit import (
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Radius,
    Signal,
    TextSize,
    Width,
    lerp,
    math,
    steady,
)
from olsanim.stage.panel import Points, array


class Quartet(Group):
    """A plot for each table. The `first` belongs in `corner`, but starts large and with a flat line."""

    def __init__(self, parent: Group, box: Box) -> None:
        super().__init__(parent)
        self.corner, top_right, bottom_left, bottom_right = box.grid(2, 2)
        # In a taller plot the squares would cover one another, and the bar of their area.
        spare = max(0.0, box.height - 0.7 * box.width)
        alone = box.trim(top=spare / 2, bottom=spare / 2)
        self.first = AnscombePlot(self, alone, "anscombe1", name="a noisy line").shown()
        self.first.tilt.set(0.0)
        self.first.zoom((3, 16), (3.5, 11.5)).finish()
        curve = AnscombePlot(self, top_right, "anscombe2", name="a curve")
        outlier = AnscombePlot(self, bottom_left, "anscombe3", name="one outlier")
        self.far_point = AnscombePlot(self, bottom_right, "anscombe4", name="one point sets the slope")
        self.others = [curve, outlier, self.far_point]
        self.plots = [self.first, *self.others]


class AnscombePlot(ResidualTransition):
    """Anscombe's first table, turning into another as `change` goes to 1 and refitted on the way.

    The line is flat at the mean when `tilt` is 0, and the best line when it is 1.
    """

    def __init__(self, parent: Group, box: Box, table: str, *, name: str) -> None:
        self.change = Signal(0.0)
        self.tilt = Signal(1.0)
        start = _rows_of("anscombe1")
        end = _rows_of(table)
        rows = Derived(lambda: lerp(start, end, self.change()))
        self.fit = Derived(lambda: ols_core.fit(*rows().T))
        super().__init__(parent, box, Axis("", 2, 20), Axis("", 2, 14), rows=rows, line=self._line)
        self._share_removed = Derived(lambda: share_removed(self.fit(), self._line()))
        self.score = self.label(
            lambda: f"{math('R^2')} = {steady(self._share_removed(), 1)}",
            lambda: (self.window().x_high, self.window().y_low),
            toward=(-1, -1),
            size=TextSize.BODY,
        )
        self.name = self.label(
            name, lambda: (self.window().x_low, self.window().y_high), toward=(1, 1), size=TextSize.LABEL
        )

    def _line(self) -> Floats:
        flat = np.array([self.fit().y.mean(), 0])
        return np.asarray(lerp(flat, self.fit().coefficients, self.tilt()))

    def ring(self) -> Mark:
        """Round the point that lies farthest to the right."""
        rightmost = self.places()[:, 0].argmax()
        return self.dots(
            lambda: self.places()[rightmost], "ink", radius=self.radius + Radius.LARGE, ring=True
        )

    def total_area(self) -> list[Mark]:
        """A bar for the squares' total area, in an outline of what it was at the mean."""

        def on_the_bar(shares: Points) -> Floats:
            in_the_window = (0.02, 0.84) + array(shares) * (0.3, 0.06)
            return np.asarray(self.window().low + self.window().size * in_the_window)

        def bar(share: float) -> Floats:
            return on_the_bar([(0, 0), (share, 0), (share, 1), (0, 1), (0, 0)])

        return [
            self.area(lambda: bar(1 - self._share_removed()), "residual", opacity=0.6),
            self.path(lambda: bar(1), "residual", width=Width.THIN),
            self.label(
                "total area",
                lambda: on_the_bar((0, 1)),
                "residual",
                toward=(1, -1),
                gap=Gap.TIGHT,
                size=TextSize.LABEL,
            ),
        ]

    def mean(self) -> list[Mark]:
        height = float(self.fit().y.mean())
        name = f"the mean, {math('macron(y)')}"
        return [
            self.line((height, 0), "muted", width=Width.THIN, dash="dashed"),
            self.label(name, (3, height), "muted", toward=(1, -1), size=TextSize.LABEL),
        ]

    def squares(self, grown: Signal[float]) -> list[Mark]:
        """A square on each gap, with both sides on the scale of y."""

        def corners() -> Floats:
            x_range, y_range = self.window().size
            x_per_y = (x_range / self.frame().width) / (y_range / self.frame().height)
            points = self.places()
            feet = self.feet()
            sides = np.outer(feet[:, 1] - points[:, 1], (x_per_y * grown(), 0))
            return np.stack([points, feet, feet + sides, points + sides, points], axis=1)

        return [
            self.area(corners, "residual"),
            self.path(corners, "residual", width=Width.HAIRLINE, opacity=0.7),
        ]


def _rows_of(name: str) -> Floats:
    table = Dataset.builtin(name)
    return np.column_stack([table.x, table.y])
