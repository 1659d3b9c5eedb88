"""Checks on what a caller passes in. Each refusal is a ValueError that names the cause."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats, blocks, frozen

MAX_DEGREE = 50
MAX_TERMS = 1000


def as_finite(values: ArrayLike, name: str) -> Floats:
    """Real, finite numbers as float64, so that no power of a whole number can overflow.

    >>> as_finite([1, 2, None], "y")
    Traceback (most recent call last):
    ValueError: y[2] is nan: drop or replace the rows with missing or infinite values
    """
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: drop those rows first")
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"its type is {given.dtype}")
        array = np.asarray(given, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers ({error})") from None
    finite = np.isfinite(array)
    if not finite.all():
        place = np.unravel_index(finite.argmin(), array.shape)
        where = f"{name}[{', '.join(map(str, place))}]" if place else name
        raise ValueError(
            f"{where} is {array[place]}: drop or replace the rows with missing or infinite values"
        )
    return array


def as_predictors(x: ArrayLike, name: str = "x") -> Floats:
    """A frozen copy of shape (n, p), with each column contiguous in memory."""
    given = as_finite(x, name)
    if given.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (n,) or (n, p), not {given.shape}")
    if not len(given):
        raise ValueError(f"{name} has no rows")
    given = given.reshape(len(given), -1)
    copy = np.empty(given.shape, order="F")
    for rows in blocks(len(given)):
        copy[rows] = given[rows]
    return frozen(copy)


def as_column(values: ArrayLike, name: str, *, rows: int) -> Floats:
    """A frozen copy of one number for each row."""
    column = as_finite(values, name)
    if column.shape not in ((rows,), (rows, 1)):
        raise ValueError(f"{name} must hold one number for each of {rows} rows, but has shape {column.shape}")
    return frozen(column.flatten())


def as_system(design: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """A design matrix, and one y for each of its rows."""
    x = as_predictors(design, "design")
    if not x.shape[1]:
        raise ValueError("design has no columns")
    return x, as_column(y, "y", rows=len(x))


def as_weights(values: ArrayLike, *, rows: int) -> Floats:
    weights = as_column(values, "weights", rows=rows)
    if weights.min() < 0 or not weights.any():
        raise ValueError("weights must be zero or positive, and at least one must be positive")
    return weights


def as_degree(degree: int) -> int:
    if not isinstance(degree, Integral) or not 0 <= degree <= MAX_DEGREE:
        raise ValueError(f"the degree must be a whole number from 0 to {MAX_DEGREE}, not {degree!r}")
    return int(degree)


def as_names(names: Sequence[str] | None, *, predictors: int) -> tuple[str, ...]:
    """One name for each predictor.

    >>> as_names(None, predictors=1), as_names(None, predictors=2)
    (('x',), ('x1', 'x2'))
    """
    if names is None:
        return ("x",) if predictors == 1 else tuple(f"x{j + 1}" for j in range(predictors))
    given = (names,) if isinstance(names, str) else tuple(map(str, names))
    if len(given) != predictors:
        raise ValueError(f"names must hold one name for each of {predictors} columns, not {len(given)}")
    return given


def as_start(start: ArrayLike | None, *, coefficients: int) -> Floats:
    """Where an iterative solver sets out from: the origin, unless it is given."""
    point = np.zeros(coefficients) if start is None else as_finite(start, "start")
    if point.shape != (coefficients,):
        raise ValueError(f"start must hold {coefficients} coefficients, but has shape {point.shape}")
    return point
