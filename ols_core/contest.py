"""Squared, absolute and Huber lines on the same rows, and wild points to test them with."""

import math
from dataclasses import dataclass

import numpy as np

from ols_core import robust
from ols_core.arrays import Floats
from ols_core.fitting import Fit, fit
from ols_core.steering import mean_point, on_line


@dataclass(frozen=True, eq=False)
class Contest:
    """`lines` are keyed like `robust.losses`.

    >>> contest = Contest.of(np.arange(7.0), np.array([1, 3, 5, 77, 9, 11, 13]))
    >>> {name: line.round(6).tolist() for name, line in contest.lines.items()}
    {'squared': [11.0, 2.0], 'absolute': [1.0, 2.0], 'huber': [1.0, 2.0]}
    """

    squares: Fit
    reweighting: robust.Reweighting
    lines: dict[str, Floats]

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Contest":
        squares, run = fit(x, y), robust.huber(x, y)
        absolute = robust.least_absolute(x, y)
        return cls(
            squares, run, {"squared": squares.coefficients, "absolute": absolute, "huber": run.coefficients}
        )

    @property
    def mostly_exact(self) -> bool:
        """Whether Huber's line passes through most rows, which leaves it no scale."""
        return bool(self.reweighting.thresholds[-1] <= 1e-12 * np.ptp(self.squares.y))

    @property
    def spread(self) -> float:
        """A robust standard deviation of the residuals. If that is zero, it is merely very small."""
        threshold = max(self.reweighting.thresholds[-1], 1e-12 * np.ptp(self.squares.y))
        return float(threshold / robust.HUBER_TUNING)

    def residuals(self, line: Floats) -> Floats:
        return np.asarray(self.squares.y - self.squares.design @ line)

    def gap(self, one: Floats, other: Floats) -> float:
        """The root mean square of the difference between two lines, over these rows."""
        return float(np.sqrt(np.mean((self.squares.design @ (one - other)) ** 2)))

    @property
    def _negligible(self) -> float:
        """A gap that is small for the scatter of these rows."""
        return float(max(self.spread / 2, 0.01 * self.squares.y.std()))

    def agree(self, *others: Floats) -> bool:
        """Whether these lines, and any others, all lie close to the least-squares one."""
        lines = (*self.lines.values(), *others)
        return all(self.gap(line, self.lines["squared"]) <= self._negligible for line in lines)

    def followers(self, later: "Contest") -> list[str]:
        """The lines that have moved at least a third as far as least squares, unless it has hardly moved."""
        moves = {name: self.gap(line, later.lines[name]) for name, line in self.lines.items()}
        if moves["squared"] <= min(self._negligible, 0.1 * np.ptp(self.squares.y)):
            return []
        return [name for name, move in moves.items() if move >= moves["squared"] / 3]

    def about_huber(self, x: float, *, spreads: float) -> Floats:
        """Three points at x: some spreads below Huber's line, on it, and as far above."""
        reach = spreads * (np.ptp(self.squares.y) / 200 if self.mostly_exact else self.spread)
        return np.column_stack([np.full(3, x), self.lines["huber"] @ (1, x) + reach * np.array([-1, 0, 1])])

    def harmless_point(self) -> Floats:
        """A point on the least-squares line, a little to the right of the mean."""
        x = self.squares.x
        return on_line(self.squares, min(x.mean() + 0.8 * x.std(), (x.mean() + x.max()) / 2))

    def wild_y(self) -> Floats:
        """The harmless point, raised until it lifts least squares there by a third of the range of y."""
        x, (across, up) = self.squares.x, self.harmless_point()
        odds = (1 + ((across - x.mean()) / x.std()) ** 2) / len(x)
        return np.array([across, up + np.ptp(self.squares.y) / 3 * (1 + odds) / odds])

    def wild_x(self, *others: Floats) -> Floats:
        """A point with a longer lever than all the rows together, on a slope unlike any line's."""
        line, mean = self.squares, mean_point(self.squares)
        lever = 1.2 * np.abs(line.x - mean[0]).sum()
        slopes = [slope for _, slope in (*self.lines.values(), *others)]
        turn = math.hypot(line.coefficients[1], 1.5 * line.residuals.std() / line.x.std())
        slope = min(min(slopes) - turn, max(slopes) + turn, key=abs)
        return np.asarray(mean + lever * np.array([1, slope]))
