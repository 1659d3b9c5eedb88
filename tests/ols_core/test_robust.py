from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import AWKWARD, X, Y, classic, each_awkward_table, each_change_of_units, with_ones
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import QuantileRegressor

from ols_core import fit, robust
from olsanim.data import Dataset

pytestmark = pytest.mark.filterwarnings("error")

METHODS = {
    "huber": lambda x, y: robust.huber(x, y).coefficients,
    "absolute": robust.least_absolute,
    "ransac": lambda x, y: robust.ransac(x, y).coefficients,
}
each_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def test_psi_is_the_slope_of_each_loss():
    r = np.linspace(-5, 5, 20)
    above, below = (robust.losses(r + h, threshold=2) for h in (1e-6, -1e-6))
    for name, pull in robust.psi(r, threshold=2).items():
        assert_allclose((above[name] - below[name]) / 2e-6, pull, rtol=1e-6)


def assert_matches_the_libraries(x, y):
    reference = sm.RLM(y, with_ones(x)).fit(maxiter=500, conv="coefs", tol=1e-12)
    assert_allclose(robust.huber(x, y).coefficients, reference.params, rtol=1e-6)
    least = np.abs(y - QuantileRegressor(alpha=0).fit(x, y).predict(x)).sum()
    assert np.abs(y - with_ones(x) @ robust.least_absolute(x, y)).sum() == pytest.approx(least)


def test_stackloss_matches_the_libraries():
    data = Dataset.builtin("stackloss")
    assert_matches_the_libraries(data.x, data.y)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("belgian_phones", ["Year", "Calls"]),
        ("stars_cyg", ["logTe", "loglight"]),
    ],
)
def test_classic_tables_match_the_libraries(shared_data, name, columns):
    table = classic(shared_data, name, *columns)
    assert_matches_the_libraries(table[:, :-1], table[:, -1])


def test_ransac_unmasks_the_giant_stars_and_the_phone_minutes(shared_data):
    temperature, light = classic(shared_data, "stars_cyg", "logTe", "loglight").T
    year, calls = classic(shared_data, "belgian_phones", "Year", "Calls").T
    for seed in range(10):
        stars, phones = robust.ransac(temperature, light, seed=seed), robust.ransac(year, calls, seed=seed)
        assert not stars.inliers[stars.best, temperature < 3.6].any()
        assert stars.coefficients[1] > 1.5
        assert not phones.inliers[phones.best, calls > 10].any()


def test_each_huber_iterate_is_the_weighted_fit():
    y = Y + 40 * (np.arange(50) == 7)
    run = robust.huber(X, y)
    assert run.converged
    assert_array_equal(run.weights[0], 1)
    for beta, weights in zip(run.path, run.weights, strict=True):
        assert_allclose(beta, fit(X, y, weights=weights).coefficients)
    sizes = np.abs(y - run.path[:-1] @ with_ones(X).T)
    assert_allclose(run.weights[1:], np.minimum(1, run.thresholds[:-1, None] / sizes))
    assert not robust.huber(X, y, rounds=1).converged


def test_huber_does_not_stop_early_far_from_zero():
    x, y = np.append(np.round(4 * X), 30), np.append(8 * Y, 3000)
    assert robust.huber(x + 2e14, y).coefficients[1] == pytest.approx(robust.huber(x, y).coefficients[1])


@pytest.mark.parametrize("ties", [False, True])
def test_a_long_table_has_the_same_absolute_fit_as_when_solved_at_once(ties, monkeypatch):
    rng = np.random.default_rng(1)
    x = np.append(rng.lognormal(size=900), [30] * 100)
    y = np.append(2 * x[:900] + rng.standard_cauchy(900), [-5] * 100)
    x, y = np.round([x, y]) if ties else (x, y)
    at_once = robust.least_absolute(x, y)
    monkeypatch.setattr(robust, "_MOST_ROWS_AT_ONCE", 100)
    totals = [np.abs(y - a - b * x).sum() for a, b in (at_once, robust.least_absolute(x, y))]
    assert totals[1] == pytest.approx(totals[0], rel=1e-12)


def test_trying_every_pair_finds_the_most_votes():
    pairs = [np.polyfit(X[[i, j]], Y[[i, j]], 1) for i in range(50) for j in range(i)]
    most = max((np.abs(Y - np.polyval(line, X)) <= 2).sum() for line in pairs)
    assert robust.ransac(X, Y, trials=None, threshold=2).consensus.sum() == most


