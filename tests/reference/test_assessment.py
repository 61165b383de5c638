import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from autograder.reference import assessment
from autograder.reference.errors import EmptyClass, OutOfRange


def test_rates_and_curves_agree_with_scikit_learn(rng):
    y, scores = rng.integers(0, 2, 40), rng.random(40).round(1)
    predicted = scores >= 0.3
    tn, fp, fn, tp = counts = assessment.confusion_at(y, scores, 0.3)
    assert list(counts) == metrics.confusion_matrix(y, predicted).ravel().tolist()
    assert_allclose(assessment.accuracy(*counts), metrics.accuracy_score(y, predicted))
    errors = [assessment.error_rate(*counts), assessment.empirical_error(y, predicted)]
    assert_allclose(errors, metrics.zero_one_loss(y, predicted))
    assert_allclose(assessment.precision(tp, fp), metrics.precision_score(y, predicted))
    recalls = [assessment.specificity(tn, fp), assessment.sensitivity(tp, fn)]
    assert_allclose(recalls, metrics.recall_score(y, predicted, average=None))
    curve = metrics.roc_curve(y, scores, drop_intermediate=False)[:2]
    assert_allclose(assessment.roc_curve(y, scores), np.transpose(curve))
    assert_allclose(assessment.auc(y, scores), metrics.roc_auc_score(y, scores))
    assert_allclose(assessment.mean_squared_error(y, scores), metrics.mean_squared_error(y, scores))


def test_the_losses_balance_at_the_cost_threshold():
    assert assessment.cost_threshold(1, 4) == 0.2
    assert assessment.expected_losses(0.2, 1, 4) == pytest.approx((0.8, 0.8))
    assert assessment.expected_losses(0.5, 1, 4) == (2, 0.5)


def test_bias_and_variance_add_up_to_the_error(rng):
    predictions = rng.normal(size=5)
    errors = [(2 + noise - p) ** 2 for p in predictions for noise in (-3, 3)]
    assert_allclose(assessment.bias_variance(predictions, 2, 9).expected_error, np.mean(errors))


def test_refusals():
    with pytest.raises(EmptyClass, match="predicted positives"):
        assessment.precision(0, 0)
    with pytest.raises(EmptyClass):
        assessment.auc([1, 1], [0.2, 0.4])
    with pytest.raises(OutOfRange):
        assessment.error_rate(5, -1, 3, 5)


def test_roc_heights_agree_with_scikit_learn(rng):
    y, scores = rng.integers(0, 2, 40), rng.random(40).round(1)
    fpr, tpr, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
    negatives = np.sum(y == 0)
    expected = [tpr[np.round(fpr * negatives) <= allowed].max() for allowed in range(negatives)]
    assert_allclose(assessment.roc_heights(y, scores), expected)


def test_empirical_loss_and_standard_error_agree_with_the_cases_losses(rng):
    y, predicted = rng.integers(0, 2, (2, 60))
    counts, wrong = assessment.confusion(y, predicted), y != predicted
    loss = assessment.empirical_loss(counts.fp, counts.fn, 60, 3, 11)
    assert_allclose(loss, np.mean(wrong * np.where(y == 1, 11, 3)))
    assert_allclose(assessment.error_rate_standard_error(wrong.mean(), 60), wrong.std() / np.sqrt(60))


def test_each_prediction_risks_the_cost_of_its_own_error():
    assert_allclose(assessment.expected_losses(0.25, 4, 20), (5, 3))
