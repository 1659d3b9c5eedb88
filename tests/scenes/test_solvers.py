import numpy as np
import pytest
from beat_ends import after, on_map
from numpy.testing import assert_allclose
from olsanim.scenes.solvers import Solvers
from rehearsal import captions, drawn_dots, drawn_lines, faults, rehearse

import ols_core
from olsanim.data import Dataset
from olsanim.errors import UserError

DATA = Dataset.builtin("line")
DESIGN, BEST = DATA.fit.design, DATA.fit.coefficients


def texts(recording):
    return [text.typeset.text for _, text in recording.stills[0].texts()]


def test_each_drawn_line_solves_one_normal_equation():
    scene, _ = after(Solvers, "normal_equations")
    for column, mark in zip(DESIGN.T, scene.marks[::3], strict=True):
        (line,) = drawn_lines(mark)
        assert_allclose((DATA.y - on_map(scene.bowl, line) @ DESIGN.T) @ column, 0, atol=1e-7)
    assert_allclose(on_map(scene.bowl, drawn_dots(scene.marker[-1])), [BEST])


def test_the_lines_of_qr_are_the_rows_of_the_triangular_system():
    scene, _ = after(Solvers, "qr")
    q, r = np.linalg.qr(DESIGN)
    for row, mark in zip((1, 0), scene.marks[:2], strict=True):
        (line,) = drawn_lines(mark)
        assert_allclose(on_map(scene.bowl, line) @ r[row], q[:, row] @ DATA.y)


def test_the_svd_names_the_real_singular_values_and_keeps_its_right_angle():
    scene, recording = after(Solvers, "svd")
    first, second = np.linalg.svd(DESIGN, compute_uv=False)
    read = np.abs(np.linalg.svd(DESIGN, full_matrices=False).U.T @ DATA.y)
    working = " ".join(texts(recording)).replace("−", "")
    for part, value in zip(read, (first, second), strict=True):
        assert f"{part:.3g} ÷ {value:.3g} = {part / value:.3g}" in working
    assert "Q" not in " ".join(captions(recording))
    (corner,) = drawn_lines(scene.marks[2])
    one, other = np.diff(corner, axis=0)
    assert one @ other == pytest.approx(0, abs=1e-6)
    assert_allclose(on_map(scene.bowl, corner[1]), BEST)


def test_the_outlines_are_scipys_simplices():
    scene, _ = after(Solvers, "nelder_mead")
    run = ols_core.nelder_mead(DATA.fit.problem, start=scene.first, tolerance=1e-5 * DATA.y.std())
    for outline, simplex in zip(drawn_lines(scene.marks[0]), run.simplices, strict=True):
        assert_allclose(np.sort(on_map(scene.bowl, outline[:3]), axis=0), np.sort(simplex, axis=0))


def test_the_zoom_parts_exactly_the_roads_that_it_names():
    scene, recording = after(Solvers, "zoom_in")
    dots = np.vstack([drawn_dots(mark) for mark in scene.zoom.dots])
    gaps = np.linalg.norm(dots - dots[0], axis=1)
    assert gaps[:3].max() < 0.01
    assert gaps[3:].min() > 15
    assert_allclose(scene.bowl.window().size * 1e5, scene.zoom.whole.size, rtol=1e-6)
    assert (
        captions(recording)[-1] == "Magnified ×100,000, gradient descent and Nelder–Mead part from the rest."
    )


def test_the_digits_on_screen_are_measured_on_this_run():
    scene, recording = after(Solvers, "scorecard", settings={"learning_rate": 0.03, "steps": 300})
    descent = ols_core.gradient_descent(DATA.fit.problem, rate=0.03, start=scene.first, steps=300)
    slopes = ols_core.solve_qr(DESIGN, DATA.y)[1], descent.coefficients[1]
    for slope in slopes:
        figures = f"{slope:.40f}"[:17]
        matching = sum(f"{BEST[1]:.40f}".startswith(figures[:end]) for end in range(2, 18))
        assert {figures, str(matching)} <= set(texts(recording))
    assert f"{300 * 4 * DESIGN.size:,}" in texts(recording)
    assert f"As set here, the searches get {matching} and" in captions(recording)[0]


def test_the_table_says_what_a_rescaled_slope_is_per():
    _, recording = after(Solvers, "normal_equations", Dataset(DATA.x * 200, DATA.y))
    assert any(text.startswith("slope per ") for text in texts(recording))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": 0.05}, "blows up"),
        ({"steps": 1}, "stopped after 1 step,"),
        ({"tolerance": 1e6}, "stalls"),
    ],
)
def test_a_road_that_does_not_arrive_says_so(settings, words):
    recording = rehearse(Solvers, settings=settings)
    assert any(words in caption for caption in captions(recording))
    assert "Not every road has arrived." in captions(recording)
    assert [fault for still in recording.stills for fault in faults(still)] == []


def test_several_predictors_end_on_the_digits_of_the_whole_model():
    x = np.column_stack([DATA.x, np.random.default_rng(0).normal(DATA.x, 0.1)])
    fit = ols_core.fit(x, DATA.y)
    _, recording = after(Solvers, "scorecard", Dataset(x, DATA.y))
    assert f"{fit.coefficients[1]:.12f}"[:10].replace("-", "−") in " ".join(texts(recording))
    assert captions(recording)[-1].startswith("With every predictor")


def test_an_answer_at_the_origin_can_be_drawn():
    recording = rehearse(Solvers, Dataset([-1, -1, 1, 1], [-1, 1, -1, 1]))
    assert [fault for still in recording.stills for fault in faults(still)] == []


@pytest.mark.parametrize("settings", [{"steps": 0}, {"learning_rate": -1}, {"tolerance": 0}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse(Solvers, settings=settings)
