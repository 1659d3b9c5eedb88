import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, classic, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose

from ols_core import fit, influence, steering

pytestmark = pytest.mark.filterwarnings("error")

LINE = fit(X, Y)
PLANE = fit(np.column_stack([X, np.sin(X)]), Y)


SUMMARY = steering.LineSummary.of(LINE)


@pytest.mark.parametrize(("copies", "distance"), [(1, 34.9), (2, 2.7), (3, 0.70)])
def test_copies_look_less_influential(copies, distance):
    point = np.array([30, 10])
    assert SUMMARY.with_point(point, copies=copies).cooks_distance(point) == pytest.approx(
        distance, rel=0.015
    )


def test_part_of_a_copy_is_a_weight():
    partly = SUMMARY.with_point(np.array([30, 10]), copies=1.25)
    assert_allclose(partly.coefficients, fit([*X, 30], [*Y, 10], weights=[*[1] * 50, 1.25]).coefficients)


def test_a_summary_with_a_point_agrees_with_statsmodels():
    rows = np.column_stack([[*X, 18], [*Y, 25]])
    expected = sm.OLS(rows[:, 1], sm.add_constant(rows[:, 0])).fit().get_influence()
    refit = SUMMARY.with_point(rows[-1])
    assert_allclose(refit.leverage(rows[:, 0]), expected.hat_matrix_diag)
    assert_allclose(SUMMARY.added_leverage(18), expected.hat_matrix_diag[-1])
    assert_allclose(refit.standardised_residuals(rows), expected.resid_studentized_internal)
    assert_allclose(refit.cooks_distance(rows), expected.cooks_distance[0])
    assert_allclose(refit.without(rows), expected.params_not_obsi)


@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_leaving_out_is_the_weighted_refit(share):
    weights = 1 - share * np.isin(np.arange(50), [3, 8, 20])
    found = steering.leave_out(influence(PLANE), [3, 8, 20], share=share)
    assert_allclose(found, fit(PLANE.x, Y, weights=weights).coefficients)


def test_lifting_is_the_refit():
    lifted = fit(PLANE.x, Y + 9 * (np.arange(50) == 4))
    assert_allclose(steering.lift(influence(PLANE), 4, 9), lifted.coefficients)


def test_distances_and_contours_agree_with_cook():
    found = influence(PLANE)
    for row in (0, 17):
        cook = found.cooks_distance[row]
        assert steering.distance_from(PLANE, found.leave_one_out_coefficients[row]) == pytest.approx(cook)
        residual = steering.contour(found.leverage[row], distance=cook, terms=3)
        assert residual == pytest.approx(abs(found.standardized_residuals[row]))
        leverage = steering.contour_leverage(found.standardized_residuals[row], distance=cook, terms=3)
        assert leverage == pytest.approx(found.leverage[row])


def test_the_most_changed_slope_is_judged_in_standard_errors():
    assert steering.most_changed_slope(PLANE, PLANE.coefficients + PLANE.standard_errors * (9, 1.1, 1)) == 1


@each_change_of_units
def test_cook_coordinates_measure_cooks_distance_to_real_refits(x_unit, x_zero, y_unit):
    x, y = x_unit * X + x_zero, y_unit * Y
    refits = [fit(np.delete(x, row), np.delete(y, row)).coefficients for row in range(50)]
    lengths = np.hypot(*steering.CookCoordinates.of(steering.LineSummary.of(fit(x, y))).offsets(refits).T)
    assert_allclose(lengths**2, influence(fit(x, y)).cooks_distance, rtol=1e-4)


def test_circles_in_cook_coordinates_are_contours_of_the_loss():
    coordinates = steering.CookCoordinates.of(SUMMARY)
    assert_allclose(LINE.problem.excess(coordinates.contours([2.0], at=0)), 4 * 2 * LINE.residual_sd**2 / 50)
    turned = np.array([coordinates.turned(np.array([5.0, 3.0]), turns) for turns in np.linspace(0, 1, 9)])
    assert_allclose(LINE.problem.loss(turned), LINE.problem.loss([5, 3]))
    assert_allclose(turned[[0, -1]], [[5, 3]] * 2)


def test_the_four_giants_are_found_however_the_rows_are_ordered(shared_data):
    stars = classic(shared_data, "stars_cyg", "logTe", "loglight")
    for seed in range(3):
        x, y = np.random.default_rng(seed).permutation(stars).T
        found = influence(fit(x, y))
        assert found.cooks_distance.max() < 0.5
        assert sorted(steering.masked_group(found)) == np.flatnonzero(x < 3.6).tolist()


@pytest.mark.parametrize("copies", range(1, 7))
def test_planted_copies_are_a_group_and_one_outlier_is_not(copies):
    group = steering.masked_group(influence(fit([*X, *[20] * copies], [*Y, *[20] * copies])))
    assert sorted(group) == ([] if copies == 1 else list(range(50, 50 + copies)))


def test_clean_samples_have_no_group():
    for x, y in np.random.default_rng(0).normal(size=(20, 2, 50)):
        assert not len(steering.masked_group(influence(fit(x, y))))


@each_awkward_table
def test_awkward_tables_have_no_group(x, y):
    assert not len(steering.masked_group(influence(fit(x, y))))
