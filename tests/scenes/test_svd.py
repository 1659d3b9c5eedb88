import numpy as np
import pytest
from olsanim.scenes.figures.svd import formulas
from olsanim.scenes.figures.svd.svd_view import CIRCLE, ORIGIN
from rehearsal import drawn_dots, drawn_lines, rehearse, said, watch

import ols_core
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.markup import plain
from olsanim.stage.panels.solids import Gradient

LINE = Dataset.builtin("line")
DESIGN = LINE.fit.design
VALUES = np.linalg.svd(DESIGN, compute_uv=False)


def on_paper(view, screen):
    """Screen points of the paper, in its own coordinates."""
    origin, *steps = view.to_screen(view.on_paper([(0, 0), (1, 0), (0, 1)]))
    return (screen - origin) @ np.linalg.inv(steps - origin)


def ends_of(arrow):
    """The tail and the tip of a solid arrow, on screen."""
    shaft, cone = sorted((s.outline for s in arrow.shapes() if isinstance(s, Gradient)), key=len)
    return np.array([(shaft[0] + shaft[3]) / 2, cone[-1]])


def test_the_bars_show_how_far_the_predictions_move():
    def look(scene):
        if scene.plot.bars.opacity() == 1:
            change = on_paper(scene.view, drawn_dots(scene.step_dot))[0]
            bars = np.diff(drawn_lines(scene.plot.bars), axis=1)[:, 0, 1]
            unit = np.diff(scene.plot.to_screen([(0, 0), (0, 1)]), axis=0)[0, 1]
            return np.linalg.norm(DESIGN @ change), np.linalg.norm(bars / unit), scene.view.names()[0]
        return None

    true, drawn, names = zip(*watch("svd", look, beats=["changes"]), strict=True)
    assert np.allclose(true, drawn)
    assert (max(true), true[-1]) == pytest.approx(VALUES, rel=2e-3)
    assert "change in intercept" in names[0]


def test_the_circle_stays_a_circle_and_keeps_its_handedness_in_the_turn():
    def look(scene):
        view = scene.view
        (rim,) = drawn_lines(view.rim)
        first, second = (np.diff(ends_of(arrow), axis=0)[0] for arrow in (scene.v1.arrow, scene.v2.arrow))
        radii = np.linalg.norm(rim - view.to_screen(view.at(ORIGIN)), axis=1)
        return np.ptp(radii), first @ second, np.linalg.det([first, second]), view.turned()

    spread, dot, hand, turned = np.transpose(watch("svd", look, beats=["turn"]))
    assert len(set(turned)) > 15
    assert np.allclose([spread, dot], 0, atol=1e-6)
    assert (hand < 0).all()  # anticlockwise, since the screen's y runs down


def test_the_ellipse_has_the_singular_values_as_half_axes_until_it_lands_in_the_column_space():
    def look(scene):
        view = scene.view
        half_axes = np.linalg.svd(view.at(CIRCLE[:-1]) - view.at(ORIGIN), compute_uv=False)[:2] / 72**0.5
        assert np.allclose(drawn_lines(view.rim)[0], view.to_screen(view.at(CIRCLE)))
        return half_axes, view.at(np.eye(2))

    frames = watch("svd", look, beats=["lay_down"])
    assert np.allclose([half_axes for half_axes, *_ in frames], VALUES)
    landed = frames[-1][1]
    assert np.allclose(landed @ landed.T, DESIGN.T @ DESIGN)
    assert not landed[:, 2].any()
    assert frames[0][1][:, 2].all()


def test_the_drawn_residual_is_perpendicular_to_the_plane_and_true_to_length():
    def look(scene):
        arrow = scene.response.residual_arrow
        if arrow.opacity() == arrow.drawn() == 1:
            view = scene.view
            foot, top = ends_of(arrow)
            up = view.to_screen([0, 0, np.linalg.norm(LINE.fit.residuals)]) - view.to_screen([0, 0, 0])
            return top - foot, up, on_paper(view, foot)
        return None

    gap, up, foot = watch("svd", look, beats=["read_y"])[-1]
    assert np.allclose(gap, up)
    assert np.linalg.norm(foot) == pytest.approx(np.linalg.norm(LINE.fit.fitted))


def test_the_paper_stands_up_without_a_jump():
    def look(scene):
        return drawn_dots(scene.beta_dot)[0], scene.view.laid()

    spots, laid = zip(*watch("svd", look, beats=["divide"]), strict=True)
    swap = laid.index(0)
    assert np.allclose(spots[swap], spots[swap - 1], atol=3)


def test_turned_arrows_are_no_longer_called_by_their_old_names():
    scene = rehearse("svd", beats=["turn"]).lesson
    for direction in (scene.v1, scene.v2):
        assert (direction.name.opacity(), direction.turned_name.opacity()) == (0, 1)


def test_each_stage_is_named_in_the_place_of_its_factor():
    assert plain(formulas.decomposition(formulas.TURN)).endswith("lay down ← stretch ← turn")
    assert plain(formulas.solution()).endswith("turn back ← divide ← read")


