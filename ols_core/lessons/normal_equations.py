"""The normal equations of a straight line as a balance of springs, and the lines and rows that show it."""

from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.fitting import Fit
from ols_core.formulas import unit_circle
from ols_core.line_sums import LineSums
from ols_core.rescaling import Rescaling


class Load(IntEnum):
    """The entries of Xᵀe: Σeᵢ and Σxᵢeᵢ. Each normal equation says that one of them is zero."""

    FORCE = 0
    TORQUE = 1


@dataclass(frozen=True, eq=False)
class SpringModel:
    """A line held by springs. A line is (height at the mean of x, slope).

    >>> from ols_core import fit
    >>> model = SpringModel.of(fit([0, 1, 2], [1, 3, 2]))
    >>> model.loads([0, 0]).round(9)  # Σy and Σxy
    array([6., 7.])
    """

    n: int
    mean: float  # of x
    spread: float  # the standard deviation of x
    y_spread: float
    optimum: Floats
    least_rss: float

    @classmethod
    def of(cls, fit: Fit) -> "SpringModel":
        x = fit.x[:, 0]
        _, slope = fit.coefficients
        return cls(
            n=fit.n,
            mean=float(x.mean()),
            spread=float(x.std()),
            y_spread=float(fit.y.std()),
            optimum=frozen(np.array([fit.y.mean(), slope])),
            least_rss=fit.rss,
        )

    @property
    def rescaling(self) -> Rescaling:
        """From the table's x to x measured from its mean."""
        return Rescaling(np.array([self.mean]), np.ones(1))

    @property
    def slope(self) -> float:
        """Of the best line."""
        return float(self.optimum[1])

    def squeezed(self, share: float) -> "SpringModel":
        """With each x at this share of its distance from the mean, and its residual unchanged."""
        return replace(self, spread=share * self.spread)

    def squeeze_rows(self, x: Floats, y: Floats, share: float) -> Floats:
        """Where rows lie once `squeezed`. Each slides along the best line, and so keeps its residual."""
        shift = (share - 1) * (x - self.mean)
        return np.column_stack([x + shift, y + shift * self.slope])

    @property
    def determinant(self) -> float:
        """det XᵀX = n²·var(x), wherever x is measured from."""
        return (self.n * self.spread) ** 2

    def moved(self, slide: float, tilt: float) -> Floats:
        """The best line, raised and then tilted about the mean, by so many standard deviations of y."""
        return np.asarray(self.optimum + self.y_spread * np.array([slide, tilt / self.spread]))

    def varied(self, load: Load, amount: float) -> Floats:
        """The best line with only its intercept, or only its slope, changed.

        The predictions move by so many standard deviations of y, as a root mean square.
        """
        step = (1, 0) if load is Load.FORCE else np.array([self.mean, 1]) / np.hypot(self.mean, self.spread)
        return np.asarray(self.optimum + amount * self.y_spread * np.asarray(step))

    def derivatives(self, line: ArrayLike) -> Floats:
        """Of the RSS, by the intercept and by the slope."""
        return -2 * self.loads(line)

    def _errors(self, line: ArrayLike) -> Floats:
        """The line's excess height and slope."""
        return np.asarray(np.asarray(line) - self.optimum)

    def rss(self, line: ArrayLike) -> float:
        height, slope = self._errors(line)
        return float(self.least_rss + self.n * (height**2 + (self.spread * slope) ** 2))

    def loads(self, line: ArrayLike) -> Floats:
        """Xᵀe: the force, and the torque about x = 0."""
        height, slope = self._errors(line)
        return np.multiply(-self.n, [height, self.mean * height + self.spread**2 * slope])

    def residual_vector(self, line: ArrayLike) -> Floats:
        """e/√n in three perpendicular directions: along 1, along centred x, and along the best residuals."""
        height, slope = self._errors(line)
        return np.array([-height, -self.spread * slope, np.sqrt(self.least_rss / self.n)])

    @property
    def column_vectors(self) -> Floats:
        """1/√n and x/√n in the same directions."""
        return np.array([[1, 0, 0], [self.mean, self.spread, 0]])

    def lines_without(self, load: Load, distance: ArrayLike, *, slope_unit: float) -> Floats:
        """The lines with no force, or with no torque, at a distance from the best one.

        Heights count in standard deviations of y, and slopes in `slope_unit`.
        """
        direction = np.array([0.0, 1.0])
        if load is Load.TORQUE and self.spread:
            lean = -(self.spread**2) * slope_unit / self.y_spread
            direction = np.array([lean * np.copysign(1, self.mean), abs(self.mean)])
            direction /= np.hypot(*direction)
        return np.asarray(self.optimum + np.multiply.outer(distance, direction * (self.y_spread, slope_unit)))

    def contours(self, excess: ArrayLike, *, reach: float) -> Floats:
        """Closed level curves, cut off at `reach` from the best slope, so that a valley has them too."""
        radius = np.sqrt(excess)[:, None]
        cosines, sines = unit_circle(97).T
        steeper = radius / np.maximum(self.spread, radius / reach) * sines
        height = np.sqrt(np.maximum(radius**2 - (self.spread * steeper) ** 2, 0)) * np.sign(cosines)
        return np.asarray(self.optimum + np.stack([height, steeper], axis=-1))


