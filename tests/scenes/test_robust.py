import numpy as np
import pytest
from awkward_tables import X, Y
from numpy.testing import assert_allclose
from plot_units import in_units
from rehearsal import drawn_dots, drawn_lines, rehearse, said, watch

import ols_core
from ols_core import robust
from olsanim.data import Dataset
from olsanim.errors import UserError


def coefficients(plot, mark):
    x, y = in_units(plot, drawn_lines(mark)[0]).T
    return np.polyfit(x, y, 1)[::-1]


def test_the_lines_are_the_real_fits_while_the_point_moves():
    def look(scene):
        plot = scene.plot
        return plot.point(), [coefficients(plot, line) for line, *_ in plot.lines.values()]

    for (across, up), lines in watch("robust", look, beats=["drag"])[::6]:
        x, y = np.append(X, across), np.append(Y, up)
        fits = [np.polyfit(x, y, 1)[::-1], robust.least_absolute(x, y), robust.huber(x, y).coefficients]
        assert_allclose(lines, fits, rtol=1e-6)


def test_the_pull_of_squares_reaches_the_point_and_the_others_are_capped():
    def look(scene):
        tips = [mark.shapes()[-1].polygons[0][0] for mark in scene.arrows if mark.shapes()]
        return (
            scene.plot,
            tips,
            [in_units(scene.chart, drawn_dots(marker)) for marker in scene.chart.markers.values()],
        )

    plot, tips, markers = watch("robust", look, beats=["pull"])[-1]
    assert_allclose(tips[0], drawn_dots(plot.handle.dot)[0])
    assert_allclose(np.vstack(markers)[:, 1], [markers[0][0, 0], 1, 1.345])


def test_reweighting_shows_weighted_fits_with_area_as_weight():
    def look(scene):
        if not scene.rounds.line.stroke.alpha():
            return None
        radii = scene.plot.points.shapes()[0].radii
        return (
            scene.plot.all_points(),
            scene.rounds.weights(),
            scene.rounds.irls.weights_at(scene.rounds.fitted()),
            radii,
            coefficients(scene.plot, scene.rounds.line.stroke),
        )

    frames = watch("robust", look, beats=["reweighting"])
    for table, weights, used, radii, line in frames[::5]:
        assert_allclose(line, ols_core.fit(*table.T, weights=used).coefficients)
        assert_allclose((radii / radii.max()) ** 2, weights[:-1])
    assert_allclose(frames[0][1], 1)
    assert_allclose(frames[-1][4], robust.huber(*frames[-1][0].T).coefficients)


def test_the_lit_rows_are_those_in_the_drawn_band_and_give_the_line():
    def look(scene):
        plot = scene.plot
        band = in_units(plot, scene.attempts.band.shapes()[0].polygons[0])
        return band, plot.points.shapes()[0].opacities == 1, scene.ransac_line.stroke, plot

    band, lit, line, plot = watch("robust", look, beats=["consensus"])[-1]
    top, bottom = np.interp(X, *band[:2].T), np.interp(X, *band[:1:-1].T)
    assert (lit == ((bottom <= Y) & (top >= Y))).all()
    assert_allclose(coefficients(plot, line), np.polyfit(X[lit], Y[lit], 1)[::-1])
    assert f"those {lit.sum()} rows. The wild point has no say" in said(
        rehearse("robust", beats=["consensus"])
    )


def test_the_story_on_clean_rows():
    words = said(rehearse("robust"))
    for part in (
        "lie close together. Add",
        "absolute and Huber resist",
        "every line has given way",
        "only RANSAC resists both",
        "four lines nearly agree",
    ):
        assert part in words


@pytest.mark.parametrize(
    ("table", "x", "y", "opening"),
    [
        ("stars_cyg", "log.Te", "log.light", "lie close together. But are they right?"),
        ("belgian_phones", "Year", "Calls", "already differ"),
    ],
)
def test_the_story_on_spoilt_rows(shared_data, table, x, y, opening):
    words = said(rehearse("robust", Dataset.read(shared_data / "classic" / f"{table}.csv", x, y)))
    assert f"On these rows, the lines {opening}" in words
    assert "has no say" in words
    assert "still differ" in words


