"""Where the table starts, among titles, comments and details of the export.

The header is the row that has the user's names, or else the first row of words above the numbers. A first row
of numbers is data, unless it is plainly a row of years or of pandas' 0, 1, 2.
"""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile
from typing import Literal

from olsanim.data.cell_types import THOUSANDS_MARKS, Kind, kind, number_parts
from olsanim.data.cells import Row
from olsanim.data.expressions import ExpressionError, names_in, parse_term
from olsanim.data.limits import check_shape
from olsanim.data.messages import fold
from olsanim.data.table import Table, row_spans
from olsanim.errors import UserError

HEAD_ROWS = 250
COMMENT_MARK = re.compile(r"\s*(?:#+|%|//)\s*")
COMMENT = re.compile(r"\s*(?:#+|%|//)(?:\s|$)")

_TYPICAL_ROWS = 30
_TYPICAL_COLUMNS = 100
_THOUSANDS = re.compile(r"[('’$£€]+000s?\)?")  # a unit, as in (000) or $'000
_YEAR = re.compile(r"\s*(?:1[5-9]|2[01])\d\d(?![\d.,])")


@dataclass(frozen=True)
class Header:
    """`names` is empty if there is none. `neighbours` are the rows next to it, which group or complete it."""

    names: Row
    neighbours: list[Row]
    start: int  # the index of the row after it
    rows: list[Row]  # the first rows of data
    has_names: bool  # whether it has the names that the user passed
    passed_over: list[int]  # the numbers of the rows above it that look like data
    is_in_doubt: bool  # whether the row at `start` may be the header after all

    @cached_property
    def width(self) -> int:
        """The number of fields in a typical row."""
        counts = Counter(map(len, self.rows))
        return max(
            counts, key=lambda width: (counts[width], width == len(self.names)), default=len(self.names)
        )

    @property
    def numeric_columns(self) -> int:
        return len(_numeric_columns(self.rows))


def find_header(head: list[Row], table: Table) -> Header | None:
    """The header among the first rows of a sheet, or None if they hold no table."""
    width = max(map(len, head), default=0)
    check_shape(0, width)
    skipped = row_spans(table.skip_rows)
    head = [[] if any(a <= n <= (b or n) for a, b in skipped) else row for n, row in enumerate(head, 1)]
    first_kept = min((first - 1 for first, _ in row_spans(table.keep_rows)), default=len(head))
    # A small whole number may be a column's position, and so says nothing of the header.
    wanted = [name for name in table.names if not (name.isdecimal() and 0 < int(name) <= width)]

    is_in_doubt = False
    if table.header is not None:
        if table.header > len(head):
            raise UserError(f"--header is {table.header}, but the file has {len(head)} rows. Count from 1.")
        header, start = (table.header - 1 if table.header else None), table.header
    else:
        header, start, is_in_doubt = _by_appearance(head, first_kept)
        if (named := _by_names(head[:first_kept], wanted, start)) is not None:
            header, start, is_in_doubt = named, max(named + 1, start if named == header else 0), False
        if header is not None:
            start = min(start + _rest_of_header(head[start : start + 3]), max(start, first_kept))

    rows = list(islice(filter(_has_values, head[start:]), _TYPICAL_ROWS))
    names = [] if header is None else head[header]
    is_named = bool(wanted) and has_names(names, wanted)
    if not rows and not (is_named and len(names) > 1):
        return None
    if rows and names and COMMENT_MARK.fullmatch(names[0]) and len(names) == len(rows[0]) + 1:
        names = names[1:]
    near: list[Row] = []
    if header is not None:
        below = [row for row in head[header + 1 : header + 3] if not _has_values(row)]
        below = head[header + 1 : start] if start == header + 3 else below
        if len(below) == 2 and _filled(below[1]) == _filled(below[1][:1]) == 1 and _filled(below[0]) > 1:
            names = [below[1][0], *names[1:]]  # pandas names its index under a header of several rows
        above = [row for row in takewhile(_filled, head[:header][::-1][:2]) if _filled(row[1:])]
        near = [row for row in (*above, *below) if _has_words(row)]
    passed_over = [
        i + 1
        for i, row in enumerate(head[: start if header is None else header])
        if _has_values(row) and _filled(row) >= max(map(_filled, rows), default=0)
    ]
    return Header(names, near, start, rows, is_named, passed_over, is_in_doubt)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def _has_values(row: Row) -> bool:
    return len(row) > 1 and not _is_comment(row) and any(kind(cell).is_value for cell in row)


def _has_words(row: Row) -> bool:
    return len(row) > 1 and not _is_comment(row) and not all(kind(cell).is_absent for cell in row)


