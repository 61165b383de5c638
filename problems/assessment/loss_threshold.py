from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import assessment, logistic

Counts = list[list[int]]


class Story(NamedTuple):
    event: str
    case: str
    false_alarm: str
    miss: str
    alarm_costs: range
    miss_costs: range


STORIES = {
    "parts": Story(
        "a gearbox is faulty",
        "gearbox",
        "Stripping down a sound gearbox",
        "shipping a faulty one",
        range(20, 65, 5),
        range(120, 260, 10),
    ),
    "cards": Story(
        "a card payment is fraudulent",
        "payment",
        "Blocking an honest payment",
        "letting a fraudulent one through",
        range(8, 22, 2),
        range(40, 95, 5),
    ),
    "returns": Story(
        "a request for a refund is dishonest",
        "request",
        "Refusing an honest request",
        "granting a dishonest one",
        range(90, 210, 10),
        range(20, 50, 5),
    ),
    "fruit": Story(
        "a crate of peaches is bruised",
        "crate",
        "Sending a good crate for juice",
        "selling a bruised one as fresh",
        range(24, 44, 2),
        range(6, 13),
    ),
}

problem = Problem(
    "loss-threshold",
    title="The threshold under asymmetric loss",
    text=r"""
    Let $Y = 1$ if << about.event >>. << about.false_alarm >> (a false positive) costs €<< alarm_cost >>, and
    << about.miss >> (a false negative) costs €<< miss_cost >>. A right decision costs nothing.

    For a new << about.case >>, a model gives $p = P(Y = 1 \mid x) = << probability >>$. Separately, two
    classifiers, A and B, were tried on the same << n >> past cases:
    << table([["A"] + errors[0], ["B"] + errors[1]], ["Classifier", "False positives", "False negatives"]) >>
    """,
)

EUROS = Number(decimals=2, positive=True, unit="€")


