"""Opening a film or a loop for writing. Every command's frames and sounds reach their file through here."""

from contextlib import AbstractContextManager
from pathlib import Path

from olsanim.errors import UserError
from olsanim.output.gif import open_gif
from olsanim.output.sink import FrameSink
from olsanim.output.video import open_video
from olsanim.output.webp import open_webp

OPENERS = {".mp4": open_video, ".webm": open_video, ".mov": open_video, ".gif": open_gif, ".webp": open_webp}


def open_film(
    path: Path, *, width: int, height: int, frame_rate: float, transparent: bool = False
) -> AbstractContextManager[FrameSink]:
    """A sink for the frames and sounds. The suffix picks the format."""
    suffix = path.suffix.lower()
    if suffix not in OPENERS:
        raise UserError(f"{path.name} is not a kind of film. End its name with one of {', '.join(OPENERS)}.")
    if transparent and suffix == ".mp4":
        raise UserError("MP4 cannot be transparent. Write .webm, .mov or .webp instead.")
    return OPENERS[suffix](path, width=width, height=height, frame_rate=frame_rate, transparent=transparent)
