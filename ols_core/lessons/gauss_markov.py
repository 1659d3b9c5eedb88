"""What the `gauss_markov` lesson draws: rival estimators of a slope, and how they compare."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, frozen
from ols_core.formulas import residualise
from ols_core.sampling import Simulation, is_within_chance, line_weights, noise, one_predictor

MissVerdict = Literal["within_chance", "too_many", "too_few"]

# A true slope of this many standard errors is one that ridge can profit from.
_FAINT = 1.2


@dataclass(frozen=True, eq=False)
class EstimatorComparison:
    """An unbiased slope's weights, as those of least squares plus a perpendicular part.

    To be unbiased, the extra part must sum to zero against 1 and x, of which `least_squares` is a
    combination. `direction` is as long as that, and the rival is `least_squares + distance × direction`.

    >>> from ols_core.sampling import end_point_weights
    >>> x = [0, 1, 2, 3]
    >>> comparison = EstimatorComparison.of(x, end_point_weights(x))
    >>> round(comparison.distance, 3), round(comparison.sd_ratio(comparison.distance), 3)
    (0.333, 1.054)
    """

    x: Floats
    least_squares: Floats
    direction: Floats
    distance: float

    @classmethod
    def of(cls, x: ArrayLike, rival: Floats) -> "EstimatorComparison":
        column = one_predictor(x)
        least_squares = line_weights(column)[1]
        length = np.linalg.norm(least_squares)
        difference = rival[1] - least_squares
        distance = float(np.linalg.norm(difference) / length)
        if distance < 1e-6:
            # The rival is least squares itself, so any perpendicular direction will do.
            difference = residualise(column[:, None], noise(len(column), draws=1))[0]
            distance = 0.0
        direction = difference * length / np.linalg.norm(difference)
        return cls(frozen(column), frozen(least_squares), frozen(direction), distance)

    @property
    def length(self) -> float:
        """Of least squares' weights. σ times this is the slope's standard deviation."""
        return float(np.linalg.norm(self.least_squares))

    def weights(self, distance: float) -> Floats:
        """The estimator with that much of the perpendicular part in its slope, through the mean point."""
        slope = self.least_squares + distance * self.direction
        return np.array([1 / len(self.x) - self.x.mean() * slope, slope])

    @staticmethod
    def sd_ratio(distance: float) -> float:
        """How many times as long its weights are as least squares', and so how many times as wide its sd."""
        return float(np.hypot(1, distance))


def slope_sd(simulation: Simulation, weights: Floats) -> float:
    return float(simulation.sampling_sd(weights)[1])


def error_saved(simulation: Simulation, weights: Floats) -> float:
    """The share of least squares' error in the slope that an estimator saves: of the sd, if unbiased."""
    least_squares = line_weights(simulation.x)
    return float(1 - simulation.rms_error(weights)[1] / simulation.rms_error(least_squares)[1])


def with_faint_slope(simulation: Simulation) -> Simulation:
    """The same noise, round a true line that is turned about its mean point until it is nearly flat."""
    standard_error = slope_sd(simulation, line_weights(simulation.x))
    slope = np.copysign(_FAINT * standard_error, simulation.truth[1])
    intercept = simulation.mean.mean() - slope * simulation.x.mean()
    return replace(simulation, truth=frozen(np.array([intercept, slope])))


def judge_misses(misses: int, intervals: int, *, level: float) -> MissVerdict:
    if is_within_chance(misses, intervals, level):
        return "within_chance"
    return "too_many" if misses > intervals * (1 - level) else "too_few"
