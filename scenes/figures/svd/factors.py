"""The factors of an SVD in writing: as a product, and as matrices of real numbers."""

from collections.abc import Iterable

import numpy as np

from ols_core.singular import Svd2D
from olsanim.stage.markup import math, quote, tint
from olsanim.stage.numerals import fixed, number, steady
from olsanim.stage.theme import Role

CHANGES = f"{math('Δ hat(y) = X thin Δ β')},   {math('X = [thin column(bold(1)) quad column(x) thin]')}"
CHANGE_NAMES = f"change in intercept, {math('Δ β_0')}", f"change in slope, {math('Δ β_1')}"
SIZE = math('column("size") = norm(Δ hat(y)) = sqrt("sum of squared" column("bars"))')
LOSS = math('residual("loss") = 1/n norm(data(y) - X fit(β))^2')
NOISE = math("Δ hat(β) = V thin Σ^(-1) thin U^⊤ thin data(Δ y)")
NO_INVERSE = f"{math('σ_2 = 0')}, so {math('Σ^(-1)')} does not exist"
PSEUDOINVERSE = math('X^+ = V thin Σ^+ thin U^⊤, quad Σ^+ = "diag"(1 slash σ_1, fit(0))')


def forwards(playing: str) -> str:
    """X = UΣVᵀ, with the move that is playing picked out."""
    return _product("X = {}", {"V^⊤": "turn", "Σ": "stretch", "U": "lay down"}, playing)


def backwards(playing: str = "") -> str:
    return _product(
        "hat(β) = {} thin data(y)", {"U^⊤": "read", "Σ^(-1)": "divide", "V": "turn back"}, playing
    )


def _product(pattern: str, moves: dict[str, str], playing: str) -> str:
    """The factors, and then their names in the same order. Both act from right to left."""
    roles: dict[str, Role] = {move: "ink" if move[0] == playing else "muted" for move in moves}
    product = " thin ".join(f"{roles[move]}({move})" for move in reversed(moves))
    names = tint("muted", " ← ").join(tint(roles[move], moves[move]) for move in reversed(moves))
    return math(f"{pattern.format(product)} wide") + names


def _matrix(name: str, rows: Iterable[Iterable[str]]) -> str:
    cells = "; ".join(", ".join(row) for row in rows)
    return math(f'{name} = display(mat(delim: "[", column-gap: #0.8em, {cells}))')


def v_matrix(svd: Svd2D) -> str:
    return _matrix("V^⊤", ([quote(fixed(value, 2)) for value in row] for row in svd.directions))


def sigma_matrix(svd: Svd2D) -> str:
    return _matrix(
        "Σ", ([quote(steady(value, value) if value else "0") for value in row] for row in np.diag(svd.values))
    )


def divisions(svd: Svd2D) -> str:
    """Each reading over its singular value."""
    pairs = zip(svd.y[:2], svd.values, strict=True)
    return " and ".join(f"{number(reading)} ÷ {steady(value, value)}" for reading, value in pairs)
