import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor

from autograder.reference import ensembles
from autograder.reference.errors import OutOfRange, Tie


@pytest.mark.parametrize("halved", [False, True])
def test_adaboost_agrees_with_scikit_learn(labelled, halved):
    rows, y = labelled[0], labelled[1] % 2 * 2 - 1
    oracle = AdaBoostClassifier(n_estimators=3, random_state=0).fit(rows, y)
    votes, weights, alphas = np.array([stump.predict(rows) for stump in oracle]), [1] * len(y), []
    for missed in votes != y:
        alphas.append(ensembles.learner_weight(ensembles.weighted_error(weights, missed), halved=halved))
        weights = ensembles.reweight(weights, missed, alphas[-1], halved=halved)
    assert_allclose(alphas, oracle.estimator_weights_ / (1 + halved))
    assert [ensembles.boosted_class(alphas, cast) for cast in votes.T] == oracle.predict(rows).tolist()


def test_boosted_regression_agrees_with_scikit_learn(rng):
    rows, y = rng.normal(size=(10, 1)), rng.normal(size=10)
    oracle = GradientBoostingRegressor(n_estimators=1, learning_rate=0.3).fit(rows, y)
    assert_allclose(
        ensembles.boosted_fit([y.mean()] * 10, oracle[0, 0].predict(rows), 0.3), oracle.predict(rows)
    )


def test_out_of_bag_error_skips_rows_that_every_tree_saw():
    bags, predictions = [[0, 0, 1], [0, 0, 0], [0, 2, 2]], [[0, 0, 1], [0, 1, 1], [0, 1, 0]]
    predicted = ensembles.out_of_bag_predictions(bags, predictions)
    assert predicted == (None, 1, 1)
    assert ensembles.out_of_bag_error([0, 1, 0], predicted) == 0.5


def test_forest_quantities():
    assert_allclose(ensembles.variance_of_average(4, 0.3, 5), np.where(np.eye(5), 4, 1.2).mean())
    assert ensembles.candidate_probability(12, 3) == 0.25


def test_refusals():
    with pytest.raises(OutOfRange):
        ensembles.learner_weight(0)
    with pytest.raises(Tie):
        ensembles.boosted_class([0.1, 0.2, 0.3], [1, 1, -1])


def test_one_tree_predicts_the_rows_that_it_never_saw():
    assert ensembles.out_of_bag_predictions([[0, 0, 2]], [[0, 1, 0]]) == (None, 1, None)
