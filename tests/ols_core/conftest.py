import numpy as np
import pytest


@pytest.fixture
def line():
    """The x and y of the lessons' default table."""
    rng = np.random.RandomState(42)
    x = rng.uniform(0, 10, 50)
    return x, 2.5 * x + 7 + rng.normal(0, 2.5, 50)
