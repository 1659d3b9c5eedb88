import numpy as np
import pytest
from awkward_tables import X, Y

import ols_core
from ols_core.lessons.squares import NearbyLines, pile_total, piled, typical_rows


@pytest.mark.parametrize("offset", [(0, 0), (0.3, -0.5), (0, 2), (-1, 0)])
def test_an_offset_agrees_with_the_line_worked_out_by_hand(offset):
    lines = NearbyLines.of(ols_core.fit(X, Y))
    height, slope = lines.height_and_slope(offset)
    residuals = Y - height - slope * (X - X.mean())
    assert lines.residuals(offset) == pytest.approx(residuals)
    assert lines.sum_of_squares(offset) == pytest.approx(residuals @ residuals)
    assert lines.sum_of_residuals(offset) == pytest.approx(residuals.sum(), abs=1e-9)


def test_the_flat_line_gives_r_squared():
    lines = NearbyLines.of(ols_core.fit(X, Y))
    assert lines.height_and_slope(lines.flat) == pytest.approx([Y.mean(), 0])
    assert 1 - lines.sum_of_squares((0, 0)) / lines.sum_of_squares(lines.flat) == pytest.approx(
        0.905, abs=5e-4
    )


def test_the_piles_of_the_best_line_are_level():
    residuals = ols_core.fit(X, Y).residuals
    tops = piled(residuals)
    assert tops[residuals > 0].max() == pytest.approx(tops[residuals < 0].max())
    assert pile_total(residuals, sign=1) == pytest.approx(np.abs(residuals).sum() / 2)
    assert pile_total(residuals, sign=-1) == pytest.approx(-np.abs(residuals).sum() / 2)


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
