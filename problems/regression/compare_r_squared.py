from itertools import accumulate
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, regression
from autograder.reference.linear import Floats


class Story(NamedTuple):
    response: str
    cases: str
    predictors: tuple[str, ...]
    spread: float  # The response's standard deviation.


STORIES = {
    "cars": Story(
        "fuel use (miles per gallon)", "cars",
        ("weight", "power", "age", "gears", "length", "height", "tyre width"), 7,
    ),
    "clinic": Story(
        "blood pressure (mmHg)", "patients",
        ("age", "weight", "salt intake", "exercise", "sleep", "pulse", "height"), 14,
    ),
    "farms": Story(
        "apple harvest (tonnes per hectare)", "orchards",
        ("tree age", "rainfall", "sunshine", "fertilizer", "altitude", "soil pH", "hives"), 9,
    ),
    "schools": Story(
        "mean test score", "schools",
        ("attendance", "class size", "budget", "homework", "enrolment", "staff turnover", "computers"), 11,
    ),
}  # fmt: skip
MODELS = "A", "B", "C"

problem = Problem(
    "compare-r-squared",
    title="Comparing models by R² and adjusted R²",
    text=r"""
    Three linear models, each with an intercept, are fitted to the << about.response >> of $n = << n >>$
    << about.cases >>. All predictors are numeric. The total sum of squares is $\mathrm{TSS} = << tss >>$.
    << table(models, header=["Model", "Predictors", "RSS"]) >>
    """,
)


@problem.draw
def fits(rng: Rng) -> Given:
    story, n = str(rng.choice(list(STORIES))), int(rng.integers(16, 36))
    sizes = list(accumulate(rng.integers(1, 3, size=3).tolist()))
    tss = int(round((n - 1) * (STORIES[story].spread * rng.uniform(0.8, 1.2)) ** 2, -1))
    rss, winner = [round(tss * rng.uniform(0.3, 0.6))], rng.integers(3)
    for model in (1, 2):
        # The adjusted R² stays level when the RSS loses the same share as the degrees of freedom.
        level = (sizes[model] - sizes[model - 1]) / regression.residual_df(n, sizes[model - 1])
        gain = rng.uniform(1.4, 2.5) if model <= winner else rng.uniform(0.2, 0.6)
        rss.append(round(rss[-1] * (1 - gain * level)))
    require(rss[0] > rss[1] > rss[2])
    return {"story": story, "n": n, "tss": tss, "sizes": sizes, "rss": rss, "extra": rng.integers(2, 5)}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def models(about: Story, sizes: list[int], rss: Floats) -> list[tuple[str, str, float]]:
    return list(zip(MODELS, [", ".join(about.predictors[:size]) for size in sizes], rss, strict=True))


@problem.step(
    Vector(decimals=4, proportion=True),
    ask="Find $R^2$ for models A, B and C, in that order.",
    symbol="R^2",
    points=1.5,
    work=r"""
    $R^2 = 1 - \mathrm{RSS} / \mathrm{TSS}$ gives
    $$<% for value in rss %>1 - \frac{<< value >>}{<< tss >>}<% if not loop.last %>, \quad <% endif %>
    <%- endfor %>.$$
    Adding a predictor never raises the RSS, so $R^2$ cannot choose among nested models.
    """,
)
def r_squared(rss: Floats, tss: float) -> list[float]:
    return [regression.r_squared(value, tss) for value in rss]


@r_squared.mistake("Those are the shares left unexplained. Subtract each from 1.", credit=0.5)
def unexplained(r_squared: Floats) -> list[float]:
    return [1 - value for value in r_squared]


