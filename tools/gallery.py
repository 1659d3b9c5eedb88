"""Remake renders/gallery, each lesson's short cut and a poster: `python -m tools.gallery [LESSON]...`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from olsanim import render
from olsanim.catalogue import lesson_names

FOLDER = Path(__file__).resolve().parents[1] / "renders" / "gallery"
# The README shows these in motion, so they get more room.
HEADLINES = {"gd": "3MB", "projection": "2.5MB", "svd": "2.5MB", "influence": "2MB"}
USUAL_SIZE = "1.4MB"


def remake(lesson: str) -> None:
    render(lesson, output=FOLDER / f"{lesson}.png", cut="short", quality="m")
    # A loop comes with subtitles and a manifest, which the gallery has no use for.
    with TemporaryDirectory() as scratch:
        loop = render(
            lesson, output=Path(scratch, f"{lesson}.gif"), max_size=HEADLINES.get(lesson, USUAL_SIZE)
        )
        shutil.copy(loop, FOLDER)
    print(lesson, loop.note)


if __name__ == "__main__":
    for name in sys.argv[1:] or lesson_names():
        remake(name)
