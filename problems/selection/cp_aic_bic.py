from math import exp, log, log10

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector
from autograder.reference import descriptive, regression, selection
from autograder.reference.linear import Floats

Sums = list[float]

# The cases, the response, and the range of its noise variance.
STORIES = {
    "plain": ("cases", "a response", (1, 10)),
    "cars": ("cars", "fuel economy in miles per gallon", (8, 20)),
    "clinic": ("patients", "systolic blood pressure in mmHg", (60, 120)),
    "school": ("pupils", "the mark in a final exam", (40, 90)),
    "concrete": ("batches of concrete", "strength in MPa", (15, 45)),
}

problem = Problem(
    "cp-aic-bic",
    title="Choosing a model by Cp, AIC and BIC",
    text=r"""
    Data on $n = << n >>$ << about[0] >> are used to predict << about[1] >>. The linear model with all
    << predictors >> predictors has an RSS of << full_rss >>. These smaller models, each the best with $d$
    predictors, are on the shortlist. Every model also has an intercept.
    << table([["$d$"] + sizes, ["RSS"] + rss]) >>
    Use these definitions, with natural logs and with $\hat\sigma^2$ from the model with all the predictors:
    $$C_p = \frac{\mathrm{RSS} + 2d\hat\sigma^2}{n},$$
    $$\mathrm{AIC} = n \log \frac{\mathrm{RSS}}{n} + 2(d + 1), \qquad
    \mathrm{BIC} = n \log \frac{\mathrm{RSS}}{n} + (d + 1) \log n.$$
    """,
    defaults={"story": "plain"},
)


@problem.draw
def shortlist(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    n, predictors = int(rng.integers(60, 161)), int(rng.integers(7, 12))
    variance = rng.uniform(*STORIES[story][2])
    # Each predictor's gain in n·log(RSS) is above both penalties, between them, or below both.
    by_bic, by_aic = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)][rng.integers(9)]
    gains = [
        *rng.uniform(log(n) + 1.5, 16, by_bic),
        *rng.uniform(2.7, log(n) - 0.6, by_aic - by_bic),
        *rng.uniform(0.6, 1.4, 3 - by_aic),
    ]
    full_rss = variance * (n - predictors - 1)
    rss = [full_rss + variance * (predictors - 4) * rng.uniform(0.3, 0.6)]
    for gain in sorted(gains):
        rss.insert(0, rss[0] * exp(gain / n))
    sums = {"full_rss": round(full_rss), "rss": [round(value) for value in rss]}
    return {"story": story, "n": n, "predictors": predictors, **sums}


@problem.derive
def about(story: str) -> tuple[str, str, tuple[int, int]]:
    return STORIES[story]


@problem.derive
def sizes(rss: Sums) -> list[int]:
    return list(range(1, len(rss) + 1))


def size_choice(sizes: list[int]) -> Choice:
    return Choice([str(size) for size in sizes])


@problem.step(
    Number(decimals=2, positive=True),
    ask="Estimate the noise variance without bias.",
    symbol=r"\hat\sigma^2",
    room=1,
    work=r"""
    Use the largest model, which is the least likely to leave out a real effect:
    $\hat\sigma^2 = \mathrm{RSS} / (n - p - 1) = << full_rss >> / (<< n >> - << predictors >> - 1)$.
    """,
)
def variance(full_rss: float, n: int, predictors: int) -> float:
    return full_rss / regression.residual_df(n, predictors)


@variance.mistake("Divide by the residual degrees of freedom, $n - p - 1$, not by $n$.", credit=0.5)
def divides_by_n(full_rss: float, n: int) -> float:
    return full_rss / n


@variance.mistake("The intercept takes a degree of freedom too: divide by $n - p - 1$.", credit=0.5)
def forgets_intercept(full_rss: float, n: int, predictors: int) -> float:
    return full_rss / (n - predictors)


@problem.step(
    Vector(decimals=2, positive=True),
    ask="Find $C_p$ for each model on the shortlist, in order of $d$.",
    symbol="C_p",
    points=1.5,
    room=3,
    work=r"""
    The training error $\mathrm{RSS}/n$ is too hopeful, and $C_p$ adds $2\hat\sigma^2/n$ for each predictor
    to estimate the test error. For $d = 1$ it is $(<< rss[0] >> + 2 \cdot 1 \cdot << variance >>) / << n >>$,
    and so on.
    """,
)
def cp(rss: Sums, n: int, variance: float) -> Sums:
    return [selection.cp(value, n, d, variance) for d, value in enumerate(rss, 1)]


