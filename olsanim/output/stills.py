"""Single frames: PNG from pixels, and SVG and PDF from the same drawing code on Cairo's vector surfaces."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import cairo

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
    (image.convert("RGB") if pixels[..., 3].min() == 255 else image).save(path, "PNG")


# Cairo ignores a failed write, or crashes on it, so it draws into memory.


def write_svg(path: Path, still: Still) -> None:
    drawing = io.BytesIO()
    with cairo.SVGSurface(drawing, *still.size) as surface:
        surface.set_document_unit(cairo.SVGUnit.PX)
        still.paint(cairo.Context(surface))
    path.write_bytes(drawing.getvalue())


def write_pdf(path: Path, stills: Sequence[Still], title: str) -> None:
    """One page a still, with a bookmark that names it."""
    width, height = (side * POINTS_PER_UNIT for side in stills[0].size)
    document = io.BytesIO()
    with cairo.PDFSurface(document, width, height) as surface:
        surface.set_metadata(cairo.PDFMetadata.TITLE, title)
        for page, still in enumerate(stills, 1):
            context = cairo.Context(surface)
            context.scale(POINTS_PER_UNIT, POINTS_PER_UNIT)
            still.paint(context)
            surface.add_outline(
                cairo.PDF_OUTLINE_ROOT, still.name, f"page={page}", cairo.PDFOutlineFlags.OPEN
            )
            surface.show_page()
    path.write_bytes(document.getvalue())