def far_start(x: Floats) -> float:
    """The least x, rounded, if x is too far from zero to be summed by hand; or else zero.

    >>> far_start(np.array([190.0, 230.0])), far_start(np.array([1993.0, 2019.0]))
    (0.0, 1990.0)
    """
    if abs(x.mean()) <= 20 * x.std():
        return 0.0
    return float(np.round(x.min(), -int(np.floor(np.log10(x.std())))))


def damped_displacement(time: float) -> float:
    """The share of its displacement that a released rod has left: a damped swing, at rest by time 1.

    With equal masses at the rows, every mode of the rod has the same frequency, so one number serves.

    >>> damped_displacement(0), round(damped_displacement(1), 9)
    (1.0, 0.0)
    """
    damping = 0.25
    phase = time * (4.5 * np.pi + np.arctan(damping))
    return float(np.exp(-damping * phase) * (np.cos(phase) + damping * np.sin(phase)))


def without_rounding_error(line: Floats, model: SpringModel) -> Floats:
    """An intercept and a slope, with zero in place of either if it is too small to move the line."""
    effects = np.abs(line) * (1, model.spread)
    return np.where(effects > 1e-7 * model.y_spread, line, 0.0)


def line_through(x: Floats, y: Floats) -> Floats:
    """The intercept and slope of the line through two points.

    >>> line_through(np.array([1.0, 3.0]), np.array([5.0, 9.0]))
    array([3., 2.])
    """
    slope = (y[1] - y[0]) / (x[1] - x[0])
    return np.array([y[0] - slope * x[0], slope])


class ExampleRows(NamedTuple):
    """Three rows. The `anchor` differs in x from both the others, and `middle` lies between the two."""

    anchor: int
    far: int
    middle: int


def three_example_rows(x: Floats, y: Floats, given: list[int]) -> ExampleRows:
    """Rows that are well apart and far from one line: at least two of `given`, and at most one other.

    >>> three_example_rows(np.array([0.0, 1.0, 3.0, 4.0]), np.array([0.0, 1.0, 9.0, 4.0]), [0, 1, 3])
    ExampleRows(anchor=0, far=3, middle=2)
    """
    others = {*np.linspace(0, len(x) - 1, 200).astype(int).tolist(), int(x.argmin()), int(x.argmax())}
    trios = np.array([(*pair, row) for pair in combinations(given, 2) for row in sorted(others - {*pair})])
    trios = np.take_along_axis(trios, np.argsort(x[trios], axis=1), axis=1)
    left_gap, right_gap = np.diff(x[trios]).T / np.ptp(x)
    left_rise, right_rise = np.diff(y[trios]).T / np.ptp(y)
    bend = np.minimum(np.abs(left_gap * right_rise - right_gap * left_rise), 0.2) + 1e-6
    separation = (left_gap + right_gap) * (np.minimum(left_gap, right_gap) + 0.02)
    best = int(np.argmax(bend * separation))
    left, middle, right = trios[best].tolist()
    if left_gap[best] >= right_gap[best]:
        return ExampleRows(left, right, middle)
    return ExampleRows(right, left, middle)


class ExampleLines(NamedTuple):
    """The lines that are tried before the best one is found, as (intercept, slope) for the table's own x."""

    too_flat: Floats  # this and the next two pass through the origin
    too_steep: Floats
    best_through_origin: Floats
    freed: Floats
    nearly_best: Floats
    through_far_row: Floats  # this and the next pass through the anchor row too
    through_middle_row: Floats

    @classmethod
    def of(cls, fit: Fit, model: SpringModel, rows: ExampleRows) -> "ExampleLines":
        x = fit.x[:, 0]
        y = fit.y
        through_origin = np.array([0, LineSums.of(x, y).slope_through_origin])
        steeper = np.array([0, 0.45 * np.abs(y).max() / np.abs(x).max()])
        with_far = [rows.anchor, rows.far]
        with_middle = [rows.anchor, rows.middle]
        return cls(
            too_flat=through_origin - steeper,
            too_steep=through_origin + steeper,
            best_through_origin=through_origin,
            freed=model.rescaling.to_original(model.moved(0.6, -0.4)),
            nearly_best=through_origin + 0.9 * (fit.coefficients - through_origin),
            through_far_row=line_through(x[with_far], y[with_far]),
            through_middle_row=line_through(x[with_middle], y[with_middle]),
        )
