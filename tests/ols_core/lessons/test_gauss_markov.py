import numpy as np
import pytest
from awkward_tables import X
from numpy.testing import assert_allclose

from ols_core.lessons.gauss_markov import EstimatorComparison, judge_misses, with_faint_slope
from ols_core.sampling import Simulation, end_point_weights, line_weights

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("x", [X, 1.7e9 + 60 * X, np.array([-1.0, 0, 1])])
def test_every_unbiased_rival_is_wider_by_pythagoras(x):
    comparison = EstimatorComparison.of(x, end_point_weights(x))
    simulation = Simulation.of(x, truth=[7, 2.5], sd=2)
    assert_allclose(comparison.weights(comparison.distance)[1], end_point_weights(x)[1], atol=1e-15)
    rival = comparison.weights(0.75)
    assert_allclose(simulation.expectation(rival)[1], 2.5)
    ratio = simulation.sampling_sd(rival)[1] / simulation.sampling_sd(line_weights(x))[1]
    assert ratio == pytest.approx(1.25)
    assert comparison.sd_ratio(0.75) == 1.25


@pytest.mark.parametrize("sign", [1, -1])
def test_a_faint_truth_keeps_the_mean_point_and_the_sign(sign):
    strong = Simulation.of(X, truth=[7, sign * 2.5], sd=2)
    faint = with_faint_slope(strong)
    assert faint.mean.mean() == pytest.approx(strong.mean.mean())
    assert faint.truth[1] == pytest.approx(sign * 1.2 * 2 / np.sqrt(len(X) * X.var()))


@pytest.mark.parametrize(("misses", "verdict"), [(50, "within_chance"), (70, "too_many"), (30, "too_few")])
def test_misses_are_judged_against_the_level(misses, verdict):
    assert judge_misses(misses, 100, level=0.5) == verdict
