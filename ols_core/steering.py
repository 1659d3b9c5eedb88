"""The geometry of influence: an added point, Cook's distance as a length, and rows that mask each other."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit
from ols_core.formulas import rotation, unit_circle
from ols_core.leave_one_out import Influence

LARGEST_GROUP = 10
_MOST_CANDIDATES = 500
_ROUNDING = 8 * np.finfo(float).eps


def mean_point(line: Fit) -> Floats:
    """(x̄, ȳ), which a least-squares line passes through."""
    return np.array([line.x.mean(), line.y.mean()])


def on_line(line: Fit, x: float) -> Floats:
    """The point of a line at x."""
    return np.array([x, line.predict([x])[0]])


@dataclass(frozen=True, eq=False)
class LineSummary:
    """All that a least-squares line keeps of its rows. A point is added or left out with no pass over them.

    `spread` is Σ(x − x̄)². Points are (x, y) along the last axis.

    >>> from ols_core import fit
    >>> LineSummary.of(fit([0, 1, 2], [0, 1, 2])).with_point(np.array([1, 6]), copies=2).coefficients
    array([2., 1.])
    """

    n: float
    mean: Floats
    spread: float
    slope: float
    rss: float

    @classmethod
    def of(cls, line: Fit) -> "LineSummary":
        _, slope = line.coefficients
        return cls(line.n, frozen(mean_point(line)), float(line.n * line.x.var()), float(slope), line.rss)

    def with_point(self, point: Floats, *, copies: float = 1.0) -> "LineSummary":
        """The refit with copies of a point. A fraction of a copy is a row of that weight."""
        n = self.n + copies
        offset = point - self.mean
        across, _ = offset
        miss = float(self.residuals(point))
        weight = copies * self.n / n
        spread = self.spread + weight * across**2
        return LineSummary(
            n=n,
            mean=self.mean + offset * copies / n,
            spread=spread,
            slope=self.slope + weight * across * miss / spread,
            rss=self.rss + weight * miss**2 * self.spread / spread,
        )

    @property
    def coefficients(self) -> Floats:
        return np.array([self.at(0.0)[1], self.slope])

    @property
    def variance(self) -> float:
        """s² = RSS / (n − 2)."""
        return self.rss / (self.n - 2)

    @property
    def cooks_unit(self) -> float:
        """p s²: the total of the squared shifts at which Cook's distance is 1."""
        return 2 * self.variance

    def at(self, x: ArrayLike) -> Floats:
        """The points of the line at x."""
        mean_x, mean_y = self.mean
        return np.stack([x, mean_y + self.slope * (np.asarray(x) - mean_x)], axis=-1)

    def residuals(self, points: Floats) -> Floats:
        """Where the rows fit exactly, a point within rounding of the line is on it."""
        x, y = points.T
        misses = y - self.at(x)[..., 1]
        rounding = 0 if self.rss else _ROUNDING * (np.abs(y) + np.abs(self.slope * x) + abs(self.mean[1]))
        return np.where(np.abs(misses) > rounding, misses, 0.0)

    def leverage(self, x: ArrayLike) -> Floats:
        """Of rows of this fit: h = 1/n + (x − x̄)² / Σ(xⱼ − x̄)²."""
        return np.asarray(1 / self.n + (np.asarray(x) - self.mean[0]) ** 2 / self.spread)

    def added_leverage(self, x: ArrayLike) -> Floats:
        """The leverage that one more point would have."""
        before = self.leverage(x)
        return before / (1 + before)

    def _room(self, points: Floats) -> Floats:
        """1 − h, or infinity at leverage 1, so that such a row counts as moving nothing."""
        room = 1 - self.leverage(points[..., 0])
        return np.where(room > _ROUNDING, room, np.inf)

    def standardised_residuals(self, points: Floats) -> Floats:
        """r = e / (s√(1 − h)), and 0 in an exact fit."""
        deviation = math.sqrt(self.variance) or math.inf
        return np.asarray(self.residuals(points) / (deviation * np.sqrt(self._room(points))))

    def cooks_distance(self, points: Floats) -> Floats:
        """D = r² h / (p (1 − h))."""
        odds = self.leverage(points[..., 0]) / self._room(points)
        return np.asarray(self.standardised_residuals(points) ** 2 / 2 * odds)

    def without(self, points: Floats) -> Floats:
        """The intercept and slope with each of some rows left out in turn."""
        mean_x, _ = self.mean
        misses = self.residuals(points) / self._room(points)
        tilts = misses * (points[..., 0] - mean_x) / self.spread
        return np.asarray(self.coefficients - np.stack([misses / self.n - tilts * mean_x, tilts], axis=-1))


def squared_shift(full: Fit, coefficients: ArrayLike) -> float:
    """‖X(β − β̂)‖²: the total of the squared shifts of the fitted values, by which the RSS rises too."""
    return float(full.n * full.problem.excess(coefficients))


def leave_out(found: Influence, rows: ArrayLike, *, share: float = 1.0) -> Floats:
    """The coefficients once some rows have lost this share of their weight, with no pass over the others.

    >>> from ols_core import fit, influence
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
    return squared_shift(full, coefficients) / (full.rank * full.residual_sd**2)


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


def high_leverage(rows: int, *, terms: int) -> float:
    """2p / n: twice the mean leverage, above which a leverage is commonly called high."""
    return 2 * terms / rows


def rule_of_thumb(rows: float) -> float:
    """4 / n: the Cook's distance above which a row is commonly thought worth a look."""
    return 4 / rows


@dataclass(frozen=True, eq=False)
class CookCoordinates:
    """Coordinates for lines in which Cook's distance is a squared length.

    They are a line's height at x̄ and its slope, measured from the fit's own in the `units` s√(2 / n) and
    s√(2 / Σ(x − x̄)²). Those two are uncorrelated, so the loss contours are circles.

    >>> from ols_core import fit, influence
    >>> line = fit([1, 2, 3, 4, 9], [1, 3, 2, 5, 4])
    >>> refits = influence(line).leave_one_out_coefficients
    >>> offsets = CookCoordinates.of(LineSummary.of(line)).offsets(refits)
    >>> bool(np.allclose((offsets**2).sum(axis=1), influence(line).cooks_distance))
    True
    """

    coefficients: Floats
    mean: Floats
    units: Floats

    @classmethod
    def of(cls, line: LineSummary) -> "CookCoordinates":
        units = np.sqrt(line.cooks_unit / np.array([line.n, line.spread]))
        return cls(line.coefficients, line.mean, frozen(units))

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

    >>> from ols_core import fit, influence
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
