"""The plane of two penalised slopes: which two columns to draw, and the shapes that meet in it."""

import numpy as np

from ols_core.arrays import Floats
from ols_core.problem import Problem


def closest_pair(x: Floats) -> list[int]:
    """The two columns with the strongest correlation, of either sign.

    >>> closest_pair(np.array([[1, 5, -2], [2, 1, -4], [3, 4, -7]]))
    [0, 2]
    """
    first, second = np.triu_indices(x.shape[1], 1)
    strongest = np.abs(np.asarray(np.corrcoef(x.T))[first, second]).argmax()
    return [int(first[strongest]), int(second[strongest])]


def square_origin(x: Floats) -> float:
    """Where to measure x from before squaring it: zero, unless that is so far off that x² is all but a line.

    >>> square_origin(np.array([4, 9, 25])), square_origin(np.array([1990, 2000, 2020]))
    (0.0, 1990.0)
    """
    nearest = float(np.clip(0, x.min(), x.max()))
    return nearest if abs(nearest) > np.ptp(x) / 2 else 0.0


def noisy_copy(x: Floats, *, seed: int = 0) -> Floats:
    """x plus noise of a quarter of its spread: a partner for two values, whose square is a line."""
    return np.asarray(x + np.random.default_rng(seed).normal(0, x.std() / 4, len(x)))


def fresh_residuals(x: Floats, sigma: float, *, draws: int, seed: int = 0) -> Floats:
    """Gaussian noise, (draws, n), less its own fit. Added to any predictions, it leaves them the best fit.

    >>> bool(np.allclose(fresh_residuals(np.arange(5.0)[:, None], 1, draws=2) @ np.arange(5), 0))
    True
    """
    noise = sigma * np.random.default_rng(seed).standard_normal((draws, len(x)))
    columns = np.linalg.qr(np.column_stack([np.ones(len(x)), x - x.mean(axis=0)]))[0]
    return np.asarray(noise - noise @ columns @ columns.T)


def ball(radius: float, *, power: float = 2.0) -> Floats:
    """The closed curve |b₁|ᵖ + |b₂|ᵖ = radiusᵖ: a circle for p = 2, and a diamond for p = 1.

    >>> bool(np.allclose(np.abs(ball(3, power=1)).sum(axis=1), 3))
    True
    """
    angle = np.linspace(0, 2 * np.pi, 241)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    return np.asarray(radius * circle / np.linalg.norm(circle, power, axis=1, keepdims=True))


def chord(bowl: Problem, through: Floats, excess: float, count: int) -> Floats:
    """Evenly spaced points across a level ellipse, on the line from its centre through another point.

    >>> chord(Problem(np.eye(2), np.zeros(2), 0.0), np.array([5.0, 0.0]), 4.0, 3)[:, 0]
    array([-2.,  0.,  2.])
    """
    there = float(bowl.excess(through))
    step = (through - bowl.optimum) / np.sqrt(there) if there else bowl.half_axes[-1]
    return np.asarray(bowl.optimum + np.sqrt(excess) * np.linspace(-1, 1, count)[:, None] * step)
