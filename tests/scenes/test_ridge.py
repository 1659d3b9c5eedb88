import numpy as np
import pytest
from numpy.testing import assert_allclose
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, watch
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

from ols_core.penalised import cross_validate
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.numerals import number
from olsanim.stage.panels.pair import Pair, wrong_sign_table

DATA = wrong_sign_table()
Z = StandardScaler().fit_transform(DATA.x)


def said(data=None, settings=None):
    return " ".join(captions(rehearse("ridge", data, settings)))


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
            return scene.charge(), scene.slopes()
        return None

    penalty, slopes = watch("ridge", look, beats=["diamond"])[-1]
    assert_allclose(slopes, Lasso(penalty / (2 * DATA.n), tol=1e-12).fit(Z, DATA.y).coef_, rtol=1e-7)
    assert slopes[1] == 0
    assert "the slope of x₂ is exactly zero" in said()


def test_the_captions_give_the_computed_numbers():
    words, squares = said(settings={"penalty": 3}), np.linalg.eigvalsh(Z.T @ Z)
    flat, steep = 100 * squares / (squares + 3)
    assert f"keeps {steep:.0f}% of its fit, and the flat one {flat:.0f}%" in words
    weights = [np.linalg.solve(Z.T @ Z + penalty * np.eye(2), Z.T) for penalty in (0, 3)]
    before, after = (number(DATA.fit.residual_sd * np.linalg.norm(w), 2) for w in weights)
    offset = number(np.linalg.norm((weights[1] - weights[0]) @ DATA.y), 2)
    assert f"Off-centre by {offset}, but tighter: the spread falls from {before} to {after}." in words


def test_the_last_beat_validates_every_predictor():
    data = Dataset.builtin("longley")
    grid, chosen = watch(
        "ridge",
        lambda scene: (scene.grid, scene.strength()),
        data,
        {"folds": 4, "seed": 2},
        beats=["held_out"],
    )[-1]
    assert chosen == cross_validate(data.x, data.y, penalties=grid, folds=4, seed=2).best
    assert Pair.of(data).rows.x_names == ("gnp", "year")


def test_no_trough_and_no_gain_are_said_so():
    x = np.arange(-4.0, 5)
    words = said(Dataset(x, 1 + 2 * x))
    assert "correlation of 0." in words
    assert "trough" not in words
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
