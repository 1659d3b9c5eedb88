"""A mistake in a user's own lesson shows the line of their file."""

import pytest
from click.testing import CliRunner
from viewers import under_manim

from olsanim import UserError, render
from olsanim.catalogue import load_lesson
from olsanim.cli import olsanim
from olsanim.stage.lesson import Lesson

LESSON = """\
from olsanim.stage.kit import Board, Lesson, Signal, beat, math, show
{top}
class Mine(Lesson):
    @beat
    def only(self):
        self.board = Board(self.stage, self.layout.body).shown()
        {mistake}
        self.wait(0.2)
"""
MISTAKES = {
    "self.bord.dots([(0, 0)])": "AttributeError",
    "self.board.dots([(0, 0)], radios=3)": "radios",
    "self.board.dots([(0, 0)], radius='big').shown()": "Error",
    "self.board.dots([(0, 0)], colour='purple').shown()": "purple",
    "self.board.path('here').shown()": "here",
    "self.board.dots(lambda: 1 / 0).shown()": "ZeroDivisionError",
    "self.play(Signal(0.0).to('far'))": "TypeError",
    "self.say(math('hat(y'))": "Typst",
    "self.say('open": "SyntaxError",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(folder, mistake="pass", top=""):
    (folder / "mine.py").write_text(LESSON.format(mistake=mistake, top=top))
    return "mine.py"


@pytest.mark.parametrize(("mistake", "cause"), MISTAKES.items())
def test_the_command_shows_the_cause_and_the_line(tmp_path, mistake, cause):
    arguments = ["render", write(tmp_path, mistake), "-q", "l"]
    result = CliRunner().invoke(olsanim, arguments, catch_exceptions=False)
    message, line = result.stderr.splitlines()
    assert cause in message
    assert line == f"mine.py, line 7: {mistake}"
    assert result.exit_code == 1


def test_manim_render_shows_the_same(tmp_path):
    with pytest.raises(SystemExit, match=r"^Error: ZeroDivisionError: .*\nmine.py, line 7: 1 / 0$"):
        under_manim(load_lesson(write(tmp_path, "1 / 0")), tmp_path)


def test_a_mistake_on_loading_keeps_its_traceback_for_python(tmp_path):
    with pytest.raises(
        UserError, match=r"No module named 'absent'\nmine.py, line 2: import absent"
    ) as raised:
        render(write(tmp_path, top="import absent"))
    assert isinstance(raised.value.__cause__, ModuleNotFoundError)


def test_a_fault_of_our_own_is_not_blamed_on_the_caller(monkeypatch):
    monkeypatch.setattr(Lesson, "say", None)
    monkeypatch.setattr(Lesson, "tell", None)
    with pytest.raises(TypeError):
        render("gd", None, "a.png")
