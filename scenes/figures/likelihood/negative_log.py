"""The steps by which a curve becomes its negative logarithm, as a signal `logged` goes from 0 to 1."""

import numpy as np

from ols_core.arrays import Floats

LOGARITHM = 0.5
NEGATIVE_LOGARITHM = 1.0


def axis_title(logged: float, plain: str, logarithm: str, negative_logarithm: str) -> str:
    """The title for whichever step is nearest."""
    if logged <= 0.25:
        return plain
    return logarithm if logged < 0.75 else negative_logarithm


def fading_out(logged: float) -> float:
    """The share that is left of the shading under a density. A logarithm has none."""
    return max(0.0, 1 - logged / LOGARITHM)


def area_under(curve: Floats) -> Floats:
    """The outline of the area between a curve and zero."""
    return np.vstack([curve, curve[[-1, 0]] * (1, 0)])
