"""What a teacher draws on the column space: trial points, staircases, triangles and squares."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from olsanim.scenes.figures.projection.column_space import ORIGIN, SYMBOLS, UPWARDS, ColumnSpace
from olsanim.scenes.figures.projection.formulas import EXPLAINED, MEAN, TOTAL
from olsanim.scenes.figures.projection.viewpoints import bearing, clearance

from ols_core.arrays import Floats, Indices
from olsanim.stage.geometry import unit
from olsanim.stage.marks import FRONT, SURFACE, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import steady
from olsanim.stage.panel import DOWN
from olsanim.stage.panels.solids import FLOOR_CIRCLE, solid_arrow
from olsanim.stage.signals import Derived, lerp
from olsanim.stage.theme import Mix, Role

Share = Callable[[], float]


def spiral(space: ColumnSpace, shares: ArrayLike) -> Floats:
    """A way out from the origin, which stays on the floor while that grows."""
    out = np.asarray(shares)[..., None]
    circling = space.floor().at(0.5 + 0.4 * np.cos(3.6 * np.pi * (out - 1) - (0, np.pi / 2)))
    return np.asarray(out * circling)


def beside_foot(space: ColumnSpace, degrees: float) -> Floats:
    """The coefficients of a point as far from the foot as y is. At 0 degrees it lies straight on from ŷ."""
    triad = space.triad()
    angle = np.radians(degrees - bearing(triad.foot))
    return triad.coefficients_at(triad.foot + triad.height * np.array([np.cos(angle), np.sin(angle), 0]))


def clearest_miss(space: ColumnSpace) -> Floats:
    """A wrong line whose arrow and three residuals can all be told apart."""
    triad, view = space.triad(), space.basis()

    def merit(beta: Floats) -> float:
        tip = triad.at(beta)
        shortest = np.linalg.norm(triad.legs(tip, space.axes) @ view[:2].T, axis=1).min()
        return float(shortest * clearance(view[None], np.vstack([triad.columns, triad.foot, tip]))[0] ** 1.5)

    return max((beside_foot(space, degrees) for degrees in range(-40, 41, 5)), key=merit)


class Staircase:
    """The way from a point to y in three legs, each along one row's axis, right of the direct way."""

    def __init__(self, space: ColumnSpace, start: Callable[[], Floats]) -> None:
        self.space, self._start = space, start
        across, up = (space.triad().legs(start(), space.axes) @ space.basis()[:2].T).T
        rightwards, onwards = across * up.sum() - up * across.sum(), across * across.sum() + up * up.sum()
        self._order: Indices = np.argsort(np.arctan2(-rightwards, onwards))
        self.turns = np.argsort(self._order)  # when each row's leg comes
        self.legs = Derived(self._legs)

    def _legs(self) -> Floats:
        legs = self.space.triad().legs(self._start(), self.space.axes)
        reached = self._start() + np.cumsum(legs[self._order], axis=0)[self.turns]
        return np.stack([reached - legs, reached], axis=1)

    def box(self, colour: Role) -> list[Mark]:
        """The box that has the legs for edges and the direct way for a diagonal, and their right angles."""
        corners = np.array(list(product((0, 1), repeat=3)))
        edges = np.array([(a, b) for a in corners for b in corners if (b >= a).all() and (b - a).sum() == 1])
        space = self.space

        def corner(turn: int) -> Mark:
            before, after = self._order[turn : turn + 2]
            ends = lambda: self.legs()[before, 0], lambda: self.legs()[after, 1]
            return space.right_angle(lambda: self.legs()[after, 0], *ends, size=22)

        def outline() -> Floats:
            return np.asarray(self._start() + edges @ space.triad().legs(self._start(), space.axes))

        return [space.path(outline, colour, width=1.8, opacity=0.55, dash="dashed"), corner(0), corner(1)]

    def names(self, names: list[str], colour: Role) -> list[Mark]:
        def name(row: int) -> Mark:
            start, end = lambda: self.legs()[row, 0], lambda: self.legs()[row, 1]
            return self.space.name_side(names[row], start, end, lambda: self.legs().mean(axis=(0, 1)), colour)

        return [name(row) for row in range(3)]


def recipe(space: ColumnSpace, beta: Callable[[], Floats]) -> list[Mark]:
    """The predictions built tip to tail: so much of 1, and then so much of x."""
    bend = Derived(lambda: space.triad().at(beta() * (1, 0)))
    return [
        solid_arrow(space, ORIGIN, bend, "fit", width=7, z=FRONT - 3),
        solid_arrow(space, bend, space.tip, "fit", width=7, z=FRONT - 3),
        space.name_side(math("β_0 thin bold(1)"), ORIGIN, bend, lambda: space.columns()[1], "fit"),
        space.name_side(math("β_1 thin x"), bend, space.tip, ORIGIN, "fit"),
    ]


def contact(space: ColumnSpace, spread: Share) -> list[Mark]:
    """The point where the sphere touches, and a ripple that spreads from it."""
    foot, reach = space.triad().foot, 0.8 * space.triad().height
    return [
        space.dots(foot, "optimum", radius=9, glow=True, z=FRONT + 2),
        space.path(
            lambda: foot + spread() * reach * FLOOR_CIRCLE, "optimum", width=3, opacity=lambda: 1 - spread()
        ),
    ]


