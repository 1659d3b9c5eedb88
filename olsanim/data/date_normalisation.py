"""Rarer spellings of dates, rewritten as usual ones: months in other languages, ISO weeks and the like."""

import re
from contextlib import suppress
from datetime import date
from functools import cache

import pyarrow as pa

from olsanim.data.cell_types import Kind, kind
from olsanim.data.cells import Column, encode
from olsanim.data.messages import fold

LANGUAGES = (
    *("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "fi"),
    *("pl", "cs", "hu", "ro", "tr", "ru", "uk", "el", "id"),
)
_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORD = re.compile(r"([^\W\d_]{3,})\.?")
# "3 de enero de 2020", "3 января 2020 г.", and the point that ends "2020. jan. 3."
_PADDING = re.compile(r" del?(?= )| [гр]\.?$|\.$")
_WEEK = re.compile(r"(\d{4})[- ]?w(\d\d)(?:-?([1-7]))?")
# As C and Unix write a moment: Mon Jan 6 10:00:00 +0100 2020.
_YEAR_LAST = re.compile(r"(\w{3} \w{3} \d\d?) (\d\d:\d\d:\d\d(?: [-+]\d{4}| utc| gmt)?) (\d{4})")
_MAY_BE_DATE = re.compile(r"\d{4}|[^\W\d_]{3}\.?[-/ ]+\d\d")


def with_usual_dates(column: Column) -> Column:
    """The column respelt, if that makes dates of cells that were mere text."""
    unread = [cell for cell in column.sample if kind(cell) is Kind.WORD and _MAY_BE_DATE.search(cell)]
    if column.kind is Kind.NUMBER or not any(kind(_respelt(cell)) is Kind.DATE for cell in unread):
        return column
    # Set-10 and Set-11 are more likely two groups than two Italian Septembers.
    if len({*_WORD.findall(fold(" ".join(column.sample)))}) == 1 and all(
        re.fullmatch(r"\D+\d+", cell) for cell in column.sample
    ):
        return column
    written, which = encode(column.shown)
    spellings = [new if kind(new := _respelt(cell)) is Kind.DATE else cell for cell in written]
    respelt = Column(pa.array(spellings, pa.string()).take(which))
    return respelt if respelt.kind is Kind.DATE else column


def _respelt(cell: str) -> str:
    text = fold(cell)
    if week := _WEEK.fullmatch(text):
        with suppress(ValueError):
            return date.fromisocalendar(int(week[1]), int(week[2]), int(week[3] or 1)).isoformat()
    if moment := _YEAR_LAST.fullmatch(text):
        return f"{moment[1]} {moment[3]} {moment[2]}"
    text = _WORD.sub(lambda word: month_names().get(word[1], word[1]), _PADDING.sub("", text))
    return re.sub(r"(?<=^\d{4})\. (?=[a-z])", " ", text)


@cache
def month_names() -> dict[str, str]:
    """Each language's names of the months, from Unicode's tables, with their English abbreviations."""
    from babel import Locale

    names = {"mrz": "mar"}  # Windows has its own abbreviation of März
    for language in LANGUAGES:
        for widths in Locale(language).months.values():
            for number, name in (*widths["wide"].items(), *widths["abbreviated"].items()):
                names.setdefault(fold(name).rstrip("."), _ENGLISH[number - 1])
    return names
