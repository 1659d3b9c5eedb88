"""The factors of an SVD in writing: as matrices of numbers, and as named terms of the two key formulas."""

from collections.abc import Iterable
from typing import SupportsFloat

import numpy as np

from ols_core.arrays import Floats
from ols_core.lessons.svd import figures_that_divide
from ols_core.singular import Svd2D
from olsanim.stage.kit import Colour, math, number, quote, steady
from olsanim.stage.numerals import fixed
from olsanim.stage.panels.key_formula import Term
from olsanim.stage.script import Script

_ROWS_LISTED = 3


def three_figures(length: SupportsFloat) -> str:
    """With any trailing zero, so that a singular value is written one way everywhere."""
    return steady(float(length), float(length))


def _matrix(rows: Iterable[Iterable[str]]) -> str:
    cells = "; ".join(", ".join(cell or "dots.v" for cell in row) for row in rows)
    return math(f'display(mat(delim: "[", column-gap: #0.6em, {cells}))')


def rotation_matrix(svd: Svd2D) -> str:
    return _matrix([quote(fixed(value, 3)) for value in row] for row in svd.directions)


def stretch_matrix(svd: Svd2D) -> str:
    return _matrix(
        [quote(three_figures(value)) if value else "0" for value in row] for row in np.diag(svd.values)
    )


def _first_rows(matrix: Floats, *, of: int) -> str:
    rows = [[quote(number(round(value, 9))) for value in row] for row in matrix]
    return _matrix(rows if len(rows) == of else [*rows, ["", ""]])


def in_numbers(script: Script, svd: Svd2D, predictor: Floats, key: str) -> str:
    """X = UΣVᵀ, for the first few rows of a design with this predictor, in the formula `key`."""
    listed = predictor[:_ROWS_LISTED]
    design = np.column_stack([np.ones(len(listed)), listed])
    return script.text(
        f"formulas.{key}",
        design=_first_rows(design, of=svd.rows),
        left=_first_rows(svd.left_vectors(design).T, of=svd.rows),
        values=stretch_matrix(svd),
        right=rotation_matrix(svd),
    )


def eigenvalues(script: Script, svd: Svd2D) -> str:
    matrix = _matrix([quote(number(value, 5)) for value in row] for row in svd.gram)
    first, second = svd.values**2
    return script.text("formulas.eigenvalues", matrix=matrix, first=first, second=second)


def divisions(svd: Svd2D) -> dict[str, str]:
    """Each coordinate of y, its singular value and their quotient, with enough figures to check."""
    written = {}
    for name, coordinate, value in zip(("first", "second"), svd.y[:2], svd.values, strict=True):
        figures = figures_that_divide(coordinate, value)
        written[name] = number(coordinate, figures)
        written[f"{name}_value"] = steady(value, value, figures)
        written[f"{name}_result"] = number(float(f"{coordinate / value:.3g}"))
    return written


def _term(script: Script, key: str, colour: Colour = "ink") -> Term:
    return Term(script.text(f"terms.{key}"), script.text(f"term_names.{key}"), colour)


def decomposition_terms(script: Script) -> list[Term]:
    steps = [_term(script, key) for key in ("place", "stretch", "rotate")]
    return [_term(script, "design", "column"), Term("="), *steps]


def solution_terms(script: Script) -> list[Term]:
    steps = [_term(script, key) for key in ("rotate_back", "divide", "project")]
    return [_term(script, "answer", "optimum"), Term("="), *steps, _term(script, "response", "data")]
