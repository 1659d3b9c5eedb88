"""Opening a film for writing, and the edits that need no second encoding."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer

from olsanim.errors import UserError
from olsanim.output.files import atomic
from olsanim.output.gif import open_gif
from olsanim.output.sink import FrameSink
from olsanim.output.video import FAST_START, open_video
from olsanim.output.webp import open_webp

OPENERS = {".mp4": open_video, ".webm": open_video, ".mov": open_video, ".gif": open_gif, ".webp": open_webp}
AUDIO_CODECS = {".mp4": "aac", ".mov": "aac", ".webm": "libopus"}
# WebM rounds its times to milliseconds.
ROUNDING = 0.001


@contextmanager
def open_film(
    path: Path, *, width: int, height: int, frame_rate: float, transparent: bool = False
) -> Iterator[FrameSink]:
    """Yield a sink for the frames. The suffix picks the format, and `path` changes only on success."""
    suffix = path.suffix.lower()
    if suffix not in OPENERS:
        raise UserError(f"{path.name} is not a kind of film. End its name with one of {', '.join(OPENERS)}.")
    if transparent and suffix == ".mp4":
        raise UserError("MP4 cannot be transparent. Write .webm, .mov or .webp instead.")
    with (
        atomic(path) as draft,
        OPENERS[suffix](
            draft, width=width, height=height, frame_rate=frame_rate, transparent=transparent
        ) as sink,
    ):
        yield sink


def cut_clip(film: Path, target: Path, start: float, end: float) -> None:
    """Copy the frames from `start` up to `end`, in seconds. The sink must have been cut at both."""
    if film.suffix.lower() not in AUDIO_CODECS:
        raise UserError(f"{film.name} cannot be cut into clips. Render an MP4, WebM or MOV instead.")
    with atomic(target) as draft, av.open(film.absolute()) as source, _rewriting(draft) as clip:
        video = source.streams.video[0]
        assert video.time_base
        copy = _copy_video_stream(source, clip)
        origin = None
        for packet in source.demux(video):
            if packet.pts is None or packet.dts is None:
                continue
            if start <= packet.pts * video.time_base + ROUNDING < end:
                origin = packet.pts if origin is None else origin
                packet.pts, packet.dts, packet.stream = packet.pts - origin, packet.dts - origin, copy
                clip.mux(packet)


def add_audio(film: Path, wav: Path) -> None:
    """Give the film a sound track. GIF and WebP have no room for one, and stay as they are."""
    codec = AUDIO_CODECS.get(film.suffix.lower())
    if codec is None:
        return
    with (
        atomic(film) as draft,
        av.open(film.absolute()) as silent,
        av.open(wav.absolute()) as sound,
        _rewriting(draft) as mixed,
    ):
        video = _copy_video_stream(silent, mixed)
        audio = mixed.add_stream(codec, rate=48_000)
        assert isinstance(audio, av.AudioStream)
        for frame in sound.decode(audio=0):
            mixed.mux(audio.encode(frame))
        mixed.mux(audio.encode(None))
        for packet in silent.demux(video=0):
            if packet.dts is not None:
                packet.stream = video
                mixed.mux(packet)


def _copy_video_stream(source: InputContainer, target: OutputContainer) -> av.VideoStream:
    original = source.streams.video[0]
    copy = target.add_stream_from_template(original, opaque=True)
    # WebM records its transparency here.
    copy.metadata.update(
        {key: value for key, value in original.metadata.items() if key.lower() == "alpha_mode"}
    )
    return copy


def _rewriting(path: Path) -> OutputContainer:
    return av.open(path, "w", container_options={} if path.suffix.lower() == ".webm" else FAST_START)
