"""The columns of a pandas or polars frame, or of a dict. Neither library is imported."""

from collections.abc import Collection
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from olsanim.data.cells import Column, Row
from olsanim.data.limits import MAX_NAMED_ROWS, check_shape
from olsanim.data.table import Table
from olsanim.errors import UserError


def open_frame(frame: Any, table: Table) -> tuple[Row, list[Column]]:
    series = _series(frame, table)
    shapes = {np.shape(cells) for _, cells in series}
    if len(shapes) != 1 or len(next(iter(shapes))) != 1:
        raise UserError("A frame needs columns of one length, each a flat list of cells.")
    (rows,) = shapes.pop()
    check_shape(rows, len(series))
    if not rows:
        raise UserError("The frame has no rows. Pass one that has data.")
    return [name for name, _ in series], [as_column(cells) for _, cells in series]


def _series(frame: Any, table: Table) -> list[tuple[str, Any]]:
    if hasattr(frame, "items"):
        series = list(frame.items())
    elif hasattr(frame, "get_columns"):
        series = [(column.name, column) for column in frame.get_columns()]
    else:
        raise UserError(
            f"Cannot read a {type(frame).__name__}. Pass a pandas or polars DataFrame, or a dict of columns."
        )
    # pandas keeps dates and row names in the index.
    index = getattr(frame, "index", None)
    name = getattr(index, "name", None)
    if (name is not None and name not in dict(series)) or getattr(index, "inferred_type", "") == "string":
        series.append(("" if name is None else name, index))
    named = [
        (" ".join(map(str, name)) if isinstance(name, tuple) else str(name), cells) for name, cells in series
    ]
    wanted = {*table.names, table.label} - {None}
    if table.predictors and table.y and wanted <= {name for name, _ in named}:
        # Of the other columns, only those of a short table can be wanted: they may name its rows.
        rows = max(np.size(cells) for name, cells in named if name in wanted)
        may_name = table.keep_rows or table.skip_rows or rows <= MAX_NAMED_ROWS
        return [
            (name, cells) for name, cells in named if name in wanted or (may_name and _is_text(cells, rows))
        ]
    return named


def _is_text(cells: Any, rows: int) -> bool:
    is_column = isinstance(cells, Collection) and not isinstance(cells, str) and len(cells) == rows
    return is_column and all(isinstance(cell, str) for cell in islice(cells, 1))


def as_column(cells: Any) -> Column:
    array = np.array(cells, dtype=object) if isinstance(cells, list | tuple) else np.asarray(cells)
    if array.dtype.kind in "biuf":
        return Column.of_numbers(array.astype(float))
    if array.dtype.kind == "M":
        return Column(pa.array(array.astype("datetime64[us]")).cast(pa.string()).fill_null(""))
    if array.dtype.kind == "m":
        return Column.of_numbers(array / np.timedelta64(1, "D"))
    return Column.of_objects(
        [float(cell) if isinstance(cell, Decimal | bool) else cell for cell in array.tolist()]
    )
