"""A table's loss surface that changes shape as its predictors are centred and scaled."""

from collections.abc import Callable, Sequence

import numpy as np

from ols_core.arrays import Floats
from ols_core.rescaling import Rescaling
from ols_core.valley import Plane
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group, Mark
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Window
from olsanim.stage.signals import Derived, Signal, Tween
from olsanim.stage.theme import Colour

_HIGHEST_HOVER = 0.4  # past this the bowl would be a saucer, so the loss axis is broken instead


class Terrain(BowlView):
    """Its methods take whole coefficients of `space`, whatever `centred` and `scaled` have done since."""

    def __init__(self, parent: Group, box: Box, space: CoefficientSpace, rim: float) -> None:
        self.standard = Rescaling.standard(space.rescaling.apply(space.data.x))
        self.centred, self.scaled = Signal(0.0), Signal(0.0)
        self.change = Derived(lambda: self.standard.partly(self.centred(), self.scaled()))
        self.slice = Derived(lambda: Plane.of(self.change().reshape(space.problem), like=space.plane))
        super().__init__(parent, box, lambda: self.slice().bowl, rim, space.axis_names)
        self.hover.set(min(self.true_hover(), _HIGHEST_HOVER))

    def place(self, beta: Floats) -> Floats:
        """Coefficients as points of the floor."""
        return self.slice().project(self.change().from_original(beta))

    def route(
        self, path: Floats, step: Callable[[], float], colour: Colour = "fit", *, lifted: bool = False
    ) -> Sequence[Mark]:
        return self.trail(lambda: self.place(so_far(path, step())), colour, lifted=lifted)

    def map_of(self, *paths: Floats) -> Tween:
        """Zoom, with both axes at one scale, to these paths and the answer; or else to the whole bowl."""
        if not paths:
            return self.look_at(lambda: self.one_scale(self.whole()))
        seen = Window.around(np.vstack([*map(self.place, paths), self.problem().optimum]), pad=0.1)
        return self.look_at(lambda: self.one_scale(seen))

    def restore(self) -> Tween:
        return self.centred.to(0.0) & self.scaled.to(0.0) & self.look_at(self.whole) & self.relief.to(1.0)

    def cut_line(self, beta: Floats) -> Mark:
        """A dashed line on the floor, through a point and along the steepest direction."""

        def ends() -> Floats:
            reach = self.window().size.sum() * self.problem().directions[0]
            return self.clipped(self.place(beta) + np.array([-reach, reach]))

        return self.path(ends, "ink", width=2.5, dash="dashed", opacity=0.8)
