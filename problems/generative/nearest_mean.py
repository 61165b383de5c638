from math import cos, pi, sin, sqrt
from typing import NamedTuple

from autograder import Choice, Given, Matrix, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import bayes, descriptive, distributions, linear
from autograder.reference.linear import Floats, Rows

CLASSES = "A", "B", "C"


class Story(NamedTuple):
    case: str
    groups: str
    predictors: tuple[str, str]
    centre: tuple[int, int]
    sign: int


STORIES = {
    "finches": Story("finch", "species", ("wing length (mm)", "tail length (mm)"), (70, 45), 1),
    "beans": Story("bean", "varieties", ("length (mm)", "width (mm)"), (24, 14), 1),
    "soil": Story("soil sample", "fields", ("sand (%)", "clay (%)"), (45, 25), -1),
    "cheese": Story("cheese", "dairies", ("water (%)", "fat (%)"), (42, 30), -1),
}

problem = Problem(
    "nearest-mean",
    title="LDA as the nearest mean",
    text=r"""
    A << about.case >> comes from one of three << about.groups >>, which are equally likely. Let $x_1$ be its
    << about.predictors[0] >> and $x_2$ its << about.predictors[1] >>. In each class $x$ is bivariate normal,
    with these means and a common covariance matrix:
    $$\mu_A = << means[0] | column >>, \quad \mu_B = << means[1] | column >>, \quad
    \mu_C = << means[2] | column >>, \quad \Sigma = << covariance >>.$$
    A new << about.case >> has $x = (<< x_new >>)$. List the classes in the order A, B, C.
    """,
)


