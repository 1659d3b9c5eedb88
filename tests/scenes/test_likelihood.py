import numpy as np
import pytest
from numpy.testing import assert_allclose
from olsanim.scenes.figures.likelihood.product import ProductPlot
from plot_units import in_units
from rehearsal import drawn_dots, drawn_lines, faults, rehearse, said, watch
from scipy import stats
from sklearn.linear_model import QuantileRegressor, Ridge

from olsanim.data import Dataset
from olsanim.errors import UserError
from olsanim.stage.theme import TextSize

DATA = Dataset.builtin("line")
X, Y = DATA.x[:, 0], DATA.y


def curve_of(plot, mark):
    """A drawn curve's x and y values."""
    (curve,) = drawn_lines(mark)
    return in_units(plot, curve).T


def product_plot(scene):
    (plot,) = [child for child in scene.stage.children if isinstance(child, ProductPlot)]
    return plot


@pytest.fixture(scope="module")
def frames():
    """For each frame in which all the bells stand: the signals, and the stems' heights as drawn."""

    def look(scene):
        bells, plot = scene.bells, scene.plot
        if bells.rest_raised() < 1 or bells.stems.alpha() < 1:
            return None
        stems = np.array([in_units(plot, stem) for stem in drawn_lines(bells.stems)])
        rows = np.abs(stems[:, :1, 0] - X).argmin(axis=1)
        assert_allclose(stems[:, :, 1], Y[rows, None].repeat(2, axis=1))
        for (_, tip), curve in zip(drawn_lines(bells.stems), drawn_lines(bells.outlines), strict=True):
            across, down = curve[::-1].T
            assert np.interp(tip[1], down, across) == pytest.approx(tip[0], abs=1.5)
        residuals = Y - scene.beta()[0] - scene.beta()[1] * (X - X.mean())
        return {
            "kind": (scene.density.laplace(), scene.density.logged()),
            "heights": stems[:, 1, 0] - stems[:, 0, 0],
            "drawn": residuals[rows],
            "all": residuals,
            "sigma": scene.density.sigma(),
            "slope": scene.slope(),
            "product": scene.written_likelihood(),
        }

    return watch("likelihood", look)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ((0, 0), lambda e, sigma: stats.norm.pdf(e, scale=sigma)),
        ((0, 1), lambda e, sigma: (e / sigma) ** 2),
        ((1, 0), lambda e, sigma: stats.laplace.pdf(e, scale=sigma / 2**0.5)),
        ((1, 1), lambda e, sigma: np.abs(e)),
    ],
)
def test_stems_are_densities_then_squares_or_absolute_values(frames, kind, expected):
    chosen = [frame for frame in frames if frame["kind"] == kind]
    heights = np.concatenate([frame["heights"] for frame in chosen])
    wanted = np.concatenate([expected(frame["drawn"], frame["sigma"]) for frame in chosen])
    assert_allclose(heights / heights.max(), wanted / wanted.max(), atol=1e-9)


def test_the_readout_is_the_product_of_the_densities(frames):
    gaussian = [frame for frame in frames if frame["kind"] == (0, 0)]
    assert len({frame["product"] for frame in gaussian}) > 20
    for frame in gaussian:
        written = frame["product"].replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
        product = stats.norm.pdf(frame["all"], scale=frame["sigma"]).prod()
        assert float(written) / product == pytest.approx(1, abs=0.05)


def test_the_drawn_stems_also_favour_least_squares(frames):
    usual = [f for f in frames if f["kind"] == (0, 0) and f["sigma"] == frames[0]["sigma"]]
    favourite = max(usual, key=lambda frame: frame["heights"].prod())
    assert favourite["slope"] == pytest.approx(DATA.fit.coefficients[1], abs=0.05)


def test_the_two_negative_logs_keep_their_true_offset():
    plot = rehearse("likelihood", beats=["laplace_noise"]).lesson.density_plot
    e, laplace = curve_of(plot, plot.curve)
    _, gaussian = curve_of(plot, plot.gaussian_curve)
    sigma = (DATA.fit.rss / DATA.n) ** 0.5
    gap = stats.norm.logpdf(e, scale=sigma) - stats.laplace.logpdf(e, scale=sigma / 2**0.5)
    assert_allclose(8 * (laplace - gaussian), gap, atol=1e-6)


def test_laplace_noise_ends_on_the_least_absolute_line(frames):
    (slope,) = QuantileRegressor(alpha=0).fit(DATA.x, Y).coef_
    assert frames[-1]["slope"] == pytest.approx(slope)


