"""The axes of a bowl: ticks along the near edges of its floor, and an upright axis for the loss."""

from dataclasses import replace

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box, unit
from olsanim.stage.labels import beside, settle, thinned
from olsanim.stage.plot import Window
from olsanim.stage.shapes import Shape, Strokes, TextShape
from olsanim.stage.text import words
from olsanim.stage.theme import Gap, TextSize, Theme, Width
from olsanim.stage.ticks import ticks

_TICK_LENGTH = 7.0
_LEFTWARD = np.array([-1.0, 0.0])
_UPWARD = np.array([0.0, -1.0])


class _Edge:
    """A ticked line on screen. Its labels stand on the side `outward`."""

    def __init__(self, ends: Floats, values: tuple[float, float], outward: Floats, theme: Theme) -> None:
        start, end = ends
        low, high = values
        # Labels that stand side by side need more room than labels that stand one above another.
        spacing = theme.scaled(TextSize.SMALL) * (2.2 + 1.6 * abs(outward[1]))
        found = ticks("linear", low, high, min(6, max(3, int(np.hypot(*(end - start)) / spacing))))
        self.suffix = found.suffix
        self.places = [start + (end - start) * (value - low) / (high - low) for value in found.positions]
        self.lines = [np.array([place, place + _TICK_LENGTH * outward]) for place in self.places]
        self.labels = [
            beside(words(label, theme, tuple(place)), tuple(outward), 12)
            for label, place in zip(found.labels, self.places, strict=True)
        ]
        depths = (float(abs(outward) @ (label.box.width, label.box.height)) for label in self.labels)
        self.reach = max(depths, default=0) + 20


class BowlAxes:
    """Gathers lines and labels, leaving out any label that would meet an earlier one."""

    def __init__(self, theme: Theme, box: Box) -> None:
        self._theme = theme
        self._box = box
        self._lines: list[Shape] = []
        self._texts: list[TextShape] = []

    def shapes(self) -> list[Shape]:
        return [*self._lines, *self._texts]

    def add_floor(
        self, corners: Floats, window: Window, names: tuple[str, str], flatness: float, *, grid: float
    ) -> None:
        """`corners` are on screen, anticlockwise from the nearest. `grid` is the opacity of the grid."""
        near, right, _, left = corners
        front = unit(right - near)[::-1] * (-1, 1)
        side = unit(left - near)[::-1] * (1, -1)
        x_edge = _Edge(np.array([near, right]), (window.x_low, window.x_high), front, self._theme)
        y_edge = _Edge(np.array([near, left]), (window.y_low, window.y_high), side, self._theme)
        rules = [np.array([place, place + left - near]) for place in x_edge.places]
        rules += [np.array([place, place + right - near]) for place in y_edge.places]
        if rules and grid > 0:
            self._lines.append(Strokes(rules, self._theme.rgba("grid", grid), Width.HAIRLINE))
        self._add_lines([np.array([left, near, right]), *x_edge.lines, *y_edge.lines], 1.0)
        self._add_labels(x_edge, 1.0)
        self._add_labels(y_edge, 1.0)

        x_name = names[0] + x_edge.suffix
        y_name = names[1] + y_edge.suffix
        self._add_name(x_name, (near + right) / 2 + x_edge.reach * front, front, 1.0)
        self._add_name(y_name, (near + left) / 2 + y_edge.reach * side, side, 1 - 2 * flatness)
        over_the_map = np.array([self._box.left, left[1] - 18 - self._theme.scaled(TextSize.SMALL) / 2])
        self._add_name(y_name, over_the_map, -_LEFTWARD, 2 * flatness - 1)

    def add_loss_axis(
        self, ends: Floats, losses: tuple[float, float], name: str, opacity: float, *, is_broken: bool
    ) -> None:
        """`ends` are the floor, the bottom and the rim on screen, and `losses` belong to the last two.

        A break shows that the part below the bottom is not to scale.
        """
        foot, bottom, top = ends
        if is_broken:
            edge = _Edge(np.array([bottom, top]), losses, _LEFTWARD, self._theme)
            lower, upper = (foot + bottom) / 2 + np.array([(0, 5), (0, -5)])
            slash = np.array([(-9, 4), (9, -4)])
            lines = [np.array([foot, lower]), np.array([upper, top]), lower + slash, upper + slash]
        else:
            edge = _Edge(np.array([foot, top]), (0.0, losses[1]), _LEFTWARD, self._theme)
            lines = [np.array([foot, top])]
        self._add_lines([*lines, *edge.lines], opacity)
        self._add_labels(edge, opacity)
        self._add_name(name + edge.suffix, top + (Gap.NORMAL + 4) * _UPWARD, _UPWARD, opacity)

    def _add_lines(self, lines: list[Floats], opacity: float) -> None:
        self._lines.append(Strokes(lines, self._theme.rgba("muted", opacity), Width.HAIRLINE))

    def _add_labels(self, edge: _Edge, opacity: float) -> None:
        taken = [text.ink.inset(-6) for text in self._texts]
        kept = thinned(edge.labels, self._box.trim(right=-24), taken)
        self._texts += [replace(label, opacity=opacity) for label in kept]

    def _add_name(self, markup: str, at: Floats, outward: Floats, opacity: float) -> None:
        if opacity <= 0:
            return
        centred = words(markup, self._theme, tuple(at), colour="ink", room=0.8 * self._box.width)
        taken = [text.ink for text in self._texts if text.opacity > 0.3]
        if placed := settle(beside(centred, tuple(outward), 0), self._box, taken):
            self._texts.append(replace(placed, opacity=opacity))
