"""How the force and the torque are named and coloured, and how each comes out of the sum of squares."""

from typing import NamedTuple

from ols_core.lessons.normal_equations import Load
from olsanim.stage.kit import Box, Gap, Group, Role, Text, TextSize, Tween, math, show

_LEFT_ALIGNED = (0.0, 0.5)
_ROOMY_SIZE = 66.0  # of the working, where its longest line fits


class LoadStyle(NamedTuple):
    """A load's colour, the keys of its sum and its coefficient, its column of X, and that as a factor."""

    colour: Role
    total: str
    coefficient: str
    column: str
    factor: str


STYLES = {
    Load.FORCE: LoadStyle("ink", "labels.force_sum", "labels.first_coefficient", "1", ""),
    Load.TORQUE: LoadStyle(
        "column", "labels.torque_sum", "labels.second_coefficient", "column(x)", "column(x)"
    ),
}


class Derivatives(Group):
    """The sum of squares, which moves from the top of `box` to `sheet`, over its two derivatives."""

    def __init__(self, parent: Group, box: Box, sheet: Box) -> None:
        super().__init__(parent)
        top, self.under_criterion = box.rows(0.85, 2, gap=Gap.WIDE)
        self._size = _ROOMY_SIZE if sheet.width > 16.5 * self.theme.scaled(_ROOMY_SIZE) else TextSize.LARGE
        self._first_row, *rows = sheet.rows(0.85, 1, 1, gap=Gap.NORMAL)
        is_roomy = box.width > 18 * self.theme.scaled(TextSize.DISPLAY)
        size = TextSize.DISPLAY if is_roomy else TextSize.LARGE
        self.criterion = Text(self, self.script.text("formulas.criterion"), top, size=size).shown()
        self._texts = {
            load: Text(self, self._formula("derivative", load), row, anchor=_LEFT_ALIGNED, size=self._size)
            for load, row in zip(Load, rows, strict=True)
        }

    def _formula(self, step: str, load: Load) -> str:
        style = STYLES[load]
        return self.script.text(
            f"formulas.{step}",
            coefficient=self.script.text(style.coefficient),
            column=math(style.column),
            total=math(f"∑ {style.factor} residual(e)"),
        )

    def write_out(self) -> Tween:
        return self.criterion.morph(self.script.text("formulas.written"))

    def introduce(self) -> Tween:
        aside = self.criterion.move_to(self._first_row, anchor=_LEFT_ALIGNED, size=self._size)
        return aside.during(0, 0.6) & show(self._texts.values()).during(0.5, 1)

    def differentiate(self, load: Load) -> Tween:
        return self._texts[load].morph(self._formula("chain_rule", load))

    def _morph(self, step: str) -> Tween:
        force, torque = (text.morph(self._formula(step, load)) for load, text in self._texts.items())
        return force & torque

    def tidy(self) -> Tween:
        return self._morph("tidied")

    def set_to_zero(self) -> Tween:
        return self._morph("zero")
