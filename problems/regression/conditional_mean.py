from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, linear, regression
from autograder.reference.linear import Floats, Rows


class Story(NamedTuple):
    case: str
    x: str
    y: str
    xs: tuple[int, ...]
    ys: tuple[int, ...]
    trend: int


STORIES = {
    "cars": Story("household in a town", "adults", "cars", (1, 2, 3), (0, 1, 2, 3), 1),
    "hotel": Story("booking at a hotel", "guests", "nights", (1, 2, 4), (1, 2, 3, 7), 1),
    "parcels": Story("delivered parcel", "days of delay", "stars in its review", (0, 1, 2), (1, 3, 4, 5), -1),
    "boilers": Story(
        "five-year-old boiler", "services it has had", "breakdowns", (0, 1, 2), (0, 1, 2, 3), -1
    ),
}

problem = Problem(
    "conditional-mean",
    title="The best prediction from a joint table",
    text=r"""
    For a random << about.case >>, let $X$ be the number of << about.x >> and $Y$ the number of
    << about.y >>. The table gives the joint probabilities $P(X = x, Y = y)$.
    << table(cells, header=heading) >>
    We want to predict $Y$ with the least expected squared error.
    """,
)


@problem.draw
def distribution(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    shapes = [(0.45, 0.3, 0.17, 0.08), (0.2, 0.3, 0.3, 0.2), (0.08, 0.17, 0.3, 0.45)][:: STORIES[story].trend]
    totals = 20 + rng.multinomial(8, [1 / 3] * 3) * 5
    joint = [
        (1 + rng.multinomial(total - 4, shape)) / 100 for total, shape in zip(totals, shapes, strict=True)
    ]
    row = int(rng.integers(3))
    means = regression.conditional_means(STORIES[story].ys, [cells.tolist() for cells in joint])
    require(abs(means[row] - descriptive.weighted_mean(means, totals.tolist())) > 0.1)
    return {"story": story, "joint": joint, "x_new": STORIES[story].xs[row]}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def heading(about: Story) -> list[str]:
    return ["", *[f"$y = {y}$" for y in about.ys]]


@problem.derive
def cells(about: Story, joint: Rows) -> list[list[str]]:
    written = [[f"{p:.2f}" if p == round(p, 2) else str(p) for p in row] for row in joint]
    return [[f"$x = {x}$", *row] for x, row in zip(about.xs, written, strict=True)]


@problem.derive
def row(about: Story, joint: Rows, x_new: int) -> Floats:
    return joint[about.xs.index(x_new)]


@problem.derive
def columns(joint: Rows) -> list[float]:
    """The marginal distribution of Y."""
    return [sum(column) for column in linear.transpose(joint)]


@problem.step(
    Number(decimals=2, proportion=True, positive=True),
    ask="Find the probability that $X = << x_new >>$.",
    symbol="P(X = << x_new >>)",
    points=0.5,
    room=1,
    work=r"""Add along the row: $<< row | join(" + ") >>$.""",
)
def marginal(row: Floats) -> float:
    return sum(row)


@problem.step(
    Vector(decimals=3, proportion=True),
    ask=r"Find $P(Y = y \mid X = << x_new >>)$ for $y$ = << about.ys | listed >>, in that order.",
    work=r"""
    Given $X = << x_new >>$, only that row can happen. Divide it by its total, so that it sums to 1:
    $(<< row >>) / << marginal >>$.
    """,
)
def conditional(row: Floats, marginal: float) -> Floats:
    return tuple([descriptive.proportion(cell, marginal) for cell in row])


@conditional.mistake("Those are joint probabilities. Divide them by $P(X = << x_new >>)$.")
def joint_row(row: Floats) -> Floats:
    return row


@conditional.mistake(r"Dividing by the columns' totals gives $P(X \mid Y)$. Divide by the row's total.")
def wrong_way_round(row: Floats, columns: Floats) -> list[float]:
    return [cell / total if total else 0 for cell, total in zip(row, columns, strict=True)]


@problem.step(
    lambda about: Number(decimals=3, unit=about.y.split()[0]),
    ask="What is the best prediction of $Y$ when $X = << x_new >>$?",
    points=1.5,
    work=r"""
    Under squared error the best prediction is the conditional mean, even if $Y$ can never equal it:
    $$\begin{aligned} E[Y \mid X = << x_new >>] &= \textstyle\sum_y y \, P(y \mid X = << x_new >>) \\ &=
    <% for y, p in zip(about.ys, conditional) %><< "" if loop.first else "+" >> << y >> \cdot << p | frac >>
    <% endfor %>. \end{aligned}$$
    """,
)
def prediction(about: Story, conditional: Floats) -> float:
    return linear.dot(about.ys, conditional)


@prediction.route
def divides_last(about: Story, row: Floats, marginal: float) -> float:
    return linear.dot(about.ys, row) / marginal


@prediction.mistake("Weight the values by conditional probabilities, not by joint ones.")
def joint_weights(about: Story, row: Floats) -> float:
    return linear.dot(about.ys, row)


@prediction.mistake("That is the most likely value. Squared error is least at the mean.")
def mode(about: Story, row: Floats) -> float:
    return about.ys[row.index(max(row))]


@problem.step(
    Number(decimals=2, positive=True),
    ask="What is the expected squared error of the best prediction, given that $X = << x_new >>$?",
    points=1.5,
    room=3,
    work=r"""
    It is the conditional variance, an error that no prediction from $X$ can remove. First,
    $$E[Y^2 \mid X = << x_new >>] =
    <% for y, p in zip(about.ys, conditional) %><< "" if loop.first else "+" >> << y >>^2 \cdot << p | frac >>
    <% endfor %> = << mean_square >>.$$
    Then subtract the square of the conditional mean:
    $$\operatorname{Var}(Y \mid X = << x_new >>) = << mean_square >> - << prediction >>^2.$$
    """,
)
def error(about: Story, conditional: Floats, prediction: float) -> float:
    return regression.expected_squared_error(about.ys, conditional, prediction)


@problem.derive
def mean_square(about: Story, conditional: Floats) -> float:
    return regression.expected_squared_error(about.ys, conditional, 0)


@error.route
def shortcut(mean_square: float, prediction: float) -> float:
    return mean_square - prediction**2


@error.mistake(r"That is $E[Y^2 \mid X]$. Subtract the square of the conditional mean.", credit=0.5)
def uncentred(mean_square: float) -> float:
    return mean_square


@problem.step(
    lambda about: Number(decimals=2, unit=about.y.split()[0]),
    ask="What is the best prediction of $Y$ when $X$ is unknown?",
    work=r"""
    Now it is the overall mean. The columns' totals are the distribution of $Y$, so
    $E[Y] = <% for y, p in zip(about.ys, columns) %><< "" if loop.first else "+" >> << y >> \cdot << p >>
    <%- endfor %>$.
    """,
)
def overall(about: Story, columns: Floats) -> float:
    return descriptive.weighted_mean(about.ys, columns)


@overall.mistake("Weight each conditional mean by $P(X = x)$, since the rows are not equally likely.")
def unweighted(about: Story, joint: Rows, overall: float) -> float | None:
    average = descriptive.mean(regression.conditional_means(about.ys, joint))
    return average if abs(average - overall) > 0.02 else None


@overall.figure
def regression_function(about: Story, joint: Rows, overall: float) -> Plot:
    means, span = regression.conditional_means(about.ys, joint), (about.xs[0] - 0.5, about.xs[-1] + 0.5)
    alt = "The conditional mean of Y at each value of X, and the overall mean as a level line."
    plot = Plot(alt, "$x$", "prediction", x_range=span, x_ticks=about.xs, size=(190, 125))
    return plot.points(about.xs, means, label="E[$Y$ | $x$]").hline(overall, dash="dashed", label="E[$Y$]")


@problem.step(
    Choice(["up", "down"]),
    ask="On learning that $X = << x_new >>$, does the best prediction of $Y$ go up or down?",
    points=0.5,
    room=0,
    work=r"""
    It moves from $<< overall >>$ to $<< prediction | fixed(3) >>$. When the joint distribution is unknown,
    regression estimates the function $f(x) = E[Y \mid X = x]$ from data.
    """,
)
def direction(prediction: float, overall: float) -> str:
    return "up" if prediction > overall else "down"
