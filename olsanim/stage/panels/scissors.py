"""Two columns as arrows with an angle between them, and as the rows that they are made of."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.conditioning import Twins, scissors
from ols_core.singular import compass
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import DOT, FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, UP, Overlay, Points, array
from olsanim.stage.panels.data import dot_radius, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Signal, Tween
from olsanim.stage.text import SMALL
from olsanim.stage.ticks import Axis
from olsanim.stage.view3d import View3D

TWIN_NAMES = math("x_1"), math("x_2")
MOST_DOTS = 200


def _flat(points: ArrayLike) -> Floats:
    where = np.asarray(points, dtype=float)
    return np.concatenate([where, np.zeros((*where.shape[:-1], 1))], axis=-1)


class Scissors(View3D):
    """Two arrows of length 1, `angle` radians apart, seen square on."""

    def __init__(self, parent: Group, box: Box, angle: Callable[[], float]) -> None:
        self.tips, self.named_at = Derived(lambda: scissors(angle())), Signal(1.0)
        super().__init__(parent, box, self._outline, azimuth=0, elevation=90)
        arc = Derived(lambda: _flat(0.3 * compass(np.linspace(-0.5, 0.5, 25) * angle())))
        self.wedge = [
            self.area(lambda: np.vstack([np.zeros(3), arc()]), "column", opacity=0.25).shown(),
            self.path(arc, "ink", width=2.5).shown(),
        ]
        self.arrows = self.arrow(np.zeros(3), lambda: _flat(self.tips()), "column", width=6, z=DOT).shown()
        for index, name in enumerate(TWIN_NAMES):
            self._name(index, name).shown()

    def _name(self, index: int, name: str) -> Mark:
        side = 0, 2 * index - 1
        return self.label(
            name, lambda: _flat(self.named_at() * self.tips()[index]), "column", toward=side, gap=20, size=38
        )

    def inner_box(self) -> Box:
        return self.box().trim(left=10, top=54, right=24, bottom=54)

    def _outline(self) -> Floats:
        return _flat([(0, 0), (1, 0), *self.tips()])

    def make_room_for(self, betas: Floats) -> Tween:
        """Zoom to hold the routes of all these coefficients."""
        subject = np.vstack(
            [self._outline(), _flat([(1.1, 0.12), (1.1, -0.12)]), _flat(betas[:, :1] * self.tips()[0])]
        )
        return self.reframe(subject) & self.named_at.to(0.5)

    def route(self, beta: Points, circuit: Floats) -> list[Mark]:
        """So far along one column and so far along the other, to a prediction that goes round `circuit`."""
        stops = Derived(lambda: _flat(np.cumsum([(0, 0), *(array(beta)[:, None] * self.tips())], axis=0)))
        rails = _flat(np.outer((-0.6, 1.8), (1, 1))[None] * self.tips()[:, None])
        return [
            self.path(rails, "column", width=1.6, opacity=0.4, dash="dashed"),
            self.path(_flat(circuit), "data", width=2.5),
            self.arrow(lambda: stops()[:-1], lambda: stops()[1:], "fit", width=4.5),
            self.dots(lambda: stops()[-1], "fit", radius=8, glow=True, z=FRONT + 1),
            self.label(
                f"jiggle of {math('y')}", _flat(circuit[circuit[:, 1].argmin()]), "data", toward=DOWN, gap=24
            ),
            self.label(math("hat(y)"), lambda: stops()[-1], "fit", toward=(0.4, -1), gap=28, size=40),
        ]


class Hinge(Overlay):
    """A flat arrow, and one that opens from it up to `widest`. A lens parts them when they meet."""

    def __init__(
        self, parent: Group, box: Box, angle: Callable[[], float], names: tuple[Live[str], str], widest: float
    ) -> None:
        super().__init__(parent, box)
        radius, is_wide = min(110.0, 0.24 * box.height, 0.3 * box.width), box.width > box.height
        beside = 2 * radius + 110 if is_wide else 0
        length = min((box.height - 100) / np.sin(widest), box.width - beside - 60)
        rise = max(length * np.sin(widest), 2 * radius) if is_wide else length + 2 * radius
        origin = np.array(
            [box.centre[0] - (length + beside) / 2, min(box.centre[1] + rise / 2, box.bottom - 50)]
        )
        flat, tip = origin + np.array([length, 0]), Derived(lambda: origin + length * compass(-angle()))
        arc = Derived(lambda: origin + 0.3 * length * compass(np.linspace(0, -angle(), 25)))
        self.area(lambda: np.vstack([origin, arc()]), "column", opacity=0.25).shown()
        self.path(arc, "ink", width=2.5).shown()
        self.arrow(origin, lambda: np.array([flat, tip()]), "column", width=6).shown()
        self.label(names[0], tip, "column", size=36).shown()
        self.label(names[1], flat, "column", toward=DOWN, size=36).shown()
        offset = (radius + 80, -0.6 * radius) if is_wide else (-radius, -radius - 130)
        self._lens(flat, flat + offset, radius, lambda: length * angle())

    def _lens(self, tip: Floats, centre: Floats, radius: float, gap: Callable[[], float]) -> None:
        """The two tips, magnified until they are a radius apart."""
        presence = Derived(lambda: float(np.clip(2 - 10 * gap() / radius, 0, 1)))
        tips = centre + radius * np.array([(0.45, -0.5), (0.45, 0.5)])
        rim = centre + radius * compass(np.linspace(0, 2 * np.pi, 65))
        self.path(rim, "muted", width=2.5, opacity=presence).shown()
        self.segments(
            tip, centre + radius * unit(tip - centre), "muted", dash="dotted", opacity=presence
        ).shown()
        self.arrow(tips - (1.3 * radius, 0), tips, "column", width=5, opacity=presence).shown()

        def power() -> str:
            return f"× {number(float(f'{radius / gap():.1g}'))}" if presence() == 1 else ""

        self.label(power, centre - (0, radius), "muted", toward=UP, gap=6, size=SMALL).shown()


def twin_plot(parent: Group, box: Box, twins: Twins, angle: Callable[[], float]) -> Plot:
    """One column against the other, a dot for each row."""
    every, reach = 1 + len(twins.basis) // MOST_DOTS, 1.05 * float(np.hypot(*twins.basis.T).max())
    plot = Plot(parent, box, *(Axis(name, -reach, reach) for name in TWIN_NAMES), equal=True)
    plot.dots(lambda: twins.columns(angle())[::every], radius=0.8 * dot_radius(len(twins.basis))).shown()
    return plot


def jiggled_plot(
    parent: Group, box: Box, rows: Dataset, twins: Twins, jiggle: Points, fitted: Points
) -> Plot:
    """The rows with a jiggle added to y, and the predictions. Both are given in the twins' basis."""
    chosen, mean, spread = slice(None, None, 1 + rows.n // MOST_DOTS), rows.y.mean(), rows.y.std()
    x, y, basis, radius = rows.x[chosen, 0], rows.y[chosen], spread * twins.basis[chosen], dot_radius(rows.n)
    plot = Plot(parent, box, x_axis(rows), y_axis(rows, pad=0.15))
    plot.dots(lambda: np.column_stack([x, y + basis @ array(jiggle)]), radius=0.7 * radius).shown()
    predicted = Derived(lambda: np.column_stack([x, mean + basis @ array(fitted)]))
    plot.dots(predicted, "fit", radius=0.6 * radius).shown()
    middle = np.median(x), mean + 0.25 * np.ptp(rows.y)
    rising = np.copysign(1, basis[:, 0] @ (x - x.mean()))
    plot.label("predictions", middle, "fit", toward=(-rising, -1), gap=4).shown()
    return plot
