import numpy as np
import pytest
from rehearsal import captions, drawn_dots, drawn_lines, faults, rehearse, watch

import ols_core
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.geometry import unit

LINE = Dataset.builtin("line")


def textbook_descent(data, rate, start, steps):
    design = np.column_stack([np.ones(data.n), data.x])
    path = [np.array(start, dtype=float)]
    for _ in range(steps):
        path.append(path[-1] + rate * 2 * design.T @ (data.y - design @ path[-1]) / data.n)
    return np.array(path)


def test_the_trail_is_the_textbook_iteration_on_the_rows():
    settings = {"learning_rate": 0.02, "start": "0,0", "steps": 40}
    lesson = rehearse("gd", settings=settings, beats=["stall"]).lesson
    (trail,) = drawn_lines(lesson.walk[0])
    expected = lesson.bowl.to_screen(lesson.bowl.on_floor(textbook_descent(LINE, 0.02, (0, 0), 40)))
    assert lesson.pause_at == 40
    np.testing.assert_allclose(trail, expected, atol=1e-6)


def test_the_point_the_line_and_the_residuals_agree_in_every_frame():
    def look(lesson):
        beta, plot, bowl = lesson.beta(), lesson.plot, lesson.bowl
        ends = plot.x_range()
        (line,) = drawn_lines(plot.model)
        np.testing.assert_allclose(line, plot.to_screen(np.column_stack([ends, beta[0] + beta[1] * ends])))
        pixels_per_unit = plot.frame().height / plot.window().size[1]
        lengths = [abs(gap[1, 1] - gap[0, 1]) / pixels_per_unit for gap in drawn_lines(plot.residuals)]
        share = (np.mean(np.square(lengths)) - lesson.problem.minimum) / bowl.rim()
        np.testing.assert_allclose(
            drawn_dots(lesson.marker[2]), [bowl.to_screen([*beta, bowl.height(share)])]
        )
        return beta[0]

    assert len(set(watch("gd", look, beats=["descent"]))) > 50


def test_the_drawn_step_crosses_the_drawn_contour_at_a_right_angle():
    gradient = rehearse("gd", beats=["one_step"]).lesson.gradient
    level, arrow = gradient.contour, gradient.arrow
    (shaft,) = drawn_lines(arrow)
    pieces = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in drawn_lines(level)])
    nearest = pieces[np.linalg.norm(pieces.mean(axis=1) - shaft[0], axis=1).argmin()]
    assert unit(shaft[-1] - shaft[0]) @ unit(nearest[1] - nearest[0]) == pytest.approx(0, abs=0.005)


def test_the_legs_of_the_gradient_are_in_proportion_to_the_means_that_name_them():
    lesson = rehearse("gd", beats=["one_step"]).lesson
    (foot, bend), (_, top) = (drawn_lines(leg)[0] for leg in lesson.gradient.legs)
    e = LINE.y - LINE.fit.design @ lesson.first
    assert (bend[0] - foot[0]) / (bend[1] - top[1]) == pytest.approx(e.mean() / (LINE.x[:, 0] * e).mean())


def test_heights_over_the_floor_are_in_proportion_to_the_loss():
    lesson = rehearse("gd", beats=["loss_surface"]).lesson
    points = np.array([lesson.first, LINE.fit.coefficients, (0, 0)])
    ratios = lesson.bowl.on_surface(points)[:, 2] / lesson.problem.loss(points)
    np.testing.assert_allclose(ratios, ratios[0])


def test_the_loss_readout_is_that_of_the_step_on_the_counter():
    def look(lesson):
        return lesson.loss.value(), lesson.run.loss[int(lesson.counter.value())]

    np.testing.assert_allclose(*np.transpose(watch("gd", look, beats=["descent"])))


def test_a_step_at_the_limit_lands_level_on_the_cut_and_a_longer_one_higher():
    def look(lesson):
        if hasattr(lesson, "trial") and lesson.eta() == lesson.problem.rate_limit:
            return drawn_dots(lesson.trial[2])[0], drawn_dots(lesson.trial[4])[0]
        return None

    start, landing = watch("gd", look, beats=["three_rates"])[-1]
    assert landing[1] == pytest.approx(start[1])
    assert abs(landing[0] - start[0]) > 100
    heights = -drawn_dots(rehearse("gd", beats=["three_rates"]).lesson.hops[1])[:, 1]
    assert (np.diff(heights) > 0).all()


