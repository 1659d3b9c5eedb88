import json
import os
import re
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner
from PIL import Image
from viewers import RESTING_PLACES, TINY, red_centre, video_frames

from olsanim.catalogue import all_lessons
from olsanim.cli import main, olsanim

GD = TINY.parents[1] / "scenes" / "gd.py"
TABLE = "speed,dist\n1,2\n2,3\n3,5\n4,9\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(*arguments):
    return CliRunner().invoke(olsanim, list(map(str, arguments)), catch_exceptions=False)


def test_render_writes_a_film_of_the_table_and_prints_its_embed_line(tmp_path):
    (tmp_path / "cars.csv").write_text(TABLE)
    result = invoke("render", TINY, "cars.csv", "-x", "speed", "-y", "dist", "-q", "l")
    assert result.stdout.startswith('<video src="renders/tiny_lesson.mp4"')
    assert sorted(path.suffix for path in tmp_path.glob("renders/*")) == [".json", ".mp4", ".vtt"]
    fit = json.loads(invoke("fit", "cars.csv", "-x", "speed", "-y", "dist", "--json").stdout)
    assert json.loads((tmp_path / "renders/tiny_lesson.json").read_bytes())["fit"] == fit


def test_options_reach_the_lesson(tmp_path):
    (tmp_path / "ours.toml").write_text('background = "#002b36"')
    options = [
        "--set",
        "distance=-2",
        "--beat",
        "right",
        "--aspect",
        "1:1",
        "--theme",
        "ours.toml",
        "-q",
        "l",
    ]
    assert invoke("render", TINY, *options, "-o", "a.png").stdout == "![Tiny: y](a.png)\n"
    picture = Image.open("a.png")
    assert (picture.size, picture.getpixel((0, 0))) == ((480, 480), (0x00, 0x2B, 0x36))
    assert red_centre(picture) == pytest.approx((0.25, 0.5), abs=0.01)


def test_list_names_every_lesson_beat_and_setting():
    listing = invoke("list").stdout
    for name, lesson in all_lessons().items():
        for word in (f"{name}: ", *lesson.beat_names(), *lesson.panel_names, *lesson.settings()):
            assert word in listing
    assert not re.search("[\ufdd0-\ufdef]", listing)


def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "greek.csv").write_text(TABLE.replace("dist", "η²"), encoding="utf-8")
    command = [sys.executable, "-m", "olsanim", "render", TINY, "greek.csv", "--beat", "right", "-o", "η.png"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.stdout.decode().strip() == "![Tiny: η²](%CE%B7.png)"
    assert "Wrote η.png" in done.stderr.decode()


def test_wildcards_stay_as_they_were_typed_on_windows(tmp_path, monkeypatch, capsys):
    (tmp_path / "cars.csv").write_text(TABLE + "5,***\n")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["olsanim", "fit", "cars.csv", "--missing", "***", "--json"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert json.loads(capsys.readouterr().out)["coefficients"] == pytest.approx([-1, 2.3])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
def test_closed_standard_streams_are_no_obstacle(tmp_path):
    def status(*arguments):
        return subprocess.run(
            ["sh", "-c", '"$@" <&- >&- 2>&-', "-", sys.executable, "-m", "olsanim", *arguments]
        )

    assert status("render", TINY, "-q", "l", "-o", "a.mp4").returncode == 0
    assert red_centre(video_frames("a.mp4")[-1]) == RESTING_PLACES[2]
    done = subprocess.run(["sh", "-c", '"$0" -m olsanim fit - <&-', sys.executable], capture_output=True)
    assert done.stderr.startswith(b"Error: ")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["render", "gdd"], "Did you mean 'gd'?"),
        (["render", "absent.py"], "absent.py"),
        (["render", "gd", "absent.csv"], "absent.csv"),
        (["render", "gd", "-x", "speed"], "DATA"),
        (["render", "gd", "--skip", "nothing"], "nothing"),
        (["render", "gd", "--set", "steps"], "KEY=VALUE"),
        (["render", "gd", "--set", "stepz=3"], "stepz"),
        (["render", "gd", "--beat", "nothing"], "nothing"),
        (["render", "gd", "--theme", "sepia"], "sepia"),
        (["render", "gd", "--max-size", "big"], "10MB"),
        (["render", "gd", "-q", "best"], "best"),
        (["sheet", "gd", "-o", "a.mp4"], ".png"),
        (["sheet", "gd", "--every", "0"], "--every"),
        (["build", "absent.toml"], "absent.toml"),
        (["draw"], "draw"),
        (["--draw"], "--draw"),
    ],
)
def test_a_mistake_gets_two_lines_and_no_file(tmp_path, arguments, named):
    result = invoke(*arguments)
    assert result.exit_code != 0
    assert named in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert not list(tmp_path.iterdir())


def test_the_table_is_never_the_output(tmp_path):
    (tmp_path / "in.png").write_text(TABLE)
    assert "made from" in invoke("render", "gd", "in.png", "-o", "in.png").stderr
    assert (tmp_path / "in.png").read_text() == TABLE


def test_help_and_mistakes_are_answered_without_manim(tmp_path):
    (tmp_path / "flat.csv").write_text("a,b\n1,2\n1,3\n1,5\n1,6\n")
    script = """
import sys
from click.testing import CliRunner
from olsanim.cli import olsanim

def status(line):
    return CliRunner().invoke(olsanim, line.split(), catch_exceptions=False).exit_code

assert [status(line) for line in ("--help", "render --help")] == [0, 0]
assert status("render gd --qualty l")
assert "numpy" not in sys.modules
assert all(map(status, ("render gdd", "render gd -o a.avi")))
assert all(map(status, ("render gd flat.csv -x a -y b", "render gd --theme sepia")))
assert "manim" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
@pytest.mark.parametrize("program", [["olsanim", "render", "gd"], ["manim", "render", "--silent", GD]])
def test_termination_leaves_the_earlier_film(tmp_path, program):
    (tmp_path / "a.mp4").write_text("earlier")
    command = [sys.executable, "-m", *program, "-o", tmp_path / "a.mp4"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(
            path.stat().st_size for path in tmp_path.glob(".*/new/a.mp4")
        ):
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert [path.read_text() for path in tmp_path.iterdir() if path.is_file()] == ["earlier"]
