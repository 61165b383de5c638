from math import log
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, require
from autograder.reference import bayes
from autograder.reference.linear import Floats


class Story(NamedTuple):
    predictor: str
    unit: str
    classes: tuple[str, str]


STORIES = {
    "calls": Story("the length of a call to a bank", "minutes", ("a routine query", "a complaint")),
    "pumps": Story("the lifetime of a pump", "years", ("a counterfeit", "a genuine pump")),
    "visits": Story("the length of a visit to an online shop", "minutes", ("a window shopper", "a buyer")),
    "wards": Story("the length of a stay in hospital", "days", ("a planned admission", "an emergency")),
}

problem = Problem(
    "bayes-risk",
    title="The Bayes classifier and its risk",
    text=r"""
    Let $X$ be << about.predictor >>, in << about.unit >>. Let $Y = 0$ for << about.classes[0] >> and $Y = 1$
    for << about.classes[1] >>, with $P(Y = 1) = << prior >>$. Within class $k$, $X$ is exponential with mean
    $\mu_k$, where $\mu_0 = << means[0] >>$ and $\mu_1 = << means[1] >>$. So for $x \ge 0$,
    $$f_k(x) = \frac{1}{\mu_k} e^{-x / \mu_k}, \qquad P(X > x \mid Y = k) = e^{-x / \mu_k}.$$
    """,
)


@problem.draw
def classes(rng: Rng) -> Given:
    short = rng.choice([1.5, 2, 2.5, 3, 4, 5])
    means = [short, round(short * rng.uniform(2.8, 6))]
    prior = rng.choice([0.25, 0.3, 0.35, 0.4, 0.45, 0.55, 0.6])
    priors = [1 - prior, prior]
    boundary = bayes.exponential_boundary(means, priors)
    x_new = round(2 * boundary * rng.uniform(0.3, 1.7)) / 2
    require(x_new > 0 and abs(x_new / boundary - 1) > 0.15)
    risk = bayes.risk(priors, bayes.exponential_cutoff_errors(boundary, means))
    claim = round(risk + rng.choice([-1, 1]) * rng.uniform(0.015, 0.05), 2)
    story = str(rng.choice(list(STORIES)))
    return {"story": story, "means": means, "prior": prior, "x_new": x_new, "claim": claim}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def priors(prior: float) -> Floats:
    return 1 - prior, prior


@problem.derive
def densities(x_new: float, means: Floats) -> Floats:
    return tuple(bayes.exponential_density(x_new, mean) for mean in means)


@problem.step(
    Number(decimals=3, proportion=True),
    ask=r"Find $r(<< x_new >>) = P(Y = 1 \mid X = << x_new >>)$.",
    symbol="r(<< x_new >>)",
    points=1.5,
    room=3,
    work=r"""
    The densities there are $f_0 = << densities[0] >>$ and $f_1 = << densities[1] >>$. By Bayes' theorem,
    $$r(x) = \frac{\pi_1 f_1(x)}{\pi_0 f_0(x) + \pi_1 f_1(x)} = \frac{<< prior >> \cdot << densities[1] >>}
    {<< priors[0] >> \cdot << densities[0] >> + << prior >> \cdot << densities[1] >>}.$$
    """,
)
def posterior(priors: Floats, densities: Floats) -> float:
    return bayes.posterior(priors, densities)[1]


@posterior.mistake("Weight each density by its class's prior.")
def unweighted(densities: Floats) -> float:
    return bayes.posterior([1, 1], densities)[1]


@posterior.mistake("That is the probability of class 0.", credit=0.5)
def other_class(posterior: float) -> float:
    return 1 - posterior


@problem.step(
    lambda about: Number(decimals=3, positive=True, unit=about.unit),
    ask="The Bayes classifier predicts class 1 when $x > x^*$. Find $x^*$.",
    symbol="x^*",
    points=2,
    room=4,
    work=r"""
    It predicts class 1 where $\pi_1 f_1(x) > \pi_0 f_0(x)$. Take logs of both sides, and solve for $x$:
    $$x^* = \frac{\log\{\pi_0 \mu_1 / (\pi_1 \mu_0)\}}{1/\mu_0 - 1/\mu_1}
    = \frac{\log(<< priors[0] * means[1] >> / << prior * means[0] >>)}{1/<< means[0] >> - 1/<< means[1] >>}.$$
    """,
)
def boundary(means: Floats, priors: Floats) -> float:
    return bayes.exponential_boundary(means, priors)


