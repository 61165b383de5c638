from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, Split, Tree, Vector, require
from autograder.reference import descriptive, resampling, trees
from autograder.reference.linear import Floats

Counts = list[list[int]]


class Story(NamedTuple):
    task: str
    cases: str
    predictors: tuple[str, ...]
    units: tuple[str, ...]
    ranges: tuple[tuple[int, int], ...]
    protective: tuple[str, ...]  # The predictors whose high values make class 1 rarer.


STORIES = {
    "heart": Story(
        "a patient has heart disease", "patients", ("age", "pulse", "weight", "sleep"),
        ("years", "beats a minute", "kg", "hours"), ((45, 65), (65, 85), (70, 95), (6, 8)),
        ("sleep",),
    ),
    "loans": Story(
        "a borrower defaults", "borrowers", ("age", "income", "debt", "term"),
        ("years", "thousand euros", "thousand euros", "months"), ((30, 55), (30, 60), (10, 30), (24, 48)),
        ("age", "income"),
    ),
    "fires": Story(
        "a forest fire starts on a given day", "days", ("heat", "humidity", "wind", "drought"),
        ("°C", "percent", "km/h", "days"), ((22, 32), (30, 60), (12, 30), (7, 20)),
        ("humidity",),
    ),
}  # fmt: skip
SIZES = 2, 3, 4, 5
FOLDS = 4

problem = Problem(
    "tree-pruning",
    title="Predicting with a tree, and pruning it",
    text=r"""
    The tree shown predicts whether << about.task >> (class 1) or not (class 0). It was grown on << n >>
    << about.cases >>. Each leaf shows its training cases as "class 0 : class 1", and predicts its majority.
    A new case has << described | listed >>.

    Pruning removes split (4) first, then (3), then (2), and merges the leaves below each. In
    << errors | length >>-fold cross-validation with folds of equal size, trees of each size misclassified
    these numbers of held-out cases:
    << table(listing, header=["leaves", 2, 3, 4, 5]) >>
    """,
)


