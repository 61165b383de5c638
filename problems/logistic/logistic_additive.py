from math import log
from typing import NamedTuple

from autograder import Choice, Given, Intervals, Number, Plot, Problem, Region, Rng, Vector, require
from autograder.reference import logistic
from autograder.reference.discriminant import Parabola
from autograder.reference.linear import Floats

Pair = list[float]


class Story(NamedTuple):
    event: str
    case: str
    first: str
    second: str
    centres: tuple[int, int]
    reach: int
    """About how far from its centre the first term changes the log-odds by 1."""
    bend: int
    typical: int
    unit: str
    """That of the first predictor."""


STORIES = {
    "fern": Story(
        "a fern grows at a site", "site", "its mean summer temperature in °C", "its yearly rain in cm",
        (14, 20), 4, -1, 80, "°C",
    ),
    "claim": Story(
        "a driver makes a claim within ten years", "driver", "the driver's age in years",
        "the distance driven each week in km", (46, 55), 15, 1, 200, "years",
    ),
    "wage": Story(
        "a worker earns more than the median", "worker", "the worker's age in years",
        "the hours worked each week", (42, 50), 11, -1, 30, "years",
    ),
    "grid": Story(
        "a town's demand for power is high on a given day", "day", "the temperature in °C",
        "the hotel occupancy in percent", (14, 19), 7, 1, 50, "°C",
    ),
}  # fmt: skip

problem = Problem(
    "logistic-additive",
    title="A smooth additive logistic model",
    text=r"""
    Let $Y = 1$ if << about.event >>. Let $x_1$ be << about.first >>, and $x_2$ << about.second >>. An
    additive logistic model for $p = P(Y = 1 \mid x_1, x_2)$ gives
    $$\log \frac{\hat p}{1 - \hat p} = << intercept >> + f_1(x_1) + f_2(x_2).$$
    Over the range of the data, the fitted smooth functions are well described by
    $$f_1(x_1) = << curvature >> (x_1 - << centre >>)^2, \qquad
    f_2(x_2) = << weight >> \log(x_2 / << about.typical >>).$$
    Logs are natural. The classifier predicts $Y = 1$ when $\hat p \ge 0.5$. A new << about.case >> has
    $x_1 = << x_new[0] >>$ and $x_2 = << x_new[1] >>$.
    """,
)


@problem.draw
def model(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    about = STORIES[story]
    centre = int(rng.integers(*about.centres, endpoint=True))
    curvature = float(f"{about.bend * rng.uniform(0.8, 1.3) / about.reach**2:.2g}")
    weight = round(rng.uniform(0.6, 1.8), 1)
    x2 = round(about.typical * rng.choice([0.5, 0.6, 0.7, 1.3, 1.4, 1.5, 1.6]))
    intercept = round(-about.bend * rng.uniform(0.9, 1.5) - weight * log(x2 / about.typical), 1)
    distances = rng.permutation([rng.uniform(0.35, 0.7), rng.uniform(1.4, 1.8)])
    x1, moved = (round(centre + rng.choice([-1, 1]) * about.reach * away) for away in distances)
    require(intercept != 0)
    terms = {"intercept": intercept, "curvature": curvature, "centre": centre, "weight": weight}
    return {"story": story, **terms, "x_new": [x1, x2], "moved": moved}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def f1(curvature: float, centre: float) -> Parabola:
    return Parabola(curvature, -2 * curvature * centre, curvature * centre**2)


@problem.step(
    Vector(decimals=3),
    ask="Evaluate the two smooth functions for the new << about.case >>.",
    symbol="(f_1, f_2)",
    work=r"""
    $f_1 = << curvature >> \cdot << x_new[0] - centre >>^2$ and
    $f_2 = << weight >> \log(<< x_new[1] >> / << about.typical >>)$. Each is one predictor's contribution to
    the log-odds.
    """,
)
def terms(f1: Parabola, weight: float, about: Story, x_new: Pair) -> tuple[float, float]:
    return f1(x_new[0]), weight * log(x_new[1] / about.typical)


@terms.mistake("Use the natural logarithm in $f_2$, not that to base 10.", credit=0.5)
def base_ten(terms: Floats) -> tuple[float, float]:
    return terms[0], terms[1] / log(10)


@problem.derive
def score(intercept: float, terms: Floats) -> float:
    return intercept + sum(terms)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Estimate the probability of $Y = 1$ for the new << about.case >>.",
    symbol=r"\hat p",
    work=r"""
    The terms add on the scale of the log-odds: $z = << intercept >> + << terms[0] >> + << terms[1] >>
    = << score >>$. Then $\hat p = 1 / (1 + e^{-z})$.
    """,
)
def probability(score: float) -> float:
    return logistic.sigmoid(score)


