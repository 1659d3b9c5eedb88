"""Where the table starts, among titles, comments and details of the export."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from olsanim.data.cells import Row
from olsanim.data.limits import check_shape
from olsanim.data.spelling import Kind, kind
from olsanim.data.table import Table
from olsanim.data.wording import fold
from olsanim.errors import UserError

HEAD_ROWS = 250
COMMENT_MARK = re.compile(r"\s*(?:#+|%|//)\s*")

_TYPICAL_ROWS = 30
_TYPICAL_COLUMNS = 100
COMMENT = re.compile(r"\s*(?:#+|%|//)(?:\s|$)")
_UNITS = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°.?|[mck]?[mgl]|m?s|min|h|hz|kpa|hpa|m/s|km/h|mph|ft|lb|usd|eur|1000 .*|"
)


@dataclass(frozen=True)
class Layout:
    """`names` is the header, if any. `neighbours` are the rows next to it, which may group or complete it."""

    names: Row
    neighbours: list[Row]
    start: int
    rows: list[Row]  # the first rows of data
    has_names: bool  # whether the header has the names that the user passed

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


def find_layout(head: list[Row], table: Table) -> Layout | None:
    """The table in the first rows of a sheet, or None if they hold none."""
    width = max(map(len, head), default=0)
    check_shape(0, width)
    # A small whole number may be a column's position, and so says nothing of the header.
    wanted = {fold(name) for name in table.names if not (name.isdecimal() and 0 < int(name) <= width)}
    if table.header is not None:
        if table.header > len(head):
            raise UserError(f"--header is {table.header}, but the file has {len(head)} rows. Count from 1.")
        header, start = (table.header - 1 if table.header else None), table.header
    else:
        header, start = _by_appearance(head)
        if (named := _by_names(head, wanted, start)) is not None:
            header, start = named, named + 1
        if header is not None and (_is_row_of_years(head, start) or _numbers_the_columns(head, start)):
            start += 1

    rows = _data_rows(head[start:])
    names = [] if header is None else head[header]
    has_names = bool(wanted) and wanted <= _spellings(names)
    if not rows and not (has_names and len(names) > 1):
        return None
    if rows and names and COMMENT_MARK.fullmatch(names[0]) and len(names) == len(rows[0]) + 1:
        names = names[1:]
    near = [] if header is None else head[header + 1 : start] + head[max(header - 2, 0) : header][::-1]
    return Layout(
        names, [row for row in near if _filled(row[1:]) and not _is_comment(row)], start, rows, has_names
    )


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def _has_values(row: Row) -> bool:
    return len(row) > 1 and not _is_comment(row) and any(kind(cell).is_value for cell in row)


def _data_rows(rows: list[Row]) -> list[Row]:
    return list(islice(filter(_has_values, rows), _TYPICAL_ROWS))


def _spellings(row: Row) -> set[str]:
    """The names in a row. The first may follow a comment mark, as numpy writes it."""
    return {fold(cell) for cell in row} | {fold(COMMENT_MARK.sub("", cell, count=1)) for cell in row[:1]}


def _by_names(head: list[Row], wanted: set[str], first_data: int) -> int | None:
    """The first row that has all the user's names and is followed by data before another such row."""
    if not wanted:
        return None
    if all(kind(name).is_value for name in wanted):
        head = head[: first_data + 1]  # further down, such names are mere values
    found = None
    for index, row in enumerate(head):
        if len(row) > 1 and wanted <= _spellings(row):
            found = index
        elif (
            found is not None
            and not _is_comment(head[found])
            and len(row) >= len(head[found])
            and _has_values(row)
        ):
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


def _by_appearance(head: list[Row]) -> tuple[int | None, int]:
    """The header's index, if there is one, and the index of the row after it.

    The header is the row above the data that has the most words where the data has numbers.
    """
    candidates = [row for row in head if _has_values(row)]
    if not candidates:
        return None, len(head)
    width = Counter(map(len, reversed(candidates))).most_common(1)[0][0]
    typical = [row for row in candidates if len(row) == width]
    numeric = _numeric_columns(typical[:: len(typical) // _TYPICAL_ROWS + 1])

    def words(row: Row) -> list[str]:
        return [
            row[j]
            for j, usual in numeric.items()
            if j < len(row) and kind(row[j]) in (Kind.WORD, Kind.MEASURE) and kind(row[j]) is not usual
        ]

    def is_data(row: Row) -> bool:
        return len(row) > 1 and not words(row) and any(kind(row[j]).is_value for j in numeric if j < len(row))

    first = _first_run(
        [(i, is_data(row)) for i, row in enumerate(head) if _filled(row) and not _is_comment(row)]
    )
    if _is_row_of_years(head, first):
        return first, first + 1

    def merit(index: int) -> tuple[int, bool, int, int]:
        row = head[index]
        is_title = len(row) < 2 or (_filled(row) == 1 and bool(row[0].strip()))
        if _is_comment(row):
            row = row[1:] if COMMENT_MARK.fullmatch(row[0]) and len(row) > width else row
            is_title = len(row) != width
        is_units = all(_UNITS.fullmatch(fold(cell)) for cell in row)
        return 0 if is_title else len(words(row)), not is_units, min(_filled(row), width), index

    count, *_, header = max(map(merit, range(first)), default=(0, False, 0, 0))
    if count:
        return header, header + 1
    return None, next(
        i for i, row in enumerate(head) if _has_values(row) and (len(row) == width or i >= first)
    )


def _first_run(rows: list[tuple[int, bool]]) -> int:
    """Where the first three rows of data in a row start, or else the first two, or the first one."""
    for length in (3, 2, 1):
        for position, (index, _) in enumerate(rows):
            if sum(is_data for _, is_data in rows[position : position + length]) == length:
                return index
    return rows[-1][0]


def _years(row: Row) -> dict[int, int] | None:
    """By column, the years with which a row's cells start, if all of its values are years."""
    found = {
        j: re.match(r"\s*((?:1[5-9]|2[01])\d\d)(?![\d.,])", cell)
        for j, cell in enumerate(row)
        if kind(cell).is_value
    }
    years = {j: int(match[1]) for j, match in found.items() if match}
    return years if len(years) == len(found) > 1 else None


def _is_row_of_years(head: list[Row], index: int) -> bool:
    """Whether a row that looks like data is the header of a wide table: 2018, 2019, 2020."""
    years = _years(head[index]) if index + 1 < len(head) else None
    if not years or _years(head[index + 1]):
        return False
    above = head[index - 1] if index else []
    is_named = len({above[j].strip() for j in years if j < len(above)} - {""}) == len(years)
    steps = [later - year for year, later in pairwise(years.values())]
    return not is_named and all(0 < abs(step) <= 100 for step in steps)


def _numbers_the_columns(head: list[Row], index: int) -> bool:
    """Whether a row reads (1), (2), (3), as in a yearbook. Those are not negative amounts."""
    cells = [cell.strip() for row in head[index : index + 1] for cell in row if cell.strip()]
    return len(cells) > 1 and cells == [f"({number + 1})" for number in range(len(cells))]
