from typing import NamedTuple

from autograder import Choice, Expression, Formula, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import causal
from autograder.reference.linear import Line

Lines = tuple[Line, Line]


class Story(NamedTuple):
    exposure: str
    outcome: str
    unit: str
    group: str
    most: int
    intercepts: tuple[int, int]
    slopes: tuple[float, float]
    gaps: tuple[int, int]


STORIES = {
    "tutoring": Story(
        "a student's hours of tutoring a week",
        "the exam mark",
        "points",
        "the student took calculus at school",
        most=5,
        intercepts=(40, 56),
        slopes=(2, 4),
        gaps=(8, 17),
    ),
    "fertilizer": Story(
        "the nitrogen spread on a field, in grams per square metre",
        "its wheat yield",
        "quintals per hectare",
        "the soil is loam",
        most=10,
        intercepts=(35, 51),
        slopes=(1.4, 2.6),
        gaps=(8, 17),
    ),
    "exercise": Story(
        "an adult's hours of exercise a week",
        "systolic blood pressure",
        "mmHg",
        "high blood pressure runs in the family",
        most=10,
        intercepts=(122, 135),
        slopes=(-1.8, -1.1),
        gaps=(9, 17),
    ),
}

problem = Problem(
    "causal-curve",
    title="A continuous exposure with a confounder",
    text=r"""
    Let $X$ be << about.exposure >>, and let $Y$ be << about.outcome >> in << about.unit >>. Let $Z = 1$ if
    << about.group >>, and $Z = 0$ otherwise. If $X$ were set to $x$, the outcome would be
    $$C(x) = << intercept >> + << slope >> x + << gap >> Z + << interaction >> x Z + \varepsilon,$$
    where $\varepsilon$ has mean 0 and is independent of $(X, Z)$. We observe $Y = C(X)$.

    In the population, $X$ is uniform between 0 and << about.most >>, and over that range
    $P(Z = 1 \mid X = x) = << share_at_zero >> + << share_slope >> x$.
    """,
    defaults={"story": "tutoring"},
)


