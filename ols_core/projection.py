"""Least squares as a projection, in three dimensions however many rows there are.

The columns 1, x and y span three dimensions at most. If [1, x, y] = QR, the columns of R are the same three
vectors in a basis of that space, with every length and angle kept. The plane of 1 and x is the floor.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit, fit

_FLAT = 1e-9  # a height below this share of y's spread is rounding
_CANDIDATES = 50


def _triangle(columns: Floats) -> Floats:
    """The R of QR with no negative number on its diagonal, for one matrix or a stack."""
    r = np.asarray(np.linalg.qr(columns, mode="r"))
    return np.asarray(r * np.where(np.diagonal(r, axis1=-2, axis2=-1) < 0, -1, 1)[..., None])


@dataclass(frozen=True, eq=False)
class Triad:
    """The vectors 1, x and y, with 1 along the first axis and the residual along the third.

    >>> triad = Triad.of([[1, 0, 1], [1, 1, 3], [1, 2, 2]])
    >>> triad.coefficients.round(9), round(triad.angle_from(triad.mean))
    (array([1.5, 0.5]), 60)
    """

    ones: Floats
    x: Floats
    y: Floats

    @classmethod
    def of(cls, columns: ArrayLike) -> "Triad":
        """From the rows of [1, x, y], or of any matrix whose columns have the same inner products."""
        triangle = _triangle(np.asarray(columns, dtype=float))
        heights = triangle[1:, 2]
        heights[np.abs(heights) < _FLAT * np.hypot(*heights)] = 0
        return cls(*frozen(triangle.T))

    @property
    def columns(self) -> Floats:
        return np.array([self.ones, self.x])

    @property
    def foot(self) -> Floats:
        """ŷ = Hy, the nearest point of the plane."""
        return np.asarray(self.y * (1, 1, 0))

    @property
    def mean(self) -> Floats:
        """ȳ·1, the nearest point of the line along 1."""
        return np.asarray(self.y * (1, 0, 0))

    @property
    def height(self) -> float:
        """‖e‖ at the least-squares fit."""
        return float(self.y[2])

    @property
    def length(self) -> float:
        return math.hypot(*self.y)

    @property
    def coefficients(self) -> Floats:
        return self.coefficients_at(self.y)

    def coefficients_at(self, point: ArrayLike) -> Floats:
        """The intercept and slope whose predictions lie under a point."""
        along, across = np.asarray(point, dtype=float)[:2]
        slope = across / self.x[1]
        return np.array([(along - slope * self.x[0]) / self.ones[0], slope])

    def at(self, beta: ArrayLike) -> Floats:
        """Xβ."""
        return np.asarray(np.asarray(beta) @ self.columns)

    def gap(self, beta: ArrayLike) -> float:
        """‖y − Xβ‖."""
        return math.hypot(*(self.y - self.at(beta)))

    def legs(self, start: Floats, axes: Floats) -> Floats:
        """The way from a point to y, split into one part along each of three perpendicular axes."""
        return np.asarray((axes @ (self.y - start))[:, None] * axes)

    def leaning(self, beta: Floats) -> Floats:
        """Xᵀ(y − Xβ): the sums Σe and Σxe, which the normal equations set to zero."""
        return np.asarray(self.columns @ self.at(self.coefficients - beta))

    def angle_from(self, corner: Floats) -> float:
        """Degrees between y and the plane, as seen from a point of the plane."""
        return math.degrees(math.atan2(self.height, math.hypot(*(self.foot - corner))))

    def sums_of_squares(self, corner: Floats) -> tuple[float, float, float]:
        """Total, explained and residual, about a point of the plane such as the mean."""
        explained, residual = float(np.sum((self.foot - corner) ** 2)), self.height**2
        return explained + residual, explained, residual

    def share_explained(self, corner: Floats) -> float:
        """R² about the mean, and a partial R² about a smaller model's fit."""
        total, explained, _ = self.sums_of_squares(corner)
        return explained / total

    def squares(self, grown: float = 1.0) -> Floats:
        """The corners, (3, 4, 3), of squares on the total, explained and residual sides, facing outwards."""
        starts = np.array([self.y, self.mean, self.foot])
        ends = np.roll(starts, -1, axis=0)
        out = grown * np.cross(ends - starts, (math.copysign(1, self.y[1]), 0, 0))
        return np.stack([starts, ends, ends + out, starts + out], axis=1)

    def corner_for(self, share: float) -> Floats:
        """Where a smaller model's fit lies, if it has this `share` of the explained sum of squares.

        It is the projection of ŷ too, so it lies on the circle from ȳ to ŷ. The first axis, which centring
        has left free, stands for the direction that it adds.
        """
        side = self.y[1]
        return np.asarray(self.mean + np.array([abs(side) * math.sqrt(share * (1 - share)), side * share, 0]))


