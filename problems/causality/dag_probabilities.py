from typing import NamedTuple

from autograder import Choice, Given, Graph, Number, Problem, Rng, require
from autograder.reference import bayes, causal, descriptive, graphs

Chances = list[float]
Table = list[Chances]

EDGES = ("ZX", "ZY", "XY", "YW")


class Story(NamedTuple):
    z: str
    x: str
    y: str
    w: str


STORIES = {
    "course": Story(
        "a student did well at school",
        "the student attends tutorials",
        "the student passes",
        "the student enrols again",
    ),
    "orchard": Story(
        "a tree is on a sunny slope", "it is irrigated", "it crops well", "its fruit is exported"
    ),
    "shop": Story(
        "a visitor has bought before",
        "the visitor sees an offer",
        "the visitor buys",
        "the visitor returns in a week",
    ),
    "knee": Story(
        "a knee injury is mild",
        "the patient has physiotherapy",
        "the knee heals in a month",
        "the patient resumes sport",
    ),
}

problem = Problem(
    "dag-probabilities",
    title="Probabilities in a DAG",
    text=r"""
    Four variables are each 0 or 1: $Z = 1$ if << about.z >>, $X = 1$ if << about.x >>, $Y = 1$ if
    << about.y >>, and $W = 1$ if << about.w >>. The graph shows their causal structure, and
    $P(Z = 1) = << p_z >>$.
    << table(
        [
            ["$P(X = 1 \\mid Z = v)$"] + p_x,
            ["$P(Y = 1 \\mid X = 0, Z = v)$"] + p_y[0],
            ["$P(Y = 1 \\mid X = 1, Z = v)$"] + p_y[1],
            ["$P(W = 1 \\mid Y = v)$"] + p_w,
        ],
        header=["", "$v = 0$", "$v = 1$"],
    ) >>
    """,
    defaults={"story": "course"},
)


