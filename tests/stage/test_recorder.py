import pytest
from rehearsal import rehearse

from olsanim.output.manifest import notes_of
from olsanim.stage.kit import Lesson, beat


class Noted(Lesson):
    @beat
    def one(self):
        self.note("Never filmed.")
        self.note("Sampled.")
        self.wait(1)
        self.note("Sampled. Scaled by 2.5.")

    @beat
    def two(self):
        self.wait(1)
        self.note("")

    @beat
    def three(self):
        self.wait(1)


def test_a_beat_has_each_footnote_that_was_filmed_in_it():
    beats = rehearse(Noted).manifest.beats
    assert [beat.notes for beat in beats] == [
        ("Sampled.", "Sampled. Scaled by 2.5."),
        ("Sampled. Scaled by 2.5.",),
        (),
    ]
    assert notes_of(beats) == "Sampled. Scaled by 2.5."


def test_speed_shortens_each_play_and_time_stays_the_films():
    class Quick(Lesson):
        def construct(self):
            self.renderer.speed = 2
            self.wait(3)

    recording = rehearse(Quick)
    assert (recording.manifest.frames, recording.lesson.time) == (15, pytest.approx(1.5))


def test_a_hold_leaves_nothing_in_the_scene():
    assert rehearse(Noted).lesson.mobjects == []
