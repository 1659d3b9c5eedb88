import numpy as np
import pytest
from random_designs import SEEDS, svd_of, table

from ols_core import Problem
from ols_core.formulas import unit_vectors
from ols_core.loss_geometry import LossSlice
from ols_core.singular import Svd2D


@pytest.mark.parametrize("seed", SEEDS)
def test_the_factors_multiply_out_to_the_design_and_read_y(seed):
    design, y = table(seed)
    svd = svd_of(design, y)
    u = svd.carry(design, stretched=-1)
    assert np.allclose(svd.values, np.linalg.svd(design, compute_uv=False))
    assert svd.condition_number == pytest.approx(np.linalg.cond(design))
    assert np.allclose(u.T @ u, np.eye(2))
    assert np.allclose(u * svd.values @ svd.directions, design)
    assert np.linalg.det(svd.directions) == pytest.approx(1)
    assert np.allclose(svd.y, [*u.T @ y, np.linalg.norm(y - u @ u.T @ y)])
    assert max(svd.directions[0], key=abs) > 0
    assert np.allclose(svd.minimum_norm_solution, np.linalg.lstsq(design, y)[0])
    changes = unit_vectors(np.arange(7))
    assert np.allclose(svd.prediction_change(changes), np.linalg.norm(changes @ design.T, axis=1))


def test_a_slice_has_the_largest_and_smallest_singular_values():
    design, y = table(1, predictors=4)
    svd = Svd2D.of(LossSlice.of(Problem.of(design, y)).bowl, rows=20)
    u, values, _ = np.linalg.svd(design, full_matrices=False)
    assert np.allclose(svd.values, values[[0, -1]])
    assert np.allclose(np.abs(svd.y[:2]), np.abs(u.T @ y)[[0, -1]])


def test_circles_of_predictions_come_back_as_contours_and_noise_as_refits():
    design, y = table(2)
    svd, noise = svd_of(design, y), np.array([[0.3, -1.2], [2.0, 0.5]])
    assert np.allclose(20 * svd.bowl.excess(svd.around_answer(3 * unit_vectors(np.arange(9)))), 9)
    refits = np.linalg.lstsq(design, y[:, None] + np.linalg.qr(design)[0] @ noise.T)[0].T
    assert np.allclose(svd.refits(noise), refits)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_left_vectors_are_the_columns_of_u(seed):
    design, y = table(seed)
    svd = Svd2D.of(Problem.of(design, y), rows=20)
    vectors = svd.left_vectors(design)
    assert np.allclose(vectors @ vectors.T, np.eye(2))
    assert np.allclose(vectors.T * svd.values @ svd.directions, design)
    assert np.allclose(vectors @ y, svd.y[:2])
