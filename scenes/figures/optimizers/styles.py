"""How each optimiser is named and drawn, and how its result is written."""

from typing import NamedTuple

from ols_core.lessons.optimizers import Optimizer, TunedRun
from olsanim.stage.kit import Role, number, tint
from olsanim.stage.panel import Dash

EXCESS_LOSS = "loss above the least"


class OptimizerStyle(NamedTuple):
    """An optimiser's name, and the colour and dashes of its path."""

    name: str
    colour: Role
    dash: Dash = "solid"

    @property
    def tinted_name(self) -> str:
        return tint(self.colour, self.name)


STYLES = {
    Optimizer.GRADIENT_DESCENT: OptimizerStyle("gradient descent", "fit"),
    Optimizer.MOMENTUM: OptimizerStyle("momentum", "rival"),
    Optimizer.NESTEROV: OptimizerStyle("Nesterov", "column"),
    Optimizer.MINI_BATCHES: OptimizerStyle("mini-batches", "data"),
    Optimizer.ADAM: OptimizerStyle("Adam", "ink"),
    Optimizer.CONJUGATE_GRADIENTS: OptimizerStyle("conjugate gradients", "rival", "dashed"),
}


def passes_text(tuned: TunedRun) -> str:
    figure = _passes_figure(tuned)
    return "1 pass" if figure == "1" else f"{figure} passes"


def result_text(tuned: TunedRun) -> str:
    return passes_text(tuned) if tuned.finish else f"stopped at {_passes_figure(tuned)}"


def _passes_figure(tuned: TunedRun) -> str:
    """To two figures, or to the whole pass if that is finer."""
    return number(tuned.passes, 2)
