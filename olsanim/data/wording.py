"""The user's text, made fit to compare and to quote."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ols_core.arrays import Indices

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\ufeff]")


def tidy(text: str) -> str:
    """One line, with composed accents and without padding or control characters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def quote(text: str) -> str:
    text = tidy(text)
    return f"'{text if len(text) <= 60 else text[:57] + '...'}'"


def listing(names: Iterable[str], limit: int = 24) -> str:
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quote, names[:limit])) + more


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A question that offers the nearest name, with a space before it; empty when none is near."""
    folded = {fold(name): name for name in names}
    near = get_close_matches(fold(typed), folded, n=1) or [name for name in folded if fold(typed) in name]
    return f" Did you mean {quote(folded[near[0]])}?" if near else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def row_list(numbers: Sequence[int] | Indices) -> str:
    """The first few row numbers, as in "rows 4, 9, 12, ..."."""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:3]))}{', ...' * (len(numbers) > 3)}"
