"""The fit against certified values, and against exact rationals."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rationals import Exact

from ols_core import correct_digits, fit, influence
from ols_core.arrays import BLOCK_ROWS

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]
seeds = st.integers(0, 2**32)


def assert_exact(x, y, digits=13, **options):
    found, exact = fit(x, y, **options), Exact(x, y, **options)
    assert found.dependent == ()
    for name in ("coefficients", "standard_errors", "r_squared"):
        assert correct_digits(getattr(found, name), getattr(exact, name)) >= digits, name
    np.testing.assert_allclose(found.residuals, exact.residuals, atol=1e-13 * np.abs(exact.residuals).max())
    return found, exact


@pytest.mark.parametrize("name", NIST)
def test_nist_problems_have_thirteen_digits(shared_data, name):
    case = json.loads((shared_data / "nist" / "certified.json").read_text())[name]
    table = np.loadtxt(shared_data / "nist" / case["file"], delimiter=",", skiprows=1)
    found = fit(table[:, 1:], table[:, 0], degree=case["degree"], intercept=case["intercept"])
    for result in ("coefficients", "standard_errors", "residual_sd", "r_squared"):
        assert correct_digits(getattr(found, result), np.array(case[result], dtype=float)) >= 13, result
    assert found.r_squared_kind == case["r_squared_kind"]


@given(seeds, st.integers(1, 4), st.booleans(), st.booleans())
def test_any_units_offsets_and_weights(seed, predictors, intercept, weighted):
    rng = np.random.default_rng(seed)
    offsets, units = 10.0 ** rng.integers(0, 9, predictors + 1), 10.0 ** rng.integers(-30, 30, predictors + 1)
    table = (rng.normal(size=(12, predictors + 1)) + offsets) * units
    weights = 10 ** rng.uniform(-5, 5, 12) if weighted else None
    assert_exact(table[:, 1:], table[:, 0], intercept=intercept, weights=weights)


@given(seeds, st.integers(2, 8), st.sampled_from([0, 2000, 1.7e9]), st.booleans())
def test_polynomials_far_from_zero(seed, degree, offset, intercept):
    rng = np.random.default_rng(seed)
    assert_exact(offset + rng.uniform(0, 30, 14), rng.normal(size=14), degree=degree, intercept=intercept)


@given(seeds, st.integers(1, 11))
def test_nearly_collinear_columns(seed, closeness):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(15, 1)) + 10.0**-closeness * rng.normal(size=(15, 3))
    found, exact = assert_exact(x, x.sum(axis=1) + rng.normal(size=15))
    assert correct_digits(influence(found).cooks_distance, exact.cooks_distance) >= 12


@pytest.mark.parametrize("kind", [np.int16, np.int32, np.int64, np.float32])
@pytest.mark.parametrize("degree", [6, 10])
def test_powers_of_whole_years(kind, degree):
    years = np.arange(1990, 2021).astype(kind)
    y = np.random.default_rng(0).normal(size=31)
    found, exact = assert_exact(years, y, degree=degree)
    np.testing.assert_allclose(found.predict(years), y - exact.residuals, atol=1e-13)
    assert found.design[-1, -1] == pytest.approx(2020.0**degree)


def test_high_degree_on_skewed_data():
    rng = np.random.default_rng(1)
    assert_exact(rng.lognormal(0, 2, 25), rng.normal(size=25), degree=12)


def test_powers_of_several_predictors():
    rng = np.random.default_rng(2)
    found, _ = assert_exact(rng.normal([50, -2000], 3, (20, 2)), rng.normal(size=20), degree=3)
    assert found.terms == ("intercept", "x1", "x1^2", "x1^3", "x2", "x2^2", "x2^3")


@pytest.mark.parametrize(
    ("closeness", "noise", "weighted"), [(1, 1, False), (1, 1, True), (1, 1e-9, False), (1e-7, 1, True)]
)
def test_tables_longer_than_a_block(closeness, noise, weighted):
    rng = np.random.default_rng(3)
    n = BLOCK_ROWS + 100
    x = rng.normal(size=(n, 1)) + closeness * rng.normal(size=(n, 2))
    y = 3 + x @ [1, 2] + noise * rng.normal(size=n)
    assert_exact(x, y, weights=rng.integers(1, 9, n) if weighted else None)


def test_repeating_every_row_changes_no_coefficient():
    rng = np.random.default_rng(4)
    x, y = rng.normal(size=(100, 3)), rng.normal(size=100)
    repeated = fit(np.tile(x, (2000, 1)), np.tile(y, 2000))
    assert correct_digits(repeated.coefficients, Exact(x, y).coefficients) >= 12


def test_a_tiny_r_squared_keeps_its_digits():
    assert_exact([1, 2, 3, 4], [1, 2, 2, 1 + 1e-6], digits=9)


@pytest.mark.parametrize(
    ("found", "exact", "digits"),
    [([1.01, 2], [1, 2], 2), (1e-5, 0, 5), (3, 3, 15.95), (5, 1, 0), (np.nan, 1, 0), (np.inf, 1, 0)],
)
def test_correct_digits(found, exact, digits):
    assert correct_digits(found, exact) == pytest.approx(digits, abs=0.01)
