import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table, each_change_of_units
from numpy.polynomial import Legendre
from numpy.polynomial.legendre import legvander
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

from ols_core import fit, polynomials
from ols_core.polynomials import Polynomial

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


def test_both_sets_of_coefficients_rebuild_the_fit():
    found = Polynomial.of(X, CURVED, degree=4)
    assert_allclose(found.powers(GRID) @ found.power_coefficients(), found.curve(GRID))
    other = np.array([3.0, 2, 1, 0, 0])
    assert found.power_loss(other) == pytest.approx(np.mean((CURVED - found.powers(X) @ other) ** 2))
    assert_allclose(found.legendre_coefficients(), Legendre.fit(X, CURVED, 4).coef[1:])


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
