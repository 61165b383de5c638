from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, require
from autograder.reference import logistic


class Story(NamedTuple):
    event: str
    predictor: str
    unit: str
    centres: tuple[float, float]
    slopes: tuple[float, float]
    classes: tuple[str, ...] = ()


STORIES = {
    "plain": Story("a case is in class 1", "the predictor", "", (2, 8), (0.5, 2)),
    "exam": Story("a student passes an exam", "the time spent revising", "hours", (6, 14), (0.25, 0.7)),
    "crabs": Story(
        "a crab is of species B", "its weight", "kg", (2, 3.5), (1.4, 2.8), ("species A", "species B")
    ),
    "seeds": Story("a seed sprouts", "the time for which it was stored", "years", (4, 8), (-1.1, -0.4)),
    "golf": Story("a golfer holes a putt", "its length", "feet", (6, 11), (-0.6, -0.25)),
}

problem = Problem(
    "logistic-predict",
    title="Predicting with logistic regression",
    text=r"""
    Let $Y = 1$ if << about.event >>, and let $x$ be
    << about.predictor >><< " in " ~ about.unit if about.unit else "" >>. A logistic regression for
    $p = P(Y = 1 \mid x)$ has the estimated intercept $\hat\beta_0 = << intercept >>$ and
    slope $\hat\beta_1 = << slope >>$. The classifier predicts $Y = 1$ when $\hat p \ge << threshold >>$.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def model(rng: Rng) -> Given:
    story = list(STORIES)[rng.integers(1, len(STORIES))]
    slope = round(rng.uniform(*STORIES[story].slopes), 2)
    intercept = round(-slope * rng.uniform(*STORIES[story].centres), 1)
    threshold = [0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8][rng.integers(8)]
    away = [-1, 1][rng.integers(2)] * rng.uniform(0.3, 1.5) / slope
    x_new = round(logistic.boundary(intercept, slope, threshold) + away, 1)
    require(x_new > 0.5 and abs(logistic.log_odds(intercept, slope, x_new)) > 0.15)
    require(logistic.boundary(intercept, slope, threshold) > 0.5)
    return {"story": story, "intercept": intercept, "slope": slope, "x_new": x_new, "threshold": threshold}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    Number(decimals=3),
    ask="Find the estimated log-odds of $Y = 1$ at $x = << x_new >>$.",
    symbol="z",
    room=1,
    work=r"""
    The model is linear on this scale:
    $\log \frac{\hat p}{1 - \hat p} = \hat\beta_0 + \hat\beta_1 x = << intercept >> + << slope >> \cdot << x_new >>$.
    """,
)
def log_odds(intercept: float, slope: float, x_new: float) -> float:
    return logistic.log_odds(intercept, slope, x_new)


@log_odds.mistake("Those are the odds. Their logarithm was asked for.", credit=0.5)
def odds(log_odds: float) -> float | None:
    return logistic.odds_ratio(log_odds) if log_odds < 100 else None


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the estimated probability of $Y = 1$ there.",
    symbol=r"\hat p",
    work=r"""
    The logistic function turns log-odds $z$ back into a probability:
    $$\hat p = \frac{1}{1 + e^{-z}} = \frac{1}{1 + e^{<< -log_odds >>}}.$$
    """,
)
def probability(log_odds: float) -> float:
    return logistic.sigmoid(log_odds)


@probability.mistake("That is the probability of $Y = 0$. Check the sign in $e^{-z}$.", credit=0.5)
def other_class(log_odds: float) -> float:
    return logistic.sigmoid(-log_odds)


@probability.mistake("Those are the odds $e^z$. The probability is $e^z / (1 + e^z)$.")
def stops_at_odds(log_odds: float) -> float | None:
    return odds(log_odds)


@problem.step(
    lambda about: Choice(["0", "1"], synonyms=tuple(zip(about.classes, "01", strict=False))),
    ask="Which class does the classifier predict there?",
    work=r"""
    Compare with the threshold:
    $<< probability | fixed(3) >> << "\\ge" if predicted == "1" else "<" >> << threshold >>$.
    """,
)
def predicted(probability: float, threshold: float) -> int:
    return logistic.classify(probability, threshold)


@problem.step(
    lambda about: Number(decimals=2, unit=about.unit),
    ask="At which value of $x$ does the prediction change?",
    symbol="x^*",
    points=2,
    room=3,
    work=r"""
    At the boundary $\hat p = << threshold >>$, so the log-odds are
    $\log(<< threshold >> / << 1 - threshold >>) = << cutoff >>$. Set $\hat\beta_0 + \hat\beta_1 x$ equal to that:
    $$x^* = \frac{<< cutoff >> - << intercept >>}{<< slope >>}.$$
    The classifier predicts 1 << "above" if slope > 0 else "below" >> this value.
    """,
)
def boundary(intercept: float, slope: float, threshold: float) -> float:
    return logistic.boundary(intercept, slope, threshold)


@problem.derive
def cutoff(threshold: float) -> float:
    return logistic.logit(threshold)


@boundary.mistake("That is where $\\hat p = 0.5$, but the threshold is << threshold >>.", credit=0.5)
def assumes_one_half(intercept: float, slope: float, threshold: float) -> float | None:
    return None if threshold == 0.5 else logistic.boundary(intercept, slope)


@boundary.mistake("The threshold is a probability. Turn it into log-odds before you solve for $x$.")
def threshold_as_log_odds(intercept: float, slope: float, threshold: float) -> float:
    return (threshold - intercept) / slope


@boundary.figure
def curve(
    intercept: float, slope: float, threshold: float, x_new: float, probability: float, boundary: float
) -> Plot:
    reach = 2.5 / abs(slope)
    span = min(boundary, x_new) - reach, max(boundary, x_new) + reach
    alt = "The fitted logistic curve, with the new case on it. It meets the threshold at the boundary."
    plot = Plot(alt, "$x$", "probability", x_range=span, y_range=(0, 1), size=(190, 130))
    plot.curve(lambda x: logistic.sigmoid(logistic.log_odds(intercept, slope, x)))
    return plot.hline(threshold, dash="dotted").vline(boundary, dash="dotted").points([x_new], [probability])
