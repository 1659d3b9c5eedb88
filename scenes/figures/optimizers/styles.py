"""How each optimiser is named and coloured, and how its result is written."""

from ols_core.lessons.optimizers import Optimizer, TunedRun
from olsanim.stage.kit import Role, number
from olsanim.stage.script import Script


def name_of(script: Script, optimizer: Optimizer) -> str:
    return script.text(f"methods.{optimizer}")


def colour_of(optimizer: Optimizer) -> Role:
    return "fit" if optimizer is Optimizer.GRADIENT_DESCENT else "rival"


def passes_of(tuned: TunedRun) -> dict[str, object]:
    """A run's work as values for the script: to two figures or to the whole pass, and a count for plurals."""
    rounded = number(tuned.passes, 2)
    return {"rounded": rounded, "plural": 1 if rounded == "1" else 2}


def result_text(script: Script, tuned: TunedRun) -> str:
    return script.text("labels.finished" if tuned.finish else "labels.stopped", **passes_of(tuned))
