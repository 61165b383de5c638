from itertools import cycle
from math import copysign

from autograder import Choice, Given, Number, Plot, Problem, Rng, Set, Vector, require
from autograder.reference import regression, shrinkage
from autograder.reference.linear import Floats

Sums = list[float]

# The response, the runs of the experiment, and its factors.
STORIES = {
    "plain": ("a response", "runs", "several factors"),
    "reactor": ("a reaction's yield in grams", "runs", "temperature, pressure, stirring speed and time"),
    "bread": ("a loaf's height in mm", "bakes", "yeast, salt, water and oven temperature"),
    "plants": ("a seedling's height in cm", "trays", "light, watering, nitrogen and salinity"),
    "glue": ("a joint's strength in newtons", "trials", "hardener, humidity, clamping force and curing time"),
}

# What each quantity does as λ grows, and why.
TRENDS = {
    "the training RSS": ("rises", "Least squares minimizes the RSS, and shrinking moves away from that fit."),
    "the variance of the estimated slopes": (
        "falls",
        "Shrunken slopes respond less to the noise in the data.",
    ),
    "the squared bias of the estimated slopes": ("rises", "Shrinking pulls unbiased estimates towards zero."),
    "the sum of the squared slopes": ("falls", "A heavier penalty pulls every slope towards zero."),
}

problem = Problem(
    "ridge-lasso",
    title="Ridge and lasso shrinkage",
    text=r"""
    An experiment with $n = << n >>$ << about[1] >> relates $y$, << about[0] >>, to << about[2] >> (predictors
    << names | listed >>). Each predictor is coded $-1$ or $+1$, and the design is balanced: the predictors
    have mean zero, are orthogonal to each other, and have $\sum_i x_{ij}^2 = << n >>$.
    << table([["Predictor $j$"] + names, ["$\\sum_i x_{ij} y_i$"] + sxy]) >>
    Ridge regression minimizes $\mathrm{RSS} + \lambda \sum_j \beta_j^2$, and the lasso minimizes
    $\mathrm{RSS} + \lambda \sum_j |\beta_j|$. The RSS is the plain sum of squared residuals, and the
    intercept is not penalized.
    """,
    defaults={"story": "plain", "quantity": "the training RSS", "change": "raised"},
)


@problem.draw
def experiment(rng: Rng) -> Given:
    n, half = rng.choice([8, 12, 16, 20, 24]), int(rng.integers(8, 26))
    kept = rng.integers(1, 4)
    sizes = [*rng.integers(half + 3, 4 * half, kept), *rng.integers(2, half - 1, 4 - kept)]
    # Sums that differ only in the signs of whole-number responses are all even or all odd.
    sxy = rng.permutation(sizes) // 2 * 2 * rng.choice([-1, 1], 4)
    require(len(set(abs(sxy))) == 4 and min(sxy) < 0 < max(sxy))
    ridge_lambda = rng.choice([2, 4, 5, 6, 8, 10, 12, 16])
    return {
        "story": str(rng.choice([name for name in STORIES if name != "plain"])),
        "n": n,
        "sxy": sxy,
        "ridge_lambda": ridge_lambda,
        "lasso_lambda": 2 * half,
        "quantity": str(rng.choice(list(TRENDS))),
        "change": str(rng.choice(["raised", "lowered"])),
    }


@problem.derive
def about(story: str) -> tuple[str, str, str]:
    return STORIES[story]


@problem.derive
def names(sxy: Sums) -> list[str]:
    return [chr(ord("A") + j) for j in range(len(sxy))]


@problem.step(
    Vector(decimals=3),
    ask="Find the least-squares slopes, in the order of the table.",
    symbol=r"\hat\beta",
    work=r"""
    Orthogonal predictors can be fitted one at a time. With $s_j = \sum_i x_{ij} y_i$, the slope is
    $\hat\beta_j = s_j / \sum_i x_{ij}^2$. So divide each of << sxy | listed >> by << n >>.
    """,
)
def least_squares(sxy: Sums, n: int) -> Sums:
    return [regression.slope(s, n) for s in sxy]


@problem.step(
    Vector(decimals=3),
    ask=r"Find the ridge slopes for $\lambda = << ridge_lambda >>$, in the order of the table.",
    symbol=r"\hat\beta^R",
    points=2,
    room=3,
    work=r"""
    Slope $j$ minimizes $n\beta^2 - 2 s_j \beta + \lambda\beta^2$. Set the derivative to zero:
    $$\hat\beta^R_j = \frac{s_j}{n + \lambda} = \frac{<< n >>}{<< n >> + << ridge_lambda >>} \hat\beta_j.$$
    With orthogonal predictors of one scale, ridge shrinks every slope by the same factor, so none becomes zero.
    """,
)
def ridge(least_squares: Floats, n: int, ridge_lambda: float) -> Sums:
    return [shrinkage.ridge_slope(n * slope, n, ridge_lambda) for slope in least_squares]


@ridge.route
def ridge_from_sums(sxy: Sums, n: int, ridge_lambda: float) -> Sums:
    return [shrinkage.ridge_slope(s, n, ridge_lambda) for s in sxy]


@ridge.mistake(r"Dividing by $1 + \lambda$ is right only when $\sum_i x_{ij}^2 = 1$. Here it is << n >>.")
def assumes_unit_length(least_squares: Floats, ridge_lambda: float) -> Sums:
    return [slope / (1 + ridge_lambda) for slope in least_squares]


