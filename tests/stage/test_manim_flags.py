"""A lesson under `manim render`."""

import json
import os
import subprocess
import sys
import wave
from pathlib import Path

import av
import pytest
from PIL import Image
from viewers import video_frames

ROOT = Path(__file__).resolve().parents[2]
LESSON = """
from olsanim.stage.kit import Board, Lesson, Signal, beat

class Short(Lesson):
    title = "Short"

    @beat
    def out(self):
        self.where = Signal(0.1)
        Board(self.stage, self.layout.body).shown().dots(lambda: (self.where(), 0.5), radius=60).shown()
        self.say("Out?")
        self.play(self.where.to(0.9))

    @beat
    def back(self):
        self.play(self.where.to(0.1))
        {ending}
"""


@pytest.fixture
def manim_render(tmp_path):
    (tmp_path / "manim.cfg").write_text((ROOT / "manim.cfg").read_text())

    def run(*flags, ending="", file="short.py"):
        (tmp_path / "short.py").write_text(LESSON.format(ending=ending))
        command = [sys.executable, "-m", "manim", "render", "-ql", *flags, str(file)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL)

    return run


def frames_of(path):
    return video_frames(path, "rgba")


def test_a_film_with_sound_and_sections_and_a_failure_that_spares_it(manim_render, tmp_path):
    with wave.open(str(tmp_path / "beep.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(os.urandom(4000))
    assert manim_render("--save_sections", ending="self.add_sound('beep.wav')").returncode == 0
    folder = tmp_path / "renders"
    with av.open(folder / "Short.mp4") as film:
        assert len(film.streams.audio) == 1
    assert [beat["name"] for beat in json.loads((folder / "Short.json").read_text())["beats"]] == [
        "out",
        "back",
    ]
    sections = json.loads((folder / "sections" / "Short.json").read_text())
    assert [len(frames_of(folder / "sections" / section["video"])) for section in sections] == [24, 24]

    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert manim_render(ending="raise KeyboardInterrupt").returncode != 0
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


def test_a_transparent_film_of_some_animations(manim_render, tmp_path):
    assert manim_render("-t", "-n", "2,2").returncode == 0
    frames = frames_of(tmp_path / "renders" / "Short.mov")
    assert len(frames) == 15
    assert (frames[0][..., 3].min(), frames[0][..., 3].max()) == (0, 255)


def test_a_gif(manim_render, tmp_path):
    assert manim_render("--format", "gif").returncode == 0
    (path,) = (tmp_path / "renders").glob("*.gif")
    with Image.open(path) as gif:
        assert gif.n_frames > 10


def test_the_last_frame_of_a_built_in_lesson(manim_render, tmp_path):
    assert manim_render("-s", file=ROOT / "scenes" / "gd.py").returncode == 0
    (path,) = (tmp_path / "renders").iterdir()
    with Image.open(path) as picture:
        assert (picture.size, picture.getpixel((0, 0))) == ((854, 480), (0x10, 0x14, 0x1C))
        assert len(picture.getcolors(10**6)) > 1000
