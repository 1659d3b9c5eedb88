"""The noise's density: lying across the line at a few rows, and face on."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.likelihood.line_plot import LinePlot
from olsanim.scenes.figures.likelihood.negative_log import axis_title, fading_out

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import noise_log_density, towards_negative_log
from olsanim.stage.kit import (
    DOT,
    DOWN,
    FRONT,
    Axis,
    Box,
    Colour,
    Derived,
    Group,
    Mark,
    Mix,
    Plot,
    Radius,
    Signal,
    TextSize,
    Width,
    lerp,
    math,
)

# Shares of half a bell's width. They are closer together at the start, for the point of Laplace's density.
_HALF_BELL = np.linspace(0, 1, 31) ** 1.4
_SIGMAS_FACE_ON = 4
_DENSITY = math("p(e)")


class NoiseDensity:
    """The noise that the lesson assumes: Gaussian, or the share `laplace` of the way to Laplace's.

    As `logged` goes from 0 to 1, its logarithm is taken and then turned over.
    """

    def __init__(self, sigma: float) -> None:
        self.fitted_sigma = sigma
        self.sigma = Signal(sigma)
        self.laplace = Signal(0.0)
        self.logged = Signal(0.0)

    def colour(self) -> Colour:
        return Mix("fit", "rival", self.laplace())

    def half_width(self) -> float:
        """The largest residual that a bell is drawn out to."""
        return (3 - 0.9 * self.logged()) * self.sigma()

    def log_density(self, residuals: ArrayLike) -> Floats:
        return noise_log_density(residuals, sigma=self.sigma(), laplace=self.laplace())

    def height(self, residuals: Floats) -> Floats:
        """The density, or its negative logarithm above the least, at scales that stay near 0.6."""
        peak = float(self.log_density(0.0))
        edge = peak - float(self.log_density(self.half_width()))
        negative_log = np.minimum(peak - self.log_density(residuals), 50)
        shape = towards_negative_log(negative_log, edge=edge, amount=self.logged())
        scale = lerp(1.5 * self.fitted_sigma * np.exp(peak), 0.32 * edge, self.logged())
        return np.asarray(shape * scale)


class Bells:
    """The density on its side across a line at a few rows, and each row's stem out to it.

    `first_raised` raises the bell of the row with the largest residual, and `rest_raised` the others.
    """

    def __init__(self, plot: LinePlot, line: Callable[[], Floats], density: NoiseDensity) -> None:
        chosen = plot.profile.representative_rows(plot.x, plot.y)
        self._x = plot.x[chosen]
        self._density = density
        self._length = 0.23 * max(np.ptp(self._x), np.ptp(plot.x) / 2)
        self._rows = np.column_stack([self._x, plot.y[chosen]])
        self._centres = Derived(lambda: plot.points_on(line, self._x))
        self._residuals = Derived(lambda: plot.residuals(line)[chosen])
        self._first = int(np.abs(self._residuals()).argmax())
        self.first_raised = Signal(0.0)
        self.rest_raised = Signal(0.0)
        self._curves = Derived(self._curve_points)

        self.stems = plot.path(self._stem_ends, "residual", width=Width.THICK, z=FRONT)
        self.outlines = plot.path(self._curves, density.colour, width=Width.THIN, z=DOT + 2)
        shading = plot.area(self._closed_curves, density.colour, opacity=0.16, z=DOT + 1)
        bases = plot.path(self._base_ends, "muted", width=Width.HAIRLINE)
        rows = plot.dots(self._rows, radius=lambda: Radius.LARGE * self._raised(), z=FRONT - 1)
        self.marks = [shading, bases, self.outlines, self.stems, rows]

    def first_residual(self) -> float:
        return float(self._residuals()[self._first])

    def _raised(self) -> Floats:
        is_first = np.arange(len(self._x)) == self._first
        return np.where(is_first, self.first_raised(), self.rest_raised())

    def _on_bells(self, offsets: Floats) -> Floats:
        """The points of each raised bell at its row of offsets from the line."""
        lengths = self._length * self._raised()[:, None] * self._density.height(offsets)
        points = self._centres()[:, None] + np.stack([lengths, offsets], axis=-1)
        return np.asarray(points[self._raised() > 0])

    def _curve_points(self) -> Floats:
        residuals = self._residuals()[:, None]
        half_width = self._density.half_width()
        below = np.minimum(residuals, -half_width) * _HALF_BELL[::-1]
        above = np.maximum(residuals, half_width) * _HALF_BELL
        return self._on_bells(np.hstack([below, above]))

    def _base_ends(self) -> Floats:
        ends = self._curves()[:, [-1, 0]].copy()
        ends[..., 0] = self._x[self._raised() > 0, None]
        return ends

    def _closed_curves(self) -> Floats:
        return np.hstack([self._curves(), self._base_ends()])

    def _stem_ends(self) -> Floats:
        feet = self._rows[self._raised() > 0, None]
        tips = self._on_bells(self._residuals()[:, None])
        return np.hstack([feet, tips])


class DensityPlot(Plot):
    """The density face on, with a stem at one row's `residual`, and stems for some `other_residuals`."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        density: NoiseDensity,
        *,
        residual: Callable[[], float],
        other_residuals: Floats,
    ) -> None:
        self._density = density
        self._residual = residual
        self._sigma = density.fitted_sigma
        widest = _SIGMAS_FACE_ON * self._sigma
        across = Axis(f"residual {math('e')}", -widest, widest)
        super().__init__(parent, box, across, Axis(self._title, 0, 1.12, "none"))
        self._grid = np.linspace(-widest, widest, 161)

        curve = Derived(lambda: self._points(self._grid, laplace=density.laplace()))
        self.curve = self.path(curve, density.colour).shown()
        self.area(curve, density.colour, opacity=lambda: 0.2 * fading_out(density.logged())).shown()
        self.sigma_arrow = self._sigma_arrow()

        top = Derived(lambda: self._point(residual()))
        self.stem_name = self.label(
            _DENSITY, top, "residual", toward=lambda: (np.sign(residual()), -0.5), size=TextSize.BODY
        )
        self.stem = [
            self.segments(lambda: top() * (1, 0), top, width=Width.MEDIUM),
            self.dots(top, "residual"),
            self.stem_name,
        ]
        tops = self._points(other_residuals)
        self.other_stems = [
            self.segments(tops * (1, 0), tops, opacity=0.6),
            self.dots(tops, "residual", radius=Radius.SMALL),
        ]
        self.gaussian_curve = self.path(
            lambda: self._points(self._grid), "fit", width=Width.THIN, dash="dashed"
        )
        self.gaussian_name = self._gaussian_name()

    def _title(self) -> str:
        return axis_title(
            self._density.logged(), f"density {_DENSITY}", f"log {_DENSITY}", f"−log {_DENSITY}"
        )

    def _points(self, residuals: ArrayLike, *, laplace: float = 0.0) -> Floats:
        """Points on a density, scaled to the peak of the one that is assumed now."""
        peak = noise_log_density(0.0, sigma=self._sigma, laplace=self._density.laplace())
        negative_log = peak - noise_log_density(residuals, sigma=self._sigma, laplace=laplace)
        heights = towards_negative_log(negative_log, edge=8, amount=self._density.logged())
        return np.column_stack([residuals, heights])

    def _point(self, residual: float) -> Floats:
        return np.asarray(self._points([residual])[0])

    def _sigma_arrow(self) -> list[Mark]:
        """On the side that the row's stem leaves free."""
        flank = self._point(-np.copysign(self._sigma, self._residual()))
        return [
            self.segments((0, 0), self._point(0), "muted", dash="dotted"),
            self.arrow(flank * (0, 1), flank, "ink", width=Width.MEDIUM),
            self.label(math("σ"), flank * (0.5, 1), toward=DOWN, size=TextSize.BODY),
        ]

    def _gaussian_name(self) -> Mark:
        """It moves from the bell's flank to high on the parabola."""
        moved = Derived(lambda: self._density.logged() ** 3)
        return self.label(
            "Gaussian",
            lambda: self._point(lerp(1.3, 3.6, moved()) * self._sigma),
            "fit",
            toward=lambda: (1 - 2 * moved(), -0.6),
        )
