from math import hypot, sqrt
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, discriminant, linear
from autograder.reference.linear import Floats, Rows


class Story(NamedTuple):
    case: str
    classes: tuple[str, str]
    predictors: tuple[str, str]
    centre: tuple[int, int]


STORIES = {
    "beetles": Story("beetle", ("meadow", "marsh"), ("body length (mm)", "antenna length (mm)"), (18, 11)),
    "pupils": Story("pupil", ("day school", "boarding school"), ("reading score", "algebra score"), (14, 12)),
    "leaves": Story("leaf", ("red oak", "pin oak"), ("length (cm)", "width (cm)"), (17, 12)),
    "shells": Story("shell", ("rocky shore", "estuary"), ("height (mm)", "width (mm)"), (20, 13)),
}

problem = Problem(
    "fisher-direction",
    title="Fisher's linear discriminant",
    text=r"""
    Each << about.case >> in a study is labelled << about.classes[0] >> (class 0) or << about.classes[1] >>
    (class 1). Let $x_1$ be its << about.predictors[0] >> and $x_2$ its << about.predictors[1] >>. The classes
    are equally large, and their means and pooled within-class covariance matrix are
    $$\bar x_0 = << means[0] | column >>, \quad \bar x_1 = << means[1] | column >>, \quad S_W
    = << within >>.$$
    Fisher's ratio for a direction $v$ is $J(v) = v^T S_B v \,/\, v^T S_W v$, where
    $S_B = (\bar x_1 - \bar x_0)(\bar x_1 - \bar x_0)^T$. Fisher's rule uses the direction
    $w = S_W^{-1}(\bar x_1 - \bar x_0)$; do not rescale it.
    """,
)


@problem.draw
def summaries(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    a, d = map(int, rng.choice(range(2, 9), 2, replace=False))
    b = round(sqrt(a * d) * rng.uniform(0.3, 0.7))
    within = [[a, b], [b, d]]
    first = [centre + int(rng.integers(-2, 3)) for centre in STORIES[story].centre]
    second = [entry + int(rng.choice([-4, -3, -2, -1, 1, 2, 3, 4])) for entry in first]
    w = discriminant.fisher_direction(first, second, within)
    require(min(map(abs, w)) > 0.15 and 2 < discriminant.fisher_ratio(w, first, second, within) < 10)
    x_new = [round((u + v) / 2 + rng.uniform(-2.5, 2.5)) for u, v in zip(first, second, strict=True)]
    require(0.4 < abs(linear.dot(w, x_new) - discriminant.fisher_cutoff(w, first, second)) < 3)
    alone = rng.integers(1, 3)
    return {"story": story, "means": [first, second], "within": within, "x_new": x_new, "alone": alone}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def gap(means: Rows) -> Floats:
    return linear.subtract(means[1], means[0])


@problem.step(
    Vector(decimals=3),
    ask="Find Fisher's direction $w$.",
    symbol="w",
    points=2,
    room=4,
    work=r"""
    <% set (a, b), (c, d) = within %>The inverse turns the difference of the means away from directions in
    which the classes are noisy:
    $$w = S_W^{-1}(\bar x_1 - \bar x_0)
    = \frac{1}{<< a * d - b * c >>} << [[d, -b], [-c, a]] >> << gap | column >>.$$
    """,
)
def direction(means: Rows, within: Rows) -> Floats:
    return discriminant.fisher_direction(means[0], means[1], within)


@direction.mistake(r"Subtract in the order $\bar x_1 - \bar x_0$.", credit=0.5)
def reversed_order(direction: Floats) -> Floats:
    return linear.scale(direction, -1)


@direction.mistake("Multiply by the inverse of $S_W$, not by $S_W$.")
def uninverted(gap: Floats, within: Rows) -> Floats:
    return linear.apply(within, gap)


@direction.mistake("The inverse is divided by the determinant of $S_W$.", credit=0.5)
def undivided(direction: Floats, within: Rows) -> Floats:
    return linear.scale(direction, linear.determinant(within))


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find Fisher's ratio for the direction $w$.",
    symbol="J(w)",
    points=2,
    room=3,
    work=r"""
    Write $d = \bar x_1 - \bar x_0$. Since $S_W w = d$, the ratio simplifies:
    $$J(w) = \frac{(w^T d)^2}{w^T S_W w} = w^T d
    = << direction[0] >> \cdot << gap[0] >> + << direction[1] >> \cdot << gap[1] >>.$$
    This is the squared Mahalanobis distance between the means, and no direction has a larger ratio.
    """,
)
def ratio(direction: Floats, means: Rows, within: Rows) -> float:
    return discriminant.fisher_ratio(direction, means[0], means[1], within)


