"""A tour of the map of coefficients, which leaves a faint point and a faint line at each stop."""

from olsanim.scenes.figures.gd.bowl import RescalableBowl

from ols_core.arrays import Floats
from olsanim.stage.kit import Mark, Radius, Switch, Tween, Width, fade, in_turn
from olsanim.stage.panels.data import DataPlot

_FAINT = 0.45


class MapTour:
    """Play `sideways` and then `upwards`, starting from the bowl's start."""

    def __init__(self, bowl: RescalableBowl, plot: DataPlot, beta: Switch[Floats]) -> None:
        self._bowl = bowl
        self._plot = plot
        self._beta = beta
        self._here = bowl.near_the_start(0, 0)
        self.ghosts: list[Mark] = []
        self.sideways = in_turn(self._move(1.1, 0), self._move(0.55, 0))
        self.upwards = in_turn(self._move(0.55, 0.6), self._move(0.55, -0.3))

    def _move(self, across: float, up: float) -> Tween:
        bowl = self._bowl
        ghosts = [bowl.dots(bowl.on_floor(bowl.place(self._here)), "fit", radius=Radius.LARGE)]
        if self._plot.has_line:
            ghosts.append(self._plot.prediction(self._here, width=Width.THIN))
        self.ghosts += ghosts
        self._here = bowl.near_the_start(across, up)
        return fade(_FAINT, ghosts).during(0, 0.1) & self._beta.to(self._here)