@problem.step(
    Vector(decimals=3),
    ask="Find the adjusted $R^2$ for models A, B and C, in that order.",
    symbol=r"R^2_{\text{adj}}",
    points=3,
    room=4,
    work=r"""
    With $p$ predictors, $R^2_{\text{adj}} = 1 - (1 - R^2) \frac{n - 1}{n - p - 1}$.
    <% for name, value, size in zip("ABC", r_squared, sizes) %>
    - << name >> has $p = << size >>$:
      $1 - << (1 - value) | fixed(4) >> \cdot << n - 1 >> / << n - size - 1 >>$
    <%- endfor %>
    """,
)
def adjusted(r_squared: Floats, n: int, sizes: list[int]) -> list[float]:
    return [regression.adjusted_r_squared(value, n, p) for value, p in zip(r_squared, sizes, strict=True)]


@adjusted.route
def from_mean_squares(rss: Floats, tss: float, n: int, sizes: list[int]) -> list[float]:
    variances = [regression.residual_variance(value, n, p) for value, p in zip(rss, sizes, strict=True)]
    return [regression.r_squared(variance, tss / (n - 1)) for variance in variances]


@adjusted.mistake("The intercept costs a degree of freedom too: divide by $n - p - 1$.", credit=0.5)
def forgets_intercept(r_squared: Floats, n: int, sizes: list[int]) -> list[float]:
    return [1 - (1 - value) * (n - 1) / (n - p) for value, p in zip(r_squared, sizes, strict=True)]


@adjusted.mistake(r"The factor is upside down. It is $(n - 1) / (n - p - 1)$, which lowers $R^2$.")
def upside_down(r_squared: Floats, n: int, sizes: list[int]) -> list[float]:
    return [1 - (1 - value) * (n - p - 1) / (n - 1) for value, p in zip(r_squared, sizes, strict=True)]


@adjusted.figure
def both_measures(sizes: list[int], r_squared: Floats, adjusted: Floats) -> Plot:
    alt = "R squared and adjusted R squared against the number of predictors."
    plot = Plot(alt, "predictors $p$", x_ticks=sizes, size=(190, 135))
    plot.line(sizes, r_squared, label="$R^2$").points(sizes, r_squared, label="$R^2$")
    plot.line(sizes, adjusted, dash="dashed", label="adjusted")
    return plot.points(sizes, adjusted, marker="triangle", filled=False, label="adjusted")


@problem.step(
    Choice(MODELS),
    ask="Which model is best, once the number of predictors is allowed for?",
    room=0,
    work=r"The largest adjusted $R^2$ is $<< adjusted | max | fixed(3) >>$.",
)
def best(adjusted: Floats) -> str:
    return MODELS[descriptive.argmax(adjusted)]


@problem.step(
    Number(decimals=1, positive=True),
    ask="""
    Model D adds << extra >> more predictors to model C. At what RSS would its adjusted $R^2$ equal the best
    of A, B and C?
    """,
    symbol=r"\mathrm{RSS}_D",
    points=2,
    room=3,
    work=r"""
    D has $p = << sizes[2] + extra >>$. Solve the definition of $R^2_{\text{adj}}$ for the RSS:
    $$\mathrm{RSS} = (1 - R^2_{\text{adj}}) \, \mathrm{TSS} \, \frac{n - p - 1}{n - 1}
    = (1 - << adjusted | max >>) \cdot << tss >> \cdot \frac{<< n - sizes[2] - extra - 1 >>}{<< n - 1 >>}.$$
    The new predictors are worth having only if they bring the RSS below this.
    """,
)
def break_even(adjusted: Floats, tss: float, n: int, sizes: list[int], extra: int) -> float:
    return regression.rss_at_adjusted_r_squared(max(adjusted), tss, n, sizes[2] + extra)


@break_even.route
def equal_mean_squares(best: str, rss: Floats, n: int, sizes: list[int], extra: int) -> float:
    model = MODELS.index(best)
    variance = regression.residual_variance(rss[model], n, sizes[model])
    return variance * regression.residual_df(n, sizes[2] + extra)


@break_even.mistake("That RSS makes the plain $R^2$ of D equal to the target. Allow for D's predictors.")
def no_adjustment(adjusted: Floats, tss: float) -> float:
    return (1 - max(adjusted)) * tss
