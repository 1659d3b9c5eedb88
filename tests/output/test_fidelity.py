import inspect

from tiny_lesson import Tiny

from benchmarks.fidelity import film_psnr
from olsanim import render


def test_the_benchmark_compares_each_drawn_frame_with_the_one_on_screen(tmp_path):
    rendered = render(Tiny, None, tmp_path / "a.mp4")
    assert 3 * 24 <= rendered.manifest.moving_frames < 0.7 * rendered.manifest.frames
    in_yuv, _ = film_psnr(inspect.getfile(Tiny), rendered.path)
    assert in_yuv > 48
