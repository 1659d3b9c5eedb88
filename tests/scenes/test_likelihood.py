import numpy as np
import pytest
from numpy.testing import assert_allclose
from plot_units import in_units
from rehearsal import captions, drawn_dots, drawn_lines, rehearse, watch
from scipy import stats
from sklearn.linear_model import QuantileRegressor, Ridge

from olsanim.data import Dataset
from olsanim.errors import UserError

DATA = Dataset.builtin("line")
X, Y = DATA.x[:, 0], DATA.y


def said(data=None, settings=None, beats=()):
    return " ".join(captions(rehearse("likelihood", data, settings, beats=beats)))


@pytest.fixture(scope="module")
def frames():
    """For each frame in which all the bells stand: the dials, and the stems' heights as drawn."""

    def look(scene):
        bells, floor = scene.bells, scene.floor
        if bells.rest() < 1 or bells.stems.alpha() < 1:
            return None
        stems = np.array(drawn_lines(bells.stems))
        feet = floor.to_screen(floor.on_floor(X, Y))
        rows = np.linalg.norm(stems[:, :1] - feet, axis=-1).argmin(axis=1)
        assert_allclose(stems[:, 0], feet[rows])
        for (_, top), curve in zip(stems, drawn_lines(bells.outlines), strict=True):
            across, down = curve[np.argsort(curve[:, 0])].T
            assert np.interp(top[0], across, down) == pytest.approx(top[1], abs=1.5)
        unit = feet[0, 1] - floor.to_screen(floor.on_floor(X[0], Y[0], 1))[1]
        residuals = Y - scene.beta()[0] - scene.beta()[1] * (X - X.mean())
        return {
            "kind": (scene.bell.laplace(), scene.bell.logged()),
            "heights": (stems[:, 0, 1] - stems[:, 1, 1]) / unit,
            "drawn": residuals[rows],
            "all": residuals,
            "sigma": scene.bell.sigma(),
            "slope": scene.slope(),
            "product": scene.tiny_product(),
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
    for frame in (frame for frame in frames[::9] if frame["kind"] == (0, 0)):
        written = frame["product"].replace("×10", "e").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
        product = stats.norm.pdf(frame["all"], scale=frame["sigma"]).prod()
        assert float(written) / product == pytest.approx(1, abs=0.05)


def test_laplace_noise_ends_on_the_least_absolute_line(frames):
    (slope,) = QuantileRegressor(alpha=0).fit(DATA.x, Y).coef_
    assert frames[-1]["slope"] == pytest.approx(slope)


@pytest.fixture(scope="module")
def ending():
    return watch("likelihood", lambda scene: scene, settings={"prior_sd": 0.2}, beats=["ridge_again"])[-1]


def test_the_posterior_peak_is_drawn_on_ridge(ending):
    (height, slope), factors = ending.after().mean, ending.factors
    penalty = DATA.fit.rss / DATA.n / 0.1**2
    reference = Ridge(penalty).fit(DATA.x, Y)
    assert_allclose([height - slope * X.mean(), slope], [reference.intercept_, *reference.coef_])
    assert in_units(factors, drawn_dots(factors.peak))[0, 0] == pytest.approx(slope)
    assert f"ridge, with λ = {penalty:.0f}." in said(settings={"prior_sd": 0.2}, beats=["ridge_again"])


def test_the_penalty_and_the_rss_add_up_to_the_drawn_sum(ending):
    factors = ending.factors
    (slopes, penalty), (_, rss), (_, total) = (
        in_units(factors, drawn_lines(curve)[0]).T for curve in factors.curves
    )
    assert_allclose(penalty + rss, total)
    squares = np.sum((Y - Y.mean() - np.outer(slopes, X - X.mean())) ** 2, axis=1) - DATA.fit.rss
    assert_allclose(
        rss / penalty.max(), squares / (DATA.fit.rss / DATA.n * slopes**2 / 0.1**2).max(), atol=1e-9
    )


def test_the_face_on_bell_is_the_gaussian_density():
    face = watch("likelihood", lambda scene: getattr(scene, "face", None), beats=["bells_on_the_line"])[-1]
    residuals, heights = in_units(face, drawn_lines(face.curve)[0]).T
    assert_allclose(heights / heights.max(), np.exp(-(residuals**2) / (2 * DATA.fit.rss / DATA.n)), atol=1e-9)


def test_the_posterior_is_that_of_the_rows_on_screen():
    def look(scene):
        if hasattr(scene, "seen") and scene.seen() == 3:
            return (
                drawn_dots(scene.floor.points),
                scene.floor.to_screen(scene.floor.on_floor(X, Y)),
                scene.after(),
                scene.before(),
            )
        return None

    shown, everywhere, after, before = watch("likelihood", look, settings={"seed": 5})[0]
    rows = np.linalg.norm(shown[:, None] - everywhere, axis=-1).argmin(axis=1)
    design = np.column_stack([np.ones(3), X[rows] - X.mean()])
    assert_allclose(after.mean, before.given(design, Y[rows], sigma=(DATA.fit.rss / DATA.n) ** 0.5).mean)


def test_the_likeliest_sigma_is_the_root_mean_square_unless_the_fit_is_exact():
    widths = watch("likelihood", lambda scene: getattr(scene, "widths", None), beats=["noise"])[-1]
    assert_allclose(in_units(widths, drawn_dots(widths.dot))[0], [np.sqrt(DATA.fit.rss / DATA.n), 1])
    assert "The likeliest σ is 2.268, the root mean square" in said(beats=["noise"])
    exact = said(Dataset([1, 2, 3, 4], [3, 5, 7, 9]), beats=["noise"])
    assert "exactly on a line" in exact
    assert "likeliest σ" not in exact


def test_a_rare_value_of_x_still_gives_every_row_its_say():
    rare = np.arange(30_000) == 7
    y = np.where(rare, 5, np.arange(30_000) % 2 - 0.5)
    assert "The likeliest slope is 5:" in said(Dataset(rare * 1.0, y))


@pytest.mark.parametrize("spread", [0, 1e-9, 1e200])
def test_an_undrawable_prior_is_refused(spread):
    with pytest.raises(UserError, match="prior_sd"):
        rehearse("likelihood", settings={"prior_sd": spread})
