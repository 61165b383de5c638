from typing import NamedTuple

from autograder import Choice, Given, Interval, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import inference, linear, regression
from autograder.reference.linear import Floats


class Variable(NamedTuple):
    name: str
    meaning: str
    mean: float
    sd: float
    sign: int = 1


class Story(NamedTuple):
    cases: str
    y: Variable
    x1: Variable
    x2: Variable
    dummy: Variable
    unit: str


STORIES = {
    "flats": Story(
        "flats", Variable("rent", "monthly rent (euros)", 900, 70),
        Variable("area", "floor area (m²)", 65, 14), Variable("age", "building's age (years)", 45, 12, -1),
        Variable("balcony", "1 with a balcony, 0 without", 0.5, 0.5), "euros",
    ),
    "clinic": Story(
        "patients", Variable("pressure", "systolic blood pressure (mmHg)", 130, 8),
        Variable("age", "age (years)", 52, 9), Variable("weight", "weight (kg)", 78, 10),
        Variable("smoker", "1 for a smoker, 0 otherwise", 0.35, 0.5), "mmHg",
    ),
    "deliveries": Story(
        "deliveries", Variable("time", "time taken (minutes)", 48, 5),
        Variable("distance", "distance (km)", 12, 3), Variable("load", "load (kg)", 20, 5),
        Variable("rain", "1 in rain, 0 otherwise", 0.4, 0.5), "minutes",
    ),
    "trees": Story(
        "pear trees", Variable("crop", "crop (kg)", 60, 6),
        Variable("girth", "girth of the trunk (cm)", 55, 9), Variable("shade", "shade (%)", 30, 7, -1),
        Variable("pruned", "1 if pruned last winter, 0 otherwise", 0.5, 0.5), "kg",
    ),
}  # fmt: skip

problem = Problem(
    "regression-data",
    title="A regression on your own data",
    text=r"""
    Your data file describes << y | length >> << about.cases >>.

    <% for variable in about[1:5] %>
    - `<< variable.name >>`: << variable.meaning >>
    <%- endfor %>

    Use software. The *full model* is the least-squares regression of `<< about.y.name >>` on the other three
    columns, with an intercept and no interactions. Tests and intervals are two-sided, and use Student's $t$.
    """,
)


@problem.draw
def sample(rng: Rng) -> Given:
    story, n = str(rng.choice(list(STORIES))), int(rng.integers(100, 131))
    _, response, first, second, dummy, _ = STORIES[story]
    z1, z2 = rng.normal(size=(2, n)).clip(-3, 3)
    z2 = 0.4 * z1 + 0.9 * z2
    d = (rng.random(n) < dummy.mean).astype(int)
    signal = rng.uniform(0.9, 1.5) * first.sign * z1 + rng.uniform(0.4, 0.8) * second.sign * z2
    y = response.mean + response.sd * (signal + 0.39 * d + rng.normal(size=n))
    x1, x2 = first.mean + first.sd * z1, second.mean + second.sd * z2
    require(min(x1) > 0 and min(x2) > 0)
    new = [round(variable.mean + rng.uniform(-1, 1) * variable.sd) for variable in (first, second)]
    return {"story": story, "y": y.round(1), "x1": x1.round(1), "x2": x2.round(1), "d": d, "x_new": [*new, 1]}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.data
def columns(about: Story, y: Floats, x1: Floats, x2: Floats, d: Floats) -> dict[str, Floats]:
    return {about.y.name: y, about.x1.name: x1, about.x2.name: x2, about.dummy.name: d}


@problem.derive
def fit(y: Floats, x1: Floats, x2: Floats, d: Floats) -> regression.MultipleFit:
    return regression.fit_multiple(linear.transpose([x1, x2, d]), y)


@problem.derive
def test(fit: regression.MultipleFit) -> inference.CoefficientTest:
    """The dummy's row of the summary."""
    return inference.summarize(fit).rows[3]


@problem.step(
    Vector(decimals=3),
    ask="""
    Give the full model's intercept and its coefficients of `<< about.x1.name >>`, `<< about.x2.name >>` and
    `<< about.dummy.name >>`, in that order.
    """,
    symbol=r"\hat{\boldsymbol\beta}",
    points=2,
    room=0,
    work="""
    In R, with the file read into `d`:

    ```
    fit <- lm(<< about.y.name >> ~ << about.x1.name >> + << about.x2.name >> + << about.dummy.name >>, d)
    summary(fit)
    ```

    In Python, give the same formula to `statsmodels.formula.api.ols`.
    """,
)
def coefficients(fit: regression.MultipleFit) -> Floats:
    return fit.coefficients


