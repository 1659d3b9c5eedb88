"""A text file as rows of fields, under one separator."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.csv

from olsanim.data.cells import Cells, Column, Row
from olsanim.data.formats.source import NOT_A_TABLE
from olsanim.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from olsanim.errors import UserError

if TYPE_CHECKING:
    from _csv import Reader

SPACES = " "
ALIGNED = "  "  # two or more spaces, so that a name may hold single ones
BLOCK_BYTES = 2**21  # also the longest row
_STRIDE = 1009


@dataclass(frozen=True)
class TextGrid:
    data: bytes
    lines: list[bytes]
    separator: str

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

    def _split(self, lines: Iterable[str], *, strict: bool = False) -> "Reader":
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
        end = self._records[start - 1][1]
        header, line = self.lines[end - 1], self.lines[end]
        first, *rest = self._regular(line).rstrip().split(self._delimiter.encode())
        if first.startswith(b'"'):
            return header.startswith(b'"') and any(re.fullmatch(rb"[-+.,\deE]+", field) for field in rest)
        indent = len(header) - len(header.lstrip(b" "))
        return self.separator in (SPACES, ALIGNED) and indent >= line.find(first) + len(first)

    def quoted_first_fields(self) -> set[str]:
        """The fields that start a line with a comment mark, but within quotes, and so are not comments."""
        found = re.findall(rb'[\r\n]"(\s*[#%/](?:[^"]|"")*)"', self.data)
        return {field.decode().replace('""', '"') for field in found}

    def cells(self, start: int, width: int, columns: int) -> Cells:
        lines = self.lines[: self._records[start - 1][1]] if start else []
        offset = sum(map(len, lines))
        is_quoted = self.data.find(b'"', offset) >= 0
        data = memoryview(self.data)[offset:]
        if is_quoted or self.separator in (SPACES, ALIGNED):
            data = memoryview(self._regular(self.data[offset:]))
        # Counting the lines takes a tenth of the time, so it is done only where a sample calls for it.
        if 2 * _STRIDE * _count_lines(data[::_STRIDE]) > min(MAX_ROWS, MAX_CELLS // columns):
            check_shape(_count_lines(data), columns)
        table, ragged = self._parse(data, width, start, is_quoted=is_quoted)
        rows = table.num_rows + len(ragged)
        check_shape(rows, columns)
        if is_quoted and rows != _count_lines(data):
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

    def _parse(
        self, data: memoryview, width: int, start: int, *, is_quoted: bool
    ) -> tuple[pa.Table, dict[int, Row]]:
        """The rows of `width` fields, and by row number the others."""
        names = [str(j) for j in range(width)]
        ragged = {}

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            ragged[start + row.number] = next(self._split([row.text[: csv.field_size_limit()]]), [])
            return "skip"

        # Several threads are quicker, but only a single one knows the numbers of the rows that it sets aside.
        for handler in (None, set_aside):
            with suppress(pa.ArrowInvalid):
                table = pyarrow.csv.read_csv(
                    pa.BufferReader(data or b"\n"),
                    pyarrow.csv.ReadOptions(
                        column_names=names, use_threads=not handler, block_size=BLOCK_BYTES
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=self._delimiter,
                        newlines_in_values=is_quoted,
                        ignore_empty_lines=False,
                        invalid_row_handler=handler,
                    ),
                    pyarrow.csv.ConvertOptions(
                        column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                    ),
                )
                return table, ragged
        self._check_quotes(data, start)
        raise UserError(f"The file has a line too long to be a row of a table. {NOT_A_TABLE}")

    def _check_quotes(self, data: memoryview, start: int) -> None:
        """Refuse a stray quote, which would swallow the rows after it without a sign."""
        number = start
        try:
            for _ in self._split(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), strict=True):
                number += 1
        except csv.Error:
            raise UserError(
                f'Row {number + 1} has a quote (") that is not closed, or an endless field. Mend that row.'
            ) from None


def _count_lines(data: memoryview) -> int:
    """The number of lines, whether they end in LF, CRLF or CR."""
    codes = np.asarray(data)
    is_feed, is_return = codes == ord("\n"), codes == ord("\r")
    ends = np.count_nonzero(is_feed[:-1]) + np.count_nonzero(is_return[:-1] & ~is_feed[1:])
    return int(ends) + bool(len(codes))
