from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, require
from autograder.reference import descriptive, linear, regression


class Story(NamedTuple):
    cases: str
    x: str
    y: str
    x_range: tuple[int, int]
    intercepts: tuple[float, float]
    slopes: tuple[float, float]


STORIES = {
    "oaks": Story("young oaks", "age (years)", "girth (cm)", (5, 25), (4, 10), (1.8, 2.8)),
    "kiosk": Story("summer days", "temperature (°C)", "ice creams sold", (15, 32), (8, 25), (2.2, 3.8)),
    "phones": Story("used phones", "age (months)", "battery life (hours)", (3, 30), (32, 40), (-0.7, -0.4)),
    "flats": Story(
        "flats", "distance from the centre (km)", "weekly rent (euros)", (1, 15), (210, 260), (-7, -4)
    ),
}

problem = Problem(
    "ols-sums",
    title="A line from summary sums",
    text=r"""
    A study of $n = << n >>$ << about.cases >> records $x$ = << about.x >> and $y$ = << about.y >>.
    These sums summarize the data.
    << table([[sum_x, sum_y, sum_xx, sum_xy, sum_yy]], header=[
        "$\\sum x_i$", "$\\sum y_i$", "$\\sum x_i^2$", "$\\sum x_i y_i$", "$\\sum y_i^2$"]) >>
    Fit the model $Y = \beta_0 + \beta_1 X + \varepsilon$ by least squares.
    """,
)


@problem.draw
def sums(rng: Rng) -> Given:
    story, n = str(rng.choice(list(STORIES))), int(rng.choice([8, 10, 16, 20, 25]))
    about = STORIES[story]
    slope = rng.uniform(*about.slopes)
    noise = abs(slope) * (about.x_range[1] - about.x_range[0]) / 5
    x = rng.integers(*about.x_range, size=n, endpoint=True)
    y = (rng.uniform(*about.intercepts) + slope * x + rng.normal(0, noise, n)).round().astype(int)
    fit = regression.fit_simple(x.tolist(), y.tolist())
    require(min(y) > 0 and 0.4 < fit.r_squared < 0.9 and abs(fit.residuals[0]) > max(1, noise / 3))
    totals = {"sum_x": x.sum(), "sum_y": y.sum(), "sum_xx": x @ x, "sum_xy": x @ y, "sum_yy": y @ y}
    return {"story": story, "n": n, "x_case": x[0], "y_case": y[0]} | totals


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    Number(decimals=2, positive=True),
    ask=r"Find $S_{xx} = \sum (x_i - \bar x)^2$.",
    symbol="S_{xx}",
    work=r"""
    Multiplying out the square leaves only sums that we have:
    $$S_{xx} = \sum x_i^2 - \frac{(\sum x_i)^2}{n} = << sum_xx >> - \frac{<< sum_x >>^2}{<< n >>}.$$
    """,
)
def sxx(sum_xx: float, sum_x: float, n: int) -> float:
    return regression.centred_sum(sum_xx, sum_x, sum_x, n)


@sxx.mistake(r"Subtract $n \bar x^2$, not just $\bar x^2$.")
def subtracts_one_square(sum_xx: float, sum_x: float, n: int) -> float:
    return sum_xx - (sum_x / n) ** 2


@sxx.mistake(r"That is the sample variance. $S_{xx}$ is not divided by $n - 1$.", credit=0.5)
def sample_variance(sxx: float, n: int) -> float:
    return sxx / (n - 1)


@problem.step(
    Number(decimals=2),
    ask=r"Find $S_{xy} = \sum (x_i - \bar x)(y_i - \bar y)$.",
    symbol="S_{xy}",
    work=r"""
    $$S_{xy} = \sum x_i y_i - \frac{\sum x_i \sum y_i}{n}
    = << sum_xy >> - \frac{<< sum_x >> \cdot << sum_y >>}{<< n >>}.$$
    """,
)
def sxy(sum_xy: float, sum_x: float, sum_y: float, n: int) -> float:
    return regression.centred_sum(sum_xy, sum_x, sum_y, n)


@sxy.mistake(r"Subtract $n \bar x \bar y$, not just $\bar x \bar y$.")
def subtracts_one_product(sum_xy: float, sum_x: float, sum_y: float, n: int) -> float:
    return sum_xy - sum_x * sum_y / n**2


@problem.step(
    Number(decimals=3),
    ask="Estimate the slope.",
    symbol=r"\hat\beta_1",
    room=1,
    work=r"$\hat\beta_1 = S_{xy} / S_{xx} = << sxy >> / << sxx >>$.",
)
def slope(sxy: float, sxx: float) -> float:
    return regression.slope(sxy, sxx)


