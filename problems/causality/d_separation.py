from itertools import combinations

from autograder import Choice, Given, Graph, Problem, Reject, Rng, Set, require
from autograder.reference import graphs

Edges = list[list[str]]
Names = list[str]

problem = Problem(
    "d-separation",
    title="Reading independence from a DAG",
    text="""
    The joint distribution of << nodes | listed >> is Markov with respect to this directed acyclic graph.
    A path may run along or against the arrows, and visits no variable twice.
    """,
)


def _claim(rng: Rng, edges: Edges, nodes: Names, pair: tuple[str, str]) -> Names:
    """The pair, followed by one or two given variables. It is d-separated half of the time."""
    others = [node for node in nodes if node not in pair]
    sets = [given for size in (1, 2) for given in combinations(others, size)]
    wanted = rng.random() < 0.5
    for index in rng.permutation(len(sets)):
        if graphs.d_separated(edges, *pair, sets[index]) == wanted:
            return [*pair, *sets[index]]
    raise Reject


@problem.draw
def dag(rng: Rng) -> Given:
    nodes = list(["ABCDEF", "UVWXYZ"][rng.integers(2)])
    ranked = list(combinations(rng.permutation(nodes).tolist(), 2))
    edges = sorted(list(ranked[index]) for index in rng.choice(len(ranked), 6, replace=False))
    require(all(graphs.neighbours(edges, node) for node in nodes))
    pairs = [(a, b) for a, b in combinations(nodes, 2) if b not in graphs.neighbours(edges, a)]
    routes = {pair: graphs.paths(edges, *pair) for pair in pairs}
    require(all(routes.values()))
    pairs = [pairs[index] for index in rng.permutation(len(pairs)) if len(routes[pairs[index]]) == 2]
    long = [
        path for pair in pairs for path in routes[pair] if len(path) == 5 and graphs.colliders(edges, path)
    ]
    require(long)
    path = long[0]
    pairs.remove((path[0], path[-1]))
    dependent = [pair for pair in pairs if not graphs.d_separated(edges, *pair)]
    require(dependent and len(pairs) > 3)
    pairs.remove(dependent[0])
    return {
        "nodes": nodes,
        "edges": edges,
        "path": path,
        "known": sorted(rng.choice([node for node in nodes if node not in (path[0], path[-1])], 2, False)),
        "claims": [_claim(rng, edges, nodes, pair) for pair in pairs[:3]],
        "ends": dependent[0],
    }


@problem.figure
def picture(nodes: Names, edges: Edges) -> Graph:
    return Graph(graphs.description(edges), nodes, edges, direction="LR")


def _verdict(edges: Edges, path: graphs.Nodes, given: Names) -> str:
    meeting, blocking = graphs.colliders(edges, path), graphs.blockers(edges, path, given)
    if blocking and blocking[0] in meeting:
        return f"is blocked at the collider {blocking[0]}: neither it nor a descendant of it is given"
    if blocking:
        return f"is blocked at {blocking[0]}, a given non-collider"
    opened = [f"the collider {n} {'is given' if n in given else 'has a given descendant'}" for n in meeting]
    return f"is open: {' and '.join(opened) or 'it has no collider'}, and no non-collider on it is given"


def _account(edges: Edges, x: str, y: str, *given: str) -> str:
    """A Markdown list of the paths from x to y, with why each is open or blocked."""
    paths = graphs.paths(edges, x, y)
    return "\n".join(
        f"- ${graphs.path_text(edges, path)}$ {_verdict(edges, path, [*given])}." for path in paths
    )


@problem.derive
def drawn_path(edges: Edges, path: Names) -> str:
    return graphs.path_text(edges, path)


@problem.derive
def accounts(edges: Edges, claims: list[Names]) -> list[str]:
    return [_account(edges, *claim) for claim in claims]


@problem.step(
    lambda nodes: Set(nodes),
    ask="Which variables are colliders on the path << path | join('–') >>?",
    room=0,
    work="With its arrows, the path is $<< drawn_path >>$. At a collider, two of the path's arrowheads meet.",
)
def colliders(edges: Edges, path: Names) -> graphs.Nodes:
    return graphs.colliders(edges, path)


@colliders.mistake("Being a collider depends on the path: both of the arrows into it must be on the path.")
def any_two_parents(edges: Edges, path: Names) -> Names | None:
    wrong = [node for node in path[1:-1] if len(graphs.parents(edges, node)) > 1]
    return None if len(wrong) == len(graphs.colliders(edges, path)) else wrong


@problem.step(
    lambda nodes: Set(nodes),
    ask="""
    Given << known | listed >>, which variables block the path << path | join("–") >>? Write "none" if it is open.
    """,
    room=1,
    work="""
    A non-collider blocks a path if it is given. A collider blocks it unless the collider or one of its
    descendants is given. Apply this to << path[1:-1] | listed >> in turn.
    <% for node in path[1:-1] %>
    - << node >> is a << "collider" if node in colliders else "non-collider" >> and is
      << "given" if node in known else "not given" >>
      <%- if node in colliders and node not in known %>, and << "no" if node in blocked_at else "a" >>
      descendant of it is given<% endif %>.
    <%- endfor %>
    """,
)
def blocked_at(edges: Edges, path: Names, known: Names, colliders: frozenset[str]) -> graphs.Nodes:
    return graphs.blockers(edges, path, known, colliders)


@blocked_at.mistake("A collider works the other way round: it blocks a path until it is given.")
def no_colliders(edges: Edges, path: Names, known: Names, blocked_at: frozenset[str]) -> set[str] | None:
    wrong = set(graphs.blockers(edges, path, known, meeting=()))
    return None if wrong == blocked_at else wrong


def _add_claim(name: str, index: int) -> None:
    def independent(edges: Edges, claims: list[Names]) -> bool:
        x, y, *given = claims[index]
        return graphs.d_separated(edges, x, y, given)

    independent.__name__ = name
    claim = f"<% set x, y = claims[{index}][:2] %><% set given = claims[{index}][2:] %>"
    problem.step(
        Choice(["yes", "no"]),
        ask=claim + r"Does the graph imply that $<< x >> \indep << y >> \mid << given >>$?",
        room=1,
        work=f"It does only if every path between the two is blocked.\n\n<< accounts[{index}] >>",
    )(independent)


_add_claim("first_claim", 0)
_add_claim("second_claim", 1)
_add_claim("third_claim", 2)


@problem.step(
    lambda nodes: Set(nodes),
    ask="Give a set of other variables that d-separates << ends | listed >>. Any such set is right.",
    points=2,
    work="""
    Block each open path at a non-collider, and check that this opens no other path at a collider.
    Given << separator | sort | listed >>:

    << separation >>
    """,
)
def separator(edges: Edges, ends: Names) -> graphs.Nodes:
    return graphs.smallest_separator(edges, ends[0], ends[1])


@separator.accepts
def separates(answer: frozenset[str], edges: Edges, ends: Names) -> bool:
    return answer.isdisjoint(ends) and graphs.d_separated(edges, ends[0], ends[1], answer)


@separator.mistake("Conditioning on everything else opens a path at a collider.")
def everything(nodes: Names, edges: Edges, ends: Names) -> frozenset[str] | None:
    others = frozenset(nodes).difference(ends)
    return None if separates(others, edges, ends) else others


@problem.derive
def separation(edges: Edges, ends: Names, separator: frozenset[str]) -> str:
    return _account(edges, *ends, *separator)