def has_names(row: Row, wanted: list[str]) -> bool:
    """Whether a row has each name, or each name in a formula. numpy writes a # before the first."""
    spellings = {fold(cell) for cell in row} | {fold(COMMENT_MARK.sub("", cell, count=1)) for cell in row[:1]}

    def has(typed: str) -> bool:
        with suppress(ExpressionError):
            names = [name for part in parse_term(typed, spellings) for name in names_in(part)]
            return bool(names) and spellings.issuperset(map(fold, names))
        return False

    return all(fold(typed) in spellings or has(typed) for typed in wanted)


def _by_names(head: list[Row], wanted: list[str], first_data: int) -> int | None:
    """The first row that has all the user's names and is followed by data before another such row."""
    if all(kind(name).is_value for name in wanted):
        head = head[: first_data + 1] if wanted else []  # further down, such names are mere values
    found = None
    for index, row in enumerate(head):
        names: Row = [] if found is None or _is_comment(head[found]) else head[found]
        if len(row) > 1 and has_names(row, wanted):
            found = index
        elif names and len(row) >= len(names) and _has_values(row):
            break
    return found


def _numeric_columns(rows: list[Row]) -> dict[int, Kind]:
    """The columns that mostly hold values, each with its usual kind."""
    usual = {}
    for j in range(min(max(map(len, rows), default=0), _TYPICAL_COLUMNS)):
        kinds = Counter(found for row in rows if j < len(row) and not (found := kind(row[j])).is_absent)
        if kinds and 2 * kinds[Kind.WORD] <= kinds.total():
            usual[j] = max((found for found in kinds if found.is_value), key=kinds.__getitem__)
    return usual


@dataclass(frozen=True)
class _Shape:
    """What a typical row of data is like: its number of fields, and the kind of each value."""

    width: int
    numeric: dict[int, Kind]

    def _kinds(self, row: Row) -> dict[int, Kind]:
        return {j: kind(row[j]) for j in self.numeric if j < len(row)}

    def words(self, row: Row) -> list[str]:
        """What a row has in place of values."""
        unlike = (Kind.WORD, Kind.MEASURE, Kind.DATE)
        return [row[j] for j, own in self._kinds(row).items() if own in unlike and own is not self.numeric[j]]

    def values(self, row: Row) -> list[int]:
        """The columns in which a row has values, if it is a row of data."""
        is_data = len(row) > 1 and not _is_comment(row) and not self.words(row)
        return [j for j, own in self._kinds(row).items() if own.is_value and is_data]

    def names(self, row: Row) -> int:
        """How many of the columns of values a row would name, were it the header."""
        if _is_comment(row):
            row = row[1:] if COMMENT_MARK.fullmatch(row[0]) and len(row) > self.width else row
            return len(set(self.words(row))) if len(row) == self.width else 0
        is_title = len(row) < 2 or (_filled(row) == 1 and bool(row[0].strip()))
        return 0 if is_title else len(set(self.words(row)))


