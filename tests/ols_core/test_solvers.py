"""The bowl, and the five roads to its bottom."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from rationals import Exact
from scipy.optimize import minimize

from ols_core import (
    Problem,
    correct_digits,
    fit,
    gradient_descent,
    nelder_mead,
    solve_normal_equations,
    solve_qr,
    solve_svd,
)
from ols_core.loss_geometry import descend_until_close

pytestmark = pytest.mark.filterwarnings("error")

ROADS = {
    "normal equations": (solve_normal_equations, 13),
    "QR": (solve_qr, 14),
    "SVD": (lambda x, y: solve_svd(x, y).coefficients, 14),
    "descent": (lambda x, y: gradient_descent(Problem.of(x, y), rate=0.03, steps=5000).coefficients, 9),
    "Nelder–Mead": (lambda x, y: nelder_mead(Problem.of(x, y)).coefficients, 4),
}


@pytest.fixture
def problem(line):
    return fit(*line).problem


@pytest.mark.parametrize("road", ROADS)
def test_every_road_reaches_the_exact_answer(line, road):
    solver, digits = ROADS[road]
    assert correct_digits(solver(fit(*line).design, line[1]), Exact(*line).coefficients) >= digits


@pytest.mark.parametrize("road", ROADS)
def test_every_road_refuses_bad_input(road):
    with pytest.raises(ValueError, match=r"y\[1\] is nan"):
        ROADS[road][0](np.eye(2), [1, np.nan])
    with pytest.raises(ValueError, match="each of 2 rows"):
        ROADS[road][0](np.eye(2), [1, 2, 3])


def test_the_direct_roads_show_their_own_errors(line):
    x, y = line[0] + 1e8, line[1]
    design, exact = fit(x, y).design, Exact(x, y).coefficients
    assert correct_digits(solve_normal_equations(design, y), exact) < 3
    assert 6 < correct_digits(solve_qr(design, y), exact) < 13
    assert solve_svd(design, y).rank == 1
    assert correct_digits(solve_svd(design, y, cutoff=0).coefficients, exact) > 5


def test_a_zero_pivot_leaves_only_the_svd_with_an_answer():
    design, y = [[1, 0], [1, 0], [1, 0]], [1, 2, 6]
    assert np.isnan([solve_normal_equations(design, y), solve_qr(design, y)]).all()
    assert_allclose(solve_svd(design, y).coefficients, [3, 0])


def test_the_svd_picks_the_shortest_answer():
    assert_allclose(solve_svd([[1, 2], [2, 4], [3, 6]], [5, 10, 15]).coefficients, [1, 2])


def test_the_figures_of_the_default_line(line, problem):
    found = fit(*line)
    assert_allclose(found.coefficients, [7.241723, 2.444142], atol=5e-7)
    assert_allclose(
        [found.r_squared, found.residual_sd, problem.minimum**0.5], [0.905, 2.315, 2.268], atol=5e-4
    )
    assert_allclose(solve_svd(found.design, found.y).singular_values, [37.9, 3.77], rtol=2e-3)
    assert found.condition_number == pytest.approx(10.06, abs=0.005)
    assert problem.condition_number == pytest.approx(found.condition_number**2)
    assert problem.rate_limit == pytest.approx(0.03475, abs=5e-6)


def test_the_bowl_is_the_mean_squared_error(line, problem):
    design, beta = fit(*line).design, np.array([-3.0, 5.0])
    residuals = line[1] - design @ beta
    assert_allclose(problem.loss(beta), np.mean(residuals**2))
    assert_allclose(problem.gradient(beta), -2 * design.T @ residuals / 50)
    assert_allclose(problem.directions @ problem.hessian, problem.curvatures[:, None] * problem.directions)
    assert_allclose(problem.excess(problem.contours([1, 9], points=5)), [[1] * 5, [9] * 5])


@pytest.mark.parametrize("rows", [2, 5, 100_000])
def test_dependent_columns_make_no_bowl(rows):
    d = np.arange(rows) % 3 == 0
    with pytest.raises(ValueError, match="dependent"):
        Problem.of(np.column_stack([np.ones(rows), d, ~d]), np.arange(rows))


def test_descent_takes_the_textbook_steps(line, problem):
    design, beta = fit(*line).design, np.zeros(2)
    run = gradient_descent(problem, rate=0.02)
    for iterate in run.path[:50]:
        assert_allclose(iterate, beta)
        beta = beta + 0.02 * 2 * design.T @ (line[1] - design @ beta) / 50
    errors = np.abs(run.path - problem.optimum).max(axis=1)
    assert (run.steps, run.outcome) == (1000, "out of steps")
    assert np.argmax(errors < 0.005) == pytest.approx(630, abs=2)
    assert errors[-1] == pytest.approx(7e-5, abs=5e-6)
    assert (np.diff(run.loss) < 0).all()


@pytest.mark.parametrize("rate", [0.05, 1e6, 1e300])
def test_descent_diverges_above_the_limit(problem, rate):
    run = gradient_descent(problem, rate=rate)
    assert run.diverged
    assert np.isfinite(run.path).all()


def test_descent_converges_from_the_optimum_or_beside_it(problem):
    assert gradient_descent(problem, rate=0.03, start=problem.optimum).steps == 0
    assert gradient_descent(problem, rate=0.03, start=problem.optimum + 1e-9, steps=5000).converged


def test_the_floor_of_a_narrow_valley_is_not_convergence(line):
    narrow = fit(1.7e9 + line[0], line[1]).problem
    assert gradient_descent(narrow, rate=narrow.rate_limit / 2).outcome == "out of steps"
    assert nelder_mead(narrow).outcome == "stalled"


def test_a_run_can_be_read_between_its_steps(problem):
    run = gradient_descent(problem, rate=0.02, steps=3)
    assert_allclose([run.at(-1), run.at(1.5), run.at(9)], [run.path[0], run.path[1:3].mean(0), run.path[3]])


def test_bad_settings_are_refused(problem):
    with pytest.raises(ValueError, match="positive"):
        gradient_descent(problem, rate=0)
    with pytest.raises(ValueError, match="2 coefficients"):
        nelder_mead(problem, start=[1, 2, 3])
    with pytest.raises(ValueError, match="cutoff"):
        solve_svd(np.eye(2), [1, 2], cutoff=-1)


@pytest.mark.parametrize("steps", [0, 1, 17, 1000])
def test_the_simplex_is_that_of_one_unbroken_scipy_run(problem, steps):
    run = nelder_mead(problem, steps=steps)
    whole = minimize(problem.loss, [0, 0], method="Nelder-Mead", options={"maxiter": steps + 1})
    assert_array_equal(run.simplices[-1], whole.final_simplex[0])
    assert_array_equal(run.path, run.simplices[:, 0])
    assert (run.steps + 1, run.evaluations, run.converged) == (whole.nit, whole.nfev, whole.success)


def test_nelder_mead_from_the_origin(problem):
    assert np.abs(nelder_mead(problem).coefficients - problem.optimum).max() == pytest.approx(3e-5, abs=1e-5)


@pytest.mark.parametrize("offset", [1e4, 1e9])
def test_a_large_intercept_does_not_end_descent_early(offset):
    x, y = np.arange(6.0), np.array([1.0, 3, 2, 5, 4, 7])
    steps = []
    for problem in (fit(x, y).problem, fit(x, y + offset).problem):
        walk = {"rate": 0.9 * problem.rate_limit, "start": problem.optimum + np.array([3, -1])}
        steps.append(
            (
                gradient_descent(problem, tolerance=1e-3, **walk).steps,
                descend_until_close(problem, **walk).steps,
            )
        )
    assert steps[0] == steps[1]
