from pathlib import Path

import nbformat
from nbclient import NotebookClient
from viewers import video_frames

from olsanim import render
from olsanim.course.config import read_course
from olsanim.data import Dataset

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def test_the_notebook_runs_and_shows_its_films(tmp_path):
    notebook = nbformat.read(EXAMPLES / "lecture.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output["data"]["text/html"] for output in outputs if "text/html" in output.get("data", {})]
    shown = [page for page in shown if not page.startswith("<pre")]  # Manim's own messages
    assert [page.split()[0] for page in shown] == ["<video", "<img", "<video"]
    by_manim = shown[2].split('"')[1]
    frames = video_frames(tmp_path / by_manim)
    assert (frames[0] != frames[-1]).any()


def test_every_entry_of_the_course_plays(tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    for entry in read_course(Path("course.toml")).entries:
        options = {"theme": entry.options.get("theme"), "settings": entry.settings or {}, "quality": "l"}
        assert render(entry.lesson, Dataset.load(entry.table), tmp_path / "a.png", **options).manifest.beats
