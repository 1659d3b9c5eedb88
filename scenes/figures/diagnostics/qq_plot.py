"""A Q-Q plot in the making: residuals are sorted, spaced by a bell, and set in an envelope."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_plot import ResidualPlot

from ols_core import Fit, quantiles
from ols_core.arrays import Floats
from ols_core.lessons.diagnostics import slice_edges
from ols_core.sampling import normal_kernel
from olsanim.stage.kit import (
    DOWN,
    LINE,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Overlay,
    Plot,
    Radius,
    Signal,
    Tween,
    Width,
    ease,
    lerp,
    span,
)
from olsanim.stage.panels.data import dot_radius

_MOST_SLICES = 100
_SAMPLES_DRAWN = 30


class QQPlot(Plot):
    """A Q-Q plot, with heights in the residuals' own units.

    Its points leave the `source` plot as `sorted` goes to 1, and stand on the axes `by_rank`. They go from
    ranks to quantiles as `spaced` does, and those inside the envelope are dimmed as `judged` does.
    """

    def __init__(self, parent: Group, box: Box, fit: Fit, *, source: ResidualPlot, level: float) -> None:
        qq = quantiles.qq(fit, level=level)
        self.qq = qq
        self._source = source
        self._sd = fit.residual_sd or 1.0
        self._radius = 0.85 * dot_radius(fit.n)
        self._sliced = slice(None, None, 1 + fit.n // _MOST_SLICES)
        top = 1.1 * self._sd * max(np.abs(qq.observed).max(), 2.8)
        up = Axis("residual", -1.25 * top, top)
        super().__init__(parent, box, Axis.around("Gaussian quantile", qq.theoretical, pad=0.08), up)
        self.by_rank = Plot(parent, box, Axis.around("rank", [1, fit.n], "whole", pad=0.08), up)

        self.sorted = Signal(0.0)
        self.spaced = Signal(0.0)
        self.judged = Signal(0.0)
        self._places = Derived(self._point_places)
        overlay = Overlay(parent, Box.union([source.box(), box])).shown()
        self.points = overlay.dots(self._flight, "residual", radius=self._radius, opacity=self._opacities)
        self.diagonal = self.line((0, self._sd), "ink", width=Width.THIN, dash="dotted", z=LINE)

    def _point_places(self) -> Floats:
        theoretical = self.qq.theoretical
        evenly_spaced = np.linspace(theoretical.min(), theoretical.max(), len(theoretical))
        return np.column_stack([lerp(evenly_spaced, theoretical, self.spaced()), self._sd * self.qq.observed])

    def _flight(self) -> Floats:
        """The lowest residual sets off first."""
        start = self._source.to_screen(self._source.places[self.qq.order])
        end = self.to_screen(self._places())
        flown = ease(2 * self.sorted() - np.linspace(0, 1, len(start)))
        return np.asarray(start + (end - start) * flown[:, None])

    def _opacities(self) -> Floats:
        outside = self.qq.outside
        dimmed = lerp(1.0, 0.55, self.judged()) if outside.any() else 1.0
        return np.where(outside, 1.0, dimmed)

    def align_source(self) -> Tween:
        """Give the source this plot's heights, so that the points fly level."""
        return self._source.zoom(y=(self.y_axis.low, self.y_axis.high))

    def close_in(self) -> Tween:
        """Give up the room that the bell took."""
        to_hold = np.concatenate([self.qq.observed, self.qq.low, self.qq.high, [-2, 2]])
        heights = span(self._sd * to_hold, 0.06)
        return self.zoom(y=heights) & self._source.zoom(y=heights)

    def _on_bell(self, z: Floats, share_up: float = 1.0) -> Floats:
        bell_height = 0.2 * (self.y_axis.high - self.y_axis.low)
        return np.column_stack([z, self.y_axis.low + share_up * bell_height * normal_kernel(z)])

    def slices(self) -> list[Mark]:
        """The bell, cut into a slice for each point, or for each few of many."""
        bell = self._on_bell(np.linspace(self.x_axis.low, self.x_axis.high, 81))
        cuts = slice_edges(len(self.qq.order))[self._sliced]
        return [
            self.path(bell, "ink", width=Width.THIN),
            self.segments(
                self._on_bell(cuts, 0), self._on_bell(cuts), "ink", width=Width.HAIRLINE, opacity=0.4
            ),
        ]

    def guides(self) -> Mark:
        """From each slice up to its point."""
        feet = self._on_bell(self.qq.theoretical[self._sliced])
        return self.segments(feet, lambda: self._places()[self._sliced], width=Width.HAIRLINE, opacity=0.3)

    def samples(self, share: Signal[float]) -> Mark:
        """The Q-Q curves of some Gaussian samples, which arrive as `share` goes to 1."""
        heights = self._sd * self.qq.simulated[:_SAMPLES_DRAWN]
        curves = np.stack(np.broadcast_arrays(self.qq.theoretical, heights), axis=-1)
        return self.path(
            lambda: curves[: round(share() * len(curves))], "ink", width=Width.HAIRLINE, opacity=0.35
        )

    def envelope(self, name: str) -> list[Mark]:
        lower = np.column_stack([self.qq.theoretical, self._sd * self.qq.low])
        upper = np.column_stack([self.qq.theoretical, self._sd * self.qq.high])
        named_at = 0.8 * self.qq.theoretical.max()
        edge = np.interp(named_at, *lower.T)
        below = (named_at, min(edge, 0) - 1.5 * self._sd)
        return [
            self.area(np.vstack([upper, lower[::-1]]), "ink", opacity=0.16),
            self.segments((named_at, edge), below, "muted"),
            self.label(name, below, "muted", toward=DOWN, gap=Gap.TIGHT),
        ]

    def farthest_outside(self) -> list[Mark]:
        """A ring and a name for the point that lies farthest outside the envelope, if any does."""
        qq = self.qq
        if not qq.outside.any():
            return []
        farthest = int(qq.distances_outside.argmax())
        place = self._places()[farthest]
        is_above = qq.observed[farthest] > qq.high[farthest]
        toward = (-1, -0.5) if is_above else (1, 0.3)
        return [
            self.dots(place, "residual", radius=self._radius + Radius.MEDIUM, ring=True),
            self.label("outside the band", place, "residual", toward=toward, gap=Gap.WIDE),
        ]
