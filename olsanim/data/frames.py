"""From a pandas or polars frame, or a dict of columns, to a Dataset. Neither library is imported."""

from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from olsanim.data.cells import Column
from olsanim.data.columns import choose, name_columns
from olsanim.data.dataset import Dataset
from olsanim.data.limits import check_shape
from olsanim.data.numeric import Style
from olsanim.data.observations import assemble, read_variables
from olsanim.data.table import Table
from olsanim.errors import UserError


def read_frame(frame: Any, table: Table) -> Dataset:
    series = _series(frame, table)
    shapes = {np.shape(cells) for _, cells in series}
    if len(shapes) != 1 or len(next(iter(shapes))) != 1:
        raise UserError("A frame needs columns of one length, each a flat list of cells.")
    (rows,) = shapes.pop()
    check_shape(rows, len(series))
    if not rows:
        raise UserError("The frame has no rows. Pass one that has data.")
    columns = [_column(cells) for _, cells in series]
    choice = choose(name_columns([name for name, _ in series], [], columns), table)
    variables = read_variables(choice, table, Style.of(columns, table.decimal, None), is_file=False)
    return assemble(variables, choice.label, np.arange(1, rows + 1), np.ones(rows, dtype=bool), [])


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
    index = getattr(getattr(frame, "index", None), "name", None)
    if index is not None and index not in dict(series):
        series.append((index, frame.index))
    named = [
        (" ".join(map(str, name)) if isinstance(name, tuple) else str(name), cells) for name, cells in series
    ]
    wanted = {*table.names, table.label} - {None}
    if table.predictors and table.y and wanted <= {name for name, _ in named}:
        return [(name, cells) for name, cells in named if name in wanted]
    return named


def _column(cells: Any) -> Column:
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
