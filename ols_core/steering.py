"""The geometry of influence: an added point, Cook's distance as a length, and rows that mask each other."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit, fit
from ols_core.formulas import rotation, unit_circle
from ols_core.leave_one_out import Influence

LARGEST_GROUP = 10
_MOST_CANDIDATES = 500


def mean_point(line: Fit) -> Floats:
    """(x̄, ȳ), which a least-squares line passes through."""
    return np.array([line.x.mean(), line.y.mean()])


def on_line(line: Fit, x: float) -> Floats:
    """The point of a line at x."""
    return np.array([x, line.predict([x])[0]])


def with_point(line: Fit, point: Floats, *, copies: float = 1.0) -> Fit:
    """The refit with copies of a point after the other rows. A fraction of a copy is a row of that weight.

    >>> with_point(fit([0, 1, 2], [0, 1, 2]), np.array([1, 6]), copies=2).coefficients
    array([2., 1.])
    """
    weights = np.clip(copies - np.arange(max(1, math.ceil(copies))), 0, 1)
    new_x, new_y = np.tile(point, (len(weights), 1)).T
    x = np.append(line.x, new_x)
    y = np.append(line.y, new_y)
    if weights.min() == 1:
        return fit(x, y)
    return fit(x, y, weights=np.append(np.ones(len(line.y)), weights))


def added_leverage(line: Fit, x: ArrayLike) -> Floats:
    """The leverage of one more point at x: v / (1 + v), where v = 1/n + (x − x̄)² / Σ(xᵢ − x̄)².

    >>> added_leverage(fit([0, 1, 2], [0, 1, 3]), [1, 3])
    array([0.25, 0.7 ])
    """
    v = (1 + ((np.asarray(x) - line.x.mean()) / line.x.std()) ** 2) / line.n
    return np.asarray(v / (1 + v))


def shifts(full: Fit, coefficients: Floats) -> Floats:
    """How far other coefficients move each prediction: X(β − β̂)."""
    return np.asarray(full.design @ (coefficients - full.coefficients))


def squared_shift(full: Fit, coefficients: ArrayLike) -> float:
    """‖X(β − β̂)‖²: the total of the squared `shifts`, by which the RSS rises too."""
    return float(full.n * full.problem.excess(coefficients))


def cooks_unit(full: Fit) -> float:
    """p s²: the total of the squared shifts at which Cook's distance is 1."""
    return float(full.rank * full.residual_sd**2)


def leave_out(found: Influence, rows: ArrayLike, *, share: float = 1.0) -> Floats:
    """The coefficients once some rows have lost this share of their weight, with no pass over the others.

    >>> from ols_core import influence
    >>> leave_out(influence(fit([0, 1, 2, 3, 3], [1, 3, 5, 0, 0])), [3, 4]).round(9)
    array([1., 2.])
    """
    q = found.q[np.asarray(rows)]
    residuals = found.fit.residuals[np.asarray(rows)]
    step = np.linalg.lstsq(np.eye(q.shape[1]) - share * q.T @ q, share * residuals @ q)[0]
    return np.asarray(found.fit.coefficients - found.fit.solution.root @ step)


def lift(found: Influence, row: int, height: float) -> Floats:
    """The coefficients once a row's y has risen by `height`. Its own fitted value rises by h times that."""
    return np.asarray(found.fit.coefficients + found.fit.solution.root @ found.q[row] * height)


def distance_from(full: Fit, coefficients: ArrayLike) -> float:
    """Cook's distance to other coefficients: ‖X(β − β̂)‖² / (p s²)."""
    return squared_shift(full, coefficients) / cooks_unit(full)


def most_changed_slope(full: Fit, coefficients: Floats) -> int:
    """The term, other than the intercept, that differs from the fit's by the most standard errors."""
    changes = np.abs(coefficients - full.coefficients) / full.standard_errors
    return 1 + int(changes[1:].argmax())


def contour(leverage: ArrayLike, *, distance: float, terms: int) -> Floats:
    """The standardised residual at which a row has a given Cook's distance: r = √(D p (1 − h) / h).

    >>> contour([0.2, 0.5], distance=2, terms=2)
    array([4., 2.])
    """
    h = np.asarray(leverage, dtype=float)
    return np.asarray(np.sqrt(distance * terms * (1 - h) / h))


def contour_leverage(residual: float, *, distance: float, terms: int) -> float:
    """The leverage at which a standardised residual has a given Cook's distance: h = D p / (D p + r²).

    >>> contour_leverage(4, distance=2, terms=2)
    0.2
    """
    return distance * terms / (distance * terms + residual**2)


def rule_of_thumb(rows: float) -> float:
    """4 / n: the Cook's distance above which a row is commonly thought worth a look."""
    return 4 / rows


def flagged(found: Influence, rows: Indices) -> Indices:
    """Those of some rows whose Cook's distance is above the `rule_of_thumb`."""
    return rows[found.cooks_distance[rows] > rule_of_thumb(found.fit.n)]