@ratio.route
def simplified(direction: Floats, gap: Floats) -> float:
    return linear.dot(direction, gap)


@ratio.mistake("That is the numerator $w^T S_B w$. Divide it by $w^T S_W w$.", credit=0.5)
def numerator_only(direction: Floats, gap: Floats) -> float:
    return linear.dot(direction, gap) ** 2


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find Fisher's ratio for the direction that uses $x_<< alone >>$ alone.",
    work=r"""
    With $v = (<< 2 - alone >>, << alone - 1 >>)$ the ratio is the squared difference in that predictor's
    means over its variance, $<< gap[alone - 1] >>^2 / << within[alone - 1][alone - 1] >>$. It falls short of
    $J(w)$: the two predictors together separate the classes better.
    """,
)
def single_ratio(alone: int, means: Rows, within: Rows) -> float:
    return discriminant.fisher_ratio([2 - alone, alone - 1], means[0], means[1], within)


@single_ratio.mistake("Square the difference of the means.")
def unsquared(alone: int, gap: Floats, single_ratio: float) -> float | None:
    difference = abs(gap[alone - 1])
    return single_ratio / difference if difference > 1 else None


@problem.derive
def centre(means: Rows) -> Floats:
    return descriptive.mean_vector(means)


@problem.step(
    Number(decimals=2),
    ask="Fisher's rule compares $w^T x$ with a cutoff $m$, midway between the projected means. Find $m$.",
    symbol="m",
    work=r"""
    Project the midpoint of the means:
    $$m = \tfrac12 w^T (\bar x_0 + \bar x_1)
    = << direction[0] >> \cdot << centre[0] >> + << direction[1] >> \cdot << centre[1] >>.$$
    """,
)
def cutoff(direction: Floats, means: Rows) -> float:
    return discriminant.fisher_cutoff(direction, means[0], means[1])


@cutoff.mistake("That is the sum of the projected means. Halve it.", credit=0.5)
def unhalved(cutoff: float) -> float:
    return 2 * cutoff


@cutoff.mistake("That is half the distance between the projected means. Take half their sum.")
def half_the_gap(direction: Floats, gap: Floats) -> float:
    return linear.dot(direction, gap) / 2


@problem.step(
    Number(decimals=2),
    ask="A new << about.case >> has $x = (<< x_new >>)$. Find its projection $w^T x$.",
    symbol="w^T x",
    room=1,
    work=r"$w^T x = << direction[0] >> \cdot << x_new[0] >> + << direction[1] >> \cdot << x_new[1] >>$.",
)
def projection(direction: Floats, x_new: Floats) -> float:
    return linear.dot(direction, x_new)


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does Fisher's rule predict at $x = (<< x_new >>)$?",
    room=0,
    work=r"""
    Class 1's mean has the larger projection, because $w^T(\bar x_1 - \bar x_0) > 0$. So the rule predicts
    class 1 when $w^T x > m$. Here
    $<< projection | fixed(2) >> << ">" if predicted == "1" else "\\le" >> << cutoff | fixed(2) >>$.
    """,
)
def predicted(projection: float, cutoff: float) -> int:
    return int(projection > cutoff)


@predicted.figure
def boundary(means: Rows, within: Rows, centre: Floats, direction: Floats, x_new: Floats) -> Plot:
    alt = "An ellipse around each mean, the new point, and the boundary, which is at right angles to w."
    plot = Plot(alt, "$x_1$", "$x_2$", equal=True, size=(190, 160))
    for mean in means:
        plot.ellipse((mean[0], mean[1]), within, 1, dash="dashed")
    (x, y), (u, v) = centre, linear.scale(direction, 4 / hypot(*direction))
    plot.line([x - v, x + v], [y + u, y - u], label="Boundary").arrow((x, y), (x + u, y + v))
    plot.text(x + u, y + v, "$w$", side="above" if v > 0 else "below")
    plot.points([mean[0] for mean in means], [mean[1] for mean in means], names="01")
    return plot.points([x_new[0]], [x_new[1]], marker="cross", label="New")
