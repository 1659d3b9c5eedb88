"""Least squares in exact rational arithmetic: the oracle for `ols_core`."""

import math
from fractions import Fraction

import numpy as np


def rational(values):
    """The very numbers that the floats hold."""
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float).astype(object))


def inverse(matrix):
    """Gauss–Jordan elimination. A Gram matrix needs no pivoting, and divides by zero if it is singular."""
    size = len(matrix)
    work = np.hstack([matrix, rational(np.eye(size))])
    for k in range(size):
        work[k] /= work[k, k]
        for i in set(range(size)) - {k}:
            work[i] -= work[i, k] * work[k]
    return work[:, size:]


class Exact:
    """Each result is worked out exactly, and rounded once at the end."""

    def __init__(self, x, y, *, degree=1, intercept=True, weights=None):
        self.y = rational(y)
        self.n = len(self.y)
        self.w = rational(np.ones(self.n) if weights is None else weights)
        powers = [column**k for column in rational(x).reshape(self.n, -1).T for k in range(1, degree + 1)]
        self.design = np.column_stack([rational(np.ones(self.n))] * intercept + powers)
        self.p = self.design.shape[1]
        self.inverse = inverse((self.design.T * self.w) @ self.design)
        self.beta = self.inverse @ (self.design.T @ (self.w * self.y))
        self.e = self.y - self.design @ self.beta
        self.rss = self.w @ self.e**2
        self.centre = self.w @ self.y / self.w.sum() if intercept else 0

    @property
    def coefficients(self):
        return self.beta.astype(float)

    @property
    def residuals(self):
        return self.e.astype(float)

    @property
    def variance(self):
        return self.rss / (self.n - self.p)

    @property
    def standard_errors(self):
        return np.array([math.sqrt(self.variance * v) for v in self.inverse.diagonal()])

    @property
    def r_squared(self):
        return float(1 - self.rss / (self.w @ (self.y - self.centre) ** 2))

    @property
    def h(self):
        return self.w * (self.design @ self.inverse * self.design).sum(axis=1)

    @property
    def cooks_distance(self):
        h = self.h
        return (self.w * self.e**2 * h / (self.p * self.variance * (1 - h) ** 2)).astype(float)

    @property
    def studentized_residuals(self):
        drop = self.w * self.e**2 / (1 - self.h)
        squares = drop * (self.n - self.p - 1) / (self.rss - drop)
        return np.sign(self.residuals) * np.sqrt(squares.astype(float))