def _round_below(value: Floats) -> Floats:
    """The largest of 1, 2 or 5 times a power of ten that does not exceed a positive value.

    >>> _round_below(np.array([0.3, 7, 10]))
    array([ 0.2,  5. , 10. ])
    """
    power = 10 ** np.floor(np.log10(value))
    return np.asarray(power * np.select([value >= 5 * power, value >= 2 * power], [5, 2], 1))


def origin_for(values: Floats, *, slack: float) -> Floats:
    """Where to measure values from: zero if it is within `slack` ranges below them, or else a round number.

    >>> origin_for(np.array([[1.0, 4, 9], [1991, 1994, 1999]]), slack=0.5)
    array([   0., 1990.])
    """
    low, high = values.min(axis=-1), values.max(axis=-1)
    reach = np.where(high > low, high - low, np.where(low == 0, 1, np.abs(low)))
    step = _round_below(reach / 2)
    near = (low <= slack * reach) & (low >= -0.2 * reach)
    return np.where(near, 0.0, np.floor(low / step - 0.1) * step)


def _origins(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    return origin_for(x, slack=0.3), origin_for(y, slack=0.7)


def clearest_rows(x: Floats, y: Floats) -> Indices:
    """Three rows, in order of x, whose y stands well off their plane and whose arrows lie well apart.

    >>> clearest_rows(np.arange(5.0), np.array([1.0, 2, 9, 4, 5]))
    array([0, 2, 4])
    """
    order, misfit = np.argsort(x, kind="stable"), fit(x, y).residuals
    spaced = order[np.linspace(0, len(x) - 1, _CANDIDATES).astype(int)]
    pool = order[np.isin(order, [*spaced, misfit.argmin(), misfit.argmax()])]
    triples = np.array(list(combinations(pool, 3)))
    triples = triples[x[triples[:, 0]] < x[triples[:, 2]]]
    origins = _origins(x[triples], y[triples])
    xs, ys = x[triples] - origins[0][:, None], y[triples] - origins[1][:, None]
    width = np.ptp(xs, axis=1)
    triangles = _triangle(np.stack([np.ones_like(xs), xs, ys], axis=-1))
    (along, across, height), column = triangles[:, :, 2].T, triangles[:, :2, 1].T
    off = np.degrees(np.arctan2(height, np.hypot(along, across)))
    foot, between = np.degrees(np.arctan2(across, along)), np.degrees(np.arctan2(column[1], column[0]))
    heights = np.ptp(ys, axis=1)
    merits = [
        np.clip(off / 30, 1e-3, 1) ** 2 * np.clip(45 / np.maximum(off, 1), 0, 1) * (heights > 0),
        np.clip(between / 42, 0, 1),
        np.clip(np.minimum(np.abs(foot), np.abs(between - foot)) / 14, 0.4, 1),
        np.where(foot > 0, 1, 0.7),
        np.clip(np.diff(xs).min(axis=1) / width / 0.3, 0.01, 1),
        np.clip(ys.min(axis=1) / np.where(heights, heights, np.inf) / 0.2, 0.6, 1),
        (width / np.ptp(x)) ** 0.25,
        0.75 ** np.count_nonzero(origins, axis=0),
    ]
    return np.asarray(triples[np.prod(merits, axis=0).argmax()])


@dataclass(frozen=True, eq=False)
class GrowingTable:
    """A table that opens with three rows and takes in the rest, with x and y measured from `origin`.

    `listed` holds the rows that join one at a time, and `whole` is the triangular factor of all `n`. Their
    columns are 1, the first predictor, the mix of predictors that the full fit uses, and y. If the three rows
    lie on a line they would show nothing, so `lift` raises the middle one.

    >>> table = GrowingTable.of(fit([0, 1, 2, 3], [1, 3, 2, 5]), first=[0, 1, 2], then=[3])
    >>> [table.triad(rows).coefficients.round(9).tolist() for rows in (3, 4)]
    [[1.5, 0.5], [1.1, 1.1]]
    """

    origin: Floats
    listed: Floats
    whole: Floats
    n: int
    lift: float

    @classmethod
    def of(cls, model: Fit, *, first: ArrayLike, then: ArrayLike) -> "GrowingTable":
        x, y, three = model.x[:, 0], model.y, np.asarray(first)
        if not np.ptp(x[three]):
            raise ValueError("the three rows have the same x, so they span no plane")
        origin = np.array(_origins(x[three], y[three]))
        x, y = x - origin[0], y - origin[1]
        mix, fitted = x, y - model.residuals
        if model.x.shape[1] > 1 and model.r_squared > _FLAT**2:
            fitted = fitted - fitted.mean()
            mix = x.mean() + fitted * math.copysign(x.std() / fitted.std(), fitted @ x)
        table = np.column_stack([np.ones(len(x)), x, mix, y])
        rows = np.concatenate([three, np.setdiff1d(then, three)]).astype(np.intp)
        in_line = Triad.of(table[three][:, [0, 1, 3]]).angle_from(np.zeros(3)) < 1e-4
        lift = float(np.ptp(y[three]) or np.ptp(y)) if in_line else 0.0
        return cls(frozen(origin), frozen(table[rows]), frozen(_triangle(table)), len(x), lift)

    def weights(self, rows: float) -> Floats:
        """How far each listed row has joined. The one that is on its way has a fraction of a row's weight."""
        return np.asarray(np.clip(rows - np.arange(len(self.listed)), 0, 1))

    def heights(self, lifted: float = 1.0) -> Floats:
        """The y of each listed row."""
        return np.asarray(self.listed[:, 3] + lifted * self.lift * (np.arange(len(self.listed)) == 1))

    def triad(self, rows: float = 3, *, lifted: float = 1.0, mixed: float = 0.0) -> Triad:
        """The exact picture of the first `rows` rows, with x turned by the share `mixed` into the mix."""
        table = np.column_stack([self.listed[:, :3], self.heights(lifted)])
        table *= np.sqrt(self.weights(rows))[:, None]
        if rows > len(table):
            rest = (rows - len(table)) / (self.n - len(table))
            table = np.vstack([math.sqrt(1 - rest) * table, math.sqrt(rest) * self.whole])
        return Triad.of(table @ [[1, 0, 0], [0, 1 - mixed, 0], [0, mixed, 0], [0, 0, 1]])

    @cached_property
    def axes(self) -> Floats:
        """Q: row i is the direction of the i-th row's own axis in the picture of three rows."""
        q, r = np.linalg.qr(np.column_stack([self.listed[:3, :2], self.heights()[:3]]))
        return frozen(q * np.sign(np.diag(r)))


def share_without_first(model: Fit) -> float:
    """The share of the explained sum of squares that the other predictors reach without the first."""
    others = fit(model.x[:, 1:], model.y).r_squared
    return min(1.0, others / model.r_squared) if model.r_squared else 0.0
