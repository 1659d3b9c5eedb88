"""A Q-Q plot in the making: residuals are sorted, spaced by a bell, and set in an envelope."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_plots import FindingsPlot

from ols_core import Fit, quantiles
from ols_core.arrays import Floats
from ols_core.sampling import normal_kernel
from olsanim.stage.geometry import Box
from olsanim.stage.marks import LINE, Group, Mark
from olsanim.stage.panel import Overlay
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.ticks import Axis, span

_MOST_SLICES = 100


class QuantilePlot(Plot):
    """Points leave the `source` plot as `moved` goes to 1, and go from ranks to quantiles as `spaced` does.

    `by_rank` holds the axes for the first of those stages. Heights are in the residuals' own units.
    """

    def __init__(self, parent: Group, boxes: list[Box], fit: Fit, source: FindingsPlot, level: float) -> None:
        self.qq = qq = quantiles.qq(fit, level=level)
        self._unit = unit = fit.residual_sd or 1.0
        top = 1.1 * unit * np.abs(np.append(qq.observed, 2.8)).max()
        y = Axis("residual", -1.25 * top, top)
        super().__init__(parent, boxes[1], Axis.around("Gaussian quantile", qq.theoretical, pad=0.08), y)
        ranks = np.arange(1.0, fit.n + 1)
        self.by_rank = Plot(parent, boxes[1], Axis.around("rank", ranks, "whole", pad=0.08), y)
        self._source, self._radius = source, 0.85 * dot_radius(fit.n)

        self.moved, self.spaced, self.judged, self.sample = (Signal(0.0) for _ in range(4))
        even = np.linspace(qq.theoretical[0], qq.theoretical[-1], fit.n)
        self._spots = Derived(
            lambda: np.column_stack([lerp(even, qq.theoretical, self.spaced()), unit * qq.observed])
        )

        def flight() -> Floats:
            shares = np.clip(2 * self.moved() - np.linspace(0, 1, fit.n), 0, 1)[:, None]
            start, end = source.to_screen(source.spots[qq.order]), self.to_screen(self._spots())
            return np.asarray(start + (end - start) * shares**2 * (3 - 2 * shares))

        dimmed = 0.45 * qq.outside.any() * ~qq.outside
        flying = Overlay(parent, Box.union(boxes)).shown()
        self.points = flying.dots(
            flight, "residual", radius=self._radius, opacity=lambda: 1 - self.judged() * dimmed
        )
        self.diagonal = self.line((0, unit), "ink", width=2.5, dash="dotted", z=LINE)

    def close_in(self) -> Tween:
        """Give up the room that the bell took."""
        heights = span(
            self._unit * np.concatenate([self.qq.observed, self.qq.low, self.qq.high, [-2, 2]]), 0.06
        )
        return self.zoom(y=heights) & self._source.zoom(y=heights)

    def _on_bell(self, at: Floats, share: float = 1.0) -> Floats:
        y = self.y_axis
        return np.column_stack([at, y.low + 0.2 * share * (y.high - y.low) * normal_kernel(at)])

    def slices(self) -> list[Mark]:
        """The bell, cut into a slice for each point, or for each few of many."""
        cuts = quantiles.slice_edges(len(self.qq.order))[self._some()]
        return [
            self.path(self._on_bell(np.linspace(self.x_axis.low, self.x_axis.high, 81)), "ink", width=2.5),
            self.segments(self._on_bell(cuts, 0), self._on_bell(cuts), "ink", width=1.2, opacity=0.5),
        ]

    def threads(self) -> Mark:
        """From each slice up to its point."""
        feet = self._on_bell(self.qq.theoretical[self._some()])
        return self.segments(feet, lambda: self._spots()[self._some()], width=1.2, opacity=0.4)

    def _some(self) -> slice:
        return slice(None, None, 1 + len(self.qq.order) // _MOST_SLICES)

    def samples(self) -> Mark:
        """The Q-Q curves of the first `sample` Gaussian samples."""
        curves = np.stack(
            np.broadcast_arrays(self.qq.theoretical, self._unit * self.qq.simulated[:30]), axis=-1
        )
        return self.path(lambda: curves[: round(self.sample())], "ink", width=1.4, opacity=0.35)

    def envelope(self, name: str) -> list[Mark]:
        along, low, high = self.qq.theoretical, self._unit * self.qq.low, self._unit * self.qq.high
        edges = np.column_stack([np.r_[along, along[::-1]], np.r_[high, low[::-1]]])
        late = 0.8 * along[-1]
        edge = np.interp(late, along, low)
        foot = (late, min(edge, 0) - 1.5 * self._unit)
        return [
            self.area(edges, "ink", opacity=0.16),
            self.segments((late, edge), foot, "muted", width=2),
            self.label(name, foot, "muted", toward=(0, 1), gap=6),
        ]

    def strays(self) -> list[Mark]:
        """A ring and a name for the point that lies farthest outside the envelope, if any does."""
        qq = self.qq
        if not qq.outside.any():
            return []
        worst = int(np.maximum(qq.low - qq.observed, qq.observed - qq.high).argmax())
        spot, is_above = self._spots()[worst], qq.observed[worst] > qq.high[worst]
        return [
            self.dots(spot, "residual", radius=self._radius + 9, ring=True),
            self.label(
                "outside the band", spot, "residual", toward=(-1, -0.5) if is_above else (1, 0.3), gap=26
            ),
        ]
