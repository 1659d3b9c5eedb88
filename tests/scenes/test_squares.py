import numpy as np
import pytest
from olsanim.scenes.figures.squares.parabola import Parabola
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, said, watch

from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.numerals import number
from olsanim.stage.timing import Duration

TABLES = {
    "line": ("line", "16:9"),
    "one outlier": ("anscombe3", "1:1"),
    "sampled": ("penguins", "9:16"),
}


def areas(polygons):
    x, y = np.asarray(polygons).T
    return np.abs((x * np.roll(y, -1, axis=0) - y * np.roll(x, -1, axis=0)).sum(axis=0)) / 2


def drawn_misses(scene):
    """Each residual's height on screen, from the drawn line and the rows."""
    (left, right), table = drawn_lines(scene.plot.model)[0], scene.table
    x, y = scene.plot.to_screen(np.column_stack([table.x, table.y])).T
    return np.interp(x, (left[0], right[0]), (left[1], right[1])) - y


def parabola_on_show(scene):
    parabolas = (child for child in scene.stage.children if isinstance(child, Parabola))
    return next((parabola for parabola in parabolas if parabola.opacity() == 1), None)


@pytest.mark.parametrize(("name", "aspect"), TABLES.values(), ids=TABLES)
def test_area_is_conserved_in_every_frame_and_the_plot_keeps_its_scale(name, aspect):
    def look(scene):
        squares = scene.squares
        if squares.grown() < 1:
            return None
        pieces = squares.filling.shapes()[0].polygons
        assert areas(pieces) == pytest.approx((squares.magnified() * drawn_misses(scene)) ** 2, abs=1e-5)
        assert areas([squares.square(squares.total)])[0] == pytest.approx(areas(pieces).sum())
        assert not squares.filling.alpha() or squares.filling.layer().clip is None
        if squares.poured() == 0:
            assert np.ptp(pieces[..., 0], axis=1) == pytest.approx(np.ptp(pieces[..., 1], axis=1))
        if squares.poured() == 1:
            assert np.ptp(pieces, axis=(0, 1)) == pytest.approx(squares.side(squares.total))
        return squares.poured(), squares.side(1.0) / squares.magnified()

    poured, scales = np.array(watch("squares", look, Dataset.builtin(name), aspect=aspect)).T
    assert np.count_nonzero((poured > 0) & (poured < 1)) == 10 * Duration.LONGER - 1
    assert scales == pytest.approx(scales[0])


def test_the_piles_are_level_for_every_line_through_the_mean():
    def look(scene):
        if scene.piles.gathered() < 1 or scene.plot.offset()[0] != 0:
            return None
        tops, above = scene.piles.blocks()[..., 1].min(axis=1), scene.piles.blocks()[:, 0, 0]
        assert tops[above == above.min()].min() == pytest.approx(tops[above == above.max()].min())
        return scene.plot.height_and_slope()[1]

    slopes = watch("squares", look)
    assert min(slopes) < -1
    assert max(slopes) > 3


def test_the_markers_show_the_total_and_no_line_beats_the_last():
    def look(scene):
        curve = parabola_on_show(scene)
        if curve is None:
            return None
        total = np.sum(
            (scene.table.y - scene.plot.predict(scene.plot.height_and_slope(), scene.table.x)) ** 2
        )
        value = scene.plot.height_and_slope()[int(curve.x_axis.label == "slope")]
        assert drawn_dots(curve.marker)[0] == pytest.approx(curve.to_screen((value, total)))
        return total

    totals, rss = watch("squares", look), Dataset.builtin("line").fit.rss
    assert totals[-1] == pytest.approx(rss)
    assert min(totals) == pytest.approx(rss)


def test_captions_give_the_computed_numbers():
    words = said(rehearse("squares"))
    assert "removes 90.5%" in words
    assert "flat line at mean y" in words


def test_each_formula_is_of_the_line_on_show_and_only_one_beat_is_magnified():
    stills = rehearse("squares", beats=["least", "r_squared"], every=0.5)
    least, last = ({text.typeset.text for _, text in still.texts()} for still in stills.stills)
    assert {"predicted y = 7.24 + 2.44 × x", "The big square now has its own scale."} <= least
    assert {"best line: 257", "flat line: 2700"} <= last
    assert any(text.endswith("= 1 − 257 / 2700") for text in last)
    for still in stills.moments:
        shown = " ".join(text.typeset.text for _, text in still.texts())
        assert not ("flat line:" in shown and "predicted" in shown)
    assert watch("squares", lambda scene: scene.squares.magnified(), beats=["r_squared"])[-1] == 1


def test_the_slide_is_lowest_through_the_mean_point_whatever_the_slope():
    def look(scene):
        curve = parabola_on_show(scene)
        if curve is None or curve.x_axis.label == "slope" or curve.lowest.opacity() < 1:
            return None
        drawn = drawn_lines(curve.curve)[0]
        assert drawn[drawn[:, 1].argmax(), 0] == pytest.approx(curve.to_screen((scene.table.y.mean(), 0))[0])
        return scene.plot.height_and_slope()[1]

    assert np.ptp(watch("squares", look, beats=["slide_and_pivot"])) > 0.9


def test_the_example_residual_runs_from_the_line_to_its_point():
    def look(scene):
        if scene.example.arrow.drawn() < 1 or not scene.example.value.alpha():
            return None
        tail, neck = drawn_lines(scene.example.arrow)[0]
        (left, right), words = drawn_lines(scene.plot.model)[0], scene.example.value.shapes()[0].typeset.text
        assert tail[1] == pytest.approx(np.interp(tail[0], (left[0], right[0]), (left[1], right[1])))
        return (neck[1] > tail[1]) == ("−" in words)

    assert set(watch("squares", look, beats=["two_lines"])) == {True}


def test_r_squared_is_only_ever_shown_for_the_best_line():
    played = rehearse("squares", beats=["r_squared"], every=0.3)
    shown = {text.typeset.text for still in played.moments for _, text in still.texts()}
    assert {text for text in shown if text.startswith("0.") or "% removed" in text} == {
        "0.905",
        "90.5% removed",
    }


def test_b_is_scored_by_its_own_squares():
    totals = watch(
        "squares", lambda scene: scene.squares.total() if scene.squares.alpha() else None, beats=["pour"]
    )
    assert (round(max(totals)), round(totals[-1])) == (1394, 1098)


def test_a_sampled_table_ends_on_the_fit_of_every_row():
    data = Dataset.builtin("engel")
    last = captions(rehearse("squares", data))[-1]
    assert "All 235 rows" in last
    assert number(data.fit.coefficients[1]) in last
    assert number(data.fit.r_squared) in last


def test_no_trend_and_an_exact_fit_are_described_truly():
    assert "next to no area" in captions(rehearse("squares", Dataset([-1, 0, 1], [1, 0, 1])))[-1]
    assert "removes 100%" in captions(rehearse("squares", Dataset([1, 2, 3], [2, 4, 6])))[-1]


def test_settings_change_the_rows_and_the_nudge():
    def look(scene):
        return (scene.table.n, np.abs(scene.plot.offset()).max())

    rows, moves = zip(
        *watch("squares", look, settings={"rows": 12, "nudge": 0.1}, beats=["least"]), strict=True
    )
    assert set(rows) == {12}
    assert max(moves) == pytest.approx(0.1)


@pytest.mark.parametrize("bad", [{"rows": 2}, {"rows": 9999}, {"nudge": 0}, {"nudge": 3}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(UserError, match="must be"):
        rehearse("squares", settings=bad)
