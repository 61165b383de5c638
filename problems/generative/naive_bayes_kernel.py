from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, linear, naive_bayes
from autograder.reference.linear import Floats, Rows
from autograder.reference.naive_bayes import Kernel


class Story(NamedTuple):
    cases: str
    predictors: tuple[str, str]
    centres: tuple[int, int]


STORIES = {
    "frogs": Story("frogs of two species", ("body length (mm)", "mass (g)"), (55, 20)),
    "olives": Story("olives of two varieties", ("length (mm)", "oil content (%)"), (22, 19)),
    "trips": Story("trips by bus (class 0) and by tram (class 1)", ("time (min)", "speed (km/h)"), (28, 21)),
}
KERNELS = {"triangular": "1 - |u|", "epanechnikov": r"\frac34 (1 - u^2)"}

problem = Problem(
    "naive-bayes-kernel",
    title="Naive Bayes with kernel densities",
    text=r"""
    These are measurements of << about.cases >>. Here $x_1$ is << about.predictors[0] >> and $x_2$ is
    << about.predictors[1] >>.

    << table(rows, header=["Class", "$x_1$", "$x_2$"]) >>

    A naive Bayes classifier estimates each prior by the class's share of the cases, and each predictor's
    density within a class by a kernel estimate. The kernel is $K(u) = << formula >>$ for $|u| \le 1$ and zero
    elsewhere, where $u = (x - x_i) / h$. The bandwidth is $h = << bandwidths[0] >>$ for $x_1$ and
    $h = << bandwidths[1] >>$ for $x_2$. A new case has $x = (<< x_new >>)$.
    """,
)


@problem.draw
def measurements(rng: Rng) -> Given:
    story, kernel = str(rng.choice(list(STORIES))), rng.choice(list(KERNELS))
    x_new = (STORIES[story].centres + rng.integers(-3, 4, 2)).tolist()
    bandwidths, side = rng.permutation([4, 5]).tolist(), rng.choice([-1, 1], 2)
    samples = []
    for k, size in enumerate(rng.permutation([4, 5])):
        offsets = [rng.choice(range(-2, 8), size, replace=False) * way * (-1) ** k for way in side]
        require(all(sum(abs(row) < h) >= 2 for row, h in zip(offsets, bandwidths, strict=True)))
        samples.append([(centre + row).tolist() for centre, row in zip(x_new, offsets, strict=True)])
    likelihoods = [estimates(sample, x_new, bandwidths, kernel) for sample in samples]
    require(0.57 < max(naive_bayes.posterior([len(sample[0]) for sample in samples], likelihoods)) < 0.93)
    return {"story": story, "kernel": kernel, "samples": samples, "bandwidths": bandwidths, "x_new": x_new}


def estimates(sample: Sequence[Floats], x_new: Floats, bandwidths: Floats, kernel: Kernel) -> Floats:
    """Each predictor's density at the new case. A sample has a row for each predictor."""
    return tuple(map(naive_bayes.kernel_density, x_new, sample, bandwidths, [kernel] * len(x_new)))


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def formula(kernel: Kernel) -> str:
    return KERNELS[kernel]


@problem.derive
def rows(samples: Sequence[Rows]) -> list[list[int | Floats]]:
    return [[k, *sample] for k, sample in enumerate(samples)]


@problem.derive
def sizes(samples: Sequence[Rows]) -> list[int]:
    return [len(sample[0]) for sample in samples]


@problem.derive
def heights(samples: Sequence[Rows], x_new: Floats, bandwidths: Floats, kernel: Kernel) -> list[Rows]:
    """K(u), by class, predictor and case."""
    return [
        tuple(
            tuple(exp(naive_bayes.log_kernel((x - value) / h, kernel)) for value in values)
            for values, x, h in zip(sample, x_new, bandwidths, strict=True)
        )
        for sample in samples
    ]


@problem.step(
    Vector(decimals=4),
    ask="At the new case, find the weight $K(u)$ of each of class 0's values of $x_1$, in the order listed.",
    points=1.5,
    room=3,
    work=r"""
    Put each $u = (<< x_new[0] >> - x_i) / << bandwidths[0] >>$ into the kernel:
    <% for value in samples[0][0] %>$K(<< (x_new[0] - value) / bandwidths[0] >>)$<< "." if loop.last else "," >>
    <% endfor %>A value that is a bandwidth or more away has no weight.
    """,
)
def weights(heights: list[Rows]) -> Floats:
    return heights[0][0]


@weights.mistake("Divide each distance by the bandwidth before you put it into the kernel.")
def unscaled(samples: Sequence[Rows], x_new: Floats, kernel: Kernel) -> list[float]:
    return [exp(naive_bayes.log_kernel(x_new[0] - value, kernel)) for value in samples[0][0]]


