from string import ascii_uppercase
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Set, require
from autograder.reference import assessment

Points = list[list[float]]
Names = frozenset[str]


class Story(NamedTuple):
    cases: str
    first: str
    second: str
    event: str


STORIES = {
    "wine": Story("wines", "aroma", "balance", "won a medal"),
    "jobs": Story("applicants", "a written test", "an interview", "were hired"),
    "films": Story("films", "plot", "acting", "made a profit"),
    "hotels": Story("hotels", "comfort", "location", "were fully booked"),
}

problem = Problem(
    "empirical-error",
    title="The empirical error of a rule",
    text=r"""
    The plot shows << y | length >> << about.cases >>, with their marks for << about.first >> ($x_1$) and for
    << about.second >> ($x_2$). Those that << about.event >> have $Y = 1$. Two rules are proposed:

    - $h_1$ predicts 1 if $<< left_side >> > << level >>$, and 0 otherwise. Its boundary is drawn.
    - $h_2$ predicts 1 if $x_<< axis + 1 >> > << cut >>$, and 0 otherwise.

    Use the 0–1 loss.
    """,
)

RATE = Number(decimals=3, proportion=True)


def by_line(points: Points, weights: list[int], level: float) -> list[int]:
    return [int(weights[0] * x1 + weights[1] * x2 > level) for x1, x2 in points]


def by_cut(points: Points, axis: int, cut: float) -> list[int]:
    return [int(point[axis] > cut) for point in points]


def wrong(y: list[int], predicted: list[int]) -> list[str]:
    return [ascii_uppercase[i] for i, truth in enumerate(y) if truth != predicted[i]]


@problem.draw
def marks(rng: Rng) -> Given:
    weights = [[1, 1], [1, 2], [2, 1], [2, 3], [3, 2]][rng.integers(5)]
    level, n = 5 * sum(weights) + int(rng.integers(-2, 3)), int(rng.integers(12, 17))
    axis, cut = int(rng.integers(2)), rng.choice([4.5, 5.5])
    # No point lies so near the line that its side is hard to see.
    grid = [[a, b] for a in range(1, 10) for b in range(1, 10)]
    clear = [[a, b] for a, b in grid if abs(weights[0] * a + weights[1] * b - level) >= 0.4 * sum(weights)]
    points = [clear[i] for i in sorted(rng.choice(len(clear), n, replace=False))]
    rules = by_line(points, weights, level), by_cut(points, axis, cut)
    y = list(rules[rng.integers(2)])
    for i in rng.choice(n, rng.integers(2, 5), replace=False):
        y[i] = 1 - y[i]
    counts = [len(wrong(y, rule)) for rule in rules]
    require(counts[0] != counts[1] and min(counts) >= 2 and max(counts) < n / 2)
    require(all(min(assessment.confusion(y, rule)) > 0 for rule in rules))
    shown = {"points": points, "y": y, "weights": weights, "level": level, "axis": axis, "cut": cut}
    return {"story": rng.choice(list(STORIES)), **shown}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def names(y: list[int]) -> list[str]:
    return list(ascii_uppercase[: len(y)])


@problem.derive
def left_side(weights: list[int]) -> str:
    return " + ".join(f"{'' if weight == 1 else weight} x_{i}" for i, weight in enumerate(weights, 1)).strip()


def scatter(alt: str, points: Points, y: list[int], size: float) -> Plot:
    ticks = list(range(11))
    plot = Plot(
        alt, "$x_1$", "$x_2$", (0, 10), (0, 10), x_ticks=ticks, y_ticks=ticks, size=(size, size), grid=True
    )
    for label, marker in enumerate(["circle", "triangle"]):
        rows = [i for i, truth in enumerate(y) if truth == label]
        xs, ys = ([points[i][axis] for i in rows] for axis in (0, 1))
        plot.points(xs, ys, marker, bool(label), f"$Y$ = {label}", [ascii_uppercase[i] for i in rows])
    return plot


@problem.figure
def sample(points: Points, y: list[int], names: list[str], weights: list[int], level: float) -> Plot:
    places = [f"{name} ({a}, {b}), Y = {truth}" for name, (a, b), truth in zip(names, points, y, strict=True)]
    alt = f"A scatter plot with the first rule's boundary. The points are: {'; '.join(places)}."
    return scatter(alt, points, y, 200).abline(level / weights[1], -weights[0] / weights[1])


@problem.derive
def first_rule(points: Points, weights: list[int], level: float) -> list[int]:
    return by_line(points, weights, level)


@problem.derive
def second_rule(points: Points, axis: int, cut: float) -> list[int]:
    return by_cut(points, axis, cut)


