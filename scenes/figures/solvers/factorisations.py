"""Beside a warped bowl: its two columns as arrows, and the arithmetic of QR."""

import numpy as np
from olsanim.scenes.figures.solvers.warped_bowl import WarpedBowl

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import FRONT, Group, Mark
from olsanim.stage.markup import math, quote
from olsanim.stage.numerals import number, signed
from olsanim.stage.signals import Derived
from olsanim.stage.text import Text
from olsanim.stage.theme import TextSize
from olsanim.stage.view3d import View3D


class ColumnArrows(View3D):
    """The columns that go with the bowl's coordinates, in their own plane.

    Once they are perpendicular and of length 1, show `square`, the arrow `y` and its `shadows` on them.
    """

    def __init__(self, parent: Group, box: Box, bowl: WarpedBowl) -> None:
        tips = Derived(lambda: np.pad(bowl.factors.columns(bowl.matrix()), ((0, 0), (0, 1))))
        origin, y = np.zeros(3), 0.85 * unit(np.append(bowl.factors.triangle @ bowl.original.optimum, 0))
        feet = Derived(lambda: unit(tips()) * (unit(tips()) @ y)[:, None])

        def subject() -> Floats:
            return np.vstack([origin, tips(), np.vstack([y, feet()]) * max(bowl.scaled(), bowl.stretched())])

        super().__init__(parent, box.trim(top=34), subject, azimuth=0, elevation=90, margin=70)

        def name(column: int) -> str:
            if bowl.is_changing():
                return ""
            for symbol, stage in (("q", bowl.scaled), ("u", bowl.stretched), ("X v", bowl.turned)):
                if stage():
                    return math(f"{symbol}_{column + 1}")
            return math(("bold(1)", "x - macron(x)" if bowl.sheared() else "x")[column])

        def shadow(column: int) -> list[Mark]:
            """Names the column, and returns y's shadow on it, with its true length."""
            self.label(
                lambda: name(column), lambda: tips()[column], "column", away_from=origin, size=42
            ).shown()
            foot = Derived(lambda: feet()[column])
            return [
                self.segments(y, foot, "data", width=2.5, dash="dashed"),
                self.segments(origin, foot, "fit", width=11, z=FRONT + 2),
                self.label(
                    lambda: number(bowl.problem().optimum[column]), foot, "fit",
                    away_from=lambda: foot() + tips()[1 - column] * np.copysign(1, tips()[1 - column] @ y),
                    size=40,
                ),
            ]  # fmt: skip

        self.arrow(origin, tips, "column", width=6).shown()
        self.square = self.right_angle(origin, lambda: tips()[0], lambda: tips()[1])
        self.shadows = [*shadow(0), *shadow(1)]
        self.y = [
            self.arrow(origin, y, "data", width=6),
            self.label(math("y"), y, "data", away_from=origin, size=42),
            Text(
                self,
                f"{math('y')} in the plane, rescaled",
                box,
                anchor=(1, 0),
                size=TextSize.SMALL,
                colour="muted",
            ),
        ]


def back_substitution(parent: Group, box: Box, bowl: WarpedBowl) -> list[Text]:
    """R, then the second row of Rβ = Qᵀy, and then the first."""
    triangle = bowl.factors.triangle
    (a, b), (_, d) = triangle
    first, second = triangle @ bowl.original.optimum
    top, corner, bottom = (quote(number(entry)) for entry in (a, b, d))
    lines = [
        math(f'R = display(mat(delim: "[", {top}, {corner}; fit(0), {bottom}))'),
        f"first  {number(d)} {math('fit(β_1)')} = {number(second)}",
        f"then  {number(a)} {math('fit(β_0)')} {signed(b)} {math('fit(β_1)')} = {number(first)}",
    ]
    boxes = box.trim(top=0.1 * box.height, bottom=0.1 * box.height).rows(1.6, 1, 1, gap=0)
    size = min(52, box.width / 12.5)
    return [
        Text(parent, line, row, anchor=(0, 0.5), size=size) for line, row in zip(lines, boxes, strict=True)
    ]
