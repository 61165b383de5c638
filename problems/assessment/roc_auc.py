from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import assessment, descriptive

Sample = list[float]


class Story(NamedTuple):
    model: str
    positives: str
    negatives: str


STORIES = {
    "scans": Story("A model that reads scans", "malignant tumours", "benign tumours"),
    "cards": Story("A bank's fraud detector", "fraudulent payments", "honest payments"),
    "pumps": Story("A model that listens to pumps", "worn pumps", "sound pumps"),
    "mail": Story("A mail filter", "phishing emails", "genuine emails"),
}

RESCALINGS: dict[str, Callable[[float], float]] = {
    "s^2": lambda s: s * s,
    r"\sqrt{s}": sqrt,
    "s / 2": lambda s: s / 2,
    "1 - s": lambda s: 1 - s,
    "1 - s^2": lambda s: 1 - s * s,
    "(1 - s) / 2": lambda s: (1 - s) / 2,
}

problem = Problem(
    "roc-auc",
    title="The ROC curve and its area",
    text=r"""
    << about.model >> gives each case a score $s$, and calls it positive when $s \ge t$. These are its scores
    on a test set.

    - Positives (<< about.positives >>): << positives | map("fixed", 2) | listed >>.
    - Negatives (<< about.negatives >>): << negatives | map("fixed", 2) | listed >>.

    The ROC curve shows the true positive rate (TPR) against the false positive rate (FPR) as $t$ varies.
    """,
)


def labelled(positives: Sample, negatives: Sample) -> tuple[list[int], Sample]:
    return [1] * len(positives) + [0] * len(negatives), positives + negatives


@problem.draw
def scored_cases(rng: Rng) -> Given:
    good, bad = [(4, 5), (5, 4), (6, 4), (6, 5)][rng.integers(4)]
    pool = rng.choice([score for score in range(6, 97) if score % 5], good + bad, replace=False)
    ranked = (pool[(pool + rng.normal(0, 35, good + bad)).argsort()] / 100).tolist()
    positives, negatives = sorted(ranked[bad:], reverse=True), sorted(ranked[:bad], reverse=True)
    threshold = rng.integers(7, 14) / 20
    y, scores = labelled(positives, negatives)
    area, counts = assessment.auc(y, scores), assessment.confusion_at(y, scores, threshold)
    require(0.62 < area < 0.91 and counts.fp > 0 and counts.tp > 0 and counts.tn > 0)
    require(len(set(assessment.roc_heights(y, scores))) >= 3)
    return {
        "story": rng.choice(list(STORIES)),
        "positives": positives,
        "negatives": negatives,
        "threshold": threshold,
        "rival": round(area + rng.choice([-1, 1]) * rng.uniform(0.03, 0.08), 2),
        "rescaling": rng.choice(list(RESCALINGS)),
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def counts(positives: Sample, negatives: Sample, threshold: float) -> assessment.Confusion:
    return assessment.confusion_at(*labelled(positives, negatives), threshold)


@problem.step(
    Vector(decimals=3, proportion=True, names=["FPR", "TPR"]),
    ask="Find the point (FPR, TPR) of the ROC curve for $t = << threshold >>$.",
    work=r"""
    Count the scores that reach << threshold >> in each class, and divide by the size of that class:
    $\mathrm{FPR} = << counts.fp >> / << negatives | length >>$ and
    $\mathrm{TPR} = << counts.tp >> / << positives | length >>$.
    """,
)
def point(counts: assessment.Confusion) -> tuple[float, float]:
    return assessment.false_positive_rate(counts.fp, counts.tn), assessment.sensitivity(counts.tp, counts.fn)


@point.mistake("The false positive rate comes first: it is on the horizontal axis.", credit=0.5)
def swapped(point: tuple[float, float]) -> tuple[float, float]:
    return point[1], point[0]


@point.mistake("The first entry is the specificity. The FPR is one minus that.", credit=0.5)
def specificity(point: tuple[float, float]) -> tuple[float, float] | None:
    return None if point[0] == 0.5 else (1 - point[0], point[1])


@point.mistake("Divide each count by the size of its own class, not by the number of cases.")
def among_all(counts: assessment.Confusion) -> tuple[float, float]:
    return counts.fp / sum(counts), counts.tp / sum(counts)


@problem.derive
def allowances(negatives: Sample) -> list[int]:
    return list(range(len(negatives)))


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="""
    The ROC curve is a staircase. Give the heights of its << negatives | length >> steps: the highest TPR that
    a threshold can reach with << allowances | listed("or") >> false positives, in that order.
    """,
    points=2,
    room=4,
    work=r"""
    Lower $t$ through the scores. The curve goes up at each positive and right at each negative. So a step's
    height is the share of the << positives | length >> positives that score above the next negative.
    << table(
        [["positives above it"] + above], ["negative"] + negatives | sort(reverse=true) | map("fixed", 2) | list
    ) >>
    """,
)
def heights(positives: Sample, negatives: Sample) -> tuple[float, ...]:
    return assessment.roc_heights(*labelled(positives, negatives))


