"""A line on springs, with their force and torque; and the lines of coefficients where each is zero."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ols_core.arrays import Floats, Indices
from ols_core.balance import Balance, left_to_settle
from olsanim.data import Dataset
from olsanim.stage.geometry import Box, unit
from olsanim.stage.layout import Layout
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark, show
from olsanim.stage.markup import math
from olsanim.stage.numerals import number, signed
from olsanim.stage.panel import DOWN, UP
from olsanim.stage.panels.data import DataPlot, x_axis, y_axis
from olsanim.stage.plot import Plot
from olsanim.stage.shapes import Fills, Shape, Strokes
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.theme import Mix, Role
from olsanim.stage.ticks import Axis

MOST_SPRINGS = 60
SWEEP = 0.5  # the share of a line of balance that the point travels
PULLS: tuple[tuple[str, Role], ...] = (("force", "column"), ("torque", "rival"))
_ZIGZAG = np.array([0, 0, *[1, -1] * 5, 0, 0])
_ALONG = np.array([0, 0.12, *(0.12 + 0.76 * (np.arange(10) + 0.5) / 10), 0.88, 1])
_ARC_RADIUS, _LONGEST_ARROW = 62.0, 150.0


def workable(rows: Dataset, like: Dataset) -> Dataset:
    """The first predictor, for working by hand. Dates, and x far from 0, count from `like`'s start."""
    rows, x = rows.first_predictor(), like.x[:, 0]
    if like.x_is_date[0] and abs(x).max() < 7e5:
        origin = float(np.floor(x.min()))
        name = f"days since {np.datetime64(int(origin), 'D')}"
    elif abs(x.mean()) > 1000 * x.std():
        origin = float(np.round(x.min(), -int(np.floor(np.log10(x.std())))))
        name = f"{like.x_names[0][:20]} {signed(-origin, 15)}"
    else:
        return rows
    return replace(rows, x=rows.x - origin, x_names=(name,), x_is_date=(False,))


def beside_matrices(layout: Layout, has_room: Callable[[Box], bool]) -> list[Box]:
    """Boxes for matrices and for the plot: side by side, unless the numbers are too long for that."""
    body = layout.body
    beside = body.columns(0.52, 0.48) if layout.is_wide else body.columns(0.6, 0.4, gap=30)
    return beside if has_room(beside[0]) and not layout.is_tall else body.rows(0.5, 0.5, gap=8)


def beside_formulas(layout: Layout) -> list[Box]:
    """Boxes for a few long lines and for the plot, which even a square frame has to stack."""
    body = layout.body
    return body.columns(0.48, 0.52, gap=44) if body.width > 1200 else body.rows(0.37, 0.63, gap=8)


