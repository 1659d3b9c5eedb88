import numpy as np
import pytest
from awkward_tables import X, Y, with_ones
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

import ols_core
from ols_core import Problem
from ols_core.lessons import solvers as roads

pytestmark = pytest.mark.filterwarnings("error")
each_x = pytest.mark.parametrize(
    "x", [X, -X, X - X.mean(), X / 40], ids=["plain", "negative", "centred", "narrow"]
)


def test_five_answers_from_the_origin_miss_by_the_known_amounts():
    fit = ols_core.fit(X, Y)
    answers = roads.five_answers(fit, start=np.zeros(2), rate=0.02, steps=1000, tolerance=1e-4)
    library = LinearRegression().fit(X[:, None], Y)
    assert_allclose(answers.found[:3], [[library.intercept_, *library.coef_]] * 3, rtol=1e-12)
    assert_allclose(np.abs(answers.found[3:] - fit.coefficients).max(axis=1), [7e-5, 3e-5], rtol=0.2)
    errors = np.abs(answers.found[3:, 1] / fit.coefficients[1] - 1)
    assert answers.digits[3:] == tuple(np.round(-np.log10(errors)))
    assert answers.operations[:4] == (502, 800, 888, 400_000)


@pytest.mark.parametrize("unit", [1e-9, 1.0, 1e9])
def test_a_zero_slope_is_measured_against_the_spread(unit):
    fit = ols_core.fit([-0.2, -0.1, 0, 0.1, 0.2], unit * np.array([4, 1, 0, 1, 4]))
    answers = roads.five_answers(fit, start=np.full(2, unit), rate=0.5, steps=99, tolerance=1e-4 * unit)
    assert min(answers.digits[:3]) > 13
    assert answers.digits[3] == round(-np.log10(0.98**99 * unit * fit.x.std() / fit.y.std()))


@each_x
def test_the_maps_are_those_of_the_real_factorisations(x):
    design = with_ones(x)
    problem = Problem.of(design, Y)
    factors = roads.Factors.of(problem, rows=len(x))
    q = design @ np.linalg.inv(factors.squared_up(1, 1))
    assert_allclose(q.T @ q, np.eye(2), atol=1e-12)
    assert_allclose(roads.mapped(problem, factors.squared_up(1, 1)).optimum, q.T @ Y)
    assert roads.mapped(problem, factors.squared_up(1, 1)).condition_number == pytest.approx(1)
    columns = factors.columns(np.eye(2))
    assert_allclose(columns @ columns.T, design.T @ design, atol=1e-9)
    u, singular, _ = np.linalg.svd(design, full_matrices=False)
    assert_allclose(abs(factors.opened_out(1, 1) @ problem.optimum), abs(u.T @ Y))
    assert_allclose(abs(factors.opened_out(1, 0) @ problem.optimum), abs(u.T @ Y) / singular)
    half_turned = factors.opened_out(0.5, 0)
    assert_allclose(half_turned @ half_turned.T, np.eye(2), atol=1e-12)


@each_x
@pytest.mark.parametrize("coefficient", [0, 1])
def test_a_level_line_satisfies_its_own_normal_equation(x, coefficient):
    design = with_ones(x)
    problem = Problem.of(design, Y)
    point = problem.optimum + 3 * roads.level_line(problem, coefficient)
    assert design[:, coefficient] @ (Y - design @ point) == pytest.approx(0, abs=1e-9)
    assert problem.excess(point) == pytest.approx(9)


def test_the_triangle_flips_stretches_and_pulls_in():
    simplices = ols_core.nelder_mead(Problem.of(with_ones(X), Y)).simplices
    assert set(map(roads.simplex_move, simplices, simplices[1:])) == {"flip", "stretch", "pull in"}


def test_a_tumble_keeps_every_simplex_and_moves_one_corner_unless_it_shrinks():
    simplices = ols_core.nelder_mead(Problem.of(with_ones(X), Y)).simplices
    ordered = roads.tumbling(simplices)
    assert [sorted(s) for s in ordered.tolist()] == [sorted(s) for s in simplices.tolist()]
    assert set(np.diff(ordered, axis=0).any(axis=2).sum(axis=1)) == {1}