def detour(space: ColumnSpace) -> list[Mark]:
    """The right triangle that any other point of the plane makes with the foot and y."""
    foot, y = space.triad().foot, space.triad().y
    return [
        space.area(lambda: [space.tip(), foot, y], "residual", opacity=0.2, z=FRONT - 1),
        space.segments(foot, y, "optimum", width=6, z=FRONT - 1),
        space.segments(foot, space.tip, "fit", width=6, z=FRONT - 1),
        space.square_corner(space.tip),
        space.name_side("shortest", foot, y, space.tip, "optimum"),
        space.name("sideways", lambda: (foot + space.tip()) / 2, "fit", DOWN, gap=24),
    ]


def columns_at_foot(space: ColumnSpace, slid: Share) -> tuple[list[Mark], list[Mark]]:
    """Two arrows that slide from the columns to the foot; and their right angles and names."""
    triad = space.triad()
    landed = triad.foot + 0.7 * triad.height * unit(triad.columns)

    def arrow(index: int) -> Mark:
        start, end = (
            lambda: slid() * triad.foot,
            lambda: lerp(space.column_tips()[index], landed[index], slid()),
        )
        return solid_arrow(space, start, end, "column", z=FRONT - 4)

    corners = [space.square_corner(end, size) for end, size in zip(landed, (34, 58), strict=True)]
    names = [
        space.label(f"along {math(symbol)}", end, "column", toward=side)
        for symbol, end, side in zip(SYMBOLS, landed, (DOWN, (0.6, -1)), strict=True)
    ]
    return [arrow(0), arrow(1)], [*corners, *names]


def drop(space: ColumnSpace, fallen: Share) -> Mark:
    """A dot that falls from y to its projection."""
    triad = space.triad()
    return space.dots(
        lambda: lerp(triad.y, triad.foot, fallen()),
        lambda: Mix("data", "fit", fallen()),
        radius=13,
        glow=True,
        z=FRONT + 2,
    )


def curtain(space: ColumnSpace) -> Mark:
    """The face between y and its shadow."""

    def outline() -> list[Floats]:
        foot, y = space.triad().foot, space.triad().y
        return [space.cut(foot), foot, y, space.cut(y)]

    return space.area(outline, "data", opacity=0.15, z=SURFACE + 2)


def mean_arrow(space: ColumnSpace) -> list[Mark]:
    """The mean's arrow along 1, which ends at the other arrows' tail."""
    name = space.name_side(MEAN, ORIGIN, space.tail, space.triad().foot, "column")
    return [solid_arrow(space, ORIGIN, space.tail, "column", z=FRONT - 4), name]


def side_squares(space: ColumnSpace, grown: Share) -> list[list[Mark]]:
    """A named square on each side of the centred triangle, in turn as `grown` goes to 3.

    A small one is named from outside.
    """
    sums = space.triad().sums_of_squares(space.triad().mean)

    def marks(index: int, name: str, colour: Role) -> list[Mark]:
        corners = Derived(lambda: space.triad().squares(float(np.clip(grown() - index, 0, 1)))[index])
        text = f"{name}\n{steady(sums[index], sums[0], 4)}"
        middle, edge = lambda: corners().mean(axis=0), lambda: corners()[2:].mean(axis=0)
        side = np.copysign(1, space.triad().y[1])
        at, toward = (
            (middle, (0, 0)) if sums[index] > 0.3 * sums[0] else (edge, DOWN if index == 1 else (side, 0))
        )
        return [
            space.area(corners, colour, opacity=0.22),
            space.path(lambda: corners()[[1, 2, 3, 0]], colour, width=2),
            space.label(text, at, colour, toward=toward, size=36),
        ]

    return [marks(0, "total", "data"), marks(1, "explained", "fit"), marks(2, "residual", "residual")]


def named_sides(space: ColumnSpace) -> list[Mark]:
    """The sides of the centred triangle."""
    triad = space.triad()

    def outwards() -> tuple[float, float]:
        return np.copysign(1, (triad.foot - space.tail()) @ space.basis()[0]), 0

    return [
        space.name_side(TOTAL, triad.mean, triad.y, triad.foot - triad.length * UPWARDS, "ink"),
        space.name(EXPLAINED, lerp(triad.mean, triad.foot, 0.6), "ink", DOWN, gap=24),
        space.name(math("e"), (triad.foot + triad.y) / 2, "residual", outwards),
    ]


def named_angle(space: ColumnSpace) -> list[Mark]:
    """The angle θ at the tail, named inside its wedge if there is room."""
    triad, tail = space.triad(), space.tail
    near = Derived(lambda: lerp(tail(), triad.foot, 0.55))

    def middle() -> Floats:
        arms = np.array([triad.foot, triad.y]) - tail()
        return np.asarray(tail() + 0.25 * np.linalg.norm(arms[0]) * unit(unit(arms).sum(axis=0)))

    def side() -> Floats:
        wide = triad.angle_from(tail()) > 12
        return np.asarray(space.to_screen(middle()) - space.to_screen(tail()) if wide else DOWN)

    return [space.angle(tail, near, triad.y, size=np.inf), space.name(math("θ"), middle, "ink", side)]
