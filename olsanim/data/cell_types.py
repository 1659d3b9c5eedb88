"""How people write numbers, dates and missing values, and so what one cell looks like.

The patterns are read both by `re`, for one cell, and by Arrow, for a column.
"""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from olsanim.data.messages import tidy
from olsanim.data.table import Decimal

# These mean "no value" even in a column of text, where "None" or "-" may well be a category.
MISSING_TEXT = (
    *("", "NA", "N/A", "n/a", "na", "NaN", "nan", "NaT", "NULL", "null", "<NA>", "\\N", ".", "?"),
    *("#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#WERT!"),
)
MISSING_NUMBER = (
    *MISSING_TEXT,
    *("None", "none", "missing", "n.a.", "n.d.", "-", "--", "..", "...", "***", ":"),
)
_MISSING = {mark.casefold() for mark in MISSING_NUMBER}

NUMBER_PARTS = (
    r"^(?P<before>[^0-9]*?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?\.?(?:[eE][+-]?[0-9]+)?)"
    r"(?P<after>[^0-9]*)$"
)
_EXPONENT = r"(?:[eE][+-]?[0-9]+)?$"
_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
DIGITS: dict[Decimal, str] = {
    "point": rf"^(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[,'’ ][0-9]{{3}})+|{_LAKHS})(?:\.[0-9]*)?{_EXPONENT}",
    "comma": rf"^(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[.'’ ][0-9]{{3}})+)(?:,[0-9]+)?{_EXPONENT}",
}
THOUSANDS_MARKS: dict[Decimal, str] = {"point": "[,'’ ]", "comma": "[.'’ ]"}
# NFKC would turn 10² into 102, so these characters are masked before it.
RAISED = "[²³¹¼-¾⁰-₉⅐-⅟①-⑳]"

# After a number: a comment, a pointer to a footnote, or a status flag such as p for provisional.
_FLAGS = "(?:[bcdefnpruz]{1,3}|[sEPR])"
TRAILER = rf"\s*(?:\s#.*|[*†‡#]+|\[[0-9a-fpr]{{1,2}}\]|\({_FLAGS}\)|\s{_FLAGS})$"

_MINUS = "-−–‐‑—"
_CURRENCY_WORD = re.compile(
    r"USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR|"
    r"(?:Rs|Rp|kr|Fr|zł|Kč)\.?"
)
_UNIT = re.compile(r"[%‰]|(?:°|[^\W\d_])(?:[°/^·%.]|[^\W\d_]){0,11}")

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"[12][0-9]{3}"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th)?"
WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_DATE = re.compile(
    rf"(?:{WEEKDAY})?(?:"
    rf"(?:{_YEAR}|[0-9]{{1,2}})(?P<mark>[-/.]) ?[0-9]{{1,2}}(?P=mark) ?(?:{_YEAR}|[0-9]{{1,2}})\.?"
    rf"|(?:{_DAY}[-/. ]*{_MONTH}|{_MONTH}[-/. ]+{_DAY})[-/., ]*(?:{_YEAR}|[0-9]{{2}})"
    rf"|{_YEAR}[-/ ]{_MONTH}(?:[-/ ][0-9]{{1,2}})?|{_MONTH}(?:[-/., ]*{_YEAR}|-[0-9]{{2}})"
    rf"|{_YEAR}[-/m](?:0?[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/]{_YEAR}"
    rf"|{_YEAR}[- ]?q[1-4]|q[1-4][-/ ]{_YEAR}|{_YEAR}[年년] ?[0-9]{{1,2}}[月월](?: ?[0-9]{{1,2}}[日일])?"
    r")(?:(?:t|,? )[0-9]{1,2}:[0-9]{2}.*)?",
    re.IGNORECASE,
)


class Kind(Enum):
    BLANK = auto()
    MISSING = auto()
    NUMBER = auto()
    MEASURE = auto()  # a number and letters, such as 12 kg: it may as well be a name, such as 100m
    DATE = auto()
    WORD = auto()

    @property
    def is_value(self) -> bool:
        return self in (Kind.NUMBER, Kind.MEASURE, Kind.DATE)

    @property
    def is_bare_value(self) -> bool:
        return self in (Kind.NUMBER, Kind.DATE)

    @property
    def is_absent(self) -> bool:
        return self in (Kind.BLANK, Kind.MISSING)


def is_currency(mark: str) -> bool:
    symbol = re.sub(r"^[A-Z]{1,3}", "", mark)
    return (len(symbol) == 1 and unicodedata.category(symbol) == "Sc") or bool(_CURRENCY_WORD.fullmatch(mark))


def sign_and_unit(before: str, after: str) -> tuple[int, str] | None:
    """What the text round a number's digits means, or None if it makes the cell no number."""
    # Quotes and "=" keep a spreadsheet from reformatting a cell.
    before, after = tidy(before).lstrip("'=\""), tidy(after).rstrip('"')
    bracketed = "(" in before and ")" in after
    if bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    minuses = bracketed + sum(character in _MINUS for character in before + after)
    before, after = before.strip(f"{_MINUS}+ "), after.strip(f"{_MINUS} ")
    fits_before = not before or before == "%" or is_currency(before)
    fits_after = not after or is_currency(after) or _UNIT.fullmatch(after)
    if minuses > 1 or not (fits_before and fits_after):
        return None
    return -1 if minuses else 1, f"{before}{after}"


def number_parts(cell: str) -> tuple[str, str, list[Decimal]] | None:
    """The digits of a number, its unit, and the decimal marks under which it can be read."""
    cell = unicodedata.normalize("NFKC", re.sub(RAISED, "^", tidy(cell))).replace("−", "-")
    parts = re.match(NUMBER_PARTS, re.sub(TRAILER, "", cell))
    meaning = parts and sign_and_unit(parts["before"], parts["after"])
    if not parts or not meaning:
        return None
    marks = [mark for mark, pattern in DIGITS.items() if re.match(pattern, parts["digits"])]
    return (parts["digits"], meaning[1], marks) if marks else None


@lru_cache(maxsize=4096)
def kind(cell: str) -> Kind:
    if len(cell) > 200 and len(cell.strip()) > 200:
        return Kind.WORD
    cell = tidy(cell)
    if not cell:
        return Kind.BLANK
    if re.sub(TRAILER, "", cell).casefold() in _MISSING or not cell.strip(f"{_MINUS}*.…_:"):
        return Kind.MISSING
    if _DATE.fullmatch(cell):
        return Kind.DATE
    if parts := number_parts(cell):
        return Kind.MEASURE if is_measure(parts[1]) else Kind.NUMBER
    return Kind.WORD


def is_measure(unit: str) -> bool:
    return unit not in ("", "%") and not is_currency(unit)
