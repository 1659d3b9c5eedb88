"""Ordinary Manim mobjects as a layer of the frame, drawn by Manim's own camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

import cairo
import numpy as np
from manim import Camera, Mobject, ValueTracker, VMobject

from olsanim.stage.geometry import Box
from olsanim.stage.shapes import Context, Layer, image_surface

_BLUE_FIRST = [2, 1, 0, 3]


class MobjectCamera(Camera):
    def set_cairo_context_color(self, ctx: Context, rgbas: Any, vmobject: VMobject) -> Self:
        # Manim swaps red and blue to suit its own pixel array; this swaps them back.
        return super().set_cairo_context_color(ctx, np.asarray(rgbas)[:, _BLUE_FIRST], vmobject)

    def to_screen(self, frame: Box) -> cairo.Matrix:
        scale = frame.width / self.frame_width
        return cairo.Matrix(scale, 0, 0, -scale, *frame.centre)

    def visible(self, mobjects: Sequence[Mobject]) -> list[Mobject]:
        return [part for part in self.get_mobjects_to_display(mobjects) if not isinstance(part, ValueTracker)]

    def layer(self, parts: Sequence[Mobject], frame: Box) -> Layer:
        shape = _Mobjects(parts, self, frame)
        return Layer([shape], 1.0, None, shape.bounds())


@dataclass(frozen=True, eq=False)
class _Mobjects:
    parts: Sequence[Mobject]
    camera: MobjectCamera
    frame: Box

    def bounds(self) -> Box:
        scale = self.frame.width / self.camera.frame_width
        points = np.nan_to_num(np.concatenate([part.points[:, :2] for part in self.parts]))
        strokes = [
            p.get_stroke_width(b) for p in self.parts if isinstance(p, VMobject) for b in (False, True)
        ]
        # A mitred corner can reach five line widths past its point.
        margin = 8 + 5 * max(strokes, default=0) * self.camera.cairo_line_width_multiple * scale
        return Box.around(points * (scale, -scale) + self.frame.centre, margin)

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
