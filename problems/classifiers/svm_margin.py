import math

from autograder import Expression, Formula, Given, Number, Plot, Problem, Rng, Set, Vector, require
from autograder.reference import linear, svm
from autograder.reference.linear import Floats, Plane

Points = list[list[float]]

STORIES = {
    "wines": "Wines from two regions are rated for acidity $x_1$ and body $x_2$",
    "parts": "Sound and faulty bearings are scored for vibration $x_1$ and noise $x_2$",
    "cells": "Cells of two types are graded for size $x_1$ and roundness $x_2$",
}
GRID = 9
# Differences between the support vectors that give weights with two decimals at most.
GAPS = (2, 2), (1, 2), (2, 1), (1, 3), (3, 1), (2, 4), (4, 2), (3, 4), (4, 3)

problem = Problem(
    "svm-margin",
    title="A maximal margin and hinge loss",
    text=r"""
    << about >>. The training cases have the labels $y = \pm 1$:
    << table([["$x_1$"] + columns[0], ["$x_2$"] + columns[1], ["$y$"] + y], header=["case"] + names) >>
    The maximal margin classifier predicts the sign of $f(x) = b + w_1 x_1 + w_2 x_2$, scaled so that
    $y f(x) = 1$ at its << fitted_support | length >> support vectors.

    It is then tried, without refitting, on test cases:
    <% for name, point, label in zip(test_names, x_test, y_test) -%>
    << name >> at $(<< point >>)$ with $y = << "%+d" | format(label) >>$<< "." if loop.last else "," >>
    <% endfor %>
    """,
)


