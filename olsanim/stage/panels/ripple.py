"""Rings that spread from a point, to draw the eye to it."""

from ols_core.arrays import Floats
from olsanim.stage.marks import FRONT
from olsanim.stage.panel import Panel
from olsanim.stage.signals import Signal, Tween
from olsanim.stage.theme import Radius

_RINGS = 2.0


def ripple(panel: Panel, point: Floats) -> Tween:
    time = Signal(0.0)

    def radius() -> float:
        return Radius.LARGE + 3 * Radius.HUGE * (time() % 1)

    def opacity() -> float:
        return -time() % 1

    panel.dots(point, "ink", radius=radius, opacity=opacity, ring=True, z=FRONT).shown()
    return time.to(_RINGS).steadily()
