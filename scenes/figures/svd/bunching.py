"""The rows of a design that is being weakened, with the fits that noise makes of them."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.loss_geometry import LossSlice
from ols_core.singular import Weakening
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, LINE, Group, Mark
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.progress import so_far
from olsanim.stage.signals import Derived, Switch
from olsanim.stage.theme import Colour, Role

_MOST_BARS = 60


class BunchingPlot(DataPlot):
    """The data as `Weakening` leaves it at each `share`, with the model at a `point` of the drawn plane.

    Noise moves the rows' own fit to `centre`, and adds `scatter` to their residuals.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        rows: Dataset,
        plane: LossSlice,
        *,
        point: Points,
        share: Callable[[], float],
        colour: Callable[[], Role],
    ) -> None:
        self._plane, self._share, self._point = plane, share, point
        self._mixing = Derived(lambda: Weakening(plane).mixing(share()))
        ones, first = plane.problem.factor[0, :2]
        self._mean, self._best = first / ones, plane.bowl.optimum  # of the whole table, which may be sampled
        self.centre, self.scatter = Switch(self._best), Switch(np.zeros(rows.n))
        super().__init__(
            parent, box, rows, lambda: self.lifted(point), colour=colour, y=y_axis(rows, pad=0.22)
        )
        self.barred = np.unique(
            self._distinct[np.linspace(0, len(self._distinct) - 1, _MOST_BARS).astype(int)]
        )

    def lifted(self, points: Points) -> Floats:
        return self._plane.lift(array(points))

    def _predicted(self, point: Points, x: Floats) -> Floats:
        return self.predict(self.lifted(self._mixing() @ array(point)), x)

    def positions(self, coefficients: Points, colour: Colour, *, ring: bool = False) -> Mark:
        x, y = self.rows.x[self._distinct], self.rows.y[self._distinct]
        residuals = y - self.predict(self.lifted(self._best), x)

        def where() -> Floats:
            bunched = self._mean + self._share() * (x[:, 0] - self._mean)
            across = bunched if self.has_line else self._predicted(self._point, x)
            heights = self._predicted(self.centre, x) + residuals + self.scatter()[self._distinct]
            return np.column_stack([across, heights])

        opacity, z = (0.7, LINE - 1) if self._crowded else (1.0, DOT)
        return self.dots(where, colour, radius=self._radii, ring=ring, opacity=opacity, z=z)

    def bars(self) -> Floats:
        """From the best fit's prediction to the model's, for each of the rows `barred`."""
        x, y = self.rows.x[self.barred], self.rows.y[self.barred]
        ends = self.predict(self.lifted(self._best), x), self._predicted(self._point, x)
        return np.stack(
            [np.column_stack([x[:, 0], end] if self.has_line else [end, y]) for end in ends], axis=1
        )

    def unmoved(self) -> list[Mark]:
        """The line that the bars start from, and its name."""
        if not self.has_line:
            return []
        best, x = self.lifted(self._best), self.x_range() @ (0.26, 0.74)
        spot, side = (x, best[0] + best[1] * x), (np.copysign(1, best[1]), 1)
        return [self.best(best), self.label("best fit", spot, "optimum", toward=side, gap=22)]

    def shake(self, refits: Floats, scatters: Floats, draw: Callable[[], float]) -> Callable[[], Floats]:
        """Take the rows through draws of noise, counted from 1, and back. Returns their live fit."""
        fits, rest = np.vstack([self._best, refits, self._best]), np.pad(scatters, ((1, 1), (0, 0)))
        self.centre.set(lambda: so_far(fits, draw())[-1])
        self.scatter.set(lambda: so_far(rest, draw())[-1])
        return self.centre

    def fan(self, points: Points) -> list[Mark]:
        """A faint line for each point of the plane. With several predictors there are no lines to draw."""
        if not self.has_line:
            return []
        xs = self.x_range()

        def ends() -> Floats:
            heights = self.predict(self.lifted(points), xs[:, None])
            return np.stack(np.broadcast_arrays(xs, heights), axis=-1)

        return [self.path(ends, "fit", width=1.6, opacity=0.3)]