@slope.mistake(r"Raw sums give the line through the origin. Use the centred sums $S_{xy}$ and $S_{xx}$.")
def through_origin(sum_xy: float, sum_xx: float) -> float:
    return sum_xy / sum_xx


@slope.mistake(r"The ratio is upside down: $\hat\beta_1 = S_{xy} / S_{xx}$.")
def upside_down(sxy: float, sxx: float) -> float | None:
    return sxx / sxy if sxy else None


@problem.derive
def centre(sum_x: float, sum_y: float, n: int) -> tuple[float, float]:
    return sum_x / n, sum_y / n


@problem.step(
    Number(decimals=2),
    ask="Estimate the intercept.",
    symbol=r"\hat\beta_0",
    work=r"""
    The line passes through the means, $\bar x = << sum_x >> / << n >>$ and $\bar y = << sum_y >> / << n >>$.
    So $\hat\beta_0 = \bar y - \hat\beta_1 \bar x = << centre[1] >> - << slope >> \cdot << centre[0] >>$.
    """,
)
def intercept(centre: tuple[float, float], slope: float) -> float:
    return regression.intercept(*centre, slope)


@intercept.mistake("Use the means of $x$ and $y$, not their sums.", credit=0.5)
def uses_sums(sum_x: float, sum_y: float, slope: float) -> float:
    return sum_y - slope * sum_x


@problem.derive
def syy(sum_yy: float, sum_y: float, n: int) -> float:
    return regression.centred_sum(sum_yy, sum_y, sum_y, n)


@problem.step(
    Number(decimals=3),
    ask="Find the correlation of $x$ and $y$.",
    symbol="r",
    room=3,
    work=r"""
    We also need $S_{yy} = << sum_yy >> - << sum_y >>^2 / << n >> = << syy >>$. The correlation has the sign
    of the slope, but no units:
    $$r = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}} = \frac{<< sxy >>}{\sqrt{<< sxx >> \cdot << syy >>}}.$$
    """,
)
def correlation(sxy: float, sxx: float, syy: float) -> float:
    return descriptive.correlation(sxy, sxx, syy)


@correlation.route
def from_the_slope(slope: float, sxx: float, syy: float) -> float:
    return descriptive.correlation(slope * sxx, sxx, syy)


@correlation.mistake("That is $R^2$. Take its root, with the sign of the slope.", credit=0.5)
def squared(correlation: float) -> float:
    return correlation**2


@problem.step(
    Number(decimals=2),
    ask="One of the << about.cases >> has $x = << x_case >>$ and $y = << y_case >>$. Find its residual.",
    symbol="e",
    work=r"""
    A residual is the observed value less the fitted one:
    $$e = y - \hat y = << y_case >> - (<< intercept >> + << slope >> \cdot << x_case >>).$$
    """,
)
def residual(x_case: float, y_case: float, intercept: float, slope: float) -> float:
    return regression.residuals([x_case], [y_case], intercept, slope)[0]


@residual.route
def from_the_centre(x_case: float, y_case: float, centre: tuple[float, float], slope: float) -> float:
    dx, dy = linear.subtract((x_case, y_case), centre)
    return regression.residuals([dx], [dy], 0, slope)[0]


@residual.mistake(r"A residual is $y - \hat y$, not $\hat y - y$.", credit=0.5)
def reversed_order(residual: float) -> float:
    return -residual


@residual.mistake("That is the fitted value. Subtract it from the observed $y$.", credit=0.5)
def fitted_value(residual: float, y_case: float) -> float:
    return y_case - residual


@residual.figure
def gap(about: Story, intercept: float, slope: float, x_case: float, y_case: float, residual: float) -> Plot:
    alt = "The fitted line, and the one case with its vertical gap to the line."
    plot = Plot(alt, about.x, about.y, size=(190, 130))
    plot.line(about.x_range, [regression.predict(intercept, slope, x) for x in about.x_range])
    return plot.segments([x_case], [y_case], [x_case], [y_case - residual]).points([x_case], [y_case])


@problem.step(
    Choice(["too high", "too low"]),
    ask="Does the line predict too high or too low for the case $(<< x_case >>, << y_case >>)$?",
    points=0.5,
    room=0,
    work=r"""
    The residual is << "positive" if residual > 0 else "negative" >>, so the case lies
    << "above" if residual > 0 else "below" >> the line.
    """,
)
def verdict(residual: float) -> str:
    return "too low" if residual > 0 else "too high"
