import math
from typing import Any, NamedTuple

from autograder import Given, Number, Problem, Rng, Set, require
from autograder.reference import inference, regression

Table = list[list[Any]]  # Each term's estimate, standard error and t, with None for a blank.


class Variable(NamedTuple):
    name: str
    mean: float
    sd: float
    sign: int = 1


class Story(NamedTuple):
    setting: str
    response: Variable
    predictors: tuple[Variable, ...]


STORIES = {
    "flats": Story(
        "the monthly rent of flats (euros) on floor area (m²), age (years) and distance from the centre (km)",
        Variable("rent", 950, 90),
        (Variable("area", 65, 15), Variable("age", 35, 18, -1), Variable("distance", 6, 3, -1)),
    ),
    "patients": Story(
        "patients' blood pressure (mmHg) on age (years), weight (kg) and weekly exercise (hours)",
        Variable("pressure", 130, 9),
        (Variable("age", 52, 11), Variable("weight", 78, 12), Variable("exercise", 4, 2, -1)),
    ),
    "bikes": Story(
        "the daily rentals at a bicycle stand on temperature (°C), wind (km/h) and rain (mm)",
        Variable("rentals", 180, 25),
        (Variable("temp", 17, 6), Variable("wind", 15, 6, -1), Variable("rain", 4, 2, -1)),
    ),
    "students": Story(
        "students' exam scores on weekly study (hours), nightly sleep (hours) and classes missed",
        Variable("score", 66, 8),
        (Variable("study", 12, 4), Variable("sleep", 7, 1), Variable("missed", 5, 2.5, -1)),
    ),
}

problem = Problem(
    "summary-table",
    title="The blanks in a regression summary",
    text=r"""
    An analyst regresses << about.setting >>. Some entries of the output, marked `?`, are unreadable, and the
    $p$-values are cut off.

    ```
    << printout >>
    ```

    For a two-sided $t$ test at the 5% level, the critical value is $<< critical >>$.
    """,
)


@problem.draw
def output(rng: Rng) -> Given:
    story, n = str(rng.choice(list(STORIES))), int(rng.integers(24, 61))
    _, response, predictors = STORIES[story]
    scores = rng.normal(size=(n, 3))
    effects = rng.choice([1.2, 4], 3) * [variable.sign for variable in predictors] / math.sqrt(n)
    rows = scores * [variable.sd for variable in predictors] + [variable.mean for variable in predictors]
    y = response.mean + response.sd * (scores @ effects + rng.normal(size=n))
    fit = regression.fit_multiple(rows.tolist(), y.tolist())
    summary = inference.summarize(fit)
    require(all(abs(row.t) > 0.5 and abs(abs(row.t) - row.critical) > 0.1 for row in summary.rows[1:]))
    require(fit.r_squared > 0.15)
    terms: Table = [[round(row.estimate, 4), round(row.se, 4), round(row.t, 3)] for row in summary.rows]
    for row, column in zip(terms[1:], rng.permutation(3), strict=True):
        row[column] = None
    return {"story": story, "terms": terms, "df": summary.df, "r_squared": round(fit.r_squared, 4)}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def names(about: Story) -> list[str]:
    return ["(Intercept)", *[variable.name for variable in about.predictors]]


@problem.derive
def printout(about: Story, names: list[str], terms: Table, df: int, r_squared: float) -> str:
    lines = [f"lm({about.response.name} ~ {' + '.join(names[1:])})", ""]
    lines.append(f"{'':11}{'Estimate':>12}{'Std. Error':>12}{'t value':>12}")
    for name, row in zip(names, terms, strict=True):
        cells = ["?" if x is None else f"{x:.{places}f}" for x, places in zip(row, (4, 4, 3), strict=True)]
        lines.append(f"{name:11}" + "".join(f"{cell:>12}" for cell in cells))
    lines += ["", f"Residual degrees of freedom: {df}"]
    lines += [f"Multiple R-squared: {r_squared:.4f},  Adjusted R-squared: ?", "F-statistic: ?"]
    return "\n".join(lines)


@problem.derive
def critical(df: int) -> float:
    return round(inference.t_critical(0.05, df), 3)


class Row(NamedTuple):
    name: str
    estimate: float
    se: float
    t: float


@problem.derive
def without(names: list[str], terms: Table) -> dict[str, Row]:
    """The rows with a blank, by the entry that each lacks."""
    pairs = zip(names, terms, strict=True)
    return {Row._fields[1 + row.index(None)]: Row(name, *row) for name, row in pairs if None in row}


