"""A fitted model, written out in the user's own names."""

import numpy as np

from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.stage.markup import math, short_name
from olsanim.stage.numerals import number, signed


def equation(data: Dataset, coefficients: Floats, digits: int = 4) -> str:
    """The model in the user's names, with no more than two of its slopes."""
    room = 18 if len(data.x_names) == 1 else 14
    names = [short_name(name, room) for name in data.x_names]
    predicted = math("hat(y)") if data.y_name == "y" else f"predicted {short_name(data.y_name, room)}"
    terms = [f"{signed(slope, digits)} {name}" for slope, name in zip(coefficients[1:3], names, strict=False)]
    more = " + …" if np.size(coefficients) > 3 else ""
    return f"{predicted} = {number(coefficients[0], digits)} {' '.join(terms)}{more}"
