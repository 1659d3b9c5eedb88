"""Lengths that fly from the data plot into the space of the rows, where each lies along its row's axis."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product

import numpy as np
from olsanim.scenes.figures.projection.column_space import ORIGIN, ColumnSpace
from olsanim.scenes.figures.projection.three_rows import ThreeRowsPlot

from ols_core.arrays import Floats
from olsanim.stage.kit import FRONT, Derived, Mark, Role, Signal, Tween, Width, ease, show
from olsanim.stage.panel import Points, array
from olsanim.stage.shapes import Shape, Strokes


class Flight:
    """Copies of three `lines` of a plot, which fly to `landing` in the space, each after its own delay.

    A delay is counted in flights, so lines with the delays 0, 1 and 2 go one after another.
    """

    def __init__(
        self,
        plot: ThreeRowsPlot,
        space: ColumnSpace,
        *,
        lines: Points,
        landing: Points,
        delays: Floats,
        colour: Role,
        width: float = Width.MEDIUM,
    ) -> None:
        self._clock = Signal(0.0)
        self._duration = float(delays.max()) + 1

        def build(_: Mark) -> list[Shape]:
            shares = ease(self._clock() - delays)
            has_landed = shares == 1
            is_in_air = (shares > 0) & ~has_landed
            shapes: list[Shape] = []
            if has_landed.any():
                shapes += space.strokes(array(landing)[has_landed], colour, width)
            if is_in_air.any():
                starts = plot.to_screen(array(lines))
                ends = space.to_screen(array(landing))
                flying = starts + shares[:, None, None] * (ends - starts)
                shapes.append(Strokes(flying[is_in_air], space.theme.rgba(colour), width))
            return shapes

        self.mark = Mark(space, build, z=FRONT - 1)

    def fly(self) -> Tween:
        return self._clock.to(self._duration).steadily()


def axes_flight(plot: ThreeRowsPlot, space: ColumnSpace) -> Flight:
    """The upright line through each row becomes that row's axis."""
    axes = [(ORIGIN, end) for end in space.axis_ends()]
    delays = np.arange(3) / 2
    return Flight(
        plot, space, lines=plot.row_axes, landing=axes, delays=delays, colour="muted", width=Width.THIN
    )


def turns_keeping_right(space: ColumnSpace, start: Floats, view: Floats) -> Floats:
    """When each row's leg must come, for the way from a point to y to keep right of the direct way."""
    across, up = view[:2] @ space.vectors().components(start, space.axes).T
    rightwards = across * up.sum() - up * across.sum()
    onwards = across * across.sum() + up * up.sum()
    return np.argsort(np.argsort(np.arctan2(-rightwards, onwards))).astype(float)


class Staircase:
    """The way from a point to y in three legs, each along one row's axis, which fly there from `lines`.

    `turns` says when each row's leg comes.
    """

    def __init__(
        self,
        plot: ThreeRowsPlot,
        space: ColumnSpace,
        *,
        lines: Points,
        start: Callable[[], Floats],
        turns: Floats,
        names: Sequence[str],
        colour: Role,
    ) -> None:
        self._space = space
        self._start = start
        self._turns = turns
        self._order = np.argsort(turns)
        self._colour = colour
        self._legs = Derived(self._leg_ends)
        self.flight = Flight(plot, space, lines=lines, landing=self._legs, delays=turns, colour=colour)
        self.names = [self._name(row, name) for row, name in enumerate(names)]

    def name_on_landing(self) -> list[Tween]:
        """To play with the flight: each name appears as its leg arrives."""
        return [
            show(name).during((turn + 0.75) / 3, (turn + 1) / 3)
            for turn, name in zip(self._turns, self.names, strict=True)
        ]

    def box(self) -> list[Mark]:
        """The box that has the legs for edges and the direct way for a diagonal, and their right angles."""
        corners = np.array(list(product((0, 1), repeat=3)))
        edges = np.array([(a, b) for a in corners for b in corners if (b >= a).all() and (b - a).sum() == 1])
        outline = self._space.path(
            lambda: self._start() + edges @ self._components(),
            self._colour,
            width=Width.HAIRLINE,
            opacity=0.55,
            dash="dashed",
        )
        return [outline, *(self._right_angle(before, after) for before, after in pairwise(self._order))]

    def _components(self) -> Floats:
        return self._space.vectors().components(self._start(), self._space.axes)

    def _leg_ends(self) -> Floats:
        components = self._components()
        reached = np.empty_like(components)
        reached[self._order] = self._start() + np.cumsum(components[self._order], axis=0)
        return np.stack([reached - components, reached], axis=1)

    def _leg_start(self, row: int) -> Callable[[], Floats]:
        return lambda: self._legs()[row, 0]

    def _leg_end(self, row: int) -> Callable[[], Floats]:
        return lambda: self._legs()[row, 1]

    def _right_angle(self, before: int, after: int) -> Mark:
        return self._space.right_angle(self._leg_start(after), self._leg_start(before), self._leg_end(after))

    def _name(self, row: int, name: str) -> Mark:
        return self._space.name_side(
            name,
            self._leg_start(row),
            self._leg_end(row),
            self._colour,
            away_from=lambda: self._legs().mean(axis=(0, 1)),
        )
