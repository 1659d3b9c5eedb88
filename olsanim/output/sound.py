"""Sounds placed in time, and mixing them into one track."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from olsanim.errors import UserError

SAMPLE_RATE = 48_000

# Channels × samples, from −1 to 1.
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Sound:
    """An audio file's bytes, heard from `start` for up to `length` seconds, beginning `skip` seconds in.

    `gain` changes its level, and `background_gain` that of earlier sounds while it plays. Both are in dB.
    """

    content: bytes = field(repr=False)
    start: float
    skip: float = 0.0
    length: float = math.inf
    gain: float = 0.0
    background_gain: float = 0.0

    @classmethod
    def read(cls, path: Path, start: float, *, gain: float = 0.0, background_gain: float = 0.0) -> "Sound":
        """The file is read at once, so it may then be removed."""
        content = path.read_bytes()
        try:
            with av.open(io.BytesIO(content), "r") as container:
                next(container.decode(audio=0))
        except (av.FFmpegError, OSError, IndexError, StopIteration) as error:
            raise UserError(f"{path.name} has no sound that can be read. Give a WAV or MP3 file.") from error
        return cls(content, start, gain=gain, background_gain=background_gain)

    def samples(self) -> Samples:
        """The part that is heard, in mono or stereo."""
        first = round(self.skip * SAMPLE_RATE)
        last = None if math.isinf(self.length) else first + round(self.length * SAMPLE_RATE)
        with av.open(io.BytesIO(self.content), "r") as container:
            channels = min(container.streams.audio[0].channels, 2)
            resampler = av.AudioResampler("fltp", layout_of(channels), SAMPLE_RATE)
            frames = []
            decoded = 0
            for frame in container.decode(audio=0):
                frames += resampler.resample(frame)
                decoded += frame.samples * SAMPLE_RATE // frame.sample_rate
                if last is not None and decoded > last + SAMPLE_RATE:
                    break
            frames += resampler.resample(None)
        whole = np.hstack([frame.to_ndarray() for frame in frames], dtype=np.float32)
        return whole[:, first:last] * _amplitude(self.gain)


def mix(sounds: Sequence[Sound], seconds: float) -> Samples:
    """One track of exactly this length. It is mono unless a sound is not."""
    track = np.zeros((1, round(seconds * SAMPLE_RATE)), np.float32)
    for sound in sounds:
        samples = sound.samples()
        if len(samples) > len(track):
            track = track.repeat(2, axis=0)
        first = round(sound.start * SAMPLE_RATE)
        under = track[:, first : first + samples.shape[1]]
        under *= _amplitude(sound.background_gain)
        under += samples[:, : under.shape[1]]
    return track.clip(-1, 1, out=track)


def layout_of(channels: int) -> str:
    return "mono" if channels == 1 else "stereo"


def _amplitude(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))
