"""Polynomials of every degree on one table: the verdicts on them, refits to new noise, and a penalty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from ols_core import polynomials
from ols_core.arrays import Floats, frozen
from ols_core.polynomials import ErrorCurves, Polynomial, Split
from ols_core.sampling import noise, one_predictor


@dataclass(frozen=True, eq=False)
class Simulation:
    """Tables, (draws, n), made by adding noise of size `sigma` to a declared truth at the same x."""

    x: Floats
    truth: Polynomial
    sigma: float
    tables: Floats

    @classmethod
    def of(cls, x: ArrayLike, truth: Polynomial, *, sigma: float, draws: int, seed: int = 0) -> "Simulation":
        along = one_predictor(x)
        tables = truth.curve(along) + sigma * noise(len(along), draws=draws, seed=seed)
        return cls(frozen(along), truth, sigma, frozen(tables))

    def refits(self, at: ArrayLike, *, degree: int) -> Floats:
        """Each table's fit, (draws, len(at))."""
        return np.array([Polynomial.of(self.x, y, degree=degree).curve(at) for y in self.tables])

    def average(self, degree: int) -> Polynomial:
        """The mean of endless refits. Fitting is linear in y, so it is the fit to the truth itself."""
        return Polynomial.of(self.x, self.truth.curve(self.x), degree=degree)


@dataclass(frozen=True, eq=False)
class DegreeComparison:
    """The fits of every degree to the training rows of a table, judged on the rows held out.

    >>> x = np.arange(10.0)
    >>> comparison = compare_degrees(x, x**2, max_degree=4, seed=0)
    >>> comparison.highest_degree, comparison.square_helps, comparison.overfits
    (4, True, False)
    """

    x: Floats
    y: Floats
    split: Split
    curves: ErrorCurves

    @property
    def training_x(self) -> Floats:
        return self.x[self.split.train]

    @property
    def variance(self) -> float:
        return float(self.y.var())

    @property
    def highest_degree(self) -> int:
        return len(self.curves.fits) - 1

    @property
    def highest_fit(self) -> Polynomial:
        return self.curves.fits[-1]

    def curve_between(self, degree: float, at: ArrayLike) -> Floats:
        """At 2.5, the best cubic whose last coefficient is fixed at half its value: no fit of any degree."""
        lower = self.curves.fits[int(degree)].curve(at)
        share = degree % 1
        if not share:
            return lower
        upper = self.curves.fits[int(degree) + 1].curve(at)
        return lower + share * (upper - lower)

    @property
    def square_helps(self) -> bool:
        """Whether a parabola has clearly less training error than a line."""
        return self._is_well_below(self.curves.training[2], 0.75 * self.curves.training[1])

    @property
    def overfits(self) -> bool:
        """Whether the highest degree predicts the held-out rows clearly worse than the best degree does."""
        errors = self.curves.held_out
        highest = errors[self.highest_degree]
        is_beyond_chance = bool(highest > self.curves.one_standard_error_limit)
        return is_beyond_chance and self._is_well_below(errors[self.curves.best_degree], 0.8 * highest)

    def simulation(self, *, draws: int, seed: int) -> Simulation:
        """The best degree's fit as the truth, with noise the size of its held-out errors, but never none."""
        best = self.curves.best_degree
        sigma = np.sqrt(max(self.curves.held_out[best], 0.05**2 * self.variance))
        return Simulation.of(self.training_x, self.curves.fits[best], sigma=sigma, draws=draws, seed=seed)

    @cached_property
    def penalties(self) -> Floats:
        """From one that changes nothing to one that leaves little more than a line."""
        return frozen(len(self.split.train) * np.logspace(-10, -1.5, 171))

    def penalised_error(self, penalty: ArrayLike) -> Floats:
        """The held-out error of the highest degree under a penalty."""
        rows = self.split.held_out
        return self.highest_fit.error_on(self.x[rows], self.y[rows], penalty=penalty)

    @cached_property
    def best_penalty(self) -> float:
        return float(self.penalties[self.penalised_error(self.penalties).argmin()])

    @property
    def penalty_helps(self) -> bool:
        unpenalised = self.curves.held_out[self.highest_degree]
        return self._is_well_below(float(self.penalised_error(self.best_penalty)), 0.95 * unpenalised)

    def _is_well_below(self, error: float, limit: float) -> bool:
        """Errors that are only rounding are all alike."""
        return bool(error < limit - 1e-9 * self.variance)


def compare_degrees(x: Floats, y: Floats, *, max_degree: int, seed: int) -> DegreeComparison | None:
    """None if the training rows have too few distinct x values to fix a parabola."""
    if len(np.unique(x)) < 3:
        return None
    split = polynomials.split(x, seed=seed)
    comparison = DegreeComparison(x, y, split, polynomials.error_curves(x, y, split, max_degree=max_degree))
    return comparison if comparison.highest_degree >= 2 else None


def legendre_curves(degree: int, *, points: int = 81) -> Floats:
    """Legendre's polynomials from the first up, from −1 to 1: (degree, points)."""
    return np.asarray(legvander(np.linspace(-1, 1, points), degree).T[1:])
