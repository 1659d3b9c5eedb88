"""A column of text as numbers: decimal and thousands marks, signs, currencies and units."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ols_core.arrays import Floats, Mask
from olsanim.data.cell_types import (
    DIGITS,
    NUMBER_PARTS,
    RAISED,
    THOUSANDS_MARKS,
    TRAILER,
    is_measure,
    number_parts,
    sign_and_unit,
)
from olsanim.data.cells import (
    Column,
    Strings,
    Values,
    as_mask,
    encode,
    in_parallel,
    matches,
    trimmed,
    without_missing,
)
from olsanim.data.messages import quoted
from olsanim.data.table import Decimal, Table
from olsanim.errors import UserError

_EVIDENCE_COLUMNS = 30
_PROBE = 1000
_CODE = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


class NumberReader:
    """Reads the columns of one table, whose other cells may show the decimal mark that a column does not."""

    def __init__(self, columns: list[Column], table: Table, separator: str | None) -> None:
        self.stated = table.decimal
        self.separator = separator
        written = (
            cell for column in columns[:_EVIDENCE_COLUMNS] for cell in column.spread.text[::4].to_pylist()
        )
        readings = (number_parts(cell) for cell in written if "." in cell or "," in cell)
        self.seen = {parts[2][0] for parts in readings if parts and len(parts[2]) == 1}
        self._marks = table.missing
        self._read: dict[Column, Values] = {}

    def trusts(self, mark: Decimal) -> bool:
        """Whether this mark can be taken for a decimal one, even before three digits."""
        if self.stated:
            return self.stated == mark
        return self.seen == {mark} or (mark == "point" and not self.seen and self.separator == ",")

    def read(self, column: Column, name: str) -> Values:
        """The column as numbers. A --missing of -999 also covers -999.0."""
        if column not in self._read:
            values = self._numbers(column, name)
            codes = [float(mark.replace(",", ".")) for mark in self._marks if _CODE.fullmatch(mark)]
            if codes:
                is_code = np.isin(values.numbers, codes)
                values = replace(values, numbers=np.where(is_code, np.nan, values.numbers))
            self._read[column] = values
        return self._read[column]

    def _numbers(self, column: Column, name: str) -> Values:
        none = np.zeros(len(column.text), dtype=bool)
        if column.stored is not None and not pc.max(pc.binary_length(column.text)).as_py():
            return Values(column.stored, none)
        try:
            values = Values(in_parallel(partial(_plain, reader=self), column.text), none)
        except ValueError:
            values = _formatted(column, name, self)
        if column.stored is None:
            return values
        return replace(values, numbers=np.where(np.isnan(column.stored), values.numbers, column.stored))


def _floats(text: Strings) -> Floats:
    text[:_PROBE].cast(pa.float64())  # fail early: a cast that fails still works through every cell
    return np.asarray(text.cast(pa.float64()), dtype=float)


def _plain(text: Strings, reader: NumberReader) -> Floats:
    """The numbers, if each is written as a program would write it. Otherwise a ValueError."""
    if not reader.trusts("point"):
        text = _with_points_for_commas(text, are_decimal=reader.trusts("comma"))
    with suppress(pa.ArrowInvalid):
        return _floats(text)
    with suppress(pa.ArrowInvalid):
        return _floats(without_missing(text))
    text = without_missing(trimmed(text))
    with suppress(pa.ArrowInvalid):
        return _floats(text)
    return _floats(pc.if_else(pc.match_substring_regex(text, r"[\pN\p{Sc}]"), text, None))


def _with_points_for_commas(text: Strings, *, are_decimal: bool) -> Strings:
    """Done on the bytes, where it is many times quicker than cell by cell."""
    validity, offsets, letters = text.buffers()
    codes = np.frombuffer(letters or b"", np.uint8)
    if (codes == ord(".")).any():
        raise ValueError("the points may mark thousands")
    if not are_decimal:
        return text
    swapped = codes + (codes == ord(",")) * np.uint8(ord(".") - ord(","))
    return pa.Array.from_buffers(
        text.type, len(text), [validity, offsets, pa.py_buffer(swapped)], -1, text.offset
    )


def _formatted(column: Column, name: str, reader: NumberReader) -> Values:
    text = without_missing(trimmed(column.text)).fill_null("")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(pc.replace_substring_regex(text, RAISED, "^"), "NFKC")
        text = pc.replace_substring(text, "−", "-")
    text = pc.replace_substring_regex(text, TRAILER, "")
    text = pc.replace_substring_regex(text, r"^\p{Sc} *-$|^- +\p{Sc}$", "0")  # an accountant's zero
    parts = pc.extract_regex(text, NUMBER_PARTS)
    before, digits, after = (pc.struct_field(parts, index).fill_null("") for index in range(3))
    stored = 0 if column.stored is None else np.count_nonzero(np.nan_to_num(column.stored))
    signs, unit = _signs(before, digits, after, stored=int(stored))
    fits = {mark: matches(digits, pattern) & (signs != 0) for mark, pattern in DIGITS.items()}
    mark, remarks = _decimal_mark(digits, fits, name, unit, reader)

    bare = pc.replace_substring_regex(digits, THOUSANDS_MARKS[mark], "")
    numbers = signs * _floats(pc.if_else(fits[mark], pc.replace_substring(bare, ",", "."), None))
    if unit:
        remarks += (f"{quoted(name)} is in {unit}",)
    return Values(numbers, ~fits[mark] & matches(text, r"[\pN^]"), remarks)


def _signs(before: Strings, digits: Strings, after: Strings, *, stored: int) -> tuple[Floats, str]:
    """Each cell's sign, which is 0 unless it is a number in the column's one unit, and that unit."""
    surrounds, which = encode(pc.binary_join_element_wise(before, after, "0"))
    meanings = [sign_and_unit(*surround.split("0")) for surround in surrounds]
    has_digits, nonzero = as_mask(pc.not_equal(digits, "")), matches(digits, "[1-9]")
    votes = {"": stored}
    for meaning, count in zip(meanings, np.bincount(which[nonzero], minlength=len(meanings)), strict=True):
        if meaning:
            votes[meaning[1]] = votes.get(meaning[1], 0) + int(count)
    unit = max(votes, key=votes.__getitem__)
    # Accounts often give the currency in some rows only. But 5k beside 5, or 5% beside 0.05, is a new scale.
    currencies = [other for other in votes if other not in ("", "%") and not is_measure(other)]
    accepted = {unit}
    if currencies and unit in ("", *currencies):
        unit = max(currencies, key=votes.__getitem__)
        accepted = {"", unit}
    signs = np.array([meaning[0] if meaning else 0 for meaning in meanings], dtype=float)[which]
    in_unit = np.array([bool(meaning and meaning[1] in accepted) for meaning in meanings])[which]
    return signs * (has_digits & (in_unit | ~nonzero)), unit


def _decimal_mark(
    digits: Strings, fits: dict[Decimal, Mask], name: str, unit: str, reader: NumberReader
) -> tuple[Decimal, tuple[str, ...]]:
    """The column's decimal mark, and a remark if the column alone did not settle it."""
    if reader.stated:
        return reader.stated, ()
    points, commas = int(fits["point"].sum()), int(fits["comma"].sum())
    both = fits["point"] & fits["comma"]
    if both.sum() < max(points, commas):
        return "point" if points >= commas else "comma", ()
    marked = both & matches(digits, "[.,]")
    if not marked.any():
        return "point", ()

    example = digits[int(marked.argmax())].as_py()
    mark = _settle(
        example, unit, reader, has_hundreds=bool((both & matches(digits, "^[1-9][0-9]{2}$")).any())
    )
    as_whole = example.replace(".", "").replace(",", "")
    if mark is None:
        raise UserError(
            f"{quoted(example)} in {quoted(name)} could be {as_whole} or {example.replace(',', '.')}, and no "
            "other cell settles it. Pass --decimal point or --decimal comma, to name the decimal mark."
        )
    if mark == "point" and "." in example:
        return mark, ()
    is_fraction = mark == "comma" and "," in example
    return mark, (
        f"{example} in {quoted(name)} is read as {example.replace(',', '.') if is_fraction else as_whole}",
    )


def _settle(example: str, unit: str, reader: NumberReader, *, has_hundreds: bool) -> Decimal | None:
    """The decimal mark of a column whose only marks stand before three digits, as in 1,234."""
    if "," in example:
        # Beside a bare 950, or after a dollar sign, 1,234 is not one and a quarter.
        if has_hundreds or unit in ("$", "£"):
            return None if "comma" in reader.seen else "point"
    elif reader.trusts("point") or not (reader.seen or has_hundreds or reader.separator == ";"):
        return "point"
    return next(iter(reader.seen)) if len(reader.seen) == 1 else None
