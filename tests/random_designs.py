"""Seeded designs with an intercept, for the tests of the SVD."""

import numpy as np

from ols_core import Problem
from ols_core.singular import Svd2D

SEEDS = range(8)


def table(seed, predictors=1):
    rng = np.random.default_rng(seed)
    x = rng.normal(rng.normal(0, 3), rng.uniform(0.3, 3), (20, predictors))
    design = np.column_stack([np.ones(20), x])
    return design, design @ rng.normal(0, 3, predictors + 1) + rng.normal(0, 1, 20)


def svd_of(design, y):
    return Svd2D.of(Problem.of(design, y), rows=len(y))
