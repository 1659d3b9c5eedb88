"""Two predictors from any table, for a picture that needs two slopes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ols_core import penalty_plane
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group
from olsanim.stage.markup import short_name
from olsanim.stage.numerals import number
from olsanim.stage.plot import Plot
from olsanim.stage.ticks import Axis


def wrong_sign_table() -> Dataset:
    """24 simulated rows in which both predictors raise y, yet least squares gives one a negative slope."""
    rng = np.random.RandomState(37)
    x1 = rng.uniform(0, 10, 24)
    x2 = x1 + rng.normal(0, 1.2, 24)
    return Dataset(np.column_stack([x1, x2]), 3 + x1 + 0.5 * x2 + rng.normal(0, 5, 24), x_names=["x₁", "x₂"])


@dataclass(frozen=True)
class Pair:
    """A table with exactly two predictors, and the small print that says how it was made."""

    rows: Dataset
    note: str

    @classmethod
    def of(cls, data: Dataset) -> "Pair":
        if (predictors := len(data.x_names)) > 1:
            both = penalty_plane.closest_pair(data.x)
            names, dates = [data.x_names[j] for j in both], [data.x_is_date[j] for j in both]
            rows = Dataset(data.x[:, both], data.y, x_names=names, y_name=data.y_name, x_is_date=dates)
            return cls(rows, f"The closest 2 of {predictors} predictors." if predictors > 2 else "")
        x, name = data.x[:, 0], data.x_names[0]
        origin = penalty_plane.square_origin(x)
        if np.isin(x, (x.min(), x.max())).all():
            added, called, note = penalty_plane.noisy_copy(x), "its copy", "A noisy copy is added."
        elif origin:
            added, called, note = (x - origin) ** 2, "its square", "The square, from one end, is added."
        else:
            added, called, note = x**2, f"{name}²" if len(name) < 12 else "its square", "The square is added."
        columns, dates = np.column_stack([x, added]), [data.x_is_date[0], False]
        return cls(
            Dataset(columns, data.y, x_names=[name, called], y_name=data.y_name, x_is_date=dates), note
        )

    @property
    def names(self) -> list[str]:
        return [short_name(name, 14) for name in self.rows.x_names]

    @cached_property
    def correlation(self) -> float:
        return round(float(np.asarray(np.corrcoef(self.rows.x.T))[0, 1]), 9)

    @property
    def correlation_in_words(self) -> str:
        """With enough figures that nearly 1 does not read as 1."""
        return number(self.correlation, 2 + int(-np.log10(max(1 - abs(self.correlation), 1e-9))))

    def plot(self, parent: Group, box: Box) -> Plot:
        """Empty axes for one predictor against the other."""
        rows = self.rows
        across, up = (
            Axis.around(name, column, "date" if is_date else "linear", pad=0.1)
            for name, column, is_date in zip(self.names, rows.x.T, rows.x_is_date, strict=True)
        )
        return Plot(parent, box, across, up)
