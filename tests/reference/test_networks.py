import math

import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from autograder.reference import logistic, networks
from autograder.reference.errors import MismatchedLengths, OutOfRange

ACTIVATIONS = {"relu": networks.relu, "logistic": logistic.sigmoid, "tanh": math.tanh}


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_agrees_with_scikit_learn(rng, name):
    rows = rng.normal(size=(3, 2))
    oracle = MLPClassifier((5, 4), activation=name, random_state=0).partial_fit(
        rows, [0, 1, 2], classes=[0, 1, 2]
    )
    result = networks.forward([w.T for w in oracle.coefs_], oracle.intercepts_, rows[0], ACTIVATIONS[name])
    probabilities, expected = networks.softmax(result.outputs), oracle.predict_proba(rows[:1])
    assert_allclose(probabilities, expected[0])
    assert_allclose(networks.cross_entropy(probabilities[1]), log_loss([1], expected, labels=[0, 1, 2]))
    assert networks.parameter_count([2, 5, 4, 3]) == sum(a.size for a in oracle.coefs_ + oracle.intercepts_)


def test_refusals():
    with pytest.raises(MismatchedLengths):
        networks.forward([[[1, 2]]], [[0]], [1])
    with pytest.raises(OutOfRange):
        networks.parameter_count([3])


def test_a_network_without_hidden_layers_counts_like_a_regression():
    assert networks.parameter_count([3, 1]) == 4
    with pytest.raises(OutOfRange):
        networks.parameter_count([3, 0, 1])
