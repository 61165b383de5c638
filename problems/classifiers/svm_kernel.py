import math

import numpy as np

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import linear, neighbours, svm
from autograder.reference.linear import Floats

Point = list[float]

STORIES = {
    "welds": ("a weld is faulty", "current", "speed"),
    "lakes": ("a lake has an algal bloom", "temperature", "depth"),
    "hearts": ("a heartbeat is abnormal", "duration", "amplitude"),
    "coffee": ("a batch of coffee is rejected", "moisture", "roasting time"),
}

problem = Problem(
    "svm-kernel",
    title="A kernel SVM's decision value",
    text=r"""
    A support vector machine predicts whether << about[0] >> ($y = +1$) or not ($y = -1$) from its
    standardized << about[1] >> and << about[2] >>. It uses the << kernel >> kernel
    <% if kernel == "radial" -%>
    $K(u, v) = \exp(-\gamma \|u - v\|^2)$ with $\gamma = << setting >>$,
    <%- else -%>
    $K(u, v) = (<< setting >> + u^\top v)^2$,
    <%- endif %> and predicts the sign of $f(x) = b + \sum_i \alpha_i y_i K(x_i, x)$. The fit has
    $b = << intercept >>$ and these support vectors:
    << table(listing, header=["$i$", "$x_{i1}$", "$x_{i2}$", "$y_i$", "$\\alpha_i$"]) >>
    A new case has $x = (<< x_new >>)$. It later turns out to have $y = << "%+d" | format(y_new) >>$.
    """,
)


