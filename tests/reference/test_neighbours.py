import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

from autograder.reference import neighbours
from autograder.reference.errors import OutOfRange, Tie


@pytest.mark.parametrize("metric", [neighbours.euclidean, neighbours.manhattan])
def test_agrees_with_scikit_learn(labelled, metric):
    rows, y, x = labelled
    oracle = KNeighborsClassifier(5, metric=metric.__name__).fit(rows, y)
    vote = neighbours.vote(rows, y, x, 5, metric)
    assert list(vote.neighbours) == oracle.kneighbors([x])[1][0].tolist()
    assert_allclose([vote.probability(k) for k in oracle.classes_], oracle.predict_proba([x])[0])


def test_leaving_out_and_scaling(rng):
    rows, y = rng.normal(size=(15, 2)), rng.integers(0, 2, 15)
    assert (
        list(neighbours.leave_one_out(rows, y, 3))
        == KNeighborsClassifier(3).fit(rows, y).predict(None).tolist()
    )
    assert_allclose(neighbours.standardize_rows(rows), stats.zscore(rows, ddof=1))


def test_distances_that_tie_in_decimal_arithmetic():
    rows, x = [[6.1], [6.2], [6.3], [9]], [6.2]
    with pytest.raises(Tie):
        neighbours.vote(rows, [0, 1, 1, 0], x, 2)
    assert neighbours.vote(rows, [0, 1, 1, 0], x, 2, ties="first").neighbours == (1, 0)
    assert neighbours.vote(rows, [0, 1, 1, 0], x, 2, ties="all").neighbours == (1, 0, 2)
    assert neighbours.vote(rows, [0, 1, 0, 0], x, 2).probability() == 0.5


def test_refusals():
    with pytest.raises(Tie):
        _ = neighbours.vote([[0], [3]], [0, 1], [1], 2).prediction
    for k in (0, 1.5, 3):
        with pytest.raises(OutOfRange):
            neighbours.nearest([1, 2], k)


def test_the_nearest_rows_without_a_tie():
    assert [neighbours.nearest([3, 1, 2], k) for k in (1, 2, 3)] == [(1,), (1, 2), (1, 2, 0)]


def test_tied_rows_of_one_class_all_vote_when_all_are_admitted():
    poll = neighbours.vote([[0], [1], [-1], [5]], [0, 1, 1, 0], [0], 2, ties="all")
    assert_allclose(poll.probability(), 2 / 3)
