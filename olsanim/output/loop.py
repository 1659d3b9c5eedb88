"""What GIF and WebP share: a rate that browsers keep, and a hold before the loop starts again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from olsanim.output.sink import Patch, Pixels

# GIF counts in hundredths of a second, and browsers slow down a delay of one hundredth.
BROWSER_RATES = (10, 20, 25, 50)
HOLD_SECONDS = 2


def browser_rate(frame_rate: float) -> int:
    """The fastest safe rate that needs no frames invented."""
    return max((rate for rate in BROWSER_RATES if rate <= frame_rate), default=BROWSER_RATES[0])


@dataclass(frozen=True)
class Change:
    """From frame `index` on, the picture has `pixels` inside `patch`."""

    index: int
    patch: Patch
    pixels: Pixels


class LoopSink:
    """Retimes frames to a browser's rate, and passes on only those that differ from the one before."""

    def __init__(self, frame_rate: float, keep: Callable[[Change], None]) -> None:
        self.rate = browser_rate(frame_rate)
        self.frames = 0
        self._ratio = self.rate / frame_rate
        self._keep = keep
        self._received = 0
        self._latest: Pixels | None = None
        self._unsent: list[Patch] = []

    def write(self, pixels: Pixels, changed: Sequence[Patch]) -> None:
        if self._latest is None:
            self._latest = pixels.copy()
            self._unsent = [(0, 0, pixels.shape[1], pixels.shape[0])]
        for left, top, right, bottom in changed:
            self._latest[top:bottom, left:right] = pixels[top:bottom, left:right]
        self._unsent += changed
        self._received += 1
        due = ceil(self._received * self._ratio - 1e-9)
        if due > self.frames:
            self._send()
            self.frames = due

    def cut(self) -> None:
        """A loop is never cut into clips."""

    def finish(self) -> None:
        """Pass on the last picture, which retiming may have stepped over."""
        if self._unsent:
            self._send()
            self.frames += 1

    def _send(self) -> None:
        if self._latest is not None and self._unsent:
            lefts, tops, rights, bottoms = zip(*self._unsent, strict=True)
            left, top, right, bottom = patch = min(lefts), min(tops), max(rights), max(bottoms)
            self._keep(Change(self.frames, patch, self._latest[top:bottom, left:right]))
            self._unsent = []
