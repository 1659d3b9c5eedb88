import numpy as np
import pytest
from awkward_tables import X, Y
from numpy.testing import assert_allclose
from plot_units import in_units
from rehearsal import drawn_dots, drawn_lines, rehearse, said, watch

import ols_core
from ols_core.lessons.influence import leverage_and_residual
from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.numerals import number

NUMBERING = "Row numbers count the header, as a spreadsheet does."


def last_texts(data):
    return {
        text.typeset.text for _, text in rehearse("influence", data, beats=["own_rows"]).stills[-1].texts()
    }


def test_every_frame_of_a_drag_shows_the_exact_refit():
    def look(scene):
        plot = scene.plot
        if len(handle := drawn_dots(plot.handle)):
            return in_units(plot, handle[0]), in_units(plot, drawn_lines(plot.model)[0])
        return None

    frames = watch("influence", look, beats=["lift", "slide", "pull"])
    assert len({tuple(point) for point, _ in frames}) > 100
    for (x, y), ends in frames:
        assert_allclose(ends[:, 1], np.polyval(np.polyfit([*X, x], [*Y, y], 1), ends[:, 0]), atol=1e-6)


@pytest.mark.parametrize("aspect", ["16:9", "9:16"])
def test_cooks_distance_is_a_squared_length_on_screen(aspect):
    def look(scene):
        plane, found = scene.plane, scene.examples.c.influence
        if plane.rounded() == 1:
            dots = [drawn_dots(mark) for mark in plane.marks() if mark.opacity()]
            rings = next(
                lines
                for mark in plane.marks()
                if mark.opacity() and (lines := drawn_lines(mark)) and len(lines[0]) > 2
            )
            return found, drawn_dots(plane.best)[0], dots, rings
        return None

    found, centre, dots, rings = watch("influence", look, beats=["distance"], aspect=aspect)[-1]
    radii = np.linalg.norm(np.array(rings) - centre, axis=-1)
    unit = radii[0, 0]
    assert_allclose(radii / unit, np.outer([1, 2, found.cooks_distance[-1] ** 0.5], np.ones(97)))
    cloud = max(dots, key=len)
    lengths = np.linalg.norm(cloud - centre, axis=1) / unit
    assert_allclose(lengths**2, found.cooks_distance[np.argsort(X)])
    singles = [np.linalg.norm(dot - centre) / unit for dot in dots if len(dot) == 1]
    assert max(singles) ** 2 == pytest.approx(found.cooks_distance[-1])


def test_the_poured_shifts_are_cooks_distance_in_units_of_the_drawn_noise():
    def look(scene):
        shifts = scene.shifts
        if not shifts.noise_rim.alpha():
            return None
        bars = shifts.magnified() * np.diff(np.array(drawn_lines(shifts.bars))[..., 1])
        square, unit = (
            np.ptp(drawn_lines(mark)[0], axis=0).prod() for mark in (shifts.rim, shifts.noise_rim)
        )
        assert np.sum(bars**2) == pytest.approx(square)
        return square / unit

    assert watch("influence", look, beats=["pull"])[-1] == pytest.approx(8.29, abs=0.005)


def test_round_a_ring_the_total_area_is_constant_and_is_the_rise_in_rss():
    def look(scene):
        fit, line = scene.plot.fit(), scene.shifts.other_line()
        return line[1], scene.shifts.total(), np.sum((fit.y - fit.design @ line) ** 2) - fit.rss

    slopes, areas, rises = np.array(watch("influence", look, beats=["distance"])).T
    assert np.ptp(slopes) > 1
    assert_allclose(areas, areas[0])
    assert_allclose(areas, rises)


@pytest.mark.parametrize("aspect", ["16:9", "1:1"])
def test_the_shifts_fill_the_square_on_the_arrow_and_a_noise_square_reaches_the_first_ring(aspect):
    def look(scene):
        plane, shifts = scene.plane, scene.shifts
        ends = plane.to_screen([plane.centre(), plane.where(scene.plot.base.coefficients)])
        ring = plane.to_screen(plane.coordinates.contours([1.0], at=plane.coordinates.mean[0])[0, 0])
        return ends, shifts.square(shifts.total), ring[0], drawn_lines(shifts.grid)[0][0, 0]

    ends, square, ring, first_line = watch("influence", look, beats=["distance"], aspect=aspect)[-1]
    assert_allclose(square[[0, 3]], ends)
    assert first_line == pytest.approx(ring)


def test_the_default_copies_slip_under_the_rule_of_thumb():
    def look(scene):
        return scene.plot.cooks_distance() * scene.plot.fit().n / 4

    assert watch("influence", look, beats=["masking"])[-1] < 1


def test_a_row_with_leverage_one_has_no_height_and_sound_rows_are_not_named():
    data = Dataset.builtin("anscombe4")
    assert np.isnan(leverage_and_residual(ols_core.influence(data.fit), 7)[1])
    assert {text for text in last_texts(data) if text.startswith("row")} == {"row 8", "row 8: h = 1"}


