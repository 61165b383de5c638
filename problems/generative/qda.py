from collections.abc import Sequence
from math import log

from numpy import linspace

from autograder import Choice, Given, Matrix, Plot, Problem, Rng, Vector, require
from autograder.reference import bayes, descriptive, discriminant, distributions, linear
from autograder.reference.linear import Floats, Rows

# The widest square matrix that fits in an answer box.
WIDEST = 8
STORIES = {
    "plain": "The training cases $x$ of each class are listed below.",
    "ore": "A geologist measures $x$ = (copper, zinc) in g/kg for ore from two mines, classes 0 and 1.",
    "cells": "A lab records $x$ = (size, brightness) scores for two types of cell, classes 0 and 1.",
    "songs": "A birdwatcher counts $x$ = (whistles, trills) in songs by two species, classes 0 and 1.",
}

problem = Problem(
    "qda",
    title="Quadratic discriminant analysis",
    text=r"""
    << setting >>
    <% for cases in samples %>
    - Class << loop.index0 >>: <% for case in cases %>(<< case >>)<< "." if loop.last else ", " >><% endfor %>
    <%- endfor %>

    QDA estimates each prior by the class's share of the cases, and each covariance matrix with the divisor
    $n_k - 1$. Some of the estimates have been worked out:
    <% for k in range(1, samples | length) %>
    $$\hat\mu_{<< k >>} = << fit.means[k] | column >>, \quad \hat\Sigma_{<< k >>}
    = << fit.covariances[k] >>.$$
    <% endfor %>
    A new case has $x = (<< x_new >>)$. List the classes in order from 0. If classes tie, predict the first.
    """,
    defaults={"story": "plain"},
)


@problem.draw
def measurements(rng: Rng) -> Given:
    # Whole means and the divisors 4 and 5 give covariances that can be printed exactly.
    centre, sign = rng.integers(7, 12, 2), rng.choice([-1, 1])
    x, y = [], []
    for k, size in enumerate(rng.permutation([5, 6])):
        steps = rng.integers(-1, 2, (size, 2)) @ [[1, sign * (-1) ** k], [0, 1]]
        middle = centre + k * rng.choice([-2, -1, 1, 2], 2)
        cases = (middle + steps - steps[[*range(1, size), 0]]).tolist()
        (a, b), (_, d) = descriptive.covariance(cases)
        require(abs(b) > 0.4 and a * d - b * b > 1.3)
        x += cases
        y += [k] * size
    x_new = ((centre + middle) / 2 + rng.uniform(-2, 2, 2)).round().astype(int).tolist()
    fit = discriminant.fit_qda(x, y)
    require(x_new not in x and tuple(x_new) not in fit.means and 0.6 < max(fit.posterior(x_new)) < 0.95)
    return {"story": str(rng.choice(list(STORIES)[1:])), "x": x, "y": y, "x_new": x_new}


@problem.derive
def setting(story: str) -> str:
    return STORIES[story]


@problem.derive
def samples(x: Rows, y: list[int]) -> Sequence[Rows]:
    return descriptive.by_class(x, y)


@problem.derive
def fit(x: Rows, y: list[int]) -> discriminant.Qda:
    return discriminant.fit_qda(x, y)


@problem.step(
    Vector(decimals=3),
    ask="Estimate class 0's mean.",
    symbol=r"\hat\mu_0",
    room=1,
    work=r"""
    Divide each predictor's total by the size of the class:
    $(<< zip(*samples[0]) | map("sum") | list >>) / << samples[0] | length >>$.
    """,
)
def mean_0(fit: discriminant.Qda) -> Floats:
    return fit.means[0]


@problem.derive
def scatter(samples: Sequence[Rows], mean_0: Floats) -> list[Floats]:
    return [row[:WIDEST] for row in descriptive.scatter(samples[0], mean_0)[:WIDEST]]


@problem.step(
    Matrix(decimals=3),
    ask=f"""
    Estimate class 0's covariance matrix.
    <% if x_new | length > {WIDEST} %>Give its first {WIDEST} rows and columns.<% endif %>
    """,
    symbol=r"\hat\Sigma_0",
    points=2,
    room=4,
    work=r"""
    Unlike LDA, QDA pools nothing. Add up the squares and products of class 0's deviations from its mean:
    $$\hat\Sigma_0 = \frac{1}{n_0 - 1} \sum_{i:\, y_i = 0} (x_i - \hat\mu_0)(x_i - \hat\mu_0)^T
    = \frac{1}{<< samples[0] | length - 1 >>} << scatter >>.$$
    """,
)
def covariance_0(samples: Sequence[Rows], mean_0: Floats) -> list[Floats]:
    return [row[:WIDEST] for row in descriptive.covariance(samples[0], mean_0)[:WIDEST]]


