from itertools import combinations

from autograder import Choice, Given, Graph, Number, Problem, Rng, Set, require
from autograder.reference import graphs

Edges = list[list[str]]
Names = list[str]

# Each has seven nodes, numbered 0 to 6, and can be drawn without a crossing.
SHAPES = (
    "01 02 12 13 24 34 35 46 56",
    "01 02 12 13 23 34 35 46 56",
    "01 02 13 23 34 35 45 46",
    "01 12 23 34 04 15 25 36 46",
    "01 12 23 03 24 34 45 56",
    "01 12 23 34 45 05 14 26 36",
    "01 12 23 34 04 13 25 56",
    "01 02 12 23 24 35 45 56",
    "01 12 23 03 14 24 45 56 26",
    "01 12 23 34 45 05 06 16",
)

STORIES = {
    "genes": "the activity levels of seven genes",
    "rain": "the daily rainfall at seven weather stations",
    "shares": "the daily returns of seven shares",
    "traffic": "the traffic counts at seven junctions",
}

problem = Problem(
    "markov-field",
    title="Separation in a Markov random field",
    text="""
    The variables << nodes | listed >> are << subject >>. Their joint density is positive, and is Markov with
    respect to this undirected graph.
    """,
    defaults={"story": "genes"},
)


def _cut_off(edges: Edges, nodes: Names, node: str, given: Names) -> Names:
    return [n for n in nodes if n != node and n not in given and graphs.separated(edges, node, n, given)]


@problem.draw
def field(rng: Rng) -> Given:
    nodes = list(["ABCDEFG", "TUVWXYZ"][rng.integers(2)])
    names = rng.permutation(nodes).tolist()
    edges = sorted(sorted(names[int(end)] for end in edge) for edge in str(rng.choice(SHAPES)).split())
    centre, source, x, y, first, second = rng.permutation(nodes).tolist()[:6]
    require(y not in graphs.neighbours(edges, x) and second not in graphs.neighbours(edges, first))
    require(len(graphs.smallest_separator(edges, first, second, directed=False)) > 1)
    pairs = [list(pair) for pair in combinations(nodes, 2)]
    cuts = [
        pair for pair in pairs if source not in pair and 0 < len(_cut_off(edges, nodes, source, pair)) < 4
    ]
    cuts = [pair for pair in cuts if not graphs.separated(edges, first, second, set(pair) - {first, second})]
    wanted = rng.random() < 0.5
    tests = [p for p in pairs if x not in p and y not in p and graphs.separated(edges, x, y, p) == wanted]
    require(cuts and tests)
    return {
        "story": str(rng.choice(list(STORIES))),
        "nodes": nodes,
        "edges": edges,
        "centre": centre,
        "claim": [x, y, *tests[rng.integers(len(tests))]],
        "source": source,
        "known": cuts[rng.integers(len(cuts))],
        "ends": sorted([first, second]),
    }


@problem.derive
def subject(story: str) -> str:
    return STORIES[story]


def _drawn(nodes: Names, edges: Edges, shaded: Names) -> Graph:
    alt = "An undirected graph. Edges: " + "; ".join(f"{a} and {b}" for a, b in edges)
    alt += f". Shaded: {', '.join(shaded)}." if shaded else "."
    return Graph(alt, nodes, edges, directed=False, shaded=shaded)


@problem.figure
def picture(nodes: Names, edges: Edges) -> Graph:
    return _drawn(nodes, edges, [])


@problem.derive
def cliques(nodes: Names, edges: Edges) -> tuple[graphs.Nodes, ...]:
    return graphs.maximal_cliques(nodes, edges)


@problem.step(
    Number(whole=True, positive=True),
    ask="The density is a product with one factor for each maximal clique. How many factors is that?",
    work=r"""
    In a clique every two variables are joined, and a maximal one lies in no larger clique. An edge that is in
    no triangle is a maximal clique by itself. So
    $$f \propto
    <% for clique in cliques %>\psi_{<< loop.index >>}(<< clique | join(", ") | lower >>)\,<% endfor %>.$$
    """,
)
def factors(cliques: tuple[graphs.Nodes, ...]) -> int:
    return len(cliques)


