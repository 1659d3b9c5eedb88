import numpy as np
import pytest
from awkward_tables import X, Y
from numpy.testing import assert_allclose

from ols_core.lessons.polynomial import Simulation, compare_degrees
from ols_core.polynomials import Polynomial

pytestmark = pytest.mark.filterwarnings("error")

CURVED = Y + (X - 5) ** 2
GRID = np.linspace(-1, 11, 13)


@pytest.mark.parametrize("degree", [0, 5])
def test_resampled_curves_scatter_as_refits_do(degree):
    truth = Polynomial.of(X, CURVED, degree=2)
    simulation = Simulation.of(X, truth, sigma=2, draws=3)
    average = simulation.average(degree)
    weights = np.vander(GRID - 5, degree + 1) @ np.linalg.pinv(np.vander(X - 5, degree + 1))
    assert_allclose(simulation.refits(GRID, degree=degree), simulation.tables @ weights.T)
    assert_allclose(average.curve(GRID), weights @ truth.curve(X))
    assert_allclose(average.spread(GRID, sigma=2), 2 * np.linalg.norm(weights, axis=1))
    assert np.std(simulation.tables - truth.curve(X)) == pytest.approx(2, rel=0.15)


@pytest.mark.parametrize("x", [[1, 1, 2, 2], [0, 1, 2]], ids=["two values", "the third is held out"])
def test_too_few_x_values_give_no_comparison(x):
    assert compare_degrees(np.array(x, dtype=float), Y[: len(x)], max_degree=5, seed=0) is None


def test_between_two_degrees_the_last_coefficient_is_fixed_and_the_rest_are_fitted():
    comparison = compare_degrees(X, CURVED, max_degree=3, seed=0)
    x, y = X[comparison.split.train], CURVED[comparison.split.train]
    half_cubic = np.polyfit(x, y, 3)[0] / 2
    rest = np.polyfit(x, y - half_cubic * x**3, 2)
    assert_allclose(comparison.curve_between(2.5, GRID), np.polyval([half_cubic, *rest], GRID))
