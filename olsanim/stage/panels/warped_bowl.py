"""A bowl whose plane can be sheared, stretched and turned, as QR and the SVD do to it."""

import math as maths
from functools import cached_property

import numpy as np

from ols_core import Problem, roads
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Dash, Points, array
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Window
from olsanim.stage.signals import Derived, Live, Signal, Tween, read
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
            for basis, signal in (("q", self.scaled), ("u", self.stretched), ("v", self.turned)):
                if signal() > 0.5:
                    return f"along {math(f'{basis}_{axis + 1}')}"
            return f"height at {math('macron(x)')}" if not axis and self.sheared() > 0.5 else names[axis]

        super().__init__(
            parent, box, lambda: roads.mapped(problem, self.matrix()), rim, (lambda: name(0), lambda: name(1))
        )

    def _matrix(self) -> Floats:
        by_qr = self.factors.squared_up(self.sheared(), self.scaled())
        return self.factors.opened_out(self.turned(), self.stretched()) @ by_qr

    def place(self, coefficients: Points) -> Floats:
        """Where coefficients now lie on the floor."""
        return self.on_floor(array(coefficients) @ self.matrix().T)

    def true_to_scale(self) -> Window:
        return self.one_scale(self.whole())

    def rule(
        self,
        along: Floats,
        colour: Colour,
        *,
        through: Points | None = None,
        width: float = 4.5,
        dash: Dash = "solid",
    ) -> Mark:
        """A line across the map, through the optimum unless another point is given."""

        def ends() -> Floats:
            centre = self.place(self.original.optimum if through is None else through)[:2]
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

    @cached_property
    def _swept(self) -> Window:
        """All that an arrow of length 1 covers while it follows the optimum through the SVD's stages."""
        shares = np.linspace(0, 1, 11)
        maps = [self.factors.opened_out(*stage) for share in shares for stage in ((share, 0), (1, share))]
        tips = np.array(maps) @ self.original.optimum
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
        short, optimum = self.original.half_axes[0] * self.rim() ** 0.5, self.original.optimum
        return self.one_scale(Window.around([0 * optimum, optimum - short, optimum + short], pad=0.4))

    def reach_origin(self) -> Tween:
        """Contours on the scale of the origin's loss. A power of four keeps their number the same."""
        ratio = self.original.excess((0, 0)) / self.rim() / 3 + 1e-4
        return self.cut_at(self.rim() * 4.0 ** float(np.round(np.log2(ratio) / 2)))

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
