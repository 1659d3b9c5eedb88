"""Remake renders/gallery, a short GIF and a poster of each lesson: `python -m tools.gallery [LESSON]...`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from olsanim import render

FOLDER = Path(__file__).resolve().parents[1] / "renders" / "gallery"


class Highlight(NamedTuple):
    """The beats of the GIF, and the beat whose last frame is the poster. All sizes total under 25 MB."""

    beats: tuple[str, ...]
    poster: str
    max_size: str = "1.1MB"
    quality: str = "m"


HIGHLIGHTS = {
    "gd": Highlight(("descent",), "descent", "3MB", "h"),
    "projection": Highlight(("nearest",), "nearest", "3MB"),
    "svd": Highlight(("turn", "stretch", "lay_down"), "lay_down", "3MB"),
    "influence": Highlight(("pull",), "distance", "2MB"),
    "squares": Highlight(("pour",), "pour", "2.2MB"),
    "normal_equations": Highlight(("springs",), "crossing"),
    "optimizers": Highlight(("the_race",), "the_race"),
    "solvers": Highlight(("nelder_mead",), "nelder_mead"),
    "conditioning": Highlight(("jiggle_y",), "jiggle_y"),
    "robust": Highlight(("reweighting",), "reweighting"),
    "ridge": Highlight(("diamond",), "diamond"),
    "likelihood": Highlight(("likeliest_line",), "likeliest_line"),
    "gauss_markov": Highlight(("rival",), "intervals"),
    "diagnostics": Highlight(("quartet",), "quartet"),
    "polynomial": Highlight(("held_back",), "resample"),
}


def remake(lesson: str) -> None:
    beats, poster, max_size, quality = HIGHLIGHTS[lesson]
    render(lesson, output=FOLDER / f"{lesson}.png", beats=poster, quality="m")
    # A loop comes with subtitles and a manifest, which the gallery has no use for.
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{lesson}.gif")
        loop = render(lesson, output=path, beats=beats, max_size=max_size, quality=quality)
        shutil.copy(loop, FOLDER)
    print(lesson, loop.note)


if __name__ == "__main__":
    for name in sys.argv[1:] or HIGHLIGHTS:
        remake(name)
