"""What a narrator needs of a voice, whether it is a model or the teacher's own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import msgspec

from olsanim.output.sound import Sound

# Seconds of silence before a sound, and at least after it, so that a film can be cut at any beat's end.
LEAD = 0.15
TAIL = 0.3

RECORDING_ENDINGS = (".wav", ".mp3", ".m4a")
MODEL_ENDING = ".onnx"


def config_of(model: Path) -> Path:
    return model.with_name(f"{model.name}.json")


def files_of(voice: Path) -> list[Path]:
    """The recordings in a folder, or a model and its settings. A voice that is given by name has none."""
    if voice.is_dir():
        return sorted(file for file in voice.iterdir() if file.suffix.lower() in RECORDING_ENDINGS)
    return [voice, config_of(voice)] if voice.suffix.lower() == MODEL_ENDING else []


class Utterance(msgspec.Struct, frozen=True):
    """An audio file's bytes, and how long it lasts."""

    content: bytes
    seconds: float

    def heard_from(self, start: float) -> Sound:
        return Sound(self.content, start, length=self.seconds)


@dataclass(frozen=True)
class Motion:
    """One play, at its own length. An elastic one was given none, and is meant to fill its sentence.

    One that is meant for silence is a wait, or comes after `finish_reading`.
    """

    seconds: float
    is_elastic: bool
    is_for_silence: bool


@dataclass(frozen=True)
class Passage:
    """A caption as it is spoken, with the motions that illustrate it.

    `place` counts a beat's passages from 0. What plays before its first caption is a passage with no words.
    """

    beat: str
    place: int
    words: str
    speed: float
    motions: list[Motion] = field(default_factory=list)


@dataclass(frozen=True)
class Delivery:
    """When a passage's words end and the next may begin, by the lesson's clock, and any new sound."""

    end: float
    next_start: float
    sound: Sound | None = None


class Voice(Protocol):
    # Whether it runs on regardless, so that the picture can add no pauses of its own.
    keeps_own_time: bool
    files: list[str]

    def prepare(self, passages: Sequence[Passage]) -> None:
        """Do whatever is slow or may fail, before any frame is drawn."""

    def deliver(self, passage: Passage, now: float) -> Delivery | None: ...
