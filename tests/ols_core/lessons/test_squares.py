import numpy as np
import pytest
from awkward_tables import X, Y

import ols_core
from ols_core.lessons.squares import Lines, Mosaic, corners, piled, reshaped, typical_rows


@pytest.mark.parametrize("move", [(0, 0), (0.3, -0.5), (0, 2), (-1, 0)])
def test_a_move_agrees_with_the_line_worked_out_by_hand(move):
    lines = Lines.of(ols_core.fit(X, Y))
    height, slope = lines.height_and_slope(move)
    residuals = Y - height - slope * (X - X.mean())
    assert lines.residuals(move) == pytest.approx(residuals)
    assert lines.total(move) == pytest.approx(residuals @ residuals)
    assert lines.signed_total(move) == pytest.approx(residuals.sum(), abs=1e-9)


def test_the_flat_line_gives_r_squared():
    lines = Lines.of(ols_core.fit(X, Y))
    assert lines.height_and_slope(lines.flat) == pytest.approx([Y.mean(), 0])
    assert 1 - lines.total((0, 0)) / lines.total(lines.flat) == pytest.approx(0.905, abs=5e-4)


@pytest.mark.parametrize("seed", range(8))
def test_tiles_fill_the_square_without_overlap_whatever_the_areas(seed):
    rng = np.random.default_rng(seed)
    planned, areas = rng.normal(size=(2, 3 + 9 * seed)) ** 4
    planned[0] = areas[1] = 0
    tiles = Mosaic.of(planned).tiles(areas)
    low, high = tiles[:, :2] - tiles[:, 2:] / 2, tiles[:, :2] + tiles[:, 2:] / 2
    shared = np.maximum(np.minimum(high, high[:, None]) - np.maximum(low, low[:, None]), 0).prod(axis=2)
    assert shared == pytest.approx(np.diag(areas / areas.sum()), abs=1e-12)
    assert low.min() > -1e-12
    assert high.max() < 1 + 1e-12


def test_planned_tiles_are_nearly_square():
    areas = ols_core.fit(X, Y).residuals ** 2
    sides = Mosaic.of(areas).tiles(areas)[:, 2:]
    assert np.median(sides.max(axis=1) / sides.min(axis=1)) < 1.5


def test_no_area_makes_no_tiles():
    assert not Mosaic.of(np.zeros(5)).tiles(np.zeros(5)).any()


def test_reshaping_and_turning_keep_the_area():
    amounts = np.linspace(0, 1, 7)
    sizes = reshaped(np.full((7, 2), 6.0), np.tile([4.0, 9.0], (7, 1)), amounts)
    x, y = corners(np.hstack([np.ones((7, 2)), sizes]), amounts).T
    assert (x * np.roll(y, -1, axis=0) - y * np.roll(x, -1, axis=0)).sum(axis=0) / 2 == pytest.approx(36)


def test_the_piles_of_the_best_line_are_level():
    residuals = ols_core.fit(X, Y).residuals
    tops = piled(residuals)
    assert tops[residuals > 0].max() == pytest.approx(tops[residuals < 0].max())


def test_typical_rows_have_nearly_the_whole_table_s_line():
    rng = np.random.default_rng(1)
    x = rng.normal(50, 9, 5000)
    y = x + rng.normal(0, 9, 5000)
    rows = typical_rows(x, y, 40)
    part, whole = ols_core.fit(x[rows], y[rows]), ols_core.fit(x, y)
    assert len(set(rows)) == 40
    assert part.coefficients[1] == pytest.approx(whole.coefficients[1], rel=0.06)
    assert part.r_squared == pytest.approx(whole.r_squared, abs=0.05)


def test_typical_rows_vary_even_when_one_row_in_many_differs():
    x = np.zeros(200_000)
    y = x.copy()
    x[7], y[9] = 1, 1
    rows = typical_rows(x, y, 4, tries=20)
    assert np.ptp(x[rows]) == np.ptp(y[rows]) == 1
