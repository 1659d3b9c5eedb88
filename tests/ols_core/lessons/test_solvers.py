import numpy as np
import pytest
from awkward_tables import X, Y, with_ones
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

import ols_core
from ols_core import Problem
from ols_core.lessons.solvers import (
    DIRECT,
    ITERATIVE,
    Factorisations,
    Solver,
    align_vertices,
    compare_solvers,
    normal_equation_direction,
)
from ols_core.simplex import simplex_move

pytestmark = pytest.mark.filterwarnings("error")
each_x = pytest.mark.parametrize(
    "x", [X, -X, X - X.mean(), X / 40], ids=["plain", "negative", "centred", "narrow"]
)


def test_the_solvers_from_the_origin_miss_by_the_known_amounts():
    fit = ols_core.fit(X, Y)
    results = compare_solvers(fit, start=np.zeros(2), rate=0.02, steps=1000, tolerance=1e-4)
    library = LinearRegression().fit(X[:, None], Y)
    for solver in DIRECT:
        assert_allclose(results[solver].coefficients, [library.intercept_, *library.coef_], rtol=1e-12)
    searched = np.array([results[solver].coefficients for solver in ITERATIVE])
    assert_allclose(np.abs(searched - fit.coefficients).max(axis=1), [7e-5, 3e-5], rtol=0.2)
    errors = np.abs(searched[:, 1] / library.coef_ - 1)
    assert [results[solver].digits for solver in ITERATIVE] == list(np.round(-np.log10(errors)))
    assert [results[solver].operations for solver in DIRECT] == [502, 800, 888]
    assert results[Solver.GRADIENT_DESCENT].operations == 400_000


@pytest.mark.parametrize("unit", [1e-9, 1.0, 1e9])
def test_a_zero_slope_is_measured_against_the_spread(unit):
    fit = ols_core.fit([-0.2, -0.1, 0, 0.1, 0.2], unit * np.array([4, 1, 0, 1, 4]))
    results = compare_solvers(fit, start=np.full(2, unit), rate=0.5, steps=99, tolerance=1e-4 * unit)
    assert min(results[solver].digits for solver in DIRECT) > 13
    # Each step leaves 0.98 of the slope, so it ends at 0.135, beside a typical size of 11.8.
    assert results[Solver.GRADIENT_DESCENT].digits == 2


@each_x
def test_the_maps_are_those_of_the_real_factorisations(x):
    design = with_ones(x)
    problem = Problem.of(design, Y)
    factors = Factorisations.of(problem, rows=len(x))
    r = factors.qr_map(sheared=1, scaled=1)
    q = design @ np.linalg.inv(r)
    assert_allclose(q.T @ q, np.eye(2), atol=1e-12)
    assert_allclose(problem.in_coordinates(r).optimum, q.T @ Y)
    assert problem.in_coordinates(r).condition_number == pytest.approx(1)
    assert_allclose(factors.projected_y, q.T @ Y)
    columns = factors.columns(np.eye(2))
    assert_allclose(columns @ columns.T, design.T @ design, atol=1e-9)
    u, singular, _ = np.linalg.svd(design, full_matrices=False)
    assert_allclose(abs(factors.svd_map(turned=1, stretched=1) @ problem.optimum), abs(u.T @ Y))
    assert_allclose(abs(factors.svd_map(turned=1, stretched=0) @ problem.optimum), abs(u.T @ Y) / singular)
    half_turned = factors.svd_map(turned=0.5, stretched=0)
    assert_allclose(half_turned @ half_turned.T, np.eye(2), atol=1e-12)


@each_x
@pytest.mark.parametrize("coefficient", [0, 1])
def test_a_normal_equation_holds_all_along_its_direction(x, coefficient):
    design = with_ones(x)
    problem = Problem.of(design, Y)
    point = problem.optimum + 3 * normal_equation_direction(problem, coefficient)
    assert design[:, coefficient] @ (Y - design @ point) == pytest.approx(0, abs=1e-9)
    assert problem.excess(point) == pytest.approx(9)


def test_the_triangle_reflects_expands_and_contracts():
    simplices = ols_core.nelder_mead(Problem.of(with_ones(X), Y)).simplices
    assert set(map(simplex_move, simplices, simplices[1:])) == {"reflection", "expansion", "contraction"}


def test_aligning_keeps_every_simplex_and_moves_one_vertex_unless_it_shrinks():
    simplices = ols_core.nelder_mead(Problem.of(with_ones(X), Y)).simplices
    ordered = align_vertices(simplices)
    assert [sorted(s) for s in ordered.tolist()] == [sorted(s) for s in simplices.tolist()]
    assert set(np.diff(ordered, axis=0).any(axis=2).sum(axis=1)) == {1}
