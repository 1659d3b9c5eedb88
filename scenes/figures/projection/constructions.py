"""What a teacher draws on the column space to find the nearest point, and to prove that it is."""

from collections.abc import Callable

import numpy as np
from olsanim.scenes.figures.projection.column_space import ORIGIN, Column, ColumnSpace

from ols_core.arrays import Floats
from olsanim.stage.geometry import unit
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    SURFACE,
    Derived,
    Gap,
    Mark,
    Mix,
    Radius,
    Signal,
    Tween,
    Width,
    lerp,
    math,
    show,
)
from olsanim.stage.panel import Points
from olsanim.stage.panels.solids import FLOOR_CIRCLE, solid_arrow


class LinearCombination:
    """The predictions built tip to tail: so much of 1, and then so much of x."""

    def __init__(self, space: ColumnSpace, beta: Callable[[], Floats]) -> None:
        bend = Derived(lambda: space.vectors().predictions(beta() * (1, 0)))
        self.arrows = [
            solid_arrow(space, ORIGIN, bend, "fit", z=FRONT - 3),
            solid_arrow(space, bend, space.tip, "fit", z=FRONT - 3),
        ]
        self.intercept_name = space.name_side(
            math("β_0 thin bold(1)"), ORIGIN, bend, "fit", away_from=space.x.tip
        )
        self.slope_name = space.name_side(math("β_1 thin x"), bend, space.tip, "fit", away_from=ORIGIN)
        self.parts = [*self.arrows, self.intercept_name, self.slope_name]


class Contact:
    """The point where the sphere touches the plane, and a ripple that spreads from it."""

    def __init__(self, space: ColumnSpace) -> None:
        fitted = space.vectors().fitted
        reach = 0.8 * space.vectors().residual_length
        self._spread = Signal(0.0)
        dot = space.dots(fitted, "optimum", radius=Radius.MEDIUM, glow=True, z=FRONT + 2)
        ripple = space.path(
            lambda: fitted + self._spread() * reach * FLOOR_CIRCLE,
            "optimum",
            width=Width.THIN,
            opacity=lambda: 1 - self._spread(),
        )
        self.parts = [dot, ripple]

    def touch(self) -> Tween:
        return show(self.parts).during(0, 0.2) & self._spread.to(1.0)


def right_triangle(space: ColumnSpace) -> list[Mark]:
    """The triangle that any other point of the plane makes with ŷ and y."""
    fitted = space.vectors().fitted
    y = space.vectors().y
    return [
        space.area(lambda: [space.tip(), fitted, y], "residual", opacity=0.2, z=FRONT - 1),
        space.segments(fitted, y, "optimum", width=Width.THICK, z=FRONT - 1),
        space.segments(fitted, space.tip, "fit", width=Width.THICK, z=FRONT - 1),
        space.right_angle_at_fit(space.tip),
        space.name_side("shortest", fitted, y, "optimum", away_from=space.tip),
        space.name("sideways", lambda: (fitted + space.tip()) / 2, "fit", toward=DOWN, gap=Gap.WIDE),
    ]


class ColumnsAtFit:
    """An arrow for each column that slides to ŷ as `slid` goes to 1, with its right angle and name there."""

    def __init__(self, space: ColumnSpace) -> None:
        self._space = space
        self.slid = Signal(0.0)
        self.arrows: list[Mark] = []
        self.right_angles: list[Mark] = []
        self.names: list[Mark] = []
        self._add(space.ones, corner_size=34, name_side=DOWN)
        self._add(space.x, corner_size=58, name_side=(0.6, -1))
        self.parts = [*self.arrows, *self.right_angles, *self.names]

    def _add(self, column: Column, *, corner_size: float, name_side: Points) -> None:
        space = self._space
        fitted = space.vectors().fitted
        landed = fitted + 0.7 * space.vectors().residual_length * unit(column.tip())

        def tip() -> Floats:
            return np.asarray(lerp(column.tip(), landed, self.slid()))

        self.arrows.append(solid_arrow(space, lambda: self.slid() * fitted, tip, "column", z=FRONT - 4))
        self.right_angles.append(space.right_angle_at_fit(landed, corner_size))
        self.names.append(space.label(f"along {math(column.symbol)}", landed, "column", toward=name_side))


class FallingDot:
    """A dot that falls from y to its projection."""

    def __init__(self, space: ColumnSpace) -> None:
        vectors = space.vectors()
        self._fallen = Signal(0.0)
        self.dot = space.dots(
            lambda: lerp(vectors.y, vectors.fitted, self._fallen()),
            lambda: Mix("data", "fit", self._fallen()),
            radius=Radius.LARGE,
            glow=True,
            z=FRONT + 2,
        )

    def fall(self) -> Tween:
        return show(self.dot).during(0, 0.2) & self._fallen.to(1.0)


def face_under_y(space: ColumnSpace) -> Mark:
    """The area between y and its projection."""

    def outline() -> list[Floats]:
        vectors = space.vectors()
        return [space.cut(vectors.fitted), vectors.fitted, vectors.y, space.cut(vectors.y)]

    return space.area(outline, "data", opacity=0.15, z=SURFACE + 2)
