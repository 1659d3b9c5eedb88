"""The factors of an SVD in writing: as a product, as matrices of real numbers, and in small print."""

from collections.abc import Iterable

import numpy as np

from ols_core.singular import Moves, ResponseUnits
from olsanim.stage.markup import math, quote, short_name
from olsanim.stage.numerals import fixed, number, signed
from olsanim.stage.panels.coefficients import CoefficientSpace, rescaled_name


def forwards(playing: str) -> str:
    """X = UΣVᵀ, with the move that is playing picked out."""
    return math(f"X = {_product(('U', 'Σ', 'V^⊤'), playing)}")


def backwards(playing: str = "") -> str:
    return math(f"hat(β) = {_product(('V', 'Σ^(-1)', 'U^⊤'), playing)} thin data(y)")


def _product(moves: Iterable[str], playing: str) -> str:
    return " thin ".join(f"{'fit' if move[0] == playing else 'muted'}({move})" for move in moves)


def _matrix(name: str, rows: Iterable[Iterable[str]]) -> str:
    cells = "; ".join(", ".join(row) for row in rows)
    return math(f'fit({name}) = display(mat(delim: "[", column-gap: #0.8em, {cells}))')


def v_matrix(svd: Moves) -> str:
    return _matrix("V^⊤", ([quote(fixed(value, 2)) for value in row] for row in svd.directions))


def sigma_matrix(svd: Moves) -> str:
    return _matrix("Σ", ([quote(number(value)) for value in row] for row in np.diag(svd.values)))


def u_matrix(svd: Moves, space: CoefficientSpace) -> str:
    """The first two rows and the last."""
    design = np.column_stack([np.ones(3), space.rescaling.apply(space.data.x[[0, 1, -1]])])
    decimals = 2 if svd.rows < 200 else 3
    rows = [[quote(fixed(u, decimals)) for u in row] for row in svd.rows_of_u(space.plane.project(design))]
    return _matrix("U", rows if svd.rows == 3 else [*rows[:2], ["dots.v"] * 2, rows[2]])


def divisions(svd: Moves) -> str:
    pairs = zip(svd.y[:2], svd.values, strict=True)
    parts = ", thick ".join(f"{quote(number(top))} ÷ {quote(number(bottom))}" for top, bottom in pairs)
    return math(f"fit(Σ^(-1)) thin muted(U^⊤) thin data(y) = ({parts})")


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
    return "" if as_given else f"Drawn for {y} on {rescaled_name(space.data, space.rescaling, 15)}."
