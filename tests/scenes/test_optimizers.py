import numpy as np
import pytest
from beat_ends import on_map
from numpy.testing import assert_allclose
from olsanim.scenes.figures.optimizers.styles import STYLES
from olsanim.scenes.optimizers import Optimizers
from rehearsal import captions, drawn_dots, drawn_lines, faults, rehearse, watch

import ols_core
from ols_core import optimizers
from olsanim.data import Dataset
from olsanim.errors import UserError

DATA = Dataset.builtin("line")
PROBLEM = DATA.fit.problem


def coefficients(scene, screen):
    """The levelled map shows the error along the flattest and the steepest direction."""
    return PROBLEM.optimum + on_map(scene.map, screen) @ PROBLEM.directions[::-1]


def texts(recording):
    return [text.typeset.text for _, text in recording.stills[0].texts()]


def test_the_zigzag_is_descent_at_the_best_rate():
    recording = rehearse(Optimizers, beats=["best_fixed_rate"])
    scene = recording.lesson
    flat, steep = np.linalg.eigvalsh(2 * DATA.fit.design.T @ DATA.fit.design / DATA.n)
    rate = 2 / (flat + steep)
    run = ols_core.gradient_descent(PROBLEM, rate=rate, start=scene.comparison.start, steps=24)
    assert_allclose(coefficients(scene, drawn_lines(scene.fixed_rate.walk.line)[0]), run.path)
    gain = f"{100 * rate * flat:.2g}%"
    assert captions(recording)[-1] == f"At the best rate, both parts shrink by {gain} a step."
    assert f"{rate:.3g}" in texts(recording)


def test_the_momentum_setting_moves_the_path():
    recording = rehearse(Optimizers, settings={"momentum": 0.5}, beats=["momentum_and_nesterov"])
    scene = recording.lesson
    run = optimizers.momentum_descent(
        PROBLEM,
        rate=0.6 * PROBLEM.rate_limit,
        momentum=0.5,
        nesterov=True,
        start=scene.comparison.start,
        steps=20,
    )
    assert_allclose(coefficients(scene, drawn_lines(scene.nesterov_walk.line)[0]), run.path)
    assert "50% of the last" in captions(recording)[0]
    assert "pushes add up" in captions(recording)[1]


def test_the_lit_rows_are_the_batch_and_the_floor_is_measured():
    recording = rehearse(Optimizers, settings={"batch_size": 4, "seed": 3}, beats=["mini_batches"])
    scene = recording.lesson
    noisy = scene.noisy
    rows = noisy.run.batches[-1]
    assert_allclose(
        drawn_dots(scene.batch_rows), scene.plot.to_screen(np.column_stack([DATA.x[rows], DATA.y[rows]]))
    )
    late = noisy.run.path[3 * noisy.hold // 4 : noisy.hold + 1]
    floor = np.mean((DATA.y - late @ DATA.fit.design.T) ** 2) - PROBLEM.minimum
    assert "only 4 rows" in captions(recording)[0]
    assert f"average {floor:.2g}" in texts(recording)
    assert f"average {noisy.decayed_excess:.2g}" in texts(recording)


def test_adams_first_move_is_drawn_with_equal_legs_and_the_valleys_tilt_is_given():
    def look(scene):
        legs = scene.adam_move.legs
        return drawn_lines(legs)[0] if legs.opacity() == 1 else None

    across, down = np.linalg.norm(np.diff(watch("optimizers", look, beats=["adam"])[-1], axis=0), axis=1)
    assert across == pytest.approx(down, rel=1e-5)
    assert across > 100
    along = np.linalg.eigh(DATA.fit.design.T @ DATA.fit.design).eigenvectors[:, 0]
    tilt = np.degrees(np.arctan(abs(along[1] / along[0])))
    assert f"Here it is {tilt:.0f}° off" in captions(rehearse(Optimizers, beats=["adam"]))[-1]


def test_the_map_keeps_to_the_valley_while_it_turns_back_to_a_far_intercept():
    def look(scene):
        centre = (scene.map.window().low + scene.map.window().high) / 2
        return np.linalg.norm(centre - scene.map.problem().optimum)

    far = Dataset(DATA.x, DATA.y + 1000)
    assert max(watch("optimizers", look, far, beats=["adam", "conjugate_gradients"])) < 20


def test_the_two_drawn_directions_are_conjugate_and_end_on_the_answer():
    recording = rehearse(Optimizers, beats=["conjugate_gradients"])
    scene = recording.lesson
    path = coefficients(scene, drawn_lines(scene.conjugate_walk.line)[0])
    first, second = np.diff(path, axis=0) @ DATA.fit.design.T
    assert first @ second == pytest.approx(0, abs=1e-6)
    assert_allclose(path[-1], DATA.fit.coefficients)
    on_screen = np.diff(drawn_lines(scene.conjugate_walk.line)[0], axis=0)
    assert on_screen[0] @ on_screen[1] == pytest.approx(0, abs=1e-6)
    assert "across the valley, stretched 10×" in texts(recording)


def test_the_lanes_show_each_runs_settings_and_passes():
    recording = rehearse(Optimizers, beats=["the_race"], every=1)
    shown = {text.typeset.text for still in recording.moments for _, text in still.texts()}
    for optimizer, tuned in recording.lesson.comparison.all_runs().items():
        assert {f"{tuned.passes:.0f} passes", f"{STYLES[optimizer].name}: {tuned.passes:.0f} passes"} <= shown
        assert tuned.settings is None or any(f"{tuned.settings.rate:.3g}" in text for text in shown)
    assert len({(style.colour, style.dash) for style in STYLES.values()}) == 6
    assert captions(recording)[1:] == [
        "First home is conjugate gradients, in 3 passes. Gradient descent needs 350.",
        "It is quickest because the loss is quadratic, with only 2 coefficients.",
    ]


def test_on_a_round_bowl_with_no_noise_the_words_stay_true():
    x = np.array([-1, 1] * 4)
    recording = rehearse(Optimizers, Dataset(x, 3 + 2 * x), {"batch_size": 1})
    assert not any("never settles" in caption or "add up" in caption for caption in captions(recording))
    assert captions(recording)[-1] == "First home is gradient descent, in 1 pass."
    assert [fault for still in recording.stills for fault in faults(still)] == []


@pytest.mark.parametrize("settings", [{"momentum": 1}, {"batch_size": 50}, {"batch_size": 0}, {"seed": -1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse(Optimizers, settings=settings)
