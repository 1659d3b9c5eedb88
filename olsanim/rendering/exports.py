"""Each kind of output, made from one recording of the beats."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from olsanim.errors import UserError
from olsanim.output.contact_sheet import write_contact_sheet
from olsanim.output.stills import Still, write_pdf, write_png, write_svg
from olsanim.rendering.production import Production
from olsanim.rendering.sizes import FrameSize

if TYPE_CHECKING:
    from olsanim.stage.recording import Recording


def video(production: Production, path: Path, size: FrameSize) -> "Recording":
    return production.film(path, size)


def loop(production: Production, path: Path, size: FrameSize) -> "Recording":
    return production.film(path, size, is_loop=True)


def png(production: Production, path: Path, size: FrameSize) -> "Recording":
    recording, still = _one_still(production, size)
    write_png(path, still.pixels(size.width, size.height))
    return recording


def svg(production: Production, path: Path, size: FrameSize) -> "Recording":
    recording, still = _one_still(production, size)
    write_svg(path, still)
    return recording


def pdf(production: Production, path: Path, size: FrameSize) -> "Recording":
    recording = production.record(size)
    write_pdf(path, recording.stills, recording.manifest.title)
    return recording


def pptx(production: Production, path: Path, size: FrameSize) -> "Recording":
    from olsanim.output.slides import write_slides

    with _scratch_film(production, size) as (film, recording):
        write_slides(path, film, recording.manifest, recording.stills)
    return recording


def html(production: Production, path: Path, size: FrameSize) -> "Recording":
    from olsanim.output.player import write_player

    with _scratch_film(production, size) as (film, recording):
        write_player(path, film, recording.manifest)
    return recording


def contact_sheet(production: Production, path: Path, size: FrameSize) -> "Recording":
    every = production.options.every
    recording = production.record(size, every=every)
    stills = recording.moments if every and recording.moments else recording.stills
    write_contact_sheet(path, stills, size.width, size.height)
    return recording


@contextmanager
def _scratch_film(production: Production, size: FrameSize) -> "Iterator[tuple[Path, Recording]]":
    with TemporaryDirectory(prefix="olsanim-") as folder:
        film = Path(folder, "film.mp4")
        yield film, production.film(film, size)


def _one_still(production: Production, size: FrameSize) -> "tuple[Recording, Still]":
    at = production.options.at
    recording = production.record(size, every=None if at is None else max(at, 1 / size.rate))
    if at is None:
        return recording, recording.stills[-1]
    length = recording.manifest.beats[-1].end
    if at > length:
        raise UserError(f"--at is {at:g}, and the film lasts {length:.1f} seconds. Give an earlier moment.")
    return recording, min((*recording.moments, *recording.stills), key=lambda still: abs(still.time - at))
