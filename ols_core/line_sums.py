"""The normal equations of a straight line as they are worked by hand: five sums, and a 2 × 2 inverse."""

from dataclasses import dataclass

import numpy as np

from ols_core.arrays import Floats, frozen

_MOST_SUBTOTALS = 60


@dataclass(frozen=True, eq=False)
class LineSums:
    """XᵀX and Xᵀy for X = [1, x]. Nothing is centred, so `solution` loses digits if x is far from zero.

    >>> sums = LineSums.of(np.array([0.0, 1.0, 2.0]), np.array([1.0, 3.0, 2.0]))
    >>> sums.totals.tolist(), sums.determinant, sums.solution
    ([[3.0, 3.0, 6.0], [3.0, 5.0, 7.0]], 6.0, array([1.5, 0.5]))
    """

    running: Floats  # Xᵀ[X, y] of none of the rows, then of ever more, and last of them all

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "LineSums":
        table = np.column_stack([np.ones(len(x)), x, y])
        subtotals = [part[:, :2].T @ part for part in np.array_split(table, min(len(x), _MOST_SUBTOTALS))]
        running = np.cumsum([np.zeros((2, 3)), *subtotals], axis=0)
        # A sum that is nothing but rounding, such as Σx of centred data, is zero.
        lengths = np.linalg.norm(table, axis=0)
        running[np.abs(running) < 1e-14 * np.outer(lengths[:2], lengths)] = 0
        return cls(frozen(running))

    @property
    def totals(self) -> Floats:
        """XᵀX, with Xᵀy as a third column."""
        return self.part_way(1)

    def part_way(self, share: float) -> Floats:
        """The sums over about this share of the rows."""
        return np.asarray(self.running[round(share * (len(self.running) - 1))])

    @property
    def gram(self) -> Floats:
        """XᵀX."""
        return self.totals[:, :2]

    @property
    def moments(self) -> Floats:
        """Xᵀy."""
        return self.totals[:, 2]

    @property
    def determinant(self) -> float:
        (a, b), (c, d) = self.gram
        return float(a * d - b * c)

    @property
    def digits_cancelled(self) -> int:
        """How many leading digits of its two products the determinant loses."""
        return int(np.ceil(np.log10(np.diag(self.gram).prod() / self.determinant)))

    @property
    def adjugate(self) -> Floats:
        (a, b), (c, d) = self.gram
        return np.array([[d, -b], [-c, a]])

    @property
    def solution(self) -> Floats:
        """The intercept and the slope."""
        return np.asarray(self.adjugate @ self.moments / self.determinant)

    @property
    def centred_squares(self) -> float:
        """Σ(x − x̄)²."""
        return float(self.determinant / self.gram[0, 0])

    @property
    def centred_products(self) -> float:
        """Σ(x − x̄)(y − ȳ). It is zero if nothing but rounding is left."""
        (n, sum_x, sum_y), (_, _, sum_xy) = self.totals
        products = sum_xy - sum_x * sum_y / n
        return float(products) if abs(products) > 1e-14 * abs(sum_xy) else 0.0

    @property
    def slope_through_origin(self) -> float:
        """Σxy / Σx²: the best slope without the column of ones."""
        return float(self.moments[1] / self.gram[1, 1])
