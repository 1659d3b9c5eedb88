"""Formulas as -x and -y. statsmodels, which codes categories as R does, is the reference."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from olsanim.data import Dataset
from olsanim.data.expressions import Call, Name, Number, Operation, evaluate, names_in, parse, typed
from olsanim.errors import UserError

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "a": RNG.uniform(1, 9, 36),
        "b": RNG.uniform(1, 3, 36),
        "cyl": [4, 10, 8] * 12,
        "type": list("ppqq") * 9,
        "y": RNG.uniform(1, 50, 36),
    }
)


@pytest.mark.parametrize(
    ("x", "y", "formula"),
    [
        (["log(a)"], "log(y)", "np.log(y) ~ np.log(a)"),
        (["log10(a)", "log2(b)"], "sqrt(y)", "np.sqrt(y) ~ np.log10(a) + np.log2(b)"),
        (["a", "a^2", "I(a**3)", "exp(-b)"], "y/b", "I(y/b) ~ a + I(a**2) + I(a**3) + np.exp(-b)"),
        (["a", "b", "a:b"], "y", "y ~ a + b + a:b"),
        (["factor(cyl)"], "y", "y ~ C(cyl)"),
        (["factor(cyl, 8)"], "y", "y ~ C(cyl, Treatment(8))"),
        (["factor(type, 'Q')", "a", "a:type"], "y", "y ~ C(type, Treatment('q')) * a"),
        (["log(a):factor(cyl)"], "y", "y ~ np.log(a):C(cyl)"),
        (["type", "a:type"], "y", "y ~ type + a:type"),
        (["type", "C(cyl)", "type:C(cyl)"], "y", "y ~ type * C(cyl)"),
        (["factor(cyl)", "a:cyl"], "y", "y ~ C(cyl) + a:cyl"),
    ],
)
def test_terms_give_the_coefficients_of_the_same_formula(x, y, formula):
    expected = smf.ols(formula, FRAME).fit().params.tolist()
    assert Dataset.from_frame(FRAME, x, y).fit.coefficients == pytest.approx(expected, rel=1e-8)


def test_terms_are_named_and_the_baseline_is_reported():
    data = Dataset.from_frame(FRAME, ["LOG( A )", "factor(cyl)", "(a+b):type"], "y**2")
    assert data.x_names == ("log(a)", "cyl = 8", "cyl = 10", "(a + b) × (type = p)", "(a + b) × (type = q)")
    assert data.y_name == "y^2"
    assert "'cyl' are compared with '4'" in data.summary


def test_with_no_intercept_the_baseline_has_its_own_coefficient():
    data = Dataset.from_frame(FRAME, ["a", "factor(cyl)"], "y").without_baseline()
    assert data.x_names == ("a", "cyl = 4", "cyl = 8", "cyl = 10")
    assert data.x[:, 1].tolist() == (FRAME.cyl == 4).tolist()
    assert "compared" not in data.summary


@pytest.mark.parametrize(
    ("x", "values"),
    [
        ("log(a)", [7, 8]),
        ("a-b", [30, 50]),
        ("a - b*1", [-1, 1]),
        ("sqrt(a-b + 6)", [6, 56**0.5]),
        ("2.0*Mass (kg)", [10, 18]),
        ("`mass (kg)`/b", [2.5, 3]),
        ("top_speed^2", [16, 36]),
        ("exp^2", [9, 25]),
        ("log(exp(exp))", [3, 5]),
        ("2010/b^2", [2.5, 3]),
        ("b*3", [6, 9]),
    ],
)
def test_a_column_whose_name_matches_always_wins(read, x, values):
    header = "a,b,log(a),a-b,Mass (kg),top speed,exp,2010,2,y\n"
    data = read("Title\n" + header + "1,2,7,30,5,4,3,10,0,1\n4,3,8,50,9,6,5,27,0,2\n", x)
    assert data.x[:, 0] == pytest.approx(values)


def test_dates_can_be_subtracted(read):
    data = read("start,end,y\n2020-01-01,2020-01-04,1\n2020-02-27,2020-03-02,2\n", "end - start")
    assert (data.x[:, 0].tolist(), data.x_is_date) == ([3, 4], (False,))


def test_a_row_that_is_not_used_may_have_no_logarithm(read):
    text = "x,y\n1,2\n0,\n-999,3\n10,4\n0,5\n5,6\n"
    assert read(text, "log10(x)", skip_rows=6).x[:, 0].tolist() == [0, 1, math.log10(5)]


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ("log(x)", "y", r"'x' is zero or less in rows 3, 4\. .*--skip-rows 3-4"),
        ("x", "1/log(y-1)", r"'y - 1' is zero or less in row 2"),
        ("sqrt(x)", "y", "'x' is negative in row 4"),
        ("1/x", "y", "undefined or too large in row 3"),
        ("exp(y^9)", "y", "too large"),
        ("(x*1e200):(y*1e200)", "y", "too large"),
        ("x + 9^9^9^9", "y", "too large"),
        ("log(xx)", "y", "no column 'xx'. Did you mean 'x'"),
        ("lg(x)", "y", "not one of the functions"),
        ("log(x", "y", "closing bracket"),
        ("x +", "y", "missing at the end"),
        ("x + x:g", "y", "a -x of its own"),
        ("x*g", "y", "'g' holds text.*'A:g'"),
        ("factor(g, z)", "y", "one of 'a', 'b'"),
        (["factor(g, a)", "x:factor(g, b)"], "y", "Choose one"),
        ("x", "factor(y)", "only x"),
        (["log(y)", "log( y )"], "x", "chosen twice"),
        ("2+2", "y", "no column"),
        ("x.__class__", "y", "no column"),
        ("(" * 30 + "x" + ")" * 30, "y", "nested over 20"),
        ("-" * 30 + "x", "y", "nested over 20"),
        ("x+" * 300 + "x", "y", "over 500 characters"),
    ],
)
def test_a_term_that_cannot_be_worked_out_is_refused(read, x, y, message):
    with pytest.raises(UserError, match=message):
        read("x,y,g\n2,1,a\n0,3,b\n-1,4,a\n5,9,b\n", x, y)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("8/4/2", 1),
        ("1-2-3", -4),
        ("2×3−1e-1", 5.9),
        ("cos(pi)", -1),
    ],
)
def test_precedence_is_that_of_mathematics(text, value):
    assert evaluate(parse(text), {}) == pytest.approx(value)


def test_a_curve_has_parameters_and_takes_a_complex_step():
    curve = parse("b1*(1-exp(-b2*x))")
    assert names_in(curve) == ["b1", "b2", "x"]
    slope = evaluate(curve, {"b1": 3, "b2": 0.5 + 1e-20j, "x": [2]}).imag / 1e-20
    assert slope == pytest.approx([6 / math.e], rel=1e-15)


TREES = st.recursive(
    st.sampled_from([Name("a"), Name("top speed"), Number(2.5, "2.5")]),
    lambda inner: (
        st.builds(Call, st.sampled_from(["-", "log", "sqrt"]), inner)
        | st.builds(Operation, st.sampled_from("+-*/^"), inner, inner)
    ),
    max_leaves=6,
)


@given(TREES)
def test_an_expression_is_written_so_that_it_reads_back_the_same(tree):
    assert parse(typed(tree)) == tree


@given(st.text("ab1.e+-*/^():, `'\"", max_size=12))
def test_any_text_is_parsed_or_refused(text):
    try:
        tree = parse(text)
    except UserError as refusal:
        assert str(refusal).startswith("Cannot read")
    else:
        assert evaluate(tree, dict.fromkeys(names_in(tree), 1.5)).shape == ()