@problem.derive
def above(heights: Sample, positives: Sample) -> list[int]:
    return [round(height * len(positives)) for height in heights]


@heights.figure
def staircase(positives: Sample, negatives: Sample, point: Sample, threshold: float) -> Plot:
    xs, ys = zip(*assessment.roc_curve(*labelled(positives, negatives)), strict=True)
    alt = "The ROC curve, a staircase from (0, 0) to (1, 1), with the area under it shaded."
    plot = Plot(alt, "FPR", "TPR", (0, 1.03), (0, 1.05), size=(160, 150))
    plot.polygon([*xs, 1], [*ys, 0], dash="none", grey=0.12).line(xs, ys)
    plot.line([0, 1], [0, 1], dash="dotted", label="guessing")
    return plot.points(point[:1], point[1:], label=f"$t$ = {threshold}")


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the area under the ROC curve.",
    symbol=r"\mathrm{AUC}",
    points=2,
    work=r"""
    Each step is $1 / << negatives | length >>$ wide, so the area is the mean height. It is also the share of
    the positive–negative pairs in which the positive scores higher:
    $$\mathrm{AUC} = \frac{<< above | join(" + ") >>}
    {<< positives | length >> \cdot << negatives | length >>}.$$
    """,
)
def auc(heights: Sample) -> float:
    return descriptive.mean(heights)


@auc.route
def from_pairs(positives: Sample, negatives: Sample) -> float:
    return assessment.auc(*labelled(positives, negatives))


@auc.mistake("That is the area above the curve. Count the pairs where the *positive* is higher.", credit=0.5)
def area_above(auc: float) -> float:
    return 1 - auc


@auc.mistake("The curve is a staircase. Sloping lines between its top corners add area.", credit=0.5)
def cuts_corners(heights: Sample) -> float | None:
    corners = [(step / len(heights), height) for step, height in enumerate([*heights, 1])]
    return assessment.area_under(corners) if heights[0] < 1 else None


@problem.step(
    Choice(["first", "second"]),
    ask="""
    A second model has an AUC of << rival | fixed(2) >> on these cases. Draw one positive and one negative at
    random. Which model is more likely to give the positive the higher score?
    """,
    room=0,
    work="The AUC is just that probability: << auc | fixed(3) >> against << rival | fixed(2) >>.",
)
def better(auc: float, rival: float) -> str:
    return "first" if auc > rival else "second"


@problem.derive
def keeps_order(rescaling: str) -> bool:
    return RESCALINGS[rescaling](0) < RESCALINGS[rescaling](1)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Each listed score $s$ is replaced by $<< rescaling >>$. What is the AUC of the new scores?",
    room=1,
    work=r"""
    The AUC depends only on the order of the scores. On $[0, 1]$ this function is
    <% if keeps_order %>increasing, so every pair keeps its order and the AUC stays the same.
    <% else %>decreasing, so every pair swaps its order and the AUC becomes $1 - << auc >>$.<% endif %>
    """,
)
def rescaled_auc(auc: float, keeps_order: bool) -> float:
    return auc if keeps_order else 1 - auc


@rescaled_auc.mistake("The function applies to the scores, not to the AUC. Ask what it does to their order.")
def rescales_the_area(auc: float, rescaling: str) -> float | None:
    return None if rescaling == "1 - s" else RESCALINGS[rescaling](auc)


@rescaled_auc.mistake("Only an increasing function leaves the AUC alone. This one reverses the order.")
def unchanged(auc: float, keeps_order: bool) -> float | None:
    return None if keeps_order else auc
