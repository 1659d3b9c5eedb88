"""The default table, and tables of the kinds that break careless numerical code."""

import numpy as np
import pytest

_rng = np.random.RandomState(42)
X = _rng.uniform(0, 10, 50)
Y = 2.5 * X + 7 + _rng.normal(0, 2.5, 50)

_K = np.arange(5.0)
_HEIGHTS = np.array([1.0, 3, 2, 5, 4])
AWKWARD = {
    "default": (X, Y),
    "three rows": (np.array([1.0, 2, 4]), np.array([1.0, 3, 2])),
    "ties": (np.round(X / 3), np.round(Y / 8)),
    "two x values": (np.array([2.0, 2, 2, 2, 9]), _HEIGHTS),
    "exact line": (np.arange(1.0, 8), 2 * np.arange(1.0, 8) + 1),
    "constant y": (_K, np.full(5, 0.1)),
    "zero y": (_K, np.zeros(5)),
    "tiny": (1e-12 * X, 1e-12 * Y),
    "huge": (1e15 * X, 1e15 * Y),
    "unlike units": (1e15 * X, 1e-12 * Y),
    "timestamps": (1.7e9 + 60 * _K, _HEIGHTS),
    "wild y": (np.append(X, 5), np.append(Y, 1e15)),
    "wild x": (np.append(X, 1e15), np.append(Y, 10)),
}

each_awkward_table = pytest.mark.parametrize(("x", "y"), AWKWARD.values(), ids=AWKWARD)
each_change_of_units = pytest.mark.parametrize(
    ("x_unit", "x_zero", "y_unit"), [(1e-12, 0, 1e-12), (1e15, 0, 1e15), (1e15, 0, 1e-12), (3600, 1.7e9, 1)]
)


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def classic(shared_data, name, *columns):
    table = np.genfromtxt(shared_data / "classic" / f"{name}.csv", delimiter=",", names=True)
    return np.column_stack([table[column] for column in columns])
