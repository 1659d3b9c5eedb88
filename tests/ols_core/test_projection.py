import numpy as np
import pytest
import statsmodels.api as sm
from awkward_tables import X, Y, with_ones
from numpy.testing import assert_allclose

from ols_core.projection import ProjectionFrame, share_without_first
from olsanim.data import Dataset

pytestmark = pytest.mark.filterwarnings("error")

ORIGIN = np.zeros(3)


def test_three_dimensions_keep_every_length_and_angle():
    columns = np.column_stack([with_ones(X), Y])
    vectors = ProjectionFrame.of(columns)
    stacked = np.vstack([vectors.columns, vectors.y])
    assert_allclose(stacked @ stacked.T, columns.T @ columns)
    assert_allclose(vectors.coefficients, [7.241723, 2.444142], atol=1e-6)
    assert round(vectors.angle_from(ORIGIN), 1) == 6.7
    assert round(vectors.angle_from(vectors.mean)) == 18

    residuals = Y - with_ones(X) @ [3, 1]
    assert vectors.distance([3, 1]) == pytest.approx(np.linalg.norm(residuals))
    assert_allclose(vectors.residual_dot_products(np.array([3, 1])), [residuals.sum(), X @ residuals])


def test_a_nested_fit_gives_the_partial_r_squared():
    data = Dataset.builtin("stackloss")
    full = sm.OLS(data.y, with_ones(data.x)).fit()
    smaller = sm.OLS(data.y, with_ones(data.x[:, 1:])).fit()
    vectors = ProjectionFrame.of(np.column_stack([with_ones(full.fittedvalues), data.y]))
    sums = vectors.sums_of_squares(vectors.nested_fit(share_without_first(data.fit)))
    assert_allclose(sums, [smaller.ssr, smaller.ssr - full.ssr, full.ssr])
