"""Two views of Cook's distance: as the area of the squared shifts, and as a length among lines."""

import numpy as np

from ols_core import steering
from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, GROUND, Group, Mark, Node
from olsanim.stage.markup import math
from olsanim.stage.numerals import number, steady
from olsanim.stage.panel import UP, Points, array
from olsanim.stage.panels.lines import emptiest
from olsanim.stage.panels.pour import Pour
from olsanim.stage.panels.tug import TugPlot
from olsanim.stage.plot import Plot, Window
from olsanim.stage.signals import Derived, Signal, Tween, geometric, lerp
from olsanim.stage.ticks import Axis

D = math("D")


def score(distance: float) -> str:
    """Cook's distance as its readout shows it, unless that would hide its size."""
    return steady(distance, 1.0) if 0.1 <= distance < 100 else number(distance, 2 if distance < 1 else 3)


class Shifts(Pour):
    """How far a `line` moves each prediction: `bars`, whose squares pour into one, over the `unit`."""

    def __init__(self, stage: Group, plot: TugPlot, line: Points) -> None:
        lengths = Derived(lambda: steering.shifts(plot.fit(), array(line)))
        feet = Derived(lambda: np.column_stack([plot.fit().x, plot.fit().fitted]))
        tips = Derived(lambda: feet() + np.outer(lengths(), (0, 1)))
        super().__init__(plot, stage, plot.box(), tips, lengths, "surface")
        self._tug, self._unit = plot, Derived(lambda: steering.cooks_unit(plot.fit()))
        self._larger = Derived(lambda: max(self.total(), self._unit()))
        self.bars = plot.segments(feet, tips, "surface", width=2.5, z=DOT + 0.5)

        noise = f"noise {math('p thin s^2')}"
        self.unit = [
            self.outline(self._unit, "ink"),
            plot.label(noise, lambda: self._in_plot(self.corner()), toward=(1, 1), gap=6),
        ]
        self.score = plot.label(
            lambda: f"{D} = {score(self.total() / self._unit())}",
            lambda: self._in_plot(self.square(self._larger)[2:].mean(axis=0)),
            "surface", toward=UP, gap=8, size=38,
        )  # fmt: skip
        self.parts: list[Node] = [self, self.bars, *self.unit, self.score]

    def _in_plot(self, screen: Floats) -> Floats:
        frame, window = self._tug.frame(), self._tug.window()
        shares = (screen - frame.at(0, 1)) / (frame.width, -frame.height)
        return np.asarray(window.low + shares * window.size)

    def stand_clear_of(self, clutter: Floats) -> None:
        """Stand in the emptiest part of the plot, with room for the labels above and below."""
        side = self.side(self._larger)
        room = emptiest(self._tug, max(side, 150), side + 100, among=clutter)
        self.corner.set(np.array([room.left, room.bottom - 46]))


class LinePlane(Plot):
    """Lines as points: their height at x = `at` across, and their slope up, among the loss contours.

    The view holds the contour on which √D is `reach`. Once `rounded` is 1, the contours are circles, and a
    length on screen is √D; the axes then no longer apply.
    """

    def __init__(self, parent: Group, box: Box, ruler: steering.Ruler, at: float, reach: float) -> None:
        self.ruler, self.reach, self.rounded = ruler, Signal(reach), Signal(0.0)
        self._oval = np.ptp(ruler.contours([1.0], at=at)[0], axis=0) / 2
        self._at = Derived(lambda: lerp(at, float(ruler.mean[0]), self.rounded()))
        low, high = ruler.readings([[0, -1.2 * reach], [0, 1.2 * reach]], at=0)[:, 1]
        across = Axis(f"height at the smallest {math('x')}" if at else "intercept", 0, 1)
        super().__init__(parent, box, across, Axis("slope", low, high))
        self.window = Derived(self._window)
        self.centre = Derived(lambda: ruler.readings([0, 0], at=self._at()))
        self.best = self.dots(self.centre, "fit", radius=8, z=FRONT + 2).shown()

    def _window(self) -> Window:
        frame, ruler = self.frame(), self.ruler
        sides = np.array([frame.width, frame.height])
        circle = ruler.units * sides / sides.min()
        # The margin holds a label outside the outermost contour.
        half = self.reach() * lerp(self._oval, circle, self.rounded()) / max(0.6, 1 - 100 / sides.min())
        (left, bottom), (right, top) = self.centre() - half, self.centre() + half
        return Window(left, right, bottom, top)

    def reach_out(self, reach: float) -> Tween:
        """Zoom, by a steady factor."""
        return self.reach.to(reach, geometric)

    def where(self, lines: Points) -> Floats:
        return self.ruler.readings(self.ruler.offsets(array(lines)), at=self._at())

    def contours(self, radii: Floats) -> list[Mark]:
        rings = Derived(lambda: self.ruler.contours(radii, at=self._at()))
        return [
            self.area(rings, "surface", opacity=0.06, z=GROUND + 1),
            self.path(rings, "surface", width=2, opacity=0.75, z=GROUND + 2),
        ]

    def contour_labels(self, radii: Floats, away_from: Floats) -> list[Mark]:
        """Each contour's D, just outside it, on the side opposite a line."""
        side = -np.copysign(1, self.ruler.offsets(away_from)[1])

        def label(radius: float) -> Mark:
            line = self.ruler.readings((0, side * radius), at=0)
            words = f"{D} = {score(radius**2) if radius == radii[-1] else number(radius**2)}"
            return self.label(words, lambda: self.where(line), "surface", toward=(0, -side), gap=5, size=28)

        return [label(radius) for radius in radii]

    def cloud(self, lines: Floats, done: Signal[float]) -> list[Mark]:
        """The first `done` of some lines as dots, and a ring round the latest."""
        so_far = Derived(lambda: self.where(lines[: int(done()) + 1]))
        return [self.dots(so_far, radius=6), self.dots(lambda: so_far()[-1], "ink", radius=13, ring=True)]

    def jump(self, line: Points, name: str) -> list[Mark]:
        """An arrow from the fit to another line, its dot, and its name."""
        end = Derived(lambda: self.where(line))
        return [
            self.arrow(self.centre, end, "ink", width=4),
            self.dots(end, "optimum", radius=9, z=DOT + 1),
            self.label(name, end, "optimum", toward=lambda: (0, np.sign(self.centre() - end())[1]), gap=12),
        ]

    def compass(self, line: Floats, turns: Signal[float]) -> list[Mark]:
        """The contour through a line as far as it has been swept, and the dot that sweeps it."""
        arc = Derived(lambda: self.where(self.ruler.turned(line, np.linspace(0, turns(), 97))))
        return [self.path(arc, "ink", width=3), self.dots(lambda: arc()[-1], "ink", radius=9, glow=True)]

    def length_label(self, line: Floats) -> Mark:
        """The length of the jump to a line, beside the arrow."""
        offset = self.ruler.offsets(line)
        side = offset[::-1] * np.copysign(1, -offset[0] * offset[1])
        words = number(np.hypot(*offset))
        return self.label(words, lambda: lerp(self.centre(), self.where(line), 0.76), toward=side, size=38)


def radii_up_to(last: float) -> Floats:
    """A few evenly spaced round numbers, and then `last`."""
    steps = np.array([1, 2, 3, 5, 10]) * 10 ** np.floor(np.log10(last / 4))
    step = steps[np.argmax(last / steps < 3.6)]
    return np.append(step * np.arange(1, int(last / step + 0.4)), last)
