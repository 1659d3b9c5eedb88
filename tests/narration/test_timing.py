"""The picture keeps time with the voice."""

import itertools
from pathlib import Path

import pytest
from narrated_lesson import SENTENCES, Talk
from rehearsal import captions, faults, rehearse

from olsanim.catalogue import lesson_names
from olsanim.stage.kit import Lesson, beat
from olsanim.stage.narration import synthesis
from olsanim.stage.narration.voice import TAIL, Utterance
from olsanim.stage.script import Script

FRAME = 0.1001


def speech(recording):
    recorder = recording.lesson.recorder
    sounds = [piece for sound in recorder.sounds for piece in recorder.edit.sound(sound)]
    return [(sound.start, sound.start + sound.length) for sound in sounds]


def words(recording):
    return [passage.words for passage in recording.lesson.narrator.passages if passage.words]


@pytest.fixture(autouse=True)
def at_fifteen_letters_a_second(monkeypatch):
    """Only the lengths matter here, so nothing is synthesised."""
    monkeypatch.setattr(synthesis, "_speak", lambda _, text, pace, __: Utterance(b"", len(text) / 15 / pace))
    monkeypatch.setattr(synthesis.SpeechCache, "put", lambda *_: None)


def test_each_motion_falls_within_its_sentence(voice):
    recording = rehearse(Talk, voice=voice)
    one, two, three = speech(recording)
    first, second, third, fourth = recording.lesson.motions
    assert second[1] == pytest.approx(one[1], abs=FRAME)
    assert second[1] - second[0] == pytest.approx(2 * (first[1] - first[0]), abs=2 * FRAME)
    for motion, sentence in ((third, two), (fourth, three)):
        assert motion[0] == pytest.approx(sentence[0], abs=0.2)
        assert motion[1] < sentence[1]
    assert [cue.start for cue in recording.manifest.cues] == [first[0], third[0], fourth[0]]
    assert captions(recording) == [*SENTENCES["first"], *SENTENCES["second"]]
    assert words(recording)[-1] == "R squared is 0.123 for flipper length."


def test_a_long_motion_is_not_rushed_and_the_next_sentence_waits(voice):
    class Long(Talk):
        def first(self):
            self.say("Watch.")
            self.move(run_time=10)
            self.say("Done.")

    recording = rehearse(Long, voice=voice, beats=["first"])
    assert recording.lesson.motions == [(0, pytest.approx(6))]
    assert speech(recording)[1][0] > 6


def test_motions_with_no_length_share_their_sentence_and_one_after_it_keeps_its_own(voice):
    class Told(Talk):
        def first(self):
            self.script.entries["first.long"] = "A long sentence. " * 7
            self.tell("long")
            self.move()
            self.move(run_time=1)
            self.move()
            self.finish_reading()
            self.move(run_time=3)

    recording = rehearse(Told, voice=voice, beats=["first"])
    ((_, end),) = speech(recording)
    lengths = [last - first for first, last in recording.lesson.motions]
    assert lengths == pytest.approx([(end - 1) / 2, 1, (end - 1) / 2, 3], abs=FRAME)


def test_a_beat_alone_has_the_same_timing(voice):
    whole = rehearse(Talk, voice=voice)
    alone = rehearse(Talk, voice=voice, beats=["second"])
    beat_start = whole.manifest.beats[1].start
    assert words(alone) == words(whole)[2:]
    assert speech(alone) == [pytest.approx([time - beat_start for time in speech(whole)[2]])]
    assert alone.manifest.frames == whole.manifest.frames - round(10 * beat_start)


@pytest.mark.parametrize("options", [{}, {"speed": 4}, {"speed": 0.25}, {"bare": True}, {"cut": "short"}])
def test_no_sentence_overlaps_another_or_a_beats_end(voice, options):
    recording = rehearse("gd", voice=voice, **options)
    spans = speech(recording)
    assert len(spans) == len(recording.manifest.cues) > 3
    assert all(later[0] - earlier[1] >= TAIL for earlier, later in itertools.pairwise(spans))
    for start, end in spans:
        assert any(one.start < start and end + TAIL <= one.end + 1e-6 for one in recording.manifest.beats)


@pytest.mark.parametrize("name", lesson_names())
def test_every_lesson_can_be_narrated_and_still_fits_its_frame(voice, name):
    recording = rehearse(name, voice=voice)
    assert len(words(recording)) == len(speech(recording)) >= len(captions(recording)) > 5
    assert [sentence for sentence in words(recording) if not sentence.replace("’", "").isascii()] == []
    assert [fault for still in recording.stills for fault in faults(still)] == []


def test_captions_give_the_figure_their_room_unless_they_are_asked_for(voice):
    silent, narrated, both = (
        rehearse(Talk, **options) for options in ({}, {"voice": voice}, {"voice": voice, "captions": True})
    )
    (caption,) = SENTENCES["second"]
    shown = [caption in one.manifest.beats[-1].screen_text for one in (silent, narrated, both)]
    assert shown == [True, False, True]
    assert both.lesson.layout == silent.lesson.layout
    assert narrated.lesson.layout.body.height > silent.lesson.layout.body.height + 80


def test_a_caption_in_several_pages_is_one_sentence_to_the_voice(voice):
    class Wordy(Lesson):
        @beat
        def only(self):
            self.say("This sentence goes on and on, " * 12 + "and it ends.")

    recording = rehearse(Wordy, voice=voice, captions=True)
    ((start, end),) = speech(recording)
    turns = [cue.start for cue in recording.manifest.cues[1:]]
    assert len(turns) >= 2
    assert all(start + 2 < turn < end - 1 for turn in turns)


def test_a_lesson_that_differs_from_its_rehearsal_says_what_it_shows(voice):
    counter = itertools.count(1)

    class Fickle(Talk):
        def construct(self):
            for _ in range(next(counter)):
                self.say(f"Number {next(counter)}.")
                self.move(run_time=1)

    recording = rehearse(Fickle, voice=voice)
    assert words(recording) == captions(recording) == ["Number 4.", "Number 5.", "Number 6."]
    assert speech(recording)[-1][1] + TAIL <= recording.manifest.frames / 10


def test_say_can_give_a_spoken_form_or_none(voice):
    class Own(Lesson):
        @beat
        def only(self):
            self.say("RSS", spoken="The residual sum of squares")
            self.say("For the eye only", spoken="")

    recording = rehearse(Own, voice=voice)
    assert words(recording) == ["The residual sum of squares"]
    assert captions(recording) == ["RSS", "For the eye only"]


def test_a_script_can_give_a_spoken_form_with_live_values(voice):
    Path("mine.toml").write_text('version = 1\n[opening]\ntable_spoken = "Here are {rows} cars, and R²."')
    recording = rehearse("gd", voice=voice, script="mine.toml", beats=["opening"])
    assert words(recording)[0] == "Here are 50 cars, and R squared."
    assert captions(recording)[0].startswith("Each dot")


def test_our_spoken_form_is_dropped_once_its_sentence_is_reworded():
    script = Script()
    script.entries |= {"beat.key": "Ours", "beat.key_spoken": "Ours, spoken", "beat.key_several": "Several"}
    assert script.spoken("beat.key") == "Ours, spoken"
    script.variants = ["several"]
    assert script.spoken("beat.key") is None
    script.reword("beat.key", "Mine")
    assert script.spoken("beat.key") is None
    script.reword("beat.key_spoken", "Mine, spoken")
    assert script.spoken("beat.key") == "Mine, spoken"
