"""Experiments on influence: an added point, Cook's distance as a length, and rows that mask each other."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit, fit
from ols_core.leave_one_out import Influence

LARGEST_GROUP = 10
_SUSPECTS = 500


def mean_point(line: Fit) -> Floats:
    """(x̄, ȳ), which a least-squares line passes through."""
    return np.array([line.x.mean(), line.y.mean()])


def on_line(line: Fit, x: float) -> Floats:
    """The point of a line at x."""
    return np.array([x, line.predict([x])[0]])


def odd_points(line: Fit) -> tuple[Floats, Floats]:
    """Two points equally far off a line: one above the mean, and one far out that works against the slope.

    >>> odd_points(fit([0, 1, 2], [0, 5, 10]))
    (array([ 1., 13.]), array([3., 7.]))
    """
    x, middle, slope = line.x[:, 0], mean_point(line), line.coefficients[1]
    far = max(middle[0] + 0.7 * math.sqrt(len(x)) * x.std(), x.max() + np.ptp(x) / 2)
    gap = np.fmax(6 * line.residual_sd, 0.8 * abs(slope) * (far - middle[0])) or abs(middle[1]) or 1.0
    return middle + np.array([0, gap]), on_line(line, far) - np.array([0, math.copysign(gap, slope)])


def with_point(line: Fit, point: Floats, *, copies: float = 1.0) -> Fit:
    """The refit with copies of a point after the other rows. A fraction of a copy is a row of that weight.

    >>> with_point(fit([0, 1, 2], [0, 1, 2]), np.array([1, 6]), copies=2).coefficients
    array([2., 1.])
    """
    shares = np.clip(copies - np.arange(max(1, math.ceil(copies))), 0, 1)
    x, y = (
        np.append(old, np.full(len(shares), new)) for old, new in zip((line.x, line.y), point, strict=True)
    )
    return fit(x, y, weights=None if shares.min() == 1 else np.append(np.ones(len(line.y)), shares))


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


def cooks_unit(full: Fit) -> float:
    """p s²: the total of the squared shifts at which Cook's distance is 1."""
    return float(full.rank * full.residual_sd**2)


def leave_out(found: Influence, rows: ArrayLike, *, share: float = 1.0) -> Floats:
    """The coefficients once some rows have lost this share of their weight, with no pass over the others.

    >>> from ols_core import influence
    >>> leave_out(influence(fit([0, 1, 2, 3, 3], [1, 3, 5, 0, 0])), [3, 4]).round(9)
    array([1., 2.])
    """
    q, residuals = found.q[np.asarray(rows)], found.fit.residuals[np.asarray(rows)]
    step = np.linalg.lstsq(np.eye(q.shape[1]) - share * q.T @ q, share * residuals @ q)[0]
    return np.asarray(found.fit.coefficients - found.fit.solution.root @ step)


def lift(found: Influence, row: int, height: float) -> Floats:
    """The coefficients once a row's y has risen by `height`. Its own fitted value rises by h times that."""
    return np.asarray(found.fit.coefficients + found.fit.solution.root @ found.q[row] * height)


def distance_from(full: Fit, coefficients: ArrayLike) -> float:
    """Cook's distance to other coefficients: ‖X(β − β̂)‖² / (p s²)."""
    return float(full.n * full.problem.excess(coefficients) / cooks_unit(full))


def most_changed_slope(full: Fit, coefficients: Floats) -> int:
    """The term, other than the intercept, that differs from the fit's by the most standard errors."""
    return 1 + int(np.abs((coefficients - full.coefficients) / full.standard_errors)[1:].argmax())


def contour(leverage: ArrayLike, *, distance: float, terms: int) -> Floats:
    """The standardised residual at which a row has a given Cook's distance: r = √(D p (1 − h) / h).

    >>> contour([0.2, 0.5], distance=2, terms=2)
    array([4., 2.])
    """
    h = np.asarray(leverage, dtype=float)
    return np.asarray(np.sqrt(distance * terms * (1 - h) / h))


