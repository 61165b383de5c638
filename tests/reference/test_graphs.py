from itertools import combinations, pairwise, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.reference import graphs
from autograder.reference.errors import Cycle, OutOfRange, Undefined

NODES = list("abcde")
SUBSETS = [subset for size in range(4) for subset in combinations("cde", size)]
CONFOUNDED = [("z", "x"), ("z", "y"), ("x", "y")]


@st.composite
def dags(draw):
    return [pair for pair in combinations(draw(st.permutations(NODES)), 2) if draw(st.booleans())]


def joined(edges, a, b):
    return (a, b) in edges or (b, a) in edges


def every_path(edges):
    """From a to b, by trying every order of every set of other nodes."""
    routes = [("a", *inner, "b") for size in range(4) for inner in permutations("cde", size)]
    return [route for route in routes if all(joined(edges, *link) for link in pairwise(route))]


def below(edges, node):
    """Its descendants, from the powers of the adjacency matrix."""
    adjacency = np.array([[(a, b) in edges for b in NODES] for a in NODES], dtype=int)
    walks = sum(np.linalg.matrix_power(adjacency, length) for length in range(1, 5))
    return tuple(NODES[index] for index in np.flatnonzero(walks[NODES.index(node)]))


def is_open(edges, path, subset):
    return all(
        not {node, *below(edges, node)}.isdisjoint(subset)
        if (before, node) in edges and (after, node) in edges
        else node not in subset
        for before, node, after in zip(path, path[1:], path[2:], strict=False)
    )


def separators(edges, directed):
    def passes(path, subset):
        return is_open(edges, path, subset) if directed else set(path).isdisjoint(subset)

    return [subset for subset in SUBSETS if not any(passes(path, subset) for path in every_path(edges))]


@given(dags())
def test_relatives_follow_their_definitions(edges):
    factors = graphs.factorization(NODES, edges)
    assert factors == {node: tuple(a for a in NODES if (a, node) in edges) for node in NODES}
    assert list(graphs.edges_of(factors)) == sorted(edges)
    assert graphs.ancestors(edges, "a") == tuple(node for node in NODES if "a" in below(edges, node))
    assert graphs.descendants(edges, "a") == below(edges, "a")
    assert list(graphs.paths(edges, "a", "b")) == every_path(edges)
    assert list(graphs.moralize(edges)) == [
        (a, b)
        for a, b in combinations(NODES, 2)
        if joined(edges, a, b) or any({a, b} <= set(own) for own in factors.values())
    ]

    def depth(node):
        return max((1 + depth(parent) for parent in factors[node]), default=0)

    assert list(graphs.topological_order(NODES, edges)) == sorted(NODES, key=depth)


@given(dags())
def test_separation_agrees_with_trying_every_path(edges):
    directed, undirected = separators(edges, True), separators(edges, False)
    for subset in SUBSETS:
        assert graphs.d_separated(edges, "a", "b", subset) == (subset in directed)
        assert graphs.separated(edges, "a", "b", subset) == (subset in undirected)
        for path in every_path(edges):
            assert bool(graphs.blockers(edges, path, subset)) != is_open(edges, path, subset)


@given(dags())
def test_a_set_is_valid_just_when_it_recovers_the_effect_in_a_linear_model(edges):
    rng, effects = np.random.default_rng(0), np.zeros((5, 5))
    for parent, child in edges:
        effects[NODES.index(child), NODES.index(parent)] = rng.uniform(0.5, 1.5)
    total = np.linalg.inv(np.eye(5) - effects)
    covariance = total @ np.diag(rng.uniform(0.5, 1.5, 5)) @ total.T
    valid = graphs.adjustment_sets(edges, "a", "b", NODES)
    for subset in SUBSETS:
        used = [0, *map(NODES.index, subset)]
        slope = np.linalg.solve(covariance[np.ix_(used, used)], covariance[used, 1])[0]
        assert (subset in valid) == (abs(slope - total[1, 0]) < 1e-9)
        blocked = all(graphs.blockers(edges, path, subset) for path in graphs.backdoor_paths(edges, "a", "b"))
        upstream = set(below(edges, "a")).isdisjoint(subset)
        assert graphs.satisfies_backdoor(edges, "a", "b", subset) == (blocked and upstream)


