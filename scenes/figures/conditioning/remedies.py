"""A card of three causes of ill conditioning, each with a sketch and its cure."""

import numpy as np

from ols_core.formulas import unit_vectors
from olsanim.stage.geometry import Box
from olsanim.stage.marks import GROUND, Group, Mark
from olsanim.stage.markup import math
from olsanim.stage.panel import Board
from olsanim.stage.text import Text


def _swing(board: Board) -> list[Mark]:
    circle, valley = unit_vectors(np.linspace(0, 2 * np.pi, 65)), np.array([[1, 1], [-1, 1]])
    long, short = (0.5 + circle * (reach, 0.05) @ valley for reach in (0.45, 0.13))
    return [board.path(long, "muted", width=3, dash="dotted"), board.path(short, "fit", width=5)]


def _digits(board: Board) -> list[Mark]:
    return [
        board.path([(0.05, 0.05), (0.05, 0.95), (0.97, 0.95)], "muted", width=2),
        board.segments((0.05, 0.1), (0.9, 0.95), "rival", width=5, dash="dashed"),
        board.segments((0.05, 0.1), (0.9, 0.525), "fit", width=5),
    ]


def _right_angle(board: Board) -> list[Mark]:
    corner, tips = (0.1, 0.9), np.array([(0.95, 0.9), (0.1, 0.05)])
    return [
        board.arrow(corner, (0.94, 0.77), "muted", width=3),
        board.arrow(corner, tips, "column", width=6),
        board.right_angle(corner, tips[0], tips[1], size=36),
    ]


_CARDS = (
    (
        _swing,
        "The columns really are alike",
        "Get more data, add a penalty, or drop the valley’s direction (PCA)",
    ),
    (_digits, f"Forming {math('X^⊤ X')} squares {math('κ')}", "Solve by QR or the SVD"),
    (_right_angle, f"{math('x')} lies far from zero", f"Centre {math('x')}"),
)


def remedies(parent: Group, box: Box) -> list[tuple[Board, list[Mark]]]:
    """Each card, and the marks of its sketch, which are yet to be drawn."""
    cards = []
    for row, (sketch, cause, cure) in zip(box.rows(1, 1, 1), _CARDS, strict=True):
        card, side = Board(parent, row), min(row.height - 36, 0.26 * row.width)
        card.area([(0, 0), (1, 0), (1, 1), (0, 1)], "floor", opacity=1, z=GROUND).shown()
        left, top = row.left + 36, row.centre[1] - side / 2
        square = Box(left, top, left + side, top + side)
        above, below = square._replace(left=square.right + 48, right=row.right - 24).rows(0.42, 0.58, gap=6)
        Text(card, cause, above, anchor=(0, 1), size=44, colour="muted").shown()
        Text(card, cure, below, anchor=(0, 0), size=50).shown()
        cards.append((card, sketch(Board(card, square).shown())))
    return cards
