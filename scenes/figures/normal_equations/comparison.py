"""The line found by hand, against the library's line and a guess."""

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.kit import DOT, Mark, Mix, Role, Signal, Width
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.panels.lines import along_lines, clearest, line_label


class _LineName:
    """A line's name, on the side away from the `library`'s line. It keeps clear of a `rival` line too."""

    def __init__(
        self, plot: DataPlot, text: str, line: Floats, colour: Role, *, library: Floats, rival: Floats
    ) -> None:
        self._plot = plot
        self._line = line
        self._library = library
        self._rival = rival
        self._along = Signal(0.5)
        self.mark = line_label(plot, text, line, colour, along=self._along, away_from=library)

    def place(self) -> None:
        plot = self._plot
        clutter = np.vstack(
            [np.column_stack([plot.rows.x, plot.rows.y]), along_lines(plot, self._rival[None])]
        )
        self._along.set(clearest(plot, self._line, away_from=self._library, among=clutter))


class LineComparison:
    """The library's line as a broad band under a plot's own, and a guess. Each is (intercept, slope)."""

    def __init__(self, plot: DataPlot, library: Floats, guess: Floats) -> None:
        text = plot.script.text
        # These two names share a line, so each takes one side of it.
        offset = np.array([0.04 * plot.rows.y.std(), 0])
        hand_name = _LineName(
            plot, text("labels.by_hand"), library + offset, "fit", library=library, rival=guess
        )
        library_name = _LineName(
            plot, text("labels.software"), library - offset, "optimum", library=library, rival=guess
        )
        guess_name = _LineName(plot, text("labels.guess"), guess, "ink", library=library, rival=library)
        self._names = [hand_name, library_name, guess_name]

        library_line = plot.line(
            library, Mix("optimum", "background", 0.35), width=2 * Width.HEAVY, z=DOT - 1
        )
        guess_line = plot.line(guess, "ink", width=Width.THIN, dash="dashed")
        self.hand_name = hand_name.mark
        self.library: list[Mark] = [library_line, library_name.mark]
        self.guess: list[Mark] = [guess_line, guess_name.mark]

    def place_names(self) -> None:
        """Put each name where the plot, at its present size, has most room for it."""
        for name in self._names:
            name.place()
