"""Numbers that stand for "no value", such as -999."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from olsanim.data.cells import Column, Values, as_mask, trimmed
from olsanim.data.wording import quote
from olsanim.errors import UserError


def without_marks(column: Column, marks: tuple[str, ...]) -> Column:
    """The column with the cells emptied that are spelt as one of the user's marks."""
    if not marks:
        return column
    marked = as_mask(pc.is_in(trimmed(column.shown), pa.array([mark.strip() for mark in marks])))
    stored = None if column.stored is None else np.where(marked, np.nan, column.stored)
    return Column(pc.if_else(marked, "", column.text), stored)


def without_codes(values: Values, marks: tuple[str, ...]) -> Values:
    """The values less those equal to one of the user's marks, so that -999 also covers -999.0."""
    codes = [float(mark.replace(",", ".")) for mark in marks if re.fullmatch(r"-?\d+(?:[.,]\d+)?", mark)]
    return replace(values, numbers=np.where(np.isin(values.numbers, codes), np.nan, values.numbers))


def without_sentinels(values: Values, name: str) -> Values:
    """Drop an extreme value that is all nines and can only be a code. Refuse one that may be either."""
    numbers = values.numbers
    for extreme in (np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)):
        code = f"{extreme:.15g}"
        if not re.fullmatch(r"-?99+(?:\.9+)?", code):
            continue
        is_code = numbers == extreme
        rest = numbers[np.isfinite(numbers) & ~is_code]
        if len(rest) < 2:
            continue
        gap, spread = np.abs(rest - extreme).min(), np.ptp(rest)
        nines, repeats = code.count("9"), is_code.sum() > 1
        if extreme < 0 and nines > 2 and (gap > 3 * spread or rest.min() >= 0):
            numbers = np.where(is_code, np.nan, numbers)
        elif gap > 3 * spread and (extreme < 0 or (nines > 2 and (repeats or "." in code))):
            raise UserError(
                f"{code} in {quote(name)} is far from the other values, and may be a code for none. "
                f"Pass --missing={code} to drop those rows, or --missing=none to keep them."
            )
    return replace(values, numbers=numbers)
