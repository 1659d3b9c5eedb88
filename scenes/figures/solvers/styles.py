"""How each solver is named and drawn."""

from typing import NamedTuple

from ols_core.lessons.solvers import Solver
from olsanim.stage.kit import Radius, Role, Width
from olsanim.stage.script import Script


class SolverStyle(NamedTuple):
    """A solver's name in the script, its colour, and the sizes of its line and its dot."""

    name_key: str
    colour: Role
    width: float
    radius: float


# Later solvers have thinner lines and smaller dots, so that all show even where they coincide.
STYLES = {
    Solver.NORMAL_EQUATIONS: SolverStyle("methods.normal_equations", "column", 2 * Width.THICK, Radius.HUGE),
    Solver.QR: SolverStyle("methods.qr", "column", 2 * Width.THICK, Radius.HUGE),
    Solver.SVD: SolverStyle("methods.svd", "column", 2 * Width.THICK, Radius.HUGE),
    Solver.GRADIENT_DESCENT: SolverStyle("methods.gradient_descent", "fit", Width.THICK, Radius.LARGE),
    Solver.NELDER_MEAD: SolverStyle("methods.nelder_mead", "rival", Width.THIN, Radius.SMALL),
}


def name_of(script: Script, solver: Solver) -> str:
    return script.text(STYLES[solver].name_key)
