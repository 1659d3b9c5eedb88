"""Points that a lesson adds to the rows: how far off they may lie, and drawing the eye to one."""

import math

import numpy as np

from ols_core import steering
from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.marks import FRONT
from olsanim.stage.panel import Panel, Points
from olsanim.stage.signals import Signal, Tween
from olsanim.stage.theme import Colour, Radius

_FURTHEST = 1e6  # in ranges of the rows


def pulse(panel: Panel, point: Points, colour: Colour = "residual") -> Tween:
    """Rings spread from a point."""
    time = Signal(0.0)
    panel.dots(
        point,
        colour,
        radius=lambda: Radius.LARGE + 2 * Radius.HUGE * (time() % 1),
        opacity=lambda: math.sin(math.pi * (time() % 1)),
        ring=True,
        z=FRONT,
    ).shown()
    return time.to(3.0).steadily()


def has_slope(rows: Dataset) -> bool:
    """Whether both the first predictor and y vary."""
    return bool(np.ptp(rows.x[:, 0]) and np.ptp(rows.y))


def is_too_far_to_draw(point: Floats, rows: Dataset) -> bool:
    ranges = np.array([np.ptp(rows.x), np.ptp(rows.y)])
    return bool((np.abs(point - steering.mean_point(rows.fit)) > _FURTHEST * ranges).any())
