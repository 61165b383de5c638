from collections.abc import Sequence

from autograder import Choice, Given, Number, Plot, Problem, Rng, Set, require
from autograder.reference import neighbours

Point = list[float]

MARKERS = "circle", "triangle", "square", "diamond"
GRID = 9

problem = Problem(
    "knn",
    title="Nearest neighbours",
    text=r"""
    <% if plotted %>The plot shows<% else %>Here are<% endif %> << x | length >> training cases, numbered, with
    their classes. Classify a new case at $(<< x_new >>)$<% if plotted %>, marked by the cross,<% endif %> by
    $K$-nearest neighbours with $K = << k >>$ and Euclidean distance on the scales given.
    <% if on_grid %>
    Every point lies on a crossing of the grid.
    <% else %>
    Of equally distant cases, those with lower numbers count as nearer; a tied vote goes to the lowest class.
    << table(zip(names, coordinates, y), header=["case", "predictors", "class"]) >>
    <% endif %>
    """,
)


@problem.draw
def cases(rng: Rng) -> Given:
    x_new = rng.integers(3, GRID - 2, 2).tolist()
    x = [
        [cell // (GRID - 1) + 1, cell % (GRID - 1) + 1]
        for cell in rng.permutation((GRID - 1) ** 2)[:10].tolist()
    ]
    k = [3, 5][rng.integers(2)]
    spans = sorted(neighbours.distances(x, x_new))
    require(spans[0] > 0 and spans[k] - spans[k - 1] > 0.1)
    y = rng.permutation([0, 1] * 5).tolist()
    require(0 < neighbours.vote(x, y, x_new, k).probability() < 1)
    return {"x": x, "y": y, "x_new": x_new, "k": k}


@problem.derive
def names(x: list[Point]) -> list[str]:
    return [str(number) for number in range(1, len(x) + 1)]


@problem.derive
def coordinates(x: list[Point]) -> list[str]:
    return ["(" + ", ".join(f"{value:.10g}" for value in row) + ")" for row in x]


@problem.derive
def plotted(x_new: Point) -> bool:
    return len(x_new) == 2


@problem.derive
def on_grid(x: list[Point], x_new: Point, plotted: bool) -> bool:
    return plotted and all(value in range(GRID + 1) for row in [*x, x_new] for value in row)


@problem.derive
def vote(x: list[Point], y: list[int], x_new: Point, k: int) -> neighbours.Vote:
    return neighbours.vote(x, y, x_new, k, ties="first")


@problem.figure
def scatter(
    x: list[Point], y: list[int], x_new: Point, names: list[str], coordinates: list[str], on_grid: bool
) -> Plot | None:
    if len(x_new) != 2:
        return None
    listing = "; ".join(map("case {} at {}, class {}".format, names, coordinates, y))
    span, ticks = ((0, GRID), range(GRID + 1)) if on_grid else (None, None)
    plot = Plot(
        f"A scatter plot of {listing}.", "$x_1$", "$x_2$", span, span, (190, 195),
        grid=True, equal=True, x_ticks=ticks, y_ticks=ticks,
    )  # fmt: skip
    return with_cases(plot, x, y, range(len(x)), legend=True).points(x_new[:1], x_new[1:], "cross")


def with_cases(plot: Plot, x: list[Point], y: list[int], rows: Sequence[int], legend: bool) -> Plot:
    for label in sorted({y[row] for row in rows}):
        own = [row for row in rows if y[row] == label]
        plot.points(
            [x[row][0] for row in own],
            [x[row][1] for row in own],
            MARKERS[label % len(MARKERS)],
            filled=label % 2 == 1,
            label=f"class {label}" * legend,
            names=[row + 1 for row in own],
        )
    return plot


@problem.derive
def ranking(y: list[int], k: int, vote: neighbours.Vote) -> list[list[float]]:
    """The neighbours and the runner-up, as the rows of a table."""
    rows = neighbours.nearest(vote.distances, min(k + 1, len(y)), ties="first")
    return [[row + 1, vote.distances[row] ** 2, y[row]] for row in rows]


@problem.step(
    lambda names: Set(names),
    ask="Which cases are the << k >> nearest neighbours?",
    points=2,
    work=r"""
    Squared distances rank the cases as distances do, and need no roots. The nearest are below, followed by
    the first that misses out.
    << table(ranking, header=["case", "squared distance", "class"]) >>
    """,
)
def nearest(vote: neighbours.Vote) -> list[str]:
    return [str(row + 1) for row in vote.neighbours]


@nearest.mistake("Those are the nearest along the grid lines. Euclidean distance is the straight line.")
def along_the_grid(x: list[Point], x_new: Point, k: int, vote: neighbours.Vote) -> list[str] | None:
    rows = neighbours.nearest(neighbours.distances(x, x_new, neighbours.manhattan), k, ties="all")
    return [str(row + 1) for row in rows] if len(rows) == k and set(rows) != set(vote.neighbours) else None


@nearest.figure
def neighbourhood(x: list[Point], y: list[int], x_new: Point, k: int, vote: neighbours.Vote) -> Plot | None:
    if len(x_new) != 2:
        return None
    rows = neighbours.nearest(vote.distances, min(k + 1, len(y)), ties="first")
    alt = "A close-up of the new case and the cases in the table. A circle around it holds the neighbours."
    plot = Plot(alt, size=(135, 130), equal=True)
    plot.circle(x_new, vote.distances[vote.neighbours[-1]], dash="dashed")
    return with_cases(plot, x, y, rows, legend=False).points(x_new[:1], x_new[1:], "cross")


@problem.derive
def votes(nearest: frozenset[str], y: list[int]) -> list[int]:
    return sorted(y[int(name) - 1] for name in nearest)


@problem.step(
    Number(decimals=2, proportion=True),
    ask="Estimate the probability that the new case is in class 1.",
    symbol=r"\hat P(Y = 1 \mid x)",
    room=0,
    work="The estimate is the share of class 1 among the neighbours: << votes.count(1) >> of << k >>.",
)
def probability(votes: list[int]) -> float:
    return neighbours.class_share(votes, range(len(votes)))


@probability.mistake("That is the share of the other class.", credit=0.5)
def other_class(probability: float) -> float:
    return 1 - probability


@probability.mistake("That is the share of class 1 in all the data. Count the neighbours alone.")
def whole_sample(y: list[int]) -> float:
    return neighbours.class_share(y, range(len(y)))


@problem.step(
    lambda y: Choice([str(label) for label in range(max(1, *y) + 1)]),
    ask="Which class does the rule predict?",
    work="The class with the most votes wins. It has << votes.count(predicted | int) >> of the << k >>.",
)
def predicted(probability: float, votes: list[int], y: list[int]) -> int:
    return int(probability > 0.5) if max(y) <= 1 else max(votes, key=votes.count)
