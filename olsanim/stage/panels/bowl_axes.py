"""The ground under a bowl, with ticks along its near edges and an axis for the loss."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import unit
from olsanim.stage.labels import beside, settle, thinned
from olsanim.stage.shapes import Shape, Strokes, TextShape
from olsanim.stage.signals import read
from olsanim.stage.text import words
from olsanim.stage.ticks import ticks

if TYPE_CHECKING:
    from olsanim.stage.panels.bowl import BowlView


def _broken(foot: Floats, bottom: Floats, top: Floats) -> list[Floats]:
    """An upright axis, with a break to show that its part below `bottom` is not to scale."""
    lower, upper = (foot + bottom) / 2 + np.array([(0, 5), (0, -5)])
    slash = np.array([(-9, 4), (9, -4)])
    return [np.array([foot, lower]), np.array([upper, top]), lower + slash, upper + slash]


def bowl_axes(view: "BowlView") -> list[Shape]:
    theme, window, box, flatness = view.theme, view.window(), view.box(), view.flatness()
    near, right, _, left = view.to_screen(view.on_floor(view.corners()))
    lines: list[Floats] = [np.array([left, near, right])]
    grid: list[Floats] = []
    texts: list[TextShape] = []

    def edge(
        start: Floats, end: Floats, low: float, high: float, out: Floats, spacing: float, span: Floats
    ) -> tuple[str, float]:
        """Tick an edge, with grid lines `span` long. Returns its suffix, and its labels' reach."""
        found = ticks("linear", low, high, min(6, max(3, int(np.hypot(*(end - start)) / spacing))))
        places = [start + (end - start) * (value - low) / (high - low) for value in found.positions]
        lines.extend(np.array([place, place + 7 * out]) for place in places)
        grid.extend(np.array([place, place + span]) for place in places)
        labels = [
            beside(words(t, theme, tuple(p)), tuple(out), 12)
            for t, p in zip(found.labels, places, strict=True)
        ]
        texts.extend(thinned(labels, box.trim(right=-24), [text.ink.inset(-6) for text in texts]))
        return found.suffix, max(
            (float(abs(out) @ (t.box.width, t.box.height)) for t in labels), default=0
        ) + 22

    def name(markup: str, at: Floats, out: Floats, gap: float, opacity: float) -> None:
        if opacity > 0:
            text = beside(words(markup, theme, tuple(at), size=30, room=0.8 * box.width), tuple(out), gap)
            if placed := settle(text, box, [other.ink for other in texts if other.opacity > 0.3]):
                texts.append(replace(placed, opacity=opacity))

    x_name, y_name = (read(label) for label in view.names)
    front, side = unit(right - near)[::-1] * (-1, 1), unit(left - near)[::-1] * (1, -1)
    x_suffix, x_reach = edge(near, right, window.x_low, window.x_high, front, 120, left - near)
    y_suffix, y_reach = edge(near, left, window.y_low, window.y_high, side, 70, right - near)
    name(x_name + x_suffix, (near + right) / 2, front, x_reach - 4, 1.0)
    name(y_name + y_suffix, (near + left) / 2, side, y_reach, 1 - 2 * flatness)
    name(y_name + y_suffix, np.array([box.left, left[1] - 34]), np.array([1.0, 0.0]), 0, 2 * flatness - 1)
    shapes: list[Shape] = [Strokes(lines, theme.rgba("muted"), 1.6)]
    if grid and (bare := 1 - view.contours.opacity()) > 0:
        shapes.insert(0, Strokes(grid.copy(), theme.rgba("grid", bare), 1.5))

    if (upright := (1 - 2 * flatness) * view.loss_axis()) > 0:
        bottom, top = view.to_screen(
            [[window.x_low, window.y_high, float(view.height(share))] for share in (0, 1)]
        )
        least, lines, first = view.problem().minimum, [np.array([left, top])], len(texts)
        lowest = least
        if abs(view.hover() - view.true_hover()) < 1e-9:
            bottom, lowest = left, 0.0
        else:
            lines = _broken(left, bottom, top)
        suffix, _ = edge(bottom, top, lowest, least + view.rim(), np.array([-1.0, 0.0]), 70, np.zeros(2))
        name("loss" + suffix, top, np.array([0.0, -1.0]), 16, 1.0)
        texts[first:] = [replace(text, opacity=upright) for text in texts[first:]]
        shapes.append(Strokes(lines, theme.rgba("muted", upright), 1.6))
    return [*shapes, *texts]