@dataclass(frozen=True, eq=False)
class CookCoordinates:
    """Coordinates for lines in which Cook's distance is a squared length.

    They are a line's height at x̄ and its slope, measured from the fit's own in the `units` s√(2 / n) and
    s√(2 / Σ(x − x̄)²). Those two are uncorrelated, so the loss contours are circles.

    >>> from ols_core import influence
    >>> line = fit([1, 2, 3, 4, 9], [1, 3, 2, 5, 4])
    >>> offsets = CookCoordinates.of(line).offsets(influence(line).leave_one_out_coefficients)
    >>> bool(np.allclose((offsets**2).sum(axis=1), influence(line).cooks_distance))
    True
    """

    coefficients: Floats
    mean: Floats
    units: Floats

    @classmethod
    def of(cls, line: Fit) -> "CookCoordinates":
        height_unit = line.residual_sd * math.sqrt(2 / line.n)
        units = np.array([height_unit, height_unit / line.x.std()])
        return cls(line.coefficients, frozen(mean_point(line)), frozen(units))

    def offsets(self, coefficients: ArrayLike) -> Floats:
        """Lines, given as (intercept, slope) along the last axis, in these coordinates."""
        mean_x, _ = self.mean
        change = np.asarray(coefficients) - self.coefficients
        return np.asarray(_measured_further(change, mean_x) / self.units)

    def length(self, coefficients: Floats) -> float:
        """√D: how far a line is from the fit."""
        return float(np.hypot(*self.offsets(coefficients)))

    def height_and_slope(self, offsets: ArrayLike, *, at: float) -> Floats:
        """Lines, given in these coordinates, as (height at x = `at`, slope)."""
        mean_x, mean_y = self.mean
        _, slope = self.coefficients
        at_mean = np.asarray(offsets) * self.units + (mean_y, slope)
        return _measured_further(at_mean, at - mean_x)

    def turned(self, coefficients: Floats, turns: float) -> Floats:
        """Where lines come to after this many turns round their circles, as (intercept, slope)."""
        return self.height_and_slope(self.offsets(coefficients) @ rotation(math.tau * turns).T, at=0)

    def contours(self, radii: ArrayLike, *, at: float) -> Floats:
        """The loss contours on which √D is each radius, as `height_and_slope`, with shape (radii, 97, 2)."""
        return self.height_and_slope(np.multiply.outer(np.asarray(radii), unit_circle(97)), at=at)


def _measured_further(lines: Floats, run: float) -> Floats:
    """Lines given as (height, slope), with each height taken this much further along x."""
    return np.asarray(lines @ np.array([[1, 0], [run, 1]]))


def masked_group(found: Influence) -> Indices:
    """Rows that hide each other from Cook's distance, or none if the search finds no such group.

    Rows are left out one at a time, always the most influential that remains. The first few are a group if
    each, once its companions are gone, has a distance above 1 and over twice what it showed. Of several
    such groups, the one whose weakest member is strongest wins.

    >>> from ols_core import influence
    >>> x, y = [*range(12), 30, 30, 30], [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 2, 1, 0]
    >>> sorted(masked_group(influence(fit(x, y))).tolist())
    [12, 13, 14]
    """
    candidates = found.most_influential(_MOST_CANDIDATES)
    masked = found.cooks_distance[candidates]
    gone: list[int] = []
    group = np.empty(0, dtype=np.intp)
    strongest = 1.0
    for _ in range(min(LARGEST_GROUP, found.fit.degrees_of_freedom // 4, len(candidates))):
        gone.append(int(_distances_without(found, candidates, gone).argmax()))
        unmasked = np.array([_distances_without(found, candidates, [*{*gone} - {row}])[row] for row in gone])
        if (unmasked > 2 * masked[gone]).all() and unmasked.min() > strongest:
            group = candidates[gone]
            strongest = unmasked.min()
    return frozen(group)


def _distances_without(found: Influence, candidates: Indices, gone: list[int]) -> Floats:
    """The candidates' Cook's distances in the fit without some of them, and −1 where there is none."""
    full = found.fit
    q = found.q[candidates]
    residuals = full.residuals[candidates] / full.residual_sd
    inverse = np.linalg.pinv(np.eye(full.rank) - q[gone].T @ q[gone])
    score = residuals[gone] @ q[gone]
    rss = full.degrees_of_freedom - residuals[gone] @ residuals[gone] - score @ inverse @ score
    leverage = np.einsum("ij,ij->i", q @ inverse, q)
    # Rounding would pass for influence where the rest fit exactly, or a row has leverage 1.
    usable = (leverage < 1 - 1e-9) & (rss > 1e-9 * full.degrees_of_freedom)
    usable[gone] = False
    new_residuals = residuals + q @ inverse @ score
    numerator = new_residuals**2 * leverage * (full.degrees_of_freedom - len(gone))
    denominator = (1 - leverage) ** 2 * full.rank * rss
    return np.asarray(np.divide(numerator, denominator, out=np.full(len(q), -1.0), where=usable))
