from autograder import Choice, Given, Number, Plot, Problem, Rng, Set, Vector, require
from autograder.reference import assessment, descriptive, ensembles
from autograder.reference.linear import Floats

Table = list[list[int]]

STORIES = {
    "spam": ("emails", "spam"),
    "tumours": ("tumours", "malignant"),
    "payments": ("card payments", "fraudulent"),
    "mushrooms": ("mushrooms", "poisonous"),
}
CASES, TREES = 6, 5

problem = Problem(
    "bagging-forests",
    title="Bagging, out-of-bag error and random forests",
    text=r"""
    To try out bagging, an analyst takes << y | length >> << about[0] >>, named << names | listed >>. Class 1
    means << about[1] >>. She grows a tree on each of << bags | length >> bootstrap samples, and records what
    each tree predicts for each case.
    << table(listing, header=["tree", "bootstrap sample"] + names) >>
    On her full data she then compares two ensembles of $B = << size >>$ trees. Each averages its trees'
    scores (0 to 100) for a test case. With bagging, one tree's score has the variance << bagged[0] >>, and
    two trees' scores have the correlation << bagged[1] >>. In a random forest, which tries only a few random
    predictors at each split, the variance is << forest[0] >> and the correlation << forest[1] >>.
    """,
)


@problem.draw
def ensemble(rng: Rng) -> Given:
    bags = [sorted(bag) for bag in rng.integers(CASES, size=(TREES, CASES)).tolist()]
    unseen = [ensembles.out_of_bag_trees(bags, row) for row in range(CASES)]
    require(all(0 < len(trees) < TREES for trees in unseen) and max(map(len, unseen)) > 2)
    y = rng.permutation([0, 1] * (CASES // 2)).tolist()
    require(all(len({y[row] for row in bag}) == 2 for bag in bags))
    # A deep tree is right on the cases that it saw.
    votes = [list(y) for _ in bags]
    missed = rng.permutation(CASES)[: rng.choice([1, 2, 3])]
    for row, trees in enumerate(unseen):
        dissenters = rng.integers((len(trees) + 1) // 2)
        for tree in rng.permutation(trees)[slice(dissenters, None) if row in missed else slice(dissenters)]:
            votes[tree][row] = 1 - y[row]
    variance, rho = 10 * rng.integers(8, 21), rng.integers(30, 61)
    growth = rng.uniform(1.25, 1.7)
    lower = round(rho / growth * rng.choice([0.75, 1.12]))
    return {
        "story": rng.choice(list(STORIES)), "y": y, "bags": bags, "votes": votes,
        "case": rng.choice([row for row, trees in enumerate(unseen) if len(trees) > 1]),
        "size": rng.choice([10, 20, 25, 50]), "bagged": [variance, rho / 100],
        "forest": [10 * round(variance * growth / 10), lower / 100],
    }  # fmt: skip


@problem.derive
def about(story: str) -> tuple[str, str]:
    return STORIES[story]


@problem.derive
def names(y: list[int]) -> list[str]:
    return [chr(ord("A") + row) for row in range(len(y))]


@problem.derive
def listing(bags: Table, votes: Table, y: list[int], names: list[str]) -> list[list[object]]:
    samples = [", ".join(names[row] for row in bag) for bag in bags]
    return [*([str(i + 1), sample, *votes[i]] for i, sample in enumerate(samples)), ["", "*true class*", *y]]


@problem.step(
    lambda bags: Set([str(tree + 1) for tree in range(len(bags))]),
    ask="For which trees is case << names[case] >> out of bag?",
    room=0,
    work="They are the trees whose bootstrap samples do not hold << names[case] >>.",
)
def unseen_by(bags: Table, case: int) -> list[str]:
    return [str(tree + 1) for tree in ensembles.out_of_bag_trees(bags, case)]


@unseen_by.mistake("Those trees were grown on the case. It is out of bag for the others.")
def in_bag(bags: Table, case: int) -> list[str]:
    return [str(tree + 1) for tree, bag in enumerate(bags) if case in bag]


@problem.derive
def ballots(bags: Table, votes: Table, names: list[str]) -> list[list[str]]:
    unseen = [ensembles.out_of_bag_trees(bags, row) for row in range(len(names))]
    return [
        ["trees", *(", ".join(str(tree + 1) for tree in trees) for trees in unseen)],
        ["votes", *(", ".join(str(votes[tree][row]) for tree in trees) for row, trees in enumerate(unseen))],
    ]


@problem.step(
    Vector(exact=True, proportion=True),
    ask="Give the out-of-bag prediction, by majority vote, for each of the cases A to << names[-1] >>.",
    points=2,
    work="""
    Only the trees that never saw a case may vote on it.
    << table(ballots, header=["case"] + names) >>
    """,
)
def predictions(bags: Table, votes: Table) -> tuple[int | None, ...]:
    return ensembles.out_of_bag_predictions(bags, votes)


@predictions.mistake("That lets every tree vote. Leave out the trees that were grown on the case.")
def all_trees_vote(votes: Table, predictions: Floats) -> tuple[int, ...] | None:
    found = tuple(max(column, key=column.count) for column in zip(*votes, strict=True))
    return None if found == predictions else found


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the out-of-bag error rate.",
    room=1,
    work="""
    The predictions differ from the true classes in << (error * y | length) | round | int >> of the
    << y | length >> cases. No tree judged a case that it had seen, so this estimates the test error without a
    validation set.
    """,
)
def error(y: list[int], predictions: Floats) -> float:
    return assessment.empirical_error(y, predictions)


@error.mistake("That is the share classified correctly.", credit=0.5)
def accuracy(error: float) -> float | None:
    return None if error == 0.5 else 1 - error


@problem.step(
    Number(decimals=1, positive=True),
    ask="Find the variance of the average score with bagging.",
    work=r"""
    Averaging shrinks only the part of the variance $\sigma^2$ that the trees do not share:
    $$\rho\sigma^2 + \frac{1 - \rho}{B}\sigma^2
    = << bagged[1] >> \cdot << bagged[0] >> + \frac{<< 1 - bagged[1] >>}{<< size >>} \cdot << bagged[0] >>.$$
    """,
)
def bagged_variance(bagged: list[float], size: int) -> float:
    return ensembles.variance_of_average(bagged[0], bagged[1], size)


@bagged_variance.mistake(r"$\sigma^2 / B$ holds for independent trees, but these are correlated.")
def independent_bags(bagged: list[float], size: int) -> float:
    return bagged[0] / size


@bagged_variance.mistake(r"That is the limit for endless trees. Add $(1 - \rho)\sigma^2 / B$.", credit=0.5)
def endless_bags(bagged: list[float]) -> float:
    return bagged[0] * bagged[1]


@problem.step(
    Number(decimals=1, positive=True),
    ask="Find the variance of the average score in the random forest.",
    work=r"""
    Trying few predictors makes each tree noisier, but the trees less alike:
    $<< forest[1] >> \cdot << forest[0] >> + << 1 - forest[1] >> \cdot << forest[0] >> / << size >>$.
    """,
)
def forest_variance(forest: list[float], size: int) -> float:
    return ensembles.variance_of_average(forest[0], forest[1], size)


@forest_variance.mistake(r"$\sigma^2 / B$ holds for independent trees, but these are correlated.")
def independent_trees(forest: list[float], size: int) -> float:
    return independent_bags(forest, size)


@forest_variance.mistake(r"That is the limit for endless trees. Add $(1 - \rho)\sigma^2 / B$.", credit=0.5)
def endless_trees(forest: list[float]) -> float:
    return endless_bags(forest)


@problem.step(
    Choice(["bagging", "forest"]),
    ask="The two ensembles have the same bias. Which has the lower mean squared error?",
    points=0.5,
    work="""
    With equal bias, the lower variance wins. Here the forest's lower correlation
    << "outweighs" if better == "forest" else "does not make up for" >> its noisier trees.
    """,
)
def better(bagged_variance: float, forest_variance: float) -> str:
    return ("bagging", "forest")[descriptive.argmin([bagged_variance, forest_variance])]


@better.figure
def curves(bagged: list[float], forest: list[float], size: int) -> Plot:
    alt = "Each ensemble's variance falls with the number of trees, and levels off above zero."
    plot = Plot(alt, "trees $B$", "variance", y_range=(0, forest[0]), size=(190, 120))
    counts = sorted({1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 60, size})
    plot.line(counts, [bagged_variance(bagged, count) for count in counts], label="bagging")
    plot.line(counts, [forest_variance(forest, count) for count in counts], dash="dashed", label="forest")
    return plot.vline(size, dash="dotted")
