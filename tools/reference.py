"""Write docs/lessons.md from the lessons' own docstrings and settings: `python -m tools.reference`."""

import inspect
from pathlib import Path

from olsanim.catalogue import all_lessons
from olsanim.cli.listing import as_typed
from olsanim.stage.lesson import Lesson

PAGE = Path(__file__).resolve().parents[1] / "docs" / "lessons.md"
OPENING = """\
# The lessons

In course order. `olsanim render NAME [DATA]` renders one, `--beat NAME` picks beats, and
`--set KEY=VALUE` changes a setting. `python -m tools.reference` writes this page from the code.
"""


def page() -> str:
    return "\n".join([OPENING, *(_section(name, lesson) for name, lesson in all_lessons().items())])


def _section(name: str, lesson: type[Lesson]) -> str:
    lines = [
        f"## {name}\n",
        f"**{lesson.display_title()}.** {lesson.summary()} Its own table is `{lesson.default_data}`.\n",
        f"![{lesson.summary()}](../renders/gallery/{name}.png)\n",
        "| Beat | What it shows |\n|---|---|",
        *(f"| `{beat}` | {inspect.getdoc(getattr(lesson, beat))} |" for beat in lesson.beat_names()),
    ]
    if settings := lesson.settings().values():
        lines.append("\n| Setting | Value | Default | Meaning |\n|---|---|---|---|")
        lines += [f"| `{s.name}` | {s.kind} | {as_typed(s.default)} | {s.help} |" for s in settings]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
