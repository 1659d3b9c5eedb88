import numpy as np
import pytest
from awkward_tables import X, Y
from rehearsal import captions, drawn_lines, rehearse, watch

from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.geometry import unit

LESSON = "normal_equations"


def texts(recording, beat):
    (still,) = (still for still in recording.stills if still.name == beat)
    return [text.typeset.text for _, text in still.texts()]


def test_the_matrices_hold_the_table_s_own_numbers():
    played = rehearse(LESSON, Dataset([1, 2, 4, 5, 7, 8, 9], [3, 11, 6, 14, 12, 25, 19]))
    assert {"3", "11", "6", "14", "19", "9", "⋮"} <= set(texts(played, "design_matrix"))
    assert {"7", "36", "240", "90", "574"} <= set(texts(played, "stack"))
    assert {"−36", "384", "2.438", "2.026"} <= set(texts(played, "invert"))
    assert any("all 7 points" in caption for caption in captions(played))


@pytest.mark.parametrize(
    "x", [X, X + 1990, 1.7e9 + 60 * X, 1e-12 * X], ids=["plain", "years", "clock", "tiny"]
)
def test_the_hand_made_line_is_the_library_s(x):
    scene = rehearse(LESSON, Dataset(x, Y), beats=["check"]).lesson
    assert scene.line() == pytest.approx(scene.model.optimum)


def test_the_rows_add_up_as_shown():
    shown = texts(rehearse(LESSON, beats=["three_rows"]), "three_rows")
    intercept, slope = (float(text.replace("−", "-")) for text in shown[shown.index("X") + 1 :][:2])
    assert {"31.20", "9.507"} <= set(shown)
    assert f"{intercept + slope * 9.507:.2f}" == "31.20"


def test_the_arrow_of_residuals_makes_its_true_angles_with_the_columns():
    def look(scene):
        e, columns, tip = (
            Y - scene.line()[0] - scene.line()[1] * X,
            np.array([X**0, X]),
            scene.residual_vector.tip(),
        )
        cosines = unit(scene.residual_vector.columns) @ unit(tip)
        assert cosines == pytest.approx(unit(columns) @ unit(e), abs=1e-9)
        return cosines

    cosines = np.array(watch(LESSON, look, beats=["normal"]))
    assert (cosines.max(axis=0) > 0.5).all()
    assert cosines[-1] == pytest.approx(0, abs=1e-9)


def test_rounding_error_is_not_shown_as_a_number():
    x = (X - X.mean()) / X.std()
    played = rehearse(LESSON, Dataset(x, 0.3 * x))
    assert not [
        text for beat in ("stack", "invert", "check") for text in texts(played, beat) if "10⁻" in text
    ]


def test_two_rows_are_hit_and_the_third_is_missed():
    shown = texts(rehearse(LESSON, beats=["three_rows"]), "three_rows")
    assert (shown.count("hit"), shown.count("0.00"), shown.count("miss")) == (2, 2, 1)


def test_an_exact_table_is_not_said_to_break():
    played = rehearse(LESSON, Dataset([1, 2, 3, 4], [3, 5, 7, 9]), beats=["three_rows"])
    assert "a third fits too" in captions(played)[-1]
    assert texts(played, "three_rows").count("hit") == 3


def test_the_drawn_springs_add_up_to_the_force_and_the_torque():
    def look(scene):
        plot = scene.plot
        if not (plot.springs.alpha() and plot.coiled()):
            return None
        springs = np.array(drawn_lines(plot.springs))
        across, up = plot.to_screen((1, 1)) - plot.to_screen((0, 0))
        stretch = (springs[:, 0, 1] - springs[:, -1, 1]) / up
        arm = (springs[:, 0, 0] - plot.to_screen((scene.model.hinge, 0))[0]) / across
        assert plot.loads() == pytest.approx([stretch.sum(), arm @ stretch], abs=1e-6)
        return plot.loads()

    loads = np.array(watch(LESSON, look, Dataset(X + 100, Y)))
    assert (loads.min(axis=0) < -1).all()
    assert (loads.max(axis=0) > 1).all()
    assert loads[-1] == pytest.approx(0, abs=1e-6)


def test_the_two_lines_cross_at_the_answer_and_end_as_one():
    def look(scene):
        if not all(track.ends()[-1] == -2 for track in scene.map.tracks.values()):
            return None
        answer = scene.map.to_screen(scene.data.fit.coefficients)
        angles = []
        for track in scene.map.tracks.values():
            start, end = drawn_lines(track.path)[0] - answer
            assert start[0] * end[1] == pytest.approx(start[1] * end[0])
            angles.append(np.arctan(end[1] / end[0]))
        return abs(angles[0] - angles[1])

    apart = watch(LESSON, look)
    assert apart[0] > 0.1
    assert apart[-1] == pytest.approx(0, abs=1e-9)


def test_the_determinant_can_be_checked_from_the_numbers_shown():
    for shift in (0, 100):
        shown = texts(rehearse(LESSON, Dataset(X + shift, Y), beats=["invert"]), "invert")
        products, sign, result = shown[shown.index("determinant:") + 1 :][:3]
        a, _, d, _, b = products.replace(",", "").removesuffix("²").split()
        assert sign == "≈"
        assert float(a) * float(d) - float(b) ** 2 == pytest.approx(float(result.replace(",", "")), abs=1.5)


def test_a_shift_is_announced_and_kept_until_the_answer_is_turned_back():
    played = rehearse(LESSON, Dataset(X + 100, Y))
    assert "From here on, x is measured from 100." in captions(played)
    for beat in ("crossing", "stack", "invert"):
        assert any("stands for x − 100" in text for text in texts(played, beat))
    assert {"7.242", "(7.242, 2.444)"} <= set(texts(played, "invert"))
    assert any(text.endswith("= −237.2 + 2.444 × x") for text in texts(played, "check"))


def test_the_ones_improve_on_the_pinned_line():
    line = rehearse(LESSON, beats=["design_matrix"]).lesson.line()
    assert np.mean((Y - line[0] - line[1] * X) ** 2) < np.mean((Y - X * (X @ Y) / (X @ X)) ** 2)


def test_the_loss_holds_still_round_a_ring():
    def look(scene):
        return scene.line()[1], np.mean((Y - scene.line()[0] - scene.line()[1] * X) ** 2)

    slopes, losses = np.array(watch(LESSON, look, beats=["crossing"])[16:40]).T
    assert np.ptp(slopes) > 2
    assert losses == pytest.approx(losses[0])


def test_a_guess_is_shown_with_its_loss():
    shown = texts(rehearse(LESSON, settings={"guess": "10,2"}, beats=["check"]), "check")
    assert f"{np.mean((Y - 10 - 2 * X) ** 2):.3g}" in shown


@pytest.mark.parametrize("guess", ["1", "1,2,3", "1e300,1e300", "0,1e5"])
def test_a_bad_guess_is_refused(guess):
    with pytest.raises(UserError, match="guess"):
        rehearse(LESSON, settings={"guess": guess})