def _by_appearance(head: list[Row], first_kept: int) -> tuple[int | None, int, bool]:
    """The header's index, if there is one; the index of the row after it; and whether that is in doubt."""
    candidates = [row for row in head if _has_values(row)]
    if not candidates:
        return None, len(head), False
    width = Counter(map(len, reversed(candidates))).most_common(1)[0][0]
    typical = [row for row in candidates if len(row) == width]
    shape = _Shape(width, _numeric_columns(typical[:: len(typical) // _TYPICAL_ROWS + 1]))
    first = min(_first_data(head, shape), first_kept)
    header = _row_of_words(head[:first], shape)

    columns = shape.values(head[first])
    is_named = header is not None and len(set(shape.words(head[header]))) >= len(columns)
    below = [row for row in head[first + 1 :][:_TYPICAL_ROWS] if len(row) == len(head[first])]
    verdict = "data" if is_named or first == first_kept else _row_of_numbers(head[first], columns, below)
    if verdict == "names":
        return first, first + 1, False
    if header is not None:
        return header, header + 1, False
    start = next((i for i, row in enumerate(head[:first]) if _has_values(row) and len(row) == width), first)
    return None, start, verdict == "doubt"


def _first_data(head: list[Row], shape: _Shape) -> int:
    """Where the first three rows of data in a row start, or else the first two, or the first one."""
    filled = [i for i, row in enumerate(head) if _filled(row) and not _is_comment(row)]
    runs = (
        filled[k]
        for length in (3, 2, 1)
        for k in range(len(filled) - length + 1)
        if all(shape.values(head[i]) for i in filled[k : k + length])
    )
    first = next(runs, filled[-1])
    # A row of words among the first few, such as "absent, absent", is no header if data lies above it.
    for index in range(first - 1, -1, -1):
        if not _filled(head[index]):
            break
        if len(head[index]) == shape.width and len(shape.values(head[index])) > len(shape.numeric) / 2:
            above, between = (
                max(map(shape.names, rows), default=0) for rows in (head[:index], head[index:first])
            )
            if between < len(shape.numeric) or (above >= between > 1):
                first = index
    return first


def _row_of_words(above: list[Row], shape: _Shape) -> int | None:
    """The row that names the most columns. Of two or three that stand together, the later ones are units."""
    counts = [shape.names(row) for row in above]
    if not any(counts):
        return None
    last = max(range(len(above)), key=lambda i: (counts[i], min(_filled(above[i]), shape.width), i))

    def is_as_good(index: int) -> bool:
        row = above[index]
        # A title that has a comma in it falls into fields too, but a space follows the comma.
        is_alike = [cell[:1].isspace() for cell in row] == [cell[:1].isspace() for cell in above[last]]
        is_full = _filled(row) >= _filled(above[last]) and not row[0].rstrip().endswith(":")
        return counts[index] == counts[last] and is_alike and is_full and not _is_comment(row)

    top = last
    while top and is_as_good(top - 1):
        top -= 1
    # A longer block of words, or one that goes on from other fields, holds the details of an export.
    is_detail = last - top > 2 or (top > 0 and _has_values(above[top - 1]))
    return last if is_detail else top


def _row_of_numbers(row: Row, columns: list[int], below: list[Row]) -> Literal["names", "data", "doubt"]:
    """Whether a first row of numbers is the header of a wide table, or pandas' default one."""
    own = [_number(row[j]) for j in columns]
    others = [[value for other in below if (value := _number(other[j])) is not None] for j in columns]
    values = [value for value in own if value is not None]
    if len(values) < max(2, len(columns)) or not all(others):
        return "data"
    has_corner = not row[0].strip() and all(other[0].strip() for other in below if _filled(other))
    # How far each value lies outside those below it, beside their range.
    gaps = [
        (max(min(rest) - value, value - max(rest)), max(rest) - min(rest))
        for value, rest in zip(values, others, strict=True)
    ]
    is_far = [gap > spread for gap, spread in gaps]

    steps = [later - year for year, later in pairwise(values)]
    if all(_YEAR.match(row[j]) for j in columns) and all(0 < step * steps[0] <= 100**2 for step in steps):
        has_years = any(all(1500 <= value < 2200 for value in rest) for rest in others)
        if has_corner or (len(set(steps)) == 1 < len(steps) and not has_years):
            return "names"
        return "data" if has_years else "names" if all(is_far) else "doubt"
    cells = [row[j].strip() for j in columns]
    if cells == [str(k) for k in range(len(cells))]:
        has_decimals = any(not any(other[j].strip().isdigit() for other in below) for j in columns)
        is_sorted = all(earlier < later for earlier, later in pairwise([0, *others[0]]))
        is_within = all(gap <= 0 for gap, _ in gaps)
        belongs = not has_decimals and (is_within or (is_sorted and (len(below) < 2 or not any(is_far))))
        return "names" if has_corner else "data" if belongs else "doubt"
    is_counted = cells == [str(k + 1) for k in range(len(cells))] and all(is_far) and len(below) > 2
    return "doubt" if has_corner or is_counted else "data"


def _number(cell: str) -> float | None:
    """Roughly the size of a number, whichever its decimal mark."""
    parts = number_parts(cell)
    if parts is None:
        return None
    digits = re.sub(THOUSANDS_MARKS[parts[2][0]], "", parts[0]).replace(",", ".")
    return -float(digits) if cell.lstrip().startswith("-") else float(digits)


def _rest_of_header(rows: list[Row]) -> int:
    """How many of the rows under the names belong to the header, though they hold numbers."""
    if not rows:
        return 0
    leading = [kind(row[0]) if row else Kind.BLANK for row in rows]
    cells = [cell.strip() for cell in rows[0] if cell.strip()]
    counted = [str(k + 1) for k in range(len(cells))]
    # A yearbook numbers its columns, even the one of names. (1), (2), (3) are not negative amounts.
    if len(cells) > 1 and cells == [f"({number})" for number in counted]:
        return 1
    if len(cells) > 2 and cells == counted and leading == [Kind.NUMBER, Kind.WORD, Kind.WORD]:
        return 1
    if any(map(_THOUSANDS.fullmatch, cells)) and all(
        _THOUSANDS.fullmatch(c) or not _number(c) for c in cells
    ):
        return 1
    # pandas writes a level such as the ticker 7203, and then the name of its index of dates.
    is_level = leading == [Kind.WORD, Kind.WORD, Kind.DATE] and _has_values(rows[0])
    return 2 if is_level and _filled(rows[1]) == 1 else 0
