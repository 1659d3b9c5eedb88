"""Double-double arithmetic: about 30 digits, from pairs of ordinary float64 numbers.

The sum and product are those of Knuth and of Dekker (1971). The matrix product follows Ozaki, Ogita, Oishi
and Rump (2012): cut both matrices into slices so short that BLAS multiplies them without any rounding.
"""

from dataclasses import dataclass

import numpy as np

from ols_core.arrays import Floats

EPSILON = 2.0**-52


@dataclass(frozen=True, eq=False, slots=True)
class Double:
    """The unrounded sum `high + low`, where `high` is that sum rounded to float64.

    >>> total = Double.of(np.array([1e20])) + Double.of(np.array([1.0]))
    >>> (total - Double.of(np.array([1e20]))).high
    array([1.])
    """

    high: Floats
    low: Floats

    @classmethod
    def of(cls, array: Floats) -> "Double":
        return cls(array, np.zeros(array.shape))

    def transposed(self) -> "Double":
        return Double(self.high.T, self.low.T)

    def __add__(self, other: "Double") -> "Double":
        total = exact_sum(self.high, other.high)
        return exact_sum(total.high, total.low + (self.low + other.low))

    def __sub__(self, other: "Double") -> "Double":
        return self + Double(-other.high, -other.low)

    def __mul__(self, other: "Double") -> "Double":
        product = exact_product(self.high, other.high)
        return exact_sum(product.high, product.low + (self.high * other.low + self.low * other.high))

    def __matmul__(self, other: "Double") -> "Double":
        """Right to 25 digits or more of the largest entries of the row and the column multiplied."""
        bits = (51 - len(other.high).bit_length()) // 2
        a1, a2, a3 = _slices(self, bits, axis=-1)
        b1, b2, b3 = _slices(other, bits, axis=0)
        exact = exact_sum(a1 @ b1, a1 @ b2 + a2 @ b1)
        return exact_sum(exact.high, exact.low + (a1 @ b3 + a2 @ (b2 + b3) + a3 @ other.high))


def exact_sum(a: Floats, b: Floats | float) -> Double:
    """a + b, and the error made in rounding it.

    >>> exact_sum(np.array([1.0]), 1e-20)
    Double(high=array([1.]), low=array([1.e-20]))
    """
    total = a + b
    b_part = total - a
    return Double(total, (a - (total - b_part)) + (b - b_part))


def exact_product(a: Floats, b: Floats) -> Double:
    """a × b, and the error made in rounding it.

    >>> exact_product(np.array([2.0**30 + 1]), np.array([2.0**30 - 1])).low  # 2⁶⁰ − 1
    array([-1.])
    """
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return Double(product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)


def _halves(a: Floats) -> tuple[Floats, Floats]:
    """Two parts of 26 bits each, so that a product of parts fits in a float64."""
    stretched = a * (2.0**27 + 1)
    head = stretched - (stretched - a)
    return head, a - head


def _slices(a: Double, bits: int, *, axis: int) -> tuple[Floats, Floats, Floats]:
    """The leading `bits`, the next `bits` and the rest, on one grid for each row or column."""
    # Adding a huge number and taking it away again rounds to that number's last place.
    huge = np.abs(a.high).max(axis=axis, keepdims=True, initial=0.0) * 2.0 ** (54 - bits)
    first = (a.high + huge) - huge
    rest = a.high - first
    huge *= 2.0 ** (1 - bits)
    second = (rest + huge) - huge
    return first, second, (rest - second) + a.low
