import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, each_awkward_table, with_ones
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import toeplitz
from sklearn.linear_model import Ridge

from ols_core import fit, sampling
from ols_core.sampling import Simulation, end_point_weights, line_weights

pytestmark = pytest.mark.filterwarnings("error")

FAN = sampling.heteroscedastic_sd(X, sigma=2.5, ratio=10)


def simulation(**options):
    return Simulation.of(X, **{"truth": [7, 2.5], "sd": 2.5, "draws": 4000, **options})


@pytest.mark.parametrize("correlation", [0, 0.8, -0.5])
def test_noise_has_the_stated_covariance(correlation):
    drawn = sampling.noise(7, draws=40_000, correlation=correlation)
    assert_allclose(np.cov(drawn.T), toeplitz(correlation ** np.arange(7)), atol=0.03)
    assert_array_equal(drawn[:2], sampling.noise(7, draws=2, correlation=correlation))


def test_the_weights_are_the_fits_they_name():
    assert_allclose(line_weights(X) @ Y, [7.241723, 2.444142], atol=1e-6)
    assert_allclose(line_weights(X, sd=FAN) @ Y, fit(X, Y, weights=FAN**-2).coefficients)
    reference = Ridge(100).fit(X[:, None], Y)
    assert_allclose(line_weights(X, penalty=100) @ Y, [reference.intercept_, *reference.coef_])
    ends = [X.argmin(), X.argmax()]
    assert_allclose(with_ones(X[ends]) @ end_point_weights(X) @ Y, Y[ends])


def test_the_rival_is_centred_but_three_times_as_wide():
    plain, ours, rival = simulation(), line_weights(X), end_point_weights(X)
    assert_allclose(plain.expectation(rival), [7, 2.5])
    assert round(plain.sampling_sd(rival)[1] / plain.sampling_sd(ours)[1]) == 3
    assert_allclose((rival - ours) @ ours.T, 0, atol=1e-15)


@pytest.mark.parametrize("weights", [line_weights(X), end_point_weights(X), line_weights(X, penalty=50)])
def test_the_estimates_have_the_exact_centre_and_spread(weights):
    broken = simulation(sd=FAN, correlation=0.7)
    cloud = broken.estimates(weights)
    assert_allclose(cloud, (broken.mean + broken.errors) @ weights.T, atol=1e-12)
    assert_allclose(cloud.std(axis=0), broken.sampling_sd(weights), rtol=0.04)
    assert np.all(
        np.abs(cloud.mean(axis=0) - broken.expectation(weights)) < 0.06 * broken.sampling_sd(weights)
    )


def test_breaking_the_assumptions():
    unequal, plain, ours = simulation(sd=FAN), simulation(), line_weights(X)
    assert unequal.sampling_sd(line_weights(X, sd=FAN))[1] < 0.8 * unequal.sampling_sd(ours)[1]
    assert plain.intervals().missed.sum() == pytest.approx(200, abs=40)
    assert simulation(correlation=0.8).intervals().missed.sum() > 1200
    shrunk = line_weights(X, penalty=50)
    assert plain.expectation(shrunk)[1] < 2.4
    assert plain.sampling_sd(shrunk)[1] < plain.sampling_sd(ours)[1]


def test_the_mean_squared_error_is_that_of_many_draws():
    faint = simulation(truth=[7, 0.15])
    ridge = line_weights(X, penalty=280)
    slopes = faint.estimates(ridge)[:, 1]
    assert np.mean((slopes - 0.15) ** 2) == pytest.approx(faint.mean_squared_error(ridge)[1], rel=0.08)


@pytest.mark.parametrize("correlation", [-0.8, 0, 0.8])
def test_the_reported_standard_error_is_that_of_many_draws(correlation):
    correlated = simulation(correlation=correlation)
    reported = np.sqrt(np.mean(correlated.intervals().standard_errors ** 2))
    assert correlated.reported_standard_error() == pytest.approx(reported, rel=0.02)


@pytest.mark.parametrize(("sd", "too_large"), [(FAN, False), (3 - np.abs(X - 5) / 2, True)])
def test_unequal_noise_can_bend_the_reported_error_either_way(sd, too_large):
    unequal = simulation(sd=sd)
    reported = np.sqrt(np.mean(unequal.intervals().standard_errors ** 2))
    assert (reported > unequal.sampling_sd(line_weights(X))[1]) == too_large


def test_intervals_match_statsmodels():
    few = simulation(draws=10)
    found = few.intervals(level=0.5)
    low, high = np.transpose([sm.OLS(y, with_ones(X)).fit().conf_int(0.5)[1] for y in few.mean + few.errors])
    assert_allclose([found.low, found.high], [low, high])
    assert_array_equal(found.missed, (low > 2.5) | (high < 2.5))


@each_awkward_table
def test_awkward_tables_keep_the_theorem(x, y):
    fitted = fit(x, y)
    simulated = Simulation.of(x, truth=fitted.coefficients, sd=sampling.noise_level(fitted), draws=20_000)
    ours, rival = line_weights(x), end_point_weights(x)
    assert np.all(np.abs(simulated.expectation(ours) - simulated.truth) < 1e-9 * simulated.sampling_sd(ours))
    assert np.all(simulated.sampling_sd(ours) <= simulated.sampling_sd(rival))
    assert simulated.intervals().missed.sum() == pytest.approx(1000, abs=100)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="two different"):
        line_weights([7, 7, 7])
    with pytest.raises(ValueError, match="correlation"):
        simulation(correlation=1)
    with pytest.raises(ValueError, match="three rows"):
        Simulation.of([1, 2], truth=[0, 1], sd=1).intervals()
