"""The rows of a design that is being weakened, with the fits that noise makes of them."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.singular import ResponseUnits, Weakening
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, LINE, Group, Mark
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.progress import so_far
from olsanim.stage.signals import Derived, Switch
from olsanim.stage.theme import Colour, Role


class BunchingPlot(DataPlot):
    """The data as `Weakening` leaves it at each `share`, with the model at a `point` of the drawn plane.

    The plane's coefficients are those of y in `units`. Noise moves the rows' own fit to `centre`, and adds
    `scatter` to their residuals.
    """

    def __init__(
        self,
        parent: Group,
        box: Box,
        rows: Dataset,
        space: CoefficientSpace,
        *,
        point: Points,
        share: Callable[[], float],
        units: ResponseUnits,
        colour: Callable[[], Role],
    ) -> None:
        self._plane, self._units, self._share, self._point = space.plane, units, share, point
        self._mixing = Derived(lambda: Weakening(space.plane).mixing(share()))
        self._mean, self._best = space.data.x[:, 0].mean(), space.plane.bowl.optimum
        self.centre, self.scatter = Switch(self._best), Switch(np.zeros(rows.n))
        axis = y_axis(rows, pad=0.22)
        super().__init__(
            parent, box, rows, lambda: self.lifted(point), rescaling=space.rescaling, colour=colour, y=axis
        )

    def lifted(self, points: Points) -> Floats:
        """Points of the plane as whole coefficients for y itself."""
        return self._units.to_original(self._plane.lift(array(points)))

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

    def movements(self, most: int = 60) -> list[Mark]:
        """How far each prediction is from the best fit's."""
        chosen = self._distinct[:: 1 + len(self._distinct) // most]
        x, y = self.rows.x[chosen], self.rows.y[chosen]
        before = self.predict(self.lifted(self._best), x)
        after = Derived(lambda: self._predicted(self._point, x))
        if not self.has_line:
            return [
                self.segments(np.column_stack([before, y]), lambda: np.column_stack([after(), y]), "column")
            ]
        bars = self.segments(
            np.column_stack([x, before]), lambda: np.column_stack([x, after()]), "column", width=3
        )
        return [self.best(self.lifted(self._best)), bars]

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