@coefficients.mistake("Those are the standard errors. The estimates are in the first column.")
def standard_errors(fit: regression.MultipleFit) -> Floats:
    return fit.standard_errors


@problem.step(
    Number(decimals=3, proportion=True),
    ask="What proportion of the variation in `<< about.y.name >>` does the full model explain?",
    symbol="R^2",
    room=0,
    work=r"""
    The summary's "Multiple R-squared" is
    $1 - \mathrm{RSS} / \mathrm{TSS} = 1 - << fit.rss | fixed(1) >> / << fit.tss | fixed(1) >>$. Check the
    residuals too: a level band of even width supports a linear model with constant variance.
    """,
)
def r_squared(fit: regression.MultipleFit) -> float:
    return fit.r_squared


@r_squared.mistake("That is the adjusted $R^2$.", credit=0.5)
def adjusted(fit: regression.MultipleFit) -> float:
    return fit.adjusted_r_squared


@r_squared.figure
def residual_plot(y: Floats, fit: regression.MultipleFit) -> Plot:
    plot = Plot("The residuals against the fitted values.", "fitted value", "residual", size=(190, 130))
    return plot.points(linear.subtract(y, fit.residuals), fit.residuals, filled=False).hline(0, dash="dashed")


@problem.step(
    lambda about: Number(decimals=2, unit=about.unit),
    ask="""
    Use the full model to predict `<< about.y.name >>` when `<< about.x1.name >>` is << x_new[0] >>,
    `<< about.x2.name >>` is << x_new[1] >> and `<< about.dummy.name >>` is << x_new[2] >>.
    """,
    symbol=r"\hat y",
    room=1,
    work=r"""
    Use `predict`, or work out $\hat y = << coefficients[0] >> <% for b, x in zip(coefficients[1:], x_new) %>
    + << b >> \cdot << x >><% endfor %>$.
    """,
)
def prediction(coefficients: Floats, x_new: Floats) -> float:
    return regression.predict_multiple(coefficients, x_new)


@prediction.mistake("The term for `<< about.dummy.name >>` is missing.", credit=0.5)
def no_dummy(coefficients: Floats, x_new: Floats) -> float:
    return regression.predict_multiple(coefficients[:3], x_new[:2])


@problem.step(
    Interval(decimals=2),
    ask="Give a 95% confidence interval for the coefficient of `<< about.dummy.name >>` in the full model.",
    points=1.5,
    room=1,
    work=r"""
    `confint(fit)` uses $t$ with $n - 4 = << fit.n - 4 >>$ degrees of freedom:
    $\hat\beta_3 \pm t^* \cdot \mathrm{SE} = << test.estimate >> \pm << test.critical >> \cdot << test.se >>$.
    """,
)
def interval(coefficients: Floats, test: inference.CoefficientTest) -> tuple[float, float]:
    return inference.confidence_interval(coefficients[3], test.se, test.critical)


@interval.route
def with_a_rounded_critical_value(coefficients: Floats, test: inference.CoefficientTest) -> Floats:
    return inference.confidence_interval(coefficients[3], test.se, round(test.critical, 3))


@interval.mistake("That uses the normal value 1.96. Use the quantile of $t$.", credit=0.5)
def normal_quantile(test: inference.CoefficientTest) -> Floats:
    return inference.confidence_interval(test.estimate, test.se, 1.96)


@problem.step(
    Number(decimals=4, proportion=True),
    ask="In the full model, test that the coefficient of `<< about.dummy.name >>` is zero. Give the $p$-value.",
    symbol="p",
    room=0,
    work=r"""
    Its row of the summary has $t = << test.t | fixed(3) >>$, and `Pr(>|t|)` is the area of both tails.
    """,
)
def p_value(test: inference.CoefficientTest) -> float:
    return test.p_value


@p_value.mistake("That is one tail. The test is two-sided.", credit=0.5)
def one_tail(p_value: float) -> float | None:
    return p_value / 2 if p_value > 0.001 else None


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    At the 5% level, is `<< about.dummy.name >>` associated with `<< about.y.name >>` once the other two
    predictors are held fixed?
    """,
    room=0,
    work=r"""
    <% if associated == "yes" %>
    The $p$-value is at most 0.05, and the interval leaves out zero. These data are observational, so the
    association need not be causal.
    <% else %>
    The $p$-value is above 0.05, and the interval holds zero. The data give no clear evidence of an
    association, though they do not rule one out.
    <% endif %>
    """,
)
def associated(p_value: float) -> bool:
    return inference.rejects(p_value, 0.05)


@associated.route
def by_interval(interval: tuple[float, float]) -> bool:
    return not interval[0] < 0 < interval[1]
