from typing import NamedTuple

import numpy as np

from autograder import Choice, Given, Number, Plot, Problem, Rng, Selection, require
from autograder.reference import descriptive

Curves = dict[str, list[float]]


class Story(NamedTuple):
    model: str
    size: str
    steps: tuple[int, ...]


STORIES = {
    "spline": Story("Splines are fitted to predict ozone from temperature", "basis functions", (4, 5, 10)),
    "features": Story("Linear models are fitted to predict flat rents", "random features", (20, 25, 50)),
    "network": Story(
        "Neural networks are fitted to predict demand for bicycles", "hidden units", (5, 10, 20)
    ),
}

# Each pair holds a true claim, a false one, and the reason for both.
CLAIMS = {
    "training": (
        "Training error alone is a poor guide to the size to use on new data.",
        "Every size with the least training error is a good one to use on new data.",
        "Training error rewards fitting the noise, so it favours large models however they predict.",
    ),
    "peak": (
        "The error at the peak in the plot is mainly due to variance.",
        "The error at the peak in the plot is mainly due to bias.",
        "A model that can only just fit every point swings widely from one training set to another.",
    ),
    "small": (
        "The smallest models here suffer mainly from bias.",
        "The smallest models here suffer mainly from variance.",
        "They fit even the training data badly: they are too rigid to follow the true function.",
    ),
    "noise": (
        "No size of model can have an expected test error below the variance of the noise.",
        "With enough parameters, expected test error falls to zero even for a noisy response.",
        "The noise in a new response can't be predicted, so its variance is a floor.",
    ),
    "decomposition": (
        "Expected test error is squared bias plus variance plus noise, at every size.",
        "Double descent shows that the bias–variance decomposition fails for large models.",
        "The decomposition is an identity. Past the peak it is the variance that falls again.",
    ),
    "smoothest": (
        "When many fits match the training data exactly, it matters which one the method picks.",
        "All fits that match the training data exactly predict new data equally well.",
        "Those fits differ between the training points. Picking a smooth one gives the second descent.",
    ),
    "penalty": (
        "A well-tuned ridge penalty would tend to lower the peak in the plot.",
        "A ridge penalty would lower the training error at each size.",
        "A penalty gives up some fit to the training data in return for less variance.",
    ),
    "selection": (
        "If the size is chosen on this test set, its test error there tends to be too optimistic.",
        "If the size is chosen on this test set, its test error there is still an unbiased estimate.",
        "The least of several noisy estimates tends to be too low. Assess the winner on fresh data.",
    ),
}

problem = Problem(
    "error-curves",
    title="Reading training and test curves",
    text="""
    << about.model >>, with << sizes[0] >> to << sizes[-1] >> << about.size >>. Each is fitted by least
    squares to the same training set; where many fits are equally good, the one with the smallest weights is
    taken. The plot shows each model's mean squared error on the training set and on a large test set.
    Answer with sizes that are marked on it.
    """,
)


def size_kind(about: Story) -> Number:
    return Number(whole=True, positive=True, unit=about.size)


