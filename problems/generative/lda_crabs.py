from statistics import NormalDist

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
from autograder.reference import bayes, descriptive, discriminant
from autograder.reference.linear import Line

Sample = list[float]

problem = Problem(
    "lda-crabs",
    title="Classifying crabs with LDA",
    text=r"""
    A biologist weighs << a | length + b | length >> crabs of two species that look alike. Those of species A
    weigh << a | listed >> kg, and those of species B weigh << b | listed >> kg.

    Use linear discriminant analysis to tell the species apart by weight $x$. Within species $k$, take the
    weight to be normal with mean $\mu_k$ and a variance $\sigma^2$ that is the same for both.
    """,
)


@problem.draw
def crabs(rng: Rng) -> Given:
    sizes = [[2, 3], [3, 4], [3, 5], [2, 4]][rng.integers(4)]
    light = rng.uniform(1.5, 3.5)
    centres = [light, light + rng.uniform(1, 2)]
    rng.shuffle(sizes)
    rng.shuffle(centres)
    a, b = (
        sorted(max(round(2 * weight), 1) / 2 for weight in rng.normal(centre, 0.85, size).tolist())
        for centre, size in zip(centres, sizes, strict=True)
    )
    require(len(set(a)) > 1 and len(set(b)) > 1)
    fit = discriminant.fit_simple_lda([a, b])
    require(0.5 < fit.variance < 1.5 and 0.8 < abs(fit.means[0] - fit.means[1]) < 2.5)
    boundary = fit.boundary
    require(abs(boundary - descriptive.mean(fit.means)) > 0.05 * boundary)  # The priors must matter.
    x_new = round(boundary + (-1) ** rng.integers(2).item() * rng.uniform(0.2, 0.8), 1)
    require(x_new > 0.5 and 0.05 < fit.posterior(x_new)[1] < 0.95)
    return {"a": a, "b": b, "x_new": x_new}


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Estimate the prior probability of species A.",
    symbol=r"\hat\pi_A",
    room=0,
    work=r"""
    A prior is estimated by the species' share of the sample:
    $\hat\pi_A = n_A / n = << a | length >> / << a | length + b | length >>$.
    """,
)
def prior_a(a: Sample, b: Sample) -> float:
    return bayes.class_priors([a, b])[0]


@prior_a.mistake("The species are not equally common here. Use each one's share of the sample.")
def equal_priors() -> float:
    return 0.5


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Estimate the prior probability of species B.",
    symbol=r"\hat\pi_B",
    points=0.5,
    room=0,
    work=r"Likewise, $\hat\pi_B = n_B / n = << b | length >> / << a | length + b | length >>$.",
)
def prior_b(a: Sample, b: Sample) -> float:
    return bayes.class_priors([a, b])[1]


@prior_b.route
def complement(prior_a: float) -> float:
    return 1 - prior_a


@problem.step(
    Number(decimals=3, positive=True, unit="kg"),
    ask="Estimate the mean weight of species A.",
    symbol=r"\hat\mu_A",
    room=0,
    work=r"Average A's weights: $\hat\mu_A = (<< a | join(' + ') >>) / << a | length >>$.",
)
def mean_a(a: Sample) -> float:
    return descriptive.mean(a)


@problem.step(
    Number(decimals=3, positive=True, unit="kg"),
    ask="Estimate the mean weight of species B.",
    symbol=r"\hat\mu_B",
    points=0.5,
    room=0,
    work=r"Likewise, $\hat\mu_B = (<< b | join(' + ') >>) / << b | length >>$.",
)
def mean_b(b: Sample) -> float:
    return descriptive.mean(b)


@problem.derive
def squares(a: Sample, b: Sample, mean_a: float, mean_b: float) -> tuple[float, float]:
    return descriptive.sum_of_squares(a, mean_a), descriptive.sum_of_squares(b, mean_b)


