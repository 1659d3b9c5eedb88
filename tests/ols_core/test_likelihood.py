import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, each_awkward_table, with_ones
from numpy.testing import assert_allclose
from scipy import stats

from ols_core import fit, likelihood, penalised, sampling
from ols_core.likelihood import Belief

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)
PRIOR = Belief.prior([5, 2], mean=[1, -1])


def test_densities_match_scipy():
    r = FIT.residuals
    assert_allclose(likelihood.gaussian_density(r, sigma=2), stats.norm.pdf(r, scale=2))
    assert_allclose(likelihood.laplace_density(r, scale=2), stats.laplace.pdf(r, scale=2))
    total = likelihood.laplace_log_likelihood(np.abs(r).mean(), scale=2, rows=50)
    assert total == pytest.approx(stats.laplace.logpdf(r, scale=2).sum())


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
    belief = PRIOR.given(FIT.design, Y, sigma=3)
    assert_allclose(belief.covariance, np.linalg.inv(precision))
    assert_allclose(precision @ belief.mean, [1 / 25, -1 / 4] + Y @ FIT.design / 9)


def test_rows_can_arrive_one_at_a_time_and_in_parts():
    belief = PRIOR
    for row, height in zip(FIT.design, Y, strict=True):
        before = np.linalg.det(belief.covariance)
        belief = belief.given(row, height, sigma=3, weight=0.3).given(row, height, sigma=3, weight=0.7)
        assert np.linalg.det(belief.covariance) < before
    assert_allclose(belief.draws(5), PRIOR.given(FIT.design, Y, sigma=3).draws(5))


def test_the_fan_of_lines_does_not_jump_as_a_row_fades_in():
    assert_allclose(PRIOR.given([1, 4], 9, sigma=3, weight=1e-12).draws(5), PRIOR.draws(5))


def test_the_one_sigma_ellipse_holds_39_per_cent():
    belief = PRIOR.given(FIT.design[:3], Y[:3], sigma=3)

    def distance(points):
        return np.sqrt(
            np.sum((points - belief.mean) @ np.linalg.inv(belief.covariance) * (points - belief.mean), -1)
        )

    assert_allclose(distance(belief.ellipses([1, 2])[1]), 2)
    assert np.mean(distance(belief.draws(20_000)) < 1) == pytest.approx(likelihood.ellipse_mass(1), abs=0.01)


@each_awkward_table
def test_the_peak_is_ridge(x, y):
    sigma = sampling.noise_level(fit(x, y))
    tau = sigma / x.std()
    belief = Belief.prior([np.inf, tau])
    for row, height in zip(with_ones(x), y, strict=True):
        belief = belief.given(row, height, sigma=sigma)
    data = penalised.Centred.of(x, y, standardise=False)
    expected = data.coefficients(penalised.ridge(data, penalty=(sigma / tau) ** 2))
    assert_allclose(with_ones(x) @ belief.mean, with_ones(x) @ expected, atol=1e-6 * sigma)
    assert np.isfinite(belief.ellipses([1])).all()


def test_what_is_undefined_is_named():
    with pytest.raises(ValueError, match="flat prior"):
        Belief.prior([np.inf, 1]).draws(1)
    with pytest.raises(ValueError, match="above zero"):
        likelihood.gaussian_density(1, sigma=0)
