from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, linear, regression
from autograder.reference.linear import Floats, Rows


class Story(NamedTuple):
    cases: str
    x1: str
    x2: str
    y: str
    level: float = 0  # The typical y.
    link: int = 1  # The sign of the slope of x2 on x1.
    direct: int = 1  # The sign of x1's own coefficient.
    other: int = 1  # The sign of x2's.


STORIES = {
    "plain": Story("cases", "first predictor", "second predictor", "response"),
    "tutoring": Story("pupils", "tutoring (hours)", "lessons missed", "test score", 62, 1, 1, -1),
    "cafes": Story("cafés", "price of cake (euros)", "passers-by (thousands)", "slices sold", 60, 1, -1, 1),
    "fields": Story("fields", "rounds of spraying", "pests per plant", "crop (tonnes)", 45, 1, 1, -1),
    "vans": Story("used vans", "age (years)", "load space (m³)", "price (hundred euros)", 120, 1, -1, 1),
    "shops": Story("shops", "staff", "nearby rivals", "orders a day", 80, -1, 1, -1),
    "commutes": Story("workers", "days at home", "trip to work (km)", "monthly fuel (l)", 55, 1, -1, 1),
}

problem = Problem(
    "ols-confounding",
    title="A slope with and without a second predictor",
    text=r"""
    These data describe << y | length >> << about.cases >>.
    <% set names = ["$x_1$: " ~ about.x1, "$x_2$: " ~ about.x2, "$y$: " ~ about.y] %>
    <% if y | length <= 8 %>
    << table([[names[0]] + x1, [names[1]] + x2, [names[2]] + y]) >>
    <% else %>
    << table(zip(x1, x2, y), header=names) >>
    <% endif %>
    The means are $\bar x_1 = << means[0] >>$, $\bar x_2 = << means[1] >>$ and $\bar y = << means[2] >>$.
    Here are the centred sums of squares and products, such as
    $S_{1y} = \sum (x_{i1} - \bar x_1)(y_i - \bar y)$.
    << table([[s[0][0], s[0][1], s[1][1], s[0][2], s[1][2], s[2][2]]],
        header=["$S_{11}$", "$S_{12}$", "$S_{22}$", "$S_{1y}$", "$S_{2y}$", "$S_{yy}$"]) >>
    The *simple* model regresses $y$ on $x_1$ alone. The *multiple* model is
    $Y = \beta_0 + \beta_1 X_1 + \beta_2 X_2 + \varepsilon$. Fit both by least squares, with an intercept.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def observations(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    about = STORIES[story]
    x1 = rng.choice(range(2, 10), 5, replace=False)
    x1.sort()
    d1 = x1 - x1.mean()
    d2 = about.link * d1 + rng.normal(0, 1.8, 5)
    x2 = (d2 - d2.min()).round().astype(int) + rng.integers(1, 4)
    signal = about.direct * rng.uniform(1.2, 2.5) * d1 + about.other * rng.uniform(2, 4.5) * (x2 - x2.mean())
    y = rng.normal(about.level + signal, 2.5).round().astype(int)
    rows = list(zip(x1.tolist(), x2.tolist(), y.tolist(), strict=True))
    (s11, s12, s1y), (_, s22, s2y), (_, _, syy) = descriptive.covariance(rows)
    require(0.35 * s11 * s22 < s12**2 < 0.85 * s11 * s22 and s12 * about.link > 0 and abs(s1y) > 0.3 * s11)
    slopes = linear.solve([[s11, s12], [s12, s22]], [s1y, s2y])
    require(slopes[0] * about.direct > 0.6 and slopes[1] * about.other > 1)
    require(0.015 < regression.rss_from_products(syy, [s1y, s2y], slopes) / syy < 0.25)
    return {"story": story, "x1": x1, "x2": x2, "y": y}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def means(x1: Floats, x2: Floats, y: Floats) -> Floats:
    return tuple(map(descriptive.mean, (x1, x2, y)))


@problem.derive
def s(x1: Floats, x2: Floats, y: Floats, means: Floats) -> Rows:
    """The centred sums, in the order x1, x2, y."""
    return descriptive.scatter(linear.transpose([x1, x2, y]), means)


@problem.step(
    Number(decimals=3),
    ask="Find the slope of $x_1$ in the simple model.",
    symbol=r"\tilde\beta_1",
    room=1,
    work=r"With one predictor, $\tilde\beta_1 = S_{1y} / S_{11} = << s[0][2] >> / << s[0][0] >>$.",
)
def simple_slope(s: Rows) -> float:
    return regression.slope(s[0][2], s[0][0])


@simple_slope.mistake("That is the slope of $x_1$ on $y$. Divide by $S_{11}$, not by $S_{yy}$.")
def x_on_y(s: Rows) -> float:
    return s[0][2] / s[2][2]


@problem.step(
    Vector(decimals=3),
    ask=r"Find the estimates $(\hat\beta_0, \hat\beta_1, \hat\beta_2)$ of the multiple model.",
    symbol=r"\hat{\boldsymbol\beta}",
    points=3,
    room=6,
    work=r"""
    The slopes solve the normal equations $S_{11} \hat\beta_1 + S_{12} \hat\beta_2 = S_{1y}$ and
    $S_{12} \hat\beta_1 + S_{22} \hat\beta_2 = S_{2y}$:
    $$\begin{aligned} << s[0][0] >> \hat\beta_1 + << s[0][1] >> \hat\beta_2 &= << s[0][2] >> \\
    << s[0][1] >> \hat\beta_1 + << s[1][1] >> \hat\beta_2 &= << s[1][2] >>. \end{aligned}$$
    <% set d = s[0][0] * s[1][1] - s[0][1] ** 2 %>With $D = S_{11} S_{22} - S_{12}^2 = << d >>$, the solution is
    $$\begin{aligned}
    \hat\beta_1 &= (S_{22} S_{1y} - S_{12} S_{2y}) / D = << coefficients[1] * d >> / << d >>
    = << coefficients[1] >> \\
    \hat\beta_2 &= (S_{11} S_{2y} - S_{12} S_{1y}) / D = << coefficients[2] * d >> / << d >>
    = << coefficients[2] >>. \end{aligned}$$
    The plane passes through the means, so
    $$\hat\beta_0 = << means[2] >> - << coefficients[1] >> \cdot << means[0] >>
    - << coefficients[2] >> \cdot << means[1] >>.$$
    """,
)
def coefficients(x1: Floats, x2: Floats, y: Floats) -> Floats:
    return regression.fit_multiple(linear.transpose([x1, x2]), y).coefficients


def through_means(means: Floats, slopes: linear.Vector) -> Floats:
    return (means[2] - linear.dot(slopes, means[:2]), *slopes)


@problem.derive
def slopes(s: Rows) -> Floats:
    return linear.solve([s[0][:2], s[1][:2]], s[2][:2])


@coefficients.route
def intercept_from_slopes_to_three_decimals(slopes: Floats, means: Floats) -> Floats:
    return (through_means(means, [round(slope, 3) for slope in slopes])[0], *slopes)


@coefficients.route
def intercept_from_slopes_to_four_decimals(slopes: Floats, means: Floats) -> Floats:
    return (through_means(means, [round(slope, 4) for slope in slopes])[0], *slopes)


@coefficients.mistake("Those are the slopes of two simple regressions. With $S_{12} \\ne 0$, solve jointly.")
def one_at_a_time(s: Rows, means: Floats) -> Floats:
    return through_means(means, [s[0][2] / s[0][0], s[1][2] / s[1][1]])


@coefficients.mistake(r"The slopes are right, but $\hat\beta_0$ is not $\bar y$ here.", credit=0.5)
def mean_as_intercept(coefficients: Floats, means: Floats) -> Floats:
    return (means[2], *coefficients[1:])


@problem.step(
    Number(decimals=4, proportion=True),
    ask="Find $R^2$ for the multiple model.",
    symbol="R^2",
    work=r"""
    The model explains $\hat\beta_1 S_{1y} + \hat\beta_2 S_{2y}$ of the total $S_{yy}$, and the rest is the
    RSS:
    $$R^2 = \frac{<< coefficients[1] >> \cdot << s[0][2] >> + << coefficients[2] >> \cdot << s[1][2] >>}
    {<< s[2][2] >>}.$$
    """,
)
def r_squared(x1: Floats, x2: Floats, y: Floats, coefficients: Floats, s: Rows) -> float:
    residuals = regression.residuals_multiple(linear.transpose([x1, x2]), y, coefficients)
    return regression.r_squared(regression.rss(residuals), s[2][2])


@r_squared.route
def from_sums(coefficients: Floats, s: Rows) -> float:
    return regression.r_squared(regression.rss_from_products(s[2][2], s[2][:2], coefficients[1:]), s[2][2])


@r_squared.mistake("That is the share left unexplained. Subtract it from 1.", credit=0.5)
def unexplained(r_squared: float) -> float:
    return 1 - r_squared


@problem.step(
    Number(decimals=3),
    ask="Find the adjusted $R^2$ of the multiple model.",
    symbol=r"R^2_{\text{adj}}",
    work=r"""
    The adjustment charges for the $p = 2$ predictors:
    $$R^2_{\text{adj}} = 1 - (1 - R^2) \frac{n - 1}{n - p - 1}
    = 1 - (1 - << r_squared >>) \cdot \frac{<< y | length - 1 >>}{<< y | length - 3 >>}.$$
    """,
)
def adjusted_r_squared(r_squared: float, y: Floats) -> float:
    return regression.adjusted_r_squared(r_squared, len(y), 2)


@adjusted_r_squared.mistake("Three coefficients were estimated, so divide by $n - 3$.", credit=0.5)
def forgets_intercept(r_squared: float, y: Floats) -> float:
    return regression.adjusted_r_squared(r_squared, len(y), 1)


@problem.step(
    Number(decimals=3),
    ask="By how much does leaving out $x_2$ change the slope of $x_1$? Give simple minus multiple.",
    symbol=r"\tilde\beta_1 - \hat\beta_1",
    work=r"""
    It is $<< simple_slope >> - << coefficients[1] >>$. To see why: one more unit of $x_1$ comes with a change
    of $S_{12} / S_{11} = << link >>$ in $x_2$, and each unit of $x_2$ is worth
    $\hat\beta_2 = << coefficients[2] >>$. The simple model credits their product to $x_1$.
    """,
)
def indirect(simple_slope: float, coefficients: Floats) -> float:
    return simple_slope - coefficients[1]


@problem.derive
def link(s: Rows) -> float:
    return regression.slope(s[0][1], s[0][0])


@indirect.route
def through_x2(coefficients: Floats, link: float) -> float:
    return regression.simple_slope_from_multiple(0, coefficients[2], link)


@indirect.mistake("Subtract the multiple model's slope from the simple model's.", credit=0.5)
def reversed_order(indirect: float) -> float:
    return -indirect


@indirect.figure
def both_slopes(x1: Floats, y: Floats, means: Floats, simple_slope: float, coefficients: Floats) -> Plot:
    alt = "The response against the first predictor, with the simple line and the line at the mean of x2."
    plot = Plot(alt, "$x_1$", "$y$", size=(190, 140)).points(x1, y)
    plot.curve(lambda x: regression.predict(means[2], simple_slope, x - means[0]), label="simple")
    return plot.curve(
        lambda x: regression.predict_multiple(coefficients, (x, means[1])), dash="dashed", label="$x_2$ fixed"
    )


@problem.step(
    Choice(["yes", "no"]),
    ask="""
    Two << about.cases >> have the same $x_2$. Is the predicted $y$ higher for the one with the larger $x_1$?
    """,
    room=0,
    work=r"""
    With $x_2$ held fixed, the slope that counts is $\hat\beta_1 = << coefficients[1] | fixed(3) >>$.
    <%- if simple_slope * coefficients[1] < 0 %>
    The simple slope points the other way: it is confounded by $x_2$.
    <%- else %>
    The simple slope answers another question, since it lets $x_2$ vary too.
    <% endif %>
    """,
)
def comparison(coefficients: Floats) -> bool:
    return round(coefficients[1], 12) > 0  # An exact zero is computed with noise.
