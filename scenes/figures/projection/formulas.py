"""The projection in writing: the columns, the normal equations, the hat matrix and R²."""

from ols_core.arrays import Floats
from olsanim.stage.kit import Box, Group, Text, TextSize, math, number, quote

_ONES = "column(bold(1))"
_MEAN = "column(macron(y) thin bold(1))"
_TOTAL = f"data(y) - {_MEAN}"
_EXPLAINED = f"fit(hat(y)) - {_MEAN}"
_INVERSE = "\\(column(X)^⊤ column(X)\\)^(-1) column(X)^⊤"

MEAN = math(_MEAN)
TOTAL = math(_TOTAL)
EXPLAINED = math(_EXPLAINED)
COMBINATION = math(
    f"column(X) fit(β) = fit(β_0) thin {_ONES} + fit(β_1) thin column(x), quad "
    f"column(X) = [thin {_ONES} quad column(x) thin]"
)
RESIDUAL = math("residual(e) = data(y) - fit(X β)")
SQUARED_LENGTH = math("norm(residual(e))^2 = residual(e_A^2) + residual(e_B^2) + residual(e_C^2)")
PYTHAGORAS = math('norm(residual(e))^2 = optimum("shortest")^2 + fit("sideways")^2')
PERPENDICULAR = math(f"residual(e) ⟂ {_ONES}, quad residual(e) ⟂ column(x)")
DOT_PRODUCTS = math(
    f'{_ONES} ⋅ residual(e) = "sum of" residual(e), quad '
    'column(x) ⋅ residual(e) = "sum of" column(x) thin residual(e)'
)
NORMAL = math("column(X)^⊤ residual(e) = 0")
CENTRED = math(f"{_TOTAL} = ({_EXPLAINED}) + residual(e)")
R_SQUARED = math(f"R^2 = norm({_EXPLAINED})^2 slash norm({_TOTAL})^2 = cos^2 θ")
PARTIAL_R_SQUARED = f"partial {math('R^2 = cos^2 θ')}"


def _entries(symbol: str, values: Floats) -> str:
    return f"{symbol} = ({', '.join(quote(number(value)) for value in values)})"


def y_entries(y: Floats) -> str:
    return math(_entries("data(y)", y))


def column_entries(x: Floats) -> str:
    return math(f"{_entries('column(x)', x)} quad {_ONES} = (1, 1, 1)")


def derivation(parent: Group, box: Box) -> list[Text]:
    """From the normal equations to the hat matrix, a line at a time."""
    lines = (
        "column(X)^⊤ \\(data(y) - column(X) fit(hat(β))\\) = 0",
        f"fit(hat(β)) = {_INVERSE} data(y)",
        f"fit(hat(y)) = underbrace(column(X) {_INVERSE}, display(H)) thin data(y)",
    )
    rows = box.rows(1, 1, 1.5, gap=0)
    size = TextSize.BODY if box.width >= 10 * parent.theme.scaled(TextSize.BODY) else TextSize.LABEL
    return [Text(parent, math(line), row, size=size) for line, row in zip(lines, rows, strict=True)]
