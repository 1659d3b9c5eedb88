"""The angle between two columns, with a lens for when it is too small to see."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.formulas import unit_circle, unit_vectors
from olsanim.stage.geometry import unit
from olsanim.stage.kit import DOWN, UP, Box, Derived, Gap, Group, Overlay, TextSize, Width, lerp
from olsanim.stage.signals import Live

_LARGEST_LENS = 110.0


class MagnifiedAngle(Overlay):
    """A level arrow, and one that opens from it up to `widest`. A lens parts them when they meet."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        angle: Callable[[], float],
        *,
        opening_name: Live[str],
        level_name: str,
        widest: float,
    ) -> None:
        super().__init__(parent, box)
        name_room = self.theme.scaled(TextSize.LABEL) + Gap.NORMAL
        radius = min(_LARGEST_LENS, 0.24 * box.height, 0.3 * box.width)
        longest = (box.height - 2 * name_room) / np.sin(widest)
        if box.width > box.height:
            lens_room = 2 * (radius + name_room)
            length = min(longest, box.width - lens_room - name_room)
            height = max(length * np.sin(widest), 2 * radius)
            tip_to_lens = (radius + name_room + Gap.WIDER, -0.6 * radius)
        else:
            lens_room = 0.0
            length = min(longest, box.width - name_room)
            height = length + 2 * radius
            tip_to_lens = (-radius, -radius - 2.5 * name_room)
        middle_x, middle_y = box.centre
        origin = np.array(
            [middle_x - (length + lens_room) / 2, min(middle_y + height / 2, box.bottom - name_room)]
        )

        level_tip = origin + np.array([length, 0])
        opening_tip = Derived(lambda: origin + length * unit_vectors(-angle()))
        arc = Derived(lambda: origin + 0.3 * length * unit_vectors(np.linspace(0, -angle(), 25)))
        self.area(lambda: np.vstack([origin, arc()]), "column", opacity=0.25).shown()
        self.path(arc, "ink", width=Width.THIN).shown()
        self.arrow(origin, lambda: np.array([level_tip, opening_tip()]), "column").shown()
        self.label(
            opening_name,
            lambda: lerp(origin, opening_tip(), 0.55 + 0.45 * np.sin(angle())),
            "column",
            gap=Gap.WIDE,
            toward=lambda: (-0.5 * np.sin(2 * angle()), -1.0),
            size=TextSize.LABEL,
        ).shown()
        self.label(level_name, level_tip, "column", toward=DOWN, size=TextSize.LABEL).shown()
        self._add_lens(level_tip, level_tip + tip_to_lens, radius, lambda: length * angle())

    def _add_lens(self, tip: Floats, centre: Floats, radius: float, gap: Callable[[], float]) -> None:
        """The two tips, magnified until they are a radius apart."""
        presence = Derived(lambda: float(np.clip(2 - 10 * gap() / radius, 0, 1)))
        tips = centre + radius * np.array([(0.45, -0.5), (0.45, 0.5)])
        nearest_on_rim = centre + radius * unit(tip - centre)
        self.path(centre + radius * unit_circle(65), "muted", width=Width.THIN, opacity=presence).shown()
        self.segments(tip, nearest_on_rim, "muted", dash="dotted", opacity=presence).shown()
        self.arrow(tips - (1.3 * radius, 0), tips, "column", opacity=presence).shown()

        def magnification() -> str:
            if presence() < 1:
                return ""
            to_one_figure = float(f"{radius / gap():.1g}")
            return self.script.text("labels.magnified", times=to_one_figure)

        self.label(magnification, centre - (0, radius), "muted", toward=UP, gap=Gap.TIGHT).shown()
