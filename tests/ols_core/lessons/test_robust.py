import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose

from ols_core import robust
from ols_core.lessons.robust import RobustFits

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = RobustFits.of(X, Y)


@each_change_of_units
def test_a_y_outlier_moves_only_squares_and_an_x_outlier_all_but_ransac(x_unit, x_zero, y_unit):
    clean = RobustFits.of(x_unit * X + x_zero, y_unit * Y)

    def followers(point):
        return clean.followers(clean.with_point(point, copies=5).four_lines)

    assert clean.agree(clean.four_lines)
    assert followers(clean.inlier()) == []
    assert followers(clean.y_outlier()) == ["squared"]
    assert followers(clean.x_outlier(copies=5)) == ["squared", "absolute", "huber"]


def test_adding_the_inlier_leaves_the_absolute_line_where_it_was():
    assert_allclose(CLEAN.with_point(CLEAN.inlier(), copies=5).lines["absolute"], CLEAN.lines["absolute"])


def test_the_robust_lines_ignore_how_far_an_outlier_is():
    near, far = (CLEAN.with_point((8, y), copies=2) for y in (100, 1000))
    assert near.same_robust_lines(far)
    assert not near.same_robust_lines(CLEAN)


def test_one_row_far_enough_out_ruins_all_three_lines():
    lines = CLEAN.with_point((1e5, -1e7), copies=1).lines
    assert_allclose([slope for _, slope in lines.values()], -100, rtol=0.01)


def test_the_x_outlier_puts_the_absolute_line_through_itself():
    x, y = point = CLEAN.x_outlier(copies=5)
    assert CLEAN.with_point(point, copies=5).lines["absolute"] @ (1, x) == pytest.approx(y)


def test_a_line_through_most_rows_has_no_scale():
    assert RobustFits.of(X, 3 * X).with_point((5, 99), copies=1).mostly_exact
    assert not CLEAN.mostly_exact


def test_a_distant_line_does_not_agree():
    assert not CLEAN.agree({"raised": CLEAN.lines["squared"] + (3, 0)})
    assert CLEAN.gap(np.array([3, 1]), np.array([0, 1])) == pytest.approx(3)


def test_the_weights_of_some_rows_are_those_of_the_rounds():
    weights = robust.huber(X, Y).weights
    points = np.column_stack([X, Y])
    assert_allclose(CLEAN.weights(points, 0), 1)
    assert_allclose(CLEAN.weights(points, 1.5), weights[1:3].mean(axis=0))


def test_every_row_of_a_long_table_votes_and_is_fitted():
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000)
    y = x + rng.normal(size=2000)
    found = RobustFits.of(x, y).consensus
    intercept, slope = found.winner.line
    near = np.abs(y - intercept - slope * x) <= found.threshold
    assert found.winner.votes == near.sum() > 1000
    assert_allclose(found.coefficients, np.polyfit(x[near], y[near], 1)[::-1])


def test_outliers_with_no_say_leave_ransac_unmoved_on_a_long_table():
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 0.5, 300)
    clean = RobustFits.of(x, x * rng.normal(1, 0.2, 300))
    for point in (clean.y_outlier(), clean.x_outlier(copies=30)):
        assert_allclose(
            clean.with_point(point, copies=30).consensus.coefficients, clean.consensus.coefficients
        )


def test_huber_weights_give_huber_pulls():
    r = np.linspace(-5, 5, 21)
    assert_allclose(robust.huber_weights(r, threshold=2) * r, robust.psi(r, threshold=2)["huber"])


@each_awkward_table
def test_the_outliers_are_finite_and_outside_the_rows(x, y):
    clean = RobustFits.of(x, y)
    assert np.isfinite([clean.x_outlier(copies=5), clean.y_outlier()]).all()
    assert clean.x_outlier(copies=5)[0] > x.max()
