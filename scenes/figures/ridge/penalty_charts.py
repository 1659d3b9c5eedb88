"""Curves against the strength of the penalty: of the slopes, of their errors, and of the held-out loss."""

from collections.abc import Callable

import numpy as np

from ols_core.arrays import Floats
from ols_core.formulas import point_along
from ols_core.lessons.ridge import Gain, Simulation, Tradeoff, ValidationCurve
from olsanim.stage.kit import (
    GROUND,
    LINE,
    Axis,
    Box,
    Colour,
    Derived,
    Group,
    Mark,
    Mix,
    Plot,
    Signal,
    Width,
    span,
)

Penalty = Callable[[], float]
_UP_LEFT = (-1, -1)
_UP_RIGHT = (1, -1)
_DOWN_LEFT = (-1, 1)
_NEARLY_UP = (-0.3, -1)


def _axis_from_zero(name: str, heights: Floats) -> Axis:
    """With room at the top for a curve's name."""
    low, high = span(np.append(heights, 0), pad=0.06)
    return Axis(name, low, high + 0.15 * (high - low))


class PenaltyChart(Plot):
    """Axes for curves at some `penalties`, with a cursor at the current `penalty`."""

    def __init__(self, parent: Group, box: Box, y: Axis, penalties: Floats, penalty: Penalty) -> None:
        self.penalties = penalties
        self.weakest = float(penalties[0])
        self.strongest = float(penalties[-1])
        super().__init__(
            parent,
            box,
            Axis(parent.script.text("labels.strength_axis"), self.weakest, self.strongest, "log"),
            y,
        )
        self._cursor = Derived(lambda: float(np.clip(penalty(), self.weakest, self.strongest)))
        self.path(self._level(0), "muted", width=Width.HAIRLINE, z=GROUND + 1).shown()

    def _level(self, height: float) -> Floats:
        return np.array([(self.weakest, height), (self.strongest, height)])

    def _mark_cursor(self, heights_at: Callable[[float], Floats]) -> None:
        """Put a dot where the cursor meets each curve. It stops at the highest, clear of the names above."""
        self.segments(
            lambda: (self._cursor(), self.y_axis.low),
            lambda: (self._cursor(), np.max(heights_at(self._cursor()))),
            "column",
            dash="dashed",
        ).shown()
        self.dots(lambda: [(self._cursor(), y) for y in np.ravel(heights_at(self._cursor()))], "ink").shown()

    def _add_curve(
        self, name: str, heights: Floats, colour: Colour, *, along: float, toward: tuple[float, float]
    ) -> None:
        """A curve, named at a share of the way `along` it."""
        curve = np.column_stack([self.penalties, heights])
        self.path(curve, colour, z=LINE - 1).shown()
        self.label(name, point_along(curve, along * (len(curve) - 1)), colour, toward=toward).shown()

    def _add_least_squares(self, height: float) -> None:
        """The level to beat."""
        self.path(self._level(height), "optimum", width=Width.MEDIUM, dash="dotted").shown()
        name = self.script.text("labels.least_squares")
        self.label(name, (self.weakest, height), "optimum", toward=_UP_RIGHT).shown()


class SlopeChart(PenaltyChart):
    """The paths of the two slopes."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        slopes_at: Callable[[Floats | float], Floats],
        *,
        penalties: Floats,
        penalty: Penalty,
    ) -> None:
        paths = slopes_at(penalties)
        text = parent.script.text
        y = _axis_from_zero(text("labels.standardised_slopes"), paths)
        super().__init__(parent, box, y, penalties, penalty)
        self._mark_cursor(slopes_at)
        first, second = paths.T
        self._add_curve(text("labels.first_slope"), first, "fit", along=0.12, toward=_UP_RIGHT)
        self._add_curve(
            text("labels.second_slope"),
            second,
            Mix("fit", "ink", 0.75),
            along=0.12,
            toward=_NEARLY_UP,
        )


class ErrorChart(PenaltyChart):
    """The squared bias and the variance of ridge's slopes, and their total."""

    def __init__(
        self, parent: Group, box: Box, simulation: Simulation, tradeoff: Tradeoff, penalty: Penalty
    ) -> None:
        errors = simulation.errors(tradeoff.penalties)
        text = parent.script.text
        y = _axis_from_zero(text("labels.slope_error"), errors.total)
        super().__init__(parent, box, y, tradeoff.penalties, penalty)
        self._mark_cursor(lambda at: np.array(simulation.errors(at)))
        self._add_least_squares(tradeoff.unpenalised)
        self._add_curve(
            text("labels.squared_bias"), errors.squared_bias, "column", along=0.62, toward=_UP_LEFT
        )
        self._add_curve(text("labels.variance"), errors.variance, "fit", along=0.97, toward=_DOWN_LEFT)
        self._add_curve(text("labels.mean_squared_error"), errors.total, "ink", along=0.99, toward=_UP_LEFT)


class HeldOutChart(PenaltyChart):
    """The held-out loss, drawn as far as the penalty `traced`."""

    def __init__(self, parent: Group, box: Box, curve: ValidationCurve, penalty: Penalty) -> None:
        name = parent.script.text("labels.leave_one_out_error")
        y = Axis.around(name, np.append(curve.losses, curve.unpenalised), pad=0.12)
        super().__init__(parent, box, y, curve.penalties, penalty)
        self._curve = curve
        self.traced = Signal(self.weakest)

        def so_far() -> Floats:
            passed = np.append(self.penalties[self.penalties < self.traced()], self.traced())
            return np.column_stack([passed, curve.loss_at(passed)])

        self._mark_cursor(curve.loss_at)
        self.path(so_far, "residual").shown()
        if curve.gain is not Gain.UNKNOWN:
            self._add_least_squares(curve.unpenalised)

    def pointer(self, penalty: float) -> Mark:
        """An arrow down to the curve from the level of the weakest penalty."""
        top = np.fmax(self._curve.unpenalised, self._curve.losses[0])
        return self.arrow((penalty, top), (penalty, float(self._curve.loss_at(penalty))), "ink")