@problem.draw
def cases(rng: Rng) -> Given:
    gap = rng.choice([-1, 1], 2) * GAPS[rng.integers(len(GAPS))]
    low = rng.integers(4, 6, 2) - gap // 2
    pair = low.tolist(), (low + gap).tolist()
    plane = svm.bisector(*pair)
    require(abs(plane.intercept) > 0.05)
    cells = [
        [cell // (GRID - 1) + 1, cell % (GRID - 1) + 1] for cell in rng.permutation((GRID - 1) ** 2).tolist()
    ]
    values = [(cell, plane(cell)) for cell in cells]
    x, y = list(pair), [-1, 1]
    for label in (-1, 1):
        beyond = [cell for cell, value in values if 1.35 < label * value < 3.5][:3]
        require(len(beyond) == 3)
        x, y = x + beyond, y + [label] * 3
    # One test case is on the wrong side, one inside the margin, and one anywhere.
    tests: list[tuple[list[int], int]] = []
    for least, most in (-1.9, -0.1), (0.1, 0.9), [(-0.9, -0.1), (1.1, 2.5), (1.1, 2.5)][rng.integers(3)]:
        label, taken = int(rng.choice([-1, 1])), x + [cell for cell, _ in tests]
        free = [cell for cell, value in values if least < label * value < most and cell not in taken]
        require(len(free) > 0)
        tests.append((free[0], label))
    order = rng.permutation(len(x))
    x_test, y_test = zip(*(tests[i] for i in rng.permutation(3)), strict=True)
    return {
        "story": rng.choice(list(STORIES)), "x": [x[i] for i in order], "y": [y[i] for i in order],
        "x_test": x_test, "y_test": y_test,
    }  # fmt: skip


@problem.derive
def about(story: str) -> str:
    return STORIES[story]


@problem.derive
def columns(x: Points) -> Points:
    return [list(column) for column in zip(*x, strict=True)]


@problem.derive
def names(x: Points) -> list[str]:
    return [str(number) for number in range(1, len(x) + 1)]


@problem.derive
def test_names(x_test: Points) -> list[str]:
    return [chr(ord("P") + row) for row in range(len(x_test))]


@problem.derive
def fitted_support(x: Points, y: list[int]) -> tuple[int, ...]:
    return svm.support_vectors(svm.functional_margins(svm.maximal_margin(x, y), x, y))


def labelled(alt: str, x: Points, y: list[int], names: list[str]) -> Plot:
    on_grid = all(0 <= value <= GRID for row in x for value in row)
    span, ticks = ((0, GRID), range(GRID + 1)) if on_grid else (None, None)
    plot = Plot(
        alt, "$x_1$", "$x_2$", span, span, (170, 175),
        grid=True, equal=True, x_ticks=ticks, y_ticks=ticks,
    )  # fmt: skip
    for label, marker, legend in (-1, "circle", "$y$ = −1"), (1, "triangle", "$y$ = +1"):
        rows = [row for row, own in enumerate(y) if own == label]
        across, up = ([x[row][j] for row in rows] for j in (0, 1))
        plot.points(across, up, marker, filled=label == 1, label=legend, names=[names[row] for row in rows])
    return plot


@problem.figure
def scatter(x: Points, y: list[int], names: list[str]) -> Plot:
    return labelled("A scatter plot of the training cases in the table.", x, y, names)


@problem.step(
    lambda names: Set(names),
    ask="Which training cases are the support vectors?",
    room=1,
    work="""
    They touch the widest empty band between the classes.
    <% if fitted_support | length == 2 -%>
    Take the closest pair with opposite labels, and draw a line through each at right angles to the segment
    that joins them. No case lies between these lines, and no band can be wider than that segment.
    <%- endif %>
    """,
)
def support(fitted_support: tuple[int, ...]) -> list[str]:
    return [str(row + 1) for row in fitted_support]


@problem.derive
def touching(support: frozenset[str], x: Points, y: list[int]) -> list[tuple[int, list[float]]]:
    """The support vectors' labels and places, with class −1 first."""
    return sorted((y[int(name) - 1], x[int(name) - 1]) for name in support)


@problem.derive
def gap(touching: list[tuple[int, list[float]]]) -> Floats:
    return linear.subtract(touching[-1][1], touching[0][1])


def as_formula(plane: Plane, factor: float = 1) -> Expression:
    first, second = linear.scale(plane.weights, factor)
    return Expression.linear(factor * plane.intercept, x1=first, x2=second)


@problem.step(
    Formula(["x1", "x2"], decimals=2),
    ask="Find the classifier's function $f$.",
    symbol="f(x)",
    points=2,
    room=4,
    work=r"""
    <% if touching | length == 2 -%>
    The boundary bisects the segment from $(<< touching[0][1] >>)$ to $(<< touching[1][1] >>)$, so $w$ is a
    multiple of their difference $d = (<< gap >>)$. Along it $f$ rises from $-1$ to $1$, so $w^\top d = 2$:
    $$w = \frac{2d}{\|d\|^2} = \frac{2 \, (<< gap >>)}{<< gap[0] ** 2 + gap[1] ** 2 >>}
    = (<< plane.weights >>).$$
    <%- else -%>
    The shortest $w$ with $y f(x) = 1$ at every support vector is $(<< plane.weights >>)$.
    <%- endif %>
    Then $f(<< touching[-1][1] >>) = 1$ gives
    $b = 1 - (<< plane.weights[0] >> \cdot << touching[-1][1][0] >>
    + << plane.weights[1] >> \cdot << touching[-1][1][1] >>)$.
    """,
)
def rule(touching: list[tuple[int, list[float]]]) -> Expression:
    return as_formula(svm.maximal_margin([point for _, point in touching], [label for label, _ in touching]))


@problem.derive
def plane(rule: Expression) -> Plane:
    return Plane(rule.constant, (rule.coefficient("x1"), rule.coefficient("x2")))


@rule.mistake("That is the right boundary, but $f$ must be positive where $y = +1$.", credit=0.5)
def flipped(plane: Plane) -> Expression:
    return as_formula(plane, -1)


@rule.mistake(r"That is the right boundary, but scale $f$ to be $\pm 1$ at the support vectors.", credit=0.5)
def unscaled(plane: Plane) -> Expression:
    return as_formula(plane, 2 / linear.dot(plane.weights, plane.weights))


def with_band(plot: Plot, plane: Plane) -> Plot:
    for level in -1, 0, 1:
        dash = "dashed" if level else "solid"
        if plane.weights[1]:
            plot.abline(*plane.contour(level), dash=dash)
        else:
            plot.vline((level - plane.intercept) / plane.weights[0], dash=dash)
    return plot


@rule.figure
def band(x: Points, y: list[int], names: list[str], plane: Plane) -> Plot:
    return with_band(labelled("The training cases, with the boundary and its margin.", x, y, names), plane)


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find the margin: the distance from the boundary to the nearest training case.",
    symbol="M",
    work=r"""
    A point lies $|f(x)| / \|w\|$ from the boundary, and the nearest have $|f(x)| = 1$. So
    $M = 1 / \sqrt{<< plane.weights[0] >>^2 + << plane.weights[1] >>^2}$.
    """,
)
def margin(plane: Plane) -> float:
    return svm.margin(plane.weights)


