"""Small tables on which a fit can go wrong without any error being raised."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from rationals import Exact

from ols_core import fit, influence

pytestmark = pytest.mark.filterwarnings("error")

Y = np.array([1, 3, 2, 5, 4])
K = np.arange(5)
seeds = st.integers(0, 2**32)


def assert_close(found, expected):
    assert_allclose(found, expected, rtol=1e-14)


def test_timestamps():
    assert_close(fit(1.7e9 + 60 * K, Y).coefficients, [-339999979 / 15, 1 / 75])


@pytest.mark.parametrize(("origin", "step"), [(1.7e12, 1), (1.7e18, 6.4e10), (4e15, 1), (-1e12, 0.25)])
def test_any_far_origin_keeps_the_slope_and_the_scatter(origin, step):
    found = fit(origin + step * K, Y)
    assert_close([found.coefficients[1] * step, found.r_squared, found.rss], [0.8, 0.64, 3.6])
    assert_close(fit(K, origin + step * Y).r_squared, 0.64)


@pytest.mark.parametrize("x_unit", [1e15, 1e-15, 1e200, 1e-200])
@pytest.mark.parametrize("y_unit", [1, 1e90, 1e-90])
def test_huge_and_tiny_units(x_unit, y_unit):
    found, plain = fit(x_unit * (K + 1), y_unit * Y), fit(K + 1, Y)
    units = np.array([y_unit, y_unit / x_unit])
    assert_close(found.coefficients, [0.6, 0.8] * units)
    assert_close(found.standard_errors, plain.standard_errors * units)
    assert_allclose(influence(found).dfbetas, influence(plain).dfbetas, atol=1e-13)


def test_a_response_whose_squares_overflow():
    found = fit(K, 1e200 * Y)
    assert_close([found.residual_sd, found.r_squared], [1.2**0.5 * 1e200, 0.64])


def test_unlike_scales():
    x = np.column_stack([1e7 * (K + 1), [0.2, 0.5, 0.1, 0.4, 0.3]])
    assert_close(fit(x, [6, 13, 6, 13, 12]).coefficients, [1, 1e-7, 20])


def test_dummy_trap():
    d = np.array([1, 1, 0, 0, 0])
    found = fit(np.column_stack([d, 1 - d]), Y, names=["day", "night"])
    assert (found.rank, found.dependent, found.degrees_of_freedom) == (2, ("night",), 3)
    assert_close(found.fitted, [2, 2, 11 / 3, 11 / 3, 11 / 3])
    assert_close(found.coefficients, [11 / 3, -5 / 3, np.nan])
    assert_close(found.standard_errors, [*fit(d, Y).standard_errors, np.nan])
    assert_close(influence(found).cooks_distance, influence(fit(d, Y)).cooks_distance)
    assert found.condition_number == np.inf
    with pytest.raises(ValueError, match="night depends"):
        _ = found.problem


@pytest.mark.parametrize("rows", [30, 300_000])
def test_dummy_trap_with_many_levels(rows):
    rng = np.random.default_rng(0)
    level, y = np.arange(rows) % 7, rng.normal(size=rows)
    found = fit(np.eye(7)[level], y)
    assert found.dependent == ("x7",)
    assert_allclose(found.fitted[:7], np.bincount(level, y) / np.bincount(level), atol=1e-13)


@given(seeds, st.sampled_from([0, 20, 1e6]))
def test_a_column_computed_from_others_is_dependent_despite_rounding(seed, offset):
    rng = np.random.default_rng(seed)
    a, b, c, y = offset + rng.normal(size=(4, 20))
    found = fit(np.column_stack([a, 1.8 * a + 32, b, a - b, c]), y)
    assert found.dependent == ("x2", "x4")
    assert_allclose(found.coefficients[found.independent], Exact(np.column_stack([a, b, c]), y).coefficients)


def test_a_power_can_stay_when_a_lower_one_goes():
    a, y = np.arange(1.0, 10), np.random.default_rng(0).normal(size=9)
    found = fit(np.column_stack([a, a**2]), y, degree=2)
    assert found.dependent == ("x2",)
    exact = Exact(np.column_stack([a, a**2, a**4]), y)
    assert_close(found.coefficients[found.independent], exact.coefficients)
    assert_close(found.standard_errors[found.independent], exact.standard_errors)


@pytest.mark.parametrize("x", [[1, 1, 2, 2, 5], [0.3, 0.1 + 0.2, 0.7, 0.7, 0.9]])
def test_more_powers_than_distinct_values(x):
    found = fit(x, Y, degree=4)
    assert found.dependent == ("x^3", "x^4")
    assert_close(found.fitted, [2, 2, 3.5, 3.5, 4])


def test_more_columns_than_rows():
    found = fit(np.random.default_rng(0).normal(size=(5, 40)), Y)
    assert (found.rank, len(found.dependent)) == (5, 36)
    assert_array_equal(found.fitted, Y)


@pytest.mark.parametrize("x", [[7] * 5, [0] * 5, [0.1] * 5, [0.3, 0.1 + 0.2, 0.3, 0.3, 0.1 * 3]])
def test_constant_x(x):
    found = fit(x, Y)
    assert_close(found.coefficients, [3, np.nan])
    assert_close(found.fitted, 3)
    assert (found.dependent, found.r_squared) == (("x",), 0)


def test_nothing_to_fit_with():
    found = fit([0] * 5, Y, intercept=False)
    assert (found.rank, found.rss, found.r_squared) == (0, pytest.approx(55), 0)
    assert_array_equal(found.fitted, 0)
    assert np.isnan(influence(found).cooks_distance).all()


@pytest.mark.parametrize("y", [[0.1] * 3, [0] * 3, [-1e30] * 3, [0.3, 0.1 + 0.2, 0.3]])
def test_constant_y(y):
    found = fit([1, 2, 4], y)
    assert_close(found.coefficients, [y[0], 0])
    assert_close(found.predict([9]), y[0])
    assert np.isnan([found.r_squared, found.f_value, *found.t_values]).all()


@pytest.mark.parametrize(("x", "y", "beta"), [([1, 3], [2, 8], [-1, 3]), ([4], [2], [2, np.nan])])
def test_no_spare_rows(x, y, beta):
    found = fit(x, y)
    assert_array_equal(found.coefficients, beta)
    assert np.isnan([found.residual_sd, *found.standard_errors, *found.p_values]).all()
    assert np.isnan(found.prediction_intervals([2])).all()
    assert np.isnan(influence(found).cooks_distance).all()


def test_no_intercept():
    found = fit([1, 2, 3], [11, 10, 12], intercept=False)
    assert_close([*found.coefficients, found.r_squared], [67 / 14, 4489 / 5110])
    assert found.r_squared_kind == "uncentred"


def test_a_zero_coefficient_is_exactly_zero():
    assert_array_equal(fit([1, 2, 3], [1, 2, 1]).coefficients, [4 / 3, 0])
    assert_array_equal(fit(K, 3 * K**2, degree=3).coefficients, [0, 0, 3, 0])


def test_exact_line():
    x = np.arange(1, 8)
    found = fit(x, 2 * x + 1)
    assert_array_equal(found.coefficients, [1, 2])
    assert (found.exact, found.rss, found.r_squared) == (True, 0, 1)
    rows = influence(found)
    assert np.isnan([rows.cooks_distance, rows.studentized_residuals, rows.dffits]).all()
    assert_array_equal(rows.leave_one_out_coefficients, [[1, 2]] * 7)


@given(seeds, st.sampled_from([0, 1000, 1.7e9]), st.sampled_from([3, 50, 5000]))
def test_a_line_that_is_exact_but_for_rounding(seed, offset, rows):
    rng = np.random.default_rng(seed)
    t, (a, b) = np.linspace(0, 9.1, rows), rng.uniform(0.5, 3, 2)
    for found in (fit(offset + t, a + b * t), fit(t, offset + a + b * t)):
        assert found.exact
        assert np.isnan(influence(found).cooks_distance).all()


def test_an_exact_line_saved_with_fifteen_digits():
    x = np.arange(1, 20) / 7
    assert fit(x, [float(f"{value:.15g}") for value in x / 3 + 1]).exact


@pytest.mark.parametrize(("origin", "scatter"), [(0, 1e-12), (1.7e9, 1e-5)])
def test_small_real_scatter_is_not_taken_for_rounding(origin, scatter):
    y = origin + K + scatter * Y
    assert_allclose(influence(fit(K, y)).cooks_distance, Exact(K, y).cooks_distance, rtol=1e-11)


@pytest.mark.parametrize("x", [[2, 2, 2, 2, 9], [0.3, 0.1 + 0.2, 0.3, 0.3, 0.9], 1.7e9 + (K == 4)])
def test_leverage_one(x):
    found = influence(fit(x, Y))
    assert found.leverage[4] == 1
    assert_allclose(found.cooks_distance, [7 / 30, 1 / 210, 3 / 70, 27 / 70, np.nan], rtol=1e-13)
    assert np.isnan([*found.dfbetas[4], *found.leave_one_out_coefficients[4], found.dffits[4]]).all()


@given(seeds, st.integers(5, 2000))
def test_a_dummy_for_one_row_gives_it_leverage_one(seed, rows):
    rng = np.random.default_rng(seed)
    a, y = rng.normal(size=(2, rows))
    x = np.column_stack([a, a + rng.choice([1, 0.01]) * (np.arange(rows) == 2)])
    found = influence(fit(x, y))
    assert np.flatnonzero(np.isnan(found.cooks_distance)).tolist() == [2]
