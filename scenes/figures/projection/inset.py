"""The whole of a projection, drawn small in a corner while the main view is a close-up of its tips."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import FRONT, Mark
from olsanim.stage.shapes import Fills, Shape
from olsanim.stage.signals import Derived
from olsanim.stage.text import words
from olsanim.stage.theme import Role
from olsanim.stage.view3d import View3D

_COLOURS: tuple[Role, ...] = ("column", "column", "fit", "data")
_NAME_HEIGHT = 44


class CloseUpInset(View3D):
    """`tips` are those of 1, x, the predictions and y. It appears as the view's `nearness` falls below 1."""

    def __init__(self, view: View3D, tips: Callable[[], Floats], nearness: Callable[[], float]) -> None:
        whole, origin = view.box(), np.zeros(3)
        width = max(270, 0.24 * whole.width)
        self._card = Box(whole.left, whole.bottom - 0.56 * width, whole.left + width, whole.bottom)
        figure = self._card.trim(bottom=_NAME_HEIGHT - 12)
        super().__init__(view, figure, lambda: np.vstack([origin, tips()]), margin=26)
        self.basis = view.basis
        self._seen = seen = Derived(lambda: float(np.clip((0.85 - nearness()) / 0.1, 0, 1)))

        def arrow(index: int) -> Mark:
            return self.arrow(
                origin, lambda: tips()[index], _COLOURS[index], width=2.5, opacity=seen, z=FRONT + 4
            )

        ring = self.dots(
            lambda: tips()[2:].mean(axis=0), "ink", radius=20, ring=True, opacity=seen, z=FRONT + 4
        )
        for node in (self, Mark(self, lambda _: self._backing(), z=FRONT + 3), *map(arrow, range(4)), ring):
            node.shown()

    def _backing(self) -> list[Shape]:
        if not (seen := self._seen()):
            return []
        card = self._card
        corners = np.array([card.at(0, 0), card.at(1, 0), card.at(1, 1), card.at(0, 1)])
        name = words("zoomed to the ring", self.theme, card.inset(8).at(0.5, 1), anchor=(0.5, 1))
        return [Fills([corners], self.theme.rgba("floor", seen)), replace(name, opacity=seen)]

    def covered(self) -> list[Box]:
        return [self._card] if self._seen() else []
