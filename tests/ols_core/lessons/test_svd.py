import numpy as np
import pytest
from random_designs import SEEDS, svd_of, table

from ols_core import solve_svd
from ols_core.formulas import residualise
from ols_core.lessons.svd import ShrinkingDesign, SolutionLine, figures_that_divide, lay_down
from ols_core.singular import Svd2D


@pytest.mark.parametrize("share", np.linspace(0, 1, 6))
def test_laying_down_is_rigid_and_never_goes_through_the_plane(share):
    points = np.array([[0, -2], [5, -2], [1, 3], [-4, 1]])
    placed = lay_down(points, share=share, back=3, front=-2, lift=0.5)
    assert np.allclose(*(np.linalg.norm(p[:, None] - p, axis=-1) for p in (points, placed)))
    assert placed[:, 2].min() >= 0
    assert np.array_equal(placed, np.pad(points, ((0, 0), (0, 1)))) == (share == 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_shrunken_design_is_the_real_table_with_x_bunched_up(seed):
    design, y = table(seed)
    first = svd_of(design, y)
    shrinking, best = ShrinkingDesign(first.bowl), first.bowl.optimum
    share = shrinking.share_for(4)
    for left in (share, 0.0):
        bunched = design.mean(axis=0) + left * (design - design.mean(axis=0))
        svd = Svd2D.of(shrinking.bowl(left), rows=20, like=first)
        found = solve_svd(bunched, y + (bunched - design) @ best)
        assert np.allclose(svd.values, found.singular_values)
        assert np.allclose(svd.minimum_norm_solution, found.coefficients)
        assert svd.values[1] == pytest.approx(first.values[1] / 4 if left else 0, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", SEEDS)
def test_signs_never_flip_as_the_design_shrinks(seed):
    first = svd_of(*table(seed))
    bowls = map(ShrinkingDesign(first.bowl).bowl, np.linspace(1, 0, 200))
    strong = np.array([Svd2D.of(bowl, rows=20, like=first).directions[0] for bowl in bowls])
    assert np.sum(strong[1:] * strong[:-1], axis=1).min() > 0.5


def test_a_division_checks_as_it_is_displayed():
    for top, bottom in np.random.default_rng(0).lognormal(size=(200, 2)):
        figures = figures_that_divide(top, bottom)
        shown = float(f"{top:.{figures}g}") / float(f"{bottom:.{figures}g}")
        assert f"{shown:.3g}" == f"{top / bottom:.3g}"


@pytest.mark.parametrize("seed", SEEDS)
def test_the_line_of_answers_fits_equally_well_and_is_shortest_at_zero(seed):
    first = svd_of(*table(seed))
    bowl = ShrinkingDesign(first.bowl).bowl(0.0)
    answers = SolutionLine(Svd2D.of(bowl, rows=20, like=first))
    points = np.array([answers.at(place) for place in (-0.6, 0, 0.1, 1)])
    assert np.allclose(bowl.loss(points), bowl.minimum)
    assert np.linalg.norm(points, axis=1).argmin() == 1


def test_residualised_noise_leaves_the_fit_alone():
    design, _ = table(4, predictors=2)
    noise = np.random.default_rng(0).normal(size=(3, 20))
    expected = noise.T - design @ np.linalg.lstsq(design, noise.T)[0]
    assert np.allclose(residualise(design[:, 1:], noise), expected.T)
