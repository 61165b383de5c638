import math
from typing import NamedTuple

from autograder import Choice, Given, Interval, Number, Plot, Problem, Rng
from autograder.reference import distributions, inference, regression


class Story(NamedTuple):
    y: str
    x: str
    cases: str
    slopes: tuple[float, float]


STORIES = {
    "plain": Story("a response", "one predictor", "cases", (0.5, 2)),
    "sleep": Story("reaction time (ms)", "sleep (hours)", "drivers", (-12, -4)),
    "wheat": Story("yield (tonnes per hectare)", "rainfall (dm)", "wheat fields", (0.3, 0.9)),
    "adverts": Story("sales (thousand euros)", "advertising (thousand euros)", "shops", (1.2, 4)),
    "runners": Story("resting pulse (beats a minute)", "weekly training (hours)", "runners", (-1.8, -0.6)),
    "lakes": Story("the number of fish species", "area (km²)", "lakes", (0.4, 1.5)),
}
TAILS = 0.1, 0.05, 0.025, 0.01, 0.005

problem = Problem(
    "slope-test",
    title="Testing a slope",
    text=r"""
    A simple linear regression of << about.y >> on << about.x >> is fitted to $n = << n >>$ << about.cases >>.
    The slope is $\hat\beta_1 = << estimate >>$, with a standard error of $<< se >>$. Assume independent
    normal errors with constant variance. Test $H_0\colon \beta_1 = 0$ against $H_1\colon \beta_1 \ne 0$ at
    the level $\alpha = << alpha >>$.

    The table gives values of Student's $t$ by their upper-tail area.
    << table(quantiles, header=["df"] + tails) >>
    """,
    defaults={"story": "plain"},
)


