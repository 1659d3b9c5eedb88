"""A bowl whose plane can be sheared, stretched and turned, as QR and the SVD do to it."""

import math as maths

import numpy as np

from ols_core import Problem
from ols_core.arrays import Floats
from ols_core.lessons import solvers as roads
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import Dash, Points, array
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Window
from olsanim.stage.signals import Derived, Live, Signal, read
from olsanim.stage.theme import Colour

_BOTH_WAYS = np.array([[-1.0], [1.0]])


class WarpedBowl(BowlView):
    """Shows Mβ. `sheared` and `scaled` take M from I to R; `turned` and `stretched`, to ΣVᵀ.

    Its own marks take coefficients, and move with the plane.
    """

    def __init__(
        self, parent: Group, box: Box, problem: Problem, rim: float, names: tuple[str, str], rows: int
    ):
        self.original, self.factors = problem, roads.Factors.of(problem, rows=rows)
        self.sheared, self.scaled, self.turned, self.stretched = (Signal(0.0) for _ in range(4))
        self.matrix = Derived(self._matrix)

        def name(axis: int) -> str:
            if self.is_changing():
                return ""
            if self.scaled():
                return f"along {math(f'q_{axis + 1}')}"
            if self.turned():
                stretch = f", times {number(self.factors.singular_values[axis])}" if self.stretched() else ""
                return f"along {math(f'v_{axis + 1}')}{stretch}"
            return f"height at {math('macron(x)')}" if not axis and self.sheared() else names[axis]

        super().__init__(
            parent, box, lambda: roads.mapped(problem, self.matrix()), rim, (lambda: name(0), lambda: name(1))
        )

    def _matrix(self) -> Floats:
        by_qr = self.factors.squared_up(self.sheared(), self.scaled())
        return self.factors.opened_out(self.turned(), self.stretched()) @ by_qr

    def is_changing(self) -> bool:
        """Whether the plane is between two stages, where its coordinates have no names."""
        return any(0 < stage() < 1 for stage in (self.sheared, self.scaled, self.turned, self.stretched))

    def place(self, coefficients: Points) -> Floats:
        """Where coefficients now lie on the floor."""
        return self.on_floor(array(coefficients) @ self.matrix().T)

    def true_to_scale(self) -> Window:
        return self.one_scale(self.whole())

    def rule(self, along: Floats, colour: Colour, *, width: float = 4.5, dash: Dash = "solid") -> Mark:
        """A line across the map, through the optimum."""

        def ends() -> Floats:
            centre = self.place(self.original.optimum)[:2]
            heading = self.matrix() @ along
            reach = 2 / np.abs(heading / self.window().size).max()
            return self.clipped(centre + _BOTH_WAYS * heading * reach)

        return self.path(ends, colour, width=width, dash=dash)

    def level_marks(self, coefficient: int, colour: Colour) -> tuple[list[Mark], Floats]:
        """A normal equation's track, dashes along the contours it crosses, and its name; then its ends."""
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

        track = self.rule(along, colour, dash="dashed" if coefficient else "solid")
        return [track, self.path(dashes, "ink", width=3.5, z=FRONT), name], crossings[[0, -1], 0]

    def triangle_rows(self, colour: Colour) -> list[Mark]:
        """The tracks on which each row of Rβ = Qᵀy holds, the second row first."""
        return [self.rule(along, colour) for along in np.linalg.inv(self.factors.triangle).T]

    def name(self, words: str, coefficients: Points, colour: Colour, toward: Points = (1, -1)) -> Mark:
        return self.label(words, lambda: self.place(coefficients), colour, toward=toward, gap=26, size=38)

    def singular_axes(self) -> list[Mark]:
        """The bowl's own two axes, the steeper first, and then their names."""

        def name(direction: Floats, words: str) -> Mark:
            def at() -> Floats:
                heading = self.matrix() @ direction
                heading *= 0.33 * np.sign(heading.sum()) / np.abs(heading / self.window().size).max()
                return self.on_floor(self.problem().optimum + heading)

            return self.label(words, at, toward=(1, -1), gap=16, size=42)

        directions, names = self.original.directions, (math("v_1"), math("v_2"))
        return [*(self.rule(each, "ink", width=3) for each in directions), *map(name, directions, names)]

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

    def flip(self, simplices: Floats, step: Live[float]) -> list[Mark]:
        """The corner that this step moves, and its line through the midpoint of the other two."""
        corners = Derived(lambda: self.on_floor(simplices[min(int(read(step)), len(simplices) - 1)]))
        worst, middle = Derived(lambda: corners()[-1]), Derived(lambda: corners()[:-1].mean(axis=0))
        return [
            self.segments(worst, lambda: 3 * middle() - 2 * worst(), "ink", width=2.5, dash="dashed"),
            self.dots(worst, "residual", radius=16, ring=True, z=FRONT + 1),
            self.dots(middle, "ink", radius=5, z=FRONT + 1),
            self.label("worst", worst, "residual", away_from=middle, gap=22, size=36),
        ]
