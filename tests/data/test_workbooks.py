from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
import xlwt

from olsanim.data import Dataset
from olsanim.errors import UserError

ROWS = [
    ["Prices in 2020"],
    [],
    ["day", "x", "y"],
    [date(2020, 1, 1), 1.234, "2,5"],
    [datetime(2020, 1, 2, 12), 2.345, 4.125],
    [date(2020, 1, 3), 3.456, "n/a"],
    [date(2020, 1, 4), 4.567, 8],
    ["Source: us"],
]


def save(path, **sheets):
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    sheet.write(
                        i,
                        j,
                        cell,
                        xlwt.easyxf(num_format_str="yyyy-mm-dd" if isinstance(cell, date) else "General"),
                    )
        book.save(path)
    else:
        with pd.ExcelWriter(path) as book:
            for name, rows in sheets.items():
                pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object).to_excel(
                    book, sheet_name=name, header=False, index=False
                )
    return path


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_stored_numbers_typed_numbers_and_dates(tmp_path, suffix):
    data = Dataset.read(save(tmp_path / f"book.{suffix}", Notes=[["Read me"]], Data=ROWS), ["day", "x"], "y")
    assert data.x.T.tolist() == [[18262, 18263.5, 18265], [1.234, 2.345, 4.567]]
    assert data.y.tolist() == [2.5, 4.125, 8]
    assert (data.x_is_date, data.dropped, data.row_name(2)) == ((True, False), 1, "row 7")


def test_the_sheet_is_named_in_the_summary_and_can_be_chosen(tmp_path):
    path = save(tmp_path / "book.xlsx", Old=[["x", "y"], [1, 2]], New=[["x", "y"], [1, 5]])
    assert "sheet 'Old' of 2 (--sheet picks another)" in Dataset.read(path).summary
    assert Dataset.read(path, sheet="new").y == Dataset.read(path, sheet=2).y == 5
    with pytest.raises(UserError, match="Did you mean 'New'"):
        Dataset.read(path, sheet="Neww")


def test_a_table_away_from_the_corner_keeps_the_sheets_row_numbers(tmp_path):
    rows = [
        [],
        [],
        [None, "name", 2010, 2019],
        [None, "a", 1, 2],
        [],
        [None, "b", 2, 5],
        [None, "Total", 3, 7],
    ]
    data = Dataset.read(save(tmp_path / "book.xlsx", Data=rows))
    assert (data.x_names, data.row_numbers.tolist()) == (("2010",), [4, 6])


def test_the_contents_count_and_not_the_suffix(tmp_path):
    assert (
        Dataset.read(save(tmp_path / "book.xlsx", Data=ROWS).rename(tmp_path / "book.csv"), "x", "y").n == 3
    )
    (tmp_path / "text.xls").write_text("x\ty\n1\t2\n")
    assert Dataset.read(tmp_path / "text.xls").n == 1


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(UserError, match="limit"):
        Dataset.read(tmp_path / "book.xlsx")


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
def test_a_cell_merged_down_holds_for_each_of_its_rows(tmp_path, suffix):
    rows = [["Trial", None], ["dose", "effect"], [1, 2], [None, 3], [5, 9], [None, 8], [None, 7], [None, 1]]
    merges = [(0, 0, 0, 1), (2, 3, 0, 0), (4, 6, 0, 0)]
    if suffix == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("Data", cell_overwrite_ok=True)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
        for corners in merges:
            sheet.merge(*corners)
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for top, bottom, left, right in merges:
            book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(tmp_path / f"book.{suffix}")
    data = Dataset.read(tmp_path / f"book.{suffix}")
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.dropped) == ([1, 1, 5, 5, 5], [2, 3, 9, 8, 7], 1)


def test_a_huge_duration_in_another_column_costs_no_row(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], [None, "x", "y", "wait"], [None, 1, 2, 1e12], [None, 2, 5, 0.5], [None, 3, 4, -1e300]):
        book.active.append(row)
    for (cell,) in book.active["D3:D5"]:
        cell.number_format = "[h]:mm:ss"
    book.save(tmp_path / "book.xlsx")
    data = Dataset.read(tmp_path / "book.xlsx", "x", "y")
    assert (data.y.tolist(), data.row_numbers.tolist()) == ([2, 5, 4], [3, 4, 5])
