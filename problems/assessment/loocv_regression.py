from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, regression, resampling
from autograder.reference.linear import Floats

Sample = list[float]
MOST_BY_HAND = 8


class Story(NamedTuple):
    x: str
    y: str
    level: int


STORIES = {
    "plain": Story("a predictor", "a response", 0),
    "shops": Story("a shop's number of staff", "its daily sales in hundreds of euros", 24),
    "plants": Story("a seedling's daily hours of light", "its height in cm", 16),
    "couriers": Story("a courier's number of stops", "the length of the round in minutes", 38),
    "quiz": Story("a student's hours of practice", "their mark out of 40", 22),
}

problem = Problem(
    "loocv-regression",
    title="Leave-one-out cross-validation of a line",
    text=r"""
    Let $x$ be << about.x >> and $y$ << about.y >>. There are $n = << x | length >>$ observations.
    <% if which %><< table(zip(x, y), ["$x$", "$y$"]) >>
    <% else %><< table([["$x$"] + x, ["$y$"] + y]) >><% endif %>
    The least-squares line through all of them is $\hat y = << fit.intercept >> + << fit.slope >> x$, with
    $\bar x = << fit.mean_x >>$ and $S_{xx} = \sum (x_i - \bar x)^2 = << fit.sxx >>$. Write $\hat y_{(i)}$
    for the prediction at $x_i$ by the line fitted without observation $i$.
    <% if which %>Use software.<% endif %>
    """,
    defaults={"story": "plain"},
)

# Deviations of x with Sxx = 10, 20, 40 or 50, so that the line and the leverages are short decimals.
DESIGNS = [(-2, -1, 0, 1, 2), (-3, -1, 0, 1, 3), (-4, -2, 0, 2, 4), (-4, -3, 0, 3, 4), (-4, -2, -1, 2, 5)]


@problem.draw
def sample(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    design = rng.choice(DESIGNS) * rng.choice([-1, 1])
    x = (rng.permutation(design) + max(abs(design)) + rng.integers(1, 4)).tolist()
    noise = regression.fit_simple(x, rng.normal(size=5).tolist())
    scale, strength = rng.uniform(4.5, 7), rng.uniform(*[(0.25, 0.7), (1.1, 2.2)][rng.integers(2)])
    y = [
        round(STORIES[story].level + scale * (strength * d / noise.sxx**0.5 + e / noise.rss**0.5))
        for d, e in zip(descriptive.deviations(x, noise.mean_x), noise.residuals, strict=True)
    ]
    require(regression.fit_simple(x, y).slope > 0.1)
    require(abs(resampling.loocv_simple(x, y).mse / resampling.loocv_mean(y) - 1) > 0.08)
    return {"story": story, "x": x, "y": y}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def fit(x: Sample, y: Sample) -> regression.SimpleFit:
    return regression.fit_simple(x, y)


@problem.derive
def validation(x: Sample, y: Sample) -> resampling.LeaveOneOut:
    return resampling.loocv_simple(x, y)


@problem.derive
def which(x: Sample) -> str:
    """Of a long table, only the first rows are asked for one by one."""
    return f" of the first {MOST_BY_HAND} observations" if len(x) > MOST_BY_HAND else ""


@problem.step(
    Vector(decimals=3),
    ask="Find the residuals<< which >> from the full line, in the table's order.",
    symbol="e",
    work=r"""
    Each is $e_i = y_i - \hat y_i$. The first is
    $<< y[0] >> - (<< fit.intercept >> + << fit.slope >> \cdot << x[0] >>)$.
    """,
)
def residuals(fit: regression.SimpleFit) -> Floats:
    return fit.residuals[:MOST_BY_HAND]


@residuals.mistake("A residual is the observed value minus the fitted one.", credit=0.5)
def reversed_signs(residuals: Sample) -> Sample:
    return [-e for e in residuals]


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Find the leverages<< which >>, in the table's order.",
    symbol="h",
    work=r"""
    A point far from $\bar x$ pulls the line harder: $h_i = 1/n + (x_i - \bar x)^2 / S_{xx}$. The first is
    $1 / << fit.n >> + (<< x[0] >> - << fit.mean_x >>)^2 / << fit.sxx >>$. As a check, the $n$ leverages
    add up to 2.
    """,
)
def leverages(validation: resampling.LeaveOneOut) -> Floats:
    return validation.leverages[:MOST_BY_HAND]


