from itertools import combinations

from numpy.linalg import qr

from autograder import Choice, Given, Number, Plot, Problem, Rng, Set, require
from autograder.reference import selection
from autograder.reference.selection import RssTable, Subset

Names = frozenset[str]

NAMES = "ABCD"
STORIES = {
    "plain": ("a response", "four predictors, A, B, C and D"),
    "rent": ("the rent of flats", "floor area (A), building age (B), commuting time (C) and daylight (D)"),
    "crop": ("the yield of fields", "altitude (A), boron in the soil (B), clay content (C) and drainage (D)"),
    "run": ("runners' race times", "age (A), body mass (B), cadence (C) and distance run in training (D)"),
    "cafe": ("the sales of cafés", "advertising (A), bus stops nearby (B), chairs (C) and discounts (D)"),
}

problem = Problem(
    "subset-selection",
    title="Best-subset and stepwise selection",
    text=r"""
    An analyst predicts << about[0] >> from << about[1] >>. The table gives the residual sum of squares of
    the least-squares fit on each subset of the predictors. Every model has an intercept; with the intercept
    alone, the RSS is << total >>.
    << table(rows, header=["Model", "RSS", "$\\quad$"] * 2 + ["Model", "RSS"]) >>
    """,
    defaults={"story": "plain"},
)


def made_up_sums(rng: Rng, misses: str) -> dict[Subset, int]:
    """Whole-number sums of squares from made-up data, so that the table is a possible one."""
    raw = rng.normal(size=(8, 5))
    # Nearly orthogonal columns, so that the pattern below is seldom lost by chance.
    u, v, w, blur, noise = qr(raw - raw.mean(axis=0))[0].T + rng.normal(0, 0.08, (5, 8))
    # A blurred copy of u + v enters first and leaves first, but is in the best pair only if w is strong.
    y = u + v + rng.uniform(*((0.9, 1.2) if misses == "backward" else (0.2, 0.5))) * w + 0.8 * noise
    third = 0.5 * v + blur if misses == "neither" else u + v + 0.7 * blur
    columns = rng.permutation([u, v, third, w + 0.2 * u]).tolist()
    exact = selection.subset_rss(dict(zip(NAMES, columns, strict=True)), y.tolist())
    scale = rng.uniform(2000, 9000) / exact[()]
    return {subset: round(scale * value) for subset, value in exact.items()}


@problem.draw
def sums_of_squares(rng: Rng) -> Given:
    sums = made_up_sums(rng, str(rng.choice(["forward", "backward", "neither"], p=[0.55, 0.35, 0.1])))
    require(len(set(sums.values())) == len(sums) and min(sums.values()) > 0.03 * sums[()])
    return {
        "story": str(rng.choice([name for name in STORIES if name != "plain"])),
        "total": sums[()],
        "rss": {"".join(subset): value for subset, value in sums.items() if subset},
        "candidates": rng.integers(7, 21),
    }


@problem.derive
def about(story: str) -> tuple[str, str]:
    return STORIES[story]


@problem.derive
def sums(rss: dict[str, float]) -> RssTable:
    return {tuple(sorted(names)): value for names, value in rss.items()}


@problem.derive
def rows(sums: RssTable) -> list[list[object]]:
    """Models of one predictor, of two and of more, side by side."""
    cells: list[list[list[object]]] = [
        [[", ".join(s), sums[s]] for size in sizes for s in combinations(NAMES, size)] + [["", ""]] * 2
        for sizes in ([1], [2], [3, 4])
    ]
    return [[*one, "", *two, "", *more] for one, two, more in zip(*cells, strict=False)]


def compared(sums: RssTable, size: int, holding: Names, within: Names) -> list[str]:
    """The candidates at one stage of a search, each with its RSS."""
    subsets = [s for s in combinations(sorted(within), size) if holding <= set(s)]
    return [f"{{{', '.join(s)}}} (RSS {sums[s]:g})" for s in subsets]


@problem.step(
    Set(list(NAMES)),
    ask="Which two-predictor model does best-subset selection choose?",
    room=0,
    work="""
    It compares all six pairs and takes the least RSS, which is << best_rss >>. The RSS can rank
    models of one size, but not of different sizes, since it never rises when a predictor is added.
    """,
)
def best_pair(sums: RssTable) -> Subset:
    return selection.best_subsets(sums)[2]


@problem.derive
def best_rss(sums: RssTable, best_pair: Names) -> float:
    return sums[tuple(sorted(best_pair))]


@problem.step(
    Choice(list(NAMES)),
    ask="Which predictor does forward stepwise selection add first?",
    points=0.5,
    room=0,
    work="""
    It starts from the intercept alone and adds the predictor that leaves the least RSS, << sums[(first,)] >>.
    """,
)
def first(sums: RssTable) -> str:
    return selection.forward_step(sums, ())[0]


