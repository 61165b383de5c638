from math import log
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
from autograder.reference import bayes, discriminant, distributions
from autograder.reference.discriminant import Parabola
from autograder.reference.linear import Floats


class Story(NamedTuple):
    predictor: str
    unit: str
    classes: tuple[str, str]


# Each predictor can be negative, so that a region needs no lower limit.
STORIES = {
    "parts": Story("a rod's deviation from its target length", "mm", ("machine A", "machine B")),
    "frost": Story("the temperature on a winter morning", "°C", ("westerly wind", "easterly wind")),
    "shares": Story("a share's daily return", "percent", ("a technology share", "a mining share")),
    "clocks": Story("the time that a watch gains in a day", "seconds", ("a genuine watch", "a copy")),
}

problem = Problem(
    "qda-region",
    title="QDA's decision region with one predictor",
    text=r"""
    Let $x$ be << about.predictor >>, in << about.unit >>. Within each of two classes $x$ is normal:

    << table(zip(["0: " ~ about.classes[0], "1: " ~ about.classes[1]], priors, means, variances),
             header=["Class $k$", "Prior $\\pi_k$", "Mean $\\mu_k$", "Variance $\\sigma_k^2$"]) >>

    QDA predicts the class with the larger discriminant $\delta_k(x) = \log\{\sqrt{2\pi} \, \pi_k f_k(x)\}$,
    where $f_k$ is the class's density.
    """,
)


@problem.draw
def classes(rng: Rng) -> Given:
    narrow = rng.choice([0.25, 0.5, 0.8, 2])
    variances = rng.permutation([narrow, rng.choice([v for v in (2, 2.5, 4, 5, 8) if v >= 2.5 * narrow])])
    means = rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], 2, replace=False)
    prior = rng.choice([0.3, 0.35, 0.4, 0.45, 0.55, 0.6, 0.65, 0.7])
    priors = [1 - prior, prior]
    ends = Intervals.union(discriminant.qda_region(means.tolist(), variances.tolist(), priors)).boundaries
    require(len(ends) == 2 and 1.5 < ends[1] - ends[0] < 8)
    inner = min(ends, key=lambda end: abs(end - means.mean()))
    x_new = round(inner + rng.choice([-1, 1]) * rng.uniform(0.3, 0.7) * narrow**0.5, 1)
    story = str(rng.choice(list(STORIES)))
    return {"story": story, "priors": priors, "means": means, "variances": variances, "x_new": x_new}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


def discriminant_of(k: int, means: Floats, variances: Floats, priors: Floats, plus: float = 0) -> Expression:
    a, b, c = discriminant.parabola_discriminant(means[k], variances[k], priors[k])
    return Expression.polynomial("x", c + plus, b, a)


def as_parabola(delta: Expression) -> Parabola:
    return Parabola(delta.coefficient("x", 2), delta.coefficient("x"), delta.constant)


@problem.step(
    Formula(["x"], decimals=4),
    ask=r"Multiply out $\delta_0(x)$ as a quadratic in $x$.",
    symbol=r"\delta_0(x)",
    points=1.5,
    room=3,
    work=r"""
    The variances differ, so neither the $x^2$ term nor the variance's logarithm can be dropped. Expand
    $$\delta_0(x) = -\tfrac12 \log\sigma_0^2 - \frac{(x - \mu_0)^2}{2\sigma_0^2} + \log\pi_0
    = -\tfrac12 \log << variances[0] >> - \frac{(x + << -means[0] >>)^2}{2 \cdot << variances[0] >>}
    + \log << priors[0] >>.$$
    """,
)
def delta_0(means: Floats, variances: Floats, priors: Floats) -> Expression:
    return discriminant_of(0, means, variances, priors)


@delta_0.mistake(r"The term $-\frac12 \log\sigma_0^2$ is missing.", credit=0.5)
def omits_variance_0(means: Floats, variances: Floats, priors: Floats) -> Expression:
    return discriminant_of(0, means, variances, priors, plus=log(variances[0]) / 2)


@delta_0.mistake(r"The term $\frac12 \log\sigma_0^2$ is subtracted, not added.", credit=0.5)
def adds_variance_0(means: Floats, variances: Floats, priors: Floats) -> Expression:
    return discriminant_of(0, means, variances, priors, plus=log(variances[0]))


