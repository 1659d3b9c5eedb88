"""An SVD in writing: its formulas, and its factors as a product and as matrices of real numbers."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ols_core.singular import Svd2D
from olsanim.stage.kit import Role, math, number, quote, steady, tint
from olsanim.stage.numerals import fixed

CHANGES = f"{math('Δ hat(y) = X thin Δ β')},   {math('X = [thin column(bold(1)) quad column(x) thin]')}"
CHANGE_NAMES = f"change in intercept, {math('Δ β_0')}", f"change in slope, {math('Δ β_1')}"
SIZE = math('column("size") = norm(Δ hat(y)) = sqrt("sum of squared" column("bars"))')
LOSS = math('residual("loss") = 1/n norm(data(y) - X fit(β))^2')
NOISE = math("Δ hat(β) = V thin Σ^(-1) thin U^⊤ thin data(Δ y)")
NO_INVERSE = f"{math('σ_2 = 0')}, so {math('Σ^(-1)')} does not exist"
PSEUDOINVERSE = math('X^+ = V thin Σ^+ thin U^⊤, quad Σ^+ = "diag"(1 slash σ_1, fit(0))')


class Factor(NamedTuple):
    """A matrix in a product, and what it does."""

    symbol: str
    action: str


TURN = Factor("V^⊤", "turn")
STRETCH = Factor("Σ", "stretch")
LAY_DOWN = Factor("U", "lay down")
READ = Factor("U^⊤", "read")
DIVIDE = Factor("Σ^(-1)", "divide")
TURN_BACK = Factor("V", "turn back")


def decomposition(acting: Factor) -> str:
    """X = UΣVᵀ, with the factor that is acting picked out."""
    return _product("X = {}", [LAY_DOWN, STRETCH, TURN], acting)


def solution(acting: Factor | None = None) -> str:
    """β̂ = VΣ⁻¹Uᵀy, with the factor that is acting picked out."""
    return _product("hat(β) = {} thin data(y)", [TURN_BACK, DIVIDE, READ], acting)


def _product(pattern: str, factors: list[Factor], acting: Factor | None) -> str:
    """The factors, and then their actions in the same order. Both read from right to left."""

    def role(factor: Factor) -> Role:
        return "ink" if factor == acting else "muted"

    product = " thin ".join(f"{role(factor)}({factor.symbol})" for factor in factors)
    actions = tint("muted", " ← ").join(tint(role(factor), factor.action) for factor in factors)
    return math(f"{pattern.format(product)} wide") + actions


def _matrix(name: str, rows: Iterable[Iterable[str]]) -> str:
    cells = "; ".join(", ".join(map(quote, row)) for row in rows)
    return math(f'{name} = display(mat(delim: "[", column-gap: #0.8em, {cells}))')


def v_matrix(svd: Svd2D) -> str:
    rows = [[fixed(value, 2) for value in row] for row in svd.directions]
    return _matrix(TURN.symbol, rows)


def sigma_matrix(svd: Svd2D) -> str:
    rows = [[steady(value, value) if value else "0" for value in row] for row in np.diag(svd.values)]
    return _matrix(STRETCH.symbol, rows)


def division(svd: Svd2D, index: int) -> str:
    """A component of y over its singular value."""
    value = svd.values[index]
    return f"{number(svd.y[index])} ÷ {steady(value, value)}"
