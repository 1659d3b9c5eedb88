import re

import numpy as np
import pytest
from beat_ends import after, on_map
from olsanim.scenes.conditioning import Conditioning
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, watch

import ols_core
from ols_core.balance import Sums
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.numerals import number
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


def test_the_digits_on_screen_are_those_shared_with_the_slope_before_any_shift():
    scene, recording = after(Conditioning, "shift_x")
    texts = [shape.typeset.text for shape in scene.slopes.shapes() if isinstance(shape, Words)]
    best, *found = re.findall(r"\d{16}", "".join(text for text in texts if re.fullmatch(r"\d", text)))
    assert best == f"{LINE.fit.coefficients[1]:.30f}".replace(".", "")[:16]
    digits = [sum(best[:end] == each[:end] for end in range(1, 17)) for each in found]
    assert [int(text.split()[0]) for text in texts if "digit" in text] == digits
    said = " ".join(captions(recording))
    assert f"inverse goes wrong. QR heeds only the angle, and keeps {digits[1]} digits." in said
    assert (
        f"it drops a direction. Scale the columns to equal lengths, and it keeps {digits[2]} digits." in said
    )
    assert "is 10.1 for X, and 101 for" in said


def test_the_wrong_line_is_the_hand_made_inverse_and_both_condition_numbers_are_shown():
    scene, recording = after(Conditioning, "shift_x")
    far = LINE.x[:, 0] + scene.shifting.shifts[-1]
    assert np.array_equal(scene.trial().found[0], Sums.of(far, LINE.y).solution)
    design, shown = (
        ols_core.fit(far, LINE.y).design,
        [text.typeset.text for _, text in recording.stills[0].texts()],
    )
    for columns in (design, design / np.linalg.norm(design, axis=0)):
        assert number(np.linalg.cond(columns)) in shown


def test_the_chart_plots_each_trial_at_its_own_condition_number():
    scene, _ = after(Conditioning, "lost_digits")
    measured = [(trial.reference.condition_number, trial.digits[0]) for trial in scene.trials]
    assert np.allclose(drawn_dots(scene.chart.curves[-1]), scene.chart.to_screen(measured), atol=0.01)


def test_centring_brings_every_drawn_line_back_to_the_fit():
    def look(scene):
        return [drawn_lines(line) for line in scene.solved.lines], scene.solved

    lines, plot = final(look, "centre")
    xs = LINE.x.min() + np.ptp(LINE.x) * np.array([-0.03, 1.03])
    assert np.allclose(lines, plot.to_screen(np.column_stack([xs, LINE.fit.predict(xs)])), atol=1e-3)


def test_the_bias_arrow_runs_from_least_squares_to_ridge():
    scene, _ = after(Conditioning, "penalise")
    columns, y = scene.twins.columns(scene.narrow), (LINE.y - LINE.y.mean()) / LINE.y.std()
    best, ridge = (np.linalg.solve(columns.T @ columns + size * np.eye(2), columns.T @ y) for size in (0, 2))
    shaft, head = scene.bias.shapes()
    assert np.allclose(on_map(scene.bowl, np.array([shaft.lines[0][0], head.polygons[0][0]])), [best, ridge])
    assert np.linalg.norm(ridge - best) > 0.3


@pytest.mark.parametrize("settings", [{"angle": 0}, {"angle": 90}, {"seed": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse("conditioning", settings=settings)
