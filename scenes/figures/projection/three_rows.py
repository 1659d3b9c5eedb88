"""The data plots of a table that opens with three rows and takes in the rest."""

import numpy as np
from olsanim.scenes.figures.projection.ruler import Ruler

from ols_core.arrays import Floats
from ols_core.formulas import predict
from ols_core.lessons.projection import GrowingTable
from olsanim.data import Dataset
from olsanim.stage.kit import (
    DOT,
    LINE,
    RIGHT,
    Axis,
    Box,
    Derived,
    Gap,
    Group,
    Mark,
    Plot,
    Radius,
    Signal,
    TextSize,
    Tween,
    Width,
    Window,
    lerp,
    math,
    short_name,
    signed,
    span,
)
from olsanim.stage.markup import plain
from olsanim.stage.panel import Points, array
from olsanim.stage.panels.data import MOST_RESIDUALS, DataPlot, dot_radius, x_axis, y_axis

LETTERS = "ABC"  # of the three opening rows
RESIDUAL_NAMES = [math(f"e_{letter}") for letter in LETTERS]
_OPENING = slice(len(LETTERS))
_LATER = slice(len(LETTERS), None)
_SECONDS_A_DAY = 86400


class ThreeRowsPlot(Plot):
    """The listed rows of a growing table, of which `joined` take part, with the line of `beta`.

    The marks are in the user's units. `beta` is measured from the table's origin, and so is `ruler`.
    """

    y_shift = 0.0  # what has been taken from y in the marks’ coordinates

    def __init__(self, parent: Group, box: Box, rows: Dataset, table: GrowingTable, *, beta: Points) -> None:
        super().__init__(parent, box, x_axis(rows), y_axis(rows))
        self.table = table
        self.rows = rows
        self.joined = Signal(3.0)
        self.lifted = Signal(1.0)
        self._beta = beta
        self._x_origin, self._y_origin = table.origin
        self._x = self._x_origin + table.x
        self._points = Derived(
            lambda: np.column_stack([self._x, self._y_origin + table.heights(self.lifted())])
        )
        self._weights = Derived(lambda: table.weights(self.joined()))
        self.residual_ends = Derived(lambda: np.stack([self._on_line(self._x), self._points()], axis=1))

        self.ruler = self._ruler()
        self._add_dots()
        self._add_row_axes()
        self._add_line()

    def _ruler(self) -> Ruler:
        # A shifted date is a count of days, and no longer a date.
        across = Axis(self.shifted_x_name, 0, 1) if self._x_origin else self.x_axis
        up = Axis(self.shifted_y_name or self.y_axis.label, 0, 1)
        return Ruler(self, across, up, lambda window: Window(*(window - self.table.origin.repeat(2))))

    def _add_dots(self) -> None:
        others, first_of_ties = np.unique(self._points()[_LATER], axis=0, return_index=True)
        self._usual_radius = dot_radius(len(others) + len(LETTERS))
        self._opening_radius = Signal[float](Radius.LARGE)

        def joined_radii() -> Floats:
            return np.asarray(self._usual_radius * self._weights()[_LATER][first_of_ties])

        self.others = self.dots(others, radius=self._usual_radius, z=LINE - 1)
        self.newcomers = self.dots(others, radius=joined_radii, z=LINE - 1)
        self.three = self.dots(lambda: self._points()[_OPENING], radius=self._opening_radius, z=DOT + 3)

    def _add_row_axes(self) -> None:
        self._feet = np.column_stack([self._x[_OPENING], np.full(len(LETTERS), self._y_origin)])
        self.height_ends = np.stack([self._feet, self._points()[_OPENING]], axis=1)
        self.row_axes = Derived(lambda: np.stack([self._feet, self._axis_tops()], axis=1))
        self.row_lines = self.path(self.row_axes, "muted", width=Width.HAIRLINE, opacity=0.6, z=LINE - 2)
        self.row_names = [self._row_name(row) for row in range(len(LETTERS))]
        self.heights = self.path(self.height_ends, "data", width=Width.THICK, opacity=0.85)

    def _add_line(self) -> None:
        evenly = slice(len(LETTERS), None, len(self._x) // MOST_RESIDUALS + 1)

        def joined_residuals() -> Floats:
            return np.asarray(self.residual_ends()[evenly][self._weights()[evenly] > 0.5])

        self.model = self.path(lambda: self._on_line(self.x_range()), "fit", width=Width.THICK, z=DOT + 1)
        self.predictions = self.dots(lambda: self._on_line(self._x[_OPENING]), "fit", z=DOT + 2)
        self.residuals = self.path(
            self.opening_residuals,
            "residual",
            width=lambda: self._opening_radius() * Width.THICK / Radius.LARGE,
        )
        self.residual_names = [self._residual_name(row) for row in range(len(LETTERS))]
        self.later_residuals = self.path(joined_residuals, "residual", width=Width.THIN, opacity=0.8)
        self.all_residuals = [self.residuals, self.later_residuals]

    def _on_line(self, xs: Floats) -> Floats:
        return np.column_stack([xs, self._y_origin + predict(array(self._beta), xs - self._x_origin)])

    def opening_residuals(self) -> Floats:
        return np.asarray(self.residual_ends()[_OPENING])

    def _axis_tops(self) -> Floats:
        window = self.window()
        top = lerp(window.y_low, window.y_high, 0.88)
        return np.column_stack([self._x[_OPENING], np.full(len(LETTERS), top)])

    def _row_name(self, row: int) -> Mark:
        return self.label(LETTERS[row], lambda: self._axis_tops()[row], "ink", gap=Gap.TIGHT)

    def _residual_name(self, row: int) -> Mark:
        def middle() -> Floats:
            return np.asarray(self.residual_ends()[row].mean(axis=0))

        return self.label(RESIDUAL_NAMES[row], middle, "residual", toward=RIGHT, size=TextSize.LABEL)

    def close_up(self) -> Tween:
        """Zoom to the three rows, standing on the level that y is measured from."""
        vectors = self.table.vectors()
        heights = self.table.opening_y
        highest_trial = (self.table.axes @ vectors.fitted).max() + 0.7 * vectors.residual_length
        low, high = span(self._y_origin + np.array([0, *heights, highest_trial]), 0.22)
        if heights.min() >= 0:
            low = self._y_origin
        return self.zoom(span(self._x[_OPENING], 0.25), (low, high))

    def pull_back(self) -> Tween:
        return self.zoom() & self._opening_radius.to(self._usual_radius)

    @property
    def shifted_x_name(self) -> str:
        """Such as speed − 10. It is empty if x is measured from zero."""
        if self._x_origin and self.rows.x_is_date[0]:
            start = np.datetime64(round(_SECONDS_A_DAY * self._x_origin), "s")
            return f"days from {str(start).removesuffix('T00:00:00').replace('T', ' ')}"
        return _shifted_name(self.rows.x_names[0], self._x_origin)

    @property
    def shifted_y_name(self) -> str:
        return _shifted_name(self.rows.y_name, self._y_origin)

    @property
    def origin_note(self) -> str:
        """The footnote for shifting the columns. It is empty if neither is shifted."""
        x = self.shifted_x_name
        y = self.shifted_y_name
        if x and y:
            return f"To open up the angles, this lesson uses {x} and {y} throughout."
        if x or y:
            return f"To open up the angles, this lesson uses {x or y} throughout."
        return ""


def _shifted_name(name: str, origin: float) -> str:
    return f"{short_name(name, 18)} {signed(-origin, 13)}" if origin else ""


class PredictionsPlot(DataPlot):
    """With several predictors: y against its predictions, both measured from the level that `three` uses."""

    def __init__(self, parent: Group, box: Box, three: ThreeRowsPlot, coefficients: Floats) -> None:
        rows = three.rows
        _, self.y_shift = three.table.origin
        shifted = Dataset(rows.x, rows.y - self.y_shift, y_name=plain(three.shifted_y_name) or rows.y_name)
        self._beta = coefficients.copy()
        self._beta[0] -= self.y_shift
        super().__init__(parent, box, shifted, self._beta)
        self.with_model()
        self.all_residuals = [self.residuals]

    def residual_ends(self) -> Floats:
        predicted = self.predict(self._beta, self.rows.x)
        on_line = np.column_stack([predicted, predicted])
        return np.stack([on_line, np.column_stack([predicted, self.rows.y])], axis=1)
