import re

import numpy as np
import pytest
from olsanim.scenes.figures.diagnostics.qq_plot import QQPlot
from olsanim.scenes.figures.diagnostics.residual_transition import ResidualTransition
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, watch

from olsanim.catalogue import load_lesson
from olsanim.data import Dataset
from olsanim.stage.markup import plain


def on_stage(lesson, kind):
    return [child for child in lesson.stage.children if isinstance(child, kind)]


def test_the_squares_are_square_and_lose_the_stated_share_of_their_area():
    def look(lesson):
        first = lesson.anscombe.first
        squares = [mark for mark in first.marks() if hasattr(next(iter(mark.shapes()), None), "polygons")]
        if squares and squares[0].opacity() == 1:
            sides = np.ptp(squares[0].shapes()[0].polygons, axis=1)
            np.testing.assert_allclose(sides[:, 0], sides[:, 1])
            return np.sum(sides[:, 0] ** 2)
        return None

    areas = watch("diagnostics", look, beats=["quartet"])
    assert 1 - areas[-1] / areas[0] == pytest.approx(0.6665, abs=1e-3)


def test_the_other_tables_show_their_score_only_once_their_points_have_landed():
    def look(lesson):
        return [plot.change() for plot in lesson.anscombe.others if plot.score.opacity()]

    assert set(np.concatenate(watch("diagnostics", look, beats=["quartet"]))) == {1}


def test_the_longest_residual_has_a_stem_inside_both_plots():
    engel = Dataset.builtin("engel")
    lesson = rehearse("diagnostics", engel, beats=["subtract_the_line"]).lesson
    plots = on_stage(lesson, ResidualTransition)
    assert len(plots) == 2
    for plot in plots:
        plot.opacity.set(1.0)
        ends = np.array(drawn_lines(plot.gaps))[..., 1]
        frame = plot.frame()
        assert frame.top < ends.min() < ends.max() < frame.bottom
        longest = np.ptp(ends, axis=1).max() / frame.height * plot.window().size[1]
        assert longest == pytest.approx(np.abs(engel.fit.residuals).max())


@pytest.mark.parametrize(
    ("table", "verdict"),
    [("line", "no clear curve, fan or outlier."), ("fan", "a fan."), ("anscombe4", "set by one far point")],
)
def test_the_verdict_names_what_is_there(table, verdict):
    assert (
        verdict in captions(rehearse("diagnostics", Dataset.builtin(table), beats=["subtract_the_line"]))[-1]
    )


def test_an_outlier_on_a_curve_is_ringed_and_not_called_skew(shared_data):
    forbes = Dataset.read(shared_data / "classic" / "forbes.csv", "bp", "pres")
    recording = rehearse("diagnostics", forbes, beats=["subtract_the_line", "quantiles"])
    said = captions(recording)
    plot = recording.lesson.residual_plot
    assert said[1] == "Our residuals show one outlier and a curve in the rest."
    assert said[-2] == "Ours leaves the band, perhaps because our table has one outlier and a curve."
    np.testing.assert_allclose(
        drawn_dots(plot.rings), plot.to_screen([(forbes.fit.fitted[11], forbes.fit.residuals[11])])
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_the_named_card_holds_the_real_residuals(seed):
    recording = rehearse("diagnostics", settings={"seed": seed}, beats=["line_up"])
    named = int(re.search(r"number (\d)", captions(recording)[-1])[1])
    lesson = recording.lesson
    across, down = drawn_dots(lesson.line_up_cards.cards[named - 1].points).T
    assert np.corrcoef(down, lesson.fit.residuals)[0, 1] == pytest.approx(-1)
    assert np.corrcoef(across, lesson.fit.fitted)[0, 1] == pytest.approx(1)


def test_the_points_land_on_the_sorted_residuals_and_no_shape_is_read_inside_the_band():
    recording = rehearse("diagnostics", beats=["quantiles"])
    (plot,) = on_stage(recording.lesson, QQPlot)
    heights = np.sort(recording.lesson.fit.residuals)
    expected = plot.to_screen(np.column_stack([plot.qq.theoretical, heights]))
    np.testing.assert_allclose(drawn_dots(plot.points), expected)
    assert "stays inside: this check cannot" in captions(recording)[-2]


def test_the_tails_that_a_fan_makes_are_not_blamed_on_the_noise():
    engel = Dataset.builtin("engel")
    said = captions(rehearse("diagnostics", engel, beats=["quantiles"]))
    assert said[-2] == "Ours leaves the band, perhaps because our table has a fan."
    assert "hid a fan" in said[-1]


def test_the_listed_words_hold_no_markup():
    lesson = load_lesson("diagnostics")
    listed = [lesson.display_title(), lesson.summary()]
    listed += [getattr(lesson, beat).__doc__ for beat in lesson.beat_names()]
    assert [plain(words) for words in listed] == listed
