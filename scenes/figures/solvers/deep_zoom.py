"""The deep zoom that separates answers which seem to agree."""

import numpy as np
from olsanim.scenes.figures.solvers.styles import STYLES

from ols_core.arrays import Floats
from ols_core.lessons.solvers import ITERATIVE, Solver, SolverResults, separating_zoom
from ols_core.singular import round_near
from olsanim.stage.kit import (
    DOWN,
    FRONT,
    RIGHT,
    UP,
    Gap,
    Mark,
    Signal,
    Tween,
    Width,
    Window,
    number,
    short_name,
)
from olsanim.stage.panel import Panel
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.shapes import Shape, Strokes

_VISIBLE_GAP = 0.045  # the share of half a panel at which two dots are seen to be two
_OUTLINE = ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))


class DeepZoom:
    """A zoom by powers of ten on the optimum, on the map and in the data plot at once.

    It goes `depth` powers deep. The solvers in `separated` can then be told from the optimum.
    """

    def __init__(self, bowl: BowlView, plot: DataPlot, results: SolverResults) -> None:
        self._bowl = bowl
        self._plot = plot
        self._answers = {solver: results[solver].coefficients for solver in Solver}
        self._optimum = bowl.problem().optimum
        self._rim = bowl.rim()
        self.whole_map = bowl.whole()
        self.power = Signal(0.0)

        errors = np.array(list(self._answers.values())) - self._optimum
        gaps = np.abs(errors / (self.whole_map.size / 2)).max(axis=1)
        deepest = min(_deepest_zoom(self.whole_map), _deepest_zoom(plot.window()))
        self.depth = separating_zoom(gaps, most=deepest)
        self.all_coincide = bool(gaps.max() < _VISIBLE_GAP)
        self.separated = tuple(
            solver for solver, gap in zip(Solver, gaps, strict=True) if gap * 10.0**self.depth > _VISIBLE_GAP
        )
        self._focus = self._clearest_point()
        self._close_map = _magnified(self.whole_map, self._optimum, self.depth)
        self._close_plot = _magnified(plot.window(), self._focus, self.depth)

        self.dots = [
            bowl.dots(bowl.on_floor(self._answers[solver]), style.colour, radius=style.radius, z=FRONT)
            for solver, style in STYLES.items()
        ]
        self.frames = [self._frames(bowl, bowl.on_floor(self._optimum)), self._frames(plot, self._focus)]
        self.labels = self._labels()
        # Deep in the zoom, ticks are a puzzle of offsets, so scale bars stand in for them.
        self.replaced_axes = [bowl.axes, plot.axes] if self.depth else []
        self.scale_bars = [*self._map_scale_bar(), *self._plot_scale_bar()] if self.depth else []

    def magnification(self) -> float:
        return float(10 ** self.power())

    def zoom_in(self) -> Tween:
        self._bowl.window.set(lambda: _magnified(self.whole_map, self._optimum, self.power()))
        x_low, x_high, y_low, y_high = self._close_plot
        return (
            self.power.to(float(self.depth))
            & self._bowl.cut_at(self._rim / 100.0**self.depth)
            & self._plot.zoom((x_low, x_high), (y_low, y_high))
        )

    def zoom_out(self) -> Tween:
        return self.power.to(0.0) & self._bowl.cut_at(self._rim) & self._plot.zoom()

    def _clearest_point(self) -> Floats:
        """The point of the best line, well among the rows, where it and the others are best told apart."""
        x = self._plot.rows.x
        xs = x.min() + np.ptp(x) * np.linspace(0.25, 0.75, 9)
        lines = np.array([self._optimum, *(self._answers[solver] for solver in self.separated)])
        heights = self._plot.predict(lines, xs[:, None])
        narrowest_gaps = np.diff(np.sort(heights, axis=0), axis=0).min(axis=0, initial=np.inf)
        clearest = narrowest_gaps.argmax()
        return np.array([xs[clearest], heights[0, clearest]])

    def _frames(self, panel: Panel, centre: Floats) -> Mark:
        """The outlines of the view at the next two powers of ten."""

        def build(_: Mark) -> list[Shape]:
            middle = panel.to_screen(centre)
            corners = np.array([panel.frame().at(*corner) for corner in _OUTLINE])
            shapes: list[Shape] = []
            for size in 10.0 ** (self.power() % 1 - np.array([1, 2])):
                fading_in = (size - 0.02) / 0.06
                fading_out = (0.95 - size) / 0.3
                opacity = 0.6 * min(1.0, fading_in, fading_out)
                if opacity > 0:
                    outline = middle + (corners - middle) * size
                    shapes.append(Strokes([outline], panel.theme.rgba("ink", opacity), Width.HAIRLINE))
            return shapes

        return panel.mark(build)

    def _map_scale_bar(self) -> list[Mark]:
        bowl = self._bowl
        window = self._close_map
        length = round_near(window.size[0] / 5)
        start = bowl.on_floor(window.low + 0.05 * window.size)
        return [
            bowl.segments(start, start + np.array([length, 0, 0]), "ink", width=Width.THICK),
            bowl.label(f"{number(length)} of intercept", start, toward=(1, -1)),
        ]

    def _plot_scale_bar(self) -> list[Mark]:
        """It stands in the left corner that the lines leave empty."""
        plot = self._plot
        window = self._close_plot
        length = round_near(window.size[1] / 5)
        _, slope = self._optimum
        foot = window.low + window.size * (0.01, 0.75 if slope > 0 else 0)
        top = foot + np.array([0, length])
        return [
            plot.segments(foot, top, "ink", width=Width.THICK),
            plot.label(f"{number(length)} of {short_name(plot.rows.y_name)}", (foot + top) / 2, toward=RIGHT),
        ]

    def _labels(self) -> list[Mark]:
        """A name for each separated solver in both panels, and one for those that are still together."""
        bowl = self._bowl
        slope_error = sum(self._answers[solver][1] - self._optimum[1] for solver in self.separated)
        their_side = UP if slope_error > 0 else DOWN
        other_side = DOWN if slope_error > 0 else UP
        centre = bowl.on_floor(self._optimum)
        labels = [bowl.label(self._name_of_the_rest(), centre, "column", toward=other_side, gap=Gap.WIDE)]
        for solver in self.separated:
            style = STYLES[solver]
            place = bowl.on_floor(self._answers[solver])
            labels.append(bowl.label(style.name, place, style.colour, toward=their_side))
            labels.append(self._line_label(solver))
        return labels

    def _name_of_the_rest(self) -> str:
        if not self.separated:
            return "all five"
        if self.separated == ITERATIVE:
            return "the direct three"
        return "the rest"

    def _line_label(self, solver: Solver) -> Mark:
        """A solver's name, on the side of its line that faces away from the best line."""
        style = STYLES[solver]
        answer = self._answers[solver]
        x = (self._close_plot.x_low + self._close_plot.x_high) / 2
        height, best_height = self._plot.predict([answer, self._optimum], np.array([[x]])).ravel()
        down = 1.0 if height < best_height else -1.0
        _, slope = answer
        return self._plot.label(style.name, (x, height), style.colour, toward=(down * np.sign(slope), down))


def _deepest_zoom(window: Window) -> int:
    """The power of ten at which a window is still a thousand roundings wide."""
    relative_size = window.size / np.abs([window.low, window.high]).max(axis=0)
    return int(13 + np.log10(relative_size.min()))


def _magnified(window: Window, centre: Floats, power: float) -> Window:
    """A window magnified by a power of ten, about a point that stays where it is on screen."""
    x_low, y_low = centre + (window.low - centre) / 10.0**power
    x_high, y_high = centre + (window.high - centre) / 10.0**power
    return Window(x_low, x_high, y_low, y_high)
