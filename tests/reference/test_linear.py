import math
from operator import mul

import pytest
from numpy.testing import assert_allclose

from autograder.reference import linear
from autograder.reference.errors import MismatchedLengths, Singular, Undefined


def exact_determinant(matrix):
    """By expansion along the first row."""
    minors = ([row[:j] + row[j + 1 :] for row in matrix[1:]] for j in range(len(matrix)))
    return (
        sum((-1) ** j * matrix[0][j] * exact_determinant(minor) for j, minor in enumerate(minors))
        if matrix
        else 1
    )


def test_matrix_functions_agree_with_whole_number_arithmetic(rng):
    size = rng.integers(1, 6)
    a, v = rng.integers(-9, 10, (size + 3, size)).tolist(), rng.integers(-9, 10, size).tolist()
    matrix = [[sum(row[i] * row[j] for row in a) for j in range(size)] for i in range(size)]
    image = [sum(map(mul, row, v)) for row in matrix]
    assert linear.gram(a) == tuple(map(tuple, matrix))
    assert linear.apply(matrix, v) == tuple(image)
    assert linear.quadratic_form(matrix, v) == sum(map(mul, v, image))
    assert_allclose(linear.solve(matrix, image), v, atol=1e-9)
    assert_allclose([sum(map(mul, row, image)) for row in linear.inverse(matrix)], v, atol=1e-9)
    assert_allclose(linear.determinant(matrix), exact_determinant(matrix))


@pytest.mark.filterwarnings("error")
def test_huge_entries_raise_no_warning():
    with pytest.raises(Singular):
        linear.inverse([[math.inf, 1], [1, 1]])


def test_a_rounded_matrix_is_symmetrized():
    assert linear.determinant([[2, 0.33], [0.35, 1]]) == pytest.approx(2 - 0.34**2)


def test_solving_keeps_the_last_bits_that_decide_draws():
    # It is -2.5 on paper, which is the limit that lda-log-odds puts on a slope.
    covariance = [[3, -1], [-1, 1]]
    assert (
        linear.subtract(linear.solve(covariance, [11, 3]), linear.solve(covariance, [10, 5]))[1]
        == -2.5000000000000018
    )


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
