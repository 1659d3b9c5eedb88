"""Two views of Cook's distance: as the area of the squared shifts, and as a length among lines."""

import numpy as np
from olsanim.scenes.figures.influence.tug import TugPlot

from ols_core import steering
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, GROUND, Group, Mark, hide, show
from olsanim.stage.markup import math
from olsanim.stage.numerals import number, steady
from olsanim.stage.panel import DOWN, LEFT, Overlay, Points, array
from olsanim.stage.panels.residual_squares import ResidualSquares
from olsanim.stage.plot import Plot, Window
from olsanim.stage.signals import Derived, Signal, Tween, geometric, lerp
from olsanim.stage.ticks import Axis

D = math("D")


def score(distance: float) -> str:
    """Cook's distance as its readout shows it, unless that would hide its size."""
    return steady(distance, 1.0) if 0.1 <= distance < 100 else number(distance, 2 if distance < 1 else 3)


class Shifts(ResidualSquares):
    """How far a `line` moves each prediction: `bars`, whose squares pour into one.

    A `grid` divides that square into noise squares, of which `unit` is the first.
    """

    def __init__(self, stage: Group, body: Box, plot: TugPlot, line: Points) -> None:
        lengths = Derived(lambda: steering.shifts(plot.fit(), array(line)))
        feet = Derived(lambda: np.column_stack([plot.fit().x, plot.fit().fitted]))
        tips = Derived(lambda: feet() + np.outer(lengths(), (0, 1)))
        super().__init__(plot, stage, body, tips, lengths, "surface")
        self._unit = Derived(lambda: steering.cooks_unit(plot.fit()))
        self.larger = Derived(lambda: max(self.total(), self._unit()))
        self.bars = plot.segments(feet, tips, "surface", width=2.5, z=DOT + 0.5)
        outwards = (np.sign(plot.point()[0] - plot.mean[0]) or 1, 0)
        self.example = plot.label("shift", (feet()[-1] + tips()[-1]) / 2, "surface", toward=outwards, gap=8)
        self.grid = self.path(self._grid, "ink", width=2, opacity=0.8)
        self.unit = [
            self.outline(self._unit, "ink"),
            self.area(lambda: self.square(self._unit), "ink", opacity=0.25),
            self.label(f"noise square, {math('p thin s^2')}", self.corner, toward=(1, 1), gap=6, size=36),
        ]
        self.score = self.name(f"{D} = {score(self.distance())}", self.larger, "surface")

    def distance(self) -> float:
        return self.total() / self._unit()

    def empty(self) -> None:
        """Put the squares back on their bars, out of sight."""
        self.poured.set(0.0)
        (hide(self.rim, self.grid, self.unit, self.score) & show(self.traces, self.seams)).finish()

    def _grid(self) -> Floats:
        side, step = self.side(self.total), self.side(self._unit)
        steps = np.arange(step, side, step) if step > 8 else np.empty(0)
        upright = np.array([[(at, 0), (at, side)] for at in steps]).reshape(-1, 2, 2)
        return np.asarray(self.corner() + np.vstack([upright, upright[..., ::-1]]) * (1, -1))


