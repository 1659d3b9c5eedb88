"""MP4, WebM and QuickTime: every frame at a constant rate, with a keyframe at each beat."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace

from olsanim.output.encoder import Codec, Encoder, open_encoder
from olsanim.output.pixels import to_rgba
from olsanim.output.sink import FrameSink, Patch, Pixels
from olsanim.output.yuv import YuvPicture

BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709", "color_range": "tv"}
FAST_START = {"movflags": "+faststart"}

H264 = Codec(
    "libx264",
    "yuv420p",
    {
        **BT709,
        "preset": "ultrafast",
        "profile": "high",
        "forced-idr": "1",
        "x264-params": "qp=23:cabac=1:8x8dct=1:keyint=600:threads=1",
    },
    FAST_START,
)
VP9 = Codec(
    "libvpx-vp9",
    "yuv420p",
    {
        **BT709,
        "deadline": "realtime",
        "cpu-used": "8",
        "row-mt": "1",
        "lag-in-frames": "0",
        "tune-content": "screen",
        "static-thresh": "1",
        "crf": "28",
        "b": "0",
        "g": "600",
    },
)
QUICKTIME_ANIMATION = Codec("qtrle", "argb", {"g": "600"}, FAST_START)

OPAQUE = {".mp4": H264, ".mov": H264, ".webm": VP9}
WITH_ALPHA = {".mov": QUICKTIME_ANIMATION, ".webm": replace(VP9, pixel_format="yuva420p")}

Converter = Callable[[Pixels, Sequence[Patch]], av.VideoFrame]


class VideoSink:
    def __init__(self, encoder: Encoder, convert: Converter) -> None:
        self._encoder, self._convert = encoder, convert
        self._frame: av.VideoFrame | None = None
        self._index = 0
        self._opens_beat = False

    def write(self, pixels: Pixels, changed: Sequence[Patch]) -> None:
        if self._frame is None:
            self._frame = self._convert(pixels, [(0, 0, pixels.shape[1], pixels.shape[0])])
        elif changed:
            self._frame = self._convert(pixels, changed)
        self._encoder.put(self._frame, self._index, key=self._opens_beat)
        self._index += 1
        self._opens_beat = False

    def cut(self) -> None:
        self._opens_beat = True


@contextmanager
def open_video(
    path: Path, *, width: int, height: int, frame_rate: float, transparent: bool
) -> Iterator[FrameSink]:
    codec = (WITH_ALPHA if transparent else OPAQUE)[path.suffix.lower()]
    # 4:2:0 needs even sizes, so an odd one loses its last row or column.
    width, height = width // 2 * 2, height // 2 * 2

    def with_alpha(pixels: Pixels, _changed: Sequence[Patch]) -> av.VideoFrame:
        frame = av.VideoFrame.from_numpy_buffer(to_rgba(pixels[:height, :width]), "rgba")
        if codec.pixel_format == "argb":
            return frame.reformat(format="argb")
        return frame.reformat(
            format=codec.pixel_format, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )

    with open_encoder(path, codec, (width, height), frame_rate) as encoder:
        yield VideoSink(encoder, with_alpha if transparent else YuvPicture(width, height).update)
