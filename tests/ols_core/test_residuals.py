import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from statsmodels.graphics.gofplots import ProbPlot
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

from ols_core import fit, quantiles, residuals
from olsanim.data import Dataset

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)


@pytest.mark.parametrize("table", ["engel", "penguins", "crime", "stackloss"])
def test_the_tests_match_statsmodels(table):
    data = Dataset.builtin(table)
    reference = sm.OLS(data.y, sm.add_constant(data.x)).fit()
    found = residuals.diagnose(data.fit)
    assert_allclose(found.breusch_pagan, het_breuschpagan(reference.resid, reference.model.exog)[:2])
    for robust, covariance in ((True, "HC3"), (False, "nonrobust")):
        expected = linear_reset(reference, 2, use_f=True, cov_type=covariance).pvalue
        assert_allclose(found.reset(robust=robust).p_value, expected, rtol=1e-5)
    assert_allclose(found.durbin_watson.statistic, sm.stats.durbin_watson(reference.resid))
    assert_allclose(found.normality.p_value, stats.shapiro(reference.resid).pvalue, rtol=1e-5)
    assert_allclose(found.cooks_distance, reference.get_influence().cooks_distance[0])
    corrected = reference.outlier_test()[:, 2]
    assert set(found.outliers) == set(np.flatnonzero(corrected < 0.05))
    assert found.outlier == (corrected.argmin() if corrected.min() < 0.05 else None)


def test_the_durbin_watson_p_value_is_the_share_of_clean_samples_that_go_as_far():
    data = Dataset.builtin("stackloss")
    clean = residuals.line_up(data.fit, panels=5000).residuals
    simulated = np.sum(np.diff(clean) ** 2, axis=1) / data.fit.rss
    found = residuals.diagnose(data.fit).durbin_watson
    assert found.p_value == pytest.approx(2 * np.mean(simulated < found.statistic), abs=0.02)


def test_runs_are_looked_for_in_time_order_and_not_where_rows_are_sorted_by_y():
    wave = fit(X, X + np.sin(3 * X))
    assert "runs" in residuals.diagnose(wave, times=X).faults
    assert "runs" not in residuals.diagnose(wave).faults
    assert not residuals.diagnose(fit(X, np.sort(Y))).durbin_watson.is_possible


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("anscombe1", set()),
        ("anscombe2", {"curve"}),
        ("anscombe3", {"not_normal", "outlier", "influential"}),
        ("anscombe4", {"influential"}),
    ],
)
def test_anscombes_tables_get_their_textbook_diagnosis(table, expected):
    assert (
        set(residuals.diagnose(Dataset.builtin(table).fit).faults) - {"runs"} == expected
    )  # the rows have no order


def test_too_few_rows_are_not_judged():
    found = residuals.diagnose(fit([1, 2, 3, 4], [1, 2.1, 2.5, 5]))
    assert not found.can_be_judged
    assert set(found.faults) <= {"influential"}


def test_many_residuals_are_tested_by_jarque_and_bera():
    values = np.random.default_rng(0).standard_t(30, 6000)
    assert quantiles.normality(values) == ("jarque_bera", pytest.approx(sm.stats.jarque_bera(values)[1]))


def test_qq_points_match_statsmodels_and_some_rows_keep_their_ranks_among_all():
    found = quantiles.qq(FIT)
    reference = ProbPlot(FIT.residuals, a=0.5)
    assert_allclose(found.theoretical, reference.theoretical_quantiles)
    assert_allclose(found.observed, reference.sample_quantiles)
    some = quantiles.qq(FIT, rows=found.order[[30, 4]])
    assert_allclose(some.theoretical, found.theoretical[[4, 30]])


def test_the_envelope_holds_the_stated_share_of_normal_points():
    envelope = quantiles.qq(FIT, level=0.9)
    points = FIT.residual_sd * np.sort(np.random.default_rng(5).standard_normal((2000, 50)))
    assert_allclose(np.mean((envelope.low <= points) & (points <= envelope.high), axis=0), 0.9, atol=0.03)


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


@each_change_of_units
def test_units_do_not_matter(x_unit, x_zero, y_unit):
    def outcomes(fitted):
        found = residuals.diagnose(fitted)
        return [*found.breusch_pagan, *found.reset(), *found.durbin_watson, found.normality.p_value]

    assert_allclose(outcomes(fit(x_unit * X + x_zero, y_unit * Y)), outcomes(FIT), rtol=1e-5)
