"""Animated WebP: a GIF's convenience with every colour, and real transparency."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np

from olsanim.output.encoder import Codec, open_encoder
from olsanim.output.loop import HOLD_SECONDS, Change, LoopSink
from olsanim.output.pixels import to_rgba
from olsanim.output.sink import FrameSink

WEBP = Codec("libwebp_anim", "bgra", {"quality": "85", "compression_level": "4"}, {"loop": "0"})


@contextmanager
def open_webp(
    path: Path, *, width: int, height: int, frame_rate: float, transparent: bool
) -> Iterator[FrameSink]:
    picture = np.zeros((height, width, 4), np.uint8)
    with open_encoder(path, WEBP, (width, height), frame_rate) as encoder:

        def show(index: int) -> None:
            encoder.put(av.VideoFrame.from_numpy_buffer(picture.copy(), "bgra"), index)

        def keep(change: Change) -> None:
            left, top, right, bottom = change.patch
            plain = to_rgba(change.pixels)[..., [2, 1, 0, 3]] if transparent else change.pixels
            picture[top:bottom, left:right] = plain
            show(change.index)

        sink = LoopSink(keep)
        yield sink
        show(sink.frames + round(HOLD_SECONDS * frame_rate))
