import numpy as np
import pytest
from beat_ends import on_map
from numpy.testing import assert_allclose
from olsanim.scenes.solvers import Solvers
from rehearsal import captions, drawn_dots, drawn_lines, faults, rehearse, watch

import ols_core
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.shapes import TextShape

DATA = Dataset.builtin("line")
DESIGN, BEST = DATA.fit.design, DATA.fit.coefficients


def texts(recording):
    return [text.typeset.text for _, text in recording.stills[0].texts()]


def test_each_drawn_line_solves_one_normal_equation():
    scene = rehearse(Solvers, beats=["normal_equations"]).lesson
    for column, equation in zip(DESIGN.T, [scene.intercept_equation, scene.slope_equation], strict=True):
        (line,) = drawn_lines(equation.line)
        assert_allclose((DATA.y - on_map(scene.bowl, line) @ DESIGN.T) @ column, 0, atol=1e-7)
    assert_allclose(on_map(scene.bowl, drawn_dots(scene.marker[-1])), [BEST])


def test_the_lines_of_qr_are_the_rows_of_the_triangular_system():
    scene = rehearse(Solvers, beats=["qr"]).lesson
    q, r = np.linalg.qr(DESIGN)
    for row, mark in zip((1, 0), scene.back_substitution.row_lines, strict=True):
        (line,) = drawn_lines(mark)
        assert_allclose(on_map(scene.bowl, line) @ r[row], q[:, row] @ DATA.y)


@pytest.mark.parametrize(
    ("beat", "basis"), [("qr", np.linalg.qr(DESIGN).Q), ("svd", np.linalg.svd(DESIGN).U)]
)
def test_the_shadows_of_y_are_its_parts_along_the_new_columns(beat, basis):
    def look(scene):
        marks = scene.columns.shadows
        shapes = [shape for mark in marks if mark.opacity() == 1 for shape in mark.shapes()]
        return [shape.typeset.text.lstrip("−") for shape in shapes if isinstance(shape, TextShape)] or None

    assert watch("solvers", look, beats=[beat])[-1] == [f"{abs(part):.3g}" for part in DATA.y @ basis[:, :2]]


def test_the_svd_names_the_real_singular_values_and_keeps_the_whole_bowl_in_view():
    def look(scene):
        bowl = scene.bowl
        is_named = all(name() for name in bowl.names)
        return bowl.holds(bowl.problem().contours(bowl.rim())).all() and is_named != bowl.is_changing()

    assert all(watch("solvers", look, beats=["svd"]))
    first, second = np.linalg.svd(DESIGN, compute_uv=False)
    assert f"{first:.3g} and {second:.3g}" in captions(rehearse(Solvers, beats=["svd"]))[1]


def test_the_outlines_are_scipys_simplices():
    scene = rehearse(Solvers, beats=["nelder_mead"]).lesson
    run = ols_core.nelder_mead(DATA.fit.problem, start=scene.start, tolerance=1e-5 * DATA.y.std())
    for outline, simplex in zip(drawn_lines(scene.triangle.outlines), run.simplices, strict=True):
        assert_allclose(np.sort(on_map(scene.bowl, outline[:3]), axis=0), np.sort(simplex, axis=0))


def test_the_zoom_separates_exactly_the_solvers_that_it_names():
    recording = rehearse(Solvers, beats=["zoom_in"])
    scene = recording.lesson
    dots = np.vstack([drawn_dots(mark) for mark in scene.zoom.dots])
    gaps = np.linalg.norm(dots - dots[0], axis=1)
    assert gaps[:3].max() < 0.01
    assert gaps[3:].min() > 15
    assert_allclose(scene.bowl.window().size * 1e5, scene.zoom.whole_map.size, rtol=1e-6)
    assert captions(recording)[-1] == "Magnified ×100,000, gradient descent and Nelder–Mead miss the bottom."


def test_the_zoom_readout_passes_between_the_powers_of_ten():
    moments = rehearse(Solvers, beats=["zoom_in"], every=0.5).moments
    shown = {text.typeset.text for still in moments for _, text in still.texts()}
    assert len([text for text in shown if text.startswith("×") and text[1] != "1"]) > 3


def test_the_zoom_stays_on_the_rows_when_x_is_far_from_zero():
    scene = rehearse(Solvers, Dataset(1e15 + np.round(DATA.x[:, 0] * 0.9), DATA.y), beats=["zoom_in"]).lesson
    window = scene.plot.window()
    assert 1e15 - 1 < window.x_low < window.x_high < 1e15 + 10
    assert window.y_low < DATA.y.mean() < window.y_high


def test_the_digits_on_screen_are_measured_on_this_run():
    recording = rehearse(Solvers, settings={"learning_rate": 0.03, "steps": 300}, beats=["scorecard"])
    scene = recording.lesson
    descent = ols_core.gradient_descent(DATA.fit.problem, rate=0.03, start=scene.start, steps=300)
    digits = round(ols_core.correct_digits(descent.coefficients[1], BEST[1]))
    assert {str(digits), f"{300 * 4 * DESIGN.size:,}"} <= set(texts(recording))
    assert f"and the searches {digits} and" in captions(recording)[0]
    assert "gradient descent does about 200 times" in captions(recording)[1]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": 0.05}, "blows up"),
        ({"steps": 1}, "stopped after 1 step,"),
        ({"tolerance": 1e6}, "stalls"),
    ],
)
def test_a_solver_that_does_not_arrive_says_so(settings, words):
    recording = rehearse(Solvers, settings=settings)
    assert any(words in caption for caption in captions(recording))
    assert "Not every road has arrived." in captions(recording)
    assert [fault for still in recording.stills for fault in faults(still)] == []


def test_several_predictors_end_on_the_digits_of_the_whole_model():
    x = np.column_stack([DATA.x, np.random.default_rng(0).normal(DATA.x, 0.1)])
    recording = rehearse(Solvers, Dataset(x, DATA.y), beats=["scorecard"])
    assert f"{1000 * 4 * DATA.n * 3:,}" in texts(recording)
    assert "all 2 predictors" in captions(recording)[-1]
    assert not any(text.startswith("Only") for text in texts(recording))


def test_an_answer_at_the_origin_can_be_drawn():
    recording = rehearse(Solvers, Dataset([-1, -1, 1, 1], [-1, 1, -1, 1]))
    assert [fault for still in recording.stills for fault in faults(still)] == []


@pytest.mark.parametrize("settings", [{"steps": 0}, {"learning_rate": -1}, {"tolerance": 0}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse(Solvers, settings=settings)
