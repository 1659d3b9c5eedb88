import numpy as np
import pytest
from statsmodels.stats.outliers_influence import variance_inflation_factor

from ols_core import fit
from ols_core.lessons.conditioning import (
    CollinearPair,
    ShiftExperiment,
    SolverTrial,
    closest_to_first,
    condition_at,
    digits_left,
    inflation_at,
    inflation_factors,
    measure_digits,
    unit_columns,
)


def table(seed):
    """Two predictors, whose correlation is negative for an odd seed, and y."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 40)
    other = (-1) ** seed * x + rng.normal(0, 1, 40)
    return x, other, 5 + 2 * x + other + rng.normal(0, 3, 40)


def standard(column):
    return (column - column.mean()) / column.std()


def columns_of(pair, angle):
    return pair.basis @ unit_columns(angle).T


@pytest.mark.parametrize("seed", range(4))
def test_at_its_own_angle_the_pair_is_the_two_standardised_predictors(seed):
    x, other, y = table(seed)
    pair = CollinearPair.of(x, other, y)
    expected = np.column_stack([standard(x), (-1) ** seed * standard(other)])
    assert np.allclose(columns_of(pair, pair.own_angle), expected)
    assert pair.is_reversed == bool(seed % 2)
    design = np.column_stack([np.ones(40), x, other])
    assert inflation_at(pair.own_angle) == pytest.approx(variance_inflation_factor(design, 1))


def test_a_simulated_copy_leaves_x_as_it_is_and_tells_nothing_more_about_y():
    x, _, y = table(0)
    pair = CollinearPair.with_copy(x, y, angle=0.2, seed=3)
    assert np.allclose(columns_of(pair, 0.2)[:, 0], standard(x))
    assert np.allclose(pair.refit(0.2), (np.corrcoef(x, y)[0, 1], 0))


def test_among_several_predictors_the_closest_is_found_and_all_inflate_the_first():
    x, other, y = table(1)
    predictors = np.column_stack([x, y, other])
    assert closest_to_first(predictors) == 2
    design = np.column_stack([np.ones(40), predictors])
    expected = [variance_inflation_factor(design, column) for column in range(1, design.shape[1])]
    assert inflation_factors(predictors) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("penalty", [0, 3])
def test_the_geometry_of_a_pair_is_that_of_its_rows(seed, penalty):
    x, other, y = table(seed)
    pair = CollinearPair.of(x, other, y)
    angle = 0.2
    columns = columns_of(pair, angle)
    assert np.corrcoef(columns.T)[0, 1] == pytest.approx(np.cos(angle))
    assert np.linalg.cond(columns) == pytest.approx(condition_at(angle))

    perturbation = np.array([0.05, -0.1])
    stacked = np.vstack([columns, penalty**0.5 * np.eye(2)])
    expected = np.linalg.lstsq(stacked, np.append(standard(y) + pair.basis @ perturbation, (0, 0)))[0]
    assert np.allclose(pair.refit(angle, perturbation, penalty=penalty), expected)
    beta = np.array([0.3, -1.0])
    loss = np.sum((np.append(standard(y), (0, 0)) - stacked @ beta) ** 2) / 40
    assert pair.bowl(angle, penalty=penalty).loss(beta) == pytest.approx(loss)


def test_the_sensitivities_are_the_reciprocals_of_the_singular_values_until_a_penalty_is_added():
    pair = CollinearPair.of(*table(0))
    large, small = np.linalg.svd(columns_of(pair, 0.2), compute_uv=False)
    assert pair.sensitivities(0.2).across == pytest.approx(40**0.5 / large)
    assert pair.sensitivities(0.2).along == pytest.approx(40**0.5 / small)
    assert pair.sensitivities(0.2, penalty=2).along == pytest.approx(40**0.5 * small / (small**2 + 2))


@pytest.mark.parametrize("seed", range(3))
def test_the_normal_equations_lose_digits_twice_as_fast_and_so_does_qr_with_large_residuals(seed):
    conditions = np.geomspace(10, 1e7, 13)
    for digits, power in zip(measure_digits(conditions, seed=seed), (2, 1, 1, 2), strict=True):
        assert np.polyfit(np.log10(conditions), digits, 1)[0] == pytest.approx(-power, abs=0.3)
        assert abs(np.median(digits - digits_left(conditions, power=power))) < 2.5


@pytest.mark.parametrize("seed", range(4))
def test_a_shift_breaks_the_hand_made_inverse_and_centring_mends_it(seed):
    x, _, y = table(seed)
    experiment = ShiftExperiment.of(x, y)
    last = experiment.trials[-1]
    centred = experiment.centred
    assert last.normal_equations.is_visibly_wrong
    assert last.qr.miss < 1e-4
    assert min(centred.normal_equations.digits, centred.qr.digits) > 12
    assert centred.angle == pytest.approx(np.pi / 2)


def test_heights_are_the_lines_at_the_ends_of_x():
    trial = SolverTrial.of(fit([0.0, 1, 2], [1.0, 3, 2]))
    assert np.allclose([trial.normal_equations.heights, trial.qr.heights], [1.5, 2.5])
    assert np.cos(trial.angle) == pytest.approx(3 / 15**0.5)
