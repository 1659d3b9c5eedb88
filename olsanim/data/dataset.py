"""The rows that a lesson is about.

The readers are imported where they are used, so that a lesson on simulated data never loads them.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

import ols_core
from ols_core.arrays import Floats, Indices, frozen
from olsanim.data.arrays import as_floats, own_names
from olsanim.data.builtin import BUILTIN, builtin_entry
from olsanim.data.limits import check_predictors
from olsanim.data.table import ReadOptions, Table, as_names
from olsanim.data.teachable import require_teachable
from olsanim.data.wording import counted, listing, quote, row_list, suggestion, tidy
from olsanim.errors import UserError


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Dataset:
    """Predictors `x` of shape (n, p) and a response `y` of shape (n,), all finite, with their names.

    Dates count days since 1970-01-01. A row with a NaN is dropped, and counted in `dropped`.

    >>> Dataset([1, 2, 3, 4], [3, 5, None, 9], x_names="hours", y_name="marks").summary
    "Read 'marks' against 'hours': 3 rows used, 1 dropped (no value in row 3)."
    """

    x: Floats
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    x_is_date: tuple[bool, ...]
    dropped: int
    row_numbers: Indices
    counts_header: bool  # whether those are a file's, where a header comes first
    labels: NDArray[np.object_] | None
    why_dropped: tuple[str, ...]
    remarks: tuple[str, ...]

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        x_names: str | Sequence[str] = (),
        y_name: str | None = None,
        x_is_date: Sequence[bool] = (),
        dropped: int = 0,
        row_numbers: ArrayLike | None = None,
        counts_header: bool = False,
        labels: ArrayLike | None = None,
        why_dropped: Sequence[str] = (),
        remarks: Sequence[str] = (),
    ) -> None:
        (xs, is_date), (ys, y_is_date) = as_floats(x, "x"), as_floats(y, "y")
        xs = xs[:, None] if xs.ndim == 1 else xs
        ys = ys[:, 0] if ys.shape[1:] == (1,) else ys
        if xs.ndim != 2 or ys.shape != xs.shape[:1] or not xs.size:
            raise UserError(
                f"x has shape {np.shape(x)} and y {np.shape(y)}. Pass x as (n,) or (n, p) and y as (n,), "
                "with n above 0."
            )
        if y_is_date:
            raise UserError("y holds dates, which can be only x. Swap the two.")
        n, p = xs.shape
        check_predictors(p, n)
        names = as_names(x_names) or own_names(x) or (["x"] if p == 1 else [f"x{j + 1}" for j in range(p)])
        dates = tuple(map(bool, x_is_date)) or (is_date,) * p
        numbers = np.arange(1, n + 1) if row_numbers is None else np.array(row_numbers, dtype=np.intp)
        texts = None if labels is None else np.array(labels, dtype=object)
        for what, given, needed in (
            ("x_names", names, p),
            ("x_is_date", dates, p),
            ("row_numbers", numbers, n),
            ("labels", texts, n),
        ):
            if given is not None and len(given) != needed:
                raise UserError(f"{what} has length {len(given)}, where x needs {needed}. Give one for each.")

        complete = np.isfinite(xs).all(axis=1) & np.isfinite(ys)
        if not complete.all():
            if np.isinf(xs).any() or np.isinf(ys).any() or not complete.any():
                raise UserError(
                    "x and y hold an infinite value, or no complete row. Pass finite numbers, and NaN for "
                    "none."
                )
            why_dropped = (*why_dropped, f"no value in {row_list(numbers[~complete])}")
            xs, ys, numbers = xs[complete], ys[complete], numbers[complete]
            texts = None if texts is None else texts[complete]
        vars(self).update(
            x=frozen(xs),
            y=frozen(ys),
            x_names=tuple(names),
            y_name=y_name or (*own_names(y), "y")[0],
            x_is_date=dates,
            dropped=dropped + n - len(ys),
            row_numbers=frozen(numbers),
            counts_header=counts_header,
            labels=None if texts is None else frozen(texts),
            why_dropped=tuple(why_dropped),
            remarks=tuple(remarks),
        )

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        x: str | Sequence[str] = (),
        y: str | None = None,
        **options: Unpack[ReadOptions],
    ) -> "Dataset":
        """Read a text table or a workbook, or standard input if the path is "-"."""
        from olsanim.data.reading import read_table

        return read_table(os.fspath(path), Table(None, as_names(x), y, **options))

    @staticmethod
    def from_frame(
        frame: Any, x: str | Sequence[str] = (), y: str | None = None, **options: Unpack[ReadOptions]
    ) -> "Dataset":
        """Take columns from a pandas or polars DataFrame, or from a dict of columns."""
        from olsanim.data.frames import read_frame

        return read_frame(frame, Table(None, as_names(x), y, **options))

    @staticmethod
    def builtin(
        name: str, x: str | Sequence[str] = (), y: str | None = None, **options: Unpack[ReadOptions]
    ) -> "Dataset":
        """One of the tables in `BUILTIN`, with its usual columns unless others are named."""
        return _builtin(name, Table(None, as_names(x), y, **options))

    @staticmethod
    def load(table: Table) -> "Dataset":
        """What DATA and its options stand for. A file wins over a built-in table of the same name."""
        source = "line" if table.source is None else table.source
        if source in BUILTIN and (table.source is None or not Path(source).is_file()):
            return _builtin(source, table)
        if source != "-" and not os.path.exists(os.path.expanduser(source)):  # noqa: PTH110, PTH111
            raise UserError(
                f"There is no file or built-in table {source!r}.{suggestion(source, BUILTIN)} "
                "Check the path, or see `olsanim list`."
            )
        from olsanim.data.reading import read_table

        return read_table(source, table)

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def summary(self) -> str:
        """One line on what was read: the columns, the rows used, and the rows dropped and why."""
        why = f" ({'; '.join(self.why_dropped)})" if self.why_dropped else ""
        rows = f"{counted(self.n, 'row')} used, {self.dropped:,} dropped{why}"
        return (
            f"Read {quote(self.y_name)} against {listing(self.x_names)}: {'; '.join((rows, *self.remarks))}."
        )

    def __repr__(self) -> str:
        return f"<Dataset: {quote(self.y_name)} against {listing(self.x_names)}, {counted(self.n, 'row')}>"

    @cached_property
    def fit(self) -> ols_core.Fit:
        return ols_core.fit(self.x, self.y, names=self.x_names)

    def row_name(self, index: int) -> str:
        """The row's label, or else its number in the file, where the header counts as a row."""
        label = "" if self.labels is None else tidy(str(self.labels[index]))
        return label or f"row {self.row_numbers[index]}"

    def first_predictor(self) -> "Dataset":
        return self if len(self.x_names) == 1 else self._first_predictor

    @cached_property
    def _first_predictor(self) -> "Dataset":
        return replace(self, x=self.x[:, :1], x_names=self.x_names[:1], x_is_date=self.x_is_date[:1])

    def take(self, indices: ArrayLike) -> "Dataset":
        """The rows at these indices, or under this mask. They keep their names."""
        rows = np.asarray(indices)
        labels = None if self.labels is None else self.labels[rows]
        return replace(
            self, x=self.x[rows], y=self.y[rows], row_numbers=self.row_numbers[rows], labels=labels
        )

    def sample(self, limit: int, *, keep_influential: bool = True) -> "Dataset":
        """At most `limit` rows, in their order, and the same ones every time.

        With `keep_influential`, up to half of them are the most influential rows and the extremes of x and y.
        """
        if self.n <= limit:
            return self
        drawn = np.random.default_rng(0).choice(self.n, limit, replace=False)
        kept = self._notable_rows(limit)[: (limit + 1) // 2] if keep_influential else []
        return self.take(np.sort(list(dict.fromkeys([*kept, *drawn.tolist()]))[:limit]))

    def _notable_rows(self, limit: int) -> list[int]:
        influential = ols_core.influence(self.fit).most_influential(max(5, limit // 100)).tolist()
        extremes = [int(row) for column in (self.y, *self.x.T) for row in (column.argmin(), column.argmax())]
        return list(dict.fromkeys([*influential[:1], *extremes[:4], *influential, *extremes]))

    def require_teachable(self) -> None:
        """Raise a UserError if no lesson can use these rows."""
        require_teachable(self)


def _builtin(name: str, table: Table) -> Dataset:
    entry = builtin_entry(name)
    y = table.y or entry.y
    table = replace(
        table,
        source=None,
        x=table.x or tuple(x for x in entry.x if x != y),
        y=y,
        label=table.label or entry.label,
    )
    if isinstance(entry.source, Path):
        from olsanim.data.reading import read_table

        return read_table(str(entry.source), table)
    columns = entry.source()
    if table == Table(x=entry.x, y=entry.y):
        return Dataset(np.column_stack([columns[x] for x in entry.x]), columns[y], x_names=entry.x, y_name=y)
    from olsanim.data.frames import read_frame

    return read_frame(columns, table)
