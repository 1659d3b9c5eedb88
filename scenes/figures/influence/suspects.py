"""A table's own most influential rows, and the fit without them."""

from collections.abc import Iterable

import numpy as np
from olsanim.scenes.figures.influence.influence_map import InfluenceMap, spots

from ols_core import Influence, steering
from ols_core.arrays import Floats, Indices
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, Group, Mark, show
from olsanim.stage.markup import math, short_name
from olsanim.stage.panels.data import DataPlot, dot_radius
from olsanim.stage.panels.lines import along_lines, clearest, line_label, ringed, wedge
from olsanim.stage.signals import Signal, Switch, Tween


class Suspects(Group):
    """The `drawn` rows of `data` in a `plot`, beside their `map`. `without` is the fit less some rows."""

    def __init__(
        self,
        parent: Group,
        boxes: tuple[Box, Box],
        data: Dataset,
        drawn: Dataset,
        found: Influence,
        side: float,
    ) -> None:
        super().__init__(parent)
        self.data, self.found = data, found
        self.beta: Switch[Floats] = Switch(data.fit.coefficients)
        self.without: Switch[Floats] = Switch(data.fit.coefficients)
        self.plot = DataPlot(self, boxes[0], drawn, self.beta).shown()
        self.seen = spots(found, np.flatnonzero(np.isin(data.row_numbers, drawn.row_numbers)))
        self.map = InfluenceMap(self, boxes[1], self.seen, data.fit, side).shown()
        for mark in (self.plot.model, self.map.scatter(lambda: self.seen), *self.map.worry, *self.map.rule):
            mark.shown()
        self._named: set[int] = set()

    def _across(self, x: Floats) -> Floats:
        return x[:, 0] if self.plot.has_line else self.plot.predict(self.beta, x)

    def where(self, rows: Indices | int) -> Floats:
        return np.column_stack([self._across(np.atleast_2d(self.data.x[rows])), self.data.y[rows]])

    def row_name(self, row: int) -> str:
        return short_name(self.data.row_name(row), 20)

    def _dots(self) -> Floats:
        rows = self.plot.rows
        return np.column_stack([self._across(rows.x), rows.y])

    def point_out(self, rows: Iterable[int]) -> Tween:
        """Ring rows in both panels, and name the first few."""
        marks: list[Mark] = []
        line = along_lines(self.plot, np.array([self.beta() if self.plot.has_line else (0, 1)]))
        in_plot, in_map = np.vstack([self._dots(), line]), np.vstack([self.seen, *self.map.curves()])
        in_map = in_map[np.isfinite(in_map).all(axis=1)]
        for row in (row for row in rows if row not in self._named):
            name = self.row_name(row) if len(self._named) < 5 else ""
            marks += ringed(self.plot, name, self.where(row)[0], among=in_plot)
            if self.found.leverage[row] == 1:
                marks += self.map.edge(f"{name}: {math('h = 1')}")
            else:
                marks += ringed(self.map, name, spots(self.found, row), among=in_map)
            self._named.add(row)
        return show(marks)

    def leave_out(self, rows: Indices) -> list[Tween]:
        """The rows fade with their weight, and the fit without them peels away."""
        plot, gone, radius = self.plot, Signal(0.0), 1.3 * dot_radius(self.plot.rows.n)
        self.without.set(lambda: steering.leave_out(self.found, rows, share=gone()))
        plot.dots(self.where(rows), "background", radius=radius, opacity=gone, z=DOT + 0.5).shown()
        dotted = plot.best(self.without)
        dotted.z = DOT + 0.7
        tweens = [gone.to(1.0), show(dotted).during(0, 0.2)]
        if not plot.has_line:
            return tweens
        full, end = self.beta(), steering.leave_out(self.found, rows)
        new, old = (clearest(plot, a, away_from=b, among=self._dots()) for a, b in ((end, full), (full, end)))
        name = "without it" if len(rows) == 1 else "without them"
        names = [
            line_label(plot, name, self.without, "optimum", along=new, away_from=full),
            line_label(plot, "all rows", full, "fit", along=old, away_from=end),
        ]
        return [*tweens, show(wedge(plot, full, self.without)).during(0, 0.2), show(names).during(0.7, 1)]

    def wiggle(self, row: int) -> list[Tween]:
        """Move a row's y to and fro, with the fit following."""
        plot, height, y, full = self.plot, Signal(0.0), self.data.y, self.beta()
        plot.dots(self.where(row), "background", radius=12, z=DOT + 0.5).shown()
        plot.dots(
            lambda: self.where(row) + np.array([0, height()]), "residual", radius=12, glow=True, z=DOT + 2
        ).shown()
        self.beta.set(lambda: steering.lift(self.found, row, height()))
        before = [plot.best(full)]
        if plot.has_line:
            name = line_label(plot, "before", full, "optimum", along=0.55, away_from=self.beta)
            before += [wedge(plot, full, self.beta), name]
        inwards = np.copysign(np.ptp(y), y.mean() - y[row])
        return [height.through(0.85 * inwards, 0.15 * inwards, 0.5 * inwards), show(before).during(0, 0.1)]
