from functools import partial
from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, Split, Tree, Vector, require
from autograder.reference import descriptive, trees
from autograder.reference.linear import Floats
from autograder.reference.trees import Impurity

Counts = list[list[int]]


class Story(NamedTuple):
    task: str
    cases: str
    ordered: str
    values: tuple[int, int, int]
    binary: str


STORIES = {
    "churn": Story("a customer cancels", "customers", "phone lines", (1, 2, 3), "discount"),
    "claims": Story("a driver makes a claim", "drivers", "past fines", (0, 1, 2), "garage"),
    "plants": Story("a seedling survives", "seedlings", "shoots", (2, 4, 6), "shade"),
    "flats": Story("a flat is let within a week", "flats", "bedrooms", (1, 2, 3), "balcony"),
}
MEASURES: dict[str, Impurity] = {"Gini index": trees.gini, "entropy": partial(trees.entropy, base=2)}
NAMES = "ABC"

problem = Problem(
    "tree-split",
    title="The best split of a tree",
    text=r"""
    A classification tree is to predict whether << about.task >> (class 1) or not (class 0) from the number of
    *<< about.ordered >>* and from *<< about.binary >>* (yes or no). The table counts the << parent | sum >>
    << about.cases >> at its root.
    << table(listing, header=[about.ordered, about.binary, "class 0", "class 1"]) >>
    Three splits are possible: (A) << questions[0] >>, (B) << questions[1] >> and (C) << questions[2] >>.
    Cases that meet the condition go left. A node with the class shares $\hat p_0$ and $\hat p_1$ has the
    << measure >>
    <% if measure == "entropy" %>$-\sum_k \hat p_k \log_2 \hat p_k$<% else -%>
    $\sum_k \hat p_k (1 - \hat p_k)$<% endif %>, which is its impurity $Q$. A split's impurity is the average
    of its children's, weighted by their sizes.
    """,
)


@problem.draw
def root(rng: Rng) -> Given:
    measure, favoured = str(rng.choice(list(MEASURES))), int(rng.integers(3))
    sizes = rng.multinomial(rng.choice([40, 50, 60, 80]) - 24, [1 / 6] * 6) + 4
    shares = rng.permutation([rng.uniform(0.15, 0.35), rng.uniform(0.65, 0.85)])
    ones = rng.binomial(sizes, [shares[int(goes_left(favoured, cell))] for cell in range(6)])
    counts = [[int(size - one), int(one)] for size, one in zip(sizes, ones, strict=True)]
    splits = children(counts)
    require(all(min(child) > 0 and child[0] != child[1] for split in splits for child in split))
    costs = sorted(trees.split_impurity(split, MEASURES[measure]) for split in splits)
    require(costs[1] - costs[0] > 0.01)
    return {"story": rng.choice(list(STORIES)), "measure": measure, "counts": counts}


def goes_left(split: int, cell: int) -> bool:
    return cell % 2 == 0 if split == 2 else cell // 2 <= split


