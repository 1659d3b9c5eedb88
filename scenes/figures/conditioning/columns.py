"""Two columns as arrows with an angle between them, and as the rows that they are made of."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from ols_core.lessons.conditioning import CollinearPair, unit_columns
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
    Role,
    TextSize,
    Tween,
    View3D,
    Width,
    math,
)
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius

COLUMN_NAMES = math("x_1"), math("x_2")
_MOST_DOTS = 200
_ORIGIN = np.zeros(3)
_BRACKET_CLEARANCE = 0.2  # in lengths of a column


def _flat(points: ArrayLike) -> Floats:
    """Points of the plane, as points of space."""
    where = np.asarray(points, dtype=float)
    return np.concatenate([where, np.zeros((*where.shape[:-1], 1))], axis=-1)


class ColumnScatter(Plot):
    """One column against the other, with a dot for each row."""

    def __init__(self, parent: Group, box: Box, pair: CollinearPair, angle: Callable[[], float]) -> None:
        reach = 1.05 * float(np.hypot(*pair.basis.T).max())
        x_axis, y_axis = (Axis(name, -reach, reach) for name in COLUMN_NAMES)
        super().__init__(parent, box, x_axis, y_axis, equal=True)
        rows = len(pair.basis)
        stride = 1 + rows // _MOST_DOTS
        self.points = self.dots(
            lambda: pair.columns(angle())[::stride], radius=0.8 * dot_radius(rows)
        ).shown()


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
        return self.label(
            COLUMN_NAMES[column], lambda: self._tips()[column], "column", toward=side, size=TextSize.BODY
        ).shown()

    def inner_box(self) -> Box:
        name = self.theme.scaled(TextSize.BODY) + Gap.NORMAL
        return self.box().trim(left=Gap.NORMAL, top=name, right=Gap.WIDE, bottom=name)

    def _outline(self) -> Floats:
        return np.vstack([_flat([(0, 0), (1, 0)]), self._tips()])

    def make_room_for(self, betas: Floats) -> Tween:
        """Zoom to hold the `combination` of each of these coefficients."""
        first_terms = np.outer(betas[:, 0], self._tips()[0])
        past_the_tips = _flat([(1.1, 0.12), (1.1, -0.12)])
        return self.reframe(np.vstack([self._outline(), past_the_tips, first_terms]))

    def combination(self, beta: Points, circle: Floats) -> list[Mark]:
        """So far along one column and so far along the other, to a prediction that goes round a `circle`."""
        corner = Derived(lambda: array(beta)[0] * self._tips()[0])
        prediction = Derived(lambda: array(beta) @ self._tips())
        column_lines = np.stack([-0.6 * self._tips(), 3 * self._tips()], axis=1)
        top = _flat(circle[circle[:, 1].argmax()])
        foot = _flat(circle[circle[:, 1].argmin()])
        return [
            self.path(column_lines, "column", width=Width.THIN, opacity=0.6, dash="dashed"),
            self.path(_flat(circle), "data", width=Width.THIN),
            *self._term(1, _ORIGIN, corner, "column", bracket_height=top[1] + _BRACKET_CLEARANCE),
            *self._term(2, corner, prediction, "ink", bracket_height=foot[1] - _BRACKET_CLEARANCE),
            self.dots(prediction, "fit", glow=True, z=FRONT + 1),
            self.label(
                math("hat(y)"),
                prediction,
                "fit",
                away_from=(top + foot) / 2,
                gap=Gap.WIDE,
                size=TextSize.BODY,
            ),
            self.label(
                f"jiggle of {math('y')}", foot, "data", toward=(-1, 1), gap=Gap.WIDER, size=TextSize.LABEL
            ),
        ]

    def _term(
        self, number: int, start: Points, end: Points, colour: Role, *, bracket_height: float
    ) -> list[Mark]:
        """An arrow, and over or under it a bracket as wide, with its name."""

        def bracket() -> Floats:
            xs = np.repeat([array(start)[0], array(end)[0]], 2)
            return _flat(np.column_stack([xs, bracket_height * np.array([0.9, 1, 1, 0.9])]))

        def middle() -> Floats:
            return _flat(((array(start)[0] + array(end)[0]) / 2, bracket_height))

        name = math(f"fit(β_{number}) thin column(x_{number})")
        return [
            self.arrow(start, end, colour),
            self.path(bracket, colour, width=Width.THIN),
            self.label(name, middle, toward=UP if bracket_height > 0 else DOWN, size=TextSize.BODY),
        ]
