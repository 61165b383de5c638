import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from autograder.reference import svm
from autograder.reference.errors import EmptyClass, NotSeparable, Tie
from autograder.reference.linear import Plane


def test_maximal_margin_agrees_with_scikit_learn(rng):
    rows = rng.integers(-9, 10, (25, rng.integers(1, 4)))
    y = np.where(rows.sum(axis=1) > 1, 1, -1)
    plane, oracle = svm.maximal_margin(rows, y), SVC(kernel="linear", C=1e6, tol=1e-9).fit(rows, y)
    assert_allclose([plane.intercept, *plane.weights], [*oracle.intercept_, *oracle.coef_[0]], atol=1e-3)
    assert set(oracle.support_) <= set(svm.support_vectors(svm.functional_margins(plane, rows, y)))
    assert_allclose(svm.maximal_margin(rows + 1e9, y).weights, plane.weights, atol=1e-6)


def test_the_margin_is_half_the_gap():
    plane = svm.maximal_margin([[0, 0], [6, 8], [9, 9]], [-1, 1, 1])
    assert svm.margin(plane.weights) == pytest.approx(5)
    assert svm.signed_distance(plane([0, 0]), plane.weights) == pytest.approx(-5)


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_decision_values_agree_with_scikit_learn(labelled, kernel):
    rows, y, x = labelled
    oracle = SVC(kernel=kernel, gamma=1, degree=2, coef0=1).fit(rows, y % 2)
    vectors, dual = oracle.support_vectors_, oracle.dual_coef_[0]
    values = [
        svm.radial_kernel(v, x, 1) if kernel == "rbf" else svm.polynomial_kernel(v, x, 2) for v in vectors
    ]
    found = svm.decision_value(oracle.intercept_[0], abs(dual), np.sign(dual), values)
    assert_allclose(found, oracle.decision_function([x]))
    assert svm.classify(found) == 2 * oracle.predict([x])[0] - 1


def test_the_objective_meets_its_dual(labelled):
    rows, y = labelled[0], labelled[1] % 2 * 2 - 1
    oracle = SVC(kernel="linear", C=2, tol=1e-8).fit(rows, y)
    dual, scores = oracle.dual_coef_[0], oracle.decision_function(rows)
    w = svm.primal_weights(abs(dual), np.sign(dual), oracle.support_vectors_)
    loss = sum(map(svm.hinge_loss, y * scores))
    assert_allclose(loss, len(y) * hinge_loss(y, scores))
    assert_allclose(svm.objective(w, loss, 2), abs(dual).sum() - np.dot(w, w) / 2, rtol=1e-5)


def test_refusals():
    with pytest.raises(NotSeparable):
        svm.maximal_margin([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1])
    with pytest.raises(NotSeparable):
        svm.maximal_margin([[1], [1]], [1, -1])
    with pytest.raises(EmptyClass):
        svm.maximal_margin([[0], [1]], [1, 1])
    with pytest.raises(Tie):
        svm.classify(0)


def test_a_bisector_agrees_with_scikit_learn(rng):
    pair = rng.normal(size=(2, 3))
    plane, oracle = svm.bisector(*pair), SVC(kernel="linear", C=1e6, tol=1e-9).fit(pair, [-1, 1])
    assert_allclose([plane.intercept, *plane.weights], [*oracle.intercept_, *oracle.coef_[0]], atol=1e-3)
    with pytest.raises(NotSeparable):
        svm.bisector([1, 2], [1, 2])


def test_the_closest_pair_does_not_always_fix_the_margin():
    plane = svm.maximal_margin([[0, 0], [-1, 2], [3, 2]], [-1, 1, 1])
    assert_allclose([plane.intercept, *plane.weights], [-1, 0, 1], atol=1e-9)


def test_support_vectors_lie_on_or_inside_the_margin():
    margins = svm.functional_margins(Plane(-1, (0.5,)), [[0], [5], [3], [4], [-4]], [-1, 1, -1, 1, -1])
    assert margins == (1, 1.5, -0.5, 1, 3)
    assert svm.support_vectors(margins) == (0, 2, 3)


def test_two_points_may_share_a_coordinate():
    assert svm.bisector([1, 3], [5, 3]) == (-1.5, (0.5, 0))


@pytest.mark.parametrize("unit", [1e-12, 1e9])
def test_the_margin_scales_with_the_data(unit):
    plane = svm.maximal_margin(unit * np.array([[0, -1], [0, 1], [2, 0]]), [-1, -1, 1])
    assert_allclose([plane.intercept, *unit * np.array(plane.weights)], [-1, 1, 0], atol=1e-9)
