import pytest
from viewers import HOSTILE_X, HOSTILE_Y

from olsanim import Dataset


@pytest.fixture(scope="session")
def hostile():
    return Dataset([1, 2, 3, 4], [2, 3, 5, 9], x_names=HOSTILE_X, y_name=HOSTILE_Y)
