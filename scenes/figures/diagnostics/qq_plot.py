"""A Q-Q plot in the making: residuals are sorted, spaced by a normal curve, and set in an envelope."""

import numpy as np
from olsanim.scenes.figures.diagnostics.residual_plot import ResidualPlot

from ols_core import Fit, quantiles
from ols_core.arrays import Floats, Indices
from ols_core.lessons.diagnostics import slice_edges
from ols_core.sampling import normal_kernel
from olsanim.stage.kit import (
    DOT,
    LINE,
    Axis,
    Box,
    Derived,
    Group,
    Mark,
    Overlay,
    Plot,
    Signal,
    Tween,
    Width,
    ease,
    lerp,
    span,
)

_FIRST_SLICES = 6
_MOST_SLICES = 250


class QQPlot(Plot):
    """A Q-Q plot, with heights in the residuals' own units.

    Its points leave the `source` plot as `sorted` goes to 1, and stand on the axes `by_rank`. They go from
    ranks to quantiles as `spaced` does. `rows` are those that the source draws.
    """

    def __init__(
        self, parent: Group, box: Box, fit: Fit, *, source: ResidualPlot, rows: Indices, level: float
    ) -> None:
        qq = quantiles.qq(fit, level=level, rows=rows)
        self._starts = source.places()[np.searchsorted(rows, qq.order)]
        self._count = fit.n
        self.qq = qq
        self._source = source
        self._radius = source.radius
        self._sliced = slice(None, None, 1 + len(rows) // _MOST_SLICES)
        low, high = span([qq.observed, qq.low, qq.high], 0.06)
        self._heights = (low, high)
        text = parent.script.text
        up = Axis(text("labels.residual"), low - 0.25 * (high - low), high)
        super().__init__(
            parent, box, Axis.around(text("labels.normal_quantile"), qq.theoretical, pad=0.08), up
        )
        self.by_rank = Plot(parent, box, Axis.around(text("labels.rank"), [1, fit.n], "whole", pad=0.08), up)

        self.sorted = Signal(0.0)
        self.refined = Signal(0.0)
        self.spaced = Signal(0.0)
        self._places = Derived(self._point_places)
        overlay = Overlay(parent, Box.union([source.box(), box])).shown()
        self.points = overlay.dots(self._flight, "residual", radius=self._radius)
        self.diagonal = self.line((0, fit.residual_sd), "ink", width=Width.MEDIUM, dash="dotted", z=LINE)

    def _point_places(self) -> Floats:
        theoretical = self.qq.theoretical
        evenly_spaced = theoretical.min() + np.ptp(theoretical) * self.qq.ranks / (self._count - 1)
        return np.column_stack([lerp(evenly_spaced, theoretical, self.spaced()), self.qq.observed])

    def _flight(self) -> Floats:
        """The lowest residual sets off first."""
        start = self._source.to_screen(self._starts)
        end = self.to_screen(self._places())
        flown = ease(2 * self.sorted() - np.linspace(0, 1, len(start)))
        return np.asarray(start + (end - start) * flown[:, None])

    def align_source(self) -> Tween:
        """Give the source this plot's heights, so that the points fly level."""
        return self._source.zoom(y=(self.y_axis.low, self.y_axis.high))

    def close_in(self) -> Tween:
        """Give up the room that the bell took."""
        return self.zoom(y=self._heights) & self._source.zoom(y=self._heights)

    def _on_bell(self, z: Floats, share_up: float = 1.0) -> Floats:
        bell_height = 0.2 * (self.y_axis.high - self.y_axis.low)
        return np.column_stack([z, self.y_axis.low + share_up * bell_height * normal_kernel(z)])

    def slices(self) -> list[Mark]:
        """The bell, in a few slices. As `refined` goes to 1 each point has one, or as many as can be seen."""
        bell = self._on_bell(np.linspace(self.x_axis.low, self.x_axis.high, 81))
        most = min(self._count, _MOST_SLICES)
        fewest = min(most, _FIRST_SLICES)
        cuts = Derived(lambda: slice_edges(round(fewest * (most / fewest) ** self.refined())))
        return [
            self.path(bell, "ink", width=Width.THIN),
            self.segments(
                lambda: self._on_bell(cuts(), 0),
                lambda: self._on_bell(cuts()),
                "ink",
                width=Width.HAIRLINE,
                opacity=lambda: lerp(1.0, 0.4, self.refined()),
            ),
        ]

    def guides(self) -> Mark:
        """From each slice up to its point."""
        feet = self._on_bell(self.qq.theoretical[self._sliced])
        return self.segments(feet, lambda: self._places()[self._sliced], width=Width.HAIRLINE, opacity=0.3)

    def outside_the_envelope(self) -> Mark:
        qq = self.qq
        is_outside = (qq.observed < qq.low) | (qq.observed > qq.high)
        return self.dots(lambda: self._places()[is_outside], "ink", radius=self._radius, z=DOT + 1)

    def envelope(self) -> Mark:
        lower = np.column_stack([self.qq.theoretical, self.qq.low])
        upper = np.column_stack([self.qq.theoretical, self.qq.high])
        return self.area(np.vstack([upper, lower[::-1]]), "ink", opacity=0.2)
