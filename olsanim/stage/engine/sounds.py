"""Where Manim's `add_sound` arrives."""

import io
from typing import Any

from manim.scene.scene_file_writer import SceneFileWriter
from manim.utils.sounds import get_full_sound_file_path

from olsanim.errors import UserError
from olsanim.output.sound import Sound
from olsanim.stage.recorder import FrameRecorder


class SoundCollector(SceneFileWriter):
    """Hands each sound to the recorder, instead of mixing it in by a clock that may not be the film's."""

    recorder: FrameRecorder

    def add_sound(
        self, sound_file: Any, time: float | None = None, gain: float | None = None, **options: Any
    ) -> None:
        try:
            path = get_full_sound_file_path(sound_file, self.settings.assets_dir)
        except OSError as error:
            raise UserError(f"There is no sound file {sound_file}.") from error
        self.recorder.inputs.append(str(path))
        self.recorder.sounds.append(Sound.read(path, gain=gain or 0.0, **_placing(time, **options)))

    def add_audio_segment(self, new_segment: Any, *arguments: Any, **options: Any) -> None:
        content = new_segment.export(io.BytesIO(), format="wav").getvalue()
        self.recorder.sounds.append(Sound(content, **_placing(*arguments, **options)))


def _placing(time: float | None = None, gain_to_background: float | None = None) -> dict[str, float]:
    if time is None or time < 0:
        raise UserError(f"A sound needs a time of 0 or later, and this one's is {time}.")
    return {"start": time, "background_gain": gain_to_background or 0.0}
