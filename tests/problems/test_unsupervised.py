"""With `--given`, the problems on components and clusters solve data of any shape."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.cluster import hierarchy, vq

EXAMPLES = json.loads((Path(__file__).parent / "data/unsupervised-examples.json").read_text())


def solve(folder, id, **given):
    arguments = "preview", id, "--given", folder.write("given.json", json.dumps(given))
    folder.run(*arguments, "--format", "html")
    return json.loads(folder.run(*arguments, "--format", "json").stdout)["key"]


def sample(n, p):
    return np.random.default_rng(n).normal(0, 5, (n, p)).round(3)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["problem"])
def test_the_example_comes_out_as_in_r(folder, example):
    key = solve(folder, example["problem"], **example["given"])
    for step, value in example["expect"].items():
        assert key[step] == pytest.approx(np.array(value), rel=1e-9)


@pytest.mark.parametrize(
    "x", [sample(2, 2), sample(5, 1), sample(3, 4), sample(50, 11), [[1, 7], [2, 7], [4, 7]]]
)
def test_components_of_any_shape(folder, x):
    expected = np.linalg.eigvalsh(np.atleast_2d(np.cov(np.transpose(x))))[::-1]
    key = solve(folder, "pca-variance", x=np.array(x).tolist())
    assert key["variances"] == pytest.approx(expected, abs=1e-9)
    assert key["explained"] == pytest.approx(expected[0] / expected.sum())


@pytest.mark.parametrize(("n", "p", "k"), [(4, 1, 2), (5, 2, 1), (6, 2, 6), (150, 4, 3)])
def test_k_means_of_any_shape(folder, n, p, k):
    x = sample(n, p)
    centres, labels = vq.kmeans2(x, x[:k], iter=1, minit="matrix")
    key = solve(folder, "k-means", x=x.tolist(), centres=x[:k].tolist())
    assert key["new_centres"] == pytest.approx(centres)
    assert key["within"] == pytest.approx(((x - centres[labels]) ** 2).sum())


def test_k_means_with_a_tie_and_an_empty_cluster(folder):
    key = solve(folder, "k-means", x=[[0, 0], [2, 0], [4, 0]], centres=[[1, 0], [3, 0], [50, 50]])
    assert key["new_centres"] == [[1, 0], [4, 0], [50, 50]]


@pytest.mark.parametrize(
    ("n", "p", "linkage"),
    [(2, 2, "complete"), (7, 1, "single"), (50, 4, "average"), (9, 3, "centroid"), (12, 2, "ward")],
)
def test_linkage_of_any_shape(folder, n, p, linkage):
    x = sample(n, p)
    key = solve(folder, "hierarchical-linkage", x=x.tolist(), linkage=linkage)
    assert key["heights"] == pytest.approx(hierarchy.linkage(x, linkage)[:, 2])


def test_linkage_with_equal_points_and_ties(folder):
    key = solve(folder, "hierarchical-linkage", x=[[0, 0], [0, 0], [1, 0], [2, 0]], linkage="complete")
    assert key["heights"] == [0, 1, 2]
