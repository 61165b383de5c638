import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from autograder.reference import linear
from autograder.reference.errors import MismatchedLengths, Singular, Undefined


def test_matrix_functions_agree_with_numpy(rng):
    size = rng.integers(1, 7)
    a, v = rng.normal(size=(size + 3, size)), rng.normal(size=size)
    matrix = a.T @ a
    assert_allclose(linear.gram(a), matrix)
    assert_allclose(linear.inverse(matrix), np.linalg.inv(matrix))
    assert_allclose(linear.solve(matrix, v), np.linalg.solve(matrix, v))
    assert_allclose(linear.determinant(matrix), np.linalg.det(matrix))
    assert_allclose(linear.quadratic_form(matrix, v), v @ matrix @ v)


def test_a_rounded_matrix_is_symmetrized():
    assert_allclose(linear.inverse([[2, 0.33], [0.35, 1]]), np.linalg.inv([[2, 0.34], [0.34, 1]]))


def test_singularity_does_not_depend_on_units():
    assert linear.solve([[1e-200, 0], [0, 1e200]], [1e-200, 1e200]) == pytest.approx((1, 1))
    assert linear.log_determinant([[1e-200, 0], [0, 1e-200]]) == pytest.approx(-400 * math.log(10))


@pytest.mark.parametrize("matrix", [[[0]], [[-1]], [[math.nan]], [[1, 2], [2, 1]], [[0.1, 0.3], [0.3, 0.9]]])
def test_refuses_what_is_not_positive_definite(matrix):
    with pytest.raises(Singular):
        linear.inverse(matrix)


def test_rounding_error_never_hides_a_singular_covariance(rng):
    for rows in rng.normal(5, 1, (500, 5, 5)).round(1):
        centred = rows - rows.mean(axis=0)
        with pytest.raises(Singular):
            linear.log_determinant((centred.T @ centred).tolist())


def test_refuses_mismatched_shapes():
    with pytest.raises(MismatchedLengths):
        linear.inverse([[1, 0]])
    with pytest.raises(MismatchedLengths):
        linear.transpose([[1, 2], [3]])
    with pytest.raises(MismatchedLengths):
        linear.dot([1], [1, 2])


def test_a_contour_lies_on_its_level():
    plane = linear.Plane(1, (2, -4))
    assert plane((7, plane.contour(3)(7))) == pytest.approx(3)
    with pytest.raises(Undefined):
        linear.Plane(1, (2, 0)).contour()


def test_planes_subtract_term_by_term():
    assert linear.Plane(5, (1, 2)) - linear.Plane(3, (4, -1)) == (2, (-3, 3))
