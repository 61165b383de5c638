from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, require
from autograder.reference import assessment


class Story(NamedTuple):
    setting: str
    cases: str
    positive: str
    negative: str


STORIES = {
    "plain": Story("A classifier is tried on", "test cases", "class 1", "class 0"),
    "spam": Story("A spam filter is tried on", "emails", "spam", "genuine"),
    "screening": Story("A quick test for diabetes is given to", "patients", "diabetic", "healthy"),
    "loans": Story("A bank checks its credit model on", "past loans", "defaulted", "repaid"),
    "welds": Story("A camera that looks for faults inspects", "welds", "faulty", "sound"),
}

problem = Problem(
    "confusion-rates",
    title="Reading a confusion matrix",
    text=r"""
    << about.setting >> << tn + fp + fn + tp >> << about.cases >>. The positive class is *<< about.positive >>*.
    <% set no, yes = about.negative, about.positive %>
    <% if truth_in_rows %>
    << table([["truly " ~ no, tn, fp], ["truly " ~ yes, fn, tp]], ["", "predicted " ~ no, "predicted " ~ yes]) >>
    <% else %>
    << table([["predicted " ~ no, tn, fn], ["predicted " ~ yes, fp, tp]], ["", "truly " ~ no, "truly " ~ yes]) >>
    <% endif %>
    """,
    defaults={"story": "plain", "truth_in_rows": True},
)

RATE = Number(decimals=3, proportion=True)


@problem.draw
def counts(rng: Rng) -> Given:
    tn, fn, tp = rng.integers([120, 8, 20], [400, 45, 70]).tolist()
    fp = tp + int([-1, 1][rng.integers(2)] * rng.integers(4, 16))
    require(fp != fn)
    story = list(STORIES)[rng.integers(1, len(STORIES))]
    return {"story": story, "truth_in_rows": rng.random() < 0.5, "tn": tn, "fp": fp, "fn": fn, "tp": tp}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    RATE,
    ask="Find the misclassification rate.",
    room=1,
    work=r"""
    Read the four cells with care: $\mathrm{TP} = << tp >>$, $\mathrm{FN} = << fn >>$, $\mathrm{FP} = << fp >>$
    and $\mathrm{TN} = << tn >>$. Both kinds of error count:
    $$\frac{\mathrm{FP} + \mathrm{FN}}{n} = \frac{<< fp >> + << fn >>}{<< tn + fp + fn + tp >>}.$$
    """,
)
def error_rate(tn: int, fp: int, fn: int, tp: int) -> float:
    return assessment.error_rate(tn, fp, fn, tp)


@error_rate.mistake("That is the accuracy. Subtract it from 1.", credit=0.5)
def accuracy(tn: int, fp: int, fn: int, tp: int) -> float:
    return assessment.accuracy(tn, fp, fn, tp)


@problem.step(
    RATE,
    ask="Find the sensitivity (the true positive rate).",
    room=1,
    work=r"""
    Of the << tp + fn >> << about.cases >> that are truly << about.positive >>, the share that is caught is
    $\mathrm{TP} / (\mathrm{TP} + \mathrm{FN}) = << tp >> / << tp + fn >>$.
    """,
)
def sensitivity(tp: int, fn: int) -> float:
    return assessment.sensitivity(tp, fn)


@sensitivity.mistake("That is the precision. Sensitivity divides by all that are *truly* positive.")
def among_predicted_positives(tp: int, fp: int) -> float:
    return assessment.precision(tp, fp)


@sensitivity.mistake("That is the specificity. The positive class is *<< about.positive >>*.")
def classes_swapped(tn: int, fp: int) -> float:
    return assessment.specificity(tn, fp)


@problem.step(
    RATE,
    ask="Find the specificity.",
    room=1,
    work=r"""
    Of the << tn + fp >> that are truly << about.negative >>, the share that is left alone is
    $\mathrm{TN} / (\mathrm{TN} + \mathrm{FP}) = << tn >> / << tn + fp >>$.
    """,
)
def specificity(tn: int, fp: int) -> float:
    return assessment.specificity(tn, fp)


@specificity.mistake("That is the false positive rate. Subtract it from 1.", credit=0.5)
def false_positive_rate(tn: int, fp: int) -> float:
    return assessment.false_positive_rate(fp, tn)


@specificity.mistake("Divide by all that are *truly* negative, not by all that are predicted negative.")
def among_predicted_negatives(tn: int, fn: int) -> float | None:
    return tn / (tn + fn) if tn else None


@problem.step(
    RATE,
    ask="Find the precision (the positive predictive value).",
    room=1,
    work=r"""
    Precision starts from the prediction, not from the truth. Of the << tp + fp >> that are flagged, the share
    that is right is $\mathrm{TP} / (\mathrm{TP} + \mathrm{FP}) = << tp >> / << tp + fp >>$.
    """,
)
def precision(tp: int, fp: int) -> float:
    return assessment.precision(tp, fp)


@precision.mistake("That is the sensitivity. Precision divides by all that are *predicted* positive.")
def among_true_positives(tp: int, fn: int) -> float:
    return assessment.sensitivity(tp, fn)


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    Does this classifier make fewer errors than the rule that predicts *<< about.negative >>* for all of these
    << about.cases >>?
    """,
    work=r"""
    That rule is wrong on just the positives, so its error rate is
    $<< tp + fn >> / << tn + fp + fn + tp >> = << baseline | fixed(3) >>$, against
    << error_rate | fixed(3) >>. When one class is rare, a low error rate alone says little.
    """,
)
def beats_baseline(error_rate: float, tn: int, fp: int, fn: int, tp: int) -> bool:
    return error_rate < baseline(tn, fp, fn, tp)


@problem.derive
def baseline(tn: int, fp: int, fn: int, tp: int) -> float:
    return assessment.error_rate(tn + fp, 0, fn + tp, 0)
