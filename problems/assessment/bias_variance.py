from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, require
from autograder.reference import assessment, descriptive

Sample = list[float]


class Story(NamedTuple):
    response: str
    point: str
    unit: str
    truths: tuple[int, int]


STORIES = {
    "wheat": Story("a plot's yield of wheat", "one dose of fertilizer", "kg", (45, 80)),
    "trips": Story("the length of a bus trip", "one time of day", "minutes", (30, 60)),
    "power": Story("a house's daily use of energy", "one outdoor temperature", "kWh", (25, 55)),
    "trees": Story("the height of a sapling", "one age", "cm", (60, 120)),
}

problem = Problem(
    "bias-variance",
    title="Bias and variance",
    text=r"""
    A simulation models << about.response >>, in << about.unit >>, as $Y = f(x) + \varepsilon$. The noise has
    mean 0 and standard deviation << sigma >>, and is independent of the training data. At << about.point >>,
    $x_0$, the truth is $f(x_0) = << truth >>$. A method's prediction $\hat f(x_0)$ varies with its
    training set:

    - Method A predicts << predictions | listed("or") >>, each with probability
      $1 / << predictions | length >>$.
    - Method B's prediction has mean << mean_b >> and standard deviation << sd_b >>.
    """,
)

SQUARED = Number(decimals=2, positive=True)


