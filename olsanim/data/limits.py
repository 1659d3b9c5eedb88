"""How much a table may hold. Past these, it is refused before the work starts."""

from olsanim.errors import UserError

MAX_BYTES = 1_000_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 100_000_000
MAX_PREDICTORS = 200
MAX_LEVELS = 50
MAX_NAMED_ROWS = 100_000  # in a longer table, only --label names the rows


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"The file holds over {MAX_BYTES:,} bytes unpacked, the limit. Save a part of it.")


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise UserError(f"The table has {count:,} {what}, and the limit is {limit:,}. Save a part of it.")


def check_predictors(count: int, rows: int) -> None:
    if count > MAX_PREDICTORS:
        raise UserError(f"That makes {count:,} predictors, and the limit is {MAX_PREDICTORS}. Choose fewer.")
    check_shape(rows, count)


def most_rows(columns: int, row_bytes: int) -> int:
    """How many such rows are within every limit."""
    return min(MAX_ROWS, MAX_CELLS // max(columns, 1), MAX_BYTES // max(row_bytes, 1))
