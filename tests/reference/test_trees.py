import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from autograder.reference import trees
from autograder.reference.errors import EmptyClass, Tie, TooFew


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_classification_split_agrees_with_scikit_learn(labelled, criterion):
    rows, y = labelled[0].round(1), labelled[1]
    impurity = trees.gini if criterion == "gini" else lambda counts: trees.entropy(counts, base=2)
    stump = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(rows, y).tree_
    cost = np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    best = trees.best_split(trees.classification_splits(rows, y, impurity))
    assert_allclose(best, [stump.feature[0], stump.threshold[0], cost], atol=1e-6)


def test_regression_split_agrees_with_scikit_learn(rng):
    rows, y = rng.normal(size=(30, 2)).round(1), rng.integers(0, 99, 30)
    stump = DecisionTreeRegressor(max_depth=1).fit(rows, y).tree_
    best = trees.best_split(trees.regression_splits(rows, y + 1e10))
    assert_allclose(
        best, [stump.feature[0], stump.threshold[0], stump.impurity[1:] @ stump.n_node_samples[1:]], atol=1e-6
    )
    left = rows[:, best.predictor] < best.threshold
    assert_allclose(trees.split_rss([y[left], y[~left]]), best.cost)


def test_a_point_at_the_threshold_goes_right():
    tree = trees.Branch(0, 2, "a", [1, 5, "b", "c"])
    assert [trees.predict(tree, x) for x in ([1, 9], [2, 4], [2, 5])] == ["a", "b", "c"]
    assert trees.leaves(tree) == ("a", "b", "c")


def test_pruning():
    alpha = trees.pruning_alpha(16, 10, 3)
    assert trees.cost_complexity(16, 2, alpha) == trees.cost_complexity(10, 5, alpha) == 20
    assert trees.best_size([5, 3, 1], [0.3, 0.1 + 0.2, 0.4]) == 3
    assert trees.misclassification([1, 3]) == 0.25


def test_refusals():
    with pytest.raises(EmptyClass):
        trees.gini([0, 0])
    with pytest.raises(Tie):
        trees.best_split(trees.classification_splits([[1], [2], [3]], [0, 1, 0]))
    with pytest.raises(TooFew):
        trees.best_split(trees.regression_splits([[1], [1]], [0, 1]))


def test_a_single_tree_is_the_best():
    assert trees.best_size([4], [0.3]) == 4