@probability.mistake("That is the probability of $Y = 0$. Check the sign in $e^{-z}$.", credit=0.5)
def other_class(probability: float) -> float:
    return 1 - probability


@probability.mistake("The log-odds include the intercept.", credit=0.5)
def omits_intercept(terms: Floats) -> float:
    return logistic.sigmoid(sum(terms))


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does the classifier predict for the new << about.case >>?",
    points=0.5,
    room=0,
    work=r"""
    Compare with the threshold: $<< probability | fixed(3) >> << "\\ge" if predicted == "1" else "<" >> 0.5$.
    """,
)
def predicted(probability: float) -> int:
    return logistic.classify(probability)


@problem.step(
    Number(decimals=3, positive=True),
    ask="""
    By what factor are the estimated odds multiplied when $x_1$ goes from << x_new[0] >> to << moved >>, with
    $x_2$ fixed?
    """,
    points=1.5,
    work=r"""
    The model is additive, so the intercept and $f_2$ cancel, whatever $x_2$ is:
    $$e^{f_1(<< moved >>) - f_1(<< x_new[0] >>)} = \exp(<< f1(moved) >> - << terms[0] >>).$$
    Unlike in a linear model, the factor depends on where $x_1$ starts, not just on how far it moves.
    """,
)
def factor(f1: Parabola, moved: float, terms: Floats) -> float:
    return logistic.odds_ratio(f1(moved) - terms[0])


@factor.mistake("That is the change in the log-odds. Exponentiate it.", credit=0.5)
def change_in_log_odds(f1: Parabola, moved: float, terms: Floats) -> float:
    return f1(moved) - terms[0]


@factor.mistake("The ratio is upside down: the odds at $x_1 = << moved >>$ go on top.", credit=0.5)
def upside_down(factor: float) -> float:
    return 1 / factor


@problem.derive
def rest(intercept: float, terms: Floats) -> float:
    """The part of the log-odds that does not vary with x₁."""
    return intercept + terms[1]


def positive_where(f1: Parabola, rest: float) -> Intervals:
    return Intervals.union(Parabola(f1.a, f1.b, f1.c + rest).positive_region())


@problem.step(
    lambda about: Region("x1", decimals=2, unit=about.unit),
    ask="When $x_2 = << x_new[1] >>$, for which values of $x_1$ does the classifier predict $Y = 1$?",
    points=2,
    room=4,
    work=r"""
    The log-odds must be at least 0, and the intercept and $f_2$ add up to << rest >>. So
    $$<< rest >> + << curvature >> (x_1 - << centre >>)^2 \ge 0,$$
    or $(x_1 - << centre >>)^2 << "\\ge" if curvature > 0 else "\\le" >> << -rest / curvature >>$.
    <%- if rest * curvature < 0 %> The boundaries are
    $<< centre >> \pm << (-rest / curvature) ** 0.5 >>$. A model that is linear in $x_1$ could never give two.
    <%- endif %>
    """,
)
def region(f1: Parabola, rest: float) -> Intervals:
    return positive_where(f1, rest)


@region.mistake("The log-odds include $f_2(<< x_new[1] >>)$ too.")
def omits_second_term(f1: Parabola, intercept: float) -> Intervals:
    return positive_where(f1, intercept)


@region.mistake("A probability of 0.5 means log-odds of 0, not of 0.5.")
def half_as_log_odds(f1: Parabola, rest: float) -> Intervals:
    return positive_where(f1, rest - 0.5)


@region.figure
def curve(f1: Parabola, rest: float, centre: float, about: Story, x_new: Pair, probability: float) -> Plot:
    span = centre - 2 * about.reach, centre + 2 * about.reach
    alt = "The estimated probability against the first predictor, with a line at 0.5 and the new case."
    plot = Plot(alt, "$x_1$", "probability", x_range=span, y_range=(0, 1), size=(190, 130))
    plot.curve(lambda x: logistic.sigmoid(rest + f1(x))).hline(0.5, dash="dotted")
    return plot.points([x_new[0]], [probability], names=["new"])