@problem.draw
def machine(rng: Rng) -> Given:
    kernel = "radial" if rng.integers(2) else "polynomial"
    settings, decimals = ([0.1, 0.2, 0.25, 0.4, 0.5], 2) if kernel == "radial" else ([1, 2], 3)
    setting, y = float(rng.choice(settings)), rng.permutation([-1, 1, rng.choice([-1, 1])]).tolist()
    for _ in range(50):
        x_new, *x = [[cell // 5 - 2, cell % 5 - 2] for cell in rng.choice(25, 4, replace=False).tolist()]
        # A real fit: f(xᵢ) = yᵢ at each support vector, and Σαᵢyᵢ = 0.
        system = [[*similarities(kernel, setting, x, row), 1] for row in x] + [[1, 1, 1, 0]]
        *signed, intercept = np.linalg.solve(system, [*y, 0]).round(decimals).tolist()
        alphas = [value * label for value, label in zip(signed, y, strict=True)]
        if (
            not 10 ** (1 - decimals) <= min(alphas) <= max(alphas) < 6
            or abs(intercept) < 0.05
            or not any(x_new)
        ):
            continue
        values = similarities(kernel, setting, x, x_new)
        if min(values) > 0.01 and 0.15 < abs(svm.decision_value(intercept, alphas, y, values)) < 1.5:
            break
    else:
        require(False)
    side = svm.classify(svm.decision_value(intercept, alphas, y, values))
    return {
        "story": rng.choice(list(STORIES)), "kernel": kernel, "setting": setting, "x": x, "y": y,
        "alphas": alphas, "intercept": intercept, "x_new": x_new, "y_new": side * rng.choice([-1, 1]),
    }  # fmt: skip


def similarities(kernel: str, setting: float, x: list[Point], point: Point) -> list[float]:
    if kernel == "radial":
        return [svm.radial_kernel(row, point, setting) for row in x]
    return [svm.polynomial_kernel(row, point, 2, setting) for row in x]


@problem.derive
def about(story: str) -> tuple[str, str, str]:
    return STORIES[story]


@problem.derive
def listing(x: list[Point], y: list[int], alphas: list[float]) -> list[list[float]]:
    return [[i + 1, *x[i], y[i], alphas[i]] for i in range(len(x))]


@problem.step(
    Vector(exact=True),
    ask=r"""
    For each support vector in turn, find
    <% if kernel == "radial" %>its squared distance $\|x_i - x\|^2$ from
    <%- else %>its inner product $x_i^\top x$ with<% endif %> the new case.
    """,
    work=r"""
    The kernel depends on the two points only through this number.
    <% for row in x %>
    <% if kernel == "radial" -%>
    - $(<< row[0] >> - << x_new[0] >>)^2 + (<< row[1] >> - << x_new[1] >>)^2$
    <%- else -%>
    - $<< row[0] >> \cdot << x_new[0] >> + << row[1] >> \cdot << x_new[1] >>$
    <%- endif %>
    <%- endfor %>
    """,
)
def arguments(kernel: str, x: list[Point], x_new: Point) -> list[float]:
    if kernel == "radial":
        return [linear.dot(offset, offset) for offset in (linear.subtract(row, x_new) for row in x)]
    return list(linear.apply(x, x_new))


@problem.step(
    Vector(decimals=3),
    ask="For each support vector in turn, find the kernel's value $K(x_i, x)$ at the new case.",
    points=1.5,
    work=r"""
    <% for value in arguments -%>
    <% if kernel == "radial" %>$e^{-<< setting >> \cdot << value >>}$
    <%- else %>$(<< setting >> + << value >>)^2$<% endif %><< "." if loop.last else "," >>
    <% endfor -%>
    <% if kernel == "radial" -%>
    The kernel is a similarity: 1 at the support vector itself, and near 0 far from it.
    <%- else -%>
    Each is an inner product of quadratic features, which never have to be worked out.
    <%- endif %>
    """,
)
def kernels(kernel: str, setting: float, arguments: Floats) -> list[float]:
    if kernel == "radial":
        return [svm.radial_kernel_at(value, setting) for value in arguments]
    return [svm.polynomial_kernel_at(value, 2, setting) for value in arguments]


@kernels.mistake("The exponent holds the squared distance, not the distance.", credit=0.5)
def unsquared_distance(kernel: str, setting: float, x: list[Point], x_new: Point) -> list[float] | None:
    return [math.exp(-setting * d) for d in neighbours.distances(x, x_new)] if kernel == "radial" else None


@kernels.mistake("The exponent is negative: the kernel falls with distance.")
def growing(kernel: str, setting: float, arguments: Floats) -> list[float] | None:
    return [math.exp(setting * value) for value in arguments] if kernel == "radial" else None


@kernels.mistake("Add the constant first, and then square the sum.")
def squares_first(kernel: str, setting: float, arguments: Floats) -> list[float] | None:
    return None if kernel == "radial" else [setting + value**2 for value in arguments]


@problem.step(
    Number(decimals=3),
    ask="Find the decision value for the new case.",
    symbol="f(x)",
    points=2,
    work=r"""
    Each support vector pulls towards its own class, by its $\alpha_i$ times the kernel:
    $$f(x) = << intercept >><% for alpha, label, value in zip(alphas, y, kernels) %>
    + << alpha * label >> \cdot << value | round(4) >><% endfor %>.$$
    """,
)
def value(intercept: float, alphas: list[float], y: list[int], kernels: Floats) -> float:
    return svm.decision_value(intercept, alphas, y, kernels)


@value.mistake("Add the intercept $b$.", credit=0.5)
def no_intercept(value: float, intercept: float) -> float:
    return value - intercept


@value.mistake("Multiply each term by its label $y_i$.")
def no_labels(intercept: float, alphas: list[float], kernels: Floats) -> float:
    return intercept + linear.dot(alphas, kernels)


@value.figure
def pulls(intercept: float, alphas: list[float], y: list[int], kernels: Floats, value: float) -> Plot:
    terms = [alpha * label * own for alpha, label, own in zip(alphas, y, kernels, strict=True)]
    alt = "Bars of the intercept, each support vector's term, and their sum, the decision value."
    names = ["$b$", *(f"$i$ = {i + 1}" for i in range(len(y))), "$f(x)$"]
    return Plot(alt, size=(190, 110)).bars(names, [intercept, *terms, value], values=True).hline(0)


@problem.step(
    Choice(["yes", "no"]),
    ask="Does the machine classify the new case correctly?",
    work=r"""
    It predicts the sign of $f(x)$, which is $<< "+1" if value > 0 else "-1" >>$, and the true label is
    $<< "%+d" | format(y_new) >>$.
    """,
)
def correct(value: float, y_new: int) -> bool:
    return svm.classify(value) == y_new


@problem.step(
    Number(decimals=3),
    ask="Find the hinge loss of the new case.",
    room=1,
    work=r"""
    It is $\max(0, 1 - y f(x)) = \max(0, 1 - << y_new * value >>)$. Only a case on its own side with
    $|f(x)| \ge 1$ costs nothing.
    """,
)
def loss(value: float, y_new: int) -> float:
    return svm.hinge_loss(y_new * value)


@loss.mistake("Check the sign of $y f(x)$: it is positive just when the case is classified correctly.")
def other_label(value: float, y_new: int) -> float:
    return svm.hinge_loss(-y_new * value)


@loss.mistake("A loss is never negative: beyond the margin it is 0.", credit=0.5)
def not_clipped(value: float, y_new: int) -> float | None:
    return 1 - y_new * value if y_new * value > 1.02 else None
