import numpy as np
import pytest
from awkward_tables import X, Y, with_ones
from numpy.testing import assert_allclose
from scipy import stats

from ols_core import fit
from ols_core.lessons.likelihood import RunningFactors, SlopeLikelihood, SlopeProfile, noise_log_density
from ols_core.likelihood import GaussianPosterior

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)
PRIOR = GaussianPosterior.prior([5, 2], mean=[1, -1])


@pytest.mark.parametrize(("laplace", "law"), [(0, stats.norm(scale=2)), (1, stats.laplace(scale=2**0.5))])
def test_densities_match_scipy(laplace, law):
    assert law.std() == pytest.approx(2)
    assert_allclose(noise_log_density(FIT.residuals, sigma=2, laplace=laplace), law.logpdf(FIT.residuals))


@pytest.mark.parametrize("rows", [3, 50, 5000])
def test_running_factors_are_the_rows_so_far(rows):
    rng = np.random.default_rng(rows)
    design, y = with_ones(rng.normal(size=rows)), rng.normal(size=rows)
    factors = RunningFactors.of(design, y)
    assert len(factors.counts) <= 111
    for seen in (1, 2, rows):
        expected = PRIOR.given(design[:seen], y[:seen], sigma=3)
        assert_allclose(factors.posterior(PRIOR, rows=seen, sigma=3).draws(5), expected.draws(5))


def test_the_few_rows_wait_for_a_second_value_of_x():
    x, y = np.array([0, 0, 0, 0, 1.0]), np.array([1, 2, 3, 2, 9.0])
    few = SlopeLikelihood.of_few_rows(RunningFactors.of(with_ones(x), y), sigma=1)
    assert_allclose([few.rows, few.slope, few.sd], [5, 7, 1.25**0.5])


def test_the_fan_of_lines_does_not_jump_as_a_row_fades_in():
    factors = RunningFactors.of(FIT.design, Y)
    assert_allclose(factors.posterior(PRIOR, rows=1e-12, sigma=3).draws(5), PRIOR.draws(5))
    quarter = PRIOR.given(FIT.design[0], Y[0], sigma=3).given(FIT.design[1], Y[1], sigma=6)
    assert_allclose(factors.posterior(PRIOR, rows=1.25, sigma=3).draws(5), quarter.draws(5))


def test_a_profiled_line_has_the_likelihood_of_its_residuals():
    profile = SlopeProfile.of(FIT, FIT)
    height, slope = profile.line(2.0)
    median, _ = profile.line(2.0, laplace=1)
    rise = Y - slope * (X - X.mean())
    assert profile.log_likelihood(2.0, sigma=3) == pytest.approx(stats.norm.logpdf(rise, height, 3).sum())
    expected = stats.laplace.logpdf(rise, median, profile.sigma / 2**0.5).sum()
    assert profile.laplace_log_likelihood(2.0) == pytest.approx(expected)
    assert profile.laplace_log_likelihood(profile.absolute_slope + np.array([-1e-4, 0, 1e-4])).argmax() == 1
