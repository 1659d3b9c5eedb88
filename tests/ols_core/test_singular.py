import numpy as np
import pytest

from ols_core import Problem, solve_svd
from ols_core.loss_geometry import LossSlice
from ols_core.singular import ResponseUnits, Svd2D, Weakening, compass, lay_down, off_plane

SEEDS = range(8)


def table(seed, predictors=1):
    rng = np.random.default_rng(seed)
    x = rng.normal(rng.normal(0, 3), rng.uniform(0.3, 3), (20, predictors))
    design = np.column_stack([np.ones(20), x])
    return design, design @ rng.normal(0, 3, predictors + 1) + rng.normal(0, 1, 20)


def moves_of(design, y):
    return Svd2D.of(Problem.of(design, y), rows=len(y))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_moves_multiply_out_to_the_design_and_read_y(seed):
    design, y = table(seed)
    moves = moves_of(design, y)
    u = moves.carry(design, stretched=-1)
    assert np.allclose(moves.values, np.linalg.svd(design, compute_uv=False))
    assert np.allclose(u.T @ u, np.eye(2))
    assert np.allclose(u * moves.values @ moves.directions, design)
    assert np.linalg.det(moves.directions) == pytest.approx(1)
    assert np.allclose(moves.y, [*u.T @ y, np.linalg.norm(y - u @ u.T @ y)])
    assert max(moves.directions[0], key=abs) > 0
    assert np.allclose(moves.shortest, np.linalg.lstsq(design, y)[0])
    changes = compass(np.arange(7))
    assert np.allclose(moves.movement(changes), np.linalg.norm(changes @ design.T, axis=1))


def test_a_slice_has_the_largest_and_smallest_singular_values():
    design, y = table(1, predictors=4)
    moves = Svd2D.of(LossSlice.of(Problem.of(design, y)).bowl, rows=20)
    u, values, _ = np.linalg.svd(design, full_matrices=False)
    assert np.allclose(moves.values, values[[0, -1]])
    assert np.allclose(np.abs(moves.y[:2]), np.abs(u.T @ y)[[0, -1]])


def test_circles_of_predictions_come_back_as_contours_and_noise_as_refits():
    design, y = table(2)
    moves, noise = moves_of(design, y), np.array([[0.3, -1.2], [2.0, 0.5]])
    assert np.allclose(20 * moves.bowl.excess(moves.around_answer(3 * compass(np.arange(9)))), 9)
    refits = np.linalg.lstsq(design, y[:, None] + np.linalg.qr(design)[0] @ noise.T)[0].T
    assert np.allclose(moves.refits(noise), refits)


def test_changes_off_the_plane_leave_the_fit_alone():
    design, _ = table(4, predictors=2)
    changes = np.random.default_rng(0).normal(size=(3, 20))
    expected = changes.T - design @ np.linalg.lstsq(design, changes.T)[0]
    assert np.allclose(off_plane(design[:, 1:], changes), expected.T)


@pytest.mark.parametrize("share", np.linspace(0, 1, 6))
def test_laying_down_is_rigid_and_never_goes_through_the_plane(share):
    points = np.array([[0, -2], [5, -2], [1, 3], [-4, 1]])
    placed = lay_down(points, share=share, back=3, front=-2, lift=0.5)
    assert np.allclose(*(np.linalg.norm(p[:, None] - p, axis=-1) for p in (points, placed)))
    assert placed[:, 2].min() >= 0
    assert np.array_equal(placed, np.pad(points, ((0, 0), (0, 1)))) == (share == 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_weakening_is_the_real_table_with_x_bunched_up(seed):
    design, y = table(seed)
    first = moves_of(design, y)
    weakening, best = Weakening(LossSlice.of(first.bowl)), first.bowl.optimum
    share = weakening.share_for(4)
    for left in (share, 0.0):
        bunched = design.mean(axis=0) + left * (design - design.mean(axis=0))
        moves = Svd2D.of(weakening.bowl(left), rows=20, like=first)
        found = solve_svd(bunched, y + (bunched - design) @ best)
        assert np.allclose(design @ weakening.mixing(left), bunched)
        assert np.allclose(moves.values, found.singular_values)
        assert np.allclose(moves.shortest, found.coefficients)
        assert moves.values[1] == pytest.approx(first.values[1] / 4 if left else 0, rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", SEEDS)
def test_signs_never_flip_as_the_design_weakens(seed):
    first = moves_of(*table(seed))
    bowls = map(Weakening(LossSlice.of(first.bowl)).bowl, np.linspace(1, 0, 200))
    strong = np.array([Svd2D.of(bowl, rows=20, like=first).directions[0] for bowl in bowls])
    assert np.sum(strong[1:] * strong[:-1], axis=1).min() > 0.5


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (5000, 1), (0, 1e-12), (-3e18, 1e15)])
def test_drawable_units_keep_the_fit_and_a_unit_step_visible(shift, scale):
    design, y = table(3)
    y = shift + scale * y
    problem = Problem.of(design, y)
    units = ResponseUnits.drawable(problem)
    drawn, direct = units.reshape(problem), Problem.of(design, units.apply(y))
    assert np.allclose([*drawn.optimum, drawn.minimum], [*direct.optimum, direct.minimum])
    moves = Svd2D.of(drawn, rows=20)
    assert 0.5 < np.linalg.norm(moves.y) / moves.values[0] < 12


@pytest.mark.parametrize("seed", SEEDS)
def test_the_patterns_are_the_columns_of_u(seed):
    design, y = table(seed)
    moves = Svd2D.of(Problem.of(design, y), rows=20)
    patterns = moves.patterns(design)
    assert np.allclose(patterns @ patterns.T, np.eye(2))
    assert np.allclose(patterns.T * moves.values @ moves.directions, design)
    assert np.allclose(patterns @ y, moves.y[:2])
