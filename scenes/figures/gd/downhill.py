"""What explains a step downhill: the gradient on the map, a cut across the valley, and a change of ruler."""

from collections.abc import Callable

import numpy as np

from ols_core import Problem, Run
from ols_core.arrays import Floats
from ols_core.loss_geometry import across, cross_section
from ols_core.rescaling import Rescaling
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import LEFT, RIGHT, Points
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.panels.progress import so_far
from olsanim.stage.panels.ruler import Ruler
from olsanim.stage.plot import Plot, Window
from olsanim.stage.signals import Derived, Signal, Tween
from olsanim.stage.theme import Colour, Mix
from olsanim.stage.ticks import Axis


class GradientArrow:
    """The gradient at `here`, drawn at a handy length until it is flipped and scaled into a step."""

    def __init__(self, bowl: BowlView, here: Floats, rate: float) -> None:
        problem, floor = bowl.problem(), bowl.on_floor
        gradient, limit = problem.gradient(here), problem.rate_limit
        uphill, stride = 0.6 * limit * gradient, min(rate, 1.5 * limit) * gradient
        self.window = Window.around([here + uphill, here - stride, here - uphill], pad=0.14)
        self._stops = here - uphill, here - rate * gradient
        self._tip, self._flipped = Signal(here + uphill), Signal(0.0)

        ring, foot, top = problem.contours(problem.excess(here), 721)[0], floor(here), floor(here + uphill)
        self.contour = bowl.path(lambda: bowl.clipped(ring), "surface", width=4)
        self.arrow = bowl.arrow(
            foot, lambda: floor(self._tip()), lambda: Mix("residual", "fit", self._flipped())
        )
        self.corner = bowl.right_angle(foot, top, floor(here + uphill[::-1] * (-1, 1)), size=38)
        outer, inner = (RIGHT, LEFT) if uphill[0] > 0 else (LEFT, RIGHT)
        self.name = bowl.label(
            math("∇L"), floor(here + 0.7 * uphill), "residual", toward=inner, gap=26, size=40
        )
        self.move = bowl.label(
            math("-η thin ∇L"), floor(here - stride / 2), "fit", toward=RIGHT, gap=26, size=40
        )

        bend = floor(here + uphill * (1, 0))
        self.nudges = np.diag(np.copysign(0.7 * np.linalg.norm(uphill), uphill))
        self.legs = [bowl.segments(*ends, "ink", width=3.5, z=FRONT) for ends in ((foot, bend), (bend, top))]
        sides = np.array([np.sign(uphill) * (0.3, 1), outer])
        self.leg_names = [
            bowl.label(number(part), (bend + end) / 2, toward=side, gap=22, size=38)
            for part, end, side in zip(gradient, (foot, top), sides, strict=True)
        ]

    def flip(self) -> Tween:
        return self._tip.to(self._stops[0]) & self._flipped.to(1.0)

    def scale(self) -> Tween:
        return self._tip.to(self._stops[1])


class CrossSection(Plot):
    """The bowl cut along its steepest direction, where every step is a hop on one parabola."""

    def __init__(self, parent: Group, box: Box, problem: Problem, widest: Run) -> None:
        reach = 1.06 * float(np.abs(across(problem, widest.path)).max()) or 1.0
        self._problem, curve = problem, cross_section(problem, np.linspace(-reach, reach, 121))
        height = Axis("loss above the floor", -0.04 * curve[0, 1], curve[0, 1])
        super().__init__(parent, box, Axis("the cut across the valley", -reach, reach), height)
        self.area(curve, "deep", opacity=0.5).shown()
        self.path(curve, "surface", width=4).shown()
        name = f"curvature {number(problem.curvatures[0])}"
        self.curvature = self.label(name, (0, 0.7 * curve[0, 1]), "surface", toward=(0, 0), size=36)

    def _on_curve(self, path: Floats) -> Floats:
        return cross_section(self._problem, across(self._problem, path))

    def trial(self, start: Floats, landing: Callable[[], Floats]) -> list[Mark]:
        """One step, against the height at which it began."""
        first, last = self._on_curve(start), Derived(lambda: self._on_curve(landing()))
        return [
            self.line((first[1], 0), "muted", width=2, dash="dashed"),
            self.label("start", (self.x_axis.high, first[1]), "muted", toward=(-1, -1), gap=6),
            self.dots(first, "ink", radius=7),
            self.arrow(first, last, "fit", width=4),
            self.dots(last, "fit", radius=10, glow=True, z=FRONT + 1),
        ]

    def hops(self, run: Run, step: Callable[[], float], colour: Colour) -> list[Mark]:
        landings = self._on_curve(run.path)
        return [
            self.path(lambda: so_far(landings, step()), colour, width=3),
            self.dots(lambda: landings[: int(step()) + 1], colour, radius=6),
            self.dots(lambda: so_far(landings, step())[-1], colour, radius=10, glow=True),
        ]


class RescaledRuler(Ruler):
    """Ticks a data plot's predictor as `changes` leave it, one after another.

    `intercept` marks where that predictor is zero, and the height of the plot's line there. A plot of
    predictions has no such mark, and keeps its own axes.
    """

    def __init__(self, plot: DataPlot, name: str, beta: Points, *changes: Callable[[], Rescaling]) -> None:
        def convert(window: Window) -> Window:
            ends = np.array(window[:2])[:, None]
            for change in changes:
                ends = change().apply(ends)
            return window._replace(x_low=ends[0, 0], x_high=ends[1, 0])

        def crossing() -> Floats:
            low, high, *_ = self.window()
            x = plot.x_range()[:1] - low / (high - low) * np.ptp(plot.x_range())
            return np.append(x, plot.predict(beta, x[:, None]))

        def base() -> Floats:
            return np.array([crossing()[0], plot.window().y_low])

        super().__init__(plot, Axis(name, 0, 1), plot.y_axis, convert)
        self._has_line = plot.has_line
        self.intercept = [
            plot.segments(base, crossing, "fit", width=2, dash="dotted", opacity=0.8),
            plot.dots(crossing, "fit", radius=9, ring=True, z=DOT + 2),
        ] * plot.has_line

    def swap(self) -> list[Tween]:
        return super().swap() if self._has_line else []