@problem.step(
    Vector(decimals=3),
    ask=r"Find the lasso slopes for $\lambda = << lasso_lambda >>$, in the order of the table.",
    symbol=r"\hat\beta^L",
    points=2,
    room=4,
    work=r"""
    Slope $j$ minimizes $n\beta^2 - 2 s_j \beta + \lambda|\beta|$. That moves the least-squares slope towards
    zero by $\lambda / (2n) = << lasso_lambda >> / << 2 * n >>$, and stops at zero:
    $$\hat\beta^L_j = \operatorname{sign}(\hat\beta_j)
    \max\left(|\hat\beta_j| - << lasso_lambda / (2 * n) >>, 0\right).$$
    """,
)
def lasso(least_squares: Floats, n: int, lasso_lambda: float) -> Sums:
    return [shrinkage.lasso_slope(n * slope, n, lasso_lambda) for slope in least_squares]


@lasso.route
def lasso_from_sums(sxy: Sums, n: int, lasso_lambda: float) -> Sums:
    return [shrinkage.lasso_slope(s, n, lasso_lambda) for s in sxy]


@lasso.mistake(r"The derivative of the RSS has a factor 2, so slopes move by $\lambda / (2n)$.", credit=0.5)
def omits_half(sxy: Sums, n: int, lasso_lambda: float) -> Sums | None:
    slopes = [shrinkage.soft_threshold(s, lasso_lambda) / n for s in sxy]
    return slopes if any(slopes) else None


@lasso.mistake("A slope that reaches zero stays there. It does not change sign.", credit=0.5)
def passes_zero(sxy: Sums, n: int, lasso_lambda: float) -> Sums:
    return [(s - copysign(lasso_lambda / 2, s)) / n for s in sxy]


@lasso.mistake("The lasso also shrinks the slopes that it keeps.", credit=0.5)
def hard_threshold(sxy: Sums, n: int, lasso_lambda: float) -> Sums:
    return [s / n if abs(s) > lasso_lambda / 2 else 0 for s in sxy]


def predictor_set(names: list[str]) -> Set:
    return Set(names)


@problem.step(
    predictor_set,
    ask=r"Which predictors does the lasso keep at $\lambda = << lasso_lambda >>$? Give their letters.",
    points=0.5,
    room=0,
    work="Those whose slopes are not zero. Unlike ridge, the lasso selects predictors as it shrinks.",
)
def kept(lasso: Floats, names: list[str], sxy: Sums, lasso_lambda: float) -> list[str]:
    # A slope within rounding of zero counts as zero, unless it really is that small.
    slopes = zip(names, lasso, map(shrinkage.lasso_zero_penalty, sxy), strict=True)
    return [name for name, slope, limit in slopes if abs(slope) > (0 if lasso_lambda < limit else 0.001)]


@problem.step(
    Number(decimals=1, positive=True),
    ask=r"Find the smallest $\lambda$ at which all the lasso's slopes are zero.",
    symbol=r"\lambda_{\max}",
    work=r"""
    Slope $j$ reaches zero when $\lambda / (2n) = |\hat\beta_j|$, that is, at $\lambda = 2|s_j|$. The last to
    go has the largest $|s_j|$, so $\lambda_{\max} = 2 \cdot << sxy | map("abs") | max >>$.
    """,
)
def largest_lambda(sxy: Sums) -> float:
    return max(map(shrinkage.lasso_zero_penalty, sxy))


@largest_lambda.route
def from_the_slopes(least_squares: Floats, n: int) -> float:
    return max(shrinkage.lasso_zero_penalty(n * slope) for slope in least_squares)


@largest_lambda.mistake("The derivative of the RSS has a factor 2, so this is too small by half.", credit=0.5)
def omits_two(largest_lambda: float) -> float:
    return largest_lambda / 2


@largest_lambda.mistake("That is where the first slope reaches zero, not the last.")
def first_to_go(sxy: Sums) -> float:
    return min(map(shrinkage.lasso_zero_penalty, sxy))


@largest_lambda.figure
def paths(sxy: Sums, n: int, names: list[str], lasso_lambda: float, largest_lambda: float) -> Plot:
    alt = "Each lasso slope against the penalty. The slopes move straight to zero, one after another."
    span = 0, 1.1 * max(largest_lambda, lasso_lambda)
    plot = Plot(alt, r"$\lambda$", "lasso slope", x_range=span, size=(190, 150))
    plot.hline(0, dash="solid", grey=0.4).vline(lasso_lambda, dash="solid", grey=0.4)
    for name, s, dash in zip(names, sxy, cycle(["solid", "dashed", "dotted", "dashdot"])):
        plot.line([0, shrinkage.lasso_zero_penalty(s)], [regression.slope(s, n), 0], dash=dash, label=name)
    return plot


@problem.derive
def reason(quantity: str) -> str:
    return TRENDS[quantity][1]


@problem.step(
    Choice(["rises", "falls"]),
    ask=r"In ridge regression, does << quantity >> rise or fall when $\lambda$ is << change >>?",
    points=0.5,
    room=0,
    work=r"""
    << reason >> A << "larger" if change == "raised" else "smaller" >> $\lambda$ means
    << "more" if change == "raised" else "less" >> shrinkage.
    """,
)
def trend(quantity: str, change: str) -> str:
    return "rises" if (TRENDS[quantity][0] == "rises") == (change == "raised") else "falls"
