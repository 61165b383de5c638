from typing import NamedTuple

from autograder import Expression, Formula, Given, Number, Plot, Problem, Rng, Selection, require
from autograder.reference import regression
from autograder.reference.linear import Floats, Line


class Story(NamedTuple):
    design: str
    y: str
    unit: str
    x: str
    groups: tuple[str, str]
    randomized: bool
    largest_x: int
    intercepts: tuple[float, float]
    slopes: tuple[float, float]


STORIES = {
    "salaries": Story(
        "A survey asks engineers about their jobs.", "salary", "thousand euros", "experience (years)",
        ("public employees", "private employees"), False, 24, (38, 48), (0.9, 1.6),
    ),
    "cars": Story(
        "A dealer collects advertisements for used cars.", "price", "thousand euros", "age (years)",
        ("petrol cars", "hybrid cars"), False, 12, (30, 38), (-1.6, -1.1),
    ),
    "seedlings": Story(
        "A nursery chooses at random which seedlings get a new feed.", "height", "cm", "daily sun (hours)",
        ("unfed seedlings", "fed seedlings"), True, 12, (16, 24), (1.4, 2.4),
    ),
    "courses": Story(
        "A college assigns students at random to a classroom or an online course.", "exam score", "points",
        "earlier test score", ("classroom students", "online students"), True, 20, (40, 50), (1.3, 2),
    ),
}  # fmt: skip

problem = Problem(
    "interpret-coefficients",
    title="A dummy variable and an interaction",
    text=r"""
    << about.design >> Let $y$ be the << about.y >> (<< about.unit >>) and $x$ the << about.x >>, which ranges
    from 1 to << about.largest_x >>. Let $d = 1$ for << about.groups[1] >> and $d = 0$ for
    << about.groups[0] >>. Least squares gives
    $$\hat y = << b[0] >> + << b[1] >> \, x + << b[2] >> \, d + << b[3] >> \, x d.$$
    """,
)


def claims_about(about: Story) -> dict[str, tuple[bool, str, str]]:
    """Each claim's truth, wording and explanation."""
    base, other = about.groups
    return {
        "gap-at-zero": (
            True, "The coefficient of $d$ is the predicted gap between the groups at $x = 0$.",
            "At $x = 0$ the interaction term vanishes.",
        ),
        "gap-everywhere": (
            False, "The coefficient of $d$ is the predicted gap between the groups at any fixed $x$.",
            "That holds only without an interaction. Here the gap changes with $x$.",
        ),
        "base-slope": (
            True, f"The coefficient of $x$ is the slope for {base}.",
            "With $d = 0$ the last two terms vanish.",
        ),
        "shared-slope": (
            False, "The coefficient of $x$ is the average of the two groups' slopes.",
            f"It is the slope for {base} alone.",
        ),
        "recoding": (
            True, "Swapping the codes 0 and 1 and refitting would leave every prediction as it is.",
            "The coefficients would change, but would describe the same two lines.",
        ),
        "intercept": (
            False, f"The intercept is the mean of $y$ for the {base} in the sample.",
            "It is their predicted $y$ at $x = 0$, which lies outside the data.",
        ),
        "individuals": (
            False, f"Any two {base} whose $x$ differs by 1 differ in $y$ by the coefficient of $x$.",
            "A slope compares means. Individuals scatter about the line.",
        ),
        "far": (
            False, f"The fit shows that the same lines hold at $x = {3 * about.largest_x}$.",
            "That is far outside the data, where nothing says that the trend goes on.",
        ),
        "causal": (
            about.randomized, "The design justifies reading the gap between the groups as an effect of $d$.",
            "Chance decided the groups, so nothing confounds $d$." if about.randomized
            else f"Nobody assigned $d$: {other} and {base} may differ in ways that the model leaves out.",
        ),
    }  # fmt: skip


