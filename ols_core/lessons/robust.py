"""Squared, absolute and Huber lines on the same rows, and wild points to test them with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ols_core import robust
from ols_core.arrays import Floats
from ols_core.fitting import Fit, fit
from ols_core.steering import mean_point, on_line

Verdict = Literal["resists", "shifts", "follows"]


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

    def with_point(self, point: Floats) -> "Contest":
        return Contest.of(np.append(self.squares.x, point[0]), np.append(self.squares.y, point[1]))

    def followers(self, before: Mapping[str, Floats], after: Mapping[str, Floats]) -> list[str]:
        """The lines that move at least a third as far as least squares, unless that hardly moves."""
        moves = {name: self.gap(line, after[name]) for name, line in before.items()}
        if moves["squared"] <= min(self._negligible, 0.1 * np.ptp(self.squares.y)):
            return []
        return [name for name, move in moves.items() if move >= moves["squared"] / 3]

    def chasers(self) -> list[str]:
        """The lines that still follow `wild_y` when it goes as far again. A capped pull can stop sooner."""
        wild = self.wild_y()
        further = 2 * wild - self.harmless_point()
        return self.followers(self.with_point(wild).lines, self.with_point(further).lines)

    def scorecard(self, far: Floats, *, trials: int, seed: int) -> dict[str, dict[str, Verdict]]:
        """How the three lines and RANSAC's answer `wild_y`, under "y", and a point `far` out, under "x"."""

        def lines(contest: Contest) -> dict[str, Floats]:
            found = robust.ransac(contest.squares.x, contest.squares.y, trials=trials, seed=seed)
            return {**contest.lines, "ransac": found.coefficients}

        before, chasers = lines(self), self.chasers()
        by_y, by_x = (self.followers(before, lines(self.with_point(at))) for at in (self.wild_y(), far))
        return {
            "y": {
                name: "resists" if name not in by_y else "follows" if name in chasers else "shifts"
                for name in before
            },
            "x": {name: "follows" if name in by_x else "resists" for name in before},
        }

    def last_stand(self, far: Floats) -> Floats:
        """On the way `far` out: where the point is furthest from Huber's line, and the unmoved line there."""
        way = np.linspace(self.harmless_point(), far, 13)[1:-1]
        misses = [abs(y - self.with_point(np.array([x, y])).lines["huber"] @ (1, x)) for x, y in way]
        x, y = way[np.argmax(misses)]
        return np.array([(x, y), (x, self.lines["huber"] @ (1, x))])

    def above_huber(self, x: float, *, spreads: float) -> Floats:
        """Two points at x: on Huber's line, and some spreads above it."""
        reach = spreads * (np.ptp(self.squares.y) / 200 if self.mostly_exact else self.spread)
        return np.column_stack([np.full(2, x), self.lines["huber"] @ (1, x) + reach * np.array([0, 1])])

    def harmless_point(self) -> Floats:
        """A point on the least-squares line, a little to the right of the mean."""
        x = self.squares.x
        return on_line(self.squares, min(x.mean() + 0.8 * x.std(), (x.mean() + x.max()) / 2))

    def wild_y(self) -> Floats:
        """The harmless point, raised until it lifts least squares there by a third of the range of y."""
        x, (across, up) = self.squares.x, self.harmless_point()
        odds = (1 + ((across - x.mean()) / x.std()) ** 2) / len(x)
        return np.array([across, up + np.ptp(self.squares.y) / 3 * (1 + odds) / odds])

    @property
    def total_lever(self) -> float:
        """Σ|xᵢ − x̄|. With all pulls capped alike, these rows cannot turn back a longer lever."""
        return float(np.abs(self.squares.x - self.squares.x.mean()).sum())

    def wild_x(self, *others: Floats) -> Floats:
        """A point with a longer lever than all the rows together, on a slope unlike any line's."""
        line, mean = self.squares, mean_point(self.squares)
        slopes = [slope for _, slope in (*self.lines.values(), *others)]
        turn = math.hypot(line.coefficients[1], 1.5 * line.residuals.std() / line.x.std())
        slope = min(min(slopes) - turn, max(slopes) + turn, key=abs)
        return np.asarray(mean + 1.2 * self.total_lever * np.array([1, slope]))
