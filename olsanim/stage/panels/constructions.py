"""What a teacher draws on the column space: trial points, staircases, triangles and squares."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices
from olsanim.stage.geometry import unit
from olsanim.stage.marks import FRONT, SURFACE, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import DOWN, UP
from olsanim.stage.panels.column_space import ORIGIN, SYMBOLS, UPWARDS, ColumnSpace
from olsanim.stage.panels.projection_formulas import EXPLAINED, MEAN, TOTAL
from olsanim.stage.panels.solids import CIRCLE, solid_arrow
from olsanim.stage.panels.viewpoints import bearing, clearance
from olsanim.stage.signals import Derived, lerp
from olsanim.stage.theme import Role

Share = Callable[[], float]


def spiral(space: ColumnSpace, shares: ArrayLike) -> Floats:
    """A way out from the middle of the floor, which stays on it while it grows."""
    out = np.asarray(shares)[..., None]
    return space.floor().at(0.5 + 0.45 * out * np.cos(3.6 * np.pi * (out - 1) - (0, np.pi / 2)))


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
            lambda: foot + spread() * reach * CIRCLE, "optimum", width=3, opacity=lambda: 1 - spread()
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
    landed = triad.foot + 0.85 * triad.height * unit(triad.columns)

    def arrow(index: int) -> Mark:
        start, end = lambda: slid() * triad.foot, lambda: lerp(space.columns()[index], landed[index], slid())
        return solid_arrow(space, start, end, "column", z=FRONT - 4)

    corners = [space.square_corner(end, size) for end, size in zip(landed, (34, 58), strict=True)]
    names = [
        space.label(f"along {math(symbol)}", end, "column", away_from=triad.foot)
        for symbol, end in zip(SYMBOLS, landed, strict=True)
    ]
    return [arrow(0), arrow(1)], [*corners, *names]


def rain(space: ColumnSpace, fallen: Share) -> list[Mark]:
    """Other vectors y, each dropping to its own projection, wherever there is room for one."""
    spread = (0.5 + np.arange(1, 61)[:, None] * (0.8192, 0.671, 0.5497)) % 1
    feet = space.floor().at(0.05 + 0.9 * spread[:, :2])
    starts = feet + space.triad().height * (0.25 + 0.3 * spread[:, 2:]) * UPWARDS
    ways = space.to_screen(np.linspace(starts, feet, 5, axis=1))
    taken, chosen = space.to_screen([*space.columns(), space.tip()]), list[int]()
    for drop in np.flatnonzero(space.room(ways).min(axis=1) > 24):
        if np.linalg.norm(ways[drop][:, None] - taken, axis=-1).min() > 0.06 * space.box().width:
            taken, chosen = np.vstack([taken, ways[drop]]), [*chosen, int(drop)]
    feet, starts, delays = feet[chosen], starts[chosen], 0.6 * spread[chosen, :1]
    clearest = starts[np.argsort(-space.room(space.to_screen(starts) - (0, 30)))[:1]]
    now = Derived(lambda: starts + (feet - starts) * np.clip(1.6 * fallen() - delays, 0, 1) ** 2)
    return [
        space.dots(starts, "data", z=FRONT - 5),
        space.segments(starts, now, "residual", opacity=0.7),
        space.dots(now, "fit", radius=6.5, z=FRONT - 6),
        *(space.label(f"another {math('y')}", start, "data", toward=UP) for start in clearest),
    ]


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


def side_squares(space: ColumnSpace, grown: Share, areas: list[str]) -> list[Mark]:
    """A named square on each side of the centred triangle. A small one is named from outside."""
    shapes = Derived(lambda: space.triad().squares(grown()))
    sums = space.triad().sums_of_squares(space.triad().mean)

    def marks(index: int, name: str, colour: Role) -> list[Mark]:
        corners, text = Derived(lambda: shapes()[index]), f"{name}\n{areas[index]}"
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

    return [*marks(0, "total", "data"), *marks(1, "explained", "fit"), *marks(2, "residual", "residual")]


def named_sides(space: ColumnSpace) -> list[Mark]:
    """The two sides of the centred triangle that start at the mean."""
    triad = space.triad()
    return [
        space.name_side(TOTAL, triad.mean, triad.y, triad.foot - triad.length * UPWARDS, "ink"),
        space.name(EXPLAINED, lerp(triad.mean, triad.foot, 0.6), "ink", DOWN, gap=24),
    ]


def named_angle(space: ColumnSpace) -> list[Mark]:
    """The angle θ at the tail, named inside its wedge if there is room, and the side opposite it."""
    triad, tail = space.triad(), space.tail
    near = Derived(lambda: lerp(tail(), triad.foot, 0.55))

    def middle() -> Floats:
        arms = np.array([triad.foot, triad.y]) - tail()
        return np.asarray(tail() + 0.25 * np.linalg.norm(arms[0]) * unit(unit(arms).sum(axis=0)))

    def side() -> Floats:
        wide = triad.angle_from(tail()) > 12
        return np.asarray(space.to_screen(middle()) - space.to_screen(tail()) if wide else DOWN)

    def outwards() -> tuple[float, float]:
        return np.copysign(1, (triad.foot - tail()) @ space.basis()[0]), 0

    return [
        space.angle(tail, near, triad.y, size=np.inf),
        space.name(math("θ"), middle, "ink", side),
        space.name(math("e"), (triad.foot + triad.y) / 2, "residual", outwards),
    ]
