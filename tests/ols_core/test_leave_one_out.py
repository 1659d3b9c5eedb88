import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from rationals import Exact

from ols_core import fit, influence

pytestmark = pytest.mark.filterwarnings("error")

CLASSIC = {
    "cars": "dist speed",
    "forbes": "pres bp",
    "galton": "child parent",
    "engel": "foodexp income",
    "stars_cyg": "log.light log.Te",
    "belgian_phones": "Calls Year",
    "anscombe": "y1 x1",
    "penguins": "body_mass_g flipper_length_mm",
    "stackloss": "stack.loss Air.Flow Water.Temp Acid.Conc.",
    "longley": "Employed GNP.deflator GNP Unemployed Armed.Forces Population Year",
    "hald_cement": "y x1 x2 x3 x4",
}


@pytest.mark.parametrize("name", CLASSIC)
def test_classic_data_agrees_with_statsmodels(shared_data, name):
    table = np.genfromtxt(shared_data / "classic" / f"{name}.csv", delimiter=",", names=True, deletechars="")
    rows = np.column_stack([table[column] for column in CLASSIC[name].split()])
    rows = rows[~np.isnan(rows).any(axis=1)]
    x, y = rows[:, 1:], rows[:, 0]
    if name == "longley":
        # statsmodels itself has fewer than ten digits on the raw columns.
        assert_allclose(influence(fit(x, y)).cooks_distance, Exact(x, y).cooks_distance, rtol=1e-13)
        x = x - x.mean(axis=0)
    ours, theirs = influence(fit(x, y)), sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    for found, expected in [
        (ours.leverage, theirs.hat_matrix_diag),
        (ours.standardized_residuals, theirs.resid_studentized_internal),
        (ours.studentized_residuals, theirs.resid_studentized_external),
        (ours.cooks_distance, theirs.cooks_distance[0]),
        (ours.dffits, theirs.dffits[0]),
        (ours.dfbetas, theirs.dfbetas),
        (ours.leave_one_out_coefficients, theirs.params_not_obsi),
    ]:
        assert_allclose(found, expected, rtol=1e-10, atol=1e-10)


@given(st.integers(0, 2**32), st.integers(1, 2), st.booleans())
def test_closed_forms_equal_real_weighted_refits(seed, degree, intercept):
    rng = np.random.default_rng(seed)
    x, y, weights = rng.normal(size=(10, 2)), rng.normal(size=10), rng.uniform(10, 90, 10)
    weights[0], i = 0, rng.integers(10)
    whole = fit(x, y, degree=degree, intercept=intercept, weights=weights)
    rest = fit(x, y, degree=degree, intercept=intercept, weights=weights * (np.arange(10) != i))
    found = influence(whole)
    errors = whole.standard_errors * rest.residual_sd / whole.residual_sd
    moved = weights @ (whole.fitted - rest.fitted) ** 2
    assert_allclose(found.leave_one_out_coefficients[i], rest.coefficients, atol=1e-11)
    assert_allclose(found.dfbetas[i], (whole.coefficients - rest.coefficients) / errors, atol=1e-11)
    assert_allclose(found.cooks_distance[i], moved / (whole.rank * whole.residual_sd**2), atol=1e-11)
    assert found.leverage.sum() == pytest.approx(whole.rank)


@pytest.mark.parametrize("column", [0, 1])
@pytest.mark.parametrize("wild", [9999, 99999999, 1e11])
def test_one_wild_value_is_measured_and_named(column, wild):
    table = np.random.default_rng(0).normal(size=(2, 20))
    table[column, 7] = wild
    found, exact = influence(fit(*table)), Exact(*table)
    assert found.most_influential(1).tolist() == [7]
    assert_allclose(found.cooks_distance, exact.cooks_distance, rtol=1e-13 + 1e-15 * wild)
    assert_allclose(found.studentized_residuals, exact.studentized_residuals, rtol=1e-13 + 1e-15 * wild)


def test_the_one_point_off_an_exact_line_has_no_studentised_residual():
    x = np.arange(8) / 10
    found = influence(fit(x, 2 * x + 1 + (np.arange(8) == 5)))
    assert np.flatnonzero(np.isnan(found.studentized_residuals)).tolist() == [5]
    assert found.most_influential(1).tolist() == [5]
    assert_allclose(found.leave_one_out_coefficients[5], [1, 2])


def test_one_spare_row_leaves_none_for_the_external_measures():
    found = influence(fit([1, 2, 4], [1, 3, 2]))
    assert_allclose(np.abs(found.standardized_residuals), 1)
    assert np.isnan(found.studentized_residuals).all()


@pytest.mark.parametrize(("copies", "distance"), [(1, 34.9), (2, 2.7), (3, 0.70)])
def test_copies_of_an_outlier_mask_each_other(line, copies, distance):
    x, y = line
    found = influence(fit([*x, *[30] * copies], [*y, *[10] * copies]))
    assert found.cooks_distance[-1] == pytest.approx(distance, rel=0.02)


def test_memory_is_linear_in_the_rows():
    table = np.random.default_rng(0).normal(size=(100_000, 6))
    tracemalloc.start()
    shape = influence(fit(table[:, 1:], table[:, 0])).dfbetas.shape
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert shape == table.shape
    assert peak < 8 * table.nbytes
