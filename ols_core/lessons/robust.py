"""Squared, absolute and Huber lines on the same rows, and outliers to test them with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ols_core import robust
from ols_core.arrays import Floats
from ols_core.fitting import Fit, fit
from ols_core.formulas import predict
from ols_core.steering import added_leverage, mean_point, on_line

# A fit that "shifts" goes with an outlier only so far, and one that "follows" goes on without end.
Verdict = Literal["resists", "shifts", "follows"]


class Verdicts(NamedTuple):
    """How each fit answers an outlier in y, and one in x."""

    y_outlier: dict[str, Verdict]
    x_outlier: dict[str, Verdict]

    @property
    def resisting_both(self) -> list[str]:
        return [key for key in self.y_outlier if self.y_outlier[key] == self.x_outlier[key] == "resists"]


@dataclass(frozen=True, eq=False)
class RobustFits:
    """Least squares and two robust fits of the same rows. `lines` are keyed like `robust.losses`.

    >>> fits = RobustFits.of(np.arange(7.0), np.array([1, 3, 5, 77, 9, 11, 13]))
    >>> {name: line.round(6).tolist() for name, line in fits.lines.items()}
    {'squared': [11.0, 2.0], 'absolute': [1.0, 2.0], 'huber': [1.0, 2.0]}
    """

    least_squares: Fit
    irls: robust.IrlsResult
    lines: dict[str, Floats]

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "RobustFits":
        least_squares = fit(x, y)
        irls = robust.huber(x, y)
        lines = {
            "squared": least_squares.coefficients,
            "absolute": robust.least_absolute(x, y),
            "huber": irls.coefficients,
        }
        return cls(least_squares, irls, lines)

    @property
    def x(self) -> Floats:
        return self.least_squares.x

    @property
    def y(self) -> Floats:
        return self.least_squares.y

    def with_point(self, point: Floats) -> "RobustFits":
        x, y = point
        return RobustFits.of(np.append(self.x, x), np.append(self.y, y))

    def ransac(self, *, trials: int, seed: int) -> robust.RansacResult:
        return robust.ransac(self.x, self.y, trials=trials, seed=seed)

    def height(self, key: str, x: float) -> float:
        """Of one of the lines."""
        return float(predict(self.lines[key], x).item())

    # The scatter of the rows

    @property
    def _least_threshold(self) -> float:
        return float(1e-12 * np.ptp(self.y))

    @property
    def mostly_exact(self) -> bool:
        """Whether Huber's line passes through most rows, which leaves it no scale."""
        return bool(self.irls.thresholds[-1] <= self._least_threshold)

    @property
    def scale(self) -> float:
        """A robust standard deviation of the residuals. If that is zero, it is merely very small."""
        return float(max(self.irls.thresholds[-1], self._least_threshold) / robust.HUBER_TUNING)

    @property
    def typical_slope(self) -> float:
        """sd(y) / sd(x), which no least-squares slope exceeds."""
        return float(self.y.std() / self.x.std())

    @property
    def total_lever(self) -> float:
        """Σ|xᵢ − x̄|. With all pulls capped alike, these rows cannot turn back a longer lever."""
        return float(np.abs(self.x - self.x.mean()).sum())

    def lever(self, point: Floats) -> float:
        """x − x̄."""
        x, _ = point
        return float(x - self.x.mean())

    def scaled_residual(self, key: str, point: Floats) -> float:
        """A point's residual from one of the lines, in robust standard deviations."""
        x, y = point
        return float((y - self.height(key, x)) / self.scale)

    def pull(self, key: str, point: Floats) -> float:
        """ψ of that scaled residual."""
        return float(robust.psi(self.scaled_residual(key, point), threshold=robust.HUBER_TUNING)[key])

    # Comparing lines

    def gap(self, one: Floats, other: Floats) -> float:
        """The root mean square of the difference between two lines, over these rows."""
        return float(np.sqrt(np.mean(predict(one - other, self.x) ** 2)))

    @property
    def _negligible(self) -> float:
        """A gap that is small for the scatter of these rows."""
        return float(max(self.scale / 2, 0.01 * self.y.std()))

    def agree(self, *others: Floats) -> bool:
        """Whether these lines, and any others, all lie close to the least-squares one."""
        lines = (*self.lines.values(), *others)
        return all(self.gap(line, self.lines["squared"]) <= self._negligible for line in lines)

    def followers(self, before: Mapping[str, Floats], after: Mapping[str, Floats]) -> list[str]:
        """The lines that move at least a third as far as least squares, unless that hardly moves."""
        moves = {key: self.gap(line, after[key]) for key, line in before.items()}
        if moves["squared"] <= min(self._negligible, 0.1 * np.ptp(self.y)):
            return []
        return [key for key, move in moves.items() if move >= moves["squared"] / 3]

    def unbounded_fits(self) -> list[str]:
        """The lines that follow `y_outlier` when it goes as far again. A capped pull can stop sooner."""
        outlier = self.y_outlier()
        further = 2 * outlier - self.inlier()
        return self.followers(self.with_point(outlier).lines, self.with_point(further).lines)

    def verdicts(self, x_outlier: Floats, *, trials: int, seed: int) -> Verdicts:
        """On the three lines, and on RANSAC's under the key "ransac"."""

        def four_lines(fits: RobustFits) -> dict[str, Floats]:
            return {**fits.lines, "ransac": fits.ransac(trials=trials, seed=seed).coefficients}

        before = four_lines(self)
        moved_by_y = self.followers(before, four_lines(self.with_point(self.y_outlier())))
        moved_by_x = self.followers(before, four_lines(self.with_point(x_outlier)))
        unbounded = self.unbounded_fits()

        def on_y(key: str) -> Verdict:
            if key not in moved_by_y:
                return "resists"
            return "follows" if key in unbounded else "shifts"

        return Verdicts(
            y_outlier={key: on_y(key) for key in before},
            x_outlier={key: "follows" if key in moved_by_x else "resists" for key in before},
        )

    # Where to put the added point

    def inlier(self) -> Floats:
        """A point on the least-squares line, a little to the right of the mean."""
        x = self.x
        return on_line(self.least_squares, min(x.mean() + 0.8 * x.std(), (x.mean() + x.max()) / 2))

    def above_huber(self, x: float, *, scales: float) -> Floats:
        """The point at x that lies so many robust standard deviations above Huber's line."""
        unit = np.ptp(self.y) / 200 if self.mostly_exact else self.scale
        return np.array([x, self.height("huber", x) + scales * unit])

    def y_outlier(self) -> Floats:
        """The inlier, raised until it lifts least squares there by a third of the range of y."""
        x, y = self.inlier()
        return np.array([x, y + np.ptp(self.y) / 3 / added_leverage(self.least_squares, x)])

    def x_outlier(self, *others: Floats) -> Floats:
        """A point with a longer lever than all the rows together, on a slope unlike any line's."""
        line = self.least_squares
        slopes = [slope for _, slope in (*self.lines.values(), *others)]
        turn = math.hypot(line.coefficients[1], 1.5 * line.residuals.std() / line.x.std())
        slope = min(min(slopes) - turn, max(slopes) + turn, key=abs)
        return np.asarray(mean_point(line) + 1.2 * self.total_lever * np.array([1, slope]))

    def most_resisted(self, x_outlier: Floats) -> Floats:
        """The place, on the way out from the inlier, where a point is furthest from Huber's refitted line."""
        way = np.linspace(self.inlier(), x_outlier, 13)[1:-1]
        residuals = [y - self.with_point(np.array([x, y])).height("huber", x) for x, y in way]
        return np.asarray(way[np.abs(residuals).argmax()])
