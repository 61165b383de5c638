"""Directed acyclic graphs and Markov random fields.

Nodes are strings, an edge is a pair (parent, child), and sets of nodes come back as sorted tuples.
A node that no edge names is isolated. networkx is imported on first use. It is slow to load, so
relatives and factorizations, which take only a few lines, do without it.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise, product
from typing import TYPE_CHECKING

from .errors import Cycle, OutOfRange, Undefined, in_unit_interval

if TYPE_CHECKING:
    import networkx as nx

Edges = Collection[Sequence[str]]
Nodes = tuple[str, ...]
Assignment = Mapping[str, int]
# For each 0/1 node, P(node = 1) keyed by the values of its sorted parents; a root's key is ().
Tables = Mapping[str, Mapping[tuple[int, ...], float]]


def parents(edges: Edges, node: str) -> Nodes:
    """The nodes with an edge into this one.

    >>> parents([("A", "C"), ("B", "C")], "C")
    ('A', 'B')
    """
    return tuple(sorted({parent for parent, child in edges if child == node}))


def children(edges: Edges, node: str) -> Nodes:
    """The nodes with an edge from this one.

    >>> children([("A", "B"), ("A", "C")], "A")
    ('B', 'C')
    """
    return tuple(sorted({child for parent, child in edges if parent == node}))


def descendants(edges: Edges, node: str) -> Nodes:
    """The other nodes that a directed path from this one reaches.

    >>> descendants([("A", "B"), ("B", "C")], "A")
    ('B', 'C')
    """
    return tuple(sorted(_reach(edges, [node]) - {node}))


def ancestors(edges: Edges, node: str) -> Nodes:
    """The other nodes from which a directed path reaches this one.

    >>> ancestors([("A", "B"), ("B", "C")], "C")
    ('A', 'B')
    """
    return descendants(_reverse(edges), node)


def topological_order(nodes: Sequence[str], edges: Edges) -> Nodes:
    """The nodes, each after its parents. Refuses a cycle, a repeated node and an unlisted one.

    >>> topological_order(["A", "B", "C"], [("C", "A"), ("A", "B")])
    ('C', 'A', 'B')
    """
    listed = set(nodes)
    if len(listed) != len(nodes):
        raise OutOfRange("a node is listed twice")
    sorter = TopologicalSorter[str](dict.fromkeys(nodes, ()))
    for edge in edges:
        if len(edge) != 2 or not listed.issuperset(edge):
            raise OutOfRange(f"the edge {list(edge)} must join two of the listed nodes")
        sorter.add(edge[1], edge[0])
    try:
        sorter.prepare()
    except CycleError as error:
        raise Cycle(f"the graph has a cycle through {', '.join(sorted(set(error.args[1])))}") from None
    order: list[str] = []
    while ready := sorter.get_ready():
        order += sorted(ready)
        sorter.done(*ready)
    return tuple(order)


def factorization(nodes: Sequence[str], edges: Edges) -> dict[str, Nodes]:
    """Each node's sorted parents, so that f = Πf(node | parents). Refuses a cycle, and an unlisted node.

    >>> factorization(["A", "B"], [("A", "B")])
    {'A': (), 'B': ('A',)}
    """
    topological_order(nodes, edges)
    return {node: parents(edges, node) for node in nodes}


def edges_of(factors: Mapping[str, Collection[str]]) -> tuple[tuple[str, str], ...]:
    """The sorted edges of the DAG with this factorization. Refuses a cycle, and an unlisted parent.

    >>> edges_of({"A": [], "B": ["A"]})
    (('A', 'B'),)
    """
    edges = tuple(sorted({(parent, node) for node, given in factors.items() for parent in given}))
    topological_order(list(factors), edges)
    return edges


def free_parameters(factors: Mapping[str, Collection[str]]) -> int:
    """How many probabilities fix the joint distribution of 0/1 nodes: Σ2^(number of parents).

    >>> free_parameters({"A": [], "B": ["A"]})
    3
    """
    return sum(1 << len(given) for given in factors.values())


def separated(edges: Edges, x: str, y: str, given: Collection[str] = ()) -> bool:
    """In an undirected graph, whether every path from x to y passes through a given node.

    Refuses x = y, and a given x or y.

    >>> separated([("A", "B"), ("B", "C")], "A", "C", given=["B"])
    True
    """
    import networkx as nx

    _require_distinct(x, y, given)
    open_edges = [(a, b) for a, b in edges if a not in given and b not in given]
    return not nx.has_path(_graph(open_edges, x, y), x, y)


def neighbours(edges: Edges, node: str) -> Nodes:
    """The nodes joined to this one; in a Markov random field, its Markov blanket.

    >>> neighbours([("A", "B"), ("B", "C")], "B")
    ('A', 'C')
    """
    return tuple(sorted({*parents(edges, node), *children(edges, node)}))


def maximal_cliques(nodes: Sequence[str], edges: Edges) -> tuple[Nodes, ...]:
    """The fully joined sets that no larger one contains: the factors of a Markov random field.

    >>> maximal_cliques(["A", "B", "C"], [("A", "B"), ("B", "C")])
    (('A', 'B'), ('B', 'C'))
    """
    import networkx as nx

    return tuple(sorted(tuple(sorted(clique)) for clique in nx.find_cliques(_graph(edges, *nodes))))


def moralize(edges: Edges) -> tuple[tuple[str, str], ...]:
    """The undirected graph that keeps every edge and joins each two parents of a child.

    >>> moralize([("A", "C"), ("B", "C")])
    (('A', 'B'), ('A', 'C'), ('B', 'C'))
    """
    import networkx as nx

    return tuple(sorted((min(edge), max(edge)) for edge in nx.moral_graph(_digraph(edges)).edges))


def d_separated(edges: Edges, x: str, y: str, given: Collection[str] = ()) -> bool:
    """Whether the given nodes block every path between x and y. Refuses a cycle, x = y, and a given x or y.

    >>> d_separated([("A", "C"), ("B", "C")], "A", "B", given=["C"])
    False
    """
    import networkx as nx

    _require_acyclic(edges)
    _require_distinct(x, y, given)
    return nx.is_d_separator(_digraph(edges, x, y, *given), {x}, {y}, set(given))


def smallest_separator(edges: Edges, x: str, y: str, directed: bool = True) -> Nodes:
    """A smallest set that d-separates x and y, or separates them if undirected. Refuses neighbours.

    >>> smallest_separator([("A", "B"), ("B", "C")], "A", "C")
    ('B',)
    """
    if y in neighbours(edges, x):
        raise Undefined(f"no set separates {x} and {y}, since an edge joins them")
    separates = d_separated if directed else separated
    subsets = _subsets({node for edge in edges for node in edge} - {x, y})
    return next(subset for subset in subsets if separates(edges, x, y, subset))


def paths(edges: Edges, x: str, y: str) -> tuple[Nodes, ...]:
    """Every path from x to y that repeats no node, along or against the arrows, shortest first.

    >>> paths([("Z", "X"), ("Z", "Y"), ("X", "Y")], "X", "Y")
    (('X', 'Y'), ('X', 'Z', 'Y'))
    """
    import networkx as nx

    found = map(tuple, nx.all_simple_paths(_graph(edges, x, y), x, y))
    return tuple(sorted(found, key=lambda path: (len(path), path)))


def description(edges: Edges) -> str:
    """The graph in words, for a reader who can't see its picture.

    >>> description([("A", "B")])
    'A directed graph. Arrows: from A to B'
    """
    return "A directed graph. Arrows: " + "; ".join(f"from {tail} to {head}" for tail, head in edges)


def path_text(edges: Edges, path: Sequence[str]) -> str:
    """The path with the direction of each arrow, as in "A → B ← C".

    >>> path_text([("A", "C"), ("B", "C")], ["A", "C", "B"])
    'A → C ← B'
    """
    links = [f" {'→' if a in parents(edges, b) else '←'} {b}" for a, b in pairwise(path)]
    return path[0] + "".join(links)


def colliders(edges: Edges, path: Sequence[str]) -> Nodes:
    """The nodes at which two of the path's arrows meet head to head, in the path's order.

    >>> colliders([("A", "C"), ("B", "C")], ["A", "C", "B"])
    ('C',)
    """
    triples = zip(path, path[1:], path[2:], strict=False)
    return tuple([node for before, node, after in triples if {before, after} <= set(parents(edges, node))])


def blockers(
    edges: Edges, path: Sequence[str], given: Collection[str] = (), meeting: Collection[str] | None = None
) -> Nodes:
    """The nodes that block a path, which is open if there are none.

    They are its given non-colliders, and its colliders that neither are given nor have a given descendant.
    `meeting` gives the path's colliders, where they are already worked out.

    >>> blockers([("A", "C"), ("B", "C")], ["A", "C", "B"])
    ('C',)
    """
    meeting = colliders(edges, path) if meeting is None else meeting
    opened = _reach(_reverse(edges), given)
    return tuple([node for node in path[1:-1] if (node not in opened if node in meeting else node in given)])


def backdoor_paths(edges: Edges, treatment: str, outcome: str) -> tuple[Nodes, ...]:
    """The paths to the outcome that start with an arrow into the treatment. Refuses one node as both.

    >>> backdoor_paths([("Z", "X"), ("Z", "Y"), ("X", "Y")], "X", "Y")
    (('X', 'Z', 'Y'),)
    """
    _require_distinct(treatment, outcome, ())
    return tuple([path for path in paths(edges, treatment, outcome) if path[1] in parents(edges, treatment)])


def satisfies_backdoor(edges: Edges, treatment: str, outcome: str, adjusted: Collection[str]) -> bool:
    """Whether the set blocks every back-door path and holds no descendant of the treatment. Refuses a cycle.

    >>> satisfies_backdoor([("Z", "X"), ("Z", "Y"), ("X", "Y")], "X", "Y", ["Z"])
    True
    """
    return is_adjustment_set(edges, treatment, outcome, adjusted) and _reach(edges, [treatment]).isdisjoint(
        adjusted
    )


def is_adjustment_set(edges: Edges, treatment: str, outcome: str, adjusted: Collection[str]) -> bool:
    """Whether adjusting for the set gives the causal effect, in every distribution on the DAG.

    The set must block every non-causal path, and hold nothing on, or descended from, a causal path
    beyond the treatment. Unlike `satisfies_backdoor`, this admits the treatment's harmless descendants.
    Refuses a cycle.

    >>> is_adjustment_set([("Z", "X"), ("Z", "Y"), ("X", "Y")], "X", "Y", [])
    False
    """
    return _adjustment_criterion(edges, treatment, outcome)(adjusted)


def adjustment_sets(
    edges: Edges, treatment: str, outcome: str, observed: Collection[str]
) -> tuple[Nodes, ...]:
    """Every valid adjustment set among the observed nodes, smallest first. Refuses a cycle.

    >>> adjustment_sets([("Z", "X"), ("Z", "Y"), ("X", "Y")], "X", "Y", ["Z"])
    (('Z',),)
    """
    subsets = _subsets(set(observed) - {treatment, outcome})
    return tuple(filter(_adjustment_criterion(edges, treatment, outcome), subsets))


def probability(
    edges: Edges,
    tables: Tables,
    event: Assignment,
    given: Assignment | None = None,
    do: Assignment | None = None,
) -> float:
    """P(event | given, do(…)) in a DAG of 0/1 nodes, by summing over every assignment.

    Refuses a condition of probability zero.

    >>> probability([("A", "B")], {"A": {(): 0.5}, "B": {(0,): 0.25, (1,): 0.75}}, {"A": 1}, given={"B": 1})
    0.75
    """
    given, do = given or {}, do or {}
    factors = factorization(list(tables), edges)
    for node, value in [*event.items(), *given.items(), *do.items()]:
        if node not in factors or value not in (0, 1):
            raise OutOfRange(f"{node} = {value} is not a value of a 0/1 node of the graph")

    def factor(node: str, world: Assignment) -> float:
        if node in do:
            return float(world[node] == do[node])
        key = tuple([world[parent] for parent in factors[node]])
        if key not in tables[node]:
            raise OutOfRange(f"the table of {node} has no entry for {factors[node]} = {key}")
        p = in_unit_interval(tables[node][key], "a probability")
        return p if world[node] else 1 - p

    matching, possible = [], []
    for values in product(*[(given[node],) if node in given else (0, 1) for node in factors]):
        world = dict(zip(factors, values, strict=True))
        possible.append(math.prod([factor(node, world) for node in factors]))
        if event.items() <= world.items():
            matching.append(possible[-1])
    if not any(possible):
        raise Undefined("the condition has probability zero")
    return math.fsum(matching) / math.fsum(possible)


def _adjustment_criterion(edges: Edges, treatment: str, outcome: str) -> Callable[[Collection[str]], bool]:
    import networkx as nx

    _require_acyclic(edges)
    _require_distinct(treatment, outcome, ())
    graph = _digraph(edges, treatment, outcome)
    causal = nx.descendants(graph, treatment) & {outcome, *nx.ancestors(graph, outcome)}
    forbidden = _reach(edges, causal) | {treatment, outcome}
    graph.remove_edges_from((treatment, node) for node in causal)
    return lambda adjusted: (
        forbidden.isdisjoint(adjusted)
        and nx.is_d_separator(graph, {treatment}, {outcome}, set(graph).intersection(adjusted))
    )


def _graph(edges: Edges, *nodes: str) -> "nx.Graph[str]":
    return _digraph(edges, *nodes).to_undirected(as_view=True)


def _digraph(edges: Edges, *nodes: str) -> "nx.DiGraph[str]":
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((parent, child) for parent, child in edges)
    return graph


def _subsets(nodes: Collection[str]) -> Iterator[Nodes]:
    """Every subset, smallest first."""
    return (subset for size in range(len(nodes) + 1) for subset in combinations(sorted(nodes), size))


def _reverse(edges: Edges) -> list[tuple[str, str]]:
    return [(child, parent) for parent, child in edges]


def _reach(edges: Edges, start: Iterable[str]) -> set[str]:
    """The starting nodes, and all that directed paths from them reach."""
    reached = set(start)
    while new := {child for parent, child in edges if parent in reached} - reached:
        reached |= new
    return reached


def _require_acyclic(edges: Edges) -> None:
    topological_order(sorted({node for edge in edges for node in edge}), edges)


def _require_distinct(x: str, y: str, given: Collection[str]) -> None:
    if x == y or x in given or y in given:
        raise OutOfRange(f"{x} and {y} must differ, and neither may be among the given nodes")
