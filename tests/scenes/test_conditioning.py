import re

import numpy as np
import pytest
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, watch

import ols_core
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.panels.accuracy import figures
from olsanim.stage.shapes import Words

LINE = Dataset.builtin("line")


def final(look, beat, data=None, settings=None):
    return watch("conditioning", look, data, settings, beats=[beat])[-1]


def test_the_drawn_angle_is_that_of_the_columns_in_every_frame():
    def look(scene):
        if len(shafts := drawn_lines(scene.scissors.arrows)) < 2:
            return None
        first, second = (shaft[-1] - shaft[0] for shaft in shafts)
        cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
        return cosine, np.corrcoef(drawn_dots(scene.scatter.children[-1]).T * [[1], [-1]])[0, 1]

    drawn, correlation = np.transpose(watch("conditioning", look, settings={"angle": 12}, beats=["closing"]))
    assert np.allclose(drawn, correlation)
    assert np.allclose(np.degrees(np.arccos(drawn[[0, -1]])), (90, 12))


def test_the_coefficients_orbit_is_as_long_and_thin_as_the_caption_says():
    orbit = final(lambda scene: drawn_lines(scene.orbit) if hasattr(scene, "orbit") else None, "jiggle_y")[0]
    long, short = np.linalg.svd(orbit[:-1] - orbit[:-1].mean(axis=0), compute_uv=False)
    assert f"swing {long / short:.3g} times" in " ".join(captions(rehearse("conditioning")))


def test_the_digits_on_screen_are_measured_against_fit():
    def look(scene):
        texts = [shape.typeset.text for shape in scene.slopes.shapes() if isinstance(shape, Words)]
        return texts, scene.shifting.shifts[-1]

    texts, shift = final(look, "shift_x")
    exact = ols_core.fit(LINE.x + shift, LINE.y)
    system = exact.design, LINE.y
    by_svd = ols_core.solve_svd(*system).coefficients
    found = ols_core.solve_normal_equations(*system), ols_core.solve_qr(*system), by_svd
    digits = [int(ols_core.correct_digits(beta[1], exact.coefficients[1])) for beta in found]
    assert [int(text.split()[0]) for text in texts if "digit" in text] == digits
    written = "".join(text for text in texts if re.fullmatch(r"\d", text))
    assert written.startswith(f"{exact.coefficients[1]:.30f}".replace(".", "")[:16])
    said = " ".join(captions(rehearse("conditioning")))
    assert f"QR keeps {digits[1]} digits. The SVD's cutoff drops a direction." in said
    assert "is 10.1 for X, and 101 for" in said


def test_the_chart_plots_each_trial_at_its_own_condition_number():
    def look(scene):
        measured = [(trial.reference.condition_number, trial.digits[0]) for trial in scene.trials]
        return drawn_dots(scene.chart.curves[-1]), scene.chart.to_screen(measured)

    assert np.allclose(*final(look, "lost_digits"), atol=0.01)


def test_centring_brings_every_drawn_line_back_to_the_fit():
    def look(scene):
        return [drawn_lines(line) for line in scene.solved.lines], scene.solved

    lines, plot = final(look, "centre")
    xs = LINE.x.min() + np.ptp(LINE.x) * np.array([-0.06, 1.06])
    assert np.allclose(lines, plot.to_screen(np.column_stack([xs, LINE.fit.predict(xs)])), atol=1e-3)


def test_figures_are_cut_and_not_rounded():
    assert figures(-0.5, 0) == "0500000000000000"
    assert figures(2 / 3, -1) == "6666666666666666"
    assert figures(31.0, 0) == figures(np.nan, 0) == ""


@pytest.mark.parametrize("settings", [{"angle": 0}, {"angle": 90}, {"seed": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse("conditioning", settings=settings)
