"""QR and the SVD on a warped bowl: its two columns as arrows, back-substitution, and the singular axes."""

from functools import partial

import numpy as np
from olsanim.scenes.figures.solvers.warped_bowl import WarpedBowl

from ols_core.arrays import Floats
from olsanim.stage.geometry import unit
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    Box,
    Colour,
    Derived,
    Group,
    Mark,
    Text,
    TextSize,
    View3D,
    Width,
    math,
    number,
    quote,
    signed,
)

_ORIGIN = np.zeros(3)
_LEFT_ALIGNED = (0, 0.5)


class ColumnArrows(View3D):
    """The columns that go with the bowl's coordinates, in their own plane.

    Once they are perpendicular and of length 1, show `square`, the arrow `y` and its `shadows` on them.
    """

    def __init__(self, parent: Group, box: Box, bowl: WarpedBowl) -> None:
        self._bowl = bowl
        self._tips = Derived(lambda: np.pad(bowl.factors.columns(bowl.matrix()), ((0, 0), (0, 1))))
        self._y_tip = 0.85 * unit(np.append(bowl.factors.projected_y, 0))
        self._feet = Derived(self._feet_of_y)
        below_note = box.trim(top=parent.theme.scaled(TextSize.SMALL))
        margin = 1.6 * parent.theme.scaled(TextSize.BODY)
        super().__init__(parent, below_note, self._in_view, azimuth=0, elevation=90, margin=margin)

        self.arrow(_ORIGIN, self._tips, "column").shown()
        self.square = self.right_angle(_ORIGIN, partial(self._tip, 0), partial(self._tip, 1))
        self.shadows: list[Mark] = []
        for column in range(2):
            name = partial(self._column_name, column)
            tip = partial(self._tip, column)
            self.label(name, tip, "column", away_from=_ORIGIN, size=TextSize.BODY).shown()
            self.shadows += self._shadow(column)
        note = f"{math('y')} in the plane, rescaled"
        self.y = [
            self.arrow(_ORIGIN, self._y_tip, "data"),
            self.label(math("y"), self._y_tip, "data", away_from=_ORIGIN, size=TextSize.BODY),
            Text(self, note, box, anchor=(1, 0), size=TextSize.SMALL, colour="muted"),
        ]

    def _tip(self, column: int) -> Floats:
        return np.asarray(self._tips()[column])

    def _feet_of_y(self) -> Floats:
        directions = unit(self._tips())
        return np.asarray(directions * (directions @ self._y_tip)[:, None])

    def _in_view(self) -> Floats:
        """Room is made for y as the columns come to length 1."""
        normalised = max(self._bowl.scaled(), self._bowl.stretched())
        return np.vstack([_ORIGIN, self._tips(), normalised * self._y_tip, normalised * self._feet()])

    def _column_name(self, column: int) -> str:
        bowl = self._bowl
        if bowl.is_changing():
            return ""
        if bowl.scaled():
            return math(f"q_{column + 1}")
        if bowl.stretched():
            return math(f"u_{column + 1}")
        if bowl.turned():
            return math(f"X v_{column + 1}")
        if column == 0:
            return math("bold(1)")
        return math("x - macron(x)" if bowl.sheared() else "x")

    def _shadow(self, column: int) -> list[Mark]:
        """The projection of y on a column, with its true length."""

        def foot() -> Floats:
            return np.asarray(self._feet()[column])

        def length() -> str:
            return number(self._bowl.problem().optimum[column])

        def side_of_y() -> Floats:
            other = self._tip(1 - column)
            return np.asarray(foot() + other * np.copysign(1, other @ self._y_tip))

        return [
            self.segments(self._y_tip, foot, "data", dash="dashed"),
            self.segments(_ORIGIN, foot, "fit", width=2 * Width.THICK, z=FRONT + 2),
            self.label(length, foot, "fit", away_from=side_of_y, size=TextSize.BODY),
        ]


class BackSubstitution:
    """Rβ = Qᵀy solved from its last row up: as two lines on the map, and as arithmetic in a box.

    At `slope_only`, a point of the last row's line, the slope is right and the intercept is not yet.
    """

    def __init__(self, parent: Group, box: Box, bowl: WarpedBowl, answer: Floats, colour: Colour) -> None:
        factors = bowl.factors
        intercept, slope = answer
        self.slope_only = answer - (0.35 * bowl.whole().size[0], 0)
        self.row_lines = [bowl.line_through_optimum(along, colour) for along in factors.row_directions]
        self.slope_label = bowl.name_point(f"first: slope {number(slope)}", self.slope_only, toward=DOWN)
        self.intercept_label = bowl.name_point(f"then: intercept {number(intercept)}", answer)

        (r_11, r_12), (_, r_22) = factors.r
        y_1, y_2 = factors.projected_y
        beta_0 = math("fit(β_0)")
        beta_1 = math("fit(β_1)")
        entries = f"{quote(number(r_11))}, {quote(number(r_12))}; fit(0), {quote(number(r_22))}"
        matrix = math(f'R = display(mat(delim: "[", {entries}))')
        slope_row = f"first  {number(r_22)} {beta_1} = {number(y_2)}"
        intercept_row = f"then  {number(r_11)} {beta_0} {signed(r_12)} {beta_1} = {number(y_1)}"

        margin = 0.1 * box.height
        top, middle, bottom = box.trim(top=margin, bottom=margin).rows(1.6, 1, 1, gap=0)
        self.matrix = Text(parent, matrix, top, anchor=_LEFT_ALIGNED, size=TextSize.LARGE)
        self.slope_row = Text(parent, slope_row, middle, anchor=_LEFT_ALIGNED)
        self.intercept_row = Text(parent, intercept_row, bottom, anchor=_LEFT_ALIGNED)
        self.marks = [
            *self.row_lines,
            self.slope_label,
            self.intercept_label,
            self.matrix,
            self.slope_row,
            self.intercept_row,
        ]


def singular_axes(bowl: WarpedBowl) -> list[Mark]:
    """The bowl's own two axes, v₁ and v₂, with their names."""

    def named_axis(direction: Floats, name: str) -> list[Mark]:
        def name_place() -> Floats:
            step = bowl.step_across(direction, 0.33)
            return bowl.on_floor(bowl.problem().optimum + np.copysign(1, step.sum()) * step)

        return [
            bowl.line_through_optimum(direction, "ink", width=Width.THIN),
            bowl.label(math(name), name_place, toward=(1, -1), size=TextSize.BODY),
        ]

    steep, flat = bowl.factors.svd.directions
    return [*named_axis(steep, "v_1"), *named_axis(flat, "v_2")]
