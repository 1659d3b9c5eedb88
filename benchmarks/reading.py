"""Reading and fitting a CSV of a million rows, beside pandas.read_csv alone."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import megabytes, row, start_table
from olsanim.data import Dataset

ROWS = 1_000_000
REPEATS = 5


def tables() -> Iterator[tuple[str, pd.DataFrame, dict[str, str], dict[str, list[str]]]]:
    """Each table, with the options that write and read its dialect, and those that only read it."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, ROWS)
    full = pd.DataFrame({"x": x, "y": 2.5 * x + 7 + rng.normal(0, 2.5, ROWS)})
    short = full.round(4)
    yield "2 columns, 17 digits", full, {}, {}
    yield "2 columns, 4 decimals", short, {}, {}
    others = {f"other {j}": rng.normal(size=ROWS).round(4) for j in range(3)}
    yield "6 columns, one of text", short.assign(**others, town=rng.choice(["Oslo", "Lima"], ROWS)), {}, {}
    yield "1% missing", short.assign(y=short.y.mask(rng.random(ROWS) < 0.01)), {}, {}
    yield "semicolons and decimal commas", short, {"sep": ";", "decimal": ","}, {}
    stamps = pd.date_range("2020-01-01", periods=ROWS, freq="min")
    yield "timestamps", short.assign(x=stamps), {}, {"parse_dates": ["x"]}


def best_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def read_and_fit(path: Path) -> object:
    return Dataset.read(path, x="x", y="y").fit.coefficients


def main() -> None:
    start_table(
        f"Reading a CSV of {ROWS:,} rows",
        ["table", "MB", "olsanim reads and fits (s)", "pandas reads (s)", "ratio"],
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, frame, dialect, parsing in tables():
            frame.to_csv(path, index=False, **dialect)
            ours = best_seconds(partial(read_and_fit, path))
            theirs = best_seconds(partial(pd.read_csv, path, **dialect, **parsing))
            row(name, f"{megabytes(path):.0f}", f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.1f}")


if __name__ == "__main__":
    main()
