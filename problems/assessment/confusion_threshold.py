from string import ascii_uppercase
from typing import NamedTuple

from autograder import Choice, Given, Matrix, Number, Plot, Problem, Rng, Set, require
from autograder.reference import assessment, logistic

Table = tuple[tuple[float, ...], ...]


class Story(NamedTuple):
    model: str
    cases: str
    event: str


STORIES = {
    "churn": Story("A phone company's model", "customers", "the customer leaves within a year"),
    "fraud": Story("An insurer's model", "claims", "the claim is fraudulent"),
    "frost": Story("A vineyard's weather model", "spring nights", "there is a frost"),
    "wards": Story("A hospital's model", "patients", "the patient is readmitted within a month"),
}

problem = Problem(
    "confusion-threshold",
    title="From scores to a confusion matrix",
    text=r"""
    << about.model >> estimates the probability $\hat p$ that << about.event >> ($Y = 1$, the positive class).
    It is tried on << y | length >> << about.cases >>.
    << table([["$\\hat p$"] + printed, ["$y$"] + y], ["Case"] + names) >>
    The classifier predicts 1 when $\hat p \ge t$. Write a confusion matrix with the true class (0, then 1) in
    the rows and the predicted class (0, then 1) in the columns.
    """,
)


@problem.draw
def cases(rng: Rng) -> Given:
    threshold, other = rng.permutation([rng.choice([25, 30, 35, 40]), rng.choice([60, 65, 70, 75])])
    pool = [score for score in range(4, 98) if score not in (threshold, other)]
    scores = rng.permutation([threshold, *rng.choice(pool, 11, replace=False)]) / 100
    y = (rng.random(12) < 0.1 + 0.8 * scores).astype(int).tolist()
    require(4 <= sum(y) <= 8)
    first, second = (assessment.confusion_at(y, scores.tolist(), t / 100) for t in (threshold, other))
    require(min(first) > 0 and first.fp != first.fn and first.tp != first.tn)
    require(second.fp != second.fn and first.fp + first.fn != second.fp + second.fn)
    require(max(first.fp + first.fn, second.fp + second.fn) < 6)
    # Errors of both kinds at the first threshold favour the second, so thin out the draws where it wins.
    require(first.fp + first.fn < second.fp + second.fn or rng.random() < 0.65)
    story = rng.choice(list(STORIES))
    return {"story": story, "scores": scores, "y": y, "threshold": threshold / 100, "other": other / 100}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def names(y: list[int]) -> list[str]:
    return list(ascii_uppercase[: len(y)])


@problem.derive
def printed(scores: list[float]) -> list[str]:
    return [f"{score:.2f}" if round(score, 2) == score else str(score) for score in scores]


def as_table(counts: assessment.Confusion) -> Table:
    return (counts.tn, counts.fp), (counts.fn, counts.tp)


@problem.step(
    lambda names: Set(names),
    ask="Which cases are predicted to be 1 at $t = << threshold >>$?",
    room=0,
    work=r"Take every case with $\hat p \ge << threshold >>$. A score at the threshold counts.",
)
def flagged(names: list[str], scores: list[float], threshold: float) -> set[str]:
    return {name for name, score in zip(names, scores, strict=True) if logistic.classify(score, threshold)}


@flagged.mistake(r"The rule says $\hat p \ge t$, so a score at the threshold is predicted 1.", credit=0.5)
def strictly_above(names: list[str], scores: list[float], threshold: float) -> set[str]:
    return {name for name, score in zip(names, scores, strict=True) if score > threshold}


@flagged.mistake("Those are the cases that truly are 1. A prediction depends on the score alone.")
def true_positives(names: list[str], y: list[int]) -> set[str]:
    return {name for name, truth in zip(names, y, strict=True) if truth}


@flagged.figure
def scores_by_class(scores: list[float], y: list[int], threshold: float, other: float) -> Plot:
    alt = "The scores of each true class along a line, cut by the two thresholds."
    plot = Plot(alt, r"$\hat p$", "true class", (0, 1), (-0.5, 1.6), y_ticks=[0, 1], size=(190, 90))
    for level in (0, 1):
        row = [score for score, truth in zip(scores, y, strict=True) if truth == level]
        plot.dots(row, level, filled=bool(level))
    plot.vline(threshold, dash="solid", label=f"$t$ = {threshold}")
    return plot.vline(other, label=f"$t$ = {other}")


