"""The factors of an SVD in writing: as a product, as matrices of real numbers, and in small print."""

from collections.abc import Iterable

import numpy as np

from ols_core.singular import Moves, ResponseUnits
from olsanim.stage.markup import math, quote, short_name, tint
from olsanim.stage.numerals import fixed, number, signed, steady
from olsanim.stage.panels.coefficients import CoefficientSpace, rescaled_name
from olsanim.stage.theme import Role

CHANGES = f"{math('Δ hat(y) = X thin Δ β')},   {math('X = [thin column(bold(1)) quad column(x) thin]')}"
CHANGE_NAMES = f"change in intercept, {math('Δ β_0')}", f"change in slope, {math('Δ β_1')}"
LOSS = math('residual("loss") = 1/n norm(data(y) - X fit(β))^2')
NOISE = math("Δ hat(β) = V thin Σ^(-1) thin U^⊤ thin data(Δ y)")
NO_INVERSE = math('Σ^(-1) = "diag"(1 slash σ_1, residual(1 slash 0))')
PSEUDOINVERSE = math('X^+ = V thin Σ^+ thin U^⊤, quad Σ^+ = "diag"(1 slash σ_1, fit(0))')


def forwards(playing: str) -> str:
    """X = UΣVᵀ, with the move that is playing picked out."""
    return _product("X = {}", {"V^⊤": "turn", "Σ": "stretch", "U": "lay down"}, playing)


def backwards(playing: str = "") -> str:
    return _product(
        "hat(β) = {} thin data(y)", {"U^⊤": "read", "Σ^(-1)": "divide", "V": "turn back"}, playing
    )


def _product(pattern: str, moves: dict[str, str], playing: str) -> str:
    """The factors from right to left, and then their names in the order in which they act."""
    roles: dict[str, Role] = {move: "ink" if move[0] == playing else "muted" for move in moves}
    product = " thin ".join(f"{roles[move]}({move})" for move in reversed(moves))
    names = tint("muted", " → ").join(tint(roles[move], name) for move, name in moves.items())
    return math(f"{pattern.format(product)} wide") + names


def _matrix(name: str, rows: Iterable[Iterable[str]]) -> str:
    cells = "; ".join(", ".join(row) for row in rows)
    return math(f'{name} = display(mat(delim: "[", column-gap: #0.8em, {cells}))')


def v_matrix(svd: Moves) -> str:
    return _matrix("V^⊤", ([quote(fixed(value, 2)) for value in row] for row in svd.directions))


def sigma_matrix(svd: Moves) -> str:
    return _matrix(
        "Σ", ([quote(steady(value, value) if value else "0") for value in row] for row in np.diag(svd.values))
    )


def divisions(svd: Moves) -> str:
    """Each reading over its singular value."""
    pairs = zip(svd.y[:2], svd.values, strict=True)
    return " and ".join(f"{number(reading)} ÷ {steady(value, value)}" for reading, value in pairs)


def small_print(space: CoefficientSpace, units: ResponseUnits) -> str:
    """What was done to the table to make it drawable."""
    as_given = space.rescaling.changes_nothing and units == ResponseUnits(0, 1)
    if space.plane.is_slice:
        rescaled = "" if as_given else ", after rescaling"
        return f"Directions 1 and 2 are the strongest and weakest of {len(space.problem.optimum)}{rescaled}."
    y = short_name(space.data.y_name, 16) + f" {signed(-units.shift, 15)}" * bool(units.shift)
    if units.scale != 1:
        y = f"({y})" if units.shift else y
        y = f"{y} / {number(units.scale)}" if units.scale > 1 else f"{number(1 / units.scale)} × {y}"
    if units == ResponseUnits(0, 1):
        return space.note
    x = rescaled_name(space.data, space.rescaling, 15)
    return f"To fit the picture, the coefficients predict {y} from {x}."
