"""A line on springs, with their force and torque."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats, Indices
from ols_core.lessons.normal_equations import Balance, left_to_settle
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, unit
from olsanim.stage.layout import Layout
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import UP
from olsanim.stage.panels.data import DataPlot, x_axis, y_axis
from olsanim.stage.panels.lines import along_lines, clearest, line_label
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.theme import Mix, Role

MOST_SPRINGS = 60
PULLS: tuple[tuple[str, Role], ...] = (("force", "ink"), ("torque", "rival"))
_ZIGZAG = np.array([0, 0, *[1, -1] * 5, 0, 0])
_ALONG = np.array([0, 0.12, *(0.12 + 0.76 * (np.arange(10) + 0.5) / 10), 0.88, 1])
_ARC_RADIUS, _LONGEST_ARROW = 62.0, 150.0


def beside_matrices(layout: Layout, has_room: Callable[[Box], bool]) -> list[Box]:
    """Boxes for matrices and for the plot: side by side, unless the numbers are too long for that."""
    body = layout.body
    beside = body.columns(0.52, 0.48) if layout.is_wide else body.columns(0.6, 0.4, gap=30)
    return beside if has_room(beside[0]) and not layout.is_tall else body.rows(0.5, 0.5, gap=8)


def beside_formulas(layout: Layout) -> list[Box]:
    """Boxes for a few long lines and for the plot, which even a square frame has to stack."""
    body = layout.body
    return body.columns(0.48, 0.52, gap=44) if body.width > 1200 else body.rows(0.37, 0.63, gap=8)


class SpringPlot(DataPlot):
    """The rows, and a `line` given as its height at the hinge and its slope."""

    def __init__(self, stage: Group, box: Box, rows: Dataset, balance: Balance, line: Signal[Floats]) -> None:
        self._balance, self._line = balance, line
        # Held here, the line has both a force and a torque on it.
        self.held = balance.moved(-0.75, -0.6 * np.sign(balance.mean))
        hinge_heights = self.held[0], *(balance.moved(0, tilt)[0] for tilt in (-0.6, 0.6))
        margin = np.copysign(0.09 * np.ptp(np.append(rows.x, balance.hinge)), balance.mean)
        x, y = x_axis(rows, balance.hinge - margin), y_axis(rows, *hinge_heights, pad=0.15)
        super().__init__(stage, box, rows, line, rescaling=balance.rescaling, x=x, y=y)
        self.squeeze, self.coiled = Signal(1.0), Signal(0.0)
        self.balance = Derived(lambda: balance.squeezed(self.squeeze()))
        self.pull = Derived(lambda: self.balance().pull(line()))
        self.strongest = np.abs(balance.pull(self.held))

        by_x = self._distinct[np.argsort(rows.x[self._distinct, 0])]
        self.has_every_spring = len(by_x) <= MOST_SPRINGS
        self._sprung = by_x if self.has_every_spring else by_x[np.linspace(0, len(by_x) - 1, 40).astype(int)]
        self.springs = self.mark(lambda mark: self._springs(self._sprung, mark.drawn(), 1.0), LINE)
        self.squeezed = self.dots(
            lambda: self._places(self._distinct), radius=self._radii, opacity=0.7 if self._crowded else 1.0
        )
        hinge = Derived(lambda: np.array([balance.hinge, line()[0]]))
        self._hinge = Derived(lambda: self.to_screen(hinge()))
        self.force, self.torque = (
            Mark(self, build, z=FRONT, clip=self.box) for build in (self._force, self._torque)
        )
        self.hinge = self.dots(hinge, "ink", radius=9, z=FRONT + 1)
        self.forces = [self.force, self.torque, self.hinge]
        self.names = [self._name(0, hinge), self._name(1, hinge)]

    def _places(self, rows: Indices) -> Floats:
        """Squeezing slides each row along the best line, so that it keeps its residual."""
        x, balance = self.rows.x[rows, 0], self._balance
        shift = (self.squeeze() - 1) * (x - balance.hinge - balance.mean)
        return np.column_stack([x + shift, self.rows.y[rows] + shift * balance.optimum[1]])

    def _springs(self, rows: Indices, drawn: float, size: float) -> list[Shape]:
        places = self._places(rows)
        feet = np.column_stack([places[:, 0], self.predict(self._line, places[:, :1])])
        starts, ends = self.to_screen(places), np.clip(self.to_screen(feet), -4000, 4000)
        coils = starts[:, None] + (ends - starts)[:, None] * _ALONG[:, None] * drawn
        coils[..., 0] += self.coiled() * np.minimum(np.abs(ends - starts)[:, 1:] / 6, 6.0 * size) * _ZIGZAG
        return [Strokes(coils, self.theme.rgba("residual", 0.9), 1.8 * size)]

    def one_spring(self) -> tuple[list[Mark], list[Mark]]:
        """The spring with the most torque and its pull; then the hinge, and the arm from there."""
        x, hinge = self.rows.x[self._sprung], self._balance.hinge
        feet = self.predict(self.held, x)
        index = int(np.abs((x[:, 0] - hinge) * (self.rows.y[self._sprung] - feet)).argmax())
        row, outwards = self._sprung[[index]], np.sign(x[index, 0] - hinge)
        point, foot = self._places(row)[0], np.array([x[index, 0], feet[index]])
        pivot = np.array([hinge, self.held[0]])
        # The arm is level, and lies clear of the line on the side away from the spring.
        down = 1 if point[1] > foot[1] else -1
        level = down * min(down * pivot[1], down * foot[1]) - down * 0.05 * self.window().size[1]
        arm = np.array([pivot, (hinge, level), (foot[0], level), foot])
        spring = [
            self.mark(lambda mark: self._springs(row, mark.drawn(), 2.2), DOT + 2),
            self.dots(point, radius=10, z=DOT + 3),
            self.label(
                f"force {math('residual(e)')}", (point + foot) / 2, toward=(-outwards, 0), gap=26, size=40
            ),
        ]
        return spring, [
            self.path(arm, "column", width=2, dash="dotted"),
            self.arrow(arm[1], arm[2], "column", width=4),
            self.label(f"arm {math('x')}", arm[1:3].mean(axis=0), "column", toward=(0, down), gap=8, size=40),
            self.label(f"{math('x')} = 0", pivot, toward=(0, -down), gap=20),
            self.dots(pivot, "ink", radius=9, z=FRONT + 1),
        ]

    def _share(self, part: int) -> float:
        return float(self.pull()[part] / self.strongest[part])

    def _arrow(self, path: Floats, colour: Role) -> list[Shape]:
        """A thick arrow along a path on screen."""
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
        if travelled[-1] < 2:
            return []
        head, rgba = min(30.0, 0.6 * travelled[-1]), self.theme.rgba(colour)
        neck = np.array([np.interp(travelled[-1] - head, travelled, part) for part in path.T])
        side = 0.48 * head * unit(path[-1] - neck)[::-1] * (1, -1)
        shaft = np.vstack([path[travelled < travelled[-1] - head], neck])
        return [
            Strokes([shaft], rgba, min(8.0, head / 3)),
            Fills([np.array([path[-1], neck + side, neck - side])], rgba),
        ]

    def _force_length(self) -> float:
        return min(_LONGEST_ARROW, 0.28 * self.frame().height) * self._share(0)

    def _force(self, mark: Mark) -> list[Shape]:
        return self._arrow(
            self._hinge() - np.outer((0, mark.drawn()), (0, self._force_length())), PULLS[0][1]
        )

    def _torque(self, mark: Mark) -> list[Shape]:
        """An arc round the hinge, centred on the side away from the rows. Anticlockwise is positive."""
        sweep = 4.4 * np.clip(self._share(1), -1.3, 1.3) * mark.drawn()
        angles = np.pi * (self._balance.mean > 0) + sweep * np.linspace(-0.5, 0.5, 40)
        return self._arrow(
            self._hinge() + _ARC_RADIUS * np.column_stack([np.cos(angles), -np.sin(angles)]), PULLS[1][1]
        )

    def _name(self, part: int, hinge: Callable[[], Floats]) -> Mark:
        name, colour = PULLS[part]

        def place() -> Floats:
            pixels = -_ARC_RADIUS if part else max(self._force_length(), _ARC_RADIUS)
            return np.asarray(hinge() + self.window().size * (0, pixels / self.frame().height))

        return self.label(
            name, place, colour, toward=(-np.sign(self._balance.mean), 1) if part else UP, gap=12, size=36
        )

    def release(self, rest: Floats) -> Tween:
        """Let the line swing to rest."""
        return self._line.to(rest, lambda start, end, time: lerp(end, start, left_to_settle(time))).steadily()

    def others(self, library: Floats, wrong: Floats) -> list[Mark]:
        """The library's line, as a broad band under this one, and a wrong one: each as (intercept, slope)."""
        dots, step = np.column_stack([self.rows.x, self.rows.y]), np.array([self._balance.y_spread, 0])

        def named(words: str, line: Floats, colour: Role, away_from: Floats) -> Mark:
            clutter = np.vstack([dots, along_lines(self, np.array([library if line is wrong else wrong]))])
            along = clearest(self, line, away_from=away_from, among=clutter)
            return line_label(self, words, line, colour, along=along, away_from=away_from)

        # These two names stand off their line, to clear the rows that lie along it.
        above, below = library + 0.2 * step, library - 0.2 * step
        return [
            self.line(library, Mix("optimum", "background", 0.35), width=18, z=DOT - 1),
            named("by hand", above, "fit", library),
            named("library", below, "optimum", library),
            self.line(wrong, "ink", width=3, dash="dashed"),
            named("a guess", wrong, "ink", library),
        ]

    def fan(self, steeper: float) -> Mark:
        """Faint lines through the mean point."""
        lines = self._balance.without(0, steeper * np.linspace(-1, 1, 9))
        return self.prediction(lines, Mix("fit", "background", 0.6), width=2)

    def origin(self) -> list[Mark]:
        return [
            self.dots((0, 0), "ink", radius=9, glow=True, z=FRONT),
            self.label("origin", (0, 0), toward=(1, 1)),
        ]

    def ring(self, x: float, y: float, words: Callable[[], str], colour: Callable[[], Role]) -> list[Mark]:
        """One row singled out, with its gap to the line."""
        rising = np.sign(self._balance.optimum[1])
        foot = Derived(lambda: (x, self.predict(self._line, np.array([[x]]))[0]))
        return [
            self.segments((x, y), foot, width=5),
            self.dots((x, y), radius=8, z=DOT + 2),
            self.dots((x, y), colour, radius=17, ring=True, z=FRONT),
            self.label(
                words,
                (x, y),
                colour,
                toward=lambda: (
                    (rising, 1) if foot()[1] - y > -1e-6 * self._balance.y_spread else (-rising, -1)
                ),
                gap=20,
            ),
        ]
