"""Files that store typed columns: Stata, SPSS, R and Parquet. Each library is imported only for its own."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from olsanim.data.cells import Column, Row
from olsanim.data.formats.frames import as_column
from olsanim.data.header import has_names
from olsanim.data.limits import check_bytes, check_shape, most_rows
from olsanim.data.messages import quoted, quoted_list
from olsanim.data.table import Table
from olsanim.errors import UserError
from olsanim.wording import suggestion

NamedColumns = list[tuple[str, Column]]


def open_statistical(data: bytes, file_format: str, table: Table) -> tuple[Row, list[Column]]:
    read = {"Stata": _readstat, "SPSS": _readstat, "R": _r, "Parquet": _parquet}[file_format]
    try:
        with warnings.catch_warnings(action="ignore"):
            named = read(data, table)
    except UserError:
        raise
    except Exception as error:  # these libraries raise whatever a damaged file leads them to
        raise UserError(
            f"Cannot read this {file_format} file: {quoted(str(error) or type(error).__name__)}. If its text "
            "is at fault, pass --encoding. Otherwise save it again, or as CSV."
        ) from None
    if not named or not len(named[0][1].text):
        raise UserError("The table has no rows. Export it again with its data.")
    return [name for name, _ in named], [column for _, column in named]


def _readstat(data: bytes, table: Table) -> NamedColumns:
    """Values that the file declares missing, such as Stata's .a, come as None."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if data.startswith(b"$FL") else pyreadstat.read_dta
    options = {"output_format": "dict", "encoding": table.encoding}
    _, about = read(io.BytesIO(data), metadataonly=True, **options)
    # Some writers of SPSS files leave the number of rows out. Then one row past the limits is enough to tell.
    row_bytes = sum(about.variable_storage_width.values())
    check_shape(about.number_rows or 0, about.number_columns)
    check_bytes((about.number_rows or 0) * row_bytes)
    cells, about = read(io.BytesIO(data), row_limit=most_rows(about.number_columns, row_bytes) + 1, **options)
    check_shape(about.number_rows, about.number_columns)
    check_bytes(about.number_rows * row_bytes)
    return [
        (
            name,
            _labelled(values, about.column_names_to_labels.get(name), about.variable_value_labels.get(name)),
        )
        for name, values in cells.items()
    ]


def _labelled(values: Any, title: object, labels: Mapping[Any, str] | None) -> Column:
    labels = labels or {}
    if labels and any(isinstance(value, str) for value in values):
        values = [labels.get(value, value) for value in values]
    numbered = {float(code): str(label) for code, label in labels.items() if not isinstance(code, str)}
    return replace(as_column(values), title=str(title or ""), value_labels=numbered)


def _parquet(data: bytes, table: Table) -> NamedColumns:
    import pyarrow.parquet

    about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
    check_shape(about.num_rows, about.num_columns)
    check_bytes(sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups)))
    types = pyarrow.parquet.read_schema(pa.BufferReader(data))
    flat = [field.name for field in types if not pa.types.is_nested(field.type)]
    # Text stays a dictionary until its full size is known: one long value may be repeated in every row.
    found = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=flat).read(columns=flat)
    check_bytes(sum(map(_unpacked_bytes, found.columns)))
    return [
        ("" if name.startswith("__index_level_") else name, _arrow_column(column, types.field(name).type))
        for name, column in zip(found.column_names, found.columns, strict=True)
    ]


def _unpacked_bytes(column: Any) -> int:
    if not pa.types.is_dictionary(column.type):
        return int(column.nbytes)
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(length).as_py() or 0 for length in lengths)


def _arrow_column(column: Any, stored_type: Any) -> Column:
    kind = column.type
    if pa.types.is_dictionary(kind):
        if not (pa.types.is_string(kind.value_type) or pa.types.is_large_string(kind.value_type)):
            return Column(pa.repeat("", len(column)))  # bytes, which are neither numbers nor text
        is_ordered = pa.types.is_dictionary(stored_type) and stored_type.ordered and len(column)
        levels = tuple(column.unify_dictionaries().chunk(0).dictionary.to_pylist()) if is_ordered else ()
        return Column(column.cast(pa.string()).fill_null(""), levels=levels)
    if pa.types.is_decimal(kind) or pa.types.is_boolean(kind):
        column = column.cast(pa.float64())
    return as_column(column.to_numpy())


