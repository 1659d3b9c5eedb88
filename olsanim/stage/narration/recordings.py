"""The teacher's own voice: a folder with a recording for each beat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import av
import numpy as np

from olsanim.errors import UserError
from olsanim.output.sound import SAMPLE_RATE, Sound
from olsanim.stage.narration.mastering import Speech, loudness, mastered, utterance_of
from olsanim.stage.narration.pauses import sentence_starts
from olsanim.stage.narration.voice import (
    LEAD,
    RECORDING_ENDINGS,
    TAIL,
    Delivery,
    Passage,
    Utterance,
    files_of,
)

LONGEST_MINUTES = 10


@dataclass(frozen=True)
class _Take:
    """A beat's recording. `ends` has the second at which each passage ends, by its place in the beat."""

    utterance: Utterance
    ends: dict[int, float]


class Recordings:
    """A recording starts with its beat's first caption, and is played whole."""

    keeps_own_time = True

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._found = files_of(folder)
        except OSError as error:
            raise UserError(f"Cannot read {folder}: {error.strerror}.") from error
        self.files = [str(file) for file in self._found]
        self._takes: dict[str, _Take] = {}
        self._starts: dict[str, float] = {}

    def prepare(self, passages: Sequence[Passage]) -> None:
        beats = list(dict.fromkeys(passage.beat for passage in passages))
        files = {beat: self._file_of(beat) for beat in beats}
        if missing := [beat for beat in beats if not files[beat]]:
            names = ", ".join(missing[0] + ending for ending in RECORDING_ENDINGS)
            raise UserError(
                f"{self._folder} has no recording for {', '.join(missing)}. "
                f"Name each after its beat ({names}), or leave the beat out with --skip."
            )
        for beat, file in files.items():
            assert file is not None
            self._takes[beat] = _take(_read(file), [passage for passage in passages if passage.beat == beat])

    def deliver(self, passage: Passage, now: float) -> Delivery | None:
        take = self._takes.get(passage.beat)
        if take is None or passage.place not in take.ends:
            return None
        sound = None if passage.beat in self._starts else take.utterance.heard_from(now + LEAD)
        end = self._starts.setdefault(passage.beat, now + LEAD) + take.ends[passage.place]
        return Delivery(end, end + (TAIL if passage.place == max(take.ends) else 0), sound)

    def _file_of(self, beat: str) -> Path | None:
        files = [file for file in self._found if file.stem.casefold() == beat.casefold()]
        if len(files) > 1:
            names = " and ".join(file.name for file in files)
            raise UserError(f"{self._folder} has both {names}. Keep one recording for each beat.")
        return files[0] if files else None


def _take(speech: Speech, passages: Sequence[Passage]) -> _Take:
    utterance = utterance_of(speech)
    spoken = [passage for passage in passages if passage.words]
    if not spoken:
        return _Take(utterance, {0: utterance.seconds})
    starts = sentence_starts(speech, [passage.words for passage in spoken])
    ends = [*(start - LEAD for start in starts), utterance.seconds]
    return _Take(utterance, {passage.place: end for passage, end in zip(spoken, ends, strict=True)})


def _read(file: Path) -> Speech:
    longest = 60 * LONGEST_MINUTES
    try:
        channels = replace(Sound.read(file, 0), length=longest + 1).samples()
    except (OSError, av.FFmpegError) as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Save the recording again.") from error
    if channels.shape[1] > longest * SAMPLE_RATE:
        raise UserError(f"{file} lasts over {LONGEST_MINUTES} minutes. Give each beat only its own part.")
    speech: Speech = channels.mean(axis=0)
    if not np.isfinite(speech).all() or not np.isfinite(loudness(speech)):
        raise UserError(f"{file} is silent. Check the microphone, and record it again.")
    return mastered(speech)
