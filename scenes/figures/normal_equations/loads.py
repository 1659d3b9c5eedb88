"""How the force and the torque are named and coloured, and how each comes out of the loss."""

from typing import NamedTuple

from ols_core.lessons.normal_equations import Load
from olsanim.stage.kit import Box, Gap, Group, Role, Text, TextSize, Tween, math

_RESIDUAL = "(data(y) - fit(β_0) - fit(β_1) column(x))"
LOSS = math(f"residual(L) = 1/n ∑ {_RESIDUAL}^2")


class LoadStyle(NamedTuple):
    """A load's name and colour, its column of X, and that column as a factor, where 1 goes unwritten."""

    name: str
    colour: Role
    column: str
    factor: str


STYLES = {
    Load.FORCE: LoadStyle("force", "ink", column="1", factor=""),
    Load.TORQUE: LoadStyle("torque", "rival", column="column(x)", factor="column(x)"),
}


def _derivation(load: Load) -> dict[str, str]:
    """The loss, differentiated with respect to one coefficient, step by step."""
    style = STYLES[load]
    derivative = f"(∂ residual(L))/(∂ fit(β_{load.value}))"
    total = f"∑ {style.factor} residual(e)"
    named_total = f"underbrace({total}, {style.colour}(script(#text(1.3em)[{style.name}])))"
    steps = {
        "chain rule": f"{derivative} = 1/n ∑ 2 {_RESIDUAL} (-{style.column})",
        "tidied": f"{derivative} = -2/n thin {total}",
        "named": f"{derivative} = -2/n thin {named_total}",
        "zero": f"{derivative} = -2/n thin {named_total} = 0",
    }
    return {step: math(f"display({source})") for step, source in steps.items()}


class Derivatives(Group):
    """The loss's two derivatives, which start as the chain rule gives them and are simplified together."""

    def __init__(self, parent: Group, box: Box) -> None:
        super().__init__(parent)
        # At this size the longest and the tallest steps fit.
        fitting = min(box.width / 17.5, box.height / 8) / self.theme.text_scale
        size = max(TextSize.SMALL, fitting)
        self._texts = {
            load: Text(self, _derivation(load)["chain rule"], half, size=size).shown()
            for load, half in zip(Load, box.rows(1, 1, gap=Gap.TIGHT), strict=True)
        }

    def _morph(self, step: str) -> Tween:
        force, torque = (text.morph(_derivation(load)[step]) for load, text in self._texts.items())
        return force & torque

    def tidy(self) -> Tween:
        return self._morph("tidied")

    def name_the_sums(self) -> Tween:
        return self._morph("named")

    def set_to_zero(self) -> Tween:
        return self._morph("zero")
