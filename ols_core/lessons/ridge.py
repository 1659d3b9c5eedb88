"""What the `ridge` lesson shows: which columns, which penalties, and the shapes in the plane of slopes."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ols_core import penalised
from ols_core.arrays import Floats
from ols_core.formulas import residualise, unit_circle
from ols_core.held_out import Folds
from ols_core.penalised import Centred, SlopeErrors, lasso, ridge
from ols_core.problem import Problem

SIMULATED_TABLES = 200


def most_correlated_pair(x: Floats) -> list[int]:
    """The two columns with the strongest correlation, of either sign.

    >>> most_correlated_pair(np.array([[1, 5, -2], [2, 1, -4], [3, 4, -7]]))
    [0, 2]
    """
    first, second = np.triu_indices(x.shape[1], 1)
    strongest = np.abs(np.asarray(np.corrcoef(x.T))[first, second]).argmax()
    return [int(first[strongest]), int(second[strongest])]


def correlation(pair: Floats) -> float:
    """Of two columns. What is only rounding error is zero."""
    return round(float(np.asarray(np.corrcoef(pair.T))[0, 1]), 9)


class Addition(Enum):
    """The ways of making a second predictor from a single one."""

    SQUARE = auto()
    SQUARE_FROM_ONE_END = auto()  # for x so far from zero that x² is all but a line
    NOISY_COPY = auto()  # for x with two values, whose square is exactly a line


def second_predictor(x: Floats) -> tuple[Floats, Addition]:
    """A column that is correlated with x without depending on it linearly, and how it was made.

    >>> second_predictor(np.array([1990, 2000, 2020]))
    (array([  0., 100., 900.]), <Addition.SQUARE_FROM_ONE_END: 2>)
    """
    if np.isin(x, (x.min(), x.max())).all():
        noise = np.random.default_rng(0).normal(0, x.std() / 4, len(x))
        return np.asarray(x + noise), Addition.NOISY_COPY
    nearest_to_zero = float(np.clip(0, x.min(), x.max()))
    if abs(nearest_to_zero) > np.ptp(x) / 2:
        return (x - nearest_to_zero) ** 2, Addition.SQUARE_FROM_ONE_END
    return x**2, Addition.SQUARE


def visible_penalty(data: Centred) -> float:
    """A round penalty that at least halves the weakest direction, and moves the slopes by a fifth.

    >>> visible_penalty(Centred.of([-1, 1], [0, 4]))
    2.4
    """
    penalties = penalised.ridge_penalties(data)
    start = ridge(data, penalty=0)
    distances = np.linalg.norm(ridge(data, penalty=penalties) - start, axis=1)
    moving = penalties[np.argmax(distances >= np.linalg.norm(start) / 5)]
    halving = 1.2 * data.singular_values[-1] ** 2
    return float(f"{max(halving, moving):.2g}")


class LassoSweep(NamedTuple):
    """Lasso penalties to sweep between: before the first slope is zero, and after it with one still left."""

    start: float
    end: float

    @classmethod
    def of(cls, data: Centred) -> "LassoSweep":
        corner = penalised.first_zero(data)
        limit = penalised.lasso_limit(data)
        penalties = np.geomspace(max(corner, limit * 1e-9), limit, 40)
        sizes = norm(lasso(data, penalty=penalties), power=1)
        visibly_shrunk = penalties[np.argmax(sizes <= 0.8 * norm(ridge(data, penalty=0), power=1))]
        end = float(min(max(2.5 * corner, visibly_shrunk), (2 * corner + limit) / 3))
        return cls(max(0.55 * corner, end / 30), end)


def outward_directions(data: Centred) -> Floats:
    """The singular directions, across the valley and then along it, each pointing away from zero."""
    signs = np.where(data.directions @ ridge(data, penalty=0) < 0, -1, 1)
    return np.asarray(data.directions * signs[:, None])


@dataclass(frozen=True, eq=False)
class Simulation:
    """Tables that take the least-squares fit for the truth, with fresh Gaussian noise of size `sigma`."""

    data: Centred
    sigma: float
    seed: int = 0

    def refits(self, penalty: float) -> Floats:
        """Ridge's slopes for each table."""
        return penalised.resampled_ridge(
            self.data, penalty=penalty, sigma=self.sigma, draws=SIMULATED_TABLES, seed=self.seed
        )

    def errors(self, penalty: ArrayLike) -> SlopeErrors:
        return penalised.slope_errors(self.data, penalty=penalty, sigma=self.sigma)

    def spread_saved(self, penalty: float) -> float:
        """The share of least squares' spread that this penalty takes away."""
        return float(1 - self.errors(penalty).spread / self.errors(0).spread)

    @property
    def reach(self) -> float:
        """A length of slopes that holds the truth, or part of the scatter if the truth is near zero."""
        truth = float(norm(ridge(self.data, penalty=0)))
        return 1.1 * max(truth, 0.3 * self.sigma / float(self.data.singular_values[-1]))

    def equal_cost_steps(self) -> Floats:
        """Steps from the truth across the valley and along it, each of three standard errors."""
        return np.asarray(
            -3 * self.sigma * outward_directions(self.data) / self.data.singular_values[:, None]
        )

    def example_refits(self) -> Floats:
        """Three least-squares refits: one near each end of the valley, and one part of the way back."""
        refits = self.refits(0)
        along_the_valley = np.argsort(refits @ self.data.directions[-1])
        return np.asarray(refits[along_the_valley[[8, -9, 40]]])

    def fresh_residuals(self, x: Floats, *, draws: int) -> Floats:
        """Noise, (draws, n), less its own fit. Added to any predictions, it leaves them the best fit."""
        noise = self.sigma * np.random.default_rng(self.seed).standard_normal((draws, len(x)))
        return residualise(x, noise)


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """Ridge's total error in the slopes, at penalties from next to none to plainly too much."""

    penalties: Floats
    totals: Floats
    unpenalised: float

    @classmethod
    def of(cls, simulation: Simulation) -> "Tradeoff":
        least, most = penalised.ridge_penalties(simulation.data, count=2)
        wide = np.geomspace(least / 1e12, most, 600)
        totals = simulation.errors(wide).total
        end = wide[totals <= 1.35 * totals[0]][-1]
        penalties = np.geomspace(min(end / 100, least), end, 200)
        return cls(penalties, simulation.errors(penalties).total, float(simulation.errors(0).total))

    @property
    def best(self) -> float:
        return float(self.penalties[self.totals.argmin()])

    @property
    def bias_pays(self) -> bool:
        """Whether some penalty cuts the total error by 1%."""
        return bool(self.totals.min() < 0.99 * self.unpenalised)

    @property
    def rises_again(self) -> bool:
        return bool(self.totals[-1] > 1.02 * self.totals.min())


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """Ridge's held-out loss at rising penalties, as far as a little past the `best` of them."""

    penalties: Floats
    losses: Floats
    best: float
    unpenalised: float
    ceiling: float  # a loss that is plainly worse than the least

    @classmethod
    def of(cls, folds: Folds, penalties: Floats) -> "ValidationCurve":
        losses, best = folds.validate(penalties)
        unpenalised = float(folds.loss(0))
        least = float(losses.min())
        ceiling = least + max(2.5 * abs(unpenalised - least), 0.04 * least, 1e-9 * losses.max())
        kept = max(np.flatnonzero(losses <= ceiling)[-1] + 2, 12)
        return cls(penalties[:kept], losses[:kept], best, unpenalised, ceiling)

    @property
    def penalty_pays(self) -> bool:
        """Whether some penalty cuts the held-out loss by 0.1%."""
        return bool(self.losses.min() < 0.999 * self.unpenalised)

    def loss_at(self, penalty: ArrayLike) -> Floats:
        """The curve's height between the penalties that were tried."""
        return np.asarray(np.interp(np.log(penalty), np.log(self.penalties), self.losses))