@problem.step(
    Number(decimals=3, positive=True),
    ask="Estimate the common variance without bias.",
    symbol=r"\hat\sigma^2",
    points=2,
    room=4,
    work=r"""
    Add up the squared distances of the crabs from their own species' mean. Two means were estimated, so
    divide by $n - 2$:
    $$\hat\sigma^2 = \frac{\sum_A (x_i - \hat\mu_A)^2 + \sum_B (x_i - \hat\mu_B)^2}{n - 2}
    = \frac{<< squares | join(' + ') >>}{<< a | length + b | length >> - 2} = << variance | frac >>.$$
    """,
)
def variance(a: Sample, b: Sample, mean_a: float, mean_b: float) -> float:
    return discriminant.pooled_variance([a, b], [mean_a, mean_b])


@variance.route
def from_raw_squares(a: Sample, b: Sample, mean_a: float, mean_b: float) -> float:
    raw = descriptive.sum_of_squares(a + b, 0)
    return (raw - len(a) * mean_a**2 - len(b) * mean_b**2) / (len(a + b) - 2)


@variance.mistake("Divide by $n - 2$, not by $n$: two means were estimated.", credit=0.5)
def divides_by_n(a: Sample, b: Sample, squares: Sample) -> float:
    return sum(squares) / len(a + b)


@variance.mistake("Divide by $n - 2$, not by $n - 1$: two means were estimated.", credit=0.5)
def divides_by_n_minus_1(a: Sample, b: Sample, squares: Sample) -> float:
    return sum(squares) / (len(a + b) - 1)


def as_formula(line: Line) -> Expression:
    return Expression.linear(line.intercept, x=line.slope)


@problem.step(
    Formula(["x"], decimals=3),
    ask="""
    Write the discriminant function of species A, which is linear in $x$. Leave out every term of its
    formula that is the same for both species.
    """,
    symbol=r"\hat\delta_A(x)",
    points=1.5,
    work=r"""
    Take the log of prior times density, and drop the terms that both species share:
    $$\hat\delta_A(x) = \frac{\hat\mu_A}{\hat\sigma^2} x - \frac{\hat\mu_A^2}{2\hat\sigma^2} + \log\hat\pi_A
    = \frac{<< mean_a >>}{<< variance >>} x - \frac{<< mean_a >>^2}{2 \cdot << variance >>}
    + \log << prior_a >>.$$
    """,
)
def delta_a(mean_a: float, variance: float, prior_a: float) -> Expression:
    return as_formula(discriminant.linear_discriminant(mean_a, variance, prior_a))


@delta_a.mistake(r"The term $\log\hat\pi_A$ is missing.", credit=0.5)
def omits_prior_a(mean_a: float, variance: float) -> Expression:
    return as_formula(discriminant.linear_discriminant(mean_a, variance, 1))


@problem.step(
    Formula(["x"], decimals=3),
    ask="Do the same for species B.",
    symbol=r"\hat\delta_B(x)",
    work=r"""
    $$\hat\delta_B(x) = \frac{<< mean_b >>}{<< variance >>} x - \frac{<< mean_b >>^2}{2 \cdot << variance >>}
    + \log << prior_b >>.$$
    """,
)
def delta_b(mean_b: float, variance: float, prior_b: float) -> Expression:
    return as_formula(discriminant.linear_discriminant(mean_b, variance, prior_b))


@delta_b.mistake(r"The term $\log\hat\pi_B$ is missing.", credit=0.5)
def omits_prior_b(mean_b: float, variance: float) -> Expression:
    return as_formula(discriminant.linear_discriminant(mean_b, variance, 1))


@problem.derive
def lead(delta_a: Expression, delta_b: Expression) -> Line:
    """By how much B's discriminant exceeds A's: the log-odds of B."""
    return Line(delta_b.constant - delta_a.constant, delta_b.coefficient("x") - delta_a.coefficient("x"))


@problem.step(
    Number(decimals=3, unit="kg"),
    ask="At what weight are the two species equally probable?",
    symbol="x^*",
    points=1.5,
    work=r"""
    There the two discriminants are equal, so solve
    $\hat\delta_B(x) - \hat\delta_A(x) = << lead.slope >> x + << lead.intercept >> = 0$. The boundary is not at
    the midpoint of the means unless the priors are equal: it moves towards the rarer species.
    """,
)
def boundary(lead: Line) -> float:
    return lead.reaches(0)