@problem.step(
    Matrix(exact=True, names=[["TN", "FP"], ["FN", "TP"]]),
    ask="Give the confusion matrix at $t = << threshold >>$.",
    points=2,
    work=r"""
    Of the << flagged | length >> cases predicted 1, those with $y = 1$ give TP = << matrix[1][1] >> and
    the rest FP = << matrix[0][1] >>. The cases predicted 0 split likewise into FN = << matrix[1][0] >> and
    TN = << matrix[0][0] >>. The layout is
    $$\begin{pmatrix} \mathrm{TN} & \mathrm{FP} \\ \mathrm{FN} & \mathrm{TP} \end{pmatrix}.$$
    """,
)
def matrix(flagged: frozenset[str], names: list[str], y: list[int]) -> Table:
    return as_table(assessment.confusion(y, [int(name in flagged) for name in names]))


@matrix.mistake("The true class goes in the rows, and the predicted class in the columns.", credit=0.5)
def transposed(matrix: Table) -> Table:
    return tuple(zip(*matrix, strict=True))


@matrix.mistake("Class 0 comes first, so the true negatives are at the top left.", credit=0.5)
def positives_first(matrix: Table) -> Table:
    return tuple(row[::-1] for row in matrix[::-1])


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the sensitivity at $t = << threshold >>$.",
    room=1,
    work=r"""
    It is the share of the true 1s that are caught, so use the bottom row:
    $\mathrm{TP} / (\mathrm{TP} + \mathrm{FN}) = << matrix[1][1] >> / << matrix[1] | sum >>$.
    """,
)
def sensitivity(matrix: Table) -> float:
    return assessment.sensitivity(matrix[1][1], matrix[1][0])


@sensitivity.mistake("That is the precision. Sensitivity divides by all that are *truly* 1.")
def precision(matrix: Table) -> float:
    return assessment.precision(matrix[1][1], matrix[0][1])


@sensitivity.mistake("Divide by the number of true 1s, not by the number of cases.")
def among_all(matrix: Table, y: list[int]) -> float:
    return matrix[1][1] / len(y)


@problem.step(
    Matrix(exact=True, names=[["TN", "FP"], ["FN", "TP"]]),
    ask="Give the confusion matrix at $t = << other >>$.",
    points=2,
    work=r"""
    <% if other < threshold %>
    A lower threshold moves cases from the left column to the right one: more 1s are caught, at the risk of
    more false alarms.
    <% else %>
    A higher threshold moves cases from the right column to the left one: false alarms can only become rarer,
    at the risk of more missed 1s.
    <% endif %>
    The cases that move are << moved | listed >>. The row totals stay the same.
    """,
)
def other_matrix(y: list[int], scores: list[float], other: float) -> Table:
    return as_table(assessment.confusion_at(y, scores, other))


@problem.derive
def moved(names: list[str], scores: list[float], threshold: float, other: float) -> list[str]:
    return sorted(flagged(names, scores, threshold) ^ flagged(names, scores, other))


@other_matrix.mistake("The true class goes in the rows, and the predicted class in the columns.", credit=0.5)
def other_transposed(other_matrix: Table) -> Table:
    return transposed(other_matrix)


@other_matrix.mistake("Class 0 comes first, so the true negatives are at the top left.", credit=0.5)
def other_positives_first(other_matrix: Table) -> Table | None:
    flipped = positives_first(other_matrix)
    return None if flipped == other_transposed(other_matrix) else flipped


@problem.derive
def error_rates(matrix: Table, other_matrix: Table) -> list[float]:
    return [assessment.error_rate(*top, *bottom) for top, bottom in (matrix, other_matrix)]


@problem.step(
    Choice(["yes", "no"]),
    ask="Does moving $t$ from << threshold >> to << other >> lower the misclassification rate here?",
    room=1,
    work=r"""
    The errors are the two cells off the diagonal. Their share goes from << error_rates[0] | fixed(3) >> to
    << error_rates[1] | fixed(3) >>. This counts both kinds of error alike, which need not suit their costs.
    """,
)
def improves(error_rates: list[float]) -> bool:
    return error_rates[1] < error_rates[0]