@problem.draw
def classes(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    first, second = map(int, rng.integers(3, 10, 2))
    shared = STORIES[story].sign * round(sqrt(first * second) * rng.uniform(0.55, 0.8))
    covariance = [[first, shared], [shared, second]]
    require(first * second - shared**2 >= 5)
    x_new = [centre + int(rng.integers(-3, 4)) for centre in STORIES[story].centre]
    turn = rng.uniform(0, 2 * pi)
    polar = [(rng.uniform(2, 4.5), turn + 2 * pi * k / 3) for k in rng.permutation(3)]
    means = [[x_new[0] + round(r * cos(angle)), x_new[1] + round(r * sin(angle))] for r, angle in polar]
    near, middle, far = sorted(distributions.squared_mahalanobis(x_new, mean, covariance) for mean in means)
    require(0.4 < middle - near < 5 and far < 14)
    offsets = [linear.subtract(x_new, mean) for mean in means]
    require(len({linear.dot(offset, offset) for offset in offsets}) == 3)
    return {"story": story, "means": means, "covariance": covariance, "x_new": x_new}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def offsets(x_new: Floats, means: Rows) -> list[Floats]:
    return [linear.subtract(x_new, mean) for mean in means]


@problem.derive
def euclidean(offsets: Rows) -> Floats:
    return tuple(linear.dot(offset, offset) for offset in offsets)


@problem.derive
def determinant(covariance: Rows) -> float:
    return linear.determinant(covariance)


@problem.step(
    Choice(CLASSES),
    ask="Which class mean is nearest to $x$ in ordinary Euclidean distance?",
    work=r"""
    The differences $x - \mu_k$ are <% for d in offsets %>$(<< d >>)$, <% endfor %>so the squared distances
    are << euclidean | listed >>.
    """,
)
def nearest(euclidean: Floats) -> str:
    return CLASSES[descriptive.argmin(euclidean)]


@problem.step(
    Matrix(decimals=4),
    ask=r"Find $\Sigma^{-1}$.",
    symbol=r"\Sigma^{-1}",
    work=r"""
    <% set (a, b), (c, d) = covariance %>Swap the diagonal entries, change the sign of the others, and divide
    by the determinant $<< a >> \cdot << d >> - << b >>^2$:
    $$\Sigma^{-1} = \frac{1}{<< determinant >>} << [[d, -b], [-c, a]] >>.$$
    """,
)
def inverse(covariance: Rows) -> Rows:
    return linear.inverse(covariance)


@inverse.mistake("Divide by the determinant.", credit=0.5)
def undivided(inverse: Rows, determinant: float) -> list[Floats]:
    return [linear.scale(row, determinant) for row in inverse]


@inverse.mistake("The entries off the diagonal change sign.", credit=0.5)
def keeps_signs(inverse: Rows) -> Rows:
    (a, b), (c, d) = inverse
    return (a, -b), (-c, d)


@problem.step(
    Vector(decimals=2),
    ask="Find the squared Mahalanobis distance from $x$ to each class mean.",
    symbol="D^2",
    points=3,
    room=5,
    work=r"""
    With $d = x - \mu_k$, the squared distance is $D_k^2 = d^T \Sigma^{-1} d$. It counts a step along the
    ellipses' long axis for less than a step across it.
    <% set (a, b), (c, d) = covariance %><% for u, v in offsets %>
    $$D_<< "ABC"[loop.index0] >>^2 = \frac{<< d >> \cdot << u >>^2 + << -2 * b >> \cdot << u >> \cdot << v >>
    + << a >> \cdot << v >>^2}{<< determinant >>}$$
    <% endfor %>
    """,
)
def distances(offsets: Rows, inverse: Rows) -> list[float]:
    return [linear.quadratic_form(inverse, offset) for offset in offsets]


@distances.mistake("Those are the distances. Their squares were asked for.", credit=0.5)
def unsquared(distances: Floats) -> list[float]:
    return [sqrt(distance) for distance in distances]


@distances.mistake(r"The matrix in the middle is $\Sigma^{-1}$, not $\Sigma$.")
def uninverted(offsets: Rows, covariance: Rows) -> list[float]:
    return [linear.quadratic_form(covariance, offset) for offset in offsets]


@distances.mistake("The cross term $d_1 d_2$ comes twice, once for each entry off the diagonal.", credit=0.5)
def one_cross_term(offsets: Rows, inverse: Rows) -> list[float]:
    return [linear.quadratic_form((inverse[0], (0, inverse[1][1])), offset) for offset in offsets]


@distances.figure
def contours(means: Rows, covariance: Rows, x_new: Floats, distances: Floats) -> Plot:
    alt = "Equal ellipses around the three means. Only the nearest class's ellipse reaches the new point."
    plot = Plot(alt, "$x_1$", "$x_2$", equal=True, size=(180, 160))
    for mean in means:
        plot.ellipse((mean[0], mean[1]), covariance, sqrt(min(distances)), dash="dashed")
    plot.points([mean[0] for mean in means], [mean[1] for mean in means], names=CLASSES, label="Means")
    return plot.points([x_new[0]], [x_new[1]], marker="cross", label="New")


@problem.step(
    Choice(CLASSES),
    ask="Which class does LDA predict for the new << about.case >>?",
    room=0,
    work=r"""
    The log of $\pi_k f_k(x)$ is $-\frac12 D_k^2$ plus terms that the classes share, since their priors and
    covariances are equal. So the smallest $D_k^2$ wins.
    <% if predicted == nearest %>Euclidean distance happens to agree here.
    <% else %>Euclidean distance disagrees, since it ignores the variances and the correlation.<% endif %>
    """,
)
def predicted(distances: Floats) -> str:
    return CLASSES[descriptive.argmin(distances)]


@problem.step(
    Number(decimals=2, proportion=True),
    ask="Find the posterior probability of the class that LDA predicts.",
    points=2,
    room=3,
    work=r"""
    Each posterior is proportional to $e^{-D_k^2 / 2}$, so the largest is
    $$\frac{e^{<< -(distances | min) / 2 >>}}
    {<% for d in distances %>e^{<< -d / 2 >>}<< "" if loop.last else " + " >><% endfor %>}.$$
    """,
)
def posterior(distances: Floats) -> float:
    return max(bayes.posterior_from_scores(linear.scale(distances, -0.5)))


@posterior.mistake(r"The exponent is $-D_k^2 / 2$: the half is missing.", credit=0.5)
def omits_half(distances: Floats) -> float:
    return max(bayes.posterior_from_scores(linear.scale(distances, -1)))
