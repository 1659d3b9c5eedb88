"""A contour map that turns until its valley lies level, with marks for the optimisers that run down it."""

import numpy as np
from numpy.typing import ArrayLike

from ols_core import Run
from ols_core.arrays import Floats, Indices
from ols_core.lessons.optimizers import Race
from ols_core.optimizers import BatchRun, MomentumRun, batch_bowl
from ols_core.problem import Problem
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, Overlay, Points, array
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.progress import so_far
from olsanim.stage.plot import Window
from olsanim.stage.signals import Derived, Live, Signal, read
from olsanim.stage.theme import Colour, Role

PARTS: dict[str, Role] = {"along": "ink", "across": "surface"}


def phase(clock: float, start: float, end: float) -> float:
    """How far through its share of the current step a motion is, eased."""
    done = min(1.0, max(0.0, (clock % 1 - start) / (end - start)))
    return done * done * (3 - 2 * done)


def stepped(clock: float) -> float:
    """The step to show while a clock runs slowly: each move waits until its reasons have been drawn."""
    return int(clock) + phase(clock, 0.62, 0.95)


class ValleyMap(BowlView):
    """As `levelled` goes to 1, the coordinates become the error along the valley and across it.

    Its own marks take all the coefficients, and turn with the map.
    """

    def __init__(self, parent: Group, box: Box, space: CoefficientSpace, rim: float) -> None:
        self._plane, self.levelled = space.plane, Signal(0.0)
        flat = space.plane.bowl
        self._turn = Derived(lambda: flat.aligning_rotation(self.levelled()))

        def turned() -> Problem:
            return Problem(flat.factor @ self._turn().T, (1 - self.levelled()) * flat.optimum, flat.minimum)

        def name(axis: int) -> str:
            """Part-way round, the coordinates have no names."""
            if self.levelled() < 1:
                return "" if self.levelled() else space.axis_names[axis]
            return f"across the valley{self._distortion()}" if axis else "along the valley"

        super().__init__(parent, box, turned, rim, (lambda: name(0), lambda: name(1)))
        self.contours.shown()

    def _distortion(self) -> str:
        width, height = self.window().size
        stretch = width / height / self._aspect()
        if 0.9 < stretch < 1.1:
            return ", to scale"
        times = max(stretch, 1 / stretch)
        return f", {'stretched' if stretch > 1 else 'squashed'} {number(round(times, int(times < 3)))}×"

    def at(self, coefficients: Points) -> Floats:
        error = self._plane.project(array(coefficients) - self._plane.problem.optimum)
        return np.asarray(self.problem().optimum + error @ self._turn().T)

    def place(self, coefficients: Points) -> Floats:
        return self.on_floor(self.at(coefficients))

    def pushes_and_moves(self, run: MomentumRun, steps: int) -> tuple[Floats, Floats]:
        """For a run's first steps, how far each goes along the levelled map and up it."""
        pushes = self._plane.problem.optimum + run.pushed[:steps]
        return self.at(pushes), self.at(pushes + run.carried[:steps])

    def holding(self, *paths: ArrayLike, pad: float = 0.1) -> Window:
        """A window round all but the wildest coefficients, with the valley's floor across its middle."""
        reach = np.linalg.norm(self._plane.bowl.half_axes[::-1], axis=1) * self._first_rim**0.5 * (1.2, 1.6)
        points = np.clip(self.at(np.vstack(paths)), -reach, reach)
        return Window.around([points, points * (1, -1)], pad)

    def close_up(self, *paths: ArrayLike, pad: float) -> Window:
        """A window round some coefficients, in which angles and lengths are true."""
        return self.one_scale(Window.around(self.at(np.vstack(paths)), pad))

    def following(self, window: Window) -> Live[Window]:
        """A window of the levelled map that travels with the optimum as the map is turned back."""
        return lambda: Window(*(window + np.repeat(self.problem().optimum, 2)))

    def track(self, start: Floats, *, beyond: float = 0.2, height: float = 2.6) -> Window:
        """A window from a start to `beyond` the optimum, in multiples of the start's own error."""
        along, across = np.abs(self.at(start))
        return Window(-1.14 * along, beyond * along, -height * across, height * across)

    def rounded(self, start: Floats) -> Window:
        """A window in which the levelled contours are circles, and the one through a start just fits."""
        along, across = np.linalg.norm(self._plane.bowl.half_axes[::-1], axis=1)
        radius, aspect = 1.08 * self.problem().excess(self.at(start)) ** 0.5, self._aspect()
        width, height = radius * along * max(aspect, 1), radius * across * max(1 / aspect, 1)
        return Window(-width, width, -height, height)

    def ellipse_axes(self) -> Mark:
        ends = self._plane.bowl.half_axes[:, None] * np.array([[-4], [4]]) * self.rim() ** 0.5
        lines = self._plane.lift(self._plane.bowl.optimum + ends)
        return self.path(lambda: self.place(lines), "muted", width=2, dash="dashed")

    def error_parts(self, coefficients: Points) -> list[Mark]:
        """On the levelled map: arrows from the optimum along the valley and then across, and their names."""
        tip = Derived(lambda: self.place(coefficients))
        corner = Derived(lambda: tip() * (1, 0, 0))
        along, across = PARTS.values()
        return [
            self.arrow(np.zeros(3), corner, along, width=6.5),
            self.arrow(corner, tip, across, width=6.5),
            self.label("along", lambda: corner() * 0.3, along, toward=DOWN, size=36),
            self.label("across", tip, across, toward=(1, -1), gap=24, size=36),
        ]

    def walk(self, run: Live[Run], step: Live[float], colour: Colour, *, z: float = LINE) -> list[Mark]:
        """A run's trail so far, and a dot at its head."""
        walked = Derived(lambda: self.at(so_far(read(run).path, read(step))))
        return [*self.trail(walked, colour, z=z), self.marker(lambda: walked()[-1], colour, raised=0.0)[-1]]

    def tag(self, name: str, run: Run, step: int, colour: Colour) -> list[Mark]:
        """A name well below a run's step, or the one before if that is lower, on a thread."""
        point = min(self.place([run.at(step - 1), run.at(step)]), key=lambda each: each[1])
        end = Derived(lambda: point - (0, 0.15 * self.window().size[1], 0))
        return [
            self.segments(point, end, colour, width=1.5),
            self.label(name, end, colour, toward=DOWN, gap=4, size=36),
        ]

    def name_peak(self, name: str, run: Run, colour: Colour) -> Mark:
        """A label on the highest of a run's early turns."""
        early = self.place(run.path[min(2, run.steps - 1) : 16])
        return self.label(name, early[early[:, 1].argmax()], colour, toward=(1, -1), size=36)

    def move(self, start: Floats, move: Points, colour: Live[Colour]) -> list[Mark]:
        """An arrow, and its two legs along the axes."""
        ends = Derived(lambda: self.place([start, start + array(move)]))
        legs = self.path(
            lambda: [ends()[0], (ends()[1, 0], *ends()[0, 1:]), ends()[1]], colour, width=2.5, dash="dashed"
        )
        return [self.arrow(lambda: ends()[0], lambda: ends()[1], colour, width=7), legs]

    def line_search(self, run: Run, step: Live[float]) -> list[Mark]:
        """The line of a run's first step, and the walker's contour, which shrinks until they just touch."""
        start, end = self.at(run.path[:2])
        level = Derived(lambda: self.problem().excess(self.at(run.at(min(read(step), 1.0)))))
        line = start + np.array([[-6], [7]]) * (end - start)
        return [
            self.path(lambda: self.clipped(line), "ink", width=2.5, dash="dashed"),
            self.path(lambda: self.clipped(self.problem().contours(level(), 241)[0]), "residual", width=3.5),
        ]

    def square_corner(self, run: Run) -> Mark:
        """The angle between a run's first two steps, measured on the screen."""
        start, corner, end = self.to_screen(self.place(run.path[:3]))
        return Overlay(self, self.box()).shown().right_angle(corner, start, end, size=32)

    def momentum_arrows(
        self, run: MomentumRun, clock: Signal[float], steps: int, *, ahead: bool
    ) -> list[Mark]:
        """The first steps as two arrows each, in turn. With `ahead`, a ring where the gradient is read."""
        here = run.path[:-1][:steps]
        corners = self.place([here, here + run.carried[:steps], run.path[1 : steps + 1]])
        k = Derived(lambda: min(int(clock()), len(here) - 1))

        def arrows(leg: int, name: str, colour: Role) -> list[Mark]:
            tails, tips = corners[leg : leg + 2]
            grown = Derived(
                lambda: phase(clock(), 0.3 * leg, 0.3 * leg + 0.3) if clock() < len(here) else 1.0
            )
            tip = Derived(lambda: tails[k()] + grown() * (tips - tails)[k()])

            def side() -> tuple[float, float]:
                """Square to the arrow: the carry's name goes on its left, and the push's on its right."""
                across, down = np.diff(self.to_screen([tails[k()], tips[k()]]), axis=0)[0]
                return (down, -across) if (down > 0) == bool(leg) else (-down, across)

            return [
                self.arrow(lambda: tails[: k()], lambda: tips[: k()], colour, width=4.5, opacity=0.5),
                self.arrow(lambda: tails[k()], tip, colour, width=7, z=FRONT + 3),
                self.label(
                    lambda: name * (grown() > 0.5 and k() + leg > 0), lambda: (tails + tips)[k()] / 2, colour,
                    toward=side,
                    gap=20, size=36,
                ),
            ]  # fmt: skip

        marks = [*arrows(0, f"carry {math('μ v')}", "ink"), *arrows(1, f"push {math('-η ∇L')}", "residual")]
        ring = self.dots(
            lambda: corners[1, k()], "residual", radius=lambda: 21 * phase(clock(), 0.15, 0.3), ring=True
        )
        return [*marks, ring] if ahead else marks

    def batch_contours(self, race: Race, run: BatchRun, clock: Signal[float], steps: int) -> list[Mark]:
        """The first batches' own bowls in turn, as the contour through the iterate and two inside it."""

        def contours(rows: Indices, here: Floats) -> Floats:
            bowl = batch_bowl(race.design[rows], race.y[rows], through=here, axes=self._plane.axes)
            rings = bowl.contours(bowl.excess(np.zeros(2)) * np.array([1, 4 / 9, 1 / 9]), 161)
            return self.place(here + rings @ self._plane.axes)

        bowls = np.array(list(map(contours, run.batches[:steps], run.path)))
        k = Derived(lambda: min(int(clock()), len(bowls) - 1))
        presence = Derived(lambda: phase(clock(), 0, 0.25) if clock() < steps else 1.0)
        return [
            self.path(lambda: bowls[k()], "residual", width=3.5, opacity=presence),
            self.label(
                "this batch’s bowl",
                lambda: self.on_floor(self.window().low),
                "residual",
                toward=(1, -1),
                size=36,
            ),
        ]

    def swarm(self, run: Run, step: Signal[float], hold: int, colour: Colour) -> list[Mark]:
        """The latest iterates as a cloud. Those just before step `hold` stay behind, with a label."""
        points, spread = self.place(run.path), hold // 3
        stride = max(1, spread // 150)

        def before(end: int) -> Floats:
            return points[max(0, end - spread) // stride * stride : end + 1 : stride]

        fixed = before(hold)
        return [
            self.dots(fixed, "muted", radius=4.5, opacity=lambda: 0.6 * (step() > hold), z=LINE),
            self.dots(lambda: before(int(step())), colour, radius=4.5, opacity=0.75),
            self.label(
                "at the fixed rate", np.quantile(fixed, 0.05, axis=0), "muted", toward=(-1, 0), gap=24
            ),
        ]

    def round_the_bottom(self, coefficients: Floats) -> Window:
        """A window centred on the optimum that holds some coefficients."""
        along, across = 1.2 * np.abs(self.at(coefficients)).max(axis=0)
        return Window(-along, along, -across, across)

    def goal(self) -> list[Mark]:
        self.optimum.z = FRONT + 1
        return [
            self.optimum,
            self.label(
                "best", lambda: self.on_floor(self.problem().optimum), "optimum", toward=(1, -1), gap=22
            ),
        ]
