"""What GIF and WebP share: only the frames that differ, and a hold before the loop starts again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from olsanim.output.sink import Patch, Pixels
from olsanim.output.sound import Sound

# GIF counts in hundredths of a second, and browsers slow down a delay of one hundredth.
FASTEST_RATE = 50
HOLD_SECONDS = 2


@dataclass(frozen=True)
class Change:
    """From frame `index` on, the picture has `pixels` inside `patch`."""

    index: int
    patch: Patch
    pixels: Pixels


class LoopSink:
    """Passes on the part of each frame that differs from the one before."""

    def __init__(self, keep: Callable[[Change], None]) -> None:
        self.frames = 0
        self._keep = keep

    def write(self, pixels: Pixels, changed: Sequence[Patch]) -> None:
        if self.frames == 0:
            changed = [(0, 0, pixels.shape[1], pixels.shape[0])]
        if changed:
            lefts, tops, rights, bottoms = zip(*changed, strict=True)
            left, top, right, bottom = patch = min(lefts), min(tops), max(rights), max(bottoms)
            self._keep(Change(self.frames, patch, pixels[top:bottom, left:right]))
        self.frames += 1

    def cut(self) -> None:
        """A loop is never cut into clips."""

    def set_soundtrack(self, sounds: Sequence[Sound]) -> None:
        """A loop has no room for sound."""
