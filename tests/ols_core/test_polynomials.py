import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table, each_change_of_units
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legvander
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge, RidgeCV

from ols_core import fit, polynomials
from ols_core.polynomials import NestedFits, Polynomial

pytestmark = pytest.mark.filterwarnings("error")

CURVED = Y + (X - 5) ** 2
GRID = np.linspace(-1, 11, 13)


def legendre(x, degree):
    return legvander(2 * (x - X.min()) / np.ptp(X) - 1, degree)


@pytest.mark.parametrize("degree", [0, 1, 3, 15])
def test_curves_match_numpy_inside_and_outside_the_range(degree):
    found, reference = Polynomial.of(X, CURVED, degree=degree), Legendre.fit(X, CURVED, degree)
    assert_allclose(found.curve(GRID), reference(GRID), rtol=1e-9)
    assert found.training_error() == pytest.approx(np.mean((CURVED - reference(X)) ** 2))
    assert found.error_on(GRID, GRID) == pytest.approx(np.mean((GRID - reference(GRID)) ** 2))


def test_the_basis_changes_the_conditioning_and_not_the_fit():
    assert_allclose(Polynomial.of(X, CURVED, degree=4).curve(X), fit(X, CURVED, degree=4).fitted)
    singular = Polynomial.of(X, CURVED, degree=15).data.singular_values
    assert singular[0] / singular[-1] < 100 * 15**2


def test_the_penalty_is_ridge_on_the_legendre_columns_over_their_squared_degree():
    reference = Ridge(2).fit(legendre(X, 9)[:, 1:] / np.arange(1, 10) ** 2, CURVED)
    curves = Polynomial.of(X, CURVED, degree=9).curve(GRID, penalty=[0, 2])
    assert_allclose(curves[1], reference.predict(legendre(GRID, 9)[:, 1:] / np.arange(1, 10) ** 2))


@pytest.mark.parametrize("degree", [0, 1, 4])
def test_nested_fits_match_numpy(degree):
    fits = NestedFits.of(X, CURVED, max_degree=6)
    weights = fits.weights(degree)
    reference = Legendre.fit(X, CURVED, degree)
    assert_allclose(fits.level + fits.basis(GRID) @ weights, reference(GRID))
    assert fits.training_error(weights) == pytest.approx(np.mean((CURVED - reference(X)) ** 2))
    assert_allclose(fits.legendre_coefficients(weights)[: degree + 1], reference.coef)
    powers = fits.power_coefficients(weights, degree=degree, ends=fits.span)
    assert_allclose(powers, np.polyfit(X, CURVED, degree)[::-1])


@pytest.mark.parametrize(
    "x", [X, np.round(X / 2), np.append(X[1:], 1e4)], ids=["plain", "ties", "one far row"]
)
def test_cross_validation_is_refitting_without_each_row(x):
    fits = NestedFits.of(x, CURVED, max_degree=3)
    for degree, found in enumerate(fits.cross_validation_errors):
        refits = [Legendre.fit(np.delete(x, row), np.delete(CURVED, row), degree) for row in range(50)]
        predictions = [refit(at) for refit, at in zip(refits, x, strict=True)]
        assert found == pytest.approx(np.mean((CURVED - predictions) ** 2), rel=1e-6)
    assert fits.highest_degree >= 2


def test_a_table_of_several_blocks_has_the_same_fit():
    x = np.linspace(0, 10, 100_001)
    fits = NestedFits.of(x, np.sin(x), max_degree=3)
    assert_allclose(fits.level + fits.q @ fits.target, Legendre.fit(x, np.sin(x), 3)(x), atol=1e-12)
    assert_allclose(fits.basis(x[::5000]), fits.q[::5000], atol=1e-12)


def test_the_penalised_fit_and_its_cross_validation_match_scikit_learn():
    fits = NestedFits.of(X, CURVED, max_degree=9)
    columns = legendre(X, 9)[:, 1:] / np.arange(1, 10) ** 2
    reference = RidgeCV([0.02]).fit(columns, CURVED)
    assert_allclose(fits.level + fits.q @ fits.penalised_weights(0.02), reference.predict(columns))
    assert_allclose(fits.penalised_cross_validation_errors(np.array([0.02])), -reference.best_score_)


@pytest.mark.parametrize(("x", "highest"), [([1, 1, 2, 2], 1), ([0, 1, 2], 1), ([0, 0, 1, 1, 2, 2], 2)])
def test_no_degree_is_tried_that_one_row_alone_would_fix(x, highest):
    assert NestedFits.of(x, Y[: len(x)], max_degree=5).highest_degree == highest


def test_the_split_is_a_seeded_partition_that_keeps_the_ends():
    rows = polynomials.split(X, seed=4)
    assert_array_equal(np.sort([*rows.train, *rows.held_out]), np.arange(50))
    assert len(rows.held_out) == 15
    assert np.ptp(X[rows.train]) == np.ptp(X)
    assert_array_equal(rows.held_out, polynomials.split(X, seed=4).held_out)


def test_held_out_error_falls_and_then_rises():
    curves = polynomials.error_curves(X, CURVED, polynomials.split(X))
    assert 2 <= curves.best_degree < 15
    assert curves.held_out[1] > curves.held_out[curves.best_degree] < curves.held_out[15]


@each_awkward_table
def test_training_error_never_rises(x, y):
    rows = polynomials.split(x)
    curves = polynomials.error_curves(x, y, rows)
    assert 1 < len(curves.fits) <= len(set(x[rows.train]))
    assert np.all(np.diff(curves.training) <= 1e-12 * curves.training[0])
    assert np.isfinite(curves.held_out).all()


@each_change_of_units
def test_units_do_not_matter(x_unit, x_zero, y_unit):
    rows = polynomials.split(X)
    found = polynomials.error_curves(x_unit * X + x_zero, y_unit * CURVED, rows)
    assert_allclose(found.held_out, y_unit**2 * polynomials.error_curves(X, CURVED, rows).held_out, rtol=1e-6)
