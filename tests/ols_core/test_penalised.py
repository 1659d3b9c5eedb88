import numpy as np
import pytest
from awkward_tables import X, Y, classic, each_awkward_table, each_change_of_units, with_ones
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ols_core import fit, penalised
from ols_core.penalised import Centred, lasso, ridge
from olsanim.data import Dataset

pytestmark = pytest.mark.filterwarnings("error")

COLUMNS = np.column_stack([X, X**2])
DATA = Centred.of(COLUMNS, Y)


def check_optimality(x, y):
    data = Centred.of(x, y)
    z, heights = (x - data.x_mean) / data.x_scale, y - data.y_mean
    slack = 1e-8 * np.sqrt(len(y)) * np.linalg.norm(heights)
    grid = penalised.ridge_penalties(data, count=8)[:, None]
    path = ridge(data, penalty=grid[:, 0])
    assert_allclose((heights - path @ z.T) @ z, grid * path, atol=slack)
    grid = penalised.lasso_limit(data) * np.append(np.geomspace(1e-4, 1, 8), 0)[:, None]
    path = lasso(data, penalty=grid[:, 0])
    scores = 2 * (heights - path @ z.T) @ z
    assert np.all(np.abs(scores) <= grid + slack)
    assert_allclose(scores * (path != 0), grid * np.sign(path), atol=slack)


def test_ridge_leaves_the_intercept_free():
    data = Centred.of([1, 2, 3, 4, 5], [101, 103, 102, 105, 104], standardise=False)
    assert_allclose(data.coefficients(ridge(data, penalty=10)), [101.8, 0.4], rtol=1e-14)


@pytest.mark.parametrize("method", [ridge, lasso])
def test_no_penalty_is_least_squares(method):
    assert_allclose(DATA.coefficients(method(DATA, penalty=0)), fit(COLUMNS, Y).coefficients)


@pytest.mark.parametrize("penalty", [0.1, 10, 300])
def test_scikit_learn_agrees(penalty):
    references = {ridge: Ridge(penalty), lasso: Lasso(penalty / (2 * len(Y)), tol=1e-13, max_iter=10**5)}
    for method, reference in references.items():
        model = make_pipeline(StandardScaler(), reference).fit(COLUMNS, Y)
        slopes = method(DATA, penalty=penalty)
        assert_allclose(slopes, reference.coef_, rtol=1e-8)
        assert_allclose(with_ones(COLUMNS) @ DATA.coefficients(slopes), model.predict(COLUMNS))
        assert DATA.loss(slopes) == pytest.approx(np.mean((Y - model.predict(COLUMNS)) ** 2))


def test_the_lasso_path_ends_exactly_at_zero():
    path = lasso(DATA, penalty=penalised.lasso_limit(DATA) * np.array([1e-4, 0.99, 1]))
    assert_array_equal(path[-1], 0)
    assert path[-2].any()
    assert path[0].all()


@given(st.integers(0, 10**6))
def test_the_first_zero_is_where_a_slope_drops_out(seed):
    rng = np.random.default_rng(seed)
    data = Centred.of(rng.normal(size=(12, 2)) @ rng.normal(size=(2, 2)), rng.normal(size=12))
    corner = penalised.first_zero(data)
    just_after = min(1.0001 * corner, (corner + penalised.lasso_limit(data)) / 2)
    path = lasso(data, penalty=[0.9999 * corner, just_after])
    assert np.count_nonzero(path, axis=1).tolist() == [2, 1]


def test_bias_spread_and_total_are_those_of_the_simulated_cloud():
    cloud = penalised.resampled_ridge(DATA, penalty=5, sigma=2, draws=20_000)
    misses = cloud - ridge(DATA, penalty=0)
    squares = [np.sum(misses.mean(axis=0) ** 2), misses.var(axis=0).sum(), np.mean(np.sum(misses**2, axis=1))]
    assert_allclose(penalised.slope_errors(DATA, penalty=5, sigma=2), np.sqrt(squares), rtol=0.02)


def test_the_singular_parts_are_perpendicular_and_add_up_to_ridge():
    steep, flat = penalised.singular_parts(DATA, penalty=7)
    assert steep @ flat == pytest.approx(0, abs=1e-12)
    assert_allclose(steep + flat, ridge(DATA, penalty=7))


def test_shrinkage_scales_each_singular_direction():
    along = ridge(DATA, penalty=[0, 7]) @ DATA.directions.T
    assert_allclose(along[1] / along[0], penalised.shrinkage(DATA, penalty=7))


def test_the_penalised_bowl_is_the_objective():
    slopes = np.array([3.0, -1.0])
    assert DATA.bowl(penalty=7).loss(slopes) == pytest.approx(DATA.loss(slopes) + 7 * 10 / 50)
    with pytest.raises(ValueError, match="dependent"):
        Centred.of(np.column_stack([X, 2 * X]), Y).bowl()


def test_resampling_has_the_textbook_mean_and_covariance():
    cloud = penalised.resampled_ridge(DATA, penalty=5, sigma=2, draws=20_000)
    z = StandardScaler().fit_transform(COLUMNS)
    weights = np.linalg.solve(z.T @ z + 5 * np.eye(2), z.T)
    assert_allclose(cloud.mean(axis=0), weights @ Y, atol=0.01)
    assert_allclose(np.cov(cloud.T), 4 * weights @ weights.T, atol=0.004)


def test_longley():
    data = Dataset.builtin("longley")
    check_optimality(data.x, data.y)


def test_hald_s_cement(shared_data):
    table = classic(shared_data, "hald_cement", "x1", "x2", "x3", "x4", "y")
    check_optimality(table[:, :-1], table[:, -1])


@each_awkward_table
def test_awkward_tables_with_a_squared_column(x, y):
    columns = np.column_stack([x, x**2])
    check_optimality(columns, y)


@given(st.integers(3, 8), st.integers(1, 7), st.integers(0, 10**6))
def test_tied_constant_and_surplus_columns(rows, predictors, seed):
    table = np.random.default_rng(seed).integers(0, 3, (rows, predictors + 1)).astype(float)
    check_optimality(table[:, 1:], table[:, 0])


@each_change_of_units
def test_units_do_not_matter(x_unit, x_zero, y_unit):
    data = Centred.of(x_unit * COLUMNS + x_zero, y_unit * Y)
    assert_allclose(ridge(data, penalty=3), y_unit * ridge(DATA, penalty=3))
    assert_allclose(lasso(data, penalty=3 * y_unit), y_unit * lasso(DATA, penalty=3))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="penalty"):
        ridge(DATA, penalty=-1)
    with pytest.raises(ValueError, match="missing"):
        Centred.of([1, np.nan], [1, 2])
