"""Two predictors from any table, for a picture that needs two slopes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ols_core.arrays import Floats
from ols_core.formulas import predict
from ols_core.lessons.ridge import Addition, correlation, most_correlated_pair, second_predictor
from ols_core.penalised import Centred
from olsanim.data import Dataset
from olsanim.stage.kit import Axis, Box, Derived, Group, Plot, Switch, Width, math, number, short_name, tint
from olsanim.stage.panels.data import dot_radius

_ADDITION_NOTES = {
    Addition.SQUARE: "The square is added.",
    Addition.SQUARE_FROM_ONE_END: "The square, from one end, is added.",
    Addition.NOISY_COPY: "A noisy copy is added.",
}


@dataclass(frozen=True)
class PredictorPair:
    """A table with exactly two predictors, and the footnote that says how it was made."""

    rows: Dataset
    note: str

    @classmethod
    def of(cls, data: Dataset) -> "PredictorPair":
        return cls._chosen_from(data) if len(data.x_names) > 1 else cls._with_one_added(data)

    @classmethod
    def _chosen_from(cls, data: Dataset) -> "PredictorPair":
        chosen = most_correlated_pair(data.x)
        rows = Dataset(
            data.x[:, chosen],
            data.y,
            x_names=[data.x_names[column] for column in chosen],
            y_name=data.y_name,
            x_is_date=[data.x_is_date[column] for column in chosen],
        )
        predictors = len(data.x_names)
        return cls(rows, f"The 2 most correlated of {predictors} predictors." if predictors > 2 else "")

    @classmethod
    def _with_one_added(cls, data: Dataset) -> "PredictorPair":
        (name,) = data.x_names
        added, addition = second_predictor(data.x[:, 0])
        if addition is Addition.NOISY_COPY:
            added_name = "its copy"
        elif addition is Addition.SQUARE and len(name) < 12:
            added_name = f"{name}²"
        else:
            added_name = "its square"
        rows = Dataset(
            np.column_stack([data.x, added]),
            data.y,
            x_names=[name, added_name],
            y_name=data.y_name,
            x_is_date=[*data.x_is_date, False],
        )
        return cls(rows, _ADDITION_NOTES[addition])

    @property
    def names(self) -> list[str]:
        """For captions and axes. A name such as x1 is set as a symbol."""
        return [
            math("_".join(name)) if re.fullmatch(r"[A-Za-z]\d", name) else short_name(name, 14)
            for name in self.rows.x_names
        ]

    @property
    def formula(self) -> str:
        first, second = (tint("data", name) for name in self.names)
        return f"{math('fit(hat(y)) = fit(β_0)')} + {math('fit(β_1)')} {first} + {math('fit(β_2)')} {second}"

    @cached_property
    def correlation(self) -> float:
        return correlation(self.rows.x)

    @property
    def written_correlation(self) -> str:
        """With enough figures that nearly 1 does not read as 1."""
        nines = int(-np.log10(max(1 - abs(self.correlation), 1e-9)))
        return number(self.correlation, 2 + nines)


class PredictorPlot(Plot):
    """One predictor against the other, with a dot for each of `rows`."""

    def __init__(self, parent: Group, box: Box, pair: PredictorPair, rows: Dataset) -> None:
        x_axis, y_axis = (
            Axis.around(name, column, "date" if is_date else "linear", pad=0.1)
            for name, column, is_date in zip(pair.names, pair.rows.x.T, rows.x_is_date, strict=True)
        )
        super().__init__(parent, box, x_axis, y_axis)
        self.points = self.dots(rows.x, radius=dot_radius(rows.n))


class PredictionPlot(Plot):
    """`y` against what the `slopes` predict, with room for each of the slopes in `visited`."""

    def __init__(
        self,
        parent: Group,
        box: Box,
        rows: Dataset,
        data: Centred,
        *,
        slopes: Callable[[], Floats],
        visited: ArrayLike,
    ) -> None:
        name = short_name(rows.y_name)
        values = np.append(predict(data.coefficients(visited), rows.x), rows.y)
        x_axis = Axis.around(parent.script.text("labels.predicted", name=name), values)
        super().__init__(parent, box, x_axis, Axis.around(name, values, pad=0.15))
        self.predicted = Derived(lambda: predict(data.coefficients(slopes()), rows.x))
        self.y: Switch[Floats] = Switch(rows.y)

        points = Derived(lambda: np.column_stack([self.predicted(), self.y()]))
        on_the_line = Derived(lambda: np.column_stack([self.predicted(), self.predicted()]))
        self.line((0, 1), width=Width.MEDIUM).shown()
        self.segments(points, on_the_line, opacity=0.8).shown()
        self.points = self.dots(points, radius=dot_radius(rows.n)).shown()
