"""The name and the look of each way to fit a line."""

from collections.abc import Iterable
from typing import NamedTuple

from ols_core.arrays import Floats
from olsanim.stage.kit import Role, Width, tint
from olsanim.stage.panel import Dash
from olsanim.stage.script import Script


class Method(NamedTuple):
    """How a fit is drawn."""

    colour: Role
    dash: Dash = "solid"
    width: float = Width.THICK


# The absolute and Huber lines often coincide, so one is a thin dash on the other's broad stroke.
LOSS_METHODS = {
    "squared": Method("optimum"),
    "absolute": Method("rival", "dashed", Width.MEDIUM),
    "huber": Method("fit", width=Width.HEAVY),
}
METHODS = {**LOSS_METHODS, "ransac": Method("ink")}


def method_name(script: Script, key: str) -> str:
    return script.text(f"methods.{key}")


def shown_slope(line: Floats) -> float:
    """Without the solver's last digits, which would tip a slope such as 4.375 to either side when written."""
    _, slope = line
    return float(f"{slope:.10g}")


def tinted_names(script: Script, keys: Iterable[str]) -> list[str]:
    return [tint(METHODS[key].colour, method_name(script, key)) for key in keys]
