"""The course's folder: a subfolder an entry, and the page that shows them all."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from olsanim.course.syllabus import Entry, Syllabus
from olsanim.errors import UserError
from olsanim.output.files import atomic, data_address, write_text
from olsanim.output.summary import left_out_sentence
from olsanim.output.templating import fill
from olsanim.rendering.sizes import format_bytes

STAMP = ".olsanim-built.json"
SIGNATURE = b'<meta name="generator" content="olsanim course">'


class Site:
    def __init__(self, syllabus: Syllabus) -> None:
        self._syllabus = syllabus
        if syllabus.page.exists() and SIGNATURE not in syllabus.page.read_bytes():
            raise UserError(
                f"{syllabus.page} was not written by olsanim. Give the course an `output` folder of its own."
            )

    def is_current(self, entry: Entry, fingerprint: str) -> bool:
        stamp = self._stamp(entry)
        return stamp["fingerprint"] == fingerprint and all(
            (path := self._folder(entry) / name).is_file() and path.stat().st_size == size
            for name, size in stamp["files"].items()
        )

    def store(self, entry: Entry, fingerprint: str, files: Mapping[str, bytes]) -> None:
        folder, earlier = self._folder(entry), self._stamp(entry)["files"]
        sizes = {name: len(content) for name, content in files.items()}
        for name in files.keys() - earlier.keys():
            if (folder / name).exists():
                raise UserError(f"{folder / name} was not written by this course. Move it, or change `name`.")
        # Claimed first and vouched for last, so that an interrupted entry is rendered again.
        write_text(folder / STAMP, json.dumps({"fingerprint": None, "files": earlier | sizes}))
        for name, content in files.items():
            with atomic(folder / name) as draft:
                draft.write_bytes(content)
        for name in earlier.keys() - files.keys():
            (folder / Path(name).name).unlink(missing_ok=True)
        write_text(folder / STAMP, json.dumps({"fingerprint": fingerprint, "files": sizes}))

    def left_out(self, entry: Entry) -> str:
        """A sentence on the rows that a stored entry does not use. Empty if there are none."""
        return left_out_sentence(self._manifest(entry)["fit"])

    def write_page(self, entries: Sequence[Entry]) -> None:
        lessons = [self._describe(entry) for entry in entries]
        write_text(self._syllabus.page, fill("course.html", course=self._syllabus, lessons=lessons))

    def _folder(self, entry: Entry) -> Path:
        return self._syllabus.output / entry.name

    def _stamp(self, entry: Entry) -> dict[str, Any]:
        path = self._folder(entry) / STAMP
        return dict(json.loads(path.read_bytes())) if path.exists() else {"fingerprint": None, "files": {}}

    def _manifest(self, entry: Entry) -> dict[str, Any]:
        return dict(json.loads((self._folder(entry) / f"{entry.name}.json").read_bytes()))

    def _describe(self, entry: Entry) -> dict[str, Any]:
        folder = self._folder(entry)
        manifest = self._manifest(entry)
        subtitles = folder / f"{entry.name}.vtt"
        downloads = [*(folder / name for name in entry.deliverables), subtitles]
        return {
            "name": entry.name,
            "title": entry.title or manifest["title"],
            "poster": entry.poster,
            "manifest": manifest,
            "left_out": left_out_sentence(manifest["fit"]),
            # Inline, because a page opened from disk may not fetch a track.
            "subtitles": data_address("text/vtt", subtitles.read_bytes()),
            "downloads": [
                (path.name, path.suffix[1:], format_bytes(path.stat().st_size)) for path in downloads
            ],
        }
