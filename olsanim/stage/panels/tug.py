"""The rows with one more point, which can be dragged about while the line is refitted."""

import numpy as np

import ols_core
from ols_core import steering
from ols_core.arrays import Floats, Indices
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import percent
from olsanim.stage.panel import DOWN, LEFT, RIGHT, UP, Points, array
from olsanim.stage.panels.data import DataPlot, dot_radius, x_axis, y_axis
from olsanim.stage.panels.lines import line_label, wedge
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Derived, Live, Signal, Tween
from olsanim.stage.theme import Colour

PIVOT = math("column(▲)")


class TugPlot(DataPlot):
    """`fit` is that of the rows and `copies` of the `point`, which is row `index`. `places` are in view."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, places: Floats) -> None:
        self.base, self.index = rows.fit, rows.n
        self.mean = steering.mean_point(self.base)
        self.point, self.copies, self.pivot_x = Signal(self.mean), Signal(1.0), Signal(float(self.mean[0]))
        self.fit = Derived(lambda: steering.with_point(self.base, self.point(), copies=self.copies()))
        self.found = Derived(lambda: ols_core.influence(self.fit()))
        x, y = x_axis(rows, *places[:, 0], pad=0.08), y_axis(rows, *places[:, 1], pad=0.16)
        super().__init__(parent, box, rows, self.beta, x=x, y=y)
        self.nudge = np.array([0, 0.115 * (y.high - y.low)])
        is_right = places[-1, 0] >= self.mean[0]
        self._along, self._last = 0.72 if is_right else 0.28, places[-1]

        self.handle = self.dots(self.point, "residual", radius=12, glow=True, z=FRONT)
        self.pivot = self.mark(lambda _: self._triangle(), z=FRONT - 1)
        old = self.base.coefficients
        self.old_line, old_name = self.reference("without it", old, "optimum")
        self.names = [
            old_name,
            line_label(self, "with it", self.beta, "fit", along=self._along, away_from=old),
        ]
        self.wedge = wedge(self, old, self.beta)

        # The point's gap from the old line, in two parts: what the line has followed, and the residual.
        was, now = Derived(lambda: self._foot(self.base)), Derived(lambda: self._foot(self.fit()))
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

        self.rest = self.label(
            lambda: f"residual: the other {percent(1 - self.leverage())}",
            lambda: now() + np.array([0, self.window().size[1] / 4]),
            "residual",
            toward=LEFT if old[1] > 0 else RIGHT,
        )

    def beta(self) -> Floats:
        return self.fit().coefficients

    def leverage(self) -> float:
        return float(self.found().leverage[self.index])

    def distance(self) -> float:
        return float(self.found().cooks_distance[self.index])

    def _foot(self, line: ols_core.Fit) -> Floats:
        return steering.on_line(line, self.point()[0])

    def _triangle(self) -> list[Shape]:
        apex = self.to_screen(steering.on_line(self.fit(), self.pivot_x())) + np.array([0, 3])
        shape = np.array([[0, 0], [18, 32], [-18, 32]])
        return [
            Fills([apex + 1.3 * shape - (0, 6)], self.theme.rgba("background")),
            Fills([apex + shape], self.theme.rgba("column")),
        ]

    def ring(self, at: Floats) -> Mark:
        return self.dots(at, "residual", radius=16, ring=True, z=FRONT)

    def tag(self, words: Live[str], at: Floats) -> Mark:
        """Words for a place: on the side away from the line, or on the line, away from the last place."""
        gap, last = (y - steering.on_line(self.base, x)[1] for x, y in (at, self._last))
        is_below = (gap or -last) < 0
        return self.label(words, at, "residual", toward=DOWN if is_below else UP, gap=28, size=38)

    def close_up(self) -> Tween:
        """Zoom in on the mean, until the line's small rise there is plain."""
        rise = abs(self._foot(self.fit())[1] - self.mean[1])
        half = self.window().size * min(0.5, 3 * rise / self.window().size[1])
        (left, bottom), (right, top) = self.mean - half, self.mean + half + (0, rise)
        return self.zoom((left, right), (bottom, top))

    def reach(self) -> list[Mark]:
        """A bar for a nudge up or down from the old line, and the fan of lines that it would lead to."""
        ends = Derived(lambda: self._foot(self.base) + np.outer([1, -1], self.nudge))
        lines = Derived(
            lambda: np.array([steering.with_point(self.base, end).coefficients for end in ends()])
        )
        return [
            wedge(self, lambda: lines()[0], lambda: lines()[1], "column", opacity=0.35),
            self.path(ends, "residual", width=2.5, dash="dashed"),
            self.dots(ends, "residual", radius=5),
        ]

    def reference(self, words: str, line: Points, colour: Colour, *, outer: bool = False) -> list[Mark]:
        """Another line, dotted, and its name, which is nearer the edge if it is `outer`."""
        along = 0.5 + 1.55 * (self._along - 0.5) if outer else self._along
        dotted = self.prediction(line, colour, width=3.5, dash="dotted")
        return [dotted, line_label(self, words, line, colour, along=along, away_from=self.beta)]

    def shifts(self, line: Points) -> list[Mark]:
        """Another line, and how far it moves each row's prediction from the fit's."""
        x = np.append(self.rows.x, self.point()[0])
        starts = np.column_stack([x, self.predict(self.beta, x[:, None])])

        def ends() -> Floats:
            return np.column_stack([x, self.predict(array(line), x[:, None])])

        return [
            self.segments(starts, ends, "residual", width=2.5, z=DOT + 0.5),
            self.prediction(line, "ink", width=3),
        ]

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

    def add_copy(self) -> Tween:
        """One more copy closes in on the point as its weight grows, and stays as a ring."""
        total = self.copies() + 1
        left = Derived(lambda: float(np.clip(total - self.copies(), 0, 1)))
        radius = 12 + 5 * min(total - 1, 3)
        self.dots(
            self.point, "residual", radius=lambda: radius + 90 * left(), opacity=lambda: 1 - left(), ring=True
        ).shown()
        return self.copies.to(total)
