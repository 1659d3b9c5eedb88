import numpy as np
import pytest
from awkward_tables import AWKWARD, X, Y, classic, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.graphics.gofplots import ProbPlot

from ols_core import fit, residuals

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)


def test_qq_points_match_statsmodels():
    found, reference = residuals.qq(FIT), ProbPlot(FIT.residuals / FIT.residual_sd, a=0.5)
    assert_allclose(found.theoretical, reference.theoretical_quantiles)
    assert_allclose(found.observed, reference.sample_quantiles)
    assert_allclose(FIT.residuals[found.order] / FIT.residual_sd, found.observed)


def test_the_envelope_holds_the_stated_share_of_clean_samples():
    envelope = residuals.qq(FIT, level=0.9)
    clean = [fit(X, y) for y in np.random.default_rng(5).standard_normal((400, 50))]
    points = np.sort([each.residuals / each.residual_sd for each in clean])
    inside = np.all((envelope.low <= points) & (points <= envelope.high), axis=1)
    assert inside.mean() == pytest.approx(0.9, abs=0.04)


def test_heavy_tails_leave_the_envelope(shared_data):
    assert residuals.qq(fit(*classic(shared_data, "engel", "income", "foodexp").T)).outside.any()


def test_the_real_panel_moves_with_the_seed():
    assert {residuals.line_up(FIT, panels=4, seed=seed).real for seed in range(30)} == {0, 1, 2, 3}


@each_awkward_table
def test_decoys_could_be_residuals_of_the_same_fit(x, y):
    fitted = fit(x, y)
    found = residuals.line_up(fitted)
    assert_array_equal(found.residuals[found.real], fitted.residuals)
    assert_allclose(np.sum(found.residuals**2, axis=1), fitted.rss)
    columns = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()])
    assert_allclose(found.residuals @ columns, 0, atol=1e-7 * np.sqrt(fitted.rss))
    envelope = residuals.qq(fitted)
    assert np.all(envelope.low <= envelope.high)


@pytest.mark.parametrize("name", ["default", "three rows", "exact line", "constant y", "timestamps"])
def test_no_alarm_without_evidence(name):
    assert not residuals.qq(fit(*AWKWARD[name])).outside.any()


@each_change_of_units
def test_units_do_not_matter(x_unit, x_zero, y_unit):
    found, plain = residuals.qq(fit(x_unit * X + x_zero, y_unit * Y)), residuals.qq(FIT)
    assert_allclose([found.observed, found.high], [plain.observed, plain.high], atol=1e-8)


@pytest.mark.parametrize("pattern", ["curve", "fan", "runs"])
def test_a_specimen_shows_its_pattern_only_once_it_has_grown(pattern):
    assert residuals.patterns(residuals.specimen(pattern, 0.0)) == ()
    assert residuals.patterns(residuals.specimen(pattern, 1.0))[0] == pattern


def test_clean_noise_is_seldom_accused():
    clean = np.random.default_rng(8).standard_normal((100, 50))
    assert sum(bool(residuals.patterns(fit(X, Y[0] * X + y))) for y in clean) <= 8
