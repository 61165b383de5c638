from itertools import combinations, product

import networkx as nx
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


def digraph(edges):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(NODES)
    return graph


@given(dags())
def test_relatives_agree_with_networkx(edges):
    graph, factors = digraph(edges), graphs.factorization(NODES, edges)
    assert factors == {node: tuple(sorted(graph.pred[node])) for node in NODES}
    generations = nx.topological_generations(graph)
    assert list(graphs.topological_order(NODES, edges)) == [n for level in generations for n in sorted(level)]
    assert list(graphs.edges_of(factors)) == sorted(edges)
    assert set(graphs.ancestors(edges, "a")) == nx.ancestors(graph, "a")
    assert set(graphs.descendants(edges, "a")) == nx.descendants(graph, "a")
    assert set(graphs.moralize(edges)) == {tuple(sorted(edge)) for edge in nx.moral_graph(graph).edges}
    assert set(graphs.paths(edges, "a", "b")) == set(
        map(tuple, nx.all_simple_paths(nx.Graph(graph), "a", "b"))
    )


@given(dags())
def test_separation_agrees_with_networkx(edges):
    graph, paths = digraph(edges), graphs.paths(edges, "a", "b")
    for subset in SUBSETS:
        expected = nx.is_d_separator(graph, "a", "b", set(subset))
        assert graphs.d_separated(edges, "a", "b", subset) == expected
        assert all(graphs.blockers(edges, path, subset) for path in paths) == expected
        rest = nx.Graph(graph).subgraph(set(NODES) - set(subset))
        assert graphs.separated(edges, "a", "b", subset) != nx.has_path(rest, "a", "b")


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
        upstream = nx.descendants(digraph(edges), "a").isdisjoint(subset)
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
def test_smallest_separators_agree_with_networkx(edges):
    graph = digraph(edges)
    if nx.Graph(graph).has_edge("a", "b"):
        with pytest.raises(Undefined, match="joins"):
            graphs.smallest_separator(edges, "a", "b")
        return
    valid = [subset for subset in SUBSETS if nx.is_d_separator(graph, "a", "b", set(subset))]
    assert graphs.smallest_separator(edges, "a", "b") == valid[0]
    cut = graphs.smallest_separator(edges, "a", "b", directed=False)
    assert len(cut) == nx.node_connectivity(nx.Graph(graph), "a", "b")
    assert not nx.has_path(nx.Graph(graph).subgraph(set(NODES) - set(cut)), "a", "b")


def test_a_path_is_written_with_its_arrows():
    assert graphs.path_text(CONFOUNDED, ["x", "z", "y"]) == "x ← z → y"


def test_blockers_follow_the_colliders_supplied():
    assert graphs.blockers(CONFOUNDED, ["x", "z", "y"]) == ()
    assert graphs.blockers(CONFOUNDED, ["x", "z", "y"], meeting=["z"]) == ("z",)


def test_a_cycle_is_named():
    with pytest.raises(Cycle, match=r"through b, c$"):
        graphs.factorization("abcd", ["ab", "bc", "cb", "cd"])


@given(dags())
def test_maximal_cliques_agree_with_networkx(edges):
    expected = sorted(tuple(sorted(clique)) for clique in nx.find_cliques(nx.Graph(digraph(edges))))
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
