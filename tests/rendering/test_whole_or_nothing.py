"""A render leaves either all of its new files, or all of the earlier ones."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from manim import RIGHT, Square
from viewers import under_manim, write_tone

from olsanim import Dataset, UserError, render, sheet
from olsanim.output.files import atomic, whole_or_nothing
from olsanim.rendering.formats import FORMATS
from olsanim.stage.kit import Lesson

TABLE = "speed,dist\n1,2\n2,3\n3,5\n4,9\n"


@pytest.fixture(autouse=True)
def out(tmp_path, monkeypatch):
    write_tone(tmp_path / "beep.wav")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "out"


class Brief(Lesson):
    """It has sound and a subtitle, so that every kind of file is written."""

    def construct(self):
        self.add_sound("beep.wav")
        self.play(Square().animate.shift(RIGHT), run_time=0.2, subcaption="Right.")


def contents(folder):
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def age(folder):
    """Make the files differ from what a new render would write, and return them."""
    for path in folder.rglob("*.*"):
        path.write_bytes(path.read_bytes() + b"earlier")
    return contents(folder)


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def with_manim(**settings):
    return lambda out: under_manim(Brief, out, **settings)


def with_olsanim(command, name, **options):
    return lambda out: command(Brief, None, out / name, quality="l", **options)


WRITERS = {
    **{suffix: with_olsanim(render, f"a{suffix}") for suffix in FORMATS},
    "transparent": with_olsanim(render, "a.mov", transparent=True),
    "sheet": with_olsanim(sheet, "a.png"),
    "manim sections": with_manim(save_sections=True),
    **{f"manim {kind}": with_manim(format=kind) for kind in ("gif", "png", "png-sequence")},
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_full_disk_is_reported_and_changes_nothing(out, write):
    write(out)
    largest = max(len(content or b"") for content in contents(out).values())
    earlier = age(out)
    # At the first bytes, in the middle, and as the file is closed.
    for limit in (100, largest // 2, largest - 20):
        with (
            pytest.raises((UserError, SystemExit), match=r"Cannot write .*out.*: File too large\. Make room"),
            files_limited_to(limit),
        ):
            write(out)
        assert contents(out) == earlier


@pytest.mark.parametrize("held", ["a.mp4", "a.json", "a.vtt"])
@pytest.mark.parametrize("has_sidecars", [True, False])
def test_a_file_that_cannot_be_replaced_keeps_the_others_as_they_were(out, monkeypatch, held, has_sidecars):
    WRITERS[".mp4"](out)
    if not has_sidecars:
        for path in out.glob("a.*"):
            if path.name not in ("a.mp4", held):
                path.unlink()
    earlier = age(out)
    replace = Path.replace

    def as_on_windows(source, target):
        if out / held in (source, target):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(UserError, match=f"{held}.*Close any program"):
        WRITERS[".mp4"](out)
    assert contents(out) == earlier


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace an open file")
def test_a_film_that_a_player_holds_keeps_its_own_sidecars(out):
    WRITERS[".mp4"](out)
    earlier = age(out)
    with (out / "a.mp4").open("rb"), pytest.raises(UserError, match="Close any program"):
        WRITERS[".mp4"](out)
    assert contents(out) == earlier


def test_an_interruption_leaves_no_file_and_no_new_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), whole_or_nothing() as drafts:
        drafts.write_text(tmp_path / "new/deep/a.txt", "a")
        drafts.write_text(tmp_path / "new/b.txt", "b")
        raise KeyboardInterrupt
    assert not (tmp_path / "new").exists()


def test_the_drafts_of_a_killed_render_are_cleared_and_those_of_a_running_one_are_not(out):
    script = """
import pathlib, sys
from olsanim.output.files import atomic
with atomic(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, out / "a.txt"], **pipes) as other:
        other.stdout.readline()
        with atomic(out / "b.txt"):
            pass
        assert len(list(out.glob(".*/new/a.txt"))) == 1
        other.kill()
    with atomic(out / "b.txt"):
        pass
    assert [path.name for path in out.iterdir()] == ["b.txt"]


def test_an_unwritable_place_is_the_users_to_mend(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "folder.mp4").mkdir()
    with pytest.raises(UserError, match="Cannot write"):
        render(Brief, None, "file/a.mp4")
    with pytest.raises(UserError, match="is a folder"):
        render(Brief, None, "folder.mp4")


@pytest.mark.parametrize("output", ["in.png", "hard.png", "link.png"])
@pytest.mark.parametrize("read", [str, Dataset.read])
def test_the_table_is_never_the_output(tmp_path, output, read):
    (tmp_path / "in.png").write_text(TABLE)
    (tmp_path / "hard.png").hardlink_to("in.png")
    if output == "link.png":
        if sys.platform == "win32":
            pytest.skip("a symbolic link needs a privilege on Windows")
        (tmp_path / output).symlink_to("in.png")
    with pytest.raises(UserError, match="made from"):
        render(Brief, read("in.png"), output)
    assert (tmp_path / "in.png").read_text() == TABLE


def test_a_theme_or_a_sound_is_never_the_output(tmp_path):
    (tmp_path / "theme.svg").write_text('base = "light"')
    with pytest.raises(UserError, match="made from"):
        render(Brief, None, "theme.svg", theme="theme.svg")
    (tmp_path / "beep.wav").rename("talk.mp4")

    class Dubbed(Lesson):
        def construct(self):
            self.add_sound("talk.mp4")
            self.wait(0.2)

    with pytest.raises(UserError, match="made from"):
        render(Dubbed, None, "talk.mp4", quality="l")
    with pytest.raises(SystemExit, match="made from"):
        under_manim(Dubbed, tmp_path, output_file="talk.mp4")