@problem.draw
def chances(rng: Rng) -> Given:
    def chance(low: int, high: int) -> float:
        return int(rng.integers(low // 5, high // 5 + 1)) / 20

    p_z, treated = chance(25, 70), [chance(35, 55), chance(75, 95)]
    require(p_z != 0.5)
    forced = causal.adjust(treated, [1 - p_z, p_z])
    return {
        "story": str(rng.choice(list(STORIES))),
        "p_z": p_z,
        "p_x": rng.permutation([chance(15, 35), chance(60, 85)]),
        "p_y": [[round(p - chance(10, 25), 2) for p in treated], treated],
        "p_w": [chance(10, 30), chance(65, 90)],
        "case": [int(rng.integers(2)), int(rng.integers(2)), *rng.permutation([0, 1])],
        "target": round(forced + rng.choice([-1, 1]) * rng.uniform(0.02, 0.06), 2),
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.figure
def picture() -> Graph:
    alt = "A directed graph. Arrows: from Z to X; from Z to Y; from X to Y; from Y to W."
    return Graph(alt, "ZXYW", EDGES, levels=["XYW"], size=(150, 80))


@problem.derive
def tables(p_z: float, p_x: Chances, p_y: Table, p_w: Chances) -> graphs.Tables:
    return {
        "Z": {(): p_z},
        "X": {(z,): p_x[z] for z in (0, 1)},
        "Y": {(x, z): p_y[x][z] for x in (0, 1) for z in (0, 1)},
        "W": {(y,): p_w[y] for y in (0, 1)},
    }


@problem.derive
def entries(case: list[int], p_z: float, p_x: Chances, p_y: Table, p_w: Chances) -> Chances:
    """Each variable's chance of being 1, given the values of its parents in the case."""
    z, x, y, _ = case
    return [p_z, p_x[z], p_y[x][z], p_w[y]]


@problem.step(
    Number(sigfigs=3, proportion=True),
    ask="Find $P(Z = << case[0] >>, X = << case[1] >>, Y = << case[2] >>, W = << case[3] >>)$.",
    work=r"""
    Multiply each variable's probability given its parents. Read the column $v = << case[0] >>$ for $X$ and $Y$,
    and $v = << case[2] >>$ for $W$. Take the complement for a variable that is 0:
    $$f(z) f(x \mid z) f(y \mid x, z) f(w \mid y) = <% for p, value in zip(entries, case) %>
    << p if value else 1 - p >> << "\\cdot" if not loop.last else "." >><% endfor %>$$
    """,
)
def joint(tables: graphs.Tables, case: list[int]) -> float:
    return graphs.probability(EDGES, tables, dict(zip("ZXYW", case, strict=True)))


@joint.mistake("The table gives the chance of a 1. For a variable that is 0, use 1 minus the entry.")
def no_complements(entries: Chances) -> float:
    z, x, y, w = entries
    return z * x * y * w


@joint.mistake("The parent of $W$ is $Y$, so its column is the value of $Y$, not that of $Z$.", credit=0.25)
def column_of_z(tables: graphs.Tables, case: list[int], p_w: Chances) -> float | None:
    z, _, y, _ = case
    return None if z == y else joint({**tables, "W": {(0,): p_w[z], (1,): p_w[z]}}, case)


@problem.step(
    Number(decimals=4, proportion=True),
    ask="Find $P(X = 1)$.",
    room=1,
    work=r"""
    Sum over the parent of $X$: $\sum_z P(Z = z) P(X = 1 \mid Z = z) =
    << 1 - p_z >> \cdot << p_x[0] >> + << p_z >> \cdot << p_x[1] >>$.
    """,
)
def marginal(p_z: float, p_x: Chances) -> float:
    return bayes.evidence([1 - p_z, p_z], p_x)


@marginal.mistake("Weight the two conditional probabilities by $P(Z = z)$, not equally.")
def unweighted(p_x: Chances) -> float:
    return sum(p_x) / 2


@problem.step(
    Number(decimals=3, proportion=True),
    ask=r"Find $P(Z = 1 \mid X = 1)$.",
    work=r"""
    To go against an arrow, use Bayes' theorem:
    $$\frac{P(Z = 1) P(X = 1 \mid Z = 1)}{P(X = 1)} = \frac{<< p_z >> \cdot << p_x[1] >>}{<< marginal >>}.$$
    """,
)
def posterior(p_z: float, p_x: Chances, marginal: float) -> float:
    return bayes.joint([1 - p_z, p_z], p_x)[1] / marginal


@posterior.mistake(r"That is $P(X = 1 \mid Z = 1)$. Reverse it with Bayes' theorem.")
def transposed(p_x: Chances) -> float:
    return p_x[1]


@posterior.mistake("That is $P(Z = 1, X = 1)$. Divide it by $P(X = 1)$.", credit=0.25)
def undivided(p_z: float, p_x: Chances) -> float:
    return p_z * p_x[1]


@problem.step(
    Number(decimals=3, proportion=True),
    ask=r"Find $P(Y = 1 \mid X = 1)$.",
    points=1.5,
    work=r"""
    Seeing $X = 1$ is evidence about $Z$, so weight by $P(Z = z \mid X = 1)$:
    $$\sum_z P(Y = 1 \mid X = 1, Z = z) P(Z = z \mid X = 1) =
    << p_y[1][0] >> \cdot << 1 - posterior >> + << p_y[1][1] >> \cdot << posterior >>.$$
    """,
)
def seeing(p_y: Table, posterior: float) -> float:
    return bayes.evidence([1 - posterior, posterior], p_y[1])


@seeing.route
def from_the_joint(tables: graphs.Tables, marginal: float) -> float:
    return graphs.probability(EDGES, tables, {"X": 1, "Y": 1}) / marginal


@seeing.mistake(r"$Z$ and $X$ are dependent, so weight by $P(Z = z \mid X = 1)$, not by $P(Z = z)$.")
def prior_weights(p_y: Table, p_z: float) -> float:
    return causal.adjust(p_y[1], [1 - p_z, p_z])


@problem.step(
    Number(decimals=3, proportion=True),
    ask=r"Find $P(W = 1 \mid X = 1)$.",
    work=r"""
    Given its parent $Y$, the variable $W$ is independent of $X$. So
    $$\sum_y P(W = 1 \mid Y = y) P(Y = y \mid X = 1) =
    << p_w[0] >> \cdot << 1 - seeing >> + << p_w[1] >> \cdot << seeing >>.$$
    """,
)
def downstream(p_w: Chances, seeing: float) -> float:
    return bayes.evidence([1 - seeing, seeing], p_w)


@downstream.mistake("$W$ can be 1 when $Y = 0$ too. Add that term.", credit=0.25)
def one_term(p_w: Chances, seeing: float) -> float:
    return p_w[1] * seeing


@problem.step(
    Number(decimals=3, proportion=True),
    ask="An intervention sets $X = 1$ in every case, whatever $Z$ is. "
    "Find the probability of $Y = 1$ under it.",
    points=1.5,
    work=r"""
    The intervention cuts the arrow into $X$, so $Z$ keeps its own distribution:
    $$\sum_z P(Y = 1 \mid X = 1, Z = z) P(Z = z) =
    << p_y[1][0] >> \cdot << 1 - p_z >> + << p_y[1][1] >> \cdot << p_z >>.$$
    """,
)
def doing(tables: graphs.Tables) -> float:
    return graphs.probability(EDGES, tables, {"Y": 1}, do={"X": 1})


@doing.mistake("That is for the cases where $X = 1$ is seen. Setting $X$ tells us nothing about $Z$.")
def conditions(seeing: float) -> float:
    return seeing


@doing.figure
def cut_graph() -> Graph:
    alt = "The graph after the intervention, without the arrow from Z to X."
    return Graph(alt, "ZXYW", EDGES[1:], shaded="X", levels=["XYW"], size=(130, 70))


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    Setting $X = 1$ in every case is worth its cost if it brings the probability of $Y = 1$ to at least
    << target >>. Is it worth its cost?
    """,
    points=0.5,
    work=r"""
    Use the probability under the intervention:
    $<< doing | fixed(3) >> << "\\ge" if worthwhile == "yes" else "<" >> << target >>$.
    """,
)
def worthwhile(doing: float, target: float) -> bool:
    return descriptive.at_most(target, doing)