class LinePlane(Plot):
    """Lines as points: their height at x = `at` across, and their slope up, among the loss contours.

    The view holds the contour on which √D is `reach`. Once `rounded` is 1, the contours are circles, and a
    length on screen is √D; the axes then no longer apply, and the line `far` lies straight above the fit.
    """

    def __init__(
        self, parent: Group, box: Box, ruler: steering.Ruler, far: Floats, at: float, reach: float
    ) -> None:
        self._far, self._twist = far, np.angle(1j / complex(*ruler.offsets(far))) / (2 * np.pi)
        self.ruler, self.reach, self.rounded = ruler, Signal(reach), Signal(0.0)
        self._oval = np.ptp(ruler.contours([1.0], at=at)[0], axis=0) / 2
        self._at = Derived(lambda: lerp(at, float(ruler.mean[0]), self.rounded()))
        low, high = ruler.readings([[0, -1.2 * reach], [0, 1.2 * reach]], at=0)[:, 1]
        across = Axis(f"height at the smallest {math('x')}" if at else "intercept", 0, 1)
        super().__init__(parent, box, across, Axis("slope", low, high))
        self.window = Derived(self._window)
        self.centre = Derived(lambda: ruler.readings([0, 0], at=self._at()))
        self.best = self.dots(self.centre, "fit", radius=8, z=FRONT + 2)
        self.best_name = self.label("all rows", self.centre, "fit")

    def _window(self) -> Window:
        frame, ruler = self.frame(), self.ruler
        sides = np.array([frame.width, frame.height])
        circle = ruler.units * sides / sides.min()
        # The margin holds a label outside the outermost contour.
        half = self.reach() * lerp(self._oval, circle, self.rounded()) / max(0.6, 1 - 100 / sides.min())
        (left, bottom), (right, top) = self.centre() - half, self.centre() + half
        return Window(left, right, bottom, top)

    def take_in(self, plot: TugPlot) -> list[Tween]:
        """The plot's line flies across, and shrinks to its dot."""
        sky, flown = Overlay(self, Box.union([plot.box(), self.box()])).shown(), Signal(0.0)
        ends = plot.to_screen([steering.on_line(plot.fit(), x) for x in plot.x_range()])
        flying = sky.path(lambda: lerp(ends, self.to_screen(self.centre()), flown()), width=5).shown()
        landed = show(self.best, self.best_name) & hide(flying)
        return [flown.to(1.0).during(0.2, 0.85), landed.during(0.78, 1)]

    def reach_out(self, reach: float) -> Tween:
        """Zoom, by a steady factor."""
        return self.reach.to(reach, geometric)

    def where(self, lines: Points) -> Floats:
        turned = self.ruler.turned(array(lines), self.rounded() * self._twist)
        return self.ruler.readings(self.ruler.offsets(turned), at=self._at())

    def contours(self, radii: Floats) -> list[Mark]:
        """Rings, each with its D just below it."""
        rings = Derived(lambda: self.ruler.contours(radii, at=self._at()))

        def label(k: int) -> Mark:
            words = f"{D} = {score(radii[k] ** 2) if k == len(radii) - 1 else number(radii[k] ** 2)}"
            return self.label(
                words, lambda: rings()[k, rings()[k, :, 1].argmin()], "surface", toward=DOWN, gap=5
            )

        return [
            self.area(rings, "surface", opacity=0.06, z=GROUND + 1),
            self.path(rings, "surface", width=2, opacity=0.75, z=GROUND + 2),
            *map(label, range(len(radii))),
        ]

    def cloud(self, lines: Floats, done: Signal[float]) -> list[Mark]:
        """The first `done` of some lines as dots, and a ring round the latest."""
        so_far = Derived(lambda: self.where(lines[: int(done()) + 1]))
        return [self.dots(so_far, radius=6), self.dots(lambda: so_far()[-1], "ink", radius=13, ring=True)]

    def jump(self, line: Points, name: str) -> list[Mark]:
        """An arrow from the fit to another line, its dot, and its name."""
        end = Derived(lambda: self.where(line))
        # A small square on the arrow needs the room above it for its own name.
        words = Derived(lambda: "" if self.rounded() == 1 and self.square_on_arrow().width < 190 else name)
        return [
            self.arrow(self.centre, end, "ink", width=4),
            self.dots(end, "optimum", radius=9, z=DOT + 1),
            self.label(words, end, "optimum", away_from=self.centre, gap=14),
        ]

    def compass(self, turns: Signal[float]) -> list[Mark]:
        """The contour through the far line as far as it has been swept, and the dot that sweeps it."""
        arc = Derived(lambda: self.where(self.ruler.turned(self._far, np.linspace(0, turns(), 97))))
        return [self.path(arc, "ink", width=3), self.dots(lambda: arc()[-1], "ink", radius=9, glow=True)]

    def square_on_arrow(self) -> Box:
        """On screen, once rounded."""
        (left, bottom), (_, top) = self.to_screen([self.centre(), self.where(self._far)])
        return Box(left, top, left + bottom - top, bottom)

    def measures(self) -> list[Mark]:
        """The arrow's length to its left, and the area of the square on it."""
        length, tip = np.hypot(*self.ruler.offsets(self._far)), self.where(self._far)
        corner = self.ruler.readings((length, length), at=self._at())
        return [
            self.label(number(length), lerp(self.centre(), tip, 0.82), toward=LEFT, size=38),
            self.label(f"{D} = {number(length)}²", corner, toward=(-0.3, -1), gap=10, size=40),
        ]


def radii_up_to(last: float) -> Floats:
    """A few evenly spaced round numbers, and then `last`."""
    steps = np.array([1, 2, 3, 5, 10]) * 10 ** np.floor(np.log10(last / 4))
    step = steps[np.argmax(last / steps < 3.6)]
    return np.append(step * np.arange(1, int(last / step + 0.4)), last)
