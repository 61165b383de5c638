from typing import NamedTuple

from autograder import Choice, Given, Interval, Number, Plot, Problem, Rng, require
from autograder.reference import inference, logistic


class Story(NamedTuple):
    case: str
    event: str
    predictor: str
    unit: str
    group: str
    others: str
    typical: float
    slopes: tuple[float, float]
    changes: tuple[int, ...]


STORIES = {
    "ward": Story(
        "patient", "readmission within a month", "age", "years",
        "patients who live alone", "those who do not", 65, (0.025, 0.07), (5, 10, 15),
    ),
    "bank": Story(
        "borrower", "default on a loan", "income", "thousand euros",
        "self-employed borrowers", "employees", 45, (-0.06, -0.025), (5, 10, 20),
    ),
    "phone": Story(
        "customer", "cancellation of a phone contract", "time with the company", "months",
        "customers who signed up online", "those who did so in a shop", 24, (-0.08, -0.03), (6, 12, 18),
    ),
    "forest": Story(
        "tree", "damage in a storm", "height", "metres",
        "trees on slopes", "those on level ground", 20, (0.08, 0.2), (3, 4, 5),
    ),
}  # fmt: skip

problem = Problem(
    "odds-ratios",
    title="Odds ratios",
    text=r"""
    A logistic regression models the log-odds of << about.event >>. Its predictors are $x$, the
    << about.case >>'s << about.predictor >> in << about.unit >>, and $g$, which is 1 for << about.group >>
    and 0 for << about.others >>.
    << table(rows, header=["Term", "Estimate", "Standard error"]) >>
    """,
)


