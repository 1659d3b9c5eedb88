"""The rows that a lesson is about."""

import csv
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

import ols_core
from ols_core.arrays import Floats, frozen
from olsanim.data.builtin import BUILTIN
from olsanim.data.table import ReadOptions, Table, as_names
from olsanim.errors import UserError


@dataclass(frozen=True, init=False, eq=False)
class Dataset:
    """Predictors `x` of shape (n, p) and a response `y` of shape (n,), with their names."""

    x: Floats
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    x_is_date: tuple[bool, ...]
    dropped: int
    row_numbers: Any

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        x_names: str | Sequence[str] = (),
        y_name: str = "y",
        x_is_date: Sequence[bool] = (),
        dropped: int = 0,
        row_numbers: Any = None,
    ) -> None:
        ys = np.array(y, dtype=float)
        xs = np.array(x, dtype=float).reshape(len(ys), -1)
        p = xs.shape[1]
        vars(self).update(
            x=frozen(xs),
            y=frozen(ys),
            y_name=y_name,
            dropped=dropped,
            x_names=as_names(x_names) or (("x",) if p == 1 else tuple(f"x{j + 1}" for j in range(p))),
            x_is_date=tuple(x_is_date) or (False,) * p,
            row_numbers=np.arange(1, len(ys) + 1) if row_numbers is None else row_numbers,
        )

    @classmethod
    def from_frame(
        cls, frame: Mapping[str, Any], x: str | Sequence[str] = (), y: str | None = None
    ) -> "Dataset":
        names = as_names(x) or (list(frame)[0],)
        y = y or list(frame)[1]
        return cls(np.column_stack([frame[name] for name in names]), frame[y], x_names=names, y_name=y)

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str],
        x: str | Sequence[str] = (),
        y: str | None = None,
        **options: Unpack[ReadOptions],
    ) -> "Dataset":
        with Path(path).open(newline="") as file:
            header, *rows = csv.reader(file)
        return cls.from_frame(dict(zip(header, zip(*rows, strict=True), strict=True)), x, y)

    @classmethod
    def builtin(cls, name: str, x: str | Sequence[str] = (), y: str | None = None) -> "Dataset":
        entry = BUILTIN[name]
        return cls.from_frame(entry.make(), x or entry.x, y or entry.y)

    @classmethod
    def load(cls, table: Table) -> "Dataset":
        source = table.source or "line"
        return (cls.builtin if source in BUILTIN else cls.read)(source, table.x, table.y)

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def summary(self) -> str:
        return f"Read {self.y_name} against {', '.join(self.x_names)}: {self.n} rows."

    @cached_property
    def fit(self) -> "ols_core.Fit":
        return ols_core.fit(self.x, self.y, names=self.x_names)

    def row_name(self, index: int) -> str:
        return f"row {self.row_numbers[index]}"

    def first_predictor(self) -> "Dataset":
        if len(self.x_names) == 1:
            return self
        return Dataset(
            self.x[:, 0],
            self.y,
            x_names=self.x_names[:1],
            y_name=self.y_name,
            x_is_date=self.x_is_date[:1],
            dropped=self.dropped,
            row_numbers=self.row_numbers,
        )

    def take(self, indices: Any) -> "Dataset":
        return Dataset(
            self.x[indices],
            self.y[indices],
            x_names=self.x_names,
            y_name=self.y_name,
            x_is_date=self.x_is_date,
            dropped=self.dropped,
            row_numbers=self.row_numbers[indices],
        )

    def sample(self, limit: int, *, keep_influential: bool = True) -> "Dataset":
        if self.n <= limit:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(self.n, limit, replace=False)))

    def require_teachable(self) -> None:
        if self.n < 3:
            raise UserError(f"A lesson needs at least 3 rows, and this table has {self.n}.")
        for name, column in zip((*self.x_names, self.y_name), (*self.x.T, self.y), strict=True):
            if column.min() == column.max():
                raise UserError(f"{name!r} is the same in every row. Choose another column.")
