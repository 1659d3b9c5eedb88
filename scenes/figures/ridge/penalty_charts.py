"""Curves against the penalty, and the held-out rows that choose it."""

from collections.abc import Callable, Mapping

import numpy as np

from ols_core import penalised
from ols_core.arrays import Floats
from ols_core.held_out import Folds
from ols_core.penalised import Centred
from olsanim.stage.geometry import Box
from olsanim.stage.marks import GROUND, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, lerp
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis, span

Dial = Callable[[], float]
Values = Callable[[Floats], Floats]
_ERRORS: dict[str, Colour] = {"bias": "column", "spread": "fit", "total": "ink"}
_MOST_MISSES = 100


class PenaltyPlot(Plot):
    """Curves of `values`, a function of the penalty, with a cursor at the current `penalty`."""

    def __init__(
        self, parent: Group, box: Box, y: str | Axis, grid: Floats, values: Values, penalty: Dial
    ) -> None:
        self.grid, self.heights = grid, values(grid).reshape(len(grid), -1).T
        if isinstance(y, str):
            low, high = span(np.append(self.heights, 0), pad=0.06)
            y = Axis(y, low, high + 0.15 * (high - low))
        super().__init__(parent, box, Axis(f"strength {math('λ')}", grid[0], grid[-1], "log"), y)
        self.path([(grid[0], 0), (grid[-1], 0)], "muted", width=1.5, z=GROUND + 1).shown()
        now = Derived(lambda: float(np.clip(penalty(), grid[0], grid[-1])))
        self.path(lambda: [(now(), y.low), (now(), y.high)], "column", width=2, dash="dashed").shown()
        self.dots(lambda: [(now(), tip) for tip in np.ravel(values(np.array(now())))], "ink").shown()

    def named(self, curves: Mapping[str, Colour], *places: tuple[float, float, float]) -> "PenaltyPlot":
        """Show the curves. Each name has a place: a share of the way along, and a direction on screen."""
        for heights, (name, colour), (share, *side) in zip(self.heights, curves.items(), places, strict=True):
            curve = np.column_stack([self.grid, heights])
            self.path(curve, colour, z=LINE - 1).shown()
            self.label(name, curve[int(share * (len(curve) - 1))], colour, toward=side, gap=14).shown()
        return self

    def least_squares(self, height: float) -> None:
        """The level to beat."""
        ends = np.array([(self.grid[0], height), (self.grid[-1], height)])
        self.path(ends, "optimum", width=3, dash="dotted").shown()
        self.label("least squares", ends[0], "optimum", toward=(1, -1)).shown()


def slope_chart(parent: Group, box: Box, name: str, grid: Floats, slopes: Values, penalty: Dial) -> Plot:
    curves: dict[str, Colour] = {math("β_1"): "fit", math("β_2"): Mix("fit", "ink", 0.75)}
    chart = PenaltyPlot(parent, box, f"{name} slopes", grid, slopes, penalty)
    return chart.named(curves, (0.12, 1, -1), (0.12, -0.3, -1))


class ErrorChart(PenaltyPlot):
    """Bias, spread and their total, which is `plain` with no penalty and `least` at the penalty `best`."""

    def __init__(self, parent: Group, box: Box, data: Centred, sigma: float, penalty: Dial) -> None:
        def errors(at: Floats | float) -> Floats:
            return penalised.slope_errors(data, penalty=at, sigma=sigma)

        grid = penalised.trading_penalties(data, sigma=sigma)
        super().__init__(parent, box, "error in the slopes", grid, errors, penalty)
        self.best, self.least = float(grid[self.heights[2].argmin()]), float(self.heights[2].min())
        self.plain, self.rises_again = float(errors(0)[2]), bool(self.heights[2, -1] > 1.02 * self.least)
        self.least_squares(self.plain)
        self.named(_ERRORS, (0.4, -1, -1), (0.97, -1, 1), (0.92, -1, -1))


class HeldOutChart(PenaltyPlot):
    """The held-out loss near its `least`, at the penalty `best`. Its curve reaches as far as `traced`."""

    def __init__(self, parent: Group, box: Box, folds: Folds, grid: Floats, penalty: Dial) -> None:
        losses, self.plain = folds.loss(grid), float(folds.loss(0))
        self.best, self.least = float(grid[losses.argmin()]), float(losses.min())
        top = self.least + max(2.5 * abs(self.plain - self.least), 0.04 * self.least, 1e-9 * losses.max())
        curve = np.column_stack([grid, losses])[: max(np.flatnonzero(losses <= top)[-1] + 2, 12)]
        self.traced = Signal(float(grid[0]))

        def loss(at: Floats | float) -> Floats:
            return np.asarray(np.interp(np.log(at), np.log(grid), losses))

        def so_far() -> Floats:
            return np.vstack(
                [curve[curve[:, 0] < self.traced()], (self.traced(), float(loss(self.traced())))]
            )

        y = Axis.around("held-out loss", [min(self.least, self.plain), max(top, curve[-1, 1])], pad=0.12)
        super().__init__(parent, box, y, curve[:, 0], loss, penalty)
        self.path(so_far, "residual").shown()
        self.least_squares(self.plain)


class FoldPlot(Plot):
    """The rows' residuals, part by part. Parts up to number `turn` have been held out, and stay red.

    The others show their residuals from the fit that leaves out the part in hand.
    """

    def __init__(self, parent: Group, box: Box, folds: Folds, name: str, grid: Floats, penalty: Dial) -> None:
        order = np.argsort(folds.part, kind="stable")
        rows = order[np.unique(np.linspace(0, len(order) - 1, _MOST_MISSES).astype(np.intp))]
        part, parts, self.rows = folds.part[rows], len(folds.fitted), rows
        place = np.arange(len(rows)) - np.searchsorted(part, part)
        across = part + 0.5 + (place + 1) / (np.bincount(part)[part] + 1)
        reach = max(np.abs(folds.residuals(rows, penalty=at)).max() for at in grid[[0, -1]])
        y = Axis.around(f"{name} − prediction", [-reach, 1.2 * reach])
        super().__init__(parent, box, Axis("rows, shuffled into parts", 0.5, parts + 0.5, "whole"), y)
        self.turn = Signal(0.0)
        residuals = Derived(lambda: folds.residuals(rows, penalty=penalty()))
        tested = Derived(lambda: np.clip(self.turn() - part, 0, 1))
        middle = Derived(lambda: max(self.turn(), 1.0))

        def tips() -> Floats:
            in_hand = residuals()[int(np.ceil(middle())) - 1]
            return np.column_stack([across, lerp(in_hand, residuals()[part, np.arange(len(rows))], tested())])

        def band() -> Floats:
            return np.column_stack([middle() + np.array([-1, 1, 1, -1]) / 2, np.repeat([y.low, y.high], 2)])

        points, radius = Derived(tips), 1.1 * dot_radius(len(rows))
        self.line((0, 0), width=3.5).shown()
        self.dots(points, radius=radius, opacity=lambda: 1 - tested()).shown()
        self.misses = self.dots(points, "residual", radius=radius, opacity=tested).shown()
        self.segments(points, lambda: points() * np.column_stack([np.ones(len(rows)), 1 - tested()])).shown()
        self.band: list[Mark] = [
            self.area(band, "ink", opacity=0.12),
            self.label("held out", lambda: (middle(), y.high), "residual", toward=DOWN, gap=4),
        ]
