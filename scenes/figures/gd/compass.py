"""Three small named arrows in a corner, for a view of the bowl that has left its axes behind."""

import numpy as np

from ols_core.arrays import Floats
from olsanim.stage.geometry import unit
from olsanim.stage.kit import Box, Gap, Overlay, TextSize, View3D, Width

_LENGTH = 100.0


class Compass(Overlay):
    """`names` are those of the floor's two axes. The third arrow is the loss."""

    def __init__(self, view: View3D, names: tuple[str, str], *, on_the_right: bool) -> None:
        super().__init__(view, view.box())
        self.box = view.box
        self._view = view
        self._side = 1.0 if on_the_right else -1.0
        for axis, name in enumerate((*names, self.script.text("labels.loss"))):
            self._add_arrow(axis, name)

    def obstacles(self) -> list[Box]:
        return self._view.label_boxes()

    def _directions(self) -> Floats:
        matrix, _ = self._view.camera()
        return unit(matrix)

    def _origin(self) -> Floats:
        """As near to a bottom corner as leaves room for the arrows and their names."""
        line = self.theme.scaled(TextSize.SMALL)
        tips = self._directions() * _LENGTH
        outwards = max((self._side * tips[:, 0]).max(), 0)
        downwards = max(tips[:, 1].max(), 0)
        room_for_a_name = 3.5 * line if outwards > 1 else line
        box = self.box()
        across = box.centre[0] + self._side * (box.width / 2 - outwards - room_for_a_name)
        return np.array([across, box.bottom - downwards - line])

    def _add_arrow(self, axis: int, name: str) -> None:
        def tip() -> Floats:
            return np.asarray(self._origin() + _LENGTH * self._directions()[axis])

        self.arrow(self._origin, tip, "muted", width=Width.THIN).shown()
        self.label(name, tip, "muted", away_from=self._origin, gap=Gap.TIGHT).shown()
