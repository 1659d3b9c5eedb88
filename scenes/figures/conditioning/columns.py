"""Two columns as arrows with an angle between them, and as the rows that they are made of."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from ols_core.lessons.conditioning import CollinearPair, correlation_at, unit_columns
from olsanim.stage.kit import (
    DOT,
    DOWN,
    FRONT,
    UP,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Role,
    TextSize,
    Tween,
    View3D,
    Width,
    draw,
    in_turn,
    show,
    span,
)
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius

_ORIGIN = np.zeros(3)
_BRACKET_CLEARANCE = 0.14  # in lengths of a column


def _flat(points: ArrayLike) -> Floats:
    """Points of the plane, as points of space."""
    where = np.asarray(points, dtype=float)
    return np.concatenate([where, np.zeros((*where.shape[:-1], 1))], axis=-1)


class ColumnScatter(Plot):
    """One column against the other, with a dot for each row. They have `names` only at their own angle."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        pair: CollinearPair,
        angle: Callable[[], float],
        names: tuple[str, str],
        *,
        dots: int,
    ) -> None:
        drawn = pair.basis[np.linspace(0, len(pair.basis) - 1, dots).round().astype(int)]
        visited = [drawn @ unit_columns(turn).T for turn in np.linspace(0, np.pi / 2, 7)]
        low, high = span(np.ravel(visited), 0.06)

        def axis(index: int) -> Axis:
            def label() -> str:
                key = "labels.standardised" if angle() == pair.own_angle else "labels.simulated_column"
                return parent.script.text(key, k=str(index + 1), name=names[index])

            return Axis(label, low, high)

        super().__init__(parent, box, axis(0), axis(1))
        self.means = self.segments([(low, 0), (0, low)], [(high, 0), (0, high)], "muted", dash="dashed")
        self.trend = self.line((0, correlation_at(pair.own_angle)), "muted", width=Width.THIN)
        self.points = self.dots(
            lambda: drawn @ unit_columns(angle()).T, radius=dot_radius(len(drawn))
        ).shown()


class Combination(NamedTuple):
    """The marks of ŷ = β₁x₁ + β₂x₂: the columns' lines, the two terms, ŷ, and the path that ŷ will take."""

    lines: list[Mark]
    first: list[Mark]
    second: list[Mark]
    point: Mark
    name: Mark
    path: list[Mark]

    def build(self) -> Tween:
        return in_turn(show(self.lines, self.point, self.name), draw(*self.first), draw(*self.second))


class ColumnAngleView(View3D):
    """Two arrows of length 1, `angle` radians apart, seen square on."""

    def __init__(self, parent: Group, box: Box, angle: Callable[[], float]) -> None:
        self._tips = Derived(lambda: _flat(unit_columns(angle())))
        super().__init__(parent, box, self._outline, azimuth=0, elevation=90)
        arc = Derived(lambda: _flat(0.3 * unit_vectors(np.linspace(-0.5, 0.5, 25) * angle())))
        self.wedge = [
            self.area(lambda: np.vstack([_ORIGIN, arc()]), "column", opacity=0.25).shown(),
            self.path(arc, "ink", width=Width.THIN).shown(),
        ]
        self.arrows = self.arrow(_ORIGIN, self._tips, "column", z=DOT).shown()
        self.names = [self._name(0, UP), self._name(1, DOWN)]

    def _name(self, column: int, side: tuple[float, float]) -> Mark:
        name = self.script.text("labels.column", k=str(column + 1))
        return self.label(
            name, lambda: self._tips()[column], "column", toward=side, size=TextSize.BODY
        ).shown()

    def inner_box(self) -> Box:
        name = self.theme.scaled(TextSize.BODY) + Gap.NORMAL
        return self.box().trim(left=Gap.NORMAL, top=name, right=Gap.WIDE, bottom=name)

    def _outline(self) -> Floats:
        return np.vstack([_flat([(0, 0), (1, 0)]), self._tips()])

    def make_room_for(self, betas: Floats) -> Tween:
        """Zoom to hold the `combination` of each of these coefficients, with its brackets."""
        reached = np.vstack([self._outline(), np.outer(betas[:, 0], self._tips()[0]), betas @ self._tips()])
        clearance = (0, 2 * _BRACKET_CLEARANCE, 0)
        return self.reframe(np.vstack([reached + clearance, reached - clearance]))

    def combination(self, beta: Points, circle: Floats, betas: Floats, *, angle: float) -> Combination:
        """So far along one column and so far along the other, to a prediction that goes round a `circle`.

        `betas` are the coefficients of the circle's points, for columns that are `angle` apart.
        """
        tips = _flat(unit_columns(angle))
        corner = Derived(lambda: array(beta)[0] * tips[0])
        prediction = Derived(lambda: array(beta) @ tips)
        heights = np.concatenate([circle[:, 1], betas[:, 0] * tips[0, 1], tips[:, 1]])
        column_lines = np.stack([-30 * tips, 30 * tips], axis=1)
        top = _flat(circle[circle[:, 1].argmax()])
        text = self.script.text
        return Combination(
            lines=[
                self.path(column_lines, "column", width=Width.THIN, opacity=0.6, dash="dashed"),
                self.label(text("labels.direction", k="1"), 0.3 * tips[0], "column", toward=UP),
                self.label(text("labels.direction", k="2"), 0.3 * tips[1], "column", toward=DOWN),
            ],
            first=self._term(
                1, _ORIGIN, corner, "column", bracket_height=heights.max() + 1.5 * _BRACKET_CLEARANCE
            ),
            second=self._term(
                2, corner, prediction, "ink", bracket_height=heights.min() - _BRACKET_CLEARANCE
            ),
            point=self.dots(prediction, "fit", radius=Radius.LARGE, glow=True, z=FRONT + 1),
            name=self.label(text("labels.predictions"), prediction, "fit", gap=Gap.WIDE, size=TextSize.BODY),
            path=[
                self.path(_flat(circle), "fit", width=Width.THIN, dash="dotted"),
                self.label(
                    text("labels.path"), top, "fit", toward=(-0.6, -1), gap=Gap.WIDE, size=TextSize.LABEL
                ),
            ],
        )

    def cloud(self, predictions: Floats) -> Mark:
        return self.dots(_flat(predictions), "fit", radius=Radius.SMALL, opacity=0.5)

    def _term(
        self, number: int, start: Points, end: Points, colour: Role, *, bracket_height: float
    ) -> list[Mark]:
        """An arrow, and over or under it a bracket as wide, with its name."""

        def bracket() -> Floats:
            xs = np.repeat([array(start)[0], array(end)[0]], 2)
            return _flat(np.column_stack([xs, bracket_height * np.array([0.9, 1, 1, 0.9])]))

        def middle() -> Floats:
            return _flat(((array(start)[0] + array(end)[0]) / 2, bracket_height))

        name = self.script.text("labels.term", k=str(number))
        return [
            self.arrow(start, end, colour),
            self.path(bracket, colour, width=Width.THIN),
            self.label(name, middle, toward=UP if bracket_height > 0 else DOWN, size=TextSize.BODY),
        ]
