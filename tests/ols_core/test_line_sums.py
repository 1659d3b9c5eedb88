import numpy as np
import pytest
from awkward_tables import X, Y, with_ones

import ols_core
from ols_core.line_sums import LineSums


def test_the_sums_and_the_inverse_by_hand():
    sums = LineSums.of(X, Y)
    design = with_ones(X)
    assert sums.totals == pytest.approx(design.T @ np.column_stack([design, Y]))
    assert sums.part_way(0.2)[1, 2] == pytest.approx(X[:10] @ Y[:10])
    assert sums.solution == pytest.approx([7.241723, 2.444142])
    centred = np.cov(X, Y)[0] * (len(X) - 1)
    assert [sums.centred_squares, sums.centred_products] == pytest.approx(centred)
    assert sums.slope_through_origin == pytest.approx(ols_core.fit(X, Y, intercept=False).coefficients[0])