@dataclass(frozen=True, eq=False)
class Ruler:
    """Coordinates for lines in which Cook's distance is a squared length.

    They are a line's height at x̄ and its slope, measured from the fit's own in the `units` s√(2 / n) and
    s√(2 / Σ(x − x̄)²). Those two are uncorrelated, so the loss contours are circles.

    >>> from ols_core import influence
    >>> line = fit([1, 2, 3, 4, 9], [1, 3, 2, 5, 4])
    >>> offsets = Ruler.of(line).offsets(influence(line).leave_one_out_coefficients)
    >>> bool(np.allclose((offsets**2).sum(axis=1), influence(line).cooks_distance))
    True
    """

    coefficients: Floats
    mean: Floats
    units: Floats

    @classmethod
    def of(cls, line: Fit) -> "Ruler":
        unit = line.residual_sd * math.sqrt(2 / line.n)
        return cls(line.coefficients, frozen(mean_point(line)), frozen(unit / np.array([1, line.x.std()])))

    def offsets(self, coefficients: ArrayLike) -> Floats:
        """Lines, given as (intercept, slope) along the last axis, in these coordinates."""
        change = np.asarray(coefficients) - self.coefficients
        return np.asarray(change @ np.array([[1, 0], [self.mean[0], 1]]) / self.units)

    def readings(self, offsets: ArrayLike, *, at: float) -> Floats:
        """The same lines as (height at x = `at`, slope)."""
        at_mean = np.asarray(offsets) * self.units + (self.mean[1], self.coefficients[1])
        return np.asarray(at_mean @ np.array([[1, 0], [at - self.mean[0], 1]]))

    def turned(self, coefficients: Floats, turns: ArrayLike) -> Floats:
        """The lines that lie this many turns round the circle through a line, as (intercept, slope)."""
        points = self.offsets(coefficients) @ np.array([1, 1j]) * np.exp(2j * np.pi * np.asarray(turns))
        return self.readings(np.stack([points.real, points.imag], axis=-1), at=0)

    def contours(self, radii: ArrayLike, *, at: float) -> Floats:
        """The readings of the loss contours on which √D is each radius, with shape (radii, points, 2)."""
        angle = np.linspace(0, 2 * np.pi, 97)
        circle = np.column_stack([np.cos(angle), np.sin(angle)])
        return self.readings(np.multiply.outer(np.asarray(radii), circle), at=at)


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
    suspects = found.most_influential(_SUSPECTS)
    shown = found.cooks_distance[suspects]
    gone: list[int] = []
    group, strongest = suspects[:0], 1.0
    for _ in range(min(LARGEST_GROUP, found.fit.degrees_of_freedom // 4, len(suspects))):
        gone.append(int(_distances_without(found, suspects, gone).argmax()))
        exposed = np.array([_distances_without(found, suspects, [*{*gone} - {row}])[row] for row in gone])
        if (exposed > 2 * shown[gone]).all() and exposed.min() > strongest:
            group, strongest = suspects[gone], exposed.min()
    return frozen(group)


def _distances_without(found: Influence, suspects: Indices, gone: list[int]) -> Floats:
    """The suspects' Cook's distances in the fit without some of them, and −1 where there is none."""
    full = found.fit
    q, residuals = found.q[suspects], full.residuals[suspects] / full.residual_sd
    inverse = np.linalg.pinv(np.eye(full.rank) - q[gone].T @ q[gone])
    pull = residuals[gone] @ q[gone]
    rss = full.degrees_of_freedom - residuals[gone] @ residuals[gone] - pull @ inverse @ pull
    leverage = np.einsum("ij,ij->i", q @ inverse, q)
    # Rounding would pass for influence where the rest fit exactly, or a row has leverage 1.
    usable = (leverage < 1 - 1e-9) & (rss > 1e-9 * full.degrees_of_freedom)
    usable[gone] = False
    moved = (residuals + q @ inverse @ pull) ** 2 * leverage * (full.degrees_of_freedom - len(gone))
    return np.asarray(
        np.divide(moved, (1 - leverage) ** 2 * full.rank * rss, out=np.full(len(q), -1.0), where=usable)
    )
