"""The rows with one more point, which can be dragged about while the line is refitted."""

from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.influence.example_points import ExamplePoints

import ols_core
from ols_core import steering
from ols_core.arrays import Floats, Indices
from ols_core.lessons.influence import AddedPoint
from olsanim.stage.kit import (
    DOT,
    FRONT,
    LINE,
    Box,
    Colour,
    Derived,
    Gap,
    Group,
    Mark,
    Radius,
    Signal,
    TextSize,
    Width,
    percent,
)
from olsanim.stage.panel import Panel, Points
from olsanim.stage.panels.data import DataPlot, dot_radius, x_axis, y_axis
from olsanim.stage.panels.lines import Named, along_lines, clearest, line_label, wedge
from olsanim.stage.signals import Live

_FIRST_COPIES = np.array([2, 3, 4])  # those that stay as rings round the point
_ARRIVAL = 70.0  # how far out, on screen, a new copy's ring begins


class Deletions(NamedTuple):
    """The lines that are fitted without one row, and the blank and ring over the latest row to go."""

    lines: Mark
    blank: Mark
    ring: Mark


class AddedPointPlot(DataPlot):
    """A plot whose line is the `fit` of the rows and some `copies` of a `point`, which is row `index`."""

    def __init__(self, parent: Group, box: Box, examples: ExamplePoints) -> None:
        rows = examples.rows
        self.examples = examples
        self.base = rows.fit
        self.index = rows.n
        self.row_points = np.column_stack([rows.x, rows.y])
        self.mean = steering.mean_point(self.base)
        self.point = Signal(self.mean)
        self.copies = Signal(1.0)
        self.fit = Derived(lambda: steering.with_point(self.base, self.point(), copies=self.copies()))
        self.influence = Derived(lambda: ols_core.influence(self.fit()))
        self.insets: list[Panel] = []
        x, y = examples.places.T
        super().__init__(
            parent, box, rows, self.coefficients, x=x_axis(rows, *x, pad=0.08), y=y_axis(rows, *y, pad=0.16)
        )
        # 1 if C lies to the right of the mean, and −1 if to the left.
        self.outwards = 1 if examples.c.place[0] >= self.mean[0] else -1

        self.handle = self.dots(self.point, "residual", radius=Radius.LARGE, glow=True, z=FRONT)
        old = self.base.coefficients
        self.old_line, old_name = self.reference("without it", old, "optimum", out=0.22)
        new_name = line_label(
            self, "with it", self.coefficients, "fit", along=self._along(0.22), away_from=old
        )
        self.names = [old_name, new_name]
        self.wedge = wedge(self, old, self.coefficients)

        # The point's gap from the old line has two parts: the residual, and what the line has followed.
        self.gap = [
            self.segments(self.new_foot, self.point, "residual", width=Width.MEDIUM, z=DOT + 2),
            self.segments(self.old_foot, self.new_foot, "column", width=Width.HEAVY, z=DOT + 3),
        ]
        self.share = self.label(
            lambda: percent(self.leverage()),
            lambda: (self.old_foot() + self.new_foot()) / 2,
            "column",
            toward=(-self.outwards, 0),
            size=TextSize.LABEL,
        )

    def obstacles(self) -> list[Box]:
        return [inset.box() for inset in self.insets if inset.alpha()]

    def coefficients(self) -> Floats:
        return self.fit().coefficients

    def slope(self) -> float:
        _, slope = self.coefficients()
        return float(slope)

    def leverage(self) -> float:
        return float(self.influence().leverage[self.index])

    def cooks_distance(self) -> float:
        return float(self.influence().cooks_distance[self.index])

    def old_foot(self) -> Floats:
        """Where the line without the point passes under it."""
        x, _ = self.point()
        return steering.on_line(self.base, x)

    def new_foot(self) -> Floats:
        x, _ = self.point()
        return steering.on_line(self.fit(), x)

    def target(self, letter: str) -> Named:
        """A ring at one of the example points, and its letter."""
        point = self.examples.by_letter[letter]
        ring = self.dots(point.place, "residual", radius=Radius.HUGE, ring=True, z=FRONT)
        return Named(ring, self.tag(letter, point))

    def tag(self, words: Live[str], point: AddedPoint) -> Mark:
        """Words for a point, on its side away from the line. On the line, they go inwards and away from C."""
        if point.residual:
            side = (0.0, -np.sign(point.residual))
            gap = Gap.WIDER
        else:
            side = (-self.outwards, np.sign(self.examples.c.residual))
            gap = Gap.WIDE
        return self.label(words, point.place, "residual", toward=side, gap=gap, size=TextSize.LABEL)

    def clutter(self, point: AddedPoint) -> Floats:
        """Points that stand for all that is drawn once a point is added: rows, tags, lines and its gap."""
        frame = self.frame()
        tag_on_screen = self.theme.scaled(TextSize.LABEL) * np.array([3.0, 1.7])
        reach = tag_on_screen * self.window().size / (frame.width, frame.height)
        grid = np.array(list(np.ndindex(5, 5))) / 2 - 1
        tags = self.examples.places[:, None] + grid * reach
        lines = along_lines(self, np.array([self.base.coefficients, point.refit.coefficients]))
        gap = np.linspace(point.place, point.place - (0, point.residual), 8)
        return np.vstack([self.row_points, *tags, lines, gap])

    def _along(self, out: float) -> float:
        return 0.5 + self.outwards * out

    def reference(self, words: str, line: Points, colour: Colour, *, out: float = 0.36) -> Named:
        """Another line, dotted, and its name, which is this share of the plot `out` towards the point."""
        # Under the fit, so that the two colours do not mix where the lines coincide.
        dotted = self.line(line, colour, width=Width.MEDIUM, dash="dotted", z=DOT + 0.7)
        name = line_label(self, words, line, colour, along=self._along(out), away_from=self.coefficients)
        return Named(dotted, name)

    def deletions(self, lines: Floats, rows: Indices, done: Signal[float]) -> Deletions:
        """The first `done` of some rows have been left out, and each has left one of the `lines` behind."""
        latest = Derived(lambda: self.row_points[rows[min(int(done()), len(rows) - 1)]])
        radius = dot_radius(len(rows))
        return Deletions(
            self.line(lambda: lines[: int(done()) + 1], "data", width=Width.HAIRLINE, opacity=0.75, z=LINE),
            self.dots(latest, "background", radius=radius + Width.THIN, z=DOT + 2),
            self.dots(latest, "ink", radius=radius + Gap.TIGHT, ring=True, z=DOT + 2),
        )

    def without_one_copy(self, *, most_copies: int) -> Named:
        """The line without one of the copies, named where there will be room once all have come."""
        place = self.examples.c.place
        old = self.base.coefficients
        last = steering.with_point(self.base, place, copies=most_copies).coefficients
        among = np.vstack([self.row_points, along_lines(self, old[None]), place])
        along = clearest(self, last, away_from=2 * last - old, among=among)
        line = Derived(lambda: self.influence().leave_one_out_coefficients[self.index])
        return self.reference("without one", line, "ink", out=self.outwards * (along - 0.5))

    def copy_rings(self) -> list[Mark]:
        """Each copy closes in on the point as its weight grows, and the first few stay as rings."""
        to_come = Derived(lambda: -self.copies() % 1)
        arriving = self.dots(
            self.point,
            "residual",
            radius=lambda: Radius.HUGE + _ARRIVAL * to_come(),
            opacity=lambda: 1 - to_come(),
            ring=True,
        )
        radii = Radius.HUGE + Gap.TIGHT * np.arange(len(_FIRST_COPIES))
        settled = self.dots(
            lambda: np.tile(self.point(), (len(radii), 1)),
            "residual",
            radius=lambda: np.where(self.copies() >= _FIRST_COPIES, radii, 0),
            ring=True,
        )
        return [arriving, settled]
