"""Beside a warped bowl: its two columns as arrows, and the arithmetic of QR and of the SVD."""

from collections.abc import Sequence

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group
from olsanim.stage.markup import math, quote
from olsanim.stage.numerals import number, signed
from olsanim.stage.panel import DOWN, UP
from olsanim.stage.panels.warped_bowl import WarpedBowl
from olsanim.stage.signals import Derived
from olsanim.stage.text import Text
from olsanim.stage.view3d import View3D


class ColumnArrows(View3D):
    """The columns that go with the bowl's coordinates, in their own plane. Show `square` once they are."""

    def __init__(self, parent: Group, box: Box, bowl: WarpedBowl) -> None:
        tips = Derived(lambda: np.pad(bowl.factors.columns(bowl.matrix()), ((0, 0), (0, 1))))
        origin = np.zeros(3)
        super().__init__(parent, box, lambda: np.vstack([origin, tips()]), azimuth=0, elevation=90, margin=64)

        def name(column: int) -> str:
            if bowl.scaled() > 0.5:
                return math(f"q_{column + 1}")
            return math(("bold(1)", "x - macron(x)" if bowl.sheared() > 0.9 else "x")[column])

        self.arrow(origin, tips, "column", width=6).shown()
        self.label(lambda: name(0), lambda: tips()[0], "column", toward=DOWN, size=40).shown()
        self.label(lambda: name(1), lambda: tips()[1], "column", toward=UP, size=40).shown()
        self.square = self.right_angle(origin, lambda: tips()[0], lambda: tips()[1])


def _pair(values: Floats) -> str:
    return f"{number(values[0])} and {number(values[1])}"


def _lines(parent: Group, boxes: Sequence[Box], lines: Sequence[str]) -> list[Text]:
    return [Text(parent, line, box, anchor=(0, 0.5), size=42) for line, box in zip(lines, boxes, strict=True)]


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
    return _lines(parent, box.rows(1.6, 1, 1, gap=0), lines)


def division(parent: Group, box: Box, bowl: WarpedBowl) -> list[Text]:
    """Uᵀy, then each part of it divided by its singular value, and then that turned by V."""
    factors, best = bowl.factors, bowl.original.optimum
    read, divided = (factors.opened_out(1, stretched) @ best for stretched in (1, 0))
    sums = zip(read, factors.singular_values, divided, strict=True)
    lines = [
        f"{math('U^⊤ data(y)')}: {_pair(read)}",
        "\n".join(f"{number(part)} ÷ {number(value)} = {number(result)}" for part, value, result in sums),
        f"turned by {math('V')}: {_pair(best)}",
    ]
    return _lines(parent, box.rows(1, 1.6, 1, gap=0), lines)
