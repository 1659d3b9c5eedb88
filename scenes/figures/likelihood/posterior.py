"""A Gaussian prior over lines, and its posterior as the rows arrive."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.likelihood.profile import SLOPE_AXIS

from ols_core.arrays import Floats
from ols_core.lessons.likelihood import ShuffledRows
from ols_core.likelihood import GaussianPosterior
from olsanim.stage.kit import (
    DOWN,
    UP,
    Axis,
    Box,
    Colour,
    Derived,
    Group,
    Mark,
    Mix,
    Plot,
    Signal,
    Tween,
    Width,
    Window,
)
from olsanim.stage.signals import Live


class Updating:
    """A prior over a line's level and slope, and the posterior once it has been given `rows_used` rows.

    The prior's slope has the spread `tau`, and its level becomes flat as `level_prior` goes to 0.
    A row is on show once it is used, or sooner if it is among the first `rows_previewed`.
    """

    def __init__(self, rows: ShuffledRows, *, sigma: float, tau: float) -> None:
        self.rows = rows
        self.sigma = sigma
        self.level_mean = float(rows.y.min() + rows.y.max()) / 2
        self.level_sd = float(np.ptp(rows.y)) / 4
        self.tau = Signal(tau)
        self.level_prior = Signal(1.0)
        self.rows_used = Signal(0.0)
        self.rows_previewed = Signal(0.0)
        self.prior = Derived(self._prior)
        self.posterior = Derived(lambda: self.after(self.rows_used()))

    def _prior(self) -> GaussianPosterior:
        level_sd = self.level_sd / max(self.level_prior(), 1e-4)
        return GaussianPosterior.prior([level_sd, self.tau()], mean=[self.level_mean, 0])

    def after(self, rows: float) -> GaussianPosterior:
        return self.rows.factors.posterior(self.prior(), rows=rows, sigma=self.sigma)

    def colour(self) -> Colour:
        """The prior's until the first row is used, and then the posterior's."""
        return Mix("column", "fit", min(self.rows_used(), 1.0))

    def rows_shown(self) -> float:
        return max(self.rows_used(), self.rows_previewed())

    def presence(self) -> Floats:
        """How far each drawn row has arrived, from 0 to 1."""
        return np.clip(self.rows_shown() - self.rows.ranks, 0, 1)


class PosteriorPlot(Plot):
    """The plane of levels and slopes, with the prior and the posterior at one and two standard deviations.

    `is_rising` says which way the posterior will move, so that the two names stand apart.
    """

    def __init__(self, parent: Group, box: Box, updating: Updating, *, x_name: str, is_rising: bool) -> None:
        window = Window.around(updating.prior().ellipses(2.6), pad=0)
        across = Axis(f"level at mean {x_name}", window.x_low, window.x_high)
        super().__init__(parent, box, across, Axis(SLOPE_AXIS, window.y_low, window.y_high))
        self._updating = updating
        self.prior = self._ellipses("prior", updating.prior, "column", named_below=is_rising)
        self.posterior = self._ellipses(
            self._posterior_name, updating.posterior, updating.colour, named_below=not is_rising
        )

    def _posterior_name(self) -> str:
        return "posterior" if self._updating.rows_used() > 0.5 else ""

    def _ellipses(
        self,
        name: Live[str],
        gaussian: Callable[[], GaussianPosterior],
        colour: Live[Colour],
        *,
        named_below: bool,
    ) -> list[Mark]:
        ellipses = Derived(lambda: gaussian().ellipses([1, 2]))

        def named_point() -> Floats:
            _, outer = ellipses()
            slopes = outer[:, 1]
            return np.asarray(outer[slopes.argmin() if named_below else slopes.argmax()])

        return [
            self.area(ellipses, colour, opacity=0.13),
            self.path(ellipses, colour, width=Width.THIN),
            self.label(name, named_point, colour, toward=DOWN if named_below else UP),
        ]

    def first_row_strip(self) -> list[Mark]:
        """The lines that pass within σ, and within 2σ, of the first row to arrive."""
        rows = self._updating.rows
        first = rows.order[0]
        slopes = np.array([self.y_axis.low, self.y_axis.high])
        through_the_row = np.column_stack([rows.y[first] - rows.x[first] * slopes, slopes])

        def strip(sigmas: float) -> Mark:
            shift = np.array([sigmas * self._updating.sigma, 0])
            corners = np.vstack([through_the_row - shift, through_the_row[::-1] + shift])
            return self.area(corners, "residual", opacity=0.22)

        return [strip(2), strip(1)]

    def close_in(self, posterior: GaussianPosterior) -> Tween:
        window = Window.around(posterior.ellipses(6), pad=0)
        return self.zoom((window.x_low, window.x_high), (window.y_low, window.y_high))
