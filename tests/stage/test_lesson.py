"""The base class, and frames as the sink gets them."""

from typing import Annotated, Literal

import manim
import numpy as np
import pytest
from rehearsal import faults, rehearse

from olsanim.errors import UserError
from olsanim.stage.kit import Board, Count, Lesson, Signal, Text, beat


class Frames:
    def __init__(self):
        self.frames, self.patches = [], []

    def write(self, pixels, changed):
        self.frames.append(pixels.copy())
        self.patches.append(changed)

    def cut(self):
        pass


class Slide(Lesson):
    """A dot slides."""

    title = "Slide"
    hops: Annotated[Count, "how many"] = 1
    to: Annotated[tuple[float, float] | None, "where"] = None
    way: Annotated[Literal["up", "down"], "which way"] = "up"
    loud: Annotated[bool, "whether"] = False

    def setup(self):
        self.where = Signal(0.1)
        self.board = Board(self.stage, self.layout.body).shown()
        self.board.dots(lambda: (self.where(), 0.5), radius=30).shown()

    @beat
    def out(self):
        self.say("Where does it go, and will it come back?")
        self.play(self.where.to(0.9))

    @beat
    def back(self):
        self.say("Home.")
        self.play(self.where.to(0.5))


def test_repainting_what_changed_gives_the_same_frames_as_painting_everything():
    sink = Frames()
    recording = rehearse("gd", sink=sink, every=0.1, beats=["loss_surface", "descent"], speed=4)
    for index in range(1, len(sink.frames), 3):
        frame = sink.frames[index]
        difference = np.abs(frame.astype(int) - recording.moments[index].pixels(320, 180))
        assert difference.max() <= 24
        assert difference.mean() < 0.01
        outside = (frame != sink.frames[index - 1]).any(axis=2)
        for left, top, right, bottom in sink.patches[index]:
            outside[top:bottom, left:right] = False
        assert not outside.any()


def test_a_caption_is_held_until_it_can_be_read_and_held_frames_are_not_redrawn():
    sink = Frames()
    manifest = rehearse(Slide, sink=sink).manifest
    assert [(beat.name, beat.end) for beat in manifest.beats] == [("out", 3.0), ("back", 4.6)]
    assert len(sink.frames) == manifest.frames == 46
    assert sink.patches[11:30] == [[]] * 19


def test_a_chosen_beat_starts_where_the_one_before_it_ended():
    recording = rehearse(Slide, beats=["back"], every=0.1)
    first_dot = recording.moments[0].layers[0].shapes[0].centres[0]
    assert first_dot[0] > recording.lesson.board.to_screen((0.85, 0))[0]
    assert [(beat.name, beat.start, beat.caption) for beat in recording.manifest.beats] == [
        ("back", 0, "Home.")
    ]


def test_ordinary_mobjects_trackers_and_images_work():
    class Mixed(Slide):
        @beat
        def back(self):
            tracker = manim.ValueTracker(0.0)
            self.board.dots(lambda: (tracker.get_value(), 0.1), "fit", radius=30).shown()
            square = manim.Square(1, color="#ff0000", fill_opacity=1)
            image = manim.ImageMobject(np.full((4, 4, 4), (0, 0, 255, 255), dtype=np.uint8))
            self.add(image.scale_to_fit_height(1).move_to(3 * manim.LEFT))
            self.play(manim.FadeIn(square))
            self.play(square.animate.shift(3 * manim.RIGHT), tracker.animate.set_value(1.0))

    sink = Frames()
    rehearse(Mixed, sink=sink, beats=["back"])
    red, blue = [0, 0, 255, 255], [255, 0, 0, 255]
    assert sink.frames[9][90, 160].tolist() == red != sink.frames[-1][90, 160].tolist()
    assert sink.frames[-1][90, 227].tolist() == red
    assert sink.frames[-1][90, 92].tolist() == blue
    dot_columns = [frame[35, :, 2].argmax() for frame in sink.frames[12:18]]
    assert dot_columns == sorted(set(dot_columns))


def test_a_lesson_written_as_a_plain_scene_is_one_beat():
    class Plain(Lesson):
        def construct(self):
            self.say("A circle, and nothing more.")
            self.play(manim.Create(manim.Circle()))

    recording = rehearse(Plain)
    assert [(beat.name, beat.end) for beat in recording.manifest.beats] == [("lesson", 2.1)]
    assert len(recording.stills) == 1


def test_settings_come_alike_from_text_values_and_subclasses():
    class Thrice(Slide):
        hops = 3

    lesson = rehearse(Thrice, settings={"to": ".5, -2", "way": "down", "loud": "yes"}).lesson
    assert (lesson.hops, lesson.to, lesson.way, lesson.loud) == (3, (0.5, -2), "down", True)
    lesson = rehearse(Thrice, settings={"hops": "2", "to": np.array([1, 2])}).lesson
    assert (lesson.hops, lesson.to) == (2, (1, 2))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hop": 2}, "Did you mean 'hops'"),
        ({"hops": "0"}, "a whole number from 1"),
        ({"hops": "2.5"}, "a whole number"),
        ({"to": "1"}, "2 numbers"),
        ({"to": "1,nan"}, "finite"),
        ({"way": "left"}, "up or down"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(UserError, match=message):
        rehearse(Slide, settings=settings)


def test_the_layout_check_sees_overlap_and_clipping():
    class Careless(Slide):
        def setup(self):
            super().setup()
            Text(self.stage, "over the title", self.layout.title, anchor=(0, 0.5)).shown()
            Text(self.stage, "slope nan", self.layout.title.moved(-120, 300), anchor=(0, 0.5)).shown()

    found = " ".join(faults(rehearse(Careless).stills[0]))
    assert "overlaps" in found
    assert "cut off" in found
    assert "missing number" in found