@boundary.route
def from_estimates(mean_a: float, mean_b: float, variance: float, prior_a: float, prior_b: float) -> float:
    return discriminant.lda_boundary([mean_a, mean_b], variance, [prior_a, prior_b])


@boundary.mistake("The midpoint of the means is the boundary only when the priors are equal.")
def midpoint(mean_a: float, mean_b: float) -> float:
    return (mean_a + mean_b) / 2


@boundary.figure
def densities(
    a: Sample, b: Sample, mean_a: float, mean_b: float, variance: float, prior_a: float, boundary: float
) -> Plot:
    sd = variance**0.5
    span = min(mean_a, mean_b) - 3 * sd, max(mean_a, mean_b) + 3 * sd
    alt = "Each species' normal density times its prior. The curves cross at the boundary."
    plot = Plot(alt, "weight (kg)", "prior × density", x_range=span, size=(190, 130))
    density_a, density_b = NormalDist(mean_a, sd).pdf, NormalDist(mean_b, sd).pdf
    plot.curve(lambda x: prior_a * density_a(x), label="A")
    plot.curve(lambda x: (1 - prior_a) * density_b(x), dash="dashed", label="B")
    return plot.vline(boundary, dash="dotted")


@problem.step(
    Region(decimals=3, unit="kg"),
    ask="For which weights $x$ does the rule predict species A?",
    room=0,
    work=r"""
    The rule predicts A where $\hat\delta_A(x) > \hat\delta_B(x)$. Species A is the
    << "lighter" if mean_a < mean_b else "heavier" >> one, so that is
    << "below" if mean_a < mean_b else "above" >> the boundary.
    """,
)
def region_a(boundary: float, mean_a: float, mean_b: float) -> Intervals:
    return Intervals.below(boundary) if mean_a < mean_b else Intervals.above(boundary)


@region_a.route
def from_discriminants(lead: Line) -> Intervals:
    return Intervals.below(lead.reaches(0)) if lead.slope > 0 else Intervals.above(lead.reaches(0))


@problem.step(
    Choice(["A", "B"]),
    ask="A new crab weighs << x_new >> kg. Which species does the rule predict?",
    points=0.5,
    work=r"""
    Its weight lies << "inside" if species == "A" else "outside" >> the region for A. As a check,
    $\hat\delta_A(<< x_new >>) = << delta_a(x=x_new) | fixed(3) >>$ and
    $\hat\delta_B(<< x_new >>) = << delta_b(x=x_new) | fixed(3) >>$.
    """,
)
def species(region_a: Intervals, x_new: float) -> str:
    return "A" if x_new in region_a else "B"


@species.route
def larger_discriminant(lead: Line, x_new: float) -> str:
    return "B" if lead(x_new) > 0 else "A"


@problem.step(
    Number(decimals=3, proportion=True),
    ask="What is the posterior probability that this crab is of species B?",
    symbol=r"\hat P(B \mid x)",
    points=1.5,
    work=r"""
    The difference of the discriminants is the log-odds of B, here $<< lead(x_new) >>$. So
    $$\hat P(B \mid x = << x_new >>) = \frac{e^{\hat\delta_B}}{e^{\hat\delta_A} + e^{\hat\delta_B}}
    = \frac{1}{1 + e^{<< -lead(x_new) >>}}.$$
    """,
)
def posterior_b(lead: Line, x_new: float) -> float:
    return bayes.posterior_from_scores([0, lead(x_new)])[1]


@posterior_b.route
def by_bayes_theorem(
    x_new: float, mean_a: float, mean_b: float, variance: float, prior_a: float, prior_b: float
) -> float:
    return discriminant.lda_posterior(x_new, [mean_a, mean_b], variance, [prior_a, prior_b])[1]


@posterior_b.mistake("That is the probability of species A. Subtract it from 1.", credit=0.5)
def other_species(posterior_b: float) -> float:
    return 1 - posterior_b