@problem.step(
    Formula(["x"], decimals=4),
    ask=r"Do the same for $\delta_1(x)$.",
    symbol=r"\delta_1(x)",
    room=3,
    work=r"""
    With class 1's parameters, expand
    $$\delta_1(x) = -\tfrac12 \log << variances[1] >>
    - \frac{(x + << -means[1] >>)^2}{2 \cdot << variances[1] >>} + \log << priors[1] >>.$$
    """,
)
def delta_1(means: Floats, variances: Floats, priors: Floats) -> Expression:
    return discriminant_of(1, means, variances, priors)


@delta_1.mistake(r"The term $-\frac12 \log\sigma_1^2$ is missing.", credit=0.5)
def omits_variance_1(means: Floats, variances: Floats, priors: Floats) -> Expression:
    return discriminant_of(1, means, variances, priors, plus=log(variances[1]) / 2)


@delta_1.mistake(r"The term $\frac12 \log\sigma_1^2$ is subtracted, not added.", credit=0.5)
def adds_variance_1(means: Floats, variances: Floats, priors: Floats) -> Expression:
    return discriminant_of(1, means, variances, priors, plus=log(variances[1]))


@problem.derive
def lead(delta_0: Expression, delta_1: Expression) -> Parabola:
    """By how much class 1's discriminant exceeds class 0's: the log-odds of class 1."""
    return as_parabola(delta_1) - as_parabola(delta_0)


@problem.step(
    Region(decimals=2),
    ask="For which $x$ does QDA predict class 1?",
    points=3,
    room=5,
    work=r"""
    It predicts class 1 where $\delta_1(x) - \delta_0(x) > 0$:
    $$<< lead.a >> x^2 + << lead.b >> x + << lead.c >> > 0.$$
    <% if lead.roots() | length == 2 %>The quadratic formula gives the roots << lead.roots() | listed >>. The
    parabola opens << "upwards" if lead.a > 0 else "downwards" >>, so it is positive
    << "outside" if lead.a > 0 else "between" >> them. The class with the larger variance wins in both tails,
    which no LDA rule can do.<% endif %>
    """,
)
def region(lead: Parabola) -> Intervals:
    return Intervals.union(lead.positive_region())


@region.mistake("That is the region for class 0. Try one point to see which side is which.", credit=0.5)
def other_side(region: Intervals) -> Intervals:
    return ~region


@region.mistake("That is one of two boundaries. The quadratic has another root.", credit=0.25)
def inner_root_only(region: Intervals, means: Floats) -> Intervals | None:
    if len(region.boundaries) != 2:
        return None
    inner = min(region.boundaries, key=lambda end: abs(end - sum(means) / 2))
    return Intervals.above(inner) if means[1] > means[0] else Intervals.below(inner)


@region.figure
def curves(means: Floats, variances: Floats, priors: Floats, region: Intervals) -> Plot:
    def height(k: int, x: float) -> float:
        return priors[k] * distributions.normal_density(x, means[k], variances[k])

    marks, reach = [*means, *region.boundaries], 1.5 * max(variances) ** 0.5
    low, high = min(marks) - reach, max(marks) + reach
    alt = "Each class's density times its prior. The region where class 1's curve is the higher is shaded."
    plot = Plot(alt, "$x$", "prior × density", x_range=(low, high), size=(190, 130))
    for start, stop in region.pieces:
        plot.shade(max(start, low), min(stop, high), grey=0.12)
    plot.curve(lambda x: height(0, x), label="Class 0")
    return plot.curve(lambda x: height(1, x), dash="dashed", label="Class 1")


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does QDA predict at $x = << x_new >>$?",
    room=0,
    work="That point lies << 'inside' if predicted == '1' else 'outside' >> the region for class 1.",
)
def predicted(region: Intervals, x_new: float) -> int:
    return int(x_new in region)


@predicted.route
def larger_discriminant(lead: Parabola, x_new: float) -> int:
    return int(lead(x_new) > 0)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the posterior probability of class 1 at $x = << x_new >>$.",
    points=1.5,
    work=r"""
    The log-odds of class 1 are $\delta_1(x) - \delta_0(x) = << lead(x_new) >>$, so
    $$P(Y = 1 \mid x) = \frac{e^{\delta_1}}{e^{\delta_0} + e^{\delta_1}}
    = \frac{1}{1 + e^{<< -lead(x_new) >>}}.$$
    """,
)
def posterior(lead: Parabola, x_new: float) -> float:
    return bayes.posterior_from_scores([0, lead(x_new)])[1]


@posterior.mistake("That is the probability of class 0.", credit=0.5)
def other_class(posterior: float) -> float:
    return 1 - posterior
