from collections.abc import Sequence
from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, Vector, require
from autograder.reference import bayes, descriptive, naive_bayes
from autograder.reference.linear import Floats, Rows

# Indexed by class, predictor and level.
Counts = Sequence[Sequence[Sequence[int]]]


class Story(NamedTuple):
    cases: str
    classes: tuple[str, str]
    predictors: dict[str, tuple[str, ...]]


STORIES = {
    "email": Story(
        "emails",
        ("genuine", "spam"),
        {"sender": ("colleague", "shop", "stranger"), "link": ("no", "yes"), "sent": ("by day", "at night")},
    ),
    "loans": Story(
        "loans",
        ("repaid", "in default"),
        {"job": ("permanent", "temporary", "none"), "home": ("owned", "rented"), "term": ("short", "long")},
    ),
    "mushrooms": Story(
        "mushrooms",
        ("edible", "poisonous"),
        {"cap": ("brown", "white", "red"), "smell": ("mild", "sharp"), "ring": ("absent", "present")},
    ),
    "flights": Story(
        "flights",
        ("punctual", "late"),
        {"weather": ("clear", "rain", "snow"), "time": ("morning", "evening"), "haul": ("short", "long")},
    ),
}

problem = Problem(
    "naive-bayes-categorical",
    title="Naive Bayes with categorical predictors",
    text=r"""
    A naive Bayes classifier is trained on << sizes | sum >> << about.cases >>: << sizes[0] >>
    << about.classes[0] >> (class 0) and << sizes[1] >> << about.classes[1] >> (class 1). The table counts the
    values of three predictors within each class.

    << table(rows, header=["Predictor", "Value"] + about.classes | list) >>

    Case A has << described[0] | listed >>. Case B has << described[1] | listed >>. Estimate probabilities by
    sample proportions, unless told otherwise.
    """,
)


@problem.draw
def training_counts(rng: Rng) -> Given:
    sizes = rng.choice([20, 25, 30, 40], 2, replace=False).tolist()
    unseen = int(rng.integers(2))
    counts: list[list[list[int]]] = []
    for k, size in enumerate(sizes):
        leaning = [0.65, 0.35] if k == 0 else [0.35, 0.65]
        first, *others = ((2 + rng.multinomial(size - 4, leaning)).tolist() for _ in range(3))
        # The first predictor's level that is typical of the other class is rare, or never seen.
        rare = 0 if k == unseen else int(rng.integers(2, 5))
        three = [first[0] - rare, first[1], rare] if k == 0 else [rare, first[0], first[1] - rare]
        require(sorted(three)[1] > 1)
        counts.append([three, *others])
    a = [1, *rng.integers(2, size=2)]
    b = [2 if unseen == 0 else 0, *rng.integers(2, size=2)]
    for case, smoothing in ((a, 0), (b, 1)):
        chance = naive_bayes.posterior(sizes, estimates(counts, case, smoothing))[1]
        require(0.06 < abs(chance - 0.5) < 0.47)
    return {"story": str(rng.choice(list(STORIES))), "counts": counts, "a": a, "b": b}


def estimates(counts: Counts, case: Sequence[int], smoothing: float, levels: int | None = None) -> Rows:
    """For each class, the probability of each of the case's values."""
    return tuple(
        tuple(
            naive_bayes.category_probability(
                tally[level], sum(tally), smoothing, len(tally) if levels is None else levels
            )
            for tally, level in zip(tallies, case, strict=True)
        )
        for tallies in counts
    )


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def sizes(counts: Counts) -> list[int]:
    return [sum(tallies[0]) for tallies in counts]


@problem.derive
def rows(about: Story, counts: Counts) -> list[list[str | int]]:
    return [
        ["" if i else name, level, counts[0][j][i], counts[1][j][i]]
        for j, (name, levels) in enumerate(about.predictors.items())
        for i, level in enumerate(levels)
    ]


@problem.derive
def described(about: Story, a: list[int], b: list[int]) -> list[list[str]]:
    predictors = about.predictors.items()
    return [
        [f"{name} = {levels[i]}" for (name, levels), i in zip(predictors, c, strict=True)] for c in (a, b)
    ]


