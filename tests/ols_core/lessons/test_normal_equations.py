import numpy as np
import pytest
from awkward_tables import AWKWARD, X, Y, with_ones

import ols_core
from ols_core.lessons.normal_equations import Balance, left_to_settle, round_origin, telling_trio

each_shift = pytest.mark.parametrize("shift", [0, 1990, -4.5, -10])


@each_shift
def test_force_and_torque_are_the_sums_and_the_gradient(shift):
    balance = Balance.of(ols_core.fit(X + shift, Y))
    design, line = with_ones(X + shift - balance.hinge), balance.moved(0.4, -0.9)
    residuals = Y - design @ line
    assert balance.pull(line) == pytest.approx(design.T @ residuals)
    assert -2 / len(Y) * balance.pull(line) == pytest.approx(ols_core.Problem.of(design, Y).gradient(line))
    assert balance.loss(line) == pytest.approx(np.mean(residuals**2))
    assert balance.determinant == pytest.approx(np.linalg.det(design.T @ design))


@each_shift
@pytest.mark.parametrize("share", [1, 0.3, 0])
def test_squeezed_lines_and_contours_are_those_of_the_squeezed_rows(shift, share):
    fit = ols_core.fit(X + shift, Y)
    balance = Balance.of(fit).squeezed(share)
    design = with_ones(balance.mean + share * (X - X.mean()))
    y = design @ balance.optimum + fit.residuals
    for part in (0, 1):
        assert design[:, part] @ (y - design @ balance.without(part, 1.7)) == pytest.approx(0, abs=1e-7)
    losses = np.mean((y - balance.contours([9.0], reach=5)[0] @ design.T) ** 2, axis=1)
    assert losses == pytest.approx(fit.rss / len(y) + 9)


@pytest.mark.parametrize("seed", range(20))
def test_the_origin_is_near_enough_to_draw_from(seed):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=9) + rng.normal() * 10.0 ** rng.integers(-1, 6)) * 10.0 ** rng.uniform(-9, 9)
    assert 0.7 <= abs(x.mean() - round_origin(x)) / x.std() <= 2


def test_the_rod_starts_still_overshoots_and_comes_to_rest():
    left = np.array([left_to_settle(time) for time in np.linspace(0, 1, 1001)])
    assert left[1] == pytest.approx(1, abs=2e-4)
    assert left.min() < -0.3
    assert left[-1] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("name", [name for name, (_, y) in AWKWARD.items() if np.ptp(y)])
def test_a_trio_always_gives_two_lines(name):
    x, y = AWKWARD[name]
    trio = telling_trio(x, y, [0, 1, 2])
    assert len(set(trio)) == 3
    assert x[trio[1]] != x[trio[0]] != x[trio[2]]
