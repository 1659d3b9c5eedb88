"""GIF in two passes: frames wait on disk until the palette has been chosen from a sample of them."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import av
import numpy as np
from numpy.typing import NDArray

from olsanim.output.encoder import Codec, open_encoder
from olsanim.output.loop import HOLD_SECONDS, Change, LoopSink
from olsanim.output.palette import CLEAR, Census, Colours, Palette
from olsanim.output.pixels import to_rgba
from olsanim.output.sink import FrameSink, Patch, Pixels

SAMPLED_FRAMES = 60
GIF = Codec("gif", "pal8", container_options={"loop": "0", "final_delay": str(HOLD_SECONDS * 100)})


class Spool:
    """Changes, compressed without loss into a file, so that memory does not grow with the film."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._entries: list[tuple[int, Patch, tuple[int, ...], int]] = []

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, change: Change) -> None:
        size = self._file.write(zlib.compress(change.pixels.tobytes(), 1))
        self._entries.append((change.index, change.patch, change.pixels.shape, size))

    def __iter__(self) -> Iterator[Change]:
        self._file.seek(0)
        for index, patch, shape, size in self._entries:
            pixels = np.frombuffer(zlib.decompress(self._file.read(size)), np.uint8)
            yield Change(index, patch, pixels.reshape(shape))


@contextmanager
def open_gif(
    path: Path, *, width: int, height: int, frame_rate: float, transparent: bool
) -> Iterator[FrameSink]:
    with TemporaryFile(dir=path.parent) as file:
        spool = Spool(file)
        sink = LoopSink(spool.add)
        yield sink
        palette = _choose_palette(spool, width, height, transparent)
        indices = np.zeros((height, width), np.uint8)
        with open_encoder(path, GIF, (width, height), frame_rate) as encoder:
            for change in spool:
                left, top, right, bottom = change.patch
                patch = palette.index(_colours(change.pixels, transparent))
                if transparent:
                    patch[change.pixels[..., 3] < 128] = CLEAR
                indices[top:bottom, left:right] = patch
                encoder.put(_frame(indices, palette), change.index)
            encoder.put(_frame(indices, palette), sink.frames)


def _choose_palette(spool: Spool, width: int, height: int, transparent: bool) -> Palette:
    census = Census()
    picture = np.zeros((height, width, 4), np.uint8)
    stride = max(1, len(spool) // SAMPLED_FRAMES)
    for number, change in enumerate(spool, 1):
        left, top, right, bottom = change.patch
        picture[top:bottom, left:right] = change.pixels
        if (len(spool) - number) % stride == 0:
            census.count(_colours(picture, transparent))
    return Palette(census.choose())


def _frame(indices: NDArray[np.uint8], palette: Palette) -> av.VideoFrame:
    return av.VideoFrame.from_ndarray((indices, palette.argb), "pal8")  # type: ignore[arg-type]


def _colours(pixels: Pixels, transparent: bool) -> Colours:
    if transparent:
        pixels = np.ascontiguousarray(to_rgba(pixels)[..., [2, 1, 0, 3]])
    colours: Colours = pixels.view("<u4")[..., 0] & 0xFFFFFF
    return colours
