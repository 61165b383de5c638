from collections.abc import Sequence
from math import exp, sqrt

from autograder import Choice, Given, Plot, Problem, Rng, Vector, require
from autograder.reference import bayes, descriptive, distributions, linear, naive_bayes
from autograder.reference.linear import Floats, Rows
from autograder.reference.naive_bayes import GaussianFit

# Each story has typical values of its two predictors.
STORIES = {
    "plain": ("These are the predictors $x$ of the training cases in each class.", (10, 10)),
    "penguins": (
        "A survey records $x$ = (bill length, bill depth) in mm for two species of penguin.",
        (43, 18),
    ),
    "wheat": ("A mill measures $x$ = (protein, moisture) in percent for two grades of wheat.", (13, 12)),
    "runners": ("A coach records $x$ = (age in years, resting pulse per minute) for two squads.", (25, 56)),
}

problem = Problem(
    "naive-bayes-gaussian",
    title="Gaussian naive Bayes",
    text=r"""
    << setting >>
    <% for group in samples %><% set k = loop.index0 %>
    - Class << k >>: <% for member in group %>(<< member >>)<< "." if loop.last else ", " >><% endfor %>
    <%- if k %> The predictors have means (<< fit.means[k] >>) and variances (<< fit.variances[k] >>).
    <%- endif %><% endfor %>

    Naive Bayes takes the predictors to be independent and normal within each class. Estimate priors by the
    classes' shares of the cases, and variances with the divisor $n_k - 1$. A new case has
    $x = (<< x_new >>)$. List the classes in order from 0. If classes tie, predict the first.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def measurements(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)[1:]))
    centre, gap = STORIES[story][1] + rng.integers(-1, 2, 2), rng.choice([-3, -2, 2, 3], 2)
    x, y = [], []
    for k, size in enumerate(rng.permutation([3, 5])):
        # Differences around a cycle sum to zero, so the means are whole.
        steps = rng.integers(0, 4, (size, 2))
        deviations = steps - steps[[*range(1, size), 0]]
        require(((deviations**2).sum(axis=0) > 1.2 * (size - 1)).all())
        x += (centre + k * gap + deviations).tolist()
        y += [k] * size
    x_new = (centre + gap / 2 + rng.uniform(-2, 2, 2)).round().astype(int).tolist()
    require(x_new not in x and 0.58 < max(naive_bayes.fit_gaussian(x, y).posterior(x_new)) < 0.95)
    return {"story": story, "x": x, "y": y, "x_new": x_new}


@problem.derive
def setting(story: str) -> str:
    return STORIES[story][0]


@problem.derive
def fit(x: Rows, y: list[int]) -> GaussianFit:
    return naive_bayes.fit_gaussian(x, y)


@problem.derive
def samples(x: Rows, y: list[int]) -> Sequence[Rows]:
    return descriptive.by_class(x, y)


@problem.derive
def columns(samples: Sequence[Rows]) -> Rows:
    return linear.transpose(samples[0])


@problem.step(
    Vector(decimals=3),
    ask="Estimate the mean of each predictor in class 0.",
    symbol=r"\hat\mu_{0j}",
    room=1,
    work=r"""
    The predictors' totals are << columns | map("sum") | listed >>. Divide by
    $n_0 = << samples[0] | length >>$.
    """,
)
def means_0(fit: GaussianFit) -> Floats:
    return fit.means[0]


@problem.derive
def squares(columns: Rows, means_0: Floats) -> Floats:
    return tuple(map(descriptive.sum_of_squares, columns, means_0))


@problem.step(
    Vector(decimals=3, positive=True),
    ask="Estimate the variance of each predictor in class 0.",
    symbol=r"\hat\sigma_{0j}^2",
    points=1.5,
    room=3,
    work=r"""
    The squared deviations from the means add up to << squares | listed >>. Divide by
    $n_0 - 1 = << samples[0] | length - 1 >>$. Independence means that no covariances are needed.
    """,
)
def variances_0(columns: Rows, means_0: Floats) -> Floats:
    return tuple(map(descriptive.variance, columns, means_0))


@variances_0.mistake("Divide by $n_0 - 1$, not by $n_0$.", credit=0.5)
def divides_by_n(squares: Floats, samples: Sequence[Rows]) -> Floats:
    return linear.scale(squares, 1 / len(samples[0]))


@variances_0.mistake("Those are the standard deviations. Square them.", credit=0.5)
def standard_deviations(variances_0: Floats) -> Floats:
    return tuple(map(sqrt, variances_0))


@problem.step(
    Vector(sigfigs=3),
    ask="Evaluate each predictor's estimated density in class 0 at the new case.",
    symbol=r"\hat f_{0j}(x_j)",
    points=2,
    room=3,
    work=r"""
    Each predictor has a normal density of its own:
    <% for value, mean, variance in zip(x_new, means_0, variances_0) %>
    $$\hat f_{0,<< loop.index >>} = \frac{1}{\sqrt{2\pi \cdot << variance >>}}
    \exp\left(-\frac{(<< value >> - << mean >>)^2}{2 \cdot << variance >>}\right)$$
    <% endfor %>
    """,
)
def densities_0(x_new: Floats, means_0: Floats, variances_0: Floats) -> Floats:
    return tuple(map(distributions.normal_density, x_new, means_0, variances_0))


@densities_0.mistake(r"The factor $1 / \sqrt{2\pi\sigma^2}$ is missing.", credit=0.5)
def omits_constant(x_new: Floats, means_0: Floats, variances_0: Floats) -> list[float]:
    return [exp(-((x - m) ** 2) / (2 * v)) for x, m, v in zip(x_new, means_0, variances_0, strict=True)]


@densities_0.mistake("The variance was used as if it were the standard deviation.", credit=0.5)
def variance_as_sd(x_new: Floats, means_0: Floats, variances_0: Floats) -> Floats:
    return tuple(map(distributions.normal_density, x_new, means_0, [v * v for v in variances_0]))


@densities_0.figure
def first_predictor(fit: GaussianFit, x_new: Floats) -> Plot | None:
    if len(fit.priors) != 2:
        return None
    (first, second), (spread_0, spread_1) = (linear.transpose(rows)[0] for rows in (fit.means, fit.variances))
    reach = 3 * sqrt(max(spread_0, spread_1))
    span = min(first, second, x_new[0]) - reach, max(first, second, x_new[0]) + reach
    alt = "The first predictor's normal density in each class, with a line at the new case."
    plot = Plot(alt, "$x_1$", "density", x_range=span, size=(180, 125))
    plot.curve(lambda x: distributions.normal_density(x, first, spread_0), label="Class 0")
    plot.curve(lambda x: distributions.normal_density(x, second, spread_1), dash="dashed", label="Class 1")
    return plot.vline(x_new[0], dash="dotted")


@problem.derive
def other_densities(fit: GaussianFit, x_new: Floats) -> Rows:
    return tuple(tuple(map(exp, row)) for row in fit.log_likelihoods(x_new)[1:])


@problem.derive
def densities(densities_0: Floats, other_densities: Rows) -> Rows:
    return densities_0, *other_densities


@problem.step(
    Vector(sigfigs=3),
    ask=r"For each class, find the prior times the joint density at the new case, $\hat\pi_k \hat f_k(x)$.",
    points=2,
    room=5,
    work=r"""
    Find the other densities in the same way. By independence, a class's joint density is their product:
    <% for row in densities %>
    - Class << loop.index0 >>:
      $\frac{<< samples[loop.index0] | length >>}{<< y | length >>} \cdot << row | join(" \\cdot ") >>$.
    <%- endfor %>
    """,
)
def scores(fit: GaussianFit, densities: Rows) -> Floats:
    return tuple(map(naive_bayes.score, fit.priors, densities))


@scores.mistake("Multiply each joint density by its class's prior.", credit=0.5)
def omits_priors(densities: Rows) -> list[float]:
    return [naive_bayes.score(1, row) for row in densities]


@scores.mistake("The densities of independent predictors are multiplied, not added.")
def adds_densities(fit: GaussianFit, densities: Rows) -> Floats:
    return bayes.joint(fit.priors, [sum(row) for row in densities])


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="What is the posterior probability of each class for the new case?",
    points=1.5,
    work=r"""
    By Bayes' theorem, divide each $\hat\pi_k \hat f_k(x)$ by their sum<% if scores | sum %>,
    $<< scores | join(" + ") >> = << scores | sum >>$.
    <% else %>. The products are too small to store here, so work with their logarithms.<% endif %>
    """,
)
def posterior(fit: GaussianFit, x_new: Floats, means_0: Floats, variances_0: Floats) -> Floats:
    # Far in the tails the products underflow, so the key does not go through them.
    own = GaussianFit(fit.priors, (means_0, *fit.means[1:]), (variances_0, *fit.variances[1:]))
    return own.posterior(x_new)


@posterior.route
def from_scores(scores: Floats) -> Floats:
    return descriptive.proportions(scores)


@posterior.mistake("Those are the numerators. Divide by their sum, so that the posteriors add up to 1.")
def unnormalized(scores: Floats) -> Floats:
    return scores


@problem.step(
    lambda samples: Choice(list(map(str, range(len(samples))))),
    ask="Which class does naive Bayes predict for the new case?",
    room=0,
    work="It picks the most probable class, whose posterior is << posterior | max | fixed(3) >>.",
)
def predicted(posterior: Floats) -> int:
    return bayes.most_probable(posterior)
