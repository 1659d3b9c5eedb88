import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, each_awkward_table, with_ones
from numpy.testing import assert_allclose
from scipy import stats

from ols_core import fit, likelihood, penalised, sampling
from ols_core.lessons.likelihood import Pivot
from ols_core.likelihood import Belief, Evidence, SlopeEvidence

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)
PRIOR = Belief.prior([5, 2], mean=[1, -1])


def test_densities_match_scipy():
    r = FIT.residuals
    for laplace, law in enumerate([stats.norm(scale=2), stats.laplace(scale=2**0.5)]):
        density, surprise = likelihood.noise_shape(r, sigma=2, laplace=laplace)
        assert law.std() == pytest.approx(2)
        assert_allclose(density, law.pdf(r))
        assert_allclose(surprise, law.logpdf(0) - law.logpdf(r))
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
    assert_allclose(belief.factor.T @ belief.factor, precision)
    assert_allclose(precision @ belief.mean, [1 / 25, -1 / 4] + Y @ FIT.design / 9)


@pytest.mark.parametrize("rows", [3, 50, 5000])
def test_evidence_is_the_rows_so_far(rows):
    rng = np.random.default_rng(rows)
    design, y = with_ones(rng.normal(size=rows)), rng.normal(size=rows)
    evidence = Evidence.of(design, y)
    assert len(evidence.counts) <= 111
    for seen in (1, 2, rows):
        expected = PRIOR.given(design[:seen], y[:seen], sigma=3)
        assert_allclose(evidence.update(PRIOR, rows=seen, sigma=3).draws(5), expected.draws(5))


def test_scant_evidence_waits_for_a_second_value_of_x():
    x, y = np.array([0, 0, 0, 0, 1.0]), np.array([1, 2, 3, 2, 9.0])
    few = SlopeEvidence.scant(Evidence.of(with_ones(x), y), sigma=1)
    assert_allclose([few.rows, few.slope, few.sd], [5, 7, 1.25**0.5])


def test_the_fan_of_lines_does_not_jump_as_a_row_fades_in():
    evidence = Evidence.of(FIT.design, Y)
    assert_allclose(evidence.update(PRIOR, rows=1e-12, sigma=3).draws(5), PRIOR.draws(5))
    quarter = PRIOR.given(FIT.design[0], Y[0], sigma=3).given(FIT.design[1], Y[1], sigma=6)
    assert_allclose(evidence.update(PRIOR, rows=1.25, sigma=3).draws(5), quarter.draws(5))


def test_a_pivoting_line_has_the_likelihood_of_its_residuals():
    pivot = Pivot.of(FIT, FIT)
    (height, slope), (median, _) = pivot.line(2.0), pivot.line(2.0, laplace=1)
    rise = Y - slope * (X - X.mean())
    assert pivot.log_likelihood(2.0, sigma=3) == pytest.approx(stats.norm.logpdf(rise, height, 3).sum())
    expected = stats.laplace.logpdf(rise, median, pivot.sigma / 2**0.5).sum()
    assert pivot.laplace_log_likelihood(2.0) == pytest.approx(expected)
    assert pivot.laplace_log_likelihood(pivot.absolute_slope + np.array([-1e-4, 0, 1e-4])).argmax() == 1


def test_the_one_sigma_ellipse_holds_39_per_cent():
    belief = PRIOR.given(FIT.design[:3], Y[:3], sigma=3)

    def distance(points):
        return np.linalg.norm((points - belief.mean) @ belief.factor.T, axis=-1)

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
        likelihood.noise_shape(1, sigma=0)
