"""The three direct solvers, as a textbook has them.

Nothing is scaled, centred or refined here, so each shows the rounding error that is really its own. A solver
that meets a zero pivot has no answer, and returns NaN. For an answer to rely on, use `fit`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from ols_core._numerics.double_double import EPSILON
from ols_core._numerics.inputs import as_system
from ols_core.arrays import Floats, frozen


def solve_normal_equations(design: ArrayLike, y: ArrayLike) -> Floats:
    """Solve XᵀXβ = Xᵀy by elimination. Forming XᵀX squares the condition number.

    >>> solve_normal_equations([[1, 0], [1, 1], [1, 2]], [1, 3, 2]).round(9)
    array([1.5, 0.5])
    """
    x, y = as_system(design, y)
    try:
        return frozen(np.asarray(np.linalg.solve(x.T @ x, x.T @ y), dtype=float))
    except np.linalg.LinAlgError:
        return frozen(np.full(x.shape[1], np.nan))


def solve_qr(design: ArrayLike, y: ArrayLike) -> Floats:
    """Factor X = QR, and solve Rβ = Qᵀy by back-substitution.

    >>> solve_qr([[1, 0], [1, 1], [1, 2]], [1, 3, 2]).round(9)
    array([1.5, 0.5])
    """
    x, y = as_system(design, y)
    q, r = np.linalg.qr(x)
    if len(r) < x.shape[1] or not r.diagonal().all():
        return frozen(np.full(x.shape[1], np.nan))
    return frozen(np.asarray(solve_triangular(r, q.T @ y), dtype=float))


@dataclass(frozen=True, eq=False)
class SvdSolution:
    """The shortest β, all the singular values (largest first), and how many of them were used."""

    coefficients: Floats
    singular_values: Floats
    rank: int


def solve_svd(design: ArrayLike, y: ArrayLike, *, cutoff: float | None = None) -> SvdSolution:
    """Factor X = UΣVᵀ, and take β = VΣ⁺Uᵀy: turn, divide, turn.

    Σ⁺ drops each singular value of at most `cutoff` times the largest. The default is numpy's, ε·max(n, p).

    >>> found = solve_svd([[1, 1], [1, 1]], [2, 2])
    >>> found.coefficients.round(9), found.rank
    (array([1., 1.]), 1)
    """
    x, y = as_system(design, y)
    if cutoff is None:
        cutoff = EPSILON * max(x.shape)
    if not 0 <= cutoff < 1:
        raise ValueError(f"the cutoff must be at least 0 and less than 1, not {cutoff}")
    u, singular, vt = np.linalg.svd(x, full_matrices=False)
    kept = singular > cutoff * singular[0]
    beta = vt[kept].T @ (u[:, kept].T @ y / singular[kept])
    return SvdSolution(frozen(beta), frozen(singular), int(kept.sum()))