@problem.draw
def output(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    about = STORIES[story]
    slope = round(rng.uniform(*about.slopes), 3)
    slope_se = round(abs(slope) / rng.uniform(2.5, 5), 3)
    effect_se = round(rng.uniform(0.15, 0.4), 2)
    z = rng.choice([-1, 1]) * rng.uniform(*[(0.6, 1.7), (2.25, 3.6), (2.25, 3.6)][rng.integers(3)])
    effect = round(z * effect_se, 2)
    require(abs(effect) > 0.15)
    intercept = round(-slope * about.typical - rng.uniform(0.5, 1.5), 2)
    return {
        "story": story,
        "estimates": [intercept, slope, effect],
        "errors": [round(slope_se * about.typical * rng.uniform(1.1, 1.3), 2), slope_se, effect_se],
        "change": rng.choice(about.changes),
        "baseline": rng.integers(15, 46) / 100,
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def rows(estimates: list[float], errors: list[float]) -> list[tuple[str, float, float]]:
    return list(zip(["Intercept", "$x$", "$g$"], estimates, errors, strict=True))


@problem.step(
    Number(decimals=3, positive=True),
    ask="""
    By what factor are the estimated odds multiplied when << about.predictor >> rises by << change >>
    << about.unit >>, with $g$ fixed?
    """,
    work=r"""
    Adding $c$ to $x$ adds $c\hat\beta_x$ to the log-odds, so it multiplies the odds by
    $e^{c\hat\beta_x} = \exp(<< change >> \cdot << estimates[1] >>)$, wherever $x$ starts.
    """,
)
def factor(estimates: list[float], change: float) -> float:
    return logistic.odds_ratio(estimates[1], change)


@factor.mistake("That is the factor for one unit. Raise it to the power << change >>.", credit=0.5)
def one_unit(estimates: list[float]) -> float:
    return logistic.odds_ratio(estimates[1])


@factor.mistake(r"Factors multiply: << change >> units give $(e^\beta)^c$, not $c \cdot e^\beta$.")
def adds_factors(estimates: list[float], change: float) -> float:
    return change * logistic.odds_ratio(estimates[1])


@factor.mistake("That is the change in the log-odds. Exponentiate it.")
def change_in_log_odds(estimates: list[float], change: float) -> float:
    return change * estimates[1]


@problem.step(
    Number(decimals=3, proportion=True),
    ask="""
    One << about.case >> has an estimated probability of << baseline >>. Find that of another with the same
    $g$, whose << about.predictor >> is greater by << change >> << about.unit >>.
    """,
    symbol=r"\hat p",
    points=2,
    room=3,
    work=r"""
    The factor acts on odds, not on probabilities. The first << about.case >>'s odds are
    $<< baseline >> / << 1 - baseline >>$, so the second's are
    $<< factor >> \cdot << baseline >> / << 1 - baseline >> = << new_odds >>$. Turn them back:
    $$\hat p = \frac{\text{odds}}{1 + \text{odds}} = \frac{<< new_odds >>}{<< 1 + new_odds >>}.$$
    """,
)
def probability(factor: float, baseline: float) -> float:
    return logistic.probability_from_odds(new_odds(factor, baseline))


@problem.derive
def new_odds(factor: float, baseline: float) -> float:
    return factor * logistic.odds(baseline)


@probability.route
def through_log_odds(estimates: list[float], change: float, baseline: float) -> float:
    return logistic.sigmoid(logistic.log_odds(logistic.logit(baseline), estimates[1], change))


@probability.mistake("An odds ratio multiplies the odds, not the probability.")
def scales_probability(factor: float, baseline: float) -> float:
    return factor * baseline


@probability.mistake("Those are the new odds. Divide them by one plus themselves.", credit=0.5)
def stops_at_odds(new_odds: float) -> float:
    return new_odds


@problem.step(
    Number(decimals=3, positive=True),
    ask="Estimate the odds ratio for << about.group >> against << about.others >>, at the same $x$.",
    symbol=r"\widehat{\mathrm{OR}}",
    room=1,
    work=r"""
    The two log-odds differ only by $\hat\beta_g$, so the ratio of the odds is
    $e^{\hat\beta_g} = e^{<< estimates[2] >>}$.
    """,
)
def odds_ratio(estimates: list[float]) -> float:
    return logistic.odds_ratio(estimates[2])


@odds_ratio.mistake("The ratio is upside down: the odds for $g = 1$ go on top.", credit=0.5)
def upside_down(odds_ratio: float) -> float:
    return 1 / odds_ratio


@odds_ratio.mistake("The coefficient is the logarithm of the odds ratio. Exponentiate it.")
def coefficient(estimates: list[float]) -> float:
    return estimates[2]


@problem.derive
def log_interval(estimates: list[float], errors: list[float]) -> tuple[float, float]:
    return inference.confidence_interval(estimates[2], errors[2], 1.96)


@problem.step(
    Interval(decimals=2),
    ask="""
    Give a 95% confidence interval for the odds ratio of $g = 1$ against $g = 0$. Use the normal critical
    value 1.96.
    """,
    points=2,
    room=3,
    work=r"""
    It is the coefficient that is roughly normal, so find its interval first:
    $<< estimates[2] >> \pm 1.96 \cdot << errors[2] >> = [<< log_interval >>]$. Then exponentiate both ends.
    """,
)
def interval(log_interval: tuple[float, float]) -> list[float]:
    return [logistic.odds_ratio(end) for end in log_interval]


@interval.route
def from_the_ratio(odds_ratio: float, errors: list[float]) -> list[float]:
    return [odds_ratio * logistic.odds_ratio(errors[2], z) for z in (-1.96, 1.96)]


@interval.mistake("That is the interval for the coefficient. Exponentiate both ends.", credit=0.5)
def log_scale(log_interval: tuple[float, float]) -> tuple[float, float]:
    return log_interval


@interval.mistake("The standard error belongs to the coefficient. Add the margin before you exponentiate.")
def margin_on_ratio(odds_ratio: float, errors: list[float]) -> tuple[float, float]:
    return inference.confidence_interval(odds_ratio, errors[2], 1.96)


@problem.step(
    Choice(["higher", "lower", "unclear"]),
    ask="""
    At the same $x$, are the odds for << about.group >> higher or lower than for << about.others >>? Answer
    "unclear" if the difference is not significant at the 5% level.
    """,
    room=0,
    work=r"""
    Equal odds mean a ratio of 1, and the interval
    << {"higher": "lies above", "lower": "lies below", "unclear": "contains"}[conclusion] >> 1. This is about
    association: it does not say what changing $g$ would do.
    """,
)
def conclusion(interval: tuple[float, float]) -> str:
    return "higher" if interval[0] > 1 else "lower" if interval[1] < 1 else "unclear"


@conclusion.figure
def against_one(odds_ratio: float, interval: tuple[float, float]) -> Plot:
    alt = "The estimated odds ratio within its confidence interval, and a dashed line at 1."
    span = 0, 1.15 * max(1, interval[1])
    plot = Plot(alt, "odds ratio", x_range=span, y_range=(-1, 1), y_axis=False, size=(170, 60))
    return plot.line(interval, [0, 0]).points([odds_ratio], [0]).vline(1, dash="dashed")
