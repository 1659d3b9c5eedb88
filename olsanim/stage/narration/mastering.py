"""Making speech ready for a film: even in loudness, never clipped, and with no click at either end."""

import io

import av
import numpy as np
from numpy.typing import NDArray
from pyloudnorm import Meter
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from olsanim.output.sound import SAMPLE_RATE
from olsanim.stage.narration.voice import Utterance

# Mono, at SAMPLE_RATE.
Speech = NDArray[np.float32]

LOUDNESS = -16.0  # LUFS
# Decibels. The room that is left is for the overshoot of AAC and Opus.
CEILING = -2.5
_LIMITER_SECONDS = 0.01
_FADE_SECONDS = 0.008
_CLOSE_ENOUGH = 0.3  # LU
_MOST_ROUNDS = 4


def mastered(speech: Speech) -> Speech:
    """Limiting the peaks takes away some loudness, which the next round puts back."""
    speech = _faded(speech - speech.mean())
    for round_number in range(_MOST_ROUNDS):
        shortfall = LOUDNESS - loudness(speech)
        if not np.isfinite(shortfall) or (round_number > 0 and abs(shortfall) < _CLOSE_ENOUGH):
            break
        speech = _limited(speech * np.float32(10 ** (shortfall / 20)))
    return speech


def loudness(speech: Speech) -> float:
    """In LUFS, as ITU-R BS.1770 defines it. Silence has minus infinity."""
    meter = Meter(SAMPLE_RATE)
    # With silence on either side, as it will have in the film.
    return float(meter.integrated_loudness(np.pad(speech, round(meter.block_size * SAMPLE_RATE))))


def _faded(speech: Speech) -> Speech:
    from_an_end = np.arange(len(speech), dtype=np.float32)
    from_an_end = np.minimum(from_an_end, from_an_end[::-1])
    return np.asarray(speech * np.minimum(from_an_end / (_FADE_SECONDS * SAMPLE_RATE), 1), np.float32)


def _limited(speech: Speech) -> Speech:
    """Turn the level down smoothly round each peak. Each mean is of minimums that all include the peak."""
    ceiling = np.float32(10 ** (CEILING / 20))
    allowed = ceiling / np.maximum(np.abs(speech), ceiling)
    width = round(_LIMITER_SECONDS * SAMPLE_RATE) | 1
    return np.asarray(speech * uniform_filter1d(minimum_filter1d(allowed, width), width), np.float32)


def resampled(samples: NDArray[np.float32], rate: int) -> Speech:
    resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
    frames = [*resampler.resample(_frame(samples, rate)), *resampler.resample(None)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)


def utterance_of(speech: Speech) -> Utterance:
    file = io.BytesIO()
    with av.open(file, "w", format="flac") as container:
        stream = container.add_stream("flac", rate=SAMPLE_RATE, layout="mono", format="s16")
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(_frame(speech, SAMPLE_RATE)), *stream.encode(None)])
    return Utterance(file.getvalue(), len(speech) / SAMPLE_RATE)


def _frame(samples: NDArray[np.float32], rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[np.newaxis]), "flt", "mono")
    frame.sample_rate = rate
    return frame