@problem.step(
    Vector(decimals=4),
    ask="Estimate class 0's densities of $x_1$ and of $x_2$ at the new case.",
    symbol=r"(\hat f_{01}, \hat f_{02})",
    points=2,
    room=4,
    work=r"""
    The estimate is $\hat f(x) = \sum_i K(u_i) / (n_k h)$. Dividing by $n_k h$ makes its area 1.
    <% for row in (weights, heights[0][1]) %>
    $$\hat f_{0<< loop.index >>} = \frac{<< row | select | join(" + ") or 0 >>}
    {<< sizes[0] >> \cdot << bandwidths[loop.index0] >>}$$
    <% endfor %>
    """,
)
def densities_0(samples: Sequence[Rows], x_new: Floats, bandwidths: Floats, kernel: Kernel) -> Floats:
    return estimates(samples[0], x_new, bandwidths, kernel)


@densities_0.route
def from_weights(weights: Floats, heights: list[Rows], bandwidths: Floats) -> list[float]:
    return [descriptive.mean(row) / h for row, h in zip((weights, heights[0][1]), bandwidths, strict=True)]


@densities_0.mistake("Divide by the bandwidth as well as by the size of the class.", credit=0.5)
def omits_bandwidth_0(heights: list[Rows]) -> list[float]:
    return [descriptive.mean(row) for row in heights[0]]


@densities_0.mistake("Divide by the size of class 0, not of the whole sample.", credit=0.5)
def whole_sample_0(densities_0: Floats, sizes: list[int]) -> Floats:
    return linear.scale(densities_0, sizes[0] / sum(sizes))


@problem.step(
    Vector(decimals=4),
    ask="Estimate class 1's densities of $x_1$ and of $x_2$ at the new case.",
    symbol=r"(\hat f_{11}, \hat f_{12})",
    points=2,
    room=4,
    work=r"""
    Add the weights of class 1's values that lie within a bandwidth:
    <% for row in heights[1] %>
    $$\hat f_{1<< loop.index >>} = \frac{<< row | select | join(" + ") or 0 >>}
    {<< sizes[1] >> \cdot << bandwidths[loop.index0] >>}$$
    <% endfor %>
    """,
)
def densities_1(samples: Sequence[Rows], x_new: Floats, bandwidths: Floats, kernel: Kernel) -> Floats:
    return estimates(samples[1], x_new, bandwidths, kernel)


@densities_1.mistake("Divide by the bandwidth as well as by the size of the class.", credit=0.5)
def omits_bandwidth_1(heights: list[Rows]) -> list[float]:
    return [descriptive.mean(row) for row in heights[1]]


@densities_1.mistake("Divide by the size of class 1, not of the whole sample.", credit=0.5)
def whole_sample_1(densities_1: Floats, sizes: list[int]) -> Floats:
    return linear.scale(densities_1, sizes[1] / sum(sizes))


@densities_1.figure
def curves(about: Story, samples: Sequence[Rows], x_new: Floats, bandwidths: Floats, kernel: Kernel) -> Plot:
    first, second, h = samples[0][0], samples[1][0], bandwidths[0]
    alt = "The kernel estimate of the first predictor's density in each class, with a line at the new case."
    span = min(*first, *second) - h, max(*first, *second) + h
    plot = Plot(alt, about.predictors[0], "density", x_range=span, size=(190, 130))
    plot.curve(lambda x: naive_bayes.kernel_density(x, first, h, kernel), label="Class 0")
    plot.curve(lambda x: naive_bayes.kernel_density(x, second, h, kernel), dash="dashed", label="Class 1")
    return plot.vline(x_new[0], dash="dotted")


@problem.derive
def scores(sizes: list[int], densities_0: Floats, densities_1: Floats) -> Floats:
    return tuple(map(naive_bayes.score, descriptive.proportions(sizes), (densities_0, densities_1)))


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the posterior probability that the new case is in class 1.",
    points=2,
    room=3,
    work=r"""
    The predictors are taken to be independent within a class, so multiply each prior by both densities:
    <% for row in (densities_0, densities_1) %>
    $$\text{class << loop.index0 >>:} \quad \frac{<< sizes[loop.index0] >>}{<< sizes | sum >>}
    \cdot << row | map("fixed", 5) | join(" \\cdot ") >> = << scores[loop.index0] | fixed(6) >>$$
    <% endfor %>
    The posterior is class 1's share of their sum.
    """,
)
def posterior(scores: Floats) -> float:
    return descriptive.proportions(scores)[1]


@posterior.mistake("The classes differ in size, so their priors do not cancel.", credit=0.5)
def ignores_priors(densities_0: Floats, densities_1: Floats) -> float:
    return naive_bayes.posterior([1, 1], [densities_0, densities_1])[1]


@posterior.mistake("That is the probability of class 0.", credit=0.5)
def other_class(posterior: float) -> float:
    return 1 - posterior


@problem.step(
    Choice(["0", "1"]),
    ask="Which class is predicted for the new case?",
    room=0,
    work="Class 1 is << 'more' if predicted == '1' else 'no more' >> probable than class 0.",
)
def predicted(posterior: float) -> int:
    return int(posterior > 0.5)