@problem.draw
def model(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    told = STORIES[story]
    first, last = rng.permutation([rng.integers(1, 5), rng.integers(6, 10)]) / 10
    require(round(first + last, 1) != 1 and abs(first - last) > 0.25)
    return {
        "story": story,
        "intercept": rng.integers(*told.intercepts),
        "slope": round(rng.uniform(*told.slopes), 1),
        "gap": rng.integers(*told.gaps),
        "interaction": rng.choice([-0.8, -0.6, -0.5, -0.4, 0.4, 0.5, 0.6, 0.8]),
        "share_at_zero": first,
        "share_slope": round((last - first) / told.most, 2),
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def lines(intercept: float, slope: float, gap: float, interaction: float) -> Lines:
    """The mean of C(x) where Z = 0 and where Z = 1."""
    return Line(intercept, slope), Line(intercept + gap, slope + interaction)


@problem.derive
def share(share_at_zero: float, share_slope: float) -> Line:
    return Line(share_at_zero, share_slope)


def _formula(*coefficients: float) -> Expression:
    return Expression.polynomial("x", *coefficients)


@problem.step(
    Vector(decimals=2, names=["θ(0)", "θ(1)"]),
    ask=r"""
    The effect of one unit of exposure in the group $Z = z$ is $\theta_Z(z) = E\{C(1) - C(0) \mid Z = z\}$.
    Find it for $z = 0$ and for $z = 1$, in that order.
    """,
    symbol=r"\theta_Z(z)",
    room=1,
    work=r"""
    The terms without $x$ cancel in the difference,
    which leaves $\theta_Z(z) = << slope >> + << interaction >> z$.
    The effect differs between the groups because of the term in $xZ$.
    """,
)
def group_effects(lines: Lines) -> list[float]:
    return [line.slope for line in lines]


@group_effects.mistake("The term in $Z$ alone is in both $C(1)$ and $C(0)$, so it cancels.")
def keeps_gap(lines: Lines) -> list[float]:
    return [line(1) - lines[0](0) for line in lines]


@problem.step(
    Number(decimals=3, proportion=True),
    ask="What proportion of the population has $Z = 1$?",
    symbol="P(Z = 1)",
    room=1,
    work=r"""
    Average the conditional probability over $X$. It is linear in $x$,
    so put in $E(X) = << about.most / 2 >>$:
    $P(Z = 1) = << share_at_zero >> + << share_slope >> \cdot << about.most / 2 >>$.
    """,
)
def prevalence(share: Line, about: Story) -> float:
    return share(about.most / 2)


@prevalence.mistake("That is the proportion at $x = 0$ only. Average over the distribution of $X$.")
def at_zero(share_at_zero: float) -> float:
    return share_at_zero


@problem.step(
    Formula(["x"], decimals=3),
    ask=r"Find the causal regression function $\theta(x) = E\{C(x)\}$.",
    symbol=r"\theta(x)",
    points=2,
    work=r"""
    Setting everyone's exposure to $x$ does not change who has $Z = 1$, so replace $Z$ by $E(Z) = P(Z = 1)$:
    $$\theta(x) = << intercept >> + << slope >> x + (<< gap >> + << interaction >> x) \cdot
    << prevalence >>.$$
    """,
)
def causal_function(lines: Lines, prevalence: float) -> Expression:
    return _formula(*causal.causal_line(lines, [1 - prevalence, prevalence]))


@causal_function.route
def from_group_effects(lines: Lines, group_effects: list[float], prevalence: float) -> Expression:
    own = [Line(line.intercept, effect) for line, effect in zip(lines, group_effects, strict=True)]
    return _formula(*causal.causal_line(own, [1 - prevalence, prevalence]))


@causal_function.mistake("That holds only where $Z = 0$. Average over both groups.")
def drops_group(lines: Lines) -> Expression:
    return _formula(*lines[0])


@causal_function.mistake("The groups are not equally large. Weight them by $P(Z = z)$.", credit=0.5)
def equal_groups(lines: Lines) -> Expression:
    return _formula(*causal.causal_line(lines, [0.5, 0.5]))


@problem.step(
    Formula(["x"], decimals=3),
    ask=r"Find the regression function $r(x) = E(Y \mid X = x)$, which describes the association.",
    symbol="r(x)",
    points=2,
    room=3,
    work=r"""
    Those who happen to have $X = x$ have their own mix of groups, so replace $Z$ by $P(Z = 1 \mid X = x)$:
    $$r(x) = << intercept >> + << slope >> x
    + (<< gap >> + << interaction >> x)(<< share_at_zero >> + << share_slope >> x).$$
    If $X$ were assigned at random, the mix would not depend on $x$, and $r(x)$ would equal $\theta(x)$.
    """,
)
def regression_function(lines: Lines, share: Line) -> Expression:
    return _formula(*causal.association_curve(lines, share))


@regression_function.mistake(r"That is $\theta(x)$. Given $X = x$, the chance of $Z = 1$ depends on $x$.")
def ignores_confounding(causal_function: Expression) -> Expression:
    return causal_function


@regression_function.mistake("Replace $Z$ in the term in $xZ$ too, which gives a term in $x^2$.", credit=0.25)
def drops_interaction(lines: Lines, share: Line) -> Expression:
    parallel = lines[0], Line(lines[1].intercept, lines[0].slope)
    return _formula(*causal.association_curve(parallel, share)[:2])


@problem.step(
    lambda about: Number(decimals=2, unit=about.unit),
    ask="""
    By how much would the population's mean outcome change if everyone's exposure were moved from 0 to
    << about.most >>? Give a fall as a negative number.
    """,
    room=1,
    work=r"""
    This is an intervention, so use $\theta$: $\theta(<< about.most >>) - \theta(0) =
    << causal_function(x=about.most) >> - << causal_function(x=0) >>$.
    """,
)
def change(causal_function: Expression, about: Story) -> float:
    return causal_function(x=about.most) - causal_function(x=0)


@problem.derive
def apparent(regression_function: Expression, about: Story) -> float:
    return regression_function(x=about.most) - regression_function(x=0)


@change.mistake(r"That compares different members of the population. An intervention needs $\theta(x)$.")
def uses_association(apparent: float) -> float:
    return apparent


@problem.step(
    Choice(["higher", "lower"]),
    ask="""
    An analyst estimates the effect of moving from 0 to << about.most >> by the mean outcome of those with
    $X = << about.most >>$ minus that of those with $X = 0$. As a signed number, is this higher or lower than
    the true effect?
    """,
    work=r"""
    The analyst gets $r(<< about.most >>) - r(0) = << apparent >>$, against the true $<< change >>$.
    The group with
    $Z = 1$ gets << "commoner" if share_slope > 0 else "rarer" >> as $x$ grows, and $r$ mixes its different
    outcomes into the effect of the exposure.
    """,
)
def bias(apparent: float, change: float) -> str:
    return "higher" if apparent > change else "lower"


@bias.figure
def curves(causal_function: Expression, regression_function: Expression, about: Story) -> Plot:
    alt = "The causal line and the regression curve, which cross at the mean exposure."
    plot = Plot(alt, "exposure $x$", "mean outcome", x_range=(0, about.most), size=(190, 125))
    plot.curve(lambda x: causal_function(x=x), label=r"$\theta(x)$")
    return plot.curve(lambda x: regression_function(x=x), dash="dashed", label="$r(x)$")