def norm(slopes: Floats, *, power: float = 2.0) -> Floats:
    """Along the last axis: the size that ridge penalises, or with power 1 the size that the lasso does."""
    return np.asarray(np.linalg.norm(slopes, power, axis=-1))


def norm_ball(radius: float, *, power: float = 2.0) -> Floats:
    """The closed curve |b₁|ᵖ + |b₂|ᵖ = radiusᵖ: a circle for p = 2, and a diamond for p = 1.

    >>> bool(np.allclose(np.abs(norm_ball(3, power=1)).sum(axis=1), 3))
    True
    """
    circle = unit_circle(241)
    return np.asarray(radius * circle / norm(circle, power=power)[:, None])


def chord(bowl: Problem, through: Floats, excess: float, count: int) -> Floats:
    """Evenly spaced points across a level ellipse, on the line from its centre through another point.

    >>> chord(Problem(np.eye(2), np.zeros(2), 0.0), np.array([5.0, 0.0]), 4.0, 3)[:, 0]
    array([-2.,  0.,  2.])
    """
    there = float(bowl.excess(through))
    step = (through - bowl.optimum) / np.sqrt(there) if there else bowl.half_axes[-1]
    return np.asarray(bowl.optimum + np.sqrt(excess) * np.linspace(-1, 1, count)[:, None] * step)
