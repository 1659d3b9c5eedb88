"""Three fits of the same rows, and one added point that tests them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from olsanim.scenes.figures.robust.methods import ALL_METHODS, LOSS_METHODS, Method

from ols_core.arrays import Floats
from ols_core.lessons.robust import RobustFits
from olsanim.data import Dataset
from olsanim.stage.geometry import unit
from olsanim.stage.kit import (
    DOT,
    FRONT,
    LEFT,
    RIGHT,
    Box,
    Colour,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Role,
    Signal,
    Switch,
    TextSize,
    Tween,
    Width,
    math,
    span,
    steady,
)
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.panels.lines import Named, points_on
from olsanim.stage.signals import Live, read
from olsanim.stage.text import words

_ARROW_LENGTH = 72.0
_ARROW_GROWS_OVER = 60.0  # this much of the point's way out of view, on screen


class NamedLine(NamedTuple):
    """A line, its name in the column on the right, and the dots that lead from one to the other."""

    stroke: Mark
    name: Mark
    leader: Mark


class Handle(NamedTuple):
    """The added point, in a ring of full weight. Out of view, it has an arrow and its place in words."""

    dot: Mark
    ring: Mark
    arrow: Mark
    place: Mark


class FitsPlot(Plot):
    """The `fits` of the rows and, while it `is_added`, of one more `point`.

    For each row and then the point, `weights` gives the area of its dot, and `lit` how bright it is.
    """

    def __init__(self, parent: Group, box: Box, rows: Dataset) -> None:
        super().__init__(parent, box, x_axis(rows), y_axis(rows))
        self.row_points = np.column_stack([rows.x, rows.y])
        self.clean = RobustFits.of(rows.x, rows.y)
        self.point = Signal(self.clean.inlier())
        self.is_added = Signal(False)
        self.fits = Derived(lambda: self.clean.with_point(self.point()) if self.is_added() else self.clean)
        self._ones = np.ones(rows.n + 1)
        self.weights: Switch[Floats] = Switch(self._ones)
        self.lit: Switch[Floats] = Switch(self._ones)

        widest = max(self._text_width(method.name) for method in ALL_METHODS.values())
        self._names_width = Gap.WIDER + Gap.NORMAL + widest
        self._line_ends: dict[Mark, Callable[[], Floats]] = {}
        self._name_heights = Derived(self._stack_names)
        self.points = self._row_dots()
        self.lines = {
            key: self.named_line(partial(self.coefficients, key), method)
            for key, method in LOSS_METHODS.items()
        }
        self.handle = self._handle()

    def coefficients(self, key: str) -> Floats:
        return self.fits().lines[key]

    def all_points(self) -> Floats:
        return np.vstack([self.row_points, self.point()])

    def foot(self, key: str) -> Floats:
        """Where one of the lines passes under the point."""
        x, _ = self.point()
        return np.array([x, self.fits().height(key, x)])

    def weigh_equally(self) -> Tween:
        return self.weights.to(self._ones)

    def light_rows(self) -> Tween:
        return self.lit.to(self._ones)

    def dim_rows(self) -> Tween:
        return self.lit.to(np.zeros_like(self._ones))

    # The view

    def view(self, box: Box, *also: Floats, below: float = 0.0, above: float = 0.0) -> Tween:
        """Move to a box, and show the rows and some other points, with shares of that height to spare."""
        return self._frame_points(box, np.vstack([self.row_points, *also]), below=below, above=above)

    def close_up(self, box: Box, low: Floats, high: Floats) -> Tween:
        """Move to a box, and show only two places of the point, one above the other, and the lines there."""
        x, _ = low
        either_side = x + np.ptp(self.clean.x) * np.array([-0.12, 0.12])
        lines = [points_on(line, either_side) for line in self.fits().lines.values()]
        return self._frame_points(box, np.vstack([low, high, *lines]), below=0.15, above=0)

    def _frame_points(self, box: Box, points: Floats, *, below: float, above: float) -> Tween:
        x, y = points.T
        left, right = span(x, 0.05)
        low, high = span(y, 0.1)
        tick_labels = 2.5 * self.theme.scaled(TextSize.SMALL)
        right += (right - left) * self._names_width / (box.width - self._names_width - tick_labels)
        up = (low - below * (high - low), high + above * (high - low))
        return self.box.to(box) & self.zoom((left, right), up, evenly=True)

    def per_pixel(self) -> Floats:
        """The plot's units in one unit of the screen, across and up."""
        return np.asarray(self.window().size / (self.frame().width, self.frame().height))

    def kept_in_view(self, point: Floats) -> Floats:
        """The nearest place in the part of the window that is clear of its edges and of the names."""
        window = self.window()
        low = window.low + self.per_pixel() * (0, Gap.WIDE)
        high = window.high - self.per_pixel() * (self._names_width, Gap.NORMAL)
        return np.asarray(np.clip(point, low, high))

    def _right_edge(self) -> float:
        """The x at which lines stop, and the names' column begins."""
        x, _ = self.kept_in_view(self.window().high)
        return float(x)

    def _text_width(self, text: str) -> float:
        return words(text, self.theme, (0, 0)).box.width

    # The rows and the point

    def _row_dots(self) -> Mark:
        radius = 1.1 * dot_radius(len(self.row_points))

        def opacities() -> Floats:
            brightness = 0.25 + 0.75 * self.lit()[:-1]
            return np.where(self.row_points[:, 0] <= self._right_edge(), brightness, 0)

        return self.dots(
            self.row_points, radius=lambda: radius * np.sqrt(self.weights()[:-1]), opacity=opacities
        )

    def _handle(self) -> Handle:
        edge = Derived(lambda: self.kept_in_view(self.point()))
        beyond = Derived(lambda: (self.point() - edge()) / self.per_pixel())
        gone = Derived(lambda: min(1.0, float(np.hypot(*beyond())) / _ARROW_GROWS_OVER))
        arrow = Derived(lambda: _ARROW_LENGTH * gone() * unit(beyond()) * self.per_pixel())
        drawn_at = Derived(lambda: edge() - arrow())

        def radius() -> float:
            return max(Radius.TINY / 2, Radius.HUGE * float(np.sqrt(self.weights()[-1])))

        return Handle(
            self.dots(drawn_at, "residual", radius=radius, z=FRONT + 1),
            self.dots(drawn_at, "residual", radius=Radius.HUGE, ring=True, z=FRONT + 1),
            self.arrow(lambda: edge() - 0.7 * arrow(), edge, "residual", width=Width.MEDIUM, opacity=gone),
            self.label(
                lambda: self._place_in_words(drawn_at()) if gone() == 1 else "",
                drawn_at,
                "residual",
                toward=LEFT,
                gap=Gap.WIDE,
            ),
        )

    def _place_in_words(self, drawn_at: Floats) -> str:
        x, y = self.point()
        in_full = f"far off, at ({steady(x, np.ptp(self.clean.x), 2)}, {steady(y, np.ptp(self.clean.y), 2)})"
        on_screen, _ = self.to_screen(drawn_at)
        fits = on_screen - self.frame().left > self._text_width(in_full) + Gap.WIDE
        return in_full if fits and self.x_axis.scale != "date" else "far off"

    def residuals(self) -> Named:
        """The rows' residuals from least squares, with the longest named."""
        line = self.clean.least_squares
        feet = np.column_stack([line.x, line.fitted])
        longest = np.abs(line.residuals).argmax()
        middle = (self.row_points[longest] + feet[longest]) / 2
        return Named(
            self.segments(self.row_points, feet),
            self.label(f"residual {math('e')}", middle, "residual", toward=RIGHT, size=TextSize.LABEL),
        )

    def point_residual(self) -> Named:
        """The point's residual from Huber's line."""
        foot = partial(self.foot, "huber")
        return Named(
            self.segments(self.point, foot, width=Width.MEDIUM),
            self.label(
                math("e"), lambda: (self.point() + foot()) / 2, "residual", toward=LEFT, size=TextSize.BODY
            ),
        )

    # Lines and their names

    def ends(self, line: Points) -> Floats:
        """The ends of a line, short of the room for names."""
        return points_on(array(line), [self.window().x_low, self._right_edge()])

    def band(self, line: Points, half: Live[float], colour: Role) -> Mark:
        """Everything within a vertical distance of a line."""

        def corners() -> Floats:
            left, right = self.ends(line)
            up = np.array([0, read(half)])
            return np.array([left + up, right + up, right - up, left - up])

        return self.area(corners, colour, opacity=0.17)

    def named_line(self, line: Points, method: Method) -> NamedLine:
        stroke = self.path(
            lambda: self.ends(line),
            method.colour,
            width=method.width,
            opacity=method.opacity,
            dash=method.dash,
            z=DOT + 1 + 1 / method.width,  # thin lines lie over broad ones
        )
        leader, name = self.name_in_column(method.name, line, method.colour)
        return NamedLine(stroke, name, leader)

    def name_in_column(self, text: str, line: Points, colour: Colour) -> Named:
        """A leader from where a line ends or leaves the plot, and a name in the column on the right."""
        end = partial(self._last_in_view, line)

        def place() -> Floats:
            across, _ = self.per_pixel()
            _, own_height = end()
            return np.array(
                [self._right_edge() + Gap.WIDER * across, self._name_heights().get(name, own_height)]
            )

        name = self.label(text, place, colour, toward=RIGHT, gap=Gap.TIGHT)
        self._line_ends[name] = end
        return Named(self.segments(end, place, colour, dash="dotted"), name)

    def _last_in_view(self, line: Points) -> Floats:
        (left, start), (right, stop) = self.ends(line)
        window = self.window()
        y = np.clip(stop, window.y_low, window.y_high)
        share = 1 if stop == start else np.clip((y - start) / (stop - start), 0, 1)
        return np.array([left + share * (right - left), y])

    def _stack_names(self) -> dict[Mark, float]:
        """Heights for the names on show: in the order of their lines, and clear of each other."""
        wanted = {name: end()[1] for name, end in self._line_ends.items() if name.opacity()}
        names = sorted(wanted, key=wanted.__getitem__)
        _, up = self.per_pixel()
        spacing = (self.theme.scaled(TextSize.SMALL) + Gap.NORMAL) * up
        steps = spacing * np.arange(len(names))
        # Names are clear of each other if their heights, less these steps, never fall.
        bases = np.array([wanted[name] for name in names]) - steps
        pushed_up = np.maximum.accumulate(bases)
        pushed_down = np.minimum.accumulate(bases[::-1])[::-1]
        window = self.window()
        lowest = window.y_low + spacing / 2
        highest = window.y_high - spacing * (len(names) - 0.5)
        heights = np.clip((pushed_up + pushed_down) / 2, lowest, highest) + steps
        return dict(zip(names, heights, strict=True))
