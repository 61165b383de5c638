from typing import get_args

import numpy as np
import pytest
from scipy.cluster import hierarchy, vq

from autograder.reference import clustering
from autograder.reference.errors import OutOfRange, TooFew


def test_a_round_of_k_means_agrees_with_scipy(labelled):
    rows, _, _ = labelled
    expected, expected_labels = vq.kmeans2(rows, rows[:3], iter=1, minit="matrix")
    labels = clustering.assign(rows, rows[:3])
    centres = clustering.move_centres(rows, labels, rows[:3])
    assert list(labels) == list(expected_labels)
    assert centres == pytest.approx(expected)
    within = ((rows - expected[expected_labels]) ** 2).sum()
    assert sum(clustering.within_squares(rows, labels, centres)) == pytest.approx(within)


def test_an_empty_cluster_keeps_its_centre():
    assert clustering.move_centres([[1], [3]], [0, 0], [[0], [50]]) == ((2,), (50,))


@pytest.mark.parametrize("linkage", get_args(clustering.Linkage))
def test_merges_agree_with_scipy(labelled, linkage):
    rows = labelled[0][:20]
    merges = clustering.agglomerate(clustering.distance_matrix(rows), linkage)
    oracle = hierarchy.linkage(rows, linkage)
    assert [merge.height for merge in merges] == pytest.approx(oracle[:, 2])
    root = hierarchy.to_tree(oracle)
    assert set(clustering.cut(merges, 2)) == {
        tuple(sorted(node.pre_order())) for node in (root.left, root.right)
    }


def test_ties_go_to_the_lowest_rows_despite_rounding_error():
    merges = clustering.agglomerate(clustering.distance_matrix([[0.1], [0.2], [0.3]]), "complete")
    assert merges[0][:2] == ((0,), (1,))


def test_a_dendrogram_keeps_each_cluster_together(labelled):
    merges = clustering.agglomerate(clustering.distance_matrix(labelled[0][:12]), "average")
    leaves, lines = clustering.dendrogram(merges)
    assert sorted(leaves) == list(range(12))
    for merge, (across, up) in zip(merges, lines, strict=True):
        places = [leaves.index(row) for row in merge.left + merge.right]
        assert np.ptp(places) == len(places) - 1
        assert min(places) <= across[0] < across[-1] <= max(places) and max(up) == merge.height


@pytest.mark.parametrize(
    ("error", "function", "arguments"),
    [
        (TooFew, clustering.assign, [[[1]], []]),
        (OutOfRange, clustering.move_centres, [[[1]], [1], [[0]]]),
        (OutOfRange, clustering.agglomerate, [[[0, 1], [1, 0]], "nearest"]),
        (OutOfRange, clustering.agglomerate, [[[0, -1], [-1, 0]], "single"]),
        (TooFew, clustering.agglomerate, [[[0]], "single"]),
        (OutOfRange, clustering.cut, [[], 2]),
    ],
)
def test_refusals(error, function, arguments):
    with pytest.raises(error):
        function(*arguments)
