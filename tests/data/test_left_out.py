"""What was left out reaches the user by every route."""

import json
import shutil

import pytest
from click.testing import CliRunner
from viewers import TINY

import olsanim
from olsanim.cli import olsanim as command
from olsanim.course.config import read_course

SHOPS = "shop,ads,sales\na,1,12\nb,2,\nc,3,21\nd,4,22\ne,5,90\nf,6,31\nTotal,21,176\n"
LEFT_OUT = [
    {"rows": [6], "reason": "skipped as asked"},
    {"rows": [8], "reason": "totals or summaries"},
    {"rows": [3], "reason": "no 'sales'"},
]
SENTENCE = "Left out row 6 (skipped as asked); row 8 (totals or summaries); row 3 (no 'sales')."


@pytest.fixture
def shops(tmp_path):
    (tmp_path / "shops.csv").write_text(SHOPS)
    return tmp_path / "shops.csv"


def run(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False)


def course(folder, keys):
    path = folder / "course.toml"
    path.write_text(f'version = 1\n[[lesson]]\nlesson = "tiny.py"\nquality = "l"\ndata = "shops.csv"\n{keys}')
    return path


def test_fit_says_it_in_words_and_in_json(shops):
    assert SENTENCE in run("fit", shops, "--skip-rows", "e").stdout
    report = json.loads(run("fit", shops, "--skip-rows", 6, "--json").stdout)
    assert (report["left_out"], report["n"], report["dropped"]) == (LEFT_OUT, 4, 1)
    assert {row["row"]: row["row_number"] for row in report["influential"]} == {
        "a": 2,
        "c": 4,
        "d": 5,
        "f": 7,
    }


def test_render_says_it_and_keeps_it(shops, capsys):
    film = olsanim.render(
        TINY, olsanim.Dataset.read(shops, skip_rows=6), shops.with_name("a.mp4"), quality="l"
    )
    assert SENTENCE in capsys.readouterr().err
    assert film.left_out == SENTENCE
    assert json.loads(shops.with_name("a.json").read_text())["fit"]["left_out"] == LEFT_OUT


def test_a_course_says_it_at_every_build_and_on_its_page(shops):
    shutil.copy(TINY, shops.with_name("tiny.py"))
    path = course(shops.parent, "skip_rows = [6]")
    assert f"built. {SENTENCE}" in run("build", path).stderr
    assert f"up to date. {SENTENCE}" in run("build", path).stderr
    assert "row 8 (totals or summaries)" in (shops.parent / "site" / "index.html").read_text()


@pytest.mark.parametrize(
    ("value", "rows"), [("7", ("7",)), ('"2-4"', ("2-4",)), ('[2, "Ohio"]', ("2", "Ohio"))]
)
def test_a_course_takes_rows_as_a_number_a_text_or_a_list(tmp_path, value, rows):
    (entry,) = read_course(course(tmp_path, f"keep_rows = {value}")).entries
    assert entry.table.keep_rows == rows
