"""A bowl whose plane can be sheared, stretched and turned, as QR and the SVD do to it."""

import math as maths
from functools import cached_property

import numpy as np

from ols_core import Problem, roads
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, GROUND, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Window
from olsanim.stage.signals import Derived, Live, Signal, read
from olsanim.stage.theme import Colour

_BOTH_WAYS = np.array([[-1.0], [1.0]])


class WarpedBowl(BowlView):
    """Shows the coordinates Mβ. `sheared` and `scaled` take M from I to R, and `unwound`, from 0 to 3, back.

    Its own marks take coefficients, and move with the plane.
    """

    def __init__(
        self, parent: Group, box: Box, problem: Problem, rim: float, names: tuple[str, str], rows: int
    ):
        self.original, self.factors = problem, roads.Factors.of(problem, rows=rows)
        self.sheared, self.scaled, self.unwound = Signal(0.0), Signal(0.0), Signal(0.0)
        self.matrix = Derived(self._matrix)

        def name(axis: int) -> str:
            basis = "quv "[round(self.unwound())] if self.scaled() > 0.5 else " "
            if basis != " ":
                return f"along {math(f'{basis}_{axis + 1}')}"
            return "height at the mean" if not axis and self.sheared() > 0.5 > self.unwound() else names[axis]

        super().__init__(
            parent, box, lambda: roads.mapped(problem, self.matrix()), rim, (lambda: name(0), lambda: name(1))
        )

    def _matrix(self) -> Floats:
        stage = self.unwound()
        return (
            self.factors.unwound(stage) if stage else self.factors.squared_up(self.sheared(), self.scaled())
        )

    def place(self, coefficients: Points) -> Floats:
        """Where coefficients now lie on the floor."""
        return self.on_floor(array(coefficients) @ self.matrix().T)

    def true_to_scale(self) -> Window:
        return self.one_scale(self.whole())

    def rule(
        self, along: Floats, colour: Colour, *, through: Points | None = None, width: float = 4.5
    ) -> Mark:
        """A line across the map, through the optimum unless another point is given."""

        def ends() -> Floats:
            centre = self.place(self.original.optimum if through is None else through)[:2]
            heading = self.matrix() @ along
            reach = 2 / np.abs(heading / self.window().size).max()
            return self.clipped(centre + _BOTH_WAYS * heading * reach)

        return self.path(ends, colour, width=width)

    def grid(self) -> Mark:
        """Lines of equal intercept and of equal slope, which show how the plane moves."""
        spacing = np.ptp(self.original.contours(self.rim())[0], axis=0) / 4
        places = np.arange(-8, 9)
        lines = np.array([[(k, -8), (k, 8)] for k in places])
        lines = self.original.optimum + np.concatenate([lines, lines[..., ::-1]]) * spacing
        return self.path(lambda: self.place(lines), "column", width=1.8, opacity=0.45, z=GROUND + 1.5)

    def level_marks(self, coefficient: int, colour: Colour) -> tuple[list[Mark], Floats]:
        """A normal equation's line, dashes along the contours it crosses, and its name; then its ends."""
        optimum, reach = self.original.optimum, self.rim() ** 0.5
        along, other = (
            reach * roads.level_line(self.original, which) for which in (coefficient, 1 - coefficient)
        )
        crossings = optimum + np.array([-7, -5, -3, 3, 5, 7])[:, None, None] / 7 * along
        # The name lies on the side that faces away from the other line.
        sideways = unit(along / self.window().size)[::-1]
        facing = sideways @ (
            (along - np.sign(along @ self.original.hessian @ other) * other) / self.window().size * (1, -1)
        )
        at, equation = self.on_floor(optimum + 0.42 * along), math(f"∂L slash ∂β_{coefficient} = 0")
        name = self.label(equation, at, colour, toward=maths.copysign(1, facing) * sideways, gap=30, size=36)

        def dashes() -> Floats:
            length = 22 * self.window().size / (self.inner_box().width, self.inner_box().height)
            return self.on_floor(crossings + _BOTH_WAYS * length * np.eye(2)[coefficient])

        return [self.rule(along, colour), self.path(dashes, "ink", width=3.5, z=FRONT), name], crossings[
            [0, -1], 0
        ]

    @cached_property
    def _swept(self) -> Window:
        """All that an arrow of length 1 covers while it follows the optimum through the SVD's stages."""
        tips = np.array(
            [self.factors.unwound(stage) @ self.original.optimum for stage in np.linspace(0, 3, 31)]
        )
        x_low, y_low = np.minimum(unit(tips).min(axis=0), 0) - 0.24
        x_high, y_high = np.maximum(unit(tips).max(axis=0), 0) + 0.24
        return Window(x_low, x_high, y_low, y_high)

    def about_origin(self) -> Window:
        """A view in which the origin stays still, and the optimum keeps its distance from it."""
        problem = self.problem()
        reach = max(
            maths.hypot(*problem.optimum), 1.2 * maths.hypot(*problem.half_axes[0]) * self.rim() ** 0.5
        )
        return self.one_scale(Window(*(edge * reach for edge in self._swept)))

    def round_arrow(self) -> Window:
        """A closer view of the origin and the optimum, with the plane at rest."""
        short = self.original.half_axes[0] * self.rim() ** 0.5
        optimum = self.original.optimum
        return self.one_scale(Window.around([0 * optimum, optimum - short, optimum + short], pad=0.4))

    def singular_parts(self, colour: Colour) -> list[Mark]:
        """The singular directions, the optimum's parts along them, and last an arrow to the optimum."""
        directions, optimum, origin = self.original.directions, self.original.optimum, np.zeros(2)
        first, second = directions * (directions @ optimum)[:, None]
        return [
            *(self.rule(direction, "muted", through=origin, width=2.5) for direction in directions),
            self.path(lambda: self.place([first, optimum, second]), colour, width=2.5, dash="dashed"),
            self.arrow(np.zeros(3), lambda: self.place(optimum), colour),
        ]

    def simplex(
        self, simplices: Floats, step: Live[float], colour: Colour
    ) -> tuple[list[Mark], Derived[Floats]]:
        """Nelder–Mead's triangle over the outlines that it has left behind, and its live corners."""
        outlines = roads.tumbling(simplices)[:, [0, 1, 2, 0]]
        corners = Derived(lambda: so_far(outlines, read(step))[-1])
        behind = Derived(lambda: self.on_floor(outlines[: min(int(read(step)) + 1, 60)]))
        marks = [
            self.path(behind, colour, width=1.8, opacity=0.55),
            self.area(lambda: self.on_floor(corners()), colour, opacity=0.4, z=FRONT),
            self.path(lambda: self.on_floor(corners()), colour, width=3.5, z=FRONT),
            self.dots(lambda: self.on_floor(corners()[:3]), colour, radius=6.5, z=FRONT),
        ]
        return marks, corners
