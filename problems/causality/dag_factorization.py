from collections.abc import Iterable
from itertools import combinations

from autograder import Factorization, Given, Graph, Number, Problem, Rng, Set, require
from autograder.reference import graphs

Edges = list[list[str]]
Parents = dict[str, tuple[str, ...]]

problem = Problem(
    "dag-factorization",
    title="Factorizing a DAG",
    text=r"""
    The joint distribution of << nodes | map("escape") | listed >> is Markov with respect to this directed
    acyclic graph.

    Write each factor in the form $f(u)$ or $f(u \mid v, w)$, with the graph's own variables.
    """,
)


@problem.draw
def dag(rng: Rng) -> Given:
    nodes = list(["ABCDE", "VWXYZ", "QRSTU"][rng.integers(3)])
    pairs = list(combinations(rng.permutation(nodes).tolist(), 2))
    edges = sorted(pairs[index] for index in rng.permutation(len(pairs))[:5].tolist())
    parents = graphs.factorization(nodes, edges)
    require({node for edge in edges for node in edge} == set(nodes))
    require(max(map(len, parents.values())) in (2, 3))
    return {"nodes": nodes, "edges": edges}


@problem.figure
def picture(nodes: list[str], edges: Edges) -> Graph:
    arrows = "; ".join(f"from {parent} to {child}" for parent, child in edges)
    # In this order, graphs that differ only in their letters mostly share one layout.
    order = sorted(
        nodes,
        key=lambda node: [
            len(find(edges, node)) for find in (graphs.ancestors, graphs.parents, graphs.children)
        ],
    )
    return Graph(f"A directed graph. Arrows: {arrows or 'none'}.", order, edges, direction="LR")


@problem.derive
def parents(nodes: list[str], edges: Edges) -> Parents:
    return graphs.factorization(nodes, edges)


@problem.step(
    lambda nodes: Set(nodes),
    ask="Which variables have no parents?",
    room=0,
    work="The parents of a variable are those with an arrow into it. No arrow points into these.",
)
def roots(parents: Parents) -> list[str]:
    return [node for node, own in parents.items() if not own]


@roots.mistake("Those have no children. A parent is at the tail of an arrow, not at its head.")
def leaves(nodes: list[str], edges: Edges) -> list[str]:
    return [node for node in nodes if not graphs.children(edges, node)]


@problem.step(
    lambda nodes: Factorization(nodes),
    ask="Factorize the joint density as the graph implies, with one factor for each variable.",
    points=3,
    room=1,
    work=r"""
    Under the Markov property, each variable is conditioned on its parents and on nothing else:
    $f = \prod_v f(v \mid \mathrm{parents}(v))$. Follow the arrows that point into each one.
    << table([["parents"] + named_parents], header=["variable"] + nodes | map("escape") | list) >>
    """,
)
def factorization(parents: Parents) -> Parents:
    return parents


@problem.derive
def named_parents(nodes: list[str], parents: Parents) -> list[str]:
    return [", ".join(parents[node]) or "none" for node in nodes]


@factorization.mistake("The arrows are read backwards. Condition each variable on those that point into it.")
def reversed_arrows(nodes: list[str], edges: Edges) -> Parents:
    return {node: graphs.children(edges, node) for node in nodes}


@factorization.mistake("Condition on the parents alone, not on all ancestors.", credit=1 / 3)
def all_ancestors(nodes: list[str], edges: Edges) -> Parents:
    return {node: graphs.ancestors(edges, node) for node in nodes}


@problem.step(
    Number(whole=True, positive=True),
    ask="Suppose that every variable is binary. How many free parameters does your factorization have?",
    room=1,
    work=r"""
    A factor needs one probability for each combination of its parents' values, which is $2^k$ for $k$ parents:
    $<% for node in nodes %>2^{<< parents[node] | length >>}<< " + " if not loop.last else "" >><% endfor %>$.
    With no graph, the joint distribution would need $2^{<< nodes | length >>} - 1 = << 2 ** (nodes | length) - 1 >>$.
    """,
)
def parameters(factorization: Iterable[tuple[str, tuple[str, ...]]]) -> int:
    return graphs.free_parameters(dict(factorization))


@parameters.mistake("Each factor's two probabilities add up to 1, so only one of them is free.", credit=0.5)
def counts_both(parameters: int) -> int:
    return 2 * parameters


@parameters.mistake("That is the count without the graph. The factorization needs fewer.")
def full_joint(nodes: list[str]) -> int:
    return int(2 ** len(nodes)) - 1
