from math import exp

from autograder import Given, Intervals, Number, Plot, Problem, Region, Rng, require
from autograder.reference import logistic, regression
from autograder.reference.linear import Line

Sample = list[float]

problem = Problem(
    "logistic-crabs",
    title="Fitting a logistic regression to crabs",
    text=r"""
    A biologist weighs << a | length + b | length >> crabs of two species that look alike. Those of species A
    ($Y = 0$) weigh << a | listed >> kg, and those of species B ($Y = 1$) weigh << b | listed >> kg.

    For a crab of weight $x$, let $p = P(Y = 1 \mid x)$. Use software to fit
    $\log \frac{p}{1 - p} = \beta_0 + \beta_1 x$ by maximum likelihood, with no penalty: for example, `glm`
    in R or `Logit` in Python's statsmodels. The classifier predicts B when $\hat p \ge 0.5$. Logs are
    natural.
    """,
)

SWAPPED = "This fit takes species A as $Y = 1$, which flips both signs."
LINEAR = "This is a least-squares line through the labels. In R, `glm` needs `family = binomial`."
PENALIZED = "This fit has a ridge penalty, which scikit-learn adds by default. Fit without one."


@problem.draw
def crabs(rng: Rng) -> Given:
    light = rng.uniform(1.8, 3.2)
    centres = rng.permutation([light, light + rng.uniform(0.6, 1.2)])
    a, b = (sorted(rng.normal(centre, 0.65, rng.integers(5, 8)).round(1)) for centre in centres)
    require(min(a + b) > 0.5 and min(max(a), max(b)) - max(min(a), min(b)) > 0.25)
    intercept, slope = logistic.fit_simple(a + b, [0] * len(a) + [1] * len(b)).coefficients
    require(1.2 < abs(slope) < 5)
    require(min(abs(x - logistic.boundary(intercept, slope)) for x in a + b) > 0.015)
    return {"a": a, "b": b}


@problem.derive
def labels(a: Sample, b: Sample) -> list[int]:
    return [0] * len(a) + [1] * len(b)


@problem.data
def crab_file(a: Sample, b: Sample, labels: list[int]) -> dict[str, Sample | list[int]]:
    return {"weight": a + b, "y": labels}


@problem.derive
def fit(a: Sample, b: Sample, labels: list[int]) -> Line:
    return Line(*logistic.fit_simple(a + b, labels).coefficients)


@problem.derive
def linear_fit(a: Sample, b: Sample, labels: list[int]) -> Line:
    line = regression.fit_simple(a + b, labels)
    return Line(line.intercept, line.slope)


@problem.derive
def penalized_fit(a: Sample, b: Sample, labels: list[int]) -> Line:
    return logistic.fit_penalized(a + b, labels, 1)


@problem.step(
    Number(decimals=3),
    ask="Find the estimated intercept.",
    symbol=r"\hat\beta_0",
    room=0,
    work=r"""
    The likelihood has a maximum because the two species' weights overlap. No formula gives it, so software
    climbs to it step by step. In R, with the file read into `d`, run `glm(y ~ weight, binomial, d)` and read
    the coefficient `(Intercept)`.
    """,
)
def intercept(fit: Line) -> float:
    return fit.intercept


@intercept.mistake(SWAPPED, credit=0.5)
def swapped_intercept(intercept: float) -> float:
    return -intercept


@intercept.mistake(LINEAR)
def linear_intercept(linear_fit: Line) -> float:
    return linear_fit.intercept


@intercept.mistake(PENALIZED, credit=0.5)
def penalized_intercept(penalized_fit: Line) -> float:
    return penalized_fit.intercept


@problem.step(
    Number(decimals=3),
    ask="Find the estimated slope.",
    symbol=r"\hat\beta_1",
    room=0,
    work=r"""
    This is the coefficient of `weight`: the change in the log-odds of B for each extra kilogram. Its sign
    says that << "heavier" if slope > 0 else "lighter" >> crabs are more likely to be of species B.
    """,
)
def slope(fit: Line) -> float:
    return fit.slope


@slope.mistake(SWAPPED, credit=0.5)
def swapped_slope(slope: float) -> float:
    return -slope