@leverages.mistake("The term $1/n$ is missing.", credit=0.5)
def omits_one_over_n(leverages: Sample, x: Sample) -> Sample:
    return [h - 1 / len(x) for h in leverages]


@problem.step(
    Vector(decimals=3),
    ask=r"Find the leave-one-out errors $y_i - \hat y_{(i)}$<< which >>, in the table's order.",
    points=2,
    room=3,
    work=r"""
    For least squares there is no need to refit, because $y_i - \hat y_{(i)} = e_i / (1 - h_i)$. The first is
    $<< residuals[0] >> / (1 - << leverages[0] >>)$. No error is smaller in size than its residual, since the
    point no longer pulls the line towards itself.
    """,
)
def held_out_errors(validation: resampling.LeaveOneOut) -> Floats:
    return validation.errors[:MOST_BY_HAND]


@held_out_errors.route
def by_shortcut(residuals: Sample, leverages: Sample) -> Sample:
    return [resampling.deleted_residual(e, h) for e, h in zip(residuals, leverages, strict=True)]


@held_out_errors.mistake("Divide each residual by $1 - h_i$. Don't multiply.")
def multiplies(residuals: Sample, leverages: Sample) -> Sample:
    return [e * (1 - h) for e, h in zip(residuals, leverages, strict=True)]


@held_out_errors.mistake("Divide by $1 - h_i$, not by $h_i$.")
def divides_by_leverage(residuals: Sample, leverages: Sample) -> Sample:
    return [e / h for e, h in zip(residuals, leverages, strict=True)]


@held_out_errors.figure
def one_left_out(x: Sample, y: Sample, fit: regression.SimpleFit, validation: resampling.LeaveOneOut) -> Plot:
    i = max(range(len(x)), key=lambda row: abs(validation.errors[row]))
    others = x[:i] + x[i + 1 :], y[:i] + y[i + 1 :]
    rest = regression.fit_simple(*others)
    alt = "The data with the full line, and the line fitted without one point, which misses it by more."
    plot = Plot(alt, "$x$", "$y$", size=(190, 140)).points(*others).points([x[i]], [y[i]], filled=False)
    plot.abline(fit.intercept, fit.slope, label="all points")
    plot.abline(rest.intercept, rest.slope, "dashed", f"without point {i + 1}")
    return plot.segments([x[i]], [y[i]], [x[i]], [validation.predictions[i]], dash="dotted")


@problem.derive
def press(held_out_errors: Floats, validation: resampling.LeaveOneOut) -> float:
    return regression.rss([*held_out_errors, *validation.errors[MOST_BY_HAND:]])


@problem.step(
    Number(decimals=2),
    ask="Find the leave-one-out cross-validation estimate of the line's test mean squared error.",
    symbol=r"\mathrm{CV}_{(n)}",
    points=2,
    work=r"""
    Average the squares of all $n$ leave-one-out errors:
    $$\mathrm{CV}_{(n)} = \frac1n \sum_{i=1}^n (y_i - \hat y_{(i)})^2 = \frac{<< press >>}{<< fit.n >>}.$$
    The training MSE, << fit.rss / fit.n >>, is an optimistic estimate by comparison.
    """,
)
def cv_mse(press: float, x: Sample) -> float:
    return press / len(x)


@cv_mse.mistake("That is the training MSE. Use the errors made on the points that were left out.")
def training_mse(fit: regression.SimpleFit) -> float:
    return fit.rss / fit.n


@cv_mse.mistake("That is the sum of the squared errors. Divide it by $n$.", credit=0.5)
def total(press: float) -> float:
    return press


@cv_mse.mistake("Divide by $n$. Errors on held-out points need no correction for fitting.", credit=0.5)
def divides_by_df(press: float, x: Sample) -> float:
    return press / (len(x) - 2)


@problem.derive
def baseline(y: Sample) -> float:
    return resampling.loocv_mean(y)


@problem.step(
    Choice(["line", "mean"]),
    ask="""
    The model that ignores $x$ and predicts the mean of $y$ has a leave-one-out MSE of << baseline >>. Which
    model does cross-validation prefer?
    """,
    room=0,
    work="""
    Take the smaller estimate: << cv_mse | fixed(2) >> for the line, against << baseline | fixed(2) >>. The
    line never fits the training data worse, but its slope helps on new data only if it is well estimated.
    """,
)
def preferred(cv_mse: float, baseline: float) -> str:
    return "line" if cv_mse < baseline else "mean"
