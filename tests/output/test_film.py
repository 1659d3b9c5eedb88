from itertools import pairwise

import av
import cairo
import numpy as np
import pytest
from av.video.frame import PictureType
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from viewers import loop_frames, seconds_long, video_frames

from olsanim.errors import UserError
from olsanim.output.clips import cut_clips
from olsanim.output.film import open_film
from olsanim.output.yuv import YuvPicture

PAPER, INK = (16, 20, 28), (255, 194, 71)


def film(path, *, rate=20, size=(400, 120), transparent=False):
    """For a second a disc moves, and for a second it rests. Returns the frames as RGB."""
    width, height = size
    pixels = np.zeros((height, width, 4), np.uint8)
    pen = cairo.Context(cairo.ImageSurface.create_for_data(pixels, cairo.FORMAT_ARGB32, width, height))
    drawn = []
    with open_film(path, width=width, height=height, frame_rate=rate, transparent=transparent) as sink:
        for index in range(2 * rate):
            pen.set_operator(cairo.OPERATOR_SOURCE)
            pen.set_source_rgba(*np.divide(PAPER, 255), not transparent)
            pen.paint()
            pen.set_source_rgba(*np.divide(INK, 255), 0.8 if transparent else 1)
            pen.arc(40 + 300 * min((index + 1) / rate, 1), 60, 30, 0, 7)
            pen.fill()
            if index in (rate // 2, rate * 6 // 5):
                sink.cut()
            sink.write(pixels, [(0, 28, 380, 92)] if index < rate else [])
            drawn.append(pixels[..., 2::-1].astype(int))
    return np.array(drawn)


def psnr(shown, drawn):
    return 10 * np.log10(255**2 / np.mean((shown - drawn.astype(float)) ** 2))


def test_an_mp4_plays_everywhere(tmp_path):
    path = tmp_path / "a.mp4"
    film(path, rate=60, size=(400, 120))
    with av.open(path) as container:
        stream = container.streams.video[0]
        codec = stream.codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.width, codec.height, stream.base_rate) == (400, 120, 60)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".mov"])
def test_a_video_shows_every_frame_in_its_colours(tmp_path, suffix):
    drawn = film(path := tmp_path / f"a{suffix}")
    shown = video_frames(path, rate=20)
    assert shown.shape == drawn.shape
    assert psnr(shown, drawn) > 36
    assert shown[-1, 5, 5] == pytest.approx(PAPER, abs=3)
    assert shown[-1, 60, 340] == pytest.approx(INK, abs=3)


@pytest.mark.parametrize(("suffix", "most_frames"), [(".mp4", 75), (".webm", 75), (".mov", 120)])
def test_a_hold_is_a_few_long_frames_except_for_editors(tmp_path, suffix, most_frames):
    film(path := tmp_path / f"a{suffix}", rate=60)
    with av.open(path) as container:
        frames = list(container.decode(video=0))
    ticks = np.array([frame.time * 60 for frame in frames])
    assert ticks == pytest.approx(ticks.round(), abs=0.031)
    lengths = np.diff(ticks.round())
    assert len(frames) <= most_frames
    assert lengths.max() == (1 if suffix == ".mov" else 30)
    assert all(frames[index].pict_type != PictureType.B for index in np.flatnonzero(lengths > 1))
    assert seconds_long(path) == pytest.approx(2, abs=0.001)


@settings(max_examples=25)
@given(
    st.sampled_from([".mp4", ".webm"]),
    st.lists(
        st.lists(st.tuples(st.booleans(), st.integers(1, 40)), min_size=1, max_size=3), min_size=1, max_size=3
    ),
)
def test_any_mix_of_motions_and_holds_keeps_its_time_whole_and_in_clips(tmp_path_factory, suffix, beats):
    path = tmp_path_factory.mktemp("holds") / f"a{suffix}"
    pixels = np.zeros((32, 32, 4), np.uint8)
    greys = []
    ends = [0]
    with open_film(path, width=32, height=32, frame_rate=30) as sink:
        for stretches in beats:
            sink.cut()
            for moves, frames in stretches:
                for _ in range(frames):
                    if moves:
                        pixels[:] = (int(pixels[0, 0, 0]) + 40) % 240
                    sink.write(pixels, [(0, 0, 32, 32)] if moves else [])
                    greys.append(pixels[0, 0, 0])
            ends.append(len(greys))
    for start, end in [(0, ends[-1]), *pairwise(ends)]:
        clip = path.with_stem("clip")
        cut_clips(path, {clip: (start / 30, end / 30)})
        assert video_frames(clip, rate=30)[:, 9, 9, 1] == pytest.approx(greys[start:end], abs=15)
        assert seconds_long(clip) == pytest.approx((end - start) / 30, abs=0.002)


