"""Stata, SPSS, R and Parquet files, compressed text, and the formats that are refused by name."""

import bz2
import gzip
import io
import lzma
import pickle
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pyreadstat
import pytest
import rdata

from olsanim.data import Dataset, limits
from olsanim.data.formats import source
from olsanim.errors import UserError

# Written by R 4 and haven, with the script beside them.
FROM_R = Path(__file__).with_name("from_r")
TEXT = b"x,y\n1,2.5\n2,4\n3,7\n"
FRAME = pd.DataFrame({"x": [1, 2, None, 5], "y": [2.5, 4, 7, 8]})


@pytest.mark.parametrize("name", ["survey.dta", "survey.sav", "survey.rds"])
def test_missing_values_and_labels_come_with_the_file(name):
    data = Dataset.read(FROM_R / name, ["dose", "sex", "day"], "effect")
    assert data.x_names == ("dose", "sex = Female", "day")
    assert data.x.T.tolist() == [[1, 2, 5, 6, 7], [0, 1, 1, 0, 1], [18292, 18293, 18295, 18296, 18297]]
    assert (data.left_out[0].rows.tolist(), data.x_is_date) == ([3], (False, False, True))
    assert data.term("dose").titled().name == "Dose (mg)"
    assert Dataset.read(FROM_R / name, "number(sex)", "effect").x[:, 0].tolist() == [1, 2] * 3


@pytest.mark.parametrize("name", ["survey.dta", "survey.sav", "survey.rds"])
def test_a_label_that_says_no_answer_is_asked_about(name):
    with pytest.raises(UserError, match="--missing=8"):
        Dataset.read(FROM_R / name, "rating", "effect")
    assert Dataset.read(FROM_R / name, "rating", "effect", missing="Don't know").n == 5


def test_an_r_factor_keeps_its_order_and_rows_keep_their_names():
    data = Dataset.read(FROM_R / "workspace.RData", ["level", "cyl", "wet", "at"], "y")
    assert data.x_names == ("level = high", "cyl = 10", "wet", "at")
    assert data.x.tolist() == [[0, 0, 1, 18292.25], [1, 1, 0, 18292.5], [1, 0, 1, 18293.25]]
    assert [data.row_name(i) for i in range(3)] == ["Åse", "Bo", "Ed"]


def test_a_workspace_of_several_frames_needs_names_or_the_sheet():
    path = FROM_R / "workspace.RData"
    with pytest.raises(UserError, match=r"'plots', 'other'.*--sheet"):
        Dataset.read(path)
    assert Dataset.read(path, sheet="other").y.tolist() == [2, 4, 7]
    assert Dataset.read(path, "log(u)", "v").term("log(u)").titled().name == "log(Speed (m/s))"


def test_an_r_file_with_no_data_frame_is_refused(tmp_path):
    rdata.write_rds(tmp_path / "vector.rds", np.arange(3.0))
    with pytest.raises(UserError, match="no data frame"):
        Dataset.read(tmp_path / "vector.rds")


def test_parquet_keeps_its_types(tmp_path):
    frame = pd.DataFrame(
        {
            "day": [date(1970, 1, k) for k in (2, 3, 4, 5)],
            "at": pd.date_range("1970-01-01 02:00", periods=4, tz="Europe/Athens"),
            "size": pd.Categorical(["small", "large", "small", None], ["small", "large"], ordered=True),
            "count": pd.array([1, 2, 7, None], "Int64"),
            "lists": [[1], [2], [], [3]],
            "bytes": [b"\xff"] * 4,
            "y": [Decimal("1.50"), Decimal("2.25"), Decimal("4"), None],
        },
        index=list("abcd"),
    )
    frame.to_parquet(tmp_path / "table.parquet")
    data = Dataset.read(tmp_path / "table.parquet", ["day", "at", "size", "count"], "y")
    assert data.x.T.tolist() == [[1, 2, 3], [0, 1, 2], [0, 1, 0], [1, 2, 7]]
    assert (data.y.tolist(), data.x_names[2], data.row_name(1)) == ([1.5, 2.25, 4], "size = large", "b")


WRITERS = {
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "rds": lambda frame, path: rdata.write_rds(path, frame),
    "parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_contents_count_and_a_file_cut_short_is_refused(tmp_path, suffix):
    path = tmp_path / "table.csv"
    WRITERS[suffix](FRAME, path)
    assert Dataset.read(path).y.tolist() == [2.5, 4, 8]
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UserError, match=r"Cannot read this|cut short"):
        Dataset.read(path)


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_limit_on_rows_holds(tmp_path, monkeypatch, suffix):
    WRITERS[suffix](FRAME, tmp_path / "table")
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(UserError, match="limit is 3"):
        Dataset.read(tmp_path / "table")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_text_is_read_within_the_limit(read, monkeypatch, pack):
    assert read(pack(TEXT)).y.tolist() == [2.5, 4, 7]
    for module in (limits, source):
        monkeypatch.setattr(module, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="1,000 bytes unpacked"):
        read(pack(TEXT + b"1,2\n" * 1000))
    with pytest.raises(UserError, match="twice"):
        read(pack(pack(TEXT)))


def test_parquet_that_repeats_one_long_value_is_measured_unpacked(tmp_path, monkeypatch):
    pd.DataFrame({"x": range(99), "y": range(99), "note": "z" * 1000}).to_parquet(tmp_path / "table")
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    with pytest.raises(UserError, match="unpacked"):
        Dataset.read(tmp_path / "table")


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("table.csv", TEXT)


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (lambda path: pyreadstat.write_xport(FRAME, path), "SAS transport"),
        (lambda path: pyreadstat.write_por(FRAME, path), "SPSS portable"),
        (lambda path: pyarrow.feather.write_feather(pa.table(FRAME), path), "Feather"),
        (lambda path: path.write_bytes(pickle.dumps([1, 2])), "pickle"),
        (lambda path: FRAME.to_json(path), "JSON"),
        (lambda path: FRAME.to_html(path), "HTML"),
        (lambda path: np.save(buffer := io.BytesIO(), [1]) or path.write_bytes(buffer.getvalue()), "NumPy"),
        (zipped, "zip archive"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_name(tmp_path, write, name):
    write(tmp_path / "table")
    with pytest.raises(UserError, match=name):
        Dataset.read(tmp_path / "table")
