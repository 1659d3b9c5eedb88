"""From a table's cells to observations: choose the columns, account for every row, and build the model."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ols_core.arrays import Indices
from olsanim.data.account import RowAccount
from olsanim.data.cell_types import Kind, kind
from olsanim.data.cells import SAMPLE_SIZE, Cells, Column, Row, as_mask, trimmed
from olsanim.data.columns import Choice, choose, name_columns
from olsanim.data.design import Design
from olsanim.data.expressions import Operation, names_in, typed
from olsanim.data.header import Header
from olsanim.data.limits import MAX_NAMED_ROWS
from olsanim.data.messages import quoted, quoted_list, tidy
from olsanim.data.missing_codes import account_for_codes
from olsanim.data.non_data_rows import RowClassifier
from olsanim.data.numeric import NumberReader
from olsanim.data.observations import Observations
from olsanim.data.table import Table
from olsanim.data.totals import account_for_totals
from olsanim.data.variables import Categories, Numbers, Variables, read_variables, without_marks
from olsanim.errors import UserError
from olsanim.wording import counted

_OTHER_COLUMNS = 12  # how many of the first columns are looked at, besides those that were chosen
_SHORT_TABLE = 10_000
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class FoundTable:
    """A table's cells and names. Only text and workbooks have a `header`, and so titles and footnotes."""

    cells: Cells
    names: Row
    account: RowAccount
    header: Header | None = None
    separator: str | None = None
    hint: str = ""  # what to add if a name is not found
    is_file: bool = True


def select(found: FoundTable, table: Table) -> Observations:
    account = found.account
    whole = found.cells  # with the rows that the user skips, which still count towards a total
    while True:
        cells = whole.without(np.flatnonzero(~account.in_use(whole.numbers)))
        if not len(cells):
            raise UserError("Every row is skipped or is a comment. Leave some to fit.")
        neighbours = found.header.neighbours if found.header else []
        choice = choose(name_columns(found.names, neighbours, cells.columns), table)
        reader = NumberReader(cells.columns, table, found.separator)
        variables = read_variables(choice, table, reader, is_file=found.is_file)
        values = {each.source.index: each.values.numbers for each in variables.numbers.values()}
        classifier = RowClassifier(cells, found.names, values)
        start = _leave_out_next_table(classifier, account) if found.header else None
        if start is None:
            break
        # Its cells have had a say in how the columns were read, so they are read again.
        whole = whole.without(np.flatnonzero((whole.numbers >= start) & ~account.in_use(whole.numbers)))

    if found.header:
        account.leave_out(cells.numbers[classifier.repeated_headers], "the header again")
    if found.is_file:
        _account_for_totals(whole, variables, reader, table, account)
    if found.header:
        account.leave_out(cells.numbers[classifier.notes()], "notes")
        if classifier.opens_with_years():
            account.doubt(cells.numbers[:1], "these may be years that belong to the header")
        _require_aligned(cells, found.header, choice, found.separator, account)
    for variable in variables.in_order:
        _account_for_gaps(
            variable, cells.numbers, account, seeks_codes=found.is_file and table.guesses_missing
        )
    account.settle()
    return _observations(cells, choice, variables, found, table)


def _leave_out_next_table(classifier: RowClassifier, account: RowAccount) -> int | None:
    """The row at which another table starts, if one is left out."""
    for start, is_certain in classifier.further_tables():
        rows = classifier.cells.numbers[start:]
        if not is_certain:
            rest = f"{rows[0]}-{rows[-1]}"
            options = f"--skip-rows {rest} to leave them out, or --keep-rows {rest}"
            account.doubt(rows[classifier.is_complete[start:]], "these may be another table", options)
        elif len(account.undecided(rows[classifier.is_complete[start:]])):
            account.leave_out(rows, "another table, which --header picks")
            return int(rows[0])
    return None


def _account_for_totals(
    cells: Cells, variables: Variables, reader: NumberReader, table: Table, account: RowAccount
) -> None:
    """A total shows in any column that adds up, so a short table's other columns are read too."""
    indices = {each.source.index for each in variables.numbers.values() if not each.values.is_date}
    if len(cells) <= _SHORT_TABLE:
        indices |= set(range(min(len(cells.columns), _OTHER_COLUMNS)))
    columns = []
    for column in (without_marks(cells.columns[j], table.missing) for j in sorted(indices)):
        with suppress(UserError):  # such as an unclear decimal mark, in a column that is not in the model
            if column.kind is Kind.NUMBER:
                columns.append(reader.read(column, "").numbers)
    if columns:
        account_for_totals(cells, columns, account)


