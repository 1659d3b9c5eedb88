"""One video stream, encoded on its own thread while the next frames are drawn."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.frame import PictureType

# Enough frames to ride out a slow one, and few enough that memory does not grow with the film.
BACKLOG = 10

# A frame, or a function that makes one on the encoder's thread, in its turn.
Picture = av.VideoFrame | Callable[[], av.VideoFrame]


@dataclass(frozen=True)
class Codec:
    name: str
    pixel_format: str
    options: Mapping[str, str] = field(default_factory=dict)
    container_options: Mapping[str, str] = field(default_factory=dict)


class Encoder:
    def __init__(
        self,
        container: OutputContainer,
        worker: ThreadPoolExecutor,
        codec: Codec,
        size: tuple[int, int],
        frame_rate: float,
    ) -> None:
        rate = Fraction(frame_rate).limit_denominator(1001)
        stream = container.add_stream(codec.name, rate=rate, options=dict(codec.options))
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = size
        stream.pix_fmt = codec.pixel_format
        self._container, self._stream, self._worker = container, stream, worker
        self._pending: deque[Future[None]] = deque()

    def put(self, picture: Picture, index: int, *, key: bool = False) -> None:
        """Queue a picture to be shown at `index`."""
        self._pending.append(self._worker.submit(self._encode, picture, index, key))
        if len(self._pending) > BACKLOG:
            self._pending.popleft().result()

    def flush(self) -> None:
        while self._pending:
            self._pending.popleft().result()
        self._container.mux(self._stream.encode(None))

    def _encode(self, picture: Picture, index: int, key: bool) -> None:
        frame = picture() if callable(picture) else picture
        frame.pts = index
        frame.pict_type = PictureType.I if key else PictureType.NONE
        self._container.mux(self._stream.encode(frame))


@contextmanager
def open_encoder(path: Path, codec: Codec, size: tuple[int, int], frame_rate: float) -> Iterator[Encoder]:
    with (
        av.open(path.absolute(), "w", container_options=dict(codec.container_options)) as container,
        ThreadPoolExecutor(1, "encoder") as worker,
    ):
        encoder = Encoder(container, worker, codec, size, frame_rate)
        yield encoder
        encoder.flush()
