"""Single frames: PNG from pixels, and SVG and PDF from the same drawing code on Cairo's vector surfaces."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import cairo

from olsanim.output.files import atomic
from olsanim.output.pixels import to_image
from olsanim.output.sink import Pixels

# A 16:9 page is then 13⅓ by 7½ inches, as a slide is.
POINTS_PER_UNIT = 0.5


class Still(Protocol):
    """One moment of a lesson, which can be drawn at any size."""

    @property
    def name(self) -> str: ...

    @property
    def time(self) -> float: ...

    @property
    def size(self) -> tuple[float, float]: ...

    def paint(self, context: "cairo.Context[Any]", /) -> None: ...

    def pixels(self, width: int, height: int, /) -> Pixels: ...


def write_png(path: Path, pixels: Pixels) -> None:
    image = to_image(pixels)
    with atomic(path) as draft:
        (image.convert("RGB") if pixels[..., 3].min() == 255 else image).save(draft, "PNG")


def write_svg(path: Path, still: Still) -> None:
    with atomic(path) as draft, draft.open("wb") as file, cairo.SVGSurface(file, *still.size) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        still.paint(cairo.Context(surface))


def write_pdf(path: Path, stills: Sequence[Still], title: str) -> None:
    """One page a still, with a bookmark that names it."""
    width, height = (side * POINTS_PER_UNIT for side in stills[0].size)
    with atomic(path) as draft, draft.open("wb") as file, cairo.PDFSurface(file, width, height) as surface:
        surface.set_metadata(cairo.PDFMetadata.TITLE, title)
        for page, still in enumerate(stills, 1):
            context = cairo.Context(surface)
            context.scale(POINTS_PER_UNIT, POINTS_PER_UNIT)
            still.paint(context)
            surface.add_outline(
                cairo.PDF_OUTLINE_ROOT, still.name, f"page={page}", cairo.PDFOutlineFlags.OPEN
            )
            surface.show_page()
