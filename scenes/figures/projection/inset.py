"""The whole of a projection, drawn small in a corner while the main view is a close-up of its tips."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.kit import FRONT, Box, Derived, Gap, Mark, Radius, Role, View3D, Width
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.text import words


class CloseUpInset(View3D):
    """A card with the columns, the predictions and y. It appears as the view's `nearness` falls below 1."""

    def __init__(
        self,
        view: View3D,
        *,
        columns: Callable[[], Floats],
        predictions: Callable[[], Floats],
        y: Callable[[], Floats],
        nearness: Callable[[], float],
    ) -> None:
        self._name = view.script.text("labels.close_up")
        self._name_box = words(self._name, view.theme, (0, 0)).box
        self._view = view
        origin = np.zeros(3)
        super().__init__(view, view.box(), lambda: np.vstack([origin, columns(), predictions(), y()]))
        self.basis = view.basis
        self._seen = Derived(lambda: float(np.clip((0.85 - nearness()) / 0.1, 0, 1)))

        def between_tips() -> Floats:
            return np.asarray((predictions() + y()) / 2)

        self.shown()
        Mark(self, lambda _: self._backing(), z=FRONT + 3).shown()
        self.dots(between_tips, "ink", radius=Radius.HUGE, ring=True, opacity=self._seen, z=FRONT + 4).shown()
        arrows: dict[Role, Callable[[], Floats]] = {"column": columns, "fit": predictions, "data": y}
        for colour, tips in arrows.items():
            self.arrow(origin, tips, colour, width=Width.THIN, opacity=self._seen, z=FRONT + 4).shown()

    def _card(self) -> Box:
        whole = self._view.box()
        width = max(self._name_box.width + 2 * Gap.NORMAL, 0.24 * whole.width)
        return whole._replace(right=whole.left + width).bottom_strip(0.56 * width)

    def frame(self) -> Box:
        return self._card().trim(bottom=self._name_box.height)

    def inner_box(self) -> Box:
        return self.frame().inset(Gap.WIDE)

    def _backing(self) -> list[Shape]:
        seen = self._seen()
        if not seen:
            return []
        card = self._card()
        corners = np.array([card.at(0, 0), card.at(1, 0), card.at(1, 1), card.at(0, 1)])
        name = words(self._name, self.theme, card.inset(Gap.TIGHT).at(0.5, 1), anchor=(0.5, 1))
        return [Fills([corners], self.theme.rgba("floor", seen)), replace(name, opacity=seen)]

    def covered(self) -> list[Box]:
        return [self._card()] if self._seen() else []
