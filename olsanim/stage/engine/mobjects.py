"""Ordinary Manim mobjects as a layer of the frame, drawn by Manim's own camera."""

import copy
import html
import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import wraps
from itertools import groupby
from typing import Any, Self

import cairo
import numpy as np
from manim import WHITE, Camera, ManimColor, MarkupText, Mobject, Text, ValueTracker, VMobject

from olsanim.errors import UserError
from olsanim.stage.geometry import Box
from olsanim.stage.shapes import Context, Layer, image_surface
from olsanim.stage.theme import Theme

_BLUE_FIRST = [2, 1, 0, 3]
# What a lesson cannot change on its camera, and what to do instead.
_FIXED = {
    "background_color": 'Give the class `theme = Theme(background="#rrggbb")`',
    "background_opacity": "Render with --transparent",
    "background_image": "Add an ImageMobject with a negative z_index",
    "pixel_width": "Choose the size when rendering",
    "pixel_height": "Choose the size when rendering",
    "frame_height": "Set camera.frame_width, which the height follows",
    "frame_rate": "Choose the rate when rendering",
}


class MobjectCamera(Camera):
    """Its frame moves and scales the mobjects. Marks keep their places on the screen."""

    _is_ready = False

    def __init__(self) -> None:
        super().__init__()
        self._is_ready = True

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_ready and name in _FIXED:
            raise UserError(f"A lesson cannot set camera.{name}. {_FIXED[name]}.")
        super().__setattr__(name, value)

    def set_cairo_context_color(self, ctx: Context, rgbas: Any, vmobject: VMobject) -> Self:
        # Manim swaps red and blue to suit its own pixel array; this swaps them back.
        return super().set_cairo_context_color(ctx, np.asarray(rgbas)[:, _BLUE_FIRST], vmobject)

    def to_screen(self, frame: Box) -> cairo.Matrix:
        scale = frame.width / self.frame_width
        x, y = frame.centre
        return cairo.Matrix(
            scale, 0, 0, -scale, x - scale * self.frame_center[0], y + scale * self.frame_center[1]
        )

    def visible(self, mobjects: Sequence[Mobject]) -> list[Mobject]:
        return [part for part in self.get_mobjects_to_display(mobjects) if not isinstance(part, ValueTracker)]

    def layer(self, parts: Sequence[Mobject], frame: Box, texts: Sequence[Mobject] = ()) -> Layer:
        # A still is painted later, when the camera may have moved.
        as_it_stands = copy.copy(self)
        height = self.frame_width * frame.height / frame.width
        vars(as_it_stands).update(frame_center=np.array(self.frame_center), frame_height=height)
        to_screen = self.to_screen(frame)
        corners = [to_screen.transform_point(text.get_left()[0], text.get_top()[1]) for text in texts]
        words = [(y, x, _words_of(text)) for text, (x, y) in zip(texts, corners, strict=True)]
        shape = _Mobjects(parts, as_it_stands, frame, words)
        return Layer([shape], 1.0, None, shape.bounds())


def readable_texts(mobjects: Sequence[Mobject]) -> list[Mobject]:
    family = dict.fromkeys(member for mobject in mobjects for member in mobject.get_family())
    texts = [member for member in family if isinstance(member, Text | MarkupText)]
    return [text for text in texts if any(letter.get_fill_opacity() > 0.3 for letter in text.submobjects)]


def _words_of(text: Any) -> str:
    words = text.original_text
    if isinstance(text, MarkupText):
        words = html.unescape(re.sub("<[^>]*>", "", words))
    return " ".join(words.split())


@contextmanager
def drawn_in_ink(theme: Theme) -> Iterator[None]:
    """Manim's mobjects are white unless given a colour. On a light theme, they take its ink instead."""
    with ExitStack() as restore:
        for kind in () if theme.is_dark else _with_subclasses(Mobject):
            original = vars(kind).get("__init__")
            if not inspect.isfunction(original):  # inherited, or changed by the user with set_default
                continue
            defaults = {name: one.default for name, one in inspect.signature(original).parameters.items()}
            white = [
                name for name, value in defaults.items() if isinstance(value, ManimColor) and value == WHITE
            ]
            if white:
                setattr(kind, "__init__", _with_defaults(original, white, ManimColor(theme.ink)))  # noqa: B010
                restore.callback(setattr, kind, "__init__", original)
        yield


def _with_subclasses(kind: type) -> set[type]:
    return {kind}.union(*map(_with_subclasses, kind.__subclasses__()))


def _with_defaults(function: Callable[..., None], names: Sequence[str], value: object) -> Callable[..., None]:
    signature = inspect.signature(function)

    @wraps(function)
    def changed(*arguments: Any, **options: Any) -> None:
        given = signature.bind_partial(*arguments, **options).arguments
        function(*arguments, **options, **{name: value for name in names if name not in given})

    return changed


@dataclass(frozen=True, eq=False)
class _Mobjects:
    parts: Sequence[Mobject]
    camera: MobjectCamera
    frame: Box
    words: list[tuple[float, float, str]]

    def placed_words(self) -> list[tuple[float, float, str]]:
        return self.words

    def bounds(self) -> Box:
        scale = self.frame.width / self.camera.frame_width
        points = np.nan_to_num(np.concatenate([part.points[:, :2] for part in self.parts]))
        strokes = [
            p.get_stroke_width(b) for p in self.parts if isinstance(p, VMobject) for b in (False, True)
        ]
        # A mitred corner can reach five line widths past its point.
        margin = 8 + 5 * max(strokes, default=0) * self.camera.cairo_line_width_multiple * scale
        origin = self.camera.to_screen(self.frame).transform_point(0, 0)
        return Box.around(points * (scale, -scale) + origin, margin)

    def paint(self, context: Context, alpha: float) -> None:
        for is_vector, parts in groupby(self.parts, lambda part: isinstance(part, VMobject)):
            context.save()
            if is_vector:
                context.transform(self.camera.to_screen(self.frame))
                for part in parts:
                    assert isinstance(part, VMobject)
                    self.camera.display_vectorized(part, context)
                context.new_path()
            else:
                self._paint_pixels(context, list(parts))
            context.restore()

    def _paint_pixels(self, context: Context, parts: list[Mobject]) -> None:
        """Images and point clouds, which Manim writes straight into its own array."""
        self.camera.pixel_array[:] = 0
        self.camera.capture_mobjects(parts, include_submobjects=False)
        pixels = np.ascontiguousarray(self.camera.pixel_array[..., _BLUE_FIRST], dtype=np.uint8)
        pixels[..., :3] = pixels[..., :3].astype(np.uint16) * pixels[..., 3:] // 255
        scale = self.frame.width / self.camera.pixel_width
        context.scale(scale, scale)
        context.set_source_surface(image_surface(pixels))
        context.paint()
