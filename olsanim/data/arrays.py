"""The caller's arrays, checked and made float64."""

import datetime

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from olsanim.errors import UserError


def as_floats(values: ArrayLike, name: str) -> tuple[Floats, bool]:
    """A copy in float64, with NaN for what is missing, and whether it counts days since 1970-01-01."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" and any(isinstance(cell, datetime.date) for cell in array.flat):
            array = array.astype("datetime64[us]")
        is_date = array.dtype.kind == "M"
        if is_date:
            array = array.astype("datetime64[us]") - np.datetime64(0, "us")
        if array.dtype.kind == "m":
            array = array / np.timedelta64(1, "D")
        numbers = array.astype(float, order="F", casting="unsafe" if array.dtype.kind == "O" else "same_kind")
    except (TypeError, ValueError, OverflowError):
        raise UserError(
            f"{name} must be an array of real numbers or of dates. For text or mixed columns, use "
            "Dataset.from_frame."
        ) from None
    if np.ma.isMaskedArray(values):
        numbers[np.ma.getmaskarray(values)] = np.nan
    return numbers, is_date


def own_names(values: object) -> tuple[str, ...]:
    """The names that a pandas or polars object carries."""
    names = getattr(values, "columns", [getattr(values, "name", None)])
    return tuple(str(name) for name in names if name not in (None, ""))
