"""Many stills on one page, each labelled with its beat and its time."""

from collections.abc import Sequence
from math import ceil, sqrt
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from olsanim.errors import UserError
from olsanim.output.pixels import to_image
from olsanim.output.stills import Still

PAPER, INK = "#3c414b", "#ffffff"
# Pillow, and so most Python tools, warn of a picture much larger than this.
MOST_PIXELS = 80_000_000


def write_contact_sheet(path: Path, stills: Sequence[Still], width: int, height: int) -> None:
    """`width` and `height` are those of one tile."""
    if len(stills) * width * height > MOST_PIXELS:
        raise UserError(
            f"{len(stills)} frames of {width} × {height} are too many for one sheet. "
            "Raise --every, lower -q, or choose beats with --beat."
        )
    gap = max(width, height) // 96
    label = 3 * gap
    columns = min(len(stills), max(1, round(sqrt(len(stills) * height / width))))
    across, down = width + gap, height + label + gap
    page = Image.new("RGB", (columns * across + gap, ceil(len(stills) / columns) * down + gap), PAPER)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(2 * gap)
    for number, still in enumerate(stills):
        left, top = gap + number % columns * across, gap + number // columns * down
        pen.text((left, top), f"{still.name}   {still.time:.1f} s", INK, font)
        page.paste(to_image(still.pixels(width, height)), (left, top + label))
    page.save(path, "PNG", compress_level=3)
