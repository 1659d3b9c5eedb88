"""The sheets of an xlsx, xls or ods file, and the choice among them."""

import io
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from olsanim.data.cells import Cells, Column, Row, cell_text
from olsanim.data.header import HEAD_ROWS, Layout, find_layout
from olsanim.data.limits import MAX_CELLS, check_bytes, check_shape
from olsanim.data.source import NOT_A_TABLE
from olsanim.data.table import Table
from olsanim.data.wording import fold, listing, quote, suggestion
from olsanim.errors import UserError


@dataclass(frozen=True)
class WorkbookSheet:
    rows: list[list[Any]]
    head_rows: int
    remarks: tuple[str, ...]
    separator: None = None

    @cached_property
    def head(self) -> list[Row]:
        return [[cell_text(cell) for cell in row] for row in self.rows[: self.head_rows]]

    def cells(self, start: int, width: int, columns: int) -> Cells:
        rows = self.rows[start:]
        return Cells(
            [Column.of_objects([row[j] for row in rows]) for j in range(columns)],
            np.arange(start + 1, start + len(rows) + 1),
        )


def open_workbook(data: bytes, table: Table) -> tuple[WorkbookSheet, Layout]:
    """The sheet that was asked for, or else the first with a table under the user's names."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            check_bytes(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return _best_sheet(book, table)
    except PasswordError:
        raise UserError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        if "limit" in str(error):
            raise UserError(
                f"A sheet spans over {MAX_CELLS:,} cells, the limit. Clear any stray cell far from the table."
            ) from None
        raise UserError(f"The file is a damaged workbook, or an archive or document. {NOT_A_TABLE}") from None


def _best_sheet(book: CalamineWorkbook, table: Table) -> tuple[WorkbookSheet, Layout]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if table.sheet is None:
        candidates = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        candidates = [_named_sheet(str(table.sheet), names)]

    found = []
    for name in candidates:
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
        check_shape(cells.total_height + 1, cells.total_width + 1)
        remark = f"from sheet {quote(name)}" + (
            f" of {len(names)} (--sheet picks another)" if len(candidates) > 1 else ""
        )
        rows = cells.to_python(skip_empty_area=False)
        sheet = WorkbookSheet(rows, (table.header or 0) + HEAD_ROWS, (remark,) if len(names) > 1 else ())
        if layout := find_layout(sheet.head, table):
            if layout.has_names or (not table.names and layout.numeric_columns > 1):
                return sheet, layout
            found.append((sheet, layout))
    if not found:
        raise UserError(
            f"Found no rows with numbers in {listing(candidates)}. Check the sheet, or pick another with "
            "--sheet."
        )
    return max(found, key=lambda pair: (pair[1].numeric_columns > 1, len(pair[1].rows)))


def _named_sheet(wanted: str, names: list[str]) -> str:
    for name in names:
        if fold(name) == fold(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise UserError(
        f"There is no sheet {quote(wanted)}.{suggestion(wanted, names)} The sheets are {listing(names)}."
    )
