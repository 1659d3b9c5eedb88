"""The projection in writing: the columns, the normal equations, the hat matrix and R²."""

from ols_core.arrays import Floats
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group
from olsanim.stage.markup import math, quote
from olsanim.stage.numerals import number
from olsanim.stage.text import Text
from olsanim.stage.theme import TextSize

_ONES, _MEAN = "column(bold(1))", "column(macron(y) thin bold(1))"
_TOTAL, _EXPLAINED = f"data(y) - {_MEAN}", f"fit(hat(y)) - {_MEAN}"
_INVERSE = "\\(column(X)^⊤ column(X)\\)^(-1) column(X)^⊤"

MEAN, TOTAL, EXPLAINED = math(_MEAN), math(_TOTAL), math(_EXPLAINED)
COMBINATION = math(
    f"column(X) fit(β) = fit(β_0) thin {_ONES} + fit(β_1) thin column(x), quad "
    f"column(X) = [thin {_ONES} quad column(x) thin]"
)
PERPENDICULAR = math(f"residual(e) ⟂ {_ONES}, quad residual(e) ⟂ column(x)")
DOT_PRODUCTS = math(
    f'{_ONES} ⋅ residual(e) = "sum of" residual(e), quad '
    'column(x) ⋅ residual(e) = "sum of" column(x) thin residual(e)'
)
NORMAL = math("column(X)^⊤ residual(e) = 0")
CENTRED = math(f"{_TOTAL} = ({_EXPLAINED}) + residual(e)")
R_SQUARED = math(f"R^2 = norm({_EXPLAINED})^2 slash norm({_TOTAL})^2 = cos^2 θ")


def listing(symbol: str, values: Floats) -> str:
    return f"{symbol} = ({', '.join(quote(number(value)) for value in values)})"


def derivation(parent: Group, box: Box) -> list[Text]:
    """From the normal equations to the hat matrix, a line at a time."""
    lines = (
        "column(X)^⊤ \\(data(y) - column(X) fit(hat(β))\\) = 0",
        f"fit(hat(β)) = {_INVERSE} data(y)",
        f"fit(hat(y)) = underbrace(column(X) {_INVERSE}, display(H)) thin data(y)",
    )
    rows, size = box.rows(1, 1, 1.5, gap=0), min(46, max(TextSize.SMALL, box.width / 10))
    return [Text(parent, math(line), row, size=size) for line, row in zip(lines, rows, strict=True)]