# Node 0 is the root. Split i, from 0, divides the node `divided[i]` into the nodes 2i + 1 and 2i + 2.
@problem.draw
def grown(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    divided = [[0, 1, 2, 3], [0, 2, 1, 4], [0, 1, 2, 6], [0, 2, 1, 5], [0, 1, 4, 2], [0, 2, 3, 1]][
        rng.integers(6)
    ]
    # Each split saves fewer errors than the one before, so weakest-link pruning undoes them in reverse.
    savings = rng.integers((22, 11, 5, 1), (35, 18, 9, 4))
    predictors = rng.permutation(4)
    leads = {0: int(rng.choice([-1, 1]) * rng.integers(2, 12))}
    for split, node in enumerate(divided):
        lead = leads.pop(node)
        turned = -savings[split] if lead > 0 else savings[split]
        falling = STORIES[story].predictors[predictors[split]] in STORIES[story].protective
        leads[2 * split + 1], leads[2 * split + 2] = sorted([turned, lead - turned], reverse=falling)
    minorities = rng.integers(2, 10, 5)
    leaves = [
        [few + max(-lead, 0), few + max(lead, 0)]
        for few, lead in zip(minorities, leads.values(), strict=True)
    ]
    require(sum(map(sum, leaves)) % FOLDS == 0)

    ranges = [STORIES[story].ranges[j] for j in predictors]
    cuts = [rng.integers(low, high + 1) + 0.5 for low, high in ranges]
    # The new case goes below a late split, where pruning matters.
    sides, node = rng.choice([-1, 1], 4), int(rng.integers(5, 9))
    while node:
        sides[(node - 1) // 2], node = -1 if node % 2 else 1, divided[(node - 1) // 2]
    x_new = [0] * 4
    for j, cut, side in zip(predictors, cuts, sides, strict=True):
        x_new[j] = round(cut + side * (0.5 + rng.integers(1 + cut // 6)))

    best = rng.integers(len(SIZES))
    training = [minorities.sum() + savings[size - 1 :].sum() for size in SIZES]
    least = training[best] + rng.integers(4, 10)
    wrong = [max(least, own) + rng.integers(1, 4) + 2 * abs(i - best) for i, own in enumerate(training)]
    wrong[best] = least
    errors = [rng.multinomial(total % FOLDS + 8, [1 / FOLDS] * FOLDS) + total // FOLDS - 2 for total in wrong]
    return {
        "story": story, "divided": divided, "predictors": predictors, "cuts": cuts, "leaves": leaves,
        "x_new": x_new, "errors": list(zip(*errors, strict=True)),
    }  # fmt: skip


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def n(leaves: Counts) -> int:
    return sum(map(sum, leaves))


@problem.derive
def described(about: Story, x_new: list[float]) -> list[str]:
    return list(map("*{}* = {:g} {}".format, about.predictors, x_new, about.units))


@problem.derive
def listing(errors: Counts) -> list[list[str | int]]:
    return [[f"fold {number}", *row] for number, row in enumerate(errors, 1)]


class Grown(NamedTuple):
    """The full tree. Its methods describe the subtree with `size` leaves."""

    divided: list[int]
    predictors: list[int]
    cuts: list[float]
    counts: dict[int, list[int]]

    def subtree(self, size: float, node: int = 0) -> trees.Tree:
        """With the nodes' numbers as its leaves."""
        if node not in self.divided or (i := self.divided.index(node)) + 2 > size:
            return node
        left, right = self.subtree(size, 2 * i + 1), self.subtree(size, 2 * i + 2)
        return trees.Branch(self.predictors[i], self.cuts[i], left, right)

    def leaf(self, size: float, x: list[float]) -> list[int]:
        return self.counts[int(trees.predict(self.subtree(size), x))]

    def leaves(self, size: float) -> Counts:
        return [self.counts[int(node)] for node in trees.leaves(self.subtree(size))]

    def picture(self, size: float, about: Story) -> Tree:
        def shown(tree: trees.Tree) -> tuple[Split | str, str]:
            if not isinstance(tree, trees.Branch):
                text = "{} : {}".format(*self.counts[int(tree)])
                return text, f"leaf {text}"
            number = self.predictors.index(tree.predictor) + 1
            question = f"({number}) {about.predictors[tree.predictor]} < {tree.threshold:g}"
            (yes, if_yes), (no, if_no) = shown(tree.left), shown(tree.right)
            return Split(question, yes, no), f"split {question} [if yes, {if_yes}; if no, {if_no}]"

        root, words = shown(self.subtree(size))
        return Tree(f"A tree: {words}.", root)


@problem.derive
def full(divided: list[int], predictors: list[int], cuts: list[float], leaves: Counts) -> Grown:
    counts = dict(zip([node for node in range(9) if node not in divided], leaves, strict=True))
    for split, node in reversed(list(enumerate(divided))):
        counts[node] = [a + b for a, b in zip(counts[2 * split + 1], counts[2 * split + 2], strict=True)]
    return Grown(divided, predictors, cuts, counts)


@problem.figure
def diagram(full: Grown, about: Story) -> Tree:
    return full.picture(5, about)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Use the full tree to estimate the probability that the new case is in class 1.",
    room=1,
    work="""
    <% set leaf = full.leaf(5, x_new) %>Answer the questions from the top. The case ends in the leaf
    << leaf | join(" : ") >>, where the share of class 1 is $<< leaf[1] >> / << leaf | sum >>$.
    """,
)
def probability(full: Grown, x_new: list[float]) -> float:
    return descriptive.proportions(full.leaf(5, x_new))[1]


@probability.mistake("That is the leaf's share of class 0.", credit=0.5)
def other_class(probability: float) -> float:
    return 1 - probability


@probability.mistake("Those are the odds. Divide by all the cases in the leaf.")
def odds(full: Grown, x_new: list[float]) -> float | None:
    zeros, ones = full.leaf(5, x_new)
    return ones / zeros if zeros else None


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the training error rate of the full tree.",
    room=1,
    work='Each leaf gets its minority wrong: $(<< full.leaves(5) | map("min") | join(" + ") >>) / << n >>$.',
)
def training_error(leaves: Counts) -> float:
    return trees.split_impurity(leaves, trees.misclassification)


@training_error.mistake("That averages the leaves' rates, but the leaves differ in size. Count the errors.")
def leaves_alike(leaves: Counts) -> float:
    return descriptive.mean([trees.misclassification(leaf) for leaf in leaves])


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Find the cross-validated error rates of the trees with 2, 3, 4 and 5 leaves.",
    points=2,
    work="""
    Every case is held out once, so add up each column and divide by << n >>. The totals are
    << zip(*errors) | map("sum") | listed >>. As the folds are equally large, this is the mean of their rates.
    """,
)
def cv_errors(errors: Counts, n: int) -> list[float]:
    fold_size = n / len(errors)
    return [resampling.cv_error([count / fold_size for count in own]) for own in zip(*errors, strict=True)]


@cv_errors.route
def from_rounded_rates(errors: Counts, n: int) -> list[float]:
    rates = [[round(count * len(errors) / n, 3) for count in own] for own in zip(*errors, strict=True)]
    return list(map(resampling.cv_error, rates))


@cv_errors.mistake("Those are the mean counts in a fold. Divide by a fold's size for rates.", credit=0.5)
def mean_counts(errors: Counts) -> Floats:
    return descriptive.mean_vector(errors)


@cv_errors.mistake("A fold's rate is out of the cases in that fold, not out of all << n >>.", credit=0.5)
def out_of_all(errors: Counts, n: int) -> list[float]:
    return [count / n for count in descriptive.mean_vector(errors)]


@problem.step(
    Choice(list(map(str, SIZES))),
    ask="Which number of leaves gives the least cross-validated error?",
    work="""
    The least rate is << cv_errors | min | fixed(3) >>.
    <% if size == "5" %>Even the last split helps on held-out cases, so nothing is pruned.
    <% else %>Further splits lower the training error, but they fit noise and do no better on held-out cases.
    <% endif %>
    """,
)
def size(cv_errors: Floats) -> int:
    return trees.best_size(SIZES, cv_errors)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Keep the tree of that size. Find its training error rate.",
    work="""
    <% if size == "5" %>That is the full tree again, whose minorities give
    <% else %>A merged leaf adds up the counts below it, and takes a new majority. The minorities now give
    <% endif -%>
    $(<< full.leaves(size | int) | map("min") | join(" + ") >>) / << n >>$.
    """,
)
def pruned_error(full: Grown, size: str) -> float:
    return trees.split_impurity(full.leaves(int(size)), trees.misclassification)


@pruned_error.mistake("That is its cross-validated error. Count the minorities in the merged leaves.")
def held_out_instead(cv_errors: Floats, size: str) -> float:
    return cv_errors[SIZES.index(int(size))]


@pruned_error.figure
def pruned(full: Grown, size: str, about: Story) -> Tree:
    return full.picture(int(size), about)


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does the tree that you kept predict for the new case?",
    work='The case ends in the leaf << full.leaf(size | int, x_new) | join(" : ") >>. Take its majority.',
)
def predicted(full: Grown, size: str, x_new: list[float]) -> int:
    return descriptive.argmax(full.leaf(int(size), x_new))
