"""Keeping a beat's motions in time with its voice."""

from collections import Counter
from collections.abc import Callable, Sequence

from olsanim.stage.narration.voice import Delivery, Motion, Passage, Voice
from olsanim.stage.timing import STRETCH_LIMITS

# A motion's length, as a multiple of its own. A model can wait for the picture, and a recording cannot.
SHORTEST = 0.6
SHORTEST_FOR_A_RECORDING = 0.25
LONGEST = 1.5
LONGEST_IF_ELASTIC = STRETCH_LIMITS[1] / STRETCH_LIMITS[0]


class Narrator:
    """Follows a lesson's passages. With no voice it only notes them, which is a rehearsal.

    A sentence's motions are fitted to it together, so the narrator must have met them all in `rehearsed`.
    """

    def __init__(
        self, spoken: Callable[[str], str], voice: Voice | None = None, rehearsed: Sequence[Passage] = ()
    ) -> None:
        self._spoken = spoken
        self.voice = voice
        self.passages: list[Passage] = []
        self.delivery: Delivery | None = None
        self._rehearsed = {(passage.beat, passage.place): passage.motions for passage in rehearsed}
        self._counts: Counter[str] = Counter()
        self._is_speaking = False

    @property
    def keeps_own_time(self) -> bool:
        return self.voice is not None and self.voice.keeps_own_time

    def has_begun(self, beat: str) -> bool:
        return beat in self._counts

    def begin_passage(self, beat: str, markup: str, now: float, speed: float) -> Delivery | None:
        words = self._spoken(markup)
        passage = Passage(beat, self._counts[beat], words if any(map(str.isalnum, words)) else "", speed)
        self._counts[beat] += 1
        self.passages.append(passage)
        self._is_speaking = True
        self.delivery = self.voice.deliver(passage, now) if self.voice else None
        return self.delivery

    def end_passage(self) -> None:
        """Whatever plays next is meant to come after the sentence."""
        self._is_speaking = False

    def note_motion(self, seconds: float, *, is_elastic: bool, is_wait: bool) -> None:
        self.passages[-1].motions.append(Motion(seconds, is_elastic, is_wait or not self._is_speaking))

    def stretch(self, now: float) -> float:
        """By how much to lengthen the next motion, for those of this passage to end with its words."""
        motions = self._motions_to_come()
        if not (motions and self.delivery):
            return 1.0
        seconds = self.delivery.end - now
        if self.keeps_own_time:
            return max(_stretch_of_first(motions, seconds), SHORTEST_FOR_A_RECORDING)
        if motions[0].is_for_silence:
            return 1.0
        return max(_stretch_of_first([one for one in motions if not one.is_for_silence], seconds), SHORTEST)

    def time_to_reserve(self) -> float:
        """A recording leaves no silence after a sentence, so what is still to play must borrow from it."""
        return sum(motion.seconds for motion in self._motions_to_come()) if self.keeps_own_time else 0.0

    def _motions_to_come(self) -> Sequence[Motion]:
        if not self.passages:
            return ()
        passage = self.passages[-1]
        return self._rehearsed.get((passage.beat, passage.place), [])[len(passage.motions) :]


def _stretch_of_first(motions: Sequence[Motion], seconds: float) -> float:
    """All shrink alike when time is short. Time to spare goes to the elastic ones, if there are any."""
    whole = sum(motion.seconds for motion in motions)
    elastic = sum(motion.seconds for motion in motions if motion.is_elastic)
    if seconds < whole or not elastic:
        return min(seconds / whole, LONGEST)
    return min(1 + (seconds - whole) / elastic, LONGEST_IF_ELASTIC) if motions[0].is_elastic else 1.0
