from typing import NamedTuple

from autograder import Given, Number, Plot, Problem, Rng, require
from autograder.reference import descriptive, regression

Sample = list[float]


class Story(NamedTuple):
    setting: str
    x: str
    y: str
    intercepts: tuple[float, float]
    slopes: tuple[float, float]
    unit: str = ""


STORIES = {
    "plain": Story("An experiment measures a response at several settings.", "setting", "response", (2, 9), (1, 2)),
    "tomatoes": Story(
        "A grower gives plots of tomatoes different amounts of compost, and weighs each plot's crop.",
        "compost (kg)", "crop (kg)", (6, 16), (0.8, 2.2), "kg",
    ),
    "courier": Story(
        "A bicycle courier notes the length of each trip and the time that it takes.",
        "distance (km)", "time (min)", (3, 9), (2, 3.5), "min",
    ),
    "cars": Story(
        "A dealer lists the ages and prices of used cars of one model.",
        "age (years)", "price (thousand euros)", (27, 34), (-2, -1.2), "thousand euros",
    ),
    "heating": Story(
        "A household records the outdoor temperature and its use of gas on winter days.",
        "temperature (°C)", "gas (kWh)", (45, 65), (-3, -1.5), "kWh",
    ),
}  # fmt: skip

problem = Problem(
    "ols-simple",
    title="A least-squares line",
    text=r"""
    << about.setting >>
    <% if x | length <= 10 %>
    << table([["$x$: " ~ about.x] + x, ["$y$: " ~ about.y] + y]) >>
    <% else %>
    << table(zip(x, y), header=["$x$: " ~ about.x, "$y$: " ~ about.y]) >>
    <% endif %>
    Fit the model $Y = \beta_0 + \beta_1 X + \varepsilon$ by least squares.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def observations(rng: Rng) -> Given:
    story = list(STORIES)[rng.integers(1, len(STORIES))]
    x = sorted((1 + rng.permutation(11)[:5]).tolist())
    line = rng.uniform(*STORIES[story].intercepts), rng.uniform(*STORIES[story].slopes)
    y = [round(regression.predict(*line, value) + rng.normal(0, 1.6 * abs(line[1]))) for value in x]
    fit = regression.fit_simple(x, y)
    require(min(y) > 0 and fit.syy > 0 and 0.6 < fit.r_squared < 0.97 and fit.intercept > 0.5)
    unseen = [value for value in range(x[0], x[-1]) if value not in x] or [x[-1] + 1]
    return {"story": story, "x": x, "y": y, "x_new": unseen[rng.integers(len(unseen))]}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def fit(x: Sample, y: Sample) -> regression.SimpleFit:
    return regression.fit_simple(x, y)


@problem.step(
    Number(decimals=2),
    ask="Find the mean of $x$.",
    symbol=r"\bar x",
    points=0.5,
    room=0,
    work=r"$\bar x = \frac{1}{n} \sum x_i = << x | sum >> / << fit.n >>$.",
)
def mean_x(x: Sample) -> float:
    return descriptive.mean(x)


@problem.step(
    Number(decimals=2),
    ask="Find the mean of $y$.",
    symbol=r"\bar y",
    points=0.5,
    room=0,
    work=r"$\bar y = \frac{1}{n} \sum y_i = << y | sum >> / << fit.n >>$.",
)
def mean_y(y: Sample) -> float:
    return descriptive.mean(y)


@problem.derive
def deviations(x: Sample, y: Sample, mean_x: float, mean_y: float) -> list[tuple[float, ...]]:
    pairs = zip(descriptive.deviations(x, mean_x), descriptive.deviations(y, mean_y), strict=True)
    return [(dx, dy, dx * dx, dx * dy, dy * dy) for dx, dy in pairs]


@problem.step(
    Number(decimals=2, positive=True),
    ask=r"Find $S_{xx} = \sum (x_i - \bar x)^2$.",
    symbol="S_{xx}",
    work=r"""
    A table of the deviations from the means gives every sum that we need. $S_{xx}$ is the total of its
    third column.
    << table(deviations, header=[
        "$x_i - \\bar x$", "$y_i - \\bar y$", "$(x_i - \\bar x)^2$", "$(x_i - \\bar x)(y_i - \\bar y)$",
        "$(y_i - \\bar y)^2$"]) >>
    """,
)
def sxx(x: Sample, mean_x: float) -> float:
    return descriptive.sum_of_squares(x, mean_x)


@sxx.route
def sxx_from_raw_sums(x: Sample, mean_x: float) -> float:
    return descriptive.sum_of_squares(x, 0) - len(x) * mean_x**2


@sxx.mistake(r"That is the sample variance. $S_{xx}$ is the plain sum, not divided by $n - 1$.", credit=0.5)
def sample_variance(sxx: float, x: Sample) -> float:
    return sxx / (len(x) - 1)


@problem.step(
    Number(decimals=2),
    ask=r"Find $S_{xy} = \sum (x_i - \bar x)(y_i - \bar y)$.",
    symbol="S_{xy}",
    work=r"""
    Total the fourth column. Its sign is the sign of the slope: $y$ tends to
    << "rise" if sxy > 0 else "fall" >> as $x$ rises.
    """,
)
def sxy(x: Sample, y: Sample, mean_x: float, mean_y: float) -> float:
    return descriptive.sum_of_products(x, y, mean_x, mean_y)


@sxy.route
def sxy_from_raw_sums(x: Sample, y: Sample, mean_x: float, mean_y: float) -> float:
    return descriptive.sum_of_products(x, y, 0, 0) - len(x) * mean_x * mean_y


@problem.step(
    Number(decimals=3),
    ask="Estimate the slope.",
    symbol=r"\hat\beta_1",
    room=1,
    work=r"""
    $\hat\beta_1 = S_{xy} / S_{xx} = << sxy >> / << sxx >>$. On average, $y$ is << slope | abs | fixed(3) >>
    << "higher" if slope > 0 else "lower" >> for each further unit of $x$.
    """,
)
def slope(sxy: float, sxx: float) -> float:
    return regression.slope(sxy, sxx)


@slope.route
def slope_from_data(fit: regression.SimpleFit) -> float:
    return fit.slope


@slope.mistake(r"The ratio is upside down: $\hat\beta_1 = S_{xy} / S_{xx}$.")
def upside_down(sxy: float, sxx: float) -> float | None:
    return sxx / sxy if sxy else None


@slope.mistake(r"That is the slope of $x$ on $y$. Divide by $S_{xx}$, not by $S_{yy}$.")
def x_on_y(sxy: float, fit: regression.SimpleFit) -> float:
    return sxy / fit.syy


@problem.step(
    Number(decimals=3),
    ask="Estimate the intercept.",
    symbol=r"\hat\beta_0",
    room=1,
    work=r"""
    The line passes through $(\bar x, \bar y)$, so
    $\hat\beta_0 = \bar y - \hat\beta_1 \bar x = << mean_y >> - << slope >> \cdot << mean_x >>$.
    """,
)
def intercept(mean_x: float, mean_y: float, slope: float) -> float:
    return regression.intercept(mean_x, mean_y, slope)


@intercept.mistake(r"Subtract $\hat\beta_1 \bar x$ from $\bar y$; you added it.")
def adds(mean_x: float, mean_y: float, slope: float) -> float:
    return mean_y + slope * mean_x


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find the residual sum of squares.",
    symbol=r"\mathrm{RSS}",
    room=4,
    work=r"""
    The residuals $y_i - \hat\beta_0 - \hat\beta_1 x_i$ are the vertical gaps in the plot. Square them and add,
    or take the shortcut with $S_{yy}$, the total of the last column above:
    $$\begin{aligned} \mathrm{RSS} &= S_{yy} - \hat\beta_1 S_{xy} \\
    &= << fit.syy >> - << slope >> \cdot << sxy >>. \end{aligned}$$
    """,
)
def rss(x: Sample, y: Sample, intercept: float, slope: float) -> float:
    return regression.rss(regression.residuals(x, y, intercept, slope))


@problem.derive
def syy(y: Sample, mean_y: float) -> float:
    return descriptive.sum_of_squares(y, mean_y)


@rss.route
def shortcut(syy: float, sxy: float, slope: float) -> float:
    return regression.rss_from_sums(syy, sxy, slope)


@rss.route
def shortcut_by_sxx(syy: float, sxx: float, slope: float) -> float:
    return regression.rss_from_sums(syy, slope * sxx, slope)


@rss.route
def shortcut_by_sums(syy: float, sxy: float, sxx: float) -> float:
    return regression.rss_from_sums(syy, sxy, regression.slope(sxy, sxx))


@rss.mistake("That is the mean squared error. The RSS is the plain sum, not divided by $n$.", credit=0.5)
def mean_square(rss: float, x: Sample) -> float:
    return rss / len(x)


@rss.figure
def residual_plot(x: Sample, y: Sample, about: Story, fit: regression.SimpleFit) -> Plot:
    plot = Plot(
        "The data, the fitted line and the residuals between them.", about.x, about.y, size=(190, 135)
    )
    plot.segments(x, y, x, [fit.predict(value) for value in x], dash="dotted")
    return plot.abline(fit.intercept, fit.slope).points(x, y)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="What proportion of the variation in $y$ does the line explain?",
    symbol="R^2",
    work=r"""
    The total variation is $\mathrm{TSS} = S_{yy}$, and the RSS is what the line leaves of it:
    $R^2 = 1 - \mathrm{RSS} / \mathrm{TSS} = 1 - << rss >> / << fit.syy >>$.
    """,
)
def r_squared(rss: float, syy: float) -> float:
    return regression.r_squared(rss, syy)


@r_squared.route
def squared_correlation(sxy: float, sxx: float, syy: float) -> float:
    return descriptive.correlation(sxy, sxx, syy) ** 2


@r_squared.route
def explained_share(slope: float, sxy: float, syy: float) -> float:
    return slope * sxy / syy


@r_squared.route
def explained_share_by_sxx(slope: float, sxx: float, syy: float) -> float:
    return slope**2 * sxx / syy


@r_squared.mistake("That is the share left unexplained. Subtract it from 1.", credit=0.5)
def unexplained(r_squared: float) -> float:
    return 1 - r_squared


@problem.step(
    lambda about: Number(decimals=2, unit=about.unit),
    ask="Predict $y$ at $x = << x_new >>$.",
    symbol=r"\hat y",
    room=1,
    work=r"$\hat y = \hat\beta_0 + \hat\beta_1 x = << intercept >> + << slope >> \cdot << x_new >>$.",
)
def prediction(intercept: float, slope: float, x_new: float) -> float:
    return regression.predict(intercept, slope, x_new)


@prediction.route
def from_the_centre(mean_x: float, mean_y: float, slope: float, x_new: float) -> float:
    return regression.predict(mean_y, slope, x_new - mean_x)


@prediction.mistake("The intercept is missing.")
def no_intercept(slope: float, x_new: float) -> float:
    return slope * x_new
