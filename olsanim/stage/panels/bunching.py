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
from olsanim.stage.signals import Derived
from olsanim.stage.theme import Colour, Role


class BunchingPlot(DataPlot):
    """The data as `Weakening` leaves it at each `share`, with the model at a `point` of the drawn plane.

    The plane's coefficients are those of y in `units`.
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
            return np.column_stack([across, self._predicted(self._best, x) + residuals])

        opacity, z = (0.7, LINE - 1) if self._crowded else (1.0, DOT)
        return self.dots(where, colour, radius=self._radii, ring=ring, opacity=opacity, z=z)

    def movements(self, most: int = 60) -> list[Mark]:
        """How far each prediction is from the best fit's."""
        chosen = self._distinct[:: 1 + len(self._distinct) // most]
        x, y = self.rows.x[chosen], self.rows.y[chosen]
        before = self.predict(self.lifted(self._best), x)
        after = Derived(lambda: self._predicted(self._point, x))
        if not self.has_line:
            return [self.segments(np.column_stack([before, y]), lambda: np.column_stack([after(), y]))]
        return [
            self.prediction(self.lifted(self._best), "muted", width=2.5, dash="dashed"),
            self.segments(np.column_stack([x, before]), lambda: np.column_stack([x, after()]), opacity=0.8),
        ]

    def fan(self, points: Points) -> list[Mark]:
        """A faint line for each point of the plane. With several predictors there are no lines to draw."""
        if not self.has_line:
            return []
        xs = self.x_range()

        def ends() -> Floats:
            heights = self.predict(self.lifted(points), xs[:, None])
            return np.stack(np.broadcast_arrays(xs, heights), axis=-1)

        return [self.path(ends, "fit", width=1.6, opacity=0.3)]
