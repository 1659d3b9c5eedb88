"""From a lesson and a table to a finished file. The heavy imports wait until the request has been checked."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from olsanim.rendering.options import Options
from olsanim.rendering.request import Request
from olsanim.rendering.result import Rendered

if TYPE_CHECKING:
    from olsanim.data import Dataset
    from olsanim.stage.lesson import Lesson


def render(
    lesson: str | os.PathLike[str] | type[Lesson],
    data: Dataset | str | os.PathLike[str] | None = None,
    output: str | Path | None = None,
    **options: Any,
) -> Rendered:
    """Render a lesson to `output`, whose suffix picks the format. The result plays inline in a notebook.

    `lesson` is a name such as "gd", a .py file or a Lesson subclass. `data` is a Dataset, a file or the name
    of a built-in table; without it the lesson uses its own. `output` is renders/LESSON.mp4 unless given.

    Each option of `olsanim render` is a keyword of the same name, except that --beat is `beats`, and --set is
    `settings`, a mapping. `theme` may also be a Theme.
    """
    return _reported(Request.for_render(lesson, output, Options(**options)).run(data))


def sheet(
    lesson: str | os.PathLike[str] | type[Lesson],
    data: Dataset | str | os.PathLike[str] | None = None,
    output: str | Path | None = None,
    **options: Any,
) -> Rendered:
    """Put the last frame of every beat on one PNG, or with `every`, a frame every so many seconds."""
    return _reported(Request.for_sheet(lesson, output, Options(**options)).run(data))


def _reported(rendered: Rendered) -> Rendered:
    for remark in filter(None, (rendered.left_out, rendered.note)):
        print(remark, file=sys.stderr)
    return rendered