@factors.mistake("That counts the edges. The three edges of a triangle make one maximal clique.")
def counts_edges(edges: Edges) -> int:
    return len(edges)


@factors.mistake("An edge that is in no triangle is a maximal clique too.")
def counts_triangles(cliques: tuple[graphs.Nodes, ...]) -> int:
    return sum(len(clique) > 2 for clique in cliques)


@problem.step(
    lambda nodes: Set(nodes),
    ask="""
    You want to predict << centre >> from all the other variables. What is the smallest set of them that,
    by the graph, is sure to do just as well?
    """,
    room=0,
    work="""
    Every path out of << centre >> passes through one of its neighbours. Given them, << centre >> is
    independent of all the rest: they are its Markov blanket.
    """,
)
def blanket(edges: Edges, centre: str) -> graphs.Nodes:
    return graphs.neighbours(edges, centre)


@problem.derive
def free_paths(edges: Edges, claim: Names) -> Names:
    x, y, *given = claim
    return ["–".join(path) for path in graphs.paths(edges, x, y) if set(given).isdisjoint(path)]


@problem.step(
    Choice(["yes", "no"]),
    ask=r"Does the graph imply that $<< claim[0] >> \indep << claim[1] >> \mid << claim[2:] >>$?",
    room=1,
    work="""
    It does only if every path between << claim[:2] | listed >> passes through
    << claim[2:] | listed("or") >>.
    <% if free_paths %>The path << free_paths[0] >> does not.
    <% else %>Delete the given variables, and no path is left between the two.<% endif %>
    """,
)
def implied(edges: Edges, claim: Names) -> bool:
    return graphs.separated(edges, claim[0], claim[1], claim[2:])


@problem.step(
    lambda nodes: Set(nodes),
    ask="Given << known | listed >>, which of the remaining variables must be independent of << source >>?",
    points=2,
    room=1,
    work="""
    Delete << known | listed >> (shaded) with their edges. Whatever can no longer be reached from << source >>
    is separated from it. An undirected graph has no colliders, so conditioning never opens a path.
    """,
)
def independent(edges: Edges, nodes: Names, source: str, known: Names) -> Names:
    return _cut_off(edges, nodes, source, known)


@independent.mistake(
    "Having no edge to << source >> is not enough: every path must pass through a given variable."
)
def non_neighbours(edges: Edges, nodes: Names, source: str, known: Names) -> set[str] | None:
    wrong = set(nodes) - {source, *known, *graphs.neighbours(edges, source)}
    return None if wrong == set(_cut_off(edges, nodes, source, known)) else wrong


@independent.mistake("Those can still be reached from << source >>, so they may depend on it.")
def reachable(nodes: Names, source: str, known: Names, independent: frozenset[str]) -> set[str]:
    return set(nodes) - {source, *known, *independent}


@independent.figure
def cut(nodes: Names, edges: Edges, known: Names) -> Graph:
    return _drawn(nodes, edges, known)


@problem.step(
    lambda nodes: Set(nodes),
    ask="Give a smallest set of other variables that separates << ends | listed >>. "
    "Any smallest set is right.",
    points=2,
    work="""
    The set must meet every path between the two: << all_paths | join("; ") >>. No smaller set than the one
    below does so.
    """,
)
def separator(edges: Edges, ends: Names) -> graphs.Nodes:
    return graphs.smallest_separator(edges, ends[0], ends[1], directed=False)


@separator.accepts
def is_smallest(answer: frozenset[str], edges: Edges, ends: Names) -> bool:
    fewest = len(separator(edges, ends))
    return (
        len(answer) == fewest
        and answer.isdisjoint(ends)
        and graphs.separated(edges, ends[0], ends[1], answer)
    )


@separator.mistake("Those do separate the two, but fewer are enough.", credit=0.25)
def all_others(nodes: Names, ends: Names) -> set[str]:
    return set(nodes) - set(ends)


@problem.derive
def all_paths(edges: Edges, ends: Names) -> Names:
    return ["–".join(path) for path in graphs.paths(edges, ends[0], ends[1])]
