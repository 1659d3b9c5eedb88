"""The teacher's own voice."""

import sys
from pathlib import Path

import av
import numpy as np
import pytest
from loudness_meter import lufs
from narrated_lesson import Talk
from rehearsal import rehearse
from viewers import sound_track, tones

from olsanim import UserError, render
from olsanim.stage.kit import Lesson
from olsanim.stage.narration import recordings

CODECS = {".wav": "pcm_s16le", ".mp3": "libmp3lame", ".m4a": "aac"}
RATE = 44_100


def record_voice(name, *seconds, level=0.02):
    """A quiet hum in stereo, on and off in turn for these lengths."""
    path = Path("mine", name)
    path.parent.mkdir(exist_ok=True)
    is_on = np.concatenate([np.full(round(one * RATE), place % 2 == 0) for place, one in enumerate(seconds)])
    hum = level * np.sin(2 * np.pi * 300 * np.arange(len(is_on)) / RATE) * is_on
    frame = av.AudioFrame.from_ndarray(np.array([hum, hum], np.float32), "fltp", "stereo")
    frame.sample_rate = RATE
    with av.open(path, "w") as container:
        stream = container.add_stream(CODECS[path.suffix.lower()], rate=RATE)
        container.mux([*stream.encode(frame), *stream.encode(None)])


@pytest.mark.parametrize("ending", [".wav", ".MP3", ".m4a"])
def test_each_beat_is_fitted_to_its_recording_with_no_need_of_piper(ending, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    record_voice(f"first{ending}", 2, 0.3, 2.5, 0.8, 2.6)
    record_voice(f"second{ending}", 4)
    film = render(Talk, None, "a.mp4", quality="l", voice="mine")
    first, second = film.manifest.beats
    assert [one.end - one.start for one in (first, second)] == pytest.approx([8.7, 4.5], abs=0.1)
    heard = tones(film.path)
    assert [end - start for start, end, _ in heard] == pytest.approx([2, 2.5, 2.6, 4], abs=0.03)
    sentences = [heard[place][0] for place in (0, 2, 3)]
    assert [cue.start for cue in film.manifest.cues] == pytest.approx(np.subtract(sentences, 0.15), abs=0.1)
    assert lufs(sound_track(film.path)) == pytest.approx(-16, abs=0.6)


def test_motions_hurry_to_keep_up_with_a_quick_speaker():
    record_voice("first.wav", 1.6, 0.4, 0.9)
    recording = rehearse(Talk, voice="mine", skip=["second"])
    assert [end for _, end in recording.lesson.motions] == pytest.approx([0.7, 2.0, 3.05], abs=0.11)


def test_what_would_play_between_two_sentences_does_not_make_the_second_late():
    class Unhurried(Talk):
        def first(self):
            self.say("One sentence.")
            self.move(run_time=1)
            self.finish_reading()
            self.move(run_time=3)
            self.wait(2)
            self.say("And the next.")

    record_voice("first.wav", 3, 0.6, 3)
    assert rehearse(Unhurried, voice="mine", skip=["second"]).manifest.cues[1].start == pytest.approx(
        3.6, abs=0.11
    )


def test_a_lesson_with_no_beats_or_captions_has_one_recording():
    class Plain(Lesson):
        def construct(self):
            self.wait(1)

    record_voice("lesson.wav", 3)
    assert rehearse(Plain, voice="mine").manifest.frames == 35


def test_every_missing_recording_is_named_and_no_file_is_touched():
    record_voice("third.wav", 1)
    Path("a.mp4").write_text("last week's")
    with pytest.raises(UserError, match=r"mine has no recording for first, second\. .*first\.m4a"):
        render(Talk, None, "a.mp4", voice="mine")
    assert Path("a.mp4").read_text() == "last week's"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: record_voice("second.mp3", 1), r"both second\.mp3 and second\.wav"),
        (lambda: record_voice("second.wav", 1, level=0), r"second\.wav is silent"),
        (lambda: record_voice("second.wav", 8), r"second\.wav lasts over 0\.1 minutes"),
        (lambda: Path("mine/second.wav").write_text("notes"), r"second\.wav has no sound that can be read"),
    ],
)
def test_a_recording_that_cannot_be_used_is_named(spoil, message, monkeypatch):
    monkeypatch.setattr(recordings, "LONGEST_MINUTES", 0.1)
    record_voice("second.wav", 1)
    spoil()
    with pytest.raises(UserError, match=message):
        rehearse(Talk, voice="mine", beats=["second"])


def test_recordings_cannot_be_sped_up():
    record_voice("first.wav", 1)
    with pytest.raises(UserError, match="Leave out --speed"):
        rehearse(Talk, voice="mine", speed=2)
