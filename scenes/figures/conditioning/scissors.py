"""Two columns as arrows with an angle between them, and as the rows that they are made of."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.formulas import unit_vectors
from ols_core.lessons.conditioning import Twins, scissors
from olsanim.stage.geometry import Box, unit
from olsanim.stage.marks import DOT, FRONT, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.numerals import number
from olsanim.stage.panel import DOWN, UP, Overlay, Points, array
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Live, Tween
from olsanim.stage.theme import Role, TextSize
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
        self.tips = Derived(lambda: scissors(angle()))
        super().__init__(parent, box, self._outline, azimuth=0, elevation=90)
        arc = Derived(lambda: _flat(0.3 * unit_vectors(np.linspace(-0.5, 0.5, 25) * angle())))
        self.wedge = [
            self.area(lambda: np.vstack([np.zeros(3), arc()]), "column", opacity=0.25).shown(),
            self.path(arc, "ink", width=2.5).shown(),
        ]
        self.arrows = self.arrow(np.zeros(3), lambda: _flat(self.tips()), "column", width=6, z=DOT).shown()
        self.names = [self._name(index, name, 1).shown() for index, name in enumerate(TWIN_NAMES)]

    def _name(self, index: int, name: str, reach: float) -> Mark:
        side = 0, 2 * index - 1
        return self.label(name, lambda: _flat(reach * self.tips()[index]), "column", toward=side, size=40)

    def inner_box(self) -> Box:
        return self.box().trim(left=10, top=54, right=24, bottom=54)

    def _outline(self) -> Floats:
        return _flat([(0, 0), (1, 0), *self.tips()])

    def make_room_for(self, betas: Floats) -> Tween:
        """Zoom to hold the routes of all these coefficients."""
        corners = _flat(betas[:, :1] * self.tips()[0])
        return self.reframe(np.vstack([self._outline(), _flat([(1.1, 0.12), (1.1, -0.12)]), corners]))

    def route(self, beta: Points, circuit: Floats) -> list[Mark]:
        """So far along one column and so far along the other, to a prediction that goes round `circuit`."""
        stops = Derived(lambda: _flat(np.cumsum([(0, 0), *(array(beta)[:, None] * self.tips())], axis=0)))
        rails = _flat(np.outer((-0.6, 3), (1, 1))[None] * self.tips()[:, None])
        top, foot = _flat(circuit[[circuit[:, 1].argmax(), circuit[:, 1].argmin()]])

        def leg(index: int, colour: Role, height: float) -> list[Mark]:
            """An arrow, and over or under it a bracket as wide, with its name."""
            ends = Derived(lambda: stops()[index : index + 2])
            bracket = Derived(
                lambda: ends()[[0, 0, 1, 1]] * (1, 0, 0) + np.outer((0.9, 1, 1, 0.9), (0, height, 0))
            )
            name, side = math(f"fit(β_{index + 1}) thin column(x_{index + 1})"), (0, -np.sign(height))
            return [
                self.arrow(lambda: ends()[0], lambda: ends()[1], colour, width=6),
                self.path(bracket, colour, width=2.5),
                self.label(name, lambda: bracket()[1:3].mean(axis=0), toward=side, size=44),
            ]

        return [
            self.path(rails, "column", width=2, opacity=0.6, dash="dashed"),
            self.path(_flat(circuit), "data", width=3),
            *leg(0, "column", top[1] + 0.2),
            *leg(1, "ink", foot[1] - 0.2),
            self.dots(lambda: stops()[-1], "fit", radius=9, glow=True, z=FRONT + 1),
            self.label(
                math("hat(y)"), lambda: stops()[-1], "fit", away_from=(top + foot) / 2, gap=22, size=44
            ),
            self.label(f"jiggle of {math('y')}", foot, "data", toward=(-1, 1), gap=50, size=36),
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
        flat, tip = origin + np.array([length, 0]), Derived(lambda: origin + length * unit_vectors(-angle()))
        arc = Derived(lambda: origin + 0.3 * length * unit_vectors(np.linspace(0, -angle(), 25)))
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
        rim = centre + radius * unit_vectors(np.linspace(0, 2 * np.pi, 65))
        self.path(rim, "muted", width=2.5, opacity=presence).shown()
        self.segments(
            tip, centre + radius * unit(tip - centre), "muted", dash="dotted", opacity=presence
        ).shown()
        self.arrow(tips - (1.3 * radius, 0), tips, "column", width=5, opacity=presence).shown()

        def power() -> str:
            return f"gap × {number(float(f'{radius / gap():.1g}'))}" if presence() == 1 else ""

        self.label(power, centre - (0, radius), "muted", toward=UP, gap=6, size=TextSize.SMALL).shown()


def twin_plot(parent: Group, box: Box, twins: Twins, angle: Callable[[], float]) -> Plot:
    """One column against the other, a dot for each row."""
    every, reach = 1 + len(twins.basis) // MOST_DOTS, 1.05 * float(np.hypot(*twins.basis.T).max())
    plot = Plot(parent, box, *(Axis(name, -reach, reach) for name in TWIN_NAMES), equal=True)
    plot.dots(lambda: twins.columns(angle())[::every], radius=0.8 * dot_radius(len(twins.basis))).shown()
    return plot