def _r(data: bytes, table: Table) -> NamedColumns:
    """A data frame from .rds or .RData. It is taken apart here, so that its columns keep their attributes."""
    import rdata

    expanders = {
        name: partial(_short_sequence, expand) if name.startswith(b"compact") else expand
        for name, expand in rdata.parser.DEFAULT_ALTREP_MAP.items()
    }
    parsed = rdata.parser.parse_data(data, altrep_constructor_dict=expanders)
    encoding = table.encoding or parsed.extra.encoding or "utf-8"
    convert = rdata.conversion.SimpleConverter(constructor_dict={}, default_encoding=encoding).convert

    def attributes(item: Any) -> Mapping[str, Any]:
        return rdata.conversion.convert_attrs(item, convert)

    objects = {"": parsed.object}
    node = parsed.object
    while node.tag is not None:  # .RData is a linked list of named objects
        objects[str(convert(node.tag))], node = node.value
    frames = {
        name: attributes(item)
        for name, item in objects.items()
        if item.info.type is rdata.parser.RObjectType.VEC
        and "data.frame" in attributes(item).get("class", ())
    }
    name = _chosen_frame({name: list(about["names"]) for name, about in frames.items()}, table)

    named: NamedColumns = []
    # The foreign package keeps the variable labels on the frame, and haven on each column.
    titles = frames[name].get("var.labels", frames[name].get("variable.labels", ()))
    for j, (column_name, item) in enumerate(zip(frames[name]["names"], objects[name].value, strict=True)):
        values = convert(item)
        if isinstance(values, np.ndarray) and values.ndim == 1:
            check_shape(len(values), len(named) + 1)
            own = {**attributes(item)}
            own.setdefault("label", titles[j : j + 1])
            named.append((str(column_name), _r_column(values, own, _r_labels(item, own, attributes))))
    row_names = frames[name].get("row.names", np.empty(0))
    return named + ([("", as_column(row_names))] if row_names.dtype.kind in "UO" else [])


def _short_sequence(expand: Any, state: Any) -> Any:
    """R stores 1:n as three numbers, however large n is."""
    check_shape(int(state.value[0]), 1)
    return expand(state)


def _chosen_frame(frames: dict[str, Row], table: Table) -> str:
    """The one that --sheet names, or the only one that has the user's columns."""
    if not frames:
        raise UserError("The R file holds no data frame. Save one with saveRDS(), after as.data.frame().")
    if table.sheet is not None:
        if table.sheet not in frames:
            raise UserError(
                f"There is no data frame {quoted(table.sheet)}.{suggestion(table.sheet, frames)} The file "
                f"has {quoted_list(frames)}."
            )
        return table.sheet
    fitting = [name for name, row in frames.items() if has_names(row, list(table.names))] or list(frames)
    if len(fitting) > 1:
        raise UserError(f"The file has the data frames {quoted_list(fitting)}. Choose one with --sheet.")
    return fitting[0]


def _r_labels(item: Any, own: Mapping[str, Any], attributes: Any) -> dict[Any, str]:
    """The value labels that the haven package keeps, as a vector of codes with names."""
    node = item.attributes
    for key in own if "labels" in own else ():
        vector, node = node.value
        if key == "labels":
            return dict(zip(np.asarray(own[key]).tolist(), attributes(vector).get("names", ()), strict=False))
    return {}


def _r_column(values: Any, own: Mapping[str, Any], labels: dict[Any, str]) -> Column:
    classes = set(own.get("class", ()))
    title = next(iter(own.get("label", ())), "")
    if values.dtype.kind in "biuf":
        values = np.ma.filled(np.ma.asarray(values).astype(float), np.nan)
        low, high = own.get("na_range", (np.inf, -np.inf))
        is_declared = np.isin(values, own.get("na_values", ())) | ((low <= values) & (values <= high))
        values[is_declared] = np.nan
    if "factor" in classes:
        levels = tuple(str(level) for level in own["levels"])
        text = pa.array(["", *levels]).take(np.nan_to_num(values).astype(np.intp))
        return Column(text, title=str(title), levels=levels)
    if "integer64" in classes:  # the bit64 package keeps whole numbers in the bytes of doubles
        whole = values.view(np.int64)
        values = np.where(whole == np.iinfo(np.int64).min, np.nan, whole)
    if values.dtype.kind == "f":
        values = np.where(np.isnan(values), np.nan, values)  # arithmetic on R's own NaN sets off warnings
    if classes & {"Date", "POSIXct"}:
        values = np.round(values * (86_400e6 if "Date" in classes else 1e6)).astype("datetime64[us]")
    return _labelled(values, title, labels)
