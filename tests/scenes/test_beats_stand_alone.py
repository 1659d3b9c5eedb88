"""Any beat of any lesson can be skipped or replaced, and the others look the same."""

from functools import cache

import pytest
from rehearsal import rehearse

from olsanim.catalogue import lesson_names, load_lesson
from olsanim.data import Dataset
from olsanim.stage.kit import Readout, Text, hide, show

each_beat = pytest.mark.parametrize(
    ("lesson", "beat"), [(name, beat) for name in lesson_names() for beat in load_lesson(name).beat_names()]
)


def appearance(recording, *, without):
    """Each other beat's captions and last frame."""
    return {
        beat.name: (beat.caption, beat.screen_text, still.pixels(160, 90).tobytes())
        for beat, still in zip(recording.manifest.beats, recording.stills, strict=True)
        if beat.name != without
    }


@cache
def whole(lesson):
    return rehearse(lesson)


@each_beat
def test_a_beat_can_be_skipped(lesson, beat):
    recording = rehearse(lesson, skip=beat)
    assert appearance(recording, without=None) == appearance(whole(lesson), without=beat)


@each_beat
def test_a_beat_can_be_replaced(lesson, beat):
    def replacement(self):
        self.say("Now for something else.")
        self.note("A note of our own.")
        self.readouts(Readout("rows", lambda: self.data.n))
        self.play(hide(self.stage.children))
        self.play(show(Text(self.stage, "Our own words", self.layout.body)))

    recording = rehearse(type("Changed", (load_lesson(lesson),), {beat: replacement}))
    assert appearance(recording, without=beat) == appearance(whole(lesson), without=beat)
    assert ["Our own words" in one.screen_text for one in recording.manifest.beats] == [
        name == beat for name in load_lesson(lesson).beat_names()
    ]


@pytest.mark.parametrize("table", [None, "stackloss"])
@pytest.mark.parametrize("lesson", lesson_names())
def test_what_beats_share_is_made_in_setup(lesson, table):
    class Watched(load_lesson(lesson)):
        def setup(self):
            super().setup()
            made.update({name: (value, contents(value)) for name, value in own_attributes(self).items()})

    def own_attributes(scene):
        return {name: value for name, value in vars(scene).items() if name not in ENGINE and name[0] != "_"}

    def contents(value):
        return [id(item) for item in value] if isinstance(value, list | dict | set) else None

    made = {}
    played = rehearse(Watched, table and Dataset.builtin(table)).lesson
    changed = [
        name
        for name, value in own_attributes(played).items()
        if name not in made or made[name][0] is not value or made[name][1] != contents(value)
    ]
    assert len(made) > 5
    assert changed == []


# What Manim and the base class change as a lesson plays.
ENGINE = {
    "animations", "drawn", "duration", "last_t", "mobjects", "moving_mobjects", "static_mobjects",
    "stop_condition", "time_progression", "foreground_mobjects",
}  # fmt: skip
