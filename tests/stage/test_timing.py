"""Time follows the words, and beats can be chosen, skipped and replaced."""

from typing import Annotated

import manim
import numpy as np
import pytest
from rehearsal import captions, drawn_dots, faults, rehearse, watch

from olsanim import UserError
from olsanim.stage.kit import Axis, Board, Lesson, Plot, Signal, beat, in_turn, math, show, tint
from olsanim.stage.markup import plain
from olsanim.stage.theme import TextSize


class Slide(Lesson):
    def setup(self):
        self.script.reword("out.brief", "It moves.")
        self.script.reword("out.long", "Now watch the dot, as it moves all the way to the right.")
        self.script.reword("out.result", "It arrived.")
        self.where = Signal(0.1)
        self.board = Board(self.stage, self.layout.body).shown()
        self.dot = self.board.dots(lambda: (self.where(), 0.5)).shown()

    @beat
    def out(self):
        self.play(self.where.to(0.9))

    @beat
    def back(self):
        self.play(self.where.to(0.5))


def positions(method, **options):
    """The caption and the dot's place in each frame of a beat."""
    lesson = type("Told", (Slide,), {"out": method})
    return watch(
        lesson, lambda scene: (scene.margins.caption.markup(), scene.where()), beats="out", **options
    )


@pytest.mark.parametrize(("key", "seconds"), [("brief", 1.6), ("long", 5.5)])
def test_a_motion_takes_its_length_from_its_sentence(key, seconds):
    def out(self):
        self.tell(key)
        self.play(self.where.to(0.9))

    assert len({where for _, where in positions(out)}) == pytest.approx(10 * seconds, abs=1)


def test_a_result_is_captioned_only_while_it_is_on_screen():
    def out(self):
        self.play(self.where.to(0.3))
        self.meanwhile(self.where.to(0.9), run_time=3)
        self.conclude("result")
        self.play(self.where.to(0.1))

    captioned = [where for caption, where in positions(out) if caption]
    assert set(captioned) == {0.9}
    assert len(captioned) >= 25


@pytest.mark.parametrize("speed", [0.5, 2])
def test_speed_changes_every_length_alike(speed):
    def out(self):
        self.tell("long")
        self.play(self.where.to(0.9))
        self.play(manim.FadeIn(manim.Square()))
        self.conclude("result")

    assert len(positions(out, speed=speed)) == pytest.approx(len(positions(out)) / speed, abs=2)


@pytest.mark.parametrize("aspect", ["16:9", "9:16"])
def test_a_long_caption_is_split_and_never_cut(aspect):
    words = tint("fit", "many coloured words, " * 12) + f"and {math('a + b = c')} in turn. " * 9 + "The end."

    class Wordy(Slide):
        def out(self):
            self.say(words)

    recording = rehearse(Wordy, aspect=aspect, every=1.1, beats="out")
    assert " ".join(captions(recording)) == plain(words)
    assert len(captions(recording)) > 2
    assert [fault for moment in recording.moments for fault in faults(moment, TextSize.BODY)] == []


def test_joined_tweens_keep_their_own_timing_and_easing():
    late, steady = Signal(0.0), Signal(0.0)
    both = late.to(1.0).during(0.5, 1) & steady.to(1.0).steadily()
    both.begin()
    both.interpolate(0.25)
    assert (late(), steady()) == (0, 0.25)


def test_tweens_in_turn_each_start_where_the_last_ended():
    where = Signal(0.0)
    tour = in_turn(where.to(1.0), where.to(5.0))
    tour.begin()
    tour.interpolate(0.75)
    assert where() == pytest.approx(3)


def test_a_beat_that_extends_the_original_keeps_what_it_adds():
    class Extended(Slide):
        def out(self):
            super().out()
            self.added = self.board.dots((0.5, 0.1))
            self.play(show(self.added))

    assert rehearse(Extended).lesson.added.opacity() == 1


def test_replacements_that_follow_each_other_share_their_stage():
    class Both(Slide):
        def out(self):
            self.play(self.where.to(0.2))

        def back(self):
            self.wait()

    assert rehearse(Both).lesson.where() == 0.2


def test_options_are_attributes_too_but_a_setting_of_the_same_name_is_not_one():
    class Own(Slide):
        skip = "out"
        speed: Annotated[float, "of the dot"] = 99.0

    recording = rehearse(Own)
    assert [(one.name, one.end) for one in recording.manifest.beats] == [("back", 1.6)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"skip": "bakc"}, "Did you mean 'back'"),
        ({"skip": ["out", "back"]}, "Every beat is skipped"),
        ({"cut": "short"}, "no short cut"),
        ({"panel": "board"}, "no panel"),
        ({"notation": "theta"}, "no script"),
        ({"x_label": ["a", "b"]}, "2 x labels for 1 predictor"),
        ({"text_scale": 3}, "from 0.8 to 1.5"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        rehearse(Slide, **options)


def test_a_mobject_can_point_at_a_point_of_a_panel():
    class Pointing(Slide):
        def back(self):
            self.plot = Plot(self.stage, self.layout.body, Axis("a", 0, 8), Axis("b", 1, 1000, "log")).shown()
            self.target = self.plot.dots((6, 100), "background", radius=1).shown()
            self.pointer = manim.Dot(self.to_manim(self.plot, (6, 100)), color="#ff0000")
            self.add(self.pointer)

    recording = rehearse(Pointing, beats="back")
    lesson = recording.lesson
    ((across, down),) = drawn_dots(lesson.target).round().astype(int)
    assert recording.stills[0].pixels(1920, 1080)[down, across].tolist() == [0, 0, 255, 255]
    np.testing.assert_allclose(lesson.from_manim(lesson.plot, lesson.pointer.get_center()), (6, 100))