@covariance_0.mistake("Divide by $n_0 - 1$, not by $n_0$.", credit=0.5)
def divides_by_n(scatter: Rows, samples: Sequence[Rows]) -> list[Floats]:
    return [linear.scale(row, 1 / len(samples[0])) for row in scatter]


@covariance_0.mistake("Those are the sums of squares and products. Divide them by $n_0 - 1$.", credit=0.5)
def undivided(scatter: Rows) -> Rows:
    return scatter


@problem.derive
def covariances(covariance_0: Rows, fit: discriminant.Qda) -> tuple[Rows, ...]:
    """Every class's whole matrix, even where only a corner was asked for."""
    return (covariance_0, *fit.covariances[1:]) if len(fit.means[0]) <= WIDEST else fit.covariances


@problem.step(
    Vector(decimals=3),
    ask=r"Find the natural logarithm of each class's determinant $|\hat\Sigma_k|$.",
    symbol=r"\log|\hat\Sigma_k|",
    work=r"""
    The determinant measures how widely a class is spread.
    <% if x_new | length == 2 %>Take the log of each of <% for (a, b), (c, d) in covariances -%>
    $<< a >> \cdot << d >> - << b >>^2 = << a * d - b * c >>$<< "." if loop.last else " and " >><% endfor %>
    <% endif %>
    """,
)
def log_determinants(covariances: Sequence[Rows]) -> list[float]:
    return [linear.log_determinant(matrix) for matrix in covariances]


@log_determinants.mistake("Use natural logarithms, not those to base 10.", credit=0.5)
def base_ten(log_determinants: Floats) -> Floats:
    return linear.scale(log_determinants, 1 / log(10))


@problem.derive
def means(mean_0: Floats, fit: discriminant.Qda) -> Rows:
    return mean_0, *fit.means[1:]


@problem.derive
def terms(x_new: Floats, means: Rows, covariances: Sequence[Rows]) -> list[tuple[Floats, Rows]]:
    return [(linear.subtract(x_new, m), linear.inverse(c)) for m, c in zip(means, covariances, strict=True)]


@problem.step(
    Vector(decimals=2),
    ask="Find the squared Mahalanobis distance from the new case to each class's mean.",
    symbol="D_k^2",
    points=2,
    room=5,
    work=r"""
    Each class uses its own covariance matrix, in
    $D_k^2 = (x - \hat\mu_k)^T \hat\Sigma_k^{-1} (x - \hat\mu_k)$.
    <% for offset, inverse in terms if x_new | length <= 4 %>
    $$D_{<< loop.index0 >>}^2 = << [offset] >> << inverse >> << offset | column >>$$
    <% endfor %>
    """,
)
def distances(x_new: Floats, means: Rows, covariances: Sequence[Rows]) -> list[float]:
    return [distributions.squared_mahalanobis(x_new, m, c) for m, c in zip(means, covariances, strict=True)]


@distances.mistake(r"The matrix in the middle is the inverse of $\hat\Sigma_k$.")
def uninverted(x_new: Floats, means: Rows, covariances: Sequence[Rows]) -> list[float]:
    pairs = zip(covariances, means, strict=True)
    return [linear.quadratic_form(matrix, linear.subtract(x_new, mean)) for matrix, mean in pairs]


@problem.step(
    Vector(decimals=2),
    ask=r"""
    Evaluate each class's discriminant at the new case. It is $\log\{\hat\pi_k \hat f_k(x)\}$ without the
    constant $-\frac{p}{2} \log 2\pi$, for $p$ predictors.
    """,
    symbol=r"\hat\delta_k(x)",
    points=2,
    room=3,
    work=r"""
    The discriminant is $\hat\delta_k = -\frac12 \log|\hat\Sigma_k| - \frac12 D_k^2 + \log\hat\pi_k$. The
    first term penalizes a widely spread class, whose density is low everywhere.
    <% for size, distance, cases in zip(log_determinants, distances, samples) %>
    $$\hat\delta_{<< loop.index0 >>} = -\tfrac12 \cdot << size >> - \tfrac12 \cdot << distance >>
    + \log\tfrac{<< cases | length >>}{<< y | length >>}$$
    <% endfor %>
    """,
)
def scores(log_determinants: Floats, distances: Floats, fit: discriminant.Qda) -> Floats:
    return tuple(map(discriminant.quadratic_score, log_determinants, distances, fit.priors))


