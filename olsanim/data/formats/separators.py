"""The choice of what parts a text file's fields."""

import re
from dataclasses import replace

from olsanim.data.cell_types import Kind, kind
from olsanim.data.cells import Row
from olsanim.data.formats.delimited import ALIGNED, BLOCK_BYTES, SPACES, TextGrid
from olsanim.data.formats.source import NOT_A_TABLE
from olsanim.data.header import HEAD_ROWS, Header, find_header
from olsanim.data.limits import MAX_COLUMNS
from olsanim.data.messages import quoted
from olsanim.data.table import Table
from olsanim.errors import UserError

# In order of preference: a comma or a space may as well be part of a number.
_SEPARATORS = ("\t", ";", "|", ",", ALIGNED, SPACES)
_NAMED = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_PIECES = re.compile(r"\s*[-+.\d]+[\s,;|][-+.,;|\d\s]{0,200}")
_QUOTED_LINE = re.compile(rb'(?m)^"((?:[^"\r\n]|"")*)"(?=\r?$)')


def open_text(data: bytes, table: Table) -> tuple[TextGrid, Header]:
    """Split UTF-8 text by the separator that makes the best table of it."""
    if all(_QUOTED_LINE.match(line) for line in _first_lines(data, 0) if line.strip()):
        # A spreadsheet saved these lines as a single column.
        data = _QUOTED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), data)
    grid, header = _best_split(data, table)
    if grid.separator in (SPACES, ALIGNED) and not all(_fits(row, header.names) for row in header.rows):
        tabbed = _tabs_between_columns(data, header.start - 1) if header.names else None
        if tabbed is not None:
            by_position = _best_split(tabbed, replace(table, separator="\t"))
            if _merit(*by_position) > _merit(grid, header):
                return by_position
    return grid, header


def _fits(row: Row, names: Row) -> bool:
    """Whether a row has a field for each name, and after them at most a remark."""
    return len(row) >= len(names) and all(kind(field) is Kind.WORD for field in row[len(names) :])


def _best_split(data: bytes, table: Table) -> tuple[TextGrid, Header]:
    lines = _first_lines(data, table.header or 0)
    grids = [TextGrid(data, lines, separator) for separator in _separators(lines, table.separator)]
    splits = [(grid, header) for grid in grids if (header := find_header(grid.head, table))]
    if not splits:
        raise UserError(
            "Found no rows with numbers in two or more columns. "
            "If the file holds a table, pass --separator, or --header with the row of its names."
        )
    return max(splits, key=lambda pair: _merit(*pair))


def _tabs_between_columns(data: bytes, above: int) -> bytes | None:
    """A printed table with tabs for its gutters, which keeps empty cells and spaces within cells.

    None unless the lines are so aligned that each column stands under one name.
    """
    if b"\t" in data or b'"' in data:
        return None
    lines = [line.decode().rstrip() for line in data.splitlines()]
    ink = set[int]()
    for shape in {re.sub(r"\S", "x", line) for line in lines[above:] if not line.startswith("# ")}:
        ink.update(position for position, character in enumerate(shape) if character == "x")
    starts = sorted(position for position in ink if position - 1 not in ink)
    spans = [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=False)]
    names = [lines[above][span].strip() for span in spans]
    if len(names) < 2 or not all(names[1:]) or any(ALIGNED in name for name in names):
        return None
    rows = ("\t".join(line[span].strip() for span in spans) for line in lines[above:])
    return "\n".join([*lines[:above], *rows]).encode()


def _first_lines(data: bytes, above: int) -> list[bytes]:
    """Any opening comments, and the lines after them among which the header is sought."""
    size = BLOCK_BYTES // 32
    while True:
        lines = data[:size].splitlines(keepends=True)
        lines = lines if len(data) <= size else lines[:-1]
        comments = next((i for i, line in enumerate(lines) if not line.startswith((b"#", b"%"))), len(lines))
        wanted = max(comments, above) + HEAD_ROWS
        if len(lines) >= wanted or size >= min(len(data), BLOCK_BYTES):
            break
        size *= 32
    if not lines:
        raise UserError(
            f"The first line is too long for a table, which has up to {MAX_COLUMNS:,} columns. {NOT_A_TABLE}"
        )
    return lines[:wanted]


def _separators(lines: list[bytes], stated: str | None) -> list[str]:
    if stated is None and (hint := re.match(rb'"?sep=([ -~\t])"?\s*$', lines[0], re.IGNORECASE)):
        stated = hint[1].decode()
    if stated is None:
        head = b"".join(lines)
        return [mark for mark in _SEPARATORS if mark.encode() in head or (mark.isspace() and b"\t" in head)]
    separator = _NAMED.get(stated.lower(), stated)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise UserError(
            f"{quoted(stated)} cannot be a separator. Give one character, or the word tab or space."
        )
    return [separator]


def _merit(grid: TextGrid, header: Header) -> tuple[float, ...]:
    """How well a separator does: the user's names, then unbroken numbers, a fitting header and even rows."""
    rows = header.rows[:20]
    # A wrong separator leaves pieces such as "5;2" or "1,", which are all digits and marks yet no number.
    broken = sum(any(_PIECES.fullmatch(cell) and kind(cell) is Kind.WORD for cell in row) for row in rows)
    even = sum(len(row) == header.width for row in rows) / max(len(rows), 1)
    is_more_than_notes = len(rows) > 2  # a footnote with a year in it also splits into a row, at its spaces
    is_named = len(header.names) == header.width
    return header.has_names, broken <= len(rows) / 2, is_more_than_notes, is_named, round(even, 1)
