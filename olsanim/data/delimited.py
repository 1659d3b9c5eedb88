"""A text file as rows of fields, and the choice of its separator."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.csv

from olsanim.data.cells import Cells, Column, Row
from olsanim.data.header import HEAD_ROWS, Layout, find_layout
from olsanim.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_shape
from olsanim.data.source import NOT_A_TABLE, as_utf8
from olsanim.data.spelling import Kind, kind
from olsanim.data.table import Table
from olsanim.data.wording import quote
from olsanim.errors import UserError

SPACES = " "
ALIGNED = "  "  # two or more spaces, so that a name may hold single ones
# In order of preference: a comma or a space may as well be part of a number.
_SEPARATORS = ("\t", ";", "|", ",", ALIGNED, SPACES)
_NAMED = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_HEAD_BYTES = 2**21
_OTHER_FORMAT = re.compile(
    rb'\s*(?:<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf|\{\s*"|\[\s*[\[{])', re.IGNORECASE
)


@dataclass(frozen=True)
class TextSheet:
    data: bytes
    lines: list[bytes]
    separator: str
    remarks: tuple[str, ...]

    @property
    def _delimiter(self) -> str:
        return "\t" if self.separator == ALIGNED else self.separator

    def _regular(self, data: bytes) -> bytes:
        """The text as a CSV parser expects it: one delimiter between fields, and no space before a quote."""
        gap = self.separator.encode()
        if self.separator not in (SPACES, ALIGNED):
            return (
                re.sub(re.escape(gap) + b' +"', lambda _: gap + b'"', data)
                if b'"' in data and b' "' in data
                else data
            )
        data = data.replace(b"\t", gap)
        while gap + b" " in data:
            data = data.replace(gap + b" ", gap)
        for end in (b"\r", b"\n"):
            for padding in dict.fromkeys((gap, b" ")):
                data = data.replace(end + padding, end).replace(padding + end, end)
        return data.strip(b" ").replace(gap, self._delimiter.encode())

    def _split(self, lines: Iterable[str], *, strict: bool = False) -> "csv._reader":
        return csv.reader(lines, delimiter=self._delimiter, strict=strict)

    @cached_property
    def _records(self) -> list[tuple[Row, int]]:
        """The first rows, each with the number of lines up to its end."""
        lines = (self._regular(line).decode() for line in self.lines)
        reader = self._split(
            line.replace('"', "") if line.startswith("# ") and line.count('"') % 2 else line for line in lines
        )
        records = []
        try:
            for row in reader:
                records.append((row, reader.line_num))
        except csv.Error:
            pass  # an endless field ends the head; if it lies in the table, `cells` reports it
        return records

    @cached_property
    def head(self) -> list[Row]:
        return [row for row, _ in self._records]

    def marks_row_names(self, start: int) -> bool:
        """Whether the rows start as R writes their names: only they are quoted, or the header is set in."""
        if not 0 < start < len(self._records):
            return False
        header, line = self.lines[self._records[start - 1][1] - 1 :][:2]
        fields = self._regular(line).rstrip().split(self._delimiter.encode())
        is_quoted = line.startswith(b'"') and any(
            re.fullmatch(rb"[-+.,\deE]+", field) for field in fields[1:]
        )
        is_set_in = len(header) - len(header.lstrip(b" ")) >= len(line) - len(line.lstrip(b" ")) + len(
            fields[0]
        )
        return is_quoted or (self.separator in (SPACES, ALIGNED) and is_set_in)

    def cells(self, start: int, width: int, columns: int) -> Cells:
        offset = sum(map(len, self.lines[: self._records[start - 1][1]])) if start else 0
        data = self._regular(self.data[offset:])
        if len(data) > min(MAX_ROWS, MAX_CELLS // columns):
            check_shape(_count_lines(data), columns)
        ragged: dict[int, Row] = {}
        table = self._parse(data, width, start, ragged)
        rows = table.num_rows + len(ragged)
        if b'"' in data and rows != _count_lines(data):
            self._check_quotes(data, start)

        numbers = np.arange(start + 1, start + rows + 1)
        text = [*table.columns, *[pa.chunked_array([pa.repeat("", table.num_rows)])] * (columns - width)]
        if ragged:
            odd = np.array(list(ragged))
            order = np.argsort(np.concatenate([np.delete(numbers, odd - start - 1), odd]), kind="stable")
            for j, column in enumerate(text):
                fields = pa.array([row[j] if j < len(row) else "" for row in ragged.values()], pa.string())
                text[j] = pa.chunked_array([*column.chunks, fields]).take(order)
        return Cells([Column(column) for column in text], numbers, ragged)

    def _parse(self, data: bytes, width: int, start: int, ragged: dict[int, Row]) -> pa.Table:
        """The rows of `width` fields. The others are put in `ragged`."""

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            ragged[start + row.number] = next(self._split([row.text[: csv.field_size_limit()]]), [])
            return "skip"

        names = [str(j) for j in range(width)]
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(data or b"\n"),
                # Only a single thread knows the numbers of the rows that it sets aside.
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_HEAD_BYTES),
                pyarrow.csv.ParseOptions(
                    delimiter=self._delimiter,
                    newlines_in_values=b'"' in data,
                    ignore_empty_lines=False,
                    invalid_row_handler=set_aside,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            )
        except pa.ArrowInvalid:
            self._check_quotes(data, start)
            raise UserError(f"The file has a line too long to be a row of a table. {NOT_A_TABLE}") from None

    def _check_quotes(self, data: bytes, start: int) -> None:
        """Refuse a stray quote, which would swallow the rows after it without a sign."""
        number = start
        try:
            for _ in self._split(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), strict=True):
                number += 1
        except csv.Error:
            raise UserError(
                f'Row {number + 1} has a quote (") that is not closed, or an endless field. Mend that row.'
            ) from None


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    ends = np.count_nonzero(codes == 10) + (data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0)
    return int(ends) + (not data.endswith((b"\n", b"\r")))


def open_text(data: bytes, table: Table) -> tuple[TextSheet, Layout]:
    """Split the text by the separator that makes the best table of it."""
    data, encoding = as_utf8(data, table.encoding, table.names)
    if _OTHER_FORMAT.match(data):
        raise UserError(f"This is not a table: it looks like HTML, XML, JSON or a document. {NOT_A_TABLE}")
    is_guess = not table.encoding and not encoding.lower().startswith(("ascii", "utf"))
    remarks = (f"the encoding is taken as {encoding}",) if is_guess else ()
    lines = _first_lines(data, table.header or 0)
    sheets = [TextSheet(data, lines, separator, remarks) for separator in _separators(lines, table.separator)]
    layouts = [(sheet, layout) for sheet in sheets if (layout := find_layout(sheet.head, table))]
    if not layouts:
        raise UserError(
            "Found no rows with numbers in two or more columns. "
            "Check that the file holds a table, or name what parts its fields with --separator."
        )
    return max(layouts, key=lambda pair: _merit(*pair))


def _first_lines(data: bytes, header: int) -> list[bytes]:
    """Any opening comments, and the lines after them among which the header is sought."""
    size = _HEAD_BYTES // 32
    while True:
        lines = data[:size].splitlines(keepends=True)
        lines = lines if len(data) <= size else lines[:-1]
        comments = next((i for i, line in enumerate(lines) if not line.startswith((b"#", b"%"))), len(lines))
        wanted = max(comments, header) + HEAD_ROWS
        if len(lines) >= wanted or size >= min(len(data), _HEAD_BYTES):
            break
        size *= 32
    if not lines:
        raise UserError(
            f"The first line is too long for a table, which has up to {MAX_COLUMNS:,} columns. {NOT_A_TABLE}"
        )
    return lines[:wanted]


def _separators(lines: list[bytes], stated: str | None) -> list[str]:
    if stated is None and (hint := re.match(rb'"?sep=([ -~\t])"?\s*$', lines[0], re.IGNORECASE)):
        stated = hint[1].decode()
    if stated is None:
        head = b"".join(lines)
        return [mark for mark in _SEPARATORS if mark.encode() in head or (mark.isspace() and b"\t" in head)]
    separator = _NAMED.get(stated.lower(), stated)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise UserError(
            f"{quote(stated)} cannot be a separator. Give one character, or the word tab or space."
        )
    return [separator]


def _merit(sheet: TextSheet, layout: Layout) -> tuple[bool, bool, bool, float]:
    """How well a separator does: the user's names first, then whole numbers, a fitting header and even rows."""
    rows = layout.rows[:20]
    # A wrong separator leaves pieces such as "5;2" or "1,", which are all digits and marks yet no number.
    broken = sum(
        any(
            kind(cell) is Kind.WORD and re.fullmatch(r"[-+.\d\s]*\d[\s,;|][-+.,;|\d\s]*", cell)
            for cell in row
        )
        for row in rows
    )
    even = sum(len(row) == layout.width for row in rows) / max(len(rows), 1)
    return layout.has_names, broken <= len(rows) / 2, len(layout.names) == layout.width, round(even, 1)