@problem.step(
    lambda names: Set(names),
    ask="Which points does $h_1$ misclassify?",
    points=2,
    room=0,
    work="""
    The rule predicts 1 above the line. So its false positives are the circles above the line
    (<< kinds_of_error[0] >>), and its false negatives are the triangles below it (<< kinds_of_error[1] >>).
    """,
)
def missed_1(y: list[int], first_rule: list[int]) -> list[str]:
    return wrong(y, first_rule)


@missed_1.mistake("Those are the points that it gets right. It predicts 1 *above* the line.")
def sides_swapped(y: list[int], first_rule: list[int]) -> list[str]:
    return wrong(y, [1 - guess for guess in first_rule])


@missed_1.mistake("Those are the false positives. The false negatives count too.", credit=0.5)
def false_positives(y: list[int], first_rule: list[int]) -> list[str]:
    return wrong(y, list(map(max, y, first_rule)))


@missed_1.mistake("Those are the false negatives. The false positives count too.", credit=0.5)
def false_negatives(y: list[int], first_rule: list[int]) -> list[str]:
    return wrong(y, list(map(min, y, first_rule)))


@problem.derive
def kinds_of_error(y: list[int], first_rule: list[int]) -> list[str]:
    return [", ".join(find(y, first_rule)) or "none" for find in (false_positives, false_negatives)]


@problem.step(
    RATE,
    ask="Find the empirical error rate of $h_1$.",
    symbol=r"\hat L_n(h_1)",
    room=1,
    work=r"""
    Each misclassified point has loss 1 and every other has loss 0. Take the mean over all points:
    $$\hat L_n(h_1) = \frac1n \sum_{i=1}^n \mathbf{1}\{h_1(x_i) \ne y_i\}
    = \frac{<< missed_1 | length >>}{<< y | length >>}.$$
    """,
)
def error_1(missed_1: Names, y: list[int]) -> float:
    return assessment.empirical_error(y, guesses(missed_1, y))


def guesses(missed: Names, y: list[int]) -> list[int]:
    """The predictions of a rule that misclassifies just these points."""
    return [1 - truth if ascii_uppercase[i] in missed else truth for i, truth in enumerate(y)]


@error_1.mistake("That is the accuracy. Subtract it from 1.", credit=0.5)
def accuracy_1(error_1: float) -> float:
    return 1 - error_1


@error_1.mistake("That is the number of errors. Divide it by the number of points.", credit=0.5)
def count_1(missed_1: Names) -> float:
    return len(missed_1)


@problem.step(
    lambda names: Set(names),
    ask="Which points does $h_2$ misclassify?",
    points=2,
    room=0,
    work="""
    Its boundary is the << "horizontal" if axis else "vertical" >> line $x_<< axis + 1 >> = << cut >>$. It is
    wrong on the circles << "above" if axis else "to the right of" >> that line and on the triangles
    << "below" if axis else "to the left of" >> it.
    """,
)
def missed_2(y: list[int], second_rule: list[int]) -> list[str]:
    return wrong(y, second_rule)


@missed_2.mistake("That rule cuts the other axis: $x_1$ is horizontal and $x_2$ is vertical.")
def other_axis(points: Points, y: list[int], axis: int, cut: float) -> list[str]:
    return wrong(y, by_cut(points, 1 - axis, cut))


@missed_2.figure
def second_boundary(points: Points, y: list[int], axis: int, cut: float) -> Plot:
    plot = scatter("The same points, with the second rule's boundary.", points, y, 170)
    return plot.hline(cut) if axis else plot.vline(cut)


@problem.step(
    RATE,
    ask="Find the empirical error rate of $h_2$.",
    symbol=r"\hat L_n(h_2)",
    room=1,
    work=r"It misclassifies << missed_2 | length >> of the << y | length >> points.",
)
def error_2(missed_2: Names, y: list[int]) -> float:
    return assessment.empirical_error(y, guesses(missed_2, y))


@error_2.mistake("That is the accuracy. Subtract it from 1.", credit=0.5)
def accuracy_2(error_2: float) -> float:
    return 1 - error_2


@problem.step(
    Choice(["1", "2"], synonyms={"h1": "1", "h2": "2"}),
    ask="Which rule, $h_1$ or $h_2$, does empirical risk minimization choose?",
    room=0,
    work="""
    It takes the rule with the smaller empirical error rate: << error_1 | fixed(3) >> against
    << error_2 | fixed(3) >>. The winner's rate tends to understate its true error rate, because the same
    points were used to choose it.
    """,
)
def chosen(error_1: float, error_2: float) -> str:
    return "1" if error_1 < error_2 else "2"
