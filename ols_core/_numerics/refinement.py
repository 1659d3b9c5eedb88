"""From the triangular factor to answers that are right to the last digit.

QR in float64 loses about as many digits as the condition number has. Iterative refinement wins them back:
measure what is still wrong in double-double, solve for a correction with the same R, and repeat.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ols_core._numerics.double_double import EPSILON, Double
from ols_core._numerics.factorisation import Factor, Table
from ols_core.arrays import BLOCK_ROWS, Floats

# Up to this amplification, float64 alone keeps 13 digits.
MILD = 32.0
# What double-double products resolve, as a share of the terms that went into them.
RESOLUTION = 2.0**-85
MOST_ROUNDS = 20


@dataclass(frozen=True, eq=False)
class Solution:
    """A solved table, in the table's own scaled units.

    `recipe` is [−γ, 1], so that the residuals are [Z, y] times it. `size` is the total length of the terms
    of that sum. Residuals no longer than `noise` could be the rounding of the data.
    """

    table: Table
    factor: Factor
    recipe: Double
    residuals: Double
    size: float
    noise: float

    @property
    def y_origin(self) -> float:
        """y = y_origin + y_unit × the table's last column."""
        return self.table.basis.variables[-1].knots[0]

    @property
    def y_unit(self) -> float:
        return 1 / (self.table.basis.variables[-1].gains[0] or 1.0)

    @cached_property
    def residual_length(self) -> float:
        """√(Σ wᵢeᵢ²), or zero if that is no more than noise."""
        weighted = self.table.weighted(self.residuals.high)
        length = float(weighted @ weighted) ** 0.5
        return length if length > self.noise else 0.0

    @cached_property
    def transform(self) -> Double:
        return self.table.basis.transform()

    @cached_property
    def coefficients(self) -> Floats:
        """β = Tγ, with the shift of y put back. A value that cannot be told from zero is zero."""
        beta = -(self.transform @ self.recipe).high[:-1]
        if not self.table.basis.variables[-1].gains[0]:
            beta[0] = self.y_origin
        sensitivity = np.abs(self.transform.high[:-1, self.factor.kept]) @ np.abs(self.factor.inverse).sum(
            axis=1
        )
        return np.where(np.abs(beta) <= RESOLUTION * self.size * sensitivity, 0.0, beta)

    @cached_property
    def _widened_inverse(self) -> Floats:
        """R⁻¹ with a row of zeros for each column left out, and for y."""
        inverse = np.zeros((self.table.basis.width, len(self.factor.kept)))
        inverse[self.factor.kept] = self.factor.inverse
        return inverse

    @cached_property
    def _reorthogonalised(self) -> tuple[Floats, Floats]:
        """Q and TR⁻¹ when R is too rough to use as it is.

        ZR⁻¹, taken in double-double, spans exactly the right space and is nearly orthonormal. What is left
        to mend is so well conditioned that a Cholesky factor does it.
        """
        inverse = Double.of(self._widened_inverse)
        rough = np.concatenate(
            [self.table.weighted((z @ inverse).high, rows) for rows, z in self.table.extended()]
        )
        mend = np.linalg.inv(np.linalg.cholesky(rough.T @ rough)).T
        return rough @ mend, (self.transform @ inverse).high[:-1] @ mend

    def orthonormal(self) -> Floats:
        """Q, whose orthonormal columns span the weighted design."""
        if self.factor.amplification > MILD:
            return self._reorthogonalised[0]
        q = np.empty((self.table.rows, len(self.factor.kept)), order="F")
        for rows, block in self.table.rounded():
            q[rows] = self.table.weighted(block @ self._widened_inverse, rows)
        return q

    @cached_property
    def root(self) -> Floats:
        """M with XM = Q, so that (XᵀWX)⁻¹ = MMᵀ. A dependent column's row is zero."""
        if self.factor.amplification > MILD:
            return self._reorthogonalised[1]
        return self.transform.high[:-1] @ self._widened_inverse


def solve(table: Table, factor: Factor) -> Solution:
    """Back-substitute, and refine unless the table is both long and easy."""
    rank = len(factor.kept)
    gamma = factor.inverse @ factor.triangle[:rank, -1]
    recipe = np.zeros(table.basis.width)
    recipe[factor.kept], recipe[-1] = -gamma, 1
    size = float(np.abs(gamma) @ factor.lengths[:-1] + factor.lengths[-1])
    noise = factor.noise_in(gamma, length=float(factor.lengths[-1]), own=float(factor.noise[-1]))

    cancels = np.abs(factor.triangle[rank:, -1]).sum() < 1e-3 * size
    if table.rows <= BLOCK_ROWS or factor.amplification > MILD or cancels:
        return Solution(table, factor, *_refine(table, factor, Double.of(recipe), size), size, noise)
    residuals = np.concatenate([block @ recipe for _, block in table.rounded()])
    return Solution(table, factor, Double.of(recipe), Double.of(residuals), size, noise)


def _refine(table: Table, factor: Factor, recipe: Double, size: float) -> tuple[Double, Double]:
    """γ ← γ + (RᵀR)⁻¹ZᵀWr. Each round shrinks the error by about ε times the amplification."""
    shrinkage = 16 * EPSILON * factor.amplification
    high, low = np.empty(table.rows), np.empty(table.rows)
    step, last = np.zeros(table.basis.width), np.inf
    for _ in range(MOST_ROUNDS):
        pull = None
        for rows, block in table.extended():
            r = block @ recipe
            high[rows], low[rows] = r.high, r.low
            part = block.transposed() @ (r if table.weights is None else r * Double.of(table.weights[rows]))
            pull = part if pull is None else pull + part
        assert pull is not None
        error = pull.high[factor.kept] @ factor.inverse
        step[factor.kept] = -factor.inverse @ error
        recipe += Double.of(step)
        length = float(np.abs(error).sum())
        if length * shrinkage <= RESOLUTION / 64 * size or length > last / 2:
            break
        last = length
    moved = np.concatenate([block @ step for _, block in table.rounded()])
    return recipe, Double(high, low) + Double.of(moved)
