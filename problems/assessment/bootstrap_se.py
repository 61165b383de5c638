from math import exp, sqrt
from statistics import median
from typing import NamedTuple

from autograder import Choice, Given, Interval, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, inference, resampling

Sample = list[float]


class Story(NamedTuple):
    values: str
    unit: str
    typical: int


STORIES = {
    "clinic": Story("waiting times at a clinic", "minutes", 35),
    "repairs": Story("times taken to repair a lift", "hours", 28),
    "trout": Story("lengths of trout in a lake", "cm", 40),
    "homes": Story("times taken to sell a house", "days", 55),
}

problem = Problem(
    "bootstrap-se",
    title="A bootstrap standard error",
    text=r"""
    A random sample of $n = << sample | length >>$ << about.values >>, in << about.unit >>, is
    << sample | listed >>. The population median is estimated by the sample median $\hat\theta$. To assess it,
    $B = << resamples | length >>$ bootstrap samples are drawn. (A real study would draw thousands.)
    << table(rows) >>
    Use the divisor $B - 1$ for the bootstrap variance.
    """,
)

TABLE_Z = 1.96


@problem.draw
def study(rng: Rng) -> Given:
    story, n = str(rng.choice(list(STORIES))), int(rng.integers(5, 9))
    typical = STORIES[story].typical
    sample = sorted(rng.choice(range(typical // 2, typical * 8 // 5), n, replace=False).tolist())
    resamples = rng.choice(sample, (5, n)).tolist()
    medians = [median(row) for row in resamples]
    se = resampling.bootstrap_standard_error(medians)
    require(len(set(medians)) >= 3 and 2 < se < typical / 6)
    require(abs(descriptive.mean(medians) - median(sample)) > 0.5)
    distance = rng.uniform(0.6, 1.5) if rng.random() < 0.5 else rng.uniform(2.4, 3.2)
    claim = round(median(sample) + rng.choice([-1, 1]) * distance * se)
    require(claim > 5)
    return {"story": story, "sample": sample, "resamples": resamples, "claim": claim}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def rows(resamples: list[Sample]) -> list[list[object]]:
    return [[f"Bootstrap sample {b}", *row] for b, row in enumerate(resamples, 1)]


@problem.step(
    Vector(decimals=1),
    ask="Find the bootstrap estimates of the median, in the table's order.",
    symbol=r"\hat\theta^*",
    points=1.5,
    work="""
    Sort each bootstrap sample, keeping its repeats, and take
    << "the middle value" if sample | length is odd else "the mean of the two middle values" >>. The first one
    sorts to << resamples[0] | sort >>.
    """,
)
def estimates(resamples: list[Sample]) -> Sample:
    return [median(row) for row in resamples]


@estimates.mistake("Those are the means. Compute the statistic that is being assessed: the median.")
def means(resamples: list[Sample]) -> Sample:
    return [descriptive.mean(row) for row in resamples]


@estimates.mistake("Sort each sample before you take its middle.")
def unsorted(resamples: list[Sample]) -> Sample:
    return [(row[(len(row) - 1) // 2] + row[len(row) // 2]) / 2 for row in resamples]


@estimates.figure
def spread(sample: Sample, estimates: Sample, about: Story) -> Plot:
    alt = "The sample and the bootstrap medians on one scale."
    ticks = {0: "data", 1: "medians"}
    plot = Plot(alt, about.unit, y_range=(-0.4, 1.9), y_ticks=ticks, size=(190, 90))
    return plot.dots(sample, 0, filled=False).dots(estimates, 1)


@problem.derive
def centre(estimates: Sample) -> float:
    return descriptive.mean(estimates)


@problem.derive
def squares(estimates: Sample, centre: float) -> float:
    return descriptive.sum_of_squares(estimates, centre)


@problem.step(
    lambda about: Number(decimals=2, positive=True, unit=about.unit),
    ask=r"Find the bootstrap standard error of $\hat\theta$.",
    symbol=r"\mathrm{SE}_B",
    points=2,
    room=4,
    work=r"""
    The bootstrap estimates vary as $\hat\theta$ would from sample to sample, so their standard deviation is
    itself the standard error. Their mean is $\bar\theta^* = << centre >>$, and
    $$\mathrm{SE}_B = \sqrt{\frac{\sum_b (\hat\theta^*_b - \bar\theta^*)^2}{B - 1}}
    = \sqrt{\frac{<< squares >>}{<< estimates | length - 1 >>}}.$$
    """,
)
def standard_error(estimates: Sample) -> float:
    return resampling.bootstrap_standard_error(estimates)


@standard_error.mistake(r"Don't divide by $\sqrt B$: more resamples don't make $\hat\theta$ more precise.")
def divides_by_root_b(standard_error: float, estimates: Sample) -> float:
    return standard_error / sqrt(len(estimates))


@standard_error.mistake("Divide by $B - 1$, not by $B$.", credit=0.5)
def divides_by_b(squares: float, estimates: Sample) -> float:
    return sqrt(squares / len(estimates))


@standard_error.mistake("That is the variance. Take its square root.", credit=0.5)
def variance(estimates: Sample) -> float:
    return descriptive.variance(estimates)


@problem.derive
def estimate(sample: Sample) -> float:
    return median(sample)


@problem.step(
    Interval(decimals=1),
    ask=r"Give the normal 95% bootstrap interval for the population median, with $z_{0.975} = 1.96$.",
    points=1.5,
    work=r"""
    The centre is the median of the original sample. The bootstrap supplies only the width:
    $\hat\theta \pm 1.96 \cdot \mathrm{SE}_B = << estimate >> \pm 1.96 \cdot << standard_error >>$.
    """,
)
def interval(estimate: float, standard_error: float) -> tuple[float, float]:
    return inference.confidence_interval(estimate, standard_error, TABLE_Z)


@interval.route
def from_software(estimate: float, standard_error: float) -> tuple[float, float]:
    return inference.confidence_interval(estimate, standard_error, inference.z_critical(0.05))


@interval.mistake("Centre it on the original sample's median, not on the bootstrap mean.", credit=0.5)
def bootstrap_centre(centre: float, standard_error: float) -> tuple[float, float]:
    return inference.confidence_interval(centre, standard_error, TABLE_Z)


@interval.mistake(r"The standard error already allows for $n$. Don't divide it by $\sqrt n$.")
def divides_by_root_n(estimate: float, standard_error: float, sample: Sample) -> tuple[float, float]:
    return inference.confidence_interval(estimate, standard_error / sqrt(len(sample)), TABLE_Z)


@problem.step(
    Choice(["yes", "no"]),
    ask="By the normal 95% interval, is << claim >> << about.unit >> plausible as the population median?",
    room=0,
    work="It lies << 'inside' if plausible == 'yes' else 'outside' >> the interval.",
)
def plausible(interval: tuple[float, float], claim: float) -> bool:
    return interval[0] <= claim <= interval[1]


@problem.step(
    Number(decimals=3, proportion=True),
    ask="One more bootstrap sample is drawn. Find the probability that it omits the first observation.",
    work=r"""
    Each of the $n$ draws is made with replacement, and misses that observation with probability $1 - 1/n$.
    The draws are independent, so the chance is $(1 - 1/<< sample | length >>)^{<< sample | length >>}$.
    """,
)
def left_out(sample: Sample) -> float:
    return resampling.left_out_probability(len(sample))


@left_out.mistake("That is the chance that the observation is drawn at least once.", credit=0.5)
def included(left_out: float) -> float:
    return 1 - left_out


@left_out.mistake("That is the chance for one draw. All $n$ draws must miss it.")
def one_draw(sample: Sample) -> float:
    return 1 - 1 / len(sample)


@left_out.mistake("$1/e$ is the limit for large $n$. Use this sample's $n$.", credit=0.5)
def limit() -> float:
    return exp(-1)
