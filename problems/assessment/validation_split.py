from math import sqrt
from typing import NamedTuple

from autograder import Choice, Given, Interval, Number, Problem, Rng, require
from autograder.reference import assessment, descriptive, inference


class Story(NamedTuple):
    cases: str
    method: str
    task: str


STORIES = {
    "birds": Story("recordings of birdsong", "a classification tree", "name the species"),
    "letters": Story("handwritten postcodes", "a 5-nearest-neighbour classifier", "read the first digit"),
    "fields": Story("satellite images of fields", "QDA", "name the crop"),
    "reviews": Story("product reviews", "a logistic regression", "tell praise from complaint"),
}

QUANTITIES = {
    "training": r"The training error rate $\hat L_n(\hat h)$",
    "true": r"The true error rate $L(h)$ of a rule fixed in advance",
    "test": r"The test error rate $L(\hat h)$ of a fitted rule",
    "average": r"The average test error rate $\mathrm{E}_{\mathcal T}[L(\hat h)]$",
}
MEANINGS = {
    "training": "It is counted on the cases that the rule was fitted to, and says little about new ones.",
    "true": "It is the chance of an error on a new case, for a rule that no training set had a part in.",
    "test": "It is the chance of an error on a new case, given the one training set that was used.",
    "average": "It averages over training sets too, so it describes the method and not one fitted rule.",
}
QUESTIONS = {
    "shipped": ("test", "How often will the classifier that we have just fitted be wrong in use?"),
    "frozen": ("test", "We score our one fitted model on endless new cases. What share is wrong?"),
    "buyer": ("test", "A client buys the model fitted to our data. How likely is it to fail on their case?"),
    "method": ("average", "Before we collect any training data, what error on new cases should we expect?"),
    "labs": ("average", "If many labs each train this method, how do they do on new cases overall?"),
    "size": ("average", "How well does this method typically predict, given a training set of this size?"),
    "handbook": ("true", "How often is a handbook's rule, which uses no data, wrong in the long run?"),
    "expert": ("true", "An expert wrote down a rule before any data came in. How likely is it to fail?"),
    "constant": ("true", "How often would it be wrong to give every future case the first label?"),
    "refit": ("training", "What share of the cases used for fitting does the fitted rule get wrong?"),
    "memory": ("training", "Which rate would be zero for a model that only memorized its examples?"),
    "reuse": ("training", "What do we get if we score the model on the very data it learned from?"),
}

problem = Problem(
    "validation-split",
    title="Error rates and a validation split",
    text=r"""
    A team splits << n + m >> << about.cases >> at random into a training set $\mathcal T$ and a validation
    set. It fits << about.method >> $\hat h$ to $\mathcal T$ to << about.task >>, and applies it to both sets.
    << table([["Training", n - training_wrong, training_wrong], ["Validation", m - wrong, wrong]],
             ["Set", "Classified rightly", "Classified wrongly"]) >>
    Three other teams use the same method on independent data from the same population, with sets of the same
    sizes. Their validation error rates are << others | map("fixed", 3) | listed >>.
    """,
)

RATE = Number(decimals=3, proportion=True)
TABLE_Z = 1.96


@problem.draw
def study(rng: Rng) -> Given:
    m = int(rng.choice([120, 150, 160, 200, 240, 250, 300]))
    n, wrong = m * int(rng.integers(2, 5)), round(m * rng.uniform(0.12, 0.3))
    se = assessment.error_rate_standard_error(wrong / m, m)
    distance = rng.uniform(0.4, 1.4) if rng.random() < 0.5 else rng.uniform(2.5, 3.3)
    claim = round(wrong / m + rng.choice([-1, 1]) * distance * se, 2)
    others = ((wrong + rng.normal(0, 1.3 * se * m, 3)).round() / m).round(3)
    require(min(others) > 0.05 and abs(others.mean() - wrong / m) > 0.008)
    return {
        "story": rng.choice(list(STORIES)),
        "n": n,
        "m": m,
        "training_wrong": round(n * wrong / m * rng.uniform(0.4, 0.75)),
        "wrong": wrong,
        "claim": claim,
        "others": others,
        "question": rng.choice(list(QUESTIONS)),
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    RATE,
    ask=r"Estimate the test error rate $L(\hat h)$ of the team's rule.",
    symbol=r"\hat L",
    room=1,
    work=r"""
    The target is $P(\hat h(X) \ne Y \mid \mathcal T)$ for a new case. Only the
    $m = << m - wrong >> + << wrong >> = << m >>$ validation cases are new to $\hat h$, so only they give
    an unbiased estimate: $<< wrong >> / << m >>$. The training error rate,
    $<< training_wrong >> / << n >>$, is too optimistic.
    """,
)
def test_error(wrong: int, m: int) -> float:
    return descriptive.proportion(wrong, m)


