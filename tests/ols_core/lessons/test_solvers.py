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
    WrittenSystem,
    align_vertices,
    compare_solvers,
    digits_after_a_shift,
    direct_is_cheaper,
    normal_equation_direction,
    normal_equations_lose,
    operations_to_finish,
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
        assert_allclose(results[solver], [library.intercept_, *library.coef_], rtol=1e-12)
    searched = np.array([results[solver] for solver in ITERATIVE])
    assert_allclose(np.abs(searched - fit.coefficients).max(axis=1), [7e-5, 3e-5], rtol=0.2)


def test_the_iterative_solvers_are_costed_at_equal_accuracy():
    problem = Problem.of(with_ones(X), Y)
    operations = operations_to_finish(problem, rows=50, start=np.zeros(2))
    kappa = np.linalg.cond(with_ones(X)) ** 2
    steps = np.ceil(np.log(1e-6) / np.log((kappa - 1) / (kappa + 1)))
    assert [operations[solver] for solver in DIRECT] == [502, 800, 888]
    assert operations[Solver.GRADIENT_DESCENT] == steps * 400
    assert direct_is_cheaper(operations)
    round_bowl = Problem.of(with_ones([-1, 1] * 25), Y)
    assert not direct_is_cheaper(operations_to_finish(round_bowl, rows=50, start=np.zeros(2)))


@pytest.mark.parametrize("x", [X, np.round(X), np.arange(50) % 2], ids=["plain", "whole", "indicator"])
def test_after_a_shift_the_normal_equations_lose_twice_as_many_digits(x):
    digits = digits_after_a_shift(x, 3 * x + Y)
    lost = np.log10(1e6 / x.std())
    assert digits[Solver.NORMAL_EQUATIONS] == pytest.approx(16 - 2 * lost, abs=1.5)
    assert digits[Solver.QR] >= 15 - lost
    assert normal_equations_lose(digits)
    assert not normal_equations_lose(dict(zip(DIRECT, (14, 15, 15), strict=True)))


def test_the_svd_drops_no_singular_value_however_many_rows_there_are():
    digits = digits_after_a_shift(np.tile(X, 1000), np.tile(Y, 1000))
    assert digits[Solver.SVD] >= 8
    assert normal_equations_lose(digits)


@pytest.mark.parametrize("unit", [1e-9, 1.0, 1e9])
def test_a_zero_slope_is_measured_against_the_spread(unit):
    digits = digits_after_a_shift(np.arange(-2.0, 3), unit * np.array([4, 1, 0, 1, 4]))
    assert digits[Solver.QR] > 7


@pytest.mark.parametrize("seed", range(20))
def test_a_written_system_checks_as_written(seed):
    rng = np.random.default_rng(seed)
    r = np.triu(rng.uniform(1, 40, (2, 2)))
    written = WrittenSystem.of(r, rng.normal(0, 9, 2))
    first, second = written.solution
    assert written.totals[1] / written.matrix[1, 1] == pytest.approx(second, rel=5e-3)
    assert (written.totals[0] - written.matrix[0, 1] * second) / written.matrix[0, 0] == pytest.approx(
        first, rel=5e-3
    )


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
    shifted = x + 7
    assert np.cos(factors.angle(7)) == pytest.approx(shifted.mean() / np.sqrt(np.mean(shifted**2)))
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
