import numpy as np
import pytest
from beat_ends import on_map
from olsanim.scenes.conditioning import CONDITIONS
from olsanim.scenes.figures.conditioning.accuracy import CosineStrip
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, said, watch

import ols_core
from ols_core.line_sums import LineSums
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.shapes import TextShape

LINE = Dataset.builtin("line")


def played(beat):
    return rehearse("conditioning", beats=[beat])


def test_the_drawn_angle_is_that_of_the_columns_in_every_frame():
    def look(scene):
        shafts = drawn_lines(scene.columns.arrows)
        if len(shafts) < 2:
            return None
        first, second = (shaft[-1] - shaft[0] for shaft in shafts)
        cosine = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
        return cosine, np.corrcoef(drawn_dots(scene.scatter.points).T * [[1], [-1]])[0, 1]

    drawn, correlation = np.transpose(watch("conditioning", look, settings={"angle": 12}, beats=["closing"]))
    assert np.allclose(drawn, correlation)
    assert np.allclose(np.degrees(np.arccos(drawn[[0, -1]])), (90, 12))


def test_the_coefficients_orbit_is_as_long_and_thin_as_the_caption_says():
    recording = played("jiggle_y")
    (orbit,) = drawn_lines(recording.lesson.bowl.orbit)
    long, short = np.linalg.svd(orbit[:-1] - orbit[:-1].mean(axis=0), compute_uv=False)
    assert f"swing {long / short:.3g} times" in said(recording)


def test_the_cosine_shows_sixteen_decimals_and_loses_two_to_each_tenth_of_the_angle():
    def look(scene):
        strips = [mark for mark in scene.stage.marks() if isinstance(mark, CosineStrip)]
        shapes = [shape for strip in strips for shape in strip.shapes()]
        texts = [shape.typeset.text for shape in shapes if isinstance(shape, TextShape)]
        return (scene.shown_angle(), "".join(texts[:16]), int(texts[-1].split()[0])) if texts else None

    seen = watch("conditioning", look, beats=["lost_digits"])
    for angle, decimals, left in seen:
        assert decimals == f"{np.cos(angle):.16f}"[2:]
        assert abs(left - max(0, 16 + np.log10(angle**2 / 2))) <= 1
    assert (seen[0][2], seen[-1][2]) == (14, 0)


def test_the_wrong_line_is_the_two_by_two_inverse_and_digits_are_measured_on_the_stored_column():
    recording = played("shift_x")
    scene = recording.lesson
    far = ols_core.fit(LINE.x[:, 0] + scene.experiment.shifts[-1], LINE.y)
    assert np.array_equal(
        scene.trial().normal_equations.coefficients, LineSums.of(far.x[:, 0], LINE.y).solution
    )
    digits = ols_core.correct_digits(ols_core.solve_qr(far.design, LINE.y)[1], far.coefficients[1])
    assert f"draw a wrong line. QR keeps {round(digits)} digits" in captions(recording)[-1]
    assert f"{round(digits)} digits" in [text.typeset.text for _, text in recording.stills[0].texts()]


def test_the_chart_plots_each_solver_at_the_condition_number_of_its_columns():
    scene = played("factorise").lesson
    for curve, digits in zip(scene.chart.measurements, scene.pair.digits(CONDITIONS), strict=True):
        assert np.allclose(drawn_dots(curve), scene.chart.to_screen(np.column_stack([CONDITIONS, digits])))


def test_centring_brings_every_drawn_line_back_to_the_fit():
    plot = played("centre").lesson.solved
    lines = [drawn_lines(plot.normal_line), drawn_lines(plot.qr_line)]
    xs = LINE.x.min() + np.ptp(LINE.x) * np.array([-0.03, 1.03])
    assert np.allclose(lines, plot.to_screen(np.column_stack([xs, LINE.fit.predict(xs)])), atol=1e-3)


def test_the_bias_arrow_runs_from_least_squares_to_ridge():
    recording = played("penalise")
    scene = recording.lesson
    columns, y = scene.pair.columns(scene.narrow), (LINE.y - LINE.y.mean()) / LINE.y.std()
    best, ridge = (np.linalg.solve(columns.T @ columns + size * np.eye(2), columns.T @ y) for size in (0, 2))
    shaft, head = scene.bowl.bias.shapes()
    assert np.allclose(on_map(scene.bowl, np.array([shaft.lines[0][0], head.polygons[0][0]])), [best, ridge])
    assert np.linalg.norm(ridge - best) > 0.3
    assert "along the valley is 5.1 times smaller" in captions(recording)[-1]


@pytest.mark.parametrize("settings", [{"angle": 0}, {"angle": 90}, {"seed": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse("conditioning", settings=settings)
