import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import AWKWARD, X, Y, classic, with_ones
from numpy.testing import assert_allclose

from ols_core import fit
from ols_core.projection import GrowingTable, Triad, clearest_rows, share_without_first

pytestmark = pytest.mark.filterwarnings("error")

ORIGIN = np.zeros(3)
VARIED = {name: table for name, table in AWKWARD.items() if np.ptp(table[1])}


def grown(x, y, listed=None):
    first = clearest_rows(x if x.ndim == 1 else x[:, 0], y)
    return GrowingTable.of(fit(x, y), first=first, then=np.arange(listed or len(y))), first


def test_three_dimensions_keep_every_length_and_angle():
    columns = np.column_stack([with_ones(X), Y])
    triad = Triad.of(columns)
    vectors = np.vstack([triad.columns, triad.y])
    assert_allclose(vectors @ vectors.T, columns.T @ columns)
    assert_allclose(triad.coefficients, [7.241723, 2.444142], atol=1e-6)
    assert round(triad.angle_from(ORIGIN), 1) == 6.7
    assert round(triad.angle_from(triad.mean)) == 18

    misses = Y - with_ones(X) @ [3, 1]
    assert triad.gap([3, 1]) == pytest.approx(np.linalg.norm(misses))
    assert_allclose(triad.leaning(np.array([3, 1])), [misses.sum(), X @ misses])


@pytest.mark.parametrize("sign", [1, -1])
def test_the_squares_are_the_sums_of_squares_and_face_outwards(sign):
    triad, reference = Triad.of(np.column_stack([with_ones(X), sign * Y])), sm.OLS(Y, with_ones(X)).fit()
    sums = triad.sums_of_squares(triad.mean)
    assert_allclose(sums, [reference.centered_tss, reference.ess, reference.ssr])
    assert triad.share_explained(triad.mean) == pytest.approx(reference.rsquared)
    centre = (triad.y + triad.mean + triad.foot) / 3
    for square, area in zip(triad.squares(), sums, strict=True):
        sides = square - np.roll(square, 1, axis=0)
        assert_allclose(np.sum(sides**2, axis=1), area)
        assert (square[3] - square[0]) @ (square[0] - centre) > 0


def test_each_row_has_its_own_axis_in_the_opening_picture():
    table, first = grown(X, Y)
    triad = table.triad()
    assert triad.angle_from(ORIGIN) > 20
    assert_allclose(table.axes @ table.axes.T, np.eye(3), atol=1e-12)
    assert_allclose(table.axes @ triad.y + table.origin[1], Y[first])
    assert_allclose(
        triad.legs(triad.foot, table.axes) @ table.axes.T,
        np.diag(fit(X[first], Y[first]).residuals),
        atol=1e-12,
    )


@pytest.mark.parametrize(("rows", "listed"), [(7.25, 50), (50, 50), (35, 20), (50, 20)])
def test_every_moment_of_growth_is_a_weighted_fit(rows, listed):
    table, first = grown(X, Y, listed)
    order = [*first, *np.setdiff1d(np.arange(listed), first)]
    weights = np.full(50, max(0, rows - len(order)) / max(1, 50 - len(order)))
    weights[order] = np.clip(rows - np.arange(len(order)), 0, 1)
    reference = fit(X - table.origin[0], Y - table.origin[1], weights=weights)
    assert_allclose(table.triad(rows).coefficients, reference.coefficients)
    assert table.triad(rows).height ** 2 == pytest.approx(reference.rss)


def test_several_predictors_give_the_full_and_the_partial_r_squared(shared_data):
    columns = classic(shared_data, "stackloss", "AirFlow", "WaterTemp", "AcidConc", "stackloss")
    x, y = columns[:, :3], columns[:, 3]
    triad, reference = grown(x, y)[0].triad(21, mixed=1), sm.OLS(y, with_ones(x)).fit()
    assert triad.share_explained(triad.mean) == pytest.approx(reference.rsquared)
    corner, t = triad.corner_for(share_without_first(fit(x, y))), reference.tvalues[1]
    assert triad.share_explained(corner) == pytest.approx(t**2 / (t**2 + reference.df_resid))


@pytest.mark.parametrize(("x", "y"), VARIED.values(), ids=VARIED)
def test_awkward_tables_open_off_the_plane_and_end_at_the_fit(x, y):
    table, first = grown(x, y)
    assert len(set(x[first])) == min(3, len(set(x)))
    assert table.triad().angle_from(ORIGIN) > 4
    whole = table.triad(len(y), lifted=0)
    assert whole.share_explained(whole.mean) == pytest.approx(fit(x, y).r_squared, abs=1e-9)
    assert (whole.height == 0) == fit(x, y).exact == bool(table.lift)


def test_rows_with_one_x_are_refused():
    with pytest.raises(ValueError, match="span no plane"):
        GrowingTable.of(fit([1, 1, 1, 2], [1, 2, 3, 4]), first=[0, 1, 2], then=[3])
