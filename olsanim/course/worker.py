"""The process that renders one entry. Its last line on standard error says why it failed."""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

from olsanim.course.config import Entry
from olsanim.data import Dataset, Table
from olsanim.errors import UserError
from olsanim.rendering.formats import render_format
from olsanim.rendering.job import RenderJob
from olsanim.rendering.options import Options
from olsanim.rendering.writing import write_output


def render_entry(entry: Entry, folder: Path) -> None:
    options = Options(**entry.options, settings=entry.settings or {})
    paths = [folder / name for name in entry.deliverables]
    formats = {path: render_format(path, options) for path in paths}
    if entry.table.source is None and entry.table != Table():
        raise UserError("`x`, `y` and the reading keys need `data`: name a file or a built-in table.")
    data = Dataset.load(entry.table) if entry.table.source else None
    job = RenderJob(entry.lesson, data, options)
    for path, kind in formats.items():
        # The subtitles and chapters on the page are the MP4's, which comes first.
        write_output(job, path, kind if path == paths[0] else replace(kind, has_sidecars=False))
    poster = folder / entry.poster
    job.options = replace(options, quality="m", max_size=None)
    write_output(job, poster, render_format(poster, options))


if __name__ == "__main__":
    try:
        render_entry(*pickle.load(sys.stdin.buffer))
    except UserError as error:
        sys.exit(" ".join(str(error).split()))