@slope.mistake(LINEAR)
def linear_slope(linear_fit: Line) -> float:
    return linear_fit.slope


@slope.mistake(PENALIZED, credit=0.5)
def penalized_slope(penalized_fit: Line) -> float:
    return penalized_fit.slope


@problem.step(
    Number(decimals=3),
    ask="Find the log-likelihood of the fitted model.",
    symbol=r"\ell",
    room=1,
    work=r"""
    Each crab adds the log of the probability that the model gives to its own species:
    $$\ell = \sum_A \log(1 - \hat p_i) + \sum_B \log \hat p_i = << shares | join(" + ") >>.$$
    In R this is `logLik`, or $-1/2$ times the residual deviance.
    """,
)
def log_likelihood(a: Sample, b: Sample, labels: list[int], intercept: float, slope: float) -> float:
    return logistic.log_likelihood([logistic.log_odds(intercept, slope, x) for x in a + b], labels)


@problem.derive
def shares(a: Sample, b: Sample, fit: Line) -> Sample:
    """What each species adds to the log-likelihood."""
    return [logistic.log_likelihood([fit(x) for x in xs], [y] * len(xs)) for y, xs in enumerate([a, b])]


@log_likelihood.mistake(r"That is the residual deviance, $-2\ell$.", credit=0.5)
def deviance(log_likelihood: float) -> float:
    return -2 * log_likelihood


@log_likelihood.mistake("That is the likelihood. Take its logarithm.", credit=0.5)
def likelihood(log_likelihood: float) -> float | None:
    return exp(log_likelihood) if log_likelihood > -5 else None


@problem.step(
    Number(decimals=3, unit="kg"),
    ask="At what weight does the fitted model make the two species equally probable?",
    symbol="x^*",
    work=r"""
    There $\hat p = 0.5$, so the log-odds $\hat\beta_0 + \hat\beta_1 x$ are zero:
    $$x^* = -\frac{\hat\beta_0}{\hat\beta_1} = -\frac{<< intercept >>}{<< slope >>}.$$
    """,
)
def boundary(intercept: float, slope: float) -> float:
    return logistic.boundary(intercept, slope)


@boundary.mistake("A probability of 0.5 means log-odds of 0, not of 0.5.")
def half_as_log_odds(intercept: float, slope: float) -> float:
    return (0.5 - intercept) / slope


@boundary.figure
def curve(a: Sample, b: Sample, fit: Line, boundary: float) -> Plot:
    alt = "The crabs at heights 0 and 1, and the fitted logistic curve, which passes 0.5 at the boundary."
    plot = Plot(alt, "weight (kg)", "probability of B", y_ticks=[0, 0.5, 1], size=(190, 130))
    plot.points(a, [0] * len(a), label="A").points(b, [1] * len(b), "triangle", filled=False, label="B")
    return plot.curve(lambda x: logistic.sigmoid(fit(x))).vline(boundary, dash="dotted")


@problem.step(
    Region(decimals=3, unit="kg"),
    ask="For which weights $x$ does the classifier predict species B?",
    points=0.5,
    room=0,
    work=r"""
    The slope is << "positive" if slope > 0 else "negative" >>, so $\hat p$ exceeds 0.5
    << "above" if slope > 0 else "below" >> the boundary.
    """,
)
def region_b(boundary: float, slope: float) -> Intervals:
    return Intervals.above(boundary) if slope > 0 else Intervals.below(boundary)


@problem.derive
def misplaced(a: Sample, b: Sample, region_b: Intervals) -> tuple[Sample, Sample]:
    edge = region_b.boundaries
    return [x for x in a if x in region_b or x in edge], [x for x in b if x not in region_b and x not in edge]


@problem.step(
    Number(whole=True),
    ask="How many of the biologist's crabs does the classifier put in the wrong species?",
    work=r"""
    These weights lie on the wrong side of the boundary: << misplaced[0] | listed >> in species A, and
    << misplaced[1] | listed >> in species B. The fit maximizes the likelihood, which need not minimize this
    count.
    """,
)
def errors(misplaced: tuple[Sample, Sample]) -> int:
    return sum(map(len, misplaced))