@problem.draw
def methods(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    truth, sigma = int(rng.integers(*STORIES[story].truths)), rng.choice([1.5, 2, 2.5, 3, 3.5, 4])
    # One method is rigid, with more bias, and the other flexible, with more variance.
    rigid, flexible = (rng.uniform(2.5, 5), rng.uniform(1.5, 2.2)), (rng.uniform(1.2, 2), rng.uniform(2.5, 5))
    (bias_a, sd_a), (bias_b, sd_b) = rng.permutation([rigid, flexible])
    shape = rng.permutation([-1.4, -0.7, 0, 0.7, 1.4]) + rng.uniform(-0.25, 0.25, 5)
    predictions = (truth + rng.choice([-1, 1]) * bias_a + sd_a * shape).round().astype(int).tolist()
    mean_b, sd_b = round(truth + rng.choice([-1, 1]) * bias_b, 1), round(sd_b, 1)
    a = assessment.bias_variance(predictions, truth, sigma**2)
    gap = a.expected_error - assessment.expected_test_error(mean_b - truth, sd_b**2, sigma**2)
    require(len(set(predictions)) == 5 and abs(a.bias) > 1.1 and abs(gap) > 1)
    shown = {"truth": truth, "sigma": sigma, "predictions": predictions, "mean_b": mean_b, "sd_b": sd_b}
    return {"story": story, **shown}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def mean_a(predictions: Sample) -> float:
    return descriptive.mean(predictions)


@problem.step(
    lambda about: Number(decimals=2, unit=about.unit),
    ask="Find the bias of method A at $x_0$, with its sign.",
    work=r"""
    The bias is the mean prediction minus the truth. The mean is
    $(<< predictions | join(" + ") >>) / << predictions | length >> = << mean_a >>$, so
    $$\mathrm{E}[\hat f(x_0)] - f(x_0) = << mean_a >> - << truth >>.$$
    """,
)
def bias(predictions: Sample, truth: float) -> float:
    return assessment.bias_variance(predictions, truth, 0).bias


@bias.mistake("The bias is the mean prediction minus the truth, not the other way round.", credit=0.5)
def reversed_sign(bias: float) -> float:
    return -bias


@bias.mistake("That is the squared bias.", credit=0.5)
def squared(bias: float) -> float:
    return bias**2


@bias.figure
def spread(predictions: Sample, truth: float, mean_a: float, about: Story) -> Plot:
    alt = "Method A's predictions along a line. The bias is the gap between the truth and their mean."
    span = min(*predictions, truth) - 1, max(*predictions, truth) + 1
    plot = Plot(alt, f"prediction ({about.unit})", x_range=span, y_axis=False, size=(190, 80))
    return plot.dots(predictions).vline(truth, "solid", "truth").vline(mean_a, "dashed", "mean prediction")


@problem.derive
def squares(predictions: Sample, mean_a: float) -> Sample:
    return [deviation**2 for deviation in descriptive.deviations(predictions, mean_a)]


@problem.step(
    SQUARED,
    ask="Find the variance of method A's prediction at $x_0$.",
    points=1.5,
    room=3,
    work=r"""
    Average the squared distances from the mean prediction, << mean_a >>. The values are the whole
    distribution and not a sample from it, so divide by << predictions | length >>:
    $$\operatorname{Var} \hat f(x_0) = \frac{<< squares | join(" + ") >>}{<< predictions | length >>}.$$
    """,
)
def variance(predictions: Sample, truth: float) -> float:
    return assessment.bias_variance(predictions, truth, 0).variance


@variance.route
def less_squared_bias(predictions: Sample, truth: float, bias: float) -> float:
    return about_the_truth(predictions, truth) - bias**2


@variance.route
def about_own_mean(predictions: Sample, truth: float, bias: float) -> float:
    return descriptive.sum_of_squares(predictions, truth + bias) / len(predictions)


@variance.mistake("These values are the whole distribution, so divide by their number.", credit=0.5)
def sample_variance(predictions: Sample) -> float:
    return descriptive.variance(predictions)


@variance.mistake("Measure distances from the mean prediction. Those from the truth include the bias.")
def about_the_truth(predictions: Sample, truth: float) -> float:
    return assessment.mean_squared_error([truth] * len(predictions), predictions)


@problem.step(
    SQUARED,
    ask=r"Find method A's expected test error $\mathrm{E}[(Y - \hat f(x_0))^2]$ for a new $Y$ at $x_0$.",
    points=1.5,
    work=r"""
    The cross terms have mean zero, so the error splits into three parts:
    $$\text{bias}^2 + \text{variance} + \sigma^2 = << bias >>^2 + << variance >> + << sigma >>^2.$$
    """,
)
def error_a(bias: float, variance: float, sigma: float) -> float:
    return assessment.expected_test_error(bias, variance, sigma**2)


@error_a.route
def directly(predictions: Sample, truth: float, sigma: float) -> float:
    return assessment.bias_variance(predictions, truth, sigma**2).expected_error


@error_a.mistake(r"A new $Y$ has noise of its own: add $\sigma^2$.", credit=0.5)
def omits_noise(bias: float, variance: float) -> float:
    return bias**2 + variance


@error_a.mistake("The bias must be squared.", credit=0.25)
def unsquared_bias(bias: float, variance: float, sigma: float) -> float:
    return bias + variance + sigma**2


@error_a.mistake(r"Add the noise's variance $\sigma^2$, not its standard deviation.", credit=0.5)
def unsquared_noise(bias: float, variance: float, sigma: float) -> float:
    return bias**2 + variance + sigma


@problem.step(
    SQUARED,
    ask=r"Find method B's expected test error $\mathrm{E}[(Y - \hat f(x_0))^2]$ for a new $Y$ at $x_0$.",
    points=1.5,
    work=r"""
    Its bias is $<< mean_b >> - << truth >> = << bias_b >>$, and its variance is the square of its standard
    deviation. So the error is $<< bias_b >>^2 + << sd_b >>^2 + << sigma >>^2$.
    """,
)
def error_b(mean_b: float, truth: float, sd_b: float, sigma: float) -> float:
    return assessment.expected_test_error(mean_b - truth, sd_b**2, sigma**2)


@problem.derive
def bias_b(mean_b: float, truth: float) -> float:
    return round(mean_b - truth, 10)


@error_b.mistake(r"A new $Y$ has noise of its own: add $\sigma^2$.", credit=0.5)
def omits_noise_b(bias_b: float, sd_b: float) -> float:
    return bias_b**2 + sd_b**2


@error_b.mistake("Square the prediction's standard deviation to get its variance.", credit=0.5)
def unsquared_sd(bias_b: float, sd_b: float, sigma: float) -> float:
    return bias_b**2 + sd_b + sigma**2


@problem.step(
    Choice(["A", "B"]),
    ask="Which method predicts better at $x_0$, by expected squared error?",
    room=0,
    work="""
    Compare << error_a | fixed(2) >> with << error_b | fixed(2) >>. Neither the bias nor the variance settles
    it alone: a more flexible method usually has less bias but more variance.
    """,
)
def better(error_a: float, error_b: float) -> str:
    return "A" if error_a < error_b else "B"


@better.figure
def parts(bias: float, variance: float, bias_b: float, sd_b: float, sigma: float) -> Plot:
    plot = Plot("Each method's squared bias, variance and noise, as bars.", size=(190, 120))
    heights = {"A": [bias**2, variance, sigma**2], "B": [bias_b**2, sd_b**2, sigma**2]}
    return plot.bars(["bias^2", "variance", "noise"], heights)


@problem.step(
    SQUARED,
    ask="What is the least expected test error at $x_0$ that any method could have, with unlimited data?",
    room=0,
    work=r"Even $\hat f = f$, with no bias and no variance, leaves the irreducible error $<< sigma >>^2$.",
)
def floor(sigma: float) -> float:
    return assessment.expected_test_error(0, 0, sigma**2)


@floor.mistake("More data can remove bias and variance, but not the noise in a new $Y$.")
def nothing() -> float:
    return 0


@floor.mistake("The error is squared, so give the noise's variance.", credit=0.5)
def noise_sd(sigma: float) -> float:
    return sigma