@margin.route
def half_the_gap(touching: list[tuple[int, list[float]]], gap: Floats) -> float | None:
    return math.hypot(*gap) / 2 if [label for label, _ in touching] == [-1, 1] else None


@margin.mistake("That is the width of the whole band. The margin is half of it.", credit=0.5)
def whole_band(margin: float) -> float:
    return 2 * margin


@margin.mistake(r"That is $\|w\|$. The margin is its reciprocal.")
def length_of_w(margin: float) -> float:
    return 1 / margin


@problem.step(
    Vector(decimals=2),
    ask="Find $f(x)$ for the test cases << test_names | listed >>.",
    work=r"""
    <% for name, point in zip(test_names, x_test) -%>
    << name >>: $<< plane.intercept >> + << plane.weights[0] >> \cdot << point[0] >>
    + << plane.weights[1] >> \cdot << point[1] >>$<< "." if loop.last else ";" >>
    <% endfor %>
    """,
)
def values(plane: Plane, x_test: Points) -> list[float]:
    return [plane(point) for point in x_test]


@problem.derive
def agreements(values: Floats, y_test: list[int]) -> list[float]:
    return [label * value for label, value in zip(y_test, values, strict=True)]


@problem.step(
    Vector(decimals=2),
    ask="Find the hinge loss of each of the test cases << test_names | listed >>.",
    points=1.5,
    work=r"""
    The hinge loss is $\max(0, 1 - y f(x))$, and $y f(x)$ is << agreements | listed >>. A case costs nothing
    only if it is on its own side and clear of the band.
    """,
)
def losses(agreements: list[float]) -> list[float]:
    return list(map(svm.hinge_loss, agreements))


@losses.mistake("A loss is never negative: beyond the margin it is 0.", credit=0.5)
def not_clipped(agreements: list[float]) -> list[float] | None:
    return [1 - value for value in agreements] if max(agreements) > 1.05 else None


@losses.mistake("Multiply $f(x)$ by the label $y$ before you subtract it from 1.")
def without_labels(values: Floats, y_test: list[int]) -> list[float] | None:
    return list(map(svm.hinge_loss, values)) if -1 in y_test else None


@problem.step(
    lambda test_names: Set(test_names),
    ask="Which test cases are misclassified?",
    room=0,
    work="They are those with $y f(x) < 0$, and so a hinge loss above 1.",
)
def misclassified(test_names: list[str], agreements: list[float]) -> list[str]:
    return [name for name, value in zip(test_names, agreements, strict=True) if value < 0]


@misclassified.figure
def tested(x_test: Points, y_test: list[int], test_names: list[str], plane: Plane) -> Plot:
    return with_band(
        labelled("The test cases, with the boundary and its margin.", x_test, y_test, test_names), plane
    )


@misclassified.route
def loss_above_one(test_names: list[str], losses: Floats) -> list[str]:
    return [name for name, loss in zip(test_names, losses, strict=True) if loss > 1]


@misclassified.mistake("A case inside the band has a loss, but is classified rightly if $y f(x) > 0$.")
def any_loss(test_names: list[str], agreements: list[float]) -> list[str]:
    return [name for name, value in zip(test_names, agreements, strict=True) if value < 1]
