import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from olsanim.scenes.figures.polynomial.loss_plot import LossByDegree
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, said, watch

import ols_core
from olsanim.data import Dataset

CURVED = Dataset.builtin("curved")


def test_at_every_whole_degree_the_drawn_curve_is_the_least_squares_polynomial():
    def look(lesson):
        degree = lesson.degree()
        if abs(degree - round(degree)) > 1e-9:
            return None
        train, grid = lesson.comparison.split.train, lesson.plot.grid
        fit = ols_core.fit(CURVED.x[train], CURVED.y[train], degree=round(degree))
        expected = lesson.plot.to_screen(np.column_stack([grid, fit.predict(grid)]))
        np.testing.assert_allclose(drawn_lines(lesson.plot.curve)[0], expected, atol=0.01)
        assert lesson.training_readout.value() == pytest.approx(fit.rss / len(train))
        return round(degree)

    assert {2, 12} <= set(watch("polynomial", look, beats=["raise_the_degree", "held_back"]))


def test_the_captions_give_the_measured_errors():
    recording = rehearse("polynomial")
    lesson = recording.lesson
    words = said(recording)
    train, held_out = lesson.comparison.split.train, lesson.comparison.split.held_out
    highest = ols_core.fit(CURVED.x[train], CURVED.y[train], degree=12)
    before = np.mean((CURVED.y[held_out] - highest.predict(CURVED.x[held_out])) ** 2)
    after = np.mean((CURVED.y[held_out] - lesson.plot.heights()[held_out]) ** 2)
    assert "cuts the loss from 22.3 to 5.3" in words
    assert "it overfits" in words
    assert after < before / 5
    assert f"loss to {after:.1f}. Degree 2 had {lesson.comparison.curves.held_out[2]:.1f}." in words
    assert any("optimistic" in text.typeset.text for _, text in recording.stills[-1].texts())


def test_the_three_scaled_columns_add_up_to_the_best_parabola():
    recording = rehearse("polynomial", beats=["add_a_column"])
    plot, train = recording.lesson.plot, recording.lesson.comparison.split.train
    x = CURVED.x[train, 0]
    coefficients = np.polyfit(np.interp(x, (x.min(), x.max()), (-1, 1)), CURVED.y[train], 2)
    np.testing.assert_allclose(plot.heights()[CURVED.n :], np.polyval(coefficients, np.linspace(-1, 1, 400)))
    shown = {text.typeset.text for _, text in recording.stills[0].texts()}
    assert {f"{coefficient:#.3g}" for coefficient in coefficients} <= shown


def test_each_flashed_curve_is_the_fit_to_the_points_beside_it():
    def look(lesson):
        parabolas = lesson.refits.of_degree[2]
        dots, curves = drawn_dots(parabolas.points), drawn_lines(parabolas.latest)
        if not curves or len(dots) < len(lesson.comparison.split.train):
            return None
        across, down = curves[0].T
        np.testing.assert_allclose(np.polyval(np.polyfit(*dots.T, 2), across), down, atol=0.01)
        return dots[0, 1]

    assert len(set(watch("polynomial", look, beats=["resample"]))) > 10


def test_the_spread_outside_the_data_is_given_to_two_figures():
    assert captions(rehearse("polynomial", beats=["resample"]))[-1].endswith("spread is 2600.")


def test_an_exact_line_is_neither_missed_nor_overfitted():
    words = said(rehearse("polynomial", Dataset(np.arange(30), 2 * np.arange(30))))
    assert "misses the new" not in words
    assert "adds little" in words
    assert "hardly overfits" in words
    assert "little to tame" in words


def test_a_table_that_cannot_bear_a_curve_is_noted_in_every_beat():
    for still in rehearse("polynomial", Dataset.builtin("anscombe4")).stills:
        assert any("too few distinct x" in text.typeset.text for _, text in still.texts())


def test_the_rescaled_column_is_not_called_x():
    (still,) = rehearse("polynomial", beats=["add_a_column"]).stills
    shown = {unicodedata.normalize("NFKC", text.typeset.text).replace(" ", "") for _, text in still.texts()}
    assert {"u", "u=1"} <= shown


@pytest.mark.parametrize("ratio", [0.5, 2.0])
def test_the_loss_that_ends_higher_is_named_higher(ratio):
    lesson = rehearse("polynomial", beats=["add_a_column"]).lesson
    curves = lesson.comparison.curves
    comparison = replace(lesson.comparison, curves=replace(curves, held_out=ratio * curves.training))
    plot = LossByDegree(lesson.stage, lesson.side, comparison, lesson.degree).shown()
    training, held_out = (curve.name.shown().shapes()[0].ink.top for curve in (plot.training, plot.held_out))
    assert (held_out < training) == (ratio > 1)
