"""From the chosen columns to predictors and a response, with an account of each row that is dropped."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.cells import SAMPLE_SIZE, Column, Values, as_mask, encode, matches, trimmed
from olsanim.data.columns import Choice, Named
from olsanim.data.dataset import Dataset
from olsanim.data.dates import dates_among_numbers, read_dates
from olsanim.data.limits import MAX_LEVELS, check_predictors
from olsanim.data.numeric import Style, read_numbers
from olsanim.data.respelling import with_usual_dates
from olsanim.data.sentinels import without_codes, without_marks
from olsanim.data.spelling import MISSING_TEXT, Kind
from olsanim.data.table import Table
from olsanim.data.wording import listing, quote, row_list, tidy
from olsanim.errors import UserError


@dataclass(frozen=True)
class Variable:
    """A chosen column, read. `values` is None for text, which becomes indicators."""

    source: Named
    column: Column
    values: Values | None

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def absent(self) -> Mask:
        if self.values is not None:
            return ~np.isfinite(self.values.numbers)
        return as_mask(pc.is_in(trimmed(self.column.shown), pa.array(MISSING_TEXT)))


def read_variables(choice: Choice, table: Table, style: Style, *, is_file: bool) -> list[Variable]:
    """The predictors, and last the response."""
    column = _with_truth_as_numbers(without_marks(choice.y.column, table.missing))
    if column.kind in (Kind.WORD, Kind.DATE):
        what = "dates, which can be only x" if column.kind is Kind.DATE else "text, not numbers"
        raise UserError(
            f"{quote(choice.y.name)} holds {what} (such as {quote(column.sample[0])}). Choose another -y."
        )
    response = _numbers(column, choice.y.name, table, style)

    variables = []
    for named in choice.x:
        x = with_usual_dates(without_marks(named.column, table.missing))
        kind, values = x.kind, None
        if kind is Kind.DATE:
            values = read_dates(x, named.name, table.date_order)
        elif kind is not Kind.WORD:
            values = _numbers(x, named.name, table, style)
            if is_file and kind is Kind.NUMBER:
                values = dates_among_numbers(x, named.name, values)
        variables.append(Variable(named, x, values))
    return [*variables, Variable(choice.y, column, response)]


def _with_truth_as_numbers(column: Column) -> Column:
    if not column.sample or {cell.lower() for cell in column.sample} - {"true", "false"}:
        return column
    text = pc.utf8_lower(column.text)
    return Column(pc.replace_substring(pc.replace_substring(text, "true", "1"), "false", "0"), column.stored)


def _numbers(column: Column, name: str, table: Table, style: Style) -> Values:
    values = read_numbers(column, name, style)
    return without_codes(values, table.missing) if table.missing else values


def assemble(
    variables: list[Variable], label: Named | None, numbers: Indices, counts: Mask, remarks: list[str]
) -> Dataset:
    """The Dataset of the rows that `counts` marks, less those that lack a value."""
    kept, reasons = counts.copy(), []
    for variable in variables:
        _require_readable(variable, numbers, counts)
        lacking = np.flatnonzero(variable.absent & kept)
        kept[lacking] = False
        if len(lacking):
            reasons.append(_reason(variable, lacking, numbers))
    if not kept.any():
        why = f": {', '.join(reasons)}" if reasons else ""
        raise UserError(
            f"No row has a value in all of {listing(v.name for v in variables)}{why}. Choose other columns."
        )

    rows = slice(None) if kept.all() else np.flatnonzero(kept)
    columns: dict[str, Floats] = {}
    is_date: list[bool] = []
    remarks = list(remarks)
    for variable in variables:
        if variable.values is None:
            indicators, baseline = _indicators(variable, np.flatnonzero(kept))
            columns |= indicators
            is_date += [False] * len(indicators)
            remarks.append(
                f"{quote(variable.name)} is text, so its values are compared with {quote(baseline)}"
            )
        else:
            columns[variable.name] = variable.values.numbers[rows]
            is_date.append(variable.values.is_date)
            remarks += variable.values.remarks
            if variable.values.is_date:
                remarks.append(f"{quote(variable.name)} counts days since 1970-01-01")
        check_predictors(len(columns) - 1, len(numbers))
    y_name, y = columns.popitem()
    first, *others = columns.values()
    return Dataset(
        np.array([first, *others]).T if others else first,  # a needless copy would cost a tenth of the read
        y,
        x_names=list(columns),
        y_name=y_name,
        x_is_date=is_date[:-1],
        dropped=int(counts.sum()) - len(y),
        row_numbers=numbers[rows],
        counts_header=bool(numbers[0] > 1),
        labels=None if label is None else np.asarray(label.column.shown, dtype=object)[rows],
        why_dropped=reasons,
        remarks=remarks,
    )


def _require_readable(variable: Variable, numbers: Indices, counts: Mask) -> None:
    if variable.values is None:
        return
    rows = np.flatnonzero(variable.values.unreadable & counts)
    if len(rows):
        cell = variable.column.take(rows[:1]).shown[0].as_py()
        what = "a date" if variable.values.is_date else "a number"
        others = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        raise UserError(
            f"Row {numbers[rows[0]]} has {quote(cell)} in {quote(variable.name)}{others}, which is not "
            f"{what} like the rest. Mend it, or drop such rows with --missing {quote(cell)}."
        )


def _reason(variable: Variable, lacking: Indices, numbers: Indices) -> str:
    cells = variable.source.column.take(lacking[:SAMPLE_SIZE]).shown
    marks = [mark for mark in dict.fromkeys(map(tidy, pc.unique(cells).to_pylist())) if mark]
    marked = f", marked {listing(marks, 3)}" if marks else ""
    return f"no {quote(variable.name)} in {row_list(numbers[lacking])}{marked}"


def _indicators(variable: Variable, rows: Indices) -> tuple[dict[str, Floats], str]:
    """A column of 0 and 1 for each value but the first in the alphabet, and that value."""
    text = trimmed(variable.column.take(rows).shown)
    count = pc.count_distinct(text).as_py()
    # Many distinct values with digits in them are more likely numbers or dates that could not be read.
    has_digits = matches(text[:MAX_LEVELS], "[0-9]").all()
    if count > min(MAX_LEVELS, max(2, len(rows) // 2 if has_digits else len(rows) - 1)):
        remedy = (
            "If they are numbers or dates, write them as 1234.5 or 2020-01-31."
            if has_digits
            else f"Choose a column of numbers, dates or up to {MAX_LEVELS} groups for -x."
        )
        raise UserError(
            f"{quote(variable.name)} is text with {count:,} different values, such as "
            f"{quote(text[0].as_py())}: too many to compare as groups. {remedy}"
        )
    written, which = encode(text)
    spellings = [tidy(spelling) for spelling in written]
    levels = sorted(set(spellings), key=lambda level: (level.casefold(), level))
    codes = np.array([levels.index(spelling) for spelling in spellings])[which]
    # A lone value still gets its column, so that the fit can name it as constant.
    compared = list(enumerate(levels))[len(levels) > 1 :]
    return {f"{variable.name} = {level}": (codes == code).astype(float) for code, level in compared}, levels[
        0
    ]
