"""Phrases that many messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggestion(typed: str, names: Iterable[str]) -> str:
    """A question that offers the nearest name, with a space before it; empty when none is near.

    >>> suggestion("Desent", ["descent", "stall"])
    " Did you mean 'descent'?"
    """
    wanted = typed.casefold()
    folded = {name.casefold(): name for name in names}
    near = get_close_matches(wanted, folded, n=1) or [name for name in folded if wanted and wanted in name]
    return f" Did you mean {folded[near[0]]!r}?" if near else ""


def counted(amount: int, noun: str) -> str:
    """1 step, 2 steps, 1,500 steps."""
    ending = "" if amount == 1 else "s"
    return f"{amount:,} {noun}{ending}"
