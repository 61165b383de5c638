from typing import NamedTuple

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, linear, neighbours
from autograder.reference.linear import Floats, Rows

Point = list[float]


class Story(NamedTuple):
    task: str
    cases: str
    predictors: tuple[str, str]
    centres: tuple[int, int]
    sds: tuple[tuple[int, ...], tuple[int, ...]]


STORIES = {
    "loans": Story(
        "A bank predicts whether a borrower defaults", "borrowers",
        ("years in job", "monthly payment (€)"), (12, 400), ((4, 5), (50, 100)),
    ),
    "penguins": Story(
        "An ecologist predicts whether a penguin is male", "penguins",
        ("bill length (mm)", "mass (g)"), (44, 4200), ((4, 5), (400, 500)),
    ),
    "heart": Story(
        "A clinic predicts whether a patient has heart disease", "patients",
        ("body mass index", "cholesterol (mg/dl)"), (28, 220), ((4, 5), (40, 50)),
    ),
}  # fmt: skip
NAMES = "ABCDE"

problem = Problem(
    "knn-tuning",
    title="Nearest neighbours: scale, distance and K",
    text=r"""
    << about.task >> (class 1) or not (class 0) by $K$-nearest neighbours. A new case has
    $(x_1, x_2) = (<< x_new >>)$. To see how scale and distance matter, look for its neighbours among just
    these five << about.cases >>:
    << table(listing, header=["case", "$x_1$: " ~ about.predictors[0], "$x_2$: " ~ about.predictors[1],
    "class"]) >>
    The full training set has << n >> << about.cases >>. In it, $x_1$ and $x_2$ have the standard deviations
    << sds | listed >>; use these to standardize. With standardized predictors and Euclidean distance, these
    numbers of the << n >> are misclassified:
    << table([["on the training set"] + training, ["in cross-validation"] + held_out], header=["$K$"] + ks) >>
    """,
)


@problem.draw
def cases(rng: Rng) -> Given:
    story = str(rng.choice(list(STORIES)))
    sds = [int(rng.choice(options)) for options in STORIES[story].sds]
    grain = 1, sds[1] // 10
    x_new = (rng.integers(-3, 4, 2) * grain + STORIES[story].centres).tolist()
    for _ in range(50):
        moves = rng.integers(1, (6, 13), (5, 2)) * rng.choice([-1, 1], (5, 2)) * grain
        raw, scaled, blocks = (moves**2).sum(1), ((moves / sds) ** 2).sum(1) ** 0.5, abs(moves / sds).sum(1)
        spans, lengths, plain = sorted(scaled), sorted(blocks), sorted(raw)
        clear = min(spans[3] - spans[2], lengths[1] - lengths[0], plain[1] - plain[0]) > 0.04
        if clear and raw.argmin() != blocks.argmin() and len(set(raw)) == 5:
            break
    else:
        require(False)
    ks, best = [1, 3, 5, 9, 15, 25, 45], rng.integers(1, 6)
    least = rng.integers(24, 40)
    held_out = [least + 3 * abs(i - best) - (rng.integers(3) if i != best else 0) for i in range(len(ks))]
    shares = 0, 0.45, 0.6, 0.75, 0.85, 0.92, 0.96
    training = sorted(round(share * max(least, held_out[i] * (i > best))) for i, share in enumerate(shares))
    return {
        "story": story, "x": moves + x_new, "y": rng.permutation([0, 0, 1, 1, int(rng.integers(2))]),
        "x_new": x_new, "sds": sds, "n": rng.choice([150, 200, 250]),
        "ks": ks, "training": training, "held_out": held_out,
    }  # fmt: skip


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def listing(x: list[Point], y: list[int]) -> list[list[str | float]]:
    return [[name, *row, label] for name, row, label in zip(NAMES, x, y, strict=True)]


@problem.derive
def gaps(x: list[Point], x_new: Point, sds: Point) -> Rows:
    """Each case less the new one, in standard deviations. The means cancel."""
    return tuple(neighbours.standardize(row, x_new, sds) for row in x)


@problem.derive
def raw(x: list[Point], x_new: Point) -> Floats:
    return neighbours.distances(x, x_new)


