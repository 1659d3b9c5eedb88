import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rationals import rational

from ols_core._numerics.double_double import exact_product, exact_sum

numbers = st.floats(1e-100, 1e100) | st.floats(-1e100, -1e-100)


def value(double):
    return rational(double.high) + rational(double.low)


def random_double(rng, shape, low=-1):
    high = rng.uniform(low, 1, shape)
    return exact_sum(high, high * rng.normal(size=shape) * 1e-17)


@given(numbers, numbers)
def test_sums_and_products_of_floats_are_exact(a, b):
    a, b = np.array([a]), np.array([b])
    assert value(exact_sum(a, b)) == rational(a) + rational(b)
    assert value(exact_product(a, b)) == rational(a) * rational(b)


def test_doubles_keep_thirty_digits():
    rng = np.random.default_rng(0)
    a, b = random_double(rng, 200), random_double(rng, 200)
    assert np.abs(value(a - b) - (value(a) - value(b))).max() < 1e-30
    assert np.abs(value(a * b) - value(a) * value(b)).max() < 1e-30


@pytest.mark.parametrize("inner", [1, 7, 63, 4095])
@pytest.mark.parametrize("low", [-1, 0.99])
def test_matrix_products_keep_their_digits_even_when_every_term_is_large(inner, low):
    rng = np.random.default_rng(inner)
    a, b = random_double(rng, (2, inner), low), random_double(rng, (inner, 2), low)
    assert np.abs(value(a @ b) - value(a) @ value(b)).max() < 1e-25 * inner