@pytest.fixture(scope="module")
def ending():
    """The last frame, with the rows that are on screen."""
    scene = rehearse("likelihood", beats=["ridge_again"]).lesson
    return scene, *in_units(scene.plot, drawn_dots(scene.plot.points)).T


def test_the_posterior_peak_is_drawn_on_ridge(ending):
    scene, x, y = ending
    reference = Ridge(DATA.fit.rss / DATA.n / scene.updating.tau() ** 2).fit(x[:, None], y)
    on_show = [mark for mark in scene.plot.marks() if mark.alpha() == 1 and drawn_lines(mark)]
    (ridge,) = [mark for mark in on_show if mark.shapes()[0].colour == scene.theme.rgba("fit")]
    line = np.polyfit(*curve_of(scene.plot, ridge), 1)
    product = product_plot(scene)
    assert_allclose(line, [*reference.coef_, reference.intercept_], rtol=1e-6)
    assert in_units(product, drawn_dots(product.peak))[0, 0] == pytest.approx(line[0])


def test_the_prior_and_the_likelihood_are_both_visible_at_the_peak(ending):
    scene, x, y = ending
    product = product_plot(scene)
    ((peak, _),) = in_units(product, drawn_dots(product.peak))
    standard_error = np.sqrt(DATA.fit.rss / DATA.n / (len(x) * x.var()))
    deviations = np.array([peak / scene.updating.tau(), (peak - np.polyfit(x, y, 1)[0]) / standard_error])
    assert np.exp(-(deviations**2) / 2).min() > 0.1


def test_the_penalty_and_the_squares_add_up_to_the_drawn_sum(ending):
    scene, x, y = ending
    product = product_plot(scene)
    slopes, penalty = curve_of(product, product.prior)
    _, rss = curve_of(product, product.likelihood)
    _, total = curve_of(product, product.posterior)
    assert_allclose(penalty + rss, total)
    squares = np.sum((y - y.mean() - np.outer(slopes, x - x.mean())) ** 2, axis=1)
    charges = DATA.fit.rss / DATA.n * (slopes / scene.updating.tau()) ** 2
    assert_allclose(rss / penalty.max(), (squares - squares.min()) / charges.max(), atol=1e-9)


def test_the_face_on_bell_is_the_gaussian_density():
    plot = rehearse("likelihood", beats=["bells_on_the_line"]).lesson.density_plot
    residuals, heights = curve_of(plot, plot.curve)
    assert_allclose(heights / heights.max(), np.exp(-(residuals**2) / (2 * DATA.fit.rss / DATA.n)), atol=1e-9)


def test_the_posterior_is_that_of_the_rows_on_screen():
    def look(scene):
        if scene.updating.rows_used() == 3:
            return (
                drawn_dots(scene.plot.points),
                scene.plot.to_screen(np.column_stack([X, Y])),
                scene.updating.posterior(),
                scene.updating.prior(),
            )
        return None

    shown, everywhere, after, before = watch("likelihood", look, settings={"seed": 5})[0]
    rows = np.linalg.norm(shown[:, None] - everywhere, axis=-1).argmin(axis=1)
    design = np.column_stack([np.ones(3), X[rows] - X.mean()])
    assert_allclose(after.mean, before.given(design, Y[rows], sigma=(DATA.fit.rss / DATA.n) ** 0.5).mean)


def test_a_rare_value_of_x_still_gives_every_row_its_say():
    rare = np.arange(30_000) == 7
    y = np.where(rare, 5, np.arange(30_000) % 2 - 0.5)
    assert "The likeliest slope is 5:" in said(rehearse("likelihood", Dataset(rare * 1.0, y)))


@pytest.mark.parametrize("spread", [0, 1e-9, 1e200])
def test_an_undrawable_prior_is_refused(spread):
    with pytest.raises(UserError, match="prior_sd"):
        rehearse("likelihood", settings={"prior_sd": spread})


def test_footnotes_fit_beside_those_for_a_sample_and_a_first_predictor():
    columns = np.random.default_rng(0).normal(size=(5000, 3))
    data = Dataset(columns[:, :2], columns.sum(axis=1), x_names=["household income", "age"])
    recording = rehearse("likelihood", data)
    for beat, still in zip(recording.manifest.beats, recording.stills, strict=True):
        assert "Only household income is used." in " ".join(beat.screen_text)
        assert faults(still, smallest=TextSize.SMALL) == []