@problem.draw
def experiment(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    dip = int(rng.integers(2, 5))
    peak, low = dip + int(rng.integers(3, 5)), rng.uniform(3.5, 4.5)
    last = low + rng.choice([-1, 1]) * rng.uniform(1, 1.6)
    falling = low + np.cumsum(np.sort(rng.uniform(0.7, 1.4, dip)))[::-1]
    rising = low + np.cumsum(np.sort(rng.uniform(0.8, 1.9, peak - dip)))
    tail = np.linspace(1, 0, 12 - peak)[1:]
    test = [*falling, low, *rising, *(last + (rising[-1] - last) * (0.55 * tail + 0.45 * tail**4))]
    require(test[-2] - test[-1] > 0.45)
    slope = np.linspace(1, 0, peak + 1)
    training = np.r_[(test[0] - 1) * (0.6 * slope + 0.4 * slope**4), np.zeros(11 - peak)]
    require(min(np.array(test) - training) > 0.6)
    sizes, unit = np.arange(1, 13) * rng.choice(STORIES[story].steps), rng.choice([1, 2, 5, 10])
    queried = rng.integers(dip) if rng.random() < 0.5 else rng.integers(dip + 1, peak)
    return {
        "story": story,
        "sizes": sizes,
        "curves": dict(zip("AB", (rng.permutation([training, test]) * unit).round(1), strict=True)),
        "queried": sizes[queried],
        "claims": {name: rng.random() < 0.5 for name in rng.choice(list(CLAIMS), 4, replace=False)},
    }


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.figure
def errors(sizes: list[int], curves: Curves, about: Story) -> Plot:
    values = " ".join(f"Curve {name} has {', '.join(map(str, curve))}." for name, curve in curves.items())
    alt = f"Two curves of error at the sizes {', '.join(map(str, sizes))}. {values}"
    plot = Plot(alt, about.size, "mean squared error", x_ticks=sizes, grid=True, size=(270, 175))
    plot.line(sizes, curves["A"], label="A").points(sizes, curves["A"], label="A")
    return plot.line(sizes, curves["B"], "dashed", "B").points(sizes, curves["B"], "square", False, "B")


@problem.step(
    Choice(["A", "B"]),
    ask="Which curve shows the test error?",
    room=0,
    work="""
    A larger model can follow the training data more closely, so the training error is the curve that never
    rises. The test error is the other one, which lies above it.
    """,
)
def test_curve(curves: Curves) -> str:
    return max(curves, key=lambda name: sum(curves[name]))


@problem.step(
    size_kind,
    ask="What is the interpolation threshold: the smallest size that fits the training data exactly?",
    room=0,
    work="It is where the training error first reaches 0. The test error peaks there.",
)
def threshold(sizes: list[int], curves: Curves) -> int:
    return sizes[min(curves.values(), key=sum).index(0)]


@problem.step(
    size_kind,
    ask="Among the sizes below the interpolation threshold, which should be used to predict new data?",
    room=0,
    work="""
    Take the least test error to the left of << threshold >>. This is the bottom of the classical U, where
    falling bias and rising variance balance.
    """,
)
def classical_best(sizes: list[int], curves: Curves, test_curve: str, threshold: float) -> int:
    below = [error for size, error in zip(sizes, curves[test_curve], strict=True) if size < threshold]
    return sizes[descriptive.argmin(below)]


@classical_best.mistake("That size has the least *training* error of them. Judge by the test error.")
def by_training_error(sizes: list[int], threshold: float) -> int:
    return max(size for size in sizes if size < threshold)


@problem.step(
    Choice(
        ["underfits", "overfits"],
        synonyms={f"{side}fit{end}": f"{side}fits" for side in ("under", "over") for end in ("", "ting")},
    ),
    ask="Does the model with << queried >> << about.size >> underfit or overfit?",
    room=0,
    work="""
    <% if diagnosis == "underfits" %>
    It is smaller than << classical_best >>. Both errors are high, and both fall when the model grows.
    <% else %>
    It is larger than << classical_best >>. Its training error is lower, but its test error is higher: it has
    begun to fit the noise.
    <% endif %>
    """,
)
def diagnosis(queried: int, classical_best: float) -> str:
    return "underfits" if queried < classical_best else "overfits"


@problem.step(
    size_kind,
    ask="Among all the sizes shown, which should be used to predict new data?",
    room=0,
    work="""
    Past the threshold the test error falls again: this is double descent. Here the second descent
    << "does not get" if best == classical_best else "gets" >> below the first minimum.
    """,
)
def best(sizes: list[int], curves: Curves, test_curve: str) -> int:
    return sizes[descriptive.argmin(curves[test_curve])]


@best.mistake("That model is the first with no training error, but its test error is at the peak.")
def interpolates(threshold: float) -> float:
    return threshold


def statements(claims: dict[str, bool]) -> Selection:
    options = {name: CLAIMS[name][0 if true else 1] for name, true in claims.items()}
    return Selection(options, why={name: CLAIMS[name][2] for name in claims}, scoring="per-option")


@problem.step(statements, ask="Which of these statements are true?", points=2, room=0)
def true_claims(claims: dict[str, bool]) -> list[str]:
    return [name for name, true in claims.items() if true]
