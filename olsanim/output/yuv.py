"""BT.709 4:2:0 pictures, converted again only where the drawing changed."""

from collections.abc import Sequence

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from olsanim.output.sink import Patch, Pixels

TILE_WIDTH, TILE_HEIGHT = 320, 90


class YuvPicture:
    """Keeps the converted picture, in tiles of one size: the converter is slow to change size."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._tile_width, self._tile_height = min(TILE_WIDTH, width), min(TILE_HEIGHT, height)
        self._buffer = np.zeros((height * 3 // 2, width), np.uint8)
        self._planes = (self._buffer[:height], *self._buffer[height:].reshape(2, height // 2, width // 2))
        self._reformatter = VideoReformatter()

    def update(self, pixels: Pixels, changed: Sequence[Patch]) -> av.VideoFrame:
        for left, top in self._tiles(changed):
            self._convert(pixels, left, top)
        return av.VideoFrame.from_numpy_buffer(self._buffer.copy(), "yuv420p")

    def _tiles(self, changed: Sequence[Patch]) -> set[tuple[int, int]]:
        """Corners of the tiles under the patches. The last of a row or column overlaps its neighbour."""
        across, down = self._tile_width, self._tile_height
        return {
            (min(x, self._width - across), min(y, self._height - down))
            for left, top, right, bottom in changed
            for y in range(max(top, 0) // down * down, min(bottom, self._height), down)
            for x in range(max(left, 0) // across * across, min(right, self._width), across)
        }

    def _convert(self, pixels: Pixels, left: int, top: int) -> None:
        drawn = pixels[top : top + self._tile_height, left : left + self._tile_width]
        tile = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(drawn, "bgra"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            # Averaging reads no neighbouring rows, so the tiles leave no seams.
            interpolation=Interpolation.AREA,
            threads=1,
        )
        for whole, part, shift in zip(self._planes, tile.planes, (0, 1, 1), strict=True):
            x, y, width, height = left >> shift, top >> shift, part.width, part.height
            rows = np.frombuffer(memoryview(part), np.uint8).reshape(height, -1)
            whole[y : y + height, x : x + width] = rows[:, :width]
