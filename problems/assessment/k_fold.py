from math import sqrt
from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, resampling

Errors = list[list[float]]
MODELS = "ABCD"
# The best model, and the simplest one within a standard error of it. Each is best equally often.
OUTCOMES = ("AA", "AA", "BA", "BB", "CB", "CC", "DC", "DD")


class Story(NamedTuple):
    task: str
    setting: str
    values: tuple[int, ...]


STORIES = {
    "cars": Story("Polynomials predict the fuel use of a car from its power", "Degree", (1, 2, 3, 4)),
    "homes": Story("Regression trees predict the moisture of stored grain", "Leaves", (3, 6, 12, 24)),
    "rivers": Story("Splines predict the oxygen in a river from its temperature", "Knots", (1, 3, 5, 9)),
    "concrete": Story("Linear models predict the strength of concrete", "Predictors", (2, 4, 6, 8)),
}

problem = Problem(
    "k-fold",
    title="K-fold cross-validation",
    text=r"""
    << about.task >>. Four models, from the simplest (A) to the most flexible (D), are compared by
    << k >>-fold cross-validation on << n >> observations, in folds of equal size. The table gives the mean
    squared error on each held-out fold.
    << table(rows, ["Model", about.setting] + fold_names) >>
    Take a CV error's standard error to be $s / \sqrt K$, where $s$ is the standard deviation of its $K$ fold
    errors, with divisor $K - 1$.
    """,
)


@problem.draw
def study(rng: Rng) -> Given:
    k = int(rng.integers(4, 7))
    best, simplest = map(MODELS.index, str(rng.choice(OUTCOMES)))
    hardness, level = rng.permutation(k) + rng.uniform(-0.4, 0.4, k), rng.uniform(12, 40)
    hardness = (hardness - hardness.mean()) / hardness.std(ddof=1) * level * rng.uniform(0.1, 0.18)
    se = hardness.std(ddof=1) / sqrt(k)  # The unit of the gaps.
    gaps = [
        (simplest - i) * rng.uniform(1.5, 2) + 0.2
        if i < simplest
        else abs(best - i) * rng.uniform(0.25, 0.35)
        for i in range(4)
    ]
    noise = rng.normal(0, 0.35 * se, (4, k))
    errors = [
        (level + gap * se + hardness + row - row.mean()).round(1)
        for gap, row in zip(gaps, noise, strict=True)
    ]
    require(len({round(row.sum(), 1) for row in errors}) == 4)
    return {"story": rng.choice(list(STORIES)), "n": k * rng.integers(4, 21) * 5, "errors": errors}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def k(errors: Errors) -> int:
    return len(errors[0])


@problem.derive
def fold_names(k: int) -> list[str]:
    return [f"Fold {i + 1}" for i in range(k)]


@problem.derive
def rows(errors: Errors, about: Story) -> list[list[object]]:
    printed = [[f"{error:.1f}" if round(error, 1) == error else error for error in row] for row in errors]
    return [[name, value, *row] for name, value, row in zip(MODELS, about.values, printed, strict=True)]


@problem.step(
    Number(whole=True, positive=True),
    ask="To how many observations is a model fitted in each round of the cross-validation?",
    room=1,
    work="One fold is held out and the others are used for fitting: $<< n >> - << n >> / << k >>$.",
)
def training_size(n: int, k: int) -> int:
    return n - len(resampling.folds(n, k)[0])


@training_size.mistake("That is the size of the held-out fold. The model is fitted to the rest.")
def held_out(n: int, k: int) -> float:
    return n / k


@training_size.mistake("That is leave-one-out. Here a whole fold is held out.")
def leaves_one_out(n: int) -> int:
    return n - 1


@problem.derive
def totals(errors: Errors) -> list[float]:
    return [sum(row) for row in errors]


@problem.step(
    Vector(decimals=2, positive=True),
    ask="Find the CV errors of models A, B, C and D, in that order.",
    points=2,
    room=3,
    work=r"""
    Average each row: $\mathrm{CV} = \frac1K \sum_k \mathrm{MSE}_k$. The rows add up to << totals | listed >>,
    and each sum is divided by << k >>.
    """,
)
def cv_errors(errors: Errors) -> list[float]:
    return [resampling.cv_error(row) for row in errors]


@cv_errors.mistake("Those are the sums. Divide by the number of folds.", credit=0.5)
def sums(totals: list[float]) -> list[float]:
    return totals


@cv_errors.mistake("The best fold is just the easiest one. Average over all the folds.")
def best_folds(errors: Errors) -> list[float]:
    return [min(row) for row in errors]


@problem.step(
    Choice(list(MODELS)),
    ask="Which model does cross-validation expect to predict new data best?",
    room=0,
    work="CV estimates the error on new data, so take the smallest: << cv_errors | min | fixed(2) >>.",
)
def best(cv_errors: list[float]) -> str:
    return MODELS[descriptive.argmin(cv_errors)]


@problem.derive
def best_row(errors: Errors, best: str) -> list[float]:
    return errors[MODELS.index(best)]


@problem.derive
def squares(best_row: list[float]) -> float:
    return descriptive.sum_of_squares(best_row, descriptive.mean(best_row))


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find the standard error of the smallest CV error.",
    symbol=r"\mathrm{SE}",
    points=2,
    room=3,
    work=r"""
    The squared distances of model << best >>'s fold errors from their mean add up to << squares >>. So
    $$\mathrm{SE} = \frac{s}{\sqrt K} = \frac{\sqrt{<< squares >> / << k - 1 >>}}{\sqrt{<< k >>}}.$$
    """,
)
def standard_error(best_row: list[float]) -> float:
    return resampling.cv_standard_error(best_row)


@standard_error.route
def about_the_cv_error(best_row: list[float], best: str, cv_errors: list[float], k: int) -> float:
    return descriptive.standard_deviation(best_row, cv_errors[MODELS.index(best)]) / sqrt(k)


@standard_error.mistake(r"That is the standard deviation $s$. Divide it by $\sqrt K$.", credit=0.5)
def deviation(best_row: list[float]) -> float:
    return descriptive.standard_deviation(best_row)


@standard_error.mistake("The variance of the fold errors has the divisor $K - 1$, not $K$.", credit=0.5)
def divides_by_k(squares: float, k: int) -> float:
    return sqrt(squares) / k


@problem.step(
    Choice(list(MODELS)),
    ask="""
    The one-standard-error rule takes the simplest model whose CV error is at most the smallest CV error
    plus its standard error. Which model is that?
    """,
    room=1,
    work="""
    The limit is $<< cv_errors | min | fixed(2) >> + << standard_error | fixed(2) >>$. The folds can't tell a
    model under it from the best one, so take the first such model from A onwards.
    """,
)
def chosen(cv_errors: list[float], standard_error: float) -> str:
    return MODELS[resampling.one_standard_error_choice(cv_errors, [standard_error] * len(cv_errors))]


@chosen.figure
def limit(cv_errors: list[float], standard_error: float) -> Plot:
    alt = "The four CV errors, with a line one standard error above the smallest."
    plot = Plot(alt, "model", "CV error", (-0.4, 3.4), x_ticks=dict(enumerate(MODELS)), size=(190, 130))
    plot.line(range(4), cv_errors).points(range(4), cv_errors)
    return plot.hline(min(cv_errors) + standard_error, label="smallest + SE")
