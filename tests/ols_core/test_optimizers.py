import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table, with_ones
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.linalg import cg
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from ols_core import Problem, gradient_descent, optimizers, tuning

pytestmark = pytest.mark.filterwarnings("error")

DESIGN = with_ones(X)
PROBLEM = Problem.of(DESIGN, Y)


def tuned_momentum(problem, *, nesterov, **options):
    settings = tuning.best_momentum(problem, nesterov=nesterov)
    return optimizers.momentum_descent(problem, **settings._asdict(), nesterov=nesterov, **options)


def race(design, y):
    problem = Problem.of(design, y)
    origin = np.zeros(2)
    schedule = tuning.tune_minibatch(problem, design, y, batch_size=2, start=origin, steps=60)
    return [
        tuned_momentum(problem, nesterov=False, steps=60),
        tuned_momentum(problem, nesterov=True, steps=60),
        optimizers.adam(problem, **tuning.tune_adam(problem, start=origin, steps=60)._asdict(), steps=60),
        optimizers.conjugate_gradients(problem),
        optimizers.minibatch_descent(problem, design, y, **schedule._asdict(), batch_size=2, steps=60),
    ]


def test_every_full_batch_method_reaches_the_known_answer():
    runs = [
        tuned_momentum(PROBLEM, nesterov=False),
        tuned_momentum(PROBLEM, nesterov=True),
        optimizers.adam(PROBLEM, **tuning.tune_adam(PROBLEM, start=np.zeros(2))._asdict()),
        optimizers.conjugate_gradients(PROBLEM),
    ]
    plain = optimizers.momentum_descent(PROBLEM, rate=tuning.best_rate(PROBLEM), momentum=0, steps=2000)
    for run in runs:
        assert run.converged
        assert_allclose(run.coefficients, [7.241723, 2.444142], atol=1e-6)
        assert_allclose(run.loss, np.mean((Y - run.path @ DESIGN.T) ** 2, axis=1))
        assert run.passes[-1] < plain.passes[-1] / 3


def test_each_part_of_the_error_shrinks_by_its_own_factor():
    run = gradient_descent(PROBLEM, rate=0.02, steps=10)
    parts = (run.path - PROBLEM.optimum) @ PROBLEM.directions.T
    assert_allclose(parts[1:], parts[:-1] * optimizers.shrink_factors(PROBLEM, rate=0.02), atol=1e-12)


def test_no_fixed_rate_beats_the_best():
    def slowest(rate):
        return np.abs(optimizers.shrink_factors(PROBLEM, rate=rate)).max(axis=-1)

    assert slowest(tuning.best_rate(PROBLEM)) <= slowest(np.linspace(0, 0.04, 999)).min()


def transition(curvature, rate, momentum, nesterov):
    carried = momentum * (1 - rate * curvature) if nesterov else momentum
    return np.array([[1 - rate * curvature + carried, -carried], [1, 0]])


@pytest.mark.parametrize("nesterov", [False, True])
def test_momentum_follows_its_closed_form_and_its_arrows_add_up(nesterov):
    run = optimizers.momentum_descent(PROBLEM, rate=0.01, momentum=0.8, nesterov=nesterov, steps=25)
    parts = (run.path - PROBLEM.optimum) @ PROBLEM.directions.T
    for curvature, part in zip(PROBLEM.curvatures, parts.T, strict=True):
        power = np.linalg.matrix_power(transition(curvature, 0.01, 0.8, nesterov), 25)
        assert part[-1] == pytest.approx(power[0].sum() * part[0], abs=1e-12)
    assert_allclose(run.path[:-1] + run.carried + run.pushed, run.path[1:])
    assert_allclose(run.pushed, -0.01 * PROBLEM.gradient(run.path[:-1] + nesterov * run.carried), atol=1e-12)


