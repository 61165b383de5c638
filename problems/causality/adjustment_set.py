from itertools import combinations

from autograder import Choice, Given, Graph, Number, Problem, Rng, Set, require
from autograder.reference import graphs

Edges = list[list[str]]
Names = list[str]
Paths = tuple[graphs.Nodes, ...]

# How many arrows run among the four early variables, from them into X, and from them into Y.
SHAPES = ((2, 2, 3), (2, 3, 2), (3, 2, 2), (2, 3, 3), (4, 1, 2), (4, 2, 1), (3, 1, 3), (3, 3, 1))

STORIES = {
    "statin": "taking a statin ($X$) on cholesterol a year later ($Y$)",
    "classes": "class size ($X$) on reading scores ($Y$)",
    "training": "a training scheme ($X$) on earnings ($Y$)",
    "grazing": "grazing ($X$) on the number of plant species in a meadow ($Y$)",
    "remote": "working from home ($X$) on staff turnover ($Y$)",
}

problem = Problem(
    "adjustment-set",
    title="Choosing what to adjust for",
    text="""
    An observational study aims to estimate the total causal effect of << aim >>.
    The graph shows all the causal
    links among these two and the other variables, << covariates | listed >>.

    A set of variables is a *valid adjustment set* if adjusting for it gives that effect, whatever the
    distribution on the graph. A path visits no variable twice.
    """,
    defaults={"story": "statin"},
)


def _count_open(edges: Edges, paths: Paths) -> int:
    return sum(not graphs.blockers(edges, path) for path in paths)


@problem.draw
def dag(rng: Rng) -> Given:
    *early, late = rng.permutation(list("ABCDE")).tolist()
    ranked = list(combinations(early, 2))
    inner, into_x, into_y = SHAPES[rng.integers(len(SHAPES))]
    links = [ranked[index] for index in rng.choice(len(ranked), inner, replace=False)]
    for end, count in ("X", into_x), ("Y", into_y):
        links += [(str(cause), end) for cause in rng.choice(early, count, replace=False)]
    # The late variable is a mediator or a common effect.
    links += [("X", "Y"), ("X", late), (late, "Y") if rng.random() < 0.6 else ("Y", late)]
    edges = sorted(map(list, links))
    paths = graphs.backdoor_paths(edges, "X", "Y")
    require(len(paths) in (3, 4, 5) and {node for path in paths for node in path} >= set(early))
    require(0 < _count_open(edges, paths) < len(paths))
    valid = graphs.adjustment_sets(edges, "X", "Y", early)
    # Few sets are left without the lost variable, so that a guess seldom hits one.
    dispensable = [node for node in early if 0 < sum(node not in chosen for chosen in valid) <= 2]
    require(dispensable)
    lost, wanted = str(rng.choice(dispensable)), rng.random() < 0.5
    # The proposal holds the lost variable, so that it never answers the last part.
    sets = [chosen for size in (1, 2, 3) for chosen in combinations(sorted(early), size) if lost in chosen]
    require({chosen in valid for chosen in sets} == {True, False})
    sets = [chosen for chosen in sets if (chosen in valid) == wanted]
    return {
        "story": str(rng.choice(list(STORIES))),
        "edges": edges,
        "proposal": sets[rng.integers(len(sets))],
        "lost": lost,
    }


@problem.derive
def aim(story: str) -> str:
    return STORIES[story]


@problem.derive
def covariates(edges: Edges) -> Names:
    return sorted({node for edge in edges for node in edge} - {"X", "Y"})


@problem.figure
def picture(covariates: Names, edges: Edges) -> Graph:
    return Graph(graphs.description(edges), ["X", "Y", *covariates], edges)


@problem.derive
def paths(edges: Edges) -> Paths:
    return graphs.backdoor_paths(edges, "X", "Y")


def _report(edges: Edges, paths: Paths, adjusted: Names) -> str:
    """A Markdown list of the paths, each with where it is blocked."""
    lines = []
    for path in paths:
        meeting = graphs.colliders(edges, path)
        blocking = [
            f"{n} (a collider)" if n in meeting else n for n in graphs.blockers(edges, path, adjusted)
        ]
        state = f"blocked at {' and '.join(blocking)}" if blocking else "open"
        if meeting and not blocking:
            state += ", since adjusting for a collider, or for its descendant, unblocks it"
        lines.append(f"- ${graphs.path_text(edges, path)}$ is {state}.")
    return "\n".join(lines)


