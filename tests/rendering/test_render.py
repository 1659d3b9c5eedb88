import base64
import json
import re
import subprocess
from pathlib import PureWindowsPath

import av
import numpy as np
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from tiny_lesson import Tiny
from viewers import HOSTILE_Y, RESTING_PLACES, loop_frames, program, red_centre, under_manim, video_frames

from olsanim import Theme, UserError, render, sheet
from olsanim.output.film import open_film
from olsanim.rendering.result import address_of
from olsanim.rendering.sizes import LOOP, VIDEO, FrameSize, parse_bytes
from olsanim.stage.kit import Lesson, Signal
from olsanim.stage.panels.data import DataPlot
from olsanim.stage.theme import DARK, LIGHT


def colour(code):
    return tuple(bytes.fromhex(code[1:]))


@pytest.mark.parametrize(("name", "theme"), [("dark", DARK), ("light", LIGHT)])
def test_a_real_lessons_figure_decodes_to_its_themes_colours(tmp_path, name, theme):
    class Fitted(Lesson):
        title = "A fitted line"

        def construct(self):
            line = Signal(self.data.fit.coefficients)
            DataPlot(self.stage, self.layout.body, self.data, line).shown().model.shown()
            self.wait(0.2)

    frames = video_frames(render(Fitted, None, tmp_path / "a.mp4", quality="l", theme=name).path)
    assert frames[-1, 2, 2] == pytest.approx(colour(theme.background), abs=3)
    for code in (theme.ink, theme.data, theme.fit):
        assert abs(frames[-1] - colour(code)).max(axis=-1).min() < 25


def test_a_film_matches_the_beats_in_its_json(tmp_path, hostile):
    frames = video_frames(render(Tiny, hostile, tmp_path / "a.mp4", quality="l").path)
    described = json.loads((tmp_path / "a.json").read_bytes())
    assert [beat["name"] for beat in described["beats"]] == ["right", "up", "back"]
    assert described["fit"]["coefficients"] == pytest.approx([-1, 2.3])
    assert frames.shape == (round(described["beats"][-1]["end"] * 15), 480, 854, 3)
    assert [red_centre(frames[round(beat["end"] * 15) - 1]) for beat in described["beats"]] == RESTING_PLACES


def test_one_beat_starts_from_where_the_last_left_off(tmp_path):
    rendered = render(Tiny, None, tmp_path / "a.gif", beats="up")
    pictures, durations = loop_frames(rendered.path)
    assert (pictures[0].shape[:2], durations[0], rendered.note) == ((450, 800), 50, "")
    assert red_centre(pictures[0]) == pytest.approx((0.641, 0.5), abs=0.02)
    assert red_centre(pictures[-1]) == RESTING_PLACES[1]


