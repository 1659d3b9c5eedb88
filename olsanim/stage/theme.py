"""Colours by meaning, and the font. One colour has one meaning in every lesson."""

import re
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from olsanim.errors import UserError

RGB = tuple[float, float, float]
RGBA = tuple[float, float, float, float]
Role = Literal[
    "background", "floor", "grid", "muted", "ink",
    "data", "fit", "residual", "optimum", "column", "rival", "surface", "deep",
]  # fmt: skip


class Mix(NamedTuple):
    """The colour `amount` of the way from one role to another."""

    start: Role
    end: Role
    amount: float


Colour = Role | Mix


@dataclass(frozen=True)
class Theme:
    """Colours are written "#rrggbb". The defaults are the dark theme."""

    background: str = "#10141c"
    floor: str = "#1a202c"  # the ground under a 3D figure
    grid: str = "#2b3342"
    muted: str = "#9aa3b5"  # axes and notes
    ink: str = "#edf0f7"
    data: str = "#6cb6f2"
    fit: str = "#ffc247"
    residual: str = "#ff7a6b"
    optimum: str = "#4fdca8"
    column: str = "#a79bff"  # the columns of X and the space they span
    rival: str = "#f78fd0"  # another method, set against least squares
    surface: str = "#55c2e0"  # the loss surface at its rim, and its contours
    deep: str = "#0b3560"  # the loss surface at its bottom
    font: str = "Libertinus Serif"

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name != "font" and not re.fullmatch("#[0-9a-fA-F]{6}", str(value)):
                raise UserError(f'The theme colour {field.name} is {value!r}. Write it as "#rrggbb".')

    def rgb(self, colour: Colour) -> RGB:
        if isinstance(colour, Mix):
            ends = zip(self.rgb(colour.start), self.rgb(colour.end), strict=True)
            red, green, blue = (start + colour.amount * (end - start) for start, end in ends)
            return red, green, blue
        return _parse(getattr(self, colour))

    def rgba(self, colour: Colour, alpha: float = 1.0) -> RGBA:
        return (*self.rgb(colour), alpha)

    @property
    def is_dark(self) -> bool:
        return sum(self.rgb("background")) < sum(self.rgb("ink"))


@cache
def _parse(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code[1:])
    return red / 255, green / 255, blue / 255


DARK = Theme()
LIGHT = Theme(
    background="#fbfaf6",
    floor="#efeee8",
    grid="#dddcd6",
    muted="#566074",
    ink="#171c28",
    data="#1f6fb2",
    fit="#a85c00",
    residual="#c9341f",
    optimum="#087a55",
    column="#6347d1",
    rival="#b02882",
    surface="#14748f",
    deep="#c4e4f2",
)
THEMES = {"dark": DARK, "light": LIGHT}


def load_theme(source: str | Path) -> Theme:
    """A theme by name, or from a TOML file that changes some keys of its `base` theme."""
    if str(source) in THEMES:
        return THEMES[str(source)]
    try:
        changes = msgspec.toml.decode(Path(source).read_text(encoding="utf-8-sig"), type=dict[str, str])
    except OSError as error:
        raise UserError(f"There is no theme {str(source)!r}. Use dark, light or a TOML file.") from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise UserError(f"{source} is not a theme file: {error}.") from error
    base = changes.pop("base", "dark")
    if base not in THEMES:
        raise UserError(f"The base of {source} is {base!r}. Use dark or light.")
    keys = [field.name for field in fields(Theme)]
    for key in changes.keys() - keys:
        raise UserError(f"{source} has the unknown key {key!r}. The keys are base, {', '.join(keys)}.")
    return replace(THEMES[base], **changes)
