import numpy as np
import pytest
from awkward_tables import X, Y

import ols_core
from ols_core.lessons.squares import NearbyLines, PileTotals, piled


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


@pytest.mark.parametrize("offset", [(0.3, -0.5), (-4, -0.5), (0, -0.5), (0, 0), (0, 1.7)])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("x", [X, np.arange(50.0) % 5], ids=["any", "some at the mean"])
def test_pile_totals_are_the_sums_over_the_rows(x, offset, sign):
    lines = NearbyLines.of(ols_core.fit(x, Y))
    residuals = Y - lines.predict(offset, x)
    found = PileTotals(lines, tilt=-0.5).total(np.array(offset), sign=sign)
    assert found == pytest.approx(residuals[sign * residuals > 0].sum(), abs=1e-9)


def test_the_slope_is_the_quotient_of_the_textbooks_two_sums():
    lines = NearbyLines.of(ols_core.fit(X, Y))
    assert lines.sum_of_products == pytest.approx((X - X.mean()) @ (Y - Y.mean()))
    assert lines.sum_of_x_squares == pytest.approx((X - X.mean()) @ (X - X.mean()))
