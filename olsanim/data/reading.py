"""From a file to a Dataset: open it, find the table, choose the columns and sort the rows."""

import re
from dataclasses import replace

import numpy as np

from ols_core.arrays import Mask
from olsanim.data.asides import Body, blanks_and_comments
from olsanim.data.cells import Cells, Row, Sheet
from olsanim.data.columns import Choice, choose, name_columns, unnamed_field
from olsanim.data.dataset import Dataset
from olsanim.data.delimited import ALIGNED, SPACES, TextSheet
from olsanim.data.header import Layout
from olsanim.data.numeric import Style
from olsanim.data.observations import Variable, assemble, read_variables
from olsanim.data.sentinels import without_sentinels
from olsanim.data.separators import open_text
from olsanim.data.source import read_bytes
from olsanim.data.spelling import Kind, kind
from olsanim.data.table import Table
from olsanim.data.wording import counted, row_list
from olsanim.errors import UserError

# xlsx and ods are zip files, and xls is an OLE file. The contents are a better guide than the suffix.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(source: str, table: Table) -> Dataset:
    sheet, layout = _open(read_bytes(source), table)
    remarks = list(sheet.remarks)
    cells = _observations(sheet, layout, remarks)
    names = _header(sheet, layout, cells, table, remarks)
    separator = sheet.separator
    del sheet  # and with it the bytes of the file

    while True:
        choice = choose(name_columns(names, layout.neighbours, cells.columns), table)
        variables = read_variables(
            choice, table, Style.of(cells.columns, table.decimal, separator), is_file=True
        )
        body = Body(cells, names, {v.source.index: v.values.numbers for v in variables if v.values})
        end = body.next_table()
        if end is None:
            break
        remarks.append(
            f"another table starts at row {cells.numbers[end]} and is left out (--header picks it)"
        )
        cells = cells.take(np.arange(end))

    counts = _without_asides(body, remarks)
    _require_aligned(cells, counts, layout, choice, separator)
    if not table.missing:
        variables = [_without_sentinels(variable, counts) for variable in variables]
    return assemble(variables, choice.label, cells.numbers, counts, remarks)


def _open(data: bytes, table: Table) -> tuple[Sheet, Layout]:
    if data.startswith(_WORKBOOK_STARTS):
        from olsanim.data.workbook import open_workbook

        return open_workbook(data, table)
    if table.sheet is not None:
        raise UserError("--sheet is for workbooks, and this is a text file. Leave it out.")
    return open_text(data, table)


def _observations(sheet: Sheet, layout: Layout, remarks: list[str]) -> Cells:
    """The cells under the header, less empty rows and comments."""
    cells = sheet.cells(layout.start, layout.width, max(layout.width, len(layout.names)))
    blanks, comments = blanks_and_comments(cells)
    if sheet.separator is None:  # a workbook has no comments
        comments = comments[:0]
    if len(comments):
        remarks.append(f"left out {row_list(cells.numbers[comments])} (comments)")
    cells = cells.without(np.union1d(comments, blanks))
    if not len(cells):
        raise UserError("The table has a header but no rows. Export it again with its data.")
    return cells


def _header(sheet: Sheet, layout: Layout, cells: Cells, table: Table, remarks: list[str]) -> Row:
    """The names, each above its own column."""
    if not layout.names:
        remarks.append("there is no header row")
    if sheet.separator in (SPACES, ALIGNED) and len(layout.names) > layout.width:
        raise UserError(
            f"Split at spaces, the header has {len(layout.names)} names but the rows have {layout.width} "
            "fields. Put quotes round the names that hold spaces, or save the table as CSV."
        )
    is_r_style = isinstance(sheet, TextSheet) and sheet.marks_row_names(layout.start)
    field = unnamed_field(layout, cells, table, separator=sheet.separator, is_r_style=is_r_style)
    if field:
        remarks.append(f"the {field} field of each row has no name")
    return [""] * (layout.width - len(layout.names)) + layout.names if field == "first" else layout.names


def _without_asides(body: Body, remarks: list[str]) -> Mask:
    counts = np.ones(len(body.cells), dtype=bool)
    for what, found in (
        ("the header again", body.repeated_headers),
        ("totals or summaries", body.summaries()),
        ("notes", body.notes()),
    ):
        rows = np.unique(np.array(found, dtype=np.intp))
        rows = rows[counts[rows]]
        counts[rows] = False
        if len(rows):
            remarks.append(f"left out {row_list(body.cells.numbers[rows])} ({what})")
    return counts


def _require_aligned(
    cells: Cells, counts: Mask, layout: Layout, choice: Choice, separator: str | None
) -> None:
    """Refuse a row whose fields may have slipped into the wrong columns."""
    if not cells.ragged:
        return
    named = max((j + 1 for j, name in enumerate(layout.names) if name.strip()), default=layout.width)
    last_chosen = max(column.index for column in (*choice.x, choice.y))
    for number in cells.numbers[counts & np.isin(cells.numbers, list(cells.ragged))].tolist():
        fields = cells.ragged[number]
        if len(fields) > len(cells.columns):
            surplus = [field for field in fields[min(named, len(cells.columns)) :] if field.strip()]
            is_safe = not surplus or _ends_in_free_text(fields, cells)
            remedy = "Put quotes round a field that holds the separator."
        else:
            # Between spaces an empty cell leaves no trace, so any of the fields may be the missing one.
            is_safe = separator not in (SPACES, ALIGNED) or len(fields) <= last_chosen
            remedy = "Write NA in its empty cells."
        if not is_safe:
            raise UserError(
                f"Row {number} has {counted(len(fields), 'field')}, where the others have {layout.width}. "
                f"{remedy}"
            )


def _ends_in_free_text(fields: Row, cells: Cells) -> bool:
    """Whether a row's surplus is a remark, or the rest of a last column of text."""
    width = len(cells.columns)
    if re.match(r"\s*#", fields[width]):
        return True
    in_place = all(
        kind(field).is_absent or kind(field).is_value == column.kind.is_value
        for field, column in zip(fields, cells.columns, strict=False)
    )
    is_remark = all(kind(field) is Kind.WORD for field in fields[width:])
    return in_place and (is_remark or kind(fields[width - 1]) is Kind.WORD)


def _without_sentinels(variable: Variable, counts: Mask) -> Variable:
    values = variable.values
    if values is None or values.is_date:
        return variable
    if not counts.all():
        values = replace(values, numbers=np.where(counts, values.numbers, np.nan))
    return replace(variable, values=without_sentinels(values, variable.name))
