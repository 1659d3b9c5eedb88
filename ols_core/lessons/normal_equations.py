"""The normal equations of a straight line: as a balance of springs, and as sums worked by hand."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.fitting import Fit
from ols_core.rescaling import Rescaling


@dataclass(frozen=True, eq=False)
class Balance:
    """A line held by springs, with x measured from `hinge`. A line is (height at the hinge, slope).

    >>> from ols_core import fit
    >>> balance = Balance.of(fit([0, 1, 2], [1, 3, 2]))
    >>> balance.pull([0, 0]).round(9)  # Σy and Σxy
    array([6., 7.])
    """

    n: int
    hinge: float
    mean: float  # of x, from the hinge
    spread: float  # the standard deviation of x
    y_spread: float
    optimum: Floats
    minimum: float

    @classmethod
    def of(cls, fit: Fit) -> "Balance":
        x = fit.x[:, 0]
        hinge = round_origin(x)
        optimum = frozen(np.array([fit.predict([hinge])[0], fit.coefficients[1]]))
        mean = float(np.mean(x - hinge))
        return cls(fit.n, hinge, mean, float(x.std()), float(fit.y.std()), optimum, fit.rss / fit.n)

    @property
    def rescaling(self) -> Rescaling:
        """From the table's x to x measured from the hinge."""
        return Rescaling(np.array([self.hinge]), np.ones(1))

    def squeezed(self, share: float) -> "Balance":
        """With each x at this share of its distance from the mean, and its residual unchanged."""
        return replace(self, spread=share * self.spread)

    @property
    def determinant(self) -> float:
        """det XᵀX = n²·var(x), wherever x is measured from."""
        return (self.n * self.spread) ** 2

    def moved(self, slide: float, tilt: float) -> Floats:
        """The best line, raised and then tilted about the mean, by so many standard deviations of y."""
        steeper = tilt * self.y_spread / self.spread
        return np.asarray(self.optimum + np.array([slide * self.y_spread - self.mean * steeper, steeper]))

    def _errors(self, line: ArrayLike) -> tuple[float, float]:
        """The line's excess height at the mean, and its excess slope."""
        height, slope = np.asarray(line) - self.optimum
        return height + self.mean * slope, slope

    def loss(self, line: ArrayLike) -> float:
        height, slope = self._errors(line)
        return self.minimum + height**2 + (self.spread * slope) ** 2

    def pull(self, line: ArrayLike) -> Floats:
        """Xᵀe: the force Σeᵢ and the torque Σxᵢeᵢ. The gradient of the loss is −2/n times this."""
        height, slope = self._errors(line)
        return np.multiply(-self.n, [height, self.mean * height + self.spread**2 * slope])

    def residual_arrow(self, line: ArrayLike) -> Floats:
        """e/√n in three perpendicular directions: along 1, along centred x, and along the best residuals."""
        height, slope = self._errors(line)
        return np.array([-height, -self.spread * slope, np.sqrt(self.minimum)])

    @property
    def column_arrows(self) -> Floats:
        """1/√n and x/√n in the same directions."""
        return np.array([[1, 0, 0], [self.mean, self.spread, 0]])

    def without(self, part: int, steeper: ArrayLike) -> Floats:
        """The lines with no force (part 0) or no torque (part 1) that are so much `steeper` than the best."""
        arm = self.mean + part * self.spread**2 / self.mean
        return np.asarray(self.optimum + np.multiply.outer(steeper, (-arm, 1)))

    def contours(self, excess: ArrayLike, *, reach: float) -> Floats:
        """Closed level curves, cut off at `reach` from the best slope, so that a valley has them too."""
        radius, angle = np.sqrt(excess)[:, None], np.linspace(0, 2 * np.pi, 97)
        steeper = radius / np.maximum(self.spread, radius / reach) * np.sin(angle)
        height = np.sqrt(np.maximum(radius**2 - (self.spread * steeper) ** 2, 0)) * np.sign(np.cos(angle))
        return np.asarray(self.optimum + np.stack([height - self.mean * steeper, steeper], axis=-1))


def round_origin(x: Floats) -> float:
    """Zero, or else a round number, between 0.7 and 2 standard deviations from the mean.

    From farther away, the two normal equations are too nearly parallel to draw.

    >>> round_origin(np.array([0.0, 1.0, 2.0])), round_origin(np.array([1990.0, 2000.0, 2010.0]))
    (0.0, 1990.0)
    """
    mean, spread = float(x.mean()), float(x.std())
    if 0.7 * spread <= abs(mean) <= 2 * spread:
        return 0.0
    place = int(np.floor(np.log10(spread)))
    units = [float(f"{digit}e{place + power}") for power in (1, 0) for digit in (5, 2, 1)]
    origins = [unit * float(np.floor((mean - 0.7 * spread) / unit)) for unit in units]
    return next((origin for origin in origins if mean - origin <= 2 * spread), origins[-1])


def left_to_settle(time: float) -> float:
    """The share of its displacement that a released rod has left: a damped swing, at rest by time 1.

    With equal masses at the rows, every mode of the rod has the same frequency, so one number serves.

    >>> left_to_settle(0), round(left_to_settle(1), 9)
    (1.0, 0.0)
    """
    damping = 0.25
    phase = time * (4.5 * np.pi + np.arctan(damping))
    return float(np.exp(-damping * phase) * (np.cos(phase) + damping * np.sin(phase)))


def line_through(x: Floats, y: Floats) -> Floats:
    """The intercept and slope of the line through two points.

    >>> line_through(np.array([1.0, 3.0]), np.array([5.0, 9.0]))
    array([3., 2.])
    """
    slope = (y[1] - y[0]) / (x[1] - x[0])
    return np.array([y[0] - slope * x[0], slope])


def telling_trio(x: Floats, y: Floats, given: list[int]) -> tuple[int, int, int]:
    """Three rows, well apart and far from one line: at least two of `given`, and at most one other.

    The first differs in x from both the others, and the last lies between the first two.

    >>> telling_trio(np.array([0.0, 1.0, 3.0, 4.0]), np.array([0.0, 1.0, 9.0, 4.0]), [0, 1, 3])
    (0, 3, 2)
    """
    others = {*np.linspace(0, len(x) - 1, 200).astype(int).tolist(), int(x.argmin()), int(x.argmax())}
    trios = np.array([(*pair, row) for pair in combinations(given, 2) for row in sorted(others - {*pair})])
    trios = np.take_along_axis(trios, np.argsort(x[trios], axis=1), axis=1)
    gaps, rises = np.diff(x[trios]) / np.ptp(x), np.diff(y[trios]) / np.ptp(y)
    area = np.abs(gaps[:, 0] * rises[:, 1] - gaps[:, 1] * rises[:, 0])
    best = int(np.argmax((np.minimum(area, 0.2) + 1e-6) * gaps.sum(axis=1) * (gaps.min(axis=1) + 0.02)))
    left, middle, right = trios[best].tolist()
    return (left, right, middle) if gaps[best, 0] >= gaps[best, 1] else (right, left, middle)