@problem.step(
    Vector(sigfigs=3),
    ask=r"For case A, estimate $\pi_k P(X = x \mid Y = k)$ for class 0 and for class 1, in that order.",
    points=3,
    room=4,
    work=r"""
    Naive Bayes takes the predictors to be independent within a class. So multiply the prior by each value's
    share of that class:
    <% for k in (0, 1) %>
    $$\text{<< about.classes[k] >>:} \quad \frac{<< sizes[k] >>}{<< sizes | sum >>}
    <% for tally, i in zip(counts[k], a) %> \cdot \frac{<< tally[i] >>}{<< sizes[k] >>}<% endfor %>$$
    <% endfor %>
    """,
)
def scores(counts: Counts, sizes: list[int], a: list[int]) -> Floats:
    return tuple(map(naive_bayes.score, descriptive.proportions(sizes), estimates(counts, a, 0)))


@scores.mistake("Multiply each product by its class's prior.", credit=0.5)
def omits_priors(counts: Counts, a: list[int]) -> list[float]:
    return [naive_bayes.score(1, row) for row in estimates(counts, a, 0)]


@scores.mistake("Divide each count by the size of its class, not by the size of the whole sample.")
def divides_by_total(scores: Floats, sizes: list[int]) -> list[float]:
    return [score * share**3 for score, share in zip(scores, descriptive.proportions(sizes), strict=True)]


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the posterior probability that case A is << about.classes[1] >>.",
    work="""
    By Bayes' theorem, it is class 1's share of the sum: $<< scores[1] >> / (<< scores | join(" + ") >>)$.
    """,
)
def posterior_a(scores: Floats) -> float:
    return descriptive.proportions(scores)[1]


@posterior_a.mistake("That is the probability of class 0.", credit=0.5)
def other_class(posterior_a: float) -> float:
    return 1 - posterior_a


@problem.step(
    lambda about: Choice(about.classes),
    ask="How is case A classified?",
    room=0,
    work="Class 1's posterior is << 'above' if posterior_a > 0.5 else 'not above' >> one half.",
)
def predicted(posterior_a: float, about: Story) -> str:
    return about.classes[bayes.most_probable([1 - posterior_a, posterior_a])]


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Without smoothing, what is the posterior probability that case B is << about.classes[1] >>?",
    room=1,
    work=r"""
    <% for k in (0, 1) if counts[k][0][b[0]] == 0 %>No training case in class << k >> has
    << described[1][0] >>. That one zero wipes out the class's whole product, whatever the other predictors
    say, so class << 1 - k >> gets all the probability.<% endfor %>
    """,
)
def posterior_b(counts: Counts, sizes: list[int], b: list[int]) -> float:
    return naive_bayes.posterior(sizes, estimates(counts, b, 0))[1]


@problem.derive
def smoothed_scores(counts: Counts, sizes: list[int], b: list[int]) -> Floats:
    return tuple(map(naive_bayes.score, descriptive.proportions(sizes), estimates(counts, b, 1)))


@problem.step(
    Number(decimals=3, proportion=True),
    ask="""
    Laplace smoothing adds 1 to every count in the table, and leaves the priors as they were. With it, what is
    the posterior probability that case B is << about.classes[1] >>?
    """,
    points=3,
    room=5,
    work=r"""
    A predictor with $L$ values gains $L$ counts in each class, so an estimate becomes
    $(\text{count} + 1) / (n_k + L)$:
    <% for k in (0, 1) %>
    $$\text{<< about.classes[k] >>:} \quad \frac{<< sizes[k] >>}{<< sizes | sum >>}
    <% for tally, i in zip(counts[k], b) %> \cdot \frac{<< tally[i] + 1 >>}{<< sizes[k] + tally | length >>}
    <%- endfor %> = << smoothed_scores[k] >>$$
    <% endfor %>
    Divide the second by their sum. A value that was never seen now makes a class unlikely, not impossible.
    """,
)
def smoothed(smoothed_scores: Floats) -> float:
    return descriptive.proportions(smoothed_scores)[1]


@smoothed.mistake("The denominators grow too: by one for each value that the predictor can take.", credit=0.5)
def keeps_denominators(counts: Counts, sizes: list[int], b: list[int]) -> float:
    return naive_bayes.posterior(sizes, estimates(counts, b, 1, levels=0))[1]


@smoothed.mistake("The priors are missing from the two products.", credit=0.5)
def smoothed_without_priors(counts: Counts, b: list[int]) -> float:
    return naive_bayes.posterior([1, 1], estimates(counts, b, 1))[1]
