"""Cutting a video and giving it sound, with no second encoding of its pictures."""

import heapq
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from olsanim.output.encoder import FAST_START
from olsanim.output.sound import SAMPLE_RATE, Samples, Sound, layout_of, mix

# Its start and its end, in seconds.
Span = tuple[float, float]

WHOLE: Span = (0, math.inf)
AUDIO_CODECS = {".mp4": "aac", ".mov": "aac", ".webm": "libopus"}
BITS_PER_CHANNEL = 96_000
# WebM rounds its times to milliseconds.
ROUNDING = 0.001


def cut_clips(film: Path, clips: Mapping[Path, Span]) -> None:
    """Copy each span of the film, with its sound, to a file. The sink must have been cut at its ends."""
    with av.open(film.absolute()) as source:
        has_sound = bool(source.streams.audio)
    length = max(end for _, end in clips.values())
    track = mix([Sound(film.read_bytes(), 0)], length) if has_sound else None
    for target, span in clips.items():
        first, last = (round(time * SAMPLE_RATE) for time in span)
        remux(film, target, span, None if track is None else track[:, first:last])


def remux(film: Path, target: Path, span: Span, track: Samples | None) -> None:
    """Write a span of the film's pictures, interleaved with a sound track so that it can be streamed."""
    suffix = target.suffix.lower()
    with (
        av.open(film.absolute()) as source,
        av.open(target.absolute(), "w", container_options={} if suffix == ".webm" else FAST_START) as output,
    ):
        streams = [_copied_pictures(source, _copy_video_stream(source, output), span)]
        if track is not None:
            audio = output.add_stream(AUDIO_CODECS[suffix], rate=SAMPLE_RATE, layout=layout_of(len(track)))
            assert isinstance(audio, av.AudioStream)
            audio.bit_rate = BITS_PER_CHANNEL * len(track)
            streams.append(_encoded_sound(track, audio))
        for packet in heapq.merge(*streams, key=lambda packet: packet.dts * packet.time_base):
            output.mux(packet)


def _copied_pictures(source: InputContainer, copy: av.VideoStream, span: Span) -> Iterator[Any]:
    start, end = span
    origin = None
    for packet in source.demux(video=0):
        if packet.pts is None or packet.dts is None:
            continue
        if start <= packet.pts * packet.time_base + ROUNDING < end:
            origin = packet.pts if origin is None else origin
            packet.pts -= origin
            packet.dts -= origin
            packet.stream = copy
            yield packet


def _encoded_sound(track: Samples, audio: av.AudioStream) -> Iterator[Any]:
    for first in range(0, track.shape[1], SAMPLE_RATE):
        second = np.ascontiguousarray(track[:, first : first + SAMPLE_RATE])
        frame = av.AudioFrame.from_ndarray(second, "fltp", layout_of(len(track)))
        frame.sample_rate = SAMPLE_RATE
        frame.time_base = Fraction(1, SAMPLE_RATE)
        frame.pts = first
        yield from audio.encode(frame)
    yield from audio.encode(None)


def _copy_video_stream(source: InputContainer, target: OutputContainer) -> av.VideoStream:
    original = source.streams.video[0]
    copy = target.add_stream_from_template(original, opaque=True)
    # WebM records its transparency here.
    copy.metadata.update(
        {key: value for key, value in original.metadata.items() if key.lower() == "alpha_mode"}
    )
    return copy