def test_the_line_crosses_the_rulers_zero_at_the_intercept_on_show():
    def look(lesson):
        return drawn_dots(lesson.ruler.intercept[1])[0], lesson.ruler.to_screen((0, lesson.point()[0]))

    drawn, expected = zip(
        *watch("gd", look, Dataset(1990 + 3 * LINE.x, LINE.y), beats=["rescale"])[30:60], strict=True
    )
    np.testing.assert_allclose(drawn, expected, atol=1e-6)


def test_longer_steps_are_never_shorter_than_those_already_taken():
    def look(lesson):
        return None if hasattr(lesson, "trails") else lesson.eta() - lesson.rate

    assert min(watch("gd", look, beats=["three_rates"])) == 0


def test_the_film_ends_on_the_round_bowl_where_one_step_is_true():
    (still,) = (recording := rehearse("gd", beats=["rescale"])).stills
    assert recording.lesson.bowl.problem().condition_number == pytest.approx(1)
    assert any("coefficients of x, standardised" in text.typeset.text for _, text in still.texts())


def test_long_names_are_written_out_and_a_shift_is_in_the_formula():
    recording = rehearse(
        "gd", Dataset(200 + LINE.x, LINE.y, x_names="flipper_length_mm", y_name="body_mass_g")
    )
    assert "2.44 flipper_length_mm" in captions(recording)[-1]
    assert any("× (flipper_length_mm − 200)" in text.typeset.text for _, text in recording.stills[0].texts())


@pytest.mark.parametrize("aspect", ["16:9", "4:3", "1:1", "9:16"])
def test_the_bowl_fits_its_box(aspect):
    bowl = rehearse("gd", aspect=aspect, beats=["descent"]).lesson.bowl
    assert all(bowl.box().contains(shape.bounds()) for shape in bowl.surface.shapes())


def test_the_captions_give_the_computed_numbers():
    recording = rehearse("gd")
    said, lesson = " ".join(captions(recording)), recording.lesson
    stalled = textbook_descent(LINE, 0.9 * 0.03475, lesson.first, lesson.pause_at)[-1]
    assert "At η = 0.0347, a step just hops from wall to wall" in said
    assert "10 times as long as wide" in said
    assert "jumps the valley floor, but the loss falls from 113 to 95.3" in said
    assert "learning rate η = 0.0313" in said
    assert f"After {lesson.pause_at} steps the line looks decent. Its intercept is {stalled[0]:.3g}" in said
    assert "the best is 7.24." in said
    assert "With one predictor, the bowl is then round" in said
    assert "y\u0302 = 7.24 + 2.44 x" in said


def test_the_last_step_lands_on_the_fit_in_the_tables_own_units():
    data = Dataset(1990 + 3 * LINE.x, LINE.y)
    recording = rehearse("gd", data)
    lesson = recording.lesson
    np.testing.assert_allclose(lesson.space.rescaling.to_original(lesson.beta()), data.fit.coefficients)
    assert 5 < np.sqrt(lesson.problem.condition_number) < 20
    assert any("coefficients are those of" in text.typeset.text for _, text in recording.stills[0].texts())


def test_a_round_bowl_is_not_called_narrow():
    standard = (LINE.x - LINE.x.mean()) / LINE.x.std()
    said = " ".join(captions(rehearse("gd", Dataset(standard, LINE.y))))
    assert "is a valley" not in said
    assert "nearly flat" not in said


def test_with_several_predictors_the_drawn_path_is_descent_on_the_drawn_bowl():
    recording = rehearse("gd", Dataset.builtin("collinear"))
    lesson = recording.lesson
    plane = lesson.space.plane
    flat = ols_core.gradient_descent(
        plane.bowl, rate=lesson.rate, start=plane.project(lesson.first), steps=30
    )
    np.testing.assert_allclose(plane.project(lesson.run.path[:31]), flat.path, atol=1e-9)
    assert "one step lands" not in " ".join(captions(recording))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": 0.05}, "never dies down"),
        ({"learning_rate": 1e9}, "never dies down"),
        ({"learning_rate": 1e-7}, "the least possible is 5.14"),
        ({"steps": 1}, "After 1 step the loss is"),
        ({"start": (7.3, 2.44)}, "fits best"),
        ({"start": (-4000, 900)}, "fits best"),
    ],
)
def test_any_settings_give_true_words_and_clean_frames(settings, words):
    recording = rehearse("gd", settings=settings)
    assert words in " ".join(captions(recording))
    assert [fault for still in recording.stills for fault in faults(still)] == []


@pytest.mark.parametrize("start", [(1, 2, 3), tuple(LINE.fit.coefficients), (1e30, 0)])
def test_an_unusable_start_is_refused(start):
    with pytest.raises(UserError, match="start"):
        rehearse("gd", settings={"start": start})
