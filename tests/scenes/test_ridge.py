import numpy as np
import pytest
from numpy.testing import assert_allclose
from olsanim.scenes.figures.ridge.fold_plot import FoldPlot
from olsanim.scenes.figures.ridge.predictors import PredictorPair
from plot_units import in_units
from rehearsal import drawn_dots, drawn_lines, rehearse, said, watch
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

import ols_core
from ols_core.held_out import Folds
from olsanim.data import Dataset
from olsanim.errors import UserError

DATA = Dataset.builtin("wrong_sign")
Z = StandardScaler().fit_transform(DATA.x)


def captions_of(beat):
    return said(rehearse("ridge", beats=[beat]))


def after(beat, data=None, settings=None):
    return rehearse("ridge", data, settings, beats=[beat]).lesson


def test_the_sum_stands_on_the_loss_by_the_height_of_the_penalty():
    scene = after("add_a_bowl", settings={"penalty": 3})
    view = scene.view
    points = np.array([[1.0, 2.0], [5.0, -1.0], scene.slopes()])
    penalty = view.on_penalty_bowl(points)[:, 2]
    assert_allclose(view.on_surface(points)[:, 2], view.loss_height(points) + penalty)
    assert penalty.min() > 0
    rim = drawn_lines(view.penalty_bowl)[-1]
    assert_allclose(rim[0], view.to_screen(view.on_penalty_bowl(np.array([view.reach, 0.0]))))
    assert_allclose(scene.slopes(), Ridge(3).fit(Z, DATA.y).coef_)


@pytest.mark.parametrize("aspect", ["16:9", "9:16"])
def test_the_contour_touches_the_circle_and_the_diamond_on_screen(aspect):
    def look(scene):
        *_, dot = scene.marker
        if not scene.contour_grown() == scene.contour.outline.alpha() == dot.alpha() == 1:
            return None
        zero = scene.view.to_screen(np.zeros(3))
        (outline,) = drawn_lines(scene.constraint.outline)
        (contour,) = drawn_lines(scene.contour.outline)
        return scene.norm_power(), outline - zero, contour - zero, drawn_dots(dot)[0] - zero

    frames = watch("ridge", look, aspect=aspect, beats=["circle", "diamond"])
    assert {frame[0] for frame in frames} == {1, 2}
    for power, outline, contour, point in frames:
        radius = np.linalg.norm(point, power)
        assert_allclose(np.linalg.norm(outline, power, axis=1), radius)
        assert -1e-6 < np.linalg.norm(contour, power, axis=1).min() - radius < 2


def test_the_corner_is_the_lasso_with_an_exact_zero():
    scene = after("diamond")
    penalty = scene.strength()
    slopes = scene.slopes()
    assert_allclose(slopes, Lasso(penalty / (2 * DATA.n), tol=1e-12).fit(Z, DATA.y).coef_, rtol=1e-7)
    assert slopes[1] == 0
    assert "β₂ is exactly zero" in captions_of("diamond")


def test_the_cut_adds_the_two_curves_and_marks_both_lowest_points():
    section = after("add_a_bowl").section
    penalty, rss, total = (
        in_units(section, drawn_lines(curve)[0])[:, 1]
        for curve in (section.penalty_curve, section.rss_curve, section.sum_curve)
    )
    assert_allclose(total, rss + penalty)
    assert_allclose(in_units(section, drawn_dots(section.lowest_point)), [[0, total.min()]], atol=1e-9)


def test_the_redrawn_rows_have_the_marked_slopes_as_their_fit():
    def look(scene):
        if (scene.view.bottom() != scene.least_squares).any() and not scene.refits.alpha():
            return in_units(scene.predictions, drawn_dots(scene.predictions.points))[:, 1], scene.slopes()
        return None

    frames = [frame for frame in watch("ridge", look, beats=["trough"]) if len(frame[0]) == DATA.n]
    assert len(frames) > 20
    for y, slopes in frames:
        assert_allclose(ols_core.fit(Z, y).coefficients[1:], slopes, atol=1e-8)


def test_each_arrow_is_its_share_of_the_least_squares_part():
    parts = after("sweep", settings={"penalty": 3}).parts
    (whole,) = drawn_lines(parts.unshrunk)
    tips = [part.arrow.shapes()[-1].polygons[0][0] for part in (parts.across, parts.along)]
    squares = np.linalg.eigvalsh(Z.T @ Z)[::-1, None]
    assert_allclose(np.diff([whole[0], *tips], axis=0), np.diff(whole, axis=0) * squares / (squares + 3))


def test_the_trade_ends_where_the_total_error_is_least():
    def total(penalty):
        weights = np.linalg.solve(Z.T @ Z + penalty * np.eye(2), Z.T)
        bias = np.linalg.norm((weights - np.linalg.pinv(Z)) @ DATA.y)
        return np.hypot(bias, DATA.fit.residual_sd * np.linalg.norm(weights))

    chosen = after("steadier").strength()
    assert total(chosen) < min(total(0.9 * chosen), total(1.1 * chosen))
    assert not any(letter.isdigit() for letter in captions_of("steadier")), "only held-out rows choose λ"


def test_the_last_beat_tests_the_same_two_predictors():
    data = Dataset.builtin("longley")
    pair = PredictorPair.of(data).rows

    def look(scene):
        plots = [child for child in scene.stage.children if isinstance(child, FoldPlot)]
        return in_units(plots[0], drawn_dots(plots[0].held_out_points))[:, 1], scene.penalties

    residuals, penalties = watch("ridge", look, data, {"folds": 4, "seed": 2}, beats=["held_out"])[-1]
    least = Folds.of(pair.x, pair.y, parts=4, seed=2).loss(penalties).min()
    assert np.mean(residuals**2) == pytest.approx(least)
    assert pair.x_names == ("gnp", "year")
    assert "gnp" in PredictorPair.of(data).formula


def test_the_closing_spread_is_that_of_the_chosen_penalty():
    chosen = after("held_out").strength()
    unpenalised, penalised = (
        np.linalg.norm(np.linalg.solve(Z.T @ Z + at * np.eye(2), Z.T)) for at in (0, chosen)
    )
    assert f"{1 - penalised / unpenalised:.0%} less spread" in captions_of("held_out")


def test_no_valley_and_no_gain_are_said_so():
    x = np.arange(-4.0, 5)
    words = said(rehearse("ridge", Dataset(x, 1 + 2 * x)))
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
    pair = PredictorPair.of(Dataset(x, [1, 3, 2, 5]))
    assert pair.rows.x[:, 1].tolist() == added
    assert note in pair.note


@pytest.mark.parametrize("settings", [{"penalty": 0}, {"penalty": 1e-9}, {"penalty": 1e200}, {"folds": 1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse("ridge", settings=settings)
