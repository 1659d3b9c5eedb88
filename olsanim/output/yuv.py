"""BT.709 4:2:0 pictures, converted again only where the drawing changed."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from olsanim.output.sink import Patch, Pixels

# Patches grow to multiples of this. A converter is slow to change size, and few sizes need few converters.
GRID = 32
# From version 17 PyAV converts on several threads, which costs more than it saves for small pieces.
ONE_THREAD: dict[str, Any] = {"threads": 1} if int(av.__version__.partition(".")[0]) >= 17 else {}

Piece = tuple[int, int, Pixels]


class YuvPicture:
    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        buffer = np.zeros((height * 3 // 2, width), np.uint8)
        self._planes = (buffer[:height], *buffer[height:].reshape(2, height // 2, width // 2))
        self._frame = av.VideoFrame.from_numpy_buffer(buffer, "yuv420p")
        self._converter_for = lru_cache(48)(lambda _shape: VideoReformatter())
        self._pieces: list[Piece] = []

    def update(self, pixels: Pixels, changed: Sequence[Patch]) -> None:
        """Copy what changed, and leave its conversion to the encoder's thread, which has the time."""
        for left, top, right, bottom in changed:
            left, top = left - left % GRID, top - top % GRID
            right, bottom = (
                min(right + -right % GRID, self._width),
                min(bottom + -bottom % GRID, self._height),
            )
            if left < right and top < bottom:
                self._pieces.append((left, top, pixels[top:bottom, left:right].copy()))

    def take(self) -> tuple[Callable[[], av.VideoFrame], float]:
        """The picture as it now stands, and the share of a frame's pixels that it holds until it is made."""
        pieces = self._pieces
        self._pieces = []
        area = sum(drawn[..., 0].size for _, _, drawn in pieces)
        return partial(self._convert, pieces), area / (self._width * self._height)

    def _convert(self, pieces: list[Piece]) -> av.VideoFrame:
        for left, top, drawn in pieces:
            converted = self._converter_for(drawn.shape).reformat(
                av.VideoFrame.from_numpy_buffer(drawn, "bgra"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                # Averaging reads no neighbouring rows, so the pieces leave no seams.
                interpolation=Interpolation.AREA,
                **ONE_THREAD,
            )
            for whole, part, shift in zip(self._planes, converted.planes, (0, 1, 1), strict=True):
                x, y, width, height = left >> shift, top >> shift, part.width, part.height
                rows = np.frombuffer(memoryview(part), np.uint8).reshape(height, -1)
                whole[y : y + height, x : x + width] = rows[:, :width]
        return self._frame
