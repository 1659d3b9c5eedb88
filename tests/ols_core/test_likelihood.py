import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, each_awkward_table, with_ones
from numpy.testing import assert_allclose
from scipy import stats

from ols_core import fit, likelihood, penalised, sampling
from ols_core.likelihood import GaussianPosterior

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)
PRIOR = GaussianPosterior.prior([5, 2], mean=[1, -1])


def test_the_laplace_likelihood_matches_scipy():
    total = likelihood.laplace_log_likelihood(np.abs(FIT.residuals).mean(), scale=2, rows=50)
    assert total == pytest.approx(stats.laplace.logpdf(FIT.residuals, scale=2).sum())


def test_the_likeliest_sigma():
    sigma = likelihood.ml_sigma(FIT)
    assert (round(sigma, 3), round(FIT.residual_sd, 3)) == (2.268, 2.315)
    heights = likelihood.gaussian_log_likelihood(
        FIT.problem.minimum, sigma=sigma * np.array([0.99, 1, 1.01]), rows=50
    )
    assert heights.argmax() == 1
    assert heights[1] == pytest.approx(sm.OLS(Y, with_ones(X)).fit().llf)


def test_the_posterior_is_the_closed_form():
    precision = np.diag([1 / 25, 1 / 4]) + FIT.design.T @ FIT.design / 9
    posterior = PRIOR.given(FIT.design, Y, sigma=3)
    assert_allclose(posterior.factor.T @ posterior.factor, precision)
    assert_allclose(precision @ posterior.mean, [1 / 25, -1 / 4] + Y @ FIT.design / 9)


def test_the_one_sigma_ellipse_holds_39_per_cent():
    posterior = PRIOR.given(FIT.design[:3], Y[:3], sigma=3)

    def distance(points):
        return np.linalg.norm((points - posterior.mean) @ posterior.factor.T, axis=-1)

    assert_allclose(distance(posterior.ellipses([1, 2])[1]), 2)
    assert np.mean(distance(posterior.draws(20_000)) < 1) == pytest.approx(
        likelihood.ellipse_mass(1), abs=0.01
    )


@each_awkward_table
def test_the_peak_is_ridge(x, y):
    sigma = sampling.noise_level(fit(x, y))
    tau = sigma / x.std()
    posterior = GaussianPosterior.prior([np.inf, tau])
    for row, height in zip(with_ones(x), y, strict=True):
        posterior = posterior.given(row, height, sigma=sigma)
    data = penalised.Centred.of(x, y, standardise=False)
    expected = data.coefficients(penalised.ridge(data, penalty=(sigma / tau) ** 2))
    assert_allclose(with_ones(x) @ posterior.mean, with_ones(x) @ expected, atol=1e-6 * sigma)
    assert np.isfinite(posterior.ellipses([1])).all()


def test_what_is_undefined_is_named():
    with pytest.raises(ValueError, match="flat prior"):
        GaussianPosterior.prior([np.inf, 1]).draws(1)
    with pytest.raises(ValueError, match="above zero"):
        likelihood.gaussian_log_likelihood(1, sigma=0)
