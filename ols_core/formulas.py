"""Small formulas that several methods and figures share."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats


def predict(coefficients: ArrayLike, x: ArrayLike) -> Floats:
    """β₀ + β·x at rows of shape (n, p), or (n,) for one predictor. Stacked coefficients give a stack.

    >>> predict([1.0, 2.0], [0, 1, 2])
    array([1., 3., 5.])
    """
    beta = np.asarray(coefficients, dtype=float)
    rows = np.asarray(x, dtype=float).reshape(-1, beta.shape[-1] - 1)
    return np.asarray(beta[..., :1] + beta[..., 1:] @ rows.T)


def residualise(x: Floats, vectors: Floats) -> Floats:
    """What is left of each row of `vectors` once it has been fitted by an intercept and the columns of x.

    >>> residualise(np.array([[0.0], [1.0], [2.0]]), np.array([[0.0, 3.0, 0.0]])).round(9)
    array([[-1.,  2., -1.]])
    """
    basis = np.linalg.qr(np.column_stack([np.ones(len(x)), x - x.mean(axis=0)]))[0]
    return np.asarray(vectors - vectors @ basis @ basis.T)


def unit_vectors(angles: ArrayLike) -> Floats:
    """Unit vectors at these angles, in radians anticlockwise from the first axis."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def unit_circle(points: int) -> Floats:
    """A closed ring of this many points, which starts and ends at (1, 0)."""
    return unit_vectors(np.linspace(0, math.tau, points))


def rotation(angle: float) -> Floats:
    """The matrix that turns the plane anticlockwise by this many radians."""
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def point_along(path: Floats, step: float) -> Floats:
    """The point part-way along the straight line between two rows of a path; the last row after its end.

    >>> point_along(np.array([[0.0], [2.0], [10.0]]), 1.5)
    array([6.])
    """
    last = len(path) - 1
    step = min(max(step, 0), last)
    here = path[int(step)]
    there = path[min(int(step) + 1, last)]
    return np.asarray(here + (step % 1) * (there - here))
