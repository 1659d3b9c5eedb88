import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose

from ols_core import robust
from ols_core.lessons.robust import RobustFits

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = RobustFits.of(X, Y)


@each_change_of_units
def test_a_y_outlier_moves_only_squares_and_an_x_outlier_moves_all(x_unit, x_zero, y_unit):
    x, y = x_unit * X + x_zero, y_unit * Y
    clean = RobustFits.of(x, y)
    assert clean.agree()
    assert clean.followers(clean.lines, clean.with_point(clean.inlier()).lines) == []
    assert clean.followers(clean.lines, clean.with_point(clean.y_outlier()).lines) == ["squared"]
    assert clean.followers(clean.lines, clean.with_point(clean.x_outlier()).lines) == [
        "squared",
        "absolute",
        "huber",
    ]


def test_the_y_outlier_lifts_least_squares_by_a_third_of_the_range():
    point = CLEAN.y_outlier()
    rise = (CLEAN.with_point(point).lines["squared"] - CLEAN.lines["squared"]) @ (1, point[0])
    assert rise == pytest.approx(np.ptp(Y) / 3)


def test_a_lever_longer_than_all_the_others_puts_the_absolute_line_through_the_point():
    x = X.mean() + 1.001 * CLEAN.total_lever
    assert CLEAN.with_point((x, -1e4)).lines["absolute"] @ (1, x) == pytest.approx(-1e4)


def test_a_line_through_most_rows_has_no_scale():
    assert RobustFits.of(X, 3 * X).with_point((5, 99)).mostly_exact
    assert not CLEAN.mostly_exact


def test_only_ransac_resists_both_outliers():
    scores = CLEAN.verdicts(CLEAN.x_outlier(), trials=30, seed=0)
    assert list(scores.y_outlier.values()) == ["follows", "resists", "resists", "resists"]
    assert list(scores.x_outlier.values()) == ["follows", "follows", "follows", "resists"]


def test_a_distant_line_does_not_agree():
    assert not CLEAN.agree(CLEAN.lines["squared"] + (3, 0))
    assert CLEAN.gap(np.array([3, 1]), np.array([0, 1])) == pytest.approx(3)


def test_points_above_huber_are_whole_scales_from_it():
    x, y = np.transpose([CLEAN.above_huber(5, scales=0), CLEAN.above_huber(5, scales=4)])
    assert_allclose((y - np.polyval(CLEAN.lines["huber"][::-1], x)) / CLEAN.scale, [0, 4], atol=1e-12)


def test_reweighting_passes_through_its_rounds():
    run = CLEAN.with_point(CLEAN.y_outlier()).irls
    assert_allclose(run.weights_at(1.5), run.weights[1:3].mean(axis=0))
    assert run.threshold_at(run.rounds) == run.thresholds[-1]


def test_huber_weights_give_huber_pulls():
    r = np.linspace(-5, 5, 21)
    assert_allclose(robust.huber_weights(r, threshold=2) * r, robust.psi(r, threshold=2)["huber"])


@each_awkward_table
def test_the_outliers_are_finite_and_outside_the_rows(x, y):
    clean = RobustFits.of(x, y)
    assert np.isfinite([clean.x_outlier(), clean.y_outlier()]).all()
    assert clean.x_outlier()[0] > x.max()
