import math

import pytest

from ols_core.figures import shared_figures, written


@pytest.mark.parametrize(
    ("found", "exact", "shared"),
    [
        (2.444115557748987, 2.444141500963275, 5),
        (2.444141501145048, 2.444141499873251, 7),
        (2.444141500963275, 2.444141500963275, 16),
        (1.9999999999999996, 2.0, 14),
        (-3e-16, 0.0, 16),
        (24.4, 2.44, 0),
        (math.nan, 2.44, 0),
    ],
)
def test_shared_figures_are_those_that_a_reader_sees_match_except_across_a_long_carry(found, exact, shared):
    assert shared_figures(found, exact, 0) == shared


def test_what_is_no_number_has_no_figures():
    assert written(math.nan, 0) == written(math.inf, 0) == ""
