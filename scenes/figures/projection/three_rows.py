"""The data plots of a table that opens with three rows and takes in the rest."""

import numpy as np

from ols_core.arrays import Floats
from ols_core.projection import GrowingTable
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import DOT, FRONT, LINE, Group, Mark
from olsanim.stage.markup import plain, short_name
from olsanim.stage.numerals import signed
from olsanim.stage.panel import RIGHT, Panel, Points, array
from olsanim.stage.panels.data import MOST_RESIDUALS, DataPlot, dot_radius, x_axis, y_axis
from olsanim.stage.panels.ruler import Ruler
from olsanim.stage.plot import Plot, Window
from olsanim.stage.shapes import Shape, Strokes
from olsanim.stage.signals import Derived, Signal, Tween, lerp
from olsanim.stage.theme import Role
from olsanim.stage.ticks import Axis, span

LETTERS = "ABC"  # the three opening rows


class ThreeRowsPlot(Plot):
    """In the user's units. `beta` is measured from the table's origin, and so are the ticks of `ruler`."""

    def __init__(self, parent: Group, box: Box, rows: Dataset, table: GrowingTable, beta: Points) -> None:
        super().__init__(parent, box, x_axis(rows), y_axis(rows))
        self.table, self.rows, (left, base) = table, rows, table.origin
        self.joined, self.lifted = Signal(3.0), Signal(1.0)
        x_name, y_name = (
            new or axis.label
            for new, axis in zip(self.shifted_names(), (self.x_axis, self.y_axis), strict=True)
        )
        across = Axis(x_name, 0, 1) if left else self.x_axis
        self.ruler = Ruler(
            self, across, Axis(y_name, 0, 1), lambda seen: Window(*(seen - table.origin.repeat(2)))
        )
        x = left + table.listed[:, 1]

        def on_line(xs: Floats) -> Floats:
            return np.column_stack([xs, base + array(beta)[0] + array(beta)[1] * (xs - left)])

        spots = Derived(lambda: np.column_stack([x, base + table.heights(self.lifted())]))
        weights = Derived(lambda: table.weights(self.joined()))
        self.stems = np.stack([np.column_stack([x[:3], np.full(3, base)]), spots()[:3]], axis=1)
        self.gaps = Derived(lambda: np.stack([on_line(x), spots()], axis=1))
        others, first = np.unique(spots()[3:], axis=0, return_index=True)
        self.size, radius = Signal(11.0), dot_radius(len(others) + 3)
        self._radius, some = radius, slice(3, None, len(x) // MOST_RESIDUALS + 1)

        self.others = self.dots(others, radius=radius, z=LINE - 1)
        self.newcomers = self.dots(others, radius=lambda: radius * weights()[3:][first], z=LINE - 1)
        self.three = self.dots(lambda: spots()[:3], radius=self.size, z=DOT + 3)
        self.row_axes = Derived(lambda: np.stack([self.stems[:, 0], self._tops()], axis=1))
        self.rails = self.path(self.row_axes, "muted", width=1.6, opacity=0.6, z=LINE - 2)
        self.names = [self._name(index, name) for index, name in enumerate(LETTERS)]
        self.heights = self.path(self.stems, "data", width=5, opacity=0.85)
        self.model = self.path(lambda: on_line(self.x_range()), "fit", width=5, z=DOT + 1)
        self.predictions = self.dots(lambda: on_line(x[:3]), "fit", radius=8, z=DOT + 2)
        self.residuals = self.path(lambda: self.gaps()[:3], "residual", width=lambda: self.size() / 2.2)
        self.more_residuals = self.path(
            lambda: self.gaps()[some][weights()[some] > 0.5], "residual", width=2, opacity=0.8
        )

    def _tops(self) -> Floats:
        window = self.window()
        return np.column_stack([self.stems[:, 0, 0], np.full(3, lerp(window.y_low, window.y_high, 0.88))])

    def _name(self, index: int, name: str) -> Mark:
        return self.label(name, lambda: self._tops()[index], "ink", gap=6, size=32)

    def name_residuals(self, names: list[str]) -> list[Mark]:
        def name(index: int) -> Mark:
            return self.label(
                names[index], lambda: self.gaps()[index].mean(axis=0), "residual", toward=RIGHT, size=34
            )

        return [name(index) for index in range(3)]

    def close_up(self) -> Tween:
        """Zoom to the three rows, standing on the level that y is measured from."""
        base, triad = self.table.origin[1], self.table.triad()
        highest_trial = base + (self.table.axes @ triad.foot).max() + 0.7 * triad.height
        low, high = span([*self.stems[..., 1].ravel(), highest_trial], 0.22)
        return self.zoom(
            span(self.stems[..., 0], 0.25), (base if self.stems[..., 1].min() >= base else low, high)
        )

    def pull_back(self) -> Tween:
        return self.zoom() & self.size.to(self._radius)

    def flight(
        self, lines: Points, view: Panel, landing: Points, flown: Points, colour: Role, width: float = 4
    ) -> Mark:
        """Copies of three `lines` that fly to lie in another panel, each as its share `flown` goes to 1."""

        def build(_: Mark) -> list[Shape]:
            shares = np.clip(array(flown), 0, 1)
            eased = (shares**2 * (3 - 2 * shares))[:, None, None]
            flying = (1 - eased) * self.to_screen(array(lines)) + eased * view.to_screen(array(landing))
            in_air = flying[(shares > 0) & (shares < 1)]
            shapes = view.strokes(array(landing)[shares == 1], colour, width) if shares.max() == 1 else []
            return [*shapes, Strokes(in_air, self.theme.rgba(colour), width)] if len(in_air) else shapes

        return Mark(view, build, z=FRONT - 1)

    def shifted_names(self) -> tuple[str, str]:
        """Such as speed − 10; empty for a column that is measured from zero."""
        rows, (left, base) = self.rows, self.table.origin
        x, y = (
            f"{short_name(rows.x_names[0], 18)} {signed(-left, 13)}",
            f"{short_name(rows.y_name, 18)} {signed(-base, 13)}",
        )
        if rows.x_is_date[0]:
            start = str(np.datetime64(round(86400 * left), "s")).removesuffix("T00:00:00").replace("T", " ")
            x = f"days from {start}"
        return x * bool(left), y * bool(base)

    @property
    def origin_note(self) -> str:
        """The small print that owns up to the shifts."""
        shifted = " and ".join(filter(None, self.shifted_names()))
        return shifted and f"To open up the angles, this lesson uses {shifted} throughout."


class PredictionsPlot(DataPlot):
    """With several predictors: y against its predictions, both measured from the level that `three` uses."""

    def __init__(self, parent: Group, three: ThreeRowsPlot, coefficients: Floats) -> None:
        rows, base = three.rows, three.table.origin[1]
        self.base = base
        shifted = Dataset(rows.x, rows.y - base, y_name=plain(three.shifted_names()[1]) or rows.y_name)
        beta = coefficients - base * np.eye(len(coefficients))[0]
        super().__init__(parent, three.box(), shifted, beta)
        predicted = self.predict(beta, rows.x)
        self.residual_ends = np.stack(
            [np.column_stack([predicted, y]) for y in (predicted, shifted.y)], axis=1
        )
        self.with_model()


def from_the_mean(plot: ThreeRowsPlot | PredictionsPlot, mean: float) -> list[list[Mark]]:
    """The line at y's mean, and then the bars of the total, the explained part and the residual."""
    if isinstance(plot, PredictionsPlot):
        gaps, level, residuals = plot.residual_ends, mean - plot.base, [plot.residuals]
    else:
        gaps, level, residuals = plot.gaps(), mean, [plot.residuals, plot.more_residuals]
    predicted, observed = gaps[:: len(gaps) // MOST_RESIDUALS + 1].swapaxes(0, 1)
    feet = predicted * (1, 0) + (0, level)
    name = plot.label("mean", lambda: (plot.x_range()[0], level), "column", toward=(1, -1))
    return [
        [plot.line((level, 0), "column", width=3.5, dash="dashed"), name],
        [plot.segments(feet, observed, "data", width=2.5)],
        [plot.segments(feet, predicted, "fit", width=2.5)],
        residuals,
    ]
