"""Answers that agree: lines that share one place, and the deep zoom that parts them."""

from collections.abc import Sequence

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons import solvers as roads
from ols_core.singular import round_near
from olsanim.stage.marks import FRONT, Mark
from olsanim.stage.numerals import number
from olsanim.stage.panel import Panel
from olsanim.stage.panels.bowl import BowlView
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.plot import Window
from olsanim.stage.shapes import Shape, Strokes
from olsanim.stage.signals import Signal, Tween
from olsanim.stage.theme import Role, TextSize

_WIDTHS = 11.0, 11.0, 11.0, 6.0, 2.5
_RADII = 17.0, 17.0, 17.0, 11.0, 7.0
_VISIBLE = 0.045  # the share of half a panel at which two dots are seen to be two


def nested_lines(plot: DataPlot, lines: Floats, colours: Sequence[Role]) -> list[Mark]:
    """Each kind of road has a thinner line than the last, so that all show even where they coincide."""
    return [
        plot.prediction(line, colour, width=width)
        for line, colour, width in zip(lines, colours, _WIDTHS, strict=True)
    ]


class DeepZoom:
    """A zoom by powers of ten on the optimum, on the map and in the data plot at once, for five answers.

    It goes `depth` powers deep. `apart` lists the answers that can then be told from the optimum.
    """

    def __init__(self, bowl: BowlView, plot: DataPlot, found: Floats, colours: Sequence[Role]) -> None:
        self._bowl, self._plot, self._found, self._colours = bowl, plot, found, colours
        self._best, self._rim, self._view = bowl.problem().optimum, bowl.rim(), plot.window()
        self.whole, self.power = bowl.whole(), Signal(0.0)
        gaps = np.abs((found - self._best) / (self.whole.size / 2)).max(axis=1)
        # The zoom stops while each panel is still a thousand roundings wide.
        widths = (
            window.size / np.abs([window.low, window.high]).max(axis=0) for window in (self.whole, self._view)
        )
        self.depth = roads.parting_zoom(gaps, most=int(13 + np.log10(min(map(min, widths)))))
        self.coincide = bool(gaps.max() < _VISIBLE)
        self.apart: list[int] = np.flatnonzero(gaps * 10.0**self.depth > _VISIBLE).tolist()
        self._focus = self._clearest_point()
        self.dots = [
            bowl.dots(bowl.on_floor(answer), colour, radius=radius, z=FRONT)
            for answer, colour, radius in zip(found, colours, _RADII, strict=True)
        ]
        # Deep in the zoom, ticks are a puzzle of offsets, so bars stand in for them.
        self.axes = [bowl.axes, plot.axes] if self.depth else []
        self.frames = [self._frames(bowl, bowl.on_floor(self._best)), self._frames(plot, self._focus)]

    def _clearest_point(self) -> Floats:
        """The point of the best line, well among the rows, where it and the strays are best told apart."""
        xs = np.linspace(self._plot.rows.x.min(), self._plot.rows.x.max(), 17)[4:-4, None]
        ys = self._plot.predict(np.vstack([self._best, self._found[self.apart]]), xs)
        clearest = np.diff(np.sort(ys, axis=0), axis=0).min(axis=0, initial=np.inf).argmax()
        return np.array([xs[clearest, 0], ys[0, clearest]])

    def _frames(self, panel: Panel, centre: Floats) -> Mark:
        """The outlines of the view at the next powers of ten."""

        def build(_: Mark) -> list[Shape]:
            middle, frame, shapes = panel.to_screen(centre), panel.frame(), list[Shape]()
            corners = np.array([frame.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))])
            for size in 10.0 ** (self.power() % 1 - np.array([1, 2])):
                if (strength := min(1.0, (size - 0.02) / 0.06, (0.95 - size) / 0.3)) > 0:
                    outline = middle + (corners - middle) * size
                    shapes.append(Strokes([outline], panel.theme.rgba("ink", 0.6 * strength), 2))
            return shapes

        return panel.mark(build)

    def dive(self) -> Tween:
        self._bowl.window.set(lambda: _shrunk(self.whole, self._best, self.power()))
        close = _shrunk(self._view, self._focus, self.depth)
        deeper = self.power.to(float(self.depth)) & self._bowl.cut_at(self._rim / 100.0**self.depth)
        return deeper & self._plot.zoom(close[:2], close[2:])

    def climb(self) -> Tween:
        """Take the map back out."""
        return self.power.to(0.0) & self._bowl.cut_at(self._rim)

    def verdict(self, names: Sequence[str]) -> str:
        """What the end of the dive shows."""
        view = f"Magnified ×{10**self.depth:,}" if self.depth else "At this scale"
        strays = " and ".join(names[index] for index in self.apart)
        misses = f"{strays} {'misses' if len(self.apart) == 1 else 'miss'} the bottom"
        return f"{view}, {misses if strays else 'all five agree'}."

    def scale_bars(self, y_name: str) -> list[Mark]:
        """For the end of the dive: a round length of intercept on the map, and of y in the plot."""
        if not self.depth:
            return []
        bowl, plot = self._bowl, self._plot
        window, view = bowl.window(), plot.window()
        across, up = round_near(window.size[0] / 5), round_near(view.size[1] / 5)
        low, foot = window.low + 0.05 * window.size, view.low + view.size * (0.01, 0.75 * (self._best[1] > 0))
        start, end, top = (
            bowl.on_floor(low),
            bowl.on_floor(low + np.array([across, 0])),
            foot + np.array([0, up]),
        )
        return [
            bowl.segments(start, end, "ink", width=5),
            bowl.label(f"{number(across)} of intercept", start, toward=(1, -1), gap=18, size=TextSize.SMALL),
            plot.segments(foot, top, "ink", width=5),
            plot.label(
                f"{number(up)} of {y_name}", (foot + top) / 2, toward=(1, 0), gap=18, size=TextSize.SMALL
            ),
        ]

    def labels(self, names: Sequence[str], the_rest: str) -> list[Mark]:
        """A name for each stray in both panels, and one for those that are still together."""
        bowl, (x, y), centre = self._bowl, self._focus, self._bowl.on_floor(self._best)
        strays = bowl.on_floor(self._found[self.apart].mean(axis=0) if self.apart else self._best)
        is_above = bowl.to_screen(strays)[1] < bowl.to_screen(centre)[1]
        marks = [bowl.label(the_rest, centre, self._colours[0], toward=(0, 1 if is_above else -1), gap=26)]
        for index in self.apart:
            answer, name, colour = self._found[index], names[index], self._colours[index]
            height = self._plot.predict(answer, np.array([[x]])).item()
            down = 1.0 if height < y else -1.0
            marks += [
                bowl.label(name, bowl.on_floor(answer), colour, toward=(0, -1 if is_above else 1), gap=18),
                self._plot.label(
                    name, (x, height), colour, toward=(down * np.sign(answer[1]), down), size=TextSize.SMALL
                ),
            ]
        return marks


def _shrunk(window: Window, towards: Floats, power: float) -> Window:
    """A window magnified by a power of ten, about a point that stays where it is on screen."""
    low, high = (towards + (corner - towards) / 10.0**power for corner in (window.low, window.high))
    return Window(low[0], high[0], low[1], high[1])
