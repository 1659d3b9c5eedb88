"""Whether the numbers of a row are the sums, or another statistic, of other rows."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ols_core.arrays import Floats, Indices, Mask

# A match counts as evidence when chance would give it less often than once in so many times.
UNLIKELY = 100
_VERY_UNLIKELY = 1000
_DEEPEST_NESTING = 60  # how many subtotals a total may span
_SAMPLE_SIZE = 1000


class Evidence:
    """How well some rows agree with the others. The rows `apart` are no data, and divide it into groups.

    `numbers` has a row for each column of the table. Each answer has an entry for each of `rows`.
    """

    def __init__(self, numbers: Floats, rows: Indices, apart: Indices) -> None:
        self._numbers = numbers
        self._rows = rows
        self._apart = apart
        self._own = numbers[:, rows]
        self._last_place = _last_place(self._own)
        # A subtotal may repeat the year of its group, or go on counting the rows.
        step = self._own - numbers[:, rows - 1]
        self._is_heading = np.isin(step, (0, 1)) & (
            step == numbers[:, rows - 1] - numbers[:, np.maximum(rows - 2, 0)]
        )

    def of_a_sum(self, least_odds: float = 0) -> Mask:
        """Whether each is a sum: in all its columns, or too exactly for chance in some, as beside rates."""
        found = np.zeros(len(self._rows), dtype=bool)
        for sums, counts in self._groups:
            agrees, odds = self._against_sums(sums, counts)
            # The other columns may hold means, or have lost one of their addends.
            is_explained = self._rounds_to(sums / counts) | (counts < counts.max(axis=0))
            in_effect = self._throughout(agrees | is_explained) & (odds > 1)
            found |= (self._throughout(agrees) | in_effect) & (odds >= least_odds)
            found |= odds >= np.where(2 * agrees.sum(axis=0) >= len(agrees), UNLIKELY, _VERY_UNLIKELY)
        return found

    def of_a_whole(self) -> bool:
        """Whether the one row is the sum of all the others, too exactly for chance."""
        data = self._data
        data[:, self._rows] = np.nan
        sums = np.add.reduce(data, axis=1, where=np.isfinite(data), keepdims=True)
        counts = (np.abs(data) > 1e-6 * np.abs(self._own)).sum(axis=1, keepdims=True)
        agrees, odds = self._against_sums(np.where(counts > 2, sums, np.nan), counts)
        # In 1, 2, 4, ..., 512 the last is nearly the sum. So a column alone has to be exact.
        is_exact = np.isclose(sums, self._own, rtol=1e-12)[agrees].all()
        return bool(odds[0] >= UNLIKELY and (agrees.sum() > 1 or is_exact))

    def of_a_mean(self, least_columns: Indices) -> Mask:
        found = np.zeros(len(self._rows), dtype=bool)
        # A mean stands above or below its rows. In their midst, Average is a grade between Poor and Good.
        for sums, counts in self._groups[1:5]:
            agrees = self._rounds_to(sums / np.where(counts > 1, counts, np.nan))
            found |= self._throughout(agrees) & ((agrees & ~self._is_heading).sum(axis=0) >= least_columns)
        return found

    def of_a_weighted_mean(self) -> Mask:
        """Whether each is within half a standard deviation of the mean, throughout."""
        data = np.ma.masked_invalid(self._data)
        gaps = np.abs(self._own - data.mean(axis=1, keepdims=True).filled(np.nan))
        return self._throughout(gaps <= data.std(axis=1, keepdims=True).filled(np.nan) / 2)

    def of(self, statistic: Callable[[Floats], Any]) -> Mask:
        columns = (column[np.isfinite(column)] for column in self._data)
        values = [[statistic(column) if len(column) > 1 else np.nan] for column in columns]
        return self._throughout(self._rounds_to(np.array(values)))

    def of_a_share(self, least: float, most: Floats) -> Mask:
        """Whether most of a row's numbers are between these multiples of a sum, or half are the sum."""
        found = np.zeros(len(self._rows), dtype=bool)
        for sums, counts in self._groups[:5]:
            shares = self._own / np.where((counts > 1) & (sums != 0), sums, np.nan)
            within = (least <= shares) & (shares <= most)
            weight = 2 * within.sum(axis=0) + np.isclose(shares, 1).any(axis=0)
            found |= weight > (np.isfinite(self._own) & ~self._is_heading).sum(axis=0)
        return found

    @property
    def _data(self) -> Floats:
        data = self._numbers.copy()
        data[:, self._apart] = np.nan
        return data

    @cached_property
    def _groups(self) -> list[tuple[Floats, Indices]]:
        """The sums and counts of each stretch that a row might sum up.

        They are all the rows; those above, and below; its group above, and below; then two groups, and so on.
        """
        data = self._data
        present = np.isfinite(data)
        sums = np.pad(np.cumsum(np.where(present, data, 0), axis=1), ((0, 0), (1, 0)))
        counts = np.pad(np.cumsum(present, axis=1), ((0, 0), (1, 0)))
        edges = np.concatenate([[0], self._apart, [data.shape[1]]])
        rows = self._rows

        def above(running: NDArray[Any], depth: int) -> Any:
            start = edges[np.maximum(np.searchsorted(self._apart, rows) + 1 - depth, 0)]
            return running[:, rows] - running[:, start]

        def below(running: NDArray[Any], depth: int) -> Any:
            end = edges[np.minimum(np.searchsorted(self._apart, rows, "right") + depth, len(edges) - 1)]
            return running[:, end] - running[:, rows + 1]

        whole = len(edges)
        groups = [(above(sums, whole) + below(sums, whole), above(counts, whole) + below(counts, whole))]
        for depth in (whole, *range(1, min(whole, _DEEPEST_NESTING))):
            groups += [(side(sums, depth), side(counts, depth)) for side in (above, below)]
        return groups

    def _against_sums(self, sums: Floats, counts: Indices) -> tuple[Mask, Floats]:
        """Which numbers are the sums, but for the rounding of each addend; and the odds against chance."""
        size = np.abs(self._own)
        gaps = np.abs(self._own - sums)
        agrees = (counts > 0) & (gaps <= np.minimum(self._last_place * (counts + 1) / 2, 0.01 * size))
        odds = np.where(agrees & (counts > 1), size / np.maximum(self._steps, 2 * gaps), 1)
        return agrees, np.fmax(odds, 1).prod(axis=0)

    @cached_property
    def _steps(self) -> Floats:
        """The step of which each column's numbers are multiples, such as 0.1, 1 or 50."""
        samples = np.nan_to_num(self._numbers[:, :_SAMPLE_SIZE], posinf=0, neginf=0)
        places = _last_place(samples).min(axis=1, keepdims=True)
        whole = np.round(np.clip(samples / places, -1e18, 1e18)).astype(np.int64)
        return np.asarray(places * np.gcd.reduce(whole, axis=1, keepdims=True))

    def _rounds_to(self, values: Floats) -> Mask:
        # A mean that is written as a whole number is no evidence unless it is also close.
        allowed = np.minimum(
            self._last_place * 1.001, np.where(self._last_place < 1, np.inf, 0.02 * abs(self._own))
        )
        return np.asarray(np.abs(self._own - values) <= allowed)

    def _throughout(self, agrees: Mask) -> Mask:
        is_excused = np.isnan(self._own) | self._is_heading
        return np.asarray((agrees | is_excused).all(axis=0) & (agrees & (self._own != 0)).any(axis=0))


def _last_place(numbers: Floats) -> Floats:
    """The value of each number's last decimal place: 1 for 48, and 0.01 for 5.44."""
    places = np.full(numbers.shape, 1e-7)
    for decimals in range(6, -1, -1):
        places[np.round(numbers, decimals) == numbers] = 10.0**-decimals
    return places