def test_the_drawn_patterns_are_the_columns_of_u():
    scene = rehearse("svd", beats=["lay_down"]).lesson
    columns = np.linalg.svd(DESIGN, full_matrices=False)[0][scene.plot.rows_with_bars].T
    drawn = scene.left_vectors
    plots = (drawn.first, drawn.second)
    for plot, bars, column in zip(plots, (drawn.flying_bars, drawn.second.bars), columns, strict=True):
        unit = np.diff(plot.to_screen([(0, 0), (0, 1)]), axis=0)[0, 1]
        assert abs(np.diff(drawn_lines(bars), axis=1)[:, 0, 1] @ column / unit) == pytest.approx(1)


def test_the_contour_has_one_loss_and_the_reciprocal_lengths():
    scene = rehearse("svd", beats=["contours"]).lesson
    ring = on_paper(scene.view, drawn_lines(scene.loss_contours.bold)[0])[:-1]
    assert np.allclose(LINE.fit.problem.loss(ring), scene.loss.value())
    long, short = np.linalg.svd(ring - LINE.fit.coefficients, compute_uv=False)
    assert long / short == pytest.approx(VALUES[0] / VALUES[1])


def test_the_cloud_grows_along_the_weak_direction_at_one_scale():
    def look(scene):
        return scene.view.window(), np.std(scene.refits.coefficients() @ scene.current_svd().directions[1])

    windows, spreads = zip(*watch("svd", look, beats=["noise"]), strict=True)
    assert len(set(windows)) == 1
    assert spreads[-1] / spreads[0] == pytest.approx(4, rel=0.1)


def test_a_rescaled_table_has_one_set_of_units_in_every_panel():
    scene = rehearse("svd", Dataset(500 + 200 * LINE.x, 9000 + 50 * LINE.y), beats=["contours"]).lesson
    rows = scene.plot.rows
    design = np.column_stack([np.ones(rows.n), rows.x])
    assert not scene.units.as_given
    assert np.allclose(np.linalg.svd(design, compute_uv=False), [scene.sigma1.value(), scene.sigma2.value()])
    assert scene.loss.value() == pytest.approx(np.mean((rows.y - design @ scene.beta()) ** 2))


def test_the_point_lands_on_the_fit():
    last = watch("svd", lambda scene: on_paper(scene.view, drawn_dots(scene.beta_dot)), beats=["turn_back"])[
        -1
    ]
    assert np.allclose(last, LINE.fit.coefficients)


def test_the_shaken_and_bunched_rows_have_the_drawn_fit_and_singular_values():
    def look(scene):
        origin, corner = scene.plot.to_screen([(0, 0), (1, 1)])
        rows = (drawn_dots(scene.plot.points) - origin) / (corner - origin)
        if len(rows) < 50:
            return None  # shaken out of the panel
        found = ols_core.solve_svd(np.column_stack([np.ones(50), rows[:, 0]]), rows[:, 1])
        assert np.allclose(found.singular_values, scene.current_svd().values)
        return found.coefficients, scene.beta(), scene.plot.residual_noise().any()

    frames = watch("svd", look, beats=["noise", "pseudoinverse"])
    assert np.allclose(*frames[-1][:2])
    shaken = [(fit, point) for fit, point, is_shaken in frames if is_shaken]
    assert len(shaken) > 20
    assert np.allclose(*zip(*shaken, strict=True))


def test_every_point_of_the_line_of_answers_has_the_least_loss():
    def look(scene):
        return (scene.beta(), scene.loss.value()) if scene.spread() == 0 else None

    frames = watch("svd", look, beats=["pseudoinverse"])
    sliding = frames[:60]  # the first six seconds
    assert np.ptp([beta for beta, _ in sliding], axis=0).max() > 5
    assert np.allclose([loss for _, loss in sliding], LINE.fit.problem.minimum)
    assert max(loss for _, loss in frames) > 2 * LINE.fit.problem.minimum


def test_the_captions_give_the_computed_numbers():
    captions = said(rehearse("svd", settings={"shrink": 2.5}))
    for words in (
        "most: 37.9",
        "least: 3.77",
        "10 times as long as wide",
        "cannot see the residual",
        "y\u0302 = 7.24 + 2.44 x",
        "135 ÷ 37.9",
        "shrinks 2.5 times",
    ):
        assert words in captions


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (Dataset([1, 2, 3, 4], [3, 5, 7, 9]), "There is no residual"),
        (Dataset([-1, -1, 1, 1], [0, 1, 3, 5]), "it hardly matters"),
        (Dataset([-1, -1, 1, 1], [0, 1, 3, 5]), "nearly circles"),
    ],
)
def test_the_captions_suit_the_table(data, words):
    assert words in said(rehearse("svd", data))


def test_a_component_that_is_only_rounding_is_written_as_zero():
    flat = Dataset([-2, -1, 0, 1, 2, -2, 2], [4, 1, 0, 1, 4, 3, 3])
    (still,) = rehearse("svd", flat, beats=["divide"]).stills
    texts = [text.typeset.text for _, text in still.texts()]
    assert not [text for text in texts if "×10" in text]


def test_shrink_sets_the_small_value_and_a_bad_one_is_refused():
    small = watch(
        "svd", lambda scene: scene.current_svd().values[1], settings={"shrink": 10}, beats=["noise"]
    )
    assert small[-1] == pytest.approx(VALUES[1] / 10)
    with pytest.raises(UserError, match="shrink"):
        rehearse("svd", settings={"shrink": 1})
