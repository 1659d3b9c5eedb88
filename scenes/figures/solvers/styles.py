"""How each solver is named and drawn."""

from typing import NamedTuple

from ols_core.lessons.solvers import Solver
from olsanim.stage.kit import Radius, Role, Width, tint


class SolverStyle(NamedTuple):
    """A solver's name and colour, and the sizes of its line and its dot."""

    name: str
    colour: Role
    width: float
    radius: float

    @property
    def tinted_name(self) -> str:
        return tint(self.colour, self.name)


# Later solvers have thinner lines and smaller dots, so that all show even where they coincide.
STYLES = {
    Solver.NORMAL_EQUATIONS: SolverStyle("normal equations", "column", 2 * Width.THICK, Radius.HUGE),
    Solver.QR: SolverStyle("QR", "column", 2 * Width.THICK, Radius.HUGE),
    Solver.SVD: SolverStyle("SVD", "column", 2 * Width.THICK, Radius.HUGE),
    Solver.GRADIENT_DESCENT: SolverStyle("gradient descent", "fit", Width.THICK, Radius.LARGE),
    Solver.NELDER_MEAD: SolverStyle("Nelder–Mead", "rival", Width.THIN, Radius.SMALL),
}
