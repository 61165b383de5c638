from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from autograder import Choice, Given, Graph, Problem, Rng, Set, require
from autograder.reference import graphs

Factors = dict[str, list[str]]
Names = frozenset[str]
Edges = list[list[str]]

problem = Problem(
    "factorization-graph",
    title="The graph of a factorization",
    text=r"""
    The joint density of << nodes | listed >> factorizes as
    $$<% for node, given in factors.items() %>
    f(<< node | lower >><% if given %> \mid << given | join(", ") | lower >><% endif %>)\,<% endfor %>.$$
    Sketch the directed acyclic graph that has exactly this factorization, and use it below.
    """,
)


@problem.draw
def density(rng: Rng) -> Given:
    order = rng.permutation(list(["RSTUVW", "UVWXYZ"][rng.integers(2)])).tolist()
    pairs = list(combinations(order, 2))
    edges = [pairs[index] for index in rng.choice(len(pairs), 6, replace=False)]
    parents = graphs.factorization(sorted(order), edges)
    require(all(graphs.neighbours(edges, node) for node in order) and max(map(len, parents.values())) < 4)
    below = {node: graphs.descendants(edges, node) for node in order}
    deep = [node for node in order if graphs.ancestors(edges, node) != parents[node]]
    inner = [n for n in order if parents[n] and below[n] and len(parents[n] + below[n]) < len(order) - 1]
    closes_cycle = rng.random() < 0.5
    apart = [(a, b) for a, b in permutations(order, 2) if b not in graphs.neighbours(edges, a)]
    extra = [(a, b) for a, b in apart if (a in below[b]) == closes_cycle]
    require(deep and inner and extra)
    return {
        "factors": parents,
        "late": rng.choice(deep),
        "middle": rng.choice(inner),
        "extra": extra[rng.integers(len(extra))],
    }


def _written(edges: Iterable[Sequence[str]]) -> list[str]:
    return ["→".join(edge) for edge in edges]


@problem.derive
def nodes(factors: Factors) -> list[str]:
    return sorted(factors)


@problem.step(
    lambda nodes: Set(_written(permutations(nodes, 2))),
    ask="List the graph's arrows, each in the form `P->Q` or P→Q, with commas between them.",
    points=3,
    room=5,
    work="""
    Each factor gives one variable's parents. Draw an arrow from every variable after the bar to the variable
    before it. A factor with no bar belongs to a variable with no parents.
    """,
)
def arrows(factors: Factors) -> list[str]:
    return _written(graphs.edges_of(factors))


@problem.derive
def edges(arrows: Names) -> Edges:
    return [arrow.split("→") for arrow in sorted(arrows)]


@arrows.mistake(
    "Every arrow is reversed. It runs from a variable after the bar to the one before it.", credit=1 / 3
)
def backwards(edges: Edges) -> list[str]:
    return _written((head, tail) for tail, head in edges)


@arrows.mistake(
    "Draw arrows from parents only. A more distant ancestor gets no arrow of its own.", credit=1 / 3
)
def from_ancestors(edges: Edges, nodes: list[str]) -> list[str]:
    return _written((tail, head) for head in nodes for tail in graphs.ancestors(edges, head))


@arrows.figure
def picture(nodes: list[str], edges: Edges) -> Graph:
    return Graph(graphs.description(edges), nodes, edges, direction="LR")


@problem.derive
def family(edges: Edges, nodes: list[str]) -> dict[str, dict[str, graphs.Nodes]]:
    return {n: {"parents": graphs.parents(edges, n), "below": graphs.descendants(edges, n)} for n in nodes}


@problem.step(
    lambda nodes: Set(nodes),
    ask="Which variables are ancestors of << late >>? Leave out << late >> itself.",
    room=0,
    work="""
    An ancestor has a directed path to << late >>. Start from its parents (<< family[late].parents >>),
    add their
    parents, and go on until nothing is new.
    """,
)
def ancestors(edges: Edges, late: str) -> graphs.Nodes:
    return graphs.ancestors(edges, late)


@ancestors.mistake("Those are only the parents. Their own ancestors count too.", credit=0.25)
def only_parents(edges: Edges, late: str) -> graphs.Nodes:
    return graphs.parents(edges, late)


@problem.step(
    lambda nodes: Set(nodes),
    ask="""
    Given its parents, << middle >> must be independent of some of the remaining variables. List all of them,
    leaving out the parents.
    """,
    points=2,
    room=1,
    work="""
    By the Markov condition, a variable is independent of its non-descendants, given its parents. Strike out
    << middle >>, its parents (<< family[middle].parents >>) and its descendants (<< family[middle].below >>).
    """,
)
def independent(edges: Edges, nodes: list[str], middle: str) -> set[str]:
    return set(nodes) - {middle, *graphs.parents(edges, middle), *graphs.descendants(edges, middle)}


@independent.mistake("Leave out all the descendants, not just the children.", credit=0.5)
def keeps_grandchildren(edges: Edges, nodes: list[str], middle: str, independent: Names) -> set[str] | None:
    wrong = set(nodes) - {middle, *graphs.neighbours(edges, middle)}
    return None if wrong == independent else wrong


@independent.mistake("Knowing the parents does not make a variable independent of its descendants.")
def keeps_descendants(edges: Edges, nodes: list[str], middle: str) -> set[str]:
    return set(nodes) - {middle, *graphs.parents(edges, middle)}


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    Suppose that the factor of << extra[1] >> were also conditioned on << extra[0] >>. Would the product still
    be the factorization of a directed acyclic graph?
    """,
    work="""
    This adds an arrow from << extra[0] >> to << extra[1] >>. It closes a cycle exactly when << extra[0] >> is
    among the descendants of << extra[1] >> (<< family[extra[1]].below | join(", ") or "it has none" >>).
    """,
)
def acyclic(edges: Edges, extra: list[str]) -> bool:
    return extra[0] not in graphs.descendants(edges, extra[1])
