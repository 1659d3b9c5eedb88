"""A table's loss surface that changes shape as its predictors are centred and scaled."""

from collections.abc import Callable, Sequence

import numpy as np

from ols_core.arrays import Floats
from ols_core.loss_geometry import LossSlice
from ols_core.rescaling import Rescaling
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

    map_reach, walk_width = 1.45, 3.4

    def __init__(self, parent: Group, box: Box, space: CoefficientSpace, rim: float) -> None:
        self.standard = Rescaling.standard(space.rescaling.apply(space.data.x))
        self.centred, self.scaled = Signal(0.0), Signal(0.0)
        self.change = Derived(lambda: self.standard.partly(self.centred(), self.scaled()))
        self.slice = Derived(lambda: LossSlice.of(self.change().reshape(space.problem), like=space.plane))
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

    def line_along(self, beta: Floats, k: int) -> Mark:
        """A dashed line through a point: across the valley for k = 0, and along it for k = 1."""

        def ends() -> Floats:
            here = self.place(beta)
            reach = self.window().size.sum() + np.linalg.norm(here - self.window().low)
            return self.clipped(here + np.outer((-reach, reach), self.problem().directions[k]))

        return self.path(ends, "ink", width=2.5, dash="dashed", opacity=0.7)

    def valley_floor(self, seen: Window) -> list[Mark]:
        """The line of the valley's floor, named to one side of the middle of a window."""
        best, (across, along) = self.problem().optimum, self.problem().directions
        beside = (seen.low + seen.high) / 2 + np.sign(
            along @ (best - seen.low)
        ) * 0.5 * seen.size.max() * along
        spot = best + along * (along @ (beside - best))
        name = self.label("valley floor", self.on_floor(spot), away_from=self.on_floor(spot - across), gap=24)
        return [self.line_along(self.slice().lift(best), 1), name]

    def name(self, markup: str, beta: Floats, colour: Colour) -> Mark:
        """Left of a point in the bowl, and above it on the map, so that it is clear of the walk."""

        def side() -> tuple[float, float]:
            return self.flatness() - 1, -self.flatness()

        return self.label(markup, lambda: self.on_surface(self.place(beta)), colour, toward=side, gap=22)

    def name_end(self, markup: str, beta: Floats, colour: Colour, toward: tuple[float, float]) -> Mark:
        """For the end of a route on the map."""
        return self.label(markup, self.on_floor(self.place(beta)), colour, toward=toward, gap=30, size=36)