@problem.derive
def written_paths(edges: Edges, paths: Paths) -> Names:
    return [f"${graphs.path_text(edges, path)}$" for path in paths]


@problem.derive
def reports(edges: Edges, paths: Paths, proposal: Names) -> Names:
    return [_report(edges, paths, adjusted) for adjusted in ([], proposal)]


@problem.step(
    Number(whole=True),
    ask="How many back-door paths, open or blocked, lead from $X$ to $Y$?",
    room=3,
    work="""
    A back-door path starts with an arrow into $X$, and may then run along or against the arrows:
    << written_paths | join("; ") >>.
    """,
)
def backdoor_paths(paths: Paths) -> int:
    return len(paths)


@backdoor_paths.mistake("Count only the paths that start with an arrow into $X$.")
def every_path(edges: Edges) -> int:
    return len(graphs.paths(edges, "X", "Y"))


@backdoor_paths.mistake("A path with a collider is blocked, but it is still a back-door path.", credit=0.5)
def only_open(edges: Edges, paths: Paths) -> int:
    return _count_open(edges, paths)


@problem.step(
    Number(whole=True),
    ask="How many back-door paths are open when nothing is adjusted for?",
    room=0,
    work="With nothing given, only a collider blocks a path. "
    "Each open path confounds the effect.\n\n<< reports[0] >>",
)
def open_paths(edges: Edges, paths: Paths) -> int:
    return _count_open(edges, paths)


@open_paths.mistake("A path with a collider is blocked as long as nothing is adjusted for.")
def ignores_colliders(paths: Paths) -> int:
    return len(paths)


@problem.step(
    lambda covariates: Set(covariates),
    ask="Which of << covariates | listed >> could change if $X$ were changed by an intervention?",
    points=0.5,
    room=0,
    work="""
    Only the descendants of $X$ respond to it. The back-door criterion leaves them out:
    adjusting for a mediator
    removes part of the effect, and adjusting for a common effect of $X$ and $Y$ creates a false association.
    """,
)
def affected(edges: Edges) -> set[str]:
    return set(graphs.descendants(edges, "X")) - {"Y"}


@problem.step(
    Choice(["yes", "no"]),
    ask=r"Is $\{<< proposal >>\}$ a valid adjustment set?",
    work="""
    It is valid if it holds no descendant of $X$ and blocks every back-door path.
    Given << proposal | listed >>:

    << reports[1] >>
    """,
)
def proposal_valid(edges: Edges, proposal: Names) -> bool:
    return graphs.is_adjustment_set(edges, "X", "Y", proposal)


@problem.derive
def valid_sets(edges: Edges, covariates: Names, lost: str) -> Paths:
    return graphs.adjustment_sets(edges, "X", "Y", set(covariates) - {lost})


@problem.step(
    lambda covariates: Set(covariates),
    ask="Suppose that << lost >> cannot be measured. Give any valid adjustment set without it.",
    points=2.5,
    work="""
    Block each open back-door path, check that this opens no other at a collider,
    and leave out the descendants
    of $X$. Given << adjustment | sort | listed >>:

    << final_report >>

    The valid sets without << lost >> are
    <% for chosen in valid_sets %>$\\{<< chosen >>\\}$<< "." if loop.last else ", " >><% endfor %>
    """,
)
def adjustment(valid_sets: Paths) -> graphs.Nodes:
    if not valid_sets:
        raise ValueError("no valid adjustment set is left without the lost variable")
    return valid_sets[0]


@adjustment.accepts
def is_valid(answer: frozenset[str], valid_sets: Paths) -> bool:
    return tuple(sorted(answer)) in valid_sets


@adjustment.mistake(
    "Adjusting for all that is measured takes in a descendant of $X$, which biases the estimate."
)
def everything(covariates: Names, lost: str) -> set[str]:
    return set(covariates) - {lost}


@adjustment.mistake("That set would do, but << lost >> cannot be measured.", credit=0.25)
def parents_of_x(edges: Edges, lost: str) -> graphs.Nodes | None:
    parents = graphs.parents(edges, "X")
    return parents if lost in parents else None


@problem.derive
def final_report(edges: Edges, paths: Paths, adjustment: frozenset[str]) -> str:
    return _report(edges, paths, sorted(adjustment))