@problem.step(
    Choice(list(NAMES)),
    ask="Which case is nearest to the new one in Euclidean distance, if the predictors are not standardized?",
    work=r"""
    The distances $\sqrt{(\Delta x_1)^2 + (\Delta x_2)^2}$ of A to E are
    << raw | map("fixed", 2) | listed >>. They depend almost only on $x_2$, whose numbers vary far more. That
    is an accident of the units, and the reason to standardize.
    """,
)
def nearest_raw(raw: Floats) -> str:
    return NAMES[descriptive.argmin(raw)]


@problem.step(
    Vector(decimals=2),
    ask="Standardize the predictors. Find the Euclidean distances from the new case to A, B, C, D and E.",
    points=2,
    room=4,
    work=r"""
    The means cancel in a difference, so divide each difference by its standard deviation:
    $u_1 = \Delta x_1 / << sds[0] >>$ and $u_2 = \Delta x_2 / << sds[1] >>$. The distance is
    $\sqrt{u_1^2 + u_2^2}$.
    << table(zip(["$u_1$", "$u_2$"], *gaps), header=["case", "A", "B", "C", "D", "E"]) >>
    """,
)
def distances(gaps: Rows) -> Floats:
    return neighbours.distances(gaps, (0, 0))


@distances.mistake("Those are the squared distances. Take their square roots.", credit=0.5)
def squared(gaps: Rows) -> list[float]:
    return [linear.dot(gap, gap) for gap in gaps]


@distances.mistake("Divide each difference by the standard deviation, not by the variance.")
def by_variances(gaps: Rows, sds: Point) -> Floats:
    return neighbours.distances([neighbours.standardize(gap, (0, 0), sds) for gap in gaps], (0, 0))


@distances.mistake("Those are in the original units. Divide each difference by its standard deviation.")
def unscaled(raw: Floats) -> Floats:
    return raw


@problem.derive
def voters(distances: Floats) -> tuple[int, ...]:
    return neighbours.nearest(distances, 3, ties="first")


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does $K = 3$ predict, with standardized predictors and Euclidean distance?",
    work="""
    The three nearest are
    <% for row in voters %><< "ABCDE"[row] >> (class << y[row] >>)<< [", ", " and ", "."][loop.index0] >>
    <%- endfor %> The majority wins.
    """,
)
def predicted(voters: tuple[int, ...], y: list[int]) -> int:
    return descriptive.majority([y[row] for row in voters])


@problem.derive
def blocks(gaps: Rows) -> Floats:
    return neighbours.distances(gaps, (0, 0), neighbours.manhattan)


@problem.step(
    Number(decimals=2, positive=True),
    ask="""
    With standardized predictors, how far is the new case from its nearest neighbour in Manhattan distance
    (the sum of the absolute differences)?
    """,
    work="""
    Add the sizes of the two standardized differences. For A to E this gives << blocks | listed >>. Take the
    smallest. Nothing is squared, so the larger difference dominates less than in Euclidean distance.
    """,
)
def manhattan(blocks: Floats) -> float:
    return min(blocks)


@manhattan.mistake("That is the Euclidean distance. Add the absolute differences, without squares or a root.")
def straight_line(distances: Floats) -> float:
    return min(distances)


@manhattan.mistake("That is in the original units. Standardize first.", credit=0.5)
def unscaled_blocks(x: list[Point], x_new: Point) -> float:
    return min(neighbours.distances(x, x_new, neighbours.manhattan))


@problem.step(
    Number(whole=True, positive=True),
    ask="Which of the values of $K$ in the table should be used with the full training set?",
    symbol="K",
    room=0,
    work="""
    Cross-validation estimates the error on new cases, so take the $K$ with the fewest errors there,
    << held_out | min >>. A smaller $K$ has more variance and a larger one more bias. The training error is no
    guide: with $K = 1$ each case is its own nearest neighbour.
    """,
)
def best_k(ks: list[int], held_out: list[int]) -> int:
    return ks[descriptive.argmin(held_out)]


@best_k.mistake("That has the least training error, which rewards overfitting. Use cross-validation.")
def by_training_error(ks: list[int], training: list[int]) -> int:
    return ks[training.index(min(training))]


@best_k.figure
def curves(ks: list[int], training: list[int], held_out: list[int]) -> Plot:
    alt = "Training errors rise with K. Cross-validation errors fall and then rise."
    places = range(len(ks))
    plot = Plot(alt, "$K$", "misclassified", x_ticks=dict(enumerate(map(str, ks))), size=(190, 130))
    plot.line(places, held_out, label="cross-validation").points(places, held_out)
    return plot.line(places, training, dash="dashed", label="training")
