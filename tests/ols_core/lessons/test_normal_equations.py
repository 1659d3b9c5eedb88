import numpy as np
import pytest
from awkward_tables import AWKWARD, X, Y, with_ones

import ols_core
from ols_core.lessons.normal_equations import (
    Load,
    SpringModel,
    damped_displacement,
    three_example_rows,
)

each_shift = pytest.mark.parametrize("shift", [0, 1990, -4.5, -10])


@each_shift
def test_force_and_torque_are_the_sums(shift):
    model = SpringModel.of(ols_core.fit(X + shift, Y))
    design, line = with_ones(X + shift), model.moved(0.4, -0.9)
    residuals = Y - design @ model.rescaling.to_original(line)
    assert model.loads(line) == pytest.approx(design.T @ residuals)
    assert model.rss(line) == pytest.approx(residuals @ residuals)
    assert model.determinant == pytest.approx(np.linalg.det(design.T @ design))


@each_shift
@pytest.mark.parametrize("share", [1, 0.3, 0])
def test_squeezed_lines_and_contours_are_those_of_the_squeezed_rows(shift, share):
    fit = ols_core.fit(X + shift, Y)
    model = SpringModel.of(fit).squeezed(share)
    x = model.mean + share * (X - X.mean())
    centred = with_ones(x - model.mean)
    y = centred @ model.optimum + fit.residuals
    assert model.squeeze_rows(X + shift, Y, share) == pytest.approx(np.column_stack([x, y]))
    for load in Load:
        line = model.lines_without(load, 1.7, slope_unit=2)
        assert with_ones(x)[:, load] @ (y - centred @ line) == pytest.approx(0, abs=1e-6)
    losses = np.mean((y - model.contours([9.0], reach=5)[0] @ centred.T) ** 2, axis=1)
    assert losses == pytest.approx(fit.rss / len(y) + 9)


def test_the_rod_starts_still_overshoots_and_comes_to_rest():
    left = np.array([damped_displacement(time) for time in np.linspace(0, 1, 1001)])
    assert left[1] == pytest.approx(1, abs=2e-4)
    assert left.min() < -0.3
    assert left[-1] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("name", [name for name, (_, y) in AWKWARD.items() if np.ptp(y)])
def test_the_example_rows_always_give_two_lines(name):
    x, y = AWKWARD[name]
    rows = three_example_rows(x, y, [0, 1, 2])
    assert len(set(rows)) == 3
    assert x[rows.far] != x[rows.anchor] != x[rows.middle]