@test_error.mistake("That is the training error rate. The rule was fitted to those cases, so it is too low.")
def training_error(training_wrong: int, n: int) -> float:
    return training_wrong / n


@test_error.mistake("Leave out the training cases: they are not new to the rule.")
def pooled(training_wrong: int, wrong: int, n: int, m: int) -> float:
    return (training_wrong + wrong) / (n + m)


@test_error.mistake("Divide by all the validation cases, not only those classified rightly.", credit=0.5)
def odds(wrong: int, m: int) -> float | None:
    return wrong / (m - wrong) if wrong < m else None


@problem.step(
    Number(decimals=4, positive=True),
    ask="Find the standard error of the team's estimate of its test error rate.",
    symbol=r"\mathrm{SE}",
    work=r"""
    Given $\hat h$, the number of validation errors is binomial, so
    $$\mathrm{SE} = \sqrt{\frac{\hat L (1 - \hat L)}{m}}
    = \sqrt{\frac{<< test_error >> \cdot << 1 - test_error >>}{<< m >>}}.$$
    """,
)
def standard_error(test_error: float, m: int) -> float:
    return assessment.error_rate_standard_error(test_error, m)


@standard_error.mistake("The estimate rests on the validation cases alone, so divide by << m >>.", credit=0.5)
def all_cases(test_error: float, n: int, m: int) -> float:
    return sqrt(test_error * (1 - test_error) / (n + m))


@standard_error.mistake("That is the variance. Take its square root.", credit=0.5)
def variance(test_error: float, m: int) -> float:
    return test_error * (1 - test_error) / m


@problem.step(
    Interval(decimals=3),
    ask=r"Give the usual normal 95% confidence interval for $L(\hat h)$, with $z_{0.975} = 1.96$.",
    work=r"$\hat L \pm 1.96 \cdot \mathrm{SE} = << test_error >> \pm 1.96 \cdot << standard_error >>$.",
)
def interval(test_error: float, standard_error: float) -> tuple[float, float]:
    return inference.confidence_interval(test_error, standard_error, TABLE_Z)


@interval.route
def from_software(test_error: float, standard_error: float) -> tuple[float, float]:
    return inference.confidence_interval(test_error, standard_error, inference.z_critical(0.05))


@interval.mistake("Multiply the standard error by 1.96.")
def one_standard_error(test_error: float, standard_error: float) -> tuple[float, float]:
    return test_error - standard_error, test_error + standard_error


@problem.step(
    Choice(["yes", "no"]),
    ask=r"By the 95% interval, could $\hat h$ plausibly be wrong on << claim | percent >>% of new cases?",
    room=0,
    work="The rate << claim >> lies << 'inside' if plausible == 'yes' else 'outside' >> the interval.",
)
def plausible(interval: tuple[float, float], claim: float) -> bool:
    return interval[0] <= claim <= interval[1]


@problem.step(
    RATE,
    ask=r"""
    Use all the evidence to estimate the average test error rate $\mathrm{E}_{\mathcal T}[L(\hat h)]$ of the
    method, for training sets of this size.
    """,
    work=r"""
    Each of the four teams has its own training set, and so its own $L(\hat h)$. Average their estimates:
    $(<< test_error >> + << others | map("fixed", 3) | join(" + ") >>) / 4$.
    """,
)
def average_error(test_error: float, others: list[float]) -> float:
    return descriptive.mean([test_error, *others])


@average_error.mistake("The first team's training set counts as much as the others. Include it.", credit=0.5)
def others_only(others: list[float]) -> float:
    return descriptive.mean(others)


@average_error.mistake("That estimates the error of one fitted rule. Average over the training sets.")
def one_rule(test_error: float) -> float:
    return test_error


@problem.derive
def asked(question: str) -> str:
    return QUESTIONS[question][1]


@problem.step(
    Choice(QUANTITIES, why=MEANINGS), ask='Which quantity answers this question? "<< asked >>"', room=0
)
def quantity(question: str) -> str:
    return QUESTIONS[question][0]
