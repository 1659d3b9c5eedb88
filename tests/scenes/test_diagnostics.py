import re

import numpy as np
import pytest
from rehearsal import captions, drawn_dots, rehearse

from olsanim.data import Dataset


@pytest.mark.parametrize(
    ("table", "verdict"), [("line", "no clear sign of these"), ("fan", "a fan."), ("curved", "a curve")]
)
def test_the_verdict_names_the_pattern_that_is_there(table, verdict):
    assert f"this table shows {verdict}" in " ".join(
        captions(rehearse("diagnostics", Dataset.builtin(table)))
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_the_named_tile_holds_the_real_residuals(seed):
    recording = rehearse("diagnostics", settings={"seed": seed}, beats=["line_up"])
    named = int(re.search(r"number (\d)", captions(recording)[-1])[1])
    lesson = recording.lesson
    across, down = drawn_dots(lesson.tiles.points[named - 1]).T
    assert np.corrcoef(down, lesson.fit.residuals)[0, 1] == pytest.approx(-1)
    assert np.corrcoef(across, lesson.fit.fitted)[0, 1] == pytest.approx(1)


def test_the_points_land_on_the_sorted_residuals():
    lesson = rehearse("diagnostics", beats=["quantiles"]).lesson
    heights = np.sort(lesson.fit.residuals) / lesson.fit.residual_sd
    expected = lesson.target.to_screen(np.column_stack([0 * heights, heights]))
    np.testing.assert_allclose(drawn_dots(lesson.sorted)[:, 1], expected[:, 1])
