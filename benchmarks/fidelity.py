"""How close a file's pictures are to the frames that were drawn."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import Interpolation
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from olsanim.output.encoder import Codec, open_encoder
from olsanim.output.film import open_film
from olsanim.output.sink import Patch, Pixels
from olsanim.output.sound import Sound
from olsanim.output.video import AlphaPicture, VideoSink

SAMPLED_EVERY = 15
LOSSLESS = Codec("qtrle", "argb")
CAREFULLY = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def on_screen(decoded: Iterable[av.VideoFrame], rate: float) -> Iterator[av.VideoFrame]:
    """The frame that shows at each tick of `rate`. A long frame shows at several."""
    frames = iter(decoded)
    showing = next(frames)
    for following in frames:
        yield from [showing] * (round(following.time * rate) - round(showing.time * rate))
        showing = following
    yield showing


class Comparison:
    """A sink that compares what is drawn with what a finished film then shows, in two colour spaces."""

    def __init__(self, shown: Iterator[av.VideoFrame]) -> None:
        self._shown = enumerate(shown)
        self.yuv_errors: list[float] = []
        self.rgb_errors: list[float] = []

    def write(self, pixels: Pixels, changed: Sequence[Patch]) -> None:
        index, frame = next(self._shown)
        if index % SAMPLED_EVERY == 0:
            drawn = av.VideoFrame.from_numpy_buffer(pixels, "bgra").to_ndarray(
                format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG", interpolation=CAREFULLY
            )
            self.yuv_errors.append(_squared_error(frame.to_ndarray(), drawn))
            shown = frame.to_ndarray(format="bgr24", interpolation=CAREFULLY)
            self.rgb_errors.append(_squared_error(shown, pixels[..., :3]))

    def cut(self) -> None:
        pass

    def set_soundtrack(self, sounds: Sequence[Sound]) -> None:
        pass


def film_psnr(lesson: str, film: Path, speed: float = 1.0) -> tuple[float, float]:
    """In Y′CbCr 4:2:0, as ffmpeg reports it, and in RGB, which also counts the loss from 4:2:0 itself."""
    from olsanim.catalogue import load_lesson
    from olsanim.stage.recording import RenderSettings, record

    with av.open(film) as container:
        comparison = Comparison(on_screen(container.decode(video=0), RenderSettings().frame_rate))
        record(load_lesson(lesson), render_settings=RenderSettings(speed=speed), sink=comparison)
    return _decibels(comparison.yuv_errors), _decibels(comparison.rgb_errors)


def write_raw_and_gif(lesson: str, raw: Path, gif: Path, width: int, height: int, rate: int) -> None:
    """The frames of a lesson's GIF, once without loss and once through our encoder."""
    from olsanim.catalogue import load_lesson
    from olsanim.stage.recording import RenderSettings, record

    settings = RenderSettings(width, height, rate, is_loop=True)
    with open_encoder(raw, LOSSLESS, (width, height), rate) as encoder:
        exact = VideoSink(encoder, AlphaPicture(width, height, LOSSLESS.pixel_format), stride=1)
        record(load_lesson(lesson), render_settings=settings, sink=exact)
    with open_film(gif, width=width, height=height, frame_rate=rate) as sink:
        record(load_lesson(lesson), render_settings=settings, sink=sink)


def gif_psnr(gif: Path, raw: Path, rate: int) -> float:
    with av.open(raw) as container:
        drawn = (frame.to_ndarray(format="rgb24") for frame in container.decode(video=0))
        return _decibels([_squared_error(*pair) for pair in zip(_shown(gif, rate), drawn, strict=False)])


def _shown(gif: Path, rate: int) -> Iterator[NDArray[np.uint8]]:
    with Image.open(gif) as image:
        for frame in ImageSequence.Iterator(image):
            yield from [np.array(frame.convert("RGB"))] * round(frame.info["duration"] * rate / 1000)


def _squared_error(shown: NDArray[np.generic], drawn: NDArray[np.generic]) -> float:
    return float(np.square(shown.astype(np.float32) - drawn.astype(np.float32)).mean())


def _decibels(errors: Sequence[float]) -> float:
    return 10 * math.log10(255**2 / float(np.mean(errors)))
