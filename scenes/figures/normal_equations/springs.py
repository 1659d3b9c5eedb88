"""A line on springs, with their force and torque."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.normal_equations.loads import STYLES

from ols_core.arrays import Floats, Indices
from ols_core.formulas import unit_vectors
from ols_core.lessons.normal_equations import Load, SpringModel, damped_displacement
from olsanim.data import Dataset
from olsanim.stage.geometry import unit
from olsanim.stage.kit import (
    DOT,
    DOWN,
    FRONT,
    LINE,
    UP,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Mix,
    Radius,
    Role,
    Signal,
    TextSize,
    Tween,
    Width,
    lerp,
    math,
)
from olsanim.stage.panels.data import DataPlot, x_axis, y_axis
from olsanim.stage.shapes import Fills, Shape, Strokes

_MOST_SPRINGS = 60
_SPRINGS_IN_A_CROWD = 40
# A spring's corners: how far each is to the side, and how far along.
_ZIGZAG = np.array([0, 0, *[1, -1] * 5, 0, 0])
_ALONG = np.array([0, 0.12, *(0.12 + 0.76 * (np.arange(10) + 0.5) / 10), 0.88, 1])
_COIL_TO_WIRE = 3.3  # half the width of a coil, in widths of its wire
_FAR_OFF_SCREEN = 4000
_TORQUE_RADIUS = 62.0
_LONGEST_FORCE = 150.0
_LARGEST_HEAD = 30.0


class ExampleSpring(NamedTuple):
    """One spring with its force, and the arm from the hinge to it."""

    spring: list[Mark]
    arm: list[Mark]


class SpringPlot(DataPlot):
    """The rows, and a `line` given as its height at the hinge and its slope."""

    def __init__(
        self, parent: Group, box: Box, rows: Dataset, model: SpringModel, line: Signal[Floats]
    ) -> None:
        self._start = model
        self._line = line
        # Held here, the line has both a force and a torque on it.
        self.held = model.moved(-0.75, -0.6 * np.sign(model.mean))
        hinge_heights = [height for height, _ in (self.held, model.moved(0, -0.6), model.moved(0, 0.6))]
        margin = np.copysign(0.09 * np.ptp(np.append(rows.x, model.hinge)), model.mean)
        x = x_axis(rows, model.hinge - margin)
        y = y_axis(rows, *hinge_heights, pad=0.15)
        super().__init__(parent, box, rows, line, rescaling=model.rescaling, x=x, y=y)

        self.squeeze = Signal(1.0)
        self.coiled = Signal(0.0)
        self.spring_model = Derived(lambda: model.squeezed(self.squeeze()))
        self.loads = Derived(lambda: self.spring_model().loads(line()))
        self.held_loads = np.abs(model.loads(self.held))

        self._sprung = self._distinct[np.argsort(rows.x[self._distinct, 0])]
        self.has_every_spring = len(self._sprung) <= _MOST_SPRINGS
        if not self.has_every_spring:
            self._sprung = self._sprung[
                np.linspace(0, len(self._sprung) - 1, _SPRINGS_IN_A_CROWD).astype(int)
            ]
        self.springs = self.mark(lambda mark: self._springs(self._sprung, mark.drawn(), Width.HAIRLINE), LINE)
        self.squeezed_points = self.dots(
            lambda: self._places(self._distinct), radius=self._radii, opacity=0.7 if self._crowded else 1.0
        )

        self._hinge = Derived(lambda: np.array([model.hinge, line()[0]]))
        self.hinge = self.dots(self._hinge, "ink", z=FRONT + 1)
        self.load_arrows = [
            Mark(self, self._force_arrow, z=FRONT, clip=self.box),
            Mark(self, self._torque_arc, z=FRONT, clip=self.box),
        ]
        self.load_names = [
            self._load_name(Load.FORCE, lambda: max(self._force_length(), _TORQUE_RADIUS), UP),
            self._load_name(Load.TORQUE, lambda: -_TORQUE_RADIUS, (-np.sign(model.mean), 1)),
        ]

    def _places(self, rows: Indices) -> Floats:
        return self._start.squeeze_rows(self.rows.x[rows, 0], self.rows.y[rows], self.squeeze())

    def _springs(self, rows: Indices, drawn: float, width: float) -> list[Shape]:
        places = self._places(rows)
        feet = np.column_stack([places[:, 0], self.predict(self._line, places[:, :1])])
        starts = self.to_screen(places)
        stretches = np.clip(self.to_screen(feet), -_FAR_OFF_SCREEN, _FAR_OFF_SCREEN) - starts
        corners = starts[:, None] + stretches[:, None] * _ALONG[:, None] * drawn
        half_widths = np.minimum(np.abs(stretches[:, 1]) / 6, _COIL_TO_WIRE * width)
        corners[..., 0] += self.coiled() * np.outer(half_widths, _ZIGZAG)
        return [Strokes(corners, self.theme.rgba("residual", 0.9), width)]

    def example_spring(self) -> ExampleSpring:
        """The spring with the most torque while the line is held."""
        hinge = np.array([self._start.hinge, self.held[0]])
        points = self._places(self._sprung)
        feet = np.column_stack([points[:, 0], self.predict(self.held, points[:, :1])])
        arms = points[:, 0] - self._start.hinge
        stretches = points[:, 1] - feet[:, 1]
        index = int(np.abs(arms * stretches).argmax())
        point = points[index]
        foot = feet[index]
        inwards = (-np.sign(arms[index]), 0)
        spring = [
            self.mark(lambda mark: self._springs(self._sprung[[index]], mark.drawn(), Width.MEDIUM), DOT + 2),
            self.dots(point, radius=Radius.LARGE, z=DOT + 3),
            self.label(
                f"force {math('residual(e)')}",
                (point + foot) / 2,
                toward=inwards,
                gap=Gap.WIDE,
                size=TextSize.BODY,
            ),
        ]
        return ExampleSpring(spring, self._arm(hinge, foot, is_below=stretches[index] > 0))

    def _arm(self, hinge: Floats, foot: Floats, *, is_below: bool) -> list[Mark]:
        """A level arrow from the hinge to a spring's foot, which lies clear of the line."""
        clearance = 0.05 * self.window().size[1]
        level = min(hinge[1], foot[1]) - clearance if is_below else max(hinge[1], foot[1]) + clearance
        start = np.array([hinge[0], level])
        end = np.array([foot[0], level])
        return [
            self.path([hinge, start, end, foot], "column", width=Width.THIN, dash="dotted"),
            self.arrow(start, end, "column", width=Width.MEDIUM),
            self.label(
                f"arm {math('x')}",
                (start + end) / 2,
                "column",
                toward=DOWN if is_below else UP,
                gap=Gap.TIGHT,
                size=TextSize.BODY,
            ),
            self.label(f"{math('x')} = 0", hinge, toward=UP if is_below else DOWN, gap=Gap.WIDE),
            self.dots(hinge, "ink", z=FRONT + 1),
        ]

    def _share_of_held(self, load: Load) -> float:
        return float(self.loads()[load] / self.held_loads[load])

    def _curved_arrow(self, path: Floats, colour: Role) -> list[Shape]:
        """A thick arrow along a path on screen."""
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
        length = travelled[-1]
        if length < 2:
            return []
        head = min(_LARGEST_HEAD, 0.6 * length)
        tip = path[-1]
        neck = np.array([np.interp(length - head, travelled, coordinate) for coordinate in path.T])
        across, down = unit(tip - neck)
        side = 0.48 * head * np.array([down, -across])
        shaft = np.vstack([path[travelled < length - head], neck])
        rgba = self.theme.rgba(colour)
        return [
            Strokes([shaft], rgba, min(Width.HEAVY, head / 3)),
            Fills([np.array([tip, neck + side, neck - side])], rgba),
        ]

    def _force_length(self) -> float:
        return min(_LONGEST_FORCE, 0.28 * self.frame().height) * self._share_of_held(Load.FORCE)

    def _force_arrow(self, mark: Mark) -> list[Shape]:
        tail = self.to_screen(self._hinge())
        tip = tail + np.array(UP) * self._force_length() * mark.drawn()
        return self._curved_arrow(np.array([tail, tip]), STYLES[Load.FORCE].colour)

    def _torque_arc(self, mark: Mark) -> list[Shape]:
        """An arc round the hinge, centred on the side away from the rows. Anticlockwise is positive."""
        sweep = 4.4 * np.clip(self._share_of_held(Load.TORQUE), -1.3, 1.3) * mark.drawn()
        middle = np.pi if self._start.mean > 0 else 0.0
        angles = middle + sweep * np.linspace(-0.5, 0.5, 40)
        arc = self.to_screen(self._hinge()) + _TORQUE_RADIUS * unit_vectors(-angles)
        return self._curved_arrow(arc, STYLES[Load.TORQUE].colour)

    def _load_name(self, load: Load, pixels_up: Callable[[], float], side: tuple[float, float]) -> Mark:
        def place() -> Floats:
            return np.asarray(self._hinge() + self.window().size * (0, pixels_up() / self.frame().height))

        return self.label(STYLES[load].name, place, STYLES[load].colour, toward=side, size=TextSize.LABEL)

    def release(self) -> Tween:
        """Let the line swing to rest."""
        return self._line.to(
            self._start.optimum, lambda start, rest, time: lerp(rest, start, damped_displacement(time))
        ).steadily()

    def lines_through_the_mean(self, steeper: float) -> Mark:
        """A faint fan of lines, up to so much `steeper` and flatter than the best."""
        lines = self._start.lines_without(Load.FORCE, steeper * np.linspace(-1, 1, 9))
        return self.prediction(lines, Mix("fit", "background", 0.6), width=Width.THIN)

    def origin(self) -> list[Mark]:
        return [
            self.dots((0, 0), "ink", glow=True, z=FRONT),
            self.label("origin", (0, 0), toward=(1, 1)),
        ]


class RowTest:
    """One row singled out on the plot, with its gap to the line, and whether the line hits it."""

    def __init__(self, plot: SpringPlot, point: tuple[float, float], line: Callable[[], Floats]) -> None:
        x, y = point
        model = plot.spring_model()
        rounding = 1e-6 * model.y_spread
        height = Derived(lambda: float(plot.predict(line, np.array([[x]])).item()))
        self.is_hit = Derived(lambda: abs(y - height()) < rounding)
        rising = np.sign(model.slope)
        self.marks = [
            plot.segments(point, lambda: (x, height()), width=Width.THICK),
            plot.dots(point, z=DOT + 2),
            plot.dots(point, self.colour, radius=Radius.HUGE, ring=True, z=FRONT),
            plot.label(
                lambda: "hit" if self.is_hit() else "miss",
                point,
                self.colour,
                toward=lambda: (rising, 1) if y - height() < rounding else (-rising, -1),
                gap=Gap.WIDE,
            ),
        ]

    def colour(self) -> Role:
        return "fit" if self.is_hit() else "residual"
