"""Numbers that stand for "no value", such as -999.

A code is an extreme of its column, and is told by how it is written, how often it occurs and how far off it
lies. A lone outlier is data.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from ols_core.arrays import Floats, Indices, Mask
from olsanim.data.account import RowAccount
from olsanim.data.messages import quoted
from olsanim.data.variables import Numbers

_MOST_CODES = 4  # at each end of a column
_SAMPLE_SIZE = 10_000
_NINES = re.compile(r"-?9[9.]+")
# What surveys, instruments and programs write: 98, 7777, -8, -200, and the ends of the types of number.
_USUAL = re.compile(
    r"-?(?:9+[6-9]|9|77+|88+|666+|9+\.9+)|-(?:[1-9]|[1-9]00+|11+)|255|-?3276[78]|65535|-?(?:1|9\.9\d*|3\.40\d*)e\+[23]\d"
)
_NO_ANSWER = re.compile(r"(?i)refus|know|missing|applica|answer|unknown|^(?:n/?a|dk)$")


@dataclass
class Codes:
    """`lone` are used as data, but are worth a remark."""

    certain: list[float] = field(default_factory=list)
    doubtful: list[float] = field(default_factory=list)
    lone: list[float] = field(default_factory=list)


def written(code: float) -> str:
    return f"{code:.15g}"


def account_for_codes(variable: Numbers, in_use: Mask, rows: Indices, account: RowAccount) -> Mask:
    """The rows that certainly have a code. Those that may have one go to the account, as a doubt."""
    numbers = variable.values.numbers
    name = quoted(variable.source.name)
    codes = find_codes(numbers if in_use.all() else numbers[in_use], variable.source.column.value_labels)
    if codes.doubtful:
        listed = " or ".join(map(written, codes.doubtful))
        question = f"in {name}, {listed} may stand for no value"
        marks = " ".join(f"--missing={written(code)}" for code in codes.doubtful)
        account.doubt(
            rows[np.isin(numbers, codes.doubtful)], question, f"{marks} to drop such rows, or --missing=none"
        )
    for code in map(written, codes.lone):
        account.remarks.append(f"{code} in {name} is used as a number (--missing={code} drops it)")
    is_code = np.zeros(len(numbers), dtype=bool)
    if codes.certain:
        is_code = np.isin(rows, account.undecided(rows[np.isin(numbers, codes.certain)]))
    return is_code


def find_codes(numbers: Floats, value_labels: dict[float, str]) -> Codes:
    """The codes among some finite numbers."""
    codes = Codes(doubtful=[value for value, label in value_labels.items() if _NO_ANSWER.search(label)])
    codes.doubtful = [value for value in codes.doubtful if value in numbers]
    lows, rest = _suspects(_thinned(numbers), -1)
    highs, rest = _suspects(rest, 1)
    for suspects in (lows, highs):
        # From the inside out: each that proves to be data widens the range that the next is held against.
        while suspects and len(rest) > 1:
            value, count = suspects[-1]
            if _is_suspicious(suspects, rest):
                for value, count in suspects:
                    (codes.certain if _is_certain(value, count, rest) else codes.doubtful).append(value)
                break
            if _NINES.fullmatch(written(value)) and _distance(value, rest) > 3 and not _is_price(value, rest):
                codes.lone.append(value)
            rest = np.append(rest, [value] * count)
            suspects.pop()
    codes.doubtful = sorted(set(codes.doubtful))
    return codes


def _thinned(numbers: Floats) -> Floats:
    """Of a long column, a sample with all that lies beyond it, and enough of its ends to show repeats."""
    if len(numbers) < 10 * _SAMPLE_SIZE:
        return numbers
    sample = numbers[:: len(numbers) // _SAMPLE_SIZE]
    low, high = sample.min(), sample.max()
    ends = [np.repeat(end, min(int(np.count_nonzero(numbers == end)), 3)) for end in (low, high)]
    inside = sample[(low < sample) & (sample < high)]
    return np.concatenate([inside, *ends, numbers[(numbers < low) | (numbers > high)]])


def _suspects(numbers: Floats, side: int) -> tuple[list[tuple[float, int]], Floats]:
    """From one end inwards, the values that could be codes, with their counts; and the other numbers."""
    suspects: list[tuple[float, int]] = []
    while len(numbers) > 2 and len(suspects) < _MOST_CODES:
        value = float(numbers.max() if side > 0 else numbers.min())
        is_usual = _USUAL.fullmatch(written(value))
        if value * side <= 0 or not (is_usual or (value < 0 and value.is_integer())):
            break
        rest = numbers[numbers != value]
        if len(rest) < 2 or not (is_usual or len(numbers) - len(rest) > 1):
            break
        suspects.append((value, len(numbers) - len(rest)))
        numbers = rest
    return suspects, numbers


def _distance(value: float, rest: Floats) -> float:
    """How far a value lies beyond the others, as a multiple of their range. 0 if they do not vary."""
    low, high = float(rest.min()), float(rest.max())
    return max(low - value, value - high) / (high - low) if high > low else 0


def _is_certain(value: float, count: int, rest: Floats) -> bool:
    """-999 is a code by name, and by nature if it is far below anything else."""
    is_called = value < 0 and written(value).count("9") > 2 and _NINES.fullmatch(written(value))
    return bool(is_called) and _distance(value, rest) > (1 if count > 1 and rest.min() >= 0 else 5)


def _is_suspicious(suspects: list[tuple[float, int]], rest: Floats) -> bool:
    """Whether the innermost suspect may well be a code, and so all those beyond it."""
    value, _ = suspects[-1]
    text = written(value)
    distance = _distance(value, rest)
    # Codes come in families: 98 and 99, -7 and -9, or any two that are both far off.
    repeats = sum(count for other, count in suspects if abs(other - value) < 3 or distance > 3)
    is_whole = not (rest % 1).any()
    if not distance or _is_price(value, rest) or (value == -1 and rest.max() <= 1 and is_whole):
        return False  # the last is a design coded as -1, 0 and 1
    if repeats == 1 and value < 0:
        return distance > 1 and bool(_NINES.fullmatch(text) or value < -32766)
    if repeats == 1:
        return distance > 20 and ("." in text or "e" in text)
    if value > 0:
        is_long = value > 900 and bool(_NINES.fullmatch(text))
        is_scale = is_whole and (rest.min() <= 1 or len(np.unique(rest)) > 2)  # 9 beside 1 to 5
        return bool(value >= 1.5 * rest.max() and (value > 10 or is_scale) and (distance >= 1 or is_long))
    if distance >= 1 or rest.min() < 0:
        return distance >= 1
    # They are the only negative values. But a frost or two beside 0, 1 and 2 simply goes on with the scale.
    step = np.diff(np.unique(rest)[:3]).max(initial=0)
    goes_on = is_whole and value >= -3 and rest.min() - value <= step
    return not goes_on or (len(suspects) == 1 and repeats > 2 and rest.max() > 3)


def _is_price(value: float, rest: Floats) -> bool:
    """Whether it ends in nines as the others do: 99.99 beside 4.99, or 999 beside 249."""
    others = [written(other) for other in np.unique(rest[:1000])]
    endings = [other.endswith("9") and ("." in other) == ("." in written(value)) for other in others]
    return value > 0 and 2 * sum(endings) >= len(others) > 1
