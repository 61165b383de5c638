from math import log
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, require
from autograder.reference import bayes, discriminant, distributions
from autograder.reference.linear import Floats


class Story(NamedTuple):
    predictor: str
    unit: str
    classes: tuple[str, str]
    places: str
    mean: int
    sds: tuple[int, ...]
    direction: int


STORIES = {
    "glucose": Story(
        "fasting blood sugar",
        "mg/dL",
        ("healthy patients", "diabetic patients"),
        "clinics",
        95,
        (12, 15, 18),
        1,
    ),
    "salmon": Story("length", "cm", ("wild salmon", "farmed salmon"), "markets", 62, (4, 5, 6), 1),
    "lungs": Story(
        "peak flow", "L/min", ("healthy children", "asthmatic children"), "clinics", 310, (30, 35, 40), -1
    ),
    "cod": Story("length", "cm", ("offshore cod", "coastal cod"), "harbours", 78, (6, 8, 10), -1),
}

problem = Problem(
    "lda-priors",
    title="How priors move the boundary",
    text=r"""
    LDA is used to tell << about.classes[0] >> (class 0) from << about.classes[1] >> (class 1) by their
    << about.predictor >> $x$, in << about.unit >>. In each class $x$ is normal with standard deviation
    $\sigma = << sd >>$, and the means are $\mu_0 = << means[0] >>$ and $\mu_1 = << means[1] >>$. The rule is
    used at several << about.places >>, which differ only in the prior probability $\pi_1$ of class 1.
    """,
    defaults={"updated": True},
)


