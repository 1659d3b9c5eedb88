"""From the lesson's clock, which runs through beats that are left out, to the film's."""

from collections.abc import Iterator
from dataclasses import replace

from olsanim.output.manifest import Cue
from olsanim.output.sound import Sound

# Seconds. Less than one sample of sound, and more than the rounding of a sum of run times.
_INSTANT = 1e-6


class Edit:
    """The stretches of the lesson that were filmed. Sounds and subtitles are cut where the picture is."""

    def __init__(self) -> None:
        self._stretches: list[tuple[float, float]] = []

    def keep(self, start: float, end: float) -> None:
        if self._stretches and start - self._stretches[-1][1] < _INSTANT:
            start, _ = self._stretches.pop()
        self._stretches.append((start, end))

    def sound(self, sound: Sound) -> Iterator[Sound]:
        for start, skipped, length in self._pieces(sound.start, sound.start + sound.length):
            yield replace(sound, start=start, skip=sound.skip + skipped, length=length)

    def cue(self, cue: Cue) -> Iterator[Cue]:
        for start, _, length in self._pieces(cue.start, cue.end):
            yield Cue(start, start + length, cue.text)

    def _pieces(self, start: float, end: float) -> Iterator[tuple[float, float, float]]:
        """Each filmed part of a span: its time in the film, how far into the span it is, and its length."""
        filmed = 0.0
        for kept_start, kept_end in self._stretches:
            first = max(start, kept_start)
            length = min(end, kept_end) - first
            if length > _INSTANT:
                yield filmed + first - kept_start, first - start, length
            filmed += kept_end - kept_start
