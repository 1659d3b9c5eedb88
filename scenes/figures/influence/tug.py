"""The rows with one more point, which can be dragged about while the line is refitted."""

import numpy as np

import ols_core
from ols_core import steering
from ols_core.arrays import Floats, Indices
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.numerals import percent
from olsanim.stage.panel import LEFT, RIGHT, Panel, Points
from olsanim.stage.panels.data import DataPlot, dot_radius, x_axis, y_axis
from olsanim.stage.panels.lines import along_lines, clearest, line_label, wedge
from olsanim.stage.signals import Derived, Live, Signal
from olsanim.stage.theme import Colour

_TAG = np.array([110.0, 60.0])  # how far a place’s tag reaches from it, on screen


class TugPlot(DataPlot):
    """`fit` is that of the rows and `copies` of the `point`, which is row `index`. `places` are in view."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, places: Floats) -> None:
        self.base, self.index = rows.fit, rows.n
        self.insets: list[Panel] = []
        self.mean = steering.mean_point(self.base)
        self.point, self.copies = Signal(self.mean), Signal(1.0)
        self.fit = Derived(lambda: steering.with_point(self.base, self.point(), copies=self.copies()))
        self.found = Derived(lambda: ols_core.influence(self.fit()))
        x, y = x_axis(rows, *places[:, 0], pad=0.08), y_axis(rows, *places[:, 1], pad=0.16)
        super().__init__(parent, box, rows, self.beta, x=x, y=y)
        is_right = places[-1, 0] >= self.mean[0]
        self._side, self._last = 1 if is_right else -1, places[-1]

        self.handle = self.dots(self.point, "residual", radius=12, glow=True, z=FRONT)
        old = self.base.coefficients
        self.old_line, old_name = self.reference("without it", old, "optimum", out=0.22)
        self.names = [
            old_name,
            line_label(self, "with it", self.beta, "fit", along=0.5 + 0.22 * self._side, away_from=old),
        ]
        self.wedge = wedge(self, old, self.beta)

        # The point's gap from the old line, in two parts: what the line has followed, and the residual.
        was, now = Derived(lambda: self._foot(self.base)), Derived(lambda: self._foot(self.fit()))
        self.feet = was, now
        self.gap = [
            self.segments(now, self.point, "residual", width=3.5, z=DOT + 2),
            self.segments(was, now, "column", width=9, z=DOT + 3),
        ]
        self.share = self.label(
            lambda: percent(self.leverage()),
            lambda: (was() + now()) / 2,
            "column",
            toward=LEFT if is_right else RIGHT,
            size=38,
        )

    def obstacles(self) -> list[Box]:
        return [inset.box() for inset in self.insets if inset.alpha()]

    def beta(self) -> Floats:
        return self.fit().coefficients

    def leverage(self) -> float:
        return float(self.found().leverage[self.index])

    def distance(self) -> float:
        return float(self.found().cooks_distance[self.index])

    def _foot(self, line: ols_core.Fit) -> Floats:
        return steering.on_line(line, self.point()[0])

    def ring(self, at: Floats) -> Mark:
        return self.dots(at, "residual", radius=16, ring=True, z=FRONT)

    def tag(self, words: Live[str], at: Floats) -> Mark:
        """Words for a place: on the side away from the line, or on the line, away from the last place."""
        gap, last = (y - steering.on_line(self.base, x)[1] for x, y in (at, self._last))
        down = 1 if (gap or -last) < 0 else -1
        inwards = 0 if gap else np.sign(self.mean[0] - at[0])
        return self.label(words, at, "residual", toward=(inwards, down), gap=32 if gap else 20, size=38)

    def clutter(self, places: Floats) -> Floats:
        """Points that stand for all that is drawn: the rows, some places with their tags, and the lines."""
        reach = _TAG * self.window().size / (self.frame().width, self.frame().height)
        tags = places[:, None] + (np.array(list(np.ndindex(5, 5))) / 2 - 1) * reach
        drawn = along_lines(self, np.array([self.base.coefficients, self.beta()]))
        gap = np.linspace(self.point(), self.feet[0](), 8)
        return np.vstack([np.column_stack([self.rows.x, self.rows.y]), *tags, drawn, gap])

    def reference(self, words: str, line: Points, colour: Colour, *, out: float = 0.36) -> list[Mark]:
        """Another line, dotted, and its name, which is this share of the plot `out` towards the point."""
        along = 0.5 + self._side * out
        # Under the fit, so that the two colours do not mix where the lines coincide.
        dotted = self.line(line, colour, width=3.5, dash="dotted", z=DOT + 0.7)
        return [dotted, line_label(self, words, line, colour, along=along, away_from=self.beta)]

    def ghosts(self, lines: Floats, order: Indices, done: Signal[float]) -> list[Mark]:
        """The first `done` rows in `order` have left their `lines` behind, and the latest is blanked out."""
        rows = np.column_stack([self.rows.x, self.rows.y])[order]
        now = Derived(lambda: rows[min(int(done()), len(rows) - 1)])
        radius = dot_radius(len(rows))
        return [
            self.line(lambda: lines[order[: int(done()) + 1]], "data", width=1.5, opacity=0.75, z=LINE),
            self.dots(now, "background", radius=radius + 2, z=DOT + 2),
            self.dots(now, "ink", radius=radius + 6, ring=True, z=DOT + 2),
        ]

    def rings(self, rows: Indices) -> Mark:
        return self.dots(np.column_stack([self.rows.x, self.rows.y])[rows], "ink", radius=12, ring=True)

    def one_fewer(self, last: Floats) -> list[Mark]:
        """The line without one of the copies, named where there will be room once the fit is `last`."""
        line = Derived(lambda: self.found().leave_one_out_coefficients[self.index])
        old = self.base.coefficients
        among = np.vstack(
            [np.column_stack([self.rows.x, self.rows.y]), along_lines(self, old[None]), self._last]
        )
        along = clearest(self, last, away_from=2 * last - old, among=among)
        return self.reference("without one", line, "ink", out=self._side * (along - 0.5))

    def copy_rings(self) -> list[Mark]:
        """Each copy closes in on the point as its weight grows, and the first few stay as rings."""
        left = Derived(lambda: -self.copies() % 1)
        settled = Derived(lambda: np.array([17, 22, 27]) * (self.copies() >= np.array([2, 3, 4])))
        return [
            self.dots(
                self.point, "residual", radius=lambda: 17 + 70 * left(), opacity=lambda: 1 - left(), ring=True
            ),
            self.dots(lambda: np.tile(self.point(), (3, 1)), "residual", radius=settled, ring=True),
        ]
