"""The projection in writing: the columns, the normal equations, the hat matrix and R²."""

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group
from olsanim.stage.markup import math, quote
from olsanim.stage.numerals import number
from olsanim.stage.text import SMALL, Text

_ONES, _MEAN = "column(bold(1))", "column(macron(y) thin bold(1))"
_TOTAL, _EXPLAINED = f"data(y) - {_MEAN}", f"fit(hat(y)) - {_MEAN}"
_LEANING = f"column(X)^⊤ residual(e) = ({_ONES} ⋅ residual(e), thick column(x) ⋅ residual(e))"
_INVERSE = "\\(X^⊤ X\\)^(-1)"

MEAN, TOTAL, EXPLAINED = math(_MEAN), math(_TOTAL), math(_EXPLAINED)
COMBINATION = math(
    f"column(X) fit(β) = fit(β_0) thin {_ONES} + fit(β_1) thin column(x), quad "
    f"column(X) = [thin {_ONES} quad column(x) thin]"
)
LEANING, UPRIGHT = math(_LEANING), math(f"{_LEANING} = (0, 0)")
CENTRED = math(f"{_TOTAL} = ({_EXPLAINED}) + residual(e)")
R_SQUARED = math(f"R^2 = norm({_EXPLAINED})^2 slash norm({_TOTAL})^2 = cos^2 θ")


def listing(symbol: str, values: Floats) -> str:
    return f"{symbol} = ({', '.join(quote(number(value)) for value in values)})"


def derivation(parent: Group, box: Box) -> list[Text]:
    """From the normal equations to the hat matrix, a line at a time."""
    lines = (
        "X^⊤ \\(data(y) - X hat(β)\\) = 0",
        "X^⊤ X hat(β) = X^⊤ data(y)",
        f"hat(β) = {_INVERSE} X^⊤ data(y)",
        f"fit(hat(y)) = underbrace(X {_INVERSE} X^⊤, display(H)) thin data(y)",
    )
    rows, size = box.rows(1, 1, 1, 1.7, gap=0), min(46, max(SMALL, box.width / 10))
    return [Text(parent, math(line), row, size=size) for line, row in zip(lines, rows, strict=True)]
