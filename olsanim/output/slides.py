"""PowerPoint: one slide a beat, whose clip starts by itself."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.slide import Slide
from pptx.util import Emu, Inches

from olsanim.output.clips import cut_clips
from olsanim.output.manifest import Beat, Manifest
from olsanim.output.stills import Still, write_png
from olsanim.output.templating import fill

SHORT_SIDE = Inches(7.5)
TITLE_ONLY = 5


def write_slides(path: Path, film: Path, manifest: Manifest, stills: Sequence[Still]) -> None:
    deck = Presentation()
    scale = SHORT_SIDE / min(manifest.width, manifest.height)
    size = Emu(round(manifest.width * scale)), Emu(round(manifest.height * scale))
    deck.slide_width, deck.slide_height = size
    deck.core_properties.title = manifest.title[:255]
    deck.core_properties.comments = deck.core_properties.last_modified_by = ""
    with TemporaryDirectory(dir=path.parent) as folder:
        cut_clips(film, {Path(folder, f"{n}.mp4"): (b.start, b.end) for n, b in enumerate(manifest.beats, 1)})
        for number, (beat, still) in enumerate(zip(manifest.beats, stills, strict=True), 1):
            clip, poster = Path(folder, f"{number}.mp4"), Path(folder, f"{number}.png")
            write_png(poster, still.pixels(manifest.width, manifest.height))
            slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
            _add_title(slide, f"{manifest.title}: {beat.name.replace('_', ' ')}", size)
            _add_clip(slide, beat, clip, poster, size)
            slide.notes_slide.notes_text_frame.text = beat.caption
    deck.save(str(path))


def _add_title(slide: Slide, text: str, size: tuple[Emu, Emu]) -> None:
    """It lies under the clip, for the outline and for screen readers."""
    title = slide.shapes.title
    assert title is not None
    title.text = text
    title.left, title.top = Emu(0), Emu(0)
    title.width, title.height = size


def _add_clip(slide: Slide, beat: Beat, clip: Path, poster: Path, size: tuple[Emu, Emu]) -> None:
    movie = slide.shapes.add_movie(str(clip), Emu(0), Emu(0), *size, str(poster), "video/mp4")
    movie.name = beat.name
    movie.element.xpath("p:nvPicPr/p:cNvPr")[0].set("descr", "".join(filter(str.isprintable, beat.caption)))
    # python-pptx leaves a clip waiting for a click, and has no setting for that.
    timing = fill("autoplay.xml", shape=movie.shape_id, milliseconds=round(1000 * (beat.end - beat.start)))
    slide.element.replace(slide.element.xpath("p:timing")[0], parse_xml(timing))