def _require_aligned(
    cells: Cells, header: Header, choice: Choice, separator: str | None, account: RowAccount
) -> None:
    """Refuse a row whose fields may have slipped into the wrong columns."""
    if not cells.ragged:
        return
    named = max((j + 1 for j, name in enumerate(header.names) if name.strip()), default=header.width)
    last_chosen = max(column.index for column in choice.columns.values())
    for number in account.undecided(np.intersect1d(cells.numbers, list(cells.ragged))).tolist():
        fields = cells.ragged[number]
        if len(fields) > len(cells.columns):
            surplus = [field for field in fields[min(named, len(cells.columns)) :] if field.strip()]
            is_safe = not surplus or _ends_in_free_text(fields, cells)
            remedy = "Put quotes round a field that holds the separator"
        else:
            # Between spaces an empty cell leaves no trace, so any of the fields may be the missing one.
            is_safe = not (separator or "").startswith(" ") or len(fields) <= last_chosen
            remedy = "Write NA in its empty cells"
        if not is_safe:
            raise UserError(
                f"Row {number} has {counted(len(fields), 'field')}, where the others have {header.width}. "
                f"{remedy}, or pass --skip-rows {number}."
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


def _account_for_gaps(
    variable: Numbers | Categories, numbers: Indices, account: RowAccount, *, seeks_codes: bool
) -> None:
    """Drop the rows in which a variable has no value, and refuse a cell that cannot be read."""
    name, column = variable.source.name, variable.source.column
    in_use = account.in_use(numbers)
    absent = variable.absent
    if isinstance(variable, Categories):
        if seeks_codes and column.sample and all(re.fullmatch("[A-Z]{2}", cell) for cell in column.sample):
            is_na = absent & as_mask(pc.equal(variable.text, "NA"))
            question = f"'NA' in {quoted(name)} may mean none, or may be a code like the other values"
            absent = absent & ~is_na
            account.doubt(numbers[is_na], question, "--missing=NA to drop such rows, or --missing=none")
    else:
        _require_readable(variable, np.flatnonzero(variable.values.unreadable & in_use), numbers)
        if seeks_codes and not variable.values.is_date:
            absent = absent | account_for_codes(variable, in_use & ~absent, numbers, account)
    if len(lacking := np.flatnonzero(absent & in_use)):
        marks = dict.fromkeys(map(tidy, column.take(lacking[:SAMPLE_SIZE]).shown.to_pylist()))
        account.drop(numbers[lacking], f"no {quoted(name)}", quoted_list(filter(None, marks), 3))


def _require_readable(variable: Numbers, rows: Indices, numbers: Indices) -> None:
    if len(rows):
        cell = quoted(variable.source.column.take(rows[:1]).shown[0].as_py())
        what = "a date" if variable.values.is_date else "a number"
        others = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        raise UserError(
            f"Row {numbers[rows[0]]} has {cell} in {quoted(variable.source.name)}{others}, which is not "
            f"{what} like the rest. Mend it, or drop such rows with --missing {cell}."
        )


def _observations(
    cells: Cells, choice: Choice, variables: Variables, found: FoundTable, table: Table
) -> Observations:
    account = found.account
    in_use = account.in_use(cells.numbers)
    if not in_use.any():
        raise UserError(
            f"No row has a value in all of {quoted_list(choice.columns)}: "
            f"{'; '.join(map(str, account.left_out))}. Choose other columns."
        )
    rows = slice(None) if in_use.all() else np.flatnonzero(in_use)
    columns = Design(choice, variables, rows, cells.numbers[rows]).columns()
    *predictors, y = columns.values()

    dates = [name for name, variable in variables.numbers.items() if variable.values.is_date]
    label = choice.label.column if choice.label else None
    if table.label is None and len(cells) <= MAX_NAMED_ROWS:
        label = _column_of_names(cells, found.names, choice, np.flatnonzero(in_use))
    return Observations(
        # A needless copy of a lone predictor would cost a tenth of the read.
        x=np.array(predictors).T if len(predictors) > 1 else predictors[0],
        y=y,
        terms=list(columns),
        x_is_date=[term.is_column and term.name in dates for term in columns][:-1],
        row_numbers=cells.numbers[rows],
        counts_header=bool(found.header and found.header.start),
        labels=None if label is None else np.asarray(label.shown, dtype=object)[rows],
        left_out=account.left_out,
        remarks=[*account.remarks, *_readings(choice, variables)],
    )


def _readings(choice: Choice, variables: Variables) -> Iterator[str]:
    """A remark on each column or formula that the user may have meant in another way."""
    for name, variable in variables.numbers.items():
        yield from variable.values.remarks
        if variable.values.is_date:
            yield f"{quoted(name)} counts days since 1970-01-01"
    for part, *others in (*choice.x, choice.y):
        if isinstance(part, Operation):
            names = names_in(part)
            yield from (f"{name} is the column of that name" for name in names if name.isdecimal())
            if part.operator in "+*" and len(names) > 1 and not others and (part,) != choice.y:
                yield f"{quoted(typed(part))} is one predictor, worked out row by row (repeat -x for several)"


def _column_of_names(cells: Cells, names: Row, choice: Choice, rows: Indices) -> Column | None:
    """The first column that is not in the model, and that gives each row a short name of its own."""
    chosen = {column.index for column in choice.columns.values()}
    # R's row names and pandas' index come last, with no name.
    unnamed = [j for j, name in enumerate(names) if not name][-1:]
    for j in (*unnamed, *range(min(len(cells.columns), _OTHER_COLUMNS))):
        column = cells.columns[j]
        if j not in chosen and column.kind is Kind.WORD:
            text = trimmed(column.take(rows).shown)
            is_name = pc.match_substring_regex(text, r"\pL")
            is_short = pc.max(pc.utf8_length(text)).as_py() <= _LONGEST_LABEL
            if is_short and pc.mean(is_name).as_py() > 0.5 and pc.count_distinct(text).as_py() == len(rows):
                return column
    return None
