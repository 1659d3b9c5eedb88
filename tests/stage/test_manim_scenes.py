"""What is written for plain Manim is honoured in a lesson, or refused by name."""

import json

import manim
import numpy as np
import pytest
from PIL import Image
from pptx import Presentation
from rehearsal import rehearse
from tiny_lesson import Tiny
from viewers import RESTING_PLACES, loop_frames, red_centre, under_manim, video_frames

from olsanim import UserError, render
from olsanim.stage.engine.settings import REFUSED
from olsanim.stage.kit import Lesson, beat
from olsanim.stage.theme import LIGHT

# By our engine, or by the part of Manim that still runs: finding scenes, logging, TeX and previewing.
HONOURED = """
    assets_dir background_color background_opacity dry_run format frame_height frame_rate frame_width
    frame_x_radius frame_y_radius from_animation_number images_dir input_file log_dir log_to_file media_dir
    media_embed media_loglevel media_width no_latex_cleanup notify_outdated_version output_file pixel_height
    pixel_width plugins preview preview_command progress_bar quality renderer save_sections scene_names
    sections_dir seed show_in_file_browser tex_dir tex_template tex_template_file text_dir
    upto_animation_number verbosity video_dir write_all zero_pad
"""
# Limits on a cache of partial films. A lesson keeps none, so it is within any of them.
ALREADY_MET = "disable_caching disable_caching_warning max_files_cached partial_movie_dir"
OTHER_VALUES = {
    "video_codec": "libx265",
    "pixel_format": "yuv444p",
    "video_encoder_options": {"crf": "10"},
    "max_inflight_encoders": 4,
    "encoder_queue_size": 2,
    "gui_location": (5, 5),
    "window_position": "UL",
    "window_size": (640, 480),
    "window_monitor": 1,
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def picture(lesson, **options):
    return np.array(Image.open(render(lesson, None, "a.png", quality="l", **options).path), int)


def test_every_setting_of_manims_is_accounted_for():
    assert set(manim.config) == {*HONOURED.split(), *ALREADY_MET.split(), *REFUSED}


@pytest.mark.parametrize("name", REFUSED)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(tmp_path, name):
    with pytest.raises(SystemExit, match=name):
        under_manim(Tiny, tmp_path, **{name: OTHER_VALUES.get(name, True)})
    assert not list(tmp_path.iterdir())


def test_our_own_command_is_not_upset_by_manims_settings(tmp_path):
    class Worded(Tiny):
        def setup(self):
            self.add(manim.Text("Hello"))

    with manim.tempconfig({name: OTHER_VALUES.get(name, True) for name in REFUSED}):
        assert red_centre(picture(Worded, beats="up")) == RESTING_PLACES[1]
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_the_background_settings_are_honoured_with_ink_to_suit(tmp_path):
    under_manim(Tiny, tmp_path, format="png", background_color="#ffffff", background_opacity=0.5)
    pixels = np.array(Image.open(next(tmp_path.glob("*.png"))))
    assert tuple(pixels[0, 0]) == (255, 255, 255, 128)
    assert (pixels[..., :3] == tuple(bytes.fromhex(LIGHT.ink[1:]))).all(axis=-1).any()
    with manim.tempconfig({"background_color": "#002b36"}):
        assert tuple(picture(Tiny)[0, 0]) == (0x00, 0x2B, 0x36)
        assert tuple(picture(Tiny, theme="dark")[0, 0]) == (0x10, 0x14, 0x1C)


def test_an_odd_resolution_is_kept_where_it_can_be_and_otherwise_refused(tmp_path):
    odd = {"pixel_width": 161, "pixel_height": 91}
    with pytest.raises(SystemExit, match="161,91"):
        under_manim(Tiny, tmp_path, **odd)
    under_manim(Tiny, tmp_path, format="gif", frame_rate=60, **odd)
    described = json.loads(next(tmp_path.glob("*.json")).read_bytes())
    pictures, durations = loop_frames(next(tmp_path.glob("*.gif")))
    assert pictures[0].shape[:2] == (described["height"], described["width"]) == (91, 161)
    assert durations[0] == 1000 / described["frame_rate"] == 20


def test_the_cameras_frame_moves_the_mobjects():
    class Panned(Tiny):
        @beat
        def pan(self):
            self.camera.frame_center = np.array([-2.0, -2.0, 0.0])

    assert red_centre(picture(Panned)) == RESTING_PLACES[1]
    assert red_centre(video_frames(render(Panned, None, "a.mp4", quality="l").path)[-1]) == RESTING_PLACES[1]
    assert red_centre(rehearse(Panned).stills[0].pixels(320, 180)[..., 2::-1]) == RESTING_PLACES[0]


@pytest.mark.parametrize("name", ["background_color", "background_opacity", "background_image", "frame_rate"])
def test_what_the_camera_cannot_change_is_refused_by_name(name):
    class Changed(Tiny):
        def setup(self):
            setattr(self.camera, name, 1)

    with pytest.raises(UserError, match=f"camera.{name}"):
        rehearse(Changed)


def test_another_kind_of_camera_is_refused_by_name():
    class Moving(Tiny, manim.MovingCameraScene):
        pass

    with pytest.raises(UserError, match="MovingCamera"):
        rehearse(Moving)


def test_a_traced_path_is_the_same_in_a_still_and_after_a_beat_that_is_left_out():
    class Traced(Lesson):
        @beat
        def round(self):
            dot = manim.Dot(2 * manim.RIGHT)
            self.add(manim.TracedPath(dot.get_center, stroke_color="#ff0000", stroke_width=8), dot)
            self.play(manim.Rotate(dot, manim.TAU, about_point=manim.ORIGIN), run_time=2, rate_func=float)

        @beat
        def rest(self):
            pass

    for beats in ("round", "rest"):
        rows, columns = np.nonzero((picture(Traced, beats=beats) == (255, 0, 0)).all(axis=-1))
        assert (np.ptp(rows), np.ptp(columns)) == pytest.approx((243, 243), abs=4)


@pytest.mark.parametrize("make", [lambda: manim.Text("Hello"), manim.Dot, manim.Square, manim.Arrow])
def test_a_mobject_with_no_colour_takes_the_ink_of_a_light_theme(make):
    class Plain(Lesson):
        def construct(self):
            self.add(make())

    assert picture(Plain, theme="light").min() < 60
    assert picture(Plain, theme="dark").max() == 255


def test_a_colour_that_is_given_stays_on_a_light_theme():
    class White(Lesson):
        def construct(self):
            self.add(manim.Rectangle(manim.WHITE), manim.Dot(color=manim.WHITE))

    assert picture(White, theme="light").min() > 240


def test_manims_texts_are_in_the_screen_text():
    class Worded(Lesson):
        @beat
        def only(self):
            self.add(manim.MarkupText("<b>R</b> &amp; D").shift(manim.DOWN))
            self.add(manim.VGroup(manim.Text("Two words")), manim.Text("Unseen").set_opacity(0))

    assert rehearse(Worded).manifest.beats[0].screen_text == ("Two words", "R & D")


def test_a_beat_that_manim_skips_has_no_slide():
    class Skipping(Tiny):
        def up(self):
            self.next_section(skip_animations=True)
            super().up()

    deck = render(Skipping, None, "a.pptx", quality="l")
    assert [beat.name for beat in deck.manifest.beats] == ["right", "back"]
    assert len(Presentation(deck.path).slides) == 2


class Motionless(Lesson):
    def construct(self):
        self.add(manim.Square(color="#ff0000", fill_opacity=1))


def test_a_lesson_that_plays_nothing_is_a_picture(tmp_path):
    under_manim(Motionless, tmp_path)
    (path,) = tmp_path.iterdir()
    assert red_centre(Image.open(path)) == RESTING_PLACES[2]
    assert red_centre(picture(Motionless)) == RESTING_PLACES[2]


@pytest.mark.parametrize("suffix", ["mp4", "gif", "webp", "pptx", "html"])
def test_a_lesson_that_plays_nothing_is_no_film(tmp_path, suffix):
    with pytest.raises(UserError, match=r"\.png"):
        render(Motionless, None, f"a.{suffix}", quality="l")
    with pytest.raises(SystemExit, match="png"):
        under_manim(Motionless, tmp_path, format="mp4")
    assert not list(tmp_path.iterdir())


def test_stopping_early_works_in_a_lesson_with_its_own_construct(tmp_path):
    class Talkative(Lesson):
        def construct(self):
            self.say("A sentence that takes a while to read.")
            self.wait(0.2)
            self.wait(0.2)

    under_manim(Talkative, tmp_path, upto_animation_number=0)
    assert len(video_frames(tmp_path / "Talkative.mp4")) == 3


def test_a_lesson_with_no_docstring_borrows_no_alt_text():
    assert render(Motionless, None, "a.png", quality="l").embed == "![Motionless](a.png)"


def test_a_subclass_may_name_its_data(tmp_path):
    (tmp_path / "cars.png").write_text("speed,dist\n1,2\n2,3\n3,5\n4,9\n")

    class Cars(Tiny):
        data = "cars.png"

    under_manim(Cars, tmp_path)
    assert json.loads((tmp_path / "Cars.json").read_bytes())["fit"]["coefficients"] == pytest.approx(
        [-1, 2.3]
    )
    with pytest.raises(UserError, match="made from"):
        render(Cars, None, "cars.png")
    with pytest.raises(SystemExit, match="made from"):
        under_manim(Cars, tmp_path, format="png", output_file="cars.png")
    Cars.data = "penguins"
    assert rehearse(Cars).lesson.data.n > 300
    Cars.data = [1, 2, 3]
    with pytest.raises(UserError, match=r"Cars\.data is a list"):
        rehearse(Cars)


def test_a_subclasss_formula_stays_through_the_beats_that_it_inherits():
    class Original(Lesson):
        formula = "first"

        def setup(self):
            self.show_formula("second")

        @beat
        def one(self):
            pass

        @beat
        def two(self):
            self.show_formula("third")

    class Changed(Original):
        formula = "mine"

        def setup(self):
            super().setup()

        @beat
        def three(self):
            self.show_formula("my other")

    def formulas(lesson):
        return [beat.screen_text for beat in rehearse(lesson).manifest.beats]

    assert formulas(Original) == [("second",), ("third",)]
    assert formulas(Changed) == [("mine",), ("mine",), ("my other",)]
