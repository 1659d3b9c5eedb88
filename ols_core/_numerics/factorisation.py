"""The triangular factor of a table, and which of its columns add something new."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dgeqrf, dtrtri

from ols_core._numerics.basis import Basis
from ols_core._numerics.double_double import Double
from ols_core.arrays import Floats, Indices, Mask, blocks

# The share of a column's length that may be noise: Householder's rounding, or a file's 15 digits.
NOISE = 1e-14
# However unsure the columns are, a miss by this share of a vector's length is never put down to noise.
VISIBLE = 1e-5
# Past this many entries OpenBLAS shares a reflection among threads, which is far slower on a busy machine.
ONE_THREAD = 8192


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of [Z, y], made a block at a time so that they are never all in memory."""

    basis: Basis
    data: tuple[Floats, ...]
    weights: Floats | None

    @property
    def rows(self) -> int:
        return len(self.data[0])

    @cached_property
    def total_weight(self) -> float:
        return self.rows if self.weights is None else float(self.weights.sum())

    def rounded(self) -> Iterator[tuple[slice, Floats]]:
        for rows in blocks(self.rows):
            yield rows, self.basis.rounded([column[rows] for column in self.data])

    def extended(self) -> Iterator[tuple[slice, Double]]:
        for rows in blocks(self.rows):
            yield rows, self.basis.extended([column[rows] for column in self.data])

    def weighted(self, values: Floats, rows: slice = slice(None)) -> Floats:
        """Each row times the square root of its weight, which makes a weighted problem an ordinary one."""
        return values if self.weights is None else (values.T * np.sqrt(self.weights[rows])).T


@dataclass(frozen=True, eq=False)
class Factor:
    """R of [Z, y] = QR, over the `kept` columns of Z and then y.

    `inverse` is that of the part without y. `lengths` and `noise` hold each column's length and how much of
    it could be rounding.
    """

    kept: Indices
    triangle: Floats
    inverse: Floats
    lengths: Floats
    noise: Floats

    @cached_property
    def amplification(self) -> float:
        """How much rounding grows in solving with R: a condition number that is 1 for orthogonal columns."""
        return float((self.lengths[:-1] @ np.abs(self.inverse)).max(initial=1.0))

    def noise_in(self, gamma: Floats, *, length: float, own: float = 0.0) -> float:
        """How much of v − Zγ could be rounding, for a vector v with this `length` and its `own` noise."""
        return min(own + float(np.abs(gamma) @ self.noise[:-1]), VISIBLE * length)


def factorise(table: Table) -> Factor:
    """Factor the table, leaving out each column that is a combination of earlier ones, up to noise.

    Column j of R⁻¹ is the recipe for the unit vector that column j adds. If the noise in the recipe's
    ingredients comes to a whole unit, then that vector is nothing but noise.
    """
    triangle = np.empty((0, table.basis.width))
    for rows, block in table.rounded():
        triangle = _absorb(triangle, table.weighted(block, rows))
    lengths = np.sqrt((triangle**2).sum(axis=0))
    noise = NOISE * lengths + table.basis.jitters * table.total_weight**0.5
    columns = np.arange(table.basis.width)
    while True:
        inverse = _sound_inverse(triangle[:, :-1], noise[columns[:-1]])
        rank = len(inverse)
        if rank == len(columns) - 1:
            return Factor(columns[:-1], triangle, inverse, lengths[columns], noise[columns])
        # The first unsound column goes, and with it every later one that the sound ones already span.
        stays = np.linalg.norm(triangle[rank:], axis=0) > noise[columns]
        stays[:rank], stays[rank], stays[-1] = True, False, True
        columns, triangle = columns[stays], _triangle(triangle[:, stays])


def _absorb(triangle: Floats, block: Floats) -> Floats:
    """R for the rows so far and a block more: stacked triangles have the same R as their stacked rows."""
    width = block.shape[1]
    step = max(ONE_THREAD // width, 8 * width)
    pieces = [_triangle(block[start : start + step]) for start in range(0, len(block), step)]
    return _triangle(np.concatenate([triangle, *pieces])) if len(triangle) or pieces[1:] else pieces[0]


def _triangle(matrix: Floats) -> Floats:
    """R by Householder reflections, straight from LAPACK: numpy's wrapper is slow on small tables."""
    packed = dgeqrf(matrix)[0][: matrix.shape[1]]
    return np.where(np.arange(len(packed))[:, None] <= np.arange(packed.shape[1]), packed, 0.0)


def _sound_inverse(triangle: Floats, noise: Floats) -> Floats:
    """The inverse of the largest leading square of R that has no dependent column."""
    diagonal = np.abs(triangle.diagonal())
    size = _leading(diagonal > noise[: len(diagonal)])
    inverse: Floats = dtrtri(triangle[:size, :size])[0] if size else np.empty((0, 0))
    size = _leading(noise[:size] @ np.abs(inverse) < 1)
    return inverse[:size, :size]


def _leading(sound: Mask) -> int:
    return len(sound) if sound.all() else int(sound.argmin())
