"""Terms on the stage: log axes, and equations."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olsanim.data import Dataset
from olsanim.stage.equation import equation
from olsanim.stage.markup import plain
from olsanim.stage.panels.data import x_axis, y_axis
from olsanim.stage.ticks import LOGGED, ticks

ANIMALS = {
    "body": [0.02, 1.3, 35, 600, 6000, 80],
    "brain": [0.4, 8, 120, 420, 5700, 1300],
    "type": list("ababab"),
    "t": [1, 2, 3, 5, 8, 9],
}


@pytest.mark.parametrize("function", ["log", "ln", "log2", "log10"])
def test_a_log_axis_is_ticked_in_the_columns_own_units(function):
    data = Dataset.from_frame(ANIMALS, f"{function}(body)", "brain")
    axis = x_axis(data)
    found = ticks(axis.scale, axis.low, axis.high, 7)
    assert (axis.label, y_axis(data).scale) == ("body", "linear")
    assert found.labels == ("0.01", "0.1", "1", "10", "100", "1000", "10,000")
    at_100 = np.interp(math.log(100), np.log(sorted(ANIMALS["body"])), np.sort(data.x[:, 0]))
    assert found.positions[4] == pytest.approx(at_100)


@given(st.sampled_from(list(LOGGED)), st.floats(-3, 3), st.floats(0.05, 2), st.integers(3, 7))
def test_each_tick_stands_at_the_logarithm_of_its_label(scale, decade, decades, most):
    per_decade = math.log(10, LOGGED[scale])
    found = ticks(scale, decade * per_decade, (decade + decades) * per_decade, most)
    factor = {"": 1, " (×10³)": 1e3, " (×10⁻³)": 1e-3}[found.suffix]
    values = [float(label.replace(",", "")) * factor for label in found.labels]
    assert len(values) > 1
    assert [math.log(value, LOGGED[scale]) for value in values] == pytest.approx(found.positions, abs=1e-9)


def test_a_log_axis_can_run_past_the_largest_float():
    assert ticks("log10", 0, 1000, 3).labels == ("10⁰", "10⁵⁰⁰", "10¹⁰⁰⁰")


@pytest.mark.parametrize(
    ("x", "y", "written"),
    [
        (["body"], "brain", "predicted brain = 1 − 2 × body"),
        (["t", "t^2"], "brain", "predicted brain = 1 − 2 t + 3 t²"),
        (["log10(body)"], "log10(brain)", "predicted log₁₀(brain) = 1 − 2 log₁₀(body)"),
        (["sqrt(body)", "t-1"], "brain-t", "predicted (brain − t) = 1 − 2 √body + 3 (t − 1)"),
        (["1/body"], "brain", "predicted brain = 1 − 2 × 1 / body"),
        (
            ["body", "type", "body:type"],
            "brain",
            "predicted brain = 1 − 2 × body + 3 I(type = b) + 4 × body × I(type = b)",
        ),
    ],
)
def test_equations_read_as_a_textbook_writes_them(x, y, written):
    data = Dataset.from_frame(ANIMALS, x, y)
    assert plain(equation(data, np.array([1, -2, 3, 4][: len(x) + 1]))) == written


def test_a_long_equation_ends_in_an_ellipsis():
    data = Dataset.builtin("longley")
    assert plain(equation(data, data.fit.coefficients)).endswith("× unemployed + …")


def test_a_label_renames_the_column_inside_a_term():
    data = Dataset.from_frame(ANIMALS, ["log(body)", "type"], "brain").renamed(["Mass (kg)", "B"], "Brain")
    assert (data.x_names, data.y_name) == (("log(Mass (kg))", "B"), "Brain")
    assert (x_axis(data).label, x_axis(data).scale) == ("Mass (kg)", "ln")