def test_a_far_x_defeats_all_but_ransac():
    x, y = np.append(X, 100), np.append(Y, 10)
    assert fit(x, y).coefficients[1] == pytest.approx(0.03, abs=0.005)
    assert robust.least_absolute(x, y)[1] == pytest.approx(1.20, abs=0.005)
    assert robust.huber(x, y).coefficients[1] < 1.5
    assert robust.ransac(x, y).coefficients[1] == pytest.approx(2.44, abs=0.2)


@each_method
def test_exact_line(method):
    assert_allclose(method(*AWKWARD["exact line"]), [1, 2], rtol=1e-13)


@pytest.mark.parametrize("x", [X, X + 1e6, np.exp(X), X * 1e-12])
def test_rounding_is_never_an_outlier(x):
    y = 0.3 * x - 0.7 * x.mean()
    assert_array_equal(robust.huber(x, y).weights, 1)
    found = robust.ransac(x, y)
    assert found.consensus.all()


@each_method
def test_how_far_an_outlier_is_does_not_matter(method):
    x, y = AWKWARD["wild y"]
    assert_allclose(method(x, y), method(x, np.minimum(y, 1000)), rtol=1e-6)


def test_ransac_ignores_an_outlying_x():
    assert robust.ransac(*AWKWARD["wild x"]).coefficients[1] == pytest.approx(2.44, abs=0.2)


@each_method
@each_change_of_units
def test_units_do_not_matter(method, x_unit, x_zero, y_unit):
    assert method(x_unit * X + x_zero, y_unit * Y)[1] * x_unit / y_unit == pytest.approx(method(X, Y)[1])


def check_no_line_through_two_rows_is_better(x, y):
    rows = [(Fraction(a), Fraction(b)) for a, b in zip(x, y, strict=True)]

    def total(intercept, slope):
        return sum(abs(b - intercept - slope * a) for a, b in rows)

    slopes = [(a, b, (d - b) / (c - a)) for (a, b), (c, d) in combinations(rows, 2) if a != c]
    least = min(total(b - slope * a, slope) for a, b, slope in slopes)
    beta = robust.least_absolute(x, y)
    rounding = 1e-13 * (np.abs(with_ones(x)) @ np.abs(beta)).sum() + 1e-13 * np.median(np.abs(y))
    assert total(*map(Fraction, beta)) - least <= rounding + 1e-14 * least


@each_awkward_table
def test_awkward_tables(x, y):
    check_no_line_through_two_rows_is_better(x[-15:], y[-15:])
    run = robust.huber(x, y)
    assert run.converged
    assert np.isfinite(run.path).all()
    assert np.isfinite(robust.ransac(x, y).coefficients).all()


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(-4, 4)), min_size=3, max_size=9))
def test_absolute_fit_is_optimal_among_ties(rows):
    x, y = np.array(rows, dtype=float).T
    assume(np.ptp(x))
    check_no_line_through_two_rows_is_better(x, y)


def test_absolute_fit_is_found_where_the_simplex_method_stalls():
    rng = np.random.default_rng(6)
    n = int(rng.integers(8, 70))
    x = rng.uniform(0, 10, n)
    y = 3 + 2 * x + rng.normal(0, 2, n) + 1e6 * (np.arange(n) == 0)
    check_no_line_through_two_rows_is_better(np.append(x, 54.48697026358678), np.append(y, 4224367.021932144))


def test_ransac_reports_its_real_trials():
    x, y = np.append(np.round(X), 100), np.append(Y, 10)
    found = robust.ransac(x, y, seed=3)
    distances = np.abs(y - found.lines @ with_ones(x).T)
    assert_allclose(np.take_along_axis(distances, found.samples, axis=1), 0, atol=1e-12)
    assert_array_equal(found.inliers, distances <= found.threshold)
    votes = found.inliers.sum(axis=1)
    assert_array_equal(votes[found.leaders], np.maximum.accumulate(votes))
    assert_array_equal(found.samples, robust.ransac(x, y, seed=3).samples)


@each_method
def test_a_constant_x_is_refused(method):
    with pytest.raises(ValueError, match="constant"):
        method([7, 7, 7], [1, 2, 3])
