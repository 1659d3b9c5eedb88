import numpy as np
import pytest
from awkward_tables import X, Y, with_ones
from hypothesis import given
from hypothesis import strategies as st

from ols_core import penalised
from ols_core.held_out import LeaveOneOut
from ols_core.lessons.ridge import (
    Addition,
    Gain,
    LassoSweep,
    Simulation,
    Tradeoff,
    ValidationCurve,
    second_predictor,
    visible_penalty,
)
from ols_core.penalised import Centred, lasso, ridge

pytestmark = pytest.mark.filterwarnings("error")

COLUMNS = np.column_stack([X, X**2])
DATA = Centred.of(COLUMNS, Y)


@given(st.integers(0, 10**6))
def test_the_lasso_sweep_ends_with_one_slope_left(seed):
    rng = np.random.default_rng(seed)
    data = Centred.of(rng.normal(size=(12, 2)) @ rng.normal(size=(2, 2)), rng.normal(size=12))
    sweep = LassoSweep.of(data)
    assert np.count_nonzero(lasso(data, penalty=sweep.end)) == 1
    assert 0 < sweep.start < sweep.end


def test_the_default_penalty_can_be_seen():
    start = ridge(DATA, penalty=0)
    moved = ridge(DATA, penalty=visible_penalty(DATA)) - start
    assert np.linalg.norm(moved) > 0.19 * np.linalg.norm(start)
    assert penalised.shrinkage(DATA, penalty=visible_penalty(DATA))[-1] < 0.5


@pytest.mark.parametrize("sigma", [0.01, 2, 100])
def test_the_tradeoff_holds_the_least_total_error(sigma):
    simulation = Simulation(DATA, sigma)
    anywhere = simulation.errors(np.geomspace(1e-9, 1e3, 999)).total.min()
    assert simulation.errors(Tradeoff.of(simulation).best).total < 1.001 * anywhere


def test_both_steps_raise_the_rss_by_nine_variances():
    best = ridge(DATA, penalty=0)
    rises = [DATA.rss(best + step) - DATA.rss(best) for step in Simulation(DATA, 2).equal_cost_steps()]
    assert rises == pytest.approx([36, 36])


def test_fresh_residuals_are_perpendicular_to_the_columns():
    residuals = Simulation(DATA, 2).fresh_residuals(COLUMNS, draws=3)
    assert residuals @ with_ones(COLUMNS) == pytest.approx(0, abs=1e-9)
    assert residuals.std() == pytest.approx(2, rel=0.2)


def test_the_validation_curve_keeps_its_lowest_point():
    rows = LeaveOneOut.of(COLUMNS, Y)
    curve = ValidationCurve.of(rows)
    anywhere = min(rows.loss(penalty) for penalty in np.geomspace(1e-3, 1e3, 999))
    assert curve.loss_at(curve.best) == pytest.approx(anywhere, rel=1e-4)


def test_a_gain_is_clear_only_when_the_rows_agree_on_it():
    x = np.random.default_rng(0).normal(size=(40, 30))
    noise = np.random.default_rng(1).normal(size=40)
    assert ValidationCurve.of(LeaveOneOut.of(x, noise)).gain is Gain.CLEAR
    assert ValidationCurve.of(LeaveOneOut.of(COLUMNS, X + X**2)).gain is Gain.NONE
    assert ValidationCurve.of(LeaveOneOut.of(COLUMNS[:3], Y[:3])).gain is Gain.UNKNOWN


def test_a_predictor_with_two_values_gains_a_copy_that_is_not_a_multiple_of_it():
    x = np.arange(40.0) % 2
    added, addition = second_predictor(x)
    assert addition is Addition.NOISY_COPY
    assert 0.9 < np.corrcoef(x, added)[0, 1] < 0.99
