"""Plots of residuals: against fitted values or row order, in a line-up, and against Gaussian quantiles."""

from collections.abc import Sequence

import numpy as np

from ols_core import Fit, residuals
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, GROUND, LINE, Group, Mark
from olsanim.stage.panel import DOWN, Board, Points, array
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, read
from olsanim.stage.ticks import Axis, span


def symmetric(label: Live[str], values: Floats) -> Axis:
    reach = 1.15 * float(np.abs(values).max()) or 1.0
    return Axis(label, -reach, reach)


def across_axis(fit: Fit, x_name: str) -> Axis:
    return Axis.around("fitted value" if residuals.has_trend(fit) else x_name, residuals.across(fit))


class ResidualPlot(Plot):
    """A live fit's residuals about a zero line. In row order, `chain` joins neighbouring rows."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        fit: Live[Fit],
        x: Axis,
        y: Axis,
        *,
        in_order: bool = False,
        unit: float = 1.0,
    ) -> None:
        super().__init__(parent, box, x, y)

        def positions() -> Floats:
            now: Fit = read(fit)
            along = np.arange(1, now.n + 1) if in_order else residuals.across(now)
            return np.column_stack([along, now.residuals / unit])

        self.positions = Derived(positions)
        self.line((0, 0), width=3).shown()
        self.chain = self.path(self.positions, "residual", width=1.6, opacity=0.6)
        self.points = self.dots(
            self.positions, "residual", radius=0.85 * dot_radius(len(positions()))
        ).shown()


class LineUp(Group):
    """Numbered tiles of residuals at one scale, with no axes to give the real one away."""

    def __init__(self, parent: Group, cells: Sequence[Box], along: Floats, rows: Floats) -> None:
        super().__init__(parent)
        xs = np.interp(along, span(along, 0.07), (0, 1))
        ys = 0.5 - 0.5 * rows / symmetric("", rows).high
        corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
        self.tiles = [Board(self, cell).shown() for cell in cells]
        self.points: list[Mark] = []
        self.borders: list[Mark] = []
        for index, (tile, heights) in enumerate(zip(self.tiles, ys, strict=True)):
            tile.area(corners, "floor", opacity=1.0, z=GROUND).shown()
            tile.segments((0, 0.5), (1, 0.5), "fit", width=2).shown()
            tile.label(str(index + 1), (0, 0), toward=(1, 1), size=36).shown()
            self.points.append(
                tile.dots(np.column_stack([xs, heights]), "residual", radius=0.7 * dot_radius(len(xs)))
            )
            self.borders.append(tile.path(corners, "data", width=5, z=DOT + 1))


class QuantilePlot(Plot):
    """A Q-Q plot without its points: the `bell` in equal slices, the `diagonal` and the `envelope`."""

    def __init__(self, parent: Group, box: Box, qq: residuals.QQ, label: Live[str], y: Axis) -> None:
        super().__init__(parent, box, Axis.around(label, qq.theoretical, pad=0.08), y)
        xs = np.linspace(self.x_axis.low, self.x_axis.high, 81)

        def bell(at: Points) -> Floats:
            return np.column_stack(
                [array(at), y.low + 0.17 * (y.high - y.low) * np.exp(-(array(at) ** 2) / 2)]
            )

        slices = qq.theoretical[:: max(1, len(qq.theoretical) // 60)]
        self.bell = [
            self.path(bell(xs), "optimum", width=2.5),
            self.segments(
                bell(slices) * (1, 0) + (0, y.low), bell(slices), "optimum", width=1.2, opacity=0.45
            ),
        ]
        self.diagonal = self.line((0, 1), "optimum", width=3, dash="dotted", z=LINE)
        edges = np.column_stack([np.r_[qq.theoretical, qq.theoretical[::-1]], np.r_[qq.high, qq.low[::-1]]])
        late = 9 * len(qq.low) // 10
        self.envelope = [
            self.area(edges, "optimum", opacity=0.17),
            self.label(
                "Gaussian noise",
                (qq.theoretical[late], qq.low[late]),
                "optimum",
                toward=np.add(DOWN, (0.7, 0)),
                gap=24,
            ),
        ]
