"""A column of dates as days since 1970-01-01."""

import re
from datetime import date, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ols_core.arrays import Floats
from olsanim.data.cell_types import WEEKDAY
from olsanim.data.cells import Column, Strings, Values, as_mask, encode, matches, trimmed, without_missing
from olsanim.data.messages import fold, quoted
from olsanim.data.table import DateOrder
from olsanim.errors import UserError

_EPOCH = date(1970, 1, 1)
_SECONDS_A_DAY = 86_400
_SPREADSHEET_EPOCH = 25_569  # a spreadsheet's number for 1970-01-01

_FIRST_SHORT_YEAR = 1940
# Hours ahead of UTC. The American zones are those of RFC 822.
_ZONES = {
    **{"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}

_PARTS = (
    r"(?i)^(?P<day>.*?)(?:(?:T|,? +)(?P<hour>[01]?[0-9]|2[0-4]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-6][0-9](?:\.[0-9]+)?))?\pZ*(?P<half>[ap]m)? *"
    rf"(?P<zone>{'|'.join(_ZONES)})?"
    r"(?:(?P<sign>[+-])(?P<zone_hour>[0-9]{1,2}?):?(?P<zone_minute>[0-9]{2})?)?)?$"
)
# Formats for dates whose parts have been set apart by single spaces.
_UNMISTAKABLE = ("%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y", "%Y %m", "%m %Y", "%Y %b", "%b %Y")
_SHORT_YEAR = ("%d %b %y", "%b %d %y", "%b %y")
_ORDERS: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}


def read_dates(column: Column, name: str, order: DateOrder | None) -> Values:
    text = without_missing(trimmed(column.shown))
    days = _iso_days(text)
    if days is not None:
        return Values(days, np.zeros(len(days), dtype=bool), is_date=True)

    parts = pc.extract_regex(text, _PARTS)
    written, which = encode(pc.struct_field(parts, "day").fill_null(""))
    days = _calendar_days(written, name, order)[which] + _seconds(parts) / _SECONDS_A_DAY
    return Values(days, np.isnan(days) & matches(text, "[0-9]"), _example(column, name, days), is_date=True)


def dates_among_numbers(column: Column, name: str, values: Values) -> Values:
    """The same values, or dates if that is what they are: 20200131, 01.2020, or a spreadsheet's 43861."""
    # "Sales to date" and "cost per month" are amounts.
    words = set(
        re.findall(
            r"[a-z]+", re.sub(r"(?<![a-z])(?:to|per|by|at|on|each|last|this)[\W_]+[a-z]+", "", fold(name))
        )
    )
    is_named = bool(words & {"date", "datum", "fecha", "month", "monat", "period", "yyyymm"})
    year, month = "(?:1[789]|2[01])[0-9]{2}", "(?:0[1-9]|1[0-2])"
    day = "(?:0[1-9]|[12][0-9]|3[01])"

    def all_are(pattern: str) -> bool:
        return all(re.fullmatch(pattern, cell) for cell in column.sample if re.search(r"\d", cell))

    if all_are(year + month + day) or (is_named and all_are(year + month)):
        text = pc.replace_substring_regex(trimmed(column.shown), r"^(\d{4})(\d\d)(\d\d)?$", r"\1 \2 \3")
        days = read_dates(Column(text), name, None)
    elif all_are(rf"{month}\.{year}") and any(cell.startswith("0") for cell in column.sample):
        days = read_dates(column, name, None)
    elif (fold(name) == "day" or words & {"date", "datum", "fecha"}) and all_are(
        r"(?:2[6-9]|[34][0-9])[0-9]{3}(?:[.,][0-9]+)?"
    ):
        days = Values(values.numbers - _SPREADSHEET_EPOCH, values.unreadable)
    else:
        return values
    return Values(days.numbers, days.unreadable, _example(column, name, days.numbers), is_date=True)


def _example(column: Column, name: str, days: Floats) -> tuple[str, ...]:
    """A remark that lets the user check the reading against one cell."""
    row = np.isfinite(days).argmax(axis=0, keepdims=True)
    if np.isnan(days[row[0]]):
        return ()
    written, day = column.take(row).shown[0].as_py().strip(), str(np.datetime64(int(days[row[0]] // 1), "D"))
    return () if written.startswith(day) else (f"{written} in {quoted(name)} is read as {day}",)


def _iso_days(text: Strings) -> Floats | None:
    for zone in (None, "UTC"):
        try:
            text[:1].cast(pa.timestamp("us", zone))  # a cast that fails on every cell is slow
            microseconds = text.cast(pa.timestamp("us", zone)).cast(pa.int64())
        except pa.ArrowInvalid:
            continue
        return np.asarray(np.asarray(microseconds, dtype=float) / (_SECONDS_A_DAY * 1e6))
    return None


def _seconds(parts: Strings) -> Floats:
    """The time of day, in UTC if the cell has an offset."""

    def part(key: str) -> Strings:
        return pc.struct_field(parts, key).fill_null("")

    def number(key: str) -> Floats:
        return np.asarray(pc.utf8_lpad(part(key), 1, "0").cast(pa.float64()), dtype=float)

    half = pc.utf8_lower(part("half"))
    hour = number("hour")
    hour = np.where(as_mask(pc.equal(half, "")), hour, hour % 12 + 12 * as_mask(pc.equal(half, "pm")))
    ahead = np.where(as_mask(pc.equal(part("sign"), "-")), -1, 1) * (
        60 * number("zone_hour") + number("zone_minute")
    )
    zones, which = encode(pc.utf8_lower(part("zone")))
    hour -= np.array([_ZONES.get(zone, 0) for zone in zones])[which]
    return np.asarray((60 * hour + number("minute") - ahead) * 60 + number("second"))


def _spaced(written: str) -> str:
    """A date's parts alone, with the month in three letters and a quarter as its first month."""
    text = re.sub(WEEKDAY, "", fold(written))
    text = re.sub(r"q([1-4])(?![0-9])", lambda quarter: f" {3 * int(quarter[1]) - 2} ", text)
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th|m(?=[0-9]))", " ", text)
    return " ".join(part if part.isdigit() else part[:3] for part in re.findall(r"[0-9]+|[a-z]+", text))


def _parse(spaced: list[str], formats: tuple[str, ...]) -> Floats:
    """Days by whichever format fits each date, and NaN where none does."""
    found: dict[int, date] = {}
    short: dict[int, date] = {}
    candidates = list(formats)
    for index, text in enumerate(spaced):
        for position, form in enumerate(candidates):
            try:
                (short if "%y" in form else found)[index] = datetime.strptime(text, form).date()
            except ValueError:
                continue
            # strptime keeps only five compiled formats, so the one that fitted is tried first next time.
            candidates.insert(0, candidates.pop(position))
            break
    days = np.full(len(spaced), np.nan)
    for index, day in (found | _in_their_century(short)).items():
        days[index] = (day - _EPOCH).days
    return days


def _in_their_century(short: dict[int, date]) -> dict[int, date]:
    """Dates with two-digit years, as close together as they can be, and starting from 1940 to 2039."""
    years = sorted({day.year % 100 for day in short.values()})
    if not years:
        return {}
    _, first = max(
        ((year - before) % 100, year) for before, year in zip(years[-1:] + years, years, strict=False)
    )
    start = _FIRST_SHORT_YEAR + (first - _FIRST_SHORT_YEAR) % 100
    # Adding days to the first of the month is safe even if this century has no such 29 February.
    return {
        index: date(start + (day.year - start) % 100, day.month, 1) + (day - day.replace(day=1))
        for index, day in short.items()
    }


def _calendar_days(written: list[str], name: str, stated: DateOrder | None) -> Floats:
    seasons = [re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text) for text in written if re.match(r"\d", text)]
    if len(seasons) > 1 and all(years and int(years[2]) == int(years[1]) + 1 for years in seasons):
        raise UserError(
            f"{quoted(name)} holds spans of two years, not months. Add a column with the first year of each."
        )
    spaced = [_spaced(text) for text in written]
    days = _parse(spaced, _UNMISTAKABLE + _SHORT_YEAR)
    rest = np.flatnonzero(np.isnan(days))
    readings = {
        order: _parse([spaced[i] for i in rest], _ORDERS[order])
        for order in _ORDERS
        if stated in (None, order)
    }
    most = max(np.isfinite(reading).sum() for reading in readings.values())
    readings = {order: reading for order, reading in readings.items() if np.isfinite(reading).sum() == most}
    if not most:
        return days

    def span(order: DateOrder) -> float:
        return float(np.nanmax(readings[order]) - np.nanmin(readings[order]))

    # A leading two-digit year is rare: it is a rival only where it would bring the dates closer together.
    if "ymd" in readings and any(span(order) <= span("ymd") for order in readings if order != "ymd"):
        del readings["ymd"]
    first = next(iter(readings.values()))
    differs = np.any([np.isfinite(first) & (reading != first) for reading in readings.values()], axis=0)
    example = written[rest[differs.argmax()]]
    # Wherever dates are written with points, the day comes first.
    if differs.any() and not ("." in example and set(readings) == {"dmy", "mdy"}):
        raise UserError(
            f"The date {quoted(example)} in {quoted(name)} can be read in more than one order, and no other "
            f"cell settles it. Pass {' or '.join(f'--date-order {order}' for order in readings)}."
        )
    days[rest] = first
    return days