@scores.mistake(r"The term $\frac12 \log|\hat\Sigma_k|$ is subtracted, not added.", credit=0.5)
def adds_determinant(log_determinants: Floats, distances: Floats, fit: discriminant.Qda) -> Floats:
    return tuple(map(discriminant.quadratic_score, linear.scale(log_determinants, -1), distances, fit.priors))


@scores.mistake(r"The term $-\frac12 \log|\hat\Sigma_k|$ differs by class, so it must stay.", credit=0.5)
def omits_determinant(distances: Floats, fit: discriminant.Qda) -> Floats:
    return tuple(map(discriminant.quadratic_score, [0] * len(distances), distances, fit.priors))


@scores.mistake(r"The terms $\log\hat\pi_k$ are missing.", credit=0.5)
def omits_priors(log_determinants: Floats, distances: Floats) -> Floats:
    return tuple(map(discriminant.quadratic_score, log_determinants, distances, [1] * len(distances)))


@problem.step(
    Vector(decimals=2, proportion=True),
    ask="Find each class's posterior probability at the new case.",
    work=r"""
    Undo the logarithm and rescale, as $e^{\hat\delta_k} / \sum_r e^{\hat\delta_r}$. That is, divide each of
    <% for score in scores %>$e^{<< score >>}$<< "" if loop.last else "," >> <% endfor %>by their sum.
    """,
)
def posterior(scores: Floats) -> Floats:
    return bayes.posterior_from_scores(scores)


@posterior.mistake("Take the exponential of each discriminant before you divide by the sum.")
def shares_of_logs(scores: Floats) -> Floats | None:
    return descriptive.proportions(linear.scale(scores, -1)) if max(scores) < 0 else None


@problem.step(
    lambda fit: Choice([str(k) for k in range(len(fit.priors))]),
    ask="Which class does QDA predict for the new case?",
    room=0,
    work="""
    The largest discriminant is << scores | max | fixed(2) >>. With a covariance matrix for each class, the
    boundary is curved, and the class with the nearest mean need not win.
    <% if x_new | length == 2 and scores | length == 2 %>Class 1 wins in the hatched region.<% endif %>
    """,
)
def predicted(scores: Floats) -> int:
    return bayes.most_probable(scores)


@predicted.route
def largest_posterior(posterior: Floats) -> int:
    return bayes.most_probable(posterior)


@predicted.figure
def contours(fit: discriminant.Qda, x_new: Floats) -> Plot | None:
    if len(x_new) != 2:
        return None
    marks = [x_new] + [
        [mean[j] + sds * matrix[j][j] ** 0.5 for j in (0, 1)]
        for mean, matrix in zip(fit.means, fit.covariances, strict=True)
        for sds in (-2.3, 2.3)
    ]
    (left, right), (low, high) = ((min(values), max(values)) for values in linear.transpose(marks))
    alt = "Two contours of each class's density, and the new case. Any hatching is class 1's region."
    plot = Plot(alt, "$x_1$", "$x_2$", (left, right), (low, high), size=(190, 160))
    hatching = []
    for across in linspace(left, right, 36).tolist() if len(fit.priors) == 2 else ():
        first, second = fit.along((across, 0), (0, 1))
        for start, stop in (second - first).positive_region() if first != second else ():
            if start < high and stop > low:
                hatching.append((across, max(start, low), across, min(stop, high)))
    if hatching:
        xs, ys, x_ends, y_ends = linear.transpose(hatching)
        plot.segments(xs, ys, x_ends, y_ends, grey=0.3)
    for k, ((across, up), matrix) in enumerate(zip(fit.means, fit.covariances, strict=True)):
        dash = ("solid", "dashed", "dotted", "dashdot")[k % 4]
        plot.ellipse((across, up), matrix, 1, dash=dash, label=f"Class {k}")
        plot.ellipse((across, up), matrix, 2, dash=dash)
    return plot.points([x_new[0]], [x_new[1]], marker="cross", label="New")