@problem.draw
def populations(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    about = STORIES[story]
    sd = int(rng.choice(about.sds))
    first = about.mean + int(rng.integers(-5, 6))
    means = [first, first + about.direction * round(sd * rng.uniform(1.4, 2.4))]
    prior, later = map(float, rng.choice([0.1, 0.15, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8], 2, replace=False))
    boundary = discriminant.lda_boundary(means, sd**2, [1 - prior, prior])
    x_new = round(boundary + rng.choice([-1, 1]) * rng.uniform(0.2, 0.7) * sd)
    require(abs(x_new - sum(means) / 2) > 0.15 * sd)
    return {
        "story": story, "means": means, "sd": sd, "prior": prior, "later": later, "x_new": x_new,
        "updated": bool(rng.integers(3)),
    }  # fmt: skip


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


def in_units(about: Story) -> Number:
    return Number(decimals=2, unit=about.unit)


@problem.step(
    in_units,
    ask=r"Find the decision boundary when $\pi_1 = 0.5$.",
    room=1,
    work=r"""
    With equal priors and equal variances the nearer mean wins, so the boundary is the midpoint
    $(<< means[0] >> + << means[1] >>) / 2$.
    """,
)
def midpoint(means: Floats, sd: float) -> float:
    return discriminant.lda_boundary(means, sd**2, [0.5, 0.5])


@problem.derive
def shift(means: Floats, sd: float, prior: float) -> float:
    return discriminant.lda_boundary(means, sd**2, [1 - prior, prior]) - sum(means) / 2


@problem.step(
    in_units,
    ask=r"Find the decision boundary when $\pi_1 = << prior >>$.",
    symbol="x^*",
    points=2,
    room=4,
    work=r"""
    Set $\delta_0(x) = \delta_1(x)$ and solve:
    $$x^* = \frac{\mu_0 + \mu_1}{2} + \frac{\sigma^2}{\mu_1 - \mu_0} \log\frac{\pi_0}{\pi_1}
    = << midpoint >> + \frac{<< sd >>^2}{<< means[1] - means[0] >>} \log\frac{<< 1 - prior >>}{<< prior >>}.$$
    The boundary moves towards the mean of the rarer class, << 1 if prior < 0.5 else 0 >>, since it now takes
    stronger evidence to predict that class.
    """,
)
def boundary(midpoint: float, shift: float) -> float:
    return midpoint + shift


@boundary.mistake("The boundary moved the wrong way. The commoner class gets the larger region.", credit=0.5)
def swaps_priors(midpoint: float, shift: float) -> float:
    return midpoint - shift


@boundary.mistake(r"The shift has the variance $\sigma^2$ in it, not $\sigma$.", credit=0.5)
def uses_sd(midpoint: float, shift: float, sd: float) -> float:
    return midpoint + shift / sd


@boundary.mistake("Use natural logarithms, not those to base 10.", credit=0.5)
def base_ten(midpoint: float, shift: float) -> float:
    return midpoint + shift / log(10)


@boundary.figure
def curves(about: Story, means: Floats, sd: float, prior: float, midpoint: float, boundary: float) -> Plot:
    alt = "Each class's density times its prior. They cross away from the midpoint, towards the rarer class."
    span = min(means) - 3 * sd, max(means) + 3 * sd
    plot = Plot(alt, f"{about.predictor} ({about.unit})", x_range=span, y_axis=False, size=(190, 130))
    plot.curve(lambda x: (1 - prior) * distributions.normal_density(x, means[0], sd**2), label="$π_0 f_0$")
    plot.curve(
        lambda x: prior * distributions.normal_density(x, means[1], sd**2), dash="dashed", label="$π_1 f_1$"
    )
    return plot.vline(midpoint, dash="dotted", label="midpoint").vline(
        boundary, dash="dashdot", label="$x^*$"
    )


@problem.step(
    Choice(["0", "1"]),
    ask=r"Which class is predicted at $x = << x_new >>$ when $\pi_1 = << prior >>$?",
    room=0,
    work=r"""
    Class 1 is predicted << "above" if means[1] > means[0] else "below" >> the boundary, since it has the
    << "larger" if means[1] > means[0] else "smaller" >> mean. Here
    $<< x_new >> << ">" if x_new > boundary else "<" >> << boundary | fixed(2) >>$.
    """,
)
def predicted(boundary: float, x_new: float, means: Floats) -> int:
    return int((x_new > boundary) == (means[1] > means[0]))


@problem.derive
def densities(x_new: float, means: Floats, sd: float) -> Floats:
    return tuple(distributions.normal_density(x_new, mean, sd**2) for mean in means)


@problem.step(
    Number(decimals=3, proportion=True),
    ask=r"For which prior $\pi_1$ would $x = << x_new >>$ lie exactly on the boundary?",
    symbol=r"\pi_1",
    points=2,
    room=4,
    work=r"""
    On the boundary $(1 - \pi_1) f_0(x) = \pi_1 f_1(x)$: the prior just cancels the evidence. With the two
    normal densities at $x = << x_new >>$,
    $$\pi_1 = \frac{f_0(x)}{f_0(x) + f_1(x)}
    = \frac{<< densities[0] >>}{<< densities[0] >> + << densities[1] >>}.$$
    """,
)
def tipping_prior(x_new: float, means: Floats, sd: float) -> float:
    return discriminant.lda_posterior(x_new, means, sd**2, [0.5, 0.5])[0]


@tipping_prior.route
def from_the_midpoint(x_new: float, midpoint: float, means: Floats, sd: float) -> float:
    return bayes.posterior_from_scores([0, (x_new - midpoint) * (means[1] - means[0]) / sd**2])[0]


@tipping_prior.mistake(r"That is $\pi_0$. Subtract it from 1.", credit=0.5)
def other_prior(tipping_prior: float) -> float:
    return 1 - tipping_prior


@problem.derive
def miss_rates(means: Floats, sd: float, prior: float, later: float) -> list[float]:
    cutoffs = [discriminant.lda_boundary(means, sd**2, [1 - p, p]) for p in (prior, later)]
    return [bayes.normal_cutoff_errors(cutoff, means, [sd, sd])[1] for cutoff in cutoffs]


@problem.step(
    Choice(["rises", "falls", "stays the same"]),
    ask=r"""
    At one of the << about.places >>, $\pi_1$ changes from << prior >> to << later >>, and the boundary is
    << "moved to suit" if updated else "left where it was" >>. What happens to the probability that a case
    from class 1 is misclassified?
    """,
    room=0,
    work=r"""
    <% if updated -%>
    A << "larger" if later > prior else "smaller" >> prior << "widens" if later > prior else "narrows" >>
    class 1's region, while the distribution within the class stays put. The share outside the region goes
    from << miss_rates[0] | percent(1) >>% to << miss_rates[1] | percent(1) >>%. Class 0's error rate moves
    the other way.
    <%- else -%>
    That probability depends only on the boundary and on the distribution within class 1. Neither has
    changed, so it is still << miss_rates[0] | percent(1) >>%. The priors weight the two classes' error rates,
    so it is the overall error rate that moves.
    <%- endif %>
    """,
)
def misses(prior: float, later: float, updated: bool) -> str:
    return "stays the same" if later == prior or not updated else "falls" if later > prior else "rises"
