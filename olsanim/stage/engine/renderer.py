"""Manim's play loop, sending frames to a recorder in one pass, with no scene hashing and no partial files."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from manim import Mobject, Scene, tempconfig
from manim.renderer.cairo_renderer import CairoRenderer
from manim.scene.section import Section

from olsanim.output.pixels import to_image
from olsanim.stage.engine.mobjects import MobjectCamera
from olsanim.stage.marks import Group, Mark
from olsanim.stage.recorder import FrameRecorder, RenderSettings
from olsanim.stage.shapes import Layer
from olsanim.stage.signals import Signal, invalidate

# The length of the frame's short side in Manim's units.
_SHORT_SIDE = 8.0


@contextmanager
def configured(asked: RenderSettings) -> Iterator[None]:
    """Manim's global settings for a render, whatever manim.cfg says, with Manim itself writing nothing."""
    unit = _SHORT_SIDE / min(asked.width, asked.height)
    settings = {
        "pixel_width": asked.width,
        "pixel_height": asked.height,
        "frame_width": asked.width * unit,
        "frame_height": asked.height * unit,
        "frame_rate": asked.frame_rate,
        "dry_run": True,
        "verbosity": "WARNING",
        "renderer": "cairo",
        "format": "auto",
        "preview": False,
        "show_in_file_browser": False,
        "log_to_file": False,
        "from_animation_number": 0,
        "upto_animation_number": -1,
    }
    with tempconfig(settings):
        yield


class Renderer(CairoRenderer):
    """Draws the marks of `stage`, with ordinary mobjects over them (under, if z_index is negative)."""

    camera: MobjectCamera

    def __init__(self, stage: Group, recorder: FrameRecorder, on_time: Callable[[float], None]) -> None:
        super().__init__(camera_class=MobjectCamera)
        self.stage, self.recorder, self.on_time = stage, recorder, on_time
        self.leaving_out = False
        self.section_starts: list[tuple[Section, float]] = []
        self._marks: list[Mark] = []
        self._scene: Scene | None = None

    def init_scene(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        super().init_scene(scene, *args, **kwargs)
        self._scene = scene

    def play(self, scene: Scene, *args: Any, **kwargs: Any) -> None:
        self.skip_animations = self.leaving_out
        self.update_skipping_status()
        scene.compile_animation_data(*args, **kwargs)
        scene.begin_animations()
        self._take_stock()
        self.file_writer.sections[-1].partial_movie_files.append(None)
        start, frames = self.time, max(1, round(scene.duration * self.recorder.settings.frame_rate))
        frozen = scene.is_current_animation_frozen_frame()

        def go_to(frame: int) -> None:
            self.time = start + frame / self.recorder.settings.frame_rate
            if not frozen:
                scene.update_to_time(scene.duration * frame / frames)
            self.on_time(self.time)

        if self.skip_animations:
            go_to(frames)
        else:
            self._film(scene, frames, go_to, frozen)
        for animation in scene.animations or ():
            animation.finish()
            animation.clean_up_from_scene(scene)
        scene.update_mobjects(0)
        self.num_plays += 1

    def _film(self, scene: Scene, frames: int, go_to: Callable[[int], None], frozen: bool) -> None:
        recorder = self.recorder
        recorder.begin_play()
        section = self.file_writer.sections[-1]
        if not self.section_starts or self.section_starts[-1][0] is not section:
            self.section_starts.append((section, recorder.time))
            if recorder.sink:
                recorder.sink.cut()
        # A mark may read a plain ValueTracker or a mobject, and those do not say when they change.
        mobjects_move = not frozen and bool(scene.moving_mobjects or scene.updaters)
        layers: dict[Hashable, Layer] = {}
        ordinary, seen = None, -1
        for frame in range(1, frames + 1):
            wanted = recorder.wants(recorder.frames)
            if wanted or frame == frames or scene.stop_condition:
                go_to(frame)
            if wanted:
                if mobjects_move or ordinary is None:
                    ordinary = self._ordinary_layers(copied=recorder.every is not None)
                if mobjects_move:
                    invalidate()
                if seen != Signal.latest:
                    layers, seen = self._layers(ordinary), Signal.latest
                recorder.add_frame(layers)
            else:
                recorder.advance(1)
            if scene.stop_condition and scene.stop_condition():
                break

    def _take_stock(self) -> None:
        invalidate()
        self._marks = sorted(self.stage.marks(), key=lambda mark: mark.z)

    def _ordinary_layers(self, *, copied: bool) -> dict[str, Layer]:
        assert self._scene is not None
        parts = self.camera.visible([*self._scene.mobjects, *self._scene.foreground_mobjects])
        parts = [part.copy() for part in parts] if copied else parts
        sides = {"under": [p for p in parts if p.z_index < 0], "over": [p for p in parts if p.z_index >= 0]}
        return {side: self.camera.layer(group, self.recorder.frame) for side, group in sides.items() if group}

    def _layers(self, ordinary: dict[str, Layer]) -> dict[Hashable, Layer]:
        marks = ((mark, mark.layer()) for mark in self._marks)
        stack = [("under", ordinary.get("under")), *marks, ("over", ordinary.get("over"))]
        return {key: layer for key, layer in stack if layer}

    def snapshot(self) -> list[Layer]:
        """The frame as it stands, safe from later changes."""
        self._take_stock()
        return list(self._layers(self._ordinary_layers(copied=True)).values())

    def update_frame(
        self, scene: Scene, mobjects: Iterable[Mobject] | None = None, *_: Any, **__: Any
    ) -> None:
        pixels = self.recorder.still(self.snapshot()).pixels(
            self.recorder.settings.width, self.recorder.settings.height
        )
        self.camera.set_pixel_array(np.asarray(to_image(pixels)))

    def scene_finished(self, scene: Scene) -> None:
        """The files are finished by whoever opened them."""
