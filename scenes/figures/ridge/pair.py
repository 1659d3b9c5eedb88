"""Two predictors from any table, for a picture that needs two slopes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.lessons import ridge as penalty_plane
from ols_core.penalised import Centred
from olsanim.data import Dataset
from olsanim.stage.geometry import Box
from olsanim.stage.marks import Group
from olsanim.stage.markup import math, short_name, tint
from olsanim.stage.numerals import number
from olsanim.stage.panels.data import dot_radius
from olsanim.stage.plot import Plot
from olsanim.stage.signals import Derived, Switch
from olsanim.stage.ticks import Axis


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
            return cls(rows, f"The 2 most correlated of {predictors} predictors." if predictors > 2 else "")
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
        """For captions and axes. A name such as x1 is set as a symbol."""
        return [
            math("_".join(name)) if re.fullmatch(r"[A-Za-z]\d", name) else short_name(name, 14)
            for name in self.rows.x_names
        ]

    @property
    def formula(self) -> str:
        terms = (
            f" + {math(f'fit(β_{j})')} {tint('data', name)}" for j, name in enumerate(self.names, start=1)
        )
        return math("fit(hat(y)) = fit(β_0)") + "".join(terms)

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


class PredictionPlot(Plot):
    """`y` against what the `slopes` predict, with room for each of the slopes in `visited`."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        rows: Dataset,
        data: Centred,
        slopes: Callable[[], Floats],
        visited: ArrayLike,
    ) -> None:
        def predict(at: ArrayLike) -> Floats:
            beta = data.coefficients(at)
            return np.asarray(beta[..., :1] + beta[..., 1:] @ rows.x.T)

        name, room = short_name(rows.y_name), np.append(predict(visited), rows.y)
        super().__init__(
            parent, box, Axis.around(f"predicted {name}", room), Axis.around(name, room, pad=0.15)
        )
        self.predicted = Derived(lambda: predict(slopes()))
        self.y: Switch[Floats] = Switch(rows.y)
        points = Derived(lambda: np.column_stack([self.predicted(), self.y()]))
        self.line((0, 1), width=3.5).shown()
        self.segments(points, lambda: points()[:, [0, 0]], opacity=0.8).shown()
        self.points = self.dots(points, radius=dot_radius(rows.n)).shown()