@problem.draw
def model(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    about = STORIES[story]
    rate = round(rng.uniform(*about.slopes), 2)
    interaction = round(rng.choice([-1, 1]) * rng.uniform(0.25, 0.6) * rate, 2)
    crossing = rng.uniform(0.25, 0.75) * about.largest_x
    b = [round(rng.uniform(*about.intercepts), 1), rate, round(-interaction * crossing, 1), interaction]
    x_new = rng.integers(2, about.largest_x)
    require(abs(x_new - crossing) > 1.5)
    pool = claims_about(about)
    claims = ["causal", *rng.choice([name for name in pool if name != "causal"], 3, replace=False)]
    require(len({pool[name][0] for name in claims}) == 2)
    return {"story": story, "b": b, "x_new": x_new, "rise": rng.integers(2, 7), "claims": claims}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.step(
    Formula(["x"], decimals=2),
    ask="Write the fitted line for << about.groups[1] >>.",
    symbol=r"\hat y",
    points=2,
    work=r"""
    Put $d = 1$. The dummy's coefficient shifts the intercept, and the interaction's shifts the slope:
    $$\hat y = (<< b[0] >> + << b[2] >>) + (<< b[1] >> + << b[3] >>) \, x.$$
    """,
)
def line(b: Floats) -> Expression:
    fitted = regression.group_line(b, 1)
    return Expression.linear(fitted.intercept, x=fitted.slope)


@line.mistake("With $d = 1$ the term in $xd$ changes the slope too.", credit=0.5)
def no_interaction(b: Floats) -> Expression:
    return Expression.linear(b[0] + b[2], x=b[1])


@line.mistake("The terms in $d$ are differences from the other group. Add them to the first two terms.")
def differences_only(b: Floats) -> Expression:
    return Expression.linear(b[2], x=b[3])


def in_units_of_y(about: Story) -> Number:
    return Number(decimals=2, unit=about.unit)


@problem.step(
    in_units_of_y,
    ask=r"""
    Among << about.groups[1] >>, find the change in $\hat y$, with its sign, when $x$ rises by << rise >>.
    """,
    room=1,
    work=r"""Use this group's own slope: $<< rise >> \cdot << line.coefficient("x") >>$.""",
)
def change(line: Expression, rise: float) -> float:
    return line(x=rise) - line(x=0)


@change.route
def from_coefficients(b: Floats, rise: float) -> float:
    return regression.group_line(b, 1).slope * rise


@change.mistake("That is the change for << about.groups[0] >>. Add the interaction to the slope.")
def other_group(b: Floats, rise: float) -> float:
    return b[1] * rise


@problem.derive
def difference(b: Floats) -> Line:
    return regression.group_line(b, 1) - regression.group_line(b, 0)


@problem.step(
    in_units_of_y,
    ask=r"""
    At $x = << x_new >>$, find $\hat y$ for << about.groups[1] >> minus $\hat y$ for << about.groups[0] >>.
    """,
    work=r"The terms without $d$ cancel, which leaves $<< b[2] >> + << b[3] >> \cdot << x_new >>$.",
)
def gap(line: Expression, b: Floats, x_new: float) -> float:
    return line(x=x_new) - regression.group_line(b, 0)(x_new)


@gap.route
def from_the_terms_in_d(difference: Line, x_new: float) -> float:
    return difference(x_new)


@gap.mistake("That is the gap at $x = 0$. With an interaction, the gap depends on $x$.")
def dummy_alone(b: Floats) -> float:
    return b[2]


@problem.step(
    Number(decimals=2),
    ask="At which $x$ do the two groups have the same prediction?",
    symbol="x^*",
    work=r"""
    Set the gap to zero: $<< b[2] >> + << b[3] >> \, x = 0$. The gap changes sign there, so the dummy's
    coefficient alone does not say which group is ahead.
    """,
)
def crossing(difference: Line) -> float:
    return difference.reaches(0)


@crossing.route
def equal_lines(line: Expression, b: Floats) -> float:
    return (Line(line.constant, line.coefficient("x")) - regression.group_line(b, 0)).reaches(0)


@crossing.figure
def two_lines(b: Floats, about: Story, crossing: float) -> Plot:
    alt, span = "The fitted lines of the two groups, which cross.", (0, about.largest_x)
    plot = Plot(alt, about.x, f"{about.y} ({about.unit})", x_range=span, size=(190, 145))
    for d, dash in enumerate(("solid", "dashed")):
        fitted = regression.group_line(b, d)
        plot.line(span, [fitted(x) for x in span], dash=dash, label=f"$d$ = {d}")
    return plot.vline(crossing, dash="dotted")


def statements(about: Story, claims: list[str]) -> Selection:
    pool = claims_about(about)
    return Selection({name: pool[name][1] for name in claims}, why={name: pool[name][2] for name in claims})


@problem.step(statements, ask="Which of these statements are right?", points=2, room=0)
def reading(about: Story, claims: list[str]) -> list[str]:
    pool = claims_about(about)
    return [name for name in claims if pool[name][0]]