def test_a_gif_steps_down_to_fit_and_says_so(tmp_path):
    limit = int(0.9 * render(Tiny, None, tmp_path / "a.gif").path.stat().st_size)
    rendered = render(Tiny, None, tmp_path / "a.gif", max_size=limit)
    assert rendered.path.stat().st_size <= limit
    assert f"Stepped down to {rendered.manifest.width} " in rendered.note
    assert 640 <= Image.open(rendered.path).width == rendered.manifest.width < 800


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.gif", {"max_size": "1kB"}, "--beat"),
        ("a.mp4", {"settings": {"fail": True}, "quality": "l"}, "stuck"),
        ("a.html", {"settings": {"fail": True}, "quality": "l"}, "stuck"),
        ("a.mp4", {"transparent": True}, r"\.webm"),
        ("a.mp4", {"beats": ["sideways"]}, "right, up, back"),
        ("a.mp4", {"quality": "best"}, "l, m, h, k"),
        ("a.mp4", {"at": 1}, r"\.png"),
        ("a.png", {"at": 500}, "lasts"),
        ("a.avi", {}, r"\.mp4"),
    ],
)
def test_a_refusal_names_the_remedy_and_loses_nothing(tmp_path, name, options, message):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(UserError, match=message):
        render(Tiny, None, tmp_path / name, **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_png_is_a_beats_last_frame_or_a_chosen_moment(tmp_path):
    def picture(**options):
        return Image.open(render(Tiny, None, tmp_path / "a.png", **options).path)

    assert picture(aspect="9:16").size == (1080, 1920)
    assert red_centre(picture(quality="l", beats="up")) == RESTING_PLACES[1]
    assert red_centre(picture(quality="l", at=0.2)) == pytest.approx((0.57, 0.5), abs=0.01)
    assert picture(quality="l", transparent=True).getpixel((0, 0))[3] == 0
    assert picture(quality="l", theme=Theme(background="#123456")).getpixel((0, 0)) == colour("#123456")


def test_no_captions_clears_the_picture_and_keeps_the_words(tmp_path):
    for captions in (True, False):
        rendered = render(Tiny, None, tmp_path / "a.png", quality="l", captions=captions)
        assert (np.array(Image.open(rendered.path))[400:] != colour(DARK.background)).any() == captions
        assert rendered.manifest.cues[-1].text == "Home."


def test_a_pdf_has_one_vector_page_a_beat(tmp_path):
    path = render(Tiny, None, tmp_path / "a.pdf").path
    subprocess.run([program("pdftoppm"), "-r", "40", "-png", path, tmp_path / "page"], check=True)
    assert [red_centre(Image.open(page)) for page in sorted(tmp_path.glob("page*"))] == RESTING_PLACES
    assert b"/Subtype /Image" not in path.read_bytes()


def test_an_svg_is_paths_alone(tmp_path, hostile):
    drawing = render(Tiny, hostile, tmp_path / "a.svg", beats="right").path.read_text()
    assert 'fill="rgb(100%, 0%, 0%)"' in drawing or "fill:rgb(100%,0%,0%)" in drawing
    assert not re.search("<(image|script)", drawing)


def test_a_sheet_has_a_tile_a_beat_or_a_tile_every_so_often(tmp_path):
    def squares(**options):
        from scipy.ndimage import label

        page = np.array(Image.open(sheet(Tiny, None, tmp_path / "a.png", quality="l", **options).path))
        return label((page == (255, 0, 0)).all(axis=-1))[1]

    assert squares() == 3
    assert squares(every=0.2, beats="up") == 5


def test_a_notebook_gets_the_film_itself(tmp_path):
    rendered = render(Tiny, None, tmp_path / "a.mp4", quality="l", beats="back")
    inline = re.search('<video src="data:video/mp4;base64,([^"]+)"', rendered._repr_html_())
    assert base64.b64decode(inline[1]) == rendered.path.read_bytes()


def test_rows_that_were_left_out_are_reported(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n2,\n3,5\n4,9\n5,11\n")
    rendered = render(Tiny, tmp_path / "a.csv", tmp_path / "a.png", quality="l")
    assert rendered.left_out.startswith("Left out row 3 ")
    assert capsys.readouterr().err.strip() == rendered.left_out
    assert "<p>Left out row 3 " in rendered._repr_html_()
    assert render(Tiny, None, tmp_path / "a.png", quality="l").left_out == capsys.readouterr().err == ""


def test_a_bare_figures_footnotes_are_printed_and_join_its_alt_text(tmp_path, capsys):
    class Noted(Tiny):
        def right(self):
            self.note("Scaled.")
            super().right()

        def back(self):
            self.note("Simulated.")
            super().back()

    film = render(Noted, None, tmp_path / "a.gif", quality="l", bare=True)
    assert film.note == capsys.readouterr().err.strip() == "Scaled. Simulated."
    assert film.alt.endswith(". Scaled. Simulated.")
    assert render(Noted, None, tmp_path / "a.png", quality="l", bare=True, at=0.2).note == "Scaled."
    assert render(Noted, None, tmp_path / "a.png", quality="l").note == ""
    Noted.bare = True
    for kind, notes in (("mp4", "Scaled. Simulated."), ("png", "Simulated.")):
        capsys.readouterr()
        under_manim(Noted, tmp_path, format=kind)
        assert capsys.readouterr().err.strip() == notes


def test_the_embed_line_keeps_names_as_text(tmp_path, monkeypatch, hostile):
    monkeypatch.chdir(tmp_path)
    image = render(Tiny, hostile, "my (1).png", quality="l", beats="right")
    (token,) = MarkdownIt().parseInline(image.embed)[0].children
    assert (token.type, token.attrs["src"]) == ("image", "my%20%281%29.png")
    assert "".join(part.content for part in token.children) == f"Tiny: {HOSTILE_Y}"
    video = render(Tiny, hostile, "a.mp4", quality="l", beats="right")
    assert re.findall(r"<(\w+)", video.embed) == ["video", "track"]


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"C:\Users\ann\my gd.gif", "file:///C:/Users/ann/my%20gd.gif"),
        (r"\\server\share\gd.gif", "file://server/share/gd.gif"),
        (r"renders\gd.gif", "renders/gd.gif"),
    ],
)
def test_a_windows_path_becomes_an_address(path, address):
    assert address_of(PureWindowsPath(path)) == address


def test_a_transparent_mov_is_prores_4444_and_is_linked_rather_than_embedded(tmp_path):
    rendered = render(Tiny, None, tmp_path / "a.mov", quality="l", beats="back", transparent=True)
    with av.open(rendered.path) as container:
        assert container.streams.video[0].codec_context.codec_tag == "ap4h"
    assert rendered.embed.startswith("[Tiny: Home.](")
    assert "<video" not in rendered._repr_html_()


def test_the_largest_films_stay_within_what_windows_decodes(tmp_path):
    size = VIDEO.sizes("k", "16:9")[0]
    with open_film(tmp_path / "a.mp4", width=size.width, height=size.height, frame_rate=size.rate) as sink:
        sink.write(np.zeros((size.height, size.width, 4), np.uint8), [])
    with av.open(tmp_path / "a.mp4") as container:
        assert container.streams.video[0].codec_context.extradata[3] == 51  # H.264 level 5.1


def test_sizes_follow_the_quality_and_the_aspect():
    assert VIDEO.sizes(None, "16:9")[0] == FrameSize(1920, 1080, 60)
    assert VIDEO.sizes("m", "4:3")[0] == FrameSize(960, 720, 30)
    assert LOOP.sizes(None, "9:16")[0] == FrameSize(450, 800, 20)
    assert LOOP.sizes(None, "16:9")[-1] == FrameSize(640, 360, 10)


def test_file_sizes_are_read_as_people_write_them():
    sizes = ["10MB", "2.5 mb", "500k", "1MiB", 1234]
    assert [parse_bytes(size) for size in sizes] == [10**7, 2_500_000, 500_000, 2**20, 1234]
    for wrong in ("big", "-1MB", "0", "1,5MB"):
        with pytest.raises(UserError, match="10MB"):
            parse_bytes(wrong)
