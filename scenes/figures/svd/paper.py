"""Graph paper that is a flat plot from the front, and can be laid down on a plane in 3D."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.singular import lay_down
from olsanim.stage.geometry import Box
from olsanim.stage.labels import thinned
from olsanim.stage.marks import GROUND, Group, Mark, hide, show
from olsanim.stage.panels.solids import Patch, slab
from olsanim.stage.plot import Window
from olsanim.stage.shapes import Fills, Shape, Strokes, TextShape
from olsanim.stage.signals import Derived, Live, Signal, Switch, Tween
from olsanim.stage.text import Text, words
from olsanim.stage.ticks import Ticks, ticks
from olsanim.stage.view3d import View3D

_SUNLIGHT = np.array([[1.0, 0.0], [0.0, 1.0], [0.18, -0.55]])  # from points in space to their shadows


def _outline(window: Window) -> Floats:
    left, right, low, high = window
    return np.array([[left, low], [right, low], [right, high], [left, high], [left, low]])


class Paper(View3D):
    """Give its marks points from `on_paper` or `on_plane`. Both axes always have one scale.

    `laid` runs from 0, upright, to 1, in the plane. In 3D the point `peak` is kept in view too. The axes
    have their `names` while `named` is 1, and `legend` is text in the top left corner.
    """

    def __init__(self, parent: Group, box: Box, window: Window, names: tuple[str, str]) -> None:
        super().__init__(parent, box, self._paper_corners, azimuth=0, elevation=0)
        self.laid, self.named, self.names = Signal(0.0), Signal(1.0), Signal(names)
        self.peak, self._asked = Signal(np.zeros(3)), Switch(window)
        self.window = Derived(lambda: self._filling(self._asked()))
        self._ticks = Derived(self._round_ticks)
        self.ground = slab(self, self._patch, np.eye(3)[:2], z=GROUND - 2)
        self.mark(lambda _: self._paper(), GROUND).shown()
        self._axes = Mark(self, lambda _: self._numbers() + self._titles(), z=GROUND + 1).shown()
        self.legend = Text(self, "", self._legend_box, anchor=(0, 0), size=34).shown()

    def look_at(self, points: ArrayLike, pad: float = 0.1) -> Tween:
        """Zoom until the paper just holds these points."""
        return self.cover(Window.around(points, pad))

    def cover(self, window: Live[Window]) -> Tween:
        return self._asked.to(window, lambda a, b, amount: self._filling(a).zoomed(self._filling(b), amount))

    def step_back(self) -> Tween:
        """Find the plane under the paper. Turn the camera at the same time, or it is seen edge-on."""
        return self.reframe(self._whole_scene) & show(self.ground)

    def close_up(self, point: Floats, reach: float) -> Tween:
        """Zoom in until only `reach` is left on each side of a point in space."""
        return self.reframe(point + reach * np.array([[-1, 0, 0], [1, 0, 0], [0, 0, -0.25], [0, 0, 0.25]]))

    def pick_up(self) -> Tween:
        """Seen from straight above, the plane becomes graph paper again. Follow this with `stand_up`."""
        return self.reframe(self._paper_corners) & hide(self.ground)

    def stand_up(self) -> None:
        """Lying paper from above and upright paper from the front are one picture, so nothing moves."""
        self.laid.set(0.0)
        self.elevation.set(0.0)

    def flatness(self) -> float:
        """1 for a flat plot, falling to 0 as soon as the plane appears."""
        return max(0.0, 1 - 4 * self.ground.opacity())

    def airborne(self) -> float:
        """The paper and its shadow melt into the plane as it lands."""
        return min(1.0, 8 * (1 - self.laid()))

    def on_paper(self, points: ArrayLike) -> Floats:
        _, _, front, back = self.window()
        return lay_down(points, share=self.laid(), back=back, front=front, lift=0.1 * (back - front))

    def on_plane(self, points: ArrayLike) -> Floats:
        where = np.asarray(points, dtype=float)
        return np.concatenate([where, np.zeros((*where.shape[:-1], 1))], axis=-1)

    def shadow(self, points: Floats) -> Floats:
        """Where points in space throw their shadows, pushed back onto the plane if they miss it."""
        edge = self.window()
        return self.on_plane(np.clip(points @ _SUNLIGHT, edge.low, edge.high))

    def inner_box(self) -> Box:
        return self.box().trim(left=84, top=50, right=14, bottom=80)

    def frame(self) -> Box:
        return self.inner_box() if self.flatness() == 1 else self.box()

    def obstacles(self) -> list[Box]:
        texts = [self.legend, self._axes] if self.flatness() < 1 else [self.legend]
        return [shape.ink for text in texts for shape in text.shapes() if isinstance(shape, TextShape)]

    def _camera(self) -> tuple[Floats, Floats]:
        # In 3D there are no ticks to leave room for.
        (matrix, offset), inner, box = super()._camera(), self.inner_box(), self.box().inset(6)
        depth = self.ground.opacity()
        grown = 1 + depth * (min(box.width / inner.width, box.height / inner.height) - 1)
        centre = inner.centre + depth * np.subtract(box.centre, inner.centre)
        return matrix * grown, (offset - inner.centre) * grown + centre

    def _filling(self, window: Window) -> Window:
        return window.widened(self.inner_box().width / self.inner_box().height)

    def _legend_box(self) -> Box:
        return self.box() if self.ground.opacity() == 1 else self.inner_box().inset(16)

    def _patch(self) -> Patch:
        return Patch(self.window().low, self.window().high, 0.0)

    def _paper_corners(self) -> Floats:
        return self.on_paper(_outline(self.window()))

    def _whole_scene(self) -> Floats:
        return np.vstack([self._paper_corners(), self._patch().outline, self.peak()])

    def _round_ticks(self) -> tuple[Ticks, Ticks]:
        """Both axes are ticked as if the paper were square, so that they take the same step."""
        window, inner = self.window(), self.inner_box()
        most, square = max(4, int(max(inner.width, inner.height) / 170)), window.widened(1.0)

        def along(low: float, high: float, start: float, end: float) -> Ticks:
            found = ticks("linear", start, end, most)
            kept = [
                pair for pair in zip(found.positions, found.labels, strict=True) if low <= pair[0] <= high
            ]
            return Ticks(tuple(place for place, _ in kept), tuple(label for _, label in kept), found.suffix)

        return along(*window[:2], *square[:2]), along(*window[2:], *square[2:])

    def _rules(self, window: Window) -> Floats:
        """Square cells, as far apart as the ticks."""
        marked = max((found.positions for found in self._ticks()), key=len)
        step = marked[1] - marked[0] if len(marked) > 1 else window.size.max() / 4
        xs, ys = (step * np.arange(np.ceil(a / step), b / step) for a, b in (window[:2], window[2:]))
        upright = [[(x, window.y_low), (x, window.y_high)] for x in xs]
        return np.array(upright + [[(window.x_low, y), (window.x_high, y)] for y in ys])

    def _paper(self) -> list[Shape]:
        depth = self.ground.opacity()
        if (solid := max(self.airborne(), 1 - depth)) <= 0:
            return []
        theme, window, outline = self.theme, self.window(), self.to_screen(self._paper_corners())
        axes = [[(window.x_low, 0.0), (window.x_high, 0.0)]] * bool(window.y_low < 0 < window.y_high)
        axes += [[(0.0, window.y_low), (0.0, window.y_high)]] * bool(window.x_low < 0 < window.x_high)
        lines = [*(self.to_screen(self.on_paper(axis)) for axis in axes), *[outline] * (self.flatness() < 1)]
        shapes: list[Shape] = [
            Fills([outline], theme.rgba("floor", solid * (1 - 0.5 * depth * min(1, 4 * self.laid())))),
            Strokes(self.to_screen(self.on_paper(self._rules(window))), theme.rgba("grid", solid), 1.5),
        ]
        return [*shapes, Strokes(lines, theme.rgba("muted", 0.6 * solid), 1.6)] if lines else shapes

    def _numbers(self) -> list[Shape]:
        if not (flatness := self.flatness()):
            return []
        (across, up), window, room = self._ticks(), self.window(), self.box().trim(left=-26, right=-26)

        def labels(
            found: Ticks, places: ArrayLike, gap: Floats, anchor: tuple[float, float]
        ) -> list[TextShape]:
            spots = self.to_screen(self.on_paper(np.reshape(places, (-1, 2)))) + gap
            texts = zip(found.labels, spots, strict=True)
            return [words(text, self.theme, tuple(spot), anchor=anchor) for text, spot in texts]

        left = labels(up, [(window.x_low, y) for y in up.positions], np.array([-12, 0]), (1, 0.5))
        below = labels(across, [(x, window.y_low) for x in across.positions], np.array([0, 12]), (0.5, 0))
        left = thinned(left, room)
        below = thinned(below, room, [text.ink.inset(-3) for text in left[:1]])
        return [replace(text, opacity=flatness) for text in left + below]

    def _titles(self) -> list[Shape]:
        """The names fade once the paper stops being coefficients, but the ticks keep any power of ten."""
        box, named, shapes = self.box(), 2 * self.named() - 1, list[Shape]()
        for side, name, found in zip((1, 0), self.names(), self._ticks(), strict=True):
            if (title := (name * (named > 0) + found.suffix).strip()) and self.flatness():
                corner = side, side
                text = words(title, self.theme, box.at(*corner), anchor=corner, size=32, room=box.width)
                shapes.append(replace(text, opacity=abs(named) * self.flatness()))
        return shapes
