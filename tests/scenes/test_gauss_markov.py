import numpy as np
import pytest
from awkward_tables import X, Y
from numpy.testing import assert_allclose
from olsanim.scenes.figures.gauss_markov.weights import ProductsFigure
from rehearsal import captions, drawn_dots, drawn_lines, faults, rehearse, said, watch
from scipy import stats

from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.theme import TextSize


def test_the_line_is_the_refit_of_the_dots_and_lands_in_the_cloud():
    def look(scene):
        plot = scene.plot
        cloud = scene.ours
        across, down = drawn_lines(scene.our_line)[0].T
        refit = np.polyfit(*drawn_dots(plot.points).T, 1)
        if len(drawn_dots(plot.points)) == len(X):
            assert_allclose(np.polyval(refit, across), down)
        if cloud.count() not in (1, 2, 3) or plot.table() != cloud.count() + 3:
            return None
        assert len(drawn_dots(plot.points)) == len(X)
        across, _ = scene.slopes.to_screen([np.polyfit(X, plot.y(), 1)[0], 0])
        assert drawn_dots(cloud.dots)[-1, 0] == pytest.approx(across)
        return cloud.count()

    assert set(watch("gauss_markov", look, beats=["redraw"])) == {1, 2, 3}


def test_the_arrows_make_a_right_angle_and_their_lengths_are_the_spreads():
    def look(scene):
        arrows = scene.arrows
        if arrows.theirs.drawn() * arrows.theirs.opacity() < 1:
            return None
        origin = arrows.to_screen((0, 0))
        foot, tip = (mark.shapes()[-1].polygons[0][0] for mark in (arrows.ours, arrows.theirs))
        assert (foot - origin) @ (tip - foot) == pytest.approx(0, abs=1e-6)
        ratio = np.linalg.norm(tip - origin) / np.linalg.norm(foot - origin)
        assert ratio == pytest.approx(scene.theirs.sd() / scene.ours.sd())
        return ratio

    ratios = watch("gauss_markov", look, beats=["proof"])
    assert min(ratios) == pytest.approx(1, abs=0.02)
    assert ratios[-1] == pytest.approx(np.sqrt(2 * len(X) * X.var()) / np.ptp(X))


def test_the_products_pile_up_and_down_equally_for_every_line_and_end_as_d_times_w():
    def look(scene):
        (products,) = [child for child in scene.stage.children if isinstance(child, ProductsFigure)]
        if products.piled() < 1 or products.opacity() < 1:
            return None
        pieces = np.array(drawn_lines(products.piles))[..., 1]
        zero = drawn_lines(products.bars)[0][0, 1]
        assert zero - pieces.min() == pytest.approx(pieces.max() - zero)
        return pieces[:, 0] - pieces[:, 1]

    steps = watch("gauss_markov", look, beats=["proof"])
    ours = (X - X.mean()) / (len(X) * X.var())
    rival = (1.0 * (X.max() == X) - (X.min() == X)) / np.ptp(X)
    assert np.corrcoef(steps[-1], (rival - ours) * ours)[0, 1] == pytest.approx(1)


def test_the_bands_are_drawn_for_a_table_with_typical_noise():
    lesson = rehearse("gauss_markov", beats=["bands"]).lesson
    assert Dataset(X, lesson.plot.y()).fit.residual_sd == pytest.approx(lesson.sigma, rel=0.1)


def test_negative_correlation_is_not_said_to_scatter_the_slopes_more():
    recording = rehearse("gauss_markov", settings={"correlation": -0.8}, beats=["correlated_noise"])
    assert captions(recording)[0].endswith("scatter less.")


def test_no_single_sigma_is_quoted_once_the_noise_is_unequal():
    equal, unequal = rehearse("gauss_markov", beats=["redraw", "unequal_noise"]).manifest.beats
    assert "2.31" in " ".join(equal.screen_text)
    assert "2.31" not in " ".join(unequal.screen_text)


@pytest.mark.parametrize(
    ("beat", "level"), [("intervals", 0.95), ("intervals", 0.5), ("correlated_noise", 0.95)]
)
def test_the_counted_misses_are_the_drawn_ones_and_the_true_ones(beat, level):
    recording = rehearse("gauss_markov", settings={"level": level, "draws": 60, "seed": 3}, beats=[beat])
    slopes = recording.lesson.slopes
    simulation = recording.lesson.simulation()
    fits = [stats.linregress(X, y) for y in simulation.mean + simulation.errors]
    critical = stats.t.ppf((1 + level) / 2, len(X) - 2)
    missed = sum(abs(fit.slope - np.polyfit(X, Y, 1)[0]) > critical * fit.stderr for fit in fits)

    truth = drawn_lines(slopes.truth)[0][0, 0]
    for mark, crossing, total in ((slopes.hits, True, 60 - missed), (slopes.misses, False, missed)):
        assert [line[0, 0] < truth < line[1, 0] for line in drawn_lines(mark)] == [crossing] * total
    verdict = "do: within chance" if beat == "intervals" else "miss: too many"
    assert captions(recording)[-1].endswith(f" {missed} of 60 {verdict}.")


@pytest.mark.parametrize(
    ("data", "phrases"),
    [
        (None, ["about 3 times the spread", "36% less spread", "on a faint slope", "errs 23% less"]),
        (Dataset([-1, 0, 1], [1, 3, 5]), ["hardly differs"]),
        (Dataset([0, 0, 1, 1], [1, 2, 4, 3]), ["1.4 times the spread", "little or nothing"]),
    ],
)
def test_captions_follow_the_data(data, phrases):
    words = said(rehearse("gauss_markov", data))
    assert [phrase for phrase in phrases if phrase not in words] == []


@pytest.mark.parametrize("setting", [{"level": 95}, {"draws": 3}, {"correlation": 1}, {"fan": 0}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(UserError, match=f"setting {next(iter(setting))} must be"):
        rehearse("gauss_markov", settings=setting)


def test_footnotes_fit_beside_those_for_a_sample_and_a_first_predictor():
    columns = np.random.default_rng(0).normal(size=(5000, 3))
    data = Dataset(columns[:, :2], columns.sum(axis=1), x_names=["household income", "age"])
    recording = rehearse("gauss_markov", data)
    for beat, still in zip(recording.manifest.beats, recording.stills, strict=True):
        assert "Only household income is used." in " ".join(beat.screen_text)
        assert faults(still, smallest=TextSize.SMALL) == []
