"""The name and the look of each way to fit a line."""

from collections.abc import Iterable
from typing import NamedTuple

from babel.lists import format_list

from olsanim.stage.kit import Role, Width, tint
from olsanim.stage.panel import Dash


class Method(NamedTuple):
    """How a fit is named and drawn. In a sentence it is its name, in its colour."""

    name: str
    colour: Role
    dash: Dash = "solid"
    width: float = Width.MEDIUM
    opacity: float = 1.0

    def __str__(self) -> str:
        return tint(self.colour, self.name)


SQUARES = Method("squares", "fit")
# The absolute and Huber lines often coincide, so one is a thin dash on the other's broad stroke.
ABSOLUTE = Method("absolute", "rival", dash="dashed")
HUBER = Method("Huber", "column", width=Width.HEAVY, opacity=0.6)
RANSAC = Method("RANSAC", "ink")

LOSS_METHODS = {"squared": SQUARES, "absolute": ABSOLUTE, "huber": HUBER}
ALL_METHODS = {**LOSS_METHODS, "ransac": RANSAC}


def listed(keys: Iterable[str]) -> str:
    return format_list([str(ALL_METHODS[key]) for key in keys], locale="en_GB")
