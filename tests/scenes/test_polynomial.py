import numpy as np
import pytest
from rehearsal import captions, drawn_lines, rehearse, watch

import ols_core
from olsanim.data import Dataset
from olsanim.stage.numerals import number

CURVED = Dataset.builtin("curved")


def test_at_every_whole_degree_the_drawn_curve_is_the_least_squares_polynomial():
    def look(lesson):
        degree = lesson.degree()
        if abs(degree - round(degree)) > 1e-9:
            return None
        train, grid = lesson.split.train, lesson.everywhere[CURVED.n :]
        fit = ols_core.fit(CURVED.x[train], CURVED.y[train], degree=round(degree))
        expected = lesson.plot.to_screen(np.column_stack([grid, fit.predict(grid)]))
        np.testing.assert_allclose(drawn_lines(lesson.curve)[0], expected, atol=0.01)
        assert lesson.training.value() == pytest.approx(fit.rss / len(train))
        return round(degree)

    assert {2, 12} <= set(watch("polynomial", look, beats=["raise_the_degree", "held_back"]))


def test_the_captions_give_the_measured_errors():
    recording = rehearse("polynomial")
    lesson, said = recording.lesson, " ".join(captions(recording))
    train, held = lesson.split.train, lesson.split.held
    wild = ols_core.fit(CURVED.x[train], CURVED.y[train], degree=12)
    before = np.mean((CURVED.y[held] - wild.predict(CURVED.x[held])) ** 2)
    after = np.mean((CURVED.y[held] - lesson.heights()[held]) ** 2)
    assert "A line misses" in said
    assert "it overfits" in said
    assert f"down from {number(before)} to {number(after)}." in said


def test_an_exact_line_is_neither_missed_nor_overfitted():
    said = " ".join(captions(rehearse("polynomial", Dataset(np.arange(30), 2 * np.arange(30)))))
    assert "misses" not in said
    assert "hardly overfits" in said
    assert "little to tame" in said


def test_a_table_that_cannot_bear_a_curve_is_owned_up_to_in_every_beat():
    for still in rehearse("polynomial", Dataset.builtin("anscombe4")).stills:
        assert any("too few distinct x" in text.typeset.text for _, text in still.texts())
