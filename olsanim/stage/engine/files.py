"""Under `manim render`, Manim's flags choose the render settings, and its plan names the files that we write."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from manim import Scene, config
from manim.scene.scene_file_writer import SceneFileWriter
from manim.utils.file_ops import open_media_file
from tqdm import tqdm

from olsanim.errors import UserError
from olsanim.options import Progress
from olsanim.output.files import write_text
from olsanim.output.film import add_audio, cut_clip, open_film
from olsanim.output.manifest import Manifest
from olsanim.output.sidecars import require_room_for_sidecars, write_sidecars
from olsanim.output.sink import Patch, Pixels
from olsanim.output.stills import write_png
from olsanim.stage.engine.renderer import Renderer
from olsanim.stage.recorder import RenderSettings


def settings_from_flags() -> RenderSettings:
    return RenderSettings(
        width=config.pixel_width,
        height=config.pixel_height,
        frame_rate=config.frame_rate,
        transparent=config.transparent,
        is_loop=config.format == "gif",
    )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    hidden = True if config.progress_bar == "none" else None
    with tqdm(unit="beat", leave=config.progress_bar == "leave", disable=hidden) as bar:

        def report(done: int, total: int, name: str) -> None:
            bar.total, bar.n = total, done
            bar.set_description(name)

        yield report


@dataclass
class _Pictures:
    """A sink that writes each frame as a numbered PNG."""

    path_of: Callable[[int], Path]
    written: int = 0

    def write(self, pixels: Pixels, changed: Sequence[Patch]) -> None:
        write_png(self.path_of(self.written), pixels)
        self.written += 1

    def cut(self) -> None:
        pass


def play_into_files(
    scene: Scene, renderer: Renderer, manifest: Callable[[], Manifest], preview: bool
) -> None:
    """Play a scene into the files that Manim's flags ask for, and open the result if they say to."""
    asked = scene.session_spec.presentation
    # Manim would open the film before it is finished.
    later = replace(asked, open_after_render=False, show_in_file_browser=False)
    scene.session_spec = replace(scene.session_spec, presentation=later)
    with _planned_files(renderer, manifest):
        Scene.render(scene)
    if (preview := preview or asked.open_after_render) or asked.show_in_file_browser:
        open_media_file(
            renderer.file_writer, preview=preview, show_in_file_browser=asked.show_in_file_browser
        )


@contextmanager
def _planned_files(renderer: Renderer, manifest: Callable[[], Manifest]) -> Iterator[None]:
    writer: SceneFileWriter = renderer.file_writer
    output, path, recorder = writer.output_spec, writer.output_plan.primary_artifact, renderer.recorder
    settings = recorder.settings
    if path is None:
        yield
        return
    if output.is_gif and output.save_sections:
        raise UserError("A GIF cannot be cut into sections. Use `olsanim render --beat NAME` for one beat.")
    if output.is_video:
        require_room_for_sidecars(path)
        with open_film(
            path,
            width=settings.width,
            height=settings.height,
            frame_rate=settings.frame_rate,
            transparent=settings.transparent,
        ) as recorder.sink:
            yield
            if not recorder.frames:
                raise UserError(f"No animation was filmed: the lesson has {renderer.num_plays}. Check -n.")
        _finish_film(renderer, path, manifest())
    elif output.is_image_sequence:
        recorder.sink = _Pictures(writer.output_plan.image_frame_path)
        yield
    else:
        yield
        write_png(path, recorder.still(renderer.snapshot()).pixels(settings.width, settings.height))
    writer.print_file_ready_message(path)


def _finish_film(renderer: Renderer, film: Path, manifest: Manifest) -> None:
    writer: SceneFileWriter = renderer.file_writer
    write_sidecars(film, manifest)
    if index := writer.output_plan.section_index:
        ends = [start for _, start in renderer.section_starts[1:]] + [renderer.recorder.time]
        described = []
        for (section, start), end in zip(renderer.section_starts, ends, strict=True):
            cut_clip(film, writer.sections_output_dir / str(section.video), start, end)
            # Manim works out a WebM's length as if its frames were all equally long.
            described.append(
                section.get_dict(writer.sections_output_dir) | {"duration": f"{end - start:.6f}"}
            )
        write_text(index, json.dumps(described, indent=4))
    if writer.includes_sound:
        with TemporaryDirectory() as folder:
            sound = Path(folder, "sound.wav")
            writer.audio_segment.export(sound, format="wav").close()
            add_audio(film, sound)
    if writer.subcaptions:
        writer.write_subcaption_file()