class SpringPlot(DataPlot):
    """The rows, and a `line` given as its height at the hinge and its slope."""

    def __init__(self, stage: Group, box: Box, rows: Dataset, balance: Balance, line: Signal[Floats]) -> None:
        self._balance, self._line = balance, line
        # Held here, the line has both a force and a torque on it.
        self.held = balance.moved(-0.75, -0.6 * np.sign(balance.mean))
        hinge_heights = self.held[0], *(balance.moved(0, tilt)[0] for tilt in (-0.6, 0.6))
        margin = np.copysign(0.09 * np.ptp(np.append(rows.x, balance.hinge)), balance.mean)
        x, y = x_axis(rows, balance.hinge - margin), y_axis(rows, *hinge_heights, pad=0.15)
        super().__init__(stage, box, rows, line, rescaling=balance.rescaling, x=x, y=y)
        self.squeeze, self.coiled = Signal(1.0), Signal(0.0)
        self.balance = Derived(lambda: balance.squeezed(self.squeeze()))
        self.pull = Derived(lambda: self.balance().pull(line()))
        self.strongest = np.abs(balance.pull(self.held))

        by_x = self._distinct[np.argsort(rows.x[self._distinct, 0])]
        self.has_every_spring = len(by_x) <= MOST_SPRINGS
        self._sprung = by_x if self.has_every_spring else by_x[np.linspace(0, len(by_x) - 1, 40).astype(int)]
        self.springs = self.mark(self._springs, LINE)
        self.squeezed = self.dots(
            lambda: self._places(self._distinct), radius=self._radii, opacity=0.7 if self._crowded else 1.0
        )
        hinge = Derived(lambda: np.array([balance.hinge, line()[0]]))
        self._hinge = Derived(lambda: self.to_screen(hinge()))
        self.force, self.torque = (
            Mark(self, build, z=FRONT, clip=self.box) for build in (self._force, self._torque)
        )
        self.hinge = self.dots(hinge, "ink", radius=9, z=FRONT + 1)
        self.forces = [self.force, self.torque, self.hinge, self._name(0, hinge), self._name(1, hinge)]

    def _places(self, rows: Indices) -> Floats:
        """Squeezing slides each row along the best line, so that it keeps its residual."""
        x, balance = self.rows.x[rows, 0], self._balance
        shift = (self.squeeze() - 1) * (x - balance.hinge - balance.mean)
        return np.column_stack([x + shift, self.rows.y[rows] + shift * balance.optimum[1]])

    def _springs(self, mark: Mark) -> list[Shape]:
        places = self._places(self._sprung)
        feet = np.column_stack([places[:, 0], self.predict(self._line, places[:, :1])])
        starts, ends = self.to_screen(places), np.clip(self.to_screen(feet), -4000, 4000)
        coils = starts[:, None] + (ends - starts)[:, None] * _ALONG[:, None] * mark.drawn()
        coils[..., 0] += self.coiled() * np.minimum(np.abs(ends - starts)[:, 1:] / 6, 6.0) * _ZIGZAG
        return [Strokes(coils, self.theme.rgba("residual", 0.9), 1.8)]

    def _share(self, part: int) -> float:
        return float(self.pull()[part] / self.strongest[part])

    def _arrow(self, path: Floats, colour: Role) -> list[Shape]:
        """A thick arrow along a path on screen."""
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
        if travelled[-1] < 2:
            return []
        head, rgba = min(30.0, 0.6 * travelled[-1]), self.theme.rgba(colour)
        neck = np.array([np.interp(travelled[-1] - head, travelled, part) for part in path.T])
        side = 0.48 * head * unit(path[-1] - neck)[::-1] * (1, -1)
        shaft = np.vstack([path[travelled < travelled[-1] - head], neck])
        return [
            Strokes([shaft], rgba, min(8.0, head / 3)),
            Fills([np.array([path[-1], neck + side, neck - side])], rgba),
        ]

    def _force_length(self) -> float:
        return min(_LONGEST_ARROW, 0.28 * self.frame().height) * self._share(0)

    def _force(self, mark: Mark) -> list[Shape]:
        return self._arrow(self._hinge() - np.outer((0, mark.drawn()), (0, self._force_length())), "column")

    def _torque(self, mark: Mark) -> list[Shape]:
        """An arc round the hinge, centred on the side away from the rows. Anticlockwise is positive."""
        sweep = 4.4 * np.clip(self._share(1), -1.3, 1.3) * mark.drawn()
        angles = np.pi * (self._balance.mean > 0) + sweep * np.linspace(-0.5, 0.5, 40)
        return self._arrow(
            self._hinge() + _ARC_RADIUS * np.column_stack([np.cos(angles), -np.sin(angles)]), "rival"
        )

    def _name(self, part: int, hinge: Callable[[], Floats]) -> Mark:
        name, colour = PULLS[part]

        def place() -> Floats:
            pixels = -_ARC_RADIUS if part else max(self._force_length(), _ARC_RADIUS)
            return np.asarray(hinge() + self.window().size * (0, pixels / self.frame().height))

        def words() -> str:
            return name if abs(self._share(part)) > 1e-9 else f"no {name}"

        return self.label(
            words, place, colour, toward=(-np.sign(self._balance.mean), 1) if part else UP, gap=12, size=36
        )

    def release(self, rest: Floats) -> Tween:
        """Let the line swing to rest."""
        return self._line.to(rest, lambda start, end, time: lerp(end, start, left_to_settle(time))).steadily()

    def others(self, library: Floats, guess: Floats) -> list[Mark]:
        """The library's line, as a broad band under this one, and a guess; with a name for each."""

        def name(words: str, line: Floats, colour: Role, across: float, toward: tuple[float, float]) -> Mark:
            x = float(self.x_range() @ (1 - across, across))
            return self.label(
                words,
                (x, self.predict(line, np.array([[x]]))[0]),
                colour,
                toward=toward,
                gap=12 if line is guess else 52,
                size=36,
            )

        rising = float(np.sign(library[1]))
        band = self.prediction(library, Mix("optimum", "background", 0.35), width=18)
        band.z = DOT - 1
        return [
            band,
            name("by hand", library, "fit", 0.45, (-rising, -1)),
            name("library", library, "optimum", 0.75, (-rising, -1)),
            self.prediction(guess, "rival", width=4, dash="dashed"),
            name("a guess", guess, "rival", 0.9 if self._balance.mean > 0 else 0.1, DOWN),
        ]

    def fan(self, steeper: float) -> Mark:
        """Faint lines through the mean point."""
        lines = self._balance.without(0, steeper * np.linspace(-1, 1, 9))
        return self.prediction(lines, Mix("fit", "background", 0.6), width=2)

    def origin(self) -> list[Mark]:
        return [
            self.dots((0, 0), "ink", radius=9, glow=True, z=FRONT),
            self.label("origin", (0, 0), toward=(1, 1)),
        ]

    def ring(self, x: float, y: float, words: Callable[[], str], colour: Callable[[], Role]) -> list[Mark]:
        """One row singled out, with its gap to the line."""
        foot = Derived(lambda: (x, self.predict(self._line, np.array([[x]]))[0]))
        return [
            self.segments((x, y), foot, width=5),
            self.dots((x, y), radius=8, z=DOT + 2),
            self.dots((x, y), colour, radius=17, ring=True, z=FRONT),
            self.label(
                words,
                (x, y),
                colour,
                toward=lambda: DOWN if foot()[1] - y > 1e-6 * self._balance.y_spread else UP,
                gap=24,
            ),
        ]


