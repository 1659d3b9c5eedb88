"""The sheets of an xlsx, xls or ods file, and the choice among them."""

import io
import warnings
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from olsanim.data.cells import Cells, Column, Row, cell_text
from olsanim.data.formats.source import NOT_A_TABLE
from olsanim.data.header import HEAD_ROWS, Header, find_header
from olsanim.data.limits import MAX_CELLS, check_bytes, check_shape
from olsanim.data.messages import fold, quoted, quoted_list
from olsanim.data.table import Table
from olsanim.errors import UserError
from olsanim.wording import suggestion


@dataclass(frozen=True)
class WorkbookGrid:
    rows: list[list[Any]]
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # the corners of each merged range
    head_rows: int
    remarks: tuple[str, ...]

    @cached_property
    def head(self) -> list[Row]:
        return [[cell_text(cell) for cell in row] for row in self.rows[: self.head_rows]]

    def cells(self, start: int, columns: int) -> Cells:
        # A cell that is merged down several rows is stored in the first, and holds for them all.
        for (top, left), (bottom, right) in self.merged:
            if start <= top < len(self.rows) and left == right < columns:
                for row in self.rows[top + 1 : bottom + 1]:
                    row[left] = self.rows[top][left]
        rows = self.rows[start:]
        return Cells(
            [Column.of_objects([row[j] for row in rows]) for j in range(columns)],
            np.arange(start + 1, start + len(rows) + 1),
        )


def open_workbook(data: bytes, table: Table) -> tuple[WorkbookGrid, Header]:
    """The sheet that was asked for, or else the first with a table under the user's names."""
    try:
        members = []
        if zipfile.is_zipfile(io.BytesIO(data)):
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_bytes(sum(member.file_size for member in archive.infolist()))
            members = archive.namelist()
            if not {"[Content_Types].xml", "mimetype"} & set(members):
                raise UserError(
                    "The file is a zip archive or a Numbers document. Unpack it, or export it as xlsx."
                )
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return _best_sheet(book, data, table, is_ods="mimetype" in members)
    except PasswordError:
        raise UserError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        if "limit" in str(error):
            raise UserError(
                f"A sheet spans over {MAX_CELLS:,} cells, the limit. Clear any stray cell far from the table."
            ) from None
        raise UserError(f"The file is a damaged workbook, or an archive or document. {NOT_A_TABLE}") from None


def _best_sheet(
    book: CalamineWorkbook, data: bytes, table: Table, *, is_ods: bool
) -> tuple[WorkbookGrid, Header]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if table.sheet is None:
        candidates = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        candidates = [_named_sheet(str(table.sheet), names)]

    found = []
    for name in candidates:
        cells = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        check_shape(cells.total_height + 1, cells.total_width + 1)
        remark = f"from sheet {quoted(name)}" + (
            f" of {len(names)} (--sheet picks another)" if len(candidates) > 1 else ""
        )
        rows = _rows(cells, data)
        merged = [] if is_ods else cells.merged_cell_ranges
        sheet = WorkbookGrid(
            rows, merged, (table.header or 0) + HEAD_ROWS, (remark,) if len(names) > 1 else ()
        )
        if header := find_header(sheet.head, table):
            if header.has_names or (not table.names and header.numeric_columns > 1):
                return sheet, header
            found.append((sheet, header))
    if not found:
        raise UserError(
            f"Found no rows with numbers in {quoted_list(candidates)}. Check the sheet, or pick another with "
            "--sheet."
        )
    return max(found, key=lambda pair: (pair[1].numeric_columns > 1, len(pair[1].rows)))


def _rows(cells: CalamineSheet, data: bytes) -> list[list[Any]]:
    try:
        return cells.to_python(skip_empty_area=False)
    except OverflowError:
        # calamine gives up on the whole sheet at a duration too long for Python. openpyxl reads past it.
        import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[cells.name]
            rows = sheet.iter_rows(1, cells.total_height + 1, 1, cells.total_width + 1, values_only=True)
            return [list(row) for row in rows]
    except (OSError, KeyError, zipfile.BadZipFile):
        raise UserError(
            f"A cell of {quoted(cells.name)} is a duration of millions of years. Format it as a number, or "
            "save the workbook as xlsx."
        ) from None


def _named_sheet(wanted: str, names: list[str]) -> str:
    for name in names:
        if fold(name) == fold(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise UserError(
        f"There is no sheet {quoted(wanted)}.{suggestion(wanted, names)} The sheets are {quoted_list(names)}."
    )