@problem.step(
    Number(decimals=2),
    ask="Find the $t$ value of `<< without.t.name >>`.",
    room=1,
    work=r"""
    Each row obeys $t = \text{estimate} / \mathrm{SE}$, here $<< without.t.estimate >> / << without.t.se >>$.
    """,
)
def t(without: dict[str, Row]) -> float:
    return inference.t_statistic(without["t"].estimate, without["t"].se)


@t.mistake("The ratio is upside down: divide the estimate by its standard error.")
def upside_down(t: float) -> float | None:
    return 1 / t if t else None


@problem.step(
    Number(decimals=3, positive=True),
    ask="Find the standard error of the coefficient of `<< without.se.name >>`.",
    room=1,
    work=r"$\mathrm{SE} = \text{estimate} / t = << without.se.estimate >> / << without.se.t >>$.",
)
def se(without: dict[str, Row]) -> float:
    return without["se"].estimate / without["se"].t


@se.mistake("Divide the estimate by $t$; you multiplied.")
def multiplies(without: dict[str, Row]) -> float:
    return without["se"].estimate * without["se"].t


@problem.step(
    Number(decimals=3),
    ask="Find the estimated coefficient of `<< without.estimate.name >>`.",
    room=1,
    work=r"""
    $\text{estimate} = t \cdot \mathrm{SE} = << without.estimate.t >> \cdot << without.estimate.se >>$.
    """,
)
def estimate(without: dict[str, Row]) -> float:
    return without["estimate"].t * without["estimate"].se


@problem.step(
    Number(whole=True, positive=True),
    ask="How many observations were used?",
    symbol="n",
    room=1,
    work=r"With $p = 3$ predictors and an intercept, $\mathrm{df} = n - p - 1$. So $n = << df >> + 3 + 1$.",
)
def n(df: int) -> int:
    return df + 4


@n.mistake("The intercept uses up a degree of freedom too.", credit=0.5)
def forgets_intercept(df: int) -> int:
    return df + 3


@n.mistake("The degrees of freedom are $n - 2$ only with a single predictor.")
def as_in_simple_regression(df: int) -> int:
    return df + 2


@problem.step(
    Number(decimals=3),
    ask="Find the adjusted $R^2$.",
    symbol=r"R^2_{\text{adj}}",
    work=r"""
    $$R^2_{\text{adj}} = 1 - (1 - R^2) \frac{n - 1}{n - p - 1}
    = 1 - (1 - << r_squared >>) \cdot \frac{<< n - 1 >>}{<< df >>}.$$
    """,
)
def adjusted(r_squared: float, n: int) -> float:
    return regression.adjusted_r_squared(r_squared, n, 3)


@adjusted.route
def with_the_printed_df(r_squared: float, n: int, df: int) -> float:
    return regression.r_squared((1 - r_squared) / df, 1 / (n - 1))


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find the $F$ statistic for the hypothesis that all three slopes are zero.",
    symbol="F",
    work=r"""
    $F$ sets the explained share per predictor against the unexplained share per degree of freedom. It is
    near 1 if no predictor matters.
    $$F = \frac{R^2 / p}{(1 - R^2) / (n - p - 1)}
    = \frac{<< r_squared >> / 3}{<< 1 - r_squared >> / << df >>}.$$
    """,
)
def f(r_squared: float, df: int) -> float:
    return inference.f_statistic(1, 1 - r_squared, 3, df)


@f.route
def from_the_sample_size(r_squared: float, n: int) -> float:
    return inference.f_from_r_squared(r_squared, n, 3)


@f.mistake("The numerator has $p = 3$ degrees of freedom: the intercept is not tested.", credit=0.5)
def counts_intercept(f: float) -> float:
    return f * 3 / 4


def predictors(names: list[str]) -> Set:
    return Set(names[1:])


@problem.step(
    predictors,
    ask="Which of << names[1:] | listed >> are significant at the 5% level, given the other two?",
    room=1,
    work=r"""
    Keep those with $|t| \ge << critical >>$, among
    <% for name, row in zip(names[1:], terms[1:]) %>`<< name >>`
    ($<< (t if row[2] is none else row[2]) | fixed(2) >>$)<< "." if loop.last else "," >> <% endfor %>
    The size of an estimate says nothing here, since it depends on the units.
    """,
)
def significant(names: list[str], terms: Table, t: float, critical: float) -> list[str]:
    pairs = zip(names[1:], terms[1:], strict=True)
    return [name for name, row in pairs if abs(t if row[2] is None else row[2]) >= critical]
