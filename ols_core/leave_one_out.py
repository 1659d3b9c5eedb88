"""How much each row steers a fit. Every leave-one-out quantity has a closed form, so nothing is refitted."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ols_core._numerics.factorisation import NOISE
from ols_core.arrays import Floats, Indices, frozen
from ols_core.fitting import Fit

# A difference that comes to less than this share of its terms is summed directly instead.
CANCELLED = 0.01


@dataclass(frozen=True, eq=False)
class Influence:
    """The influence of each row, worked out when first asked for.

    Below, e is a residual times the root of its weight, s the residual standard deviation, p the rank, and
    (i) means "without row i". What would divide by zero is NaN: every measure of a row of leverage 1, and
    every studentised one when the fit is exact.
    """

    fit: Fit
    q: Floats = field(repr=False)

    @cached_property
    def _diagonal(self) -> tuple[Floats, Floats]:
        """h and 1 − h."""
        factor = self.fit.solution.factor
        leverage = np.einsum("ij,ij->i", self.q, self.q)
        room = 1 - leverage
        for i in np.flatnonzero(room < CANCELLED):
            # H = H², so h(1 − h) is the sum of squares of the rest of H's column.
            column = self._hat_column(i)
            rest = column @ column
            noise = factor.noise_in(factor.inverse @ self.q[i], length=1.0)
            room[i] = rest / leverage[i] if rest > noise**2 else 0
            leverage[i] = 1 - room[i]
        room[room == 0] = np.nan
        return frozen(leverage), room

    def _hat_column(self, i: np.intp) -> Floats:
        """Column i of H = QQᵀ, without its diagonal entry."""
        column = self.q @ self.q[i]
        column[i] = 0
        return np.asarray(column)

    @property
    def leverage(self) -> Floats:
        """hᵢ, the diagonal of the hat matrix H = X(XᵀX)⁻¹Xᵀ."""
        return self._diagonal[0]

    @property
    def _room(self) -> Floats:
        return self._diagonal[1]

    @cached_property
    def _residuals(self) -> Floats:
        """e in the solution's own units, where no square can overflow."""
        solution = self.fit.solution
        return np.zeros(len(self.q)) if self.fit.exact else solution.table.weighted(solution.residuals.high)

    @cached_property
    def _misses(self) -> Floats:
        """eᵢ / (1 − hᵢ): how far the fit without row i passes from it."""
        return self._residuals / self._room

    @cached_property
    def _deleted_sd(self) -> Floats:
        """s₍ᵢ₎, from RSS₍ᵢ₎ = RSS − eᵢ² / (1 − hᵢ)."""
        solution, spare = self.fit.solution, self.fit.degrees_of_freedom - 1
        if self.fit.exact or spare < 1:
            return np.full(len(self.q), np.nan)
        rss = solution.residual_length**2
        remaining = rss - self._residuals * self._misses
        for i in np.flatnonzero(remaining < CANCELLED * rss):
            others = self._residuals + self._hat_column(i) * self._misses[i]
            others[i] = 0
            noise = solution.noise + NOISE * abs(self._residuals[i])
            remaining[i] = others @ others if others @ others > noise**2 else np.nan
        if self.fit.weights is not None:
            remaining[self.fit.weights == 0] = rss * spare / (spare + 1)
        return np.asarray(np.sqrt(remaining / spare))

    @cached_property
    def standardized_residuals(self) -> Floats:
        """The internally studentised residuals, rᵢ = eᵢ / (s√(1 − hᵢ))."""
        scale = math.sqrt(self.fit.degrees_of_freedom) / (self.fit.solution.residual_length or math.nan)
        return frozen(self._residuals * scale / np.sqrt(self._room))

    @cached_property
    def studentized_residuals(self) -> Floats:
        """The externally studentised residuals, tᵢ = eᵢ / (s₍ᵢ₎√(1 − hᵢ))."""
        return frozen(self._residuals / (self._deleted_sd * np.sqrt(self._room)))

    @cached_property
    def cooks_distance(self) -> Floats:
        """Dᵢ = rᵢ²hᵢ / (p(1 − hᵢ))."""
        return frozen(
            self.standardized_residuals**2 * self.leverage / (self._room * (self.fit.rank or np.nan))
        )

    @cached_property
    def dffits(self) -> Floats:
        """tᵢ√(hᵢ / (1 − hᵢ)): the change in a row's own fitted value, in standard errors."""
        return frozen(self.studentized_residuals * np.sqrt(self.leverage / self._room))

    @cached_property
    def _root(self) -> Floats:
        return np.where(self.fit.independent[:, None], self.fit.solution.root, np.nan)

    @cached_property
    def dfbetas(self) -> Floats:
        """(β − β₍ᵢ₎) / (s₍ᵢ₎√((XᵀX)⁻¹ⱼⱼ)), with shape (n, terms)."""
        lengths = np.hypot.reduce(self._root, axis=1, keepdims=True, initial=0.0)
        return frozen(self.q @ (self._root / lengths).T * (self._misses / self._deleted_sd)[:, None])

    @cached_property
    def leave_one_out_coefficients(self) -> Floats:
        """β₍ᵢ₎ = β − (XᵀX)⁻¹xᵢeᵢ / (1 − hᵢ), with shape (n, terms)."""
        changes = self.q @ self._root.T * (self._misses * self.fit.solution.y_unit)[:, None]
        return frozen(self.fit.coefficients - changes)

    def most_influential(self, count: int = 5) -> Indices:
        """The rows with the largest Cook's distance, largest first, leaving out those that have none."""
        order = np.argsort(-self.cooks_distance, kind="stable")[:count]
        return order[~np.isnan(self.cooks_distance[order])]


def influence(fit: Fit) -> Influence:
    """Leverage, studentised residuals, Cook's distance, DFFITS, DFBETAS and the leave-one-out fits.

    >>> from ols_core import fit
    >>> found = influence(fit([2, 2, 2, 2, 9], [1, 3, 2, 5, 4]))
    >>> found.leverage.round(9), found.cooks_distance.round(3)
    (array([0.25, 0.25, 0.25, 0.25, 1.  ]), array([0.233, 0.005, 0.043, 0.386,   nan]))
    """
    return Influence(fit, frozen(fit.solution.orthonormal()))
