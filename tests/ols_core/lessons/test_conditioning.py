import numpy as np
import pytest

from ols_core import correct_digits, fit
from ols_core.lessons.conditioning import (
    CollinearPair,
    ShiftExperiment,
    SolverTrial,
    condition_at,
    digits_left,
)


def table(seed, n=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, n)
    return x, 5 + (-1) ** seed * 2 * x + rng.normal(0, 3, n)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("penalty", [0, 3])
def test_the_pair_s_geometry_is_that_of_their_rows(seed, penalty):
    x, y = table(seed)
    pair, angle, perturbation = CollinearPair.of(x, y, seed=seed, lean=seed / 50), 0.2, np.array([0.05, -0.1])
    columns, standard = pair.columns(angle), (y - y.mean()) / y.std()
    assert np.corrcoef(columns.T)[0, 1] == pytest.approx(np.cos(angle))
    assert np.linalg.cond(columns) == pytest.approx(condition_at(angle))

    stacked = np.vstack([columns, penalty**0.5 * np.eye(2)])
    expected = np.linalg.lstsq(stacked, np.append(standard + pair.basis @ perturbation, (0, 0)))[0]
    assert np.allclose(pair.refit(angle, perturbation, penalty=penalty), expected)
    beta = np.array([0.3, -1.0])
    loss = np.sum((np.append(standard, (0, 0)) - stacked @ beta) ** 2) / 40
    assert pair.bowl(angle, penalty=penalty).loss(beta) == pytest.approx(loss)


def test_the_sensitivities_are_the_reciprocals_of_the_singular_values_until_a_penalty_is_added():
    pair = CollinearPair.of(*table(0))
    large, small = np.linalg.svd(pair.columns(0.2), compute_uv=False)
    assert pair.sensitivities(0.2).across == pytest.approx(40**0.5 / large)
    assert pair.sensitivities(0.2).along == pytest.approx(40**0.5 / small)
    assert pair.sensitivities(0.2, penalty=2).along == pytest.approx(40**0.5 * small / (small**2 + 2))


@pytest.mark.parametrize("n", [3, 40, 1000])
def test_the_normal_equations_lose_digits_twice_as_fast(n):
    pair, conditions = CollinearPair.of(*table(1, n)), np.geomspace(10, 1e7, 25)
    measured = pair.digits(conditions)
    for digits, power in zip(measured, (2, 1, 1), strict=True):
        assert abs(np.median(digits - digits_left(conditions, power=power))) < 2


@pytest.mark.parametrize("seed", range(4))
def test_a_shift_breaks_the_hand_made_inverse_and_centring_mends_it(seed):
    x, y = table(seed)
    experiment = ShiftExperiment.of(x, y)
    last, centred = experiment.trials[-1], experiment.centring[-1]
    assert np.array_equal(last.reference.x[:, 0], x + experiment.shifts[-1])
    assert last.normal_equations.is_visibly_wrong or not last.normal_equations.has_answer
    assert last.qr.miss < 1e-4
    assert last.trips_svd_cutoff
    assert not centred.trips_svd_cutoff
    assert min(centred.normal_equations.digits, centred.qr.digits) > 13
    assert centred.angle == pytest.approx(np.pi / 2)


def test_centring_cannot_bring_back_what_storing_the_shifted_column_rounded_away():
    x, y = table(0)
    experiment = ShiftExperiment.of(x, y)
    slope, stored = experiment.centring[-1].normal_equations.coefficients[1], x + experiment.shifts[-1]
    assert correct_digits(slope, fit(stored, y).coefficients[1]) > 13
    assert correct_digits(slope, fit(x, y).coefficients[1]) < 12


def test_a_column_that_is_already_far_out_is_still_shifted():
    x, y = table(0)
    assert len(ShiftExperiment.of(x + 1e12, y).shifts) > 1


def test_heights_are_the_lines_at_the_ends_of_x():
    trial = SolverTrial.of(np.array([0.0, 1, 2]), np.array([1.0, 3, 2]))
    assert np.allclose([trial.normal_equations.heights(), trial.qr.heights()], [1.5, 2.5])
    assert np.cos(trial.angle) == pytest.approx(3 / 15**0.5)
