import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, classic, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose

from ols_core import fit, influence, steering

pytestmark = pytest.mark.filterwarnings("error")

LINE = fit(X, Y)
PLANE = fit(np.column_stack([X, np.sin(X)]), Y)


@pytest.mark.parametrize(("copies", "distance"), [(1, 34.9), (2, 2.7), (3, 0.70)])
def test_copies_look_less_guilty(copies, distance):
    found = influence(steering.with_point(LINE, np.array([30, 10]), copies=copies))
    assert found.cooks_distance[-1] == pytest.approx(distance, rel=0.015)


def test_part_of_a_copy_is_a_weight():
    partly = steering.with_point(LINE, np.array([30, 10]), copies=1.25)
    assert_allclose(partly.coefficients, fit([*X, 30], [*Y, 10], weights=[*[1] * 50, 1.25]).coefficients)


def test_the_line_follows_a_point_by_its_leverage():
    for point in np.array([(4.0, 45.0), (18.0, 25.0)]):
        new = steering.with_point(LINE, point)
        was, now = (steering.on_line(line, point[0])[1] for line in (LINE, new))
        assert (now - was) / (point[1] - was) == pytest.approx(influence(new).leverage[-1])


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


def test_the_rule_of_thumb_flags_the_rows_above_four_over_n():
    distances = sm.OLS(Y, sm.add_constant(X)).fit().get_influence().cooks_distance[0]
    flagged = steering.flagged(influence(LINE), np.arange(50))
    assert 34 in flagged
    assert flagged.tolist() == np.flatnonzero(distances > 0.08).tolist()


def test_the_most_changed_slope_is_judged_in_standard_errors():
    assert steering.most_changed_slope(PLANE, PLANE.coefficients + PLANE.standard_errors * (9, 1.1, 1)) == 1


@each_change_of_units
def test_cook_coordinates_measure_cooks_distance_to_real_refits(x_unit, x_zero, y_unit):
    x, y = x_unit * X + x_zero, y_unit * Y
    refits = [fit(np.delete(x, row), np.delete(y, row)).coefficients for row in range(50)]
    lengths = np.hypot(*steering.CookCoordinates.of(fit(x, y)).offsets(refits).T)
    assert_allclose(lengths**2, influence(fit(x, y)).cooks_distance, rtol=1e-4)


def test_circles_in_cook_coordinates_are_contours_of_the_loss():
    coordinates = steering.CookCoordinates.of(LINE)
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
    group = steering.masked_group(influence(steering.with_point(LINE, np.array([20, 20]), copies=copies)))
    assert sorted(group) == ([] if copies == 1 else list(range(50, 50 + copies)))


def test_clean_samples_have_no_group():
    for x, y in np.random.default_rng(0).normal(size=(20, 2, 50)):
        assert not len(steering.masked_group(influence(fit(x, y))))


@each_awkward_table
def test_awkward_tables_have_no_group(x, y):
    assert not len(steering.masked_group(influence(fit(x, y))))
