from math import log
from typing import NamedTuple

from autograder import Choice, Given, Matrix, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, discriminant, linear, logistic
from autograder.reference.linear import Floats, Plane, Rows

Pair = list[float]


class Story(NamedTuple):
    case: str
    classes: str
    predictors: str


STORIES = {
    "plain": Story("case", "classes 0 and 1", "two predictors"),
    "leaves": Story("leaf", "two species of oak, 0 and 1", "a leaf's length and width in cm"),
    "blood": Story("patient", "healthy (0) and ill (1) patients", "two blood markers in mg/L"),
    "wine": Story("wine", "wines of two regions, 0 and 1", "acidity and residual sugar in g/L"),
}

problem = Problem(
    "lda-log-odds",
    title="LDA's log-odds as a logistic model",
    text=r"""
    Linear discriminant analysis is used to tell apart << about.classes >>, from $x = (x_1, x_2)^T$:
    << about.predictors >>. Class 1 has the prior probability $\pi_1 = << prior >>$. The class means and the
    common covariance matrix are
    $$\mu_0 = << means[0] | column >>, \quad \mu_1 = << means[1] | column >>, \quad
    \Sigma = << covariance >>.$$
    LDA's log-odds have the same form as those of a logistic regression (logs are natural):
    $$\log \frac{P(Y = 1 \mid x)}{P(Y = 0 \mid x)} = \alpha_0 + \alpha_1 x_1 + \alpha_2 x_2.$$
    """,
    defaults={"story": "plain"},
)


def log_odds_plane(means: list[Pair], covariance: list[Pair], prior: float) -> Plane:
    zero, one = (discriminant.plane_discriminant(means[k], covariance, (1 - prior, prior)[k]) for k in (0, 1))
    return one - zero


@problem.draw
def classes(rng: Rng) -> Given:
    first, second = rng.choice([1, 1.5, 2, 2.5, 3], 2).tolist()
    shared = rng.choice([-1, -0.5, 0.5, 1, 1.5])
    require(first * second - shared**2 in (1.25, 2, 2.5, 3.5, 4, 5) and shared**2 < 0.5 * first * second)
    covariance = [[first, shared], [shared, second]]
    start = rng.integers([8, 5], [11, 7])
    means = [start.tolist(), (start + rng.choice([-2, -1, 1, 2], 2)).tolist()]
    prior = rng.choice([0.2, 0.25, 0.3, 0.35, 0.4, 0.6, 0.65, 0.7, 0.75, 0.8])
    plane = log_odds_plane(means, covariance, prior)
    require(all(0.15 < abs(weight) < 2.5 for weight in plane.weights))
    x_new = [round(2 * rng.normal(centre, 1)) / 2 for centre in descriptive.mean_vector(means)]
    require(0.3 < abs(plane(x_new)) < 2.5 and x_new not in means)
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    return {"story": story, "prior": prior, "means": means, "covariance": covariance, "x_new": x_new}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def determinant(covariance: list[Pair]) -> float:
    return linear.determinant(covariance)


@problem.step(
    Matrix(decimals=3),
    ask="Find the inverse of the covariance matrix.",
    symbol=r"\Sigma^{-1}",
    work=r"""
    <% set s = covariance %>Swap the diagonal entries, change the sign of the others, and divide by the
    determinant $<< s[0][0] >> \cdot << s[1][1] >> - << s[0][1] >>^2 = << determinant >>$:
    $$\Sigma^{-1} = \frac{1}{<< determinant >>} << [[s[1][1], -s[0][1]], [-s[1][0], s[0][0]]] >>.$$
    """,
)
def inverse(covariance: list[Pair]) -> Rows:
    return linear.inverse(covariance)


@inverse.mistake("Divide by the determinant.", credit=0.5)
def omits_determinant(inverse: Rows, determinant: float) -> list[Floats]:
    return [linear.scale(row, determinant) for row in inverse]


@inverse.mistake("The inverse of a matrix is not the matrix of its entries' reciprocals.")
def reciprocals(covariance: list[Pair]) -> list[Pair] | None:
    return [[1 / entry for entry in row] for row in covariance] if covariance[0][1] else None


@problem.derive
def gap(means: list[Pair]) -> Floats:
    return linear.subtract(means[1], means[0])


@problem.derive
def midpoint(means: list[Pair]) -> Floats:
    return descriptive.mean_vector(means)


@problem.step(
    Vector(decimals=3),
    ask="Find the two slopes of the log-odds.",
    symbol=r"(\alpha_1, \alpha_2)",
    points=2,
    room=3,
    work=r"""
    The log-odds are $\delta_1(x) - \delta_0(x)$, where
    $\delta_k(x) = x^T \Sigma^{-1} \mu_k - \frac12 \mu_k^T \Sigma^{-1} \mu_k + \log \pi_k$. There is no
    quadratic term, because the classes share $\Sigma$. The terms in $x$ give
    $$\alpha = \Sigma^{-1}(\mu_1 - \mu_0) = << inverse >> << gap | column >>.$$
    """,
)
def slopes(inverse: Rows, gap: Floats) -> Floats:
    return linear.apply(inverse, gap)


