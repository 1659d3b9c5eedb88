import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table

from ols_core import fit, influence
from ols_core.lessons.influence import AddedPoint, NotableRows, example_outliers
from ols_core.steering import LineSummary

pytestmark = pytest.mark.filterwarnings("error")


@each_awkward_table
def test_the_far_outlier_matters_more_than_the_central_one(x, y):
    line = fit(x, y)
    central, far = (AddedPoint(LineSummary.of(line), place) for place in example_outliers(line))
    assert far.cooks_distance > central.cooks_distance > 0


@each_awkward_table
def test_a_point_on_the_line_has_no_influence(x, y):
    line = LineSummary.of(fit(x, y))
    assert AddedPoint(line, line.at(x.max() + np.ptp(x))).cooks_distance == 0


def test_an_invented_point_is_not_the_only_negative_y():
    assert example_outliers(fit([1, 2, 3, 4, 5], [0, 9, 1, 8, 3]))[1][1] > 0


def test_copies_share_their_leverage():
    leverage, _ = AddedPoint(LineSummary.of(fit(X, Y)), np.array([1e6, 0])).copies_on_map(4).T
    assert leverage == pytest.approx([1, 1 / 2, 1 / 3, 1 / 4])


@pytest.mark.parametrize(
    ("x", "y", "rows"),
    [
        ([2, 2, 2, 2, 9], [1, 3, 2, 5, 4], {4}),
        ([*X, 20, 20, 20], [*Y, 20, 20, 20], {50, 51, 52}),
        ([1, 2, 3, 4], [2, 4, 6, 8], set()),
    ],
    ids=["leverage 1", "a masked group", "an exact fit"],
)
def test_the_most_telling_rows(x, y, rows):
    assert set(NotableRows.of(influence(fit(x, y))).most_telling) == rows