class BalanceMap(Plot):
    """The loss contours over intercept and slope, with the lines of no force and of no torque."""

    def __init__(self, stage: Group, box: Box, balance: Callable[[], Balance], line: Signal[Floats]) -> None:
        start = self._start = balance()
        self._line = line
        self.steepest = start.y_spread / start.spread
        half = 1.2 * self.steepest * np.array([np.hypot(start.mean, start.spread), 1])
        low, high = start.optimum - half, start.optimum + half
        at = f", at {number(start.hinge, 12)}" if start.hinge else ""
        names = f"intercept {math('β_0')}{at}", f"slope {math('β_1')}"
        super().__init__(stage, box, Axis(names[0], low[0], high[0]), Axis(names[1], low[1], high[1]))

        levels = (start.y_spread * np.linspace(0.19, 1.14, 6)) ** 2
        rings = Derived(lambda: balance().contours(levels, reach=1.5 * self.steepest))
        self.contours = [
            self.area(rings, "surface", opacity=0.06),
            self.path(rings, "surface", width=1.6, opacity=0.6),
        ]
        self._traced = [Signal(np.full(2, SWEEP)) for _ in PULLS]
        self.zeros = [self._zero(part, balance) for part in (0, 1)]
        self.marker = self.dots(line, "fit", radius=11, glow=True, z=FRONT).shown()
        self.crossing = [
            self.dots(start.optimum, "optimum", radius=21, ring=True, z=FRONT),
            self.label(
                "lowest loss", start.optimum, "optimum", toward=(np.sign(start.mean), -1), gap=34, size=36
            ),
        ]

    def _extent(self, part: int) -> float:
        """The change of slope at which a line of balance leaves the window: up for force, down for torque."""
        arm = np.abs(self._start.without(part, 1.0) - self._start.optimum)
        return float((1 - 2 * part) * np.min(self.window().size / arm) / 2)

    def _zero(self, part: int, balance: Callable[[], Balance]) -> list[Mark]:
        (name, colour), extent = PULLS[part], self._extent(part)
        ends = Derived(lambda: balance().without(part, extent * self._traced[part]()))
        at = Derived(lambda: balance().without(part, 0.72 * extent))
        return [
            self.path(ends, colour, width=(8, 4)[part], dash="dashed" if part else "solid", z=LINE + 1),
            self.label(f"no {name}", at, colour, toward=(np.sign(self._start.mean), -0.8), gap=18, size=36),
        ]

    def along(self, part: int, share: float) -> Tween:
        """Move the line along a line of balance, which runs from −1 to 1 across the window."""
        return self._line.to(self._start.without(part, share * self._extent(part)))

    def trace(self, part: int) -> list[Tween]:
        """From where `along(part, SWEEP)` ends, leave a trail, which then runs on to the edges."""
        trail = self._traced[part]
        sweep = self.along(part, -SWEEP) & trail.to(np.array([SWEEP, -SWEEP]))
        return [
            show(self.zeros[part]).during(0, 0.15),
            sweep.during(0, 0.78),
            trail.to(np.array([2, -2])).during(0.78, 1),
        ]