@problem.step(
    Set(list(NAMES)),
    ask="Which two-predictor model does forward stepwise selection reach?",
    room=1,
    work="It never drops << first >>, so it compares only << forward_choices | listed >>.",
)
def forward_pair(sums: RssTable, first: str) -> Subset:
    return selection.forward_step(sums, [first])


@problem.derive
def forward_choices(sums: RssTable, first: str) -> list[str]:
    return compared(sums, 2, frozenset(first), frozenset(NAMES))


@forward_pair.mistake("Forward selection keeps its first predictor, so it never looks at this pair.")
def looks_at_all_pairs(sums: RssTable, forward_pair: Names) -> Subset | None:
    best = selection.best_subsets(sums)[2]
    return None if set(best) == forward_pair else best


@forward_pair.mistake("These two are the best on their own. Judge the second by what it adds to the first.")
def two_best_alone(sums: RssTable, forward_pair: Names) -> Names | None:
    pair = frozenset(sorted(NAMES, key=lambda name: sums[name,])[:2])
    return None if pair in (forward_pair, frozenset(selection.best_subsets(sums)[2])) else pair


@problem.derive
def triple(sums: RssTable) -> Subset:
    return selection.backward_step(sums, NAMES)


@problem.derive
def backward_choices(sums: RssTable, triple: Subset) -> list[str]:
    return compared(sums, 2, frozenset(), frozenset(triple))


@problem.step(
    Set(list(NAMES)),
    ask="Which two-predictor model does backward stepwise selection reach?",
    room=1,
    work="""
    It starts from all four and drops the predictor whose loss raises the RSS least, which leaves
    << triple | listed >>. Then it compares << backward_choices | listed >>.
    """,
)
def backward_pair(sums: RssTable, triple: Subset) -> Subset:
    return selection.backward_step(sums, triple)


@backward_pair.mistake("Backward selection never takes back a predictor, so it never looks at this pair.")
def takes_one_back(sums: RssTable, triple: Subset) -> Subset | None:
    best = selection.best_subsets(sums)[2]
    return None if set(best) <= set(triple) else best


@problem.step(
    Choice(["yes", "no"]),
    ask="Does forward selection find the two-predictor model that fits the training data best?",
    points=0.5,
    room=0,
    work="""
    <% if finds_best == "yes" %>Here the best pair holds the best single predictor, but nothing guarantees
    that.<% else %>The best pair does not hold << first >>, and a greedy search cannot undo its first
    choice.<% endif %>
    """,
)
def finds_best(forward_pair: Names, best_pair: Names) -> bool:
    return forward_pair == best_pair


@finds_best.figure
def paths(sums: RssTable, total: float, first: str, forward_pair: Names) -> Plot:
    alt = "Every model's RSS against its size, with a line through the best and one along the forward path."
    sizes, every = range(len(NAMES) + 1), {(): total, **sums}
    forward = [total, sums[first,], sums[tuple(sorted(forward_pair))]]
    least = [min(value for subset, value in every.items() if len(subset) == size) for size in sizes]
    plot = Plot(alt, "predictors", "RSS", x_ticks=sizes, size=(190, 140))
    plot.points([len(subset) for subset in every], list(every.values()), filled=False)
    plot.line(sizes, least, label="best subset")
    return plot.line(sizes[:3], forward, dash="dashed", label="forward").points(
        sizes[:3], forward, label="forward"
    )


@problem.step(
    Number(whole=True, positive=True),
    ask="""
    With << candidates >> candidate predictors, how many models would best-subset selection fit, over all
    sizes? Include the intercept-only model.
    """,
    room=1,
    work="Each predictor is either in or out, which gives $2^p = 2^{<< candidates >>}$ models.",
)
def best_subset_count(candidates: int) -> int:
    return selection.best_subset_count(candidates)


@best_subset_count.mistake("Count the intercept-only model too.", credit=0.5)
def omits_null_subset(best_subset_count: float) -> float:
    return best_subset_count - 1


@problem.step(
    Number(whole=True, positive=True),
    ask="""
    With << candidates >> candidate predictors, how many models would forward selection fit on its way to the
    full model? Include the intercept-only model.
    """,
    room=1,
    work=r"""
    After the null model it tries $p$ models, then $p - 1$, and so on down to 1:
    $1 + p(p + 1)/2 = 1 + << candidates >> \cdot << candidates + 1 >> / 2$. That saving is why it is used.
    """,
)
def forward_count(candidates: int) -> int:
    return selection.stepwise_count(candidates)


@forward_count.mistake("Count the intercept-only model too.", credit=0.5)
def omits_null_model(forward_count: float) -> float:
    return forward_count - 1


@forward_count.mistake("That many models are kept, but each step fits one for every remaining predictor.")
def counts_the_path(candidates: int) -> int:
    return candidates + 1
