import numpy as np
import pytest
from numpy.testing import assert_allclose
from olsanim.scenes.figures.ridge.pair import Pair
from plot_units import in_units
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, watch
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

import ols_core
from ols_core.held_out import Folds
from olsanim.data import Dataset
from olsanim.errors import UserError

DATA = Dataset.builtin("wrong_sign")
Z = StandardScaler().fit_transform(DATA.x)


def said(data=None, settings=None, beats=()):
    return " ".join(captions(rehearse("ridge", data, settings, beats=beats)))


def test_the_sum_stands_on_the_loss_by_the_height_of_the_penalty():
    def look(scene):
        view = scene.view
        if view.added() == 1:
            points = np.array([[1.0, 2.0], [5.0, -1.0], scene.slopes()])
            heights = [lift(points)[:, 2] for lift in (view.on_surface, view.on_loss, view.on_dish)]
            (rim,) = drawn_lines(view.dish)[-1:]
            edge = view.to_screen(view.on_dish(np.array([view.reach, 0.0])))
            return heights, scene.slopes(), rim[0] - edge
        return None

    (total, loss, penalty), lowest, miss = watch(
        "ridge", look, settings={"penalty": 3}, beats=["add_a_bowl"]
    )[0]
    assert_allclose(total, loss + penalty)
    assert penalty.min() > 0
    assert_allclose(miss, 0, atol=1e-9)
    assert_allclose(lowest, Ridge(3).fit(Z, DATA.y).coef_)


@pytest.mark.parametrize("aspect", ["16:9", "9:16"])
def test_the_contour_touches_the_circle_and_the_diamond_on_screen(aspect):
    def look(scene):
        if (
            hasattr(scene, "name")
            and scene.grown() == 1
            and scene.level[1].alpha() == scene.marker[2].alpha() == 1
        ):
            zero = scene.view.to_screen(np.zeros(3))
            (outline,), (contour,) = drawn_lines(scene.budget[1]), drawn_lines(scene.level[1])
            return scene.power(), outline - zero, contour - zero, drawn_dots(scene.marker[2])[0] - zero
        return None

    frames = watch("ridge", look, aspect=aspect, beats=["circle", "diamond"])
    assert {frame[0] for frame in frames} == {1, 2}
    for power, outline, contour, point in frames:
        radius = np.linalg.norm(point, power)
        assert_allclose(np.linalg.norm(outline, power, axis=1), radius)
        assert -1e-6 < np.linalg.norm(contour, power, axis=1).min() - radius < 2


def test_the_corner_is_the_lasso_with_an_exact_zero():
    def look(scene):
        if hasattr(scene, "lasso_paths") and scene.lasso_paths.alpha() == 1:
            return scene.strength(), scene.slopes()
        return None

    penalty, slopes = watch("ridge", look, beats=["diamond"])[-1]
    assert_allclose(slopes, Lasso(penalty / (2 * DATA.n), tol=1e-12).fit(Z, DATA.y).coef_, rtol=1e-7)
    assert slopes[1] == 0
    assert "β₂ is exactly zero" in said(beats=["diamond"])


def test_the_cut_adds_the_two_curves_and_marks_both_lowest_points():
    cut = watch("ridge", lambda scene: getattr(scene, "cut", None), beats=["add_a_bowl"])[-1]
    curves = [line for mark in cut.marks() for line in drawn_lines(mark) if len(line) > 100]
    penalty, rss, total = (in_units(cut, curve)[:, 1] for curve in curves)
    assert_allclose(total, rss + penalty)
    assert_allclose(in_units(cut, drawn_dots(cut.total[1])), [[0, total.min()]], atol=1e-9)


def test_the_redrawn_rows_have_the_marked_slopes_as_their_fit():
    def look(scene):
        if hasattr(scene, "plot") and (scene.view.bottom() != scene.best).any() and not scene.dots.alpha():
            return in_units(scene.plot, drawn_dots(scene.plot.points))[:, 1], scene.slopes()
        return None

    frames = [frame for frame in watch("ridge", look, beats=["trough"]) if len(frame[0]) == DATA.n]
    assert len(frames) > 20
    for y, slopes in frames:
        assert_allclose(ols_core.fit(Z, y).coefficients[1:], slopes, atol=1e-8)


def test_each_arrow_is_its_share_of_the_least_squares_part():
    def look(scene):
        if hasattr(scene, "parts") and scene.strength() == 3:
            return drawn_lines(scene.parts[0])[0], [a.shapes()[-1].polygons[0][0] for a in scene.parts[1::2]]
        return None

    whole, tips = watch("ridge", look, settings={"penalty": 3}, beats=["sweep"])[-1]
    squares = np.linalg.eigvalsh(Z.T @ Z)[::-1, None]
    assert_allclose(np.diff([whole[0], *tips], axis=0), np.diff(whole, axis=0) * squares / (squares + 3))


def test_the_trade_ends_where_the_total_error_is_least():
    def total(penalty):
        weights = np.linalg.solve(Z.T @ Z + penalty * np.eye(2), Z.T)
        bias = np.linalg.norm((weights - np.linalg.pinv(Z)) @ DATA.y)
        return np.hypot(bias, DATA.fit.residual_sd * np.linalg.norm(weights))

    chosen = watch("ridge", lambda scene: scene.strength(), beats=["steadier"])[-1]
    assert total(chosen) < min(total(0.9 * chosen), total(1.1 * chosen))
    assert not any(letter.isdigit() for letter in said(beats=["steadier"])), "only held-out rows choose λ"


def test_the_last_beat_tests_the_same_two_predictors():
    data = Dataset.builtin("longley")
    scene = watch("ridge", lambda scene: scene, data, {"folds": 4, "seed": 2}, beats=["held_out"])[-1]
    pair = Pair.of(data).rows
    folds, misses = Folds.of(pair.x, pair.y, parts=4, seed=2), drawn_dots(scene.misses.misses)
    least = folds.loss(scene.chart.grid).min()
    assert np.mean(in_units(scene.misses, misses)[:, 1] ** 2) == pytest.approx(least)
    assert pair.x_names == ("gnp", "year")
    assert "gnp" in Pair.of(data).formula


def test_the_closing_spread_is_that_of_the_chosen_penalty():
    chosen = watch("ridge", lambda scene: scene.strength(), beats=["held_out"])[-1]
    before, after = (np.linalg.norm(np.linalg.solve(Z.T @ Z + at * np.eye(2), Z.T)) for at in (0, chosen))
    assert f"{1 - after / before:.0%} less spread" in said(beats=["held_out"])


def test_no_valley_and_no_gain_are_said_so():
    x = np.arange(-4.0, 5)
    words = said(Dataset(x, 1 + 2 * x))
    assert "correlation 0." in words
    assert "long walk" not in words
    assert "least squares will do" in words


@pytest.mark.parametrize(
    ("x", "added", "note"),
    [
        ([1, 2, 4, 5], [1, 4, 16, 25], "The square is"),
        ([2001, 2002, 2004, 2005], [0, 1, 9, 16], "from one end"),
    ],
)
def test_one_predictor_gains_its_square(x, added, note):
    pair = Pair.of(Dataset(x, [1, 3, 2, 5]))
    assert pair.rows.x[:, 1].tolist() == added
    assert note in pair.note


@pytest.mark.parametrize("settings", [{"penalty": 0}, {"penalty": 1e-9}, {"penalty": 1e200}, {"folds": 1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse("ridge", settings=settings)
