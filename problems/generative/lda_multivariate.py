from collections.abc import Sequence
from itertools import combinations
from math import hypot, log

from numpy import linspace

from autograder import Choice, Given, Matrix, Plot, Problem, Rng, Vector, require
from autograder.reference import bayes, descriptive, discriminant, linear
from autograder.reference.linear import Floats, Rows

# The widest square matrix that fits in an answer box.
WIDEST = 8
STEPS = [(0, 0), (1, 0), (1, 1), (2, 1), (1, 2), (2, 2), (3, 2), (2, 3), (0, 1)]
MARKERS = "circle", "triangle", "square", "diamond"
STORIES = {
    "plain": "Each case below is a list of predictors $x$, and belongs to one class.",
    "leaves": "A botanist records $x$ = (length, width) in cm for leaves from several species of tree.",
    "wines": "A panel gives scores $x$ = (fruitiness, acidity) to wines from several vineyards.",
    "snails": "An ecologist records $x$ = (height, width) in mm for the shells of several species of snail.",
}

problem = Problem(
    "lda-multivariate",
    title="LDA with several predictors",
    text=r"""
    << setting >>
    <% for sample in samples %>
    - Class << loop.index0 >>: <% for row in sample %>(<< row >>)<< "." if loop.last else ", " >><% endfor %>
    <%- if not loop.first %> The mean is $\hat\mu_{<< loop.index0 >>} = (<< sample_means[loop.index0] >>)$.
    <%- endif %><% endfor %>

    Use linear discriminant analysis to classify a new case at $x = (<< x_new >>)$. List the classes in order
    from 0. If classes tie, predict the first.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def measurements(rng: Rng) -> Given:
    # Whole means and n − K = 5 keep the arithmetic short.
    sizes = rng.permutation([3, 4] if rng.random() < 0.5 else [2, 3, 3])
    centres = rng.permutation([[7, 4], [10, 4], [9, 7]])[: len(sizes)] + rng.integers(0, 2, (len(sizes), 2))
    centres += [rng.integers(1, 4), rng.integers(0, 3)]
    x, y = [], []
    for k, size in enumerate(sizes):
        # Differences around a cycle sum to zero.
        steps = rng.permutation(STEPS)[:size]
        x += (centres[k] + steps - steps[[*range(1, size), 0]]).tolist()
        y += [k] * size
    require(len(set(map(tuple, x))) == len(x))
    (a, b), (_, d) = discriminant.pooled_covariance(descriptive.by_class(x, y), centres.tolist())
    require(min(a, d) >= 1 and b > 0.3 and a * d - b * b > 1 and all(v <= u for u, v in x))
    x_new = (centres.mean(axis=0) + rng.uniform(-1.5, 1.5, 2)).round().astype(int).tolist()
    *_, second, first = sorted(discriminant.fit_lda(x, y).posterior(x_new))
    require(x_new not in x and second + 0.15 < first < 0.92)
    return {"story": str(rng.choice(list(STORIES)[1:])), "x": x, "y": y, "x_new": x_new}


@problem.derive
def setting(story: str) -> str:
    return STORIES[story]


@problem.derive
def samples(x: Rows, y: list[int]) -> Sequence[Rows]:
    return descriptive.by_class(x, y)


@problem.derive
def sample_means(samples: Sequence[Rows]) -> Rows:
    return tuple(map(descriptive.mean_vector, samples))


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Estimate the prior probability of each class.",
    symbol=r"\hat\pi",
    room=0,
    work=r"""
    Each is the class's share of the sample:
    $\hat\pi = (<< samples | map("length") | list >>) / << y | length >>$.
    """,
)
def priors(samples: Sequence[Rows]) -> Floats:
    return bayes.class_priors(samples)


@problem.step(
    Vector(decimals=3),
    ask="Estimate the mean of class 0.",
    symbol=r"\hat\mu_0",
    room=1,
    work=r"""
    Average each predictor over the class:
    $\hat\mu_0 = (<< zip(*samples[0]) | map("sum") | list >>) / << samples[0] | length >>$.
    """,
)
def mean_0(sample_means: Rows) -> Floats:
    return sample_means[0]


@problem.derive
def means(mean_0: Floats, sample_means: Rows) -> Rows:
    return mean_0, *sample_means[1:]


def corner(matrix: Sequence[Floats], factor: float = 1) -> Rows:
    return tuple(linear.scale(row[:WIDEST], factor) for row in matrix[:WIDEST])


@problem.derive
def scatter(samples: Sequence[Rows], means: Rows) -> Rows:
    return corner(discriminant.within_scatter(samples, means))


@problem.step(
    Matrix(decimals=3),
    ask=f"""
    Estimate the common covariance matrix without bias.
    <% if x_new | length > {WIDEST} %>Give its first {WIDEST} rows and columns.<% endif %>
    """,
    symbol=r"\hat\Sigma",
    points=2,
    room=5,
    work=r"""
    Take each case's deviation from its own class's mean, and add up the squares and products. One mean was
    estimated for each of the $K$ classes, so divide by $n - K$:
    $$\hat\Sigma = \frac{1}{n - K} \sum_k \sum_{i:\, y_i = k} (x_i - \hat\mu_k)(x_i - \hat\mu_k)^T
    = \frac{1}{<< y | length >> - << samples | length >>} << scatter >>.$$
    """,
)
def covariance(samples: Sequence[Rows], means: Rows) -> Rows:
    return corner(discriminant.pooled_covariance(samples, means))


@covariance.mistake("Divide by $n - K$, not by $n$: a mean was estimated for each class.", credit=0.5)
def divides_by_n(scatter: Rows, y: list[int]) -> Rows:
    return corner(scatter, 1 / len(y))


@covariance.mistake("Divide by $n - K$, not by $n - 1$: a mean was estimated for each class.", credit=0.5)
def divides_by_n_minus_1(scatter: Rows, y: list[int]) -> Rows:
    return corner(scatter, 1 / (len(y) - 1))


@covariance.mistake("That is the covariance about the overall mean. Use each case's own class mean.")
def ignores_classes(x: Rows) -> Rows:
    return corner(descriptive.covariance(x))


@problem.derive
def sigma(covariance: Rows, samples: Sequence[Rows], sample_means: Rows) -> Rows:
    """The whole matrix, even where only its corner was asked for."""
    whole = len(covariance) == len(sample_means[0])
    return covariance if whole else discriminant.pooled_covariance(samples, sample_means)


@problem.derive
def inverse(sigma: Rows) -> Rows:
    return linear.inverse(sigma)


@problem.derive
def planes(means: Rows, inverse: Rows, priors: Floats) -> list[linear.Plane]:
    pairs = zip(means, priors, strict=True)
    return [discriminant.plane_from_weights(m, linear.apply(inverse, m), prior) for m, prior in pairs]


@problem.step(
    Vector(decimals=2),
    ask=r"""
    For each class, evaluate $\hat\delta_k(x) = x^T \hat\Sigma^{-1} \hat\mu_k
    - \frac12 \hat\mu_k^T \hat\Sigma^{-1} \hat\mu_k + \log\hat\pi_k$ at the new case.
    """,
    symbol=r"\hat\delta(x)",
    points=3,
    room=7,
    work=r"""
    This is $\log \hat\pi_k \hat f_k(x)$ without the terms that the classes share, and it is linear in $x$.
    <% if x_new | length <= 4 %>First invert: $$\hat\Sigma^{-1} = << inverse >>.$$<% endif %>
    With $w_k = \hat\Sigma^{-1} \hat\mu_k$, it is $x^T w_k - \frac12 \hat\mu_k^T w_k + \log\hat\pi_k$:
    <% for plane in planes %><% set k = loop.index0 %>
    - $w_{<< k >>} = (<< plane.weights >>)$, so
      $\hat\delta_{<< k >>} = << plane(x_new) - plane.intercept >>
      {} - << (plane(means[k]) - plane.intercept) / 2 >> + \log << priors[k] >>$.<% endfor %>
    """,
)
def scores(planes: list[linear.Plane], x_new: Floats) -> list[float]:
    return [plane(x_new) for plane in planes]


@scores.mistake(r"The terms $\log\hat\pi_k$ are missing.", credit=0.5)
def omits_priors(scores: Floats, priors: Floats) -> Floats:
    return linear.subtract(scores, [log(prior) for prior in priors])


@scores.mistake(r"The factor $\frac12$ is missing from the second term.", credit=0.5)
def omits_half(scores: Floats, means: Rows, inverse: Rows) -> Floats:
    return linear.subtract(scores, [linear.quadratic_form(inverse, mean) / 2 for mean in means])


@problem.step(
    Vector(decimals=2, proportion=True),
    ask="Find the posterior probability of each class for the new case.",
    points=2,
    room=3,
    work=r"""
    The posterior of class $k$ is $e^{\hat\delta_k} / \sum_r e^{\hat\delta_r}$. Subtracting the largest score
    from them all changes nothing and keeps the powers small. So divide each of
    <% for score in scores %>$e^{<< score - scores | max >>}$<< "" if loop.last else "," >> <% endfor %>by
    their sum.
    """,
)
def posterior(x_new: Floats, means: Rows, sigma: Rows, priors: Floats) -> Floats:
    # Far from the origin the scores lose digits, so the key does not go through them.
    return discriminant.multivariate_lda_posterior(x_new, means, sigma, priors)


@posterior.route
def from_scores(scores: Floats) -> Floats:
    return bayes.posterior_from_scores(scores)


@posterior.mistake("The scores are logarithms. Take their exponentials before you divide by the sum.")
def shares_of_scores(scores: Floats) -> Floats | None:
    return descriptive.proportions(scores) if min(scores) > 0 else None


@problem.step(
    lambda samples: Choice([str(k) for k in range(len(samples))]),
    ask="Which class does LDA predict for the new case?",
    room=0,
    work="""
    It picks the class with the largest score, and so the largest posterior, << posterior | max | fixed(2) >>.
    Because the classes share a covariance matrix, the boundary between any two of them is linear.
    """,
)
def predicted(posterior: Floats) -> int:
    return bayes.most_probable(posterior)


@predicted.route
def largest_score(scores: Floats) -> int:
    return bayes.most_probable(scores)


def border(planes: list[linear.Plane], i: int, j: int, near: Floats, reach: float) -> list[Floats]:
    """Points at which classes i and j tie for first place."""
    lead = planes[i] - planes[j]
    if not (length := hypot(*lead.weights)):
        return []
    u, v = linear.scale(lead.weights, 1 / length)
    foot = linear.subtract(near, linear.scale((u, v), lead(near) / length))
    line = [(foot[0] - t * v, foot[1] + t * u) for t in linspace(-reach, reach, 401).tolist()]
    rivals = [plane - planes[i] for k, plane in enumerate(planes) if k not in (i, j)]
    return [point for point in line if all(rival(point) <= 0 for rival in rivals)]


@predicted.figure
def scatterplot(
    samples: Sequence[Rows], means: Rows, sigma: Rows, planes: list[linear.Plane], x: Rows, x_new: Floats
) -> Plot | None:
    if len(x_new) != 2 or len(samples) > len(MARKERS):
        return None
    alt = "The cases, the new point and the straight boundaries. Each class has an ellipse of the same shape."
    across, up = (
        (min(values) - sigma[j][j] ** 0.5, max(values) + sigma[j][j] ** 0.5)
        for j, values in enumerate(linear.transpose([*x, x_new]))
    )
    plot = Plot(alt, "$x_1$", "$x_2$", across, up, size=(190, 160))
    for i, j in combinations(range(len(planes)), 2):
        if points := border(planes, i, j, x_new, hypot(across[1] - across[0], up[1] - up[0])):
            (x_start, y_start), (x_end, y_end) = points[0], points[-1]
            plot.line([x_start, x_end], [y_start, y_end])
    for k, sample in enumerate(samples):
        first, second = linear.transpose(sample)
        plot.points(first, second, marker=MARKERS[k], filled=k % 2 == 0, label=str(k))
        plot.ellipse((means[k][0], means[k][1]), sigma, 1, dash="dotted")
    return plot.points([x_new[0]], [x_new[1]], marker="cross", label="New")
