from typing import NamedTuple

from autograder import (
    Choice,
    Expression,
    Formula,
    Given,
    Intervals,
    Number,
    Plot,
    Problem,
    Region,
    Rng,
    require,
)
from autograder.reference import logistic
from autograder.reference.linear import Line, Plane

Pair = list[float]


class Story(NamedTuple):
    event: str
    first: str
    second: str
    signs: tuple[int, int]
    unit: str = ""
    """That of the second predictor."""


STORIES = {
    "plain": Story("a case is in class 1", "the first predictor", "the second", (1, 1)),
    "exam": Story("a student passes an exam", "the hours of revision", "the hours of sleep", (1, 1), "hours"),
    "frost": Story("frost forms", "the wind speed in m/s", "the temperature at dusk in °C", (-1, -1), "°C"),
    "fire": Story("a grass fire spreads", "the wind speed in m/s", "the week's rain in mm", (1, -1), "mm"),
    "shop": Story(
        "a household orders from a shop again",
        "its last wait in days",
        "its rating of the shop out of 10",
        (-1, 1),
    ),
}

problem = Problem(
    "logistic-boundary",
    title="A decision boundary in two predictors",
    text=r"""
    Let $Y = 1$ if << about.event >>. Let $x_1$ be << about.first >>, and $x_2$ << about.second >>. A
    logistic regression for $p = P(Y = 1 \mid x_1, x_2)$ gives
    $$\log \frac{\hat p}{1 - \hat p} = << intercept >> + << slopes[0] >> x_1 + << slopes[1] >> x_2.$$
    The classifier predicts $Y = 1$ when $\hat p \ge << threshold >>$. Logs are natural.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def model(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    slopes = (rng.choice(range(3, 13), 2, replace=False) / 10 * STORIES[story].signs).tolist()
    require(abs(slopes[0]) != 1 and abs(slopes[1]) not in (0.3, 1))
    intercept = round(-Plane(0, tuple(slopes))(rng.uniform(4, 7, 2).tolist()), 1)
    threshold = rng.choice([0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8])
    line = logistic.boundary_line(intercept, slopes, threshold)
    fixed, x1 = rng.choice(range(2, 10), 2, replace=False).tolist()
    x2 = round(line(x1) + rng.choice([-1, 1]) * rng.uniform(0.9, 2.2))
    require(abs(intercept) > 0.4 and 2 < line(fixed) < 9 and 2 <= x2 <= 10)
    require(abs(Plane(intercept, tuple(slopes))([x1, x2])) > 0.15)
    coefficients = {"intercept": intercept, "slopes": slopes}
    return {"story": story, **coefficients, "threshold": threshold, "fixed": fixed, "x_new": [x1, x2]}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    Number(decimals=3),
    ask="What are the log-odds on the decision boundary?",
    symbol="c",
    room=1,
    work=r"""
    On the boundary $\hat p$ equals the threshold, so $c = \log(<< threshold >> / << 1 - threshold >>)$.
    """,
)
def cutoff(threshold: float) -> float:
    return logistic.logit(threshold)


@cutoff.mistake("Those are the odds. Take their logarithm.", credit=0.5)
def odds(threshold: float) -> float:
    return logistic.odds(threshold)


def as_formula(line: Line) -> Expression:
    return Expression.linear(line.intercept, x1=line.slope)


@problem.step(
    Formula(["x1"], decimals=2),
    ask="Write the decision boundary as a line that gives $x_2$ in terms of $x_1$.",
    symbol="x_2",
    points=2,
    room=3,
    work=r"""
    Set the log-odds equal to $c$ and solve for $x_2$:
    $$x_2 = \frac{c - \hat\beta_0 - \hat\beta_1 x_1}{\hat\beta_2}
    = \frac{<< cutoff >> + << -intercept >> + << -slopes[0] >> x_1}{<< slopes[1] >>}.$$
    Another threshold would shift this line, but not turn it.
    """,
)
def boundary(intercept: float, slopes: Pair, cutoff: float) -> Expression:
    return as_formula(Plane(intercept, tuple(slopes)).contour(cutoff))


@boundary.mistake(r"That is where $\hat p = 0.5$, but the threshold is << threshold >>.", credit=0.5)
def assumes_one_half(intercept: float, slopes: Pair, threshold: float) -> Expression | None:
    return None if threshold == 0.5 else as_formula(logistic.boundary_line(intercept, slopes))


@boundary.mistake("Divide the whole right-hand side by the coefficient of $x_2$.")
def does_not_divide(intercept: float, slopes: Pair, cutoff: float) -> Expression:
    return as_formula(Line(cutoff - intercept, -slopes[0]))


@boundary.mistake("The term in $x_1$ changes sign when it crosses to the other side.", credit=0.5)
def keeps_sign(intercept: float, slopes: Pair, cutoff: float) -> Expression:
    return as_formula(Line((cutoff - intercept) / slopes[1], slopes[0] / slopes[1]))


def side(edge: float, slope: float) -> Intervals:
    return Intervals.above(edge) if slope > 0 else Intervals.below(edge)


@problem.step(
    lambda about: Region("x2", decimals=2, unit=about.unit),
    ask="When $x_1 = << fixed >>$, for which values of $x_2$ does the classifier predict $Y = 1$?",
    points=1.5,
    work=r"""
    There the boundary is at $x_2 = << boundary.constant >> + << boundary.coefficient("x1") >> \cdot
    << fixed >>$. The coefficient of $x_2$ is << "positive" if slopes[1] > 0 else "negative" >>, so $\hat p$
    exceeds the threshold << "above" if slopes[1] > 0 else "below" >> the line.
    """,
)
def region(boundary: Expression, fixed: float, slopes: Pair) -> Intervals:
    return side(boundary(x1=fixed), slopes[1])


@region.route
def from_the_model(intercept: float, slopes: Pair, fixed: float, cutoff: float) -> Intervals:
    return side(Plane(intercept, tuple(slopes)).contour(cutoff)(fixed), slopes[1])


@problem.derive
def score(intercept: float, slopes: Pair, x_new: Pair) -> float:
    return Plane(intercept, tuple(slopes))(x_new)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Estimate the probability of $Y = 1$ at $x_1 = << x_new[0] >>$, $x_2 = << x_new[1] >>$.",
    symbol=r"\hat p",
    work=r"""
    The log-odds are $z = << intercept >> + << slopes[0] >> \cdot << x_new[0] >> + << slopes[1] >> \cdot
    << x_new[1] >> = << score >>$, and $\hat p = 1 / (1 + e^{-z})$.
    """,
)
def probability(score: float) -> float:
    return logistic.sigmoid(score)


@probability.mistake("That is the probability of $Y = 0$. Check the sign in $e^{-z}$.", credit=0.5)
def other_class(probability: float) -> float:
    return 1 - probability


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does the classifier predict at $x_1 = << x_new[0] >>$, $x_2 = << x_new[1] >>$?",
    points=0.5,
    room=0,
    work=r"""
    Compare with the threshold: $<< probability | fixed(3) >> << "\\ge" if predicted == "1" else "<" >>
    << threshold >>$. In the figure, class 1 is predicted on the shaded side of the boundary.
    """,
)
def predicted(probability: float, threshold: float) -> int:
    return logistic.classify(probability, threshold)


@predicted.route
def by_its_side(boundary: Expression, slopes: Pair, x_new: Pair) -> int:
    return int((x_new[1] - boundary(x1=x_new[0])) * slopes[1] >= 0)


@predicted.figure
def sides(boundary: Expression, slopes: Pair, x_new: Pair) -> Plot:
    xs, ys = ((min(0, x - 1), max(10, x + 1)) for x in x_new)
    ends = [boundary(x1=x) for x in xs]
    far = max(*ys, *ends) if slopes[1] > 0 else min(*ys, *ends)
    alt = "The straight boundary, with the side of class 1 shaded, and the new case."
    plot = Plot(alt, "$x_1$", "$x_2$", x_range=xs, y_range=ys, size=(170, 140))
    plot.polygon([*xs, *reversed(xs)], [*ends, far, far], grey=0.15, dash="none").line(xs, ends)
    return plot.points([x_new[0]], [x_new[1]], names=["new"])
