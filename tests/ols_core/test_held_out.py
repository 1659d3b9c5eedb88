import numpy as np
import pytest
from awkward_tables import X, Y, each_awkward_table
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ols_core.held_out import Folds, LeaveOneOut, cross_validate
from ols_core.penalised import lasso, ridge

pytestmark = pytest.mark.filterwarnings("error")

COLUMNS = np.column_stack([X, X**2])


@pytest.mark.parametrize("method", [ridge, lasso])
@pytest.mark.parametrize("parts", [5, 50])
def test_cross_validation_matches_scikit_learn(method, parts):
    splitter = PredefinedSplit(np.random.default_rng(1).permutation(50) % parts)
    penalties, fitted_rows, losses = [30, 0.1, 3], 50 - 50 // parts, []
    for penalty in penalties:
        model = (
            Ridge(penalty)
            if method is ridge
            else Lasso(penalty / (2 * fitted_rows), tol=1e-12, max_iter=10**5)
        )
        predicted = cross_val_predict(make_pipeline(StandardScaler(), model), COLUMNS, Y, cv=splitter)
        losses.append(np.mean((Y - predicted) ** 2))
    found = cross_validate(COLUMNS, Y, penalties=penalties, method=method, parts=parts, seed=1)
    assert_allclose(found.losses, losses, rtol=1e-8)
    assert found.best == penalties[np.argmin(losses)]


@pytest.mark.parametrize("penalty", [1e-9, 0.3, 40])
def test_leave_one_out_matches_scikit_learn(penalty):
    reference = RidgeCV([penalty]).fit(StandardScaler().fit_transform(COLUMNS), Y)
    assert LeaveOneOut.of(COLUMNS, Y).loss(penalty) == pytest.approx(-reference.best_score_, rel=1e-5)


def test_the_held_out_residuals_make_up_the_loss():
    folds, rows = Folds.of(COLUMNS, Y, parts=4), np.arange(50)
    assert np.mean(folds.residuals(rows, penalty=3)[folds.part, rows] ** 2) == pytest.approx(folds.loss(3))


@each_awkward_table
def test_awkward_tables_with_a_squared_column(x, y):
    assert np.isfinite(Folds.of(np.column_stack([x, x**2]), y).loss([0.01, 1])).all()
