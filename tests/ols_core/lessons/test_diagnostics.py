import numpy as np
import pytest
from numpy.testing import assert_allclose

from ols_core import fit, residuals
from ols_core.lessons.diagnostics import cook_contours, example_density, example_pattern, pattern_outline

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("pattern", ["curve", "fan", "runs"])
def test_an_example_shows_its_pattern_only_once_it_has_grown(pattern):
    assert residuals.diagnose(example_pattern(pattern, 0.0)).faults == ()
    assert pattern in residuals.diagnose(example_pattern(pattern, 1.0)).faults


def test_the_example_of_runs_crosses_zero_too_often_to_pass_for_a_curve():
    signs = np.sign(example_pattern("runs", 1.0).residuals)
    assert 5 <= np.count_nonzero(np.diff(signs)) <= 8


def test_outlines_recover_the_curve_and_the_fan():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, 20_000)
    fan = pattern_outline(fit(x, 9 * x + (1 + x) * rng.standard_normal(len(x))), "fan")
    assert_allclose(fan[:, [0, -1], 1], [[2, 4], [-2, -4]], rtol=0.04)
    (curve,) = pattern_outline(fit(x, x**2), "curve")
    assert_allclose(curve[[0, 20, -1], 1], [1 / 6, -1 / 12, 1 / 6], atol=0.005)


def test_cooks_distance_is_one_along_its_contours():
    leverages, heights = cook_contours(3, 4.0)[:, :-1].T
    assert_allclose(heights**2 * leverages / (3 * (1 - leverages)), 1)


def test_the_example_density_starts_as_the_bell():
    values, density = example_density("skewed", 0.0).T
    assert_allclose(density, np.exp(-(values**2) / 2), atol=0.01)
