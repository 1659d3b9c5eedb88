"""One row is moved up or down, and the least-squares line follows it."""

import numpy as np

from ols_core.lessons.diagnostics import pull_on_the_line
from olsanim.data import Dataset
from olsanim.stage.kit import DOT, Derived, Plot, Radius, Signal, Width


class MovedRow:
    """As `moved` goes to 1, a copy of the row nears the farther edge, and the refitted `line` follows."""

    def __init__(self, plot: Plot, table: Dataset, row: int) -> None:
        x = table.x[:, 0]
        start = np.array([x[row], table.y[row]])
        farther_edge = max(plot.y_axis.low, plot.y_axis.high, key=lambda edge: abs(edge - start[1]))
        pull = pull_on_the_line(x, row)
        self.moved = Signal(0.0)
        rise = Derived(lambda: 0.85 * (farther_edge - start[1]) * self.moved())
        place = Derived(lambda: start + np.array([0, rise()]))
        self.dot = plot.dots(place, "rival", radius=Radius.LARGE, z=DOT + 2)
        self.line = plot.line(lambda: table.fit.coefficients + rise() * pull, "rival")
        fitted = np.array([x[row], table.fit.fitted[row]])
        self.rise = rise
        self.fitted_rise = Derived(lambda: float(rise() * (pull @ (1, x[row]))))
        self.marks = [
            plot.arrow(fitted, lambda: fitted + np.array([0, self.fitted_rise()]), "ink"),
            self.dot,
            self.line,
            plot.segments(start, place, "rival", width=Width.THIN, dash="dashed"),
        ]
