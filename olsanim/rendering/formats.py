"""The formats, by suffix, and which options each can honour."""

from dataclasses import dataclass
from pathlib import Path

from olsanim.errors import UserError
from olsanim.rendering.options import Options
from olsanim.rendering.sizes import GITHUB_LIMIT, LOOP, STILL, TILE, VIDEO, Ladder


@dataclass(frozen=True)
class Format:
    export: str  # the function in `exports` that writes it
    ladder: Ladder
    has_alpha: bool = True
    has_sidecars: bool = False
    is_one_frame: bool = False
    is_vector: bool = False
    default_limit: int | None = None


FORMATS = {
    ".mp4": Format("video", VIDEO, has_sidecars=True, has_alpha=False),
    ".webm": Format("video", VIDEO, has_sidecars=True),
    ".mov": Format("video", VIDEO, has_sidecars=True),
    ".gif": Format("loop", LOOP, has_sidecars=True, default_limit=GITHUB_LIMIT),
    ".webp": Format("loop", LOOP, has_sidecars=True, default_limit=GITHUB_LIMIT),
    ".png": Format("png", STILL, is_one_frame=True),
    ".svg": Format("svg", STILL, is_one_frame=True, is_vector=True),
    ".pdf": Format("pdf", STILL, is_vector=True),
    ".pptx": Format("pptx", VIDEO, has_alpha=False),
    ".html": Format("html", VIDEO, has_alpha=False),
}
SHEET = Format("contact_sheet", TILE, has_alpha=False)


def render_format(path: Path, options: Options) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"Cannot tell the format of {path}. End its name with one of {', '.join(FORMATS)}.")
    if options.every is not None:
        raise UserError("`every` is for contact sheets. Use `sheet`, or leave it out.")
    return _able(FORMATS[path.suffix.lower()], path, options)


def sheet_format(path: Path, options: Options) -> Format:
    if path.suffix.lower() != ".png":
        raise UserError("A contact sheet is a PNG: end its name with .png. For a page a beat, render a .pdf.")
    return _able(SHEET, path, options)


def _able(chosen: Format, path: Path, options: Options) -> Format:
    if options.transparent and not chosen.has_alpha:
        able = ", ".join(suffix for suffix, other in FORMATS.items() if other.has_alpha)
        raise UserError(
            f"{path.name} cannot be transparent. Leave out --transparent, or render one of {able}."
        )
    if options.at is not None and not chosen.is_one_frame:
        raise UserError("--at picks one frame. Render a .png or .svg, or choose part of a film with --beat.")
    return chosen
