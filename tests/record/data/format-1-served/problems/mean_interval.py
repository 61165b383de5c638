from math import sqrt

from autograder import Choice, Given, Interval, Number, Problem, Rng, require
from autograder.reference import descriptive, distributions

problem = Problem(
    "mean-interval",
    title="A confidence interval for a mean",
    text=r"""
    Bags of flour are labelled << label >> g. A sample of bags weighs << weights | listed >> g.
    Weights are normal, with a known standard deviation of $\sigma = << sigma >>$ g.
    """,
)


@problem.draw
def bags(rng: Rng) -> Given:
    label, sigma = rng.choice([500, 750, 1000]), rng.integers(4, 10)
    weights = rng.normal(label - 0.8 * sigma, sigma, size=6).round()
    require(len(set(weights)) == 6)
    return {"label": label, "sigma": sigma, "weights": weights}


@problem.step(
    Number(decimals=2, unit="g"),
    ask="Find the sample mean.",
    symbol=r"\bar x",
    work=r"$\bar x = << weights | sum >> / << weights | length >>$.",
)
def mean(weights: list[float]) -> float:
    return descriptive.mean(weights)


@problem.step(
    Number(decimals=2, positive=True, unit="g"),
    ask="Find its standard error.",
    work=r"A mean varies less than one bag does: $\sigma / \sqrt n = << sigma >> / \sqrt<< weights | length >>$.",
)
def error(sigma: float, weights: list[float]) -> float:
    return sigma / sqrt(len(weights))


@error.mistake(r"Divide by $\sqrt n$, not by $n$.", credit=0.5)
def divides_by_n(sigma: float, weights: list[float]) -> float:
    return sigma / len(weights)


@problem.step(
    Interval(decimals=2),
    ask="Give a 95% confidence interval for the mean weight.",
    points=2,
    work=r"$\bar x \pm z_{0.975} \cdot \mathrm{SE} = << mean >> \pm 1.96 \cdot << error >>$.",
)
def interval(mean: float, error: float) -> tuple[float, float]:
    z = distributions.normal_quantile(0.975)
    return mean - z * error, mean + z * error


@interval.route
def from_the_table(mean: float, error: float) -> tuple[float, float]:
    return mean - 1.96 * error, mean + 1.96 * error


@problem.step(
    Choice(["yes", "no"]),
    ask="Is the labelled weight plausible as the mean?",
    work="It lies << 'inside' if plausible == 'yes' else 'outside' >> the interval.",
)
def plausible(interval: tuple[float, float], label: float) -> bool:
    return interval[0] <= label <= interval[1]
