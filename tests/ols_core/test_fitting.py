import dataclasses
import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from rationals import Exact

from ols_core import Problem, fit

RNG = np.random.default_rng(0)
X = RNG.normal(3, 2, (30, 2))
Y = X @ [1, -0.3] + RNG.normal(size=30)
W = RNG.uniform(100, 900, 30)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, W])
def test_inference_agrees_with_statsmodels(intercept, weights):
    ours = fit(X, Y, intercept=intercept, weights=weights)
    design = sm.add_constant(X) if intercept else X
    theirs = sm.WLS(Y, design, weights=1.0 if weights is None else weights).fit()
    new = theirs.get_prediction(design[:4], weights=np.full(4, 2.0))
    for found, expected in [
        (ours.design, design),
        (ours.fitted, theirs.fittedvalues),
        (ours.rss, theirs.ssr),
        (ours.covariance, theirs.cov_params()),
        (ours.t_values, theirs.tvalues),
        (ours.p_values, theirs.pvalues),
        (ours.adjusted_r_squared, theirs.rsquared_adj),
        (ours.f_value, theirs.fvalue),
        (ours.f_p_value, theirs.f_pvalue),
        (ours.condition_number, theirs.condition_number),
        (ours.coefficient_intervals(level=0.9), theirs.conf_int(0.1)),
        (ours.predict(X[:4]), new.predicted_mean),
        (ours.confidence_intervals(X[:4]), new.conf_int()),
        (ours.prediction_intervals(X[:4], weights=2), new.conf_int(obs=True)),
    ]:
        assert_allclose(found, expected, rtol=1e-10)


def test_rows_of_weight_zero_take_no_part():
    x, y, weights = X.copy(), Y.copy(), W.copy()
    x[0], y[1], weights[:2] = 1e9, -1e30, 0
    found, without = fit(x, y, weights=weights), fit(X[2:], Y[2:], weights=W[2:])
    assert found.n == 28
    assert_allclose(found.coefficients, without.coefficients, rtol=1e-13)
    assert_allclose(found.standard_errors, without.standard_errors, rtol=1e-13)
    assert_allclose(found.r_squared, without.r_squared, rtol=1e-13)
    assert_allclose(found.fitted[:2], without.predict(x[:2]), rtol=1e-12)


def test_an_ignored_row_keeps_its_residual_from_an_exact_fit():
    assert_array_equal(fit([1, 2, 3, 4], [2, 4, 6, 0], weights=[1, 1, 1, 0]).residuals, [0, 0, 0, -8])
    assert_array_equal(fit([1, 2, 3, 4], [2, 2, 2, 0], weights=[1, 1, 1, 0]).residuals, [0, 0, 0, -2])
    assert_array_equal(fit([1, 2, 3, 4], [2, 4, 6, 0], weights=[1, 1, 1, 1e-60]).residuals, [0, 0, 0, -8])


@pytest.mark.parametrize("scale", [1e-250, 1e250])
def test_only_the_ratios_of_weights_matter(scale):
    assert_allclose(fit(X, Y, weights=W * scale).standard_errors, fit(X, Y, weights=W).standard_errors)


def test_degree_zero_is_the_mean():
    found = fit(X, Y, degree=0)
    assert_allclose([*found.coefficients, *found.standard_errors], [Y.mean(), Y.std(ddof=1) / 30**0.5])


def test_the_condition_number_is_right_beyond_the_reach_of_an_svd():
    x = 1.7e9 + np.arange(9.0)
    exact = Exact(x, Y[:9], degree=2)
    gram = (exact.design.T @ exact.design).astype(float)
    expected = np.sqrt(np.linalg.norm(gram, 2) * np.linalg.norm(exact.inverse.astype(float), 2))
    assert fit(x, Y[:9], degree=2).condition_number == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("weights", [None, W])
def test_the_bowl_is_that_of_the_design(weights):
    found = fit(X, Y, degree=2, weights=weights)
    root = np.sqrt(np.ones(30) if weights is None else weights)
    direct = Problem.of(found.design * root[:, None], Y * root)
    assert_allclose(found.problem.hessian, direct.hessian, rtol=1e-12)
    assert_allclose(found.problem.loss(np.ones(5)), direct.loss(np.ones(5)), rtol=1e-12)


def test_predict_takes_one_flat_row_or_none():
    assert_allclose(fit(X, Y).predict(X[0]), fit(X, Y).fitted[:1])
    assert_allclose(fit([1, 2, 3], [2, 4, 6]).predict(5), [10])
    assert fit(X, Y).predict(X[:0]).shape == (0,)


def test_a_result_is_frozen_and_apart_from_its_inputs():
    x, y = X.copy(), Y.copy()
    found = fit(x, y)
    x[:], y[:] = 0, 0
    assert_array_equal(found.fitted, fit(X, Y).fitted)
    assert_array_equal(found.design[:, 1:], X)
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.rank = 1
    for name in ("coefficients", "standard_errors", "fitted", "residuals", "design", "x", "y", "p_values"):
        assert not getattr(found, name).flags.writeable


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"x": [1, np.nan, 3]}, r"x\[1\] is nan"),
        ({"x": [[1, 2], [3, 4], [5, np.inf]]}, r"x\[2, 1\] is inf"),
        ({"y": [1, 2, None]}, r"y\[2\] is nan"),
        ({"y": np.ma.masked_equal([1, 2, -9], -9)}, "masked"),
        ({"y": [1, 2]}, "each of 3 rows"),
        ({"y": np.ones((3, 2))}, "each of 3 rows"),
        ({"x": np.ones((3, 1, 1))}, r"shape \(n,\) or \(n, p\)"),
        ({"x": [], "y": []}, "no rows"),
        ({"x": ["a", "b", "c"]}, "real numbers"),
        ({"x": [1j, 2, 3]}, "real numbers"),
        ({"x": [[1], [2, 3], [4]]}, "real numbers"),
        ({"x": np.arange(3).astype("datetime64[D]")}, "real numbers"),
        ({"weights": [1, -1, 1]}, "zero or positive"),
        ({"weights": [0, 0, 0]}, "at least one"),
        ({"degree": 1.5}, "whole number"),
        ({"degree": 10**9}, "from 0 to 50"),
        ({"degree": 0, "intercept": False}, "no terms"),
        ({"x": np.ones((3, 30)), "degree": 50}, "at most 1000 terms"),
        ({"names": ["a", "b"]}, "one name for each"),
        ({"x": [1e200, 2e200, 3e200], "degree": 2}, "other units"),
        ({"x": [1e200, 2e200, 3e200], "y": [1e-200, 3e-200, 2e-200]}, "other units"),
        ({"x": [1e-200, 2e-200, 3e-200], "y": [1e200, 3e200, 2e200]}, "other units"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        fit(**{"x": [1, 2, 3], "y": [1, 3, 2], **changes})


def test_bad_questions_are_refused():
    found = fit(X, Y)
    with pytest.raises(ValueError, match=r"shape \(rows, 2\)"):
        found.predict([1, 2, 3, 4])
    with pytest.raises(ValueError, match="between 0 and 1"):
        found.coefficient_intervals(level=95)
    with pytest.raises(ValueError, match="positive"):
        found.prediction_intervals(X, weights=0)


def test_importing_the_package_is_light():
    script = "import sys, ols_core; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"scipy.stats", "scipy.optimize", "olsanim", "manim"} & set(loaded.split())
