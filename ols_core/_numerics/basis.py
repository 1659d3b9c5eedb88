"""Well-behaved columns Z that span the same space as the design X.

Timestamps are almost parallel to the column of ones, and the powers of a year to each other. So in place of
1, x, x², … the fit uses Newton's polynomials 1, (x − a), (x − a)(x − b), …, with knots a, b, … spread over
the data, each scaled by a power of two to a size near 1. Then Z = XT for a small triangular T, and
coefficients γ for Z become β = Tγ for X.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ols_core._numerics.double_double import EPSILON, Double, exact_sum
from ols_core.arrays import Floats, Mask

# Double-double arithmetic needs some room at both ends of float64's range.
LARGEST_EXPONENT = 290


@dataclass(frozen=True)
class Newton:
    """One variable's columns: zₖ = zₖ₋₁ · (x − knotₖ) · gainₖ, from z₀ = 1.

    A gain is zero once x has no more distinct values to offer. `jitter` is how far the rounding of x
    itself could move an entry of z₁.

    >>> Newton.through(np.array([1990.0, 2000.0, 2020.0]), degree=3)
    Newton(knots=(2000.0, 2020.0, 1990.0), gains=(0.03125, 0.0625, 0.0), jitter=0.0)
    """

    knots: tuple[float, ...]
    gains: tuple[float, ...]
    jitter: float

    @classmethod
    def through(
        cls,
        x: Floats,
        *,
        degree: int,
        weights: Floats | None = None,
        intercept: bool = True,
        plain: bool = False,
        name: str = "x",
    ) -> "Newton":
        """Put the first knot amid the data, and each later one where the last column is largest.

        With no intercept every column must vanish at zero, so that is the first knot. `plain` puts them all
        there, which gives scaled powers of x.
        """
        low, high = float(x.min()), float(x.max())
        size = max(-low, high)
        if size and abs(math.log10(size)) * degree > LARGEST_EXPONENT:
            raise ValueError(
                f"{name} reaches {size:.0e}, which at degree {degree} leaves the range of 64-bit arithmetic: "
                "give it in other units"
            )
        rounding = 0.0 if _whole(x, size) else EPSILON
        knots = [_middle(x, weights) if intercept and not plain else 0.0]
        reach = max(high - knots[0], knots[0] - low)
        gains = [_gain(reach) if reach > 4 * rounding * abs(knots[0]) else 0.0]
        column: Floats | float = 1.0
        spent: Mask | bool = False
        for _ in range(1, degree):
            column = column * ((x - knots[-1]) * gains[-1])
            pull = np.abs(column) if weights is None else np.abs(column) * np.sqrt(weights)
            spent = spent | (np.abs(x - knots[-1]) <= 4 * rounding * abs(knots[-1]))
            knots.append(0.0 if plain else float(x[np.where(spent, -1, pull).argmax()]))
            fresh = np.logical_not(spent) & (np.abs(x - knots[-1]) > 4 * rounding * abs(knots[-1]))
            reach = float(np.abs(column * (x - knots[-1])).max())
            gains.append(_gain(reach) if fresh.any() else 0.0)
        jitter = rounding * abs(knots[0]) * gains[0]
        return cls(tuple(knots[:degree]), tuple(gains[:degree]), jitter)

    def rounded(self, x: Floats) -> Iterator[Floats]:
        column = None
        for knot, gain in zip(self.knots, self.gains, strict=True):
            factor = (x - knot) * gain
            column = factor if column is None else column * factor
            yield column

    def extended(self, x: Floats) -> Iterator[Double]:
        column = None
        for knot, gain in zip(self.knots, self.gains, strict=True):
            factor = exact_sum(x * gain, -knot * gain)
            column = factor if column is None else column * factor
            yield column

    def expanded(self) -> Iterator[Double]:
        """Each column's polynomial multiplied out, lowest power first."""
        polynomial = None
        for knot, gain in zip(self.knots, self.gains, strict=True):
            if polynomial is None:
                polynomial = Double.of(np.array([-knot * gain, gain]))
            else:
                parts = (polynomial.high * gain, polynomial.low * gain)
                times_x = Double(*(np.append(0.0, part) for part in parts))
                padded = Double(*(np.append(part, 0.0) for part in parts))
                polynomial = times_x - padded * Double.of(np.array(knot))
            yield polynomial


def _whole(x: Floats, size: float) -> bool:
    """Whole numbers are stored exactly. Any others may have been rounded on their way here."""
    return size < 2**53 and x[0].is_integer() and bool((x == np.rint(x)).all())


def _middle(x: Floats, weights: Floats | None) -> float:
    """The value nearest the mean. Any central value would do, so a long column is sampled."""
    if weights is None:
        x = x[:: len(x) // 1000 + 1]
    mean = x.sum() / len(x) if weights is None else x @ weights / weights.sum()
    return float(x[np.abs(x - mean).argmin()])


def _gain(reach: float) -> float:
    """The power of two that brings `reach` just under 1. Multiplying by it rounds nothing."""
    return math.ldexp(1.0, -math.frexp(reach)[1])


@dataclass(frozen=True)
class Basis:
    """The columns of several variables side by side, after a column of ones if there is an intercept.

    >>> x = np.array([1990.0, 2000.0, 2020.0])
    >>> basis = Basis((Newton.through(x, degree=1),), intercept=True)
    >>> np.column_stack([np.ones(3), x]) @ basis.transform().high == basis.rounded([x])
    array([[ True,  True],
           [ True,  True],
           [ True,  True]])
    """

    variables: tuple[Newton, ...]
    intercept: bool

    @property
    def width(self) -> int:
        return self.intercept + sum(len(variable.knots) for variable in self.variables)

    @property
    def jitters(self) -> Floats:
        """How far the rounding of the data could move an entry of each column."""
        powers = [(k + 1) * v.jitter for v in self.variables for k in range(len(v.knots))]
        return np.array([0.0] * self.intercept + powers)

    def rounded(self, data: Sequence[Floats]) -> Floats:
        """Z in float64, from one array for each variable."""
        table = np.empty((len(data[0]), self.width), order="F")
        table[:, : self.intercept] = 1
        columns = (c for v, values in zip(self.variables, data, strict=True) for c in v.rounded(values))
        for j, column in enumerate(columns, start=self.intercept):
            table[:, j] = column
        return table

    def extended(self, data: Sequence[Floats]) -> Double:
        """Z in double-double."""
        shape = (len(data[0]), self.width)
        high, low = np.ones(shape, order="F"), np.zeros(shape, order="F")
        columns = (c for v, values in zip(self.variables, data, strict=True) for c in v.extended(values))
        for j, column in enumerate(columns, start=self.intercept):
            high[:, j], low[:, j] = column.high, column.low
        return Double(high, low)

    def transform(self) -> Double:
        """The upper triangular T of Z = XT."""
        high, low = np.eye(self.width), np.zeros((self.width, self.width))
        first = int(self.intercept)
        for variable in self.variables:
            for j, polynomial in enumerate(variable.expanded(), start=first):
                for matrix, part in ((high, polynomial.high), (low, polynomial.low)):
                    matrix[: self.intercept, j] = part[0]
                    matrix[first : j + 1, j] = part[1:]
            first += len(variable.knots)
        return Double(high, low)