@problem.draw
def output(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    n, alpha = int(rng.integers(8, 29)), float(rng.choice([0.01, 0.05, 0.1]))
    t = inference.t_critical(alpha, n - 2) + rng.choice([-1, 1]) * rng.uniform(0.12, 0.7)
    estimate = round(rng.uniform(*STORIES[story].slopes), 2)
    se = float(f"{abs(estimate) / t:.3g}")
    return {"story": story, "estimate": estimate, "se": se, "n": n, "alpha": alpha}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def tails(alpha: float) -> list[float]:
    return sorted({*TAILS, alpha / 2}, reverse=True)


@problem.derive
def quantiles(n: int, tails: list[float]) -> list[list[str]]:
    return [
        [str(df), *[f"{-distributions.t_quantile(tail, df):.3f}" for tail in tails]]
        for df in range(max(int(n) - 3, 1), int(n) + 1)
    ]


@problem.step(
    Number(decimals=3),
    ask="Find the test statistic.",
    symbol="t",
    room=1,
    work=r"""
    Count the standard errors from zero to the estimate:
    $t = \hat\beta_1 / \mathrm{SE}(\hat\beta_1) = << estimate >> / << se >>$.
    """,
)
def t(estimate: float, se: float) -> float:
    return inference.t_statistic(estimate, se)


@t.mistake(r"The standard error already allows for the sample size. Don't divide it by $\sqrt n$.")
def divides_by_root_n(t: float, n: int) -> float:
    return t * math.sqrt(n)


@problem.step(
    Number(whole=True, positive=True),
    ask="How many degrees of freedom does the test statistic have?",
    symbol=r"\mathrm{df}",
    points=0.5,
    room=0,
    work=r"An intercept and a slope were estimated, which leaves $n - 2 = << n >> - 2$.",
)
def df(n: int) -> int:
    return regression.residual_df(n, 1)


@df.mistake("That is for a single mean. A line has two coefficients.")
def one_parameter(n: int) -> int:
    return n - 1


@problem.step(
    Number(decimals=4, proportion=True),
    ask="Find the $p$-value from the $t$ distribution, with software or a statistical calculator.",
    symbol="p",
    room=1,
    work=r"""
    The test is two-sided, so both tails count:
    $$p = 2 \, P(T_{<< df >>} > << t | abs >>).$$
    In R that is `2 * pt(-abs(t), df)`. If $H_0$ were true, this would be the chance of a statistic at least
    as far from zero as ours.
    """,
)
def p_value(t: float, df: float) -> float:
    return inference.t_p_value(t, df)


@p_value.mistake("That is one tail. The test is two-sided, so double it.", credit=0.5)
def one_tail(p_value: float) -> float:
    return p_value / 2


@p_value.mistake("That comes from the normal distribution, whose tails are thinner than $t$'s.", credit=0.5)
def normal_tails(t: float) -> float:
    return inference.z_p_value(t)


@p_value.figure
def both_tails(t: float, df: float) -> Plot:
    def density(value: float) -> float:
        return distributions.t_density(value, df)

    reach = min(max(4, abs(t) + 1), 8)
    alt = "The density of t under the null hypothesis, shaded beyond the statistic in both tails."
    plot = Plot(alt, "$t$", x_range=(-reach, reach), y_axis=False, size=(190, 100)).curve(density)
    if abs(t) < reach:
        plot.shade(-reach, -abs(t), under=density, grey=0.6).shade(abs(t), reach, under=density, grey=0.6)
        plot.vline(t, dash="dotted", label="±$t$").vline(-t, dash="dotted")
    return plot


@problem.step(
    Number(decimals=3, positive=True),
    ask="Find the positive critical value that $|t|$ must reach for $H_0$ to be rejected.",
    symbol="t^*",
    points=0.5,
    room=0,
    work=r"Each tail gets $\alpha / 2 = << alpha / 2 >>$. Read that column in the row for << df >> df.",
)
def critical(alpha: float, df: float) -> float:
    return inference.t_critical(alpha, df)


@critical.mistake(r"That puts all of $\alpha$ in one tail. Use the column for $\alpha / 2$.")
def one_sided(alpha: float, df: float) -> float | None:
    return inference.t_critical(2 * alpha, df) if alpha < 0.5 else None


@critical.mistake("That is the normal value. The error variance was estimated, so use $t$.")
def normal_value(alpha: float) -> float:
    return inference.z_critical(alpha)


def ends(se: float) -> Interval:
    """Enough decimals to show the margin, however small the slope's units make it."""
    return Interval(decimals=min(max(3, 1 - math.floor(math.log10(se))), 15) if se > 0 else 3)


@problem.step(
    ends,
    ask=r"Give a << 100 - 100 * alpha >>% confidence interval for $\beta_1$.",
    points=1.5,
    work=r"""
    $\hat\beta_1 \pm t^* \cdot \mathrm{SE}(\hat\beta_1) = << estimate >> \pm << critical | fixed(3) >> \cdot
    << se >>$. These are the slopes that the test would not reject.
    """,
)
def interval(estimate: float, se: float, critical: float) -> tuple[float, float]:
    return inference.confidence_interval(estimate, se, critical)


@interval.mistake("The margin is the standard error times the critical value.")
def one_standard_error(estimate: float, se: float) -> tuple[float, float]:
    return estimate - se, estimate + se


@problem.step(
    Choice(
        ["yes", "no"],
        synonyms={"significant": "yes", "not significant": "no", "rejected": "yes", "not rejected": "no"},
    ),
    ask=r"Is the slope significantly different from zero at the level << alpha >>?",
    room=0,
    work=r"""
    <% if significant == "yes" %>
    Since $p \le << alpha >>$, reject $H_0$. In agreement, $|t|$ reaches $t^*$ and the interval leaves out
    zero. This is evidence of a linear association, which need not be causal.
    <% else %>
    Since $p > << alpha >>$, do not reject $H_0$. In agreement, $|t| < t^*$ and the interval holds zero. That
    does not show the slope to be zero: the data are too few or too noisy to tell.
    <% endif %>
    """,
)
def significant(p_value: float, alpha: float) -> bool:
    return inference.rejects(p_value, alpha)


@significant.route
def by_critical_value(t: float, critical: float) -> bool:
    return abs(t) >= critical


@significant.route
def by_interval(interval: tuple[float, float]) -> bool:
    return not interval[0] < 0 < interval[1]
