import numpy as np
import pytest
from awkward_tables import X, Y

import ols_core
from olsanim.stage.panels.mosaic import Mosaic, corners, reshaped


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
