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


def test_the_slopes_likelihood_has_the_standard_error_of_maximum_likelihood():
    likelihood = SlopeLikelihood.of(SlopeProfile.of(FIT))
    assert likelihood.sd == pytest.approx(stats.linregress(X, Y).stderr * (48 / 50) ** 0.5)


def test_the_fan_of_lines_does_not_jump_as_a_row_fades_in():
    factors = RunningFactors.of(FIT.design, Y)
    assert_allclose(factors.posterior(PRIOR, rows=1e-12, sigma=3).draws(5), PRIOR.draws(5))
    quarter = PRIOR.given(FIT.design[0], Y[0], sigma=3).given(FIT.design[1], Y[1], sigma=6)
    assert_allclose(factors.posterior(PRIOR, rows=1.25, sigma=3).draws(5), quarter.draws(5))


def test_a_profiled_line_has_the_likelihood_of_its_residuals():
    profile = SlopeProfile.of(FIT)
    height, slope = profile.line(2.0)
    expected = stats.norm.logpdf(Y - slope * (X - X.mean()), height, 3).sum()
    greatest = stats.norm.logpdf(FIT.residuals, 0, 3).sum()
    assert profile.log_likelihood(2.0, sigma=3) == pytest.approx(expected)
    assert profile.relative_likelihood(2.0, sigma=3) == pytest.approx(np.exp(expected - greatest))
