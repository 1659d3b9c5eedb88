"""Where to add a point to show its influence, and which of a table's own rows to point out."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ols_core import steering
from ols_core.arrays import Floats, Indices
from ols_core.fitting import Fit
from ols_core.leave_one_out import Influence, influence


def example_outliers(line: Fit) -> tuple[Floats, Floats]:
    """Two points equally far off a line: one above the mean, and one far out that works against the slope.

    >>> from ols_core import fit
    >>> example_outliers(fit([0, 1, 2], [0, 5, 10]))
    (array([ 1., 13.]), array([3., 7.]))
    """
    x = line.x[:, 0]
    mean_x, mean_y = steering.mean_point(line)
    _, slope = line.coefficients
    far_x = max(mean_x + 0.7 * math.sqrt(len(x)) * x.std(), x.max() + np.ptp(x) / 2)
    gap = np.fmax(6 * line.residual_sd, 0.8 * abs(slope) * (far_x - mean_x)) or abs(mean_y) or 1.0
    central = np.array([mean_x, mean_y + gap])
    far = steering.on_line(line, far_x) - np.array([0, math.copysign(gap, slope)])
    return central, far


def leverage_and_residual(found: Influence, rows: Indices | int) -> Floats:
    """Rows as (leverage, standardised residual). That is NaN at leverage 1, and 0 in an exact fit."""
    leverage = found.leverage[rows]
    residual = np.nan_to_num(found.standardized_residuals[rows])
    return np.stack([leverage, np.where(leverage == 1, np.nan, residual)], axis=-1)


def cook_lengths(found: Influence) -> Floats:
    """√D for each row, and 0 for a row that has no D."""
    return np.asarray(np.sqrt(np.nan_to_num(found.cooks_distance)))


def contour_radii(last: float) -> Floats:
    """A few evenly spaced round numbers, and then `last`.

    >>> contour_radii(2.9)
    array([1. , 2. , 2.9])
    """
    steps = np.array([1, 2, 3, 5, 10]) * 10 ** np.floor(np.log10(last / 4))
    step = steps[np.argmax(last / steps < 3.6)]
    return np.append(step * np.arange(1, int(last / step + 0.4)), last)


@dataclass(frozen=True, eq=False)
class AddedPoint:
    """One more point for the rows of a `line`, and what it does to the fit."""

    line: Fit
    place: Floats

    @cached_property
    def refit(self) -> Fit:
        return steering.with_point(self.line, self.place)

    @cached_property
    def influence(self) -> Influence:
        """Of every row in the refit, where the point comes last."""
        return influence(self.refit)

    @property
    def residual(self) -> float:
        """From the line without it."""
        x, y = self.place
        _, predicted = steering.on_line(self.line, x)
        return float(y - predicted)

    @property
    def cooks_distance(self) -> float:
        """A point on the line moves nothing, whatever rounding says."""
        return float(self.influence.cooks_distance[-1]) if self.residual else 0.0

    @property
    def map_of_rows(self) -> Floats:
        """The `leverage_and_residual` of every row in the refit."""
        return leverage_and_residual(self.influence, np.arange(self.refit.n))

    @property
    def on_map(self) -> Floats:
        return leverage_and_residual(self.influence, self.line.n)

    def copies_on_map(self, most: int) -> Floats:
        """The `leverage_and_residual` of the point when there is one of it, two, and so on up to `most`."""
        refits = (steering.with_point(self.line, self.place, copies=count) for count in range(1, most + 1))
        return np.array([leverage_and_residual(influence(refit), self.line.n) for refit in refits])


@dataclass(frozen=True, eq=False)
class NotableRows:
    """The rows of a fit that are worth pointing out. Any of these may be empty."""

    full_leverage: Indices  # the first row that has leverage 1
    masked: Indices  # rows that mask each other
    flagged: Indices  # those of the three most influential that the rule of thumb flags
    most_influential: Indices  # the one row

    @classmethod
    def of(cls, found: Influence) -> "NotableRows":
        return cls(
            full_leverage=np.flatnonzero(found.leverage == 1)[:1],
            masked=steering.masked_group(found),
            flagged=steering.flagged(found, found.most_influential(3)),
            most_influential=found.most_influential(1),
        )

    @property
    def most_telling(self) -> Indices:
        """The first kind of which there are any."""
        for rows in (self.full_leverage, self.masked, self.flagged):
            if len(rows):
                return rows
        return self.most_influential
