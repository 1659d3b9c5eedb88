import numpy as np
import pytest
from awkward_tables import AWKWARD, X, Y, classic, each_awkward_table, each_change_of_units
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.graphics.gofplots import ProbPlot

from ols_core import fit, quantiles, residuals
from olsanim.data import Dataset

pytestmark = pytest.mark.filterwarnings("error")

FIT = fit(X, Y)


def test_qq_points_match_statsmodels():
    found, reference = quantiles.qq(FIT), ProbPlot(FIT.residuals / FIT.residual_sd, a=0.5)
    assert_allclose(found.theoretical, reference.theoretical_quantiles)
    assert_allclose(found.observed, reference.sample_quantiles)
    assert_allclose(FIT.residuals[found.order] / FIT.residual_sd, found.observed)


def test_the_envelope_holds_the_stated_share_of_clean_samples():
    envelope = quantiles.qq(FIT, level=0.9)
    clean = [fit(X, y) for y in np.random.default_rng(5).standard_normal((400, 50))]
    points = np.sort([each.residuals / each.residual_sd for each in clean])
    inside = np.all((envelope.low <= points) & (points <= envelope.high), axis=1)
    assert inside.mean() == pytest.approx(0.9, abs=0.04)


def test_heavy_tails_leave_the_envelope():
    assert quantiles.qq(Dataset.builtin("engel").fit).outside.any()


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
    envelope = quantiles.qq(fitted)
    assert np.all(envelope.low <= envelope.high)


@pytest.mark.parametrize("name", ["default", "three rows", "exact line", "constant y", "timestamps"])
def test_no_alarm_without_evidence(name):
    assert not quantiles.qq(fit(*AWKWARD[name])).outside.any()


@each_change_of_units
def test_units_do_not_matter(x_unit, x_zero, y_unit):
    found, plain = quantiles.qq(fit(x_unit * X + x_zero, y_unit * Y)), quantiles.qq(FIT)
    assert_allclose([found.observed, found.high], [plain.observed, plain.high], atol=1e-8)


def test_clean_noise_is_seldom_accused():
    clean = np.random.default_rng(8).standard_normal((100, 50))
    assert sum(bool(residuals.patterns(fit(X, Y[0] * X + y))) for y in clean) <= 8


@pytest.mark.parametrize(
    ("draw", "args", "tails"),
    [("normal", (0, 1), None), ("standard_t", (2,), "heavy"), ("exponential", (1,), "skewed")],
)
def test_tails_are_named_by_their_shape(draw, args, tails):
    rng = np.random.default_rng(2)
    assert quantiles.qq(fit(rng.uniform(size=300), getattr(rng, draw)(*args, 300))).tails() == tails


def diagnosed(fitted):
    found = residuals.diagnose(fitted)
    return sorted(found.far), sorted(found.outliers), found.pattern


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("engel", ([], [], "fan")),
        ("cars", ([], [], None)),
        ("anscombe1", ([], [], None)),
        ("anscombe2", ([], [], "curve")),
        ("anscombe3", ([], [2], None)),
        ("anscombe4", ([7], [], None)),
    ],
)
def test_built_in_tables_get_their_textbook_diagnosis(table, expected):
    assert diagnosed(Dataset.builtin(table).fit) == expected


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (("forbes", "bp", "pres"), ([], [11], "curve")),
        (("galton", "parent", "child"), ([], [], None)),
        (("stars_cyg", "logTe", "loglight"), ([10, 19, 29, 33], [], None)),
    ],
)
def test_classic_tables_get_their_textbook_diagnosis(shared_data, table, expected):
    assert diagnosed(fit(*classic(shared_data, *table).T)) == expected


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (Y + 25 * np.isin(np.arange(50), [3, 20]), ([], [3, 20], None)),
        (Y + 300 * (X.max() == X), ([], [X.argmax()], None)),
        (np.exp(X), ([], [], "curve")),
        (X**2 + 0.01 * (np.arange(50) == 3), ([], [], "curve")),
    ],
)
def test_outliers_and_patterns_do_not_pass_for_each_other(y, expected):
    assert diagnosed(fit(X, y)) == expected


def test_sorting_by_y_does_not_make_runs():
    x, y = np.random.default_rng(1).standard_normal((2, 100))
    assert "runs" not in residuals.patterns(fit(x, np.sort(y)))


@each_awkward_table
def test_any_table_can_be_diagnosed(x, y):
    assert len(residuals.diagnose(fit(x, y)).flagged) <= max(1, len(y) // 6)
