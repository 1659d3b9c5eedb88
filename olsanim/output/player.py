"""The player for a lecture: one web page that needs no network."""

import base64
from pathlib import Path

from olsanim.output.files import data_address
from olsanim.output.manifest import Manifest
from olsanim.output.sidecars import subtitles
from olsanim.output.templating import fill


def write_player(path: Path, film: Path, manifest: Manifest) -> None:
    """One file with the film inside it, which pauses at the end of each beat."""
    page = fill(
        "player.html",
        manifest=manifest,
        film=base64.b64encode(film.read_bytes()).decode(),
        subtitles=data_address("text/vtt", subtitles(manifest.cues).encode()),
    )
    path.write_text(page, encoding="utf-8", newline="\n")
