"""The user's text and row numbers, made fit to compare and to put in a message."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from ols_core.arrays import Indices

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\ufeff]")


def tidy(text: str) -> str:
    """One line, with composed accents and without padding or control characters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def quoted(text: str) -> str:
    text = tidy(text)
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def quoted_list(names: Iterable[str], limit: int = 24) -> str:
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more


def row_ranges(numbers: Indices, limit: int = 40) -> str:
    """Row numbers as --skip-rows takes them.

    >>> row_ranges(np.array([7, 9, 12, 13, 14]))
    '7,9,12-14'
    """
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    firsts = np.append(numbers[0], numbers[breaks + 1])
    lasts = np.append(numbers[breaks], numbers[-1])
    ranges = [f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts[:limit], lasts[:limit], strict=True)]
    return ",".join(ranges) + (",..." if len(firsts) > limit else "")
