import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table, with_ones
from numpy.testing import assert_allclose

from ols_core import Problem, Run, optimizers, tuning
from ols_core.lessons.optimizers import Optimizer, OptimizerComparison, TunedRun, batch_bowl, ranking

pytestmark = pytest.mark.filterwarnings("error")


def comparison_on(x, y, batch_size=5):
    design = with_ones(x)
    return OptimizerComparison(
        Problem.of(design, y), design, y, excess=float(y.var()), batch_size=batch_size, seed=0
    )


def test_all_start_together_and_finish_where_they_cross_the_line():
    comparison = comparison_on(X, Y)
    runs = comparison.all_runs()
    plain, momentum, nesterov, batches, _, conjugate = (runs[optimizer] for optimizer in Optimizer)
    for tuned in runs.values():
        excess = comparison.problem.excess(tuned.run.path)
        assert excess[0] == pytest.approx(Y.var())
        if tuned is not batches:
            assert excess[tuned.finish] <= tuning.FINISH * excess[0] < excess[tuned.finish - 1]
    kappa = comparison.problem.condition_number
    assert plain.finish == np.ceil(np.log(1e-3) / np.log((kappa - 1) / (kappa + 1)))
    assert conjugate.passes == 3 < momentum.passes < nesterov.passes < batches.passes <= plain.passes


def test_the_tuned_mini_batches_end_lower_than_the_untuned_ones():
    comparison = comparison_on(X, Y)
    path = comparison.all_runs()[Optimizer.MINI_BATCHES].run.path
    assert (
        comparison.problem.excess(path[3 * len(path) // 4 :]).mean() < comparison.noisy_run().decayed_excess
    )


def test_a_lucky_dip_is_no_finish():
    problem = Problem(np.eye(1), np.zeros(1), 0.0)

    def finish(distances):
        path = np.array(distances)[:, None]
        return tuning.finishing_step(problem, Run(path, problem.loss(path), "out of steps"))

    assert finish([1, 0, 0, 1, 1, 0, 0]) is None
    assert finish([1, 0, 0, 1, *[0] * 20]) == 4


def test_the_start_has_error_in_every_direction_so_that_conjugate_gradients_needs_them_all():
    x = np.random.default_rng(0).normal(1, [1, 2, 3], (50, 3))
    design = np.column_stack([np.ones(50), x])
    comparison = OptimizerComparison(Problem.of(design, Y), design, Y, excess=7.0, batch_size=5, seed=0)
    assert comparison.problem.excess(comparison.start) == pytest.approx(7)
    assert comparison.conjugate_gradients.finish == 4


def test_noise_sets_a_floor_unless_the_fit_is_exact():
    noisy = comparison_on(X, Y).noisy_run()
    assert noisy.levels_off
    assert noisy.decayed_excess < noisy.fixed_excess / 10
    assert len(set(noisy.run.rates[: noisy.hold + 1])) == 1
    assert (np.diff(noisy.run.rates[noisy.hold :]) < 0).all()
    assert not comparison_on(X, 1 + 2 * X).noisy_run().levels_off


@pytest.mark.parametrize("x", [X[:5], np.full(5, 3.0), X[:1]], ids=["distinct", "tied", "one row"])
def test_a_batch_bowl_is_the_batchs_own_loss(x):
    design, y, here = with_ones(x), Y[: len(x)], np.array([1.0, 2.0])
    bowl = batch_bowl(design, y, through=here, axes=np.eye(2))
    moves = np.random.default_rng(0).normal(size=(9, 2))
    assert_allclose(bowl.loss(moves), np.mean((y - (here + moves) @ design.T) ** 2, axis=1), rtol=1e-6)


@each_awkward_table
def test_no_optimizer_blows_up_on_awkward_tables(x, y):
    comparison = comparison_on((x - x.mean()) / x.std() + 1, y + np.arange(len(y)) % 2, batch_size=2)
    stable = [
        comparison.momentum_run(comparison.stable_settings(share), nesterov=True) for share in (None, 0.999)
    ]
    for run in [
        *(tuned.run for tuned in comparison.all_runs().values()),
        comparison.noisy_run().run,
        *stable,
    ]:
        assert comparison.problem.excess(run.coefficients) < comparison.excess


def test_a_run_that_was_stopped_ranks_behind_every_finisher():
    run = optimizers.conjugate_gradients(Problem.of([[1, -2], [1, 2]], [1, 3]))
    runs = {
        Optimizer.ADAM: TunedRun(run, None, finish=None),
        Optimizer.MOMENTUM: TunedRun(run, None, finish=2),
        Optimizer.NESTEROV: TunedRun(run, None, finish=1),
    }
    assert ranking(runs) == [Optimizer.NESTEROV, Optimizer.MOMENTUM, Optimizer.ADAM]