@slopes.route
def class_by_class(inverse: Rows, means: list[Pair]) -> Floats:
    return linear.subtract(linear.apply(inverse, means[1]), linear.apply(inverse, means[0]))


@slopes.mistake(r"These are for the log-odds of class 0. Use $\mu_1 - \mu_0$.", credit=0.5)
def other_way(slopes: Floats) -> Floats:
    return linear.scale(slopes, -1)


@slopes.mistake(r"Multiply by $\Sigma^{-1}$, not by $\Sigma$.")
def does_not_invert(covariance: list[Pair], gap: Floats) -> Floats:
    return linear.apply(covariance, gap)


@problem.step(
    Number(decimals=3),
    ask="Find the intercept of the log-odds.",
    symbol=r"\alpha_0",
    points=2,
    room=3,
    work=r"""
    The terms without $x$ give $\alpha_0 = \log(\pi_1 / \pi_0) - \frac12 (\mu_0 + \mu_1)^T \alpha$, so that
    halfway between the means the odds are the prior odds:
    $$\alpha_0 = \log \frac{<< prior >>}{<< 1 - prior >>}
    - \left(<< midpoint[0] >> \cdot << slopes[0] >> + << midpoint[1] >> \cdot << slopes[1] >>\right).$$
    """,
)
def intercept(slopes: Floats, midpoint: Floats, prior: float) -> float:
    return logistic.logit(prior) - linear.dot(midpoint, slopes)


@intercept.route
def from_discriminants(inverse: Rows, means: list[Pair], prior: float) -> float:
    zero, one = (
        discriminant.plane_from_weights(mean, linear.apply(inverse, mean), share)
        for mean, share in zip(means, [1 - prior, prior], strict=True)
    )
    return (one - zero).intercept


@intercept.mistake(r"The log of the prior odds, $\log(\pi_1 / \pi_0)$, is missing.", credit=0.5)
def omits_priors(slopes: Floats, midpoint: Floats, prior: float) -> float | None:
    return None if prior == 0.5 else -linear.dot(midpoint, slopes)


@intercept.mistake(r"The prior odds are upside down. Use $\log(\pi_1 / \pi_0)$.", credit=0.5)
def swaps_priors(slopes: Floats, midpoint: Floats, prior: float) -> float | None:
    return None if prior == 0.5 else log((1 - prior) / prior) - linear.dot(midpoint, slopes)


@problem.derive
def score(intercept: float, slopes: Floats, x_new: Pair) -> float:
    return Plane(intercept, slopes)(x_new)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the posterior probability of class 1 for a new << about.case >> with $x = (<< x_new >>)^T$.",
    symbol=r"P(Y = 1 \mid x)",
    work=r"""
    As in logistic regression, it is $1 / (1 + e^{-z})$, with
    $$z = << intercept >> + << slopes[0] >> \cdot << x_new[0] >> + << slopes[1] >> \cdot << x_new[1] >>
    = << score >>.$$
    """,
)
def posterior(score: float) -> float:
    return logistic.sigmoid(score)


@posterior.mistake("That is the probability of class 0. Check the sign in $e^{-z}$.", credit=0.5)
def other_class(posterior: float) -> float:
    return 1 - posterior


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does LDA predict at $x = (<< x_new >>)^T$?",
    points=0.5,
    room=0,
    work=r"""
    The posterior of class 1 is << "at least" if predicted == "1" else "below" >> 0.5. A logistic regression
    would have a straight boundary too, but usually not the same one: it estimates the coefficients from the
    likelihood of $Y$ given $x$, and does not assume that $x$ is normal within each class.
    """,
)
def predicted(posterior: float) -> int:
    return logistic.classify(posterior)


@predicted.figure
def contours(
    means: list[Pair], covariance: list[Pair], x_new: Pair, intercept: float, slopes: Floats
) -> Plot:
    alt = "A contour of each class's density, the straight boundary, and the new case."
    plot = Plot(alt, "$x_1$", "$x_2$", size=(170, 150))
    for k, mean in enumerate(means):
        plot.ellipse(
            (mean[0], mean[1]), covariance, 1.5, dash="dashed" if k else "dotted", label=f"Class {k}"
        )
    plot.points([x_new[0]], [x_new[1]], names=["new"])
    if not slopes[1]:
        return plot.vline(logistic.boundary(intercept, slopes[0]))
    return plot.abline(*logistic.boundary_line(intercept, slopes))