@boundary.mistake("The two densities cross there, but each must first be weighted by its prior.", credit=0.5)
def ignores_priors(means: Floats) -> float:
    return bayes.exponential_boundary(means, [1, 1])


@boundary.mistake(r"The factors $1 / \mu_k$ in front of the densities differ, so they do not cancel.")
def drops_constants(means: Floats, priors: Floats) -> float | None:
    return log(priors[0] / priors[1]) / (1 / means[0] - 1 / means[1]) if priors[0] > priors[1] else None


@problem.step(
    Number(decimals=3, proportion=True),
    ask="What is the probability that the Bayes classifier misclassifies a case from class 0?",
    room=1,
    work=r"That happens above the boundary: $P(X > x^* \mid Y = 0) = e^{-<< boundary >> / << means[0] >>}$.",
)
def error_0(boundary: float, means: Floats) -> float:
    return bayes.exponential_cutoff_errors(boundary, means)[0]


@error_0.mistake("That is the chance of being classified correctly. Class 0 is wrong above the boundary.")
def lower_tail(error_0: float) -> float:
    return 1 - error_0


@problem.step(
    Number(decimals=3, proportion=True),
    ask="What is the probability that the Bayes classifier misclassifies a case from class 1?",
    room=1,
    work=r"""
    That happens below the boundary: $P(X \le x^* \mid Y = 1) = 1 - e^{-<< boundary >> / << means[1] >>}$.
    """,
)
def error_1(boundary: float, means: Floats) -> float:
    return bayes.exponential_cutoff_errors(boundary, means)[1]


@error_1.mistake("That is the chance of being classified correctly. Class 1 is wrong below the boundary.")
def upper_tail(error_1: float) -> float:
    return 1 - error_1


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the Bayes risk: the overall probability that the Bayes classifier is wrong.",
    symbol="L(h^*)",
    points=1.5,
    work=r"""
    Weight each class's error rate by how common the class is. That gives the shaded area, which lies under
    the lower of the two curves:
    $$L(h^*) = << priors[0] >> \cdot << error_0 >> + << prior >> \cdot << error_1 >>.$$
    """,
)
def risk(priors: Floats, error_0: float, error_1: float) -> float:
    return bayes.risk(priors, [error_0, error_1])


@risk.mistake("The two error rates are conditional on the class. Weight them by the priors before adding.")
def adds_errors(error_0: float, error_1: float) -> float:
    return error_0 + error_1


@risk.mistake("The classes are not equally common. Weight the error rates by the priors.")
def averages_errors(error_0: float, error_1: float) -> float:
    return (error_0 + error_1) / 2


@risk.figure
def overlap(means: Floats, priors: Floats, boundary: float) -> Plot:
    def heights(x: float) -> Floats:
        return bayes.joint(priors, [bayes.exponential_density(x, mean) for mean in means])

    alt = "Each class's density times its prior. They cross at the boundary; the area under both is shaded."
    end = 3 * abs(boundary)
    plot = Plot(alt, "$x$", "prior × density", x_range=(0, end), size=(190, 130))
    plot.shade(0, end, under=lambda x: min(heights(x)))
    plot.curve(lambda x: heights(x)[0], label="Class 0")
    plot.curve(lambda x: heights(x)[1], dash="dashed", label="Class 1")
    return plot.vline(boundary, dash="dotted")


@problem.step(
    Choice(["yes", "no"]),
    ask="Could some classifier that uses only $X$ have a true error rate of << claim >> or less?",
    room=0,
    work=r"""
    The Bayes risk is the least error rate of any rule based on $X$, however much data it was trained on.
    Here it is << risk | fixed(3) >>, which is << "within" if possible == "yes" else "above" >> that target.
    """,
)
def possible(risk: float, claim: float) -> bool:
    return risk <= claim