def converted(picture, pixels, changed):
    picture.update(pixels, changed)
    make, _ = picture.take()
    return make().to_ndarray().astype(int)


@given(st.lists(st.tuples(*[st.integers(0, 700), st.integers(0, 200)] * 2), max_size=4))
def test_converting_the_changes_equals_converting_everything(corners):
    pixels = np.random.default_rng(0).integers(0, 256, (200, 700, 4), np.uint8)
    whole = [(0, 0, 700, 200)]
    picture = YuvPicture(700, 200)
    converted(picture, pixels, whole)
    patches = [(min(a, c), min(b, d), max(a, c), max(b, d)) for a, b, c, d in corners]
    for left, top, right, bottom in patches:
        pixels[top:bottom, left:right] += 77
    expected = converted(YuvPicture(700, 200), pixels, whole)
    # The converter rounds a piece's last row differently, by at most one level.
    assert abs(converted(picture, pixels, patches) - expected).max() <= 1


def test_a_gif_has_exact_flat_colours_and_loops_after_a_hold(tmp_path):
    drawn = film(path := tmp_path / "a.gif")
    pictures, durations = loop_frames(path)
    assert durations[:19] == [50] * 19
    assert sum(durations) == 4000
    assert psnr(np.array(pictures[:20])[..., :3] + 0.01, drawn[:20]) > 45
    assert (pictures[-1][:, :300, :3] == PAPER).all()
    assert tuple(pictures[-1][60, 340, :3]) == INK
    with Image.open(path) as image:
        assert image.info["loop"] == 0


def test_a_gif_of_many_colours_keeps_its_flat_ones_and_shows_no_bands(tmp_path):
    pixels = np.full((200, 400, 4), (*PAPER[::-1], 255), np.uint8)
    pixels[:100, :, 0], pixels[:100, :, 1] = np.arange(400) // 4, np.arange(100)[:, None] // 2
    pixels[150:, :50, :3] = INK[::-1]
    with open_film(path := tmp_path / "a.gif", width=400, height=200, frame_rate=20) as sink:
        sink.write(pixels, [])
    error = abs(loop_frames(path)[0][0][..., :3] - pixels[..., 2::-1])
    assert error[100:].max() == 0
    assert error.max() <= 5


@pytest.mark.parametrize("rate", [5, 15, 30, 50])
@pytest.mark.parametrize("suffix", [".gif", ".webp"])
def test_a_loop_keeps_its_rate_with_delays_that_browsers_honour(tmp_path, suffix, rate):
    drawn = film(path := tmp_path / f"a{suffix}", rate=rate)
    pictures, durations = loop_frames(path)
    assert min(durations) >= 20
    assert np.cumsum(durations[: rate - 1]) == pytest.approx(np.arange(1, rate) * 1000 / rate, abs=5)
    assert 4000 <= sum(durations) <= (4100 if suffix == ".gif" else 5000)
    assert psnr(pictures[-1][..., :3] + 0.01, drawn[-1]) > 33


@pytest.mark.parametrize("suffix", [".mov", ".webm", ".webp", ".gif"])
def test_transparency_keeps_colours_undimmed_and_leaves_no_trail(tmp_path, suffix):
    film(path := tmp_path / f"a{suffix}", transparent=True)
    if suffix == ".webm":
        decoder = av.CodecContext.create("libvpx-vp9", "r")  # the only one that reads the alpha
        with av.open(path) as container:
            frames = [frame for packet in container.demux(video=0) for frame in decoder.decode(packet)]
        last = frames[-1].to_ndarray(format="rgba").astype(int)
    else:
        last = video_frames(path, "rgba", rate=20)[-1] if suffix == ".mov" else loop_frames(path)[0][-1]
    assert last[:, :290, 3].max() <= 8
    assert last[60, 340] == pytest.approx((*INK, 255 if suffix == ".gif" else 204), abs=5)


def test_an_odd_size_is_refused_rather_than_cropped(tmp_path):
    with pytest.raises(UserError, match="401,120"):
        film(tmp_path / "a.mp4", size=(401, 120))


@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".mov"])
def test_a_clip_is_exactly_the_frames_of_its_beat(tmp_path, suffix):
    film(path := tmp_path / f"a{suffix}", rate=60)
    clip = tmp_path / f"clip{suffix}"
    cut_clips(path, {clip: (0.5, 1.2)})
    assert np.array_equal(video_frames(clip, rate=60), video_frames(path, rate=60)[30:72])