def totals(cells: Counts) -> list[int]:
    return [sum(column) for column in zip(*cells, strict=True)]


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def listing(about: Story, counts: Counts) -> list[list[str | int]]:
    return [[about.values[cell // 2], ("no", "yes")[cell % 2], *row] for cell, row in enumerate(counts)]


@problem.derive
def questions(about: Story) -> list[str]:
    return [*(f"{about.ordered} < {cut:g}" for cut in trees.thresholds(about.values)), f"{about.binary} = no"]


@problem.derive
def parent(counts: Counts) -> list[int]:
    return totals(counts)


@problem.derive
def children(counts: Counts) -> list[Counts]:
    """For each split, the class counts of its left and right child."""
    return [
        [
            totals([row for i, row in enumerate(counts) if goes_left(split, i) == left])
            for left in (True, False)
        ]
        for split in range(3)
    ]


@problem.derive
def impurities(children: list[Counts], measure: str) -> list[list[float]]:
    return [[MEASURES[measure](child) for child in split] for split in children]


@problem.derive
def sums(parent: list[int], children: list[Counts], measure: str) -> list[str]:
    """The impurities of the root and of A's children, written out."""
    form = r"-{0} \log_2 {0} - {1} \log_2 {1}" if measure == "entropy" else r"2 \cdot {0} \cdot {1}"
    nodes = parent, *children[0]
    return [form.format(*(rf"\frac{{{count}}}{{{sum(node)}}}" for count in node)) for node in nodes]


@problem.step(
    Number(decimals=3),
    ask="Find the << measure >> of the root.",
    symbol=r"Q_\text{root}",
    work="""
    The classes have << parent | listed >> of the << parent | sum >> cases, so
    $Q = << sums[0] >>$.
    """,
)
def root_impurity(parent: list[int], measure: str) -> float:
    return MEASURES[measure](parent)


@root_impurity.mistake("Sum over both classes: that is only $\\hat p_0 \\hat p_1$.", credit=0.5)
def one_term(parent: list[int], measure: str) -> float | None:
    return None if measure == "entropy" else trees.gini(parent) / 2


@root_impurity.mistake("That uses natural logarithms. Divide by $\\ln 2$ for base 2.", credit=0.5)
def in_nats(parent: list[int], measure: str) -> float | None:
    return trees.entropy(parent) if measure == "entropy" else None


@problem.step(
    Vector(decimals=3),
    ask="Find the << measure >> of the left child and of the right child of split A.",
    symbol="(Q_L, Q_R)",
    room=3,
    work="""
    Add up the rows on each side. The left child has << children[0][0] | listed >> cases of classes 0 and 1,
    and the right child has << children[0][1] | listed >>. With the shares within each child,
    $$Q_L = << sums[1] >>,$$
    $$Q_R = << sums[2] >>.$$
    """,
)
def children_a(impurities: list[list[float]]) -> list[float]:
    return impurities[0]


@children_a.mistake("The left child comes first: it holds the cases that meet the condition.", credit=0.5)
def swapped(children_a: Floats) -> Floats:
    return children_a[::-1]


@problem.derive
def sizes(children: list[Counts]) -> Counts:
    return [[sum(child) for child in split] for split in children]


@problem.step(
    Number(decimals=3),
    ask="Find the impurity of split A.",
    symbol="Q_A",
    work=r"""
    A large child matters more than a small one:
    $$Q_A = \frac{n_L Q_L + n_R Q_R}{n} = \frac{<< sizes[0][0] >> \cdot << children_a[0] | fixed(4) >>
    + << sizes[0][1] >> \cdot << children_a[1] | fixed(4) >>}{<< parent | sum >>}.$$
    """,
)
def split_a(children_a: Floats, sizes: Counts) -> float:
    return trees.weighted_impurity(children_a, sizes[0])


@split_a.mistake("Weight each child by its share of the cases, not by one half.", credit=0.25)
def unweighted(children_a: Floats, split_a: float) -> float | None:
    plain = descriptive.mean(children_a)
    return plain if abs(plain - split_a) > 0.003 else None


@split_a.mistake("That is the sum of the children's impurities. Take their weighted average.")
def summed(children_a: Floats) -> float:
    return sum(children_a)


@problem.step(
    Vector(decimals=3),
    ask="Find the impurities of splits B and C.",
    symbol="(Q_B, Q_C)",
    points=2,
    room=5,
    work=r"""
    Find each child's counts of classes 0 and 1 and its impurity, then average by size.
    <% for i in (1, 2) %>
    Split << "ABC"[i] >> has the counts (<< children[i][0] >>) and (<< children[i][1] >>), so
    $Q_<< "ABC"[i] >> = (<< sizes[i][0] >> \cdot << impurities[i][0] | fixed(4) >>
    + << sizes[i][1] >> \cdot << impurities[i][1] | fixed(4) >>) / << parent | sum >>$.
    <% endfor %>
    """,
)
def other_splits(impurities: list[list[float]], sizes: Counts) -> list[float]:
    return [trees.weighted_impurity(impurities[split], sizes[split]) for split in (1, 2)]


@other_splits.route
def from_rounded_children(impurities: list[list[float]], sizes: Counts) -> list[float]:
    return list(other_splits([[round(value, 3) for value in pair] for pair in impurities], sizes))


@other_splits.mistake("Weight each child by its share of the cases, not by one half.", credit=0.25)
def both_unweighted(impurities: list[list[float]]) -> list[float]:
    return [descriptive.mean(pair) for pair in impurities[1:]]


@problem.step(
    Choice(list(NAMES)),
    ask="Which split does the tree make?",
    work=r"""
    It makes the split of least impurity, << [split_a, other_splits | min] | min | fixed(3) >>, down from
    the root's << root_impurity | fixed(3) >>.
    """,
)
def best(split_a: float, other_splits: Floats) -> str:
    return NAMES[descriptive.argmin([split_a, *other_splits])]


@problem.derive
def chosen(children: list[Counts], best: str) -> Counts:
    return children[NAMES.index(best)]


@problem.step(
    Number(decimals=3, proportion=True),
    ask="The tree stops after its best split. Each leaf predicts its majority. Find the training error rate.",
    work=r"""
    Each leaf gets its minority wrong:
    $(<< chosen[0] | min >> + << chosen[1] | min >>) / << parent | sum >>$.
    """,
)
def error(chosen: Counts) -> float:
    return trees.split_impurity(chosen, trees.misclassification)


@error.mistake("That is the share classified correctly.", credit=0.5)
def accuracy(error: float) -> float:
    return 1 - error


@error.figure
def stump(questions: list[str], best: str, chosen: Counts) -> Tree:
    leaves = (f"class 0: {zeros}\nclass 1: {ones}" for zeros, ones in chosen)
    return Tree(
        "The best split, with the class counts of its leaves.", Split(questions[NAMES.index(best)], *leaves)
    )
