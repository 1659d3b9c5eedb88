"""A card of ills and their cures."""

from collections.abc import Sequence

from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group
from olsanim.stage.panel import Board
from olsanim.stage.text import Text


def remedies(parent: Group, box: Box, pairs: Sequence[tuple[str, str]]) -> list[Board]:
    """A row for each pair, with an arrow from the ill to its cure."""
    margin = max(0, box.height - 220 * len(pairs)) / 2
    rows = [Board(parent, row) for row in box.trim(top=margin, bottom=margin).rows(*[1] * len(pairs))]
    for row, (ill, cure) in zip(rows, pairs, strict=True):
        left, _, right = row.box().trim(left=32, right=32).columns(0.45, 0.1, 0.45, gap=20)
        row.area([(0, 0), (1, 0), (1, 1), (0, 1)], "floor", opacity=1).shown()
        row.arrow((0.465, 0.5), (0.535, 0.5), "muted").shown()
        Text(row, ill, left, anchor=(0, 0.5), size=46).shown()
        Text(row, cure, right, anchor=(0, 0.5), size=46).shown()
    return rows