@pytest.mark.parametrize("nesterov", [False, True])
def test_no_nearby_momentum_settings_beat_the_best(nesterov):
    def slowest(settings):
        return max(
            abs(np.linalg.eigvals(transition(c, *settings, nesterov))).max() for c in PROBLEM.curvatures
        )

    best = np.array(tuning.best_momentum(PROBLEM, nesterov=nesterov))
    assert slowest(best) < min(map(slowest, best * np.random.default_rng(0).uniform(0.8, 1.2, (200, 2))))


def test_passing_through_the_optimum_is_not_arriving():
    round_bowl = Problem.of([[1, -1], [1, 1]], [1, 3])
    assert optimizers.momentum_descent(round_bowl, rate=0.5, momentum=0).steps == 1
    assert optimizers.momentum_descent(round_bowl, rate=0.5, momentum=0.5).steps > 20


def test_a_blow_up_stops_before_it_overflows():
    run = optimizers.momentum_descent(PROBLEM, rate=1, momentum=0.5)
    assert run.diverged
    assert np.isfinite(run.loss).all()


def test_adam_matches_scikit_learn():
    beta = np.zeros(2)
    reference = AdamOptimizer([beta], learning_rate_init=0.3)
    for _ in range(40):
        reference.update_params([beta], [PROBLEM.gradient(beta)])
    assert_allclose(optimizers.adam(PROBLEM, rate=0.3, steps=40).coefficients, beta, rtol=1e-6)


def test_conjugate_gradients_matches_scipy_and_takes_two_steps():
    seen = []
    cg(PROBLEM.hessian, -PROBLEM.gradient([0, 0]), rtol=1e-10, callback=lambda b: seen.append(b.copy()))
    run = optimizers.conjugate_gradients(PROBLEM)
    assert run.steps == 2
    assert_allclose(run.path[1:], seen)


def test_each_minibatch_step_descends_its_own_bowl():
    run = optimizers.minibatch_descent(PROBLEM, DESIGN, Y, rate=0.01, decay=0.1, batch_size=5, steps=20)
    assert_array_equal(np.sort(run.batches[:10], axis=None), np.arange(50))
    assert run.passes[-1] == 2
    assert run.rates[10] == pytest.approx(0.005)
    for k, rows in enumerate(run.batches):
        downhill = -Problem.of(DESIGN[rows], Y[rows]).gradient(run.path[k])
        assert_allclose(run.path[k + 1], run.path[k] + run.rates[k] * downhill)


def test_a_decaying_rate_gets_below_the_noise_floor():
    def floor(decay, seed=0):
        run = optimizers.minibatch_descent(
            PROBLEM, DESIGN, Y, rate=0.02, decay=decay, batch_size=5, steps=2000, seed=seed
        )
        return PROBLEM.excess(run.path[-200:]).mean()

    assert floor(0.005) < floor(0) / 10
    assert floor(0) == floor(0) != floor(0, seed=1)


@pytest.mark.parametrize("unit", [2.0**-40, 2.0**50])
def test_the_units_of_y_only_scale_the_paths(unit):
    for plain, scaled in zip(race(DESIGN, Y), race(DESIGN, unit * Y), strict=True):
        assert_allclose(scaled.path, unit * plain.path)


@each_awkward_table
def test_tuned_methods_make_progress_on_awkward_tables(x, y):
    for run in race(with_ones((x - x.mean()) / x.std() + 1), y):
        assert not run.diverged
        assert run.loss[-1] <= run.loss[0] * 1.01
        assert len(run.passes) == len(run.path)


@each_awkward_table
def test_unscaled_awkward_tables_stay_finite(x, y):
    assert all(np.isfinite(run.loss).all() for run in race(with_ones(x), y))


@pytest.mark.parametrize(
    ("options", "cause"), [({"rate": 0}, "rate"), ({"batch_size": 51}, "batch"), ({"decay": -1}, "decay")]
)
def test_bad_settings_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        optimizers.minibatch_descent(PROBLEM, DESIGN, Y, **{"rate": 0.01, "batch_size": 5, **options})
