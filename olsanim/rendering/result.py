"""What a render hands back: a file that knows how to show itself in a page or a notebook."""

import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from urllib.parse import quote

from olsanim.output.files import data_address
from olsanim.output.manifest import Manifest

VIDEOS = {".mp4": "video/mp4", ".webm": "video/webm", ".mov": "video/quicktime"}
IMAGES = {".gif": "image/gif", ".webp": "image/webp", ".png": "image/png", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class Rendered:
    """A finished file. `note` says what was done to meet a size limit, if anything was."""

    path: Path
    manifest: Manifest = field(repr=False)
    alt: str = field(repr=False)
    note: str = ""

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def embed(self) -> str:
        """One line of Markdown or HTML that puts the file in a page."""
        address = quote(self.path.as_posix())
        if self._suffix in VIDEOS:
            track = quote(self.path.with_suffix(".vtt").as_posix())
            return self._video(address, f'<track kind="captions" src="{track}" srclang="en" label="English">')
        if self._suffix == ".html":
            return self._frame(f'src="{address}"')
        text = re.sub(r"[\\`*_\[\]<>&$|~{}]", r"\\\g<0>", self.alt)
        return f"{'!' if self._suffix in IMAGES else ''}[{text}]({address})"

    def _repr_html_(self) -> str:
        """The file goes into the notebook itself, which therefore plays wherever it is sent."""
        if self._suffix in VIDEOS:
            shown = self._video(self._inline(VIDEOS[self._suffix]))
        elif self._suffix in IMAGES:
            source = self._inline(IMAGES[self._suffix])
            shown = f'<img src="{source}" alt="{escape(self.alt)}" style="max-width: 100%">'
        elif self._suffix == ".html":
            shown = self._frame(f'srcdoc="{escape(self.path.read_text(encoding="utf-8"))}"')
        else:
            shown = f'<a href="{quote(self.path.as_posix())}">{escape(self.path.name)}</a>'
        return shown + (f"<p>{escape(self.note)}</p>" if self.note else "")

    @property
    def _suffix(self) -> str:
        return self.path.suffix.lower()

    def _inline(self, media_type: str) -> str:
        return data_address(media_type, self.path.read_bytes())

    def _video(self, source: str, inside: str = "") -> str:
        look = f'style="max-width: 100%" aria-label="{escape(self.alt)}"'
        return f'<video src="{source}" controls playsinline {look}>{inside}</video>'

    def _frame(self, source: str) -> str:
        style = f"width: 100%; aspect-ratio: {self.manifest.width} / {self.manifest.height}; border: 0"
        return f'<iframe {source} title="{escape(self.alt)}" style="{style}" allowfullscreen></iframe>'
