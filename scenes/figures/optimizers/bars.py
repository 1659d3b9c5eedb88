"""The corners of a bar chart's bars."""

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats


def rectangles(left: ArrayLike, right: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """A stack of rectangles for `Panel.area`. Any side may be one number for all."""
    corners = np.broadcast_arrays(left, low, right, low, right, high, left, high)
    return np.stack(corners, axis=-1).reshape(-1, 4, 2)