@problem.draw
def costs(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    alarm_cost, miss_cost = map(int, map(rng.choice, (STORIES[story].alarm_costs, STORIES[story].miss_costs)))
    cut = assessment.cost_threshold(alarm_cost, miss_cost)
    probability = round(logistic.sigmoid(logistic.logit(cut) + rng.choice([-1, 1]) * rng.uniform(0.3, 1)), 2)
    # One classifier saves a few dear errors, for about as many cheap ones as they are worth.
    dear, saved, cheap = rng.integers([4, 3, 8], [15, 9, 30]).tolist()
    worth = saved * max(alarm_cost, miss_cost) / min(alarm_cost, miss_cost)
    added = round(worth * (1 + rng.choice([-1, 1]) * rng.uniform(0.2, 0.45)))
    require(added > saved)
    errors = [[cheap, dear + saved], [cheap + added, dear]]
    return {
        "story": story,
        "alarm_cost": alarm_cost,
        "miss_cost": miss_cost,
        "probability": probability,
        "n": rng.choice([400, 500, 800]),
        "errors": rng.permutation([row if alarm_cost < miss_cost else row[::-1] for row in errors]),
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    EUROS,
    ask="Find the expected loss of predicting 0 for the new << about.case >>.",
    room=1,
    work=r"""
    Predicting 0 is wrong when $Y = 1$, and that error is a false negative:
    $p \cdot c_{\mathrm{FN}} = << probability >> \cdot << miss_cost >>$.
    """,
)
def loss_of_0(probability: float, alarm_cost: float, miss_cost: float) -> float:
    return assessment.expected_losses(probability, alarm_cost, miss_cost)[0]


@loss_of_0.mistake("A wrong prediction of 0 is a false *negative*, so use that cost.")
def uses_alarm_cost(probability: float, alarm_cost: float) -> float:
    return probability * alarm_cost


@loss_of_0.mistake("Predicting 0 is wrong when $Y = 1$, which has probability $p$, not $1 - p$.")
def uses_complement(probability: float, miss_cost: float) -> float:
    return (1 - probability) * miss_cost


@problem.step(
    EUROS,
    ask="Find the expected loss of predicting 1 for the new << about.case >>.",
    room=1,
    work=r"""
    Predicting 1 is wrong when $Y = 0$, and that error is a false positive:
    $(1 - p) \cdot c_{\mathrm{FP}} = << 1 - probability >> \cdot << alarm_cost >>$.
    """,
)
def loss_of_1(probability: float, alarm_cost: float, miss_cost: float) -> float:
    return assessment.expected_losses(probability, alarm_cost, miss_cost)[1]


@loss_of_1.mistake("A wrong prediction of 1 is a false *positive*, so use that cost.")
def uses_miss_cost(probability: float, miss_cost: float) -> float:
    return (1 - probability) * miss_cost


@loss_of_1.mistake("Predicting 1 is wrong when $Y = 0$, which has probability $1 - p$, not $p$.")
def omits_complement(probability: float, alarm_cost: float) -> float:
    return probability * alarm_cost


@problem.step(
    Number(decimals=3, proportion=True),
    ask=r"The rule with the least expected loss predicts 1 when $p \ge t$. Find $t$.",
    symbol="t",
    points=2,
    work=r"""
    Predicting 1 is no dearer when $(1 - p)\, c_{\mathrm{FP}} \le p\, c_{\mathrm{FN}}$. Solve for $p$:
    $$t = \frac{c_{\mathrm{FP}}}{c_{\mathrm{FP}} + c_{\mathrm{FN}}}
    = \frac{<< alarm_cost >>}{<< alarm_cost >> + << miss_cost >>}.$$
    <% if miss_cost > alarm_cost %>Misses cost more, so less evidence is needed to predict 1.
    <% elif miss_cost < alarm_cost %>False alarms cost more, so more evidence is needed to predict 1.
    <% endif %>
    """,
)
def threshold(alarm_cost: float, miss_cost: float) -> float:
    return assessment.cost_threshold(alarm_cost, miss_cost)


@threshold.mistake("The costs are swapped. The dearer a false negative, the *lower* the threshold.")
def swapped(threshold: float) -> float:
    return 1 - threshold


@threshold.mistake("That ratio is the threshold for the odds $p / (1 - p)$, not for $p$.", credit=0.5)
def odds(alarm_cost: float, miss_cost: float) -> float:
    return alarm_cost / miss_cost


@threshold.mistake("One half is the best threshold only when both errors cost the same.")
def one_half() -> float:
    return 0.5


@threshold.figure
def crossing(alarm_cost: float, miss_cost: float, threshold: float) -> Plot:
    alt = "The expected loss of each prediction against p. The two lines cross at the threshold."
    plot = Plot(alt, "$p$", "expected loss (€)", x_range=(0, 1), size=(190, 130))
    plot.line([0, 1], [0, miss_cost], label="predict 0")
    return plot.line([0, 1], [alarm_cost, 0], dash="dashed", label="predict 1").vline(threshold, "dotted")


@problem.step(
    Choice(["0", "1"]),
    ask="Which class should be predicted for the new << about.case >>?",
    room=0,
    work=r"""
    Take the smaller expected loss: €<< loss_of_0 | fixed(2) >> for 0, against €<< loss_of_1 | fixed(2) >>
    for 1. Comparing $p = << probability >>$ with $t$ gives the same decision.
    """,
)
def predicted(loss_of_0: float, loss_of_1: float) -> int:
    return int(loss_of_1 <= loss_of_0)


@predicted.route
def by_threshold(probability: float, threshold: float) -> int:
    return logistic.classify(probability, threshold)


@problem.step(
    Vector(decimals=2, unit="€"),
    ask="Find the mean loss per past case, in euros, of classifier A and of classifier B.",
    points=2,
    work=r"""
    Weight each error by its cost, and divide by the number of cases:
    <% for fp, fn in errors %>
    $$\text{<< "AB"[loop.index0] >>: }
    \frac{<< alarm_cost >> \cdot << fp >> + << miss_cost >> \cdot << fn >>}{<< n >>}$$
    <% endfor %>
    """,
)
def mean_losses(errors: Counts, n: int, alarm_cost: float, miss_cost: float) -> list[float]:
    return [assessment.empirical_loss(fp, fn, n, alarm_cost, miss_cost) for fp, fn in errors]


@mean_losses.mistake("The two costs are swapped.")
def costs_swapped(errors: Counts, n: int, alarm_cost: float, miss_cost: float) -> list[float]:
    return [(fp * miss_cost + fn * alarm_cost) / n for fp, fn in errors]


@mean_losses.mistake("Those are the total losses. Divide by the number of cases.", credit=0.5)
def totals(errors: Counts, alarm_cost: float, miss_cost: float) -> list[float]:
    return [fp * alarm_cost + fn * miss_cost for fp, fn in errors]


@problem.step(
    Choice(["A", "B"]),
    ask="With these costs, which of the classifiers A and B is the better one?",
    room=0,
    work="""
    A makes << errors[0] | sum >> errors and B makes << errors[1] | sum >>, but the count is not what matters.
    Choose the smaller mean loss: €<< mean_losses[0] | fixed(2) >> against €<< mean_losses[1] | fixed(2) >>.
    """,
)
def better(mean_losses: list[float]) -> str:
    return "A" if mean_losses[0] < mean_losses[1] else "B"
