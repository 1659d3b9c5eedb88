"""The rows on which a lesson drags a point about, and the places that the point visits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

import ols_core
from ols_core import steering
from ols_core.arrays import Floats
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.markup import short_name, tint
from olsanim.stage.numerals import number
from olsanim.stage.theme import Role

# Among more rows than this, one point must go out of sight before it moves the line.
MOST_ROWS = 100


def few_rows(data: Dataset) -> tuple[Dataset, str]:
    """The first predictor, in few enough rows for one to matter, and the small print that says so."""
    whole = data.first_predictor()
    rows = whole.sample(MOST_ROWS, keep_influential=False)
    if not (np.ptp(rows.x) and np.ptp(rows.y)):
        rows = whole.sample(MOST_ROWS)
    sampled = f"A sample of {rows.n} of {data.n:,} rows. " if rows.n < data.n else ""
    return rows, sampled + ("" if whole is data else f"Only {short_name(data.x_names[0], 14)} is used. ")


def change(was: float, now: float, colours: tuple[Role, Role]) -> str:
    """How a number changed, in enough digits to tell the two apart."""
    for digits in range(3, 7):
        if (old := number(was, digits)) != (new := number(now, digits)):
            return f"goes from {tint(colours[0], old)} to {tint(colours[1], new)}"
    return f"stays at {tint(colours[0], number(was))}"


def numbering(data: Dataset, rows: Iterable[int]) -> str:
    """Small print for rows that are named by their numbers in a file, where a header comes first."""
    by_number = any(data.row_name(row) == f"row {data.row_numbers[row]}" for row in rows)
    return "Row numbers count the header, as a spreadsheet does." if by_number and data.counts_header else ""


def find_row(data: Dataset, name: str) -> int:
    """The index of the row with this label, or else this number in the file."""
    found = np.flatnonzero(data.labels == name)
    if not len(found) and (digits := name.removeprefix("row").strip()).isdecimal():
        found = np.flatnonzero(data.row_numbers == float(digits))
    if not len(found):
        raise UserError(
            f"No row in use is called {name!r}. Give a label, or a number such as {data.row_numbers[0]}."
        )
    return int(found[0])


@dataclass(frozen=True, eq=False)
class Experiment:
    """The `places` A, above the mean; B, on the line; and C, off it at B's x. `alone` adds each in turn."""

    rows: Dataset
    places: Floats
    alone: list[ols_core.Influence]
    note: str  # on the rows in use
    added: str  # on the places

    @classmethod
    def of(cls, data: Dataset, *, outlier: tuple[float, float] | None, row: str | None) -> "Experiment":
        """C is the `outlier`, or the real `row`, or by default far out and against the slope."""
        added = "A, B and C are added points."
        if row is not None:
            if outlier is not None:
                raise UserError("outlier and row both place point C. Set only one of them.")
            index = find_row(data, row)
            name, outlier = short_name(data.row_name(index), 20), (data.x[index, 0], data.y[index])
            added = f"C is {name}; A and B are added. {numbering(data, [index])}"
            data = data.take(np.arange(data.n) != index)
            if not (np.ptp(data.x[:, 0]) and np.ptp(data.y)):
                raise UserError(
                    f"Without {name}, x or y is constant, so there is no slope. Choose another row."
                )
        rows, note = few_rows(data)
        lifted, far = steering.odd_points(rows.fit)
        far = far if outlier is None else _checked(np.array(outlier), rows.fit)
        places = np.array([lifted, steering.on_line(rows.fit, far[0]), far])
        alone = [ols_core.influence(steering.with_point(rows.fit, place)) for place in places]
        return cls(rows, places, alone, note, added)

    @property
    def distances(self) -> Floats:
        """Cook's distance at each place. B moves nothing, whatever rounding says."""
        return np.array([self.alone[0].cooks_distance[-1], 0.0, self.alone[2].cooks_distance[-1]])


def _checked(point: Floats, line: ols_core.Fit) -> Floats:
    if (np.abs(point - steering.mean_point(line)) > 1e6 * np.array([np.ptp(line.x), np.ptp(line.y)])).any():
        raise UserError("Point C is too far from the other rows to draw. Choose a nearer outlier or row.")
    if abs(point[1] - steering.on_line(line, point[0])[1]) <= 1e-6 * np.ptp(line.y):
        raise UserError("Point C is on the line, so it cannot steer it. Choose another outlier or row.")
    return point
