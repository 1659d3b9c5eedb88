"""Captioned, mathematically exact animations of least squares, from your own table."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from olsanim.data import Dataset
    from olsanim.errors import UserError
    from olsanim.rendering import render, sheet
    from olsanim.rendering.script import write_script
    from olsanim.stage.theme import Theme

__all__ = ["Dataset", "Theme", "UserError", "render", "sheet", "write_script"]

# Each is imported on first use, so that the command answers --help at once.
_HOMES = {
    "Dataset": "olsanim.data",
    "Theme": "olsanim.stage.theme",
    "UserError": "olsanim.errors",
    "render": "olsanim.rendering",
    "sheet": "olsanim.rendering",
    "write_script": "olsanim.rendering.script",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