def test_huber_is_not_said_to_chase_a_point_that_only_widens_its_scale(shared_data):
    phones = Dataset.read(shared_data / "classic" / "belgian_phones.csv", "Year", "Calls")
    assert "It shifts Huber only so far, but drags squares on" in said(
        rehearse("robust", phones, beats=["drag"])
    )


def test_the_point_is_drawn_where_it_is_or_has_an_arrow_and_its_place():
    def look(scene):
        dot, _, arrow, place = scene.plot.handle
        true = np.allclose(drawn_dots(dot), scene.plot.to_screen(scene.plot.point()))
        return (
            (true, bool(arrow.shapes()), [text.typeset.text for text in place.shapes()])
            if dot.alpha()
            else None
        )

    frames = watch("robust", look, beats=["drag"])
    assert all(true != arrow for true, arrow, _ in frames)
    assert frames[-1] == (False, True, ["far off, at (6.7, 319)"])


def test_the_weight_chart_never_shows_an_impossible_weight():
    def look(scene):
        chart = scene.chart
        return (
            in_units(chart, drawn_lines(chart.curves["huber"])[0])[:, 1]
            if chart.y_axis.label() == "weight"
            else None
        )

    weights = np.array(watch("robust", look, beats=["reweighting"]))
    assert weights.min() > 0
    assert weights.max() == pytest.approx(1)


def test_ransac_is_seen_to_resist_the_y_outlier():
    scene = watch("robust", lambda scene: scene, beats=["scorecard"])[-1]
    assert_allclose(scene.plot.point(), scene.clean.y_outlier())
    found = robust.ransac(*scene.plot.all_points().T, trials=30)
    assert_allclose(coefficients(scene.plot, scene.ransac_line.stroke), found.coefficients)


def test_the_names_stand_in_the_order_of_their_lines():
    def look(scene):
        marks = scene.plot.lines.values()
        return [(drawn_lines(line)[0][-1, 1], name.shapes()[0].y) for line, name, _ in marks]

    for frame in watch("robust", look, beats=["drag"])[::5]:
        ends, names = np.transpose(frame)
        assert (ends.argsort() == names.argsort()).all()


def test_a_point_with_no_say_leaves_ransac_unmoved():
    def look(scene):
        return coefficients(scene.plot, scene.ransac_line.stroke), scene.ransac_line.stroke.alpha()

    (before, _), *_, (after, alpha) = watch("robust", look, beats=["own_rows"])
    assert_allclose(before, after)
    assert alpha == 1


def test_an_exact_table_has_no_robust_scale():
    exact = Dataset(np.arange(20), 2 * np.arange(20) + 1)
    assert "next to no weight" in said(rehearse("robust", exact, beats=["reweighting"]))


def test_a_chosen_outlier_gives_the_known_slopes():
    plots = watch("robust", lambda scene: scene.plot, settings={"outlier": "100,10"}, beats=["far_out"])
    lines = plots[-1].fits().lines
    assert_allclose([lines["squared"][1], lines["absolute"][1]], [0.03, 1.20], atol=0.005)


def test_an_outlier_on_the_trend_drags_nothing():
    assert "hardly moves" in said(rehearse("robust", settings={"outlier": "30,80.5"}, beats=["far_out"]))


def test_trials_and_seed_choose_the_pairs():
    found, table = watch(
        "robust",
        lambda scene: (scene.attempts.result, scene.plot.all_points()),
        None,
        {"trials": 7, "seed": 5},
        beats=["consensus"],
    )[-1]
    assert (found.samples == robust.ransac(*table.T, trials=7, seed=5).samples).all()


@pytest.mark.parametrize("settings", [{"outlier": "5,100"}, {"outlier": "1e12,0"}, {"trials": 1}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        rehearse("robust", settings=settings)