@cp.mistake("In $C_p$ as defined here, $d$ does not count the intercept.", credit=0.5)
def counts_intercept(rss: Sums, n: int, variance: float) -> Sums:
    return [selection.cp(value, n, d, variance) for d, value in enumerate(rss, 2)]


@cp.mistake(r"The penalty has the variance $\hat\sigma^2$, not the standard deviation.", credit=0.5)
def uses_sd(rss: Sums, n: int, variance: float) -> Sums:
    return [selection.cp(value, n, d, variance**0.5) for d, value in enumerate(rss, 1)]


@problem.step(
    size_choice,
    ask="Which $d$ on the shortlist does $C_p$ choose?",
    points=0.5,
    room=0,
    work="Take the least estimated test error, << cp | min | fixed(2) >>.",
)
def by_cp(cp: Floats) -> int:
    return descriptive.argmin(cp) + 1


@problem.derive
def fits(rss: Sums, n: int) -> Sums:
    return [selection.relative_log_likelihood(value, n) for value in rss]


@problem.step(
    Vector(decimals=1),
    ask="Find the AIC of each model on the shortlist, in order of $d$.",
    symbol=r"\mathrm{AIC}",
    points=1.5,
    room=3,
    work=r"""
    The first term is $-2$ times the log-likelihood, up to a constant. The second charges 2 for each
    coefficient.
    <% for d, value, fit in zip(sizes, rss, fits) %>
    - $d = << d >>$: $<< n >> \log(<< value >> / << n >>) + 2 \cdot << d + 1 >>
      = << (-2 * fit) | fixed(2) >> + << 2 * d + 2 >>$<% endfor %>
    """,
)
def aic(fits: Sums) -> Sums:
    return [selection.aic(fit, d + 1) for d, fit in enumerate(fits, 1)]


@aic.mistake("Use natural logarithms, not those to base 10.", credit=0.5)
def aic_base_ten(rss: Sums, n: int) -> Sums:
    return [n * log10(value / n) + 2 * (d + 1) for d, value in enumerate(rss, 1)]


@aic.mistake("The penalty counts the intercept too: it is $2(d + 1)$.", credit=0.5)
def aic_omits_intercept(aic: Floats) -> Sums:
    return [value - 2 for value in aic]


@problem.step(
    size_choice,
    ask="Which $d$ on the shortlist does AIC choose?",
    points=0.5,
    room=0,
    work="Take the least AIC, << aic | min | fixed(1) >>. For linear models, AIC and $C_p$ usually agree.",
)
def by_aic(aic: Floats) -> int:
    return descriptive.argmin(aic) + 1


@problem.derive
def price(n: int) -> float:
    """What BIC charges for one coefficient."""
    return selection.bic(0, 1, n)


@problem.step(
    Vector(decimals=1),
    ask="Find the BIC of each model on the shortlist, in order of $d$.",
    symbol=r"\mathrm{BIC}",
    points=1.5,
    room=3,
    work=r"""
    The first term is as in AIC, but each coefficient now costs $\log << n >> = << price >>$. For $d = 1$
    that gives $<< (-2 * fits[0]) | fixed(2) >> + 2 \cdot << price >>$, and so on.
    """,
)
def bic(fits: Sums, n: int) -> Sums:
    return [selection.bic(fit, d + 1, n) for d, fit in enumerate(fits, 1)]


@bic.route
def from_aic(aic: Floats, price: float) -> Sums:
    return [value + (d + 1) * (price - 2) for d, value in enumerate(aic, 1)]


@bic.mistake("Use natural logarithms, not those to base 10.", credit=0.5)
def bic_base_ten(bic: Floats) -> Sums:
    return [value / log(10) for value in bic]


@problem.step(
    size_choice,
    ask="Which $d$ on the shortlist does BIC choose?",
    points=0.5,
    room=0,
    work=r"""
    Take the least BIC, << bic | min | fixed(1) >>. Once $n \ge 8$, $\log n$ exceeds 2, so BIC never chooses a
    larger model than AIC does.
    """,
)
def by_bic(bic: Floats) -> int:
    return descriptive.argmin(bic) + 1


@by_bic.figure
def criteria(sizes: list[int], aic: Floats, bic: Floats) -> Plot:
    alt = "AIC and BIC against the number of predictors. The gap between them widens with each predictor."
    plot = Plot(alt, "predictors $d$", "criterion", x_ticks=sizes, size=(190, 130))
    plot.line(sizes, aic, label="AIC").points(sizes, aic, label="AIC")
    return plot.line(sizes, bic, dash="dashed", label="BIC").points(sizes, bic, "triangle", False, "BIC")