def test_probabilities_agree_with_the_joint_array(rng):
    z, x, y = rng.random(), rng.random(2), rng.random((2, 2))
    tables = {
        "y": {key: y[key] for key in product((0, 1), repeat=2)},
        "x": {(0,): x[0], (1,): x[1]},
        "z": {(): z},
    }
    joint = np.einsum("z,xz,yxz->xyz", [1 - z, z], [1 - x, x], [1 - y, y])
    assert graphs.probability(CONFOUNDED, tables, {"x": 0, "y": 1}) == pytest.approx(joint[0, 1].sum())
    found = graphs.probability(CONFOUNDED, tables, {"z": 1}, given={"y": 0})
    assert found == pytest.approx(joint[:, 0, 1].sum() / joint[:, 0].sum())
    assert graphs.probability(CONFOUNDED, tables, {"y": 1}, do={"x": 1}) == pytest.approx(y[1] @ [1 - z, z])
    assert graphs.free_parameters(graphs.factorization("xyz", CONFOUNDED)) == 7


@given(dags())
def test_smallest_separators_agree_with_trying_every_set(edges):
    if joined(edges, "a", "b"):
        with pytest.raises(Undefined, match="joins"):
            graphs.smallest_separator(edges, "a", "b")
        return
    for directed in True, False:
        assert graphs.smallest_separator(edges, "a", "b", directed) == separators(edges, directed)[0]


def test_a_path_is_written_with_its_arrows():
    assert graphs.path_text(CONFOUNDED, ["x", "z", "y"]) == "x ← z → y"


def test_blockers_follow_the_colliders_supplied():
    assert graphs.blockers(CONFOUNDED, ["x", "z", "y"]) == ()
    assert graphs.blockers(CONFOUNDED, ["x", "z", "y"], meeting=["z"]) == ("z",)


def test_a_cycle_is_named():
    with pytest.raises(Cycle, match=r"through b, c$"):
        graphs.factorization("abcd", ["ab", "bc", "cb", "cd"])


@given(dags())
def test_maximal_cliques_agree_with_trying_every_set(edges):
    sets = [nodes for size in range(1, 6) for nodes in combinations(NODES, size)]
    cliques = [nodes for nodes in sets if all(joined(edges, *pair) for pair in combinations(nodes, 2))]
    expected = sorted(one for one in cliques if not any(set(one) < set(other) for other in cliques))
    assert list(graphs.maximal_cliques(NODES, edges)) == expected


def test_maximal_cliques():
    assert graphs.maximal_cliques("vwxyz", [*CONFOUNDED, ("y", "w")]) == (("v",), ("w", "y"), ("x", "y", "z"))


@pytest.mark.parametrize(
    ("function", "arguments", "error"),
    [
        (graphs.factorization, ["ab", ["ab", "ba"]], Cycle),
        (graphs.factorization, ["a", ["aa"]], Cycle),
        (graphs.factorization, ["ab", ["ac"]], OutOfRange),
        (graphs.factorization, ["aa", []], OutOfRange),
        (graphs.edges_of, [{"a": ["b"], "b": ["a"]}], Cycle),
        (graphs.d_separated, [["ab", "bc", "ca"], "a", "b"], Cycle),
        (graphs.d_separated, [["ab"], "a", "b", ["a"]], OutOfRange),
        (graphs.probability, [[], {"a": {(): 1}}, {}, {"a": 0}], Undefined),
    ],
)
def test_refusals(function, arguments, error):
    with pytest.raises(error):
        function(*arguments)


def test_an_event_may_name_every_node_and_a_table_may_rule_a_value_out():
    tables = {"A": {(): 0.25}, "B": {(0,): 0, (1,): 0.5}}
    assert graphs.probability([("A", "B")], tables, {"A": 1, "B": 1}) == 0.125
    for event in {"A": 2}, {"C": 1}:
        with pytest.raises(OutOfRange):
            graphs.probability([("A", "B")], tables, event)


def test_a_description_gives_each_arrow_its_direction():
    assert graphs.description([("B", "A"), ("B", "C")]).endswith("Arrows: from B to A; from B to C")