def test_the_lens_magnifies_by_what_it_says_and_the_point_stays_in_view():
    def look(scene):
        if scene.lens.name.opacity() < 1:
            return None
        feet = [scene.plot.old_foot(), scene.plot.new_foot()]
        rise, seen = (np.ptp(panel.to_screen(feet)[:, 1]) for panel in (scene.plot, scene.lens))
        return seen / rise / scene.lens.power, rise / (
            scene.plot.to_screen(feet[0]) - drawn_dots(scene.plot.handle)[0]
        )[1]

    assert watch("influence", look, beats=["lift"])[-1] == pytest.approx((1, 1 / 51))


def test_the_traced_curve_is_the_leverage_of_a_refit():
    def look(scene):
        return in_units(scene.strip, drawn_lines(scene.strip.curve)[0])

    curve = watch("influence", look, beats=["slide"])[-1]
    assert curve[0, 0] < X.min() < X.max() < curve[-1, 0]
    for x, h in curve[::12]:
        assert h == pytest.approx(ols_core.influence(ols_core.fit([*X, x], [*Y, 0])).leverage[-1])


def test_the_map_shows_the_point_and_true_contours():
    def look(scene):
        if not scene.map_point.alpha():
            return None
        chart = scene.map
        spot, rule = drawn_dots(scene.map_point)[0], drawn_lines(chart.rule.curves)[0]
        return in_units(chart, np.vstack([spot, rule])), scene.plot.cooks_distance()

    frames = watch("influence", look, beats=["contours"])
    assert len({cook for _, cook in frames}) > 20
    for points, cook in frames[::7]:
        h, r = points.T
        assert_allclose(r**2 * h / (2 * (1 - h)), [cook, *[4 / 51] * 60], atol=1e-9)


def test_a_chosen_outlier_and_its_copies_give_the_known_numbers():
    words = said(rehearse("influence", settings={"outlier": "30,10", "copies": 3}))
    assert f"from 2.44 to {number(np.polyfit([*X, 30], [*Y, 10], 1)[0])}" in words
    assert "The line moves further, yet a copy’s D falls from 34.86 to 0.70." in words


def test_a_mild_outlier_does_not_win():
    assert "A moves the line most" in said(
        rehearse("influence", settings={"outlier": (6, 23)}, beats=["pull"])
    )


@pytest.mark.parametrize("row", ["35", "row 35"])
def test_a_real_row_can_play_the_outlier(row):
    cook = ols_core.influence(ols_core.fit(X, Y)).cooks_distance[34]
    (still,) = rehearse("influence", None, {"row": row}, beats=["distance"]).stills
    assert number(cook**0.5) in {text.typeset.text for _, text in still.texts()}


def test_a_row_can_be_chosen_by_its_label():
    data = Dataset(X, Y, labels=[f"plot {k}" for k in range(50)])
    by_label = rehearse("influence", data, {"row": "plot 34"}, beats=["pull"])
    by_number = rehearse("influence", None, {"row": "35"}, beats=["pull"])
    assert said(by_label) == said(by_number)


def test_taking_a_real_row_for_c_does_not_make_the_rest_a_sample():
    (opening,) = rehearse("influence", None, {"row": "35"}, beats=["three_points"]).manifest.beats
    assert "C is row 35; A and B are added." in opening.screen_text


def test_the_giants_are_unmasked(shared_data):
    stars = Dataset.read(shared_data / "classic" / "stars_cyg.csv", "log.Te", "log.light")
    words = said(rehearse("influence", stars, beats=["own_rows"]))
    assert "no D is above 0.41, but 4 rows mask each other" in words
    assert "from −0.413 to 2.05" in words
    assert {"D of all 4", "41.44", "row 35", NUMBERING} <= last_texts(stars)


def test_a_row_keeps_its_distance_while_it_is_left_out():
    played = rehearse("influence", beats=["own_rows"], every=0.5)
    shown = [[text.typeset.text for _, text in still.texts()] for still in played.moments]
    assert {texts[texts.index("its D") + 1] for texts in shown if "its D" in texts} == {"0.38"}


def test_rows_that_are_not_from_a_file_have_no_header_to_count():
    assert NUMBERING not in last_texts(None)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (
            None,
            "row 35 has the largest D, 0.38: worth a look. Without row 35, the slope goes from 2.44 to 2.53.",
        ),
        (Dataset.builtin("anscombe4"), "row 8 has leverage 1"),
        (Dataset(np.arange(7), 2 * np.arange(7) + 1), "fitted exactly"),
        (Dataset.builtin("stackloss"), "the slope of water_temp goes from 1.3 to 0.817"),
    ],
)
def test_the_last_beat_tells_the_truth_about_the_table(data, words):
    assert words in said(rehearse("influence", data, beats=["own_rows"]))


@pytest.mark.parametrize(
    ("table", "settings", "cause"),
    [
        ("line", {"row": "99"}, "No row in use"),
        ("line", {"row": "3", "outlier": "1,2"}, "only one"),
        ("line", {"outlier": "1e12,0"}, "too far"),
        ("line", {"outlier": "0,7.241723"}, "on the line"),
        ("line", {"copies": 1}, "from 2"),
        ("anscombe4", {"row": "8"}, "no slope"),
    ],
)
def test_bad_settings_are_refused(table, settings, cause):
    with pytest.raises(UserError, match=cause):
        rehearse("influence", Dataset.builtin(table), settings)
