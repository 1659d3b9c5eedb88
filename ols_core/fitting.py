"""The least-squares fit. What is undefined, such as a dependent column's coefficient, is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ols_core.arrays import Floats, Mask, frozen
from ols_core.problem import Problem


def _design(x: Floats, degree: int, intercept: bool) -> Floats:
    powers = [column**k for column in x.T for k in range(1, degree + 1)]
    return np.column_stack([np.ones(len(x))] * intercept + powers)


@dataclass(frozen=True, eq=False)
class Fit:
    terms: tuple[str, ...]
    degree: int
    intercept: bool
    design: Floats
    y: Floats
    weights: Floats | None
    independent: Mask
    coefficients: Floats
    fitted: Floats
    residuals: Floats
    rss: float
    _triangle: Floats

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def rank(self) -> int:
        return int(self.independent.sum())

    @property
    def dependent(self) -> tuple[str, ...]:
        return tuple(term for term, kept in zip(self.terms, self.independent, strict=True) if not kept)

    @property
    def degrees_of_freedom(self) -> int:
        return self.n - self.rank

    @property
    def residual_sd(self) -> float:
        return float(np.sqrt(self.rss / self.degrees_of_freedom)) if self.degrees_of_freedom else np.nan

    @cached_property
    def r_squared(self) -> float:
        if self.intercept and np.ptp(self.y) == 0:
            return np.nan
        centre = np.average(self.y, weights=self.weights) if self.intercept else 0
        total = self.n * np.mean((self.y - centre) ** 2 * (1 if self.weights is None else self.weights))
        return float(1 - self.rss / total)

    @cached_property
    def standard_errors(self) -> Floats:
        errors = np.full(len(self.terms), np.nan)
        errors[self.independent] = self.residual_sd * np.linalg.norm(np.linalg.inv(self._triangle), axis=1)
        return frozen(errors)

    @property
    def t_values(self) -> Floats:
        return self.coefficients / np.where(self.standard_errors > 0, self.standard_errors, np.nan)

    @property
    def p_values(self) -> Floats:
        return np.asarray(2 * stdtr(self.degrees_of_freedom, -np.abs(self.t_values)))

    def coefficient_intervals(self, *, level: float = 0.95) -> Floats:
        half = stdtrit(self.degrees_of_freedom, (1 + level) / 2) * self.standard_errors
        return np.column_stack([self.coefficients - half, self.coefficients + half])

    @cached_property
    def condition_number(self) -> float:
        return np.inf if self.dependent else float(np.linalg.cond(self._triangle))

    @cached_property
    def problem(self) -> Problem:
        if self.dependent:
            raise ValueError(
                f"{self.dependent[0]} depends on the other columns, so the loss has no single minimum"
            )
        return Problem(frozen(self._triangle / np.sqrt(self.n)), self.coefficients, self.rss / self.n)

    def predict(self, x: ArrayLike) -> Floats:
        predictors = (len(self.terms) - self.intercept) // self.degree
        rows = _design(np.asarray(x, dtype=float).reshape(-1, predictors), self.degree, self.intercept)
        return np.asarray(rows @ np.nan_to_num(self.coefficients))


def fit(
    x: ArrayLike,
    y: ArrayLike,
    *,
    degree: int = 1,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    names: Sequence[str] | None = None,
) -> Fit:
    """The β that minimises Σ wᵢ(yᵢ − xᵢᵀβ)²."""
    y = np.array(y, dtype=float)
    x = np.asarray(x, dtype=float).reshape(len(y), -1)
    names = names or (["x"] if x.shape[1] == 1 else [f"x{j + 1}" for j in range(x.shape[1])])
    terms = ["intercept"] * intercept + [
        n if k == 1 else f"{n}^{k}" for n in names for k in range(1, degree + 1)
    ]
    design = _design(x, degree, intercept)
    w = None if weights is None else np.array(weights, dtype=float)
    root = np.ones(len(y)) if w is None else np.sqrt(w)
    scaled = design * root[:, None]
    kept = np.zeros(len(terms), dtype=bool)
    diagonal = np.abs(np.diag(np.linalg.qr(scaled, mode="r")))
    kept[: len(diagonal)] = diagonal > 1e-14 * np.linalg.norm(scaled, axis=0)[: len(diagonal)]
    q, r = np.linalg.qr(scaled[:, kept])
    beta = np.full(len(terms), np.nan)
    beta[kept] = np.linalg.solve(r, q.T @ (root * y))
    residuals = y - design[:, kept] @ beta[kept]
    if np.abs(residuals).max() <= 1e-14 * np.abs(y).max():
        residuals[:] = 0
    rss = float(np.sum((root * residuals) ** 2))
    return Fit(
        tuple(terms),
        degree,
        intercept,
        frozen(design),
        frozen(y),
        w,
        frozen(kept),
        frozen(beta),
        frozen(y - residuals),
        frozen(residuals),
        rss,
        r,
    )
